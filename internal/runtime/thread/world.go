package thread

import (
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
)

// World is the threads of one VM.
type World struct {
	mem       layout.Memory
	requested atomic.Bool
	stop      sync.RWMutex // held for the length of a safepoint
	halted    bool
	monitors  [monitorBuckets]bucket
	clocks    atomic.Int32 // the threads whose CPU time is measured
	alarm     alarm
	Waiters   Waiters

	mu        sync.Mutex
	threads   []*Thread // the dormant ones last
	awake     int       // how many are not dormant
	stacks    stackPool
	started   uint32
	allocated uint64 // by the threads that have ended
}

// NewWorld returns a world with no threads, or an error if this Go release's goroutines cannot be polled.
func NewWorld(mem layout.Memory) (*World, error) {
	return &World{mem: mem}, checkRuntime()
}

// Requested returns the flag that is set while a safepoint is wanted.
func (w *World) Requested() bool { return w.requested.Load() }

const (
	inlineLocks = 32 * lockEntrySize
	// The block starts this far below a page boundary, so that a shallow thread touches one page.
	blockHead = 768
	stackUnit = 64 << 10
)

// NewThread adds a thread with a stack of at least size bytes. It starts outside the Java state.
func (w *World) NewThread(size uint64) (*Thread, error) {
	tail := layout.AlignUp(blockSize-blockHead, 16<<10)
	stack, err := w.takeStack(layout.AlignUp(uintptr(size)+layout.StackRedZone+tail, stackUnit))
	if err != nil {
		return nil, err
	}
	at := stack.Start + layout.Addr(stack.Size-tail-blockHead)
	t := &Thread{Block: at.Thread(), Mem: w.mem, World: w, stack: stack, wake: make(chan struct{}, 1)}
	t.waiter.Thread, t.waiter.object = t, &t.Waiting
	t.lockBase = at - inlineLocks
	t.StackTop = t.lockBase - 16
	clear(t.StackTop.Bytes(int(at + blockHead - t.StackTop)))
	b := t.Block
	b.Base, b.StackLimit = w.mem, stack.Start+layout.StackRedZone
	b.LockTop, b.LockLimit = t.lockBase, at
	b.Leave, b.ToGo = transitions()

	w.mu.Lock()
	defer w.mu.Unlock()
	if w.halted {
		return nil, errors.Join(ErrHalted, stack.Unmap())
	}
	w.started++
	t.hashSeed = w.started*0x9e3779b9 | 1
	t.index = len(w.threads)
	w.threads = append(w.threads, t)
	w.move(t, w.awake)
	w.awake++
	return t, nil
}

// move makes t change places with the thread at index. The caller holds mu.
func (w *World) move(t *Thread, index int) {
	other := w.threads[index]
	w.threads[t.index], w.threads[index] = other, t
	other.index, t.index = t.index, index
}

// rouse ends t's dormancy, if it is dormant. The world is not stopped.
func (w *World) rouse(t *Thread) {
	if t.dormant {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.move(t, w.awake)
		w.awake++
		t.dormant = false
	}
}

// VisitAwake calls visit for each thread that is not dormant, and makes dormant those for which it returns
// false. Safepoints and young collections then spend nothing on them until they run again. The world is stopped.
func (w *World) VisitAwake(visit func(*Thread) (staysAwake bool)) {
	for _, t := range w.awakeThreads() {
		if !visit(t) {
			w.mu.Lock()
			w.awake--
			w.move(t, w.awake)
			t.dormant, t.alerted = true, true
			w.mu.Unlock()
		}
	}
}

func (w *World) awakeThreads() []*Thread {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.threads[:w.awake])
}

func (w *World) takeStack(size uintptr) (addrspace.Region, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.stacks.take(size)
}

// TrimStacks gives back the memory of the stacks that are kept for new threads.
func (w *World) TrimStacks() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.stacks.trim()
}

// Exit removes t, which is in the Java state unless the world has halted.
func (t *Thread) Exit() {
	w := t.World
	w.mu.Lock()
	defer w.mu.Unlock()
	if !t.dormant {
		w.awake--
		w.move(t, w.awake)
	}
	w.move(t, len(w.threads)-1)
	w.threads[len(w.threads)-1] = nil
	w.threads = w.threads[:len(w.threads)-1]
	w.allocated += heap.AllocatedBy(t.Block)
	t.Leave()
	t.stopClock()
	t.dropLockRegion()
	w.stacks.give(t.stack)
}

// Allocated returns the bytes of all the objects that threads have made. The world is stopped.
func (w *World) Allocated() uint64 {
	w.mu.Lock()
	defer w.mu.Unlock()
	total := w.allocated
	for _, t := range w.threads {
		total += heap.AllocatedBy(t.Block)
	}
	return total
}

// Threads returns the present threads.
func (w *World) Threads() []*Thread {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.threads)
}

// Stop runs f while no thread is in the Java state. The caller is outside it. Once the world has halted, f does not run.
func (w *World) Stop(f func()) {
	w.stop.Lock()
	defer w.stop.Unlock()
	if w.halted {
		return
	}
	w.requested.Store(true)
	defer func() { w.requested.Store(w.halted) }()
	running := w.awakeThreads()
	for round := 0; ; round++ {
		running = slices.DeleteFunc(running, func(t *Thread) bool { return t.state().Load() == layout.StateOutside })
		if len(running) == 0 {
			break
		}
		if round%64 == 0 { // the runtime may have overwritten the last request
			for _, t := range running {
				t.Arm()
			}
		}
		switch {
		case round > 20_000:
			time.Sleep(20 * time.Microsecond)
		case round%256 == 255: // a thread may be waiting for this very processor
			runtime.Gosched()
		}
	}
	w.raceAcquire()
	f()
}

// StopWorld is World.Stop for a thread in the Java state.
func (t *Thread) StopWorld(f func()) { t.Blocking(func() { t.World.Stop(f) }) }

// Halt stops every thread for good. The caller is outside the Java state.
func (w *World) Halt() {
	w.Stop(func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.halted = true
	})
}

// Close frees what a halted world holds, once its threads have all exited.
func (w *World) Close() error { return errors.Join(w.stacks.close(), w.alarm.close()) }
