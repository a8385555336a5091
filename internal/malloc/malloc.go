// Package malloc hands out the memory that Java programs address directly, through Unsafe.
//
// The memory lies outside the Go heap and the Java heap, and never moves. Small blocks are cut from
// chunks and reused by size; a large block is a mapping of its own, which Free returns to the kernel.
// Each block is preceded by its capacity.
package malloc

import (
	"errors"
	"math"
	"math/bits"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/addrspace"
	"github.com/moka/moka/internal/layout"
)

const (
	align     = 16 // of every block, and so the size of its header
	maxSmall  = 128 << 10
	chunkSize = 1 << 20

	stepBits   = 2 // each doubling of size has 1<<stepBits classes
	numClasses = 18 << stepBits
)

// An Arena is one VM's native memory. The zero value is ready, and any goroutine may use it.
type Arena struct {
	mu       sync.Mutex
	free     [numClasses]layout.Addr // lists linked through each block's first word
	top, end layout.Addr             // what is left of the newest chunk
	mappings map[layout.Addr][]byte
}

// sizeClass returns the class of a small block, and the capacity that its blocks have.
func sizeClass(size int) (class, capacity int) {
	shift := max(bits.Len(uint(size-1))-1-stepBits, bits.Len(align-1))
	steps := (size-1)>>shift + 1
	return shift<<stepBits + steps, steps << shift
}

func capacityOf(block layout.Addr) *int64 { return (block - align).Int64() }

// Allocate returns a block of at least size bytes, or zero if there is no memory. It is not cleared.
func (a *Arena) Allocate(size int) layout.Addr {
	a.mu.Lock()
	defer a.mu.Unlock()
	if size > maxSmall {
		return a.allocateLarge(size)
	}
	class, capacity := sizeClass(max(size, 1))
	if block := a.free[class]; block != 0 {
		a.free[class] = *block.Addr()
		return block
	}
	if a.top+align+layout.Addr(capacity) > a.end {
		chunk := a.mapMemory(chunkSize)
		if chunk == 0 {
			return 0
		}
		a.top, a.end = chunk, chunk+chunkSize
	}
	block := a.top + align
	a.top, *capacityOf(block) = block+layout.Addr(capacity), int64(capacity)
	return block
}

func (a *Arena) allocateLarge(size int) layout.Addr {
	start := a.mapMemory(min(size, math.MaxInt-align) + align)
	if start == 0 {
		return 0
	}
	*capacityOf(start + align) = int64(size)
	return start + align
}

func (a *Arena) mapMemory(size int) layout.Addr {
	if addrspace.Check(uintptr(size)) != nil {
		return 0
	}
	b, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	if err != nil {
		return 0
	}
	if a.mappings == nil {
		a.mappings = make(map[layout.Addr][]byte)
	}
	start := layout.AddrOf(&b[0])
	a.mappings[start] = b
	return start
}

// Reallocate returns a block of at least size bytes that starts with the old block's contents.
// If there is no memory, it returns zero and keeps the old block.
func (a *Arena) Reallocate(old layout.Addr, size int) layout.Addr {
	capacity := int(*capacityOf(old))
	if capacity/2 < size && size <= capacity {
		return old
	}
	block := a.Allocate(size)
	if block != 0 {
		copy(block.Bytes(size), old.Bytes(capacity))
		a.Free(old)
	}
	return block
}

// Free releases a block.
func (a *Arena) Free(block layout.Addr) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if capacity := int(*capacityOf(block)); capacity <= maxSmall {
		class, _ := sizeClass(capacity)
		*block.Addr(), a.free[class] = a.free[class], block
	} else if unix.Munmap(a.mappings[block-align]) == nil {
		delete(a.mappings, block-align)
	}
}

// Close releases every block.
func (a *Arena) Close() (err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, b := range a.mappings {
		err = errors.Join(err, unix.Munmap(b))
	}
	a.mappings, a.free, a.top, a.end = nil, [numClasses]layout.Addr{}, 0, 0
	return err
}
