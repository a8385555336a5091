package opt

import (
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

// unrollLoops puts a fast loop of several copies in front of each short counted loop without branches.
func (o *Optimizer) unrollLoops() (changed bool) {
	for _, l := range o.f.Loops {
		c, counted := asCounted(l)
		if !counted || len(l.Blocks) != 2 || slices.ContainsFunc(l.Header.Values, func(v *ssa.Value) bool { return v.Shape != nil }) {
			continue
		}
		var width int64
		switch size := codeSize(l.Header); {
		case size <= 12:
			width = 4
		case size <= 24:
			width = 2
		}
		if width != 0 && isHot(l, 6*float32(width)) {
			o.unroll(c, width, c.repeats(c.Preheader()))
			changed = true
		}
	}
	return changed
}

// unroll makes a fast loop of width copies of the header, which is all that c runs.
func (o *Optimizer) unroll(c countedLoop, width int64, limit *ssa.Value) {
	fast := newFastLoop(c, width, limit)
	b, current := fast.header, slices.Clone(fast.phis)
	o.copies.reset(o.f.NumValues())
	copies := o.copies
	copyOf := func(v *ssa.Value) *ssa.Value {
		if v != nil && v.Block == c.Header {
			return copies[v.ID]
		}
		return v
	}
	for round := range width {
		for i, phi := range c.Header.Phis {
			copies[phi.ID] = current[i]
		}
		for _, v := range c.Header.Values {
			copies[v.ID] = o.f.Clone(v)
		}
		for _, v := range c.Header.Values {
			clone := copies[v.ID]
			for i, a := range v.Args {
				clone.Args[i] = copyOf(a)
			}
			if clone.State = copyOf(v.State); v.Op != ssa.OpPoll || round == 0 {
				copies[v.ID] = b.Emit(clone)
			}
		}
		for i, phi := range c.Header.Phis {
			current[i] = copyOf(phi.Args[ssa.BackEdge])
		}
	}
	fast.leave(fast.close(b, current), current)
}
