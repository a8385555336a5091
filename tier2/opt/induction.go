package opt

import (
	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// learnInductions learns at a header what holds in every iteration, from the tests that the loop leaves by.
// For "i = 0; do { ... } while (++i < n)" below "if (0 < n)", that is i < n and i >= 0.
func (p *propagator) learnInductions(l *ssa.Loop) {
	for t := range loop.Tests(l) {
		counter, limit := t.X, t.Y
		// A test of the next iteration's values that also holds on entry holds of the phis, by induction.
		x, firstX := atHeader(l, t.X)
		y, firstY := atHeader(l, t.Y)
		if x != nil && y != nil && x != t.X && p.proves(t.Cond, firstX, firstY) {
			p.learnRelation(t.Cond, x, y)
			counter, limit = x, y
		}
		if loop.IsHeaderPhi(l, counter) {
			p.learnDirection(counter, t.Cond, limit)
		}
	}
}

// atHeader returns the name that v has in the next iteration, and its value in the first, or nil if it has none.
func atHeader(l *ssa.Loop, v *ssa.Value) (name, first *ssa.Value) {
	if loop.IsInvariant(l, v) {
		return v, v
	}
	if phi := loop.PhiFedBy(l, v); phi != nil {
		return phi, phi.Args[ssa.EntryEdge]
	}
	return nil, nil
}

// learnDirection learns that a counter stays on one side of its first value, if its test stops it before it can wrap.
func (p *propagator) learnDirection(counter *ssa.Value, c ssa.Cond, limit *ssa.Value) {
	step, first := loop.ConstantStep(counter), counter.Args[ssa.EntryEdge]
	if !loop.RunsInto(c, step) || !p.interval(limit).Within(loop.SafeLimits(counter.Type, c, step)) {
		return
	}
	if step > 0 {
		p.learnRelation(ssa.Ge, counter, first)
	} else {
		p.learnRelation(ssa.Le, counter, first)
	}
}

// learnNonNull learns at a header which references are not null on entry, and are tested before each further iteration.
func (p *propagator) learnNonNull(l *ssa.Loop) {
	for _, phi := range l.Header.Phis {
		if phi.Op != ssa.OpPhi || phi.Type != ssa.Ref {
			continue
		}
		if p.facts(phi.Args[ssa.EntryEdge]).NonNull && exitsIfNull(l, phi.Args[ssa.BackEdge]) {
			p.learnFacts(phi, ssa.Facts{NonNull: true})
		}
	}
}

// exitsIfNull reports whether a loop ends in any iteration in which v is null.
func exitsIfNull(l *ssa.Loop, v *ssa.Value) bool {
	for b := l.Latch(); l.Contains(b); b = b.Idom {
		if !loop.IsExitBranch(l, b) {
			continue
		}
		test := b.Control.Resolved()
		if test.Op != ssa.OpCmp || !test.Args[1].IsNull() || test.Args[0].Resolved() != v {
			continue
		}
		if staysIfTrue := l.Contains(b.Succs[0]); staysIfTrue == (test.Cond == ssa.Ne) {
			return true
		}
	}
	return false
}
