package simd

import (
	"math"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// WholeDoubles is the least double whose lowest bit stands for one.
const WholeDoubles = 1 << 52

// Widen converts the lanes of one half of x, number 0 or 1, to lanes of twice the size.
func (b *Builder) Widen(to, from layout.Kind, x *ssa.Value, half int) *ssa.Value {
	return b.emit(instruction{op: ssa.OpLaneWiden, lane: to, kind: from, aux: int64(half)}, x)
}

// Narrow converts the lanes of x and then of y to lanes of half the size, as ssa.OpLaneNarrow describes.
func (b *Builder) Narrow(to, from layout.Kind, x, y *ssa.Value) *ssa.Value {
	return b.emit(instruction{op: ssa.OpLaneNarrow, lane: to, kind: from}, x, y)
}

// Convert is Java's cast between an int and a float, or a long and a double. See Unit.ConvertsAnyDouble.
func (b *Builder) Convert(to, from layout.Kind, x *ssa.Value) *ssa.Value {
	switch {
	case b.avx2 && from == layout.Long:
		return b.longsToDoubles(x)
	case b.avx2 && to == layout.Long:
		return b.doublesToLongs(x)
	}
	converted := b.emit(instruction{op: ssa.OpLaneConvert, lane: to, kind: from}, x)
	if b.avx2 && to == layout.Int {
		return b.saturate(converted, from, func(test laneTest) *ssa.Value { return test(x) })
	}
	return converted
}

// NarrowDoubles is Java's cast of the doubles in x and then in y to ints or floats.
func (b *Builder) NarrowDoubles(to layout.Kind, x, y *ssa.Value) *ssa.Value {
	converted := b.Narrow(to, layout.Double, x, y)
	if b.avx2 && to == layout.Int {
		return b.saturate(converted, layout.Double, func(test laneTest) *ssa.Value {
			return b.Narrow(layout.Int, layout.Long, test(x), test(y))
		})
	}
	return converted
}

// laneTest returns the bits of the mask of some test of x.
type laneTest func(x *ssa.Value) *ssa.Value

// saturate corrects the ints that AVX2 has made of floats or doubles. It gives the least int for all that does not fit,
// but Java wants the greatest above the range, and zero for NaN. lanesWhere tests the inputs, and gives int lanes.
func (b *Builder) saturate(ints *ssa.Value, from layout.Kind, lanesWhere func(laneTest) *ssa.Value) *ssa.Value {
	limit := b.Splat(from, b.Block.Unary(ssa.OpConvert, ssa.TypeOf(from), b.Block.Func.Long(1<<31)))
	tooLarge := lanesWhere(func(x *ssa.Value) *ssa.Value { return b.Compare(ssa.Ge, from, x, limit).Bits })
	ints = b.Bitwise(ssa.OpXor, ints, tooLarge)
	notNaN := lanesWhere(func(x *ssa.Value) *ssa.Value { return b.Compare(ssa.Eq, from, x, x).Bits })
	return b.Bitwise(ssa.OpAnd, ints, notNaN)
}

func (b *Builder) double(x float64) *ssa.Value {
	return b.Constant(layout.Double, int64(math.Float64bits(x)))
}

// longsToDoubles puts each half of a long in the lowest bits of a double, where it is exact, and takes the biases away.
// So only the last addition rounds.
func (b *Builder) longsToDoubles(x *ssa.Value) *ssa.Value {
	const (
		evenWords = 0b01010101
		lowBias   = WholeDoubles
		highBias  = WholeDoubles<<32 + 1<<63 // the second term makes the upper half positive
	)
	low := b.mixWords(b.double(lowBias), x, evenWords)
	high := b.Bitwise(ssa.OpXor, b.upperHalves(x), b.double(highBias))
	high = b.Lanewise(ssa.OpSub, layout.Double, high, b.double(highBias+lowBias))
	return b.Lanewise(ssa.OpAdd, layout.Double, high, low)
}

// doublesToLongs takes doubles that are smaller than WholeDoubles. Adding that leaves the integer in the lowest bits.
func (b *Builder) doublesToLongs(x *ssa.Value) *ssa.Value {
	whole := b.Lanewise(ssa.OpFloor, layout.Double, b.Lanewise(ssa.OpAbs, layout.Double, x))
	bias := b.double(WholeDoubles)
	magnitude := b.Lanewise(ssa.OpSub, layout.Long, b.Lanewise(ssa.OpAdd, layout.Double, whole, bias), bias)
	negative := b.Compare(ssa.Gt, layout.Long, b.Constant(layout.Long, 0), x)
	return b.extendSign(layout.Long, magnitude, negative.Bits)
}
