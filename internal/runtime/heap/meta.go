package heap

import (
	"math/bits"
	"sync"
	"sync/atomic"

	"github.com/moka/moka/internal/runtime/layout"
)

// Meta hands out the metadata region and the slots of primitive static fields.
type Meta struct {
	blocks, statics bumpRegion

	// Only unloading gives anything back.
	mu          sync.Mutex
	free        map[int][]layout.Offset // by size
	freeBytes   atomic.Int64
	freeStatics []layout.Offset
}

// Piece is metadata that can be given back.
type Piece struct {
	Start layout.Offset
	Size  int
}

func (m *Meta) init(mem layout.Memory) (committed bool) {
	const first = 12 << 20 // a snapshot's classes, and those of a small program
	return m.blocks.init(mem, layout.MetaStart, layout.MetaStart, layout.CodeStart, first) &&
		m.statics.init(mem, layout.StaticsStart, layout.StaticsStart, layout.CardsStart, 2*bumpUnit)
}

// Alloc returns size bytes of zeroed metadata, aligned to layout.BlockAlign.
func (m *Meta) Alloc(size int) layout.Offset {
	return m.blocks.take(uint32(layout.AlignUp(size, layout.BlockAlign)))
}

// Static returns a slot of eight bytes that 24 bits, scaled by 4, can name.
func (m *Meta) Static() layout.Offset {
	m.mu.Lock()
	defer m.mu.Unlock()
	if slot := pop(&m.freeStatics); slot != 0 {
		return slot
	}
	return m.statics.take(8)
}

// Take is Alloc for metadata that may be given back. Its size is rounded to one of four in each doubling, so that it is soon reused.
func (m *Meta) Take(size int) Piece {
	size = layout.AlignUp(size, max(layout.BlockAlign, 1<<bits.Len(uint(size))>>3))
	m.mu.Lock()
	defer m.mu.Unlock()
	free := m.free[size]
	if start := pop(&free); start != 0 {
		m.free[size] = free
		m.freeBytes.Add(-int64(size))
		return Piece{start, size}
	}
	return Piece{m.Alloc(size), size}
}

// Give takes back pieces and static slots.
func (m *Meta) Give(mem layout.Memory, pieces []Piece, statics []layout.Offset) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.free == nil {
		m.free = map[int][]layout.Offset{}
	}
	for _, p := range pieces {
		clear(mem.At(p.Start).Bytes(p.Size))
		m.free[p.Size] = append(m.free[p.Size], p.Start)
		m.freeBytes.Add(int64(p.Size))
	}
	for _, slot := range statics {
		*mem.At(slot).Value() = 0
	}
	m.freeStatics = append(m.freeStatics, statics...)
}

// pop removes the last offset of a list, or returns zero.
func pop(list *[]layout.Offset) (last layout.Offset) {
	if n := len(*list) - 1; n >= 0 {
		last, *list = (*list)[n], (*list)[:n]
	}
	return last
}

// InUse returns Used without what has been given back.
func (m *Meta) InUse() uint64 { return m.Used() - uint64(m.freeBytes.Load()) }

// Used returns the bytes of metadata handed out.
func (m *Meta) Used() uint64 { return uint64(m.blocks.top.Load() - layout.MetaStart) }

// NearlyFull reports whether so little is left of metadata, static fields, cells or the system's memory that
// no more classes should be defined. The rest is for the classes that there are.
func (h *Heap) NearlyFull() bool {
	const metadata, statics, cells = layout.CodeStart - layout.MetaStart, layout.CardsStart - layout.StaticsStart, layout.StaticsStart - layout.CellsStart
	m, c := &h.Meta, &h.Cells
	m.mu.Lock()
	defer m.mu.Unlock()
	c.mu.Lock()
	defer c.mu.Unlock()
	freeMeta, freeStatics, freeCells := int(m.freeBytes.Load()), 8*len(m.freeStatics), 4*(len(c.free)+len(c.dead))
	return m.Used() > metadata/8*7 && m.InUse() > metadata/2 || // pieces that are given back suit only their own size
		int(m.statics.top.Load()-layout.StaticsStart)-freeStatics > statics/8*7 ||
		int(c.top.Load()-layout.CellsStart)-freeCells > cells/8*7 ||
		!m.blocks.hasRoomForClass(freeMeta) || !m.statics.hasRoomForClass(freeStatics) || !c.hasRoomForClass(freeCells)
}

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
		cell, c.free = c.free[n-1], c.free[:n-1]
	} else {
		cell = layout.Cell(c.take(4))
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
