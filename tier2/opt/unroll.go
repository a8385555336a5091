package opt

import (
	"slices"

	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// unrollLoops puts a fast loop of several copies in front of each short counted loop without branches.
func (o *Optimizer) unrollLoops() (changed bool) {
	for _, l := range o.f.Loops {
		c, counted := loop.AsCounted(l)
		if !counted || len(l.Blocks) != 2 || slices.ContainsFunc(l.Header.Values, func(v *ssa.Value) bool { return v.Shape != nil }) {
			continue
		}
		var width int64
		switch size := ssa.CodeSize(l.Header); {
		case size <= 12:
			width = 4
		case size <= 24:
			width = 2
		}
		if width != 0 && loop.IsHot(l, 6*float32(width)) {
			c.Unroll(width)
			changed = true
		}
	}
	if changed {
		o.f.ProtectNew()
	}
	return changed
}
