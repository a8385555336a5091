package rt

import (
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/stack"
)

// A continuation's frozen frames are in its StackChunk, whose fields the VM uses for its own ends:
//
//	an injected reference   the store: the two arrays that stack.View takes, or null
//	bottom                  a chunkState
//	size                    the appetite: how many frames to thaw when the continuation goes on
//
// A return through the barrier costs as much as thawing and freezing several frames for nothing. So a continuation
// learns how far it returns between two yields: its appetite grows by a frame at each barrier, and shrinks by a
// fraction of one each time that it goes on. Within one run, each barrier thaws twice as many frames as the last.
const (
	wholeFrame      = 64 // the appetite for one frame
	firstAppetite   = 8 * wholeFrame
	largestAppetite = 32 * wholeFrame
	firstBarrier    = 4 // frames
	largestBarrier  = 128
)

// A chunkState says which frames are in a chunk.
type chunkState = int32

const (
	chunkEmpty   chunkState = iota // the JDK sees that by comparing bottom with sp, which stays zero
	chunkYielded                   // all of the continuation's
	chunkRunning                   // those that have yet to thaw
)

// A chunk is a view of a StackChunk. It is valid until the next safepoint.
type chunk struct {
	at    layout.Addr // of the null object, if the continuation has none
	known *virtualKnown
}

func chunkOf(mem layout.Memory, known *virtualKnown, continuation layout.Ref) chunk {
	return chunk{mem.Object(*mem.Field(continuation, known.tail).Ref()), known}
}

func (c chunk) exists(mem layout.Memory) bool { return c.at != mem.Object(0) }
func (c chunk) store() *layout.Ref            { return (c.at + class.InjectedOffset).Ref() }
func (c chunk) state() *chunkState            { return (c.at + layout.Addr(c.known.chunkBottom)).Int32() }
func (c chunk) appetite() *int32              { return (c.at + layout.Addr(c.known.chunkSize)).Int32() }

// frozenPart returns the frames of a continuation whose chunk is in the given state, and otherwise none.
func frozenPart(t *Thread, continuation layout.Ref, state chunkState) stack.Frozen {
	c := chunkOf(t.Mem, knownVirtual(t), continuation)
	if !c.exists(t.Mem) || *c.state() != state {
		return stack.Frozen{}
	}
	return stack.View(t.Mem, *c.store())
}

// view finds the chunk and the store of a running continuation, if it has them.
func (c *Carrier) view(m *mount) {
	m.viewedBefore = c.t.VM.collections.Load() + 1
	m.chunk = chunkOf(c.mem, c.known, m.continuation())
	if m.chunk.exists(c.mem) && *m.chunk.store() != 0 {
		m.frozen = stack.View(c.mem, *m.chunk.store())
	}
}

// freeze ends the call of the newest continuation, which is to go on from the frame at top. It returns the anchor to
// leave in the thread. If mayThrow is set, it may instead throw OutOfMemoryError and return top, with nothing changed.
func (c *Carrier) freeze(m *mount, top layout.Anchor, note stack.Note, mayThrow bool) layout.Anchor {
	t, mem := c.t, c.mem
	base := t.Thread
	if m.viewedBefore != t.VM.collections.Load()+1 {
		c.view(m)
	}
	into, frozen := m.chunk, m.frozen
	locks := base.LockCount() - m.locks
	needed, has := c.freezer.Scan(base, frozen, m.base, top, locks), frozen.Lengths()
	if !suits(has.Words, needed.Words) || !suits(has.Refs, needed.Refs) || t.Mutator.overdrawnBefore != 0 {
		if !c.makeRoom(m, top, frozen, needed, mayThrow) {
			return top
		}
		c.view(m)
		into, frozen = m.chunk, m.frozen
	}
	*into.state() = chunkYielded
	m.partlyFrozen = false
	t.MarkCards(c.freezer.Store(base, frozen, m.base, top, note))
	for range locks {
		base.PopLock()
	}
	return stack.Abandon(mem, top, m.base)
}

// suits reports whether an array of the last yield serves again. A thread that was deep once must not keep too much.
func suits(length, needed int) bool { return needed <= length && length <= 4*needed+32 }

// makeRoom gives a continuation a chunk whose store has the lengths that Scan has asked for, and reports whether it
// could. The old store stays until the new one is paid for, so the continuation can go on after an OutOfMemoryError.
func (c *Carrier) makeRoom(m *mount, top layout.Anchor, old stack.Frozen, needed stack.Lengths, mayThrow bool) bool {
	t, mem := c.t, c.mem
	into := chunkOf(mem, c.known, m.continuation())
	if !into.exists(mem) {
		mem.StoreRef(mem.Field(m.continuation(), c.known.tail), t.NewObject(c.known.chunk))
		into = chunkOf(mem, c.known, m.continuation())
		*into.appetite() = firstAppetite
	}
	store := *into.store()
	if lengths := c.nextLengths(old, needed); lengths != old.Lengths() {
		store = t.NewArray(c.known.objects, 1+lengths.Refs)
		t.SetElement(store, 0, t.NewArray(c.known.longs, lengths.Words))
	}
	if mayThrow && t.Mutator.hasOverdrawn() {
		kept := t.Handle(store)
		t.Mutator.repay()
		store = kept.Release()
		if t.Failed() {
			return false
		}
		into, old = chunkOf(mem, c.known, m.continuation()), c.stillFrozen(m)
		c.freezer.Scan(t.Thread, old, m.base, top, t.LockCount()-m.locks) // objects have moved; the lengths stay
	}
	if store != *into.store() {
		old.MoveTo(stack.View(mem, store))
		t.MarkCards(mem.Element(store, layout.Reference, 0), layout.RefSize*mem.Length(store))
		mem.StoreRef(layout.AddrOf(into.store()), store)
	}
	return true
}

// nextLengths returns the lengths that a store is to have.
func (c *Carrier) nextLengths(old stack.Frozen, needed stack.Lengths) stack.Lengths {
	const many = 4 << 10 // bytes of frames
	has := old.Lengths()
	if needed.Words <= has.Words && needed.Refs <= has.Refs && c.t.VM.heapFull.Load() {
		return has // no yield fails for the sake of shrinking
	}
	next := func(length, needed int) int {
		switch {
		case suits(length, needed):
			return length
		case old.Size() > many: // they have to move, which room to spare makes rare
			return needed + needed/4
		}
		return needed
	}
	return stack.Lengths{Words: next(has.Words, needed.Words), Refs: next(has.Refs, needed.Refs)}
}

// resume runs the newest continuation on from where it was frozen, unless it must wait longer for a monitor.
func (c *Carrier) resume(m *mount, continuation layout.Ref) {
	t := c.t
	b := c.block
	from := chunkOf(c.mem, c.known, continuation)
	frozen := stack.View(c.mem, *from.store())
	m.chunk, m.frozen, m.viewedBefore = from, frozen, t.VM.collections.Load()+1
	// It may have yielded at the very limit of a stack on which it started a little higher.
	if m.base-frozen.Size() < b.StackLimit-layout.StackRedZone/3 {
		t.ThrowStackOverflow()
		return
	}
	note, notified := frozen.Note(), false
	if note.Waiter != 0 {
		var acquired bool
		acquired, notified = c.contendAgain(note) // which must not poll, since frozen is a view
		if !acquired {
			return
		}
	}
	appetite := max(*from.appetite()-1, wholeFrame)
	*from.appetite() = appetite
	c.freezer.Mount(t.Thread, frozen, m.base, int(uint32(appetite)/wholeFrame))
	m.noteThaw()
	t.Upcalls++
	inCall, result := true, layout.Int // of doYield
	if note.Waiter != 0 {
		c.endMonitorWait(note, notified)
		inCall, result = note.Native != 0, layout.Void // of wait0, unless it is at a monitorenter
	}
	b.Result = layout.IntValue(notPinned)
	t.VM.Resume(t, inCall, result)
	if c.newest().partlyFrozen {
		c.passBarriers()
	}
	t.Upcalls--
	b.Anchor = c.newest().anchor
}

// passBarriers runs the newest continuation, which has come to its barrier, until it yields or ends.
func (c *Carrier) passBarriers() {
	t := c.t
	for count := firstBarrier; c.newest().partlyFrozen; count = min(2*count, largestBarrier) {
		m := c.newest()
		c.view(m)
		*m.chunk.appetite() = min(*m.chunk.appetite()+wholeFrame, largestAppetite)
		c.freezer.PassBarrier(t.Thread, m.frozen, m.base, count)
		m.noteThaw()
		if t.Abort.hasThrown() { // it has marked only the frames that were on the stack
			t.VM.Compiler.Aborting(t.Thread)
		}
		t.VM.Resume(t, true, layout.Void)
	}
}

// noteThaw records whether any frames are left in the chunk.
func (m *mount) noteThaw() {
	m.partlyFrozen = m.frozen.Size() != 0
	*m.chunk.state() = pick(m.partlyFrozen, chunkRunning, chunkEmpty)
}
