package emit

import "math"

// Type is the machine type of a value. In a register, a value narrower than I64
// is an I32 whose upper half is zero; a reference is an I32 too.
type Type uint8

// The machine types. Those before I32 exist only in memory and in vector lanes.
const (
	I8 Type = iota
	U8
	I16
	U16
	I32
	I64
	F32
	F64
	// Vec is a whole vector register, and has room for the largest. Of the scalar operations only Move takes it.
	Vec
)

// Shift returns log2 of the type's size.
func (t Type) Shift() uint8 { return [...]uint8{0, 0, 1, 1, 2, 3, 2, 3, 5}[t] }

// Size returns the type's size in bytes.
func (t Type) Size() int { return 1 << t.Shift() }

// IsFloat reports whether t goes in a float register.
func (t Type) IsFloat() bool { return t >= F32 }

// Bits returns the integer type that is as wide as t.
func (t Type) Bits() Type {
	if t.IsFloat() {
		return t - F32 + I32
	}
	return t
}

// Addr is the address Base + Index<<Shift + Disp. All 64 bits of the registers count, and Shift is at most 3.
type Addr struct {
	Base, Index Reg
	Shift       uint8
	Disp        int32
}

// At returns the address base + disp.
func At(base Reg, disp int32) Addr { return Addr{Base: base, Index: NoReg, Disp: disp} }

// Plus returns the address n bytes further on.
func (a Addr) Plus(n int32) Addr {
	a.Disp += n
	return a
}

// Operand is a register, a constant or a place in memory. Equal operands compare equal.
type Operand struct {
	base, index Reg
	mode        uint8 // an address's shift, modeReg or modeImm
	value       int64
}

const (
	modeReg = 4 + iota
	modeImm
)

// R returns the register r as an operand.
func R(r Reg) Operand { return Operand{base: r, index: NoReg, mode: modeReg} }

// Imm returns a constant. A float is given by its bits; of a 32-bit constant only the low half counts.
func Imm[T ~int | ~int32 | ~int64 | ~uint8 | ~uint32](v T) Operand {
	return Operand{base: NoReg, index: NoReg, mode: modeImm, value: int64(v)}
}

// FloatImm returns v as a constant of type t.
func FloatImm(t Type, v float64) Operand {
	if t == F32 {
		return Imm(math.Float32bits(float32(v)))
	}
	return Imm(int64(math.Float64bits(v)))
}

// Mem returns the memory at a as an operand.
func Mem(a Addr) Operand { return Operand{a.Base, a.Index, a.Shift, int64(a.Disp)} }

// IsReg reports whether o is a register.
func (o Operand) IsReg() bool { return o.mode == modeReg }

// IsImm reports whether o is a constant.
func (o Operand) IsImm() bool { return o.mode == modeImm }

// IsMem reports whether o is in memory.
func (o Operand) IsMem() bool { return o.mode < modeReg }

// Reg returns the register that o is.
func (o Operand) Reg() Reg { return o.base }

// Imm returns the constant that o is.
func (o Operand) Imm() int64 { return o.value }

// Addr returns the address at which o is.
func (o Operand) Addr() Addr { return Addr{o.base, o.index, o.mode, int32(o.value)} }

// Uses reports whether o is r or needs r for its address.
func (o Operand) Uses(r Reg) bool { return o.base == r || o.index == r }

// signed returns the constant o, sign-extended from the width of t.
func (o Operand) signed(t Type) int64 {
	unused := 64 - 8*t.Size()
	return o.value << unused >> unused
}

// Cond is a relation between two values.
type Cond uint8

// The relations. Below to AboveEqual compare integers unsigned; on floats they also hold when
// either value is NaN, as NotEqual does and the others do not.
const (
	Equal Cond = iota
	NotEqual
	Less
	GreaterEqual
	Greater
	LessEqual
	Below
	AboveEqual
	Above
	BelowEqual
	NoBits   // x & y == 0
	SomeBits // x & y != 0
)

// Test is a comparison of two values of one type. At most one is in memory. A type narrower
// than I32 compares memory with a constant, in that width.
type Test struct {
	Cond Cond
	Type Type
	X, Y Operand
}

// If returns the test x c y.
func If(t Type, x Operand, c Cond, y Operand) Test { return Test{c, t, x, y} }

// Not returns the test that holds exactly when t does not.
func (t Test) Not() Test {
	const unordered = Below - Less
	t.Cond ^= 1
	switch {
	case !t.Type.IsFloat() || t.Cond < Less:
	case t.Cond < Below:
		t.Cond += unordered
	default:
		t.Cond -= unordered
	}
	return t
}

// Swapped returns the same test with its operands exchanged.
func (t Test) Swapped() Test {
	t.X, t.Y = t.Y, t.X
	t.Cond = [...]Cond{
		Equal, NotEqual, Greater, LessEqual, Less, GreaterEqual,
		Above, BelowEqual, Below, AboveEqual, NoBits, SomeBits,
	}[t.Cond]
	return t
}
