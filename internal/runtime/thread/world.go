package thread

import (
	"errors"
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

	epoch      time.Time
	supervisor supervisor

	mu        sync.Mutex
	threads   []*Thread // the dormant ones last
	awake     int       // how many are not dormant
	turns     turns
	stacks    stackPool
	started   uint32
	allocated uint64 // by the threads that have ended
}

// NewWorld returns a world with no threads, or an error if this Go release's goroutines cannot be polled.
func NewWorld(mem layout.Memory) (*World, error) {
	return &World{mem: mem, epoch: time.Now()}, checkRuntime()
}

// The top of a thread's mapping holds its lock stack and its thread block. From low addresses to high:
//
//	red zone | frames, growing down | lock stack, growing up | thread block
const (
	inlineLocks = 32 * lockEntrySize
	// The block starts this far below a page boundary, so that a shallow thread touches one page.
	blockHead = 768
	stackUnit = 64 << 10
)

// NewThread adds a thread with a stack of at least size bytes. It starts outside the Java state.
func (w *World) NewThread(size uint64) (*Thread, error) {
	return w.NewThreadFor(size, addrspace.ForProgram)
}

// NewThreadFor is NewThread with the memory that must be left after it.
func (w *World) NewThreadFor(size uint64, headroom addrspace.Headroom) (*Thread, error) {
	const largestPage = 16 << 10
	blockTail := layout.AlignUp(blockSize-blockHead, largestPage)
	stack, err := w.takeStack(layout.AlignUp(uintptr(size)+layout.StackRedZone+blockTail, stackUnit), headroom)
	if err != nil {
		return nil, err
	}
	t := w.newThread(stack, stack.End()-layout.Addr(blockTail+blockHead))

	w.mu.Lock()
	defer w.mu.Unlock()
	if w.halted {
		return nil, errors.Join(ErrHalted, stack.Unmap())
	}
	const goldenRatio = 0x9e3779b9
	w.started++
	t.hashSeed = w.started*goldenRatio | 1
	t.alert()
	t.index = len(w.threads)
	w.threads = append(w.threads, t)
	w.move(t, w.awake)
	w.awake++
	return t, nil
}

// newThread lays a thread out on a stack that may have been used before, with its thread block at blockAt.
func (w *World) newThread(stack addrspace.Region, blockAt layout.Addr) *Thread {
	t := &Thread{Block: blockAt.Thread(), Mem: w.mem, World: w, stack: stack, wake: make(chan struct{}, 1)}
	t.waiter.Thread = t
	t.waiter.object = &t.Waiting
	t.lockBase = blockAt - inlineLocks
	t.StackTop = t.lockBase - 16 // room for the empty entry below the first lock, aligned as a stack pointer
	clear(t.StackTop.Bytes(int(blockAt + blockHead - t.StackTop)))
	b := t.Block
	b.Base = w.mem
	b.StackLimit = stack.Start + layout.StackRedZone
	b.LockTop, b.LockLimit = t.lockBase, blockAt
	b.Leave, b.ToGo, t.suspend = transitions()
	return t
}

// move makes t change places with the thread at index. The caller holds mu.
func (w *World) move(t *Thread, index int) {
	other := w.threads[index]
	w.threads[t.index], w.threads[index] = other, t
	other.index, t.index = t.index, index
}

func (w *World) takeStack(size uintptr, headroom addrspace.Headroom) (addrspace.Region, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.stacks.take(size, headroom)
}

// TrimStacks gives back the memory of the stacks that are kept for new threads.
func (w *World) TrimStacks() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.stacks.trim()
}

// Exit removes t, which is in the Java state unless the world has halted.
func (t *Thread) Exit() {
	for t.c != nil {
		t.releaseBinding()
	}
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
	w.turns.release(t)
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

// Close frees what a halted world holds, once its threads have all exited.
func (w *World) Close() error { return errors.Join(w.stacks.close(), w.alarm.close()) }
