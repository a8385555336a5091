package thread

import (
	"runtime"
	"time"

	"github.com/moka/moka/internal/platform/clock"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/platform/osproc"
)

// Only the kernel knows how long something has run, and it counts by its own threads, which goroutines share.
// So a thread whose CPU time is asked for takes a kernel thread for itself from then on, which makes it
// as slow to wake as the kernel is. Its time counts from that moment.

// maxClocks keeps a VM far from the number of kernel threads at which Go ends the process.
const maxClocks = 1000

type cpuClock struct {
	allowed, wanted bool
	tid             int
	threads         *host.Threads // which has granted the kernel thread
	total, user     time.Duration // at the start
}

// KeepGoroutine says that the calling goroutine alone will run t, up to Exit.
func (t *Thread) KeepGoroutine() { t.clock.allowed = true }

// CPUTime returns how long t has run since this was first called, in all or only in user mode, unless that
// cannot be measured. The thread is the caller's own, or the world is stopped.
func (t *Thread) CPUTime(userOnly bool, threads *host.Threads) (spent time.Duration, measured bool) {
	c := &t.clock
	if c.tid == 0 {
		t.requestClock(threads)
		return 0, c.wanted
	}
	if !userOnly {
		return clock.ThreadTime(c.tid) - c.total, true
	}
	user := clock.ThreadUserTime(c.tid) - c.user // grows by whole ticks, so it may be ahead of the total
	return min(user, clock.ThreadTime(c.tid)-c.total), true
}

// requestClock has the thread start its clock when it next enters the Java state, if it may have one.
func (t *Thread) requestClock(threads *host.Threads) {
	c := &t.clock
	if !c.allowed || c.wanted {
		return
	}
	c.threads = threads
	clocks := t.World.clocks.Add(1)
	c.wanted = clocks <= maxClocks && threads.Pin()
	if !c.wanted {
		t.World.clocks.Add(-1)
	}
	t.alerted = true
}

// startClock runs when the thread enters the Java state after an alert.
func (t *Thread) startClock() {
	if c := &t.clock; c.wanted && c.tid == 0 {
		runtime.LockOSThread()
		c.tid = osproc.ThreadID()
		c.total, c.user = clock.ThreadTime(c.tid), clock.ThreadUserTime(c.tid)
	}
}

func (t *Thread) stopClock() {
	if t.clock.wanted {
		t.World.clocks.Add(-1)
		t.clock.threads.Unpin()
	}
	if t.clock.tid != 0 {
		runtime.UnlockOSThread()
	}
}
