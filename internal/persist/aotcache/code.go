package aotcache

import (
	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/persist/snapshot"
	"github.com/moka/moka/internal/runtime/layout"
)

// Code is a compilation, with all that another run must check before using it.
type Code struct {
	codecache.Saved
	Bytes []byte
	// Provisional says that the compiler knew less than it would in a long run.
	Provisional bool

	// facts stay true once they are, so each is checked once. steps concern objects and bets, and are
	// all taken again at each attempt. Both are lists of questions with their operands and answers.
	facts, steps []uint32
	cells        []layout.Cell // where the code loads each constant of the steps from, or zero

	// The facts before proved are known to hold, and those from there on are about subject.
	proved  int
	subject layout.Offset
}

// A question is the low byte of an entry's first word, whose rest is a bci or an index. In the words
// that follow, classes and methods are their offsets, and constants are numbered from 1 as they appear.
type question uint8

// The facts.
const (
	isSubject      question = iota // method, whose class is linked: the next facts are about it
	sharesLoader                   // class
	linksTo                        // bci; class or zero
	linksLazilyTo                  // bci; class, which need not be initialised
	resolvesTo                     // index; class
	hasWordsAt                     // offset
	hasReached                     // state; class
	isFoundBy                      // class, the class that asks or zero
	isArrayOf                      // class, element
	selects                        // receiver, method, target
	hasKnownFields                 // the four offsets
)

// The steps.
const (
	isHeld            question = iota // class, which may be unloaded
	loadsValue                        // bci; method, two words
	loadsObject                       // bci; method, constant
	callsWithAppendix                 // bci; method, callee, constant
	hasUniqueTarget                   // receiver, method, target
	hasUniqueSubtype                  // class, subtype
	hasClass                          // constant, class
	hasMirror                         // class, constant
	mirrors                           // constant, class
	hasLength                         // constant, length
	hasField                          // index; constant, class, and two words or a constant
	hasElement                        // constant, index, and two words or a constant
	memberCalls                       // constant, method
	handleCalls                       // constant, method
	heapHasRoom
)

func (q question) with(operand int) uint32 { return uint32(q) | uint32(operand)<<8 }

func (c *Code) save(w *snapshot.Writer, named cellSet) {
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

func restoreCode(in *snapshot.Reader, text []byte) *Code {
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

func (c *Code) bindings(constants []layout.Cell) (list []Binding) {
	for i, cell := range c.cells {
		if cell != 0 {
			list = append(list, Binding{cell, constants[i]})
		}
	}
	return list
}
