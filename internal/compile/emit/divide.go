package emit

import "math/bits"

// DivideByConstant computes dst = x op d, for Div or Rem, without a division. The divisor is
// not zero. The temporary differs from x and dst, which may be the same.
func DivideByConstant(m Machine, op Op, t Type, dst, x Reg, d int64, temp Reg) {
	width, magnitude := 8*t.Size(), uint64(max(d, -d))
	log := bits.Len64(magnitude - 1)
	if op == Div && dst != x {
		temp = dst
	}
	switch {
	case magnitude == 1:
		m.Move(t, R(temp), R(x))
	case magnitude == 1<<log:
		// A negative dividend needs magnitude-1 added, to round towards zero.
		sign := x
		if log > 1 {
			sign = temp
			m.Binary(Sar, t, sign, x, Imm(width-1))
		}
		m.BinaryShifted(Add, t, temp, x, sign, Shr, uint8(width-log))
		m.Binary(Sar, t, temp, temp, Imm(log))
	default:
		signedQuotient(m, t, temp, x, magnitude)
	}
	switch {
	case op == Rem:
		m.Binary(Mul, t, temp, temp, Imm(int64(magnitude)))
		m.Binary(Sub, t, dst, x, R(temp))
	case d < 0:
		m.Unary(Neg, t, dst, temp)
	default:
		m.Move(t, R(dst), R(temp))
	}
}

// DivideNatural computes dst = x / d for an int or a long from 0 up to 2^size, and a positive d that is no
// power of two.
func DivideNatural(m Machine, dst, x Reg, size int, d int64) {
	multiplier, shift := reciprocal(uint64(d), size, 0)
	if shift < 64 && size+bits.Len64(multiplier) <= 64 { // the product fits a register
		m.Binary(Mul, I64, dst, x, Imm(int64(multiplier)))
		m.Binary(Shr, I64, dst, dst, Imm(shift))
		return
	}
	multiplier, shift = reciprocal(uint64(d), size, 64)
	m.Binary(UMulHigh, I64, dst, x, Imm(int64(multiplier)))
	m.Binary(Shr, I64, dst, dst, Imm(shift-64))
}

// reciprocal finds, by Granlund and Montgomery's method, the least shift from least on for which
// x*multiplier >> shift is x/d for every x below 2^size. The size is at most 63, and d is no power of two.
func reciprocal(d uint64, size, least int) (multiplier uint64, shift int) {
	// The quotient and the remainder of 2^shift by d.
	for quotient, remainder := uint64(0), uint64(1); ; shift++ {
		if shift >= max(least, size) && d-remainder <= 1<<(shift-size) {
			return quotient + 1, shift
		}
		quotient, remainder = 2*quotient, 2*remainder
		if remainder >= d {
			quotient, remainder = quotient+1, remainder-d
		}
	}
}

// signedQuotient computes dst = x / d with a multiplication, for a positive d that is no power of two.
func signedQuotient(m Machine, t Type, dst, x Reg, d uint64) {
	if t == I32 {
		multiplier, shift := reciprocal(d, 31, 0)
		m.Convert(I64, dst, I32, x)
		m.Binary(Mul, I64, dst, dst, Imm(int64(multiplier)))
		m.Binary(Sar, I64, dst, dst, Imm(shift))
	} else {
		multiplier, shift := reciprocal(d, 63, 64)
		m.Binary(MulHigh, I64, dst, x, Imm(int64(multiplier)))
		if int64(multiplier) < 0 { // it was read as 2^64 less than it is
			m.Binary(Add, I64, dst, dst, R(x))
		}
		m.Binary(Sar, I64, dst, dst, Imm(shift-64))
	}
	// That rounded down, so a negative quotient is one too small.
	m.BinaryShifted(Sub, t, dst, dst, x, Sar, uint8(8*t.Size()-1))
}

func isPowerOfTwo(n int64) bool { return n > 0 && n&(n-1) == 0 }
