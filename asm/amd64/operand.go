package amd64

// Reg is a general register, numbered as in the encoding.
type Reg uint8

// The general registers.
const (
	RAX Reg = iota
	RCX
	RDX
	RBX
	RSP
	RBP
	RSI
	RDI
	R8
	R9
	R10
	R11
	R12
	R13
	R14
	R15

	// NoReg stands for an absent base or index.
	NoReg Reg = 0x80
	// ripBase marks an operand whose displacement is a label.
	ripBase Reg = 0x90
)

// XReg is a vector register, from 0 to 15. The instruction says how much of it is used.
type XReg uint8

// Size is the width of an integer operand, in bytes.
type Size uint8

// The integer operand sizes.
const (
	Byte  Size = 1
	Word  Size = 2
	Dword Size = 4
	Qword Size = 8
)

// RM is the operand that the ModRM byte describes: a register or a place in memory.
type RM struct {
	base, index Reg
	shift       uint8 // log2 of the index's scale, or direct
	disp        int32
}

const direct = 0xff

// R is the general register r as an operand.
func R(r Reg) RM { return RM{base: r, index: NoReg, shift: direct} }

// X is the vector register x as an operand.
func X(x XReg) RM { return R(Reg(x)) }

// At is the memory at base + disp. With NoReg as base, disp is an absolute address.
func At(base Reg, disp int32) RM { return RM{base: base, index: NoReg, disp: disp} }

// Indexed is the memory at base + index<<shift + disp. Either register may be NoReg.
// The index cannot be RSP, and shift is at most 3.
func Indexed(base, index Reg, shift uint8, disp int32) RM {
	if index == RSP || shift > 3 {
		panic("amd64: the address has no encoding")
	}
	return RM{base, index, shift, disp}
}

// AtLabel is the memory at a label, addressed relative to the instruction pointer.
func AtLabel(l Label) RM { return RM{base: ripBase, index: NoReg, disp: int32(l)} }

// IsReg reports whether the operand is a register.
func (m RM) IsReg() bool { return m.shift == direct }

// extension returns the X and B bits of a REX prefix.
func (m RM) extension() byte { return m.index.high()*rexX | m.base.high()*rexB }

// Cond is a condition code.
type Cond uint8

// The condition codes. Below and Above compare unsigned; Less and Greater compare signed.
const (
	Overflow Cond = iota
	NoOverflow
	Below
	AboveEqual
	Equal
	NotEqual
	BelowEqual
	Above
	Sign
	NoSign
	Parity
	NoParity
	Less
	GreaterEqual
	LessEqual
	Greater
)

// Not returns the opposite condition.
func (c Cond) Not() Cond { return c ^ 1 }

func fitsInt8(v int32) bool { return v == int32(int8(v)) }
