package aotcache

import (
	"slices"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// Recorder is the jit.View of a compilation that is to be saved. It passes each question on, and writes it
// down with its answer. An answer of "not known" is left out, since the code must be right whatever is true.
//
// The view's constants lie in cells that another run will use otherwise, so the compiler gets cells of the cache's
// in their place. A Recorder does not embed the view, so that a new kind of question cannot pass unrecorded.
type Recorder struct {
	cache *Cache
	view  jit.View

	facts, steps []uint32
	subject      *class.Method // of the last facts
	written      map[entryKey]bool
	unsavable    bool // the code names something that has no name in other runs

	// These have an element for each constant, by number.
	viewCells     []jit.Constant
	compilerCells []jit.Constant
}

// An entryKey is equal for the facts or the steps that say the same.
type entryKey struct {
	words  [maxEntryWords]uint32
	scope  layout.Offset // the method or the class that a fact is about, if any
	isStep bool
}

// NewRecorder returns a recorder for a compilation of m, or nil if that cannot be saved.
func (c *Cache) NewRecorder(m *class.Method, view jit.View) *Recorder {
	if !c.IsStable(m.Offset) || !c.hasCellsLeft() {
		return nil
	}
	return &Recorder{cache: c, view: view, written: map[entryKey]bool{}}
}

// Finish returns the code to save, which is nil if there can be none, and the cells that the result
// needs filled. A nil result says that the compiler has failed.
func (r *Recorder) Finish(level, osr int, result *jit.Code) (*Code, []Binding) {
	for i, cell := range r.compilerCells {
		if result == nil || !slices.Contains(result.Constants, cell) {
			r.cache.freeCell(cell)
			r.compilerCells[i] = 0
		}
	}
	if result == nil {
		return nil, nil
	}
	// The maps name these by their offsets too.
	for _, m := range result.Maps.Methods() {
		r.methodWord(m)
	}
	for _, k := range result.Maps.Classes() {
		r.classWord(k)
	}
	bindings := bind(r.compilerCells, r.viewCells)
	if r.unsavable {
		return nil, bindings
	}
	code := &Code{Bytes: slices.Clone(result.Bytes), facts: r.facts, steps: r.steps, cells: r.compilerCells}
	code.Saved = codecache.Saved{Level: level, OSR: osr, FrameSize: result.FrameSize, Size: len(result.Bytes)}
	code.SetMaps(&result.Maps)
	return code, bindings
}

// markWritten reports whether an entry with those words is new.
func (r *Recorder) markWritten(key entryKey, words ...uint32) (isNew bool) {
	copy(key.words[:], words)
	if r.written[key] {
		return false
	}
	r.written[key] = true
	return true
}

func (r *Recorder) fact(words ...uint32) {
	if r.markWritten(entryKey{}, words...) {
		r.facts = append(r.facts, words...)
	}
}

func (r *Recorder) step(words ...uint32) {
	if r.markWritten(entryKey{isStep: true}, words...) {
		r.steps = append(r.steps, words...)
	}
}

// factAbout writes a fact about m, unless one with the same question and the same topic has been written.
func (r *Recorder) factAbout(m *class.Method, topic uint32, words ...uint32) {
	r.factWithin(m.Offset, m, topic, words)
}

// factAboutClass is factAbout for a fact that holds for all the methods of m's class if it does for one.
func (r *Recorder) factAboutClass(m *class.Method, topic uint32, words ...uint32) {
	r.factWithin(m.Class.Offset, m, topic, words)
}

func (r *Recorder) factWithin(scope layout.Offset, m *class.Method, topic uint32, words []uint32) {
	q, _ := splitQuestion(words[0])
	if !r.markWritten(entryKey{scope: scope}, uint32(q), topic) {
		return
	}
	if r.subject != m {
		r.subject = m
		r.facts = append(r.facts, uint32(isSubject), r.methodWord(m))
	}
	r.facts = append(r.facts, words...)
}

func (r *Recorder) requireState(c *class.Class, state layout.ClassState) {
	r.fact(hasReached.with(int(state)), r.classWord(c))
}

func (r *Recorder) requireStable(block layout.Offset) {
	if !r.cache.IsStable(block) {
		r.unsavable = true
	}
}

// classWord returns the word for a class, or zero for nil, and notes what it takes for another run to have that class.
func (r *Recorder) classWord(c *class.Class) uint32 {
	if c == nil {
		return 0
	}
	r.requireStable(c.Offset)
	if c.IsUnloadable() {
		r.step(uint32(isAlive), uint32(c.Offset))
	}
	return uint32(c.Offset)
}

func (r *Recorder) methodWord(m *class.Method) uint32 {
	r.classWord(m.Class)
	return uint32(m.Offset)
}

// toCompiler returns the constant that the compiler gets for one of the view's, and its number.
func (r *Recorder) toCompiler(c jit.Constant) (jit.Constant, uint32) {
	if c == 0 {
		return 0, 0
	}
	i := slices.Index(r.viewCells, c)
	if i < 0 {
		i = len(r.viewCells)
		r.viewCells = append(r.viewCells, c)
		r.compilerCells = append(r.compilerCells, r.cache.newCell())
	}
	return r.compilerCells[i], uint32(i + 1)
}

// toView is the inverse of toCompiler.
func (r *Recorder) toView(c jit.Constant) (jit.Constant, uint32) {
	if c == 0 {
		return 0, 0
	}
	i := slices.Index(r.compilerCells, c)
	return r.viewCells[i], uint32(i + 1)
}

// stepWithValue writes a step that ends in a value of the view's, and returns what the compiler gets for that.
func (r *Recorder) stepWithValue(v layout.Value, isReference bool, words ...uint32) layout.Value {
	if !isReference {
		r.step(append(words, uint32(v), uint32(v>>32))...)
		return v
	}
	constant, number := r.toCompiler(jit.Constant(v))
	r.step(append(words, number)...)
	return layout.Value(constant)
}
