package build

import (
	"iter"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

func exactly(c *class.Class) ssa.Facts { return ssa.Facts{Class: c, Exact: true, NonNull: true} }

// declaredFacts returns what holds of a variable that a class declares with a field descriptor.
func (b *Builder) declaredFacts(from *class.Class, descriptor string) ssa.Facts {
	if !classfile.IsReference(descriptor) || descriptor == "L"+binding.Object+";" {
		return ssa.Facts{}
	}
	facts := ssa.DeclaredFacts(b.view.FindClass(from, classfile.ClassOf(descriptor)))
	if facts.Class == nil && descriptor[0] == '[' { // of an interface, or of a class that is not loaded
		facts.Elements = layout.KindOf(descriptor[1:])
	}
	return facts
}

// parameterFacts yields the position and the facts of each reference that m takes.
func (b *Builder) parameterFacts(m *class.Method) iter.Seq2[int, ssa.Facts] {
	return func(yield func(int, ssa.Facts) bool) {
		i := 0
		if !m.IsStatic() {
			i++
			if !yield(0, receiverFacts(m)) {
				return
			}
		}
		for descriptor := range classfile.Params(m.Descriptor) {
			if classfile.IsReference(descriptor) && !yield(i, b.declaredFacts(m.Class, descriptor)) {
				return
			}
			i++
		}
	}
}

func receiverFacts(m *class.Method) ssa.Facts {
	facts := ssa.DeclaredFacts(m.Class)
	facts.NonNull = true
	return facts
}

// profiledTypes returns the type profile of the current instruction, without the classes that x cannot have.
// Those come from other callers of an inlined method.
func (b *Builder) profiledTypes(x *ssa.Value) jit.Types {
	if !b.method.mature {
		return jit.Types{}
	}
	seen := b.method.profile.Types(b.in.BCI)
	for i := len(seen.Class) - 1; i >= 0; i-- {
		if c := seen.Class[i]; c == nil || !x.Facts.MayHaveClass(c) {
			copy(seen.Class[i:], seen.Class[i+1:])
			copy(seen.Count[i:], seen.Count[i+1:])
			seen.Class[len(seen.Class)-1], seen.Count[len(seen.Count)-1] = nil, 0
		}
	}
	return seen
}

// speculateOn guards that the operand of a test for class c is as the profile saw it: not null, and of one class.
// The test then folds. For a cast, mustPass is true, and a class that would fail it is no use.
func (b *Builder) speculateOn(x *ssa.Value, c *class.Class, mustPass bool) *ssa.Value {
	if _, known := x.Facts.IsInstance(c); known || x.IsNull() {
		return x
	}
	seen := b.profiledTypes(x)
	if float32(seen.Count[0])+float32(seen.Other) < minSamples {
		return x
	}
	if seen.Nulls == 0 && !b.trapped(jit.NullCheck) {
		x = b.guardNotNull(x, jit.NullCheck)
	}
	only := seen.Class[0]
	monomorphic := seen.Class[1] == nil && seen.Other == 0
	switch {
	case !x.Facts.NonNull || !monomorphic:
	case c.IsLeaf(): // the plain test is one comparison too
	case mustPass && !only.IsSubtypeOf(c):
	case !b.trapped(jit.BimorphicCheck):
		b.guard(b.hasClass(x, only), jit.BimorphicCheck)
		x = b.assume(x, exactly(only))
	}
	return x
}

// testedClass resolves the class of a checkcast or an instanceof. If it cannot, it returns nil, and only
// a null operand goes on, which needs no class.
func (b *Builder) testedClass(x *ssa.Value) *class.Class {
	link, ok := b.view.Link(b.method.Method, b.in.BCI)
	if ok {
		return link.Class
	}
	if !b.trapped(jit.Unloaded) {
		b.guard(b.block.Not(b.isNotNull(x)), jit.Unloaded)
		return nil
	}
	b.choose(b.isNotNull(x), 0.5, func() *ssa.Value {
		b.linkSlowly()
		b.trap(jit.Unloaded)
		return nil
	}, just(nil))
	return nil
}

// typeTest tests whether x is an instance of c. If CHA says that c has no subclass, one comparison does that.
func (b *Builder) typeTest(x *ssa.Value, c *class.Class, flags ssa.Flags) *ssa.Value {
	_, known := x.Facts.IsInstance(c)
	gainsByCHA := !known && x.Facts.NonNull && !c.IsLeaf() && !c.IsAbstract()
	if gainsByCHA && b.view.UniqueSubtype(c) == c {
		return b.hasClass(x, c)
	}
	return b.block.InstanceOf(x, c, flags)
}

func (b *Builder) checkCast() {
	x := b.pop(ssa.Ref)
	c := b.testedClass(x)
	if c == nil {
		b.push(b.f.Null())
		return
	}
	x = b.speculateOn(x, c, true)
	passes := b.typeTest(x, c, ssa.NullPasses)
	b.check(passes, jit.ClassCheck, layout.HelperThrowClassCast, x, b.f.ClassConst(c))
	b.push(b.assume(x, ssa.InstanceFacts(c, false)))
}

func (b *Builder) instanceOf() {
	x := b.pop(ssa.Ref)
	if c := b.testedClass(x); c != nil {
		x = b.speculateOn(x, c, false)
		b.push(b.typeTest(x, c, 0))
	} else {
		b.push(b.f.Bool(false))
	}
}

// isInstance tests x against a class word, which may be a constant. Null gives ifNull.
func (b *Builder) isInstance(x, word *ssa.Value, ifNull bool) *ssa.Value {
	if word.Op == ssa.OpClassConst {
		isObject := word.Class.Super == nil && !word.Class.IsPrimitive() && !word.Class.IsInterface()
		if isObject && ifNull {
			return b.f.Bool(true)
		}
		var flags ssa.Flags
		if ifNull {
			flags = ssa.NullPasses
		}
		return b.block.InstanceOf(x, word.Class, flags)
	}
	testClass := func() *ssa.Value { return b.isSubtype(b.classOf(x), word) }
	result := b.choose(b.isNotNull(x), 0.9, testClass, just(b.f.Bool(ifNull)))
	return b.orZero(result, ssa.Int)
}

// orZero stands in for the result of a choice that control never reaches.
func (b *Builder) orZero(v *ssa.Value, t ssa.Type) *ssa.Value {
	if v == nil {
		return b.f.Const(t, 0)
	}
	return v
}

// storeCheck throws unless value may be stored in an array that is not null.
func (b *Builder) storeCheck(array, value *ssa.Value) {
	source := value.Unrefined()
	fromSameArray := source.Op == ssa.OpLoadElem && source.Args[0].Unrefined() == array.Unrefined()
	if value.IsNull() || fromSameArray {
		return
	}
	// Most arrays have just the class that they are declared with, which makes the element class a constant.
	if declared := array.Facts.Class; declared != nil && declared.IsArray() {
		if !array.Facts.Exact && !b.trapped(jit.BimorphicCheck) {
			b.guard(b.hasClass(array, declared), jit.BimorphicCheck)
			array = b.assume(array, exactly(declared))
		}
	}
	element := b.loadMeta(layout.Int, b.classOf(array), classElement)
	if element.Op == ssa.OpClassConst {
		b.check(b.isInstance(value, element, true), jit.ArrayCheck, layout.HelperThrowArrayStore, value)
		return
	}
	checkClass := func() *ssa.Value {
		b.check(b.isSubtype(b.classOf(value), element), jit.ArrayCheck, layout.HelperThrowArrayStore, value)
		return nil
	}
	b.choose(b.isNotNull(value), 0.9, checkClass, just(nil))
}
