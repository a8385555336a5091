package class

import (
	"sync"

	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
)

// A lifetime owns what is unloaded together: a program's loader with its classes, or one hidden class that
// is not tied to its loader. It ends when the collector finds its anchor, the loader object or the
// mirror, unreachable. Everything that uses a class must therefore reach that class's mirror.
//
// What is never unloaded has a nil lifetime.
type lifetime struct {
	anchor  []layout.Cell // has one element
	loader  *Loader       // nil for a hidden class
	classes []*Class      // guarded by the registry's lock

	arena
	cells   []layout.Cell
	statics []layout.Offset
	pieces  []heap.Piece
	size    int // of the pieces and the class files
}

// An arena cuts small allocations from a piece of metadata.
type arena struct {
	sync.Mutex
	top, end layout.Offset
}

func (r *Registry) newLifetime() *lifetime {
	if !r.options.ClassUnloading {
		return nil
	}
	return new(lifetime)
}

// begin lets the collector end a lifetime. The caller holds the registry's lock.
func (r *Registry) begin(life *lifetime, anchor layout.Cell) {
	life.anchor = []layout.Cell{anchor}
	r.lifetimes = append(r.lifetimes, life)
}

// IsUnloadable reports whether c may ever be unloaded.
func (c *Class) IsUnloadable() bool { return c.life != nil }

// Alloc returns zeroed metadata that lives as long as c. The alignment is at most layout.BlockAlign.
func (c *Class) Alloc(size, align int) layout.Offset {
	const chunk = 1 << 10
	a := &c.registry.permanent
	if c.life != nil {
		a = &c.life.arena
	}
	a.Lock()
	defer a.Unlock()
	if align == layout.BlockAlign || size > chunk/4 {
		return c.takePiece(size)
	}
	start := layout.AlignUp(a.top, layout.Offset(align))
	if start == 0 || start+layout.Offset(size) > a.end {
		start = c.takePiece(chunk)
		a.end = start + chunk
	}
	a.top = start + layout.Offset(size)
	return start
}

func (c *Class) takePiece(size int) layout.Offset {
	meta := &c.registry.heap.Meta
	if c.life == nil || size == 0 {
		return meta.Alloc(size)
	}
	piece := meta.Take(size)
	c.life.pieces = append(c.life.pieces, piece)
	c.charge(piece.Size)
	return piece.Start
}

// charge counts memory that unloading c would free. The caller holds the lifetime's lock.
func (c *Class) charge(size int) {
	c.life.size += size
	c.registry.unloadable.Add(int64(size))
}

// NewStatic returns a slot of eight bytes that lives as long as c.
func (c *Class) NewStatic() layout.Offset {
	slot := c.registry.heap.Meta.Static()
	if life := c.life; life != nil {
		life.Lock()
		defer life.Unlock()
		life.statics = append(life.statics, slot)
	}
	return slot
}

// NewCell returns a cell that keeps an object for as long as c lives. The caller is in the Java state.
func (c *Class) NewCell(object layout.Ref) layout.Cell { return c.registry.newCell(c.life, object) }

func (r *Registry) newCell(life *lifetime, object layout.Ref) layout.Cell {
	return life.own(r.heap.Cells.New(object))
}

// own makes a cell end with the lifetime, and returns it.
func (life *lifetime) own(cell layout.Cell) layout.Cell {
	if life != nil {
		life.Lock()
		defer life.Unlock()
		life.cells = append(life.cells, cell)
	}
	return cell
}

// Keep makes other live as long as c, whose metadata is about to name it.
func (c *Class) Keep(other *Class) { c.registry.keep(c.life, other) }

func (r *Registry) keep(life *lifetime, c *Class) {
	if c.life != nil && c.life != life {
		r.newCell(life, c.Mirror())
	}
}

// adopt adds a class that is being published to its lifetime. The caller holds the registry's lock.
func (r *Registry) adopt(c *Class) {
	life := c.life
	if life == nil {
		return
	}
	if life.anchor == nil {
		r.begin(life, c.Block.Mirror)
	}
	c.Block.Flags |= layout.ClassUnloadable
	life.classes = append(life.classes, c)
	if c.File != nil {
		life.Lock()
		defer life.Unlock()
		c.charge(len(c.File.Bytes))
	}
}
