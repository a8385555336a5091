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
	suspend   layout.Addr // the ToGo of a thread that is diverted
	stack     addrspace.Region
	index     int         // in World.threads
	dormant   bool        // it has not entered the Java state since a collection found that it holds nothing young
	keeper    layout.Addr // the g of KeepGoroutine
	c         *CBinding
	clock     cpuClock
	handles   []layout.Ref
	lockBase  layout.Addr
	locks     addrspace.Region // of a lock stack that has outgrown its place
	lockHints [7]int           // by object: one more than the index at which it was last found in the lock stack
	hashSeed  uint32
	waiter    Waiter
	wake      chan struct{}
	timer     *time.Timer
	alarmAt   time.Time // zero unless the present wait has set the alarm

	turn       atomic.Uint32
	dequeued   chan struct{} // tells a queued thread to look at its turn again
	sliceStart time.Duration
	seen       sighting
	background bool
	detached   atomic.Bool
	lender     lender
}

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

// IdentityHash returns the object's hash, and gives it one if it has none.
func (t *Thread) IdentityHash(object layout.Ref) int32 {
	word := t.mark(object)
	for {
		mark := word.Load()
		if hash := mark >> layout.MarkHashShift; hash != 0 {
			return int32(hash)
		}
		t.hashSeed ^= t.hashSeed << 13 // xorshift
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
