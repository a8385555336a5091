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
			o.unroll(newLastFastLoop(c, width))
			changed = true
		}
	}
	if changed {
		o.f.ProtectNew()
	}
	return changed
}

// unroll fills a fast loop with copies of the header, which is all that its counted loop runs.
func (o *Optimizer) unroll(fast *fastLoop) {
	b, header, current := fast.header, fast.Header, slices.Clone(fast.phis)
	o.copies.reset(o.f.NumValues())
	copies := o.copies
	copyOf := func(v *ssa.Value) *ssa.Value {
		if v != nil && v.Block == header {
			return copies[v.ID]
		}
		return v
	}
	// A linear value is its last copy plus a stride, which often ends up in an address.
	strides := make([]*ssa.Value, len(header.Values))
	for i, v := range header.Values {
		if isLinear(fast.Loop, v, linearDepth) {
			strides[i] = strideOf(fast.Loop, fast.entry, v)
		}
	}
	for round := range fast.width {
		for i, phi := range header.Phis {
			copies[phi.ID] = current[i]
		}
		for i, v := range header.Values {
			if round > 0 && strides[i] != nil {
				copies[v.ID] = b.Binary(ssa.OpAdd, copies[v.ID], strides[i])
			} else {
				copies[v.ID] = o.f.Clone(v)
			}
		}
		for i, v := range header.Values {
			if round > 0 && (strides[i] != nil || v.Op == ssa.OpPoll) {
				continue
			}
			clone := copies[v.ID]
			for j, a := range v.Args {
				clone.Args[j] = copyOf(a)
			}
			clone.State, clone.Proof = copyOf(v.State), copyOf(v.Proof)
			copies[v.ID] = b.Emit(clone)
		}
		for i, phi := range header.Phis {
			current[i] = copyOf(phi.Args[ssa.BackEdge])
		}
	}
	fast.finish(fast.close(b, current), current)
}
