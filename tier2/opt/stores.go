package opt

import (
	"slices"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// The pass "stores" works within each block. It drops the stores that nothing can see, and the write barriers
// that the collector does not need.
//
//	p = new P; p.a = 0; p.b = x; p.b = y           p = new P; p.b = y, without a barrier
//
// A barrier is needless only as long as no safepoint comes between the allocation and the store, so no later
// pass may add or move one.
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
	later := o.scratch[:0] // the stores below, with nothing between that may read them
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
	var written aliasSet // since then
	for _, v := range b.Values {
		if v.IsAllocation() {
			newest, written = v, 0
			continue
		}
		alias, clobbers := v.Clobbers()
		if !clobbers {
			continue
		}
		zeroesNewest := v.IsPlainAccess() && v.Args[0] == newest && v.StoredValue().IsConst(0)
		if zeroesNewest && written&(allMemory|setOf(alias)) == 0 {
			v.Remove()
			changed = true
		} else {
			written |= setOf(alias)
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
		mayCollect := v.MayReachSafepoint() && !isMoved(v)
		if mayCollect || len(covered) == limit {
			covered = covered[:0]
		}
		switch {
		case isSmallAllocation(v):
			covered = append(covered, v)
		case !needsBarrier(v):
		case slices.Contains(covered, v.Args[0]):
			v.Flags |= ssa.NoBarrier
		case v.Op == ssa.OpStore: // it marks the card of the whole instance
			covered = append(covered, v.Args[0])
		}
	}
	o.scratch = covered
}

// needsBarrier reports whether v stores a reference into a field or an element.
func needsBarrier(v *ssa.Value) bool {
	isStore := v.Op == ssa.OpStore || v.Op == ssa.OpStoreElem
	return isStore && v.Kind == layout.Reference && !v.StoredValue().IsNull()
}
