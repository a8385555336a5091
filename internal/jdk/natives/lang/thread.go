package lang

import (
	"iter"
	"time"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
	"github.com/moka/moka/internal/runtime/stack"
)

func threadNative(t *rt.Thread, method binding.Method) rt.Native {
	switch method {
	// Goroutines have no priority and no name, and only Windows has an interrupt event.
	case binding.ThreadSetPriority, binding.ThreadSetNativeName, binding.ThreadClearInterruptEvent:
		return rt.Nothing
	// The JDK falls back on these only after a stack overflow has cut short its own bookkeeping.
	case binding.ThreadEnsureMaterializedForStackWalk:
		return rt.Nothing
	case binding.ThreadFindScopedValueBindings:
		return findScopedValueBindings
	case binding.ThreadCurrent:
		return func(t *rt.Thread, _ rt.Args) layout.Value { return layout.RefValue(t.Block.Current) }
	case binding.ThreadCurrentCarrier:
		return func(t *rt.Thread, _ rt.Args) layout.Value { return layout.RefValue(t.Block.Object) }
	case binding.ThreadSetCurrent:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			t.Block.Current = a.Ref(1)
			return 0
		}
	case binding.ThreadScopedValueCache:
		return func(t *rt.Thread, _ rt.Args) layout.Value { return layout.RefValue(t.Block.ScopedValueCache) }
	case binding.ThreadSetScopedValueCache:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			t.Block.ScopedValueCache = a.Ref(0)
			return 0
		}
	case binding.ThreadGetNextThreadIdOffset:
		counter := layout.AddrOf(&t.Mem.Globals().NextThreadID)
		*counter.Int64() = 4 // the first thread takes 3 by itself
		return func(*rt.Thread, rt.Args) layout.Value { return layout.Value(counter) }
	case binding.ThreadYield:
		return func(t *rt.Thread, _ rt.Args) layout.Value {
			t.Yield()
			return 0
		}
	case binding.ThreadSleepNanos:
		return sleep
	case binding.ThreadStart:
		return start
	case binding.ThreadHoldsLock:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			if a.Ref(0) == 0 {
				return t.ThrowNullPointer()
			}
			return layout.BoolValue(t.Holds(a.Ref(0)))
		}
	case binding.ThreadInterrupt:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			if other := t.ThreadOf(a.Ref(0)); other != nil {
				other.Unpark()
				other.Wake()
			}
			return 0
		}
	case binding.ThreadGetThreads:
		return getThreads
	case binding.ThreadGetStackTrace:
		return func(t *rt.Thread, a rt.Args) layout.Value { return layout.RefValue(stackTraces(t, a.Ref(0))[0]) }
	case binding.ThreadDumpThreads:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			traces := stackTraces(t, t.Mem.Refs(a.Ref(0))...)
			return layout.RefValue(t.NewRefs(t.BootClass(binding.StackTraceElement).ArrayClass(), traces...))
		}
	}
	return nil
}

func sleep(t *rt.Thread, a rt.Args) layout.Value {
	if a.Long(0) < 0 {
		return t.Throw(binding.IllegalArgumentException, "nanosecond timeout value out of range")
	}
	if a.Long(0) == 0 {
		t.Yield()
	}
	t.SleepUntil(rt.After(a.Long(0), time.Nanosecond))
	return 0
}

func start(t *rt.Thread, a rt.Args) layout.Value {
	if t.ThreadOf(a.Ref(0)) != nil {
		return t.Throw(binding.IllegalThreadStateException, "")
	}
	t.Start(a.Ref(0))
	return 0
}

func getThreads(t *rt.Thread, _ rt.Args) layout.Value {
	var platform []layout.Ref
	for _, other := range t.VM.Threads() {
		platform = append(platform, other.Block.Object)
	}
	return layout.RefValue(t.NewRefs(t.BootClass(binding.Thread), platform...))
}

// stackTraces returns a StackTraceElement array for each of the threads, or null for one that has ended or is not
// mounted.
func stackTraces(t *rt.Thread, objects ...layout.Ref) []layout.Ref {
	traces, handles := make([]layout.Ref, len(objects)), make([]rt.Handle, len(objects))
	for i, object := range objects {
		handles[i] = t.Handle(object)
	}
	if !t.Initialize(t.BootClass(binding.StackTraceElement)) {
		return traces
	}
	frames := make([][]stack.Frame, len(objects))
	t.StopWorld(func() {
		for i, h := range handles {
			if all := rt.FramesOf(t, h.Ref()); all != nil {
				frames[i] = visible(t.VM, all)
			}
		}
	})
	for i := range frames {
		if frames[i] != nil {
			traces[i] = t.Traces.NewElements(frames[i])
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
	return layout.RefValue(t.Carrier.FindLocal(1, func(m *class.Method) bool {
		return m.Is(binding.RunWithScopedValues)
	}))
}
