package simd

import (
	"math"
	"math/bits"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// Lanewise does op in each lane.
func (b *Builder) Lanewise(op ssa.Op, lane layout.Kind, args ...*ssa.Value) *ssa.Value {
	x, y := args[0], args[len(args)-1]
	switch {
	case op == ssa.OpAnd && isFilledWith(y, -1):
		return x
	case !hasInstruction(op, lane):
		return b.expand(op, lane, x, y)
	}
	return b.emit(instruction{op: ssa.OpLanewise, lane: lane, aux: int64(op)}, args...)
}

// Bitwise is OpAnd, OpOr or OpXor of any two vectors.
func (b *Builder) Bitwise(op ssa.Op, x, y *ssa.Value) *ssa.Value {
	return b.Lanewise(op, SignedLane(SizeOf(x.Shape.Lane)), x, y)
}

// Union returns the bits of two vectors together. The first may be nil, so that a loop can gather several.
func (b *Builder) Union(x, y *ssa.Value) *ssa.Value {
	if x == nil {
		return y
	}
	return b.Bitwise(ssa.OpOr, x, y)
}

// hasInstruction reports whether the back end can do op on such lanes for every vector unit.
func hasInstruction(op ssa.Op, lane layout.Kind) bool {
	switch op {
	case ssa.OpAdd, ssa.OpSub:
		return true
	case ssa.OpAnd, ssa.OpOr, ssa.OpXor:
		return !lane.IsFloat()
	case ssa.OpMul:
		return lane.Size() > 1 && lane != layout.Long
	case ssa.OpUMulHigh:
		return lane == layout.Char
	case ssa.OpShl, ssa.OpUshr:
		return lane.Size() > 1
	case ssa.OpShr:
		return lane == layout.Short || lane == layout.Int
	case ssa.OpAbs, ssa.OpMin, ssa.OpMax:
		return lane != layout.Long
	case ssa.OpNeg, ssa.OpDiv, ssa.OpFMA, ssa.OpSqrt, ssa.OpFloor, ssa.OpCeil, ssa.OpRint:
		return lane.IsFloat()
	}
	return false
}

// expand builds an operation that has no instruction out of others.
func (b *Builder) expand(op ssa.Op, lane layout.Kind, x, y *ssa.Value) *ssa.Value {
	if op == ssa.OpNeg {
		return b.Lanewise(ssa.OpSub, lane, b.Constant(lane, 0), x)
	}
	if lane != layout.Long {
		panic(ErrNoInstruction)
	}
	switch op {
	case ssa.OpMin:
		return b.Blend(lane, b.Compare(ssa.Gt, lane, x, y), y, x)
	case ssa.OpMax:
		return b.Blend(lane, b.Compare(ssa.Gt, lane, x, y), x, y)
	case ssa.OpAbs:
		return b.Lanewise(ssa.OpMax, lane, x, b.Lanewise(ssa.OpNeg, lane, x))
	case ssa.OpShr:
		shifted := b.Lanewise(ssa.OpUshr, lane, x, y)
		sign := b.Lanewise(ssa.OpUshr, lane, b.Constant(lane, math.MinInt64), y)
		return b.extendSign(lane, shifted, sign)
	case ssa.OpMul:
		return b.multiplyLongs(x, y)
	}
	panic(ErrNoInstruction)
}

// multiplyLongs is long multiplication with digits of 32 bits. With NEON's two lanes it would not pay.
func (b *Builder) multiplyLongs(x, y *ssa.Value) *ssa.Value {
	if !b.avx2 {
		panic(ErrNoInstruction)
	}
	highLow := b.MultiplyHalves(ssa.Unsigned, b.upperHalves(x), y)
	lowHigh := b.MultiplyHalves(ssa.Unsigned, x, b.upperHalves(y))
	cross := b.Lanewise(ssa.OpAdd, layout.Long, highLow, lowHigh)
	low := b.MultiplyHalves(ssa.Unsigned, x, y)
	return b.Lanewise(ssa.OpAdd, layout.Long, low, b.Shift(ssa.OpShl, layout.Long, cross, 32))
}

// Signed is the opposite of ssa.Unsigned.
const Signed ssa.Cond = 0

// MultiplyHalves returns the whole products of the lower halves of long lanes, which are Signed or ssa.Unsigned.
func (b *Builder) MultiplyHalves(sign ssa.Cond, x, y *ssa.Value) *ssa.Value {
	return b.emit(instruction{op: ssa.OpLaneProduct, lane: layout.Long, cond: sign}, x, y)
}

// upperHalves shifts long lanes right by 32.
func (b *Builder) upperHalves(x *ssa.Value) *ssa.Value {
	return b.hoistedFor(x).Shift(ssa.OpUshr, layout.Long, x, 32)
}

// extendSign is (x ^ sign) - sign. If sign has one bit set and x has none above that, it copies that bit of x upwards.
// If sign is a mask, it negates the lanes in the mask.
func (b *Builder) extendSign(lane layout.Kind, x, sign *ssa.Value) *ssa.Value {
	return b.Lanewise(ssa.OpSub, lane, b.Lanewise(ssa.OpXor, lane, x, sign), sign)
}

// Shift is OpShl or OpUshr by a constant, which may pass the width of a lane.
func (b *Builder) Shift(op ssa.Op, lane layout.Kind, x *ssa.Value, count int) *ssa.Value {
	size := SizeOf(lane)
	switch {
	case count == 0:
		return x
	case count >= 8*size:
		return b.Constant(lane, 0)
	case size > 1:
		return b.Lanewise(op, UnsignedLane(size), x, b.Block.Func.Int(int32(count)))
	}
	// Bytes are shifted in pairs, and then lose the bits that came from their neighbours.
	kept := int64(math.MaxUint8) >> count
	if op == ssa.OpShl {
		kept <<= count
	}
	return b.Lanewise(ssa.OpAnd, lane, b.Shift(op, layout.Char, x, count), b.Constant(lane, kept))
}

// ShiftRightSigned is OpShr by a constant, which may pass the width of a lane.
func (b *Builder) ShiftRightSigned(size int, x *ssa.Value, count int) *ssa.Value {
	if count == 0 {
		return x
	}
	lane, signBit := SignedLane(size), 8*size-1
	count = min(count, signBit)
	if hasInstruction(ssa.OpShr, lane) {
		return b.Lanewise(ssa.OpShr, lane, x, b.Block.Func.Int(int32(count)))
	}
	return b.extendSign(lane, b.Shift(ssa.OpUshr, lane, x, count), b.Constant(lane, 1<<(signBit-count)))
}

// BitCount counts the one bits of int or long lanes. It looks up each half of each byte in a table.
func (b *Builder) BitCount(lane layout.Kind, x *ssa.Value) *ssa.Value {
	table := b.Sequence(layout.Byte, func(i int) int64 { return int64(bits.OnesCount(uint(i % BlockSize))) })
	low := b.lookUp(table, b.Lanewise(ssa.OpAnd, layout.Byte, x, b.Constant(layout.Byte, 15)))
	high := b.lookUp(table, b.Shift(ssa.OpUshr, layout.Byte, x, 4))
	counts := b.Lanewise(ssa.OpAdd, layout.Byte, low, high)
	if lane == layout.Long {
		return b.SumBytes(counts)
	}
	// The product with 0x01010101 has the sum of the four bytes in its top byte.
	return b.Shift(ssa.OpUshr, lane, b.Lanewise(ssa.OpMul, lane, counts, b.Constant(layout.Byte, 1)), 24)
}

// SumBytes adds each eight bytes, which have no sign, into a long lane.
func (b *Builder) SumBytes(x *ssa.Value) *ssa.Value {
	return b.emit(instruction{op: ssa.OpLaneDistance, lane: layout.Long}, x, b.Constant(layout.Byte, 0))
}

// DotShorts multiplies lanes of shorts, and adds each two neighbouring products into an int lane.
func (b *Builder) DotShorts(x, y *ssa.Value) *ssa.Value {
	return b.emit(instruction{op: ssa.OpLaneDot, lane: layout.Int}, x, y)
}
