package stack

import (
	"math"
	"runtime"

	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/thread"
)

// Thawing copies the newest frozen frames to their places under the base, gives each its references, and puts the
// barrier in the place of the next. See frozen.go for the invariants.

// Mount gives the caller's thread the locks of a continuation that has yielded, and up to count of its frames, which
// become the newest. The thread's anchor is the frame that AlignBase has prepared.
func (z *Freezer) Mount(t *thread.Thread, f Frozen, base layout.Addr, count int) {
	markCall(base, t.Block.Anchor)
	if f.header().locks != 0 {
		thawLocks(t, f)
	}
	z.thaw(t, f, base, count)
}

func thawLocks(t *thread.Thread, f Frozen) {
	for lock := range f.Locks {
		t.PushLock(lock)
	}
	h := f.header()
	clearRefs(f.refsTop(), f.refsTop()+layout.RefSize*layout.Addr(h.locks))
	h.locks = 0
}

// PassBarrier thaws up to count more frames, once all the others have returned or thrown to the barrier. The newest
// is still in its call. A result is on its operand stack if it is interpreted, and otherwise in the thread block.
func (z *Freezer) PassBarrier(t *thread.Thread, f Frozen, base layout.Addr, count int) {
	operands := t.Block.Anchor.Addr().Frame().SP
	z.thaw(t, f, base, count)
	if top := t.Block.Anchor; top.Kind() == layout.AnchorInterpreted {
		top.Addr().Frame().SP = operands
	}
}

func (z *Freezer) thaw(t *thread.Thread, f Frozen, base layout.Addr, count int) {
	h := f.header()
	t.Block.Anchor = layout.Anchor(base) + layout.Anchor(h.top)
	barrier, refs := z.restore(f, base, count)
	clearRefs(refs, f.refsTop())
	h.refs = uint32((refs - f.refs) / layout.RefSize)
	h.top = int32(barrier - layout.Anchor(base))
	switch at := barrier.Addr(); {
	case barrier.Kind() != layout.AnchorInterpreted:
		returnToGo(z.mem, at, layout.Anchor(base)+atBase)
		h.size = uint32(base - layout.AddrOf(returnAddress(at)))
	case at == base:
		h.size = 0
	default:
		caller, standIn := (at - base + f.end).Frame(), markCall(at, base.Frame().Caller)
		standIn.SP, standIn.Awaits = base+caller.SP, caller.Awaits
		h.size = uint32(-caller.SP)
	}
	for _, sp := range z.marked {
		Mark(t, sp, *returnAddress(sp))
	}
}

// clearRefs is clear for references that the collector may be reading, which clear may tear.
func clearRefs(start, end layout.Addr) {
	for at := start; at < end; at += layout.RefSize {
		*at.Ref() = 0
	}
}

// A cursor is how far thawing has come.
type cursor struct {
	anchor layout.Anchor // of the next frame, on the stack
	refs   layout.Addr   // past that frame's references
	count  int           // the frames that are still wanted
}

// restore copies up to count frames to their places under base, and leaves the arrays as they are. It lists the frames
// that must be marked. It returns the anchor of the next frame, and the address past that frame's references.
func (z *Freezer) restore(f Frozen, base layout.Addr, count int) (next layout.Anchor, refs layout.Addr) {
	z.sites.refresh()
	z.marked = z.marked[:0]
	c, distance := cursor{layout.Anchor(base) + layout.Anchor(f.header().top), f.refsTop(), count}, f.end-base
	if sp := c.anchor.Addr(); c.anchor.Kind() == layout.AnchorSaved {
		copyStack(sp-layout.SavedRegsDistance+distance, sp+distance, -distance)
	}
	for {
		c = z.restoreCompiled(c, distance)
		// StubCall thaws with its callee, so that the barrier always stands for a frame.
		sp := c.anchor.Addr()
		if c.anchor.Kind() == layout.AnchorCall && *returnAddress(sp + distance) == z.mem.Stub(layout.StubReturned) {
			c.anchor = layout.Anchor(base) + *stubCaller(sp + distance)
			returnToGo(z.mem, sp, c.anchor)
		}
		if c.count == 0 || c.anchor.Addr() == base {
			return c.anchor, c.refs
		}
		c = z.restoreOther(c, base, distance)
	}
}

// restoreCompiled restores compiled frames for as long as their sites are at hand and they need no mark.
// The frozen bytes lie a distance away. It makes no call, so that its state stays in registers.
func (z *Freezer) restoreCompiled(c cursor, distance layout.Addr) cursor {
	for ; c.count > 0 && c.anchor.Kind() != layout.AnchorInterpreted; c.count-- {
		sp := c.anchor.Addr()
		site := z.sites.recentAt(*returnAddress(sp + distance))
		if site == nil || site.invalidated {
			break
		}
		c.refs = site.restore(z.mem, sp, distance, c.refs)
		c.anchor = layout.Anchor(sp+site.frameSize) | layout.AnchorCall
	}
	return c
}

// restore fills the compiled frame with the stack pointer sp, and returns what is left of the references.
func (s *frozenSite) restore(mem layout.Memory, sp, distance, refs layout.Addr) layout.Addr {
	copyStack(sp-8+distance, sp-8+distance+s.frameSize, -distance)
	for _, slot := range s.refs {
		refs -= layout.RefSize
		*(sp + layout.Addr(slot)).Ref() = *refs.Ref()
	}
	for _, slot := range s.wide {
		refs -= layout.RefSize
		*(sp + layout.Addr(slot)).Addr() = mem.Object(*refs.Ref())
	}
	return refs - layout.RefSize // the lease
}

// restoreOther restores the frame at which restoreCompiled has stopped.
func (z *Freezer) restoreOther(c cursor, base, distance layout.Addr) cursor {
	at := c.anchor.Addr()
	if c.anchor.Kind() == layout.AnchorInterpreted {
		refs := z.restoreInterpreted(at, base, distance, c.refs)
		return cursor{at.Frame().Caller, refs, c.count - 1}
	}
	pc := *returnAddress(at + distance)
	site := z.sites.compiled(c.anchor, pc&^frozenMark)
	refs := site.restore(z.mem, at, distance, c.refs)
	if pc != site.pc || site.invalidated {
		*returnAddress(at) = site.pc
		z.marked = append(z.marked, at)
	}
	return cursor{layout.Anchor(at+site.frameSize) | layout.AnchorCall, refs, c.count - 1}
}

// restoreInterpreted fills the frame at an address, and returns what is left of the references.
func (z *Freezer) restoreInterpreted(at, base, distance, refs layout.Addr) layout.Addr {
	frozen, f, end := (at + distance).Frame(), at.Frame(), base+distance
	copyStack(end+frozen.SP, end+frozen.Locals+layout.SlotSize, -distance)
	moveFrame(f, base)
	site := z.sites.interpreted(f)
	for _, offset := range site.refs {
		if slot := at + layout.Addr(offset); slot >= f.SP {
			refs -= layout.RefSize
			*slot.Ref() = *refs.Ref()
		}
	}
	if site.mirror != 0 {
		refs -= layout.RefSize
	}
	return refs
}

// FindLocal is Walker.FindLocal for frozen frames, which it leaves frozen.
func (z *Freezer) FindLocal(f Frozen, local int, matches func(*class.Method) bool) layout.Ref {
	if f.Size() == 0 {
		return 0
	}
	room := make([]int64, (f.Size()+layout.FrameSize)/8)
	var pinner runtime.Pinner // the frames hold its address
	pinner.Pin(&room[0])
	defer pinner.Unpin()
	base := layout.AddrOf(&room[0]) + f.Size()
	end, _ := z.restore(f, base, math.MaxInt)
	return z.sites.walker.findLocal(layout.Anchor(base)+layout.Anchor(f.header().top), end, nil, local, matches)
}
