package opt

import (
	"math/bits"

	"github.com/moka/moka/tier2/ssa"
)

// memory is the state of load elimination. It remembers the accesses on the way down the dominator tree, in one list
// for each bit of an aliasSet. A load searches its list, newest first, for an access to the same address, and gives up
// at a write that may overlap. What other paths to a block may write is entered there as unknown writes.
type memory struct {
	accesses []access // backs all lists, and is their undo log; the first is a sentinel
	newest   [aliasBits]int32
	writes   table[aliasSet] // in each block
	before   table[aliasSet] // on the paths to each block from its immediate dominator
}

// access is a load, a store or, with no value, an unknown write.
type access struct {
	value *ssa.Value
	list  int32
	older int32
}

func (m *memory) reset(f *ssa.Func) {
	m.accesses = append(m.accesses[:0], access{})
	clear(m.newest[:])
	m.writes.reset(f.NumBlocks())
	m.before.reset(f.NumBlocks())
	for _, b := range f.Blocks {
		m.writes[b.ID] = writesOf(b)
	}
	for _, b := range f.Blocks {
		m.before[b.ID] = m.writesSinceDominator(b)
	}
}

// writesSinceDominator needs its own results for the blocks before b.
func (m *memory) writesSinceDominator(b *ssa.Block) (set aliasSet) {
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
		default: // an irreducible cycle
			return ^aliasSet(0)
		}
	}
	return set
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

// record notes what v does to memory.
func (m *memory) record(v *ssa.Value) {
	if v.IsPlainAccess() {
		m.push(aliasBit(v.Alias), v)
	} else if alias, ok := v.Clobbers(); ok {
		m.push(aliasBit(alias), nil)
	}
}

// lastAccess returns the load or store that tells what is at the address of the plain access v, or nil.
func (m *memory) lastAccess(f *ssa.Func, v *ssa.Value) *ssa.Value {
	const limit = 24
	barrier := m.newest[ssa.AnyMemory] // the last call, or the like
	if survivesCalls(v) {
		barrier = 0
	}
	i := m.newest[aliasBit(v.Alias)]
	for n := 0; i > barrier && n < limit; n++ {
		switch w := m.accesses[i].value; {
		case w == nil:
			return nil
		case v.SameAddress(w):
			return w
		case w.Op.IsStore() && mayOverlap(f, v, w):
			return nil
		}
		i = m.accesses[i].older
	}
	return nil
}
