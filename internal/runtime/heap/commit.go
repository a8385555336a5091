package heap

import (
	"fmt"

	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/runtime/layout"
)

// This file commits the spaces as they grow. A collection must not fail, so before the program may fill eden,
// the old space and its tables are committed for all that could be promoted from there. If the system refuses,
// eden shrinks. If it refuses the least eden, the heap is full.

const (
	// hugePage is the size of a transparent huge page, and the alignment of the heap's spaces.
	hugePage = 2 << 20

	oldUnit   = 2 * hugePage
	tableUnit = 256 << 10
	// sideTableBytes is what Covering, Destinations and Marks have for each card, and tableBytes adds the card table.
	sideTableBytes = 2*layout.RefSize + 8
	tableBytes     = 1 + sideTableBytes

	// FirstEden is the size that eden starts with, and LeastEden the smallest that is worth running with.
	FirstEden = 4 << 20
	LeastEden = 512 << 10

	// firstOld is committed at the start. It takes a snapshot's objects and the first eden's, and never shrinks.
	firstOld = 16 << 20
)

// An oldTable has an entry for each card of the old space.
type oldTable struct {
	*addrspace.Area
	first     layout.Addr // the entry of the first of those cards
	entrySize layout.Addr
}

// exhausted returns the panic of a request that cannot wait for a collection, and that the system has refused.
func exhausted(purpose string) error {
	return fmt.Errorf("%w: %w", ErrExhausted, addrspace.Refusal(purpose))
}

// commitFirst commits what a small program needs, and reports false if that is refused.
func (h *Heap) commitFirst() bool {
	h.makeTables()
	h.adviseHugePages()

	cardsStart := h.Mem.Card(h.Old.End)
	cardsEnd := h.Mem.Card(h.youngEnd) + 1 // a copy may mark one too many
	youngCards := addrspace.NewArea(cardsStart, cardsEnd, tableUnit)
	return youngCards.Grow(cardsEnd, addrspace.ForVM) &&
		h.commitOld(h.Old.Start+firstOld, addrspace.ForVM) &&
		h.resizeEden(FirstEden, 0, addrspace.ForVM)
}

func (h *Heap) makeTables() {
	const firstCard = layout.HeapStart >> layout.CardShift
	table := func(start, first, entrySize layout.Addr) oldTable {
		limit := first + entrySize*layout.Addr(len(h.Marks)-firstCard)
		return oldTable{addrspace.NewArea(start, limit, tableUnit), first, entrySize}
	}
	covering := layout.AddrOf(&h.Covering[0])
	destinations := layout.AddrOf(&h.Destinations[firstCard])
	marks := layout.AddrOf(&h.Marks[firstCard])
	h.tables = [...]oldTable{
		table(h.Mem.At(layout.CardsStart), h.Mem.Card(h.Old.Start), 1), // stores to static fields mark the cards below
		table(covering, covering, layout.RefSize),
		table(destinations, destinations, layout.RefSize),
		table(marks, marks, 8),
	}
}

// adviseHugePages leaves the first pages of each space small, since a small program touches few of them.
func (h *Heap) adviseHugePages() {
	smallPagesEnd := h.Old.Start + 2*hugePage
	addrspace.Between(layout.Addr(h.Mem), smallPagesEnd).Advise(addrspace.SmallPages)
	addrspace.Between(smallPagesEnd, h.Old.End).Advise(addrspace.HugePages)
	addrspace.Between(h.Eden.Start+edenHead, h.Eden.End).Advise(addrspace.HugePages)
	h.Old.area.Advice, h.Eden.area.Advice = addrspace.HugePages, addrspace.HugePages
}

// commitOld commits the old space up to end, and its tables, and reports whether it could.
func (h *Heap) commitOld(end layout.Addr, headroom addrspace.Headroom) bool {
	end = min(end, h.Old.End)
	if headroom != addrspace.ForVM && end > h.Old.area.End() {
		newCards := (end - h.Old.area.End()) >> layout.CardShift
		headroom += addrspace.Headroom(newCards * tableBytes)
	}
	if !h.Old.area.Grow(end, headroom) {
		return false
	}
	cards := (end-h.Old.Start)>>layout.CardShift + 2
	for _, table := range h.tables {
		if !table.Grow(table.first+cards*table.entrySize, addrspace.ForVM) {
			return false
		}
	}
	return true
}

// promotable returns how far the next young collection can raise the old space's top, with the gaps that
// copiers leave: under a fifth of each buffer, and their last ones.
func (h *Heap) promotable() layout.Addr {
	const lastBuffers = 2 << 20
	young := h.EdenLimit - h.Eden.Start + layout.Addr(h.Survivors[0].Used())
	young += layout.Addr(h.IslandBytes()) - h.islands.bytesIn(h.Eden.Start, h.EdenLimit)
	return young + young/4 + lastBuffers
}

// canPromoteAbove reports whether the old space has the addresses for size bytes more at its top, and for the next
// young collection.
func (h *Heap) canPromoteAbove(size uint64) bool {
	return h.Old.Top+layout.Addr(size)+h.promotable() <= h.Old.End
}

// commitTop commits the old space for size bytes more at its top, and for the next young collection.
func (h *Heap) commitTop(size uint64, headroom addrspace.Headroom) bool {
	return h.commitOld(h.Old.Top+layout.Addr(size)+h.promotable(), headroom)
}

// EmptyEden ends a collection. Eden is to hold size bytes, and gives back what lies beyond. It holds fewer if
// there is no memory for those and for a large object in the old space. The result is false if that is not enough.
func (h *Heap) EmptyEden(size, large uint64) (fits bool) {
	h.edenDirty = max(h.edenDirty, h.Eden.Top)
	h.Eden.Top = h.Eden.Start
	h.overdue.Store(false)
	h.allocators.Store(0)
	h.starved = false
	if h.fitEden(size, large) {
		return true
	}
	if large > 0 && h.fitEden(size, 0) {
		return false
	}
	h.starved = true
	if !h.resizeEden(min(size, LeastEden), 0, addrspace.ForRecovery) {
		h.setEdenLimit(h.Eden.Start)
	}
	return false
}

// fitEden halves eden from size on until the system grants it, and reports false if it never does.
func (h *Heap) fitEden(size, large uint64) bool {
	for !h.resizeEden(size, large, addrspace.ForProgram) {
		if size <= LeastEden {
			return false
		}
		size = max(size/2, LeastEden)
	}
	return true
}

// resizeEden sets the limit of an empty eden, and reports whether the memory for that is committed.
func (h *Heap) resizeEden(size, large uint64, headroom addrspace.Headroom) bool {
	h.setEdenLimit(h.edenLimitFor(edenSize(size)))
	kept := h.vacate(&h.Eden, h.EdenLimit)
	h.edenDirty = release(kept, h.edenDirty)
	h.Eden.area.Shrink(kept)
	return h.canPromoteAbove(0) && h.Eden.area.Grow(h.EdenLimit, headroom) && h.commitTop(large, headroom)
}

// edenSize rounds a size that reaches a huge page to the end of one, since the whole page is resident anyway.
func edenSize(size uint64) layout.Addr {
	if size < 2*hugePage {
		return layout.Addr(size) &^ (layout.ObjectAlign - 1)
	}
	return edenHead + layout.Addr(size)&^(hugePage-1)
}

// PrepareSurvivors commits up to size bytes of the empty survivor space, and returns how far it may be filled.
func (h *Heap) PrepareSurvivors(size uint64) layout.Addr {
	s := &h.Survivors[1]
	end := min(s.End, s.Start+min(layout.Addr(size), h.EdenLimit-h.Eden.Start))
	s.area.Shrink(h.vacate(s, end))
	s.area.Grow(end, addrspace.ForProgram) // what does not fit is promoted
	return min(end, s.area.End())
}

// ResetOld follows a marking that found live bytes, all below top. It forgets the holes, and gives back
// what lies beyond both top and the first keep bytes.
func (h *Heap) ResetOld(top layout.Addr, live, keep uint64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	keptEnd := max(top, h.Old.Start+layout.Addr(keep), h.mapped)
	h.oldDirty = release(keptEnd, max(h.oldDirty, h.Old.Top))
	h.gaps = min(h.gaps, h.Old.Used()-h.Occupied, uint64(top-h.Old.Start)-live) // some may have been filled
	h.Old.Top, h.settledTop = top, top
	h.Occupied, h.refused = live, 0
	h.holes.forget()
	h.uncommitOld()
}

func (h *Heap) uncommitOld() {
	h.Old.area.Shrink(max(h.oldDirty, h.Old.Top+h.promotable(), h.mapped, h.Old.Start+firstOld))
}

// ClearMarks zeroes Marks, and gives back its memory.
func (h *Heap) ClearMarks() {
	marks := h.tables[len(h.tables)-1]
	addrspace.Zero(marks.first, marks.End())
}

// Resident estimates the memory that the old space and eden have touched.
func (h *Heap) Resident() uint64 {
	old := max(h.oldDirty, h.Old.Top) - h.Old.Start - layout.Addr(h.Old.Used()-h.Extent())
	eden := max(h.edenDirty, h.Eden.Top) - h.Eden.Start
	return uint64(old + eden)
}

// ReleaseUnused gives back all the memory that holds no object. Only islands are young.
func (h *Heap) ReleaseUnused() {
	h.oldDirty = release(max(h.Old.Top, h.mapped), h.oldDirty)
	h.edenDirty = release(h.vacate(&h.Eden, h.Eden.Start), h.edenDirty)
	h.uncommitOld()
	for _, survivor := range h.Survivors {
		survivor.area.Shrink(h.vacate(&survivor, survivor.Start))
	}
}

// HugePageIn returns the first byte of a huge page that starts within size bytes, if one does.
func HugePageIn(start layout.Addr, size int) (first addrspace.Region, ok bool) {
	page := layout.AlignUp(start, hugePage)
	return addrspace.Region{Start: page, Size: 1}, page < start+layout.Addr(size)
}

// release zeroes the huge pages between keep and dirty, and returns the new end of the dirty memory.
func release(keep, dirty layout.Addr) layout.Addr {
	keep = layout.AlignUp(keep, hugePage)
	if keep < dirty {
		addrspace.Zero(keep, dirty)
		return keep
	}
	return dirty
}
