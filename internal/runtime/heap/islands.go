package heap

import (
	"iter"
	"os"
	"sort"

	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/runtime/layout"
)

// An island is a pinned array that the last young collection has left where it was. It is young, but belongs to no
// space: it may lie anywhere past Old.End, even across two spaces once the division has changed.
//
//	eden   | objects |island| objects        |island|                   |island|
//	       Start                      Top                    EdenLimit
//
// The invariants:
//   - Allocation passes over an island, and nothing is copied to a survivor space that has one.
//   - An island lies in the committed part of its space, and below edenDirty if that is eden.
//   - A range that is zeroed or given back leaves out the islands.

// islands lists them by address. A list is never changed, so threads read it without a lock.
type islands []Buffer

// within returns those that overlap the range from start to end.
func (s islands) within(start, end layout.Addr) islands {
	if len(s) == 0 || start >= end {
		return nil
	}
	s = s[sort.Search(len(s), func(i int) bool { return s[i].End > start }):]
	return s[:sort.Search(len(s), func(i int) bool { return s[i].Top >= end })]
}

// bytesIn returns how much they take of a range.
func (s islands) bytesIn(start, end layout.Addr) (bytes layout.Addr) {
	for _, island := range s.within(start, end) {
		bytes += min(island.End, end) - max(island.Top, start)
	}
	return bytes
}

// endIn returns where the last of them ends in a range, or start if there is none.
func (s islands) endIn(start, end layout.Addr) layout.Addr {
	if s = s.within(start, end); len(s) > 0 {
		return min(s[len(s)-1].End, end)
	}
	return start
}

// around yields the start and the end of each run that they leave of a range.
func (s islands) around(start, end layout.Addr) iter.Seq2[layout.Addr, layout.Addr] {
	return func(yield func(start, end layout.Addr) bool) {
		at := start
		for _, island := range s.within(start, end) {
			if at < island.Top && !yield(at, island.Top) {
				return
			}
			at = island.End
		}
		if at < end {
			yield(at, end)
		}
	}
}

// SetIslands ends a scavenge that has left some young arrays in place, which are sorted by address.
func (h *Heap) SetIslands(arrays []layout.Ref) {
	var list islands
	for _, r := range arrays {
		start := h.Mem.Object(r)
		list = append(list, Buffer{start, start + layout.Addr(h.Mem.SizeOf(r))})
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.islands = list
}

// IslandBytes returns the size of all the islands.
func (h *Heap) IslandBytes() uint64 { return uint64(h.islands.bytesIn(h.Old.End, h.youngEnd)) }

// IsIsland reports whether an island starts at an address.
func (h *Heap) IsIsland(a layout.Addr) bool {
	found := h.islands.within(a, a+1)
	return len(found) > 0 && found[0].Top == a
}

// HasIslandsOutside reports whether any lie outside a range of the young generation, if only in part.
func (h *Heap) HasIslandsOutside(start, end layout.Addr) bool {
	return uint64(h.islands.bytesIn(start, end)) < h.IslandBytes()
}

// edenLimitFor returns the limit below which eden has size bytes beside its islands, as far as its addresses go.
func (h *Heap) edenLimitFor(size layout.Addr) layout.Addr {
	if size == 0 {
		return h.Eden.Start
	}
	for start, end := range h.islands.around(h.Eden.Start, h.Eden.End) {
		if size <= end-start {
			return start + size
		}
		size -= end - start
	}
	return h.Eden.End
}

// vacate gives back the pages of a young space from keep on that no island has. It returns the end of the last
// island or keep, from which the space can be zeroed and uncommitted.
func (h *Heap) vacate(s *Space, keep layout.Addr) layout.Addr {
	last := h.islands.endIn(keep, s.End)
	for start, end := range h.islands.around(keep, last) {
		addrspace.Discard(start, end)
	}
	return last
}

// uncommitAroundIslands uncommits the pages of a range that no island has, and reports whether it could.
func (h *Heap) uncommitAroundIslands(start, end layout.Addr) bool {
	page := layout.Addr(os.Getpagesize())
	ok := true
	for from, to := range h.islands.around(start, end) {
		if from, to = layout.AlignUp(from, page), to&^(page-1); from < to {
			ok = addrspace.Between(from, to).Uncommit() && ok
		}
	}
	return ok
}

// canSettleIslands reports whether the system would commit what settleIslands needs if the old space ended at oldEnd.
func (h *Heap) canSettleIslands(oldEnd layout.Addr) bool {
	if len(h.islands) == 0 {
		return true
	}
	start := oldEnd
	if h.islands[0].Top < oldEnd {
		start = h.Old.Top
	}
	size := h.islands.endIn(start, h.youngEnd) - start
	return (addrspace.ForProgram + addrspace.Headroom(size+size>>layout.CardShift*tableBytes)).IsLeft()
}

// settleIslands follows a change of the division, and commits each space up to its last island. Those that now lie
// below Old.End become old objects, with gaps beneath them.
func (h *Heap) settleIslands() {
	if len(h.islands) == 0 {
		return
	}
	committed := h.commitOld(h.islands.endIn(h.Old.Top, h.Old.End), addrspace.ForVM)
	for _, s := range h.youngSpaces() {
		committed = committed && s.area.Grow(h.islands.endIn(s.Start, s.End), addrspace.ForVM)
	}
	if !committed {
		panic(exhausted("the heap"))
	}
	page := layout.Addr(os.Getpagesize()) // the rest of an island's last page is dirty too
	h.edenDirty = layout.AlignUp(h.islands.endIn(h.Eden.Start, h.Eden.End), page)
	for len(h.islands) > 0 && h.islands[0].Top < h.Old.End {
		gap := h.adoptIsland()
		h.FreeGap(gap)
		h.oldDirty = max(h.oldDirty, layout.AlignUp(h.Old.Top, page))
	}
}

// adoptIsland raises the old space's top past the first island, and returns the gap that this leaves.
func (h *Heap) adoptIsland() (gap Buffer) {
	h.mu.Lock()
	defer h.mu.Unlock()
	island := h.islands[0]
	h.islands = h.islands[1:]
	gap = Buffer{h.Old.Top, island.Top}
	h.Cover(island.Top, island.End)
	h.Old.Top, h.settledTop = island.End, island.End
	h.Occupied += uint64(island.Room())
	return gap
}
