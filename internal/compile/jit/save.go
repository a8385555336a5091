package jit

import (
	"github.com/moka/moka/internal/persist/snapshot"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// Blocks finds classes and methods by the offsets of their blocks. It gives nil for one that is not there.
type Blocks interface {
	Class(layout.Offset) *class.Class
	Method(layout.Offset) *class.Method
}

// Classes returns the classes of the objects that the sites make again.
func (m *Maps) Classes() []*class.Class { return m.classes }

// Save writes the maps, with their methods and classes as offsets.
func (m *Maps) Save(w *snapshot.Writer) {
	snapshot.WriteSlice(w, m.index)
	w.Bytes(m.data)
	w.Int(len(m.methods))
	for _, method := range m.methods {
		w.Uint32(uint32(method.Offset))
	}
	w.Int(len(m.classes))
	for _, c := range m.classes {
		w.Uint32(uint32(c.Offset))
	}
}

// RestoreMaps reads what Save wrote, and reports whether all that it names is there. The result shares in's memory.
func RestoreMaps(in *snapshot.Reader, blocks Blocks) (m Maps, ok bool) {
	m.index, m.data = snapshot.ReadSlice[indexEntry](in), in.Bytes()
	m.methods, ok = restoreTable(in, blocks.Method)
	if ok {
		m.classes, ok = restoreTable(in, blocks.Class)
	}
	return m, ok
}

func restoreTable[T any](in *snapshot.Reader, find func(layout.Offset) *T) ([]*T, bool) {
	table := make([]*T, in.Int())
	for i := range table {
		table[i] = find(layout.Offset(in.Uint32()))
		if table[i] == nil {
			return nil, false
		}
	}
	return table, true
}
