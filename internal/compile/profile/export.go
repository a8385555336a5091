package profile

import (
	"slices"
	"unsafe"

	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// An exported profile is the words of a Profile, in whose header born is the age, and then a word for
// each instruction that has a mark: its bci in the high half.

// heaviest is the most calls that an exported profile stands for, so that it never outweighs what a later run sees.
const heaviest = 1 << 13

// failedChecks are the traps that, where they have thrown, lead to exceptions with no stack trace. Each run must earn that.
const failedChecks mark = 1<<jit.NullCheck | 1<<jit.DivZeroCheck | 1<<jit.ClassCheck | 1<<jit.ArrayCheck | 1<<jit.RangeCheck

func (p *Profile) words() []uint32 { return layout.Slice[uint32](layout.AddrOf(p), int(p.size/4)) }

func headerOf(words []uint32) *Profile { return (*Profile)(unsafe.Pointer(&words[0])) }

func typesOf(words []uint32) *layout.TypeProfile {
	return (*layout.TypeProfile)(unsafe.Pointer(&words[0]))
}

// eachCounters passes visit the place of each instruction's counters among the words of m's profile.
func eachCounters(m *class.Method, visit func(start, end uint32, isTypes bool)) {
	start := headerSize / 4
	for code, bci := m.Code().Bytes, 0; bci < len(code); {
		in := bytecode.Decode(code, bci)
		if size := counterSize(m, in) / 4; size != 0 {
			visit(start, start+size, !in.Op.IsIf() && !in.Op.IsSwitch())
			start += size
		}
		bci = in.Next
	}
}

// Export returns m's profile for another run, or nil if it has none. Classes that are not stable count as others.
func (s *Store) Export(m *class.Method, isStable func(layout.Offset) bool) []uint32 {
	p := s.Of(m)
	if p == nil {
		return nil
	}
	words, age := slices.Clone(p.words()), CountsOf(m).Since(p.born)
	divisor := max(age.Calls/heaviest, age.Loops>>24) + 1
	lighten := func(counts ...*uint32) {
		for _, n := range counts {
			*n = uint32((uint64(*n) + uint64(divisor) - 1) / uint64(divisor)) // what has happened at all stays so
		}
	}
	lighten(&age.Calls, &age.Loops)
	header := headerOf(words)
	header.born = age
	for reason := range header.traps {
		if failedChecks>>reason&1 != 0 {
			header.traps[reason] = 0
		}
	}
	eachCounters(m, func(start, end uint32, isTypes bool) {
		if !isTypes {
			for i := start; i < end; i++ {
				lighten(&words[i])
			}
			return
		}
		t := typesOf(words[start:end])
		lighten(&t.Count[0], &t.Count[1], &t.Other, &t.Nulls)
		for row, c := range t.Class {
			if !isStable(c) {
				t.Other, t.Class[row], t.Count[row] = t.Other+max(1, t.Count[row]), 0, 0
			}
		}
	})
	for bci, marked := range s.marks(p, len(m.Code().Bytes)) {
		if marked&threw != 0 {
			marked &^= failedChecks
		}
		if marked != 0 {
			words = append(words, uint32(bci)<<16|uint32(marked))
		}
	}
	return words
}

// Import adds an exported profile to m's. It leaves out the classes that are not loaded, which this run cannot have seen.
func (s *Store) Import(m *class.Method, words []uint32, isLoaded func(layout.Offset) bool) {
	p, old := s.Start(m), headerOf(words)
	own := p.words()
	eachCounters(m, func(start, end uint32, isTypes bool) {
		if isTypes {
			addTypes(typesOf(own[start:end]), typesOf(words[start:end]), isLoaded)
			return
		}
		for i := start; i < end; i++ {
			own[i] += words[i]
		}
	})
	p.born = Counts{p.born.Calls - old.born.Calls, p.born.Loops - old.born.Loops}
	for reason, n := range old.traps {
		p.traps[reason] = max(p.traps[reason], n)
	}
	for _, marked := range words[len(own):] {
		s.addMark(m, p, int(marked>>16), mark(marked))
	}
}

func addTypes(to, from *layout.TypeProfile, isLoaded func(layout.Offset) bool) {
	to.Other, to.Nulls = to.Other+from.Other, to.Nulls+from.Nulls
	for i, c := range from.Class {
		if c == 0 || !isLoaded(c) {
			continue
		}
		if row := slices.IndexFunc(to.Class[:], func(own layout.Offset) bool { return own == c || own == 0 }); row >= 0 {
			to.Class[row], to.Count[row] = c, to.Count[row]+from.Count[i]
		} else {
			to.Other += from.Count[i]
		}
	}
}
