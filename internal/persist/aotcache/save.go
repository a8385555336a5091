package aotcache

import (
	"errors"
	"time"

	"github.com/moka/moka/internal/persist/snapshot"
	"github.com/moka/moka/internal/runtime/layout"
)

const cellSize = 4

// cellSet says which of the cells from first on the file names.
type cellSet struct {
	first layout.Cell
	named []bool
}

func (s cellSet) add(start layout.Cell, size int) {
	for i := range size / cellSize {
		s.named[int(start-s.first)/cellSize+i] = true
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

// Save writes the file anew, with at most maxText bytes of code, unless another run is doing so. The VM has
// halted after that much processor time. Once it is clear that the file can be written, complete may add to the cache.
func (c *Cache) Save(run time.Duration, maxText int, complete func()) error {
	c.longestRun = max(c.longestRun, run)
	d, err := newDraft(c.Path)
	if errors.Is(err, errBusy) {
		return nil
	} else if err != nil {
		return err
	}
	// Untouched, this takes no memory. It also lets Go's heap grow, and so spares complete most collections.
	records := snapshot.NewWriter(maxFileSize)
	complete()
	return d.publish(c.encode(records, maxText))
}

// encode returns the file's contents, in pieces.
func (c *Cache) encode(records *snapshot.Writer, maxText int) [][]byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	cells := cellSet{c.firstCell, make([]bool, (c.Heap.Cells.Extend(0)-c.firstCell)/cellSize)}
	var w snapshot.Writer
	records.Int(0) // so that position 0 names no record
	plots := c.saveClasses(records, cells)
	index, text := c.saveMethods(records, cells, maxText)
	cellsSize, holes := cells.extent()

	w.String(c.Key)
	w.Int(c.generation + 1)
	w.Uint64(uint64(c.longestRun))
	w.Uint32(uint32(c.meta.top))
	w.Uint32(uint32(c.statics.top))
	w.Int(cellsSize)
	snapshot.WriteSlice(&w, holes)
	snapshot.WriteSlice(&w, plots)
	snapshot.WriteSlice(&w, c.saveWords())
	snapshot.WriteSlice(&w, index)
	w.Int(records.Len()) // as if by Bytes, and the same for the text
	records.Int(len(text))
	return [][]byte{w.Data(), records.Data(), text}
}
