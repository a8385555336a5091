package opt

import "github.com/moka/moka/tier2/ssa"

// aliasSet is a set of alias classes. Fields share the upper bits, and the lowest stands for all memory.
type aliasSet uint64

const (
	aliasBits          = 64
	allMemory aliasSet = 1 << ssa.AnyMemory
)

// aliasBit returns the bit of an alias class. The first few, which include all kinds of element, have one each.
func aliasBit(a ssa.Alias) int {
	const private = 16
	if a < private {
		return int(a)
	}
	return private + int(a)%(aliasBits-private)
}

func setOf(a ssa.Alias) aliasSet { return 1 << aliasBit(a) }

// writesOf returns the memory that may change in the blocks.
func writesOf(blocks ...*ssa.Block) (set aliasSet) {
	for _, b := range blocks {
		for _, v := range b.Values {
			if alias, ok := v.Clobbers(); ok {
				set |= setOf(alias)
			}
		}
	}
	return set
}

// changes reports whether writes to the set may change what load reads.
func (s aliasSet) changes(load *ssa.Value) bool {
	switch {
	case load.Order != ssa.Plain:
		return true
	case load.Alias == ssa.Immutable:
		return false
	case load.Alias == ssa.AnyMemory:
		return s != 0
	}
	return s&setOf(load.Alias) != 0 || s&allMemory != 0 && !survivesCalls(load)
}

// survivesCalls reports whether only a constructor writes what load reads. No method that the constructor
// calls can, and a read cannot come before the constructor starts.
func survivesCalls(load *ssa.Value) bool {
	return load.Op == ssa.OpLoad && load.Field != nil && load.Field.Trusted
}

// mayOverlap reports whether two plain accesses may touch the same memory.
func mayOverlap(f *ssa.Func, v, w *ssa.Value) bool {
	a, b := v.Address(), w.Address()
	switch {
	case v.Alias != w.Alias:
		return false
	case len(a) == 0 || len(b) == 0 || v.Op.IsRawAccess() || w.Op.IsRawAccess():
		return true
	case f.Distinct(a[0], b[0]):
		return false
	case len(a) == 2 && len(b) == 2: // elements i+1 and i+2 differ, even if the arrays are the same
		x, m := a[1].SplitOffset()
		y, n := b[1].SplitOffset()
		return x != y || int32(m+v.Aux) == int32(n+w.Aux)
	}
	return true
}
