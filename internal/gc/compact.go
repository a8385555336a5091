package gc

import (
	"math/bits"

	"github.com/moka/moka/internal/heap"
	"github.com/moka/moka/internal/layout"
)

// compactor slides the live old objects down, in order. The young generation is empty.
//
// Marking sets one bit for every word of a live object. An object's new place is then the number of
// set bits before it, which a running total for each 64 bits makes quick to count.
type compactor struct {
	*Collector
	first, span layout.Ref // the old space
	live        []uint64
	before      []uint32
	clearSoft   bool
	work        []layout.Ref
	waiting     []heap.CellGroup // those whose needs have not all been marked
}

// compact collects the old space and returns its new top.
func (c *Collector) compact(clearSoft bool) layout.Addr {
	h, mem := c.heap, c.mem
	m := &compactor{Collector: c, first: mem.RefAt(h.Old.Start), span: layout.Ref(h.Old.Used() >> layout.RefShift), clearSoft: clearSoft}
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
	m.slide()
	clear(c.cards(h.Old.Top))
	return h.Old.Start + layout.Addr(total)<<layout.RefShift
}

func (m *compactor) survivor(r layout.Ref) layout.Ref {
	if i := r - m.first; i < m.span && m.live[i/64]>>(i%64)&1 == 0 {
		return 0
	}
	return r
}

func (m *compactor) mark(r layout.Ref) {
	if i := r - m.first; i < m.span && m.live[i/64]>>(i%64)&1 == 0 {
		m.live[i/64] |= 1 << (i % 64)
		m.work = append(m.work, r)
	}
}

func (m *compactor) keep(slot layout.Addr) { m.mark(*slot.Ref()) }

// trace marks all that the marked objects refer to.
func (m *compactor) trace() {
	for len(m.work) > 0 {
		r := m.work[len(m.work)-1]
		m.work = m.work[:len(m.work)-1]
		object := m.mem.Object(r)
		class, size := eachSlot(m.mem, object, m.keep)
		m.setLive(uint64(r-m.first), uint64(size>>layout.RefShift))
		if class.Flags&layout.ClassUnloadable != 0 {
			m.markCell(class.Mirror)
		}
		if !isReference(class) {
			continue
		}
		referent := object + layout.Addr(m.References.Referent)
		if *referent.Ref() != 0 && m.isWeak(object, class.Shape, m.clearSoft) {
			m.discovered = append(m.discovered, r)
		} else {
			m.keep(referent)
		}
	}
}

func (m *compactor) setLive(start, words uint64) {
	for words > 0 {
		n := min(words, 64-start%64)
		m.live[start/64] |= ^uint64(0) >> (64 - n) << (start % 64)
		start, words = start+n, words-n
	}
}

// moved returns where the live object r is going.
func (m *compactor) moved(r layout.Ref) layout.Ref {
	i := r - m.first
	if i >= m.span {
		return r
	}
	return m.first + layout.Ref(m.before[i/64]) + layout.Ref(bits.OnesCount64(m.live[i/64]&(1<<(i%64)-1)))
}

// nextLive returns the first live word from i on, or the end of the space.
func (m *compactor) nextLive(i layout.Ref) layout.Ref {
	for ; i < m.span; i = i&^63 + 64 {
		if rest := m.live[i/64] >> (i % 64); rest != 0 {
			return i + layout.Ref(bits.TrailingZeros64(rest))
		}
	}
	return m.span
}

func (m *compactor) slide() {
	update := func(slot layout.Addr) { *slot.Ref() = m.moved(*slot.Ref()) }
	to := m.heap.Old.Start
	for i := m.nextLive(0); i < m.span; i = m.nextLive(i) {
		from := m.mem.Object(m.first + i)
		class, size := eachSlot(m.mem, from, update)
		if isReference(class) {
			update(from + layout.Addr(m.References.Referent))
		}
		if to != from {
			copy(to.Bytes(int(size)), from.Bytes(int(size)))
			m.heap.Cover(to, to+size)
		}
		to += size
		i += layout.Ref(size >> layout.RefShift)
	}
}
