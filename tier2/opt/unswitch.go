package opt

import (
	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// The pass "unswitch" is loop unswitching. It makes two loops of an inner one that branches on an invariant,
// one for each outcome. It takes one branch of each loop, and needs LICM to have put the condition outside.
//
//	loop { if (c) A else B; C }        if (c) loop { A; C } else loop { B; C }
func (o *Optimizer) unswitchLoops() (changed bool) { return o.reshapeLoops(o.unswitch) }

func (o *Optimizer) unswitch(l *ssa.Loop) bool {
	const sizeLimit, leastTrips = 100, 4
	if l.HasInner || !loop.IsHot(l, leastTrips) {
		return false
	}
	branch := invariantBranch(l)
	if branch == nil || !o.duplicator.canCopy(sizeLimit, l.Blocks...) {
		return false
	}
	// Give the header a second entry, with the inputs of the first, and then make that the entry of the copy.
	preheader, ifFalse := l.Preheader(), o.f.NewBlock()
	appendInputs(l.Header, l.Header, ssa.EntryEdge)
	ifFalse.Goto(l.Header)
	ifTrue := preheader.SplitAt(len(preheader.Values))
	preheader.If(branch.Control, ifTrue, ifFalse, branch.Odds[0])
	o.duplicator.copyRegion(ifFalse, l.Blocks...)
	branch.KeepOnly(0)
	o.duplicator.newestCopy(branch).KeepOnly(1)
	return true
}

// invariantBranch returns the first block that branches on an invariant in most iterations, or nil.
func invariantBranch(l *ssa.Loop) *ssa.Block {
	for _, b := range l.Blocks {
		if b.Kind == ssa.BlockIf && loop.IsInvariant(l, b.Control) && b.Freq >= l.Header.Freq/2 {
			return b
		}
	}
	return nil
}
