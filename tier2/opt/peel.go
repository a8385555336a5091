package opt

import (
	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// The pass "peel" is loop peeling, for the loops in front of which a hoisted guard has failed before. It runs the
// first iteration apart, where each guard keeps its place and its frame state. Those guards and loads dominate their
// invariant twins in the loop, and the next propagation removes the twins.
//
//	loop { guard(p != null); s += p.x }        guard(p != null); x = p.x; s += x
//	                                           loop { s += x }
func (o *Optimizer) peelLoops() (changed bool) {
	const sizeLimit, leastTrips = 100, 4
	return o.reshapeLoops(func(l *ssa.Loop) bool {
		poll := loop.HeaderPoll(l)
		if l.HasInner || !loop.IsHot(l, leastTrips) || poll == nil || poll.Flags&ssa.NoHoisting == 0 {
			return false
		}
		if !hasInvariantGuard(l) || !o.duplicator.canCopy(sizeLimit, l.Blocks...) {
			return false
		}
		o.duplicator.peel(l)
		return true
	})
}

// hasInvariantGuard reports whether some guard tests the same in every iteration.
func hasInvariantGuard(l *ssa.Loop) bool {
	const depth = 4
	writes := writesOf(l.Blocks...)
	for _, b := range l.Blocks {
		if !loop.RunsEveryIteration(l, b) {
			continue
		}
		for _, v := range b.Values {
			if v.Op == ssa.OpGuard && staysTheSame(l, writes, v.Args[0], depth) {
				return true
			}
		}
	}
	return false
}

// staysTheSame reports whether v has one value in all iterations of a loop with the given writes.
func staysTheSame(l *ssa.Loop, writes aliasSet, v *ssa.Value, depth int) bool {
	if loop.IsInvariant(l, v) {
		return true
	}
	followsFromArgs := isNumbered(v) || v.Op.IsLoad() && !writes.changes(v)
	if depth == 0 || !followsFromArgs {
		return false
	}
	for _, a := range v.Args {
		if !staysTheSame(l, writes, a, depth-1) {
			return false
		}
	}
	return true
}
