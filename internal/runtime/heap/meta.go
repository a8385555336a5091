package heap

import (
	"math/bits"
	"sync"
	"sync/atomic"

	"github.com/moka/moka/internal/runtime/layout"
)

// Meta hands out the metadata region and the slots of primitive static fields.
type Meta struct {
	mem             layout.Memory
	blocks, statics bumpRegion

	// Only unloading gives anything back.
	mu        sync.Mutex
	free      map[int][]layout.Offset // by size
	freeBytes atomic.Int64
	// Each free slot holds the next. Unloading may follow the system's refusal of memory, so it must need little.
	freeStatic  layout.Offset
	freeStatics int
}

// Piece is metadata that can be given back.
type Piece struct {
	Start layout.Offset
	Size  int
}

func (m *Meta) init(mem layout.Memory) (committed bool) {
	const first = 12 << 20 // a snapshot's classes, and those of a small program
	m.mem = mem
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
	if slot := m.freeStatic; slot != 0 {
		value := m.mem.At(slot).Value()
		m.freeStatic, *value = layout.Offset(*value), 0
		m.freeStatics--
		return slot
	}
	return m.statics.take(staticSlotSize)
}

// Take is Alloc for metadata that may be given back. Its size is rounded to one of four in each doubling,
// so that it is soon reused.
func (m *Meta) Take(size int) Piece {
	nextPowerOfTwo := 1 << bits.Len(uint(size))
	size = layout.AlignUp(size, max(layout.BlockAlign, nextPowerOfTwo/8))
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
func (m *Meta) Give(pieces []Piece, statics []layout.Offset) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.free == nil {
		m.free = map[int][]layout.Offset{}
	}
	for _, p := range pieces {
		clear(m.mem.At(p.Start).Bytes(p.Size))
		m.free[p.Size] = append(m.free[p.Size], p.Start)
		m.freeBytes.Add(int64(p.Size))
	}
	for _, slot := range statics {
		*m.mem.At(slot).Value() = layout.Value(m.freeStatic)
		m.freeStatic = slot
	}
	m.freeStatics += len(statics)
}

// pop removes the last offset of a list, or returns zero.
func pop(list *[]layout.Offset) (last layout.Offset) {
	if n := len(*list) - 1; n >= 0 {
		last = (*list)[n]
		*list = (*list)[:n]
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
	const (
		metaSize    = layout.CodeStart - layout.MetaStart
		staticsSize = layout.CardsStart - layout.StaticsStart
		cellsSize   = layout.StaticsStart - layout.CellsStart
	)
	m, c := &h.Meta, &h.Cells
	m.mu.Lock()
	defer m.mu.Unlock()
	c.mu.Lock()
	defer c.mu.Unlock()
	freeMeta := int(m.freeBytes.Load())
	freeStatics := staticSlotSize * m.freeStatics
	freeCells := layout.RefSize * (len(c.free) + len(c.dead))
	usedStatics := int(m.statics.top.Load()-layout.StaticsStart) - freeStatics
	usedCells := int(c.top.Load()-layout.CellsStart) - freeCells
	// Pieces of metadata that are given back suit only their own size, so they count for less.
	metaIsFull := m.Used() > metaSize/8*7 && m.InUse() > metaSize/2
	if metaIsFull || usedStatics > staticsSize/8*7 || usedCells > cellsSize/8*7 {
		return true
	}
	canCommit := m.blocks.hasRoomForClass(freeMeta) && m.statics.hasRoomForClass(freeStatics) &&
		c.hasRoomForClass(freeCells)
	return !canCommit
}

// staticSlotSize is the size of the slot of a static field of primitive type.
const staticSlotSize = 8
