package gc

import (
	"slices"

	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
)

// Native code may read and write a pinned array throughout a pause, so no collection moves it or writes its elements.
// It holds no references, and its class is never unloaded, so it needs no tracing.
//
//   - A scavenge forwards a young one to itself, and puts its header back at the end. It stays young, as an island that
//     the heap allocates around, and is part of the from-space again next time.
//   - A marking takes an old one as a root.
//   - A compaction slides what lies below an old one as usual, and what lies above it up against its end.
//
// So a pause that has promoted everything may still have left islands. The invariants:
//   - Only islands are young during a marking from the roots and a compaction. They are live, and are ignored.
//   - A slot that refers to an island has a dirty card, after those too. The array is thus found when it is released,
//     and a cycle scans the slot again once the array has been promoted.

// takePins starts a pause.
func (c *Collector) takePins() {
	c.pinned = append(c.pinned[:0], c.roots.Pinned()...)
	slices.Sort(c.pinned)
	c.pinned = slices.Compact(c.pinned)
}

// pinnedIn returns the pinned arrays from start to end, by address.
func (c *Collector) pinnedIn(start, end layout.Ref) []layout.Ref {
	first, _ := slices.BinarySearch(c.pinned, start)
	last, _ := slices.BinarySearch(c.pinned, end)
	return c.pinned[first:last]
}

func (c *Collector) hasIslands() bool { return c.heap.IslandBytes() > 0 }

// forwardPinned makes each pinned array of the from-space its own copy, and returns their headers.
func (w *copier) forwardPinned() (headers []uint64) {
	for _, r := range w.pinnedIn(w.from, w.from+w.span) {
		header := w.mem.Object(r).Uint64()
		headers = append(headers, *header)
		*header = forwardedTo(r)
	}
	return headers
}

// leavePinned puts the headers back, and makes islands of the arrays.
func (w *copier) leavePinned(headers []uint64) {
	arrays := w.pinnedIn(w.from, w.from+w.span)
	for i, r := range arrays {
		*w.mem.Object(r).Uint64() = headers[i]
	}
	w.heap.SetIslands(arrays)
}

// planPins follows plan, whose destinations leave no gaps, and notes how far each pinned array lies above its own.
func (m *compactor) planPins() {
	m.pins = m.pinnedIn(m.denseEnd, m.end)
	m.firstPin = m.end
	for _, r := range m.pins {
		m.firstPin = min(m.firstPin, r)
		m.lifts = append(m.lifts, r-m.packedPlace(r))
	}
}

// lift returns the words of the gaps that will lie below r, which is at least firstPin.
func (m *compactor) lift(r layout.Ref) layout.Ref {
	after, _ := slices.BinarySearch(m.pins, r+1)
	return m.lifts[after-1]
}

// gaps returns what the compaction leaves empty beneath each pinned array.
func (m *compactor) gaps() (gaps []heap.Buffer) {
	var below layout.Ref
	for i, r := range m.pins {
		gaps = append(gaps, heap.Buffer{Top: m.mem.Object(r - (m.lifts[i] - below)), End: m.mem.Object(r)})
		below = m.lifts[i]
	}
	return gaps
}

// moveCards replaces each dirty card by those to which its live words have gone.
func (m *compactor) moveCards() {
	m.takeDirtyCards()
	for _, dirty := range m.remembered.dirty {
		for _, at := range dirty {
			end := (at + 1).start()
			for r := m.nextLive(at.start(), end); r < end; r = m.nextLive(r+1, end) {
				m.mem.MarkCard(m.mem.Object(m.newPlace(r)))
			}
		}
	}
}
