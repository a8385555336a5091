package codecache

import (
	"os"
	"slices"
	"sync/atomic"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/persist/snapshot"
	"github.com/moka/moka/internal/runtime/layout"
)

// savedCode is the code of a snapshot, which lies at the start of the cache and is never freed. A method
// gets its record only when one of its frames is first looked at.
type savedCode struct {
	granules  uint32
	starts    []uint32 // in granules, in order
	positions []uint32 // in records
	records   snapshot.Reader
	blocks    jit.Blocks
	revived   []atomic.Pointer[Code]
}

// Save adds the stubs and the code of a cache that has freed nothing to a snapshot.
func (c *Cache) Save(s *snapshot.Text) {
	s.Size = uint32(layout.AlignUp(int(c.space.top)<<granuleShift, os.Getpagesize()))
	var starts, positions []uint32
	s.Nested(func(w *snapshot.Writer) {
		for code := range c.All {
			starts, positions = append(starts, c.extentAt(code.Start, code.Size).start), append(positions, uint32(w.Len()))
			for _, n := range [...]int{int(code.Method.Offset), code.Level, code.FrameSize, code.Size} {
				w.Int(n)
			}
			code.Maps.Save(w)
		}
	})
	snapshot.WriteSlice(&s.Writer, starts)
	snapshot.WriteSlice(&s.Writer, positions)
}

// Restore fills an empty cache from a snapshot, and reports whether it could. Blocks must work before any of the code runs.
func (c *Cache) Restore(f *snapshot.File, in snapshot.Reader, blocks jit.Blocks) (bool, error) {
	const largestShare = 8
	granules := granulesFor(f.TextSize())
	if granules > c.space.size/largestShare || c.text.refusal != nil || c.text.anonymous {
		return false, nil
	}
	if f.MapText(c.text.start) != nil { // as where the folder is mounted noexec
		return false, c.text.mapPages(0, f.TextSize())
	}
	c.space.allocate(granules)
	c.stubs++
	c.saved = savedCode{granules: granules, records: in.Nested(), starts: snapshot.ReadSlice[uint32](&in), positions: snapshot.ReadSlice[uint32](&in), blocks: blocks}
	c.saved.revived = make([]atomic.Pointer[Code], len(c.saved.starts))
	return true, nil
}

// lookupSaved is Lookup for a granule of the snapshot's.
func (c *Cache) lookupSaved(granule uint32) *Code {
	s := &c.saved
	after, _ := slices.BinarySearch(s.starts, granule+1)
	if after == 0 {
		return nil // a stub
	}
	i := after - 1
	if s.revived[i].Load() == nil {
		in := s.records.At(int(s.positions[i]))
		code := &Code{Method: s.blocks.Method(layout.Offset(in.Int())), Level: in.Int(), FrameSize: in.Int(), Size: in.Int(), OSR: jit.NoOSR, Start: c.address(s.starts[i])}
		code.Maps, _ = jit.RestoreMaps(in, s.blocks) // a snapshot's classes are never unloaded
		s.revived[i].CompareAndSwap(nil, code)
	}
	return s.revived[i].Load()
}
