package rt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/stack"
)

// Backtraces records and decodes stack traces for one thread.
//
// A backtrace is what a Throwable holds until its StackTraceElements are asked for. It is an int array: whether the
// top frame was hidden, then a method block and a bci for each frame. If a frame's class could be unloaded, it is
// instead an Object array of that and of the mirrors to keep.
type Backtraces struct {
	t        *Thread
	scratch  []int32
	elements *elementCache // nil until it is needed
}

// frameAt returns frame i of a backtrace's ints.
func frameAt(trace []int32, i int) (method layout.Offset, bci int32) {
	return layout.Offset(trace[1+2*i]), trace[2+2*i]
}

// HidesFramesOf reports whether stack traces leave out a method, as they do lambda forms.
func (vm *VM) HidesFramesOf(m *class.Method) bool {
	return m.Hints().Has(class.Hidden) && !vm.Options.ShowHiddenFrames
}

// constructs reports whether m may be a step in making an exception of the class thrown.
func constructs(m *class.Method, thrown *class.Class) bool {
	return (m.Name == binding.ThrowableFillInStackTraceName || m.IsConstructor()) && thrown.IsSubtypeOf(m.Class)
}

// Record records the thread's frames in a throwable, from the one that made it.
func (b *Backtraces) Record(exception layout.Ref) {
	t := b.t
	thrown := t.ClassOf(exception)
	limit := t.VM.Options.MaxJavaStackTraceDepth
	trace := append(b.scratch[:0], 0)
	constructing := true // the frames so far only make the exception
	var mirrors []layout.Ref
	for f := range t.Frames {
		m := f.Method
		constructing = constructing && constructs(m, thrown)
		if constructing {
			continue
		}
		if t.VM.HidesFramesOf(m) {
			if isTop := len(trace) == 1; isTop {
				trace[0] = 1
			}
			continue
		}
		if m.Class.IsUnloadable() && (len(mirrors) == 0 || mirrors[len(mirrors)-1] != m.Class.Mirror()) {
			mirrors = append(mirrors, m.Class.Mirror())
		}
		trace = append(trace, int32(m.Offset), int32(f.BCI))
		if len(trace)/2 == limit {
			break
		}
	}
	b.scratch = trace
	array := t.NewPrimitiveArray(layout.Int, len(trace))
	copy(t.Mem.Ints(array), trace)
	if mirrors != nil {
		array = t.NewRefs(t.VM.Classes.Object, slices.Insert(mirrors, 0, array)...)
	}
	t.Mem.StoreRef(t.Mem.Field(exception, t.VM.Known.Backtrace), array)
	*t.Mem.Field(exception, t.VM.Known.Depth).Int32() = int32(len(trace) / 2)
}

func (b *Backtraces) keepsClasses(backtrace layout.Ref) bool {
	return backtrace != 0 && !b.t.ClassOf(backtrace).Element.IsPrimitive()
}

// detach leaves a throwable of a boot class with a stack trace that keeps no class from being unloaded,
// and returns it, since it may move. If there is no stack or heap for the trace's elements, it has no trace.
func (b *Backtraces) detach(exception layout.Ref) layout.Ref {
	t := b.t
	if !b.keepsClasses(*t.Mem.Field(exception, t.VM.Known.Backtrace).Ref()) {
		return exception
	}
	held := t.Handle(exception)
	t.CallMethod(binding.ThrowableGetStackTrace, layout.RefValue(exception))
	t.Catch()
	*t.Mem.Field(held.Ref(), t.VM.Known.Backtrace).Ref() = 0
	return held.Release()
}

func (b *Backtraces) ints(backtrace layout.Ref) []int32 {
	if backtrace == 0 {
		return nil
	}
	if b.keepsClasses(backtrace) {
		backtrace = b.t.Mem.Refs(backtrace)[0]
	}
	return b.t.Mem.Ints(backtrace)
}

// FillElements fills in an array of StackTraceElement from the backtrace field of a throwable.
// It reports false if the two differ in length.
func (b *Backtraces) FillElements(array, backtrace layout.Ref) bool {
	elements, trace := b.t.Mem.Refs(array), b.ints(backtrace)
	if len(elements) != len(trace)/2 {
		return false
	}
	for i, object := range elements {
		method, bci := frameAt(trace, i)
		b.fillElement(object, method, bci)
	}
	return true
}

// Decode decodes the backtrace field of a throwable, and reports whether its top frame was left out as hidden.
func (b *Backtraces) Decode(backtrace layout.Ref) (frames []stack.Frame, hiddenTop bool) {
	trace := b.ints(backtrace)
	if trace == nil {
		return nil, false
	}
	frames = make([]stack.Frame, len(trace)/2)
	for i := range frames {
		method, bci := frameAt(trace, i)
		frames[i] = stack.Frame{Method: b.t.VM.Classes.MethodAt(method), BCI: int(bci)}
	}
	return frames, trace[0] != 0
}

// DescribeAll returns an exception with its frames and causes, without running Java code.
func (b *Backtraces) DescribeAll(exception layout.Ref) string {
	t := b.t
	var text strings.Builder
	for range 16 { // causes can form a cycle
		fmt.Fprintln(&text, t.Describe(exception))
		frames, _ := b.Decode(*t.Mem.Field(exception, t.VM.Known.Backtrace).Ref())
		for _, f := range frames {
			fmt.Fprintf(&text, "\tat %v\n", f)
		}
		cause := *t.Mem.Field(exception, t.VM.Known.Cause).Ref()
		if cause == 0 || cause == exception {
			break
		}
		exception = cause
		text.WriteString("Caused by: ")
	}
	return text.String()
}
