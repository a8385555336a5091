package heap

import (
	"sync"
	"sync/atomic"

	"github.com/moka/moka/internal/layout"
)

// Meta hands out the metadata region and the slots of primitive static fields.
type Meta struct {
	top, statics atomic.Uint32
}

func (m *Meta) init() {
	m.top.Store(layout.MetaStart)
	m.statics.Store(layout.StaticsStart)
}

// Alloc returns size bytes of zeroed metadata, aligned to layout.BlockAlign.
func (m *Meta) Alloc(size int) layout.Offset {
	return take(&m.top, uint32(layout.AlignUp(size, layout.BlockAlign)), layout.CodeStart)
}

// Static returns a slot of eight bytes that 24 bits, scaled by 4, can name.
func (m *Meta) Static() layout.Offset { return take(&m.statics, 8, layout.CardsStart) }

// Used returns the bytes of metadata handed out.
func (m *Meta) Used() uint64 { return uint64(m.top.Load() - layout.MetaStart) }

func take(top *atomic.Uint32, size, limit uint32) layout.Offset {
	end := top.Add(size)
	if end > limit {
		top.Add(-size)
		panic(ErrExhausted)
	}
	return layout.Offset(end - size)
}

// Cells is the table of roots. Any goroutine may take and free cells, but only a thread in the Java state may
// read or write them.
type Cells struct {
	mu   sync.Mutex
	mem  layout.Memory
	top  atomic.Uint32
	free []layout.Cell // null by now
	dead []layout.Cell // freed since the last collection
}

func (c *Cells) init(mem layout.Memory) {
	c.mem = mem
	c.top.Store(layout.CellsStart)
}

// New returns a cell that holds r. Unless r is null, the caller is in the Java state.
func (c *Cells) New(r layout.Ref) layout.Cell {
	c.mu.Lock()
	defer c.mu.Unlock()
	var cell layout.Cell
	if n := len(c.free); n > 0 {
		cell, c.free = c.free[n-1], c.free[:n-1]
	} else {
		cell = layout.Cell(take(&c.top, 4, layout.StaticsStart))
	}
	if r != 0 {
		*c.mem.Cell(cell) = r
	}
	return cell
}

// Free lets go of a cell and its object.
func (c *Cells) Free(cell layout.Cell) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.dead = append(c.dead, cell)
}

// All returns every cell, the unused ones null. The world is stopped.
func (c *Cells) All() []layout.Ref {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, cell := range c.dead {
		*c.mem.Cell(cell) = 0
	}
	c.free, c.dead = append(c.free, c.dead...), c.dead[:0]
	return layout.Slice[layout.Ref](c.mem.At(layout.CellsStart), int(c.top.Load()-layout.CellsStart)/4)
}
