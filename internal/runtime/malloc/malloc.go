// Package malloc hands out the memory that Java programs address directly, through Unsafe.
//
// The memory lies outside the Go heap and the Java heap, and never moves. A large block is a mapping of its
// own. Small blocks are cut from chunks, where free neighbours join, so that memory moves between sizes.
// Threads are spread over shards, each with its own lock and chunks.
//
// Freed memory goes back to the system, apart from maxSpare bytes of whole mappings, and in each shard
// purgeThreshold bytes plus a quarter of what it has in use.
package malloc

import (
	"fmt"
	"math/bits"
	"os"

	"github.com/moka/moka/internal/runtime/layout"
)

const (
	align      = 16
	maxSmall   = 256 << 10 // with the header
	maxSize    = 1 << 56   // more than any address space, and far from overflowing
	shardCount = 16

	// Sizes are rounded to one of 1<<stepBits in each doubling. A block that grows is thus copied ever more seldom.
	stepBits = 4
)

// An Arena is one VM's native memory. The zero value is ready, and any goroutine may use it.
type Arena struct {
	shards   [shardCount]shard
	mappings mappings
}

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
	if size <= maxSmall {
		index := uint8(thread % shardCount)
		return a.shards[index].allocate(uint32(size), index, &a.mappings)
	}
	start, _ := a.mappings.take(uintptr(layout.AlignUp(size, os.Getpagesize())), true)
	if start == 0 {
		return 0
	}
	b := block(start)
	*b.header() = header{state: large}
	return b.payload()
}

// Reallocate returns a block of at least size bytes that starts with the old block's contents.
// If there is no memory, it returns zero and keeps the old block.
func (a *Arena) Reallocate(old layout.Addr, size int, thread int64) layout.Addr {
	b := blockInUse(old)
	capacity := int(b.header().size) - headerSize
	if b.header().state == large {
		capacity = int(a.mappings.sizeOf(layout.Addr(b))) - headerSize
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
		a.mappings.give(layout.Addr(b))
	} else {
		a.shards[h.shard].free(b, &a.mappings)
	}
}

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
		a.shards[i].trim(&a.mappings)
	}
	a.mappings.trim(0)
}

// Close releases every block. Nobody uses the arena any more.
func (a *Arena) Close() error {
	a.shards = [shardCount]shard{}
	return a.mappings.close()
}
