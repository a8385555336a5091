// Package stack walks Java stacks, on which the frames of all tiers lie together. It also builds interpreted frames,
// finds the roots in frames, and freezes and thaws continuations (frozen.go).
//
// A walk starts at the thread's anchor, which names the newest frame. An interpreted frame holds the anchor of its
// caller. A compiled frame has only a return address below its stack pointer: that finds its code, which gives the
// frame's size, and so the caller's stack pointer. When the interpreter calls compiled code, StubCall lies between
// the two, and keeps the interpreted caller's anchor at its own stack pointer.
//
// For example, Go calls the interpreted method a, which calls the compiled b, which calls the interpreted c:
//
//	high   layout.Frame with no method     marks the call from Go
//	       a's locals, Frame and operands
//	       the anchor of a's Frame         StubCall's stack pointer
//	       return address: StubReturned
//	       b's spill slots                 b's stack pointer, which c's Frame has as its caller
//	       return address: into b
//	low    c's locals, Frame and operands  the thread's anchor
//
// A walk is safe for the thread itself, and for any thread while the world is stopped.
package stack

import (
	"fmt"

	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/thread"
)

// Walker walks the stacks of one VM.
type Walker struct {
	Mem     layout.Memory
	Classes *class.Registry
	Code    *codecache.Cache
	Leases  Leases

	refMaps map[layout.Addr]bytecode.RefMap // by instruction word; used only while the world is stopped
	helpers []*Walker                       // see ForWorker
}

// swappedReturns holds the real return addresses of the frames that are marked for deoptimization, by stack pointer.
type swappedReturns = map[layout.Addr]layout.Addr

// wordSize is the size of the instruction word that each byte of bytecode has.
const wordSize = 4

// Physical is a frame as it lies on the stack. A compiled one stands for several activations if methods are inlined.
type Physical struct {
	Anchor layout.Anchor
	// Code and PC, the real return address, are set for a compiled frame. Its stack pointer is the anchor's address.
	Code *codecache.Code
	PC   layout.Addr
}

// Caller returns the anchor of the next older frame. It may name the stub that called this one.
func (p Physical) Caller() layout.Anchor {
	if p.Code == nil {
		return p.Anchor.Addr().Frame().Caller
	}
	return layout.Anchor(p.Anchor.Addr()+layout.Addr(p.Code.FrameSize)) | layout.AnchorCall
}

// Site returns the site at which a compiled frame is stopped.
func (p Physical) Site() jit.EncodedSite {
	site, ok := p.Code.Site(p.PC)
	if !ok {
		panic(p.describe() + " has no site")
	}
	return site
}

func (p Physical) describe() string {
	return fmt.Sprintf("the level %d code of %v at %#x", p.Code.Level, p.Code.Method, p.PC-p.Code.Start)
}

// Interpreted returns the frame of an interpreted or native method, and nil for any other.
func (p Physical) Interpreted() *layout.Frame {
	if p.Code != nil || p.Anchor.Addr().Frame().MarksGoCall() {
		return nil
	}
	return p.Anchor.Addr().Frame()
}

// returnAddress returns the slot that says where the compiled frame with the stack pointer sp goes on.
func returnAddress(sp layout.Addr) *layout.Addr { return (sp - 8).Addr() }

// stubCaller returns the slot in which StubCall, with the stack pointer sp, keeps the anchor of its caller.
func stubCaller(sp layout.Addr) *layout.Anchor { return (*layout.Anchor)(sp.Pointer()) }

// Place returns the address of a register or a slot of a compiled frame.
func (p Physical) Place(at jit.Location) layout.Addr {
	switch {
	case at.Where == jit.InFrame:
		return p.Anchor.Addr() + layout.Addr(at.At)
	case p.Anchor.Kind() != layout.AnchorSaved:
		panic(p.describe() + " names a register at a call")
	case at.At >= int64(jit.FirstFloatReg):
		return layout.AddrOf(&p.Anchor.SavedRegs().Float[at.At-int64(jit.FirstFloatReg)])
	}
	return layout.AddrOf(&p.Anchor.SavedRegs().Int[at.At])
}

// Physical yields the frames on t's stack, the newest first, those that mark a call from Go included.
func (w *Walker) Physical(t *thread.Thread, yield func(Physical) bool) {
	w.Walk(t, t.Block.Anchor, 0, yield)
}

// Walk yields the frames on t's stack from the one at from on, up to the interpreted frame at end or else the end of
// the stack. It reports whether yield wanted them all.
func (w *Walker) Walk(t *thread.Thread, from, end layout.Anchor, yield func(Physical) bool) bool {
	return w.walk(from, end, t.Swapped, yield)
}

func (w *Walker) walk(anchor, end layout.Anchor, swapped swappedReturns, yield func(Physical) bool) bool {
	for anchor != end {
		p := w.frameAt(anchor, swapped)
		if p.Anchor == end {
			break
		}
		if !yield(p) {
			return false
		}
		anchor = p.Caller()
	}
	return true
}

// frameAt returns the frame at anchor or, if that names StubCall, its caller.
func (w *Walker) frameAt(anchor layout.Anchor, swapped swappedReturns) Physical {
	if anchor.Kind() == layout.AnchorInterpreted {
		return Physical{Anchor: anchor}
	}
	sp := anchor.Addr()
	pc := *returnAddress(sp)
	switch pc {
	case w.Mem.Stub(layout.StubReturned), w.Mem.Stub(layout.StubReturnedToC):
		return Physical{Anchor: *stubCaller(sp)}
	case w.Mem.Stub(layout.StubDeoptimized):
		pc = swapped[sp]
	}
	return w.compiledAt(anchor, pc)
}

// compiledAt returns the compiled frame at anchor, whose real return address is pc.
func (w *Walker) compiledAt(anchor layout.Anchor, pc layout.Addr) Physical {
	code := w.Code.Lookup(pc)
	if code == nil {
		panic(fmt.Sprintf("the return address %#x at %#x leads into no compiled method", pc, anchor.Addr()-8))
	}
	return Physical{anchor, code, pc}
}

// Frame is an activation of a method, as a program sees it.
type Frame struct {
	Method *class.Method
	BCI    int
}

// Line returns the source line: -1 if it is not known, and -2 in a native method.
func (f Frame) Line() int {
	if f.Method.IsNative() {
		return -2
	}
	return f.Method.Code().LineAt(f.BCI)
}

func (f Frame) String() string {
	if f.Method.IsNative() {
		return fmt.Sprintf("%v.%s(Native Method)", f.Method.Class, f.Method.Name)
	}
	return fmt.Sprintf("%v.%s(%s:%d)", f.Method.Class, f.Method.Name, f.Method.Class.File.SourceFile(), f.Line())
}

// Activations yields the activations that a frame stands for, the innermost first. It reports whether yield wanted
// them all.
func (w *Walker) Activations(p Physical, yield func(Frame) bool) bool {
	if p.Code == nil {
		f := p.Interpreted()
		return f == nil || yield(Frame{w.Classes.MethodAt(f.Method), BCI(w.Mem, f)})
	}
	for m, bci := range p.Site().Frames {
		if !yield(Frame{m, bci}) {
			return false
		}
	}
	return true
}

// Mark makes the compiled frame with the stack pointer sp, which is stopped at pc, return to StubDeoptimized.
// The caller is t, or has stopped the world.
func Mark(t *thread.Thread, sp, pc layout.Addr) {
	if t.Swapped == nil {
		t.Swapped = map[layout.Addr]layout.Addr{}
	}
	t.Swapped[sp] = pc
	*returnAddress(sp) = t.Mem.Stub(layout.StubDeoptimized)
}

// Unmark gives a marked frame its return address back.
func Unmark(t *thread.Thread, sp layout.Addr) {
	*returnAddress(sp) = t.Swapped[sp]
	delete(t.Swapped, sp)
}

// BCI returns the instruction that an interpreted frame is at.
func BCI(mem layout.Memory, f *layout.Frame) int {
	if f.PC == 0 {
		return 0
	}
	return int(f.PC-mem.At(mem.Method(f.Method).Words)) / wordSize
}
