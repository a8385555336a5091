package rt

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/stack"
)

// The JDK schedules virtual threads, and parks them by yielding. For monitors the VM takes a part, since a thread that
// must wait for one should leave its carrier:
//
//  1. The thread joins the monitor's queue, sets its state to BLOCKING and is frozen. The JDK makes that BLOCKED.
//  2. The owner's release takes it from the queue, and lists it for the JDK's unblocker thread, which schedules it.
//  3. Before it thaws, it contends for the monitor again. If it loses, it is back at step 1 without having run.
//
// Object.wait is the same, but starts in the monitor's wait queue and the state WAITING. A notification moves the
// thread to the other queue and makes it BLOCKED.
//
// The invariant is that a thread's frames thaw only once it holds the monitor. So it is frozen as it will be with
// the lock: after the monitorenter, or after the call of Object.wait0.

// The values of VirtualThread.state that the VM reads or writes.
const (
	virtualNew          = 0
	virtualRunning      = 2
	virtualParked       = 4
	virtualTimedParked  = 7
	virtualBlocking     = 12
	virtualBlocked      = 13
	virtualWaiting      = 15 // on its way to virtualWait
	virtualWait         = 16
	virtualTimedWaiting = 17
	virtualTimedWait    = 18
	virtualTerminated   = 99
	virtualSuspended    = 1 << 8 // added while another thread reads its frames
)

// virtualKnown is what the runtime uses of the JDK's continuations and virtual threads.
type virtualKnown struct {
	enter                                         *class.Method
	chunk, objects, longs                         *class.Class
	scope, tail, chunkBottom, chunkSize           uint32
	state, notified, timeout, next, onWaitingList uint32
}

// virtualThreads is a VM's share in scheduling them.
type virtualThreads struct {
	known atomic.Pointer[virtualKnown]

	mu        sync.Mutex
	unblocked layout.Cell // the first of the threads for the unblocker, chained by their next field
	unblocker *Thread
}

func knownVirtual(t *Thread) *virtualKnown {
	if known := t.VM.threads.virtual.known.Load(); known != nil {
		return known
	}
	return findVirtualKnown(t)
}

func findVirtualKnown(t *Thread) *virtualKnown {
	at := t.FieldOffset
	known := &virtualKnown{
		enter:         t.BootMethod(binding.ContinuationEnter),
		chunk:         t.BootClass(binding.StackChunk),
		objects:       t.VM.Classes.Object.ArrayClass(),
		longs:         t.VM.Classes.Primitive(layout.Long).ArrayClass(),
		scope:         at(binding.ContinuationScope),
		tail:          at(binding.ContinuationTail),
		chunkBottom:   at(binding.StackChunkBottom),
		chunkSize:     at(binding.StackChunkSize),
		state:         at(binding.VirtualThreadState),
		notified:      at(binding.VirtualThreadNotified),
		timeout:       at(binding.VirtualThreadTimeout),
		next:          at(binding.VirtualThreadNext),
		onWaitingList: at(binding.VirtualThreadOnWaitingList),
	}
	t.VM.threads.virtual.known.Store(known)
	return known
}

// virtualMount returns the index of the mount of the virtual thread that is being carried, or -1.
func (c *Carrier) virtualMount() int {
	return slices.IndexFunc(c.mounts, func(m mount) bool { return m.virtual })
}

func (c *Carrier) virtualState() *atomic.Uint32 {
	t := c.t
	return t.Mem.Field(t.Block.Current, knownVirtual(t).state).Atomic32()
}

// canUnmount reports whether the current thread is a virtual one that may leave its carrier to wait for a monitor.
func (c *Carrier) canUnmount() bool {
	if len(c.mounts) == 0 {
		return false
	}
	m := c.newest()
	return m.virtual && c.pinned(m) == notPinned && c.virtualState().Load() == virtualRunning
}

// hasRoomToUnmount reports whether the heap can take the frozen frames of a thread that waits for a monitor, and what
// the scheduler then allocates. An OutOfMemoryError there would lose the thread for good, so without room it keeps
// its carrier. Objects may move, so it returns the monitor's too.
func (c *Carrier) hasRoomToUnmount(object layout.Ref) (moved layout.Ref, hasRoom bool) {
	t := c.t
	seen := t.VM.collections.Load()
	if !t.VM.heapFull.Load() {
		return object, true
	}
	kept := t.Handle(object)
	hasRoom = t.Mutator.collectFor(seen, 0) && !t.VM.heapFull.Load()
	return kept.Release(), hasRoom
}

// inNative reports whether the newest frame is a native method's, which cannot be frozen.
func (c *Carrier) inNative() bool {
	top := c.t.Block.Anchor
	return top.Kind() == layout.AnchorInterpreted && c.t.VM.Classes.MethodAt(top.Addr().Frame().Method).IsNative()
}

// lockOrQueue enters a monitor for a virtual thread that can unmount. If it has to queue, UnmountIfQueued must follow.
func (c *Carrier) lockOrQueue(object layout.Ref) {
	t := c.t
	if t.SpinLock(object) {
		return
	}
	waiters := &t.World.Waiters
	c.queued = waiters.New(t.Block.Current, object)
	if t.Contend(c.queued) {
		t.PushLock(layout.LockEntry{Object: object})
		waiters.Free(c.queued)
		c.queued = nil
	}
}

// UnmountIfQueued follows EnterMonitor, once the newest frame is as it will be with the lock. A virtual thread
// that has not got the lock leaves its carrier here, and goes on when it has.
func (c *Carrier) UnmountIfQueued() {
	if c.queued != nil {
		c.virtualState().Store(virtualBlocking)
		c.t.Block.Anchor = c.freeze(c.newest(), c.t.Block.Anchor, stack.Note{Waiter: c.queued.ID}, false)
		c.queued = nil
	}
}

// waitUnmounted is Object.wait for a virtual thread that can unmount. The newest frame is the native method's.
func (c *Carrier) waitUnmounted(object layout.Ref, millis int64) {
	t := c.t
	mem, known, virtual := t.Mem, knownVirtual(t), t.Block.Current
	mem.StoreVolatile(mem.Field(virtual, known.notified), layout.Boolean, layout.BoolValue(false))
	*mem.Field(virtual, known.timeout).Int64() = millis
	c.virtualState().Store(pick[uint32](millis != 0, virtualTimedWaiting, virtualWaiting))
	waiter := t.World.Waiters.New(virtual, object)
	native := t.Block.Anchor.Addr().Frame()
	t.BeginWait(waiter)
	native.Caller = c.freeze(c.newest(), native.Caller, stack.Note{Native: native.Method, Waiter: waiter.ID}, false)
}

// contendAgain tries for the monitor that a frozen thread waits for. It also reports whether the thread was in
// Object.wait and has been notified.
func (c *Carrier) contendAgain(note stack.Note) (acquired, notified bool) {
	t := c.t
	waiter := t.World.Waiters.ByID(note.Waiter)
	if inWait := note.Native != 0; inWait {
		notified = t.EndWait(waiter)
	}
	if !t.Contend(waiter) {
		c.virtualState().Store(virtualBlocking)
		return false, notified
	}
	return true, notified
}

// endMonitorWait follows the thawing of a thread that has got its monitor. If the note names a native method, that is
// Object.wait0, and the thread has got the monitor back.
func (c *Carrier) endMonitorWait(note stack.Note, notified bool) {
	t := c.t
	waiter, native := t.World.Waiters.ByID(note.Waiter), note.Native
	object, caller := waiter.Object(), t.Block.Anchor
	t.World.Waiters.Free(waiter)
	if native == 0 {
		t.PushLock(layout.LockEntry{Object: object})
	} else if !notified && t.Interrupted() {
		const parameters = 2
		locals := stack.Below(caller) - layout.SlotSize
		*locals.Value() = layout.RefValue(object)
		pushNative(t.Block, native, locals, parameters) // for the stack trace
		t.throwIfInterrupted("")
		t.Block.Anchor = caller
	}
}

// notifyUnmounted tells the JDK that a virtual thread in Object.wait now waits to enter the monitor.
func notifyUnmounted(t *Thread, virtual layout.Ref) {
	known := knownVirtual(t)
	t.Mem.StoreVolatile(t.Mem.Field(virtual, known.notified), layout.Boolean, layout.BoolValue(true))
	state := t.Mem.Field(virtual, known.state).Atomic32()
	if seen := state.Load(); seen == virtualWait || seen == virtualTimedWait {
		state.CompareAndSwap(seen, virtualBlocked)
	}
}

// Unblock lists a virtual thread for the unblocker. It makes a Thread a thread.Owner.
func (t *Thread) Unblock(virtual layout.Ref) {
	mem, known, v := t.Mem, knownVirtual(t), &t.VM.threads.virtual
	v.mu.Lock()
	defer v.mu.Unlock()
	listed := mem.Field(virtual, known.onWaitingList)
	if listed.LoadVolatile(layout.Boolean).Bool() {
		return // it will be unblocked after this, since the JDK clears the flag first
	}
	mem.StoreVolatile(listed, layout.Boolean, layout.BoolValue(true))
	head := v.unblockedHead(t.VM)
	mem.StoreRef(mem.Field(virtual, known.next), *head)
	*head = virtual
	if v.unblocker != nil {
		v.unblocker.Wake()
	}
}

// unblockedHead returns the head of the unblocker's list. The caller holds the lock.
func (v *virtualThreads) unblockedHead(vm *VM) *layout.Ref {
	if v.unblocked == 0 {
		v.unblocked = vm.Heap.Cells.New(0)
	}
	return vm.Mem.Cell(v.unblocked)
}

// TakeUnblocked waits until there are virtual threads for the unblocker, which calls it, and returns the first.
func TakeUnblocked(t *Thread) (first layout.Ref) {
	v := &t.VM.threads.virtual
	for {
		v.mu.Lock()
		head := v.unblockedHead(t.VM)
		first = *head
		*head = 0
		v.unblocker = t
		v.mu.Unlock()
		if first != 0 {
			return first
		}
		t.Sleep(never())
	}
}
