package opt

import (
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

// contains reports whether some value of the blocks matches.
func contains(blocks []*ssa.Block, match func(*ssa.Value) bool) bool {
	return slices.ContainsFunc(blocks, func(b *ssa.Block) bool { return slices.ContainsFunc(b.Values, match) })
}

// chooseMethodPolls keeps the polls at the method's returns only if it has moved allocations, which could otherwise
// overdraw the heap all the way up a deep recursion. The poll at the entry is then needless.
func (o *Optimizer) chooseMethodPolls() (changed bool) {
	isPoll := func(place int64) func(*ssa.Value) bool {
		return func(v *ssa.Value) bool { return v.Op == ssa.OpPoll && v.Aux == place }
	}
	blocks, needless := o.f.Blocks, isPoll(ssa.PollAtReturn)
	if !contains(blocks, needless) {
		return false
	}
	if contains(blocks, isMoved) {
		needless = isPoll(ssa.PollAtEntry)
	}
	for _, b := range blocks {
		for _, v := range b.Values {
			if needless(v) {
				v.Remove()
				changed = true
			}
		}
	}
	return changed
}

// thinPolls drops the poll of a small loop that cannot run long: it has few rounds, or walks along an array.
// One that often walks far keeps a poll between strips of its rounds. A moved allocation leaves its
// collection to the next poll, so a loop that may come to one keeps its own.
func (o *Optimizer) thinPolls() (changed bool) {
	const sizeLimit, far = 48, 100
	for _, l := range o.f.Loops {
		poll := headerPoll(l)
		if poll == nil || l.HasInner || o.f.Irreducible || codeSize(l.Blocks...) > sizeLimit {
			continue
		}
		mayOverdraw := contains(l.Blocks, func(v *ssa.Value) bool { return isMoved(v) || v.Op == ssa.OpCall })
		if !mayOverdraw && (hasFewRounds(l) || walksAnArray(l)) {
			if c, counted := asCounted(l); counted && l.Trips >= far && !hasFewRounds(l) && entryState(l, o.f.NewBlock()) != nil {
				c.cutIntoStrips()
			}
			poll.Remove()
			changed = true
		}
	}
	return changed
}

// strip is the most rounds that a long loop does between polls. The narrow sums of vector loops rely on it too.
const strip = 1 << 15

// cutIntoStrips puts a loop within one that lowers its limit, and polls before each further strip.
func (c countedLoop) cutIntoStrips() {
	const seldom = 0.001
	outer, f := c.Preheader().SplitEdge(0), c.Header.Func
	for _, phi := range c.Header.Phis {
		phi.Args[ssa.EntryEdge] = outer.NewPhi(phi.Type, phi.Args[ssa.EntryEdge])
		phi.Args[ssa.EntryEdge].Facts = phi.Facts
	}
	first := c.counter.Args[ssa.EntryEdge]
	limit := outer.Select(outer.Cmp(ssa.BelowEq, c.repeats(outer), f.Const(first.Type, strip)), c.y, outer.BinaryConst(ssa.OpAdd, first, strip*c.step))
	cond, out := c.cond, c.exitEdge()
	if out == 0 {
		cond = cond.Negated(first.Type)
	}
	c.block.Control = c.block.Cmp(cond, c.x, limit)

	after, further := c.block.SplitEdge(out), f.NewBlock()
	done := after.SplitEdge(0)
	after.Detach()
	after.If(after.Cmp(c.cond, c.x, c.y), further, done, seldom)
	next := phiInputs(c.Loop, ssa.BackEdge)
	pollBefore(c.Loop, further, next)
	jumpWith(further, outer, next)
}

// phiInputs returns what the phis of a header take along one edge.
func phiInputs(l *ssa.Loop, edge int) (values []*ssa.Value) {
	for _, phi := range l.Header.Phis {
		values = append(values, phi.Args[edge])
	}
	return values
}

func enterWith(l *ssa.Loop, values []*ssa.Value) {
	for i, phi := range l.Header.Phis {
		phi.Args[ssa.EntryEdge] = values[i]
	}
}

// pollBefore appends to b the poll of a round whose phis have the given values.
func pollBefore(l *ssa.Loop, b *ssa.Block, values []*ssa.Value) {
	first := phiInputs(l, ssa.EntryEdge)
	enterWith(l, values)
	state := entryState(l, b)
	b.Append(b.Func.Clone(headerPoll(l))).State = state
	enterWith(l, first)
}

func hasFewRounds(l *ssa.Loop) bool {
	const few = 1 << 16
	isSmall := func(v *ssa.Value) bool { return v.Op == ssa.OpConst && -few <= v.Aux && v.Aux <= few }
	c, counted := asCounted(l)
	return counted && isSmall(c.counter.Args[ssa.EntryEdge]) && isSmall(c.y)
}

// walksAnArray reports whether each round goes on to another element, and calls no helper.
// A stride that is not a constant may be zero, so then the loop must be counted too.
func walksAnArray(l *ssa.Loop) bool {
	c, counted := asCounted(l)
	walks := false
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			switch v.Op {
			case ssa.OpHelper, ssa.OpLeaf, ssa.OpArrayCopy:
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
