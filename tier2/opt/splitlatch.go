package opt

import (
	"github.com/moka/moka/tier2/ssa"
	"github.com/moka/moka/tier2/vector"
)

// The pass "splitlatch" gives the rare paths through an inner loop their own copy of the latch. They then reach the
// header by a back edge of their own, which is what the pass "separate" needs.
//
//	loop { if (full) grow(); put() }        loop { if (full) { grow(); put(); continue }; put() }
//
// It leaves alone a loop that the vectoriser may take whole.
func (o *Optimizer) splitLatches() (changed bool) {
	return o.reshapeLoops(func(l *ssa.Loop) bool {
		latch, rare := l.Latch(), rarePreds(l)
		if l.HasInner || len(rare) == 0 || len(latch.Values) == 0 {
			return false
		}
		if vector.Suits(l, rare) || !o.duplicator.canCopy(threadLimit, latch) {
			return false
		}
		o.duplicator.copyFor(latch, rare)
		return true
	})
}
