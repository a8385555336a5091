// Package heap owns a VM's reservation: it hands out metadata, cells and objects. From low addresses to high:
//
//	old space | survivor space | eden | survivor space | the old space's side tables
//
// Eden lies between the survivor spaces, so the objects that a young collection moves are always one range. The young
// generation can take addresses from the old space, as divide.go explains.
//
// A thread allocates by bumping a pointer in its thread-local allocation buffer (TLAB), which is cut from eden. An
// object that is too large for a TLAB is cut from eden itself, and a very large one from the old space.
//
// A pinned array cannot be moved. islands.go deals with a young one, and gaps.go with an old one.
//
// The invariants:
//   - Nothing here collects. An allocation that finds eden full can go to the old space, whose reservation is larger
//     than the heap's limit. The heap is then overdue, and the next chance to collect is taken.
//   - Memory is committed and zero when it is handed out, except by AllocateUncleared.
//   - Each gap in the old space holds a filler object, so it can be walked from any object.
package heap

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/runtime/layout"
)

const (
	// MaxSize is the largest heap that 32-bit references can reach beside everything else.
	MaxSize = 28 << 30

	edenHead    = 512 << 10 // lies before the first huge page, which a small program then never has to clear
	oldSlack    = 256 << 20 // for what Go code allocates between chances to collect
	firstTLAB   = 512
	largeObject = 256 << 10
	hugeObject  = 128 << 20 // one copier would hold up the others for too long

	tlabsInClaim = 16 // at most
	claimsInEden = 16 // at least, unless each is one TLAB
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

// sharedTop is Top for threads that allocate without a lock.
func (s *Space) sharedTop() *uintptr { return (*uintptr)(&s.Top) }

// Holds reports whether an address lies in the allocated part of s.
func (s *Space) Holds(a layout.Addr) bool { return s.Start <= a && a < s.Top }

// Heap is the memory of one VM. Its exported fields change only at a safepoint, or under its lock. Eden's top also
// rises by atomic instructions.
type Heap struct {
	Mem layout.Memory
	Max uint64 // the most that the heap may hold

	Old, Eden Space
	// Survivors[0] holds the objects that have survived a young collection, and Survivors[1] is empty.
	Survivors [2]Space
	// EdenLimit is how far eden may be filled.
	EdenLimit layout.Addr
	// Occupied is the bytes of the old space's objects, without those that are known to be dead.
	// The collector must run before that passes OldLimit, or the space's Extent passes OldReach.
	Occupied, OldLimit, OldReach uint64
	// Spare is the addresses that the old space has beyond that, for what the gaps beneath pinned arrays displace.
	Spare uint64
	// Covering is the block offset table: for each card of the old space, the object that its first byte belongs to.
	Covering []layout.Ref
	// Marks is the collector's mark bitmap, and Destinations its table for compaction. They have an entry for each card
	// from the base to the end of the old space. Only the old space's entries are writable. They are committed with
	// it, so that a collection cannot fail.
	Marks        []uint64
	Destinations []layout.Ref

	Cells Cells
	Meta  Meta

	mu         sync.Mutex
	region     addrspace.Region
	tables     [4]oldTable
	division   division
	refused    division    // the last that the system had no memory for, until the next marking
	youngEnd   layout.Addr // the end of the addresses that are divided
	gaps       uint64      // the bytes of the holes that do not count against the limit
	islands    islands
	leastLarge uint64      // the size from which an object starts in the old space
	starved    bool        // the system has refused the memory for the least eden
	edenDirty  layout.Addr // the memory from here to the end of eden is zero
	oldDirty   layout.Addr
	mapped     layout.Addr // the end of the old space that a snapshot's file backs, which the kernel cannot zero
	overdue    atomic.Bool
	allocators atomic.Int32 // the threads that have taken a TLAB since the last collection

	fillers    fillers
	holes      holes
	settledTop layout.Addr // the old space's top after its last collection, which promoters read without the lock
}

// New reserves the memory for a heap of at most maxSize bytes.
func New(maxSize uint64) (*Heap, error) { return NewAt(0, maxSize) }

// NewAt is New with the base that is wanted, if those addresses are free.
func NewAt(wanted layout.Memory, maxSize uint64) (*Heap, error) {
	maxSize = min(maxSize, MaxSize)
	usual := usualDivision(maxSize)
	eden, survivor := layout.Addr(usual), usual.survivor()
	spare := spareAddresses(maxSize)
	old := layout.Addr(layout.AlignUp(maxSize+spare, hugePage)) + (eden+survivor)*2 + oldSlack
	divided := old + usual.young()
	cards := layout.AlignUp(int((layout.HeapStart+divided)>>layout.CardShift)+2, tableUnit/4)
	size := uintptr(hugePage+layout.HeapStart+divided) + sideTableBytes*uintptr(cards) // with the base's alignment
	region, err := addrspace.Reserve(layout.Addr(wanted), size)
	if err != nil {
		return nil, err
	}
	base := layout.AlignUp(region.Start, hugePage)
	// A stray use of null must fault, and not read zeros.
	if err := addrspace.Between(base, base+layout.GlobalsStart).Forbid(); err != nil {
		return nil, errors.Join(err, region.Unmap())
	}
	h := &Heap{Mem: layout.Memory(base), Max: maxSize, OldLimit: maxSize, OldReach: maxSize, region: region}
	h.Old = newSpace(base+layout.HeapStart, divided, oldUnit)
	h.youngEnd, h.Spare = h.Old.End, spare
	h.placeYoung(usual)
	tables := h.youngEnd
	h.Covering = layout.Slice[layout.Ref](tables, cards)
	h.Destinations = layout.Slice[layout.Ref](tables+layout.RefSize*layout.Addr(cards), cards)
	h.Marks = layout.Slice[uint64](tables+2*layout.RefSize*layout.Addr(cards), cards)
	h.oldDirty = h.Old.Start
	if !h.Cells.init(h.Mem) || !h.Meta.init(h.Mem) || !h.commitFirst() {
		return nil, errors.Join(addrspace.Refusal("the heap"), region.Unmap())
	}
	return h, nil
}

// newSpace returns an empty space, which is committed by units.
func newSpace(start, size, unit layout.Addr) Space {
	return Space{Start: start, Top: start, End: start + size, area: addrspace.NewArea(start, start+size, unit)}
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

// Usage reports how full the heap is. The islands count as survivors, wherever they lie.
func (h *Heap) Usage() Usage {
	h.mu.Lock()
	defer h.mu.Unlock()
	edenTop := layout.Addr(atomic.LoadUintptr(h.Eden.sharedTop()))
	edenUpTo := func(end layout.Addr) uint64 {
		return uint64(end - h.Eden.Start - h.islands.bytesIn(h.Eden.Start, end))
	}
	survivors := h.Survivors[0].Used() + h.IslandBytes()
	return Usage{
		Eden: edenUpTo(edenTop), Survivor: survivors, Old: h.Occupied,
		EdenCapacity:     edenUpTo(max(h.EdenLimit, edenTop)),
		SurvivorCapacity: survivors,
		OldCapacity:      max(h.OldLimit, h.Extent()),
	}
}
