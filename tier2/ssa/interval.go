package ssa

import (
	"math"
	"math/bits"

	"github.com/moka/moka/internal/runtime/layout"
)

// Interval holds the values that an integer may have. A null reference has the interval of zero.
type Interval struct{ Lo, Hi int64 }

// Between holds the integers from lo to hi, both included.
func Between(lo, hi int64) Interval { return Interval{lo, hi} }

// Exactly holds only n.
func Exactly(n int64) Interval { return Between(n, n) }

// IntervalOf holds every value of type t.
func IntervalOf(t Type) Interval {
	if t == Int {
		return Between(math.MinInt32, math.MaxInt32)
	}
	return Between(math.MinInt64, math.MaxInt64)
}

// IntervalOfKind holds every value that a load of kind k and type t may give.
func IntervalOfKind(k layout.Kind, t Type) Interval {
	switch k {
	case layout.Boolean:
		return Between(0, math.MaxUint8)
	case layout.Byte:
		return Between(math.MinInt8, math.MaxInt8)
	case layout.Char:
		return Between(0, math.MaxUint16)
	case layout.Short:
		return Between(math.MinInt16, math.MaxInt16)
	}
	return IntervalOf(t)
}

// Union is the least interval that holds both.
func (a Interval) Union(b Interval) Interval { return Between(min(a.Lo, b.Lo), max(a.Hi, b.Hi)) }

// Intersect holds what both do.
func (a Interval) Intersect(b Interval) Interval { return Between(max(a.Lo, b.Lo), min(a.Hi, b.Hi)) }

// Within reports whether b holds all of a.
func (a Interval) Within(b Interval) bool { return b.Lo <= a.Lo && a.Hi <= b.Hi }

// IsOneValue reports whether a holds exactly one integer.
func (a Interval) IsOneValue() bool { return a.Lo == a.Hi }

// SaturatedSum is x+y, or the nearest int64.
func SaturatedSum(x, y int64) int64 {
	switch sum := x + y; {
	case (x^sum)&(y^sum) >= 0:
		return sum
	case x < 0:
		return math.MinInt64
	}
	return math.MaxInt64
}

// ExactInterval returns the interval of x op y, for OpAdd, OpSub and OpMul, if that never overflows t.
func ExactInterval(op Op, t Type, x, y Interval) (r Interval, ok bool) {
	switch {
	case op == OpAdd:
		r = Between(SaturatedSum(x.Lo, y.Lo), SaturatedSum(x.Hi, y.Hi))
	case op == OpSub && y.Lo != math.MinInt64:
		r = Between(SaturatedSum(x.Lo, -y.Hi), SaturatedSum(x.Hi, -y.Lo))
	case op == OpMul && x.MagnitudeBits()+y.MagnitudeBits() < 63:
		a, b, c, d := x.Lo*y.Lo, x.Lo*y.Hi, x.Hi*y.Lo, x.Hi*y.Hi
		r = Between(min(a, b, c, d), max(a, b, c, d))
	default:
		return r, false
	}
	return r, r.Within(IntervalOf(t)) && r.Lo != math.MinInt64 && r.Hi != math.MaxInt64
}

// MagnitudeBits is the least n such that a lies from -2^n to 2^n-1.
func (a Interval) MagnitudeBits() int {
	return bits.Len64(uint64(a.Lo^a.Lo>>63) | uint64(a.Hi^a.Hi>>63))
}

// BinaryInterval bounds the result of x op y.
func BinaryInterval(op Op, t Type, x, y Interval) Interval {
	count, fixedCount := y.Lo&int64(t.Bits()-1), y.IsOneValue()
	switch op {
	case OpShl:
		if !fixedCount || count > 61 {
			break
		}
		op, y = OpMul, Exactly(1<<count)
		fallthrough
	case OpAdd, OpSub, OpMul:
		if r, ok := ExactInterval(op, t, x, y); ok {
			return r
		}
	case OpMin:
		return Between(min(x.Lo, y.Lo), min(x.Hi, y.Hi))
	case OpMax:
		return Between(max(x.Lo, y.Lo), max(x.Hi, y.Hi))
	case OpAnd:
		switch {
		case x.Lo >= 0 && y.Lo >= 0:
			return Between(0, min(x.Hi, y.Hi))
		case x.Lo >= 0:
			return Between(0, x.Hi)
		case y.Lo >= 0:
			return Between(0, y.Hi)
		}
	case OpOr, OpXor:
		top := int64(uint64(1)<<x.Union(y).MagnitudeBits() - 1)
		if x.Lo >= 0 && y.Lo >= 0 {
			return Between(0, top)
		}
		return Between(^top, top)
	case OpShr, OpUshr:
		switch signed := op == OpShr || x.Lo >= 0; {
		case signed && fixedCount:
			return Between(x.Lo>>count, x.Hi>>count)
		case signed:
			return x.Union(Exactly(0))
		case fixedCount && count > 0:
			return Between(0, int64(t.Unsigned(-1)>>count))
		}
	case OpDiv, OpUDiv:
		if y.Lo > 0 && (op == OpDiv || x.Lo >= 0) {
			return Between(min(x.Lo/y.Lo, x.Lo/y.Hi), max(x.Hi/y.Lo, x.Hi/y.Hi))
		}
	case OpRem, OpURem:
		switch {
		case y.Lo < 0 || y.Hi == 0:
		case x.Lo >= 0 || op == OpURem:
			return Between(0, y.Hi-1)
		default:
			return Between(1-y.Hi, y.Hi-1)
		}
	}
	return IntervalOf(t)
}
