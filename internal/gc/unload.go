package gc

import (
	"slices"

	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/heap"
	"github.com/moka/moka/internal/layout"
)

// Unloader is the part of the VM that a full collection lets drop classes and their code.
type Unloader interface {
	// CellGroups returns the cells that are roots only on a condition.
	CellGroups() []heap.CellGroup
	// VisitRunning passes the mirror's cell of each unloadable class that a frame depends on.
	VisitRunning(visit func(layout.Cell))
	// Unload follows the collection, which has cleared the cells of the groups whose condition failed.
	Unload()
}

// markRoots marks what is reachable whatever happens to the groups, and leaves those waiting.
func (m *compactor) markRoots() {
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
}

// drain marks all that the marked objects reach, through the groups too.
func (m *compactor) drain() {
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
}

// clearWaiting empties the cells of the groups that marking has not reached.
func (m *compactor) clearWaiting() {
	for _, g := range m.waiting {
		for _, cell := range g.Cells {
			*m.mem.Cell(cell) = 0
		}
	}
}
