package opt

import (
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

// mask is a set of lanes. The zero mask is all of them.
type mask struct {
	bits    *ssa.Value // of int or long lanes
	negated bool
}

func (m mask) not() mask { return mask{m.bits, !m.negated} }

// plain returns a vector whose lanes are set just for those in m.
func (w *vectorWriter) plain(m mask) *ssa.Value {
	if m.negated {
		return w.lanewise(ssa.OpXor, m.bits, w.constant(typeOfLanes(m.bits), -1))
	}
	return m.bits
}

// maskType is the type of the masks that go with lanes of t.
func maskType(t ssa.Type) ssa.Type {
	if t.Bits() == 64 {
		return ssa.Long
	}
	return ssa.Int
}

// resized returns m in lanes as wide as t.
func (w *vectorWriter) resized(m mask, t ssa.Type) mask {
	return mask{w.convert(m.bits, maskType(t)), m.negated}
}

func (w *vectorWriter) both(a, b mask) mask {
	switch {
	case a.bits == nil:
		return b
	case b.bits == nil:
		return a
	}
	if b = w.resized(b, typeOfLanes(a.bits)); a.negated && b.negated {
		return mask{w.lanewise(ssa.OpOr, a.bits, b.bits), true}
	}
	return mask{bits: w.lanewise(ssa.OpAnd, w.plain(a), w.plain(b))}
}

func (w *vectorWriter) either(a, b mask) mask {
	if a.bits == nil || b.bits == nil {
		return mask{}
	}
	return w.both(a.not(), b.not()).not()
}

// blend returns x in the lanes of m, and y in the others.
func (w *vectorWriter) blend(m mask, x, y *ssa.Value) *ssa.Value {
	if m.bits == nil || x == y {
		return x
	}
	t := typeOfLanes(x)
	m = w.resized(m, t)
	// Masking a term is cheaper than choosing between a sum with it and one without.
	isSumWith := func(sum, base *ssa.Value) bool {
		return t.IsInteger() && sum.Op == ssa.OpLanewise && ssa.Op(sum.Aux) == ssa.OpAdd && sum.Args[0] == base
	}
	switch {
	case isSumWith(x, y):
		return w.lanewise(ssa.OpAdd, y, w.lanewise(ssa.OpAnd, w.plain(m), x.Args[1]))
	case isSumWith(y, x):
		return w.blend(m.not(), y, x)
	case m.negated:
		x, y = y, x
	}
	if t.IsInteger() && isZeroVector(y) {
		return w.lanewise(ssa.OpAnd, m.bits, x)
	}
	return w.add(ssa.OpBlend, ssa.Vector, x.Shape, m.bits, x, y)
}

func (w *vectorWriter) compare(c ssa.Cond, x, y *ssa.Value) mask {
	t, negated := typeOfLanes(x), false
	if t.IsInteger() {
		if o := c.Outcomes(); c.IsUnsigned() && o != ssa.Eq && o != ssa.Ne {
			sign := w.constant(t, -1<<(8*x.Shape.Lane.Size()-1))
			x, y = w.lanewise(ssa.OpXor, x, sign), w.lanewise(ssa.OpXor, y, sign)
		}
		if c = c.Outcomes(); c == ssa.Ne || c == ssa.Le || c == ssa.Ge {
			c, negated = c.Negated(t), true
		}
		if c == ssa.Lt {
			c, x, y = ssa.Gt, y, x
		}
	}
	v := w.add(ssa.OpLaneCmp, ssa.Vector, w.shapeOf(maskType(t)), x, y)
	v.Cond = c
	return mask{v, negated}
}

// maskOf returns the lanes in which cond is not zero.
func (w *vectorWriter) maskOf(cond *ssa.Value) mask {
	if m, ok := w.masks[cond]; ok {
		return m
	}
	c, x, y := ssa.Ne, cond, w.f.Int(0)
	if cond.Op == ssa.OpCmp {
		c, x, y = cond.Cond, cond.Args[0], cond.Args[1]
	}
	if w.isNarrow() {
		// The lanes must hold the whole of both numbers, with or without a sign.
		half := int64(1) << (8*w.ints.Size() - 1)
		switch r := visibleInterval(x).union(visibleInterval(y)); {
		case r.within(interval{0, 2*half - 1}):
			c |= ssa.Unsigned
		case !r.within(interval{-half, half - 1}):
			w.failed = true
		}
	}
	w.masks[cond] = w.compare(c, w.lanes(x), w.lanes(y))
	return w.masks[cond]
}

// visibleInterval is what a look at v alone tells of it.
func visibleInterval(v *ssa.Value) interval {
	if v.Op == ssa.OpConst {
		return exactly(v.Aux)
	}
	if n, ok := v.ConstOperand(ssa.OpAnd); ok && n >= 0 {
		return interval{0, n}
	}
	return intervalOfKind(v.NarrowKind(), v.Type)
}

// testMask is maskOf for a guard or a branch. An invariant one may be what makes an access safe at all.
func (w *vectorWriter) testMask(cond *ssa.Value) mask {
	w.failed = w.failed || isInvariant(w.Loop, cond)
	return w.maskOf(cond)
}

// blockMask returns the lanes whose rounds run b, unless one of them leaves the loop.
func (w *vectorWriter) blockMask(b *ssa.Block) mask {
	m, known := w.reached[b]
	if !known && !runsEveryRound(w.Loop, b) {
		m = w.edgeMask(b.Preds[0], b)
		for _, pred := range b.Preds[1:] {
			m = w.either(m, w.edgeMask(pred, b))
		}
		w.reached[b] = m
	}
	return m
}

func (w *vectorWriter) edgeMask(from, to *ssa.Block) mask {
	m := w.blockMask(from)
	if from.Kind != ssa.BlockIf || leaves(w.Loop, from) && w.Contains(to) {
		return m
	}
	taken := w.testMask(from.Control)
	if to == from.Succs[1] {
		taken = taken.not()
	}
	return w.both(m, taken)
}

// stopMask returns the lanes whose rounds leave the loop early or fail a guard.
func (w *vectorWriter) stopMask() mask {
	var stops []mask
	for _, guard := range w.guards {
		stops = append(stops, w.both(w.blockMask(guard.Block), w.testMask(guard.Args[0]).not()))
	}
	for _, b := range w.exits {
		stops = append(stops, w.edgeMask(b, b.Succs[slices.IndexFunc(b.Succs, func(s *ssa.Block) bool { return !w.Contains(s) })]))
	}
	var all mask
	for i, m := range stops {
		if i > 0 {
			m = w.either(all, m)
		}
		all = m
	}
	return all
}
