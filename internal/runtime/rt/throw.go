package rt

import (
	"fmt"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// Failed reports whether an exception is pending.
func (t *Thread) Failed() bool { return t.Block.Exception != 0 }

// thrown is a Java exception as a Go error. It is valid as long as its handle.
type thrown struct {
	t         *Thread
	exception Handle
}

func (e thrown) Error() string       { return e.t.Describe(e.exception.Ref()) }
func (e thrown) Class() *class.Class { return e.t.ClassOf(e.exception.Ref()) }

func (e thrown) Message() string {
	return e.t.Name(*e.t.Mem.Field(e.exception.Ref(), e.t.VM.Known.Message).Ref())
}

func (e thrown) Cause() class.Thrown {
	cause := *e.t.Mem.Field(e.exception.Ref(), e.t.VM.Known.Cause).Ref()
	if cause == 0 || cause == e.exception.Ref() {
		return nil
	}
	return thrown{e.t, e.t.Handle(cause)}
}

// kept is a Java exception in a cell, which any thread may throw.
type kept struct{ exception layout.Cell }

func (kept) Error() string { return "an exception that was thrown earlier" }

// Err turns the pending exception, if there is one, into a class.Thrown, which Fail throws again.
func (t *Thread) Err() error {
	if t.Failed() {
		return thrown{t, t.Handle(t.Catch())}
	}
	return nil
}

// Catch returns the pending exception, or null, and clears it.
func (t *Thread) Catch() layout.Ref {
	exception := t.Block.Exception
	t.Block.Exception = 0
	return exception
}

// The throwing methods return zero, so that a native method can return their result.

// ThrowObject makes an exception pending. Null leaves pending whatever kept it from being made.
func (t *Thread) ThrowObject(exception layout.Ref) layout.Value {
	if exception != 0 {
		t.Block.Exception = exception
	}
	return 0
}

// Throw throws a new exception of a boot class. An empty message is none.
func (t *Thread) Throw(className, message string) layout.Value {
	if message == "" {
		return t.ThrowObject(t.NewAs(className, binding.NewThrowable))
	}
	return t.ThrowObject(t.NewAs(className, binding.NewThrowableWithMessage, layout.RefValue(t.NewName(message))))
}

// ThrowCaused is Throw with a cause.
func (t *Thread) ThrowCaused(className, message string, cause layout.Ref) layout.Value {
	h := t.Handle(cause)
	t.Throw(className, message)
	cause = h.Release()
	if cause != 0 && t.ClassOf(t.Block.Exception).Name == className {
		t.Mem.StoreRef(t.Mem.Field(t.Block.Exception, t.VM.Known.Cause), cause)
	}
	return 0
}

// WrapException makes the pending exception, if it is not an Error, the cause of a new error of a boot class.
func (t *Thread) WrapException(className string) {
	if t.Failed() && !t.IsInstance(t.Block.Exception, binding.Error) {
		t.ThrowObject(t.NewAs(className, binding.NewThrowableWithCause, layout.RefValue(t.Catch())))
	}
}

// Fail throws what an error of package class or classfile stands for. Nil changes nothing.
func (t *Thread) Fail(err error) layout.Value {
	switch e := err.(type) {
	case nil:
	case thrown:
		t.ThrowObject(e.exception.Ref())
	case kept:
		t.ThrowObject(*t.Mem.Cell(e.exception))
	case *class.Error:
		t.Fail(e.Cause)
		t.ThrowCaused(e.Class, e.Message, t.Catch())
	case *classfile.Error:
		t.Throw(e.Class, e.Message)
	default:
		t.Throw(binding.InternalError, err.Error())
	}
	return 0
}

// IsInstance reports whether object is an instance of a boot class.
func (t *Thread) IsInstance(object layout.Ref, className string) bool {
	return object != 0 && t.ClassOf(object).IsSubtypeOf(t.BootClass(className))
}

// ThrowNullPointer throws a NullPointerException, which works out its own message.
func (t *Thread) ThrowNullPointer() layout.Value {
	return t.Throw(binding.NullPointerException, "")
}

// ThrowDivideByZero throws what an integer division does.
func (t *Thread) ThrowDivideByZero() layout.Value {
	return t.Throw(binding.ArithmeticException, "/ by zero")
}

// ThrowIndex throws what an array access does.
func (t *Thread) ThrowIndex(index, length int32) layout.Value {
	message := fmt.Sprintf("Index %d out of bounds for length %d", index, length)
	return t.Throw(binding.ArrayIndexOutOfBoundsException, message)
}

// ThrowArrayStore throws what storing an instance of c does.
func (t *Thread) ThrowArrayStore(c *class.Class) layout.Value {
	return t.Throw(binding.ArrayStoreException, c.String())
}

// ThrowClassCast throws what checkcast does.
func (t *Thread) ThrowClassCast(from, to *class.Class) layout.Value {
	message := fmt.Sprintf("class %v cannot be cast to class %v (%s)", from, to, class.JointWhereabouts(from, to))
	return t.Throw(binding.ClassCastException, message)
}

// ThrowStackOverflow throws StackOverflowError without running Java code.
func (t *Thread) ThrowStackOverflow() layout.Value {
	t.forgetScopedValues()
	return t.ThrowObject(t.bareError(binding.StackOverflowError, ""))
}

// forgetScopedValues makes the JDK find the thread's bindings on its stack again. An error of the VM may
// strike the very code that was to take a binding back.
func (t *Thread) forgetScopedValues() {
	t.Block.ScopedValueCache = 0
	if t.Block.Current != 0 {
		*t.Field(t.Block.Current, binding.ThreadScopedValueBindings).Ref() = 0
	}
}

// ThrowOutOfMemory throws OutOfMemoryError without running Java code.
func (t *Thread) ThrowOutOfMemory(message string) layout.Value {
	vm := t.VM
	if vm.Options.ExitOnOutOfMemoryError {
		vm.Host.Print(t, "Terminating due to java.lang.OutOfMemoryError: "+message+"\n")
		t.Halt(3)
	}
	t.forgetScopedValues()
	// A program that keeps every error must not be able to fill the reservation with them.
	if vm.Heap.Usage().EdenCapacity == 0 {
		return t.ThrowObject(*t.Mem.Cell(vm.spareError))
	}
	return t.ThrowObject(t.bareError(binding.OutOfMemoryError, message))
}

// PrepareErrors initialises the errors that are thrown when no Java code can run, and those whose own
// initialisers would fail for good if they first ran at the end of a stack.
func (t *Thread) PrepareErrors() {
	for _, name := range [...]string{
		binding.OutOfMemoryError, binding.StackOverflowError,
		binding.ExceptionInInitializerError, binding.ClassNotFoundException,
	} {
		if !t.Initialize(t.BootClass(name)) {
			return
		}
	}
	t.VM.spareError = t.VM.Heap.Cells.New(t.NewStackless(t.BootClass(binding.OutOfMemoryError), "Java heap space"))
}

// NewStackless returns a throwable on which no constructor has run. It takes no cause, trace or suppressed exception.
func (t *Thread) NewStackless(c *class.Class, message string) layout.Ref {
	exception := t.NewObject(c)
	if message != "" {
		t.Mem.StoreRef(t.Mem.Field(exception, t.VM.Known.Message), t.NewString(message))
	}
	return exception
}

// bareError does in Go what Throwable's constructor does.
func (t *Thread) bareError(className, message string) layout.Ref {
	mem, known := t.Mem, &t.VM.Known
	exception := t.NewStackless(t.BootClass(className), message)
	mem.StoreRef(mem.Field(exception, known.Cause), exception)
	mem.StoreRef(mem.Field(exception, known.StackTrace), *t.Static(binding.ThrowableUnassignedStack).Ref())
	noneSuppressed := *t.Static(binding.ThrowableSuppressedSentinel).Ref()
	mem.StoreRef(t.Field(exception, binding.ThrowableSuppressedExceptions), noneSuppressed)
	t.Traces.Record(exception)
	return exception
}

// Describe returns an exception's class and message, without running Java code.
func (t *Thread) Describe(exception layout.Ref) string {
	text := t.ClassOf(exception).String()
	if message := *t.Mem.Field(exception, t.VM.Known.Message).Ref(); message != 0 {
		text += ": " + t.GoString(message)
	}
	return text
}
