//go:build linux

package vm

import (
	"errors"
	"fmt"
	"path"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// An Exception is a Java exception as a Go error. Formatted with %+v, it shows its stack, what it has suppressed
// and its causes.
//
// A Go function that Java has called may return one with only Class and Message set, to throw a new exception of
// that class.
type Exception struct {
	Class   string // such as "java.io.IOException"
	Message string
	// Stack has the innermost frame first, and is never empty. If Java has recorded none, it is the Go caller's.
	Stack []Frame
	// Cause is the exception's cause, which is an *Exception, or else the Go error that was thrown as this exception.
	Cause error
	// Suppressed has the exceptions that were dropped for this one, such as those of closing a resource.
	Suppressed []*Exception
	// Object is the Java exception itself.
	Object *Object `json:"-"`
}

// A Frame is one method on an exception's stack.
type Frame struct {
	Class, Method string
	File          string
	Line          int // negative if it is not known
}

func (e *Exception) Error() string {
	if e.Message == "" {
		return e.Class
	}
	return e.Class + ": " + e.Message
}

// Unwrap returns e.Cause.
func (e *Exception) Unwrap() error { return e.Cause }

// Format implements fmt.Formatter.
func (e *Exception) Format(out fmt.State, verb rune) {
	if verb != 'v' || !out.Flag('+') {
		fmt.Fprintf(out, fmt.FormatString(out, verb), e.Error())
		return
	}
	fmt.Fprint(out, e.Error())
	for _, f := range e.Stack {
		fmt.Fprintf(out, "\n\tat %s.%s", f.Class, f.Method)
		if f.Line >= 0 {
			fmt.Fprintf(out, "(%s:%d)", f.File, f.Line)
		}
	}
	for _, suppressed := range e.Suppressed {
		fmt.Fprint(out, strings.ReplaceAll(fmt.Sprintf("\nSuppressed: %+v", suppressed), "\n", "\n\t"))
	}
	if e.Cause != nil {
		fmt.Fprintf(out, "\nCaused by: %+v", e.Cause)
	}
}

// A PanicError is the cause of the exception that a Go function threw into Java by panicking.
type PanicError struct {
	Value any
	Stack []byte // of the goroutine
}

func (e *PanicError) Error() string { return fmt.Sprint("panic: ", e.Value) }

// Causes and suppressed exceptions may form cycles.
const (
	maxCauses     = 32
	maxSuppressed = 100 // in all, for one error
)

// catch returns the pending exception as an error.
func (w *worker) catch() error {
	if w.Abort.IsError(w.Block.Exception) {
		return w.ctx.Err()
	}
	return w.describeException(w.Catch(), maxCauses, new([]*Object))
}

// describeException adds the suppressed exceptions that it describes to those that have been.
func (w *worker) describeException(object layout.Ref, causes int, described *[]*Object) *Exception {
	e := &Exception{Object: w.keep(object)}
	e.Class = e.Object.class
	frames, _ := w.Traces.Decode(*w.Mem.Field(object, w.VM.Known.Backtrace).Ref())
	for _, f := range frames {
		c := f.Method.Class
		e.Stack = append(e.Stack, Frame{w.nameOf(c), clone(f.Method.Name), clone(c.File.SourceFile()), f.Line()})
	}
	if len(e.Stack) == 0 {
		e.Stack = goCallers()
	}
	// Subclasses override these, and an override that throws gives nothing.
	ask := func(method binding.Method) layout.Ref {
		answer, _ := w.ask(e.Object.ref(w), method)
		w.Catch()
		return answer
	}
	e.Message = w.GoString(ask(binding.ThrowableGetMessage))
	if err, ok := w.peerOf(e.Object.ref(w)).(error); ok {
		e.Cause = err
	} else if cause := ask(binding.ThrowableGetCause); cause != 0 && causes > 0 {
		e.Cause = w.describeException(cause, causes-1, described)
	}
	e.Suppressed = w.describeSuppressed(e.Object, described)
	return e
}

func (w *worker) describeSuppressed(exception *Object, described *[]*Object) (all []*Exception) {
	list := *w.Field(exception.ref(w), binding.ThrowableSuppressedExceptions).Ref()
	if list == 0 || !w.IsInstance(list, binding.ArrayList) { // there are none
		return nil
	}
	array, _ := w.ask(list, binding.CollectionToArray)
	if w.Catch() != 0 {
		return nil
	}
	elements := w.Handle(array)
	for i := 0; i < w.Mem.Length(elements.Ref()) && len(*described) < maxSuppressed; i++ {
		object := w.Mem.Refs(elements.Ref())[i]
		if object != 0 && !slices.ContainsFunc(*described, func(o *Object) bool { return o.ref(w) == object }) {
			*described = append(*described, w.keep(object))
			all = append(all, w.describeException(object, maxCauses, described))
		}
	}
	elements.Release()
	return all
}

// goCallers returns the calling goroutine's frames, from the first that is not this package's.
func goCallers() (stack []Frame) {
	own := reflect.TypeFor[VM]().PkgPath() + "."
	var pcs [64]uintptr
	frames := runtime.CallersFrames(pcs[:runtime.Callers(1, pcs[:])])
	for more := true; more; {
		var f runtime.Frame
		f, more = frames.Next()
		if stack != nil || !more || !strings.HasPrefix(f.Function, own) {
			pkg, function, _ := strings.Cut(path.Base(f.Function), ".")
			stack = append(stack, Frame{pkg, function, path.Base(f.File), f.Line})
		}
	}
	return stack
}

// throw makes a Go error the pending exception. That is of the boot class, unless the error names another.
func (w *worker) throw(bootClass string, err error) {
	if w.Failed() {
		return
	}
	className := classfile.BinaryName(bootClass)
	message := fmt.Sprint(err) // which survives a panic in Error
	if e := exceptionIn(err); e != nil {
		if w.rethrow(e, err) {
			return
		}
		className, message = e.Class, e.Message
	}
	c := w.findClass(className)
	if c == nil || !w.Initialize(c) {
		return
	}
	if !c.IsSubtypeOf(w.BootClass(binding.Throwable)) || c.IsAbstract() {
		w.throw(bootClass, fmt.Errorf("%s cannot be thrown: %s", className, message))
		return
	}
	var made *Object
	s, failure := w.siteOf(siteKey{class: c, method: constructorName + "(" + classfile.BinaryName(binding.String) + ")"})
	if failure == nil {
		made, failure = callSite[*Object](w, s, nil, []any{strings.ToValidUTF8(message, "\uFFFD")})
	}
	if failure != nil {
		w.throw(bootClass, fmt.Errorf("%s cannot be made from a message: %s", className, message))
		return
	}
	w.throwWithPeer(w.Handle(made.ref(w)), err)
	made.Release()
}

// exceptionIn returns nil if there is none, or if an Unwrap panics, as that of a nil pointer may.
func exceptionIn(err error) (e *Exception) {
	defer func() { _ = recover() }()
	e, _ = errors.AsType[*Exception](err)
	return e
}

// rethrow reports whether e, which is or is within err, has a Java exception to throw again.
func (w *worker) rethrow(e *Exception, err error) bool {
	if e.Object == nil || e.Object.vm != w.vm {
		return false
	}
	value, _ := e.Object.value(w)
	switch {
	case !w.IsInstance(value.Ref(), binding.Throwable):
		return false
	case err == error(e):
		w.ThrowObject(value.Ref())
	default:
		w.throwWithPeer(w.Handle(value.Ref()), err)
	}
	return true
}

func (w *worker) throwWithPeer(exception rt.Handle, err error) {
	w.setPeer(exception.Ref(), err)
	if !w.Failed() {
		w.ThrowObject(exception.Ref())
	}
}
