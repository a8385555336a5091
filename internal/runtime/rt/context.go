package rt

import (
	"fmt"
	"slices"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// A Thread is the class.Context through which package class runs Java code: it calls loaders and initialisers.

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
	var mirror layout.Ref
	t.Abort.suspendDuring(func() {
		binaryName := t.NewName(classfile.BinaryName(name))
		mirror = t.CallMethod(binding.ClassLoaderLoadClass,
			layout.RefValue(*t.Mem.Cell(loader.Object)), layout.RefValue(binaryName)).Ref()
	})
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

// Initialize initialises c, and reports whether that succeeded.
func (t *Thread) Initialize(c *class.Class) bool {
	if t.VM.Tracer != nil {
		t.VM.Tracer.Using(c)
	}
	if c.IsInitialized() {
		return true
	}
	err := c.Initialize(t)
	t.Fail(err)
	return err == nil
}

// SetConstantFields gives c's static fields the values of their ConstantValue attributes.
func (t *Thread) SetConstantFields(c *class.Class) {
	for i := range c.Fields {
		if f := &c.Fields[i]; f.IsStatic() {
			if index := f.Member().ConstantValue(); index != 0 {
				t.Mem.Store(f.StaticAddr(), f.Kind, constantValue(t, c.File.Pool, index))
			}
		}
	}
}

// constantValue returns a constant that is a number or a string.
func constantValue(t *Thread, pool *classfile.Pool, index uint16) layout.Value {
	if pool.Tag(index) == classfile.TagString {
		return layout.RefValue(t.InternName(pool.String(index)))
	}
	return layout.Value(pool.Bits(index))
}

// RunInitializer runs c's static initialiser, unless a snapshot has what that would leave.
func (t *Thread) RunInitializer(c *class.Class) error {
	run := func() {
		if m := c.Method("<clinit>", "()V"); m != nil {
			t.Call(m)
		}
	}
	t.Abort.suspendDuring(func() {
		switch vm := t.VM; {
		case vm.Tracer != nil:
			vm.Tracer.Initializing(t, c)
			run()
			vm.Tracer.Initialized(t, c)
		case vm.Deferred == nil || !vm.Deferred.Reuse(t, c):
			run()
		}
	})
	return t.Err()
}

// InitializationFailed returns what the thread that initialises c is to throw for err, and the cause that later
// uses of c report. That is made now, since a later thread may have no stack to make it with.
func (t *Thread) InitializationFailed(c *class.Class, err error) (now, cause error) {
	t.Fail(err)
	exception := t.Handle(t.Catch())
	summary := t.Traces.detach(summarize(t, exception))
	cause = kept{c.NewCell(summary)}
	t.ThrowObject(exception.Ref())
	t.WrapException(binding.ExceptionInInitializerError)
	return t.Err(), cause
}

// summarize returns an error with the words and the stack trace of an exception, which keeps neither that nor its
// causes alive. If there is no stack or heap for that, it returns the error that says so.
func summarize(t *Thread, exception Handle) layout.Ref {
	threadName := classfile.ToUTF8(t.ThreadName())
	message := t.NewString(fmt.Sprintf(`Exception %s [in thread "%s"]`, t.Describe(exception.Ref()), threadName))
	summary := t.New(binding.NewExceptionInInitializerError, layout.RefValue(message))
	if summary == 0 {
		return t.Catch()
	}
	mem, known, original := t.Mem, &t.VM.Known, exception.Ref()
	for _, field := range [...]uint32{known.Backtrace, known.StackTrace} {
		mem.StoreRef(mem.Field(summary, field), *mem.Field(original, field).Ref())
	}
	*mem.Field(summary, known.Depth).Int32() = *mem.Field(original, known.Depth).Int32()
	return summary
}

// IsSubtype is Class.IsSubtypeOf, and leaves the answer where generated code looks first.
func IsSubtype(sub, super *class.Class) bool {
	is := sub.IsSubtypeOf(super)
	if super.Block.CheckOffset == 0 {
		sub.Remember(super.Offset, pick(is, layout.IsSubtype, layout.NotSubtype))
	}
	return is
}
