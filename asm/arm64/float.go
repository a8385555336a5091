package arm64

import "math"

// FUnary is an operation on one floating-point register.
type FUnary uint32

// The one-operand operations. The roundings go to the nearest even integer, up and down.
const (
	Fmov   FUnary = 0x1e204000
	Fabs   FUnary = 0x1e20c000
	Fneg   FUnary = 0x1e214000
	Fsqrt  FUnary = 0x1e21c000
	Frintn FUnary = 0x1e244000
	Frintp FUnary = 0x1e24c000
	Frintm FUnary = 0x1e254000
	// The size of a conversion is that of its source.
	FcvtToFloat  FUnary = 0x1e224000
	FcvtToDouble FUnary = 0x1e22c000
)

// FUnary computes d = op(n).
func (a *Assembler) FUnary(op FUnary, s Size, d, n VReg) {
	a.Data32(uint32(op) | s.ftype() | rn(n) | rd(d))
}

// FBinary is an operation on two floating-point registers.
type FBinary uint32

// The two-operand operations. Fmax and Fmin pass NaN on, and hold -0 to be less than 0.
const (
	Fmul FBinary = 0x1e200800
	Fdiv FBinary = 0x1e201800
	Fadd FBinary = 0x1e202800
	Fsub FBinary = 0x1e203800
	Fmax FBinary = 0x1e204800
	Fmin FBinary = 0x1e205800
)

// FBinary computes d = n op m.
func (a *Assembler) FBinary(op FBinary, s Size, d, n, m VReg) {
	a.Data32(uint32(op) | s.ftype() | rm(m) | rn(n) | rd(d))
}

// Fmadd computes d = addend + n*m, and rounds once.
func (a *Assembler) Fmadd(s Size, d, n, m, addend VReg) {
	a.Data32(0x1f000000 | s.ftype() | rm(m) | ra(addend) | rn(n) | rd(d))
}

// Fcmp sets the flags from n and m. NaN sets C and V.
func (a *Assembler) Fcmp(s Size, n, m VReg) { a.Data32(0x1e202000 | s.ftype() | rm(m) | rn(n)) }

// Fcsel sets d to n if c holds and to m if not.
func (a *Assembler) Fcsel(s Size, d, n, m VReg, c Cond) {
	a.Data32(0x1e200c00 | s.ftype() | rm(m) | uint32(c)<<12 | rn(n) | rd(d))
}

// FMovImm sets d to v. See FitsFloat.
func (a *Assembler) FMovImm(s Size, d VReg, v float64) {
	if !FitsFloat(v) {
		unencodable("the constant", v)
	}
	b := math.Float64bits(v)
	a.Data32(0x1e201000 | s.ftype() | uint32(b>>56&0x80|b>>48&0x7f)<<13 | rd(d))
}

// FMovFrom copies the bits of a general register.
func (a *Assembler) FMovFrom(s Size, d VReg, n Reg) {
	a.Data32(0x1e270000 | s.sf() | s.ftype() | rn(n) | rd(d))
}

// FMovTo copies bits to a general register.
func (a *Assembler) FMovTo(s Size, d Reg, n VReg) {
	a.Data32(0x1e260000 | s.sf() | s.ftype() | rn(n) | rd(d))
}

// Scvtf converts a signed integer to floating point.
func (a *Assembler) Scvtf(to Size, d VReg, from Size, n Reg) {
	a.Data32(0x1e220000 | from.sf() | to.ftype() | rn(n) | rd(d))
}

// Fcvtzs converts to a signed integer. It rounds toward zero and saturates, and NaN gives zero.
func (a *Assembler) Fcvtzs(to Size, d Reg, from Size, n VReg) {
	a.Data32(0x1e380000 | to.sf() | from.ftype() | rn(n) | rd(d))
}
