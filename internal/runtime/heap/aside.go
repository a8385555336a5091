package heap

import "github.com/moka/moka/internal/runtime/layout"

// This file sets memory aside for an owner that hands it out at the same offsets in every run.

// SetAside returns the starts of that many bytes of metadata and of static slots. They do not count as in use.
func (m *Meta) SetAside(meta, statics int) (metaStart, staticsStart layout.Offset) {
	m.freeBytes.Add(int64(meta))
	return m.Alloc(meta), m.statics.take(uint32(statics))
}

// CanSetAside commits that many bytes of metadata for SetAside, and reports whether the system allows it.
func (m *Meta) CanSetAside(meta int) bool { return m.blocks.commitAhead(uint32(meta)) }

// Extend returns the start of size bytes of cells that have never been used.
func (c *Cells) Extend(size int) layout.Cell {
	return layout.Cell(c.take(uint32(size)))
}

// Donate lets New hand out null cells that Extend has returned.
func (c *Cells) Donate(cells []layout.Cell) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.free = append(c.free, cells...)
}
