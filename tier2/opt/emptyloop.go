package opt

import (
	"slices"

	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// removeEmptyLoops makes a counted loop without effects run only its last round, if that round
// needs nothing but linear values from the rounds before it. Removing a loop may empty the one around it.
func (o *Optimizer) removeEmptyLoops() (changed bool) {
	const most = 32 // since each costs a few walks of the whole graph
	for range most {
		if !slices.ContainsFunc(o.f.Loops, o.skipToLastRound) {
			break
		}
		changed = true
		o.f.Clean()
		if o.convertBranches() {
			o.f.Clean()
		}
	}
	return changed
}

func (o *Optimizer) skipToLastRound(l *ssa.Loop) bool {
	c, ok := loop.AsCounted(l)
	if !ok || l.HasInner || o.f.Irreducible || !isIdle(c) || !o.needsOnlyLinearPhis(l) {
		return false
	}
	b, bet := l.Preheader(), bets{loop: l}
	if !bet.place(safeBet, c.CannotWrap(b)) {
		return false
	}
	repeats := c.BackEdgeCount(b)
	for _, phi := range l.Header.Phis {
		if loop.IsLinear(l, phi, 1) {
			first, stride := loop.Progression(l, b, phi)
			phi.Args[ssa.EntryEdge] = b.Binary(ssa.OpAdd, first, b.Binary(ssa.OpMul, b.AsUnsigned(repeats, phi.Type), stride))
		}
	}
	if poll := loop.HeaderPoll(l); poll != nil {
		poll.Remove()
	}
	c.Block.KeepOnly(c.ExitEdge())
	return true
}

// isIdle reports whether the loop has no effect but its poll, and no exit but its test.
func isIdle(c loop.Counted) bool {
	poll := loop.HeaderPoll(c.Loop)
	for _, b := range c.Blocks {
		if slices.ContainsFunc(b.Values, func(v *ssa.Value) bool { return v != poll && (v.HasEffect() || v.Op.NeedsState()) }) {
			return false
		}
	}
	return !c.EndsEarly()
}

// needsOnlyLinearPhis reports whether the loop's branches and the code after it depend on no other phi of its header.
func (o *Optimizer) needsOnlyLinearPhis(l *ssa.Loop) bool {
	o.marks.reset(o.f.NumValues())
	linear := true
	var need func(v *ssa.Value)
	needOperands := func(v *ssa.Value) {
		for _, a := range v.Args {
			need(a)
		}
		need(v.State)
	}
	need = func(v *ssa.Value) {
		if v == nil || loop.IsInvariant(l, v) || o.marks[v.ID] {
			return
		}
		o.marks[v.ID] = true
		if loop.IsHeaderPhi(l, v) {
			linear = linear && loop.IsLinear(l, v, 1)
		} else {
			needOperands(v)
		}
	}
	for _, b := range o.f.Blocks {
		need(b.Control)
		if !l.Contains(b) {
			for v := range b.All {
				needOperands(v)
			}
		}
	}
	return linear
}
