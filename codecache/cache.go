// Package codecache owns executable memory and the records of compiled methods.
//
// The invariants:
//   - No page is ever mapped both writable and executable, and installed code never changes.
//   - Code is freed only after a safepoint has found no frame of it on any stack.
//   - Lookup never waits for a thread in the Java state, so the collector may call it.
//   - An empty cache costs address space alone.
package codecache

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/addrspace"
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
	text text
	// owners holds, for each granule, the slot of its code in records. Slot 0 is for stubs and free space.
	owners  []uint32
	index   addrspace.Region // of owners
	indexed *addrspace.Area  // the same
	records atomic.Pointer[[]atomic.Pointer[Code]]

	fromSnapshot snapshotCode

	mu         sync.Mutex
	space      space
	retiredTop uint32 // no granule from here on has held code before
	slots      uint32 // the highest ever used
	freeSlots  []uint32
	stubs      int
}

// New maps a cache of size bytes, or of as many as it can have, at its place in a VM's reservation.
func New(mem layout.Memory, size uint64) (*Cache, error) {
	const unit = 64 << 10
	granules := int(layout.AlignUp(min(size, MaxSize, max(unit, largestFile()&^(unit-1))), unit) >> granuleShift)
	t, err := mapText(mem.At(layout.CodeStart), granules<<granuleShift)
	if err != nil {
		return nil, err
	}
	index, err := addrspace.Reserve(0, 4*uintptr(granules))
	if err != nil {
		return nil, errors.Join(fmt.Errorf("map the code cache's index: %w", err), t.close())
	}
	index.Advise(unix.MADV_NOHUGEPAGE)
	c := &Cache{text: t, index: index, owners: layout.Slice[uint32](index.Start, granules)}
	c.indexed = addrspace.NewArea(index.Start, index.End(), 1<<20)
	c.space.size = uint32(granules)
	records := make([]atomic.Pointer[Code], 64)
	c.records.Store(&records)
	return c, nil
}

// Close releases what the cache holds. Its addresses go with the reservation.
func (c *Cache) Close() error { return errors.Join(c.index.Unmap(), c.text.close()) }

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
func (c *Cache) Add(record *Code, code []byte) (err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var e extent
	if record.Start != 0 {
		e = c.extentAt(record.Start, len(code))
	} else if e, err = c.place(code); err != nil {
		return err
	}
	record.Start, record.Size, record.slot = c.address(e.start), len(code), c.newSlot()
	(*c.records.Load())[record.slot].Store(record)
	for g := e.start; g < e.end(); g++ {
		atomic.StoreUint32(&c.owners[g], record.slot)
	}
	return nil
}

func granulesFor(size int) uint32 { return uint32(layout.AlignUp(size, granuleSize) >> granuleShift) }

func bytesIn(granules uint32) int { return int(granules) << granuleShift }

func (c *Cache) extentAt(start layout.Addr, size int) extent {
	return extent{uint32((start - c.text.start) >> granuleShift), granulesFor(size)}
}

func (c *Cache) address(granule uint32) layout.Addr {
	return c.text.start + layout.Addr(granule)<<granuleShift
}

func (c *Cache) place(code []byte) (extent, error) {
	e, ok := c.space.allocate(granulesFor(len(code)))
	if !ok {
		return e, ErrFull
	}
	if !c.indexed.Grow(c.index.Start+4*layout.Addr(e.end()), addrspace.ForVM) {
		c.space.free(e)
		return e, ErrFull
	}
	err := c.text.write(int(e.start)<<granuleShift, code)
	if err == nil && e.start < c.retiredTop {
		err = c.text.forgetOldCode(int(e.start)<<granuleShift, int(e.end())<<granuleShift)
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
	(*c.records.Load())[record.slot].Store(nil)
	c.freeSlots = append(c.freeSlots, record.slot)
	if err := allowReuse(); err != nil {
		return err
	}
	c.retiredTop = max(c.retiredTop, e.end())
	run := c.space.free(e)
	return c.text.release(int(run.start)<<granuleShift, int(run.end())<<granuleShift)
}

// Lookup returns the compiled method that a return address leads into, or nil for a stub or any other address.
func (c *Cache) Lookup(pc layout.Addr) *Code {
	granule := (pc - 1 - c.text.start) >> granuleShift // a call may be the last instruction
	if granule >= layout.Addr(len(c.owners)) {
		return nil
	}
	if uint32(granule) < c.fromSnapshot.granules {
		return c.fromSnapshot.lookup(uint32(granule), c.text.start)
	}
	slot := atomic.LoadUint32(&c.owners[granule])
	return (*c.records.Load())[slot].Load()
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
		Size: uint64(s.size) << granuleShift, Used: uint64(s.used) << granuleShift, MaxUsed: uint64(s.maxUsed) << granuleShift,
		Low: c.address(0), Top: c.address(s.top), High: c.address(s.size),
		Stubs: c.stubs, Methods: int(c.slots) - len(c.freeSlots),
	}
}
