package rt

import (
	"slices"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/stack"
	"github.com/moka/moka/internal/runtime/thread"
)

// A jdk.internal.vm.Continuation runs as a call from Go, on the stack of the thread that carries it. To yield, its
// frames are frozen, as stack/frozen.go describes, and that call returns. To go on, the newest are thawed under a new
// call. Each time that all have returned to the barrier, that call thaws and runs some more (chunk.go).
//
// The invariants:
//   - Only Java frames can be frozen. So a continuation is pinned while it is inside another call from Go, which
//     Thread.nesting tells.
//   - A running continuation's frames are those on the stack and then, if its mount says so, those in its chunk.
//     Whatever shows frames to the program or to the user walks both (frames.go).
//   - A virtual thread does not own the monitors that its carrier holds, so those are hidden while it runs.

// A Carrier is a platform thread as the carrier of continuations, and of the virtual threads that are made of them.
type Carrier struct {
	t      *Thread
	mounts []mount        // the running continuations, the newest last
	queued *thread.Waiter // between Thread.EnterMonitor and UnmountIfQueued

	// These are set from its first continuation on.
	freezer *stack.Freezer
	known   *virtualKnown
	mem     layout.Memory
	block   *layout.Thread // t's, with fewer loads
}

func (c *Carrier) prepare() {
	t := c.t
	c.known, c.mem, c.block = knownVirtual(t), t.Mem, t.Block
	c.freezer = t.VM.Walker.NewFreezer(func(refs ...layout.Ref) layout.Ref {
		return t.NewRefs(t.VM.Classes.Object, refs...)
	})
}

func (c *Carrier) newest() *mount { return &c.mounts[len(c.mounts)-1] }

// A mount is a running continuation.
type mount struct {
	anchor  layout.Anchor // the frame of Continuation.enterSpecial
	base    layout.Addr   // of its frames
	upcalls int           // the thread's, in the continuation's own frames
	locks   int           // the acquisitions that are not its own
	pins    int32         // of whatever ran before
	virtual bool          // it is a virtual thread's

	partlyFrozen bool // it runs, and some of its frames have yet to thaw

	// Views of its chunk and its store, which spare a yield a long chain of loads.
	chunk        chunk
	frozen       stack.Frozen
	viewedBefore uint64 // the number of the collection that ends them, or zero if there are none
}

func (m *mount) continuation() layout.Ref { return *m.anchor.Addr().Frame().Locals.Ref() }

func (c *Carrier) scopeOf(m *mount) layout.Ref {
	return *c.t.Mem.Field(m.continuation(), c.known.scope).Ref()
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
	if c.freezer == nil {
		c.prepare()
	}
	b, outerLocks := c.block, t.LockCount()
	locks := outerLocks
	if virtual && outerLocks > 0 {
		t.HideLocks()
		locks++
	}
	c.mounts = append(c.mounts, mount{})
	m := c.newest() // filled in place, since a copy would stall on the stores of its narrow fields
	m.anchor, m.base = b.Anchor, stack.AlignBase(b.Anchor.Addr().Frame())
	m.upcalls, m.locks, m.pins, m.virtual = t.nesting()+1, locks, b.Pins, virtual
	b.Pins = 0
	if started {
		c.resume(m, continuation)
	} else {
		t.Call(c.known.enter, layout.RefValue(continuation), 0)
	}
	for t.LockCount() > outerLocks {
		t.UnlockTop()
	}
	c.endMount()
}

func (c *Carrier) endMount() {
	c.block.Pins = c.newest().pins
	c.mounts = c.mounts[:len(c.mounts)-1]
}

// dropMounts ends the continuations that an abort has dropped the frames of, which are those newer than an anchor.
func (c *Carrier) dropMounts(newest layout.Anchor) {
	for len(c.mounts) > 0 && (newest == 0 || c.newest().anchor < newest) {
		c.endMount()
	}
}

// pinned returns why the newest continuation, whose mount is m, cannot yield.
func (c *Carrier) pinned(m *mount) int32 {
	switch b := c.block; {
	case b.Pins > 0:
		return pinnedByRequest
	case c.t.nesting() != m.upcalls || m.base-b.Anchor.Addr() > stack.MaxFrozen/2:
		return pinnedByNative
	}
	return notPinned
}

// PinnedWithin is Continuation.isPinned0: it returns why the continuations up to that of a scope cannot yield.
func (c *Carrier) PinnedWithin(scope layout.Ref) int32 {
	pins, upcalls := c.t.Block.Pins, c.t.nesting()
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
	m := c.newest()
	if reason := c.pinned(m); reason != notPinned {
		return reason
	}
	const mayThrow = true // this is the last point at which the JDK expects an OutOfMemoryError
	native := c.block.Anchor.Addr().Frame()
	native.Caller = c.freeze(m, native.Caller, stack.Note{}, mayThrow)
	return notPinned
}
