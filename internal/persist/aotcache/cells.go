package aotcache

import "github.com/moka/moka/internal/runtime/layout"

// Placements and saved code own cells, which they get from the unused end of the VM's. So they lie among
// the cells that the rest of the VM takes. A later run reserves all up to the last one that the file names,
// and gives the holes back to the VM.

const cellSize = 4

// cellsEnd returns the first cell that has never been used.
func (c *Cache) cellsEnd() layout.Cell { return c.Heap.Cells.Extend(0) }

// hasCellsLeft reports whether more cells may be taken. Threads that race may take a few too many.
func (c *Cache) hasCellsLeft() bool { return c.cellsEnd()-c.firstCell < maxCells }

// newCell returns a cell for a constant of code that is being recorded.
func (c *Cache) newCell() layout.Cell {
	c.mu.Lock()
	defer c.mu.Unlock()
	last := len(c.spareCells) - 1
	if last < 0 {
		return c.Heap.Cells.Extend(cellSize)
	}
	cell := c.spareCells[last]
	c.spareCells = c.spareCells[:last]
	return cell
}

// freeCell takes back a cell from newCell that no code names.
func (c *Cache) freeCell(cell layout.Cell) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.spareCells = append(c.spareCells, cell)
}

// A cellSet says which of the cells from first on the file names.
type cellSet struct {
	first layout.Cell
	named []bool
}

func newCellSet(first, end layout.Cell) cellSet {
	return cellSet{first, make([]bool, (end-first)/cellSize)}
}

func (s cellSet) add(start layout.Cell, size int) {
	index := int(start-s.first) / cellSize
	for i := range size / cellSize {
		s.named[index+i] = true
	}
}

// extent returns the bytes up to the last cell that is named, and the cells among those that are not.
func (s cellSet) extent() (size int, holes []layout.Cell) {
	end := len(s.named)
	for end > 0 && !s.named[end-1] {
		end--
	}
	for i := range end {
		if !s.named[i] {
			holes = append(holes, s.first+layout.Cell(i*cellSize))
		}
	}
	return end * cellSize, holes
}
