package heap

import (
	"math/bits"

	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/runtime/layout"
)

// A Promoter is the promotion buffer (PLAB) of one copier of a young collection, with the holes that it refills from.
// The memory is not zero, and the old space cannot be walked until every promoter has retired.
type Promoter struct {
	Buffer
	holes FreeLists
	taken layout.Addr // the bytes of its buffers so far
}

// Refill gives p a buffer with room for size bytes. The narrowest holes go first, which saves the others for
// large objects.
func (h *Heap) Refill(p *Promoter, size layout.Addr) {
	h.putBack(p)
	var narrow bool
	p.Buffer, narrow = h.takeNarrow(&p.holes, size)
	if !narrow {
		// A larger object gets just its size, which bounds the gaps that a collection leaves.
		if size <= wideHole/8 {
			size = wideHole
		}
		p.Buffer = h.takeWide(size)
	}
	p.taken += p.Room()
}

// RetirePromoter ends p's part in a collection.
func (h *Heap) RetirePromoter(p *Promoter) {
	h.putBack(p)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.share(&p.holes)
	h.Occupied += uint64(p.taken)
	*p = Promoter{}
}

// putBack gives up the rest of p's buffer. At the top that leaves no hole, so neither does a copier that works alone.
func (h *Heap) putBack(p *Promoter) {
	p.taken -= p.Room()
	if p.Room() == 0 {
		return
	}
	if p.End < h.settledTop || !h.lowerTop(p.Buffer) {
		h.addNarrow(&p.holes, p.Top, p.End)
	}
}

func (h *Heap) lowerTop(rest Buffer) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if rest.End != h.Old.Top {
		return false
	}
	h.oldDirty = max(h.oldDirty, h.Old.Top)
	h.Old.Top = rest.Top
	return true
}

// takeNarrow returns a hole of at least size bytes from the lowest bin that it can.
func (h *Heap) takeNarrow(s *FreeLists, size layout.Addr) (hole Buffer, ok bool) {
	const maxMisfits = 2
	lowest := binOf(max(size, minHole))
	candidates := (s.nonEmpty | h.holes.nonEmpty.Load()) >> lowest << lowest
	for misfits := 0; candidates != 0; {
		bin := bits.TrailingZeros64(candidates)
		if s.first[bin] == 0 && !h.borrow(s, bin) {
			candidates &^= 1 << bin
			continue
		}
		hole = h.pop(s, bin)
		if hole.Room() >= size {
			return hole, true
		}
		// Only the lowest bin has holes that are too narrow, and bin 0, whose holes have one size, has none.
		// They move down, so that they do not hide the others.
		h.push(s, bin-1, hole.Top)
		misfits++
		if misfits == maxMisfits {
			candidates &^= 1 << bin
		}
	}
	return Buffer{}, false
}

// takeWide returns size bytes, or up to wideHole more, of a wide hole or from the top.
func (h *Heap) takeWide(size layout.Addr) Buffer {
	h.mu.Lock()
	defer h.mu.Unlock()
	if i := h.holes.wide.fitting(size); i >= 0 {
		cut, rest := h.cutHole(i, size)
		return Buffer{rest.Top, cut.End}
	}
	h.Old.Top += size
	if h.Old.Top > h.Old.End {
		panic("the old space's reservation cannot take what a young collection promotes")
	}
	if !h.commitOld(h.Old.Top, addrspace.ForVM) { // which has been done ahead, unless there are very many copiers
		panic(exhausted("the heap"))
	}
	return Buffer{h.Old.Top - size, h.Old.Top}
}
