package emit

import "math/bits"

// DivideByConstant computes dst = x op d, for Div or Rem, without a division. The divisor is
// not zero. The temporary differs from x and dst, which may be the same.
func DivideByConstant(m Machine, op Op, t Type, dst, x Reg, d int64, temp Reg) {
	width, magnitude := 8*t.Size(), uint64(max(d, -d))
	log := bits.Len64(magnitude - 1)
	switch {
	case magnitude == 1:
		m.Move(t, R(temp), R(x))
	case magnitude == 1<<log:
		// A negative dividend needs magnitude-1 added, to round towards zero.
		m.Binary(Sar, t, temp, x, Imm(width-1))
		m.BinaryShifted(Add, t, temp, x, temp, Shr, uint8(width-log))
		m.Binary(Sar, t, temp, temp, Imm(log))
	default:
		quotient(m, t, temp, x, magnitude, log)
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

// quotient computes dst = x / d by Granlund and Montgomery's method, where 2^(log-1) < d < 2^log.
func quotient(m Machine, t Type, dst, x Reg, d uint64, log int) {
	if t == I32 {
		m.Convert(I64, dst, I32, x)
		m.Binary(Mul, I64, dst, dst, Imm(int64(1<<(31+log)/d+1)))
		m.Binary(Sar, I64, dst, dst, Imm(31+log))
	} else {
		multiplier, _ := bits.Div64(1<<(log-1), 0, d)
		m.Binary(MulHigh, I64, dst, x, Imm(int64(multiplier+1))) // 2^64 less than it should be
		m.Binary(Add, I64, dst, dst, R(x))
		m.Binary(Sar, I64, dst, dst, Imm(log-1))
	}
	// That rounded down, so a negative quotient is one too small.
	m.BinaryShifted(Sub, t, dst, dst, x, Sar, uint8(8*t.Size()-1))
}
