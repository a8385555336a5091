package opt

import (
	"slices"

	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// The pass "rotate" is loop rotation. It moves the test at the top of a loop to its bottom, and leaves a copy in front.
//
//	while (i < n) { B }            if (i < n) do { B } while (i < n)
//
// The body then runs at least once, so what LICM hoists from it is not computed, or checked, in vain. An iteration
// also takes one branch less. The loop's poll moves to the new header, and keeps the frame state of the old one.
// Deoptimizing there repeats the old header, which must therefore have no effect.
func (o *Optimizer) rotateLoops() (changed bool) {
	// What is invariant in a header need not be copied.
	for _, l := range slices.Backward(o.f.Loops) {
		changed = o.hoist(l, l.Blocks[:1]) || changed
	}
	return o.reshapeLoops(o.rotate) || changed
}

func (o *Optimizer) rotate(l *ssa.Loop) bool {
	const sizeLimit, leastTrips = 16, 1.2
	header, poll := l.Header, loop.HeaderPoll(l)
	testsOnlyAtTop := loop.IsExitBranch(l, header) && loop.LastTest(l) == nil
	if !testsOnlyAtTop || !loop.IsHot(l, leastTrips) || poll == nil || !o.duplicator.canCopy(sizeLimit, header) {
		return false
	}
	isUnrepeatable := func(v *ssa.Value) bool { return v.HasEffect() && v.Op != ssa.OpGuard && v != poll }
	if slices.ContainsFunc(header.Values, isUnrepeatable) {
		return false
	}
	body := header.Succs[0]
	if !l.Contains(body) {
		body = header.Succs[1]
	}
	if len(body.Preds) != 1 {
		return false
	}
	takeOut(poll)
	poll.Block = body
	body.Values = slices.Insert(body.Values, 0, poll)
	o.duplicator.copyRegion(l.Preheader(), header)
	return true
}
