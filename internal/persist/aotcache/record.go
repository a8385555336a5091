package aotcache

import (
	"slices"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/layout"
)

// Recorder is the jit.View of a compilation that is to be kept. It passes each question on, and writes it
// down with its answer. An answer of "not known" is left out, since the code must be right whatever is true.
//
// It does not embed the view, so that a new kind of question cannot pass unrecorded.
type Recorder struct {
	cache *Cache
	view  jit.View
	code  Code

	constants []jit.Constant // the view's, by number; the compiler gets code.cells in their place
	subject   *class.Method
	written   map[entry]bool
	spoiled   bool // the code names something that has no name in other runs
}

// An entry is a fact or a step, padded with zeros.
type entry struct {
	words  [5]uint32
	scope  layout.Offset
	isStep bool
}

// NewRecorder returns a recorder for a compilation of m, or nil if that cannot be kept.
func (c *Cache) NewRecorder(m *class.Method, view jit.View) *Recorder {
	if !c.IsStable(m.Offset) || !c.hasCells() {
		return nil
	}
	return &Recorder{cache: c, view: view, written: map[entry]bool{}}
}

// Finish returns the code to keep, which is nil if there can be none, and the cells that the result
// needs filled. A nil result says that the compiler has failed.
func (r *Recorder) Finish(level, osr int, result *jit.Code) (*Code, []Binding) {
	c, cache := &r.code, r.cache
	cache.mu.Lock()
	for i, cell := range c.cells {
		if result == nil || !slices.Contains(result.Constants, cell) {
			cache.spareCells, c.cells[i] = append(cache.spareCells, cell), 0
		}
	}
	cache.mu.Unlock()
	if result == nil {
		return nil, nil
	}
	for _, m := range result.Maps.Methods() {
		r.method(m)
	}
	for _, k := range result.Maps.Classes() {
		r.class(k)
	}
	if r.spoiled {
		return nil, c.bindings(r.constants)
	}
	code := &Code{Bytes: slices.Clone(result.Bytes), facts: c.facts, steps: c.steps, cells: c.cells}
	code.Saved = codecache.Saved{Level: level, OSR: osr, FrameSize: result.FrameSize, Size: len(result.Bytes)}
	code.SetMaps(&result.Maps)
	return code, c.bindings(r.constants)
}

// isNew reports whether an entry has yet to be written.
func (r *Recorder) isNew(e entry, words []uint32) bool {
	copy(e.words[:], words)
	if r.written[e] {
		return false
	}
	r.written[e] = true
	return true
}

func (r *Recorder) fact(words ...uint32) {
	if r.isNew(entry{}, words) {
		r.code.facts = append(r.code.facts, words...)
	}
}

// factAbout writes a fact about m, unless one that is alike has been written.
func (r *Recorder) factAbout(m *class.Method, alike uint32, words ...uint32) {
	r.factWithin(m.Offset, m, alike, words)
}

// factAboutClass is factAbout for a fact that holds for all the methods of m's class if it does for one.
func (r *Recorder) factAboutClass(m *class.Method, alike uint32, words ...uint32) {
	r.factWithin(m.Class.Offset, m, alike, words)
}

func (r *Recorder) factWithin(scope layout.Offset, m *class.Method, alike uint32, words []uint32) {
	if !r.isNew(entry{scope: scope}, []uint32{words[0] & 0xff, alike}) {
		return
	}
	if r.subject != m {
		r.subject, r.code.facts = m, append(r.code.facts, uint32(isSubject), r.method(m))
	}
	r.code.facts = append(r.code.facts, words...)
}

func (r *Recorder) reached(c *class.Class, state layout.ClassState) {
	r.fact(hasReached.with(int(state)), r.class(c))
}

func (r *Recorder) step(words ...uint32) {
	if r.isNew(entry{isStep: true}, words) {
		r.code.steps = append(r.code.steps, words...)
	}
}

// class returns the word for a class, or zero for nil.
func (r *Recorder) class(c *class.Class) uint32 {
	if c == nil {
		return 0
	}
	r.spoiled = r.spoiled || !r.cache.IsStable(c.Offset)
	if c.IsUnloadable() {
		r.step(uint32(isHeld), uint32(c.Offset))
	}
	return uint32(c.Offset)
}

func (r *Recorder) method(m *class.Method) uint32 {
	r.class(m.Class)
	return uint32(m.Offset)
}

// give returns the constant that the compiler gets for one of the view's, and its number.
func (r *Recorder) give(c jit.Constant) (jit.Constant, uint32) {
	if c == 0 {
		return 0, 0
	}
	i := slices.Index(r.constants, c)
	if i < 0 {
		i, r.constants, r.code.cells = len(r.constants), append(r.constants, c), append(r.code.cells, r.cache.newCell())
	}
	return r.code.cells[i], uint32(i + 1)
}

// take is the inverse of give.
func (r *Recorder) take(c jit.Constant) (jit.Constant, uint32) {
	if c == 0 {
		return 0, 0
	}
	i := slices.Index(r.code.cells, c)
	return r.constants[i], uint32(i + 1)
}

func (c *Cache) newCell() layout.Cell {
	c.mu.Lock()
	defer c.mu.Unlock()
	if last := len(c.spareCells) - 1; last >= 0 {
		cell := c.spareCells[last]
		c.spareCells = c.spareCells[:last]
		return cell
	}
	return c.Heap.Cells.Extend(cellSize)
}

// value returns what the compiler gets for a value of the view's, and its words.
func (r *Recorder) value(v layout.Value, isReference bool) (layout.Value, []uint32) {
	if !isReference {
		return v, []uint32{uint32(v), uint32(v >> 32)}
	}
	given, number := r.give(jit.Constant(v))
	return layout.Value(given), []uint32{number}
}

func (r *Recorder) FindClass(from *class.Class, name string) *class.Class {
	c := r.view.FindClass(from, name)
	if c != nil {
		r.fact(uint32(isFoundBy), r.class(c), r.class(from))
	}
	return c
}

func (r *Recorder) ArrayOf(c *class.Class) *class.Class {
	array := r.view.ArrayOf(c)
	r.fact(uint32(isArrayOf), r.class(array), r.class(c))
	return array
}

func (r *Recorder) IsInitialized(c *class.Class) bool {
	done := r.view.IsInitialized(c)
	if done {
		r.reached(c, layout.Initialized)
	}
	return done
}

func (r *Recorder) KnownFields() layout.KnownFields {
	f := r.view.KnownFields()
	r.fact(uint32(hasKnownFields), f.MirrorClass, f.HandleForm, f.FormEntry, f.MemberTarget)
	return f
}

func (r *Recorder) Select(receiver *class.Class, m *class.Method) *class.Method {
	target := r.view.Select(receiver, m)
	if target != nil {
		r.fact(uint32(selects), r.class(receiver), r.method(m), r.method(target))
	}
	return target
}

func (r *Recorder) UniqueTarget(receiver *class.Class, m *class.Method) *class.Method {
	target := r.view.UniqueTarget(receiver, m)
	if target != nil {
		r.step(uint32(hasUniqueTarget), r.class(receiver), r.method(m), r.method(target))
	}
	return target
}

func (r *Recorder) UniqueSubtype(c *class.Class) *class.Class {
	sub := r.view.UniqueSubtype(c)
	if sub != nil {
		r.step(uint32(hasUniqueSubtype), r.class(c), r.class(sub))
	}
	return sub
}

func (r *Recorder) HeapHasRoom() bool {
	has := r.view.HeapHasRoom()
	if has {
		r.step(uint32(heapHasRoom))
	}
	return has
}

func (r *Recorder) ClassOf(object jit.Constant) *class.Class {
	own, number := r.take(object)
	c := r.view.ClassOf(own)
	r.step(uint32(hasClass), number, r.class(c))
	return c
}

func (r *Recorder) Mirror(c *class.Class) jit.Constant {
	given, number := r.give(r.view.Mirror(c))
	r.step(uint32(hasMirror), r.class(c), number)
	return given
}

func (r *Recorder) Mirrored(object jit.Constant) *class.Class {
	r.ClassOf(object)
	own, number := r.take(object)
	c := r.view.Mirrored(own)
	if c != nil {
		r.step(uint32(mirrors), number, r.class(c))
	}
	return c
}

func (r *Recorder) ArrayLength(array jit.Constant) int {
	r.ClassOf(array)
	own, number := r.take(array)
	length := r.view.ArrayLength(own)
	r.step(uint32(hasLength), number, uint32(length))
	return length
}

func (r *Recorder) FieldValue(object jit.Constant, f *class.Field) (layout.Value, bool) {
	own, number := r.take(object)
	v, ok := r.view.FieldValue(own, f)
	if !ok {
		return v, ok
	}
	given, words := r.value(v, f.Kind == layout.Reference)
	r.step(append([]uint32{hasField.with(int(f.Index)), number, r.class(f.Class)}, words...)...)
	return given, true
}

func (r *Recorder) Element(array jit.Constant, index int) layout.Value {
	c := r.ClassOf(array)
	own, number := r.take(array)
	v := r.view.Element(own, index)
	if v == 0 { // it is not set yet
		return 0
	}
	given, words := r.value(v, c.Element.Kind == layout.Reference)
	r.step(append([]uint32{uint32(hasElement), number, uint32(index)}, words...)...)
	return given
}

func (r *Recorder) MemberTarget(memberName jit.Constant) *class.Method {
	return r.target(memberCalls, memberName, r.view.MemberTarget)
}

func (r *Recorder) HandleTarget(handle jit.Constant) *class.Method {
	return r.target(handleCalls, handle, r.view.HandleTarget)
}

func (r *Recorder) target(q question, object jit.Constant, ask func(jit.Constant) *class.Method) *class.Method {
	r.ClassOf(object)
	own, number := r.take(object)
	m := ask(own)
	if m != nil {
		r.step(uint32(q), number, r.method(m))
	}
	return m
}

// Code that throws without a stack trace is not kept: every run's first exceptions must have theirs.
func (r *Recorder) SharedException(className string) jit.Constant {
	given, _ := r.give(r.view.SharedException(className))
	r.spoiled = r.spoiled || given != 0
	return given
}

// A profile only guides the compiler, which checks every bet that it makes on one. But it names classes.
func (r *Recorder) Profile(m *class.Method) jit.Profile { return recordedProfile{r.view.Profile(m), r} }

type recordedProfile struct {
	jit.Profile
	recorder *Recorder
}

func (p recordedProfile) Types(bci int) jit.Types {
	types := p.Profile.Types(bci)
	for _, c := range types.Class {
		if c != nil {
			p.recorder.reached(c, layout.Linked)
		}
	}
	return types
}

// Profiles lie elsewhere in each run, so code that fills them cannot be kept.
func (r *Recorder) Counters(m *class.Method) layout.Offset {
	r.spoiled = true
	return r.view.Counters(m)
}

func (r *Recorder) CounterOffset(m *class.Method, bci int) layout.Offset {
	return r.view.CounterOffset(m, bci)
}

// The key fixes the answers to the next two, and the third only guides inlining.
func (r *Recorder) ReportMasks() (invocations, backEdges uint32) { return r.view.ReportMasks() }
func (r *Recorder) Directives(m *class.Method) flags.Directives  { return r.view.Directives(m) }
func (r *Recorder) CodeSize(m *class.Method) int                 { return r.view.CodeSize(m) }
