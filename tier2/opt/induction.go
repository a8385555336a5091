package opt

import (
	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// learnInductions learns at a header what holds in every round: a test of the next round's values
// that also holds on entry, and that a counter which is tested before it can wrap moves one way.
func (p *propagator) learnInductions(l *ssa.Loop) {
	// inRound returns v as the next round knows it, and as the first does.
	inRound := func(v *ssa.Value) (now, first *ssa.Value) {
		if loop.IsInvariant(l, v) {
			return v, v
		}
		if phi := loop.PhiFedBy(l, v); phi != nil {
			return phi, phi.Args[ssa.EntryEdge]
		}
		return nil, nil
	}
	for t := range loop.Tests(l) {
		counter, limit := t.X, t.Y
		x, firstX := inRound(t.X)
		y, firstY := inRound(t.Y)
		if x != nil && y != nil && x != t.X && p.proves(t.Cond, firstX, firstY) {
			p.learnRelation(t.Cond, x, y)
			counter, limit = x, y
		}
		if !loop.IsHeaderPhi(l, counter) {
			continue
		}
		step, first := loop.ConstantStep(counter), counter.Args[ssa.EntryEdge]
		if loop.RunsInto(t.Cond, step) && p.interval(limit).Within(loop.SafeLimits(counter.Type, t.Cond, step)) {
			if step > 0 {
				p.learnRelation(ssa.Ge, counter, first)
			} else {
				p.learnRelation(ssa.Le, counter, first)
			}
		}
	}
}

// learnNonNull learns at a header which references are not null on entry, and are tested before each further round.
func (p *propagator) learnNonNull(l *ssa.Loop) {
	for _, phi := range l.Header.Phis {
		if phi.Op == ssa.OpPhi && phi.Type == ssa.Ref && p.facts(phi.Args[ssa.EntryEdge]).NonNull && passesNullTest(l, phi.Args[ssa.BackEdge]) {
			p.learnFacts(phi, ssa.Facts{NonNull: true})
		}
	}
}

// passesNullTest reports whether a loop leaves in any round in which v is null.
func passesNullTest(l *ssa.Loop, v *ssa.Value) bool {
	for b := l.Latch(); l.Contains(b); b = b.Idom {
		if !loop.IsExitBranch(l, b) {
			continue
		}
		if cmp := b.Control.Resolved(); cmp.Op == ssa.OpCmp && cmp.Args[1].IsNull() && cmp.Args[0].Resolved() == v && (cmp.Cond == ssa.Ne) == l.Contains(b.Succs[0]) {
			return true
		}
	}
	return false
}
