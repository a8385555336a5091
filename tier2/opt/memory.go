package opt

import (
	"math/bits"

	"github.com/moka/moka/tier2/ssa"
)

// aliasSet is a set of aliases. Fields share the upper bits, and the lowest stands for all memory.
type aliasSet uint64

const allMemory aliasSet = 1 << ssa.AnyMemory

func aliasBit(a ssa.Alias) int {
	const private = 16
	if a < private {
		return int(a)
	}
	return private + int(a)%(64-private)
}

// writesOf returns the memory that may change in the blocks.
func writesOf(blocks ...*ssa.Block) (set aliasSet) {
	for _, b := range blocks {
		for _, v := range b.Values {
			if alias, ok := v.Clobbers(); ok {
				set |= 1 << aliasBit(alias)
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
	return s>>aliasBit(load.Alias)&1 != 0 || s&allMemory != 0 && !survivesCalls(load)
}

// survivesCalls reports whether only a constructor writes what load reads. No method that the constructor
// calls can, and a read cannot come before the constructor starts.
func survivesCalls(load *ssa.Value) bool {
	return load.Op == ssa.OpLoad && load.Field != nil && load.Field.Trusted
}

// memory remembers the accesses on the way down the dominator tree, in one list for each alias.
type memory struct {
	accesses []access
	newest   [64]int32
	writes   table[aliasSet] // in each block
	before   table[aliasSet] // on the paths to each block from its dominator
}

// access is a load, a store or, with no value, an unknown write.
type access struct {
	value *ssa.Value
	list  int32
	older int32
}

func (m *memory) reset(f *ssa.Func) {
	m.accesses, m.newest = append(m.accesses[:0], access{}), [64]int32{}
	m.writes.reset(f.NumBlocks())
	m.before.reset(f.NumBlocks())
	for _, b := range f.Blocks {
		m.writes[b.ID] = writesOf(b)
	}
	for _, b := range f.Blocks {
		var set aliasSet
		for _, p := range b.Preds {
			switch {
			case p.Index < b.Index:
				for ; p != b.Idom; p = p.Idom {
					set |= m.writes[p.ID] | m.before[p.ID]
				}
			case b.IsHeader():
				for _, inside := range b.Loop.Blocks {
					set |= m.writes[inside.ID]
				}
			default:
				set = ^aliasSet(0)
			}
		}
		m.before[b.ID] = set
	}
}

// enter forgets what may have changed since the end of b's dominator.
func (m *memory) enter(b *ssa.Block) {
	for set := m.before[b.ID]; set != 0; set &= set - 1 {
		m.push(bits.TrailingZeros64(uint64(set)), nil)
	}
}

func (m *memory) push(list int, v *ssa.Value) {
	m.accesses = append(m.accesses, access{v, int32(list), m.newest[list]})
	m.newest[list] = int32(len(m.accesses) - 1)
}

func (m *memory) mark() int { return len(m.accesses) }

func (m *memory) forget(mark int) {
	for i := len(m.accesses) - 1; i >= mark; i-- {
		m.newest[m.accesses[i].list] = m.accesses[i].older
	}
	m.accesses = m.accesses[:mark]
}

func (m *memory) record(v *ssa.Value) {
	if v.IsPlainAccess() {
		m.push(aliasBit(v.Alias), v)
	} else if alias, ok := v.Clobbers(); ok {
		m.push(aliasBit(alias), nil)
	}
}

// lastAccess returns the load or store that tells what is at the tracked v's address, or nil.
func (m *memory) lastAccess(f *ssa.Func, v *ssa.Value) *ssa.Value {
	const limit = 24
	oldest := m.newest[ssa.AnyMemory]
	if survivesCalls(v) {
		oldest = 0
	}
	for i, n := m.newest[aliasBit(v.Alias)], 0; i > oldest && n < limit; i, n = m.accesses[i].older, n+1 {
		switch w := m.accesses[i].value; {
		case w == nil:
			return nil
		case v.SameAddress(w):
			return w
		case w.Op.IsStore() && mayOverlap(f, v, w):
			return nil
		}
	}
	return nil
}

func mayOverlap(f *ssa.Func, v, w *ssa.Value) bool {
	a, b := v.Address(), w.Address()
	switch {
	case v.Alias != w.Alias:
		return false
	case len(a) == 0 || len(b) == 0 || v.Op.IsRawAccess() || w.Op.IsRawAccess():
		return true
	case f.Distinct(a[0], b[0]):
		return false
	case len(a) == 2 && len(b) == 2:
		x, m := a[1].SplitOffset()
		y, n := b[1].SplitOffset()
		return x != y || int32(m+v.Aux) == int32(n+w.Aux)
	}
	return true
}
