package codecache

import (
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/persist/snapshot"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// Saved is compiled code as a file describes it, be that a boot snapshot or an AOT cache. The machine code
// of all of a file's methods lies apart, in one block: the text.
type Saved struct {
	Level, OSR, FrameSize int
	Position, Size        int    // of the machine code in the text
	maps                  []byte // as jit.Maps.Save writes them
}

// Alignment is what each Position in a text is a multiple of.
const Alignment = granuleSize

// SetMaps gives s a copy of its code's maps.
func (s *Saved) SetMaps(m *jit.Maps) {
	var w snapshot.Writer
	m.Save(&w)
	s.maps = w.Data()
}

// Write adds s to a file.
func (s *Saved) Write(w *snapshot.Writer) {
	w.Int(s.Level)
	w.Int(s.OSR)
	w.Int(s.FrameSize)
	w.Int(s.Position)
	w.Int(s.Size)
	w.Bytes(s.maps)
}

// ReadSaved reads what Write wrote. The result shares in's memory.
func ReadSaved(in *snapshot.Reader) (s Saved) {
	s.Level = in.Int()
	s.OSR = in.Int()
	s.FrameSize = in.Int()
	s.Position = in.Int()
	s.Size = in.Int()
	s.maps = in.Bytes()
	return s
}

// Restore returns the record of s as the code of m, with the text at an address in the cache.
// It returns nil if a class or a method that the maps name is not there.
func (s *Saved) Restore(m *class.Method, text layout.Addr, blocks jit.Blocks) *Code {
	restored, ok := jit.RestoreMaps(snapshot.NewReader(s.maps), blocks)
	if !ok {
		return nil
	}
	return &Code{
		Method:    m,
		Level:     s.Level,
		OSR:       s.OSR,
		FrameSize: s.FrameSize,
		Maps:      restored,
		Start:     text + layout.Addr(s.Position),
		Size:      s.Size,
	}
}
