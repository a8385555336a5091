package opt

import (
	"slices"

	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// sinkValues moves each computation down to the block that dominates its uses, if that runs less often.
func (o *Optimizer) sinkValues() (changed bool) {
	f := o.f
	changed = o.separateConditions()
	changed = splitRareEdges(f) || changed
	o.blocks.reset(f.NumValues())
	use := func(v *ssa.Value, b *ssa.Block) { o.blocks[v.ID] = ssa.CommonDominator(o.blocks[v.ID], b) }
	for _, b := range f.Blocks {
		for _, phi := range b.Phis {
			for i, a := range phi.Args {
				use(a, b.Preds[i])
			}
		}
	}
	sunk := o.scratch[:0]
	for _, b := range slices.Backward(f.Blocks) {
		if b.Control != nil {
			use(b.Control, b)
		}
		before := len(sunk)
		for _, v := range slices.Backward(b.Values) {
			if v.Op.IsPure() || v.Op.IsPinned() {
				v.Block = sinkTarget(b, o.blocks[v.ID])
				if v.Block != b {
					sunk = append(sunk, v)
				}
			}
			for _, a := range v.Args {
				use(a, v.Block)
			}
		}
		if len(sunk) > before {
			b.Values = slices.DeleteFunc(b.Values, func(v *ssa.Value) bool { return v.Block != b })
		}
	}
	// Users were met before what they use, so each goes in front of the last.
	for _, v := range sunk {
		at := 0
		if values := v.Block.Values; len(values) > 0 && values[0].Op == ssa.OpCatch {
			at = 1
		}
		v.Block.Values = slices.Insert(v.Block.Values, at, v)
	}
	o.scratch = sunk
	return changed || len(sunk) > 0
}

// separateConditions gives each branch and select in a loop a comparison of its own, as the back end would.
// The shared one is then free to sink to where its result is needed as a number.
func (o *Optimizer) separateConditions() (changed bool) {
	for _, b := range o.f.Blocks {
		if b.Loop == nil {
			continue
		}
		own := func(cond **ssa.Value) {
			if v := *cond; v.IsRepeatable() && v.Uses > 1 && v.Block.Loop == b.Loop {
				v.Uses--
				*cond, changed = b.Append(o.f.Clone(v)), true
			}
		}
		for _, v := range o.takeValues(b) {
			if v.Op == ssa.OpSelect {
				own(&v.Args[0])
			}
			b.Append(v)
		}
		if b.Kind == ssa.BlockIf {
			own(&b.Control)
		}
	}
	return changed
}

// splitRareEdges makes room, on the way out of a loop, for what only a phi beyond it uses.
func splitRareEdges(f *ssa.Func) (changed bool) {
	for _, b := range f.Blocks {
		for edge, pred := range b.Preds {
			if l := pred.Loop; l != nil && len(pred.Succs) > 1 && !l.Contains(b) && slices.ContainsFunc(b.Phis, func(phi *ssa.Value) bool {
				v := phi.Args[edge]
				return v.Op.IsPure() && l.Contains(v.Block) && loop.PhiFedBy(l, v) == nil
			}) {
				pred.SplitEdge(slices.Index(pred.Succs, b))
				changed = true
			}
		}
	}
	f.Analyze()
	return changed
}

// sinkTarget returns the least frequent block on the dominator path from home to uses that enters no loop.
func sinkTarget(home, uses *ssa.Block) *ssa.Block {
	const gain = 0.9
	best, least := home, gain*home.Freq
	for b := uses; b != home; b = b.Idom {
		if b.Freq < least && (b.Loop == nil || b.Loop.Contains(home)) {
			best, least = b, b.Freq
		}
	}
	return best
}
