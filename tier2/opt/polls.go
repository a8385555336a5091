package opt

import "github.com/moka/moka/tier2/ssa"

// thinPolls drops the poll of a small loop that cannot run long: it has few rounds, or walks along an array.
func (o *Optimizer) thinPolls() (changed bool) {
	const sizeLimit = 48
	for _, l := range o.f.Loops {
		poll := headerPoll(l)
		if poll != nil && !l.HasInner && !o.f.Irreducible && codeSize(l.Blocks...) <= sizeLimit && (hasFewRounds(l) || walksAnArray(l)) {
			poll.Remove()
			changed = true
		}
	}
	return changed
}

func hasFewRounds(l *ssa.Loop) bool {
	const few = 1 << 16
	isSmall := func(v *ssa.Value) bool { return v.Op == ssa.OpConst && -few <= v.Aux && v.Aux <= few }
	c, counted := asCounted(l)
	return counted && isSmall(c.counter.Args[ssa.EntryEdge]) && isSmall(c.y)
}

// walksAnArray reports whether each round goes on to another element, and calls nothing.
// A stride that is not a constant may be zero, so then the loop must be counted too.
func walksAnArray(l *ssa.Loop) bool {
	c, counted := asCounted(l)
	walks := false
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			switch v.Op {
			case ssa.OpCall, ssa.OpHelper, ssa.OpLeaf, ssa.OpArrayCopy:
				return false
			case ssa.OpLoadElem, ssa.OpStoreElem:
				if index := v.Args[1]; runsEveryRound(l, b) && !isInvariant(l, index) {
					base, _ := splitOffset(index)
					walks = walks || isHeaderPhi(l, base) && constantStep(base) != 0 ||
						counted && c.counter.Type == ssa.Int && isLinear(l, index, linearDepth)
				}
			}
		}
	}
	return walks
}
