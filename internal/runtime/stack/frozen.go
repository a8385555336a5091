package stack

import (
	"unsafe"

	"github.com/moka/moka/internal/runtime/layout"
)

// A continuation that yields is frozen: its frames move to the heap with its locks. To go on, on any thread's stack, it
// thaws only its newest frames. Under them it puts a return barrier, which thaws more when they have returned. The
// next yield freezes just the frames that are on the stack, on top of those that never left the heap. So a switch
// takes time for the frames that have run, whatever the depth.
//
// The frames hang from a base, the frame that marks their call from Go. Frozen ones are kept in two arrays:
//
//	long[]     a frozenHeader, free room, and the bytes of the frames. The array's end stands for the base
//	Object[]   the long[], the references of each frame with the oldest frame first, the locks, and free room
//
// A frame's site says which of its slots hold references, and so how many it has in the Object[]. One more keeps its
// code or its class alive. For example, a has called b, which has called c, and only c has thawed:
//
//	        the stack                          long[]              Object[]
//	high    the base                           the array's end     a's references
//	        unused                             a                   b's references
//	        unused, but for the barrier        b
//	low     c
//
// The barrier stands in for the newest frozen frame, at that frame's own anchor, and makes a return to it end a call
// from Go. For an interpreted frame it is a frame that marks such a call. For a compiled one it is what StubCall would
// have left there, had the base made the call. With nothing frozen, the barrier is the base itself.
//
// The invariants:
//   - A frame is on the stack or frozen, never both, and the frozen ones are the oldest.
//   - A frame always thaws at the same distance from the base. So the frozen frames count towards a stack overflow,
//     and a thawed frame refers to the barrier just as it will to its caller: it may be deoptimized, or be replaced by
//     OSR code, without knowing of it.
//   - A walk of the stack steps from the barrier to the base's caller. That is all that the collector and the sweeper
//     need. Whoever wants every activation asks WalkFrozen for those between.
//   - Both arrays are ordinary ones, so the collector knows nothing about frozen frames. The references among the
//     bytes go stale, and nothing reads them. The addresses among them are distances from the base. The free room
//     of the Object[] is null.
//   - There is no safepoint between Scan and Store, or within a thaw, since both hold raw references.
//   - Locks freeze and thaw all at once. A running thread has those of its frozen frames on its lock stack too.
//   - Code with a frozen frame is not freed: see Leases. If it is invalidated, or the frame was marked when it froze,
//     the frame is marked for deoptimization as it thaws.

type frozenHeader struct {
	top   int32  // the anchor of the newest frame, less the base
	size  uint32 // the bytes of the frames
	refs  uint32 // the elements that the frames take
	locks uint32 // the elements that the locks take: the object of each, and a null after it if it is nested
	note  Note
}

// Note is what the runtime keeps with frozen frames.
type Note struct {
	Native layout.Offset // the native method that the newest frame has called, if any
	Waiter uint32        // for a monitor, if any
}

const headerWords = int(unsafe.Sizeof(frozenHeader{}) / 8)

// MaxFrozen bounds the bytes of a continuation's frames.
const MaxFrozen = 1 << 30

// atBase is the anchor of the base, less the base.
const atBase = layout.AnchorInterpreted

// frozenMark is set in the return address of a frozen frame that is marked for deoptimization.
const frozenMark layout.Addr = 1 << 63

// Frozen is a view of the two arrays of frozen frames. It is valid until the next safepoint.
// The zero Frozen has no frames, and no room for any. It holds addresses, since slices would not stay in registers.
type Frozen struct {
	start, end    layout.Addr // of the longs; the end stands for the base
	refs, refsEnd layout.Addr
}

// View returns the view of a store: an Object[] whose first element is the long[], and whose others are references.
func View(mem layout.Memory, store layout.Ref) Frozen {
	firstLong, firstRef := layout.Addr(layout.ArrayBase(layout.Long)), layout.Addr(layout.ArrayBase(layout.Reference))
	refs := mem.Object(store)
	longs := mem.Object(*(refs + firstRef).Ref())
	return Frozen{
		start:   longs + firstLong,
		end:     longs + firstLong + 8*layout.Addr(*(longs + layout.LengthOffset).Uint32()),
		refs:    refs + firstRef + layout.RefSize,
		refsEnd: refs + firstRef + layout.RefSize*layout.Addr(*(refs + layout.LengthOffset).Uint32()),
	}
}

// Lengths are those of the two arrays. Refs leaves out the element that holds the long[].
type Lengths struct{ Words, Refs int }

// Lengths returns the lengths that the arrays have.
func (f Frozen) Lengths() Lengths {
	return Lengths{int((f.end - f.start) / 8), int((f.refsEnd - f.refs) / layout.RefSize)}
}

func (f Frozen) header() *frozenHeader { return (*frozenHeader)(f.start.Pointer()) }

// refsTop returns the address past the frames' references, where the locks begin.
func (f Frozen) refsTop() layout.Addr { return f.refs + layout.RefSize*layout.Addr(f.header().refs) }

// Note returns what was stored with the frames.
func (f Frozen) Note() Note { return f.header().note }

// Size returns the bytes that the frames take below the base.
func (f Frozen) Size() layout.Addr {
	if f.start == 0 {
		return 0
	}
	return layout.Addr(f.header().size)
}

// MoveTo moves the frames of a running continuation to new arrays that are long enough. The caller marks the cards.
func (f Frozen) MoveTo(to Frozen) {
	size := f.Size()
	if size == 0 {
		return
	}
	*to.header() = *f.header()
	copy((to.end - size).Bytes(int(size)), (f.end - size).Bytes(int(size)))
	count := int(f.header().refs)
	layout.CopyRefs(layout.Slice[layout.Ref](to.refs, count), layout.Slice[layout.Ref](f.refs, count))
}

// Locks yields the locks of a continuation that has yielded, the oldest first.
func (f Frozen) Locks(yield func(layout.LockEntry) bool) {
	for rest := layout.Slice[layout.Ref](f.refsTop(), int(f.header().locks)); len(rest) > 0; {
		lock := layout.LockEntry{Object: rest[0]}
		if len(rest) > 1 && rest[1] == 0 {
			lock.Nested = 1
		}
		if !yield(lock) {
			return
		}
		rest = rest[1+lock.Nested:]
	}
}

// WalkFrozen yields the frozen frames where they lie, the newest first, and reports whether yield wanted them all.
// Only their methods and their positions mean anything, and yield must not reach a safepoint.
func (w *Walker) WalkFrozen(f Frozen, yield func(Physical) bool) bool {
	if f.Size() == 0 {
		return true
	}
	end := layout.Anchor(f.end)
	for anchor := end + layout.Anchor(f.header().top); anchor != end+atBase; {
		p := Physical{Anchor: anchor}
		switch at := anchor.Addr(); {
		case anchor.Kind() == layout.AnchorInterpreted:
			anchor = end + p.Caller()
		case *returnAddress(at) == w.Mem.Stub(layout.StubReturned):
			anchor = end + *stubCaller(at)
			continue
		default:
			p = w.compiledAt(anchor, *returnAddress(at)&^frozenMark)
			anchor = p.Caller()
		}
		if !yield(p) {
			return false
		}
	}
	return true
}

// AlignBase prepares the frame of the native method that runs a continuation, and returns the continuation's base.
// That is where a call from Go puts its mark, and it is aligned the same on every stack, as compiled frames need.
func AlignBase(native *layout.Frame) layout.Addr {
	base := (native.SP - layout.FrameSize) &^ 15
	native.SP = base + layout.FrameSize
	return base
}

// lowest returns the lowest address that matters to the frame at anchor.
func lowest(anchor layout.Anchor) layout.Addr {
	switch anchor.Kind() {
	case layout.AnchorInterpreted:
		return anchor.Addr().Frame().SP
	case layout.AnchorSaved:
		return anchor.Addr() - layout.SavedRegsDistance
	}
	return anchor.Addr() - 8
}

// moveFrame adds a distance to the addresses in an interpreted frame.
func moveFrame(f *layout.Frame, distance layout.Addr) {
	f.Caller += layout.Anchor(distance)
	f.Locals += distance
	f.SP += distance
}

// returnToGo makes a return to the compiled frame with the stack pointer sp end the call from Go that entry marks,
// as if StubCall had made the call.
func returnToGo(mem layout.Memory, sp layout.Addr, entry layout.Anchor) {
	*returnAddress(sp) = mem.Stub(layout.StubReturned)
	*stubCaller(sp) = entry
}

// copyStack copies the bytes from start to end to a place that lies a distance away. Most frames are so small that
// a call of copy would cost more than this loop, which is inlined.
func copyStack(start, end, distance layout.Addr) {
	for at := start; at < end; at += 8 {
		*(at + distance).Value() = *at.Value()
	}
}
