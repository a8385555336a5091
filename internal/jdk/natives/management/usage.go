package management

import (
	"sync/atomic"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// threadUsage tells what each thread has used. The JDK asks nothing that a program has switched off.
type threadUsage struct{ noCPUTime, noAllocation atomic.Bool }

// A measure returns what a thread has used, or -1. The thread is the caller's own, or the world is stopped.
type measure func(*rt.Thread) int64

func cpuTime(userOnly bool) measure {
	return func(t *rt.Thread) int64 {
		if spent, measured := t.CPUTime(userOnly, &t.VM.Host.Threads); measured {
			return int64(spent)
		}
		return -1
	}
}

func allocated(t *rt.Thread) int64 { return int64(heap.AllocatedBy(t.Block)) }

func (u *threadUsage) native(method binding.Method) rt.Native {
	is := func(flag *atomic.Bool, value bool) rt.Native {
		return func(*rt.Thread, rt.Args) layout.Value { return layout.BoolValue(flag.Load() == value) }
	}
	switchOn := func(off *atomic.Bool) rt.Native {
		return func(_ *rt.Thread, a rt.Args) layout.Value {
			off.Store(!a.Bool(0))
			return 0
		}
	}
	switch method {
	case binding.ThreadBeanIsThreadCpuTimeEnabled:
		return is(&u.noCPUTime, false)
	case binding.ThreadBeanSetThreadCpuTimeEnabled:
		return switchOn(&u.noCPUTime)
	case binding.ThreadBeanGetThreadTotalCpuTime:
		return cpuTime(false).ofOne
	case binding.ThreadBeanGetThreadsTotalCpuTime:
		return cpuTime(false).ofEach
	case binding.ThreadBeanGetThreadUserCpuTime:
		return cpuTime(true).ofOne
	case binding.ThreadBeanGetThreadsUserCpuTime:
		return cpuTime(true).ofEach

	case binding.ThreadBeanIsThreadAllocatedMemoryEnabled:
		return is(&u.noAllocation, false)
	case binding.ThreadBeanSetThreadAllocatedMemoryEnabled:
		return switchOn(&u.noAllocation)
	case binding.ThreadBeanGetThreadAllocatedMemory:
		return measure(allocated).ofOne
	case binding.ThreadBeanGetThreadsAllocatedMemory:
		return measure(allocated).ofEach
	case binding.ThreadBeanGetTotalThreadAllocatedMemory:
		return func(t *rt.Thread, _ rt.Args) (total layout.Value) {
			t.StopWorld(func() { total = layout.Value(t.World.Allocated()) })
			return total
		}

	case binding.ThreadBeanIsThreadContentionMonitoringEnabled:
		return func(t *rt.Thread, _ rt.Args) layout.Value { return layout.BoolValue(t.VM.TimesContention()) }
	case binding.ThreadBeanSetThreadContentionMonitoringEnabled:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			t.VM.TimeContention(a.Bool(0))
			return 0
		}
	case binding.ThreadBeanResetContentionTimes:
		return resetContention
	}
	return nil
}

// ofOne takes an id, which is zero for the current thread.
func (m measure) ofOne(t *rt.Thread, a rt.Args) layout.Value {
	if a.Long(0) != 0 {
		return layout.LongValue(m.of(t, []int64{a.Long(0)})[0])
	}
	value := m(t)
	t.Enter() // which starts its clock, if this was the first question
	return layout.LongValue(value)
}

// ofEach takes an array of ids, and one for the results.
func (m measure) ofEach(t *rt.Thread, a rt.Args) layout.Value {
	values := m.of(t, append([]int64(nil), t.Mem.Longs(a.Ref(0))...))
	copy(t.Mem.Longs(a.Ref(1)), values)
	return 0
}

func (m measure) of(t *rt.Thread, ids []int64) []int64 {
	values := make([]int64, len(ids))
	t.StopWorld(func() {
		for i, other := range t.VM.ThreadsByID(ids) {
			values[i] = -1
			if other != nil {
				values[i] = m(other)
			}
		}
	})
	return values
}

// resetContention takes an id, which is zero for all threads.
func resetContention(t *rt.Thread, a rt.Args) layout.Value {
	id := a.Long(0)
	t.StopWorld(func() {
		for _, other := range t.VM.Threads() {
			if id == 0 || other.JavaID() == id {
				other.Delays.Reset()
			}
		}
	})
	return 0
}
