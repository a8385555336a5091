package opt

import "github.com/moka/moka/tier2/ssa"

// coarsenLocks keeps a lock that would be released and soon taken again. No state may lie between, since it would not list the lock.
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
