package malloc

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/moka/moka/internal/layout"
)

func TestSizeClasses(t *testing.T) {
	capacities := map[int]int{}
	for size := 1; size <= maxSmall; size++ {
		class, capacity := sizeClass(size)
		if known, ok := capacities[class]; ok && known != capacity || class >= numClasses ||
			capacity < size || capacity%align != 0 || capacity > size+max(size/4, align) {
			t.Fatalf("size %d gets class %d of capacity %d", size, class, capacity)
		}
		capacities[class] = capacity
	}
}

func TestBlocksKeepTheirContents(t *testing.T) {
	var a Arena
	defer a.Close()
	var blocks [64]struct {
		at   layout.Addr
		size int
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 3000 {
		i, size := random.IntN(len(blocks)), 1+random.IntN(1<<random.IntN(19))
		b, kept := &blocks[i], 0
		switch {
		case b.at == 0:
			b.at = a.Allocate(size)
		case random.IntN(2) == 0:
			b.at, kept = a.Reallocate(b.at, size), min(size, b.size)
		default:
			a.Free(b.at)
			b.at = 0
			continue
		}
		if b.at%align != 0 || bytes.Count(b.at.Bytes(kept), []byte{byte(i)}) != kept {
			t.Fatalf("block %d at %#x is misaligned or was overwritten", i, b.at)
		}
		b.size = copy(b.at.Bytes(size), bytes.Repeat([]byte{byte(i)}, size))
	}
}

func TestImpossibleSize(t *testing.T) {
	var a Arena
	if block := a.Allocate(math.MaxInt); block != 0 {
		t.Errorf("got a block at %#x", block)
	}
}
