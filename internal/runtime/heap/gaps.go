package heap

import "github.com/moka/moka/internal/platform/addrspace"

// A pinned array holds up the old space's top, however little is live beneath it. The *gap* that a compaction leaves
// there becomes a hole, and its pages go back to the system. It does not count against the heap's limit, so the top may
// pass that limit by as much, into the *spare* addresses. They let a large array fit above a pin in the middle:
//
//	| live |      gap      |pin|        a new array        |          |
//	                                         Max                      Max + spare

// spareAddresses returns as many again as the heap's limit, as far as references reach, unless addresses are scarce.
func spareAddresses(maxSize uint64) uint64 {
	if _, limited := addrspace.Limit(); limited {
		return 0
	}
	return min(maxSize, MaxSize-maxSize)
}

// FreeGap makes a hole of the gap beneath a pinned array.
func (h *Heap) FreeGap(gap Buffer) {
	const widestFiller = 8 << 30
	Discard(gap.Top, gap.End)
	var narrow FreeLists
	for start := gap.Top; start < gap.End; start += widestFiller {
		h.Free(&narrow, start, min(start+widestFiller, gap.End))
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.share(&narrow)
	h.gaps = min(h.gaps+uint64(gap.Room()), h.Old.Used()-h.Occupied)
}

// Extent returns how much of the heap's limit the old space takes: its objects and its holes, but not its gaps.
func (h *Heap) Extent() uint64 { return max(h.Old.Used()-h.gaps, h.Occupied) }

// NeedsItsHoles reports whether a pin has held the old space's top so high that only the holes have room.
func (h *Heap) NeedsItsHoles() bool { return h.gaps > 0 && h.Old.Used() > h.reach() }
