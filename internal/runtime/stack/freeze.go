package stack

import (
	"unsafe"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/thread"
)

// A continuation that yields is frozen: its frames, from the newest down to the one that marks its call from Go,
// move to the heap with its locks. They become two ordinary arrays, so the collector knows nothing about them.
// One holds the references. The other holds a header, the bytes of the frames, and a list of fixups,
// by which they thaw at any address of any stack without being walked.

type frozenHeader struct {
	origin     layout.Addr // where the frames began
	size       uint32      // of the frames, in bytes
	top        uint32      // the anchor of the newest, less origin
	fixups     uint32
	generation uint32 // of the leases
	note       Note
}

// Note is what the runtime keeps with frozen frames.
type Note struct {
	Native layout.Offset // the native method that the newest frame has called, if any
	Waiter uint32        // for a monitor, if any
}

const headerSize = int(unsafe.Sizeof(frozenHeader{}))

// MaxFrozen bounds the bytes of frames that a fixup can reach.
const MaxFrozen = 1 << 30

// A fixup is an offset into the frames, doubled, and one of these in its low bits.
type fixup uint32

const (
	fixFrame      fixup = iota // a layout.Frame has moved
	fixLink                    // and so has what an anchor names
	fixMarked                  // the compiled frame with this stack pointer is to be deoptimized
	fixRef                     // the next reference goes here
	fixWideRef                 // its address goes here
	fixLock                    // it goes on the lock stack
	fixNestedLock              // again
	fixKindMask   = 7
)

func (f fixup) offset() layout.Addr { return layout.Addr(f&^fixKindMask) >> 1 }

// Freezer freezes the frames of one thread, and remembers what it has learnt about their methods.
type Freezer struct {
	walker     Walker // its own, for the sake of the reference maps
	leases     *Leases
	newRefs    func(refs ...layout.Ref) layout.Ref
	generation uint32
	sites      map[layout.Addr]*frozenSite // by return address or instruction word
	recent     [256]*frozenSite

	// What Scan has found.
	header      frozenHeader
	fixups      []fixup
	refs, keeps []layout.Ref // for the fixups; and only to be kept alive
}

// A frozenSite is what all frames that are stopped at one place have in common.
type frozenSite struct {
	pc         layout.Addr
	refs, wide []int32 // the slots with references, by their distance from the frame's anchor
	code       *codecache.Code
	lease      *lease      // of that code
	mirror     layout.Cell // of an interpreted method's class, if that can be unloaded
}

// NewFreezer returns a freezer. It makes arrays with newRefs, which must not move objects.
func (w *Walker) NewFreezer(newRefs func(refs ...layout.Ref) layout.Ref) *Freezer {
	return &Freezer{walker: Walker{Mem: w.Mem, Classes: w.Classes, Code: w.Code}, leases: &w.Leases, newRefs: newRefs, sites: map[layout.Addr]*frozenSite{}}
}

// Scan looks at the caller's own frames from top on, and at its locks. It returns the lengths of the
// arrays that Store then needs, and the anchor of the frame that marks the call from Go.
func (z *Freezer) Scan(t *thread.Thread, top layout.Anchor, locks []layout.LockEntry) (words, refs int, entry layout.Anchor) {
	if z.generation != z.leases.generation {
		z.generation, z.walker.refMaps, z.recent = z.leases.generation, nil, [len(z.recent)]*frozenSite{}
		clear(z.sites)
	}
	origin := lowest(top)
	z.header = frozenHeader{origin: origin, top: uint32(layout.Addr(top) - origin), generation: z.generation}
	z.fixups, z.refs, z.keeps = z.fixups[:0], z.refs[:0], z.keeps[:0]
	entry = z.scanFrames(top, t.Swapped)
	for _, lock := range locks {
		z.addRef(fixLock+fixup(lock.Nested), origin, lock.Object)
	}
	z.header.size, z.header.fixups = uint32(entry.Addr()-origin), uint32(len(z.fixups))
	return (headerSize + int(z.header.size) + 4*len(z.fixups) + 7) / 8, len(z.refs) + len(z.keeps), entry
}

// lowest returns the lowest address that matters to the newest frame.
func lowest(top layout.Anchor) layout.Addr {
	switch top.Kind() {
	case layout.AnchorInterpreted:
		return top.Addr().Frame().SP
	case layout.AnchorSaved:
		return top.Addr() - layout.SavedRegsDistance
	}
	return top.Addr() - 8
}

func (z *Freezer) add(kind fixup, at layout.Addr) {
	z.fixups = append(z.fixups, fixup(at-z.header.origin)<<1|kind)
}

func (z *Freezer) addRef(kind fixup, at layout.Addr, r layout.Ref) {
	if r != 0 {
		z.add(kind, at)
		z.refs = append(z.refs, r)
	}
}

func (z *Freezer) keep(r layout.Ref) {
	if n := len(z.keeps); n == 0 || z.keeps[n-1] != r {
		z.keeps = append(z.keeps, r)
	}
}

// scanFrames returns the frame that marks the call from Go.
func (z *Freezer) scanFrames(anchor layout.Anchor, swapped map[layout.Addr]layout.Addr) layout.Anchor {
	for {
		at := anchor.Addr()
		if anchor.Kind() == layout.AnchorInterpreted {
			f := at.Frame()
			if f.Method == 0 {
				return anchor
			}
			z.scanInterpreted(f, z.site(Physical{Anchor: anchor}, f.PC))
			anchor = f.Caller
			continue
		}
		pc := *(at - 8).Addr()
		site := *z.recentSite(pc)
		if site == nil || site.pc != pc {
			p := z.walker.frameAt(anchor, swapped)
			if p.Code == nil { // StubCall lies between
				z.add(fixLink, at)
				anchor = p.Anchor
				continue
			}
			site = z.site(p, p.PC)
			if p.PC != pc {
				z.add(fixMarked, at)
			}
		}
		z.scanCompiled(at, site)
		anchor = layout.Anchor(at+layout.Addr(site.code.FrameSize)) | layout.AnchorCall
	}
}

func (z *Freezer) scanInterpreted(f *layout.Frame, site *frozenSite) {
	at := layout.AddrOf(f)
	z.add(fixFrame, at)
	for _, distance := range site.refs {
		if slot := at + layout.Addr(distance); slot >= f.SP {
			z.addRef(fixRef, slot, *slot.Ref())
		}
	}
	if site.mirror != 0 {
		z.keep(*z.walker.Mem.Cell(site.mirror))
	}
}

func (z *Freezer) scanCompiled(sp layout.Addr, site *frozenSite) {
	for _, distance := range site.refs {
		slot := sp + layout.Addr(distance)
		z.addRef(fixRef, slot, *slot.Ref())
	}
	for _, distance := range site.wide {
		slot := sp + layout.Addr(distance)
		z.addRef(fixWideRef, slot, z.walker.Mem.RefAt(*slot.Addr()))
	}
	if site.lease.object.Load() == 0 {
		site.lease.object.CompareAndSwap(0, uint32(z.newLease(site.code)))
	}
	z.keep(layout.Ref(site.lease.object.Load()))
}

func (z *Freezer) recentSite(pc layout.Addr) **frozenSite { return &z.recent[uint8(pc^pc>>8)] }

func (z *Freezer) site(p Physical, pc layout.Addr) *frozenSite {
	recent := z.recentSite(pc)
	if *recent == nil || (*recent).pc != pc {
		*recent = z.sites[pc]
		if *recent == nil {
			*recent = z.newSite(p, pc)
			z.sites[pc] = *recent
		}
	}
	return *recent
}

func (z *Freezer) newSite(p Physical, pc layout.Addr) *frozenSite {
	mem, base, site := z.walker.Mem, p.Anchor.Addr(), &frozenSite{pc: pc, code: p.Code}
	if p.Code == nil {
		z.walker.visitInterpreted(base.Frame(), 0, func(slot *layout.Ref) { site.refs = append(site.refs, int32(layout.AddrOf(slot)-base)) })
		if c := mem.Class(mem.Method(base.Frame().Method).Class); c.Flags&layout.ClassUnloadable != 0 {
			site.mirror = c.Mirror
		}
		return site
	}
	for at := range p.Site().Refs {
		if distance := int32(p.Place(at) - base); at.Wide {
			site.wide = append(site.wide, distance)
		} else {
			site.refs = append(site.refs, distance)
		}
	}
	site.lease = z.leases.of(p.Code)
	return site
}

func (z *Freezer) newLease(code *codecache.Code) layout.Ref {
	mirrors := make([]layout.Ref, len(code.Uses))
	for i, cell := range code.Uses {
		mirrors[i] = *z.walker.Mem.Cell(cell)
	}
	return z.newRefs(mirrors...)
}

// Store puts what Scan has found, with no safepoint since, into arrays that are long enough.
// The frames must then be left. The caller marks the cards.
func (z *Freezer) Store(t *thread.Thread, into Frozen, note Note) {
	origin := z.header.origin
	if len(t.Swapped) > 0 {
		for _, f := range z.fixups {
			if sp := origin + f.offset(); f&fixKindMask == fixMarked {
				Unmark(t, sp)
			}
		}
	}
	z.header.note = note
	*into.header() = z.header
	copy(into.frames(), origin.Bytes(int(z.header.size)))
	copy(into.fixups(), z.fixups)
	layout.CopyRefs(into.Refs[:len(z.refs)], z.refs)
	layout.CopyRefs(into.Refs[len(z.refs):][:len(z.keeps)], z.keeps)
}
