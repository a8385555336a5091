package opt

import (
	"slices"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// The pass "polls" removes the safepoint poll of a small inner loop that has few iterations, or that walks along an
// array. A counted walk that often goes far is strip-mined, and polls between the strips.
//
//	do { poll; a[i] = 0 } while (++i < n)          loop {
//	                                                   end = min(n, i + strip)
//	                                                   do { a[i] = 0 } while (++i < end)
//	                                                   if (i >= n) break
//	                                                   poll
//	                                               }
//
// Any other walk is taken to be short, which a guard in front of it checks. Once that has failed, the loop is
// strip-mined if it is counted, and else keeps its poll.
//
// A moved allocation leaves its collection to the next poll, so a loop that may come to one keeps its own.
func (o *Optimizer) thinPolls() (changed bool) {
	const sizeLimit = 48
	needsPoll := func(v *ssa.Value) bool { return isMoved(v) || v.Op == ssa.OpCall || v.Op == ssa.OpArrayCopy }
	for _, l := range o.f.Loops {
		poll := loop.HeaderPoll(l)
		if poll == nil || l.HasInner || o.f.Irreducible || ssa.CodeSize(l.Blocks...) > sizeLimit {
			continue
		}
		if !anyValue(l.Blocks, needsPoll) && (hasFewIterations(l) || shortenWalk(l, poll)) {
			poll.Remove()
			changed = true
		}
	}
	return changed
}

// shortenWalk makes sure that a loop which walks along an array soon ends or comes to another poll, and reports
// whether it could.
func shortenWalk(l *ssa.Loop, poll *ssa.Value) bool {
	const long = 100
	array := walkedArray(l)
	// A guard and a poll between strips both need a frame state. A block that nothing reaches serves to try that out.
	if array == nil || loop.EntryState(l, l.Header.Func.NewBlock()) == nil {
		return false
	}
	hasRunLong := poll.Aux == ssa.PollInLongLoop
	if c, counted := loop.AsCounted(l); counted && (hasRunLong || l.Trips >= long) {
		stripMine(c)
		return true
	}
	if hasRunLong {
		return false
	}
	isShort := shortnessTest(l, array)
	if isShort == nil || isShort.IsConst(0) {
		return false
	}
	preheader := l.Preheader()
	trap := jit.Trap{Reason: jit.LoopLimitCheck, Action: jit.MakeNotEntrant}
	preheader.Guard(isShort, loop.EntryState(l, preheader), trap)
	return true
}

// shortnessTest emits in front of a walk the test that it cannot have many iterations, or returns nil.
func shortnessTest(l *ssa.Loop, array *ssa.Value) *ssa.Value {
	const most = 1 << 18 // a few milliseconds, even if many miss the cache
	b := l.Preheader()
	for t := range loop.Tests(l) {
		counter, _ := t.X.SplitOffset()
		if counter == nil || !loop.IsHeaderPhi(l, counter) || !loop.IsInvariant(l, t.Y) {
			continue
		}
		step := loop.ConstantStep(counter)
		if !loop.RunsInto(t.Cond, step) {
			continue
		}
		low, high := counter.Args[ssa.EntryEdge], t.Y
		if step < 0 {
			low, high = high, low
		}
		reach := min(most*max(step, -step), 1<<30)
		return b.Cmp(ssa.Le, b.Binary(ssa.OpSub, high, low), b.Func.Const(counter.Type, reach))
	}
	if length := hoistedLength(l, array); length != nil {
		return b.Cmp(ssa.Le, length, b.Func.Int(most))
	}
	return nil
}

// hoistedLength returns the length of an array if the loop uses it and has it from outside, or else nil.
func hoistedLength(l *ssa.Loop, array *ssa.Value) *ssa.Value {
	isLength := func(v *ssa.Value) bool { return v.Op == ssa.OpLength && v.Args[0] == array && loop.IsInvariant(l, v) }
	user := findValue(l.Blocks, func(v *ssa.Value) bool { return slices.ContainsFunc(v.Args, isLength) })
	if user == nil {
		return nil
	}
	return user.Args[slices.IndexFunc(user.Args, isLength)]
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

// walkedArray returns an array in which each iteration goes on to another element, if the loop calls no helper, or nil.
// The length of the array then bounds the iterations.
func walkedArray(l *ssa.Loop) *ssa.Value {
	callsOut := func(v *ssa.Value) bool { return v.Op == ssa.OpHelper || v.Op == ssa.OpLeaf }
	if anyValue(l.Blocks, callsOut) {
		return nil
	}
	c, counted := loop.AsCounted(l)
	countsInts := counted && c.Counter.Type == ssa.Int
	walks := func(v *ssa.Value) bool {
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
	}
	if access := findValue(l.Blocks, walks); access != nil {
		return access.Args[0]
	}
	return nil
}
