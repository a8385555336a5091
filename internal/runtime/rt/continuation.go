package rt

import (
	"slices"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/stack"
	"github.com/moka/moka/internal/runtime/thread"
)

// A jdk.internal.vm.Continuation runs as a call from Go, on the stack of the thread that carries it. To yield, its
// frames are frozen, as stack/freeze.go describes, and that call returns. To go on, they are thawed under a new call.
//
// The invariants:
//   - Only Java frames can be frozen. So a continuation is pinned while it is inside another call from Go, which
//     Thread.Upcalls tells.
//   - Its StackChunk has an injected reference to an Object array. The first element is the long array of the frozen
//     frames, and the others are their references.
//   - A virtual thread does not own the monitors that its carrier holds, so those are hidden while it runs.

// A Carrier is a platform thread as the carrier of continuations, and of the virtual threads that are made of them.
type Carrier struct {
	t       *Thread
	mounts  []mount // the running continuations, the newest last
	freezer *stack.Freezer
	queued  *thread.Waiter // between Thread.EnterMonitor and UnmountIfQueued
}

func (c *Carrier) newest() *mount { return &c.mounts[len(c.mounts)-1] }

// A mount is a running continuation.
type mount struct {
	anchor  layout.Anchor // the frame of Continuation.enterSpecial
	upcalls int           // the thread's, in the continuation's own frames
	locks   int           // the acquisitions that are not its own
	pins    int32         // of whatever ran before
	virtual bool          // it is a virtual thread's
}

func (m *mount) continuation() layout.Ref { return *m.anchor.Addr().Frame().Locals.Ref() }

func (c *Carrier) scopeOf(m *mount) layout.Ref {
	return *c.t.Mem.Field(m.continuation(), knownVirtual(c.t).scope).Ref()
}

// The reasons for which a continuation cannot yield, as Continuation.pinnedReason takes them.
const (
	notPinned       = 0
	pinnedByRequest = 2
	pinnedByNative  = 3
)

// Enter is Continuation.enterSpecial: it runs a continuation until that yields or ends.
func (c *Carrier) Enter(continuation layout.Ref, started, virtual bool) {
	t := c.t
	b, known := t.Block, knownVirtual(t)
	outerLocks := len(t.Locks())
	if virtual && outerLocks > 0 {
		t.HideLocks()
	}
	c.mounts = append(c.mounts, mount{
		anchor: b.Anchor, upcalls: t.Upcalls + 1, locks: len(t.Locks()), pins: b.Pins, virtual: virtual,
	})
	b.Pins = 0
	defer c.endMount() // also if an abort drops the frames
	if started {
		c.thaw(*t.Mem.Field(continuation, known.tail).Ref())
	} else {
		t.Call(known.enter, layout.RefValue(continuation), 0)
	}
	for len(t.Locks()) > outerLocks {
		t.UnlockTop()
	}
}

func (c *Carrier) endMount() {
	c.t.Block.Pins = c.newest().pins
	c.mounts = c.mounts[:len(c.mounts)-1]
}

// pinned returns why the newest continuation cannot yield.
func (c *Carrier) pinned() int32 {
	t := c.t
	switch m := c.newest(); {
	case t.Block.Pins > 0:
		return pinnedByRequest
	case t.Upcalls != m.upcalls || m.anchor.Addr()-t.Block.Anchor.Addr() > stack.MaxFrozen/2:
		return pinnedByNative
	}
	return notPinned
}

// PinnedWithin is Continuation.isPinned0: it returns why the continuations up to that of a scope cannot yield.
func (c *Carrier) PinnedWithin(scope layout.Ref) int32 {
	pins, upcalls := c.t.Block.Pins, c.t.Upcalls
	for _, m := range slices.Backward(c.mounts) {
		switch {
		case pins > 0:
			return pinnedByRequest
		case upcalls != m.upcalls:
			return pinnedByNative
		case c.scopeOf(&m) == scope:
			return notPinned
		}
		pins, upcalls = m.pins, m.upcalls-1
	}
	return notPinned
}

// Yield is Continuation.doYield. It returns why the continuation is pinned, if it is.
func (c *Carrier) Yield() int32 {
	t := c.t
	if len(c.mounts) == 0 {
		t.Throw(binding.IllegalStateException, "not in a continuation")
		return 0
	}
	if reason := c.pinned(); reason != notPinned {
		return reason
	}
	native := t.Block.Anchor.Addr().Frame()
	chunk, entry := c.prepareChunk(native.Caller)
	if t.Mutator.hasOverdrawn() { // this is the last point at which the JDK expects an OutOfMemoryError
		kept := t.Handle(chunk)
		t.Mutator.repay()
		if t.Failed() {
			*t.Mem.Field(kept.Ref(), class.InjectedOffset).Ref() = 0
			return 0
		}
		chunk, entry = c.prepareChunk(native.Caller)
	}
	c.fillChunk(chunk, stack.Note{})
	native.Caller = stack.Abandon(t.Mem, native.Caller, entry)
	return notPinned
}
