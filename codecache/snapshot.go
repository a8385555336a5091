package codecache

import (
	"os"
	"slices"
	"sync/atomic"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/persist/snapshot"
	"github.com/moka/moka/internal/runtime/layout"
)

// snapshotCode is the code of a boot snapshot, which is mapped at the start of the cache and is never freed.
// A method gets its record only when one of its frames is first looked at, so a start pays nothing for each.
type snapshotCode struct {
	granules uint32
	records  snapshot.Reader // for each method, the offset of its block and its Saved
	blocks   jit.Blocks

	// These have an element for each method, in the order of their addresses.
	starts    []uint32 // in granules
	positions []uint32 // in records
	restored  []atomic.Pointer[Code]
}

// Save adds the stubs and the code of a cache that has freed nothing to a snapshot.
func (c *Cache) Save(text *snapshot.Text) {
	text.Size = uint32(layout.AlignUp(bytesIn(c.space.top), os.Getpagesize()))
	var records snapshot.Writer
	var starts, positions []uint32
	for code := range c.All {
		saved := Saved{Level: code.Level, OSR: code.OSR, FrameSize: code.FrameSize, Size: code.Size}
		saved.Position = int(code.Start - c.start)
		saved.SetMaps(&code.Maps)
		starts = append(starts, granulesFor(saved.Position))
		positions = append(positions, uint32(records.Len()))
		records.Uint32(uint32(code.Method.Offset))
		saved.Write(&records)
	}
	text.Bytes(records.Data())
	snapshot.WriteSlice(&text.Writer, starts)
	snapshot.WriteSlice(&text.Writer, positions)
}

// Restore fills an empty cache from a snapshot, where in reads what Save wrote, and reports whether it could.
// The blocks must work before any of the code runs.
func (c *Cache) Restore(f *snapshot.File, in snapshot.Reader, blocks jit.Blocks) (bool, error) {
	const largestShare = 8 // the code may take one part in so many of the cache
	granules := granulesFor(f.TextSize())
	if granules > c.space.size/largestShare || !c.text.CanBeOverlaid() {
		return false, nil
	}
	if err := f.MapText(c.start); err != nil {
		// The folder may be mounted noexec. The failed mapping may have removed the cache's own.
		return false, c.text.Remap(0, f.TextSize())
	}
	c.space.allocate(granules)
	c.stubs++

	s := &c.fromSnapshot
	s.granules = granules
	s.blocks = blocks
	s.records = in.Nested()
	s.starts = snapshot.ReadSlice[uint32](&in)
	s.positions = snapshot.ReadSlice[uint32](&in)
	s.restored = make([]atomic.Pointer[Code], len(s.starts))
	return true, nil
}

// lookup returns the code that holds a granule, or nil for a stub. Threads that race get the same record.
func (s *snapshotCode) lookup(granule uint32, text layout.Addr) *Code {
	after, _ := slices.BinarySearch(s.starts, granule+1)
	if after == 0 {
		return nil
	}
	i := after - 1
	if s.restored[i].Load() == nil {
		in := s.records.At(int(s.positions[i]))
		m := s.blocks.Method(layout.Offset(in.Uint32()))
		saved := ReadSaved(in)
		// A snapshot's classes are never unloaded, so this cannot fail.
		s.restored[i].CompareAndSwap(nil, saved.Restore(m, text, s.blocks))
	}
	return s.restored[i].Load()
}
