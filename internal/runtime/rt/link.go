package rt

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// Link resolves the instruction at bci and initialises the class that it needs. It returns the link
// word, and whether that holds for good; or zero, having thrown.
func (t *Thread) Link(m *class.Method, bci int) (word uint32, lasting bool) {
	slot := t.Mem.At(m.Word(bci, layout.LinkWord)).Atomic32()
	word = slot.Load()
	if word != 0 {
		return word, true
	}
	in := bytecode.Decode(m.Code().Bytes, bci)
	switch in.Op {
	case bytecode.Ldc, bytecode.Ldc2W:
		word = uint32(t.constantPlace(m.Class, in.PoolIndex()))
	case bytecode.Invokedynamic:
		return t.linkWithAppendix(m, in, slot), true
	default:
		target, err := m.Target(t, in)
		if err != nil {
			return uint32(t.Fail(err)), false
		}
		if callee := target.Method; callee != nil && class.PolymorphicKind(callee.Class.Name, callee.Name) == class.Generic {
			return t.linkWithAppendix(m, in, slot), true
		}
		if target.Needs != nil && !t.Initialize(target.Needs) {
			return 0, false
		}
		if target.Receiver != nil && in.Op == bytecode.Invokeinterface {
			t.Mem.At(m.Word(bci, layout.ReceiverWord)).Atomic32().Store(uint32(target.Receiver.Offset))
		}
		word = target.LinkWord()
		if t.VM.Tracer != nil && t.VM.Tracer.Watches(t, m, in, target) {
			return word, false
		}
		if target.Needs != nil && !target.Needs.IsInitialized() {
			return word, false // this thread is initialising it, and others must still wait
		}
	}
	if word != 0 {
		slot.Store(word)
	}
	return word, true
}

// linkWithAppendix asks the JDK for the method and the last argument that implement a dynamic or a polymorphic call.
func (t *Thread) linkWithAppendix(m *class.Method, in bytecode.Instruction, slot *atomic.Uint32) uint32 {
	defer t.ReleaseHandles(t.HandleMark())
	appendix := t.Handle(t.NewArray(t.VM.Classes.Object.ArrayClass(), 1))
	var member layout.Ref
	link := func() {
		if in.Op == bytecode.Invokedynamic {
			member = t.linkCallSite(m.Class, in.PoolIndex(), appendix)
		} else {
			member = t.linkPolymorphic(m.Class, in.PoolIndex(), appendix)
		}
	}
	publish := func() uint32 {
		cell := m.Class.NewCell(t.Mem.Refs(appendix.Ref())[0])
		*t.Mem.At(m.Word(in.BCI, layout.AppendixWord)).Uint32() = uint32(cell)
		target := *t.VM.Classes.Injected(member)
		m.Class.Keep(t.VM.Classes.MethodAt(target).Class)
		return uint32(target)
	}
	return t.once(m.Class, in.PoolIndex(), slot, link, publish)
}

// once fills the slot that holds a resolution of c's constant, unless it has been filled or has failed before.
// Racing threads all run compute, which may throw; only the first to finish runs publish, which must not move objects.
func (t *Thread) once(c *class.Class, index uint16, slot *atomic.Uint32, compute func(), publish func() uint32) uint32 {
	word, earlier := c.Outcome(slot)
	if word != 0 || earlier != nil {
		t.Fail(earlier)
		return word
	}
	compute()
	err := t.Err()
	var failure *class.Error
	if err != nil {
		failure, publish = class.Lasting(err), nil
		// What a cancelled call makes of its Error says nothing of the constant.
		if failure == nil || t.abort.begun {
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

// A loadRequest is a call of a loader's loadClass that the VM has made.
type loadRequest struct {
	loader *class.Loader
	name   string
}

// LoadClass asks a loader that is a Java object for a class. One that is not parallel capable is locked meanwhile,
// and may not need the same class in order to load it.
func (t *Thread) LoadClass(loader *class.Loader, name string) (*class.Class, error) {
	object := *t.Mem.Cell(loader.Object)
	if *t.Mem.Field(object, t.FieldOffset(binding.ClassLoaderParallelLockMap)).Ref() == 0 {
		request := loadRequest{loader, name}
		if slices.Contains(t.serialLoads, request) {
			return nil, class.Errorf(binding.ClassCircularityError, "%s", name)
		}
		t.serialLoads = append(t.serialLoads, request)
		defer func() { t.serialLoads = slices.Delete(t.serialLoads, len(t.serialLoads)-1, len(t.serialLoads)) }()
		t.Lock(object)
		defer t.UnlockTop()
	}
	binaryName := t.NewName(classfile.BinaryName(name))
	mirror := t.CallMethod(binding.ClassLoaderLoadClass,
		layout.RefValue(*t.Mem.Cell(loader.Object)), layout.RefValue(binaryName)).Ref()
	if t.Failed() {
		return nil, t.Err()
	}
	if mirror == 0 {
		return nil, nil
	}
	return t.VM.Classes.Mirrored(mirror), nil
}

// Linking tells the compilers that c is about to be usable.
func (t *Thread) Linking(c *class.Class) { t.VM.Compiler.Linking(t.Thread, c) }
