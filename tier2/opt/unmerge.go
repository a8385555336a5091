package opt

import (
	"slices"

	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// The pass "unmerge" prepares for escape analysis, which must materialise a new object wherever it merges with an old
// one. If the merge is short and only inspects the object, the predecessors that bring a new one get a copy of it.
// A method that returns a shared instance or a new one, as those of Optional do, leaves this shape.
//
//	o = c ? EMPTY : new Optional(x)        if (c) v = EMPTY.value
//	v = o.value                            else v = new Optional(x).value
//
// Where the merge is a loop header, the copy is the first iteration, peeled off.
func (o *Optimizer) unmergeObjects() (changed bool) {
	const maxSteps = 4 // a chain of such methods takes a step each
	simplify := func() {
		changed = true
		o.f.Clean()
		o.propagate()
		o.f.Clean()
	}
	for range maxSteps {
		unmerged := o.unmergeBlocks()
		if !unmerged {
			break
		}
		simplify()
	}
	peeled := o.reshapeLoops(o.unmergeHeader)
	if peeled {
		simplify()
	}
	return changed
}

func (o *Optimizer) unmergeBlocks() (changed bool) {
	const sizeLimit, leastFrequency = 36, 0.25
	if o.f.Irreducible {
		return false
	}
	var escaping table[bool] // found when it is first needed
	for _, b := range o.f.Blocks {
		if b.IsHeader() || b.Freq < leastFrequency {
			continue
		}
		i := slices.IndexFunc(b.Phis, func(phi *ssa.Value) bool { return mixesNewAndOld(phi) && isInspected(phi) })
		if i < 0 {
			continue
		}
		if escaping == nil {
			escaping = o.findEscapes()
			o.duplicator.reset(o.f)
		}
		phi := b.Phis[i]
		var preds []*ssa.Block
		for edge, a := range phi.Args {
			if isRemovable(a) && !escaping[a.ID] {
				preds = append(preds, b.Preds[edge])
			}
		}
		if len(preds) > 0 && !escaping[phi.ID] && o.duplicator.canCopy(sizeLimit, b) {
			o.duplicator.copyFor(b, preds)
			changed = true
		}
	}
	if changed {
		o.duplicator.repair()
	}
	return changed
}

// unmergeHeader peels a loop that replaces an object by a new one in each iteration, but starts from an old or
// a shared one, as a sum of immutable values does. The rest of the loop then sees only its own objects.
func (o *Optimizer) unmergeHeader(l *ssa.Loop) bool {
	const sizeLimit, leastTrips = 160, 3
	if l.HasInner || !loop.IsHot(l, leastTrips) {
		return false
	}
	gains := slices.ContainsFunc(l.Header.Phis, func(phi *ssa.Value) bool { return isNewAfterFirstIteration(l, phi) })
	if !gains || !o.duplicator.canCopy(sizeLimit, l.Blocks...) {
		return false
	}
	o.duplicator.peel(l)
	return true
}

// isNewAfterFirstIteration reports whether only its first input keeps a phi of l's header from being virtual.
func isNewAfterFirstIteration(l *ssa.Loop, phi *ssa.Value) bool {
	first, next := phi.Args[ssa.EntryEdge], phi.Args[ssa.BackEdge]
	if !isRemovable(next) || loop.IsInvariant(l, next) || escapesIn(l, next) || escapesIn(l, phi) {
		return false
	}
	usesFirst := func(v *ssa.Value) bool { return slices.Contains(v.Args, first) }
	return !isRemovable(first) || anyValue(l.Blocks, usesFirst)
}

func escapesIn(l *ssa.Loop, object *ssa.Value) bool {
	return anyValue(l.Blocks, func(user *ssa.Value) bool {
		for i, a := range user.Args {
			if a == object && letsEscape(user, i) {
				return true
			}
		}
		return false
	})
}

// letsEscape reports whether a use of an object needs it to exist, whatever becomes of other objects.
func letsEscape(user *ssa.Value, arg int) bool {
	return !user.Op.IsAnnotation() && (arg > 0 || !inspects(user))
}

func mixesNewAndOld(phi *ssa.Value) bool {
	isOld := func(v *ssa.Value) bool { return !isRemovable(v) }
	return slices.ContainsFunc(phi.Args, isRemovable) && slices.ContainsFunc(phi.Args, isOld)
}

// isInspected reports whether a phi's own block inspects the object.
func isInspected(phi *ssa.Value) bool {
	return slices.ContainsFunc(phi.Block.Values, func(v *ssa.Value) bool { return inspects(v) && v.Args[0] == phi })
}

// inspects reports whether v uses its first argument in a way that needs no real object.
func inspects(v *ssa.Value) bool {
	switch v.Op {
	case ssa.OpLoad, ssa.OpStore, ssa.OpLoadElem, ssa.OpStoreElem,
		ssa.OpLength, ssa.OpClassOf, ssa.OpInstanceOf, ssa.OpCmp, ssa.OpPublish:
		return true
	}
	return false
}

// findEscapes marks the values that are passed on, other than to a phi or into a new object.
func (o *Optimizer) findEscapes() table[bool] {
	o.marks.reset(o.f.NumValues())
	for _, b := range o.f.Blocks {
		for _, v := range b.Values {
			if inspects(v) && (!v.Op.IsStore() || isRemovable(v.Args[0])) {
				continue
			}
			for i, a := range v.Args {
				if letsEscape(v, i) {
					o.marks[a.ID] = true
				}
			}
		}
	}
	return o.marks
}
