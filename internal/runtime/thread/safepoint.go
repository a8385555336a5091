package thread

import (
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/moka/moka/internal/runtime/layout"
)

// A safepoint is a moment at which no thread is in the Java state. It is a handshake between two words of each
// thread's block, of which each side writes one and then reads the other:
//
//	a thread that enters Java          the requester
//	state = Java                       requested = true; for each thread: alerted = true
//	if alerted: leave and wait         for each thread: wait until state == Outside
//
// Both stores are sequentially consistent, so at least one side sees the other's. A thread that is already in the
// Java state sees the request at its next poll. Go code polls by reading requested. Generated code tests only its
// goroutine's stack guard, so the requester arms that too.
//
// The invariants:
//   - The requester holds World.stop for writing throughout. Threads wait for the end by taking it for reading.
//   - A thread outside the Java state is never waited for, so blocking there delays no safepoint.
//   - A dormant thread is one that held no young object at a collection and has not entered the Java state since.
//     Safepoints and young collections skip it. It is alerted, so its next entry takes the slow path, which ends
//     its dormancy under World.stop.

func (t *Thread) state() *atomic.Uint32 { return layout.AddrOf(&t.Block.State).Atomic32() }

// alert makes the thread's next entry take the slow path: for a safepoint, or to end its dormancy, or to start its
// clock or the supervisor.
func (t *Thread) alert() { atomic.StoreUint32(&t.Block.Alerted, 1) }

func (t *Thread) isAlerted() bool { return atomic.LoadUint32(&t.Block.Alerted) != 0 }

// InJava reports whether t is in the Java state, which may have changed by the time the caller looks.
func (t *Thread) InJava() bool { return t.state().Load() == layout.StateJava }

// Leave leaves the Java state. Until Enter, objects may move.
func (t *Thread) Leave() {
	t.World.raceRelease()
	layout.AddrOf(&t.Block.State).Publish32(layout.StateOutside) // nobody needs to see it sooner than what came before
}

// Enter enters the Java state, waiting out any safepoint.
func (t *Thread) Enter() {
	if !t.TryEnter() {
		t.enterSlowly()
		t.World.raceAcquire()
	}
}

// TryEnter is the common case of Enter, and small enough to be inlined. If it reports false, Enter must follow.
func (t *Thread) TryEnter() bool {
	atomic.StoreUint32(&t.Block.State, layout.StateJava)
	entered := atomic.LoadUint32(&t.Block.Alerted) == 0
	t.World.raceAcquire()
	return entered
}

// Poll lets a requested safepoint happen, and has a CPU-bound thread make way for others.
func (t *Thread) Poll() {
	if t.World.requested.Load() || t.turn.Load() != interactive {
		t.pollSlowly()
	}
}

func (t *Thread) pollSlowly() {
	if t.World.requested.Load() {
		t.enterSlowly()
	}
	t.awaitTurn()
	if t.mustLend() {
		t.lendAtPoll()
	}
}

// enterSlowly waits for the end of any safepoint, and does what the thread has been alerted for.
func (t *Thread) enterSlowly() {
	w := t.World
	for w.requested.Load() || t.isAlerted() {
		t.Leave()
		t.clock.pause(w.uptime())
		w.stop.RLock()
		t.clock.resume(w.uptime())
		halted := w.halted
		if !halted {
			w.endDormancy(t)
			t.startClock()
			atomic.StoreUint32(&t.Block.Alerted, 0)
			t.state().Store(layout.StateJava)
		}
		w.stop.RUnlock()
		if halted {
			panic(ErrHalted)
		}
	}
	w.rouseSupervisor()
}

// Blocking runs f outside the Java state. It must not touch the heap.
func (t *Thread) Blocking(f func()) {
	t.Leave()
	f()
	t.Enter()
}

// Requested reports whether a safepoint is wanted.
func (w *World) Requested() bool { return w.requested.Load() }

// Stop runs f at a safepoint. The caller is outside the Java state. Once the world has halted, f does not run.
func (w *World) Stop(f func()) {
	w.stop.Lock()
	defer w.stop.Unlock()
	if w.halted {
		return
	}
	w.requested.Store(true)
	defer func() { w.requested.Store(w.halted) }()
	awaitOutside(w.alertAwake())
	w.raceAcquire()
	f()
}

// alertAwake alerts the threads that are not dormant, and returns them.
func (w *World) alertAwake() []*Thread {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, t := range w.threads[:w.awake] {
		t.alert()
	}
	return slices.Clone(w.threads[:w.awake])
}

// awaitOutside spins until each of the threads has been seen outside the Java state.
func awaitOutside(running []*Thread) {
	const (
		armEvery   = 64  // Go's runtime may overwrite an armed guard
		yieldEvery = 256 // a thread may be waiting for this very processor
		sleepAfter = 20_000
	)
	for spins := 0; ; spins++ {
		running = slices.DeleteFunc(running, func(t *Thread) bool { return !t.InJava() })
		if len(running) == 0 {
			return
		}
		if spins%armEvery == 0 {
			for _, t := range running {
				t.Arm()
			}
		}
		switch {
		case spins > sleepAfter:
			time.Sleep(20 * time.Microsecond)
		case spins%yieldEvery == yieldEvery-1:
			runtime.Gosched()
		}
	}
}

// StopWorld is World.Stop for a thread in the Java state.
func (t *Thread) StopWorld(f func()) { t.OffTheClock(func() { t.World.Stop(f) }) }

// Halt stops every thread for good. The caller is outside the Java state.
func (w *World) Halt() {
	w.Stop(func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.halted = true
	})
	w.stopSupervisor()
}

// VisitAwake passes visit the threads that are not dormant, and makes dormant those for which it leaves staysAwake
// false. Safepoints and young collections then spend nothing on them until they run again. The world is stopped.
func (w *World) VisitAwake(visit func(threads []*Thread, staysAwake []bool)) {
	threads := w.awakeThreads()
	staysAwake := make([]bool, len(threads))
	visit(threads, staysAwake)
	for i, t := range threads {
		if !staysAwake[i] {
			w.beginDormancy(t)
		}
	}
}

func (w *World) beginDormancy(t *Thread) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if t.isListed() { // the supervisor must keep it in sight
		return
	}
	w.awake--
	w.move(t, w.awake)
	t.dormant = true
	t.alert()
}

func (w *World) awakeThreads() []*Thread {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.threads[:w.awake])
}

// endDormancy ends t's dormancy, if it is dormant. The world is not stopped.
func (w *World) endDormancy(t *Thread) {
	if t.dormant {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.move(t, w.awake)
		w.awake++
		t.dormant = false
	}
}
