package tiering

import (
	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/linkage"
)

// This file is the part of the view that resolves names. It runs no Java code, and so loads nothing new.

func (v *View) Link(m *class.Method, bci int) (jit.Link, bool) {
	v.t.Enter() // resolving may make an array class, and so a mirror
	defer v.t.Leave()
	in := bytecode.Decode(m.Code().Bytes, bci)
	switch in.Op {
	case bytecode.Ldc, bytecode.Ldc2W:
		value, ok := v.loadedConstant(m, in)
		return jit.Link{Value: value}, ok
	case bytecode.Invokedynamic:
		return v.linkWithAppendix(m, bci, nil)
	}
	target, err := m.Target(nil, in)
	if err != nil {
		return jit.Link{}, false
	}
	if callee := target.Method; callee != nil {
		if ifVerified(callee) == nil {
			return jit.Link{}, false
		}
		if class.PolymorphicKind(callee.Class.Name, callee.Name) == class.Generic {
			return v.linkWithAppendix(m, bci, target.Class)
		}
	}
	link := jit.Link{Class: target.Class, Field: target.Field, Method: target.Method, Receiver: target.Receiver}
	if target.Needs != nil && !target.Needs.IsInitialized() {
		link.Needs = target.Needs
	}
	return link, link.Needs == nil
}

// ifVerified returns m, or nil if it has code that a compiler must not trust yet. No call can reach such a method.
func ifVerified(m *class.Method) *class.Method {
	if m == nil || !m.IsAbstract() && m.Class.State() == layout.Loaded {
		return nil
	}
	return m
}

// instructionWord reads one of the words in which the interpreter keeps what it has linked.
func (v *View) instructionWord(m *class.Method, bci, which int) uint32 {
	return v.mem.At(m.Word(bci, which)).Atomic32().Load()
}

// linkWithAppendix links a call that only the JDK can link, if it has done so.
func (v *View) linkWithAppendix(m *class.Method, bci int, named *class.Class) (jit.Link, bool) {
	callee := layout.Offset(v.instructionWord(m, bci, layout.LinkWord))
	if callee == 0 {
		return jit.Link{}, false
	}
	appendix := v.constantIn(layout.Cell(v.instructionWord(m, bci, layout.AppendixWord)))
	return jit.Link{Class: named, Method: v.vm.Classes.MethodAt(callee), Appendix: appendix}, true
}

// loadedConstant returns what an ldc pushes.
func (v *View) loadedConstant(m *class.Method, in bytecode.Instruction) (layout.Value, bool) {
	pool, index := m.Pool(), in.PoolIndex()
	switch pool.Tag(index) {
	case classfile.TagInteger, classfile.TagFloat, classfile.TagLong, classfile.TagDouble:
		return layout.Value(pool.Bits(index)), true
	case classfile.TagClass:
		c, err := m.Class.ResolveClass(nil, index)
		if err != nil {
			return 0, false
		}
		return layout.Value(v.constantIn(c.Block.Mirror)), true
	case classfile.TagString:
		linkage.Instruction(v.t, m, in.BCI) // interning runs no Java code
	}
	place := v.instructionWord(m, in.BCI, layout.LinkWord)
	if place == 0 {
		return 0, false
	}
	if _, push := in.StackEffect(pool); push != "A" {
		return v.mem.At(layout.Offset(place)).Load(layout.Kind(push[0])), true
	}
	return layout.Value(v.constantIn(layout.Cell(place))), true
}

func (v *View) ClassAt(m *class.Method, index uint16) *class.Class {
	v.t.Enter()
	defer v.t.Leave()
	c, err := m.Class.ResolveClass(nil, index)
	if err != nil {
		return nil
	}
	return c
}

func (v *View) FindClass(from *class.Class, name string) *class.Class {
	loader := v.vm.Classes.Boot
	if from != nil {
		loader = from.Loader
	}
	v.t.Enter()
	defer v.t.Leave()
	c, _ := loader.TryLoad(nil, name)
	return c
}

func (v *View) ArrayOf(c *class.Class) *class.Class {
	v.t.Enter()
	defer v.t.Leave()
	return c.ArrayClass()
}

func (v *View) IsInitialized(c *class.Class) bool { return c.IsInitialized() }

func (v *View) KnownFields() layout.KnownFields { return v.mem.Globals().Fields }

func (v *View) Select(receiver *class.Class, m *class.Method) *class.Method {
	return ifVerified(selection(receiver, m))
}
