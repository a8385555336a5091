package malloc

import (
	"math/bits"
	"sync"

	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/runtime/layout"
)

const (
	chunkShift = 20
	chunkSize  = 1 << chunkShift
	wholeChunk = chunkSize - headerSize // the block that fills one up to the sentinel
	binCount   = (chunkShift - 7) << stepBits

	minPurgeable   = 16 << 10 // a narrower free block has too few whole pages to be worth a system call
	purgeThreshold = 4 << 20

	quickBins  = 5<<stepBits + 2 // up to a page with its header
	quickDepth = 8
)

// A shard is a segregated-fit allocator with boundary tags, after TLSF: each operation takes constant time.
// No two free blocks are neighbours.
type shard struct {
	mu       sync.Mutex
	bins     [binCount]block // rings of free blocks, the dirty ones first
	occupied [(binCount + 63) / 64]uint64
	quick    [quickBins]quickList
	chunks   int
	inUse    int
	dirty    int // of the free blocks that are purgeable
	_        [64]byte
}

// A quickList keeps a few freed blocks of one bin as they are, which spares joining and splitting them again.
type quickList struct {
	first  block // the others follow by their next links
	length int
}

func (q *quickList) push(b block) {
	b.header().state = cached
	b.links().next = q.first
	q.first = b
	q.length++
}

func (q *quickList) pop() block {
	b := q.first
	b.header().state = small
	q.first = b.links().next
	q.length--
	return b
}

// binOf returns the bin of a free block. Every block in the bin of a rounded size is large enough for that size.
func binOf(size uint32) int {
	shift := stepShift(int(size))
	return (shift-bits.TrailingZeros(align))<<stepBits + int(size>>shift)
}

// allocate returns the payload of a block of a rounded size, or zero.
func (s *shard) allocate(size uint32, index uint8, source *mappings) layout.Addr {
	s.mu.Lock()
	defer s.mu.Unlock()
	bin := binOf(size)
	if bin < quickBins && s.quick[bin].length > 0 {
		return s.quick[bin].pop().payload()
	}
	b := s.firstFrom(bin)
	if b != 0 {
		s.unlink(b)
	} else {
		b = s.newChunk(source)
	}
	if b == 0 {
		return 0
	}
	h := b.header()
	if restSize := h.size - size; restSize >= minBlock {
		b.resize(size)
		rest := b.above()
		rest.resize(restSize)
		rest.header().dirty = h.dirty - min(h.dirty, size)
		s.link(rest)
	}
	h.state, h.shard = small, index
	s.inUse += int(h.size)
	return b.payload()
}

// firstFrom returns a block from the lowest bin that has any, from bin on, or zero.
func (s *shard) firstFrom(bin int) block {
	for ; bin < binCount; bin = layout.AlignUp(bin+1, 64) {
		if rest := s.occupied[bin/64] >> (bin % 64); rest != 0 {
			return s.bins[bin+bits.TrailingZeros64(rest)]
		}
	}
	return 0
}

// newChunk returns a free block that is in no bin, or zero.
func (s *shard) newChunk(source *mappings) block {
	start, used := source.take(chunkSize, false)
	if start == 0 {
		return 0
	}
	s.chunks++
	b := block(start)
	*b.header() = header{size: wholeChunk}
	*b.above().header() = header{previous: wholeChunk, state: sentinel}
	if used {
		b.header().dirty = wholeChunk
	}
	return b
}

func (s *shard) free(b block, source *mappings) {
	s.mu.Lock()
	if bin := binOf(b.header().size); bin < quickBins && s.quick[bin].length < quickDepth {
		s.quick[bin].push(b)
		s.mu.Unlock()
		return
	}
	chunk := s.release(b)
	s.mu.Unlock()
	if chunk != 0 {
		source.give(chunk)
	}
}

// release puts a block in the bins. If that empties a chunk, it returns that instead, for the caller to give back.
func (s *shard) release(b block) (chunk layout.Addr) {
	b = s.coalesce(b)
	// The last chunk stays, so that a program with few blocks never needs the lock of the mappings.
	if b.header().size == wholeChunk && s.chunks > 1 {
		s.chunks--
		return layout.Addr(b)
	}
	s.link(b)
	if s.dirty > purgeThreshold+s.inUse/4 {
		s.purge()
	}
	return 0
}

// trim empties the quick lists, which may be all that holds some chunks.
func (s *shard) trim(source *mappings) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range s.quick {
		for q := &s.quick[i]; q.length > 0; {
			if chunk := s.release(q.pop()); chunk != 0 {
				source.give(chunk)
			}
		}
	}
}

// coalesce joins a block that was in use with its free neighbours, and returns the whole, which is in no bin.
func (s *shard) coalesce(b block) block {
	h := b.header()
	s.inUse -= int(h.size)
	size, dirty := h.size, h.size
	if above := b.above(); above.header().state == free {
		s.unlink(above)
		size += above.header().size
		dirty += above.header().dirty
	}
	h.state = free
	if below := b.below(); below != b && below.header().state == free {
		s.unlink(below)
		size += below.header().size
		dirty += below.header().dirty
		b = below
	}
	b.resize(size)
	b.header().dirty = dirty
	return b
}

func (s *shard) link(b block) {
	h, bin := b.header(), binOf(b.header().size)
	h.state = free
	s.dirty += h.purgeable()
	first := s.bins[bin]
	if first == 0 {
		*b.links() = links{b, b}
		s.bins[bin] = b
		s.occupied[bin/64] |= 1 << (bin % 64)
		return
	}
	last := first.links().previous
	*b.links() = links{next: first, previous: last}
	first.links().previous = b
	last.links().next = b
	if h.dirty > 0 {
		s.bins[bin] = b
	}
}

func (s *shard) unlink(b block) {
	bin, l := binOf(b.header().size), *b.links()
	s.dirty -= b.header().purgeable()
	if l.next == b {
		s.bins[bin] = 0
		s.occupied[bin/64] &^= 1 << (bin % 64)
		return
	}
	l.previous.links().next = l.next
	l.next.links().previous = l.previous
	if s.bins[bin] == b {
		s.bins[bin] = l.next
	}
}

// purgeable returns how many bytes purge would give back of a free block.
func (h *header) purgeable() int {
	if h.size < minPurgeable {
		return 0
	}
	return int(h.dirty)
}

// purge gives the system the pages of the wide free blocks. Turning a ring moves each to its end.
func (s *shard) purge() {
	for bin := binOf(minPurgeable); bin < binCount; bin++ {
		for b := s.bins[bin]; b != 0 && b.header().dirty > 0; b = s.bins[bin] {
			addrspace.Discard(layout.Addr(b)+minBlock, layout.Addr(b.above()))
			b.header().dirty = 0
			s.bins[bin] = b.links().next
		}
	}
	s.dirty = 0
}
