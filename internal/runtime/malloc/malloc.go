// Package malloc hands out the memory that Java programs address directly, through Unsafe.
//
// The memory lies outside the Go heap and the Java heap, and never moves. A large block is a mapping of its
// own. Small blocks are cut from chunks, where free neighbours join, so that memory moves between sizes.
// Threads are spread over shards, each with its own lock and chunks. Every few shards share a pool of mappings, which
// has a lock too. There are more of both on a larger machine, so no lock is taken by all threads.
//
// Freed memory goes back to the system, apart from maxSpare bytes of whole mappings in each pool, and in each shard
// purgeThreshold bytes plus a quarter of what it has in use.
//
// The invariants:
//   - A block's header names its shard, and so its pool. It goes back to those, whichever thread frees it.
//   - A shard's lock is taken before its pool's, and nobody holds two of a kind.
package malloc

import (
	"errors"
	"fmt"
	"math/bits"
	"os"

	"github.com/moka/moka/internal/runtime/layout"
)

const (
	align    = 16
	maxSmall = 256 << 10 // with the header
	maxSize  = 1 << 56   // more than any address space, and far from overflowing

	shardsPerPool      = 16
	shardsPerProcessor = 2
	maxShards          = 256 // a header has a byte for the number

	// Sizes are rounded to one of 1<<stepBits in each doubling. A block that grows is thus copied ever more seldom.
	stepBits = 4
)

// An Arena is one VM's native memory. Any goroutine may use it.
type Arena struct {
	shards []shard // a power of two of them, as of the pools
	pools  []mappings
}

// NewArena returns an empty arena for threads that run on that many processors.
func NewArena(processors int) *Arena {
	shards := shardsPerPool
	for shards < maxShards && shards/shardsPerProcessor < processors {
		shards *= 2
	}
	return &Arena{make([]shard, shards), make([]mappings, shards/shardsPerPool)}
}

func (a *Arena) poolOf(shard uint8) *mappings { return &a.pools[int(shard)&(len(a.pools)-1)] }

// roundSize returns the size of the block, with its header, for a request.
func roundSize(request int) int {
	size := max(request+headerSize, minBlock)
	return layout.AlignUp(size, 1<<stepShift(size))
}

// stepShift returns the logarithm of the distance between the sizes around size.
func stepShift(size int) int {
	return max(bits.Len(uint(size))-1-stepBits, bits.TrailingZeros(align))
}

// Allocate returns a block of at least size bytes, or zero if there is no memory. It is not cleared.
// Callers that pass different numbers for thread seldom wait for each other.
func (a *Arena) Allocate(size int, thread int64) layout.Addr {
	if size > maxSize {
		return 0
	}
	size = roundSize(size)
	shard := uint8(int(thread) & (len(a.shards) - 1))
	if payload := a.allocate(size, shard); payload != 0 {
		return payload
	}
	a.trimPools()
	return a.allocate(size, shard)
}

func (a *Arena) allocate(size int, shard uint8) layout.Addr {
	if size <= maxSmall {
		return a.shards[shard].allocate(uint32(size), shard, a.poolOf(shard))
	}
	start, _ := a.poolOf(shard).take(uintptr(layout.AlignUp(size, os.Getpagesize())), true)
	if start == 0 {
		return 0
	}
	b := block(start)
	*b.header() = header{state: large, shard: shard}
	return b.payload()
}

// Reallocate returns a block of at least size bytes that starts with the old block's contents.
// If there is no memory, it returns zero and keeps the old block.
func (a *Arena) Reallocate(old layout.Addr, size int, thread int64) layout.Addr {
	b := blockInUse(old)
	capacity := int(b.header().size) - headerSize
	if b.header().state == large {
		capacity = int(a.poolOf(b.header().shard).sizeOf(layout.Addr(b))) - headerSize
	}
	if capacity/2 < size && size <= capacity {
		return old
	}
	moved := a.Allocate(size, thread)
	if moved != 0 {
		copy(moved.Bytes(size), old.Bytes(capacity))
		a.Free(old)
	}
	return moved
}

// Free releases a block.
func (a *Arena) Free(payload layout.Addr) {
	b := blockInUse(payload)
	if h := b.header(); h.state == large {
		h.state = free
		a.poolOf(h.shard).give(layout.Addr(b))
	} else {
		a.shards[h.shard].free(b, a.poolOf(h.shard))
	}
}

// IsMapping reports whether a block is large enough to have a mapping of its own, so that it may take long to copy or
// to free.
func IsMapping(payload layout.Addr) bool { return blockInUse(payload).header().state == large }

// blockInUse ends the VM, as the C library would, before a bad address can spoil the lists.
func blockInUse(payload layout.Addr) block {
	b := block(payload - headerSize)
	if state := b.header().state; state != small && state != large {
		panic(fmt.Sprintf("the program frees native memory at %#x, which is not allocated or was freed before", payload))
	}
	return b
}

// Trim gives back the blocks and the mappings that are kept for reuse.
func (a *Arena) Trim() {
	for i := range a.shards {
		a.shards[i].trim(a.poolOf(uint8(i)))
	}
	a.trimPools()
}

func (a *Arena) trimPools() {
	for i := range a.pools {
		a.pools[i].trim(0)
	}
}

// Close releases every block. Nobody uses the arena any more.
func (a *Arena) Close() (err error) {
	clear(a.shards)
	for i := range a.pools {
		err = errors.Join(err, a.pools[i].close())
	}
	return err
}
