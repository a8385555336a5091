package vector

import (
	"math"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// sizeOf returns the size of the lanes in which e is computed.
func (w *vectorWriter) sizeOf(e *expr) int {
	if e.isStraight() {
		return e.fullSize()
	}
	return max(e.naturalSize(), min(w.narrowest, 4))
}

// vector returns register i of e, in lanes of a size.
func (w *vectorWriter) vector(e *expr, size, i int) *ssa.Value {
	if e.motion == steady {
		i = 0
	}
	key := slice{e, size, i}
	if w.vectors[key] == nil {
		defer w.within(e.loop)()
		w.vectors[key] = w.resized(e, size, i)
	}
	return w.vectors[key]
}

func (w *vectorWriter) resized(e *expr, size, i int) *ssa.Value {
	own, lane := w.sizeOf(e), e.lane(size)
	switch {
	case e.t == ssa.Ref, size < w.narrowest && e.motion != steady:
		return w.fail()
	case e.motion == steady:
		return w.splat(lane, w.scalar(e, 0))
	case e.test:
		return w.lanewise(ssa.OpAnd, lane, w.plain(w.mask(e, size, i)), w.constant(lane, 1))
	case e.isStraight() && size <= own:
		lanes := w.bytes / size
		if i > 0 {
			return w.lanewise(ssa.OpAdd, lane, w.vector(e, size, i-1), w.constant(lane, e.stride*int64(lanes)))
		}
		return w.lanewise(ssa.OpAdd, lane, w.splat(lane, w.scalar(e, 0)), w.sequence(lane, func(n int) int64 { return e.stride * int64(n) }))
	}
	if load, from := e.asLoad(); load != nil && size >= own && (size <= 4 || from.Size() >= 4) {
		return w.load(load, from, size, i)
	}
	switch {
	case e.op == ssa.OpConvert && e.t.IsInteger() && e.wraps() && e.carry == nil && size <= e.fullSize():
		return w.vector(e.args[0], size, i)
	case size > own:
		return w.widened(lane, e.lane(size/2), w.vector(e, size/2, i/2), i%2)
	case size == own:
		return w.translate(e, size, i)
	}
	x, y, from := w.vector(e, 2*size, 2*i), w.vector(e, 2*size, 2*i+1), signedLane(2*size)
	if size < 4 && (!e.isWhole() || sizeFor(e.span) > size) {
		lane = integerLane(size, ssa.Exactly(0))
		low := w.constant(from, laneInterval(lane).Hi)
		x, y = w.lanewise(ssa.OpAnd, from, x, low), w.lanewise(ssa.OpAnd, from, y, low)
	}
	return w.narrowed(lane, from, x, y)
}

// asLoad returns the load whose elements e is, and the lanes that say whether they have a sign.
func (e *expr) asLoad() (*expr, layout.Kind) {
	if e.op == ssa.OpLoadElem && !e.byLane {
		return e, e.kind
	}
	if n, ok := e.args[1].constant(); ok && e.op == ssa.OpAnd && e.carry == nil {
		if load, from := e.args[0].asLoad(); load == e.args[0] && from.Size() < 4 && n == 1<<(8*from.Size())-1 {
			return load, integerLane(int(from.Size()), ssa.Exactly(n))
		}
	}
	return nil, 0
}

func (w *vectorWriter) widened(to, from layout.Kind, x *ssa.Value, half int) *ssa.Value {
	return w.emit(instruction{op: ssa.OpLaneWiden, lane: to, kind: from, aux: int64(half)}, x)
}

func (w *vectorWriter) narrowed(to, from layout.Kind, x, y *ssa.Value) *ssa.Value {
	return w.emit(instruction{op: ssa.OpLaneNarrow, lane: to, kind: from}, x, y)
}

// translate computes register i of e in its own lanes.
func (w *vectorWriter) translate(e *expr, size, i int) *ssa.Value {
	lane, x, y := e.lane(size), e.args[0], e.args[1]
	arg := func(n int) *ssa.Value { return w.vector(e.args[n], size, i) }
	if e.carry != nil {
		return w.carried(e, size, i)
	}
	switch e.op {
	case ssa.OpPhi: // its step is not a constant
		step := func() *ssa.Value {
			defer w.within(nil)()
			rounds := w.sequence(lane, func(n int) int64 { return int64(i*w.bytes/size + n) })
			return w.lanewise(ssa.OpMul, lane, rounds, w.splat(lane, loop.InvariantStep(w.Loop, e.value)))
		}
		return w.lanewise(ssa.OpAdd, lane, w.splat(lane, w.scalar(e, 0)), step())
	case ssa.OpLoadElem:
		w.byLane, w.failed = true, w.failed || e.access.isDisguised()
		return w.pack(lane, func(n int) *ssa.Value { return w.scalar(e, i*w.bytes/size+n) })
	case ssa.OpSelect:
		return w.choose(e, size, i)
	case ssa.OpBitcast:
		return arg(0)
	case ssa.OpConvert:
		return w.convert(e, i)
	case ssa.OpNarrow:
		unused := 8 * (size - int(e.kind.Size()))
		if unused <= 0 || e.demand <= 8*int(e.kind.Size()) {
			return arg(0)
		}
		return w.shiftedRight(integerLane(size, e.span), e.span.Lo < 0, w.shifted(ssa.OpShl, lane, arg(0), unused), unused)
	case ssa.OpZeroExtend:
		return w.lanewise(ssa.OpAnd, lane, arg(0), w.constant(lane, math.MaxUint32))
	case ssa.OpShl, ssa.OpShr, ssa.OpUshr:
		if y.op != ssa.OpConst {
			return w.lanewise(e.op, lane, arg(0), w.shiftCounts(e, size, i))
		}
		if e.op == ssa.OpShl {
			return w.shifted(e.op, lane, arg(0), e.shiftCount())
		}
		return w.shiftedRight(lane, e.op == ssa.OpShr && x.span.Lo < 0 && e.demand+e.shiftCount() > 8*size, arg(0), e.shiftCount())
	case ssa.OpMin, ssa.OpMax:
		if e.t.IsInteger() {
			lane = integerLane(size, x.span.Union(y.span))
		}
	case ssa.OpAbs:
		lane = x.lane(size)
	case ssa.OpDiv:
		if e.t.IsInteger() {
			return w.divide(e, size, i)
		}
	case ssa.OpMul:
		if lane == layout.Long && sizeFor(x.span.Union(y.span)) <= 4 && x.isWhole() && (y.isWhole() || y.isInvariant()) {
			return w.product(0, arg(0), arg(1))
		}
	case ssa.OpBitCount:
		return w.bitCount(lane, arg(0))
	case ssa.OpReverseBytes:
		return w.shuffle(arg(0), func(n int) int { return n ^ (size - 1) })
	}
	args := make([]*ssa.Value, len(e.operands()))
	for n := range args {
		if e.args[n].t != e.t {
			return w.fail()
		}
		args[n] = arg(n)
	}
	return w.lanewise(e.op, lane, args...)
}

// choose is OpSelect. Masking a term is cheaper than choosing between a sum with it and one without.
func (w *vectorWriter) choose(e *expr, size, i int) *ssa.Value {
	lane, m, x, y := e.lane(size), w.mask(e.args[0], size, i), e.args[1], e.args[2]
	if y.op == ssa.OpAdd && y.args[0] == x {
		m, x, y = m.not(), y, x
	}
	if e.t.IsInteger() && x.op == ssa.OpAdd && x.args[0] == y && x.carry == nil && !x.isStraight() && !m.negated {
		return w.lanewise(ssa.OpAdd, lane, w.vector(y, size, i), w.lanewise(ssa.OpAnd, lane, m.bits, w.vector(x.args[1], size, i)))
	}
	return w.blend(lane, m, w.vector(x, size, i), w.vector(y, size, i))
}

func (w *vectorWriter) shiftCounts(shift *expr, size, i int) *ssa.Value {
	counts, lane := w.vector(shift.args[1], size, i), signedLane(size)
	defer w.within(shift.args[1].loop)()
	return w.lanewise(ssa.OpAnd, lane, counts, w.constant(lane, int64(8*size-1)))
}

// hasLanewise reports whether every vector unit has an instruction for op.
func hasLanewise(op ssa.Op, lane layout.Kind) bool {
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

func (w *vectorWriter) lanewise(op ssa.Op, lane layout.Kind, args ...*ssa.Value) *ssa.Value {
	x, y := args[0], args[len(args)-1]
	switch {
	case op == ssa.OpAnd && isFilledWith(y, -1):
		return x
	case !hasLanewise(op, lane):
		return w.compose(op, lane, x, y)
	}
	return w.emit(instruction{op: ssa.OpLanewise, lane: lane, aux: int64(op)}, args...)
}

// shuffle makes each byte of a block of 16 the one of that block that pick names, or zero if that is negative.
func (w *vectorWriter) shuffle(x *ssa.Value, pick func(n int) int) *ssa.Value {
	picks := w.sequence(layout.Byte, func(n int) int64 { return int64(max(-1, pick(n%16))) })
	return w.emit(instruction{op: ssa.OpLaneShuffle, lane: layout.Byte}, x, picks)
}

func (w *vectorWriter) slide(x, y *ssa.Value, bytes int) *ssa.Value {
	return w.emit(instruction{op: ssa.OpLaneSlide, lane: layout.Byte, aux: int64(bytes)}, x, y)
}
