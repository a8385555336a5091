package vector

import (
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
	"github.com/moka/moka/tier2/vector/simd"
)

// widener emits exprs as vectors. An expr is computed in lanes of its own size (see expr_width.go), and converted for
// a user that wants others: one register of shorts makes two of ints, and two of shorts make one of bytes.
// What is uniform, affine or a load is instead made directly in the lanes that are wanted.
type widener struct {
	geometry
	scopes  *scopes
	scalars *scalarizer
	masks   *masker
	loads   loadEmitter
	known   map[registerKey]*ssa.Value
	running map[*carried]runningValue // for each recurrence and each scan
}

// runningValue gives a carried value in each iteration, where other kinds know theirs only after the loop.
type runningValue interface {
	// register returns a register of e, which is the phi or, for a scan, its next value.
	register(e *expr, size, register int) *ssa.Value
}

// define gives a phi of an inner loop one of its registers.
func (w *widener) define(phi *expr, size, register int, v *ssa.Value) {
	w.known[keyOf(phi, size, register)] = v
}

// register returns one register of e, in lanes of a size.
func (w *widener) register(e *expr, size, register int) *ssa.Value {
	key := keyOf(e, size, register)
	if w.known[key] == nil {
		w.known[key] = w.compute(w.scopes.of(e.loop).Builder, e, size, key.register)
	}
	return w.known[key]
}

func (w *widener) compute(b *simd.Builder, e *expr, size, register int) *ssa.Value {
	own, lane := w.laneSize(e), e.lane(size)
	if e.typ == ssa.Ref {
		panic(errReference)
	}
	if e.isUniform() {
		return b.Splat(lane, w.scalars.first(e))
	}
	w.requireLanes(size)

	load, element := asLoad(e)
	switch {
	case e.isPredicate:
		return b.Lanewise(ssa.OpAnd, lane, b.Materialize(w.masks.register(e, size, register)), b.Constant(lane, 1))
	case e.isAffine() && size <= own:
		return w.affine(b, e, size, register)
	case load != nil && size >= own && (size <= 4 || element.Size() >= 4):
		return w.loads.register(b, load, element, size, register)
	case isIntegerCast(e) && size <= e.fullSize():
		return w.register(e.args[0], size, register)
	case size > own:
		return b.Widen(lane, e.lane(size/2), w.register(e, size/2, register/2), register%2)
	case size < own:
		return w.narrow(b, e, size, register)
	case e.carried != nil:
		return w.running[e.carried].register(e, size, register)
	}
	return operationEmitter{w, b, size, register}.emit(e)
}

// asLoad returns the load whose elements e is, if it can be made as a whole, and the kind to read them as.
// A mask such as a[i] & 255 only changes that kind to one without a sign.
func asLoad(e *expr) (load *expr, element layout.Kind) {
	isWholeLoad := func(e *expr) bool { return e.op == ssa.OpLoadElem && !e.scalarized }
	if isWholeLoad(e) {
		return e, e.kind
	}
	mask, isConstant := e.args[1].constant()
	if x := e.args[0]; isConstant && e.op == ssa.OpAnd && e.carried == nil && isWholeLoad(x) {
		if size := simd.SizeOf(x.kind); size < 4 && mask == 1<<(8*size)-1 {
			return x, simd.UnsignedLane(size)
		}
	}
	return nil, 0
}

// isIntegerCast reports whether e converts between int and long, which leaves the low bits alone.
func isIntegerCast(e *expr) bool {
	return e.op == ssa.OpConvert && e.typ.IsInteger() && e.isModular() && e.carried == nil
}

// affine adds multiples of the stride to the first iteration's value.
func (w *widener) affine(b *simd.Builder, e *expr, size, register int) *ssa.Value {
	lane := e.lane(size)
	if register > 0 {
		previous := w.register(e, size, register-1)
		return b.Lanewise(ssa.OpAdd, lane, previous, b.Constant(lane, e.stride*int64(b.Lanes(size))))
	}
	first := b.Splat(lane, w.scalars.first(e))
	return b.Lanewise(ssa.OpAdd, lane, first, b.Sequence(lane, func(i int) int64 { return e.stride * int64(i) }))
}

// narrow packs two registers of wider lanes into one.
func (w *widener) narrow(b *simd.Builder, e *expr, size, register int) *ssa.Value {
	x := w.register(e, 2*size, 2*register)
	y := w.register(e, 2*size, 2*register+1)
	to, from := e.lane(size), simd.SignedLane(2*size)
	if size < 4 && (!e.isExact() || simd.SizeFor(e.interval) > size) { // the instruction would saturate
		to = simd.UnsignedLane(size)
		lowBits := b.Constant(from, simd.LaneInterval(to).Hi)
		x = b.Lanewise(ssa.OpAnd, from, x, lowBits)
		y = b.Lanewise(ssa.OpAnd, from, y, lowBits)
	}
	return b.Narrow(to, from, x, y)
}
