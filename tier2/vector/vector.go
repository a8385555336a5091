package vector

import (
	"slices"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
	"github.com/moka/moka/tier2/vector/simd"
)

// Run puts vector loops in front of those loops of f that gain from them. The caller cleans f afterwards.
func Run(f *ssa.Func, target jit.Target) (changed bool) {
	unit, ok := simd.UnitOf(target)
	if !ok || f.Irreducible {
		return false
	}
	plans := choosePlans(f, unit)
	if len(plans) == 0 {
		return false
	}
	// The last loop comes first, since its plan may name values of an earlier loop that the earlier plan replaces.
	for _, p := range plans {
		emit(p.schedule())
	}
	f.ProtectNew()
	return true
}

// choosePlans returns the plans of loops that do not contain each other, the last loop first.
func choosePlans(f *ssa.Func, unit simd.Unit) (plans []plan) {
	for _, l := range slices.Backward(f.Loops) { // inner loops come before the loop around them
		isInside := func(p plan) bool { return l.Contains(p.Header) }
		if slices.ContainsFunc(plans, func(p plan) bool { return isInside(p) && p.beatsOuterLoop() }) {
			continue
		}
		if p, err := planLoop(l, unit); err == nil {
			plans = append(slices.DeleteFunc(plans, isInside), p)
		}
	}
	return plans
}

// Suits reports whether the rare paths through a loop, which reach its latch from the given blocks, only store elements
// and add to sums. A vector loop does those better under a mask than by taking its side exit each time.
func Suits(l *ssa.Loop, rare []*ssa.Block) bool {
	latch := l.Latch()
	for _, pred := range rare {
		for _, phi := range latch.Phis {
			next, old := phi.Args[latch.PredIndex(pred)], loop.PhiFedBy(l, phi)
			if old != nil && next != old && (next.Op != ssa.OpAdd || next.Args[0] != old) {
				return false
			}
		}
	}
	return checkEffects(l) == nil
}
