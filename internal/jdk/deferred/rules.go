package deferred

import "github.com/moka/moka/internal/runtime/class"

// Rules account for what a trace finds. Anything that they do not account for makes the trace fail.
type Rules interface {
	// CoversBootProperty reports whether a run is sure to see its own value of a property that booting reads.
	CoversBootProperty(name string) bool
	// IsReadLazily reports whether a property is read at each use, or into a cache that is emptied before saving.
	IsReadLazily(name string) bool
	// IsPerRun reports whether a final static field is replaced in each run.
	IsPerRun(f *class.Field) bool
	// IsTimeless reports whether a native method does the same in all the runs that share a snapshot.
	IsTimeless(m *class.Method) bool
	// AsksTheMachine reports whether a native method that is otherwise timeless has another result on another machine.
	AsksTheMachine(m *class.Method) bool
	// IsSetting reports whether a static field holds a reference that a program can replace.
	IsSetting(f *class.Field) bool
	// IsNeutral reports whether no program can tell what the warm-up has left in a static field, or in what it reaches.
	IsNeutral(f *class.Field) bool
	// IsMemo reports whether an instance field is one in which an object caches its hash, its name or a view of itself.
	IsMemo(f *class.Field) bool
	// CachesRelyOn returns the classes that filling c's neutral caches has used. They count as used by its initialiser.
	CachesRelyOn(c *class.Class) []string
	// StandsAlone reports whether c is deferred without the classes that have used it.
	StandsAlone(c *class.Class) bool
}
