package thread

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/moka/moka/internal/platform/clock"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/runtime/layout"
)

// The supervisor is the timer behind the scheduler (schedule.go). At each tick it compares every thread's count of
// waits with the last one that it saw, so a thread pays for being watched with one store as a wait begins or ends.
//
// It ticks only while Java runs. To sleep, it makes the handshake of a safepoint without waiting:
//
//	the supervisor                        a thread that enters Java
//	asleep = true; alert every thread     state = Java
//	if one is in Java: start again        if alerted and asleep: start the supervisor
const (
	// calmTick is long, since at 10 ms the ticks cost a short run of javac a twentieth of its time.
	calmTick    = 100 * time.Millisecond
	crowdedTick = 2 * time.Millisecond
	// longRun is the time without a wait that makes a thread CPU-bound.
	longRun = time.Millisecond
	// linger is how long Ps are kept free after that was last needed, since changing GOMAXPROCS stops every goroutine.
	linger = 250 * time.Millisecond
	// maxCost is the inverse of the share of a processor that the ticks may take, with thousands of threads.
	maxCost = 50
)

type supervisor struct {
	procs   *host.Procs
	asleep  atomic.Bool
	lending atomic.Bool // CPU-bound threads are to lend their Ps

	mu          sync.Mutex // held through a tick
	timer       *time.Timer
	closed      bool
	lastReview  time.Duration
	processTime time.Duration // at that moment
	roomUntil   time.Duration // till when Ps are kept free, or 0
}

// A sighting is what the supervisor has seen of a thread. World.mu guards it.
type sighting struct {
	waits    uint32
	runStart time.Duration // by the thread's stopwatch, when that count was new
	inJavaAt time.Duration
}

// A census counts the threads at one tick.
type census struct {
	crowded bool // they could fill the Ps
	active  bool // one is in the Java state, or has begun or ended a wait since the last tick
	bound   int  // so many are CPU-bound
}

// Supervise has the world's threads scheduled. It comes before the first of them.
func (w *World) Supervise(procs *host.Procs) {
	w.supervisor.procs = procs
	w.supervisor.asleep.Store(true)
}

// WorkInBackground keeps the thread from being CPU-bound, and from counting toward a crowd.
func (t *Thread) WorkInBackground() {
	t.World.mu.Lock()
	defer t.World.mu.Unlock()
	t.background = true
}

// rouseSupervisor starts the ticks, if they have stopped.
func (w *World) rouseSupervisor() {
	s := &w.supervisor
	if !s.asleep.Load() || !s.asleep.CompareAndSwap(true, false) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastReview, s.processTime = w.uptime(), clock.ProcessTime()
	if s.timer == nil {
		s.timer = time.AfterFunc(calmTick, w.tick)
	} else {
		s.timer.Reset(calmTick)
	}
}

func (w *World) tick() {
	s := &w.supervisor
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return
	}
	if w.requested.Load() { // a safepoint hides what the threads were doing
		s.timer.Reset(crowdedTick)
		return
	}
	now := w.uptime()
	usual, demand := s.procs.Usual(), s.procs.Demand()
	c := w.review(now, usual, demand)
	cost := w.uptime() - now

	// Room has a price, since changing GOMAXPROCS stops every goroutine. So the compilers alone are no cause for it.
	s.keepRoom(now, c.bound >= usual)
	switch {
	case c.crowded || c.bound > 0 || s.roomUntil != 0:
		s.timer.Reset(max(crowdedTick, maxCost*min(cost, time.Millisecond)))
	case c.active || !w.letSupervisorSleep():
		s.timer.Reset(calmTick)
	}
}

// review classifies the threads, and has those whose slices have ended make way.
func (w *World) review(now time.Duration, usual, demand int) (c census) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.turns.limit = usual
	demand += w.turns.detachedCount()
	w.reviewClocks(now, demand)
	c.crowded = min(demand, w.notWaiting()) >= usual
	// Marking a thread interrupts it, so that is left until Java's own threads could fill the Ps.
	keepsBound := c.crowded || w.supervisor.roomUntil != 0

	for _, t := range w.threads[:w.awake] {
		waits, inJava := t.waits(), t.InJava()
		c.active = c.active || inJava
		switch {
		case t.background:
		case waits != t.seen.waits:
			c.active = true
			t.seen = sighting{waits: waits, runStart: t.clock.elapsed(now)}
			w.turns.release(t)
		case waits%2 == 0:
			if t.clock.elapsed(now)-t.seen.runStart >= longRun {
				w.reviewLongRun(t, now, inJava, keepsBound)
			}
		}
	}
	w.turns.endSlices(now)
	w.turns.fill()
	w.interruptBound()
	c.bound = len(w.turns.running) + w.turns.queuedCount()
	return c
}

// notWaiting counts the threads that may want a P. One that Go has preempted is outside the Java state.
func (w *World) notWaiting() (n int) {
	for _, t := range w.threads[:w.awake] {
		if !t.background && t.waits()%2 == 0 {
			n++
		}
	}
	return n
}

// detachedCount counts the threads that run with no P.
func (s *turns) detachedCount() (n int) {
	for _, t := range s.running {
		if t.detached.Load() {
			n++
		}
	}
	return n
}

func (t *Thread) waits() uint32 { return layout.AddrOf(&t.Block.Waits).Atomic32().Load() }

// reviewLongRun deals with a thread that has not waited for long.
func (w *World) reviewLongRun(t *Thread, now time.Duration, inJava, keepsBound bool) {
	if inJava {
		t.seen.inJavaAt = now
	}
	switch turn := t.turn.Load(); {
	case !keepsBound:
		w.turns.release(t)
	case turn == running && now-max(t.seen.inJavaAt, t.sliceStart) > timeSlice: // it may be blocked
		w.turns.remove(t, marked)
	case turn == interactive:
		t.turn.Store(marked)
	}
	if inJava && t.turn.Load() == marked {
		t.divert()
	}
}

// interruptBound gets the attention of the listed threads that must stop, or lend their P.
func (w *World) interruptBound() {
	for _, queue := range w.turns.queues {
		for _, t := range queue {
			if t.InJava() {
				t.divert()
			}
		}
	}
	if !w.supervisor.lending.Load() {
		return
	}
	for _, t := range w.turns.running {
		if !t.detached.Load() {
			t.divert()
		}
	}
}

// reviewClocks corrects the threads' stopwatches by the CPU time that the process has had since the last review.
func (w *World) reviewClocks(now time.Duration, demand int) {
	s, processTime := &w.supervisor, clock.ProcessTime()
	var claimed time.Duration
	for _, t := range w.threads[:w.awake] {
		claimed += t.clock.unreviewed(now)
	}
	// A thread may be blocked in a call while its stopwatch runs, and must not take the others' share.
	claimed = min(claimed, time.Duration(max(demand, 1))*(now-s.lastReview))
	share := min(float64(processTime-s.processTime)/float64(max(claimed, 1)), 1)
	s.lastReview, s.processTime = now, processTime
	for _, t := range w.threads[:w.awake] {
		t.clock.review(now, share)
	}
}

// keepRoom frees Ps for the threads that wake, or stops doing so a while after the need has passed.
func (s *supervisor) keepRoom(now time.Duration, needed bool) {
	switch {
	case needed && s.procs.Reserve():
		s.roomUntil = now + linger
		if s.procs.MayDouble() {
			s.procs.Double()
		} else {
			s.lending.Store(true)
		}
	case s.roomUntil != 0 && now > s.roomUntil:
		s.roomUntil = 0
		s.procs.Restore()
		s.lending.Store(false)
	}
}

// letSupervisorSleep reports whether no further tick is to be set.
func (w *World) letSupervisorSleep() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.supervisor.asleep.Store(true)
	for _, t := range w.threads[:w.awake] {
		t.alert()
		if t.InJava() || t.isListed() { // it may have joined a list, and left Java, since the review
			roused := !w.supervisor.asleep.CompareAndSwap(true, false)
			return roused
		}
	}
	return true
}

// stopSupervisor ends the ticks for good, and frees the queued threads. The world has halted.
func (w *World) stopSupervisor() {
	s := &w.supervisor
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	if s.timer != nil {
		s.timer.Stop()
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, t := range w.threads {
		w.turns.release(t)
	}
}
