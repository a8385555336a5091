package opt

import "github.com/moka/moka/tier2/ssa"

// thinPolls drops the poll of a small counted loop that cannot run long: it has few rounds, or walks along an array.
func (o *Optimizer) thinPolls() (changed bool) {
	const sizeLimit = 200
	for _, l := range o.f.Loops {
		c, counted := asCounted(l)
		poll := headerPoll(l)
		if counted && poll != nil && !l.HasInner && codeSize(l.Blocks...) <= sizeLimit && (c.hasFewRounds() || c.walksAnArray()) {
			poll.Remove()
			changed = true
		}
	}
	return changed
}

func (c countedLoop) hasFewRounds() bool {
	const few = 1 << 16
	first := c.counter.Args[ssa.EntryEdge]
	isSmall := func(v *ssa.Value) bool { return v.Op == ssa.OpConst && -few <= v.Aux && v.Aux <= few }
	return isSmall(first) && isSmall(c.y)
}

// walksAnArray reports whether each round takes a new element, and calls nothing.
func (c countedLoop) walksAnArray() bool {
	walks := false
	for _, b := range c.Blocks {
		for _, v := range b.Values {
			switch v.Op {
			case ssa.OpCall, ssa.OpHelper, ssa.OpLeaf:
				return false
			case ssa.OpLoadElem, ssa.OpStoreElem:
				index := v.Args[1]
				walks = walks || runsEveryRound(c.Loop, b) && !isInvariant(c.Loop, index) && isLinear(c.Loop, index, linearDepth)
			}
		}
	}
	return walks && c.counter.Type == ssa.Int
}
