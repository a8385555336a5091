// Package deferred hides from a program that the boot snapshot has initialised classes ahead of it.
//
// A class initialiser may read a setting that a program can change: a system property, or a static field such as
// the default locale. A cold start reads it when the class is first used, which may be long after main has begun.
// So a Trace records the premises of each initialiser that the template runs, which are the settings that it
// read and the values that it found. A class with premises, and one whose initialiser used such a class, is
// deferred: it is saved as uninitialised, but with the values of its static fields. At its first use, the Table
// keeps those values if the premises still hold, and otherwise has the initialiser run again.
//
// The invariants:
//   - No saved instruction that needs a deferred class is linked, and no saved code has folded its fields.
//   - A class is decided once. It is kept only together with all the deferred classes that its initialiser used.
//   - What the warm-up has changed after a class was initialised is accounted for, by the Rules. See audit.go.
package deferred

import (
	"cmp"
	"slices"
	"sync"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/persist/snapshot"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// A premise says that a setting is still the very object that an initialiser found.
type premise struct {
	// setting is the cell of a static field, or one that holds the name of a system property.
	setting    layout.Cell
	value      layout.Cell
	isProperty uint32
	// neverHolds stands for what the initialiser has learnt of a machine that need not be the run's.
	neverHolds uint32
}

// A span is a part of one of the table's arrays.
type span struct{ start, end uint32 }

// An entry describes a deferred class.
type entry struct {
	class    layout.Offset
	premises span // of its own initialiser
	closure  span // the entries of the classes that its initialiser used, directly or not, and its own
}

type verdict uint8

const (
	undecided verdict = iota
	kept
	rerun
)

// Table holds the deferred classes of a snapshot.
type Table struct {
	entries  []entry // in the order of their class blocks
	premises []premise
	closures []uint32

	mu       sync.Mutex
	verdicts []verdict // by entry
}

// Save adds the table to a snapshot.
func (table *Table) Save(w *snapshot.Writer) {
	snapshot.WriteSlice(w, table.entries)
	snapshot.WriteSlice(w, table.premises)
	snapshot.WriteSlice(w, table.closures)
}

// Restore reads what Save wrote.
func Restore(in *snapshot.Reader) *Table {
	table := &Table{
		entries:  snapshot.ReadSlice[entry](in),
		premises: snapshot.ReadSlice[premise](in),
		closures: snapshot.ReadSlice[uint32](in),
	}
	table.verdicts = make([]verdict, len(table.entries))
	return table
}

// Reuse reports whether c, which t is about to initialise, has static fields that its initialiser would set alike.
func (table *Table) Reuse(t *rt.Thread, c *class.Class) bool {
	index, isDeferred := slices.BinarySearchFunc(table.entries, c.Offset, func(e entry, block layout.Offset) int {
		return cmp.Compare(e.class, block)
	})
	if !isDeferred {
		return false
	}
	span := table.entries[index].closure
	closure := table.closures[span.start:span.end]
	if table.decide(index, closure, table.premisesHold(t, closure)) == kept {
		return true
	}
	for i := range c.Fields {
		if f := &c.Fields[i]; f.IsStatic() && f.Member().ConstantValue() == 0 {
			t.Mem.Store(f.StaticAddr(), f.Kind, 0)
		}
	}
	return false
}

// premisesHold checks the classes that are still undecided. It runs Java code, so it holds no lock.
func (table *Table) premisesHold(t *rt.Thread, closure []uint32) bool {
	for _, index := range closure {
		table.mu.Lock()
		decided := table.verdicts[index] != undecided
		table.mu.Unlock()
		if decided {
			continue
		}
		span := table.entries[index].premises
		for _, p := range table.premises[span.start:span.end] {
			if !p.holds(t) {
				return false
			}
		}
	}
	return true
}

func (p premise) holds(t *rt.Thread) bool {
	if p.neverHolds != 0 {
		return false
	}
	current := p.current(t)
	if t.Failed() { // the initialiser will meet the same exception
		t.Catch()
		return false
	}
	return current == *t.Mem.Cell(p.value)
}

// current returns the setting's value. Objects may move.
func (p premise) current(t *rt.Thread) layout.Ref {
	held := *t.Mem.Cell(p.setting)
	if p.isProperty == 0 {
		return held
	}
	return t.CallStatic(binding.SystemGetProperty, layout.RefValue(held)).Ref()
}

// decide settles an entry, unless another thread has done so meanwhile.
func (table *Table) decide(index int, closure []uint32, premisesHold bool) verdict {
	table.mu.Lock()
	defer table.mu.Unlock()
	isRerun := func(used uint32) bool { return table.verdicts[used] == rerun }
	switch {
	case table.verdicts[index] != undecided:
	case !premisesHold || slices.ContainsFunc(closure, isRerun):
		table.verdicts[index] = rerun
	default:
		for _, used := range closure {
			table.verdicts[used] = kept
		}
	}
	return table.verdicts[index]
}
