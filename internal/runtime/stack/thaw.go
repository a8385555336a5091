package stack

import (
	"runtime"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/thread"
)

// Frozen is a view of the two arrays of frozen frames. It is valid until the next safepoint.
type Frozen struct {
	Words []int64
	Refs  []layout.Ref
}

func (f Frozen) start() layout.Addr    { return layout.AddrOf(&f.Words[0]) }
func (f Frozen) header() *frozenHeader { return (*frozenHeader)(f.start().Pointer()) }
func (f Frozen) frames() []byte {
	return (f.start() + layout.Addr(headerSize)).Bytes(int(f.header().size))
}

func (f Frozen) fixups() []fixup {
	h := f.header()
	return layout.Slice[fixup](f.start()+layout.Addr(headerSize)+layout.Addr(h.size), int(h.fixups))
}

// Note returns what was stored with the frames.
func (f Frozen) Note() Note { return f.header().note }

// Place returns where the frames begin if they thaw below limit, with the frame that marks their call from Go.
func (f Frozen) Place(limit layout.Addr) layout.Addr {
	h := f.header()
	start := limit - layout.FrameSize - layout.Addr(h.size)
	return start - (start-h.origin)%16 // compiled frames keep their alignment
}

// copyTo moves the frames to start. It returns the anchor of the newest, and where the frame that marks the call from
// Go belongs. It leaves to threadFixup the fixups that change a thread: marks and locks.
func (f Frozen) copyTo(
	mem layout.Memory, start layout.Addr, threadFixup func(kind fixup, at layout.Addr, r layout.Ref),
) (top layout.Anchor, entry layout.Addr) {
	h := f.header()
	copy(start.Bytes(int(h.size)), f.frames())
	distance := start - h.origin
	nextRef := 0
	for _, fix := range f.fixups() {
		at := start + fix.offset()
		switch kind := fix.kind(); kind {
		case fixRef:
			*at.Ref() = f.Refs[nextRef]
			nextRef++
		case fixWideRef:
			*at.Addr() = mem.Object(f.Refs[nextRef])
			nextRef++
		case fixFrame:
			frame := at.Frame()
			frame.Caller += layout.Anchor(distance)
			frame.Locals += distance
			frame.SP += distance
		case fixLink:
			*at.Addr() += distance
		case fixMarked:
			threadFixup(kind, at, 0)
		case fixLock, fixNestedLock:
			threadFixup(kind, at, f.Refs[nextRef])
			nextRef++
		}
	}
	return layout.Anchor(start) + layout.Anchor(h.top), start + layout.Addr(h.size)
}

// Thaw makes the frames the newest of the caller's thread, from start on, and gives it their locks. The arrays are
// then empty. It returns the frame that marks their call from Go.
func (w *Walker) Thaw(t *thread.Thread, f Frozen, start layout.Addr) (entry *layout.Frame) {
	top, end := f.copyTo(w.Mem, start, func(kind fixup, at layout.Addr, r layout.Ref) {
		if kind == fixMarked {
			Mark(t, at, *returnAddress(at))
		} else {
			t.PushLock(kind.lockEntry(r))
		}
	})
	for i := len(f.Refs) - 1; i >= 0; i-- { // the collector may be reading them, and clear may tear one
		f.Refs[i] = 0
	}
	entry = MarkCall(t.Block, end)
	t.Block.Anchor = top
	if f.header().generation == w.Leases.generation {
		return entry
	}
	w.walk(top, entry.Caller, t.Swapped, func(p Physical) bool {
		if p.Code != nil && p.Code.State() == codecache.Invalidated {
			Mark(t, p.Anchor.Addr(), p.PC)
		}
		return true
	})
	return entry
}

// Describe returns the frozen activations, the newest first, and their locks, the oldest first.
func (w *Walker) Describe(f Frozen) (frames []Frame, locks []layout.LockEntry) {
	const slack = 16
	room := make([]byte, layout.Addr(f.header().size)+layout.FrameSize+slack)
	var pinner runtime.Pinner // the frames hold its address
	pinner.Pin(&room[0])
	defer pinner.Unpin()
	start := f.Place(layout.AddrOf(&room[0]) + layout.Addr(len(room)))
	top, entry := f.copyTo(w.Mem, start, func(kind fixup, _ layout.Addr, r layout.Ref) {
		if kind != fixMarked {
			locks = append(locks, kind.lockEntry(r))
		}
	})
	*entry.Frame() = layout.Frame{}
	if native := f.Note().Native; native != 0 {
		frames = append(frames, Frame{Method: w.Classes.MethodAt(native)})
	}
	w.frames(top, 0, nil, func(frame Frame) bool {
		frames = append(frames, frame)
		return true
	})
	return frames, locks
}

// Abandon makes the frames from top on return at once to entry, which marks their call from Go, when the Go code
// that runs for top is done. It returns the anchor that this code is to leave in the thread.
func Abandon(mem layout.Memory, top, entry layout.Anchor) layout.Anchor {
	entry.Addr().Frame().Awaits = layout.Void
	if sp := top.Addr(); top.Kind() != layout.AnchorInterpreted {
		*returnAddress(sp) = mem.Stub(layout.StubReturned) // as if StubCall had made the call
		*sp.Addr() = layout.Addr(entry)
	}
	return entry
}
