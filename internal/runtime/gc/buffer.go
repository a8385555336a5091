package gc

import (
	"sync"

	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
)

const (
	bufferSize   = 64 << 10
	ownBufferMin = bufferSize / 8 // an object this large gets a buffer to itself, which bounds the waste
)

// A destination is the survivor space that copiers take buffers from.
type destination struct {
	heap     *heap.Heap
	mu       sync.Mutex
	top, end layout.Addr
}

// refill makes room for size bytes, and reports whether there is any. While one copier works alone
// its buffer just grows, so that it leaves no gaps.
func (d *destination) refill(b *heap.Buffer, size, wanted layout.Addr) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if b.End != d.top {
		if d.end-d.top < size {
			return false
		}
		d.heap.Fill(b.Top, b.End)
		b.Top = d.top
	}
	b.End = min(b.Top+wanted, d.end)
	d.top = b.End
	return b.Room() >= size
}

// retire gives back the rest of a buffer.
func (d *destination) retire(b *heap.Buffer) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if b.End == d.top {
		d.top = b.Top
	} else {
		d.heap.Fill(b.Top, b.End)
	}
	*b = heap.Buffer{}
}
