// Package fuzz tests the compilers against the interpreter and against HotSpot, on generated programs.
//
// A program is a class with a method `static long run()`, whose result depends on everything that it
// computed. The invariants:
//   - A seed always gives the same program, and the program always gives the same result.
//   - A program ends soon, and still compiles and ends after any of the edits that shrink it.
//   - Its later phases break what the first one taught the profile.
package fuzz

import (
	"math/rand/v2"
	"os"
	"path/filepath"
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
	if p.isAssembly() {
		p.tree = g.assembly()
	} else {
		p.tree = g.source()
	}
	return p
}

// isAssembly reports whether the program is bytecode that javac would not emit, as every fourth one is.
func (p Program) isAssembly() bool { return p.Seed%4 == 3 }

// Text returns the Java source, or the assembly listing, of the program as the named class.
func (p Program) Text(class string) string {
	var out strings.Builder
	p.tree.write(&out)
	return indent(strings.ReplaceAll(out.String(), "PROGRAM", class))
}

// save writes the program into dir. It returns the file that javac must compile, if any.
func (p Program) save(dir, class string) (source string, err error) {
	path, text := filepath.Join(dir, class), p.Text(class)
	if !p.isAssembly() {
		return path + ".java", os.WriteFile(path+".java", []byte(text), 0o666)
	}
	if err := os.WriteFile(path+".txt", []byte(text), 0o666); err != nil {
		return "", err
	}
	return "", os.WriteFile(path+".class", assemble(class, text), 0o666)
}
