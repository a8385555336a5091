package gc

import (
	"math/bits"

	"github.com/moka/moka/internal/heap"
	"github.com/moka/moka/internal/layout"
)

// firstOldRef is where the old space starts.
const firstOldRef = layout.Ref(layout.HeapStart >> layout.RefShift)

// marks has a bit for every word of each live object of the old space, and so a group of bits for each card.
type marks struct {
	live   []uint64   // by card
	span   layout.Ref // of the old space's reservation
	region heap.Region
}

func newMarks(h *heap.Heap) marks {
	end := h.Mem.RefAt(h.Old.End)
	live, region := mapTable[uint64](int(cardOf(end)) + 1)
	return marks{live, end - firstOldRef, region}
}

// mapTable returns n zeros that take memory only where they are written, and none of Go's.
func mapTable[T uint32 | uint64](n int) ([]T, heap.Region) {
	region, err := heap.Map(8 * uintptr(n))
	if err != nil {
		panic(heap.ErrExhausted)
	}
	return layout.Slice[T](region.Start, n), region
}

func (m *marks) release() { _ = m.region.Unmap() } // which fails only on a range that was never mapped

func (m *marks) isOld(r layout.Ref) bool { return r-firstOldRef < m.span }
func (m *marks) has(r layout.Ref) bool   { return m.live[r/cardWords]>>(r%cardWords)&1 != 0 }

// lacks reports whether r is an old object that has not been marked.
func (m *marks) lacks(r layout.Ref) bool { return m.isOld(r) && !m.has(r) }

func (m *marks) survivor(r layout.Ref) layout.Ref {
	if m.lacks(r) {
		return 0
	}
	return r
}

// next returns the first word from r on whose mark differs from flip's bits, or end.
func (m *marks) next(r, end layout.Ref, flip uint64) layout.Ref {
	for ; r < end; r = (cardOf(r) + 1).start() {
		if rest := (m.live[cardOf(r)] ^ flip) >> (r % cardWords); rest != 0 {
			return min(r+layout.Ref(bits.TrailingZeros64(rest)), end)
		}
	}
	return end
}

func (m *marks) nextLive(r, end layout.Ref) layout.Ref { return m.next(r, end, 0) }
func (m *marks) nextDead(r, end layout.Ref) layout.Ref { return m.next(r, end, ^uint64(0)) }

// liveEnd returns the end of the last marked object, which lies below top.
func (m *marks) liveEnd(top layout.Ref) layout.Ref {
	for at := cardOf(top); at >= firstCard; at-- {
		if group := m.live[at]; group != 0 {
			return at.start() + layout.Ref(bits.Len64(group))
		}
	}
	return firstOldRef
}
