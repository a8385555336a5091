package simd

import (
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// Reverse returns the lanes of x in the opposite order.
func (b *Builder) Reverse(lane layout.Kind, x *ssa.Value) *ssa.Value {
	return b.emit(instruction{op: ssa.OpLaneReverse, lane: lane}, x)
}

// Shuffle makes byte n of each block a copy of byte pick(n) of the same block of x, or zero if that is negative.
func (b *Builder) Shuffle(x *ssa.Value, pick func(n int) int) *ssa.Value {
	picks := b.Sequence(layout.Byte, func(i int) int64 { return int64(max(-1, pick(i%BlockSize))) })
	return b.lookUp(x, picks)
}

func (b *Builder) lookUp(table, picks *ssa.Value) *ssa.Value {
	return b.emit(instruction{op: ssa.OpLaneShuffle, lane: layout.Byte}, table, picks)
}

// Slide returns the last so many bytes of x, at most half of them, followed by the first of y.
func (b *Builder) Slide(x, y *ssa.Value, bytes int) *ssa.Value {
	return b.emit(instruction{op: ssa.OpLaneSlide, lane: layout.Byte, aux: int64(bytes)}, x, y)
}

// mixWords takes the words of 4 bytes whose bits are set in fromY from y, and the others from x.
func (b *Builder) mixWords(x, y *ssa.Value, fromY int64) *ssa.Value {
	if b.avx2 {
		return b.emit(instruction{op: ssa.OpLaneMix, lane: layout.Int, aux: fromY}, x, y)
	}
	chosen := b.Sequence(layout.Int, func(i int) int64 { return -(fromY >> i & 1) })
	return b.Blend(layout.Int, Mask{Bits: chosen}, y, x)
}

// Pack returns the vector whose lane i holds the scalar at(i). The lanes have 4 or 8 bytes.
func (b *Builder) Pack(lane layout.Kind, at func(i int) *ssa.Value) *ssa.Value {
	words := SizeOf(lane) / 4
	firstLane := int64(1)<<words - 1
	v := b.Splat(lane, at(0))
	for i := 1; i < b.Lanes(SizeOf(lane)); i++ {
		v = b.mixWords(v, b.Splat(lane, at(i)), firstLane<<(i*words))
	}
	return v
}

// Extract returns lane i of x as a scalar. The lanes have 4 or 8 bytes.
func (b *Builder) Extract(lane layout.Kind, x *ssa.Value, i int) *ssa.Value {
	return b.add(instruction{op: ssa.OpLane, lane: lane, aux: int64(i)}, ssa.TypeOf(lane), x)
}

// LastLane returns the last lane of x as a scalar of type t.
func (b *Builder) LastLane(lane layout.Kind, x *ssa.Value, t ssa.Type) *ssa.Value {
	for lane.Size() < 4 {
		wider := IntegerLane(2*SizeOf(lane), LaneInterval(lane))
		x = b.Widen(wider, lane, x, 1)
		lane = wider
	}
	last := b.Extract(lane, x, b.Lanes(SizeOf(lane))-1)
	return b.Block.Unary(ssa.OpConvert, t, last)
}

// ReduceToAll combines the lanes of x by op, and leaves the result in every lane.
func (b *Builder) ReduceToAll(op ssa.Op, lane layout.Kind, x *ssa.Value) *ssa.Value {
	for bytes := b.Bytes / 2; bytes >= SizeOf(lane); bytes /= 2 {
		x = b.Lanewise(op, lane, x, b.Slide(x, x, bytes))
	}
	return x
}

// Reduce combines the integer lanes of x by op, into an int or a long.
func (b *Builder) Reduce(op ssa.Op, lane layout.Kind, x *ssa.Value) *ssa.Value {
	t := ssa.TypeOf(lane)
	if lane.Size() < 4 || !hasInstruction(op, lane) {
		return b.LastLane(lane, b.ReduceToAll(op, lane, x), t)
	}
	return b.add(instruction{op: ssa.OpReduce, lane: lane, aux: int64(op)}, t, x)
}
