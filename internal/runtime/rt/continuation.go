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
	b, known, locks := t.Block, knownVirtual(t), len(t.Locks())
	if virtual && locks > 0 {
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
	for len(t.Locks()) > locks {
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

// freeze ends the call of the newest continuation, which is to go on from the frame at top.
// It returns the anchor to leave in the thread.
func (c *Carrier) freeze(top layout.Anchor, note stack.Note) layout.Anchor {
	chunk, entry := c.prepareChunk(top)
	c.fillChunk(chunk, note)
	return stack.Abandon(c.t.Mem, top, entry)
}

// ownLocks returns the acquisitions of the newest continuation.
func (c *Carrier) ownLocks() []layout.LockEntry {
	locks := c.t.Locks()
	return locks[min(len(locks), c.newest().locks):]
}

// prepareChunk scans the newest continuation from top on, and gives it a chunk with room for what it has found.
// It also returns the frame that marks the call from Go.
func (c *Carrier) prepareChunk(top layout.Anchor) (chunk layout.Ref, entry layout.Anchor) {
	t := c.t
	mem, known := t.Mem, knownVirtual(t)
	if c.freezer == nil {
		c.freezer = t.VM.Walker.NewFreezer(func(refs ...layout.Ref) layout.Ref {
			return t.NewRefs(t.VM.Classes.Object, refs...)
		})
	}
	wordCount, refCount, entry := c.freezer.Scan(t.Thread, top, c.ownLocks())
	tail := mem.Field(c.newest().continuation(), known.tail)
	if *tail.Ref() == 0 {
		mem.StoreRef(tail, t.NewObject(known.chunk))
	}
	chunk = *tail.Ref()
	// The arrays of the last yield serve again, unless a thread that was deep once would keep too much.
	suits := func(array layout.Ref, length int) bool {
		return array != 0 && mem.Length(array) >= length && mem.Length(array) <= 4*length+32
	}
	refs := chunkRefs(t, chunk)
	if !suits(refs, 1+refCount) {
		refs = t.NewArray(known.objects, 1+refCount)
		mem.StoreRef(mem.Field(chunk, class.InjectedOffset), refs)
	}
	if !suits(mem.Refs(refs)[0], wordCount) {
		t.SetElement(refs, 0, t.NewArray(known.longs, wordCount))
	}
	return chunk, entry
}

// fillChunk moves the frames and the locks that prepareChunk has seen to the chunk.
func (c *Carrier) fillChunk(chunk layout.Ref, note stack.Note) {
	t := c.t
	frozen := frozenIn(t, chunk)
	c.freezer.Store(t.Thread, frozen, note)
	t.MarkCards(t.Mem.Element(chunkRefs(t, chunk), layout.Reference, 1), 4*len(frozen.Refs))
	for range c.ownLocks() {
		t.PopLock()
	}
	// The JDK takes a chunk for empty while its bottom equals its sp.
	*t.Mem.Field(chunk, knownVirtual(t).chunkBottom).Int32() = 1
}

func chunkRefs(t *Thread, chunk layout.Ref) layout.Ref {
	return *t.Mem.Field(chunk, class.InjectedOffset).Ref()
}

func frozenIn(t *Thread, chunk layout.Ref) stack.Frozen {
	refs := t.Mem.Refs(chunkRefs(t, chunk))
	return stack.Frozen{Words: t.Mem.Longs(refs[0]), Refs: refs[1:]}
}

// thaw runs the newest continuation on from where it was frozen, unless it must wait longer for a monitor.
func (c *Carrier) thaw(chunk layout.Ref) {
	t := c.t
	frozen, b := frozenIn(t, chunk), t.Block
	start, note := frozen.Place(stack.Below(b.Anchor)), frozen.Note()
	// It may have yielded at the very limit of a stack on which it started a little higher.
	if start < b.StackLimit-layout.StackRedZone/3 {
		t.ThrowStackOverflow()
		return
	}
	var waiter *thread.Waiter
	notified := false
	if note.Waiter != 0 {
		waiter = t.World.Waiters.ByID(note.Waiter)
		notified = note.Native != 0 && t.EndWait(waiter)
		if !t.Contend(waiter) {
			c.virtualState().Store(virtualBlocking)
			return
		}
	}
	*t.Mem.Field(chunk, knownVirtual(t).chunkBottom).Int32() = 0
	entry := t.VM.Walker.Thaw(t.Thread, frozen, start)
	inCall := waiter == nil || note.Native != 0 // of doYield or wait0, and not at a monitorenter
	t.Upcalls++
	if waiter != nil {
		c.endMonitorWait(waiter, note.Native, notified)
	}
	t.VM.Resume(t, entry, inCall, pick(waiter == nil, layout.Int, layout.Void))
	t.Upcalls--
}
