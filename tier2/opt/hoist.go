package opt

import (
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

// hoistInvariants moves what does not change in a loop to its preheader, inner loops first.
func (o *Optimizer) hoistInvariants() (changed bool) {
	for _, l := range slices.Backward(o.f.Loops) {
		changed = o.hoist(l, l.Blocks) || changed
		changed = orderTest(l) || changed
	}
	return changed
}

// orderTest turns the test that a counter has not reached its limit, as an iterator makes it, into the test that
// it is short of it. The loop is then counted.
func orderTest(l *ssa.Loop) bool {
	for t := range testsOf(l) {
		counter := phiFedBy(l, t.x)
		if t.cond != ssa.Ne || counter == nil || !isInvariant(l, t.y) || t.block != lastTest(l) {
			continue
		}
		short, bet := ssa.Lt, bets{loop: l}
		if step := constantStep(counter); step == -1 {
			short = ssa.Gt
		} else if step != 1 {
			continue
		}
		if bet.place(riskyBet, l.Preheader().Cmp(short, counter.Args[ssa.EntryEdge], t.y)) {
			if !l.Contains(t.block.Succs[0]) {
				short = short.Negated(t.x.Type)
			}
			t.block.Control = t.block.Cmp(short, t.x, t.y)
			return true
		}
	}
	return false
}

// hoister decides what may leave one loop.
//
// A load is safe only below the tests that protect it. Whatever is known of an object comes from tests that
// name it, so a field may be read early once no such test is left in the loop. An index or a divisor
// may be protected by a chain of relations, so those are tested afresh.
type hoister struct {
	bets
	writes aliasSet
	tested *table[bool] // the values that some test left in the loop looks at
	// conditional tells that some test is left in the loop, above the current value.
	conditional bool
	carried     []*ssa.Value // a load of each field that is to go round the loop in a phi
}

// hoist empties the first blocks of l of their invariants.
func (o *Optimizer) hoist(l *ssa.Loop, blocks []*ssa.Block) (changed bool) {
	o.marks.reset(o.f.NumValues())
	h := hoister{bets: bets{loop: l}, writes: writesOf(l.Blocks...), tested: &o.marks}
	preheader := l.Preheader()
	for _, b := range blocks {
		worthwhile := b.Loop == l && b.Freq >= preheader.Freq
		// The header must stay whole meanwhile, for its poll to be found.
		for _, v := range b.Values {
			switch {
			case worthwhile && h.move(v):
				changed = true
			case worthwhile && len(blocks) > 1 && h.mayCarry(v):
				h.carried = append(h.carried, v)
			case v.Op == ssa.OpGuard:
				h.leaveTest(v.Args[0])
			case v.Op.Throws():
				h.conditional = true
			}
		}
		b.Values = slices.DeleteFunc(b.Values, func(v *ssa.Value) bool { return v.Block != b })
		if b.Control != nil {
			h.leaveTest(b.Control)
		}
	}
	for _, load := range h.carried {
		o.carry(l, load)
	}
	return changed || len(h.carried) > 0
}

func (h *hoister) leaveTest(v *ssa.Value) {
	h.conditional = true
	if seen := h.tested.at(v.ID); !*seen {
		*seen = true
		if v.Type == ssa.Int && v.Op != ssa.OpPhi && v.Op != ssa.OpLength && (!v.Op.IsLoad() || v.Op == ssa.OpLoadMeta) || v.Op == ssa.OpSelect {
			for _, a := range v.Args {
				h.leaveTest(a)
			}
		}
	}
}

// move takes v out of the loop if it can.
func (h *hoister) move(v *ssa.Value) bool {
	l := h.loop
	if !areInvariant(l, v.Args) {
		return false
	}
	h.origin = v.Origin
	if v.Op == ssa.OpGuard {
		kind := betFor(l, v.Block)
		if kind == safeBet && v.Trap.Reason == riskyBet {
			kind = riskyBet
		}
		if !h.place(kind, v.Args[0]) {
			return false
		}
		v.Remove()
		v.Block = nil
		return true
	}
	if !v.Op.IsPure() && !v.Op.IsPinned() && (!v.Op.IsLoad() || h.changes(v)) || !h.makeSafe(v) {
		return false
	}
	l.Preheader().Append(v)
	return true
}

// changes reports whether the loop may change what a load reads. A store into an array that cannot be the load's does not.
func (h *hoister) changes(load *ssa.Value) bool {
	if changes := h.writes.changes(load); !changes || load.Op != ssa.OpLoadElem || !isTracked(load) || h.writes&allMemory != 0 {
		return changes
	}
	return slices.ContainsFunc(h.loop.Blocks, func(b *ssa.Block) bool {
		return slices.ContainsFunc(b.Values, func(v *ssa.Value) bool {
			alias, clobbers := v.Clobbers()
			return clobbers && alias == load.Alias && (v.Op != ssa.OpStoreElem || !b.Func.Distinct(v.Args[0], load.Args[0]))
		})
	})
}

// makeSafe reports whether v can be computed in the preheader, where it may add a guard.
func (h *hoister) makeSafe(v *ssa.Value) bool {
	if !h.conditional || v.IsSpeculatable() {
		return true
	}
	b, kind := h.loop.Preheader(), betFor(h.loop, v.Block)
	switch v.Op {
	case ssa.OpLoadStatic, ssa.OpLoadThread:
		return true
	case ssa.OpLoad, ssa.OpLength, ssa.OpClassOf, ssa.OpInstanceOf:
		return !*h.tested.at(v.Args[0].ID)
	case ssa.OpLoadMeta:
		return v.Args[0].Op == ssa.OpClassOf
	case ssa.OpLoadElem:
		array := v.Args[0]
		return !*h.tested.at(array.ID) && h.allowed(kind) && h.place(kind, b.Cmp(ssa.Below, v.Args[1], b.Unary(ssa.OpLength, ssa.Int, array)))
	case ssa.OpDiv, ssa.OpRem, ssa.OpUDiv, ssa.OpURem:
		return h.place(kind, b.Cmp(ssa.Ne, v.Args[1], b.Func.Const(v.Type, 0)))
	}
	return false
}
