package management

import (
	"slices"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/threaddump"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

func threadNative(method binding.Method) rt.Native {
	switch method {
	case binding.ThreadBeanGetThreads:
		return func(t *rt.Thread, _ rt.Args) layout.Value {
			return t.CallStatic(binding.ThreadGetAllThreads)
		}
	case binding.ThreadBeanResetPeakThreadCount:
		return func(t *rt.Thread, _ rt.Args) layout.Value {
			t.VM.ResetPeakThreads()
			return 0
		}
	case binding.ThreadBeanFindMonitorDeadlockedThreads:
		return deadlocked(false)
	case binding.ThreadBeanFindDeadlockedThreads:
		return deadlocked(true)
	case binding.ThreadBeanGetThreadInfo: // ids, depth, result
		return func(t *rt.Thread, a rt.Args) layout.Value {
			for i, info := range (query{depth: int(a.Int(1))}).run(t, a.Ref(0)) {
				t.SetElement(a.Ref(2), i, info.Ref())
			}
			return 0
		}
	case binding.ThreadBeanDumpThreads: // ids, monitors, synchronizers, depth
		return func(t *rt.Thread, a rt.Args) layout.Value {
			return array(t, binding.ThreadInfo, query{int(a.Int(3)), a.Bool(1), a.Bool(2)}.run(t, a.Ref(0)))
		}
	}
	return nil
}

func deadlocked(withLocks bool) rt.Native {
	return func(t *rt.Thread, _ rt.Args) layout.Value {
		var found []rt.Handle
		threaddump.Snapshot(t, func(threads []*threaddump.Thread) {
			for _, s := range slices.Concat(threaddump.Deadlocks(threads, withLocks)...) {
				found = append(found, t.Handle(s.Object))
			}
		})
		if found == nil {
			return 0
		}
		return array(t, binding.Thread, found)
	}
}

// A query says what ThreadInfo is to hold. A negative depth is the whole stack.
type query struct {
	depth                   int
	monitors, synchronizers bool
}

// A sample is what the constructor of ThreadInfo takes, with every object in a handle.
type sample struct {
	*threaddump.Thread
	thread, awaited, owner, trace, monitors, depths, synchronizers rt.Handle
}

// run returns a ThreadInfo, or null, for each id of a long array; for a null array, one for each thread.
func (q query) run(t *rt.Thread, wanted layout.Ref) []rt.Handle {
	var ids []int64
	if wanted != 0 {
		ids = slices.Clone(t.Mem.Longs(wanted))
	}
	if slices.ContainsFunc(ids, func(id int64) bool { return id <= 0 }) {
		t.Throw(binding.IllegalArgumentException, "Invalid thread ID entry")
		return nil
	}
	if !t.Initialize(t.BootClass(binding.StackTraceElement)) {
		return nil
	}
	if q.synchronizers {
		t.Mutator.Collect("Heap Inspection") // which leaves every live object in the old space
	}
	samples := map[int64]sample{}
	sampleAll := func(threads []*threaddump.Thread) {
		var owned map[layout.Ref][]layout.Ref
		if q.synchronizers {
			owned = threaddump.Synchronizers(t)
		}
		for _, s := range threads {
			if wanted == 0 {
				ids = append(ids, s.ID)
			}
			if s != nil {
				samples[s.ID] = q.sample(t, s, owned[s.Object])
			}
		}
	}
	if wanted == 0 {
		threaddump.Snapshot(t, sampleAll)
	} else {
		threaddump.SnapshotOf(t, ids, sampleAll)
	}
	infos := make([]rt.Handle, len(ids))
	for i, id := range ids {
		if s, alive := samples[id]; alive {
			infos[i] = s.construct(t)
		} else {
			infos[i] = t.Handle(0)
		}
	}
	return infos
}

func (q query) sample(t *rt.Thread, s *threaddump.Thread, synchronizers []layout.Ref) sample {
	frames := s.Frames
	if q.depth >= 0 {
		frames = frames[:min(q.depth, len(frames))]
	}
	var monitors []layout.Ref
	var depths []int32
	for _, m := range s.Held {
		if q.monitors && !m.Released && m.Depth < len(frames) {
			monitors, depths = append(monitors, m.Object), append(depths, int32(m.Depth))
		}
	}
	depthArray := t.NewPrimitiveArray(layout.Int, len(depths))
	copy(t.Mem.Ints(depthArray), depths)
	var owner layout.Ref
	if s.Owner != nil {
		owner = s.Owner.Object
	}
	object := t.VM.Classes.Object
	return sample{s, t.Handle(s.Object), t.Handle(s.Awaited), t.Handle(owner), t.Handle(t.Traces.NewElements(frames)),
		t.Handle(t.NewRefs(object, monitors...)), t.Handle(depthArray), t.Handle(t.NewRefs(object, synchronizers...))}
}

func (s sample) construct(t *rt.Thread) rt.Handle {
	ref := func(h rt.Handle) layout.Value { return layout.RefValue(h.Ref()) }
	millis := func(d rt.Delay) layout.Value {
		if !t.VM.TimesContention() {
			return layout.LongValue(-1)
		}
		return layout.LongValue(d.Time.Milliseconds())
	}
	status := layout.Value(s.Status)
	if s.Status == rt.StatusRunnable && len(s.Frames) > 0 && s.Frames[0].Method.Block().CallsC {
		const inNative = 0x00400000
		status |= inNative
	}
	return construct(t, binding.NewThreadInfo,
		ref(s.thread), status, ref(s.awaited), ref(s.owner),
		layout.Value(s.Blocks.Count), millis(s.Blocks), layout.Value(s.Waits.Count), millis(s.Waits),
		ref(s.trace), ref(s.monitors), ref(s.depths), ref(s.synchronizers))
}
