package opt

import (
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

// trimStores works within each block. It drops the stores that nothing can see, and the barriers that the collector does not need.
func (o *Optimizer) trimStores() (changed bool) {
	for _, b := range o.f.Blocks {
		changed = o.dropOverwritten(b) || changed
		changed = o.trimInitialization(b) || changed
	}
	return changed
}

// dropOverwritten removes a store if the same place is stored to again before anything may read it.
func (o *Optimizer) dropOverwritten(b *ssa.Block) (changed bool) {
	const limit = 16
	later := o.scratch[:0]
	for _, v := range slices.Backward(b.Values) {
		switch {
		case isTracked(v) && v.Op.IsStore():
			if slices.ContainsFunc(later, func(w *ssa.Value) bool { return sameAddress(v, w) }) {
				v.Remove()
				changed = true
			} else if len(later) < limit {
				later = append(later, v)
			}
		case isTracked(v):
			later = slices.DeleteFunc(later, func(w *ssa.Value) bool { return mayOverlap(o.f, v, w) })
		case v.HasEffect() || v.State != nil || v.Op.Reads():
			later = later[:0]
		}
	}
	o.scratch = later
	return changed
}

// trimInitialization follows the objects that are new since the last safepoint. They are young, so stores to
// them need no barrier; and they are zeroed, so storing zero where nothing was stored yet does nothing.
func (o *Optimizer) trimInitialization(b *ssa.Block) (changed bool) {
	young, stored := 0, allMemory // the first value since the last safepoint, and what was written since the newest object
	var newest *ssa.Value
	for i, v := range b.Values {
		if v.State != nil && v.Op != ssa.OpGuard && v.Op != ssa.OpState {
			young = i
		}
		if v.IsAllocation() {
			newest, stored = v, 0
		}
		if v.Op == ssa.OpStore || v.Op == ssa.OpStoreElem {
			object, value := v.Args[0], storedValue(v)
			if object == newest && value.IsConst(0) && v.Order == ssa.Plain && stored&(allMemory|1<<aliasBit(v.Alias)) == 0 {
				v.Remove()
				changed = true
				continue
			}
			if value.Type == ssa.Ref && (value.IsNull() || isSmallAllocation(object) && object.Block == b && slices.Contains(b.Values[young:i], object)) {
				v.Flags |= ssa.NoBarrier
			}
		}
		if alias, ok := v.Clobbers(); ok {
			stored |= 1 << aliasBit(alias)
		}
	}
	return changed
}

// isSmallAllocation reports whether v makes an instance, or an array of a known class and a small constant length.
func isSmallAllocation(v *ssa.Value) bool {
	const maxLength = 32
	return v.Op == ssa.OpNew || v.Op == ssa.OpNewArray && v.Class != nil && v.Args[0].Op == ssa.OpConst && uint64(v.Args[0].Aux) <= maxLength
}
