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
	Guarded  Kind = "guarded"  // loops over values that must be tested before they are used
	Assembly Kind = "assembly" // bytecode that javac would not emit
	Weak     Kind = "weak"     // references and finalizers, with collections
	FullHeap Kind = "fullheap" // allocations that fail
)

// Kinds returns them all.
func Kinds() []Kind { return []Kind{Source, Kernel, Guarded, Assembly, Weak, FullHeap} }

// KindOf returns the kind of a seed's program.
func KindOf(seed uint64) Kind {
	switch seed % 32 {
	case 4:
		return Weak
	case 20:
		return FullHeap
	}
	return [...]Kind{Source, Source, Source, Guarded, Kernel, Kernel, Kernel, Assembly}[seed%8]
}

// Collects reports whether programs of the kind collect or fill the heap. They share a process only with
// each other, and its heap is small.
func (k Kind) Collects() bool { return k == Weak || k == FullHeap }

// Generate returns the program of a seed.
func Generate(seed uint64) Program {
	g := &generator{random: rand.New(rand.NewPCG(seed, 0))}
	generate := map[Kind]func() *node{
		Source: g.source, Kernel: g.kernel, Guarded: g.guarded,
		Assembly: g.assembly, Weak: g.weak, FullHeap: g.fullHeap,
	}
	return Program{seed, generate[KindOf(seed)]()}
}

// Text returns the Java source, or the assembly listing, of the program as the named class.
func (p Program) Text(class string) string {
	var out strings.Builder
	p.tree.write(&out)
	return indent(strings.ReplaceAll(out.String(), "PROGRAM", class))
}
