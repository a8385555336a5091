package thread

import (
	"runtime"
	"slices"
	"time"

	"github.com/moka/moka/internal/runtime/layout"
)

// Go gives a goroutine that wakes no precedence: if every P is taken, it waits for slices of 10 ms to end. The kernel
// does prefer a thread that wakes. So when the Ps are crowded, moka keeps threads that compute out of the way, and
// leaves it to the kernel to interrupt them. This is a feedback queue of two levels:
//
//	interactive   It has waited lately. It runs whenever Go lets it.
//	CPU-bound     The supervisor (supervise.go) has seen it run for long with no wait. As many of these run as there
//	              are usually Ps, for a slice at a time. The others are queued, outside the Java state.
//
// A CPU-bound thread is interactive again from its next wait. Those that run must leave Ps for the interactive ones:
// the command doubles GOMAXPROCS meanwhile, and in an embedded VM they lend theirs back (lend.go).
//
// With two Ps, and A, B and C computing while S serves a socket:
//
//	running A B, queued C      S wakes, finds a free P, and the kernel interrupts A or B for it
//	running B C, queued A      A's slice has ended
//	running C A                B has begun to wait
//
// The invariants:
//   - World.mu guards the lists, and every change of a thread's turn.
//   - A turn is advice. The supervisor passes it on without waiting for its last holder to stop, and takes it from
//     one that has stopped unannounced. So no thread waits for a turn for longer than the slices of those before it.
//   - A thread joins the queue, and waits in it, only where it could wait for a safepoint: at a poll.

// A turn says how a thread is scheduled.
type turn = uint32

const (
	interactive turn = iota
	marked           // it is CPU-bound, and is to ask for a turn at its next poll
	running
	queued
)

// timeSlice is how long a CPU-bound thread runs while others are queued.
const timeSlice = 8 * time.Millisecond

// turns holds a world's CPU-bound threads.
type turns struct {
	limit   int       // of those that run
	running []*Thread // the longest-running first
	// Most threads that have just become CPU-bound soon wait again, so they have a queue of their own.
	// The two queues are served alternately.
	queues [2][]*Thread
	next   int // the queue to serve
}

const (
	newcomers = iota
	veterans
)

// BeginIdle comes before a wait of any length, and EndIdle after it. The thread is outside the Java state.
// The deadline is that of any timer of Go's that is to end the wait, and otherwise zero.
func (t *Thread) BeginIdle(deadline time.Time) {
	if !deadline.IsZero() && t.World.alarm.add(deadline) {
		t.alarmAt = deadline
	}
	t.clock.pause(t.World.uptime())
	t.countWaits(1)
	if t.turn.Load() != interactive {
		t.World.mu.Lock()
		defer t.World.mu.Unlock()
		t.World.turns.release(t)
	}
}

// EndIdle follows BeginIdle.
func (t *Thread) EndIdle() {
	t.countWaits(1)
	t.clock.resume(t.World.uptime())
	if !t.alarmAt.IsZero() {
		t.World.alarm.remove(t.alarmAt)
		t.alarmAt = time.Time{}
	}
}

// Await is Blocking for an f that waits, rather than works.
func (t *Thread) Await(f func()) {
	t.Leave()
	t.BeginIdle(time.Time{})
	f()
	t.EndIdle()
	t.Enter()
}

// OffTheClock is Blocking for an f that is neither the thread's own work nor a wait of its choice.
func (t *Thread) OffTheClock(f func()) {
	t.Leave()
	t.clock.pause(t.World.uptime())
	f()
	t.clock.resume(t.World.uptime())
	t.Enter()
}

// BreakRun comes before and after a call from the Go program. It counts as a wait of no length, so that the time
// between calls is no long run, and the thread needs no turn meanwhile.
func (t *Thread) BreakRun() { t.countWaits(2) }

func (t *Thread) countWaits(n uint32) { layout.AddrOf(&t.Block.Waits).Publish32(t.Block.Waits + n) }

// Yield lets other threads run first.
func (t *Thread) Yield() {
	if t.turn.Load() == running {
		t.World.mu.Lock()
		t.World.turns.preempt(t)
		t.World.mu.Unlock()
	}
	if t.turn.Load() != queued {
		t.Blocking(runtime.Gosched)
	}
	t.Poll()
}

// awaitTurn is the part of a poll that is for a CPU-bound thread.
func (t *Thread) awaitTurn() {
	if t.turn.Load() == marked {
		t.World.mu.Lock()
		t.World.turns.admit(t)
		t.World.mu.Unlock()
	}
	if t.turn.Load() == queued {
		t.OffTheClock(func() {
			for t.turn.Load() == queued {
				<-t.dequeued
			}
		})
	}
}

// admit queues a marked thread, unless it has waited since the supervisor saw it. The caller is that thread.
func (s *turns) admit(t *Thread) {
	if t.turn.Load() != marked || t.Block.Waits != t.seen.waits {
		s.release(t)
		return
	}
	if t.dequeued == nil {
		t.dequeued = make(chan struct{}, 1)
	}
	s.enqueue(t, newcomers)
	s.fill()
}

// release makes a thread interactive.
func (s *turns) release(t *Thread) { s.remove(t, interactive) }

// remove takes a thread out of the lists, and passes on any turn that it has.
func (s *turns) remove(t *Thread, to turn) {
	if !t.isListed() {
		t.turn.Store(to)
		return
	}
	s.running = without(s.running, t)
	for i, queue := range s.queues {
		s.queues[i] = without(queue, t)
	}
	t.dequeue(to)
	s.fill()
}

func (t *Thread) isListed() bool { return t.turn.Load() >= running }

// mustStop reports whether the thread should get to a poll soon.
func (t *Thread) mustStop() bool {
	turn := t.turn.Load()
	return turn == marked || turn == queued
}

// preempt passes on the turn of a thread, if that is running and another is queued.
func (s *turns) preempt(t *Thread) {
	if t.turn.Load() != running || s.queuedCount() == 0 {
		return
	}
	s.running = without(s.running, t)
	s.fill()
	s.enqueue(t, veterans)
}

// endSlices preempts the threads that have had their time.
func (s *turns) endSlices(now time.Duration) {
	for range min(len(s.running), s.queuedCount()) {
		if oldest := s.running[0]; now-oldest.sliceStart >= timeSlice {
			s.preempt(oldest)
		}
	}
}

// fill runs queued threads while there is room.
func (s *turns) fill() {
	for len(s.running) < s.limit && s.queuedCount() > 0 {
		queue := &s.queues[s.next]
		s.next = 1 - s.next
		if len(*queue) == 0 {
			continue
		}
		t := (*queue)[0]
		*queue = slices.Delete(*queue, 0, 1)
		s.running = append(s.running, t)
		t.sliceStart = t.World.uptime()
		t.dequeue(running)
	}
}

func (s *turns) enqueue(t *Thread, queue int) {
	s.queues[queue] = append(s.queues[queue], t)
	t.turn.Store(queued)
}

func (s *turns) queuedCount() int { return len(s.queues[newcomers]) + len(s.queues[veterans]) }

func (t *Thread) dequeue(to turn) {
	t.turn.Swap(to) // not a store: see Wake
	select {
	case t.dequeued <- struct{}{}:
	default:
	}
}

func without(threads []*Thread, t *Thread) []*Thread {
	if i := slices.Index(threads, t); i >= 0 {
		return slices.Delete(threads, i, i+1)
	}
	return threads
}
