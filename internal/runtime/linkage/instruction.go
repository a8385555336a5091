// Package linkage does the part of linking that needs a running thread. It resolves an instruction to its link word,
// makes the values of constants, links call sites through the JDK's bootstrap methods, and selects the targets of
// calls. Package class does the rest, which runs no Java code of its own.
//
// Every tier reads an instruction's layout.LinkWord, and calls Instruction while that is zero. For example, the first
// run of a getstatic resolves the field, initialises its class and stores the field's offset, which later runs just
// load.
//
// The invariants:
//   - A link word is stored only once it holds for every thread, so not while its class is still being initialised.
//   - The words that go with it, such as the appendix, are stored before it.
//   - Threads may race to resolve a constant or a call site. The first value or LinkageError stands for all of them.
//
// Any function that takes a thread may throw and may move objects, unless it says otherwise.
package linkage

import (
	"cmp"
	"sync/atomic"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// Instruction resolves the instruction at bci and initialises the class that it needs. It returns the link
// word, and whether that holds for good; or zero, having thrown.
func Instruction(t *rt.Thread, m *class.Method, bci int) (word uint32, lasting bool) {
	slot := t.Mem.At(m.Word(bci, layout.LinkWord)).Atomic32()
	word = slot.Load()
	if word != 0 {
		return word, true
	}
	in := bytecode.Decode(m.Code().Bytes, bci)
	switch in.Op {
	case bytecode.Ldc, bytecode.Ldc2W:
		word = uint32(constantPlace(t, m.Class, in.PoolIndex()))
		if word != 0 {
			slot.Store(word)
		}
		return word, true
	case bytecode.Invokedynamic:
		return linkWithAppendix(t, m, in, slot), true
	}
	return linkReference(t, m, in, slot)
}

// linkReference links an instruction that names a class, a field or a method.
func linkReference(t *rt.Thread, m *class.Method, in bytecode.Instruction, slot *atomic.Uint32) (uint32, bool) {
	target, err := m.Target(t, in)
	if err != nil {
		t.Fail(err)
		return 0, false
	}
	if callee := target.Method; callee != nil && class.PolymorphicKind(callee.Class.Name, callee.Name) == class.Generic {
		return linkWithAppendix(t, m, in, slot), true
	}
	if target.Needs != nil && !t.Initialize(target.Needs) {
		return 0, false
	}
	if target.Receiver != nil && in.Op == bytecode.Invokeinterface {
		t.Mem.At(m.Word(in.BCI, layout.ReceiverWord)).Atomic32().Store(uint32(target.Receiver.Offset))
	}
	word := target.LinkWord()
	if t.VM.Tracer != nil && t.VM.Tracer.Watches(t, m, in, target) {
		return word, false
	}
	if target.Needs != nil && !target.Needs.IsInitialized() {
		return word, false // this thread is initialising it, and others must still wait
	}
	slot.Store(word)
	return word, true
}

// linkWithAppendix asks the JDK for the method and the last argument that implement a dynamic or a polymorphic call.
func linkWithAppendix(t *rt.Thread, m *class.Method, in bytecode.Instruction, slot *atomic.Uint32) uint32 {
	defer t.ReleaseHandles(t.HandleMark())
	appendix := t.Handle(t.NewArray(t.VM.Classes.Object.ArrayClass(), 1))
	var member layout.Ref
	link := func() {
		if in.Op == bytecode.Invokedynamic {
			member = linkCallSite(t, m.Class, in.PoolIndex(), appendix)
		} else {
			member = linkPolymorphic(t, m.Class, in.PoolIndex(), appendix)
		}
	}
	publish := func() uint32 {
		cell := m.Class.NewCell(t.Mem.Refs(appendix.Ref())[0])
		*t.Mem.At(m.Word(in.BCI, layout.AppendixWord)).Uint32() = uint32(cell)
		target := *t.VM.Classes.Injected(member)
		m.Class.Keep(t.VM.Classes.MethodAt(target).Class)
		return uint32(target)
	}
	return once(t, m.Class, in.PoolIndex(), slot, link, publish)
}

// once fills the slot that holds a resolution of c's constant, unless it has been filled or has failed before.
// Racing threads all run compute, which may throw. Only the first to finish runs publish, which must not move
// objects.
func once(
	t *rt.Thread, c *class.Class, index uint16, slot *atomic.Uint32, compute func(), publish func() uint32,
) uint32 {
	word, earlier := c.Outcome(slot)
	if word != 0 || earlier != nil {
		t.Fail(earlier)
		return word
	}
	compute()
	err := t.Err()
	var failure *class.Error
	if err != nil {
		failure = class.Lasting(err)
		publish = nil
		// What a cancelled call makes of its Error says nothing of the constant.
		if failure == nil || t.Abort.HasBegun() {
			return uint32(t.Fail(err))
		}
		rewordFailure(failure, c.File.Pool, index)
	}
	word, earlier = c.Settle(slot, failure, publish)
	if word == 0 {
		t.Fail(cmp.Or(earlier, err))
	}
	return word
}

// rewordFailure makes the error of later attempts to resolve a constant what it is on HotSpot.
func rewordFailure(failure *class.Error, pool *classfile.Pool, index uint16) {
	var subject string
	switch pool.Tag(index) {
	case classfile.TagInvokeDynamic:
		failure.Cause = nil
	case classfile.TagDynamic:
		_, subject, _ = pool.Dynamic(index)
	case classfile.TagMethodType:
		subject = pool.MethodType(index)
	case classfile.TagMethodHandle:
		_, member := pool.MethodHandle(index)
		_, subject, _ = pool.Member(member)
	}
	failure.Message = cmp.Or(failure.Message, subject)
}
