package profile

import (
	"slices"

	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// Rules say how a snapshot reads a profile.
type Rules struct {
	// ClassAt returns nil for a class that has been unloaded.
	ClassAt func(layout.Offset) *class.Class
	// Mature reports whether a profile of that age is worth speculating on.
	Mature func(Counts) bool
	// TrapLimit is the number of traps for one reason after which a whole method counts as having trapped.
	TrapLimit int
}

// Snapshot is a frozen profile. That of a method with no profile has seen nothing.
type Snapshot struct {
	store    *Store
	rules    *Rules
	method   *class.Method
	age      Counts
	counters []uint32 // the whole profile, header and all
	marks    []mark
	traps    [jit.NumReasons]uint16
}

// Freeze copies m's profile.
func (s *Store) Freeze(m *class.Method, rules *Rules) *Snapshot {
	frozen := &Snapshot{store: s, rules: rules, method: m}
	if p := s.Of(m); p != nil {
		frozen.age = p.Age(m)
		frozen.traps = p.traps
		frozen.counters = slices.Clone(p.words())
		frozen.marks = slices.Clone(s.marks(p, len(m.Code().Bytes)))
	}
	return frozen
}

// Mature reports whether the counts are worth speculating on.
func (s *Snapshot) Mature() bool { return s.counters != nil && s.rules.Mature(s.age) }

// Invocations counts the calls since profiling began.
func (s *Snapshot) Invocations() uint32 { return s.age.Calls }

// words returns the counters of the instruction at bci, or nil if it has none.
func (s *Snapshot) words(bci int) []uint32 {
	if s.counters == nil {
		return nil
	}
	size := counterSize(s.method, bytecode.Decode(s.method.Code().Bytes, bci))
	if size == 0 {
		return nil
	}
	return s.counters[s.store.CounterOffset(s.method, bci)/4:][:size/4]
}

// Branch returns the outcomes of a conditional branch.
func (s *Snapshot) Branch(bci int) layout.BranchProfile {
	if w := s.words(bci); w != nil {
		return layout.BranchProfile{Taken: w[0], NotTaken: w[1]}
	}
	return layout.BranchProfile{}
}

// Switch returns the count of the default, and then of each case.
func (s *Snapshot) Switch(bci int) []uint32 {
	if w := s.words(bci); w != nil {
		return w
	}
	return make([]uint32, 1+bytecode.Decode(s.method.Code().Bytes, bci).Extra)
}

// Types returns the classes that a call or a type check has seen.
func (s *Snapshot) Types(bci int) jit.Types {
	w := s.words(bci)
	if w == nil {
		return jit.Types{}
	}
	seen := *typesOf(w)
	if seen.Class[0] == seen.Class[1] { // two threads may claim a row each for one class
		seen.Class[1] = 0
		seen.Count[0] += seen.Count[1]
	}
	types := jit.Types{Other: seen.Other, Nulls: seen.Nulls}
	for row, c := range seen.Class {
		if c == 0 {
			continue
		}
		types.Class[row] = s.rules.ClassAt(c)
		if types.Class[row] != nil {
			types.Count[row] = max(1, seen.Count[row])
		} else {
			types.Other = max(1, types.Other)
		}
	}
	if types.Count[1] > types.Count[0] {
		slices.Reverse(types.Class[:])
		slices.Reverse(types.Count[:])
	}
	return types
}

// Trapped reports whether a speculation of that kind has failed at bci, or too often in the method.
func (s *Snapshot) Trapped(bci int, reason jit.Reason) bool {
	return s.marks != nil && (s.marks[bci]&(1<<reason) != 0 || int(s.traps[reason]) >= s.rules.TrapLimit)
}

// Threw reports whether an exception has been raised at bci, or has come out of the call there.
func (s *Snapshot) Threw(bci int) bool { return s.marks != nil && s.marks[bci]&threw != 0 }
