package opt

import (
	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// The pass "polls" removes the safepoint poll of a small inner loop that cannot run long: it has few iterations, or
// it walks along an array. A counted one that often walks far is strip-mined, and polls between the strips.
//
//	do { poll; a[i] = 0 } while (++i < n)          loop {
//	                                                   end = min(n, i + strip)
//	                                                   do { a[i] = 0 } while (++i < end)
//	                                                   if (i >= n) break
//	                                                   poll
//	                                               }
//
// A moved allocation leaves its collection to the next poll, so a loop that may come to one keeps its own.
func (o *Optimizer) thinPolls() (changed bool) {
	const sizeLimit = 48
	for _, l := range o.f.Loops {
		poll := loop.HeaderPoll(l)
		if poll == nil || l.HasInner || o.f.Irreducible || ssa.CodeSize(l.Blocks...) > sizeLimit {
			continue
		}
		mayOverdraw := anyValue(l.Blocks, func(v *ssa.Value) bool { return isMoved(v) || v.Op == ssa.OpCall })
		if mayOverdraw {
			continue
		}
		if !hasFewIterations(l) {
			if !walksAnArray(l) {
				continue
			}
			stripMineIfLong(l)
		}
		poll.Remove()
		changed = true
	}
	return changed
}

func stripMineIfLong(l *ssa.Loop) {
	const long = 100
	c, counted := loop.AsCounted(l)
	if !counted || l.Trips < long {
		return
	}
	// The poll between the strips needs a frame state. A block that nothing reaches serves to try that out.
	trial := loop.EntryState(l, l.Header.Func.NewBlock())
	if trial != nil {
		stripMine(c)
	}
}

// stripMine puts a loop within one that lowers its limit, and polls before each further strip.
func stripMine(c loop.Counted) {
	const seldom = 0.001
	f := c.Header.Func
	outer := c.Preheader().SplitEdge(0)
	for _, phi := range c.Header.Phis {
		outerPhi := outer.NewPhi(phi.Type, phi.Args[ssa.EntryEdge])
		outerPhi.Facts = phi.Facts
		phi.Args[ssa.EntryEdge] = outerPhi
	}
	first := c.Counter.Args[ssa.EntryEdge]
	isLastStrip := outer.Cmp(ssa.BelowEq, c.BackEdgeCount(outer), f.Const(first.Type, loop.Strip))
	stripEnd := outer.BinaryConst(ssa.OpAdd, first, loop.Strip*c.Step)
	replaceExitTest(c.Loop, c.Block, c.Cond, c.X, outer.Select(isLastStrip, c.Y, stripEnd))

	// After a strip, the old test decides whether there is another.
	afterStrip := c.Block.SplitEdge(c.ExitEdge())
	outerLatch := f.NewBlock()
	done := afterStrip.SplitEdge(0)
	afterStrip.Detach()
	afterStrip.If(afterStrip.Cmp(c.Cond, c.X, c.Y), outerLatch, done, seldom)
	next := loop.PhiInputs(c.Loop, ssa.BackEdge)
	loop.PollBefore(c.Loop, outerLatch, next)
	outerLatch.GotoWith(outer, next)
}

// hasFewIterations reports whether l counts from one small constant to another.
func hasFewIterations(l *ssa.Loop) bool {
	const few = 1 << 16
	isSmall := func(v *ssa.Value) bool { return v.Op == ssa.OpConst && -few <= v.Aux && v.Aux <= few }
	c, counted := loop.AsCounted(l)
	return counted && isSmall(c.Counter.Args[ssa.EntryEdge]) && isSmall(c.Y)
}

// walksAnArray reports whether each iteration goes on to another element, and calls no helper.
// The length of the array then bounds the iterations.
func walksAnArray(l *ssa.Loop) bool {
	callsOut := func(v *ssa.Value) bool { return v.Op == ssa.OpHelper || v.Op == ssa.OpLeaf || v.Op == ssa.OpArrayCopy }
	if anyValue(l.Blocks, callsOut) {
		return false
	}
	c, counted := loop.AsCounted(l)
	countsInts := counted && c.Counter.Type == ssa.Int
	return anyValue(l.Blocks, func(v *ssa.Value) bool {
		if v.Op != ssa.OpLoadElem && v.Op != ssa.OpStoreElem {
			return false
		}
		index := v.Args[1]
		if !loop.RunsEveryIteration(l, v.Block) || loop.IsInvariant(l, index) {
			return false
		}
		if base, _ := index.SplitOffset(); loop.IsHeaderPhi(l, base) && loop.ConstantStep(base) != 0 {
			return true
		}
		// A stride that is not a constant may be zero, so then the loop must be counted too.
		return countsInts && loop.IsLinear(l, index, loop.LinearDepth)
	})
}
