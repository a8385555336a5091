package thread

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/moka/moka/internal/runtime/layout"
)

// A crowd is the turns of threads that never run. They are named A, B, C and so on.
type crowd struct {
	turns
	world   *World
	threads []*Thread
}

func newCrowd(limit, threads int) *crowd {
	c := &crowd{turns: turns{limit: limit}, world: &World{epoch: time.Now()}}
	for range threads {
		c.threads = append(c.threads, &Thread{World: c.world, Block: new(layout.Thread)})
	}
	return c
}

// compute does what the supervisor and a thread do when that has run for long.
func (c *crowd) compute(t *Thread) {
	if t.turn.Load() == interactive {
		t.turn.Store(marked)
		c.admit(t)
	}
}

// endAllSlices passes a time at which the running threads' slices are over.
func (c *crowd) endAllSlices() { c.endSlices(c.world.uptime() + timeSlice) }

func (c *crowd) String() string {
	var lists []string
	for _, list := range [][]*Thread{c.running, c.queues[newcomers], c.queues[veterans]} {
		names := ""
		for _, t := range list {
			names += string(rune('A' + slices.Index(c.threads, t)))
		}
		lists = append(lists, names)
	}
	return strings.Join(lists, "/")
}

func TestTurnsRotate(t *testing.T) {
	c := newCrowd(2, 4)
	a, b := c.threads[0], c.threads[1]
	for _, step := range []struct {
		name string
		do   func()
		want string // running, newcomers, veterans
	}{
		{"three compute", func() { c.compute(a); c.compute(b); c.compute(c.threads[2]) }, "AB/C/"},
		{"no slice has ended", func() { c.endSlices(0) }, "AB/C/"},
		{"the oldest makes way", c.endAllSlices, "BC//A"},
		{"a fourth computes", func() { c.compute(c.threads[3]) }, "BC/D/A"},
		{"one waits", func() { c.release(b) }, "CA/D/"},
		{"one yields", func() { c.preempt(a) }, "CD//A"},
		{"the queued one ends", func() { c.release(a) }, "CD//"},
		{"nobody is queued", c.endAllSlices, "CD//"},
	} {
		step.do()
		if got := c.String(); got != step.want {
			t.Fatalf("%s: got %s, want %s", step.name, got, step.want)
		}
	}
}

func TestThreadThatHasWaitedIsNotAdmitted(t *testing.T) {
	c := newCrowd(1, 1)
	a := c.threads[0]
	a.turn.Store(marked)
	a.countWaits(2)
	c.admit(a)
	if a.turn.Load() != interactive || c.String() != "//" {
		t.Errorf("its turn is %d, and the lists are %s", a.turn.Load(), c)
	}
}

func TestCallOnIdleThreadIsNotAdmitted(t *testing.T) {
	c := newCrowd(1, 1)
	a := c.threads[0]
	a.BreakRun()
	a.seen.waits = a.Block.Waits
	a.turn.Store(marked) // the supervisor has seen no wait for long
	a.BreakRun()
	c.admit(a)
	if a.turn.Load() != interactive {
		t.Errorf("its turn is %d, and the lists are %s", a.turn.Load(), c)
	}
}

func TestSupervisorStaysAwakeForQueuedThread(t *testing.T) {
	c := newCrowd(1, 2)
	c.world.threads, c.world.awake = c.threads, len(c.threads)
	for _, thread := range c.threads {
		c.compute(thread)
		thread.Leave()
	}
	if c.world.letSupervisorSleep() {
		t.Errorf("it sleeps, though the lists are %s", c)
	}
}

func TestLenderKeepsItsProcessorAfterLongWait(t *testing.T) {
	const now = time.Minute
	for waited, keepUntil := range map[time.Duration]time.Duration{
		longWait - 1: 0,
		longWait:     now + longWait/2,
		time.Second:  now + maxKeep,
	} {
		l := lender{lastRead: now - waited}
		l.noteWait(waited, now)
		if l.keepUntil != keepUntil || l.lastRead != now {
			t.Errorf("after %v: it keeps its P until %v, with a gap of %v", waited, l.keepUntil, now-l.lastRead)
		}
	}
}

// Whatever has gone before, each listed thread gets a turn within a bounded number of slices.
func TestNoThreadStarves(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := newCrowd(rapid.IntRange(1, 3).Draw(t, "limit"), 8)
		some := rapid.SampledFrom([]int{0, 1, 2, 3, 4, 5, 6, 7})
		t.Repeat(map[string]func(*rapid.T){
			"compute": func(t *rapid.T) { c.compute(c.threads[some.Draw(t, "thread")]) },
			"wait":    func(t *rapid.T) { c.release(c.threads[some.Draw(t, "thread")]) },
			"yield":   func(t *rapid.T) { c.preempt(c.threads[some.Draw(t, "thread")]) },
			"tick":    func(*rapid.T) { c.endAllSlices() },
			"":        c.checkLists,
		})
		starving := slices.Concat(c.queues[:]...)
		for range 2 * len(c.threads) {
			if len(c.running) > 0 {
				c.preempt(c.running[0])
			}
			starving = slices.DeleteFunc(starving, func(t *Thread) bool { return t.turn.Load() == running })
		}
		if len(starving) > 0 {
			t.Fatalf("%d threads never ran: %s", len(starving), c)
		}
	})
}

func (c *crowd) checkLists(t *rapid.T) {
	if len(c.running) > c.limit || len(c.running) < c.limit && c.queuedCount() > 0 {
		t.Fatalf("with a limit of %d, the lists are %s", c.limit, c)
	}
	queuedThreads := slices.Concat(c.queues[:]...)
	for i, thread := range c.threads {
		turn := thread.turn.Load()
		runs, waits := slices.Contains(c.running, thread), slices.Contains(queuedThreads, thread)
		if runs != (turn == running) || waits != (turn == queued) {
			t.Fatalf("thread %d has turn %d, and the lists are %s", i, turn, c)
		}
	}
}

func TestStopwatchCountsOnlyRunning(t *testing.T) {
	var c cpuClock
	c.allowed.Store(true)
	c.pause(5) // a new thread's first entry
	c.resume(10)
	c.resume(12)
	c.review(22, 0.75)
	c.pause(30)
	c.pause(35)
	c.review(36, 1)
	c.review(38, 0) // it is waiting, so nothing was taken from it
	if got := c.elapsed(40); got != 17 {
		t.Errorf("while waiting: got %d, want 17", got)
	}
	c.resume(50)
	if got := c.elapsed(55); got != 22 {
		t.Errorf("while running: got %d, want 22", got)
	}
}
