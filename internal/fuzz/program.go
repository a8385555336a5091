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

// Generate returns the program of a seed.
func Generate(seed uint64) Program {
	g := &generator{random: rand.New(rand.NewPCG(seed, 0))}
	p := Program{Seed: seed}
	switch {
	case p.isAssembly():
		p.tree = g.assembly()
	case seed%8 >= 4:
		p.tree = g.kernel()
	default:
		p.tree = g.source()
	}
	return p
}

// isAssembly reports whether the program is bytecode that javac would not emit, as every eighth one is.
func (p Program) isAssembly() bool { return p.Seed%8 == 7 }

// Text returns the Java source, or the assembly listing, of the program as the named class.
func (p Program) Text(class string) string {
	var out strings.Builder
	p.tree.write(&out)
	return indent(strings.ReplaceAll(out.String(), "PROGRAM", class))
}
