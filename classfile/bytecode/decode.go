package bytecode

import (
	"encoding/binary"
	"fmt"
)

// Instruction is one decoded instruction. Short and wide forms are normalised: iload_1 and
// wide iload become Iload, iconst_2 and bipush become Sipush, and ldc_w, goto_w and jsr_w become
// Ldc, Goto and Jsr.
type Instruction struct {
	Op   Op
	BCI  int
	Next int // where the following instruction starts

	// Operand is the index of a local or of a pool entry, a branch's absolute target, a switch's
	// default target, the value of a numeric constant, or newarray's element type.
	Operand int

	// Extra is iinc's increment, multianewarray's dimensions, invokeinterface's count, or the
	// number of cases in a switch.
	Extra int
}

// PoolIndex returns the constant pool entry that the instruction names.
func (in Instruction) PoolIndex() uint16 { return uint16(in.Operand) }

// AddWrittenLocals adds the locals that a store or iinc writes to a set.
func (in Instruction) AddWrittenLocals(locals Bits) {
	for i := range in.Op.LocalSlots() {
		locals.Add(in.Operand + i)
	}
}

// Case returns the key and absolute target of a switch's case i, for 0 <= i < in.Extra. Keys
// ascend with i.
func (in Instruction) Case(code []byte, i int) (key int32, target int) {
	table := switchTable(in.BCI)
	if in.Op == Tableswitch {
		return int32(s32(code, table+4) + i), in.BCI + s32(code, table+12+4*i)
	}
	return int32(s32(code, table+8+8*i)), in.BCI + s32(code, table+12+8*i)
}

// NumTargets returns how many places the instruction can jump to, repeats included.
func (in Instruction) NumTargets() int {
	if in.Op.IsBranch() || in.Op.IsSwitch() {
		return 1 + in.Extra
	}
	return 0
}

// Target returns jump target i, for 0 <= i < in.NumTargets(). A switch's default is the last.
func (in Instruction) Target(code []byte, i int) int {
	if i == in.Extra {
		return in.Operand
	}
	_, target := in.Case(code, i)
	return target
}

// A shortForm says how an operand comes out of the two bytes after the opcode, taken as a signed number.
type shortForm struct {
	isShort bool
	shift   uint8 // to the right, with the sign: 8 keeps only the first byte
	origin  int8  // all ones if the operand counts from the instruction
	mask    int32 // all ones for a signed operand, and zero if there is none
}

var shortForms = [len(formLengths)]shortForm{
	FormNone:      {isShort: true},
	FormByte:      {isShort: true, shift: 8, mask: -1},
	FormShort:     {isShort: true, mask: -1},
	FormLocal:     {isShort: true, shift: 8, mask: 0xff},
	FormPoolByte:  {isShort: true, shift: 8, mask: 0xff},
	FormPoolIndex: {isShort: true, mask: 0xffff},
	FormBranch:    {isShort: true, mask: -1, origin: -1},
}

// Decode returns the instruction at bci, which must be well formed. Every walk of a method goes through
// it, so the common forms share one path and spare the processor a jump that it cannot predict.
func Decode(code []byte, bci int) Instruction {
	op := Op(code[bci])
	info := &ops[op]
	form, last := &shortForms[info.form], len(code)-1
	if !form.isShort {
		return decodeLong(code, bci)
	}
	if info.general != Nop {
		op = info.general
	}
	bytes := int32(int8(code[min(bci+1, last)]))<<8 | int32(code[min(bci+2, last)])
	operand := int(bytes>>(form.shift&8)&form.mask) + int(info.implied) + bci&int(form.origin)
	return Instruction{op, bci, bci + int(formLengths[info.form]), operand, 0}
}

func decodeLong(code []byte, bci int) Instruction {
	op := Op(code[bci])
	info := &ops[op]
	in := Instruction{Op: op, BCI: bci, Next: bci + int(formLengths[info.form])}
	if info.general != Nop {
		in.Op = info.general
	}
	switch info.form {
	case FormIncrement:
		in.Operand, in.Extra = int(code[bci+1]), int(int8(code[bci+2]))
	case FormPoolCall, FormPoolDims:
		in.Operand, in.Extra = u16(code, bci+1), int(code[bci+3])
	case FormFarBranch:
		in.Operand = bci + s32(code, bci+1)
	case FormTable:
		table := switchTable(bci)
		in.Operand, in.Extra = bci+s32(code, table), s32(code, table+8)-s32(code, table+4)+1
		in.Next = table + 12 + 4*in.Extra
	case FormLookup:
		table := switchTable(bci)
		in.Operand, in.Extra = bci+s32(code, table), s32(code, table+4)
		in.Next = table + 8 + 8*in.Extra
	case FormPrefix:
		in.Op, in.Operand, in.Next = Op(code[bci+1]), u16(code, bci+2), bci+4
		if in.Op == Iinc {
			in.Extra, in.Next = s16(code, bci+4), bci+6
		}
	}
	return in
}

// Error is a fault in a method's bytecode.
type Error struct {
	BCI    int
	Reason string
}

func (e *Error) Error() string { return fmt.Sprintf("%s at bytecode %d", e.Reason, e.BCI) }

// DecodeChecked is Decode for untrusted code: it checks that the bytes at bci form a whole instruction.
func DecodeChecked(code []byte, bci int) (Instruction, error) {
	op := Op(code[bci])
	header := bci + op.Len()
	switch op {
	case Tableswitch:
		header = switchTable(bci) + 12
	case Lookupswitch:
		header = switchTable(bci) + 8
	case Wide:
		header = bci + 4
		if header <= len(code) && Op(code[bci+1]) == Iinc {
			header += 2
		}
	}
	if op >= NumOps || header > len(code) {
		return Instruction{}, &Error{bci, "Bad instruction"}
	}
	in := Decode(code, bci)
	switch {
	case op == Wide && in.Op.Form() != FormLocal && in.Op != Iinc:
		return in, &Error{bci, "Bad wide instruction"}
	case op == Tableswitch && in.Extra < 1:
		return in, &Error{bci, "low must be less than or equal to high in tableswitch"}
	case op == Lookupswitch && in.Extra < 0, in.Next > len(code):
		return in, &Error{bci, "Bad instruction"}
	}
	return in, nil
}

// switchTable returns where the operands of the switch at bci start, after the padding.
func switchTable(bci int) int { return (bci + 4) &^ 3 }

func u16(code []byte, at int) int { return int(binary.BigEndian.Uint16(code[at:])) }
func s16(code []byte, at int) int { return int(int16(binary.BigEndian.Uint16(code[at:]))) }
func s32(code []byte, at int) int { return int(int32(binary.BigEndian.Uint32(code[at:]))) }
