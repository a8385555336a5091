package rt

import (
	"iter"
	"slices"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/stack"
	"github.com/moka/moka/internal/runtime/thread"
)

// A jdk.internal.vm.Continuation runs as a call from Go, on the stack of the thread that carries it. To yield, its
// frames are frozen and that call returns. It is pinned while it is inside another call from Go.
//
// Its StackChunk has an injected reference to an Object array: the words of the frozen frames, and then their references.

// A mount is a running continuation.
type mount struct {
	anchor  layout.Anchor // the frame of Continuation.enterSpecial
	upcalls int           // the thread's, in the continuation's own frames
	locks   int           // the acquisitions that are not its own
	pins    int32         // of whatever ran before
	virtual bool          // it is a virtual thread's
}

func (m *mount) continuation() layout.Ref { return *m.anchor.Addr().Frame().Locals.Ref() }

func (t *Thread) scopeOf(m *mount) layout.Ref {
	return *t.Mem.Field(m.continuation(), t.virtualKnown().scope).Ref()
}

// The reasons for which a continuation cannot yield, as Continuation.pinnedReason takes them.
const (
	notPinned       = 0
	pinnedByRequest = 2
	pinnedByNative  = 3
)

// EnterContinuation is Continuation.enterSpecial: it runs a continuation until that yields or ends.
func (t *Thread) EnterContinuation(continuation layout.Ref, started, virtual bool) {
	b, known, locks := t.Block, t.virtualKnown(), len(t.Locks())
	if virtual && locks > 0 {
		t.HideLocks()
	}
	t.mounts = append(t.mounts, mount{b.Anchor, t.upcalls + 1, len(t.Locks()), b.Pins, virtual})
	b.Pins = 0
	defer t.endMount() // also if an abort drops the frames
	if started {
		t.thaw(*t.Mem.Field(continuation, known.tail).Ref())
	} else {
		t.Call(known.enter, layout.RefValue(continuation), 0)
	}
	for len(t.Locks()) > locks {
		t.UnlockTop()
	}
}

func (t *Thread) endMount() {
	last := len(t.mounts) - 1
	t.mounts, t.Block.Pins = t.mounts[:last], t.mounts[last].pins
}

// pinned returns why the newest continuation cannot yield.
func (t *Thread) pinned() int32 {
	switch m := &t.mounts[len(t.mounts)-1]; {
	case t.Block.Pins > 0:
		return pinnedByRequest
	case t.upcalls != m.upcalls || m.anchor.Addr()-t.Block.Anchor.Addr() > stack.MaxFrozen/2:
		return pinnedByNative
	}
	return notPinned
}

// PinnedWithin is Continuation.isPinned0: it returns why the continuations up to that of a scope cannot yield.
func (t *Thread) PinnedWithin(scope layout.Ref) int32 {
	pins, upcalls := t.Block.Pins, t.upcalls
	for _, m := range slices.Backward(t.mounts) {
		switch {
		case pins > 0:
			return pinnedByRequest
		case upcalls != m.upcalls:
			return pinnedByNative
		case t.scopeOf(&m) == scope:
			return notPinned
		}
		pins, upcalls = m.pins, m.upcalls-1
	}
	return notPinned
}

// Yield is Continuation.doYield. It returns why the continuation is pinned, if it is.
func (t *Thread) Yield() int32 {
	if len(t.mounts) == 0 {
		t.Throw(binding.IllegalStateException, "not in a continuation")
		return 0
	}
	if reason := t.pinned(); reason != notPinned {
		return reason
	}
	native := t.Block.Anchor.Addr().Frame()
	chunk, entry := t.prepareChunk(native.Caller)
	if t.hasOverdrawn() { // this is the last point at which the JDK expects an OutOfMemoryError
		kept := t.Handle(chunk)
		t.repay()
		if t.Failed() {
			*t.Mem.Field(kept.Ref(), class.InjectedOffset).Ref() = 0
			return 0
		}
		chunk, entry = t.prepareChunk(native.Caller)
	}
	t.fillChunk(chunk, stack.Note{})
	native.Caller = stack.Abandon(t.Mem, native.Caller, entry)
	return notPinned
}

// freeze ends the call of the newest continuation, which is to go on from the frame at top.
// It returns the anchor to leave in the thread.
func (t *Thread) freeze(top layout.Anchor, note stack.Note) layout.Anchor {
	chunk, entry := t.prepareChunk(top)
	t.fillChunk(chunk, note)
	return stack.Abandon(t.Mem, top, entry)
}

// ownLocks returns the acquisitions of the newest continuation.
func (t *Thread) ownLocks() []layout.LockEntry {
	locks := t.Locks()
	return locks[min(len(locks), t.mounts[len(t.mounts)-1].locks):]
}

// prepareChunk scans the newest continuation from top on, and gives it a chunk with room for what it has found.
// It also returns the frame that marks the call from Go.
func (t *Thread) prepareChunk(top layout.Anchor) (chunk layout.Ref, entry layout.Anchor) {
	mem, known := t.Mem, t.virtualKnown()
	if t.freezer == nil {
		t.freezer = t.VM.Walker.NewFreezer(func(refs ...layout.Ref) layout.Ref { return t.NewRefs(t.VM.Classes.Object, refs...) })
	}
	wordCount, refCount, entry := t.freezer.Scan(t.Thread, top, t.ownLocks())
	tail := mem.Field(t.mounts[len(t.mounts)-1].continuation(), known.tail)
	if *tail.Ref() == 0 {
		mem.StoreRef(tail, t.NewObject(known.chunk))
	}
	chunk = *tail.Ref()
	// The arrays of the last yield serve again, unless a thread that was deep once would keep too much.
	suits := func(array layout.Ref, length int) bool {
		return array != 0 && mem.Length(array) >= length && mem.Length(array) <= 4*length+32
	}
	refs := t.chunkRefs(chunk)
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
func (t *Thread) fillChunk(chunk layout.Ref, note stack.Note) {
	frozen := t.frozenIn(chunk)
	t.freezer.Store(t.Thread, frozen, note)
	t.MarkCards(t.Mem.Element(t.chunkRefs(chunk), layout.Reference, 1), 4*len(frozen.Refs))
	for range t.ownLocks() {
		t.PopLock()
	}
	*t.Mem.Field(chunk, t.virtualKnown().chunkBottom).Int32() = 1 // the JDK takes it for empty while this equals its sp
}

func (t *Thread) chunkRefs(chunk layout.Ref) layout.Ref {
	return *t.Mem.Field(chunk, class.InjectedOffset).Ref()
}

func (t *Thread) frozenIn(chunk layout.Ref) stack.Frozen {
	refs := t.Mem.Refs(t.chunkRefs(chunk))
	return stack.Frozen{Words: t.Mem.Longs(refs[0]), Refs: refs[1:]}
}

// thaw runs the newest continuation on from where it was frozen, unless it must wait longer for a monitor.
func (t *Thread) thaw(chunk layout.Ref) {
	frozen, b := t.frozenIn(chunk), t.Block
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
			t.virtualState().Store(virtualBlocking)
			return
		}
	}
	*t.Mem.Field(chunk, t.virtualKnown().chunkBottom).Int32() = 0
	entry := t.VM.Walker.Thaw(t.Thread, frozen, start)
	returns := waiter == nil || note.Native != 0
	t.upcalls++
	if waiter != nil {
		t.endMonitorWait(waiter, note.Native, notified)
	}
	t.VM.Resume(t, entry, returns, pick(waiter == nil, layout.Int, layout.Void))
	t.upcalls--
}

// Frames yields the frames of the current thread, which may be virtual: the newest first, inlined and hidden ones
// included. The thread is the caller's own, or the world is stopped.
func (t *Thread) Frames(yield func(stack.Frame) bool) {
	t.framesFrom(t.Block.Anchor, t.mounts, yield)
}

// FramesWithin is Frames, but ends with the newest continuation of a scope, if there is one.
// The sequence stays the same for as long as the newest frame lasts.
func (t *Thread) FramesWithin(scope layout.Ref) iter.Seq[stack.Frame] {
	from, mounts := t.Block.Anchor, t.mounts
	for i, m := range slices.Backward(mounts) {
		if t.scopeOf(&m) == scope {
			mounts = slices.Clone(mounts[i:])
			mounts[0].virtual = true // which ends the frames
			break
		}
	}
	return func(yield func(stack.Frame) bool) { t.framesFrom(from, mounts, yield) }
}

// PlatformFrames is Frames for the thread itself, whichever virtual thread it carries.
func (t *Thread) PlatformFrames(yield func(stack.Frame) bool) {
	if i := t.virtualMount(); i >= 0 {
		t.framesFrom(t.mounts[i].anchor.Addr().Frame().Caller, t.mounts[:i], yield)
	} else {
		t.Frames(yield)
	}
}

// framesFrom leaves out the frames of enterSpecial, and ends with the oldest frame of a virtual thread.
func (t *Thread) framesFrom(from layout.Anchor, mounts []mount, yield func(stack.Frame) bool) {
	for _, m := range slices.Backward(mounts) {
		if !t.VM.Walker.Frames(t.Thread, from, m.anchor, yield) || m.virtual {
			return
		}
		from = m.anchor.Addr().Frame().Caller
	}
	t.VM.Walker.Frames(t.Thread, from, 0, yield)
}

// FrozenFrames returns the frames and the acquisitions of a continuation that has yielded and cannot go on meanwhile,
// and the object whose monitor it waits for, if any.
func (t *Thread) FrozenFrames(continuation layout.Ref) (frames []stack.Frame, locks []layout.LockEntry, awaited layout.Ref) {
	known := t.virtualKnown()
	chunk := *t.Mem.Field(continuation, known.tail).Ref()
	if chunk == 0 || *t.Mem.Field(chunk, known.chunkBottom).Int32() == 0 {
		return nil, nil, 0
	}
	frozen := t.frozenIn(chunk)
	if id := frozen.Note().Waiter; id != 0 {
		awaited = t.World.Waiters.ByID(id).Object()
	}
	frames, locks = t.VM.Walker.Describe(frozen)
	return frames, locks, awaited
}
