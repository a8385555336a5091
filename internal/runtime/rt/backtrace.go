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

// A backtrace is an int array: whether the top frame was hidden, then a method block and a bci for each frame.
// If a frame's class could be unloaded, it is instead an Object array of that and of the mirrors to keep.

// HidesFramesOf reports whether stack traces leave out a method, as they do lambda forms.
func (vm *VM) HidesFramesOf(m *class.Method) bool {
	return m.Hints().Has(class.Hidden) && !vm.Options.ShowHiddenFrames
}

// FillInStackTrace records the thread's frames in a throwable, from the one that made it.
func (t *Thread) FillInStackTrace(exception layout.Ref) {
	c, limit := t.ClassOf(exception), t.VM.Options.MaxJavaStackTraceDepth
	trace := append(t.scratch[:0], 0)
	making := true
	var kept []layout.Ref
	for f := range t.Frames {
		m := f.Method
		making = making && (m.Name == "fillInStackTrace" || m.IsConstructor()) && c.IsSubtypeOf(m.Class)
		if making {
			continue
		}
		if t.VM.HidesFramesOf(m) {
			if len(trace) == 1 {
				trace[0] = 1
			}
			continue
		}
		if m.Class.IsUnloadable() && (len(kept) == 0 || kept[len(kept)-1] != m.Class.Mirror()) {
			kept = append(kept, m.Class.Mirror())
		}
		trace = append(trace, int32(m.Offset), int32(f.BCI))
		if len(trace)/2 == limit {
			break
		}
	}
	t.scratch = trace
	array := t.NewPrimitiveArray(layout.Int, len(trace))
	copy(t.Mem.Ints(array), trace)
	if kept != nil {
		array = t.NewRefs(t.VM.Classes.Object, slices.Insert(kept, 0, array)...)
	}
	t.Mem.StoreRef(t.Mem.Field(exception, t.VM.Known.Backtrace), array)
	*t.Mem.Field(exception, t.VM.Known.Depth).Int32() = int32(len(trace) / 2)
}

func (t *Thread) keepsClasses(backtrace layout.Ref) bool {
	return backtrace != 0 && !t.ClassOf(backtrace).Element.IsPrimitive()
}

// detachBacktrace leaves a throwable of a boot class with a stack trace that keeps no class from being unloaded,
// and returns it, since it may move. If there is no stack or heap for the trace's elements, it has no trace.
func (t *Thread) detachBacktrace(exception layout.Ref) layout.Ref {
	if !t.keepsClasses(*t.Mem.Field(exception, t.VM.Known.Backtrace).Ref()) {
		return exception
	}
	held := t.Handle(exception)
	t.CallMethod(binding.ThrowableGetStackTrace, layout.RefValue(exception))
	t.Catch()
	*t.Mem.Field(held.Ref(), t.VM.Known.Backtrace).Ref() = 0
	return held.Release()
}

func (t *Thread) backtraceInts(backtrace layout.Ref) []int32 {
	if backtrace == 0 {
		return nil
	}
	if t.keepsClasses(backtrace) {
		backtrace = t.Mem.Refs(backtrace)[0]
	}
	return t.Mem.Ints(backtrace)
}

// SetStackTrace fills in an array of StackTraceElement from the backtrace field of a throwable.
// It reports false if the two differ in length.
func (t *Thread) SetStackTrace(array, backtrace layout.Ref) bool {
	elements, trace := t.Mem.Refs(array), t.backtraceInts(backtrace)
	if len(elements) != len(trace)/2 {
		return false
	}
	for i, object := range elements {
		t.setElement(object, layout.Offset(trace[1+2*i]), trace[2+2*i])
	}
	return true
}

// Backtrace decodes the backtrace field of a throwable, and reports whether its top frame was left out as hidden.
func (t *Thread) Backtrace(backtrace layout.Ref) (frames []stack.Frame, hiddenTop bool) {
	trace := t.backtraceInts(backtrace)
	if trace == nil {
		return nil, false
	}
	frames = make([]stack.Frame, len(trace)/2)
	for i := range frames {
		frames[i] = stack.Frame{Method: t.VM.Classes.MethodAt(layout.Offset(trace[1+2*i])), BCI: int(trace[2+2*i])}
	}
	return frames, trace[0] != 0
}

// DescribeTrace returns an exception with its frames and causes, without running Java code.
func (t *Thread) DescribeTrace(exception layout.Ref) string {
	var text strings.Builder
	for range 16 { // causes can form a cycle
		fmt.Fprintln(&text, t.Describe(exception))
		frames, _ := t.Backtrace(*t.Mem.Field(exception, t.VM.Known.Backtrace).Ref())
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
