package opt

import (
	"slices"

	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// The pass "sink" is code sinking. It moves each computation down the dominator tree towards its uses, to the block
// on the way that runs least often. It never moves one into a loop. Only pure and pinned values move, and since they
// move down, they stay below the tests that protect them.
//
//	loop { t = i * i; if (done) break }            loop { if (done) break }
//	use(t)                                         use(i * i)
//
// The blocks are visited last to first, so a value is placed after all its users, and a whole expression can sink.
func (o *Optimizer) sinkValues() (changed bool) {
	f := o.f
	changed = o.separateConditions()
	changed = splitExitEdges(f) || changed

	// o.blocks holds, for each value, the common dominator of the uses that have been met.
	o.blocks.reset(f.NumValues())
	for _, b := range f.Blocks {
		for _, phi := range b.Phis {
			for i, a := range phi.Args {
				o.noteUse(a, b.Preds[i])
			}
		}
	}
	sunk := o.scratch[:0]
	for _, b := range slices.Backward(f.Blocks) {
		sunk = o.sinkFrom(b, sunk)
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

func (o *Optimizer) noteUse(v *ssa.Value, in *ssa.Block) {
	o.blocks[v.ID] = ssa.CommonDominator(o.blocks[v.ID], in)
}

// sinkFrom gives the values of b that should sink their new Block, and moves them from b's list to sunk.
func (o *Optimizer) sinkFrom(b *ssa.Block, sunk []*ssa.Value) []*ssa.Value {
	if b.Control != nil {
		o.noteUse(b.Control, b)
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
			o.noteUse(a, v.Block)
		}
	}
	if len(sunk) > before {
		dropMoved(b)
	}
	return sunk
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

// separateConditions gives each branch and select in a loop a comparison of its own, as the back end would.
// The shared one is then free to sink to where its result is needed as a number.
func (o *Optimizer) separateConditions() (changed bool) {
	ownCopy := func(cond *ssa.Value, b *ssa.Block) *ssa.Value {
		if !cond.IsRepeatable() || cond.Uses <= 1 || cond.Block.Loop != b.Loop {
			return cond
		}
		changed = true
		cond.Uses--
		return b.Append(o.f.Clone(cond))
	}
	for _, b := range o.f.Blocks {
		if b.Loop == nil {
			continue
		}
		for _, v := range o.takeValues(b) {
			if v.Op == ssa.OpSelect {
				v.Args[0] = ownCopy(v.Args[0], b)
			}
			b.Append(v)
		}
		if b.Kind == ssa.BlockIf {
			b.Control = ownCopy(b.Control, b)
		}
	}
	return changed
}

// splitExitEdges makes room, on the way out of a loop, for what only a phi beyond it uses.
func splitExitEdges(f *ssa.Func) (changed bool) {
	for _, b := range f.Blocks {
		for edge, pred := range b.Preds {
			l := pred.Loop
			if l == nil || len(pred.Succs) == 1 || l.Contains(b) {
				continue
			}
			hasSinkableInput := func(phi *ssa.Value) bool {
				v := phi.Args[edge]
				return v.Op.IsPure() && l.Contains(v.Block) && loop.PhiFedBy(l, v) == nil
			}
			if slices.ContainsFunc(b.Phis, hasSinkableInput) {
				pred.SplitEdge(slices.Index(pred.Succs, b))
				changed = true
			}
		}
	}
	f.Analyze()
	return changed
}
