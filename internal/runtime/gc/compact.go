package gc

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/runtime/layout"
)

// compactor slides the live old objects down, in order. The young generation is empty.
//
// An object's new place is the number of live words before it, which a running total for each card makes quick to count.
type compactor struct {
	*marking
	places  []layout.Ref // for each card, where its first live word is going
	settled layout.Ref   // nothing below this moves, so its pages can stay clean
	end     layout.Ref
}

// compact collects the old space and returns what is left, which lies at its start.
func (c *Collector) compact(clearSoft bool) census {
	m := &compactor{marking: c.newMarking(clearSoft), end: c.mem.RefAt(c.heap.Old.Top)}
	defer c.heap.ClearMarks()
	m.markRoots()
	m.finish()

	m.places, m.settled = c.heap.Places[:cardOf(m.end)+1], m.nextDead(firstOldRef, m.end)
	defer addrspace.ZeroTable(m.places[firstCard:])
	for at, place := firstCard, firstOldRef; at <= cardOf(m.end); at++ {
		m.places[at] = place
		place += layout.Ref(bits.OnesCount64(m.live[at]))
	}
	c.visitRoots(func(root *layout.Ref) { *root = m.moved(*root) })
	c.roots.UpdateWeak(false, func(r layout.Ref) layout.Ref { return m.moved(m.survivor(r)) })
	if m.settled < m.liveEnd(m.end) {
		m.relocate()
	}
	clear(c.cards())
	return m.marked
}

func (m *compactor) moves(r layout.Ref) bool { return r-m.settled < m.end-m.settled }

// moved returns where the live object r is going.
func (m *compactor) moved(r layout.Ref) layout.Ref {
	if !m.moves(r) {
		return r
	}
	return m.places[r/cardWords] + layout.Ref(bits.OnesCount64(m.live[r/cardWords]&(1<<(r%cardWords)-1)))
}

func (m *compactor) update(slot layout.Addr) {
	if r := *slot.Ref(); m.moves(r) {
		*slot.Ref() = m.moved(r)
	}
}

// stripes divides the live objects into parts that fit a cache. It returns the first object of each, and the end.
func (m *compactor) stripes() (starts []layout.Ref) {
	const stripe = 256 << 10 >> layout.CardShift // in cards
	for at := firstCard; at.start() < m.end; at += stripe {
		end := min((at + stripe).start(), m.end)
		if r := m.firstMarked(at, end); r < end {
			starts = append(starts, r)
		}
	}
	return append(slices.Compact(starts), m.end)
}

// relocate adjusts and slides the stripes in order. One slides once those that lie where it is going have left.
func (m *compactor) relocate() {
	starts := m.stripes()
	left := make([]atomic.Bool, len(starts))
	inParallel(min(m.helpers, len(starts)/16), len(starts)-1, func(part int) {
		start, end := starts[part], starts[part+1]
		m.adjust(start, end)
		under, _ := slices.BinarySearch(starts, m.moved(start)+1)
		limit := m.moved(end-1) + 1
		for i := max(under-1, 0); i < part && starts[i] < limit; i++ {
			for spins := 0; !left[i].Load(); spins++ {
				backOff(spins)
			}
		}
		m.slide(start, end)
		left[part].Store(true)
	})
}

// adjust points every reference in the live objects from r to end, and the covering table, to where things are going.
func (m *compactor) adjust(r, end layout.Ref) {
	mem, update := m.mem, m.update
	for to := mem.Object(m.moved(r)); r < end; {
		object, class := mem.Object(r), mem.Class(mem.ClassOf(r))
		size := layout.Addr(class.Size)
		if isPlain(class) {
			for refs := class.RefMap; refs != 0; refs &= refs - 1 {
				if slot := firstSlot(object, refs).Ref(); m.moves(*slot) {
					*slot = m.moved(*slot)
				}
			}
		} else {
			size = m.eachReference(object, update)
		}
		if to != object {
			m.heap.Cover(to, to+size)
		}
		to, r = to+size, r+layout.Ref(size>>layout.RefShift)
		if !m.has(r) {
			r = m.nextLive(r, end)
		}
	}
}

// slide moves each run of live objects as one block.
func (m *compactor) slide(start, limit layout.Ref) {
	for to := m.moved(start); start < limit; {
		end := m.nextDead(start, limit)
		if size := int(end-start) << layout.RefShift; to != start {
			copy(m.mem.Object(to).Bytes(size), m.mem.Object(start).Bytes(size))
		}
		to, start = to+end-start, m.nextLive(end, limit)
	}
}
