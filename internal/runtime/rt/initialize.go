package rt

import (
	"fmt"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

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
				t.Mem.Store(f.StaticAddr(), f.Kind, t.Constant(c, index))
			}
		}
	}
}

// RunInitializer runs c's static initialiser, unless a snapshot has what that would leave.
func (t *Thread) RunInitializer(c *class.Class) error {
	run := func() {
		if m := c.Method("<clinit>", "()V"); m != nil {
			t.Call(m)
		}
	}
	t.undisturbed(func() {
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
	cause = kept{c.NewCell(t.detachBacktrace(t.summarize(exception)))}
	t.ThrowObject(exception.Ref())
	t.wrapException(binding.ExceptionInInitializerError)
	return t.Err(), cause
}

// summarize returns an error with the words and the stack trace of an exception, which keeps neither that nor its
// causes alive. If there is no stack or heap for that, it returns the error that says so.
func (t *Thread) summarize(exception Handle) layout.Ref {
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

// ThreadName returns the name of the thread's java.lang.Thread, if it has one yet.
func (t *Thread) ThreadName() string {
	if t.Block.Object == 0 {
		return ""
	}
	return t.Name(*t.Mem.Field(t.Block.Object, t.VM.Known.ThreadName).Ref())
}
