package aotcache

import (
	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/persist/snapshot"
	"github.com/moka/moka/internal/runtime/layout"
)

// Code is a compilation, with all that another run must check before using it. One thread at a time checks it.
type Code struct {
	codecache.Saved
	Bytes []byte
	// Provisional says that the compiler knew less than it would in a long run.
	Provisional bool

	facts, steps []uint32      // see question
	cells        []layout.Cell // where the code loads each constant of the steps from, or zero

	// The facts before proved are known to hold in this run, and those from there on are about subject.
	proved  int
	subject layout.Offset
}

func (c *Code) write(w *snapshot.Writer, named cellSet) {
	c.Saved.Write(w)
	w.Bool(c.Provisional)
	snapshot.WriteSlice(w, c.facts)
	snapshot.WriteSlice(w, c.steps)
	snapshot.WriteSlice(w, c.cells)
	for _, cell := range c.cells {
		if cell != 0 {
			named.add(cell, cellSize)
		}
	}
}

func readCode(in *snapshot.Reader, text []byte) *Code {
	c := &Code{Saved: codecache.ReadSaved(in)}
	c.Bytes = text[c.Position:][:c.Size]
	c.Provisional = in.Bool()
	c.facts = snapshot.ReadSlice[uint32](in)
	c.steps = snapshot.ReadSlice[uint32](in)
	c.cells = snapshot.ReadSlice[layout.Cell](in)
	return c
}

// A Binding says that code loads a constant of the VM's view from a cell of the cache's, which the VM must fill.
type Binding struct{ Cell, From layout.Cell }

// bind pairs the cells that code names with the view's constants of the same numbers.
func bind(cells []layout.Cell, constants []jit.Constant) (list []Binding) {
	for i, cell := range cells {
		if cell != 0 {
			list = append(list, Binding{cell, constants[i]})
		}
	}
	return list
}
