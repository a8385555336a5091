package heap

import (
	"sync/atomic"

	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/runtime/layout"
)

// Overdue reports whether an allocation has gone past a limit since the last collection.
func (h *Heap) Overdue() bool { return h.overdue.Load() }

// Allocate returns size zeroed bytes for thread t, or null if that needs a collection first.
// The caller writes the header before its next safepoint.
func (h *Heap) Allocate(t *layout.Thread, size uint64) layout.Ref {
	words := size >> layout.RefShift
	if top := t.AllocTop; top+words <= t.AllocEnd {
		t.AllocTop += words
		return layout.Ref(top)
	}
	if size > layout.AllocBufferSize/4 || h.IsLarge(size) { // not worth giving up the rest of the TLAB
		return h.zeroed(h.AllocateUncleared(t, size))
	}
	if t.AllocTop+words > t.ClaimEnd && !h.claim(t, size) {
		return 0
	}
	h.extendTLAB(t)
	t.AllocTop += words
	return layout.Ref(t.AllocTop - words)
}

// claim gives a thread a new run of eden for an object of some size, and an empty TLAB at its start.
//
// Claims grow with use, so that thousands of threads that allocate little do not fill eden. A busy thread's is many
// TLABs long, since its code prefetches one TLAB ahead, and would take cache lines from a thread that worked there.
func (h *Heap) claim(t *layout.Thread, size uint64) bool {
	eden := uint64(h.EdenLimit - h.Eden.Start)
	largest := layout.AllocBufferSize * min(max(eden/claimsInEden/layout.AllocBufferSize, 1), tlabsInClaim)
	grown := t.ClaimSize + min(t.ClaimSize, layout.AllocBufferSize)
	t.ClaimSize = min(max(grown, firstTLAB, 4*size), largest)
	run := h.takeEden(size, t.ClaimSize)
	if run.Room() == 0 {
		return false
	}
	if t.AllocEnd == 0 {
		h.allocators.Add(1)
	}
	start := uint64(h.Mem.RefAt(run.Top))
	t.Taken = AllocatedBy(t)
	t.AllocTop, t.AllocEnd = start, start
	t.ClaimEnd = uint64(h.Mem.RefAt(run.End))
	return true
}

// extendTLAB zeroes the next piece of a thread's claim, and adds it to the TLAB.
func (h *Heap) extendTLAB(t *layout.Thread) {
	words := min(t.ClaimEnd-t.AllocEnd, layout.AllocBufferSize>>layout.RefShift)
	start, size := h.Mem.Object(layout.Ref(t.AllocEnd)), words<<layout.RefShift
	h.zeroed(h.uncleared(start, min(start+layout.Addr(size), h.edenDirty)))
	t.AllocEnd += words
	t.Taken += size
}

// AllocateUncleared is Allocate outside the TLAB, and leaves it to the caller to clear the first dirty bytes.
func (h *Heap) AllocateUncleared(t *layout.Thread, size uint64) (r layout.Ref, dirty int) {
	if h.IsLarge(size) {
		r, dirty = h.allocateOutsideEden(size)
	} else if run := h.takeEden(size, size); run.Room() > 0 {
		r, dirty = h.uncleared(run.Top, min(run.End, h.edenDirty))
	}
	if r != 0 {
		t.Taken += size
	}
	return r, dirty
}

// allocateOutsideEden is for an object that IsLarge. Compiled code takes one below largeObject for young, and stores
// into it with no barrier until the next safepoint, so that starts with dirty cards.
func (h *Heap) allocateOutsideEden(size uint64) (r layout.Ref, dirty int) {
	r, dirty = h.allocateOld(size, false)
	if r != 0 && size < largeObject {
		h.MarkCards(h.Mem.Object(r), int(size))
	}
	return r, dirty
}

// MarkCards is the write barrier for size bytes of references copied to start.
func (h *Heap) MarkCards(start layout.Addr, size int) {
	if size == 0 || start >= h.Old.End {
		return
	}
	last := start + layout.Addr(size) - 1
	for ; start < last; start += 1 << layout.CardShift {
		h.Mem.MarkCard(start)
	}
	h.Mem.MarkCard(last)
}

// AllocatedBy returns the bytes of the objects that a thread has made.
func AllocatedBy(t *layout.Thread) uint64 { return t.Taken - (t.AllocEnd-t.AllocTop)<<layout.RefShift }

// Allocators returns how many threads have allocated in eden since the last collection.
func (h *Heap) Allocators() int { return int(h.allocators.Load()) }

// Retire takes away a thread's TLAB and claim at a collection. Its next claim is smaller.
func Retire(t *layout.Thread) {
	if t.AllocEnd != 0 {
		t.Taken = AllocatedBy(t)
		t.AllocTop, t.AllocEnd, t.ClaimEnd = 0, 0, 0
		t.ClaimSize = t.ClaimSize / 4 &^ (layout.ObjectAlign - 1)
	}
}

// IsLarge reports whether an object of that size starts its life in the old space.
func (h *Heap) IsLarge(size uint64) bool { return size >= h.leastLarge }

// setEdenLimit also decides what is large: an array that would take much of eden's longest run, and anything that
// fits between none of its islands.
func (h *Heap) setEdenLimit(limit layout.Addr) {
	var longest uint64
	for start, end := range h.islands.around(h.Eden.Start, limit) {
		longest = max(longest, uint64(end-start))
	}
	h.EdenLimit = limit
	h.leastLarge = max(largeObject, min(longest/4, hugeObject))
	if longest < uint64(limit-h.Eden.Start) {
		h.leastLarge = min(h.leastLarge, longest+1)
	}
}

// AllocateOld returns size zeroed bytes in the old space, past its limit if need be.
func (h *Heap) AllocateOld(size uint64) layout.Ref { return h.zeroed(h.allocateOld(size, true)) }

// Overflow is AllocateOld for an object that Allocate refused.
func (h *Heap) Overflow(size uint64) layout.Ref {
	h.overdue.Store(true)
	return h.AllocateOld(size)
}

// takeEden returns from least to most bytes of eden, or none. It skips the runs between islands that are too short.
func (h *Heap) takeEden(least, most uint64) Buffer {
	top := h.Eden.sharedTop()
	for {
		before := atomic.LoadUintptr(top)
		run := h.nextRun(layout.Addr(before), layout.Addr(least))
		if run.Room() == 0 {
			return run
		}
		run.End = min(run.End, run.Top+layout.Addr(most))
		if atomic.CompareAndSwapUintptr(top, before, uintptr(run.End)) {
			return run
		}
	}
}

// nextRun returns the first free run of eden from top on that has size bytes, or none.
func (h *Heap) nextRun(top, size layout.Addr) Buffer {
	for start, end := range h.islands.around(top, h.EdenLimit) {
		if end-start >= size {
			return Buffer{start, end}
		}
	}
	return Buffer{}
}

// HasRoom reports whether the old space can take size bytes more within its limits.
func (h *Heap) HasRoom(size uint64) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	_, ok := h.findRoom(size)
	return ok && !h.starved
}

// HasHole reports whether a large object fits below the old space's top.
func (h *Heap) HasHole(size uint64) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.holes.wide.fitting(layout.Addr(size)) >= 0
}

// findRoom returns the wide hole for a large object, or -1 for the top, which it commits if that is within the limits.
func (h *Heap) findRoom(size uint64) (hole int, withinLimits bool) {
	hole = -1
	if size >= largeObject || size > 0 && h.gaps > 0 {
		hole = h.holes.wide.fitting(layout.Addr(size))
	}
	switch {
	case h.Occupied+size > min(h.OldLimit, h.OldReach):
		return hole, false
	case hole >= 0:
		return hole, h.Extent() <= h.OldReach
	case h.Old.Used()-h.gaps+size > h.OldReach, size > 0 && h.Old.Used()+size > h.reach():
		return hole, false
	}
	return hole, h.commitTop(size, addrspace.ForProgram)
}

func (h *Heap) allocateOld(size uint64, force bool) (layout.Ref, int) {
	room, dirty := h.takeOld(size, force)
	if room.Room() == 0 {
		return 0, 0
	}
	h.Cover(room.Top, room.End)
	return h.uncleared(room.Top, min(room.End, dirty))
}

// takeOld returns size bytes or none, and an address from which they are zero.
func (h *Heap) takeOld(size uint64, force bool) (room Buffer, dirty layout.Addr) {
	h.mu.Lock()
	defer h.mu.Unlock()
	hole, ok := h.findRoom(size)
	if !ok {
		if !force {
			return Buffer{}, 0
		}
		h.overdue.Store(true)
	}
	if hole >= 0 {
		room, rest := h.cutHole(hole, layout.Addr(size))
		var s FreeLists
		h.addNarrow(&s, rest.Top, rest.End)
		h.share(&s)
		h.Occupied += size
		return room, room.End
	}
	if h.Extent()+size > h.Max+oldSlack || !h.canPromoteAbove(size) {
		panic(ErrExhausted)
	}
	if !h.commitTop(size, addrspace.ForVM) {
		panic(exhausted("the heap"))
	}
	room = Buffer{h.Old.Top, h.Old.Top + layout.Addr(size)}
	h.Old.Top = room.End
	h.Occupied += size
	return room, h.oldDirty
}

func (h *Heap) uncleared(start, dirtyEnd layout.Addr) (r layout.Ref, dirty int) {
	return h.Mem.RefAt(start), int(max(dirtyEnd, start) - start)
}

func (h *Heap) zeroed(r layout.Ref, dirty int) layout.Ref {
	if dirty > 0 {
		clear(h.Mem.Object(r).Bytes(dirty))
	}
	return r
}

// Cover records the object from start to end of the old space in Covering.
func (h *Heap) Cover(start, end layout.Addr) {
	const cardSize = 1 << layout.CardShift
	for at := layout.AlignUp(start, cardSize); at < end; at += cardSize {
		h.Covering[(at-h.Old.Start)>>layout.CardShift] = h.Mem.RefAt(start)
	}
}
