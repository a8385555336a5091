package opt

import (
	"slices"

	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// unmergeObjects copies a short block for the predecessors that bring it a new object, where others bring
// old ones and the block only looks at it. Escape analysis can then remove the object. A method that returns a shared
// instance or a new one, as Optional's do, leaves this shape, and a chain of them takes several rounds.
func (o *Optimizer) unmergeObjects() (changed bool) {
	const rounds = 4
	tidy := func() {
		changed = true
		o.f.Clean()
		o.propagate()
		o.f.Clean()
	}
	for round := 0; round < rounds && o.unmergeOnce(); round++ {
		tidy()
	}
	if o.reshapeLoops(o.unmergeHeader) {
		tidy()
	}
	return changed
}

// unmergeHeader peels a loop that replaces an object by a new one in each round, but starts from an old or a shared one,
// as a sum of immutable values does. The rest of the loop then sees only its own objects.
func (o *Optimizer) unmergeHeader(l *ssa.Loop) bool {
	const sizeLimit = 160
	if l.HasInner || !loop.IsHot(l, 3) || !slices.ContainsFunc(l.Header.Phis, func(phi *ssa.Value) bool {
		first, next := phi.Args[ssa.EntryEdge], phi.Args[ssa.BackEdge]
		return isRemovable(next) && !loop.IsInvariant(l, next) && !usedIn(l, next, letsEscape) && !usedIn(l, phi, letsEscape) &&
			(!isRemovable(first) || usedIn(l, first, func(*ssa.Value, int) bool { return true }))
	}) || !o.duplicator.canCopy(sizeLimit, l.Blocks...) {
		return false
	}
	o.peel(l)
	return true
}

// usedIn reports whether a loop has v as an argument in the way that match asks for.
func usedIn(l *ssa.Loop, v *ssa.Value, match func(user *ssa.Value, arg int) bool) bool {
	for _, b := range l.Blocks {
		for _, user := range b.Values {
			for i, a := range user.Args {
				if a == v && match(user, i) {
					return true
				}
			}
		}
	}
	return false
}

// letsEscape reports whether a use of an object needs it to exist, whatever becomes of other objects.
func letsEscape(user *ssa.Value, arg int) bool {
	return !user.Op.IsAnnotation() && (arg > 0 || !inspects(user))
}

func (o *Optimizer) unmergeOnce() (changed bool) {
	const sizeLimit, leastFrequency = 36, 0.25
	var escaping table[bool]
	for _, b := range o.f.Blocks {
		if b.IsHeader() || b.Freq < leastFrequency || o.f.Irreducible {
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
		var preds []*ssa.Block
		for edge, a := range b.Phis[i].Args {
			if isRemovable(a) && !escaping[a.ID] {
				preds = append(preds, b.Preds[edge])
			}
		}
		if len(preds) > 0 && !escaping[b.Phis[i].ID] && o.duplicator.canCopy(sizeLimit, b) {
			o.bypass(b, preds)
			changed = true
		}
	}
	if changed {
		o.duplicator.repair()
	}
	return changed
}

func mixesNewAndOld(phi *ssa.Value) bool {
	return slices.ContainsFunc(phi.Args, isRemovable) && slices.ContainsFunc(phi.Args, func(a *ssa.Value) bool { return !isRemovable(a) })
}

// isInspected reports whether a phi's own block looks at the object.
func isInspected(phi *ssa.Value) bool {
	return slices.ContainsFunc(phi.Block.Values, func(v *ssa.Value) bool { return inspects(v) && v.Args[0] == phi })
}

// inspects reports whether v uses its first argument in a way that needs no real object.
func inspects(v *ssa.Value) bool {
	switch v.Op {
	case ssa.OpLoad, ssa.OpStore, ssa.OpLoadElem, ssa.OpStoreElem, ssa.OpLength, ssa.OpClassOf, ssa.OpInstanceOf, ssa.OpCmp, ssa.OpPublish:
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
				o.marks[a.ID] = o.marks[a.ID] || letsEscape(v, i)
			}
		}
	}
	return o.marks
}
