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
	if !ok { // the code links the instruction when it gets there, and reads its words for that
		words := m.Words()
		r.requireStable(words)
		r.factAbout(m, 0, uint32(hasWordsAt), uint32(words))
	}
	if !ok && link.Needs == nil {
		return link, ok
	}
	in := bytecode.Decode(m.Code().Bytes, bci)
	// Instructions with the same operation and the same constant link alike.
	topic := uint32(in.Op)<<16 | uint32(uint16(in.Operand))
	switch {
	case in.Op == bytecode.Ldc || in.Op == bytecode.Ldc2W:
		link.Value = r.recordLoad(m, in, link.Value)
	case in.Op == bytecode.Invokedynamic || link.Method != nil && isGeneric(m, in):
		var number uint32
		link.Appendix, number = r.toCompiler(link.Appendix)
		r.factAbout(m, uint32(bci), linksTo.with(bci), r.classWord(link.Class))
		r.step(callsWithAppendix.with(bci), r.methodWord(m), r.methodWord(link.Method), number)
	case !ok:
		r.factAbout(m, topic, linksLazilyTo.with(bci), r.classWord(link.Class))
	default:
		implied := r.implyLink(m, in)
		if !implied {
			r.factAbout(m, topic, linksTo.with(bci), r.classWord(link.Class))
		}
	}
	return link, ok
}

// implyLink writes facts that together imply a link, and reports false if there are none. They take
// a load or two to check and many links share them, whereas linking again would look up every member.
func (r *Recorder) implyLink(m *class.Method, in bytecode.Instruction) bool {
	if in.Op == bytecode.Newarray || in.Op == bytecode.Anewarray {
		return false
	}
	target, _ := m.Target(nil, in) // it is resolved, so this only reads
	index, c := in.PoolIndex(), m.Class
	switch {
	case target.Field != nil:
		if !r.implyAccess(m, target.Field.Class, target.Field.Access, target.Field.Descriptor) {
			return false
		}
		index, _ = m.Pool().MemberIndexes(index)
	case target.Method != nil:
		resolved, _ := c.ResolveMethod(nil, index) // invokespecial may select another
		if !r.implyAccess(m, resolved.Class, resolved.Access, resolved.Descriptor) {
			return false
		}
		if callee := target.Method; !callee.IsAbstract() && callee.Class != c {
			r.requireState(callee.Class, layout.Linked)
		}
		index, _ = m.Pool().MemberIndexes(index)
	}
	if target.Class != c {
		r.requireResolution(m, index, target.Class)
	}
	if target.Needs != nil {
		r.requireState(target.Needs, layout.Initialized)
	}
	return true
}

// implyAccess writes what it takes for m to be allowed a member again. It reports false if that depends on a
// nest's host, or would leave out loader constraints.
func (r *Recorder) implyAccess(m *class.Method, owner *class.Class, access classfile.Flags, descriptor string) bool {
	switch c := m.Class; {
	case owner == c:
		return true
	case access.Has(classfile.Private):
		return false
	case owner.Loader != c.Loader:
		return !class.NeedsConstraints(descriptor)
	case !c.Loader.IsBoot():
		r.factAboutClass(m, uint32(owner.Offset), uint32(sharesLoader), r.classWord(owner))
	}
	return true
}

func (r *Recorder) requireResolution(m *class.Method, index uint16, c *class.Class) {
	r.factAboutClass(m, uint32(index), resolvesTo.with(int(index)), r.classWord(c))
}

func isGeneric(m *class.Method, in bytecode.Instruction) bool {
	holder, name, _ := m.Pool().Member(in.PoolIndex())
	return class.PolymorphicKind(holder, name) == class.Generic
}

// recordLoad records what an ldc pushes.
func (r *Recorder) recordLoad(m *class.Method, in bytecode.Instruction, v layout.Value) layout.Value {
	switch m.Pool().Tag(in.PoolIndex()) {
	case classfile.TagInteger, classfile.TagFloat, classfile.TagLong, classfile.TagDouble:
		return v // it follows from the class's bytes
	case classfile.TagString: // it can be resolved at any time
	default:
		r.factAbout(m, uint32(in.BCI), linksTo.with(in.BCI), 0) // so that the steps wait for it
	}
	q := loadsValue
	if _, push := in.StackEffect(m.Pool()); push == "A" {
		q = loadsObject
	}
	return r.stepWithValue(v, q == loadsObject, q.with(in.BCI), r.methodWord(m))
}

func (r *Recorder) ClassAt(m *class.Method, index uint16) *class.Class {
	c := r.view.ClassAt(m, index)
	if c != nil {
		r.requireResolution(m, index, c)
	}
	return c
}
