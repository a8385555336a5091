package opt

import "github.com/moka/moka/tier2/ssa"

// The pass "coarsen" is lock coarsening: within a block, it keeps a lock that would be released and taken again.
//
//	lock(o); A; unlock(o); B; lock(o); C; unlock(o)        lock(o); A; B; C; unlock(o)
//
// No frame state may lie between the two, since it would not list the lock, and no call, which might take long.
func (o *Optimizer) coarsenLocks() (changed bool) {
	for _, b := range o.f.Blocks {
		var released *ssa.Value
		for _, v := range b.Values {
			switch {
			case v.Op == ssa.OpUnlock:
				released = v
			case v.Op == ssa.OpLock && released != nil && released.Args[0] == v.Args[0]:
				released.Remove()
				v.Remove()
				released, changed = nil, true
			case v.Op.NeedsState() || v.Op == ssa.OpLeaf:
				released = nil
			}
		}
	}
	return changed
}
