package opt

import (
	"slices"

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
	c, ok := asCounted(l)
	if !ok || l.HasInner || o.f.Irreducible || !isIdle(c) || !o.needsOnlyLinearPhis(l) {
		return false
	}
	b, bet := l.Preheader(), bets{loop: l}
	if !bet.place(safeBet, c.cannotWrap(b)) {
		return false
	}
	repeats := c.repeats(b)
	for _, phi := range l.Header.Phis {
		if isLinear(l, phi, 1) {
			first, stride := progression(l, b, phi)
			phi.Args[ssa.EntryEdge] = b.Binary(ssa.OpAdd, first, b.Binary(ssa.OpMul, asUnsigned(b, repeats, phi.Type), stride))
		}
	}
	if poll := headerPoll(l); poll != nil {
		poll.Remove()
	}
	c.block.KeepOnly(c.exitEdge())
	return true
}

// asUnsigned emits the unsigned v as an integer of type t.
func asUnsigned(b *ssa.Block, v *ssa.Value, t ssa.Type) *ssa.Value {
	if v.Type == ssa.Int && t == ssa.Long {
		return b.Unary(ssa.OpZeroExtend, t, v)
	}
	return b.Unary(ssa.OpConvert, t, v)
}

// isIdle reports whether the loop has no effect but its poll, and no exit but its test.
func isIdle(c countedLoop) bool {
	poll := headerPoll(c.Loop)
	for _, b := range c.Blocks {
		if slices.ContainsFunc(b.Values, func(v *ssa.Value) bool { return v != poll && (v.HasEffect() || v.Op.NeedsState()) }) {
			return false
		}
	}
	return !c.endsEarly()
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
		if v == nil || isInvariant(l, v) || o.marks[v.ID] {
			return
		}
		o.marks[v.ID] = true
		if isHeaderPhi(l, v) {
			linear = linear && isLinear(l, v, 1)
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
