package rt

import (
	"cmp"
	"fmt"
	"maps"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/stack"
	"github.com/moka/moka/internal/runtime/thread"
)

// Handle is a reference that survives collections.
type Handle = thread.Handle

// Thread is a platform thread.
type Thread struct {
	*thread.Thread
	VM *VM
	// Caller, if not nil, can cancel what the thread runs.
	Caller Caller
	// Files are those that its native methods are using.
	Files host.Holds

	contention  contention
	mounts      []mount // the running continuations, the newest last
	freezer     *stack.Freezer
	queued      *thread.Waiter // between EnterMonitor and UnmountIfQueued
	id          int64          // what Thread.eetop holds
	daemon      bool
	abort       abort
	permit      atomic.Bool
	upcalls     int
	serialLoads []loadRequest // those under way in loaders that are not parallel capable
	elements    *elementCache
	clock       wallClock
	scratch     []int32
	nextStress  time.Time
	// overdrawnBefore is the number of the collection that follows the thread's last overdraft, or zero.
	overdrawnBefore uint64
	rebuildFailed   bool // see FinishDeoptimization
}

// threadTable finds threads by id, and counts those that keep the VM alive.
type threadTable struct {
	mu               sync.RWMutex
	byID             map[int64]*Thread
	lastID           int64
	nonDaemon        int
	counts           ThreadCounts
	starting         atomic.Int32  // threads whose goroutines have yet to run
	nonDaemonsGone   chan struct{} // nil while there are none
	alive            sync.WaitGroup
	referenceHandler *Thread
	timesContention  atomic.Bool
	virtual          virtualThreads
}

// awaitAll waits until the threads of a VM that has halted are freed.
func (table *threadTable) awaitAll() {
	table.mu.Lock()
	clear(table.byID)
	table.mu.Unlock()
	table.alive.Wait()
}

// ThreadCounts counts platform threads.
type ThreadCounts struct{ Live, Daemons, Peak, Started int }

// ThreadCounts returns the present counts. Any goroutine may call it.
func (vm *VM) ThreadCounts() ThreadCounts {
	vm.threads.mu.RLock()
	defer vm.threads.mu.RUnlock()
	return vm.threads.counts
}

// ResetPeakThreads makes the peak count the present one.
func (vm *VM) ResetPeakThreads() {
	vm.threads.mu.Lock()
	defer vm.threads.mu.Unlock()
	vm.threads.counts.Peak = vm.threads.counts.Live
}

// count records that t has started, with a change of 1, or ended, with -1. The caller holds the lock.
func (table *threadTable) count(t *Thread, change int) {
	if !t.daemon {
		table.nonDaemon += change
		if table.nonDaemon == 0 {
			close(table.nonDaemonsGone)
			table.nonDaemonsGone = nil
		} else if table.nonDaemonsGone == nil {
			table.nonDaemonsGone = make(chan struct{})
		}
	}
	c := &table.counts
	c.Live, c.Started = c.Live+change, c.Started+max(change, 0)
	c.Daemons, c.Peak = c.Live-table.nonDaemon, max(c.Peak, c.Live)
}

func (table *threadTable) init() {
	table.byID = map[int64]*Thread{}
}

// NewThread returns a thread with no java.lang.Thread yet, outside the Java state. A zero size asks for the default stack.
// Run must follow.
func (vm *VM) NewThread(stackSize uint64) (*Thread, error) {
	if stackSize == 0 {
		stackSize = vm.Options.StackSize
	}
	const leastStack, mostStack = 128 << 10, 8 << 30
	vm.threads.mu.RLock() // so that Close sees this thread, or it sees that the VM has halted
	defer vm.threads.mu.RUnlock()
	base, err := vm.World.NewThread(min(max(stackSize, leastStack), mostStack))
	if err != nil {
		return nil, err
	}
	t := &Thread{Thread: base, VM: vm}
	t.Owner = t
	t.SetHelper(t.newHelper())
	vm.threads.alive.Add(1)
	return t, nil
}

// Run runs body in the Java state, on the calling goroutine, and then frees the thread. It returns
// thread.ErrHalted if the VM halts first. A fault of the VM's own is reported, and halts it.
func (t *Thread) Run(body func()) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = t.Survive(fault)
		}
		t.Free()
	}()
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	t.Enter()
	t.KeepGoroutine()
	body()
	return nil
}

// Survive takes a panic that has unwound the thread, after which the VM has halted. It returns thread.ErrHalted.
// With Enter and Free, it is for a thread that outlives one Run.
func (t *Thread) Survive(fault any) error {
	if fault == thread.ErrHalted {
		t.Leave()
	} else {
		t.fail(fault)
	}
	return thread.ErrHalted
}

// Free frees the thread, which is in the Java state unless the VM has halted.
func (t *Thread) Free() {
	t.Exit()
	t.VM.threads.alive.Done()
}

// RunUnattached runs body on a new thread, on the calling goroutine. The thread has no java.lang.Thread, so it needs
// no room in the heap, and cannot run Java code.
func (vm *VM) RunUnattached(body func(*Thread)) error {
	t, err := vm.NewThread(0)
	if err != nil {
		return err
	}
	return t.Run(func() { body(t) })
}

// RunAttached runs body on a new Java thread, on the calling goroutine. What it leaves pending is uncaught.
func (vm *VM) RunAttached(name string, daemon bool, body func(*Thread)) error {
	return vm.RunUnattached(func(t *Thread) {
		t.Attach(name, daemon)
		if t.Failed() { // a Thread that is half made has no handler for uncaught exceptions
			fmt.Fprintf(vm.Diagnostics, "The thread %q could not start: %s\n", name, t.Describe(t.Catch()))
		} else {
			body(t)
		}
		t.Detach()
	})
}

// Adopt makes object the thread's java.lang.Thread, and alive. The caller, in the Java state, may be another thread.
func (t *Thread) Adopt(object layout.Ref, daemon bool) {
	table := &t.VM.threads
	table.mu.Lock()
	defer table.mu.Unlock()
	table.lastID++
	t.id, t.daemon, t.Block.Object, t.Block.Current = table.lastID, daemon, object, object
	table.byID[t.id] = t
	table.count(t, 1)
	t.Mem.Field(object, t.VM.Known.Eetop).Atomic64().Store(uint64(t.id))
	t.SetStatus(StatusRunnable)
}

// Attach gives a thread that Go made a new java.lang.Thread, in the main thread group.
func (t *Thread) Attach(name string, daemon bool) {
	group := *t.Mem.Cell(t.VM.MainGroup)
	object := t.NewObject(t.BootClass(binding.Thread))
	t.Adopt(object, daemon)
	constructor := t.BootMethod(binding.NewThread)
	t.Call(constructor, layout.RefValue(object), layout.RefValue(group), layout.RefValue(t.NewString(name)))
	if holder := t.holder(t.Block.Object); holder != 0 {
		t.Mem.Store(t.Mem.Field(holder, t.VM.Known.Daemon), layout.Boolean, layout.BoolValue(daemon))
	}
	t.Mem.StoreRef(t.Field(t.Block.Object, binding.ThreadContextClassLoader), t.SystemLoader())
	t.SetStatus(StatusRunnable)
}

// Start runs a java.lang.Thread on a new goroutine.
func (t *Thread) Start(object layout.Ref) { t.start(object, 0) }

// start makes the thread alive at once, and runs it after a delay.
func (t *Thread) start(object layout.Ref, delay time.Duration) {
	mem, known := t.Mem, &t.VM.Known
	if t.VM.Template {
		t.VM.unstarted = append(t.VM.unstarted, t.VM.Heap.Cells.New(object))
		return
	}
	holder := t.holder(object)
	size, daemon := *mem.Field(holder, known.StackSize).Int64(), *mem.Field(holder, known.Daemon).Uint8() != 0
	child, err := t.VM.NewThread(uint64(max(size, 0)))
	if err != nil {
		t.ThrowOutOfMemory("unable to create native thread: possibly out of memory or process/resource limits reached")
		return
	}
	child.Adopt(object, daemon)
	backlog := t.VM.threads.starting.Add(1)
	go child.Run(func() {
		t.VM.threads.starting.Add(-1)
		if delay > 0 {
			child.Sleep(time.Now().Add(delay))
		}
		child.CallMethod(binding.ThreadRun, layout.RefValue(child.Block.Object))
		child.Detach()
	})
	// Letting the backlog run means that short tasks hand their stacks on, and no new ones have to be mapped.
	if backlog > thread.WarmStacks/2 {
		t.Blocking(runtime.Gosched)
	}
}

// Detach ends the thread's java.lang.Thread: it reports a pending exception as uncaught, and wakes those who join.
func (t *Thread) Detach() {
	self := func() layout.Value { return layout.RefValue(t.Block.Object) }
	if exception := t.Catch(); exception != 0 {
		t.CallMethod(binding.ThreadDispatchUncaughtException, self(), layout.RefValue(exception))
		if again := t.Catch(); again != 0 {
			name := t.GoString(*t.Mem.Field(t.Block.Object, t.VM.Known.ThreadName).Ref())
			fmt.Fprintf(t.VM.Diagnostics, "\nException: %v thrown from the UncaughtExceptionHandler in thread %q\n", t.ClassOf(again), name)
		}
	}
	t.CallMethod(binding.ThreadExit, self())
	t.Catch()
	for len(t.Locks()) > 0 {
		t.UnlockTop()
	}
	t.Lock(t.Block.Object)
	t.VM.threads.remove(t) // first, so that whoever joins it finds it gone
	t.SetStatus(StatusTerminated)
	t.Mem.Field(t.Block.Object, t.VM.Known.Eetop).Atomic64().Store(0)
	t.Notify(t.Block.Object, true)
	t.UnlockTop()
}

func (table *threadTable) remove(t *Thread) {
	table.mu.Lock()
	defer table.mu.Unlock()
	delete(table.byID, t.id)
	table.count(t, -1)
}

// AwaitNonDaemons waits until no thread keeps the VM alive, or it halts. The caller is outside the Java state.
func (vm *VM) AwaitNonDaemons() {
	vm.threads.mu.RLock()
	gone := vm.threads.nonDaemonsGone
	vm.threads.mu.RUnlock()
	if gone != nil {
		select {
		case <-gone:
		case <-vm.halted:
		}
	}
}

// ThreadOf returns the thread that runs a java.lang.Thread, or nil if it is not alive.
func (t *Thread) ThreadOf(object layout.Ref) *Thread {
	table := &t.VM.threads
	table.mu.RLock()
	defer table.mu.RUnlock()
	return table.byID[int64(t.Mem.Field(object, t.VM.Known.Eetop).Atomic64().Load())]
}

// Threads returns the threads that have a live java.lang.Thread, the oldest first.
func (vm *VM) Threads() []*Thread {
	vm.threads.mu.RLock()
	defer vm.threads.mu.RUnlock()
	return slices.SortedFunc(maps.Values(vm.threads.byID), func(a, b *Thread) int { return cmp.Compare(a.id, b.id) })
}

// JavaID returns what Thread.threadId does. The caller is in the Java state, or the world is stopped.
func (t *Thread) JavaID() int64 { return *t.Mem.Field(t.Block.Object, t.VM.Known.TID).Int64() }

// ThreadsByID returns the thread that has each JavaID, or nil. The world is stopped.
func (vm *VM) ThreadsByID(ids []int64) []*Thread {
	vm.threads.mu.RLock()
	defer vm.threads.mu.RUnlock()
	places := make(map[int64][]int, len(ids))
	for i, id := range ids {
		places[id] = append(places[id], i)
	}
	found := make([]*Thread, len(ids))
	for _, t := range vm.threads.byID {
		for _, i := range places[t.JavaID()] {
			found[i] = t
		}
	}
	return found
}

// WakeID names the thread to the host.
func (t *Thread) WakeID() int64 { return t.id }

// Stopping reports whether the thread must not wait for the host.
func (t *Thread) Stopping() bool {
	select {
	case <-t.VM.halted:
		return true
	default:
		return t.mustNotWait()
	}
}
