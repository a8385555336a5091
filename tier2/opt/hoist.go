package opt

import (
	"slices"

	"github.com/moka/moka/tier2/loop"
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
	for t := range loop.Tests(l) {
		counter := loop.PhiFedBy(l, t.X)
		if t.Cond != ssa.Ne || counter == nil || !loop.IsInvariant(l, t.Y) || t.Block != loop.LastTest(l) {
			continue
		}
		short, bet := ssa.Lt, bets{loop: l}
		if step := loop.ConstantStep(counter); step == -1 {
			short = ssa.Gt
		} else if step != 1 {
			continue
		}
		if bet.place(riskyBet, l.Preheader().Cmp(short, counter.Args[ssa.EntryEdge], t.Y)) {
			if !l.Contains(t.Block.Succs[0]) {
				short = short.Negated(t.X.Type)
			}
			t.Block.Control = t.Block.Cmp(short, t.X, t.Y)
			return true
		}
	}
	return false
}

// hoister decides what may leave one loop.
//
// An access may leave if its proof lies outside the loop, or if what it needs can be proved in the preheader.
// An index or a divisor may be protected by a chain of relations, so those are tested afresh.
type hoister struct {
	bets
	writes aliasSet
	// conditional tells that some test is left in the loop, above the current value.
	conditional bool
	carried     []*ssa.Value // a load of each field that is to go round the loop in a phi
}

// hoist empties the first blocks of l of their invariants.
func (o *Optimizer) hoist(l *ssa.Loop, blocks []*ssa.Block) (changed bool) {
	h := hoister{bets: bets{loop: l}, writes: writesOf(l.Blocks...)}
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
			case v.Op == ssa.OpGuard, v.Op.Throws():
				h.conditional = true
			}
		}
		b.Values = slices.DeleteFunc(b.Values, func(v *ssa.Value) bool { return v.Block != b })
		h.conditional = h.conditional || b.Control != nil
	}
	for _, load := range h.carried {
		o.carry(l, load)
	}
	return changed || len(h.carried) > 0
}

// move takes v out of the loop if it can.
func (h *hoister) move(v *ssa.Value) bool {
	l := h.loop
	if !loop.AreInvariant(l, v.Args) {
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
	if !v.Op.IsPure() && !v.Op.IsPinned() && (!v.Op.IsLoad() || h.changes(v)) || !h.isSafeInFront(v) {
		return false
	}
	if h.conditional {
		forgetContext(l, v)
	}
	putInFront(l, v)
	return true
}

// putInFront appends v, which is safe there, to the preheader.
func putInFront(l *ssa.Loop, v *ssa.Value) *ssa.Value {
	if v.Proof != nil && !loop.IsInvariant(l, v.Proof) {
		v.Proof = nil
	}
	return l.Preheader().AppendSafe(v)
}

// forgetContext drops what v may have learned from the tests within the loop.
func forgetContext(l *ssa.Loop, v *ssa.Value) {
	switch {
	case v.Op == ssa.OpDiv, v.Op == ssa.OpRem:
		v.Aux = 0
	case v.Op == ssa.OpSelect:
		v.DeriveSelectFacts()
	case v.Op == ssa.OpLoadElem && v.Facts != ssa.Facts{}:
		elements := ssa.TypeProver(func(array ssa.Facts) bool { return array.Element().Implies(v.Facts) })
		if !elements.HoldsAfter(v.Args[0], l.Preheader()) {
			v.Facts = v.Args[0].Facts.Element()
		}
	}
}

// changes reports whether the loop may change what a load reads. A store into an array that cannot be the load's does not.
func (h *hoister) changes(load *ssa.Value) bool {
	if changes := h.writes.changes(load); !changes || load.Op != ssa.OpLoadElem || !load.IsPlainAccess() || h.writes&allMemory != 0 {
		return changes
	}
	return slices.ContainsFunc(h.loop.Blocks, func(b *ssa.Block) bool {
		return slices.ContainsFunc(b.Values, func(v *ssa.Value) bool {
			alias, clobbers := v.Clobbers()
			return clobbers && alias == load.Alias && (v.Op != ssa.OpStoreElem || !b.Func.Distinct(v.Args[0], load.Args[0]))
		})
	})
}

// isSafeInFront reports whether v can be computed in the preheader, where it may add a guard.
func (h *hoister) isSafeInFront(v *ssa.Value) bool {
	if !h.conditional || v.IsSpeculatable() || v.IsAccess() && loop.IsInvariant(h.loop, v.Proof) {
		return true
	}
	b, kind := h.loop.Preheader(), betFor(h.loop, v.Block)
	switch v.Op {
	case ssa.OpLoadStatic, ssa.OpLoadThread:
		return true
	case ssa.OpLoad, ssa.OpLength, ssa.OpClassOf, ssa.OpInstanceOf:
		return objectFits(v, b)
	case ssa.OpLoadMeta:
		return v.Args[0].Op == ssa.OpClassOf
	case ssa.OpLoadElem:
		return objectFits(v, b) && h.allowed(kind) && h.place(kind, b.Cmp(ssa.Below, v.Args[1], lengthAt(b, v.Args[0])))
	case ssa.OpDiv, ssa.OpRem, ssa.OpUDiv, ssa.OpURem:
		return h.place(kind, b.Cmp(ssa.Ne, v.Args[1], b.Func.Const(v.Type, 0)))
	}
	return false
}

// objectFits reports whether the object of an access is what the access needs at the end of b.
func objectFits(access *ssa.Value, b *ssa.Block) bool {
	object := access.Args[0]
	need, _ := access.Needs()
	hasType := ssa.TypeProver(func(facts ssa.Facts) bool { return facts.ImpliesType(need) })
	return hasType.HoldsAfter(object, b) && ssa.NonNullProver().HoldsAfter(object, b)
}

// lengthAt emits the length of what is known to be an array at the end of b.
func lengthAt(b *ssa.Block, array *ssa.Value) *ssa.Value {
	length := b.Func.NewValue(ssa.OpLength, ssa.Int, array)
	if simpler := b.Simplify(length); simpler != nil {
		return simpler
	}
	return b.AppendSafe(length)
}
