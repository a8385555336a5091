// Package deopt turns a compiled frame into the interpreter frames that it stands for.
//
// The site at which the frame is stopped lists its scopes, one for each inlined method, and says where each of
// their values is. Rebuild
//  1. allocates the virtual objects, which escape analysis had removed, and then fills their fields;
//  2. takes the elided locks, each in its place among those that the frame really took;
//  3. reads the locals and the operands of every scope;
//  4. writes an interpreter frame for each scope, the outermost first.
//
// If sum has inlined Point.x and traps there, for example, the interpreter finds itself in x, called from sum.
//
// The invariants:
//   - Only the newest frame of a thread is rebuilt, and by that thread. An older frame is marked
//     instead, and is rebuilt when its callee returns or throws.
//   - Rebuilding reaches no safepoint, so the raw references that it reads stay valid.
//   - Every value is read before the first frame is written, since the new frames overlay the old one.
package deopt

import (
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/stack"
	"github.com/moka/moka/internal/runtime/thread"
)

const slotSize = 8

// Allocator makes objects without collecting garbage.
type Allocator interface {
	NewObject(c *class.Class) layout.Ref
	NewArray(c *class.Class, length int) layout.Ref
}

// state is the compiled frame that is being taken apart.
type state struct {
	t       *thread.Thread
	frame   stack.Physical
	objects []layout.Ref // for Site.Objects
}

// A newFrame is an interpreter frame that has yet to be written.
type newFrame struct {
	method           *class.Method
	bci              int
	locals, operands []layout.Value
}

// Mark makes a compiled frame of t leave to be rebuilt, as soon as control comes back to it.
// The caller is t, or has stopped the world.
func Mark(t *thread.Thread, frame stack.Physical) { stack.Mark(t, frame.Anchor.Addr(), frame.PC) }

// Unmark gives t's newest frame its return address back, now that control has come back to it.
// An exception's way to the landing pad has overwritten the mark.
func Unmark(t *thread.Thread) { stack.Unmark(t, t.Block.Anchor.Addr()) }

// Rebuild replaces t's newest frame, whose registers are saved, and leaves the anchor at the
// innermost new frame. The interpreter runs that from its PC, or unwinds it if an exception is in flight.
func Rebuild(t *thread.Thread, frame stack.Physical, site *jit.Site, alloc Allocator) {
	s := state{t: t, frame: frame}
	s.restoreObjects(site.Objects, alloc)
	s.restoreLocks(site.Locks)

	frames := make([]newFrame, len(site.Scopes))
	for i, scope := range site.Scopes {
		frames[i] = newFrame{
			method:   scope.Method,
			bci:      scope.BCI,
			locals:   s.readAll(scope.Locals, scope.Method.Code().MaxLocals),
			operands: s.readAll(scope.Stack, len(scope.Stack)),
		}
	}
	s.resume(site.Resume, &frames[len(frames)-1])

	caller := frame.Caller()
	for _, f := range frames {
		caller = stack.Push(t.Mem, caller, f.method, f.bci, f.locals, f.operands)
	}
	t.Block.Anchor = caller
}

// resume sets where the innermost frame goes on, and with which operands.
func (s *state) resume(how jit.Resume, f *newFrame) {
	switch {
	case s.t.Block.Exception != 0:
		f.operands = nil
	case how == jit.Rethrow:
		s.t.Block.Exception = f.operands[len(f.operands)-1].Ref()
		f.operands = nil
	case how == jit.After:
		in := bytecode.Decode(f.method.Code().Bytes, f.bci)
		f.bci = in.Next
		if _, push := in.StackEffect(f.method.Pool()); in.Op.IsInvoke() && push != "" {
			s.pushResult(f, layout.Kind(push[0]))
		}
	}
}

// pushResult moves what a call has returned from its register to the operands.
func (s *state) pushResult(f *newFrame, kind layout.Kind) {
	result := jit.Location{Where: jit.InRegister, Kind: kind, At: layout.ResultReg}
	if kind.IsFloat() {
		result.At += int64(jit.FirstFloatReg)
	}
	f.operands = append(f.operands, s.read(result))
	if kind.Slots() == 2 {
		f.operands = append(f.operands, 0)
	}
}

// readAll returns n values, zero where the list runs out.
func (s *state) readAll(list []jit.Location, n int) []layout.Value {
	values := make([]layout.Value, n)
	for i, l := range list {
		values[i] = s.read(l)
	}
	return values
}

func (s *state) read(l jit.Location) layout.Value {
	mem := s.t.Mem
	var at layout.Addr
	switch l.Where {
	case jit.Dead:
		return 0
	case jit.Removed:
		return layout.RefValue(s.objects[l.At])
	case jit.InCell:
		return layout.RefValue(*mem.Cell(layout.Cell(l.At)))
	case jit.Immediate:
		if l.Kind.Slots() == 1 {
			return layout.IntValue(int32(l.At))
		}
		return layout.Value(l.At)
	default:
		at = s.frame.Place(l)
	}
	if l.Wide {
		return layout.RefValue(mem.RefAt(*at.Addr()))
	}
	if l.Addend != 0 {
		return layout.IntValue(*at.Int32() + l.Addend)
	}
	return at.Load(l.Kind)
}

// maxGrowth is the part of the red zone that the frames made from one compiled frame may take.
const maxGrowth = layout.StackRedZone / 2

// Fits reports whether the frames of every site are sure to find room on the stack.
func Fits(maps *jit.Maps) bool {
	for site := range maps.All {
		size := 0
		for m := range site.Frames {
			slots := m.Code().MaxLocals + m.Code().MaxStack
			size += slotSize*slots + int(layout.FrameSize)
		}
		if size > maxGrowth {
			return false
		}
	}
	return true
}
