package aotcache

import (
	"errors"
	"io/fs"
	"time"

	"github.com/moka/moka/internal/persist/snapshot"
	"github.com/moka/moka/internal/persist/store"
	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/runtime/layout"
)

// A file holds the key, a few numbers, the sorted tables of classes and methods, the records that those
// point into, and the machine code. The tables are searched where they lie, so opening costs no more than reading.

const maxFileSize = 128 << 20

func fileFormat() store.Format {
	return store.Format{Magic: "moka AOT cache\n\x00", MaxSize: maxFileSize}
}

// readFile returns the contents of a cache, or nil if it is missing or damaged.
func readFile(path string) ([]byte, error) {
	f, err := fileFormat().Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer f.Close()
	contents, _ := f.ReadAll(func(size int) []byte {
		buffer := make([]byte, size)
		preferHugePages(layout.AddrOf(&buffer[0]), size)
		return buffer
	})
	return contents, nil
}

// preferHugePages spares memory that is about to be filled a fault for every small page.
func preferHugePages(at layout.Addr, size int) {
	const hugePage = 2 << 20
	start := layout.AlignUp(at, hugePage)
	end := (at + layout.Addr(size)) &^ (hugePage - 1)
	if start < end {
		addrspace.Between(start, end).Advise(addrspace.HugePages)
	}
}

// Save writes the file anew, with at most maxText bytes of code, unless another run is doing so. The VM has halted
// after that much processor time. Once it is clear that the file can be written, complete may add to the cache.
func (c *Cache) Save(run time.Duration, maxText int, complete func()) error {
	c.longestRun = max(c.longestRun, run)
	draft, err := fileFormat().NewDraft(c.Path)
	if errors.Is(err, store.ErrBusy) {
		return nil
	}
	if err != nil {
		return err
	}
	// Untouched, this takes no memory. It also lets Go's heap grow, and so spares complete most collections.
	records := snapshot.NewWriter(maxFileSize)
	complete()
	return draft.Publish(c.encode(records, maxText)...)
}

// encode returns the file's contents. They come in pieces, so that the large ones are not copied.
func (c *Cache) encode(records *snapshot.Writer, maxText int) [][]byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	cells := newCellSet(c.firstCell, c.cellsEnd())
	records.Int(0) // so that position 0 names no record
	placements := c.saveClasses(records, cells)
	index, text := c.saveMethods(records, cells, maxText)
	cellsSize, holes := cells.extent()

	var head, textSize snapshot.Writer
	head.String(c.Key)
	head.Int(c.generation + 1)
	head.Uint64(uint64(c.longestRun))
	head.Uint32(uint32(c.meta.top))
	head.Uint32(uint32(c.statics.top))
	head.Int(cellsSize)
	snapshot.WriteSlice(&head, holes)
	snapshot.WriteSlice(&head, placements)
	snapshot.WriteSlice(&head, c.saveWords())
	snapshot.WriteSlice(&head, index)
	// The records and the text each follow their size, as if Writer.Bytes had written them.
	head.Int(records.Len())
	textSize.Int(len(text))
	return [][]byte{head.Data(), records.Data(), textSize.Data(), text}
}

// decode reads what encode wrote, and reports whether this run can use it.
func (c *Cache) decode(in *snapshot.Reader) bool {
	key := in.String()
	if key != c.Key {
		return false
	}
	generation := in.Int()
	if generation >= maxGenerations {
		return false
	}
	c.generation = generation
	c.longestRun = time.Duration(in.Uint64())
	c.meta.top = layout.Offset(in.Uint32())
	c.statics.top = layout.Offset(in.Uint32())
	c.Heap.Cells.Extend(in.Int())
	c.Heap.Cells.Donate(snapshot.ReadSlice[layout.Cell](in))
	c.classes.saved = snapshot.ReadSlice[placement](in)
	c.methods.words = snapshot.ReadSlice[row](in)
	c.methods.index = snapshot.ReadSlice[row](in)
	c.records = in.Nested()
	c.text = in.Bytes()
	return true
}
