package opt

import (
	"slices"

	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// The pass "unroll" puts an unrolled copy in front of each short counted loop without branches. The loop itself
// stays, and does the iterations that remain. This file chooses the loops, and loop.Counted.Unroll does the work.
//
//	do { B(i) } while (++i < n)            while (4 or more remain) { B(i); B(i+1); B(i+2); B(i+3); i += 4 }
//	                                       if (any remain) do { B(i) } while (++i < n)
func (o *Optimizer) unrollLoops() (changed bool) {
	const leastTrips = 6 // of the unrolled loop
	for _, l := range o.f.Loops {
		c, counted := loop.AsCounted(l)
		if !counted {
			continue
		}
		if factor := unrollFactor(l); factor > 1 && loop.IsHot(l, leastTrips*float32(factor)) {
			c.Unroll(factor)
			changed = true
		}
	}
	if changed {
		o.f.ProtectNew()
	}
	return changed
}

// unrollFactor returns how many copies of a counted loop's body to make. The vectoriser unrolls its own loops.
func unrollFactor(l *ssa.Loop) int64 {
	const sizeLimit = 48
	isVector := func(v *ssa.Value) bool { return v.Shape != nil }
	if len(l.Blocks) != 2 || slices.ContainsFunc(l.Header.Values, isVector) {
		return 1
	}
	switch size := ssa.CodeSize(l.Header); {
	case 4*size <= sizeLimit:
		return 4
	case 2*size <= sizeLimit:
		return 2
	}
	return 1
}
