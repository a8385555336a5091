package malloc

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"sync"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/runtime/layout"
)

func newArena(t *testing.T) *Arena { return newArenaFor(t, 2) }

func newArenaFor(t *testing.T, processors int) *Arena {
	a := NewArena(processors)
	t.Cleanup(func() {
		if err := a.Close(); err != nil {
			t.Error(err)
		}
	})
	return a
}

// resident returns the bytes of the first pool's mappings that are in memory.
func resident(t *testing.T, a *Arena) (total int) {
	page := os.Getpagesize()
	for start, size := range a.pools[0].sizes {
		pages := make([]byte, int(size)/page)
		_, _, errno := unix.Syscall(unix.SYS_MINCORE, uintptr(start), size, uintptr(unsafe.Pointer(&pages[0])))
		if errno != 0 {
			t.Fatal(errno)
		}
		total += page * bytes.Count(pages, []byte{1})
	}
	return total
}

// fill allocates and touches blocks of one size, total bytes in all.
func fill(a *Arena, size, total int) (blocks []layout.Addr) {
	for range total / size {
		at := a.Allocate(size, 0)
		clear(at.Bytes(size))
		blocks = append(blocks, at)
	}
	return blocks
}

func TestSizesAndBins(t *testing.T) {
	if unsafe.Sizeof(header{}) != headerSize || binOf(wholeChunk) != binCount-1 {
		t.Fatalf("a header has %d bytes, and the last bin is %d", unsafe.Sizeof(header{}), binOf(wholeChunk))
	}
	if bin := binOf(uint32(roundSize(4096))); bin != quickBins-1 {
		t.Errorf("a page is in bin %d, and there are %d quick lists", bin, quickBins)
	}
	for request := range maxSmall {
		size := roundSize(request)
		if spare := size - headerSize - request; spare < 0 || spare > max(size>>stepBits, align) || size%align != 0 {
			t.Fatalf("a request for %d bytes gets %d", request, size)
		}
		if binOf(uint32(size-align)) != binOf(uint32(size))-1 {
			t.Fatalf("size %d does not start a bin", size)
		}
	}
}

// A block is resized and freed as if by another thread than the one that allocated it.
func TestBlocksKeepTheirContents(t *testing.T) {
	for _, processors := range []int{2, 64} {
		a := newArenaFor(t, processors)
		var threads sync.WaitGroup
		for seed := range uint64(4) {
			threads.Go(func() { churn(t, a, int64(processors), rand.New(rand.NewPCG(seed, 1))) })
		}
		threads.Wait()
		a.Trim()
		chunks := 0
		for i := range a.shards {
			if s := &a.shards[i]; s.inUse != 0 || s.chunks > 1 {
				t.Errorf("shard %d is left with %d bytes in %d chunks", i, s.inUse, s.chunks)
			}
			chunks += a.shards[i].chunks
		}
		for i := range a.pools {
			chunks -= len(a.pools[i].sizes)
		}
		if chunks != 0 {
			t.Errorf("the pools hold %d mappings that are no shard's", -chunks)
		}
	}
}

// It would hang if the other threads needed a lock of the first.
func TestThreadsOfALargeMachineShareNoLock(t *testing.T) {
	a := newArenaFor(t, 64)
	a.shards[0].mu.Lock()
	defer a.shards[0].mu.Unlock()
	a.poolOf(0).mu.Lock()
	defer a.poolOf(0).mu.Unlock()
	for thread := int64(1); thread < 8; thread++ {
		for _, size := range []int{100, 1 << 20} {
			a.Free(a.Reallocate(a.Allocate(size, thread), 3*size, thread))
		}
	}
	if few, many := NewArena(8), NewArena(1<<30); len(few.shards) != 16 || len(many.shards) != maxShards {
		t.Errorf("small and huge machines get %d and %d shards", len(few.shards), len(many.shards))
	}
}

func churn(t *testing.T, a *Arena, threads int64, random *rand.Rand) {
	var blocks [256]struct {
		at   layout.Addr
		size int
	}
	for range 5000 {
		i, size, thread := random.IntN(len(blocks)), 1+random.IntN(1<<random.IntN(20)), random.Int64N(threads)
		b, kept := &blocks[i], 0
		switch {
		case b.at == 0:
			b.at = a.Allocate(size, thread)
		case random.IntN(2) == 0:
			b.at, kept = a.Reallocate(b.at, size, thread), min(size, b.size)
		default:
			a.Free(b.at)
			b.at = 0
			continue
		}
		if b.at%align != 0 || bytes.Count(b.at.Bytes(kept), []byte{byte(i)}) != kept {
			t.Errorf("block %d at %#x is misaligned or was overwritten", i, b.at)
			return
		}
		b.size = copy(b.at.Bytes(size), bytes.Repeat([]byte{byte(i)}, size))
	}
	for _, b := range blocks {
		if b.at != 0 {
			a.Free(b.at)
		}
	}
}

func TestMemoryMovesBetweenSizes(t *testing.T) {
	const batch = 8 << 20
	a := newArena(t)
	for size := 64; size < maxSmall/2; size += size / 2 {
		for _, at := range fill(a, size, batch) {
			a.Free(at)
		}
	}
	if got := resident(t, a); got > 2*batch {
		t.Errorf("%d MB are resident after batches of %d MB", got>>20, batch>>20)
	}
}

func TestFreedMemoryIsReturned(t *testing.T) {
	for _, size := range []int{4 << 10, 3 << 20, maxSpare + 1<<20} {
		a := newArena(t)
		for _, at := range fill(a, size, maxSpare+32<<20) {
			a.Free(at)
		}
		if got := resident(t, a); got > maxSpare+chunkSize {
			t.Errorf("%d MB of freed blocks of %d bytes are resident", got>>20, size)
		}
	}
}

func TestSurvivorsDoNotPinTheirChunks(t *testing.T) {
	a := newArena(t)
	for i, at := range fill(a, 1000, 48<<20) {
		if i%500 != 0 {
			a.Free(at)
		}
	}
	if got := resident(t, a); got > 2*purgeThreshold {
		t.Errorf("%d MB are resident", got>>20)
	}
}

func TestRepeatedAllocationKeepsItsPages(t *testing.T) {
	for _, size := range []int{100, 200 << 10, 1 << 20, 20 << 20} {
		a := newArena(t)
		first := a.Allocate(size, 0)
		first.Bytes(size)[size-1] = 7
		a.Free(first)
		if again := a.Allocate(size, 0); again != first || again.Bytes(size)[size-1] != 7 {
			t.Errorf("a block of %d bytes is not reused as it was", size)
		}
	}
}

func TestGrowingBlockIsSeldomCopied(t *testing.T) {
	const final = 4 << 20
	a, copied := newArena(t), 0
	at := a.Allocate(8, 0)
	for size := 16; size <= final; size += 8 {
		if moved := a.Reallocate(at, size, 0); moved != at {
			at, copied = moved, copied+size
		}
	}
	if copied > 32*final {
		t.Errorf("growing to %d MB has copied %d MB", final>>20, copied>>20)
	}
}

func TestImpossibleSizes(t *testing.T) {
	for _, size := range []int{math.MaxInt, maxSize} {
		if at := newArena(t).Allocate(size, 0); at != 0 {
			t.Errorf("got %d bytes at %#x", size, at)
		}
	}
}

func TestDoubleFreeIsCaught(t *testing.T) {
	a := newArena(t)
	at := a.Allocate(100, 0)
	a.Free(at)
	defer func() {
		if recover() == nil {
			t.Error("the second Free has returned")
		}
	}()
	a.Free(at)
}
