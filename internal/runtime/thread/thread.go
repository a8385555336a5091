// Package thread owns Java stacks, the transition to generated code, safepoints and monitors.
//
// The invariants:
//   - A thread is in the Java state or outside it. Only in the Java state may it touch the heap or its
//     own frames, and it must leave before it blocks on anything that a safepoint could delay.
//   - Outside the Java state, every reference that a thread holds is in a published frame or a handle.
//   - Once the world is halted, entering the Java state panics with ErrHalted, which unwinds the goroutine.
package thread

import (
	"errors"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/runtime/layout"
)

// ErrHalted is the panic that ends a thread of a VM that has exited.
var ErrHalted = errors.New("the VM has exited")

// Owner is the runtime's side of a thread.
type Owner interface {
	// Unblock has an unmounted virtual thread scheduled, to contend for its monitor again. It runs no Java code.
	Unblock(virtual layout.Ref)
}

// Thread is the VM's side of a thread. One goroutine at a time runs it.
type Thread struct {
	Block *layout.Thread
	Mem   layout.Memory
	World *World

	// Owner is the runtime's thread that this is part of, if any.
	Owner Owner
	// Swapped holds the real return addresses of the frames that return to StubDeoptimized, by stack pointer.
	Swapped map[layout.Addr]layout.Addr
	// StackTop is where the oldest frame goes.
	StackTop layout.Addr
	// Waiting is the object whose monitor the thread is blocked on or waits on.
	Waiting layout.Ref

	helper    Helper
	stack     addrspace.Region
	index     int  // in World.threads
	dormant   bool // it has not entered the Java state since a collection found that it holds nothing young
	alerted   bool // it is dormant, or its clock is to start
	clock     cpuClock
	handles   []layout.Ref
	lockBase  layout.Addr
	locks     addrspace.Region // of a lock stack that has outgrown its place
	lockHints [7]int           // by object: one more than the index at which it was last found in the lock stack
	hashSeed  uint32
	waiter    Waiter
	wake      chan struct{}
	timer     *time.Timer
}

func (t *Thread) state() *atomic.Uint32 { return layout.AddrOf(&t.Block.State).Atomic32() }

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
		t.yield()
		t.World.raceAcquire()
	}
}

// TryEnter is the common case of Enter, and small enough to be inlined. If it reports false, Enter must follow.
func (t *Thread) TryEnter() bool {
	atomic.StoreUint32(&t.Block.State, layout.StateJava)
	entered := !t.World.requested.Load() && !t.alerted
	t.World.raceAcquire()
	return entered
}

// Poll lets a requested safepoint happen.
func (t *Thread) Poll() {
	if t.World.requested.Load() {
		t.yield()
	}
}

func (t *Thread) yield() {
	w := t.World
	for w.requested.Load() || t.alerted {
		t.Leave()
		w.stop.RLock()
		halted := w.halted
		if !halted {
			w.rouse(t)
			t.startClock()
			t.alerted = false
			t.state().Store(layout.StateJava)
		}
		w.stop.RUnlock()
		if halted {
			panic(ErrHalted)
		}
	}
}

// Blocking runs f outside the Java state. It must not touch the heap.
func (t *Thread) Blocking(f func()) {
	t.Leave()
	f()
	t.Enter()
}

// Handle is a reference that survives collections, until its thread releases it.
type Handle struct {
	t     *Thread
	index int
}

// Handle keeps r. The handles that a native method makes are released when it returns.
func (t *Thread) Handle(r layout.Ref) Handle {
	t.handles = append(t.handles, r)
	return Handle{t, len(t.handles) - 1}
}

// Ref returns the object's present place.
func (h Handle) Ref() layout.Ref { return h.t.handles[h.index] }

// Set makes h keep another object.
func (h Handle) Set(r layout.Ref) { h.t.handles[h.index] = r }

// Release drops h and every newer handle, and returns h's object.
func (h Handle) Release() layout.Ref {
	r := h.Ref()
	h.t.ReleaseHandles(h.index)
	return r
}

// HandleMark returns the argument with which ReleaseHandles drops the handles made from now on.
func (t *Thread) HandleMark() int { return len(t.handles) }

// ReleaseHandles drops the handles made since mark.
func (t *Thread) ReleaseHandles(mark int) { t.handles = t.handles[:mark] }

// VisitRoots passes every reference that t holds outside its frames to visit. The world is stopped.
func (t *Thread) VisitRoots(visit func(*layout.Ref)) {
	visit(&t.Block.Object)
	visit(&t.Block.Current)
	visit(&t.Block.ScopedValueCache)
	visit(&t.Block.Exception)
	visit(&t.Waiting)
	for i := range t.handles {
		visit(&t.handles[i])
	}
	locks := t.Locks()
	for i := range locks {
		visit(&locks[i].Object)
	}
}

// Wake ends the thread's present or next Sleep. Any goroutine may call it.
func (t *Thread) Wake() {
	select {
	case t.wake <- struct{}{}:
	default:
	}
}

// Sleep waits outside the Java state for Wake or the deadline, if that is not zero. It may return for no
// reason, and reports false once the deadline has passed.
func (t *Thread) Sleep(deadline time.Time) bool {
	if deadline.IsZero() {
		t.Leave()
		<-t.wake
		t.Enter()
		return true
	}
	left := time.Until(deadline)
	if left <= 0 {
		return false
	}
	t.Leave()
	if t.timer == nil {
		t.timer = time.AfterFunc(left, t.Wake)
	} else {
		t.timer.Reset(left)
	}
	precise := left < shortSleep && t.World.alarm.add(deadline)
	<-t.wake
	t.timer.Stop()
	if precise {
		t.World.alarm.remove(deadline)
	}
	t.Enter()
	return true
}

// IdentityHash returns the object's hash, and gives it one if it has none.
func (t *Thread) IdentityHash(object layout.Ref) int32 {
	word := t.mark(object)
	for {
		mark := word.Load()
		if hash := mark >> layout.MarkHashShift; hash != 0 {
			return int32(hash)
		}
		t.hashSeed ^= t.hashSeed << 13
		t.hashSeed ^= t.hashSeed >> 17
		t.hashSeed ^= t.hashSeed << 5
		word.CompareAndSwap(mark, mark|t.hashSeed<<layout.MarkHashShift)
	}
}

func (t *Thread) mark(object layout.Ref) *atomic.Uint32 {
	return t.Mem.Field(object, layout.MarkOffset).Atomic32()
}

const (
	lockEntrySize = layout.Addr(unsafe.Sizeof(layout.LockEntry{}))
	blockSize     = unsafe.Sizeof(layout.Thread{})
)
