package rt

import (
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/stack"
	"github.com/moka/moka/internal/runtime/thread"
)

// The JDK schedules virtual threads, and parks them by yielding. For monitors the VM takes a part: it freezes a
// thread that must wait, in a state that tells the JDK so, and lists it for the JDK's unblocker when its turn has come.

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
	scope, tail, chunkBottom                      uint32
	state, notified, timeout, next, onWaitingList uint32
}

// virtualThreads is a VM's share in scheduling them.
type virtualThreads struct {
	known atomic.Pointer[virtualKnown]

	mu        sync.Mutex
	unblocked layout.Cell // the first of the threads for the unblocker, chained by their next field
	unblocker *Thread
}

func (t *Thread) virtualKnown() *virtualKnown {
	if known := t.VM.threads.virtual.known.Load(); known != nil {
		return known
	}
	return t.findVirtualKnown()
}

func (t *Thread) findVirtualKnown() *virtualKnown {
	at := t.FieldOffset
	known := &virtualKnown{
		enter: t.BootMethod(binding.ContinuationEnter),
		chunk: t.BootClass(binding.StackChunk), objects: t.VM.Classes.Object.ArrayClass(), longs: t.VM.Classes.Primitive(layout.Long).ArrayClass(),
		scope: at(binding.ContinuationScope), tail: at(binding.ContinuationTail), chunkBottom: at(binding.StackChunkBottom),
		state: at(binding.VirtualThreadState), notified: at(binding.VirtualThreadNotified), timeout: at(binding.VirtualThreadTimeout),
		next: at(binding.VirtualThreadNext), onWaitingList: at(binding.VirtualThreadOnWaitingList),
	}
	t.VM.threads.virtual.known.Store(known)
	return known
}

// virtualMount returns the index of the mount of the virtual thread that t carries, or -1.
func (t *Thread) virtualMount() int {
	return slices.IndexFunc(t.mounts, func(m mount) bool { return m.virtual })
}

// Carried returns the virtual thread whose frames are on t's stack, or null, and where its acquisitions start among t's.
// The thread is the caller's own, or the world is stopped.
func (t *Thread) Carried() (virtual layout.Ref, firstLock int) {
	if i := t.virtualMount(); i >= 0 {
		return t.Block.Current, min(t.mounts[i].locks, len(t.Locks()))
	}
	return 0, 0
}

// CarrierOf returns the thread on whose stack a virtual thread's frames are, or nil. The world is stopped.
func (t *Thread) CarrierOf(object layout.Ref) *Thread {
	if !t.IsInstance(object, binding.VirtualThread) || *t.Field(object, binding.VirtualThreadCarrierThread).Ref() == 0 {
		return nil
	}
	carrier := t.ThreadOf(*t.Field(object, binding.VirtualThreadCarrierThread).Ref())
	if carried, _ := carrier.Carried(); carried != object {
		return nil
	}
	return carrier
}

// Unmounted returns the status and the continuation of a virtual thread that has no carrier.
// They are zero for any other thread that is not alive. The world is stopped.
func (t *Thread) Unmounted(object layout.Ref) (status uint32, continuation layout.Ref) {
	if !t.IsInstance(object, binding.VirtualThread) {
		return 0, 0
	}
	switch *t.Mem.Field(object, t.virtualKnown().state).Uint32() &^ virtualSuspended {
	case virtualNew, virtualTerminated:
		return 0, 0
	case virtualParked:
		status = StatusParked
	case virtualTimedParked:
		status = StatusTimedParked
	case virtualBlocking, virtualBlocked:
		status = StatusBlocked
	case virtualWait:
		status = StatusWaiting
	case virtualTimedWait:
		status = StatusTimedWaiting
	default:
		status = StatusRunnable
	}
	return status, *t.Field(object, binding.VirtualThreadCont).Ref()
}

// FramesOf returns the frames of a java.lang.Thread, or nil if it has ended or is not mounted. The world is stopped.
func (t *Thread) FramesOf(object layout.Ref) iter.Seq[stack.Frame] {
	if platform := t.ThreadOf(object); platform != nil {
		return platform.PlatformFrames
	}
	if carrier := t.CarrierOf(object); carrier != nil {
		return carrier.Frames
	}
	return nil
}

func (t *Thread) virtualState() *atomic.Uint32 {
	return t.Mem.Field(t.Block.Current, t.virtualKnown().state).Atomic32()
}

// canUnmount reports whether the current thread is a virtual one that may leave its carrier to wait for a monitor.
func (t *Thread) canUnmount() bool {
	n := len(t.mounts)
	return n > 0 && t.mounts[n-1].virtual && t.pinned() == notPinned && t.virtualState().Load() == virtualRunning
}

// hasRoomToUnmount reports whether the heap can take the frozen frames of a thread that waits for a monitor, and what
// the scheduler then allocates. An OutOfMemoryError there would lose the thread for good, so without room it keeps
// its carrier. Objects may move, so it returns the monitor's too.
func (t *Thread) hasRoomToUnmount(object layout.Ref) (moved layout.Ref, hasRoom bool) {
	seen := t.VM.collections.Load()
	if !t.VM.heapFull.Load() {
		return object, true
	}
	kept := t.Handle(object)
	hasRoom = t.collectFor(seen, 0) && !t.VM.heapFull.Load()
	return kept.Release(), hasRoom
}

// inNative reports whether the newest frame is a native method's, which cannot be frozen.
func (t *Thread) inNative() bool {
	top := t.Block.Anchor
	return top.Kind() == layout.AnchorInterpreted && t.VM.Classes.MethodAt(top.Addr().Frame().Method).IsNative()
}

// lockOrQueue enters a monitor for a virtual thread that can unmount. If it has to queue, UnmountIfQueued must follow.
func (t *Thread) lockOrQueue(object layout.Ref) {
	if t.SpinLock(object) {
		return
	}
	waiters := &t.World.Waiters
	t.queued = waiters.New(t.Block.Current, object)
	if t.Contend(t.queued) {
		t.PushLock(layout.LockEntry{Object: object})
		waiters.Free(t.queued)
		t.queued = nil
	}
}

// UnmountIfQueued follows EnterMonitor, once the newest frame is as it will be with the lock. A virtual thread
// that has not got the lock leaves its carrier here, and goes on when it has.
func (t *Thread) UnmountIfQueued() {
	if t.queued != nil {
		t.virtualState().Store(virtualBlocking)
		t.Block.Anchor, t.queued = t.freeze(t.Block.Anchor, stack.Note{Waiter: t.queued.ID}), nil
	}
}

// waitUnmounted is Object.wait for a virtual thread that can unmount. The newest frame is the native method's.
func (t *Thread) waitUnmounted(object layout.Ref, millis int64) {
	mem, known, virtual := t.Mem, t.virtualKnown(), t.Block.Current
	mem.StoreVolatile(mem.Field(virtual, known.notified), layout.Boolean, layout.BoolValue(false))
	*mem.Field(virtual, known.timeout).Int64() = millis
	t.virtualState().Store(pick[uint32](millis != 0, virtualTimedWaiting, virtualWaiting))
	waiter, native := t.World.Waiters.New(virtual, object), t.Block.Anchor.Addr().Frame()
	t.BeginWait(waiter)
	native.Caller = t.freeze(native.Caller, stack.Note{Native: native.Method, Waiter: waiter.ID})
}

// endMonitorWait follows the thawing of a thread that has got its monitor: for the first time, or back at the end of native, which is Object.wait0.
func (t *Thread) endMonitorWait(waiter *thread.Waiter, native layout.Offset, notified bool) {
	object, caller := waiter.Object(), t.Block.Anchor
	t.World.Waiters.Free(waiter)
	if native == 0 {
		t.PushLock(layout.LockEntry{Object: object})
	} else if !notified && t.Interrupted() {
		const parameters = 2
		locals := stack.Below(caller) - 8
		*locals.Value() = layout.RefValue(object)
		pushNative(t.Block, native, locals, parameters) // for the stack trace
		t.throwIfInterrupted("")
		t.Block.Anchor = caller
	}
}

// notifyUnmounted tells the JDK that a virtual thread in Object.wait now waits to enter the monitor.
func (t *Thread) notifyUnmounted(virtual layout.Ref) {
	known := t.virtualKnown()
	t.Mem.StoreVolatile(t.Mem.Field(virtual, known.notified), layout.Boolean, layout.BoolValue(true))
	state := t.Mem.Field(virtual, known.state).Atomic32()
	if seen := state.Load(); seen == virtualWait || seen == virtualTimedWait {
		state.CompareAndSwap(seen, virtualBlocked)
	}
}

// Unblock lists a virtual thread for the unblocker.
func (t *Thread) Unblock(virtual layout.Ref) {
	mem, known, v := t.Mem, t.virtualKnown(), &t.VM.threads.virtual
	v.mu.Lock()
	defer v.mu.Unlock()
	// One that is still listed will be unblocked after this, since the JDK clears the flag first.
	if listed := mem.Field(virtual, known.onWaitingList); !listed.LoadVolatile(layout.Boolean).Bool() {
		mem.StoreVolatile(listed, layout.Boolean, layout.BoolValue(true))
		first := t.unblocked()
		mem.StoreRef(mem.Field(virtual, known.next), *first)
		*first = virtual
		if v.unblocker != nil {
			v.unblocker.Wake()
		}
	}
}

// unblocked returns the head of the unblocker's list, whose lock the caller holds.
func (t *Thread) unblocked() *layout.Ref {
	v := &t.VM.threads.virtual
	if v.unblocked == 0 {
		v.unblocked = t.VM.Heap.Cells.New(0)
	}
	return t.Mem.Cell(v.unblocked)
}

// TakeUnblocked waits until there are virtual threads for the unblocker, which calls it, and returns the first.
func (t *Thread) TakeUnblocked() (first layout.Ref) {
	v := &t.VM.threads.virtual
	for {
		v.mu.Lock()
		head := t.unblocked()
		first, *head, v.unblocker = *head, 0, t
		v.mu.Unlock()
		if first != 0 {
			return first
		}
		t.Sleep(never())
	}
}
