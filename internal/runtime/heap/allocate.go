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
	if size > layout.AllocBufferSize/4 { // not worth giving up the rest of the TLAB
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
	r, _ := h.allocateEden(t.ClaimSize)
	if r == 0 {
		return false
	}
	if t.AllocEnd == 0 {
		h.allocators.Add(1)
	}
	start := uint64(r)
	t.Taken = AllocatedBy(t)
	t.AllocTop, t.AllocEnd = start, start
	t.ClaimEnd = start + t.ClaimSize>>layout.RefShift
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
		r, dirty = h.allocateOld(size, false)
	} else {
		r, dirty = h.allocateEden(size)
	}
	if r != 0 {
		t.Taken += size
	}
	return r, dirty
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
func (h *Heap) IsLarge(size uint64) bool {
	return size >= largeObject && size >= min(uint64(h.EdenLimit-h.Eden.Start)/4, hugeObject)
}

// AllocateOld returns size zeroed bytes in the old space, past its limit if need be.
func (h *Heap) AllocateOld(size uint64) layout.Ref { return h.zeroed(h.allocateOld(size, true)) }

// Overflow is AllocateOld for an object that Allocate refused.
func (h *Heap) Overflow(size uint64) layout.Ref {
	h.overdue.Store(true)
	return h.AllocateOld(size)
}

func (h *Heap) allocateEden(size uint64) (r layout.Ref, dirty int) {
	top := h.Eden.sharedTop()
	for {
		start := layout.Addr(atomic.LoadUintptr(top))
		end := start + layout.Addr(size)
		if end > h.EdenLimit {
			return 0, 0
		}
		if atomic.CompareAndSwapUintptr(top, uintptr(start), uintptr(end)) {
			return h.uncleared(start, min(end, h.edenDirty))
		}
	}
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
	extent := h.Old.Used()
	if size >= largeObject {
		hole = h.holes.wide.fitting(layout.Addr(size))
	}
	if hole < 0 {
		extent += size
	}
	if h.Occupied+size > h.OldLimit || extent > h.reach() {
		return hole, false
	}
	return hole, hole >= 0 || h.commitTop(size, addrspace.ForProgram)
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
	if h.Old.Used()+size > h.overdraftReach() {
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
