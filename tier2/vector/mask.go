package vector

import (
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// mask is a set of lanes: those whose bits are all set or, if it is negated, all clear.
type mask struct {
	bits    *ssa.Value
	negated bool
}

func (m mask) not() mask { return mask{m.bits, !m.negated} }

// maskType is the integer type that is as wide as t.
func maskType(t ssa.Type) ssa.Type {
	if t.Bits() == 64 {
		return ssa.Long
	}
	return ssa.Int
}

// bitwise is And, Or or Xor, for lanes like x's.
func (w *vectorWriter) bitwise(op ssa.Op, x, y *ssa.Value) *ssa.Value {
	return w.lanewise(op, signedLane(int(x.Shape.Lane.Size())), x, y)
}

// plain returns a vector whose lanes are set just for those in m.
func (w *vectorWriter) plain(m mask) *ssa.Value {
	if m.negated {
		return w.bitwise(ssa.OpXor, m.bits, w.constant(layout.Byte, -1))
	}
	return m.bits
}

func (w *vectorWriter) both(a, b mask) mask {
	if a.negated && b.negated {
		return mask{w.bitwise(ssa.OpOr, a.bits, b.bits), true}
	}
	return mask{bits: w.bitwise(ssa.OpAnd, w.plain(a), w.plain(b))}
}

func (w *vectorWriter) either(a, b mask) mask {
	if !a.negated || !b.negated {
		return mask{bits: w.bitwise(ssa.OpOr, w.plain(a), w.plain(b))}
	}
	return mask{w.bitwise(ssa.OpAnd, a.bits, b.bits), true}
}

// merged is either, where the first may be no mask yet.
func (w *vectorWriter) merged(a, b mask) mask {
	if a.bits == nil {
		return b
	}
	return w.either(a, b)
}

// union returns a mask that is empty just if a test, or its opposite, holds in no round.
func (w *vectorWriter) union(test *expr, opposite bool) (all mask) {
	size := w.sizeOf(test)
	for i := range w.registers(size) {
		m := w.mask(test, size, i)
		m.negated = m.negated != opposite
		all = w.merged(all, m)
	}
	return all
}

func (w *vectorWriter) anyLane(m mask) *ssa.Value {
	return w.at.b.Cmp(ssa.Ne, w.add(instruction{op: ssa.OpLaneBits, lane: layout.Byte}, ssa.Long, w.plain(m)), w.f.Long(0))
}

// blend returns x in the lanes of m, and y in the others.
func (w *vectorWriter) blend(lane layout.Kind, m mask, x, y *ssa.Value) *ssa.Value {
	if m.negated {
		x, y = y, x
	}
	switch {
	case x == y:
		return x
	case isFilledWith(y, 0):
		return w.bitwise(ssa.OpAnd, m.bits, x)
	}
	return w.emit(instruction{op: ssa.OpBlend, lane: lane}, m.bits, x, y)
}

// compare takes integers to have a sign unless c, or their narrow lane, says that they have none.
func (w *vectorWriter) compare(c ssa.Cond, lane layout.Kind, x, y *ssa.Value) mask {
	negated := false
	if lane.IsFloat() {
		negated = c&ssa.Unordered != 0
		if negated { // so that a test and its opposite share an instruction
			c = c.Negated(ssa.Float)
		}
		return mask{w.emit(instruction{op: ssa.OpLaneCmp, lane: lane, cond: c}, x, y), negated}
	}
	signed := signedLane(int(lane.Size()))
	if o := c.Outcomes(); (c.IsUnsigned() || lane != signed) && o != ssa.Eq && o != ssa.Ne {
		x, y = w.withSignFlipped(signed, x), w.withSignFlipped(signed, y)
	}
	c = c.Outcomes()
	if c == ssa.Ne || c == ssa.Le || c == ssa.Ge {
		c, negated = c.Negated(ssa.Int), true
	}
	if c == ssa.Lt {
		c, x, y = ssa.Gt, y, x
	}
	return mask{w.emit(instruction{op: ssa.OpLaneCmp, lane: signed, cond: c}, x, y), negated}
}

// withSignFlipped flips the highest bit of each lane; before the loop, if x is made there.
func (w *vectorWriter) withSignFlipped(lane layout.Kind, x *ssa.Value) *ssa.Value {
	if x.Block == w.levels[nil].b {
		defer w.within(nil)()
	}
	return w.lanewise(ssa.OpXor, lane, x, w.constant(lane, -1<<(8*lane.Size()-1)))
}

// mask returns register i of the rounds in which a test holds, in lanes of a size.
func (w *vectorWriter) mask(test *expr, size, i int) mask {
	if test.motion == steady {
		i = 0
	}
	key := slice{test, size, i}
	if m, ok := w.masks[key]; ok {
		return m
	}
	defer w.within(test.loop)()
	w.failed = w.failed || size < w.narrowest
	var m mask
	switch own := w.sizeOf(test); {
	case test.motion == steady:
		m = w.steadyMask(w.scalar(test, 0), size)
	case size > own:
		m = w.mask(test, size/2, i/2)
		m.bits = w.widened(signedLane(size), signedLane(size/2), m.bits, i%2)
	case size < own:
		m = w.mask(test, 2*size, 2*i)
		m.bits = w.narrowed(signedLane(size), signedLane(2*size), m.bits, w.mask(test, 2*size, 2*i+1).bits)
	case test.op == ssa.OpCmp:
		m = w.comparisonMask(test, size, i)
	default:
		switch x, y := w.mask(test.args[0], size, i), w.mask(test.args[1], size, i); test.op {
		case ssa.OpAnd:
			m = w.both(x, y)
		case ssa.OpOr:
			m = w.either(x, y)
		default:
			m = mask{w.bitwise(ssa.OpXor, x.bits, y.bits), x.negated != y.negated}
		}
	}
	w.masks[key] = m
	return m
}

func (w *vectorWriter) steadyMask(test *ssa.Value, size int) mask {
	return mask{bits: w.splat(signedLane(min(size, 4)), w.at.b.Unary(ssa.OpNeg, ssa.Int, test))}
}

func (w *vectorWriter) comparisonMask(test *expr, size, i int) mask {
	x, y, c := test.args[0], test.args[1], test.cond
	switch {
	case x.t == ssa.Ref:
		return mask{bits: w.fail()}
	case x.t.IsFloat():
		return w.compare(c, x.t.Kind(), w.vector(x, size, i), w.vector(y, size, i))
	}
	r, lane := test.comparedInterval(), signedLane(size)
	if r.Lo >= 0 {
		c = c.Outcomes()
	}
	if !r.Within(laneInterval(lane)) {
		lane = integerLane(size, r)
	}
	if y.span.Within(laneInterval(lane)) {
		return w.compare(c, lane, w.vector(x, size, i), w.vector(y, size, i))
	}
	// If the limit does not fit a lane, all lanes compare with it alike.
	m := w.compare(c, lane, w.vector(x, size, i), w.vector(y, size, i))
	limit, leave := w.scalar(y, 0), w.within(y.loop)
	b, lanes := w.at.b, laneInterval(lane)
	fits := b.Cmp(ssa.BelowEq, b.BinaryConst(ssa.OpSub, limit, lanes.Lo), w.f.Const(y.t, lanes.Hi-lanes.Lo))
	if m.negated {
		c = c.Negated(y.t)
	}
	fitting, otherwise := w.steadyMask(fits, size), w.steadyMask(b.Cmp(c, w.f.Const(y.t, r.Lo), limit), size)
	leave()
	return mask{w.blend(lane, fitting, m.bits, otherwise.bits), m.negated}
}
