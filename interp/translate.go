package interp

import (
	"math"

	"github.com/moka/moka/classfile"
	bc "github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// plainOps holds the op of each opcode whose word needs no operand, or only a branch's.
var plainOps = [bc.NumOps]op{
	bc.Nop: opSkip1, bc.AconstNull: opConst1,
	bc.Pop: opPop, bc.Pop2: opPop2, bc.Dup: opDup, bc.DupX1: opDupX1, bc.Dup2: opDup2,
	bc.Arraylength: opArrayLength, bc.Baload: opLoadByte, bc.Caload: opLoadChar, bc.Saload: opLoadShort,
	bc.Iaload: opLoad32, bc.Faload: opLoad32, bc.Aaload: opLoad32, bc.Laload: opLoad64, bc.Daload: opLoad64,
	bc.Bastore: opStoreByte, bc.Castore: opStore16, bc.Sastore: opStore16, bc.Iastore: opStore32, bc.Fastore: opStore32,
	bc.Lastore: opStore64, bc.Dastore: opStore64, bc.Aastore: opStoreRef,
	bc.Iadd: opIadd, bc.Isub: opIsub, bc.Imul: opImul, bc.Idiv: opIdiv, bc.Irem: opIrem, bc.Ineg: opIneg,
	bc.Ishl: opIshl, bc.Ishr: opIshr, bc.Iushr: opIushr, bc.Iand: opIand, bc.Ior: opIor, bc.Ixor: opIxor,
	bc.Ladd: opLadd, bc.Lsub: opLsub, bc.Lmul: opLmul, bc.Ldiv: opLdiv, bc.Lrem: opLrem, bc.Lneg: opLneg,
	bc.Lshl: opLshl, bc.Lshr: opLshr, bc.Lushr: opLushr, bc.Land: opLand, bc.Lor: opLor, bc.Lxor: opLxor,
	bc.Fadd: opFadd, bc.Fsub: opFsub, bc.Fmul: opFmul, bc.Fdiv: opFdiv, bc.Fneg: opFneg,
	bc.Dadd: opDadd, bc.Dsub: opDsub, bc.Dmul: opDmul, bc.Ddiv: opDdiv, bc.Dneg: opDneg,
	bc.I2l: opI2l, bc.I2f: opI2f, bc.I2d: opI2d, bc.L2i: opL2i, bc.L2f: opL2f, bc.L2d: opL2d,
	bc.F2i: opF2i, bc.F2l: opF2l, bc.F2d: opF2d, bc.D2i: opD2i, bc.D2l: opD2l, bc.D2f: opD2f,
	bc.I2b: opI2b, bc.I2c: opI2c, bc.I2s: opI2s,
	bc.Lcmp: opLcmp, bc.Fcmpl: opFcmpl, bc.Fcmpg: opFcmpg, bc.Dcmpl: opDcmpl, bc.Dcmpg: opDcmpg,
	bc.Ifeq: opIfZero, bc.Ifnull: opIfZero, bc.Ifne: opIfNotZero, bc.Ifnonnull: opIfNotZero,
	bc.Iflt: opIfNegative, bc.Ifge: opIfNotNegative, bc.Ifgt: opIfPositive, bc.Ifle: opIfNotPositive,
	bc.IfIcmpeq: opIfEqual, bc.IfAcmpeq: opIfEqual, bc.IfIcmpne: opIfNotEqual, bc.IfAcmpne: opIfNotEqual,
	bc.IfIcmplt: opIfLess, bc.IfIcmpge: opIfNotLess, bc.IfIcmpgt: opIfGreater, bc.IfIcmple: opIfNotGreater,
	bc.Goto: opGoto,
}

// translate writes the words of m's instructions. Those that name a constant stay slow until they are linked.
// Threads may race to do it: each word only ever gets values that are right.
func translate(mem layout.Memory, m *class.Method) {
	code := m.Code().Bytes
	words := layout.Slice[uint32](mem.At(m.Words()), len(code))
	block := m.Block()
	block.Unpaired = !m.LocksPair()
	var previous bc.Instruction
	for bci := 0; bci < len(code); {
		in := bc.Decode(code, bci)
		w := translateOne(mem, m, in, words[bci:in.Next])
		if w != uint32(opSlow) {
			words[bci] = w
		}
		join(previous, in, words)
		previous, bci = in, in.Next
	}
	layout.PublishFence()
	block.Translated, block.Plain = true, !m.IsSynchronized() && !block.Unpaired
}

// translateOne returns the first word of an instruction, and writes the others.
func translateOne(mem layout.Memory, m *class.Method, in bc.Instruction, words []uint32) uint32 {
	if o := plainOps[in.Op]; o != opSlow {
		if in.Op.IsBranch() {
			return word(o, 4*(in.Operand-in.BCI))
		}
		return word(o, 0)
	}
	size := len(words)
	switch in.Op {
	case bc.Sipush:
		return word(opConst1+op(size-1), in.Operand)
	case bc.Lconst0, bc.Lconst1:
		return word(opLongConst, in.Operand)
	case bc.Fconst0, bc.Fconst1, bc.Fconst2:
		return word(opFloatConst, int(math.Float32bits(float32(in.Operand))>>8))
	case bc.Dconst0, bc.Dconst1:
		return word(opDoubleConst, int(math.Float64bits(float64(in.Operand))>>40))
	case bc.Ldc, bc.Ldc2W:
		bits := m.Pool().Bits(in.PoolIndex())
		switch m.Pool().Tag(in.PoolIndex()) {
		case classfile.TagInteger, classfile.TagFloat:
			words[1] = uint32(bits)
			return word(opWordConst2+op(size-2), 0)
		case classfile.TagLong, classfile.TagDouble:
			words[1], words[2] = uint32(bits), uint32(bits>>32)
			return word(opPairConst, 0)
		}
	case bc.Iload, bc.Fload, bc.Aload:
		return local(opLoad1, in, words)
	case bc.Lload, bc.Dload:
		return local(opLoadPair1, in, words)
	case bc.Istore, bc.Fstore, bc.Astore:
		return local(opStore1, in, words)
	case bc.Lstore, bc.Dstore:
		return local(opStorePair1, in, words)
	case bc.Iinc:
		words[1] = uint32(in.Extra)
		return word(opIncrement3+op(size/6), -8*in.Operand)
	case bc.Tableswitch, bc.Lookupswitch:
		return translateSwitch(m.Code().Bytes, in, words)
	case bc.Newarray:
		return word(opNewArray2, int(mem.Globals().PrimitiveArrays[in.Operand]>>layout.BlockShift))
	case bc.Return, bc.Ireturn, bc.Freturn, bc.Areturn, bc.Lreturn, bc.Dreturn:
		// The JDK's compiler has narrowed the results of the JDK's methods.
		result := m.Result()
		if !m.IsSynchronized() && !m.Block().Unpaired && (result == result.Widened() || m.Class.Trusted) {
			return word(opReturn+op(result.Slots()), 0)
		}
	}
	return word(opSlow, 0)
}

// local translates a load or a store. The wide form is the two-byte one, followed by a skip.
func local(short op, in bc.Instruction, words []uint32) uint32 {
	if len(words) == 4 {
		words[2] = word(opSkip2, 0)
	}
	return word(short+op(min(len(words), 2)-1), -8*in.Operand)
}

func translateSwitch(code []byte, in bc.Instruction, words []uint32) uint32 {
	distance := func(target int) uint32 { return uint32(4 * (target - in.BCI)) }
	words[switchDefault], words[switchCount] = distance(in.Operand), uint32(in.Extra)
	for i := range in.Extra {
		key, target := in.Case(code, i)
		if in.Op == bc.Lookupswitch {
			words[switchLow+2*i], words[switchLow+2*i+1] = uint32(key), distance(target)
		} else {
			words[switchLow], words[switchLow+1+i] = uint32(key)-uint32(i), distance(target)
		}
	}
	if in.Op == bc.Lookupswitch {
		return word(opLookupSwitch, 0)
	}
	return word(opTableSwitch, 0)
}

func isShortLoad(in bc.Instruction) bool {
	return (in.Op == bc.Iload || in.Op == bc.Aload || in.Op == bc.Fload) && in.Next-in.BCI <= 2
}

// afterLoad marks the slow word of a getfield that follows a one-byte load, whose local is in the rest of the operand.
const afterLoad = 1 << 8

// join makes the word of first do the work of second too, for the commonest pairs.
func join(first, second bc.Instruction, words []uint32) {
	switch {
	case isShortLoad(first) && isShortLoad(second):
		words[first.BCI] = word(opLoadLoad2+op(second.Next-first.BCI-2), first.Operand|second.Operand<<8)
	case isShortLoad(first) && first.Next-first.BCI == 1 && second.Op == bc.Getfield:
		words[second.BCI] = word(opSlow, afterLoad|first.Operand)
	case first.Op == bc.Iinc && first.Next-first.BCI == 3 && second.Op == bc.Goto:
		words[first.BCI] = word(opIncrementGoto, -8*first.Operand)
	}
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

func fieldWord(access bc.Op, k layout.Kind, link uint32) uint32 {
	offset := int(link &^ layout.LinkVolatile)
	volatile, static := link&layout.LinkVolatile != 0, access == bc.Getstatic || access == bc.Putstatic
	if static {
		offset /= 4
	}
	o := opSlow
	switch shift := k.Shift(); {
	case offset >= 1<<24:
	case volatile && shift == 2 && access == bc.Getfield:
		o = opGetVolatile32
	case volatile && shift == 2 && access == bc.Getstatic:
		o = opGetStaticVolatile32
	case volatile:
	case access == bc.Getstatic:
		o = [...]op{opGetStaticByte, opSlow, opGetStatic32, opGetStatic64}[shift]
	case access == bc.Putstatic:
		o = [...]op{opSlow, opSlow, opPutStatic32, opPutStatic64}[shift]
	case access == bc.Getfield && k == layout.Char:
		o = opGetChar
	case access == bc.Getfield:
		o = [...]op{opGetByte, opGetShort, opGet32, opGet64}[shift]
	case k == layout.Boolean:
		o = opPutBoolean
	case k == layout.Reference:
		o = opPutRef
	default:
		o = [...]op{opPutByte, opPut16, opPut32, opPut64}[shift]
	}
	if o == opSlow {
		offset = 0
	}
	return word(o, offset)
}

// quicken replaces the slow word at pc, and joins a getfield to the load before it.
func quicken(pc layout.Addr, quick uint32) {
	slow := *pc.Uint32()
	pc.Atomic32().Store(quick)
	if o, offset := op(quick), int(quick>>8); op(slow) == opSlow && slow>>8&afterLoad != 0 && (o == opGet32 || o == opGet64) && offset < 1<<16 {
		*(pc - 4).Uint32() = word(opLoadField32+o-opGet32, int(slow>>8&0xff)|offset<<8)
	}
}
