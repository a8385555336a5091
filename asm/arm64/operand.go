package arm64

import (
	"math"
	"math/bits"
)

// Reg is a general register, from 0 to 30, or one of the two meanings of register 31.
type Reg uint8

// The registers that the architecture gives a role.
const (
	FP Reg = 29
	LR Reg = 30
	ZR Reg = 31
	SP Reg = 63
)

// VReg is a vector register, from 0 to 31. The instruction says how much of it is used.
type VReg uint8

// The register fields of an instruction.

func rd[R Reg | VReg](r R) uint32 { return uint32(r & 31) }
func rn[R Reg | VReg](r R) uint32 { return uint32(r&31) << 5 }
func ra[R Reg | VReg](r R) uint32 { return uint32(r&31) << 10 }
func rm[R Reg | VReg](r R) uint32 { return uint32(r&31) << 16 }

// Size is the logarithm of the width in bytes of an operand, an access or a lane.
type Size uint8

// The sizes. A float is a Word and a double is a Dword.
const (
	Byte Size = iota
	Half
	Word
	Dword
	Qword
)

// Bits returns the width in bits.
func (s Size) Bits() uint8 { return 8 << s }

// sf is the bit that makes an integer instruction work on 64 bits.
func (s Size) sf() uint32 { return uint32(s&1) << 31 }

// ftype is the bit that makes a floating-point instruction work on doubles.
func (s Size) ftype() uint32 { return uint32(s&1) << 22 }

// Shift is a way to shift a register operand.
type Shift uint8

// The shifts. Additions and subtractions cannot rotate.
const (
	LSL Shift = iota
	LSR
	ASR
	ROR
)

// Extend is a way to widen a register operand.
type Extend uint8

// The extensions. UXTX leaves the register as it is.
const (
	UXTB Extend = iota
	UXTH
	UXTW
	UXTX
	SXTB
	SXTH
	SXTW
)

// Cond is a condition code.
type Cond uint8

// The condition codes. HS, LO, HI and LS compare unsigned.
const (
	EQ Cond = iota
	NE
	HS
	LO
	MI
	PL
	VS
	VC
	HI
	LS
	GE
	LT
	GT
	LE
)

// Not returns the opposite condition.
func (c Cond) Not() Cond { return c ^ 1 }

// FitsArith reports whether v is an immediate of an addition: 12 bits, perhaps shifted left by 12.
func FitsArith(v int64) bool { return v&^0xfff == 0 || v&^0xfff000 == 0 }

// FitsMask reports whether v is an immediate of a logical instruction of size s.
func FitsMask(s Size, v uint64) bool {
	_, ok := encodeMask(s, v)
	return ok
}

// encodeMask returns the N, immr and imms fields of a pattern that repeats one rotated run of ones.
func encodeMask(s Size, v uint64) (fields uint32, ok bool) {
	if s == Word {
		v = v<<32 | v&math.MaxUint32
	}
	if v == 0 || v == math.MaxUint64 {
		return 0, false
	}
	// Rotate a run of ones to the bottom. Clearing the trailing ones first skips a run that wraps.
	rotation := bits.TrailingZeros64(v&(v+1)) & 63
	run := bits.RotateLeft64(v, -rotation)
	ones := bits.TrailingZeros64(^run)
	period := ones + bits.LeadingZeros64(run)
	if bits.RotateLeft64(v, period) != v {
		return 0, false
	}
	immr, imms := -rotation&(period-1), (-period<<1|(ones-1))&63
	return uint32(period>>6<<22 | immr<<16 | imms<<10), true
}

// FitsFloat reports whether FMovImm can load v.
func FitsFloat(v float64) bool {
	b := math.Float64bits(v)
	exponent := b >> 54 & 0x1ff
	return b&(1<<48-1) == 0 && (exponent == 0x100 || exponent == 0xff)
}
