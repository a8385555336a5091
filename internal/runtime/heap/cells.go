package heap

import (
	"sync"

	"github.com/moka/moka/internal/runtime/layout"
)

// CellGroup is cells that keep their old objects alive only if those in Needs are all reachable.
// The objects in Needs are of classes with layout.ClassAnchor.
type CellGroup struct{ Needs, Cells []layout.Cell }

// Cells is the table of roots. Any goroutine may take and free cells, but only a thread in the Java state may
// read or write them.
type Cells struct {
	mu sync.Mutex
	bumpRegion
	free []layout.Cell // null by now
	dead []layout.Cell // freed since the last collection
}

// init also commits the globals, which lie just below the cells.
func (c *Cells) init(mem layout.Memory) (committed bool) {
	return c.bumpRegion.init(mem, layout.GlobalsStart, layout.CellsStart, layout.StaticsStart, 2*bumpUnit)
}

// New returns a cell that holds r. Unless r is null, the caller is in the Java state.
func (c *Cells) New(r layout.Ref) layout.Cell {
	c.mu.Lock()
	defer c.mu.Unlock()
	var cell layout.Cell
	if n := len(c.free); n > 0 {
		cell = c.free[n-1]
		c.free = c.free[:n-1]
	} else {
		cell = layout.Cell(c.take(layout.RefSize))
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
	c.free = append(c.free, c.dead...)
	c.dead = c.dead[:0]
	count := int(c.top.Load()-layout.CellsStart) / layout.RefSize
	return layout.Slice[layout.Ref](c.mem.At(layout.CellsStart), count)
}
