package stack

import (
	"slices"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/thread"
)

// Freezing has two steps. Scan walks the frames up to the barrier, and lists their references and the places that hold
// an address within the stack. The caller then finds two arrays that are long enough, and Store adds the frames to
// them. See frozen.go for the invariants.

// Freezer freezes and thaws the frames of one thread, and remembers what it has learnt about their methods.
type Freezer struct {
	mem     layout.Memory
	sites   siteCache
	newRefs func(refs ...layout.Ref) layout.Ref

	// What Scan has found.
	refs     []layout.Ref    // in the order in which they thaw
	lockRefs []layout.Ref    // as they are stored
	links    []layout.Anchor // the interpreted frames, the stack pointers of StubCall, and the frames that are marked

	marked []layout.Addr // the stack pointers of the frames that restore has found to need a mark
}

// NewFreezer returns a freezer. It makes arrays with newRefs, which must not move objects.
func (w *Walker) NewFreezer(newRefs func(refs ...layout.Ref) layout.Ref) *Freezer {
	z := &Freezer{mem: w.Mem, newRefs: newRefs}
	z.sites.walker = Walker{Mem: w.Mem, Classes: w.Classes, Code: w.Code}
	z.sites.leases = &w.Leases
	z.sites.all = map[layout.Addr]*frozenSite{}
	return z
}

// Scan looks at the caller's own frames, from top up to those that are still frozen, and at its newest locks.
// It returns the lengths of the arrays that all of them need.
func (z *Freezer) Scan(t *thread.Thread, f Frozen, base layout.Addr, top layout.Anchor, locks int) Lengths {
	barrier, frozenRefs := layout.Anchor(base)+atBase, 0
	if f.Size() != 0 {
		barrier, frozenRefs = layout.Anchor(base)+layout.Anchor(f.header().top), int(f.header().refs)
	}
	z.refs, z.lockRefs, z.links = z.refs[:0], z.lockRefs[:0], z.links[:0]
	z.sites.refresh()
	for anchor := z.scanCompiled(top, barrier); anchor != barrier; {
		anchor = z.scanCompiled(z.scanOther(t, anchor), barrier)
	}
	if locks > 0 {
		z.scanLocks(t.Locks()[t.LockCount()-locks:])
	}
	return Lengths{headerWords + int((base-lowest(top))/8), frozenRefs + len(z.refs) + len(z.lockRefs)}
}

// scanCompiled scans compiled frames for as long as their sites and leases are at hand, and returns the anchor of the
// next frame. It makes no call, so that its state stays in registers.
func (z *Freezer) scanCompiled(anchor, barrier layout.Anchor) layout.Anchor {
	refs, n := z.refs[:cap(z.refs)], len(z.refs)
	for anchor != barrier && anchor.Kind() != layout.AnchorInterpreted {
		sp := anchor.Addr()
		site := z.sites.recentAt(*returnAddress(sp))
		if site == nil || n+site.elements > len(refs) {
			break
		}
		lease := layout.Ref(site.lease.object.Load())
		if lease == 0 {
			break
		}
		for _, slot := range site.refs {
			refs[n] = *(sp + layout.Addr(slot)).Ref()
			n++
		}
		for _, slot := range site.wide {
			refs[n] = z.mem.RefAt(*(sp + layout.Addr(slot)).Addr())
			n++
		}
		refs[n] = lease
		n++
		anchor = layout.Anchor(sp+site.frameSize) | layout.AnchorCall
	}
	z.refs = z.refs[:n]
	return anchor
}

// scanOther scans the frame at which scanCompiled has stopped, and returns the anchor of the next.
func (z *Freezer) scanOther(t *thread.Thread, anchor layout.Anchor) layout.Anchor {
	at := anchor.Addr()
	if anchor.Kind() == layout.AnchorInterpreted {
		z.links = append(z.links, anchor)
		z.scanInterpreted(at.Frame())
		return at.Frame().Caller
	}
	found := *returnAddress(at)
	pc := found
	switch found {
	case z.mem.Stub(layout.StubReturned):
		z.links = append(z.links, anchor)
		return *stubCaller(at)
	case z.mem.Stub(layout.StubDeoptimized):
		z.links = append(z.links, anchor)
		pc = t.Swapped[at]
	}
	site := z.sites.compiled(anchor, pc)
	if site.lease.object.Load() == 0 {
		z.makeLease(site)
	}
	z.refs = slices.Grow(z.refs, site.elements)
	*returnAddress(at) = pc // a mark would hide the site
	next := z.scanCompiled(anchor, layout.Anchor(at+site.frameSize)|layout.AnchorCall)
	*returnAddress(at) = found
	return next
}

func (z *Freezer) scanInterpreted(f *layout.Frame) {
	site := z.sites.interpreted(f)
	for _, distance := range site.refs {
		if slot := layout.AddrOf(f) + layout.Addr(distance); slot >= f.SP {
			z.refs = append(z.refs, *slot.Ref())
		}
	}
	if site.mirror != 0 {
		z.refs = append(z.refs, *z.mem.Cell(site.mirror))
	}
}

func (z *Freezer) scanLocks(locks []layout.LockEntry) {
	for _, lock := range locks {
		z.lockRefs = append(z.lockRefs, lock.Object)
		if lock.Nested != 0 {
			z.lockRefs = append(z.lockRefs, 0)
		}
	}
}

func (z *Freezer) makeLease(site *frozenSite) {
	mirrors := make([]layout.Ref, len(site.code.Uses))
	for i, cell := range site.code.Uses {
		mirrors[i] = *z.mem.Cell(cell)
	}
	site.lease.object.CompareAndSwap(0, uint32(z.newRefs(mirrors...)))
}

// Store adds what Scan has found, with no safepoint since, to the frames that are still frozen. The frames on the
// stack must then be abandoned. It returns the bytes of the Object[] that it has written, whose cards the caller marks.
func (z *Freezer) Store(
	t *thread.Thread, f Frozen, base layout.Addr, top layout.Anchor, note Note,
) (written layout.Addr, size int) {
	const loopedCopy = 128 // bytes, beyond which a call pays
	h, distance := f.header(), f.end-base
	start, end := lowest(top), base-layout.Addr(h.size)
	if barrier := layout.Anchor(base) + layout.Anchor(h.top); end != base && barrier.Kind() == layout.AnchorInterpreted {
		(barrier.Addr() + distance).Frame().Awaits = barrier.Addr().Frame().Awaits // which OSR in its callee sets
	}
	written = f.refsTop()
	at := written + layout.RefSize*layout.Addr(len(z.refs))
	layout.PublishFence() // a lease may be new
	for _, r := range z.refs {
		at -= layout.RefSize
		*at.Ref() = r
	}
	h.top, h.size = int32(top-layout.Anchor(base)), uint32(base-start)
	h.refs += uint32(len(z.refs))
	h.locks, h.note = uint32(len(z.lockRefs)), note
	size = layout.RefSize * (len(z.refs) + len(z.lockRefs))
	if end-start <= loopedCopy {
		copyStack(start, end, distance)
	} else {
		copy((start + distance).Bytes(int(end-start)), start.Bytes(int(end-start)))
	}
	if len(z.lockRefs) > 0 {
		layout.CopyRefs(layout.Slice[layout.Ref](f.refsTop(), len(z.lockRefs)), z.lockRefs)
	}
	if len(z.links) > 0 {
		z.storeLinks(t, base, distance)
	}
	return written, size
}

// storeLinks corrects the copy of the frames, which lies a distance away, for what holds only on this stack.
func (z *Freezer) storeLinks(t *thread.Thread, base, distance layout.Addr) {
	for _, link := range z.links {
		switch at := link.Addr(); {
		case link.Kind() == layout.AnchorInterpreted:
			moveFrame((at + distance).Frame(), -base)
		case *returnAddress(at) == z.mem.Stub(layout.StubReturned):
			*stubCaller(at + distance) -= layout.Anchor(base)
		default:
			Unmark(t, at)
			*returnAddress(at + distance) = *returnAddress(at) | frozenMark
		}
	}
}

// Abandon makes the frames from top on return at once to their base, when the Go code that runs for top is done.
// It returns the anchor that this code is to leave in the thread.
func Abandon(mem layout.Memory, top layout.Anchor, base layout.Addr) layout.Anchor {
	entry := layout.Anchor(base) + atBase
	base.Frame().Awaits = layout.Void
	if top.Kind() != layout.AnchorInterpreted {
		returnToGo(mem, top.Addr(), entry)
	}
	return entry
}
