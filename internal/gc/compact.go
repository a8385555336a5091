package gc

import (
	"math/bits"

	"github.com/moka/moka/internal/heap"
	"github.com/moka/moka/internal/layout"
)

// compactor slides the live old objects down, in order. The young generation is empty.
//
// An object's new place is the number of live words before it, which a running total for each 64 bits of
// the marks makes quick to count.
type compactor struct {
	marker
	before  []uint32
	waiting []heap.CellGroup // those whose needs have not all been marked
}

// compact collects the old space and returns its new top.
func (c *Collector) compact(clearSoft bool) layout.Addr {
	h, mem := c.heap, c.mem
	m := &compactor{marker: marker{Collector: c, first: mem.RefAt(h.Old.Start), span: layout.Ref(h.Old.Used() >> layout.RefShift), clearSoft: clearSoft}}
	groups := int(m.span/64) + 1
	tables, err := heap.Map(uintptr(12 * groups))
	if err != nil {
		panic(heap.ErrExhausted)
	}
	defer tables.Unmap()
	m.live = layout.Slice[uint64](tables.Start, groups)
	m.before = layout.Slice[uint32](tables.Start+8*layout.Addr(groups), groups)

	m.markRoots()
	m.drain()
	c.processReferences(m)
	m.clearWaiting()

	total := 0
	for i, group := range m.live {
		m.before[i] = uint32(total)
		total += bits.OnesCount64(group)
	}
	c.visitRoots(func(root *layout.Ref) { *root = m.moved(*root) })
	c.roots.UpdateWeak(false, func(r layout.Ref) layout.Ref { return m.moved(m.survivor(r)) })
	m.adjust()
	m.slide()
	clear(c.cards(h.Old.Top))
	return h.Old.Start + layout.Addr(total)<<layout.RefShift
}

// moved returns where the live object r is going.
func (m *compactor) moved(r layout.Ref) layout.Ref {
	i := r - m.first
	if i >= m.span {
		return r
	}
	return m.first + layout.Ref(m.before[i/64]) + layout.Ref(bits.OnesCount64(m.live[i/64]&(1<<(i%64)-1)))
}

// next returns the first word from i on whose mark differs from flip's bits, or the end of the space.
func (m *compactor) next(i layout.Ref, flip uint64) layout.Ref {
	for ; i < m.span; i = i&^63 + 64 {
		if rest := (m.live[i/64] ^ flip) >> (i % 64); rest != 0 {
			return min(i+layout.Ref(bits.TrailingZeros64(rest)), m.span)
		}
	}
	return m.span
}

func (m *compactor) nextLive(i layout.Ref) layout.Ref { return m.next(i, 0) }
func (m *compactor) nextDead(i layout.Ref) layout.Ref { return m.next(i, ^uint64(0)) }

// adjust points every reference in the live objects, and the covering table, to where things are going.
func (m *compactor) adjust() {
	const stripe = 1 << 20 >> layout.CardShift // in cards
	var starts []layout.Ref
	for card := 0; card < len(m.cards(m.heap.Old.Top)); card += stripe {
		starts = append(starts, m.heap.Covering[card]-m.first)
	}
	starts = append(starts, m.span)
	settled := m.first + m.nextDead(0) // nothing below this moves, so its pages can stay clean
	update := func(slot layout.Addr) {
		if r := *slot.Ref(); r >= settled {
			*slot.Ref() = m.moved(r)
		}
	}
	inParallel(min(m.helpers, len(starts)/4), len(starts)-1, func(part int) {
		for i := m.nextLive(starts[part]); i < starts[part+1]; i = m.nextLive(i) {
			object := m.mem.Object(m.first + i)
			class, size := eachSlot(m.mem, object, update)
			if isReference(class) {
				update(object + layout.Addr(m.References.Referent))
			}
			to := m.mem.Object(m.moved(m.first + i))
			m.heap.Cover(to, to+size)
			i += layout.Ref(size >> layout.RefShift)
		}
	})
}

// slide moves each run of live objects as one block.
func (m *compactor) slide() {
	to := m.nextDead(0)
	for start := m.nextLive(to); start < m.span; {
		end := m.nextDead(start)
		size := int(end-start) << layout.RefShift
		copy(m.mem.Object(m.first+to).Bytes(size), m.mem.Object(m.first+start).Bytes(size))
		to, start = to+end-start, m.nextLive(end)
	}
}
