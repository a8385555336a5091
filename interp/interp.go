// Package interp is the profiling interpreter, level 0.
//
// A method's bytecode is translated once into 32-bit words, one for each byte, so that a bci also indexes the
// words (translate.go). An instruction's first word holds an op and its operand. One that names a constant is
// slow until it first runs. It is then linked and quickened: its word is replaced by one with the resolved operand.
//
//	bytecode       translated        quickened
//	aload_0        opLoad1 0         opLoadField32 0, 12    a superinstruction, which does both
//	getfield #7    opSlow            opGet32 12             the field's offset
//	ireturn        opReturnOne       opReturnOne
//
// An inner loop runs the words (fast.go). Whatever is rare, or needs a Go call, returns to an outer loop
// (this file and step.go), which also carries control to and from compiled code (call.go, compiled.go).
//
// Frames lie on the thread's Java stack, which grows down, and each slot takes 8 bytes:
//
//	Frame.Locals ->  local 0       the arguments are the first locals, and were the caller's top operands
//	                 ...
//	                 layout.Frame
//	                 operand 0
//	Frame.SP     ->  the top operand
//
// The invariants:
//   - Between two steps of the outer loop, the thread's anchor is an interpreted frame or a stub is due to run.
//   - A Java call never nests a Go call. Only Call does, which native methods and the runtime use.
//   - At a safepoint, a frame's operands are those before its instruction, or a bottom part of them.
package interp

import (
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
	"github.com/moka/moka/internal/runtime/stack"
)

// interpreter is one activation of the outer loop.
type interpreter struct {
	*rt.Thread
	// If stubSP is not zero, the next step is to run stub with that stack pointer.
	stub   layout.Stub
	stubSP layout.Addr
}

// Call runs m with one value for each parameter, the receiver first, and returns its result.
func Call(t *rt.Thread, m *class.Method, args []layout.Value) layout.Value {
	outer, top := t.Block.Anchor, t.StackTop
	if outer != 0 {
		top = stack.Below(outer)
	}
	at := top - layout.FrameSize
	if !t.HasStackFor(at) {
		return t.ThrowStackOverflow()
	}
	entry := stack.MarkCall(t.Block, at)
	signature := t.VM.Signature(m)
	x := interpreter{Thread: t}
	if block := t.Mem.Method(m.Offset); block.Level != 0 { // go straight to its code
		PlaceArguments(t, m, args)
		x.callCodeFor(entry, m, signature.Result(), block.Entry)
		x.runStub()
	} else {
		for i, k := range signature.Params() {
			push(entry, k, args[i])
		}
		x.invoke(entry, m)
	}
	return x.finish(entry, signature.Result())
}

// CallCode is Call for a thread with no frames and a method with code, whose arguments are in the thread block.
// The high half of a 32-bit result is undefined.
func CallCode(t *rt.Thread, b *layout.Thread, m layout.Offset, result layout.Kind) layout.Value {
	entry := stack.MarkCall(b, t.StackTop-layout.FrameSize)
	t.Thread.Run(layout.StubCall, prepareCall(b, entry, m, result, b.Base.Method(m).Entry))
	if b.Exit != layout.ExitReturn || b.LostPage || result.IsFloat() {
		x := interpreter{Thread: t}
		x.followExit()
		return x.finish(entry, result)
	}
	b.Anchor = 0
	return b.Result
}

// TryCode is CallCode for a goroutine that must not be held up. If the call is not done, any goroutine can take the
// thread over, in the Java state, and call GoOn.
func TryCode(t *rt.Thread, b *layout.Thread, m layout.Offset, result layout.Kind) (_ layout.Value, done bool) {
	entry := stack.MarkCall(b, t.StackTop-layout.FrameSize)
	left := t.Thread.RunBriefly(layout.StubCall, prepareCall(b, entry, m, result, b.Base.Method(m).Entry))
	if !left || b.Exit != layout.ExitReturn || b.LostPage {
		return 0, false
	}
	b.Anchor = 0
	if result.IsFloat() {
		return b.FloatResult, true
	}
	return b.Result, true
}

// GoOn does the rest of a call that TryCode has begun.
func GoOn(t *rt.Thread, result layout.Kind) layout.Value {
	t.Thread.GoOn()
	x := interpreter{Thread: t}
	x.followExit()
	return x.finish((t.StackTop - layout.FrameSize).Frame(), result)
}

// PlaceArguments puts the arguments of a call of m where its code takes them.
func PlaceArguments(t *rt.Thread, m *class.Method, args []layout.Value) {
	places := rt.ArgumentCursor{Block: t.Block}
	for i, k := range t.VM.Signature(m).Params() {
		*places.Next(k) = args[i].Narrow(k.Widened())
	}
}

// finish runs what is left of the call that entry marks, and pops that frame.
func (x *interpreter) finish(entry *layout.Frame, result layout.Kind) layout.Value {
	if x.stubSP != 0 || x.frame() != entry {
		x.run()
	}
	x.Block.Anchor = entry.Caller
	if x.Failed() || result == layout.Void {
		return 0
	}
	return pop(entry, result)
}

// run steps until the newest frame is the one that marks the call from Go.
func (x *interpreter) run() {
	for mark := x.HandleMark(); ; x.ReleaseHandles(mark) {
		if x.stubSP != 0 {
			x.runStub()
			continue
		}
		f := x.frame()
		switch {
		case f.Method == 0:
			return
		case x.Failed():
			x.unwind(f)
		default:
			x.Poll() // a loop's reports come too seldom if it calls code that runs long with no poll
			x.handle(runFast(x.Block))
		}
	}
}

func (x *interpreter) frame() *layout.Frame { return x.Block.Anchor.Addr().Frame() }

func (x *interpreter) method(block layout.Offset) *class.Method { return x.VM.Classes.MethodAt(block) }

// handle does what the inner loop has stopped for.
func (x *interpreter) handle(why stop) {
	f := x.frame()
	switch why {
	case stopCall:
		x.invoke(f, x.method(x.Block.Callee))
	case stopSelect:
		x.dispatch(f, x.method(x.Block.Callee))
	case stopLooped:
		x.looped(f)
	case stopSlow:
		if f.Method != 0 {
			x.step(f)
		}
	case stopElement:
		index, array := int32At(f.SP), *(f.SP + 8).Ref()
		dropOperands(f)
		if array == 0 {
			x.ThrowNullPointer()
		} else {
			x.ThrowIndex(index, int32(x.Mem.Length(array)))
		}
	case stopNull:
		dropOperands(f)
		x.ThrowNullPointer()
	case stopByZero:
		dropOperands(f)
		x.ThrowDivideByZero()
	}
}

// unwind moves a frame with an exception pending to its handler, or ends it.
func (x *interpreter) unwind(f *layout.Frame) {
	m, bci := x.method(f.Method), stack.BCI(x.Mem, f)
	dropOperands(f)
	x.VM.Compiler.Threw(m, bci)
	for _, h := range m.Code().Handlers {
		if bci < h.Start || bci >= h.End {
			continue
		}
		if x.Abort.IsError(x.Block.Exception) && !x.Abort.MayCatch(m, bci, h) {
			continue
		}
		caught, resolved := x.catches(m.Class, h.CatchType)
		if !resolved {
			f.PC = x.Mem.At(m.Word(h.Target, 0)) // the handler throws that error
			x.Poll()
			return
		}
		if caught {
			push(f, layout.Reference, layout.RefValue(x.Catch()))
			f.PC = x.Mem.At(m.Word(h.Target, 0))
			x.Poll() // a handler may lead back to the throw with no back edge
			return
		}
	}
	x.leave(f, m, 0)
}

// catches reports whether the pending exception is of a catch type. If the type cannot be resolved,
// that error takes the exception's place.
func (x *interpreter) catches(c *class.Class, catchType uint16) (caught, resolved bool) {
	if catchType == 0 {
		return true, true
	}
	exception := x.Handle(x.Catch())
	named, err := c.ResolveClass(x.Thread, catchType)
	if err != nil {
		x.Fail(err)
		exception.Release()
		return false, false
	}
	x.ThrowObject(exception.Release())
	return x.ClassOf(x.Block.Exception).IsSubtypeOf(named), true
}
