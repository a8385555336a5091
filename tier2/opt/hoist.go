package opt

import (
	"slices"

	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// The pass "hoist" is loop-invariant code motion, or LICM. It moves what does not change in a loop to its preheader,
// inner loops first, so that a value can leave a whole nest.
//
//	loop {                                 guard(p != null)
//	    guard(p != null)                   t = p.x * 2
//	    s += p.x * 2                       loop { s += t }
//	}
//
// A value is invariant if its arguments are and, for a load, if nothing in the loop may write what it reads. It must
// also be safe in front of the loop, above the tests that are left inside:
//
//   - A pure value always is.
//   - A guard becomes a speculation; see speculate.go.
//   - An access is if its proof lies outside the loop, or if what it needs can be proved in the preheader.
//   - An index or a divisor may be protected by a chain of relations, so those are tested afresh.
//
// The pass also promotes the fields that a loop changes to registers (hoist_promote.go).
func (o *Optimizer) hoistInvariants() (changed bool) {
	for _, l := range slices.Backward(o.f.Loops) {
		changed = o.hoist(l, l.Blocks) || changed
		changed = orderExitTest(l) || changed
	}
	return changed
}

// hoister decides what may leave one loop.
type hoister struct {
	speculator
	writes aliasSet
	// conditional tells that some test is left in the loop, above the current value.
	conditional bool
	promoted    []*ssa.Value // a load of each field that is to be promoted
}

// hoist empties the first blocks of l of their invariants.
func (o *Optimizer) hoist(l *ssa.Loop, blocks []*ssa.Block) (changed bool) {
	h := hoister{speculator: speculator{loop: l}, writes: writesOf(l.Blocks...)}
	wholeLoop := len(blocks) > 1
	for _, b := range blocks {
		worthwhile := b.Loop == l && b.Freq >= l.Preheader().Freq
		// The header's list must stay whole meanwhile, for its poll to be found.
		for _, v := range b.Values {
			switch {
			case worthwhile && h.tryHoist(v):
				changed = true
			case worthwhile && wholeLoop && h.tryPromote(v):
				changed = true
			case v.Op == ssa.OpGuard, v.Op.Throws():
				h.conditional = true
			}
		}
		dropMoved(b)
		h.conditional = h.conditional || b.Control != nil
	}
	for _, load := range h.promoted {
		o.promote(l, load)
	}
	return changed
}

// tryHoist takes v out of the loop if it can.
func (h *hoister) tryHoist(v *ssa.Value) bool {
	if !loop.AreInvariant(h.loop, v.Args) {
		return false
	}
	h.origin = v.Origin
	if v.Op == ssa.OpGuard {
		return h.tryHoistGuard(v)
	}
	invariant := v.Op.IsPure() || v.Op.IsPinned() || v.Op.IsLoad() && !h.changes(v)
	if !invariant || !h.makeSafeInFront(v) {
		return false
	}
	if h.conditional {
		forgetContext(h.loop, v)
	}
	putInFront(h.loop, v)
	return true
}

func (h *hoister) tryHoistGuard(guard *ssa.Value) bool {
	kind := speculationFor(h.loop, guard.Block)
	if kind == safeSpeculation && guard.Trap.Reason == riskySpeculation { // it comes from an inner loop
		kind = riskySpeculation
	}
	placed := h.speculate(kind, guard.Args[0])
	if placed {
		guard.Remove()
		guard.Block = nil
	}
	return placed
}

// putInFront appends v, which is safe there, to the preheader.
func putInFront(l *ssa.Loop, v *ssa.Value) *ssa.Value {
	if v.Proof != nil && !loop.IsInvariant(l, v.Proof) {
		v.Proof = nil
	}
	return l.Preheader().AppendSafe(v)
}

// forgetContext drops what v may have learned from the tests within the loop: a division the range of its dividend,
// a select the classes of its arms, and an element its class.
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

// changes reports whether the loop may change what a load reads.
func (h *hoister) changes(load *ssa.Value) bool {
	if !h.writes.changes(load) {
		return false
	}
	if load.Op != ssa.OpLoadElem || !load.IsPlainAccess() || h.writes&allMemory != 0 {
		return true
	}
	// A store into an array that cannot be the load's does not count.
	return anyValue(h.loop.Blocks, func(v *ssa.Value) bool {
		if alias, clobbers := v.Clobbers(); !clobbers || alias != load.Alias {
			return false
		}
		return v.Op != ssa.OpStoreElem || !h.loop.Header.Func.Distinct(v.Args[0], load.Args[0])
	})
}

// makeSafeInFront reports whether v can be computed in the preheader, where it may add a guard to that end.
func (h *hoister) makeSafeInFront(v *ssa.Value) bool {
	if !h.conditional || v.IsSpeculatable() || v.IsAccess() && loop.IsInvariant(h.loop, v.Proof) {
		return true
	}
	b, kind := h.loop.Preheader(), speculationFor(h.loop, v.Block)
	switch v.Op {
	case ssa.OpLoadStatic, ssa.OpLoadThread:
		return true
	case ssa.OpLoad, ssa.OpLength, ssa.OpClassOf, ssa.OpInstanceOf:
		return objectFits(v, b)
	case ssa.OpLoadMeta:
		return v.Args[0].Op == ssa.OpClassOf
	case ssa.OpLoadElem:
		if !objectFits(v, b) || !h.allows(kind) {
			return false
		}
		length := lengthAt(b, v.Args[0])
		return h.speculate(kind, b.Cmp(ssa.Below, v.Args[1], length))
	case ssa.OpDiv, ssa.OpRem, ssa.OpUDiv, ssa.OpURem:
		return h.speculate(kind, b.Cmp(ssa.Ne, v.Args[1], b.Func.Const(v.Type, 0)))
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

// orderExitTest turns the test "++i != n", as an iterator makes it, into "++i < n", which makes the loop counted.
// It speculates that i starts short of n. It runs with LICM, which is what makes such a limit invariant.
func orderExitTest(l *ssa.Loop) (changed bool) {
	for t := range loop.Tests(l) {
		counter := loop.PhiFedBy(l, t.X)
		if t.Cond != ssa.Ne || counter == nil || !loop.IsInvariant(l, t.Y) || t.Block != loop.LastTest(l) {
			continue
		}
		var short ssa.Cond
		switch loop.ConstantStep(counter) {
		case 1:
			short = ssa.Lt
		case -1:
			short = ssa.Gt
		default:
			continue
		}
		s := speculator{loop: l}
		startsShort := s.speculate(riskySpeculation, l.Preheader().Cmp(short, counter.Args[ssa.EntryEdge], t.Y))
		if startsShort {
			replaceExitTest(l, t.Block, short, t.X, t.Y)
			return true
		}
	}
	return false
}
