package opt

import (
	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// The pass "separate" makes two nested loops of one whose back edges are one hot and some rare. What only the
// rare paths change is then invariant in the inner loop. An OSR entry into an inner loop leaves this shape too.
//
//	loop {                                  outer: loop { loop {
//	    if (rare) { a = grow(a); continue }     if (rare) { a = grow(a); continue outer }
//	    a[i++] = x                              a[i++] = x
//	}                                       } }
//
// It needs the back edges to meet in an empty latch. The outer loop gets a poll like the inner one's.
func (o *Optimizer) separateLoops() (changed bool) {
	for _, l := range o.f.Loops {
		changed = o.separate(l) || changed
	}
	return changed
}

// rarePreds returns the predecessors of a hot loop's latch that few of its runs come from.
func rarePreds(l *ssa.Loop) (rare []*ssa.Block) {
	const rareShare, leastTrips = 0.03, 8
	if !loop.IsHot(l, leastTrips) || loop.HeaderPoll(l) == nil {
		return nil
	}
	latch := l.Latch()
	limit := rareShare * latch.Freq / float32(len(latch.Preds))
	for _, p := range latch.Preds {
		if isNew := p.Index < 0; !isNew && edgeFrequency(p, latch) < limit {
			rare = append(rare, p)
		}
	}
	return rare
}

func (o *Optimizer) separate(l *ssa.Loop) bool {
	latch, poll, rare := l.Latch(), loop.HeaderPoll(l), rarePreds(l)
	if len(rare) == 0 || len(latch.Values) > 0 {
		return false
	}
	outerHeader := l.Preheader().SplitEdge(0)
	outerLatch := funnel(latch, rare)
	rareEdge := latch.PredIndex(outerLatch)
	for _, phi := range l.Header.Phis {
		next := inputOn(phi.Args[ssa.BackEdge], latch, rareEdge)
		outer := outerHeader.NewPhi(phi.Type, phi.Args[ssa.EntryEdge], next)
		outer.Facts = phi.Facts
		phi.Args[ssa.EntryEdge] = outer
	}
	outerLatch.Redirect(0, outerHeader)
	if state := loop.EntryState(l, outerHeader); state != nil {
		outerPoll := outerHeader.Append(o.f.Clone(poll))
		outerPoll.State = state
	}
	return true
}
