package heap

import (
	"math/bits"
	"sync/atomic"

	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/runtime/layout"
)

// A hole is a free block below the old space's top, which a sweep has made. It holds a filler object, so that the space
// stays walkable. Narrow holes are in segregated free lists, which are chained through the fillers, with four bins for
// each doubling of size. Wide ones are in one list by address.
const (
	holeShift = 5
	minHole   = 1 << holeShift
	wideShift = 16
	wideHole  = 1 << wideShift
	bins      = 4 * (wideShift + 1 - holeShift) // up to twice wideHole, which bounds what is left of a buffer

	// WidestHole is the most that a sweep makes one hole of.
	WidestHole = 1 << 30

	// A filler is an int array, unless it is only a header. Its first element links the free list.
	fillerBase    = 12
	fillerElement = 4
)

// binOf takes the bin from the size's highest bit and the two after it.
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
	chains   [bins][]layout.Ref
	nonEmpty atomic.Uint64 // a bit for each bin that has a chain
	wide     wideHoles
}

func (s *holes) forget() {
	s.chains, s.wide = [bins][]layout.Ref{}, wideHoles{}
	s.nonEmpty.Store(0)
}

// cutHole takes size bytes from the end of wide hole i, where Covering stays right for the rest.
// It also returns the rest if that is no longer wide, and is the caller's to use or to pass on.
func (h *Heap) cutHole(i int, size layout.Addr) (cut, rest Buffer) {
	hole := &h.holes.wide.list[i]
	cut = Buffer{hole.End - size, hole.End}
	hole.End = cut.Top
	if hole.Room() >= wideHole {
		h.Fill(hole.Top, hole.End)
		return cut, Buffer{cut.Top, cut.Top}
	}
	rest = *hole
	*hole = Buffer{}
	return cut, rest
}

// nextHole returns the slot by which a narrow hole links to the next one of its chain.
func nextHole(hole layout.Addr) *layout.Ref { return (hole + fillerBase).Ref() }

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
		*(start + layout.LengthOffset).Uint32() = uint32((size - fillerBase) / fillerElement)
	}
}

// FreeLists are narrow holes that one goroutine has to itself. The zero value is empty.
type FreeLists struct {
	first    [bins]layout.Ref
	nonEmpty uint64 // a bit for each bin
}

// Free makes a hole of dead memory in the old space, and returns how much of it can be used again.
// A narrow hole goes to s.
func (h *Heap) Free(s *FreeLists, start, end layout.Addr) uint64 {
	if end-start < wideHole {
		return h.addNarrow(s, start, end)
	}
	h.Fill(start, end)
	h.Cover(start, end)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.holes.wide.list = append(h.holes.wide.list, Buffer{start, end})
	return uint64(end - start)
}

func (h *Heap) addNarrow(s *FreeLists, start, end layout.Addr) uint64 {
	h.Fill(start, end)
	h.Cover(start, end)
	if end-start < minHole {
		return 0
	}
	h.push(s, binOf(end-start), start)
	return uint64(end - start)
}

func (h *Heap) push(s *FreeLists, bin int, hole layout.Addr) {
	*nextHole(hole) = s.first[bin]
	s.first[bin] = h.Mem.RefAt(hole)
	s.nonEmpty |= 1 << bin
}

// pop takes the first hole of a bin that has one.
func (h *Heap) pop(s *FreeLists, bin int) Buffer {
	filler := s.first[bin]
	start := h.Mem.Object(filler)
	s.first[bin] = *nextHole(start)
	if s.first[bin] == 0 {
		s.nonEmpty &^= 1 << bin
	}
	return Buffer{start, start + fillerBase + fillerElement*layout.Addr(h.Mem.Length(filler))}
}

// Share empties s for anyone to use.
func (h *Heap) Share(s *FreeLists) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.share(s)
}

func (h *Heap) share(s *FreeLists) {
	for rest := s.nonEmpty; rest != 0; rest &= rest - 1 {
		bin := bits.TrailingZeros64(rest)
		h.holes.chains[bin] = append(h.holes.chains[bin], s.first[bin])
	}
	h.holes.nonEmpty.Or(s.nonEmpty)
	*s = FreeLists{}
}

// borrow moves a shared chain to an empty bin of s, and reports whether there was one.
func (h *Heap) borrow(s *FreeLists, bin int) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	chains := h.holes.chains[bin]
	if len(chains) == 0 {
		return false
	}
	if len(chains) == 1 {
		h.holes.nonEmpty.And(^uint64(1 << bin))
	}
	s.first[bin] = chains[0]
	h.holes.chains[bin] = chains[1:]
	s.nonEmpty |= 1 << bin
	return true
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
