package gc

import (
	"sync"

	"github.com/moka/moka/internal/layout"
)

const (
	bufferSize   = 64 << 10
	ownBufferMin = bufferSize / 8 // an object this large gets a buffer to itself, which bounds the waste
)

// A destination is a space that copiers take buffers from.
type destination struct {
	mu       sync.Mutex
	top, end layout.Addr
	// fill makes a gap walkable.
	fill func(start, end layout.Addr)
}

// A buffer is the part of a destination that one copier fills.
type buffer struct{ top, end layout.Addr }

// refill makes room for size bytes, and reports whether there is any. While one copier works alone
// its buffer just grows, so that it leaves no gaps.
func (d *destination) refill(b *buffer, size, wanted layout.Addr) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if b.end != d.top {
		if d.end-d.top < size {
			return false
		}
		d.fill(b.top, b.end)
		b.top = d.top
	}
	b.end = min(b.top+wanted, d.end)
	d.top = b.end
	return b.end-b.top >= size
}

// retire gives back the rest of a buffer.
func (d *destination) retire(b *buffer) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if b.end == d.top {
		d.top = b.top
	} else {
		d.fill(b.top, b.end)
	}
	*b = buffer{}
}

// fillers are the classes of the objects that stand in gaps.
type fillers struct{ word, array layout.Offset }

func (c *Collector) makeFillers() {
	c.fillers = fillers{c.heap.Meta.Alloc(int(layout.VTableOffset)), c.heap.Meta.Alloc(int(layout.VTableOffset))}
	c.mem.Class(c.fillers.word).Size = layout.HeaderSize
	*c.mem.Class(c.fillers.array) = layout.Class{Size: elements, Shape: layout.PrimitiveArray, ElemShift: 2}
}

func (c *Collector) fillYoung(start, end layout.Addr) {
	switch size := end - start; {
	case size == layout.HeaderSize:
		*start.Uint64() = uint64(c.fillers.word) << 32
	case size > 0:
		*start.Uint64() = uint64(c.fillers.array) << 32
		*(start + layout.LengthOffset).Uint32() = uint32((size - elements) / 4)
	}
}

func (c *Collector) fillOld(start, end layout.Addr) {
	c.fillYoung(start, end)
	c.heap.Cover(start, end)
}
