package rt

import (
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/stack"
	"github.com/moka/moka/internal/runtime/thread"
)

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
	t.MarkCards(t.Mem.Element(chunkRefs(t, chunk), layout.Reference, 1), layout.RefSize*len(frozen.Refs))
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
	b := t.Block
	frozen := frozenIn(t, chunk)
	note := frozen.Note()
	start := frozen.Place(stack.Below(b.Anchor))
	// It may have yielded at the very limit of a stack on which it started a little higher.
	if start < b.StackLimit-layout.StackRedZone/3 {
		t.ThrowStackOverflow()
		return
	}
	var waiter *thread.Waiter
	notified := false
	if note.Waiter != 0 {
		waiter = t.World.Waiters.ByID(note.Waiter)
		if inWait := note.Native != 0; inWait {
			notified = t.EndWait(waiter)
		}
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
