package opt

import (
	"slices"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// trimStores works within each block. It drops the stores that nothing can see, and the barriers that the collector does not need.
func (o *Optimizer) trimStores() (changed bool) {
	for _, b := range o.f.Blocks {
		changed = o.dropOverwritten(b) || changed
		changed = dropZeroStores(b) || changed
		o.dropBarriers(b)
	}
	return changed
}

// dropOverwritten removes a store if the same place is stored to again before anything may read it.
func (o *Optimizer) dropOverwritten(b *ssa.Block) (changed bool) {
	const limit = 16
	later := o.scratch[:0]
	for _, v := range slices.Backward(b.Values) {
		switch {
		case v.IsPlainAccess() && v.Op.IsStore():
			if slices.ContainsFunc(later, func(w *ssa.Value) bool { return v.SameAddress(w) }) {
				v.Remove()
				changed = true
			} else if len(later) < limit {
				later = append(later, v)
			}
		case v.IsPlainAccess():
			later = slices.DeleteFunc(later, func(w *ssa.Value) bool { return mayOverlap(o.f, v, w) })
		case v.HasEffect() || v.State != nil || v.Op.Reads():
			later = later[:0]
		}
	}
	o.scratch = later
	return changed
}

// dropZeroStores removes the stores of zero to a new object, where nothing has been stored yet.
func dropZeroStores(b *ssa.Block) (changed bool) {
	var newest *ssa.Value
	var stored aliasSet // since then
	for _, v := range b.Values {
		alias, clobbers := v.Clobbers()
		switch {
		case v.IsAllocation():
			newest, stored = v, 0
		case !clobbers:
		case v.IsPlainAccess() && v.Args[0] == newest && v.StoredValue().IsConst(0) && stored&(allMemory|1<<aliasBit(alias)) == 0:
			v.Remove()
			changed = true
		default:
			stored |= 1 << aliasBit(alias)
		}
	}
	return changed
}

// dropBarriers follows the objects that the next collection will scan anyway: the small ones allocated since the
// last safepoint, and the instances whose card has been marked since then.
func (o *Optimizer) dropBarriers(b *ssa.Block) {
	const limit = 16
	covered := o.scratch[:0]
	for _, v := range b.Values {
		if v.State != nil && v.Op != ssa.OpGuard && v.Op != ssa.OpState || len(covered) == limit {
			covered = covered[:0]
		}
		switch {
		case isSmallAllocation(v):
			covered = append(covered, v)
		case v.Op != ssa.OpStore && v.Op != ssa.OpStoreElem || v.Kind != layout.Reference || v.StoredValue().IsNull():
		case slices.Contains(covered, v.Args[0]):
			v.Flags |= ssa.NoBarrier
		case v.Op == ssa.OpStore:
			covered = append(covered, v.Args[0])
		}
	}
	o.scratch = covered
}

// isSmallAllocation reports whether v makes an instance, or an array of a known class and a small constant length.
func isSmallAllocation(v *ssa.Value) bool {
	return v.Op == ssa.OpNew || v.Op == ssa.OpNewArray && v.Class != nil && v.HasSmallLength()
}
