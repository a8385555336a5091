package opt

import (
	"slices"

	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// The pass "sinkstores" moves a loop's store to a field behind the loop, where only the last value is stored.
// Nothing in the loop may read the field, or stop where something else could: no call, guard, poll or second exit.
//
//	do { t = t + 1; p.n = t } while (c)        do { t = t + 1 } while (c); p.n = t
func (o *Optimizer) sinkStores() (changed bool) {
	for _, l := range o.f.Loops {
		exit := loop.LastTest(l)
		if exit == nil || mayStopEarly(l, exit) {
			continue
		}
		var after *ssa.Block
		for _, v := range exit.Values {
			if !v.Op.IsStore() || !loop.IsOnlyPlace(l, v) || !loop.IsOnlyAccess(l, v) {
				continue
			}
			if after == nil {
				after = exit.SplitEdge(1 - slices.Index(exit.Succs, l.Latch()))
			}
			after.Append(o.f.Clone(v))
			v.Remove()
			changed = true
		}
	}
	return changed
}

// mayStopEarly reports whether l may trap, reach a safepoint, or be left other than by the branch exit.
func mayStopEarly(l *ssa.Loop, exit *ssa.Block) bool {
	isOtherExit := func(b *ssa.Block) bool { return b != exit && loop.HasExit(l, b) }
	needsState := func(v *ssa.Value) bool { return v.Op.NeedsState() }
	return slices.ContainsFunc(l.Blocks, isOtherExit) || anyValue(l.Blocks, needsState)
}
