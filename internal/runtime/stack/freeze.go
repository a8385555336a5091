package stack

import (
	"unsafe"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/thread"
)

// A continuation that yields is frozen: its frames, from the newest down to the one that marks its call from Go,
// move to the heap with its locks. To go on it is thawed, at any address of any thread's stack.
//
// Freezing has two steps. Scan walks the frames and lists the fixups: each place that holds a reference or an address
// within the stack. The caller then finds two arrays of the right size, and Store fills them:
//
//	long[]     a frozenHeader, the bytes of the frames, the fixups
//	Object[]   the references in the order of their fixups, then what keeps the frames' code and classes alive
//
// Thawing copies the bytes back and applies the fixups in one pass, with no walk. For example, an interpreted frame
// with a reference in local 0 has two: a fixFrame moves its Caller, Locals and SP by the distance that the frames
// have moved, and a fixRef stores the first element of the Object[] in the local.
//
// The invariants:
//   - Both arrays are ordinary ones, so the collector knows nothing about frozen frames. The references among the
//     bytes go stale, and nothing reads them.
//   - There is no safepoint between Scan and Store, since the freezer holds raw references.
//   - Code with a frozen frame is not freed: see Leases. If it is invalidated, the frame is marked for
//     deoptimization as it thaws.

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

const (
	headerSize = int(unsafe.Sizeof(frozenHeader{}))
	fixupSize  = int(unsafe.Sizeof(fixup(0)))
)

// MaxFrozen bounds the bytes of frames that a fixup can reach.
const MaxFrozen = 1 << 30

// A fixup has its kind in the low three bits. The rest is twice its offset in the frames, which is a multiple of 4.
type fixup uint32

// The kinds of fixup.
const (
	fixFrame      fixup = iota // a layout.Frame, whose addresses are to be moved
	fixLink                    // the anchor that StubCall keeps, which is to be moved
	fixMarked                  // the stack pointer of a compiled frame that is marked for deoptimization
	fixRef                     // a slot that takes the next reference
	fixWideRef                 // a slot that takes the address of the next reference's object
	fixLock                    // no place: the next reference goes on the lock stack
	fixNestedLock              // the same, as a nested entry
	fixKindMask   = 7
)

func (f fixup) kind() fixup { return f & fixKindMask }

// lockEntry returns the entry that a fixLock or a fixNestedLock stands for.
func (f fixup) lockEntry(object layout.Ref) layout.LockEntry {
	return layout.LockEntry{Object: object, Nested: uint32(f.kind() - fixLock)}
}

func (f fixup) offset() layout.Addr { return layout.Addr(f&^fixKindMask) >> 1 }

// Freezer freezes the frames of one thread, and remembers what it has learnt about their methods.
type Freezer struct {
	walker     Walker // its own, for the sake of the reference maps
	leases     *Leases
	newRefs    func(refs ...layout.Ref) layout.Ref
	generation uint32
	sites      map[layout.Addr]*frozenSite // by return address or instruction word
	recent     [256]*frozenSite            // a direct-mapped cache of sites

	// What Scan has found.
	header frozenHeader
	fixups []fixup
	refs   []layout.Ref // for the fixups
	keeps  []layout.Ref // only to be kept alive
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
	return &Freezer{
		walker:  Walker{Mem: w.Mem, Classes: w.Classes, Code: w.Code},
		leases:  &w.Leases,
		newRefs: newRefs,
		sites:   map[layout.Addr]*frozenSite{},
	}
}

// Scan looks at the caller's own frames from top on, and at its locks. It returns the lengths of the
// arrays that Store then needs, and the anchor of the frame that marks the call from Go.
func (z *Freezer) Scan(
	t *thread.Thread, top layout.Anchor, locks []layout.LockEntry,
) (words, refs int, entry layout.Anchor) {
	if z.generation != z.leases.generation {
		z.forgetSites()
	}
	origin := lowest(top)
	z.header = frozenHeader{origin: origin, top: uint32(layout.Addr(top) - origin), generation: z.generation}
	z.fixups, z.refs, z.keeps = z.fixups[:0], z.refs[:0], z.keeps[:0]
	entry = z.scanFrames(top, t.Swapped)
	for _, lock := range locks {
		z.addRef(fixLock+fixup(lock.Nested), origin, lock.Object)
	}
	z.header.size = uint32(entry.Addr() - origin)
	z.header.fixups = uint32(len(z.fixups))
	bytes := headerSize + int(z.header.size) + fixupSize*len(z.fixups)
	return (bytes + 7) / 8, len(z.refs) + len(z.keeps), entry
}

// forgetSites drops what is known by address, since code or bytecode may have been freed.
func (z *Freezer) forgetSites() {
	z.generation = z.leases.generation
	z.walker.refMaps = nil
	clear(z.recent[:])
	clear(z.sites)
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
func (z *Freezer) scanFrames(anchor layout.Anchor, swapped swappedReturns) layout.Anchor {
	for {
		at := anchor.Addr()
		if anchor.Kind() == layout.AnchorInterpreted {
			f := at.Frame()
			if f.MarksGoCall() {
				return anchor
			}
			z.scanInterpreted(f, z.site(Physical{Anchor: anchor}, f.PC))
			anchor = f.Caller
			continue
		}
		pc := *returnAddress(at)
		site := *z.recentSite(pc) // spares most frames the search for their code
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
	if p.Code == nil {
		return z.newInterpretedSite(p.Anchor.Addr().Frame())
	}
	site := &frozenSite{pc: pc, code: p.Code, lease: z.leases.of(p.Code)}
	for at := range p.Site().Refs {
		distance := int32(p.Place(at) - p.Anchor.Addr())
		if at.Wide {
			site.wide = append(site.wide, distance)
		} else {
			site.refs = append(site.refs, distance)
		}
	}
	return site
}

func (z *Freezer) newInterpretedSite(f *layout.Frame) *frozenSite {
	site := &frozenSite{pc: f.PC}
	z.walker.visitInterpreted(f, 0, func(slot *layout.Ref) {
		site.refs = append(site.refs, int32(layout.AddrOf(slot)-layout.AddrOf(f)))
	})
	mem := z.walker.Mem
	if c := mem.Class(mem.Method(f.Method).Class); c.Flags&layout.ClassUnloadable != 0 {
		site.mirror = c.Mirror
	}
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
			if sp := origin + f.offset(); f.kind() == fixMarked {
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
