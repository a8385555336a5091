// Package heap owns a VM's reservation: it hands out metadata, cells and objects.
//
// The old space comes first, then a survivor space, eden and the other survivor space, so the objects that
// a young collection moves are always one range. The invariants:
//   - Nothing here collects. An allocation that finds eden full can go to the old space, whose
//     reservation is larger than the heap's limit, and the next chance to collect is then taken.
//   - Memory is committed and zero when it is handed out.
//   - Each gap in the old space holds a filler, so it can be walked from any object.
package heap

import (
	"errors"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/runtime/layout"
)

const (
	// MaxSize is the largest heap that 32-bit references can reach beside everything else.
	MaxSize = 28 << 30

	maxEden     = 512 << 20
	edenHead    = 512 << 10 // lies before the first huge page, which a small program then never has to clear
	oldSlack    = 256 << 20 // for what Go code allocates between chances to collect
	firstBuffer = 512
	largeObject = 256 << 10
)

// ErrExhausted is the panic of an allocation that must not collect and has used up the reservation or the memory.
var ErrExhausted = errors.New("the VM's memory is exhausted")

// Space is a range that is filled from Start to Top. Only the collector lowers Top.
type Space struct {
	Start, Top, End layout.Addr
	area            *addrspace.Area
}

// Used returns the bytes allocated in s.
func (s *Space) Used() uint64 { return uint64(s.Top - s.Start) }

// Heap is the memory of one VM. Its exported fields change only at a safepoint, or under its lock.
type Heap struct {
	Mem layout.Memory
	Max uint64 // the most that the heap may hold

	Old, Eden Space
	// Survivors[0] holds the objects that have survived a young collection, and Survivors[1] is empty.
	Survivors [2]Space
	// EdenLimit is how far eden may be filled.
	EdenLimit layout.Addr
	// Occupied is the bytes of the old space's objects, without those that are known to be dead.
	// The collector must run before that passes OldLimit, or the space's extent passes OldReach.
	Occupied, OldLimit, OldReach uint64
	// Covering holds, for each card of the old space, the object that its first byte belongs to.
	Covering []layout.Ref
	// Marks and Places are the collector's, with an entry for each card from the base to the end of the old space.
	// Only the old space's entries are writable. They are committed with it, so that a collection cannot fail.
	Marks  []uint64
	Places []layout.Ref

	Cells Cells
	Meta  Meta

	mu        sync.Mutex
	region    addrspace.Region
	tables    [4]oldTable
	starved   bool        // the system has refused the memory for the least eden
	edenDirty layout.Addr // the memory from here to the end of eden is zero
	oldDirty  layout.Addr
	mapped    layout.Addr // the end of the old space that a snapshot's file backs, which the kernel cannot zero
	overdue   atomic.Bool

	fillers    fillers
	holes      holes
	settledTop layout.Addr // the old space's top after the last collection of it, which promoters can read without the lock
}

// New reserves the memory for a heap of at most maxSize bytes.
func New(maxSize uint64) (*Heap, error) { return NewAt(0, maxSize) }

// NewAt is New with the base that is wanted, if those addresses are free.
func NewAt(wanted layout.Memory, maxSize uint64) (*Heap, error) {
	maxSize = min(maxSize, MaxSize)
	eden := layout.Addr(layout.AlignUp(min(maxSize/3, maxEden), hugePage))
	survivor := layout.AlignUp(eden/4, hugePage)
	old := layout.Addr(layout.AlignUp(maxSize, hugePage)) + (eden+survivor)*2 + oldSlack
	cards := layout.AlignUp(int((layout.HeapStart+old)>>layout.CardShift)+2, tableUnit/4)
	size := uintptr(2*hugePage+layout.HeapStart+old+eden+2*survivor) + 16*uintptr(cards)
	region, err := addrspace.Reserve(layout.Addr(wanted), size)
	if err != nil {
		return nil, err
	}
	base := layout.AlignUp(region.Start, hugePage)
	// A stray use of null must fault, and not read zeros.
	if err := unix.Mprotect(base.Bytes(layout.GlobalsStart), unix.PROT_NONE); err != nil {
		return nil, errors.Join(err, region.Unmap())
	}
	h := &Heap{Mem: layout.Memory(base), Max: maxSize, region: region}
	next := base + layout.HeapStart
	for _, part := range [...]struct {
		space *Space
		size  layout.Addr
	}{{&h.Old, old}, {&h.Survivors[0], survivor + hugePage - edenHead}, {&h.Eden, eden + edenHead}, {&h.Survivors[1], survivor}} {
		*part.space = Space{Start: next, Top: next, End: next + part.size}
		next += part.size
	}
	h.Covering = layout.Slice[layout.Ref](next, cards)
	h.Places = layout.Slice[layout.Ref](next+4*layout.Addr(cards), cards)
	h.Marks = layout.Slice[uint64](next+8*layout.Addr(cards), cards)
	h.OldLimit, h.OldReach = maxSize, maxSize
	h.edenDirty, h.oldDirty = h.Eden.Start, h.Old.Start
	if !h.Cells.init(h.Mem) || !h.Meta.init(h.Mem) || !h.makeAreas() {
		return nil, errors.Join(addrspace.Refusal("the heap"), region.Unmap())
	}
	return h, nil
}

// Close releases the reservation.
func (h *Heap) Close() error { return h.region.Unmap() }

// Usage is the bytes that each part of the heap holds, and may hold before the next collection.
type Usage struct {
	Eden, Survivor, Old                         uint64
	EdenCapacity, SurvivorCapacity, OldCapacity uint64
}

// Used returns the bytes that objects take.
func (u Usage) Used() uint64 { return u.Eden + u.Survivor + u.Old }

// Capacity returns the present size of the heap.
func (u Usage) Capacity() uint64 { return u.EdenCapacity + u.SurvivorCapacity + u.OldCapacity }

// Usage reports how full the heap is.
func (h *Heap) Usage() Usage {
	h.mu.Lock()
	defer h.mu.Unlock()
	return Usage{
		Eden: h.Eden.Used(), Survivor: h.Survivors[0].Used(), Old: h.Occupied,
		EdenCapacity:     uint64(max(h.EdenLimit, h.Eden.Top) - h.Eden.Start),
		SurvivorCapacity: h.Survivors[0].Used(),
		OldCapacity:      max(h.OldLimit, h.Old.Used()),
	}
}

// Overdue reports whether an allocation has gone past a limit since the last collection.
func (h *Heap) Overdue() bool { return h.overdue.Load() }

// Allocate returns size zeroed bytes for thread t, or null if that needs a collection first.
// The caller writes the header before its next safepoint.
func (h *Heap) Allocate(t *layout.Thread, size uint64) layout.Ref {
	if top := t.AllocTop; top+size>>layout.RefShift <= t.AllocEnd {
		t.AllocTop += size >> layout.RefShift
		return layout.Ref(top)
	}
	if size > layout.AllocBufferSize/4 { // not worth the rest of the buffer
		var r layout.Ref
		if h.IsLarge(size) {
			r = h.allocateOld(size, false)
		} else {
			r = h.allocateEden(size)
		}
		if r != 0 {
			t.Taken += size
		}
		return r
	}
	// Buffers grow with use, so that thousands of threads that allocate little do not fill eden.
	t.BufferSize = min(max(2*t.BufferSize, firstBuffer, 4*size), layout.AllocBufferSize)
	r := h.allocateEden(t.BufferSize)
	if r != 0 {
		t.Taken = AllocatedBy(t) + t.BufferSize
		t.AllocTop, t.AllocEnd = uint64(r)+size>>layout.RefShift, uint64(r)+t.BufferSize>>layout.RefShift
	}
	return r
}

// AllocatedBy returns the bytes of the objects that a thread has made.
func AllocatedBy(t *layout.Thread) uint64 { return t.Taken - (t.AllocEnd-t.AllocTop)<<layout.RefShift }

// Retire takes away a thread's allocation buffer after a collection.
func Retire(t *layout.Thread) {
	if t.AllocEnd != 0 {
		t.Taken = AllocatedBy(t)
		t.AllocTop, t.AllocEnd, t.BufferSize = 0, 0, t.BufferSize/4&^(layout.ObjectAlign-1)
	}
}

// IsLarge reports whether an object of that size starts its life in the old space.
func (h *Heap) IsLarge(size uint64) bool {
	return size >= largeObject && size >= uint64(h.EdenLimit-h.Eden.Start)/4
}

// AllocateOld returns size zeroed bytes in the old space, past its limit if need be.
func (h *Heap) AllocateOld(size uint64) layout.Ref { return h.allocateOld(size, true) }

// Overflow is AllocateOld for an object that Allocate refused.
func (h *Heap) Overflow(size uint64) layout.Ref {
	h.overdue.Store(true)
	return h.allocateOld(size, true)
}

func (h *Heap) allocateEden(size uint64) layout.Ref {
	h.mu.Lock()
	start := h.Eden.Top
	end := start + layout.Addr(size)
	if end > h.EdenLimit {
		h.mu.Unlock()
		return 0
	}
	h.Eden.Top = end
	h.mu.Unlock()
	return h.zeroed(start, min(end, h.edenDirty))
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
	hole, extent := -1, h.Old.Used()
	if size >= largeObject {
		hole = h.holes.wide.fitting(layout.Addr(size))
	}
	if hole < 0 {
		extent += size
	}
	if h.Occupied+size > h.OldLimit || extent > h.OldReach {
		return hole, false
	}
	return hole, hole >= 0 || h.commitTop(size, addrspace.ForProgram)
}

func (h *Heap) allocateOld(size uint64, force bool) layout.Ref {
	room, dirty := h.takeOld(size, force)
	if room.Room() == 0 {
		return 0
	}
	h.Cover(room.Top, room.End)
	return h.zeroed(room.Top, min(room.End, dirty))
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
		var s Stock
		h.stock(&s, rest.Top, rest.End)
		h.share(&s)
		h.Occupied += size
		return room, room.End
	}
	// What is left must take a young generation that survives whole, and the gaps between copiers.
	if h.Old.Used()+size > h.Max+oldSlack {
		panic(ErrExhausted)
	}
	if !h.commitTop(size, addrspace.ForVM) {
		panic(exhausted("the heap"))
	}
	room = Buffer{h.Old.Top, h.Old.Top + layout.Addr(size)}
	h.Old.Top, h.Occupied = room.End, h.Occupied+size
	return room, h.oldDirty
}

func (h *Heap) zeroed(start, dirtyEnd layout.Addr) layout.Ref {
	if dirtyEnd > start {
		clear(start.Bytes(int(dirtyEnd - start)))
	}
	return h.Mem.RefAt(start)
}

// Cover records the object from start to end of the old space in Covering.
func (h *Heap) Cover(start, end layout.Addr) {
	const cardSize = 1 << layout.CardShift
	for at := layout.AlignUp(start, cardSize); at < end; at += cardSize {
		h.Covering[(at-h.Old.Start)>>layout.CardShift] = h.Mem.RefAt(start)
	}
}
