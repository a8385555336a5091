package interp

import (
	"github.com/moka/moka/classfile"
	bc "github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/linkage"
	"github.com/moka/moka/internal/runtime/rt"
)

// Quickening replaces an instruction's slow word, by one atomic store, once the instruction is linked.
// Other threads may be running the method. They see either word, and both are right.

// Quicken links an instruction that has run before, and gives it its quick word if it has one.
func Quicken(t *rt.Thread, m *class.Method, bci int) {
	link, _ := linkage.Instruction(t, m, bci)
	if quick := quickWord(t.VM, m, bc.Decode(m.Code().Bytes, bci), link); op(quick) != opSlow {
		quicken(t.Mem.At(m.Word(bci, 0)), quick)
	}
}

// quickenPrimitive reports whether a call is one of the method handle primitives, and gives it its word if so.
func quickenPrimitive(f *layout.Frame, m *class.Method, in bc.Instruction) bool {
	kind := m.PolymorphicKind(in)
	if kind < class.InvokeBasic {
		return false
	}
	_, _, descriptor := m.Pool().Member(in.PoolIndex())
	quicken(f.PC, word(opInvokeBasic+op(kind-class.InvokeBasic), classfile.ParamSlots(descriptor)+1))
	return true
}

// quickWord returns the word of a linked instruction, or the slow one if it has no quick form.
func quickWord(vm *rt.VM, m *class.Method, in bc.Instruction, link uint32) uint32 {
	block := int(link >> layout.BlockShift)
	switch in.Op {
	case bc.Ldc:
		return word(opCell2+op(in.Next-in.BCI-2), int(link/4))
	case bc.Getfield, bc.Putfield, bc.Getstatic, bc.Putstatic:
		_, _, descriptor := m.Pool().Member(in.PoolIndex())
		return fieldWord(in.Op, layout.KindOf(descriptor), link)
	case bc.New:
		return word(opNew, block)
	case bc.Anewarray:
		return word(opNewArray3, block)
	case bc.Checkcast:
		return word(opCheckCast, block)
	case bc.Instanceof:
		return word(opInstanceOf, block)
	case bc.Invokestatic:
		return staticWord(vm.Classes.MethodAt(layout.Offset(link)))
	case bc.Invokespecial:
		if vm.Classes.MethodAt(layout.Offset(link)).IsObjectConstructor() {
			return word(opConstructObject, block)
		}
		if m.SpecialReceiver(in) != nil {
			return word(opCheckedSpecial, block)
		}
		return word(opInvokeSpecial, block)
	case bc.Invokeinterface:
		if *vm.Mem.At(m.Word(in.BCI, layout.ReceiverWord)).Offset() != 0 {
			return word(opCheckedInterface, block)
		}
		return word(opInvokeInterface, block)
	case bc.Invokedynamic:
		return word(opInvokeAppendix5, block)
	case bc.Invokevirtual:
		if m.PolymorphicKind(in) != class.Generic {
			return word(opInvokeVirtual, block)
		}
		arguments, _ := in.StackEffect(m.Pool())
		if int(vm.Mem.Method(layout.Offset(link)).ArgSlots) == arguments { // too many to leave room for an appendix
			return word(opInvokeSpecial, block)
		}
		return word(opInvokeAppendix3, block)
	}
	return word(opSlow, 0)
}

// fieldWord returns the word of a linked access to a field of kind k.
func fieldWord(access bc.Op, k layout.Kind, link uint32) uint32 {
	const largestOperand = 1<<24 - 1
	operand := int(link &^ layout.LinkVolatile)
	if access == bc.Getstatic || access == bc.Putstatic {
		operand /= 4
	}
	o := fieldOp(access, k, link&layout.LinkVolatile != 0)
	if o == opSlow || operand > largestOperand {
		return word(opSlow, 0)
	}
	return word(o, operand)
}

func fieldOp(access bc.Op, k layout.Kind, volatile bool) op {
	type bySize [4]op // for 1, 2, 4 and 8 bytes
	var ops bySize
	switch {
	case volatile && access == bc.Getfield:
		ops = bySize{opSlow, opSlow, opGetVolatile32, opSlow}
	case volatile && access == bc.Getstatic:
		ops = bySize{opSlow, opSlow, opGetStaticVolatile32, opSlow}
	case volatile:
		return opSlow
	case access == bc.Getstatic:
		ops = bySize{opGetStaticByte, opSlow, opGetStatic32, opGetStatic64}
	case access == bc.Putstatic:
		ops = bySize{opSlow, opSlow, opPutStatic32, opPutStatic64}
	case access == bc.Getfield && k == layout.Char:
		return opGetChar
	case access == bc.Getfield:
		ops = bySize{opGetByte, opGetShort, opGet32, opGet64}
	case k == layout.Boolean:
		return opPutBoolean
	case k == layout.Reference:
		return opPutRef
	default:
		ops = bySize{opPutByte, opPut16, opPut32, opPut64}
	}
	return ops[k.Shift()]
}

// quicken replaces the slow word at pc, and fuses a getfield with the load before it.
func quicken(pc layout.Addr, quick uint32) {
	slow := *pc.Uint32()
	pc.Atomic32().Store(quick)
	followsLoad := op(slow) == opSlow && unsigned(slow)&afterLoad != 0
	o, offset := op(quick), int(unsigned(quick))
	if followsLoad && (o == opGet32 || o == opGet64) && offset < 1<<16 {
		local := int(unsigned(slow) &^ afterLoad)
		*(pc - wordSize).Uint32() = word(opLoadField32+o-opGet32, local|offset<<8)
	}
}
