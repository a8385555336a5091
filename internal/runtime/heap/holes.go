package heap

import (
	"math/bits"
	"sync/atomic"

	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/runtime/layout"
)

// A hole is unused memory below the old space's top. It holds a filler, so that the space stays walkable.
// Narrow holes are chained through their fillers, in four bins for each doubling of size. Wide ones are listed.
const (
	holeShift = 5
	leastHole = 1 << holeShift
	wideShift = 16
	wideHole  = 1 << wideShift
	bins      = 4 * (wideShift + 1 - holeShift) // up to twice wideHole, which bounds what is left of a buffer

	// WidestHole is the most that one filler stands for.
	WidestHole = 1 << 30

	fillerBase = 12 // the offset of a filler array's first element, which links the chain
)

func binOf(size layout.Addr) int {
	power := bits.Len64(uint64(size)) - 1
	return 4*(power-holeShift) + int(size>>(power-2))&3
}

// Buffer is memory that is filled from Top to End.
type Buffer struct{ Top, End layout.Addr }

// Room returns the bytes that are left.
func (b *Buffer) Room() layout.Addr { return b.End - b.Top }

// holes are those that anyone may take, under the heap's lock.
type holes struct {
	chains [bins][]layout.Ref
	some   atomic.Uint64 // the bins that have a chain
	wide   wideHoles
}

func (s *holes) forget() {
	s.chains, s.wide = [bins][]layout.Ref{}, wideHoles{}
	s.some.Store(0)
}

// cutHole takes size bytes from the end of wide hole i, where Covering stays right for the rest.
// It also returns the rest if that is no longer wide, and is the caller's to use or to pass on.
func (h *Heap) cutHole(i int, size layout.Addr) (cut, rest Buffer) {
	hole := &h.holes.wide.list[i]
	cut, hole.End = Buffer{hole.End - size, hole.End}, hole.End-size
	if hole.Room() >= wideHole {
		h.Fill(hole.Top, hole.End)
		return cut, Buffer{cut.Top, cut.Top}
	}
	rest, *hole = *hole, Buffer{}
	return cut, rest
}

// fillers are the classes of the objects that stand in gaps.
type fillers struct{ word, array layout.Offset }

// MakeFillers must precede the first collection.
func (h *Heap) MakeFillers() {
	h.fillers = fillers{h.Meta.Alloc(int(layout.VTableOffset)), h.Meta.Alloc(int(layout.VTableOffset))}
	h.Mem.Class(h.fillers.word).Size = layout.HeaderSize
	*h.Mem.Class(h.fillers.array) = layout.Class{Size: fillerBase, Shape: layout.PrimitiveArray, ElemShift: 2}
}

// IsFiller reports whether r stands in a gap.
func (h *Heap) IsFiller(r layout.Ref) bool {
	class := h.Mem.ClassOf(r)
	return class == h.fillers.word || class == h.fillers.array
}

// Fill makes a gap walkable.
func (h *Heap) Fill(start, end layout.Addr) {
	switch size := end - start; {
	case size == layout.HeaderSize:
		*start.Uint64() = uint64(h.fillers.word) << 32
	case size > 0:
		*start.Uint64() = uint64(h.fillers.array) << 32
		*(start + layout.LengthOffset).Uint32() = uint32((size - fillerBase) / 4)
	}
}

// A Stock is narrow holes that one goroutine has to itself. The zero value is empty.
type Stock struct {
	first [bins]layout.Ref
	some  uint64
}

// Free makes a hole of dead memory in the old space, and returns how much of it can be used again.
// A narrow hole goes to s.
func (h *Heap) Free(s *Stock, start, end layout.Addr) uint64 {
	if end-start < wideHole {
		return h.stock(s, start, end)
	}
	h.Fill(start, end)
	h.Cover(start, end)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.holes.wide.list = append(h.holes.wide.list, Buffer{start, end})
	return uint64(end - start)
}

func (h *Heap) stock(s *Stock, start, end layout.Addr) uint64 {
	h.Fill(start, end)
	h.Cover(start, end)
	if end-start < leastHole {
		return 0
	}
	h.push(s, binOf(end-start), start)
	return uint64(end - start)
}

func (h *Heap) push(s *Stock, bin int, hole layout.Addr) {
	*(hole + fillerBase).Ref(), s.first[bin] = s.first[bin], h.Mem.RefAt(hole)
	s.some |= 1 << bin
}

// Share empties s for anyone to use.
func (h *Heap) Share(s *Stock) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.share(s)
}

func (h *Heap) share(s *Stock) {
	for some := s.some; some != 0; some &= some - 1 {
		bin := bits.TrailingZeros64(some)
		h.holes.chains[bin] = append(h.holes.chains[bin], s.first[bin])
	}
	h.holes.some.Or(s.some)
	*s = Stock{}
}

// borrow moves a shared chain to an empty bin of s, and reports whether there was one.
func (h *Heap) borrow(s *Stock, bin int) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	chains := h.holes.chains[bin]
	if len(chains) == 0 {
		return false
	}
	if len(chains) == 1 {
		h.holes.some.And(^uint64(1 << bin))
	}
	s.first[bin], h.holes.chains[bin] = chains[0], chains[1:]
	s.some |= 1 << bin
	return true
}

// A Promoter finds room in the old space for one copier of a young collection. The memory is not zero,
// and the old space cannot be walked until every promoter has retired.
type Promoter struct {
	Buffer
	stock Stock
	taken layout.Addr
}

// Refill gives p a buffer with room for size bytes. The narrowest holes go first, which saves the others for large objects.
func (h *Heap) Refill(p *Promoter, size layout.Addr) {
	h.putBack(p)
	var narrow bool
	p.Buffer, narrow = h.takeNarrow(&p.stock, size)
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
	h.share(&p.stock)
	h.Occupied += uint64(p.taken)
	*p = Promoter{}
}

// putBack gives up the rest of p's buffer. At the top that leaves no hole, so neither does a copier that works alone.
func (h *Heap) putBack(p *Promoter) {
	p.taken -= p.Room()
	if p.Room() > 0 && (p.End < h.settledTop || !h.lowerTop(p.Buffer)) {
		h.stock(&p.stock, p.Top, p.End)
	}
}

func (h *Heap) lowerTop(rest Buffer) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if rest.End != h.Old.Top {
		return false
	}
	h.oldDirty, h.Old.Top = max(h.oldDirty, h.Old.Top), rest.Top
	return true
}

func (h *Heap) takeNarrow(s *Stock, size layout.Addr) (hole Buffer, ok bool) {
	least, misfits := binOf(max(size, leastHole)), 0
	for some := (s.some | h.holes.some.Load()) >> least << least; some != 0; {
		bin := bits.TrailingZeros64(some)
		if s.first[bin] == 0 && !h.borrow(s, bin) {
			some &= some - 1
			continue
		}
		start := h.Mem.Object(s.first[bin])
		hole = Buffer{start, start + fillerBase + 4*layout.Addr(h.Mem.Length(s.first[bin]))}
		s.first[bin] = *(start + fillerBase).Ref()
		if s.first[bin] == 0 {
			s.some &^= 1 << bin
		}
		if hole.Room() >= size {
			return hole, true
		}
		// Only the least bin has holes that are too narrow, and the first, whose holes have one size, has none.
		// They move down, so that they do not hide the others.
		h.push(s, bin-1, start)
		misfits++
		if misfits == 2 {
			some &= some - 1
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

// Discard gives the system the whole huge pages of dead memory, and returns their size.
func Discard(start, end layout.Addr) uint64 {
	start, end = layout.AlignUp(start, hugePage), end&^(hugePage-1)
	if start >= end {
		return 0
	}
	addrspace.Zero(start, end)
	return uint64(end - start)
}
