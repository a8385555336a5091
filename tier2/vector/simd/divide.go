package simd

import (
	"math"
	"math/bits"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// No vector unit divides integers. A division by a constant becomes a multiplication by its reciprocal, and any other
// a division of doubles.

// ShortReciprocal divides lanes of 16 bits by a constant: x/n is x*factor >> 16 >> shift.
type ShortReciprocal struct {
	factor int64
	shift  int
}

// FindShortReciprocal returns a reciprocal that is exact for every dividend in an interval, if there is one.
func FindShortReciprocal(dividend, divisor ssa.Interval) (ShortReciprocal, bool) {
	n := divisor.Lo
	if !divisor.IsOneValue() || n < 2 || n > math.MaxUint16 || !dividend.Within(LaneInterval(layout.Char)) {
		return ShortReciprocal{}, false
	}
	for shift := range 16 {
		scale := int64(1) << (16 + shift)
		factor := (scale + n - 1) / n
		excess := factor*n - scale
		if factor <= math.MaxUint16 && excess*dividend.Hi < scale {
			return ShortReciprocal{factor, shift}, true
		}
	}
	return ShortReciprocal{}, false
}

// DivideShorts divides lanes of 16 bits, which have no sign.
func (b *Builder) DivideShorts(x *ssa.Value, r ShortReciprocal) *ssa.Value {
	high := b.Lanewise(ssa.OpUMulHigh, layout.Char, x, b.Constant(layout.Char, r.factor))
	return b.Shift(ssa.OpUshr, layout.Char, high, r.shift)
}

// HasIntReciprocal reports whether DivideIntsByConstant can divide by n.
func HasIntReciprocal(n int64) bool {
	magnitude := max(n, -n)
	return magnitude > 1 && magnitude <= math.MaxInt32
}

// DivideIntsByConstant divides int lanes, whose values lie in an interval, by n.
func (b *Builder) DivideIntsByConstant(x *ssa.Value, dividend ssa.Interval, n int64) *ssa.Value {
	const lane, oddWords = layout.Int, 0b10101010
	magnitude := uint64(max(n, -n))
	shift := bits.Len64(magnitude-1) - 1
	factor := b.Constant(lane, int64(uint64(1)<<(32+shift)/magnitude+1))

	even := b.upperHalves(b.MultiplyHalves(Signed, x, factor))
	odd := b.MultiplyHalves(Signed, b.upperHalves(x), factor)
	// The factor has 32 bits and no sign, so the upper half of a signed product lacks x once.
	high := b.Lanewise(ssa.OpAdd, lane, b.mixWords(even, odd, oddWords), x)
	quotient := b.ShiftRightSigned(4, high, shift)
	if dividend.Lo < 0 { // round towards zero
		quotient = b.Lanewise(ssa.OpSub, lane, quotient, b.ShiftRightSigned(4, x, 31))
	}
	if n < 0 {
		return b.Lanewise(ssa.OpNeg, lane, quotient)
	}
	return quotient
}

// DivideInts divides int lanes by any others. It prepares y with the builder forDivisor, which may be outside the loop.
// A double holds the quotient of two ints closely enough to be cut to the right int. With NEON that would not pay.
func (b *Builder) DivideInts(x, y *ssa.Value, forDivisor *Builder) *ssa.Value {
	if !b.avx2 {
		panic(ErrNoInstruction)
	}
	var quotients [2]*ssa.Value
	for half := range quotients {
		divisor := forDivisor.Widen(layout.Double, layout.Int, y, half)
		dividend := b.Widen(layout.Double, layout.Int, x, half)
		quotients[half] = b.Lanewise(ssa.OpDiv, layout.Double, dividend, divisor)
	}
	return b.Narrow(layout.Int, layout.Double, quotients[0], quotients[1])
}
