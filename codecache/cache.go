// Package codecache owns executable memory and the records of compiled methods.
//
// The cache is divided into granules of 64 bytes. An index gives, for each granule, the slot of the record of the
// code that lies there, so a return address leads to its method in two loads. 200 bytes of code, say, take four
// granules, whose four entries name one slot. The code of a boot snapshot lies in front, with a table of its own.
//
// The invariants:
//   - No page is ever mapped both writable and executable, and installed code never changes.
//   - Code is freed only after a safepoint has found no frame of it on any stack.
//   - Cache.mu guards the free space and the slots. Lookup and All take no lock, so the collector may call them:
//     a record is stored before the index names it, and the table of records grows by copying.
//   - An empty cache costs address space alone.
package codecache

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/platform/execmem"
	"github.com/moka/moka/internal/platform/rlimit"
	"github.com/moka/moka/internal/runtime/layout"
)

// Code is allocated in granules, so every entry starts a cache line.
const (
	granuleShift = 6
	granuleSize  = 1 << granuleShift
)

// MaxSize is the size of the largest cache.
const MaxSize = layout.HeapStart - layout.CodeStart

// ErrFull says that the cache has no room for a piece of code.
var ErrFull = errors.New("code cache is full")

// Cache is the code cache of one VM. Any goroutine may use it.
type Cache struct {
	text  execmem.Memory
	start layout.Addr // of text
	// owners holds, for each granule, the slot of its code in records. Slot 0 is for stubs and free space.
	owners    []uint32
	index     addrspace.Region // the addresses of owners
	committed *addrspace.Area  // the part of them that has memory
	records   atomic.Pointer[[]atomic.Pointer[Code]]

	fromSnapshot snapshotCode

	mu        sync.Mutex
	space     space
	freedTop  uint32 // no granule from here on has held code before
	slots     uint32 // the highest ever used
	freeSlots []uint32
	stubs     int
}

// New maps a cache of size bytes, or of as many as it can have, at its place in a VM's reservation.
func New(mem layout.Memory, size uint64) (*Cache, error) {
	const unit = 64 << 10
	allowed := max(unit, rlimit.FileSize.Soft()&^(unit-1))
	size = layout.AlignUp(min(size, MaxSize, allowed), unit)
	granules := int(size >> granuleShift)
	start := mem.At(layout.CodeStart)
	text, err := execmem.Map(addrspace.Region{Start: start, Size: uintptr(size)})
	if err != nil {
		return nil, err
	}
	index, err := addrspace.Reserve(0, 4*uintptr(granules))
	if err != nil {
		return nil, errors.Join(fmt.Errorf("map the code cache's index: %w", err), text.Close())
	}
	index.Advise(addrspace.SmallPages)
	c := &Cache{text: text, start: start, index: index, owners: layout.Slice[uint32](index.Start, granules)}
	c.committed = addrspace.NewArea(index.Start, index.End(), 1<<20)
	c.space.size = uint32(granules)
	records := make([]atomic.Pointer[Code], 64)
	c.records.Store(&records)
	return c, nil
}

// Close releases what the cache holds. Its addresses go with the reservation.
func (c *Cache) Close() error { return errors.Join(c.index.Unmap(), c.text.Close()) }

// AddStubs installs code that is no method and is never freed, and returns its address.
func (c *Cache) AddStubs(code []byte) (layout.Addr, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e, err := c.place(code)
	if err != nil {
		return 0, err
	}
	c.stubs++
	return c.address(e.start), nil
}

// Preload copies the code of many methods at once, and returns its address. Each starts a granule.
func (c *Cache) Preload(text []byte) (layout.Addr, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e, err := c.place(text)
	return c.address(e.start), err
}

// Add installs the machine code of a record. If that has a Start, the code is preloaded there.
func (c *Cache) Add(record *Code, code []byte) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if record.Start == 0 {
		placed, err := c.place(code)
		if err != nil {
			return err
		}
		record.Start = c.address(placed.start)
	}
	record.Size = len(code)
	record.slot = c.newSlot()
	c.recordIn(record.slot).Store(record)
	e := c.extentAt(record.Start, record.Size)
	for g := e.start; g < e.end(); g++ {
		atomic.StoreUint32(&c.owners[g], record.slot)
	}
	return nil
}

func (c *Cache) recordIn(slot uint32) *atomic.Pointer[Code] { return &(*c.records.Load())[slot] }

func granulesFor(size int) uint32 { return uint32(layout.AlignUp(size, granuleSize) >> granuleShift) }

func bytesIn(granules uint32) int { return int(granules) << granuleShift }

func (c *Cache) extentAt(start layout.Addr, size int) extent {
	return extent{uint32((start - c.start) >> granuleShift), granulesFor(size)}
}

func (c *Cache) address(granule uint32) layout.Addr {
	return c.start + layout.Addr(granule)<<granuleShift
}

// place writes code to free space. The caller holds the lock.
func (c *Cache) place(code []byte) (extent, error) {
	e, ok := c.space.allocate(granulesFor(len(code)))
	if !ok {
		return e, ErrFull
	}
	indexEnd := c.index.Start + 4*layout.Addr(e.end())
	if !c.committed.Grow(indexEnd, addrspace.ForVM) {
		c.space.free(e)
		return e, ErrFull
	}
	err := c.text.Write(bytesIn(e.start), code)
	if err == nil && e.start < c.freedTop {
		err = c.text.Rewritten(bytesIn(e.start), bytesIn(e.end()))
	}
	if err != nil {
		c.space.free(e)
	}
	return e, err
}

func (c *Cache) newSlot() uint32 {
	if n := len(c.freeSlots) - 1; n >= 0 {
		slot := c.freeSlots[n]
		c.freeSlots = c.freeSlots[:n]
		return slot
	}
	c.slots++
	if old := *c.records.Load(); int(c.slots) == len(old) {
		records := make([]atomic.Pointer[Code], 2*len(old))
		for i := range old {
			records[i].Store(old[i].Load())
		}
		c.records.Store(&records)
	}
	return c.slots
}

// Free takes back the space of code that no thread can reach.
func (c *Cache) Free(record *Code) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	record.Advance(Freed)
	e := c.extentAt(record.Start, record.Size)
	clear(c.owners[e.start:e.end()])
	c.recordIn(record.slot).Store(nil)
	c.freeSlots = append(c.freeSlots, record.slot)
	if err := execmem.AllowReuse(); err != nil {
		return err
	}
	c.freedTop = max(c.freedTop, e.end())
	run := c.space.free(e)
	return c.text.Release(bytesIn(run.start), bytesIn(run.end()))
}

// Lookup returns the compiled method that a return address leads into, or nil for a stub or any other address.
func (c *Cache) Lookup(pc layout.Addr) *Code {
	granule := (pc - 1 - c.start) >> granuleShift // a call may be the last instruction
	if granule >= layout.Addr(len(c.owners)) {
		return nil
	}
	if uint32(granule) < c.fromSnapshot.granules {
		return c.fromSnapshot.lookup(uint32(granule), c.start)
	}
	slot := atomic.LoadUint32(&c.owners[granule])
	return c.recordIn(slot).Load()
}

// All yields the compiled methods, without those of a snapshot. The loop's body may add and free code.
func (c *Cache) All(yield func(*Code) bool) {
	records := *c.records.Load()
	for i := range records {
		if code := records[i].Load(); code != nil && !yield(code) {
			return
		}
	}
}

// Usage describes a cache. Sizes are in bytes.
type Usage struct {
	Size, Used, MaxUsed uint64
	Low, Top, High      layout.Addr // its start, the end of the part in use, and its end
	Stubs, Methods      int
}

// Usage returns the cache's present figures.
func (c *Cache) Usage() Usage {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := &c.space
	return Usage{
		Size: uint64(bytesIn(s.size)), Used: uint64(bytesIn(s.used)), MaxUsed: uint64(bytesIn(s.maxUsed)),
		Low: c.address(0), Top: c.address(s.top), High: c.address(s.size),
		Stubs: c.stubs, Methods: int(c.slots) - len(c.freeSlots),
	}
}

// Refusal returns why the system lets nothing in the cache run, or nil.
func (c *Cache) Refusal() error { return c.text.Refusal() }

// MakeAnonymous moves an empty cache to pages that belong to no file, which are the only ones that perf names by a map.
func (c *Cache) MakeAnonymous() error { return c.text.MakeAnonymous() }
