package gc

import (
	"sync"

	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
)

const (
	copyBufferSize = 64 << 10
	largeCopy      = copyBufferSize / 8 // an object this large gets a buffer to itself, which bounds the waste
)

// A survivorSpace is the to-space of a young collection, from which each copier takes buffers.
type survivorSpace struct {
	heap     *heap.Heap
	mu       sync.Mutex
	top, end layout.Addr
}

// refill makes room for size bytes, and reports whether there is any. While one copier works alone
// its buffer just grows, so that it leaves no gaps.
func (s *survivorSpace) refill(b *heap.Buffer, size, wanted layout.Addr) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if b.End != s.top {
		if s.end-s.top < size {
			return false
		}
		s.heap.Fill(b.Top, b.End)
		b.Top = s.top
	}
	b.End = min(b.Top+wanted, s.end)
	s.top = b.End
	return b.Room() >= size
}

// retire gives back the rest of a buffer.
func (s *survivorSpace) retire(b *heap.Buffer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if b.End == s.top {
		s.top = b.Top
	} else {
		s.heap.Fill(b.Top, b.End)
	}
	*b = heap.Buffer{}
}
