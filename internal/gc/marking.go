package gc

import (
	"slices"
	"time"

	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/heap"
	"github.com/moka/moka/internal/layout"
)

// Unloader is the part of the VM that a collection of the old space lets drop classes and their code.
type Unloader interface {
	// CellGroups returns the cells that are roots only on a condition.
	CellGroups() []heap.CellGroup
	// VisitRunning passes the mirror's cell of each unloadable class that a frame depends on.
	VisitRunning(visit func(layout.Cell))
	// Unload follows the collection, which has cleared the cells of the groups whose condition failed.
	Unload()
}

// A marking finds all that is live in the old space.
type marking struct {
	marker
	waiting []heap.CellGroup // those whose needs have not all been marked
}

func (c *Collector) newMarking(clearSoft bool) *marking {
	return &marking{marker: marker{Collector: c, marks: newMarks(c.heap), mem: c.mem, clearSoft: clearSoft}}
}

// markRoots marks what is reachable whatever happens to the groups, and leaves those waiting.
// The young generation is empty.
func (m *marking) markRoots() {
	if m.Unloader != nil {
		m.waiting = m.Unloader.CellGroups()
	}
	cells := m.heap.Cells.All()
	grouped := bytecode.NewBits(len(cells))
	for _, g := range m.waiting {
		for _, cell := range g.Cells {
			grouped.Add(int(cell-layout.CellsStart) / 4)
		}
	}
	for i, r := range cells {
		if !grouped.Has(i) {
			m.mark(r)
		}
	}
	m.roots.VisitRoots(func(root *layout.Ref) { m.mark(*root) })
	if len(m.waiting) > 0 {
		m.Unloader.VisitRunning(m.markCell)
	}
	for cell := range m.youngMirrors {
		m.markCell(cell)
	}
	m.youngMirrors = nil
}

// settle marks all that has been reached and that it reaches, through the groups too. It reports false if the deadline came first.
func (m *marking) settle() bool {
	unreached := func(cell layout.Cell) bool { return m.survivor(*m.mem.Cell(cell)) == 0 }
	m.trace()
	for before := -1; before != len(m.waiting); {
		before = len(m.waiting)
		m.waiting = slices.DeleteFunc(m.waiting, func(g heap.CellGroup) bool {
			if slices.ContainsFunc(g.Needs, unreached) {
				return false
			}
			for _, cell := range g.Cells {
				m.markCell(cell)
			}
			m.trace()
			return true
		})
	}
	return len(m.work) == 0
}

func (m *marking) drain() {
	m.settle()
	m.discovered, m.found = append(m.discovered, m.found...), m.found[:0]
}

// finish completes the marks, clears the references to what is dead, and empties the cells of the groups that are.
func (m *marking) finish() {
	m.deadline = time.Time{}
	m.drain()
	m.processReferences(m)
	for _, g := range m.waiting {
		for _, cell := range g.Cells {
			*m.mem.Cell(cell) = 0
		}
	}
}
