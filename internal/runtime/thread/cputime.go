package thread

import (
	"runtime"
	"time"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/host"
)

// Only the kernel knows how long something has run, and it counts by its own threads, which goroutines share.
// So a thread whose CPU time is asked for takes a kernel thread for itself from then on, which makes it
// as slow to wake as the kernel is. Its time counts from that moment.

// mostClocks keeps a VM far from the number of kernel threads at which Go ends the process.
const mostClocks = 1000

type cpuClock struct {
	allowed, wanted bool
	tid             int
	threads         *host.Threads // which has granted the kernel thread
	total, user     time.Duration // at the start
}

// The kinds of a thread's clock, in the low bits of its id.
const (
	userClock  = 5
	totalClock = 6
)

func (c *cpuClock) read(kind int32) time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(^int32(c.tid)<<3|kind, &now) // fails only for a thread that has ended
	return time.Duration(now.Nano())
}

// KeepGoroutine says that the calling goroutine alone will run t, up to Exit.
func (t *Thread) KeepGoroutine() { t.clock.allowed = true }

// CPUTime returns how long t has run since this was first called, in all or only in user mode, unless that
// cannot be measured. The thread is the caller's own, or the world is stopped.
func (t *Thread) CPUTime(userOnly bool, threads *host.Threads) (spent time.Duration, measured bool) {
	switch c := &t.clock; {
	case c.tid != 0 && userOnly:
		return min(c.read(userClock)-c.user, c.read(totalClock)-c.total), true // the first grows by whole ticks
	case c.tid != 0:
		return c.read(totalClock) - c.total, true
	case c.allowed && !c.wanted:
		c.threads = threads
		c.wanted = t.World.clocks.Add(1) <= mostClocks && threads.Pin()
		if !c.wanted {
			t.World.clocks.Add(-1)
		}
		t.alerted = true
	}
	return 0, t.clock.wanted
}

// startClock runs when the thread enters the Java state after an alert.
func (t *Thread) startClock() {
	if c := &t.clock; c.wanted && c.tid == 0 {
		runtime.LockOSThread()
		c.tid = unix.Gettid()
		c.total, c.user = c.read(totalClock), c.read(userClock)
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
