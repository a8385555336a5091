package management

import (
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/heap"
	"github.com/moka/moka/internal/layout"
	"github.com/moka/moka/internal/rt"
)

// meters measure what each thread uses. The kernel keeps time by system thread, so a Java thread keeps
// its system thread from when it first asks for its time, and is measured from then.
type meters struct {
	timeOff, allocationOff atomic.Bool

	mu      sync.Mutex
	origins map[int]origin // by system thread, whose number comes up again once it has ended with its Java thread
}

type origin struct {
	thread      int64
	total, user int64
}

func (m *meters) native(name string) rt.Native {
	enabled := func(off *atomic.Bool) rt.Native {
		return func(*rt.Thread, rt.Args) layout.Value { return layout.BoolValue(!off.Load()) }
	}
	enable := func(off *atomic.Bool) rt.Native {
		return func(_ *rt.Thread, a rt.Args) layout.Value {
			off.Store(!a.Bool(0))
			return 0
		}
	}
	switch name {
	case "isThreadCpuTimeEnabled":
		return enabled(&m.timeOff)
	case "setThreadCpuTimeEnabled0":
		return enable(&m.timeOff)
	case "isThreadAllocatedMemoryEnabled":
		return enabled(&m.allocationOff)
	case "setThreadAllocatedMemoryEnabled0":
		return enable(&m.allocationOff)
	case "getThreadTotalCpuTime0": // the library asks only about the current thread
		return func(t *rt.Thread, _ rt.Args) layout.Value { return layout.LongValue(m.time(t).total) }
	case "getThreadUserCpuTime0":
		return func(t *rt.Thread, _ rt.Args) layout.Value { return layout.LongValue(m.time(t).user) }
	case "getThreadTotalCpuTime1", "getThreadUserCpuTime1":
		one := m.native(name[:len(name)-1] + "0")
		return func(t *rt.Thread, a rt.Args) layout.Value {
			for i := range t.Mem.Longs(a.Ref(1)) {
				t.Mem.Longs(a.Ref(1))[i] = one(t, a).Long()
			}
			return 0
		}
	case "getThreadAllocatedMemory0":
		return func(t *rt.Thread, a rt.Args) layout.Value {
			if a.Long(0) == 0 {
				return layout.Value(heap.AllocatedBy(t.Block))
			}
			return layout.LongValue(allocations(t)(a.Long(0)))
		}
	case "getThreadAllocatedMemory1": // ids, result
		return func(t *rt.Thread, a rt.Args) layout.Value {
			of := allocations(t)
			for i, id := range t.Mem.Longs(a.Ref(0)) {
				t.Mem.Longs(a.Ref(1))[i] = of(id)
			}
			return 0
		}
	case "getTotalThreadAllocatedMemory":
		return func(t *rt.Thread, _ rt.Args) (total layout.Value) {
			t.StopWorld(func() { total = layout.Value(t.VM.World.Allocated()) })
			return total
		}
	}
	return nil
}

// time returns what the thread has used since it first asked, or -1 if its goroutine is not the VM's to bind.
func (m *meters) time(t *rt.Thread) origin {
	if caller, ok := t.Caller.(interface{ Borrowed() bool }); ok && caller.Borrowed() {
		return origin{total: -1, user: -1}
	}
	runtime.LockOSThread()
	var total unix.Timespec
	var usage unix.Rusage
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &total) // these fail only on bad arguments
	_ = unix.Getrusage(unix.RUSAGE_THREAD, &usage)
	m.mu.Lock()
	defer m.mu.Unlock()
	system := unix.Gettid()
	start := m.origins[system]
	if start.thread == t.WakeID() {
		runtime.UnlockOSThread() // the first lock stays
	} else {
		start = origin{t.WakeID(), total.Nano(), usage.Utime.Nano()}
		m.origins[system] = start
	}
	used := total.Nano() - start.total
	return origin{total: used, user: min(used, usage.Utime.Nano()-start.user)}
}

// allocations returns the function that gives the bytes which the thread of an id has allocated, or -1.
func allocations(t *rt.Thread) func(id int64) int64 {
	byID := map[int64]int64{}
	t.StopWorld(func() {
		for _, other := range t.VM.Threads() {
			byID[*t.Mem.Field(other.Block.Object, t.VM.Known.TID).Int64()] = int64(heap.AllocatedBy(other.Block))
		}
	})
	return func(id int64) int64 {
		if bytes, alive := byID[id]; alive {
			return bytes
		}
		return -1
	}
}
