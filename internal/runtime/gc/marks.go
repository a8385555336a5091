package gc

import (
	"math/bits"

	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
)

// firstOldRef is where the old space starts.
const firstOldRef = layout.Ref(layout.HeapStart >> layout.RefShift)

// marks is the mark bitmap. It has a bit for every word of each live old object, and so one uint64 for each card.
type marks struct {
	live []uint64   // by card
	span layout.Ref // of the old space's reservation
}

// newMarks returns the heap's one table, which the last user has cleared.
func newMarks(h *heap.Heap) marks { return marks{h.Marks, h.FirstYoung() - firstOldRef} }

func (m *marks) isOld(r layout.Ref) bool    { return r-firstOldRef < m.span }
func (m *marks) isMarked(r layout.Ref) bool { return m.live[r/cardWords]>>(r%cardWords)&1 != 0 }

// isUnmarked reports whether r is an old object that has not been marked.
func (m *marks) isUnmarked(r layout.Ref) bool { return m.isOld(r) && !m.isMarked(r) }

func (m *marks) survivor(r layout.Ref) layout.Ref {
	if m.isUnmarked(r) {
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

// countLive returns the marked words of some cards.
func (m *marks) countLive(first, end card) (count layout.Ref) {
	for _, group := range m.live[first:end] {
		count += layout.Ref(bits.OnesCount64(group))
	}
	return count
}

// liveEnd returns the end of the last marked object, which lies below top.
func (m *marks) liveEnd(top layout.Ref) layout.Ref {
	for at := cardOf(top); at >= firstCard; at-- {
		if group := m.live[at]; group != 0 {
			return at.start() + layout.Ref(bits.Len64(group))
		}
	}
	return firstOldRef
}
