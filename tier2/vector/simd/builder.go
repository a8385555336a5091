package simd

import (
	"slices"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// Builder appends vector operations to straight-line code, and emits each distinct operation only once.
// Constants go to its preheader, which runs once before that code.
type Builder struct {
	Unit
	// Block is where operations go. The caller may move it on to any block that it dominates.
	Block *ssa.Block

	preheader *Builder
	emitted   map[instruction]*ssa.Value
	constants map[constantBits]*ssa.Value // only the preheader has these
}

// instruction is all that tells two vector operations apart. Its fields are those of ssa.Value and ssa.Shape.
type instruction struct {
	op         ssa.Op
	lane, kind layout.Kind
	cond       ssa.Cond
	aux, gap   int64
	args       [3]*ssa.Value
}

// constantBits is the contents of a register, whatever its lanes are.
type constantBits [4]uint64

// NewBuilder returns the builder of a preheader.
func NewBuilder(unit Unit, preheader *ssa.Block) *Builder {
	b := &Builder{
		Unit:      unit,
		Block:     preheader,
		emitted:   map[instruction]*ssa.Value{},
		constants: map[constantBits]*ssa.Value{},
	}
	b.preheader = b
	return b
}

// At returns a builder for another block, with the same preheader.
func (b *Builder) At(block *ssa.Block) *Builder {
	return &Builder{Unit: b.Unit, Block: block, preheader: b.preheader, emitted: map[instruction]*ssa.Value{}}
}

// Forget stops the reuse of what has been emitted so far. A store calls for that, since it makes loads stale.
func (b *Builder) Forget() { clear(b.emitted) }

// hoistedFor returns the builder for an operation on x and constants: the preheader, if x is made there.
func (b *Builder) hoistedFor(x *ssa.Value) *Builder {
	if x.Block == b.preheader.Block {
		return b.preheader
	}
	return b
}

// emit returns the vector that an instruction gives, which may be an earlier one.
func (b *Builder) emit(in instruction, args ...*ssa.Value) *ssa.Value {
	copy(in.args[:], args)
	if v := b.emitted[in]; v != nil {
		return v
	}
	v := b.sinkReversal(in, args)
	if v == nil {
		v = b.add(in, ssa.Vector, args...)
	}
	b.emitted[in] = v
	return v
}

// add appends an instruction as it is.
func (b *Builder) add(in instruction, t ssa.Type, args ...*ssa.Value) *ssa.Value {
	v := b.Block.Add(in.op, t, args...)
	v.Kind, v.Cond, v.Aux = in.kind, in.cond, in.aux
	v.Shape = b.Shape(in.lane)
	v.Shape.Gap = in.gap
	return v
}

// sinkReversal rewrites op(reverse(x), reverse(y)) as reverse(op(x, y)), and reverse(reverse(x)) as x. In a loop that
// runs backwards, the reversals of the loads thus cancel that of the store. It returns nil if neither rule applies.
func (b *Builder) sinkReversal(in instruction, args []*ssa.Value) *ssa.Value {
	isReversed := func(v *ssa.Value) bool {
		return v.Op == ssa.OpLaneReverse && v.Shape.Lane.Size() == in.lane.Size()
	}
	switch {
	case !slices.ContainsFunc(args, isReversed):
		return nil
	case in.op == ssa.OpLaneReverse:
		return args[0].Args[0]
	case in.op != ssa.OpLanewise && in.op != ssa.OpLaneCmp && in.op != ssa.OpBlend:
		return nil
	}
	forward := slices.Clone(args)
	for i, a := range args {
		if isReversed(a) {
			forward[i] = a.Args[0]
		} else if !isSameInEveryLane(a, in.lane) {
			return nil
		}
	}
	return b.Reverse(in.lane, b.emit(in, forward...))
}

func isSameInEveryLane(v *ssa.Value, lane layout.Kind) bool {
	if v.Op == ssa.OpConst { // the count of a shift
		return true
	}
	repeats := v.Op == ssa.OpSplat || v.Op == ssa.OpVectorConst && isFilledWith(v, v.Shape.Constants[0])
	return repeats && v.Shape.Lane.Size() <= lane.Size()
}

func isFilledWith(v *ssa.Value, n int64) bool {
	return v.Op == ssa.OpVectorConst && !slices.ContainsFunc(v.Shape.Constants, func(c int64) bool { return c != n })
}

// Constant returns the vector with the same bits in every lane.
func (b *Builder) Constant(lane layout.Kind, bits int64) *ssa.Value {
	return b.Sequence(lane, func(int) int64 { return bits })
}

// Sequence returns the constant vector whose lane i holds at(i), cut to fit.
func (b *Builder) Sequence(lane layout.Kind, at func(i int) int64) *ssa.Value {
	var key constantBits
	width := 8 * SizeOf(lane)
	unused := 64 - width
	lanes := make([]int64, b.Lanes(SizeOf(lane)))
	for i := range lanes {
		lanes[i] = at(i) << unused >> unused
		bits := uint64(lanes[i]) << unused >> unused
		key[i*width/64] |= bits << (i * width % 64)
	}
	v := b.preheader.constants[key]
	if v == nil {
		v = b.preheader.add(instruction{op: ssa.OpVectorConst, lane: lane}, ssa.Vector)
		v.Shape.Constants = lanes
		b.preheader.constants[key] = v
	}
	return v
}

// Splat returns the vector with the scalar x in every lane.
func (b *Builder) Splat(lane layout.Kind, x *ssa.Value) *ssa.Value {
	if x.Op == ssa.OpConst {
		return b.Constant(lane, x.Aux)
	}
	if lane == layout.Long {
		x = b.Block.Unary(ssa.OpConvert, ssa.Long, x)
	}
	return b.emit(instruction{op: ssa.OpSplat, lane: lane}, x)
}
