package thread

import (
	"runtime"
	"sync/atomic"
	"time"

	"github.com/moka/moka/internal/platform/clock"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/platform/osproc"
)

// Only the kernel knows how long something has run, and it counts by its own threads, which goroutines share.
// So a thread's CPU time has two parts:
//
//   - Until it is first asked for, a stopwatch runs whenever the thread is not waiting. The supervisor scales the
//     stopwatches down, so that together they gain no more than the process's own CPU time.
//   - From then on the thread has a kernel thread to itself, which makes it as slow to wake as the kernel is, and the
//     kernel's clock counts. If none is to be had, the stopwatch goes on.

// maxClocks keeps a VM far from the number of kernel threads at which Go ends the process.
const maxClocks = 1000

type cpuClock struct {
	// stopwatch is the time so far while the thread waits. While it runs, it is negative: the complement of the
	// uptime at which the thread would have begun had it never waited.
	stopwatch atomic.Int64
	stolen    atomic.Int64
	reviewed  time.Duration // the elapsed time, as the supervisor left it
	answered  time.Duration // the last answer from the stopwatch, below which none may fall
	userPart  time.Duration // of that

	allowed     atomic.Bool
	wanted      bool
	tid         int
	threads     *host.Threads // which has granted the kernel thread
	total, user time.Duration // the kernel's clocks, when they took over
}

func (w *World) uptime() time.Duration { return time.Since(w.epoch) }

// pause stops the stopwatch, if it runs. A new thread's does not: its first entry starts it.
func (c *cpuClock) pause(now time.Duration) {
	if origin := c.stopwatch.Load(); origin < 0 {
		c.stopwatch.Store(int64(now) - ^origin)
	}
}

// resume starts the stopwatch, unless it runs.
func (c *cpuClock) resume(now time.Duration) {
	if spent := c.stopwatch.Load(); spent >= 0 {
		c.stopwatch.Store(^(int64(now) - spent))
	}
}

// unreviewed returns what the stopwatch has gained since the last review. A thread that runs calls from Go has no CPU
// time, and its stopwatch runs on between those.
func (c *cpuClock) unreviewed(now time.Duration) time.Duration {
	if !c.allowed.Load() {
		return 0
	}
	return max(c.elapsed(now)-c.reviewed, 0)
}

// review keeps only a share of that gain.
func (c *cpuClock) review(now time.Duration, share float64) {
	c.stolen.Add(int64(float64(c.unreviewed(now)) * (1 - share)))
	c.reviewed = c.elapsed(now)
}

func (c *cpuClock) elapsed(now time.Duration) time.Duration {
	spent := c.stopwatch.Load()
	if spent < 0 {
		spent = int64(now) - ^spent
	}
	return time.Duration(spent - c.stolen.Load())
}

// readStopwatch brings answered and userPart up to date. Only the process's share of user mode is known.
func (c *cpuClock) readStopwatch(now time.Duration) {
	process := clock.ProcessTime()
	more := min(c.elapsed(now), process) - c.answered
	if more > 0 {
		c.answered += more
		c.userPart += time.Duration(float64(more) * min(float64(clock.ProcessUserTime())/float64(process), 1))
	}
}

// KeepGoroutine says that the calling goroutine alone will run t, from now up to Exit.
func (t *Thread) KeepGoroutine() {
	t.keeper = currentG()
	t.clock.allowed.Store(true)
}

// CPUTime returns how long t has run, in all or only in user mode, unless that cannot be measured.
// The thread is the caller's own, or the world is stopped.
func (t *Thread) CPUTime(userOnly bool, threads *host.Threads) (spent time.Duration, measured bool) {
	c := &t.clock
	if !c.allowed.Load() {
		return 0, false
	}
	var total, user time.Duration
	if c.tid == 0 {
		c.readStopwatch(t.World.uptime())
		t.requestClock(threads)
	} else {
		total = clock.ThreadTime(c.tid) - c.total
	}
	if !userOnly {
		return c.answered + total, true
	}
	if c.tid != 0 {
		user = clock.ThreadUserTime(c.tid) - c.user // grows by whole ticks, so it may be ahead of the total
	}
	return c.userPart + min(user, total), true
}

// requestClock has the thread start the kernel's clock when it next enters the Java state, if it may have one.
func (t *Thread) requestClock(threads *host.Threads) {
	c := &t.clock
	if c.wanted {
		return
	}
	c.threads = threads
	clocks := t.World.clocks.Add(1)
	c.wanted = clocks <= maxClocks && threads.Pin()
	if !c.wanted {
		t.World.clocks.Add(-1)
	}
	t.alert()
}

// startClock runs when the thread enters the Java state after an alert.
func (t *Thread) startClock() {
	if t.clock.wanted && t.clock.tid == 0 {
		t.startKernelClock()
	}
}

func (t *Thread) startKernelClock() {
	c := &t.clock
	c.readStopwatch(t.World.uptime())
	LockEndingThread()
	c.tid = osproc.ThreadID()
	c.total, c.user = clock.ThreadTime(c.tid), clock.ThreadUserTime(c.tid)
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
