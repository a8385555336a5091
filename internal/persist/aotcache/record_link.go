package aotcache

import (
	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// This file records what instructions resolve to. Given the class that an instruction names, its field or
// method follows from the bytes of stable classes, so only the class is written down.

func (r *Recorder) Link(m *class.Method, bci int) (jit.Link, bool) {
	link, ok := r.view.Link(m, bci)
	if !ok { // the code may read the instruction's words
		words := m.Words()
		r.spoiled = r.spoiled || !r.cache.IsStable(words)
		r.factAbout(m, 0, uint32(hasWordsAt), uint32(words))
	}
	if !ok && link.Needs == nil {
		return link, ok
	}
	in := bytecode.Decode(m.Code().Bytes, bci)
	alike := uint32(in.Op)<<16 | uint32(uint16(in.Operand))
	switch {
	case in.Op == bytecode.Ldc || in.Op == bytecode.Ldc2W:
		link.Value = r.loaded(m, in, link.Value)
	case in.Op == bytecode.Invokedynamic || link.Method != nil && isGeneric(m, in):
		var number uint32
		link.Appendix, number = r.give(link.Appendix)
		r.factAbout(m, uint32(bci), linksTo.with(bci), r.class(link.Class))
		r.step(callsWithAppendix.with(bci), r.method(m), r.method(link.Method), number)
	case !ok:
		r.factAbout(m, alike, linksLazilyTo.with(bci), r.class(link.Class))
	case !r.linkedPlainly(m, in):
		r.factAbout(m, alike, linksTo.with(bci), r.class(link.Class))
	}
	return link, ok
}

// linkedPlainly writes facts that together imply a link, and reports false if there are none. They take
// a load or two to check and many links share them, whereas linking again would look up every member.
func (r *Recorder) linkedPlainly(m *class.Method, in bytecode.Instruction) bool {
	if in.Op == bytecode.Newarray || in.Op == bytecode.Anewarray {
		return false
	}
	target, _ := m.Target(nil, in) // it is resolved, so this only reads
	index, c := in.PoolIndex(), m.Class
	switch {
	case target.Field != nil:
		if !r.mayUse(m, target.Field.Class, target.Field.Access, target.Field.Descriptor) {
			return false
		}
		index, _ = m.Pool().MemberIndexes(index)
	case target.Method != nil:
		resolved, _ := c.ResolveMethod(nil, index) // invokespecial may select another
		if !r.mayUse(m, resolved.Class, resolved.Access, resolved.Descriptor) {
			return false
		}
		if callee := target.Method; !callee.IsAbstract() && callee.Class != c {
			r.reached(callee.Class, layout.Linked)
		}
		index, _ = m.Pool().MemberIndexes(index)
	}
	if target.Class != c {
		r.resolved(m, index, target.Class)
	}
	if target.Needs != nil {
		r.reached(target.Needs, layout.Initialized)
	}
	return true
}

// mayUse writes what it takes for m to be allowed a member again. It reports false if that depends on a
// nest's host, or would leave out loader constraints.
func (r *Recorder) mayUse(m *class.Method, owner *class.Class, access classfile.Flags, descriptor string) bool {
	switch c := m.Class; {
	case owner == c:
		return true
	case access.Has(classfile.Private):
		return false
	case owner.Loader != c.Loader:
		return !class.NeedsConstraints(descriptor)
	case !c.Loader.IsBoot():
		r.factAboutClass(m, uint32(owner.Offset), uint32(sharesLoader), r.class(owner))
	}
	return true
}

func (r *Recorder) resolved(m *class.Method, index uint16, c *class.Class) {
	r.factAboutClass(m, uint32(index), resolvesTo.with(int(index)), r.class(c))
}

func isGeneric(m *class.Method, in bytecode.Instruction) bool {
	holder, name, _ := m.Pool().Member(in.PoolIndex())
	return class.PolymorphicKind(holder, name) == class.Generic
}

// loaded records what an ldc pushes.
func (r *Recorder) loaded(m *class.Method, in bytecode.Instruction, v layout.Value) layout.Value {
	switch m.Pool().Tag(in.PoolIndex()) {
	case classfile.TagInteger, classfile.TagFloat, classfile.TagLong, classfile.TagDouble:
		return v
	case classfile.TagString:
	default:
		r.factAbout(m, uint32(in.BCI), linksTo.with(in.BCI), 0) // so that the steps wait for it
	}
	q := loadsValue
	if _, push := in.StackEffect(m.Pool()); push == "A" {
		q = loadsObject
	}
	given, words := r.value(v, q == loadsObject)
	r.step(append([]uint32{q.with(in.BCI), r.method(m)}, words...)...)
	return given
}

func (r *Recorder) ClassAt(m *class.Method, index uint16) *class.Class {
	c := r.view.ClassAt(m, index)
	if c != nil {
		r.resolved(m, index, c)
	}
	return c
}
