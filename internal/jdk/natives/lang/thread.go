package lang

import (
	"iter"
	"runtime"
	"time"

	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
	"github.com/moka/moka/internal/runtime/stack"
)

func threadNative(t *rt.Thread, name string) rt.Native {
	switch name {
	// Goroutines have no priority and no name, and only Windows has an interrupt event.
	case "registerNatives", "setPriority0", "setNativeName", "clearInterruptEvent":
		return rt.Nothing
	// The JDK falls back on these only after a stack overflow has cut short its own bookkeeping.
	case "ensureMaterializedForStackWalk":
		return rt.Nothing
	case "findScopedValueBindings":
		return findScopedValueBindings
	case "currentThread":
		return func(t *rt.Thread, _ rt.Args) layout.Value { return layout.RefValue(t.Block.Current) }
	case "currentCarrierThread":
		return func(t *rt.Thread, _ rt.Args) layout.Value { return layout.RefValue(t.Block.Object) }
	case "setCurrentThread":
		return func(t *rt.Thread, a rt.Args) layout.Value {
			t.Block.Current = a.Ref(1)
			return 0
		}
	case "scopedValueCache":
		return func(t *rt.Thread, _ rt.Args) layout.Value { return layout.RefValue(t.Block.ScopedValueCache) }
	case "setScopedValueCache":
		return func(t *rt.Thread, a rt.Args) layout.Value {
			t.Block.ScopedValueCache = a.Ref(0)
			return 0
		}
	case "getNextThreadIdOffset":
		counter := layout.AddrOf(&t.Mem.Globals().NextThreadID)
		*counter.Int64() = 4 // the first thread takes 3 by itself
		return func(*rt.Thread, rt.Args) layout.Value { return layout.Value(counter) }
	case "yield0":
		return func(t *rt.Thread, _ rt.Args) layout.Value {
			t.Blocking(runtime.Gosched)
			return 0
		}
	case "sleepNanos0":
		return sleep
	case "start0":
		return start
	case "holdsLock":
		return func(t *rt.Thread, a rt.Args) layout.Value {
			if a.Ref(0) == 0 {
				return t.ThrowNullPointer()
			}
			return layout.BoolValue(t.Holds(a.Ref(0)))
		}
	case "interrupt0":
		return func(t *rt.Thread, a rt.Args) layout.Value {
			if other := t.ThreadOf(a.Ref(0)); other != nil {
				other.Unpark()
				other.Wake()
			}
			return 0
		}
	case "getThreads":
		return getThreads
	case "getStackTrace0":
		return func(t *rt.Thread, a rt.Args) layout.Value { return layout.RefValue(stackTraces(t, a.Ref(0))[0]) }
	case "dumpThreads":
		return func(t *rt.Thread, a rt.Args) layout.Value {
			traces := stackTraces(t, t.Mem.Refs(a.Ref(0))...)
			return layout.RefValue(t.NewRefs(t.BootClass("java/lang/StackTraceElement").ArrayClass(), traces...))
		}
	}
	return nil
}

func sleep(t *rt.Thread, a rt.Args) layout.Value {
	if a.Long(0) < 0 {
		return t.Throw("java/lang/IllegalArgumentException", "nanosecond timeout value out of range")
	}
	if a.Long(0) == 0 {
		t.Blocking(runtime.Gosched)
	}
	t.SleepUntil(rt.After(a.Long(0), time.Nanosecond))
	return 0
}

func start(t *rt.Thread, a rt.Args) layout.Value {
	if t.ThreadOf(a.Ref(0)) != nil {
		return t.Throw("java/lang/IllegalThreadStateException", "")
	}
	t.Start(a.Ref(0))
	return 0
}

func getThreads(t *rt.Thread, _ rt.Args) layout.Value {
	var platform []layout.Ref
	for _, other := range t.VM.Threads() {
		platform = append(platform, other.Block.Object)
	}
	return layout.RefValue(t.NewRefs(t.BootClass("java/lang/Thread"), platform...))
}

// stackTraces returns a StackTraceElement array for each of the threads, or null for one that has ended or is not mounted.
func stackTraces(t *rt.Thread, objects ...layout.Ref) []layout.Ref {
	traces, handles := make([]layout.Ref, len(objects)), make([]rt.Handle, len(objects))
	for i, object := range objects {
		handles[i] = t.Handle(object)
	}
	if !t.Initialize(t.BootClass("java/lang/StackTraceElement")) {
		return traces
	}
	frames := make([][]stack.Frame, len(objects))
	t.StopWorld(func() {
		for i, h := range handles {
			if all := t.FramesOf(h.Ref()); all != nil {
				frames[i] = visible(t.VM, all)
			}
		}
	})
	for i := range frames {
		if frames[i] != nil {
			traces[i] = t.NewStackTrace(frames[i])
		}
	}
	return traces
}

// visible returns the frames that are not hidden, up to the limit on stack traces. It never returns nil.
func visible(vm *rt.VM, all iter.Seq[stack.Frame]) []stack.Frame {
	frames := []stack.Frame{}
	for f := range all {
		if vm.HidesFramesOf(f.Method) {
			continue
		}
		frames = append(frames, f)
		if len(frames) == vm.Options.MaxJavaStackTraceDepth {
			break
		}
	}
	return frames
}

// findScopedValueBindings returns the bindings of the newest runWith call on the stack, or null.
func findScopedValueBindings(t *rt.Thread, _ rt.Args) layout.Value {
	return layout.RefValue(t.VM.Walker.FindLocal(t.Thread, 1, func(m *class.Method) bool {
		return m.Name == "runWith" && (m.Class.Name == "java/lang/Thread" || m.Class.Name == "java/lang/ScopedValue$Carrier")
	}))
}
