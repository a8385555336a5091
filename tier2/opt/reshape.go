package opt

import (
	"slices"

	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
	"github.com/moka/moka/tier2/vector"
)

// reshapeLoops offers each loop to a change that copies blocks, and repairs the graph if any took it.
func (o *Optimizer) reshapeLoops(reshape func(*ssa.Loop) bool) (changed bool) {
	if len(o.f.Loops) == 0 {
		return false
	}
	o.duplicator.reset(o.f)
	for _, l := range o.f.Loops {
		changed = reshape(l) || changed
	}
	if changed {
		o.duplicator.repair()
	}
	return changed
}

// rotateLoops moves the test at the top of a loop to its bottom, and leaves a copy in front. The body then runs
// at least once, so what is hoisted from it is not computed in vain.
func (o *Optimizer) rotateLoops() bool {
	const sizeLimit = 16
	hoisted := false
	for _, l := range slices.Backward(o.f.Loops) {
		hoisted = o.hoist(l, l.Blocks[:1]) || hoisted
	}
	return o.reshapeLoops(func(l *ssa.Loop) bool {
		header, poll := l.Header, loop.HeaderPoll(l)
		if !loop.IsHot(l, 1.2) || poll == nil || !loop.IsExitBranch(l, header) || loop.LastTest(l) != nil || !o.duplicator.canCopy(sizeLimit, header) {
			return false
		}
		// The poll starts the new header. Resuming at the old one repeats it, so it must change nothing.
		if slices.ContainsFunc(header.Values, func(v *ssa.Value) bool { return v.HasEffect() && v.Op != ssa.OpGuard && v != poll }) {
			return false
		}
		body := header.Succs[0]
		if !l.Contains(body) {
			body = header.Succs[1]
		}
		if len(body.Preds) != 1 {
			return false
		}
		header.Values = slices.DeleteFunc(header.Values, func(v *ssa.Value) bool { return v == poll })
		body.Values, poll.Block = slices.Insert(body.Values, 0, poll), body
		o.duplicator.copyRegion(l.Preheader(), header)
		return true
	}) || hoisted
}

// peelLoops runs the first round of a loop apart, where guards may not be hoisted. Its guards and
// loads then make their invariant twins in the loop redundant.
func (o *Optimizer) peelLoops() bool {
	const sizeLimit = 100
	return o.reshapeLoops(func(l *ssa.Loop) bool {
		poll := loop.HeaderPoll(l)
		if l.HasInner || !loop.IsHot(l, 4) || poll == nil || poll.Flags&ssa.NoHoisting == 0 ||
			!hasInvariantGuard(l) || !o.duplicator.canCopy(sizeLimit, l.Blocks...) {
			return false
		}
		o.peel(l)
		return true
	})
}

func (o *Optimizer) peel(l *ssa.Loop) {
	latch := l.Latch()
	first := o.duplicator.copyRegion(l.Preheader(), l.Blocks...)
	moveEdge(o.duplicator.twin[latch.ID], first, l.Header)
}

// flattenLoops peels every round off a small loop with a few, constant rounds. Its indices become constants,
// which lets an array such as that of a call with variable arguments be removed.
func (o *Optimizer) flattenLoops() (changed bool) {
	const sizeLimit = 128
	left := map[*ssa.Block]int{}
	for _, l := range o.f.Loops {
		if rounds := constantRounds(l); rounds > 0 && !l.HasInner && l.Header.Freq >= 1 && rounds*ssa.CodeSize(l.Blocks...) <= sizeLimit {
			left[l.Header] = rounds
		}
	}
	for o.reshapeLoops(func(l *ssa.Loop) bool {
		if left[l.Header] == 0 || !o.duplicator.canCopy(sizeLimit, l.Blocks...) {
			return false
		}
		left[l.Header]--
		poll := loop.HeaderPoll(l)
		o.peel(l)
		if poll != nil {
			o.duplicator.copies[poll.ID].Remove()
		}
		return true
	}) {
		changed = true
	}
	return changed
}

// constantRounds returns how often a loop that tests at its top goes round, or zero if that is unknown or more than a few.
func constantRounds(l *ssa.Loop) int {
	const few = 8
	for t := range loop.Tests(l) {
		if !loop.IsHeaderPhi(l, t.X) || t.Block != l.Header {
			continue
		}
		first, step := t.X.Args[ssa.EntryEdge], loop.ConstantStep(t.X)
		if first.Op != ssa.OpConst || t.Y.Op != ssa.OpConst || t.X.Type != ssa.Int || !loop.RunsInto(t.Cond, step) {
			continue
		}
		if distance := (t.Y.Aux-first.Aux)*step/max(step, -step) - t.Cond.Gap(); distance >= 0 && distance/max(step, -step) < few {
			return int(distance/max(step, -step)) + 1
		}
	}
	return 0
}

func hasInvariantGuard(l *ssa.Loop) bool {
	writes := writesOf(l.Blocks...)
	var invariant func(v *ssa.Value, depth int) bool
	invariant = func(v *ssa.Value, depth int) bool {
		if loop.IsInvariant(l, v) {
			return true
		}
		return depth > 0 && (isNumbered(v) || v.Op.IsLoad() && !writes.changes(v)) &&
			!slices.ContainsFunc(v.Args, func(a *ssa.Value) bool { return !invariant(a, depth-1) })
	}
	return slices.ContainsFunc(l.Blocks, func(b *ssa.Block) bool {
		return loop.RunsEveryIteration(l, b) && slices.ContainsFunc(b.Values, func(v *ssa.Value) bool {
			return v.Op == ssa.OpGuard && invariant(v.Args[0], 4)
		})
	})
}

// unswitchLoops makes two loops of one that branches on an invariant, one for each outcome.
func (o *Optimizer) unswitchLoops() bool {
	const sizeLimit = 100
	return o.reshapeLoops(func(l *ssa.Loop) bool {
		if l.HasInner || !loop.IsHot(l, 4) {
			return false
		}
		i := slices.IndexFunc(l.Blocks, func(b *ssa.Block) bool {
			return b.Kind == ssa.BlockIf && loop.IsInvariant(l, b.Control) && b.Freq >= l.Header.Freq/2
		})
		if i < 0 || !o.duplicator.canCopy(sizeLimit, l.Blocks...) {
			return false
		}
		branch, preheader, other := l.Blocks[i], l.Preheader(), o.f.NewBlock()
		appendInputs(l.Header, l.Header, ssa.EntryEdge)
		other.Goto(l.Header)
		preheader.If(branch.Control, preheader.SplitAt(len(preheader.Values)), other, branch.Odds[0])
		o.duplicator.copyRegion(other, l.Blocks...)
		branch.KeepOnly(0)
		o.duplicator.twin[branch.ID].KeepOnly(1)
		return true
	})
}

// separateLoops makes two nested loops of one whose back edges are one hot and some rare, so that what only the
// rare paths change is invariant in the inner. An OSR entry into an inner loop leaves this shape.
func (o *Optimizer) separateLoops() (changed bool) {
	for _, l := range o.f.Loops {
		changed = o.separate(l) || changed
	}
	return changed
}

// rarePreds returns the predecessors of a latch that few of its runs come from.
func rarePreds(l *ssa.Loop) (rare []*ssa.Block) {
	const rareShare = 0.03
	latch := l.Latch()
	if !loop.IsHot(l, 8) || loop.HeaderPoll(l) == nil {
		return nil
	}
	for _, p := range latch.Preds {
		if p.Index >= 0 && edgeFrequency(p, latch) < rareShare*latch.Freq/float32(len(latch.Preds)) {
			rare = append(rare, p)
		}
	}
	return rare
}

func edgeFrequency(from, to *ssa.Block) float32 {
	return from.Freq * from.Odds[slices.Index(from.Succs, to)]
}

// splitLatches gives the rare paths through an inner loop a back edge of their own, for separateLoops.
func (o *Optimizer) splitLatches() bool {
	return o.reshapeLoops(func(l *ssa.Loop) bool {
		latch, rare := l.Latch(), rarePreds(l)
		if l.HasInner || len(rare) == 0 || len(latch.Values) == 0 || vector.Suits(l, rare) || !o.duplicator.canCopy(threadLimit, latch) {
			return false
		}
		o.bypass(latch, rare)
		return true
	})
}

func (o *Optimizer) separate(l *ssa.Loop) bool {
	header, latch, poll, preds := l.Header, l.Latch(), loop.HeaderPoll(l), rarePreds(l)
	if len(preds) == 0 || len(latch.Values) > 0 {
		return false
	}
	outer := l.Preheader().SplitEdge(0)
	rare := funnel(latch, preds)
	for _, phi := range header.Phis {
		next := phi.Args[ssa.BackEdge]
		if next.Op == ssa.OpPhi && next.Block == latch {
			next = next.Args[len(next.Args)-1]
		}
		merged := outer.NewPhi(phi.Type, phi.Args[ssa.EntryEdge], next)
		merged.Facts, phi.Args[ssa.EntryEdge] = phi.Facts, merged
	}
	rare.Redirect(0, outer)
	if state := loop.EntryState(l, outer); state != nil {
		outer.Append(o.f.Clone(poll)).State = state
	}
	return true
}
