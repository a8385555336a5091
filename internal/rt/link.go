package rt

import (
	"maps"
	"sync"
	"sync/atomic"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/class"
	"github.com/moka/moka/internal/layout"
)

// linkTable settles races between threads that link the same call site or dynamic constant.
type linkTable struct {
	mu     sync.Mutex
	failed map[*atomic.Uint32]linkFailure // a LinkageError is the answer for good
}

type linkFailure struct {
	owner *class.Class
	err   *class.Error
}

// prune forgets the failures of dead classes, whose slots will be used again.
func (table *linkTable) prune() {
	maps.DeleteFunc(table.failed, func(_ *atomic.Uint32, f linkFailure) bool { return f.owner.IsDead() })
}

// Link resolves the instruction at bci and initialises the class that it needs. It returns the link
// word, and whether that holds for good; or zero, having thrown.
func (t *Thread) Link(m *class.Method, bci int) (word uint32, lasting bool) {
	slot := t.Mem.At(m.Word(bci, layout.LinkWord)).Atomic32()
	if word = slot.Load(); word != 0 {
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
		if word = target.LinkWord(); target.Needs != nil && !target.Needs.IsInitialized() {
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
	return t.once(m.Class, slot, func() {
		if in.Op == bytecode.Invokedynamic {
			member = t.linkCallSite(m.Class, in.PoolIndex(), appendix)
		} else {
			member = t.linkPolymorphic(m.Class, in.PoolIndex(), appendix)
		}
	}, func() uint32 {
		cell := m.Class.NewCell(t.Mem.Refs(appendix.Ref())[0])
		*t.Mem.At(m.Word(in.BCI, layout.AppendixWord)).Uint32() = uint32(cell)
		target := *t.VM.Classes.Injected(member)
		m.Class.Keep(t.VM.Classes.MethodAt(target).Class)
		return uint32(target)
	})
}

// once fills slot, unless it has been filled or has failed before. Racing threads all run compute, which
// may throw; only the first to finish runs publish, which must not move objects.
func (t *Thread) once(owner *class.Class, slot *atomic.Uint32, compute func(), publish func() uint32) uint32 {
	table := &t.VM.linking
	table.mu.Lock()
	settled := slot.Load() != 0 || table.failed[slot].err != nil
	table.mu.Unlock()
	if !settled {
		compute()
	}
	// What a cancelled call makes of its Error says nothing of the call site.
	linkageError := !t.abort.begun && t.IsInstance(t.Block.Exception, "java/lang/LinkageError")
	table.mu.Lock()
	failure := table.failed[slot].err
	switch exception := t.Block.Exception; {
	case slot.Load() != 0 || failure != nil:
		t.Catch()
	case exception == 0:
		slot.Store(publish())
	case linkageError:
		if table.failed == nil {
			table.failed = map[*atomic.Uint32]linkFailure{}
		}
		message := t.Name(*t.Mem.Field(exception, t.VM.Known.Message).Ref())
		table.failed[slot] = linkFailure{owner, &class.Error{Class: t.bootAncestor(exception).Name, Message: message}}
	}
	table.mu.Unlock()
	if failure != nil {
		t.Fail(failure)
	}
	return slot.Load()
}

func (t *Thread) bootAncestor(object layout.Ref) *class.Class {
	c := t.ClassOf(object)
	for !c.Loader.IsBoot() {
		c = c.Super
	}
	return c
}

// LoadClass asks a loader that is a Java object for a class.
func (t *Thread) LoadClass(loader *class.Loader, name string) (*class.Class, error) {
	object := *t.Mem.Cell(loader.Object)
	if *t.Mem.Field(object, t.FieldOffset("java/lang/ClassLoader", "parallelLockMap")).Ref() == 0 {
		t.Lock(object)
		defer t.UnlockTop()
	}
	binaryName := t.NewName(classfile.BinaryName(name))
	mirror := t.CallMethod("java/lang/ClassLoader", "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;",
		layout.RefValue(*t.Mem.Cell(loader.Object)), layout.RefValue(binaryName)).Ref()
	if t.Failed() {
		return nil, t.Err()
	}
	if mirror == 0 {
		return nil, nil
	}
	return t.VM.Classes.Mirrored(mirror), nil
}

// RunInitializer gives c's constant fields their values and runs its static initialiser.
func (t *Thread) RunInitializer(c *class.Class) error {
	for i := range c.Fields {
		if f := &c.Fields[i]; f.IsStatic() {
			if index := f.Member().ConstantValue(); index != 0 {
				t.Mem.Store(f.StaticAddr(), f.Kind, t.Constant(c, index))
			}
		}
	}
	if m := c.Method("<clinit>", "()V"); m != nil {
		t.runUndisturbed(m)
	}
	if t.Failed() && !t.IsInstance(t.Block.Exception, "java/lang/Error") {
		return initializerError{t.Err().(thrown)}
	}
	return t.Err()
}

// initializerError is an exception from a static initialiser that is to be thrown in an ExceptionInInitializerError.
type initializerError struct{ thrown }

// ThreadName returns the name of the thread's java.lang.Thread, if it has one yet.
func (t *Thread) ThreadName() string {
	if t.Block.Object == 0 {
		return ""
	}
	return t.Name(*t.Mem.Field(t.Block.Object, t.VM.Known.ThreadName).Ref())
}

// Linking tells the compilers that c is about to be usable.
func (t *Thread) Linking(c *class.Class) { t.VM.Compiler.Linking(t.Thread, c) }
