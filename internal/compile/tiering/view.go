package tiering

import (
	"slices"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/compile/profile"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// view is the jit.View of one compilation. Its thread is outside the Java state, and enters it only to
// touch the heap. Most of what it answers holds for good; the rest it records as bets.
type view struct {
	e     *Engine
	t     *rt.Thread
	mem   layout.Memory
	level int

	constants  []layout.Cell // one for each object
	owned      []layout.Cell // those that it made, as opposed to those that a class keeps
	used       []layout.Cell // the mirrors of the unloadable classes that it has handed out
	rules      profile.Rules
	frozen     map[*class.Method]*profile.Snapshot
	classBets  []classBet
	siteBets   []siteBet
	betsOnRoom bool
	linked     int // betTable.linked when the compilation began

	unresolved, withheld []reference // see draft
	starved              bool        // level 2 code has kept a method from getting the profile that was asked for
}

func newView(e *Engine, t *rt.Thread, level int) *view {
	e.mu.Lock()
	defer e.mu.Unlock()
	v := &view{e: e, t: t, mem: t.Mem, level: level, linked: e.bets.linked, rules: e.rules}
	v.rules.ClassAt = v.profiled
	return v
}

func (v *view) Link(m *class.Method, bci int) (link jit.Link, ok bool) {
	if v.resolves(reference{m, bci}) {
		link, ok = v.link(m, bci)
	}
	if !ok {
		v.lacks(reference{m, bci})
	}
	return link, ok
}

func (v *view) link(m *class.Method, bci int) (jit.Link, bool) {
	v.t.Enter() // resolving may make an array class, and so a mirror
	defer v.t.Leave()
	in := bytecode.Decode(m.Code().Bytes, bci)
	switch in.Op {
	case bytecode.Ldc, bytecode.Ldc2W:
		value, ok := v.loadable(m, in)
		return jit.Link{Value: value}, ok
	case bytecode.Invokedynamic:
		return v.withAppendix(m, bci, nil)
	}
	target, err := m.Target(nil, in)
	if err != nil || target.Method != nil && verified(target.Method) == nil {
		return jit.Link{}, false
	}
	if callee := target.Method; callee != nil && class.PolymorphicKind(callee.Class.Name, callee.Name) == class.Generic {
		return v.withAppendix(m, bci, target.Class)
	}
	link := jit.Link{Class: target.Class, Field: target.Field, Method: target.Method, Receiver: target.Receiver}
	if target.Needs != nil && !target.Needs.IsInitialized() {
		link.Needs = target.Needs
	}
	return link, link.Needs == nil
}

// verified returns m, or nil if it has code that a compiler must not trust yet. No call can reach such a method.
func verified(m *class.Method) *class.Method {
	if m == nil || !m.IsAbstract() && m.Class.State() == layout.Loaded {
		return nil
	}
	return m
}

func (v *view) word(m *class.Method, bci, which int) uint32 {
	return v.mem.At(m.Word(bci, which)).Atomic32().Load()
}

// withAppendix links a call that only the JDK can link, if it has done so.
func (v *view) withAppendix(m *class.Method, bci int, named *class.Class) (jit.Link, bool) {
	callee := layout.Offset(v.word(m, bci, layout.LinkWord))
	if callee == 0 {
		return jit.Link{}, false
	}
	appendix := v.lasting(layout.Cell(v.word(m, bci, layout.AppendixWord)))
	return jit.Link{Class: named, Method: v.e.vm.Classes.MethodAt(callee), Appendix: appendix}, true
}

// loadable returns what an ldc pushes.
func (v *view) loadable(m *class.Method, in bytecode.Instruction) (layout.Value, bool) {
	pool, index := m.Pool(), in.PoolIndex()
	switch pool.Tag(index) {
	case classfile.TagInteger, classfile.TagFloat, classfile.TagLong, classfile.TagDouble:
		return layout.Value(pool.Bits(index)), true
	case classfile.TagClass:
		c, err := m.Class.ResolveClass(nil, index)
		if err != nil {
			return 0, false
		}
		return layout.Value(v.lasting(c.Block.Mirror)), true
	case classfile.TagString:
		v.t.Link(m, in.BCI) // interning runs no Java code
	}
	place := v.word(m, in.BCI, layout.LinkWord)
	if place == 0 {
		return 0, false
	}
	if _, push := in.StackEffect(pool); push != "A" {
		return v.mem.At(layout.Offset(place)).Load(layout.Kind(push[0])), true
	}
	return layout.Value(v.lasting(layout.Cell(place))), true
}

func (v *view) ClassAt(m *class.Method, index uint16) *class.Class {
	v.t.Enter()
	defer v.t.Leave()
	ref := reference{m, ^int(index)}
	if c, err := m.Class.ResolveClass(nil, index); err == nil && v.resolves(ref) {
		return c
	}
	v.lacks(ref)
	return nil
}

func (v *view) FindClass(from *class.Class, name string) *class.Class {
	loader := v.e.vm.Classes.Boot
	if from != nil {
		loader = from.Loader
	}
	v.t.Enter()
	defer v.t.Leave()
	c, _ := loader.TryLoad(nil, name)
	return c
}

func (v *view) ArrayOf(c *class.Class) *class.Class {
	v.t.Enter()
	defer v.t.Leave()
	return c.ArrayClass()
}

func (v *view) IsInitialized(c *class.Class) bool { return c.IsInitialized() }
func (v *view) KnownFields() layout.KnownFields   { return v.mem.Globals().Fields }

func (v *view) Select(receiver *class.Class, m *class.Method) *class.Method {
	return verified(selection(receiver, m))
}

func (v *view) UniqueTarget(receiver *class.Class, m *class.Method) *class.Method {
	if receiver.IsArray() || receiver.IsLeaf() {
		return verified(selection(receiver, m))
	}
	if witness := v.bet(classBet{receiver: receiver, call: m}); witness != nil {
		return verified(selection(witness, m))
	}
	return nil
}

func (v *view) UniqueSubtype(c *class.Class) *class.Class {
	switch {
	case c.IsLeaf():
		return c
	case c.IsArray(): // an array can be made of a class that is never linked
		return nil
	}
	return v.bet(classBet{receiver: c})
}

func (v *view) HeapHasRoom() bool {
	heap := v.e.vm.Heap
	hasEmptied := heap.Usage().Old < heap.Max/4*3
	v.e.mu.Lock()
	defer v.e.mu.Unlock()
	if hasEmptied {
		v.e.bets.exhausted = false
	}
	v.betsOnRoom = v.betsOnRoom || !v.e.bets.exhausted
	return !v.e.bets.exhausted
}

// bet makes a bet on the class hierarchy and returns its witness, or nil if it does not hold.
func (v *view) bet(b classBet) *class.Class {
	for _, made := range v.classBets {
		if made.receiver == b.receiver && made.call == b.call {
			return made.witness
		}
	}
	v.t.Enter() // no subclass may be unloaded meanwhile
	defer v.t.Leave()
	implementedByArrays := b.receiver.Name == "java/lang/Cloneable" || b.receiver.Name == "java/io/Serializable"
	b.witness = v.e.witness(b)
	if implementedByArrays || b.witness == nil && !b.settle() {
		return nil
	}
	v.classBets = append(v.classBets, b)
	return v.uses(b.witness)
}

func (v *view) Profile(m *class.Method) jit.Profile {
	frozen := v.frozen[m]
	if frozen == nil {
		v.recall(m)
		frozen = v.e.profiles.Freeze(m, &v.rules)
		if v.frozen == nil {
			v.frozen = map[*class.Method]*profile.Snapshot{}
		}
		v.frozen[m] = frozen
		v.starved = v.starved || !frozen.Mature() && m.Block().Level == levelCounted && !v.e.hasOutgrown.Load()
	}
	return frozen
}

func (v *view) recall(m *class.Method) {
	if v.e.cache != nil {
		v.t.Enter()
		defer v.t.Leave()
		v.e.mu.Lock()
		defer v.e.mu.Unlock()
		v.e.recall(m)
	}
}

func (v *view) Counters(m *class.Method) layout.Offset {
	if v.e.cache != nil && v.e.profiles.Of(m) == nil {
		v.e.mu.Lock()
		v.e.recordOf(m) // so that its profile is kept, even if it only ever runs inlined
		v.e.mu.Unlock()
	}
	v.e.profiles.Start(m)
	return m.Block().Profile
}

func (v *view) CounterOffset(m *class.Method, bci int) layout.Offset {
	v.e.profiles.Start(m)
	return v.e.profiles.CounterOffset(m, bci)
}

func (v *view) ReportMasks() (invocations, backEdges uint32) {
	level := min(v.level, levelProfiled)
	return v.e.policy.callMask[level], v.e.policy.loopMask[level]
}

func (v *view) Directives(m *class.Method) flags.Directives {
	return v.e.vm.Options.Commands.For(m.Class.Name, m.Name, m.Descriptor)
}

func (v *view) CodeSize(m *class.Method) int {
	v.e.mu.Lock()
	defer v.e.mu.Unlock()
	if r := v.e.methods[m]; r != nil && r.code != nil && isOptimized(r.code) {
		return r.code.Size
	}
	return 0
}

// ownedAmong returns the view's own cells that code with those constants needs, for itself or for its bets.
func (v *view) ownedAmong(constants []jit.Constant) []layout.Cell {
	return slices.DeleteFunc(slices.Clone(v.owned), func(cell layout.Cell) bool {
		return !slices.Contains(constants, cell) &&
			!slices.ContainsFunc(v.siteBets, func(b siteBet) bool { return b.site == cell || b.target == cell })
	})
}

// releaseAllBut frees the view's other cells. The thread is in the Java state.
func (v *view) releaseAllBut(kept []layout.Cell) {
	for _, cell := range v.owned {
		if !slices.Contains(kept, cell) {
			v.e.vm.Heap.Cells.Free(cell)
		}
	}
}
