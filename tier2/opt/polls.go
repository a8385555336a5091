package opt

import (
	"slices"

	"github.com/moka/moka/tier2/loop"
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
		poll := loop.HeaderPoll(l)
		if poll == nil || l.HasInner || o.f.Irreducible || ssa.CodeSize(l.Blocks...) > sizeLimit {
			continue
		}
		mayOverdraw := contains(l.Blocks, func(v *ssa.Value) bool { return isMoved(v) || v.Op == ssa.OpCall })
		if !mayOverdraw && (hasFewRounds(l) || walksAnArray(l)) {
			if c, counted := loop.AsCounted(l); counted && l.Trips >= far && !hasFewRounds(l) && loop.EntryState(l, o.f.NewBlock()) != nil {
				cutIntoStrips(c)
			}
			poll.Remove()
			changed = true
		}
	}
	return changed
}

// cutIntoStrips puts a loop within one that lowers its limit, and polls before each further strip.
func cutIntoStrips(c loop.Counted) {
	const seldom = 0.001
	outer, f := c.Preheader().SplitEdge(0), c.Header.Func
	for _, phi := range c.Header.Phis {
		phi.Args[ssa.EntryEdge] = outer.NewPhi(phi.Type, phi.Args[ssa.EntryEdge])
		phi.Args[ssa.EntryEdge].Facts = phi.Facts
	}
	first := c.Counter.Args[ssa.EntryEdge]
	limit := outer.Select(outer.Cmp(ssa.BelowEq, c.BackEdgeCount(outer), f.Const(first.Type, loop.Strip)), c.Y, outer.BinaryConst(ssa.OpAdd, first, loop.Strip*c.Step))
	cond, out := c.Cond, c.ExitEdge()
	if out == 0 {
		cond = cond.Negated(first.Type)
	}
	c.Block.Control = c.Block.Cmp(cond, c.X, limit)

	after, further := c.Block.SplitEdge(out), f.NewBlock()
	done := after.SplitEdge(0)
	after.Detach()
	after.If(after.Cmp(c.Cond, c.X, c.Y), further, done, seldom)
	next := loop.PhiInputs(c.Loop, ssa.BackEdge)
	loop.PollBefore(c.Loop, further, next)
	further.GotoWith(outer, next)
}

func hasFewRounds(l *ssa.Loop) bool {
	const few = 1 << 16
	isSmall := func(v *ssa.Value) bool { return v.Op == ssa.OpConst && -few <= v.Aux && v.Aux <= few }
	c, counted := loop.AsCounted(l)
	return counted && isSmall(c.Counter.Args[ssa.EntryEdge]) && isSmall(c.Y)
}

// walksAnArray reports whether each round goes on to another element, and calls no helper.
// A stride that is not a constant may be zero, so then the loop must be counted too.
func walksAnArray(l *ssa.Loop) bool {
	c, counted := loop.AsCounted(l)
	walks := false
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			switch v.Op {
			case ssa.OpHelper, ssa.OpLeaf, ssa.OpArrayCopy:
				return false
			case ssa.OpLoadElem, ssa.OpStoreElem:
				if index := v.Args[1]; loop.RunsEveryIteration(l, b) && !loop.IsInvariant(l, index) {
					base, _ := index.SplitOffset()
					walks = walks || loop.IsHeaderPhi(l, base) && loop.ConstantStep(base) != 0 ||
						counted && c.Counter.Type == ssa.Int && loop.IsLinear(l, index, loop.LinearDepth)
				}
			}
		}
	}
	return walks
}
