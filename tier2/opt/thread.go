package opt

import (
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

// threadJumps lets the predecessors of a merge that already know how its test comes out bypass the test.
// An inlined method that returns a boolean, a null or a special number leaves this shape.
func (o *Optimizer) threadJumps() (changed bool) {
	o.duplicator.reset(o.f)
	for _, b := range o.f.Blocks {
		if len(b.Phis) > 0 && !b.IsHeader() && !o.f.Irreducible {
			changed = o.threadGuard(b) || o.threadBranch(b) || changed
		}
	}
	if changed {
		o.duplicator.repair()
	}
	return changed
}

// threadLimit bounds the code that threading copies.
const threadLimit = 6

// outcome is how a test comes out.
type outcome uint8

const (
	unknown outcome = iota
	passed
	failed
)

func outcomeOf(holds, known bool) outcome {
	switch {
	case !known:
		return unknown
	case holds:
		return passed
	}
	return failed
}

// outcomeFrom decides cond, in the merge b, for control that comes from pred.
func outcomeFrom(cond *ssa.Value, b, pred *ssa.Block) outcome {
	input := func(v *ssa.Value) *ssa.Value {
		if v.Op == ssa.OpPhi && v.Block == b {
			return v.Args[b.PredIndex(pred)]
		}
		return v
	}
	switch c := input(cond); {
	case c.Op == ssa.OpConst:
		return outcomeOf(c.Aux != 0, true)
	case cond.Op == ssa.OpInstanceOf:
		x := input(cond.Args[0])
		if x.IsNull() {
			return outcomeOf(cond.Flags&ssa.NullPasses != 0, true)
		}
		is, known := x.Facts.IsInstance(cond.Class)
		return outcomeOf(is, known && x.Facts.NonNull)
	case cond.Op == ssa.OpCmp:
		x, y := input(cond.Args[0]), input(cond.Args[1])
		if y.IsNull() && x.Facts.NonNull {
			return outcomeOf(cond.Cond == ssa.Ne, true)
		}
		if x.Op == ssa.OpConst && y.Op == ssa.OpConst {
			return outcomeOf(b.Cmp(cond.Cond, x, y).Aux != 0, true)
		}
	}
	return unknown
}

// predsWith returns the predecessors of b from which cond has the given outcome.
func predsWith(want outcome, cond *ssa.Value, b *ssa.Block) (preds []*ssa.Block) {
	for _, p := range b.Preds {
		if outcomeFrom(cond, b, p) == want {
			preds = append(preds, p)
		}
	}
	return preds
}

// bypass gives some predecessors of b a copy of their own.
func (o *Optimizer) bypass(b *ssa.Block, preds []*ssa.Block) *ssa.Block {
	return o.duplicator.copyRegion(b.FunnelPreds(func(p *ssa.Block) bool { return slices.Contains(preds, p) }), b)
}

// threadGuard sends the predecessors that fail a guard near the top of b straight to its trap.
func (o *Optimizer) threadGuard(b *ssa.Block) bool {
	size := 0
	for i, guard := range b.Values {
		if !guard.Op.IsDeoptInfo() {
			if size++; size > threadLimit || guard.Op.Throws() {
				break
			}
		}
		if guard.Op != ssa.OpGuard {
			continue
		}
		if doomed := predsWith(failed, guard.Args[0], b); len(doomed) > 0 && len(doomed) < len(b.Preds) {
			b.Goto(b.SplitAt(i + 1))
			twin := o.bypass(b, doomed)
			twin.Last().Op, twin.Last().Args = ssa.OpTrap, nil
			twin.Detach()
			twin.Exit()
			return true
		}
	}
	return false
}

func (o *Optimizer) threadBranch(b *ssa.Block) bool {
	if b.Kind != ssa.BlockIf || !o.duplicator.canCopy(threadLimit, b) {
		return false
	}
	known := [2][]*ssa.Block{predsWith(passed, b.Control, b), predsWith(failed, b.Control, b)}
	side := 0
	if len(known[1]) > len(known[0]) {
		side = 1
	}
	switch len(known[side]) {
	case 0:
		return false
	case len(b.Preds):
		b.KeepOnly(side)
		return true
	}
	var bypassed float32
	for _, p := range known[side] {
		bypassed += edgeFrequency(p, b)
	}
	allKnown := len(known[0])+len(known[1]) == len(b.Preds)
	o.bypass(b, known[side]).KeepOnly(side)
	if allKnown {
		b.KeepOnly(1 - side)
	} else if left := b.Freq - bypassed; left > 0 {
		const least = 0.001
		b.Odds[1-side] = min(b.Odds[1-side]*b.Freq/left, 1-least)
		b.Odds[side] = 1 - b.Odds[1-side]
	}
	return true
}
