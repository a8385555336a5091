package profile

import (
	"slices"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// An exported profile is the words of a Profile, in whose header born is the age, and then a word for
// each instruction that has a mark: its bci in the high half.

// An exported profile stands for at most so many calls and back edges, so that it never outweighs
// what a later run sees.
const (
	maxExportedCalls = 1 << 13
	maxExportedLoops = 1 << 24
)

// failedChecks are the traps that, where they have thrown, lead to exceptions with no stack trace.
// They are not exported, since every run's first exceptions must have theirs.
const failedChecks mark = 1<<jit.NullCheck | 1<<jit.DivZeroCheck | 1<<jit.ClassCheck |
	1<<jit.ArrayCheck | 1<<jit.RangeCheck

// A divisor scales counts down.
type divisor uint32

// apply rounds up, so that what has happened at all stays so.
func (d divisor) apply(counts ...*uint32) {
	for _, n := range counts {
		*n = uint32((uint64(*n) + uint64(d) - 1) / uint64(d))
	}
}

// Export returns m's profile for another run, or nil if it has none. Classes that are not stable count as others.
func (s *Store) Export(m *class.Method, isStable func(layout.Offset) bool) []uint32 {
	p := s.Of(m)
	if p == nil {
		return nil
	}
	words, age := slices.Clone(p.words()), p.Age(m)
	scale := divisor(max(age.Calls/maxExportedCalls, age.Loops/maxExportedLoops) + 1)
	scale.apply(&age.Calls, &age.Loops)
	header := headerOf(words)
	header.born = age
	for reason := range header.traps {
		if failedChecks&(1<<reason) != 0 {
			header.traps[reason] = 0
		}
	}
	for site := range sitesOf(m) {
		counters := site.countersIn(words)
		if site.countsTypes {
			exportTypes(typesOf(counters), scale, isStable)
			continue
		}
		for i := range counters {
			scale.apply(&counters[i])
		}
	}
	return appendMarks(words, s.marks(p, len(m.Code().Bytes)))
}

func exportTypes(t *layout.TypeProfile, scale divisor, isStable func(layout.Offset) bool) {
	scale.apply(&t.Count[0], &t.Count[1], &t.Other, &t.Nulls)
	for row, c := range t.Class {
		if !isStable(c) {
			t.Other += max(1, t.Count[row])
			t.Class[row], t.Count[row] = 0, 0
		}
	}
}

func appendMarks(words []uint32, marks []mark) []uint32 {
	for bci, marked := range marks {
		if marked&threw != 0 {
			marked &^= failedChecks
		}
		if marked != 0 {
			words = append(words, uint32(bci)<<16|uint32(marked))
		}
	}
	return words
}

// Import adds an exported profile to m's. It leaves out the classes that are not loaded, which this run
// cannot have seen.
func (s *Store) Import(m *class.Method, exported []uint32, isLoaded func(layout.Offset) bool) {
	p := s.Start(m)
	own := p.words()
	for site := range sitesOf(m) {
		to, from := site.countersIn(own), site.countersIn(exported)
		if site.countsTypes {
			addTypes(typesOf(to), typesOf(from), isLoaded)
			continue
		}
		for i := range to {
			to[i] += from[i]
		}
	}
	// The profile gets older by the age of the exported one.
	header := headerOf(exported)
	p.born.Calls -= header.born.Calls
	p.born.Loops -= header.born.Loops
	for reason, n := range header.traps {
		p.traps[reason] = max(p.traps[reason], n)
	}
	for _, word := range exported[len(own):] {
		s.addMark(m, p, int(word>>16), mark(word))
	}
}

func addTypes(to, from *layout.TypeProfile, isLoaded func(layout.Offset) bool) {
	to.Other += from.Other
	to.Nulls += from.Nulls
	for i, c := range from.Class {
		if c == 0 || !isLoaded(c) {
			continue
		}
		row := slices.IndexFunc(to.Class[:], func(own layout.Offset) bool { return own == c || own == 0 })
		if row < 0 {
			to.Other += from.Count[i]
			continue
		}
		to.Class[row] = c
		to.Count[row] += from.Count[i]
	}
}
