// Package fuzz tests the compilers against the interpreter and against HotSpot, on generated programs.
//
// A program is a subclass of java/Frame.java, which calls its method `step` some 200 times and
// sums up everything that it computed. The invariants:
//   - A seed always gives the same program, and the program always gives the same result.
//   - A program ends soon, and still compiles and ends after any of the edits that shrink it.
//   - Its later phases break what the first one taught the profile.
package fuzz

import (
	"math/rand/v2"
	"strings"
)

// A Program is generated from a seed, and perhaps shrunk since.
type Program struct {
	Seed uint64
	tree *node
}

// A Kind is one of the sorts of program.
type Kind string

// The kinds.
const (
	Source   Kind = "source"   // any statements
	Kernel   Kind = "kernel"   // a loop over arrays
	Assembly Kind = "assembly" // bytecode that javac would not emit
)

// KindOf returns the kind of a seed's program.
func KindOf(seed uint64) Kind {
	return [...]Kind{Source, Source, Source, Source, Kernel, Kernel, Kernel, Assembly}[seed%8]
}

// Generate returns the program of a seed.
func Generate(seed uint64) Program {
	g := &generator{random: rand.New(rand.NewPCG(seed, 0))}
	switch KindOf(seed) {
	case Assembly:
		return Program{seed, g.assembly()}
	case Kernel:
		return Program{seed, g.kernel()}
	}
	return Program{seed, g.source()}
}

// Text returns the Java source, or the assembly listing, of the program as the named class.
func (p Program) Text(class string) string {
	var out strings.Builder
	p.tree.write(&out)
	return indent(strings.ReplaceAll(out.String(), "PROGRAM", class))
}
