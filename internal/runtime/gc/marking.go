package gc

import (
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
)

// Unloader is the part of the VM that a collection of the old space lets drop classes and their code.
type Unloader interface {
	// CellGroups returns the cells that are roots only on a condition.
	CellGroups() []heap.CellGroup
	// VisitRunning passes the mirror's cell of each unloadable class that a frame depends on, perhaps often.
	VisitRunning(v RootVisitor)
	// Unload follows the collection, which has cleared the cells of the groups whose condition failed.
	Unload()
}

// A marking finds all that is live in the old space.
//
// The cells of a class that can be unloaded are roots only on a condition, as the value of an ephemeron is. They form
// a group, which needs some anchors: the loader, or the mirrors of the classes that compiled code uses. The marking
// starts from the other roots, and adds a group's cells once it has marked all its anchors. The groups that are still
// waiting at the end are dead, and their cells are cleared.
type marking struct {
	marker
	waiting []heap.CellGroup // those whose needs have not all been marked
}

func (c *Collector) newMarking(clearSoft bool) *marking {
	c.markings.begun++
	return &marking{marker: marker{Collector: c, marks: newMarks(c.heap), mem: c.mem, clearSoft: clearSoft}}
}

// markRoots marks what is reachable whatever happens to the groups, and leaves those waiting.
// Only islands are young.
func (m *marking) markRoots() {
	if m.Unloader != nil {
		m.waiting = m.Unloader.CellGroups()
	}
	cells := m.heap.Cells.All()
	grouped := bytecode.NewBits(len(cells))
	for _, g := range m.waiting {
		for _, cell := range g.Cells {
			grouped.Add(int(cell-layout.CellsStart) / layout.RefSize)
		}
	}
	for i, r := range cells {
		if !grouped.Has(i) {
			m.mark(r)
		}
	}
	for _, r := range m.pinned {
		m.mark(r)
	}
	m.markVisited(m.roots.VisitRoots)
	if len(m.waiting) > 0 {
		m.markVisited(m.Unloader.VisitRunning)
	}
	for cell := range m.youngMirrors {
		m.markCell(cell)
	}
	m.youngMirrors = nil
}

// markVisited puts on the work stack the roots that visitAll passes on.
func (m *marking) markVisited(visitAll func(RootVisitor)) {
	var helpers []*marker
	visitAll(RootVisitor{m.markRoot, m.helpers, func() Visit {
		helper := m.newHelper()
		helpers = append(helpers, helper)
		return helper.markRoot
	}})
	for _, helper := range helpers {
		m.work = append(m.work, helper.work...)
	}
}

// markClosure marks all that has been reached and all that it reaches, through the groups too. It reports false if
// the deadline came first.
//
// Each group waits for one anchor at a time, so a chain of groups costs no more than its length.
func (m *marking) markClosure() bool {
	m.trace()
	m.anchors = m.anchors[:0]
	byAnchor := map[layout.Ref][]heap.CellGroup{}
	advance := func(groups []heap.CellGroup) {
		for _, g := range groups {
			g.Needs = m.unreached(g.Needs)
			if len(g.Needs) > 0 {
				anchor := *m.mem.Cell(g.Needs[0])
				byAnchor[anchor] = append(byAnchor[anchor], g)
				continue
			}
			for _, cell := range g.Cells {
				m.markCell(cell)
			}
		}
	}
	advance(m.waiting)
	for len(m.work) > 0 && !m.limit.isReached() {
		m.trace()
		for _, anchor := range m.anchors {
			groups := byAnchor[anchor]
			delete(byAnchor, anchor)
			advance(groups)
		}
		m.anchors = m.anchors[:0]
	}
	m.waiting = m.waiting[:0]
	for _, groups := range byAnchor {
		m.waiting = append(m.waiting, groups...)
	}
	return len(m.work) == 0
}

// unreached returns the cells from the first whose object has not been marked.
func (m *marking) unreached(cells []layout.Cell) []layout.Cell {
	for len(cells) > 0 && m.survivor(*m.mem.Cell(cells[0])) != 0 {
		cells = cells[1:]
	}
	return cells
}

func (m *marking) drain() {
	m.markClosure()
	m.discovered = append(m.discovered, m.found...)
	m.found = m.found[:0]
}

// finish completes the marks, clears the references to what is dead, and empties the cells of the groups that are.
func (m *marking) finish() {
	m.limit = limit{}
	m.drain()
	m.processReferences(m)
	for _, g := range m.waiting {
		for _, cell := range g.Cells {
			*m.mem.Cell(cell) = 0
		}
	}
	m.markings.ended = m.markings.begun
}
