package interp

import (
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/linkage"
	"github.com/moka/moka/internal/runtime/rt"
	"github.com/moka/moka/internal/runtime/stack"
)

// dispatch calls the method that the receiver among f's top operands has for m.
func (x *interpreter) dispatch(f *layout.Frame, m *class.Method) {
	sp := f.SP
	receiver := *(sp + 8*layout.Addr(m.Block().ArgSlots) - 8).Ref()
	dropOperands(f)
	if receiver == 0 {
		x.ThrowNullPointer()
	} else if target := linkage.Select(x.Thread, receiver, m); target != nil {
		f.SP = sp
		x.invoke(f, target)
	}
}

// invoke calls m with the top operands of f, the newest frame.
func (x *interpreter) invoke(f *layout.Frame, m *class.Method) {
	block := m.Block()
	f.SP += 8 * layout.Addr(block.ArgSlots)
	first := f.SP - 8
	switch {
	case m.IsNative():
		signature := x.VM.Signature(m)
		from := first
		for i, k := range signature.Params() {
			set(first-8*layout.Addr(i), get(from))
			from -= 8 * layout.Addr(k.Slots())
		}
		x.PushNative(m, first, len(signature.Params()))
		if result := x.RunNative(m); !x.Failed() {
			resume(f, signature.Result(), result)
		}
	case block.Level != 0:
		x.passArguments(m, first)
		x.callCode(m, x.Block.Anchor, block.Entry)
	default:
		x.enter(m, first)
	}
}

// resume gives a frame the result of its call, and moves it past the call.
func resume(f *layout.Frame, k layout.Kind, result layout.Value) {
	push(f, k, result)
	f.PC += layout.Addr(f.Step)
}

// enter starts to interpret m, called by the newest frame, with its arguments in place from first down.
func (x *interpreter) enter(m *class.Method, first layout.Addr) {
	b, block := x.Block, m.Block()
	caller := b.Anchor
	if m.IsAbstract() {
		linkage.ThrowAbstractMethod(x.Thread, *first.Ref(), m)
		x.throwTo(caller)
		return
	}
	if !block.Translated {
		m.Words() // for the frame's size; translating can wait, since the AOT cache may have code
	}
	block.AcquireWords()
	at := stack.FrameAt(first, block)
	lowest := at - 8*layout.Addr(block.MaxStack)
	if !x.HasStackFor(lowest) {
		x.ThrowStackOverflow()
		x.throwTo(caller)
		return
	}
	f := at.Frame()
	*f = layout.Frame{Caller: caller, Locals: first, SP: at, Method: m.Offset}
	b.Anchor = layout.Anchor(at) | layout.AnchorInterpreted
	block.Invocations++
	inReserve := lowest < b.StackLimit // where compiled code would only come back here
	due := block.Invocations&x.Mem.Globals().InvocationMask == 0 && !inReserve
	if due {
		x.Safepoint()
		x.VM.Compiler.Invoked(x.Thread.Thread, m)
		if entry := block.Entry; entry != x.Mem.Stub(layout.StubInterpret) {
			x.passArguments(m, first)
			x.callCode(m, caller, entry)
			return
		}
	}
	if !block.Translated {
		translate(x.Mem, m)
	}
	block.AcquireWords()
	if m.IsSynchronized() {
		x.LockMethod(m, f)
		f.Locks = 1
	}
	f.PC = x.Mem.At(block.Words)
	if due {
		x.Abort.Check()
	}
	x.Carrier.UnmountIfQueued()
}

// passArguments moves m's arguments from slots to where compiled code takes them.
func (x *interpreter) passArguments(m *class.Method, from slot) {
	places := rt.ArgumentCursor{Block: x.Block}
	for _, k := range x.VM.Signature(m).Params() {
		if k == layout.Long || k == layout.Double {
			*places.Next(k) = *from.Value()
			from -= 16
		} else {
			*places.Next(k) = layout.Value(uint32At(from))
			from -= 8
		}
	}
}

// callCode makes the next step enter m's code, as if the frame at caller had called it.
func (x *interpreter) callCode(m *class.Method, caller layout.Anchor, entry layout.Addr) {
	if b := x.Block; caller.Kind() != layout.AnchorInterpreted {
		b.Anchor, b.Callee, b.Target = caller, m.Offset, entry
		x.stub, x.stubSP = layout.StubJump, caller.Addr()
		return
	}
	x.callCodeFor(caller.Addr().Frame(), m, x.VM.Signature(m).Result(), entry)
}

// callCodeFor is callCode for an interpreted caller.
func (x *interpreter) callCodeFor(f *layout.Frame, m *class.Method, result layout.Kind, entry layout.Addr) {
	x.stub, x.stubSP = layout.StubCall, prepareCall(x.Block, f, m.Offset, result, entry)
}

// prepareCall returns the stack pointer with which StubCall calls code for the frame f.
func prepareCall(b *layout.Thread, f *layout.Frame, m layout.Offset, result layout.Kind, entry layout.Addr) layout.Addr {
	anchor, sp := layout.Anchor(layout.AddrOf(f))|layout.AnchorInterpreted, (f.SP-8)&^15
	b.Anchor, b.Callee, b.Target, f.Awaits = anchor, m, entry, result
	*sp.Addr() = layout.Addr(anchor)
	return sp
}

// leave ends f, a frame of m, with a result or the pending exception.
func (x *interpreter) leave(f *layout.Frame, m *class.Method, result layout.Value) {
	if !mayEnd(f, m) {
		x.abandonLocks(f)
	} else if m.IsSynchronized() {
		x.UnlockTop()
	}
	x.returnTo(f.Caller, x.VM.Signature(m).Result(), result)
}

// returnTo makes the frame at caller the newest, and gives it the result of its call or the pending exception.
func (x *interpreter) returnTo(caller layout.Anchor, k layout.Kind, result layout.Value) {
	x.Block.Anchor = caller
	switch {
	case x.Failed():
		x.throwTo(caller)
	case caller.Kind() == layout.AnchorInterpreted:
		resume(caller.Addr().Frame(), k, result)
	default:
		x.Block.Result = result
		x.stub, x.stubSP = layout.StubResume, caller.Addr()
	}
}

// throwTo passes the pending exception to the newest frame. An interpreted one finds it by itself.
func (x *interpreter) throwTo(caller layout.Anchor) {
	if caller.Kind() != layout.AnchorInterpreted {
		x.stub, x.stubSP = layout.StubResumeThrow, caller.Addr()
	}
}

// runStub runs generated code, and does what it leaves for.
func (x *interpreter) runStub() {
	sp := x.stubSP
	x.stubSP = 0
	x.Thread.Thread.Run(x.stub, sp)
	x.followExit()
}

// followExit does what generated code has left for.
func (x *interpreter) followExit() {
	switch b := x.Block; b.Exit {
	case layout.ExitReturn:
		if f := x.frame(); b.LostPage {
			x.ThrowLostPage()
		} else if x.Failed() {
			break
		} else if f.Awaits.IsFloat() {
			resume(f, f.Awaits, b.FloatResult)
		} else {
			resume(f, f.Awaits, b.Result)
		}
	case layout.ExitCall:
		m := x.method(b.Callee)
		first := stack.FirstLocal(b.Anchor)
		places, to := rt.ArgumentCursor{Block: b}, first
		for _, k := range x.VM.Signature(m).Params() {
			*to.Value() = *places.Next(k)
			to -= 8 * layout.Addr(k.Slots())
		}
		x.enter(m, first)
	case layout.ExitSelect:
		if target := linkage.Select(x.Thread, b.IntArgs[0].Ref(), x.method(b.Callee)); target != nil {
			x.callCode(target, b.Anchor, target.Block().Entry)
		} else {
			x.throwTo(b.Anchor)
		}
	default:
		x.VM.Compiler.Deoptimize(x.Thread.Thread)
		x.translateRebuilt()
		x.Mutator.FinishDeoptimization()
		if b.LostPage {
			x.ThrowLostPage()
		}
	}
}

// translateRebuilt makes sure that the frames which deoptimization has built have words to run.
func (x *interpreter) translateRebuilt() {
	for anchor := x.Block.Anchor; anchor.Kind() == layout.AnchorInterpreted; {
		f := anchor.Addr().Frame()
		if f.Method == 0 {
			break
		}
		if !x.Mem.Method(f.Method).Translated {
			translate(x.Mem, x.method(f.Method))
		}
		x.Mem.Method(f.Method).AcquireWords()
		anchor = f.Caller
	}
}

// looped reports a back edge, and replaces the frame by compiled code if there is some for this loop.
func (x *interpreter) looped(f *layout.Frame) {
	x.Safepoint()
	x.Abort.Check()
	if f.SP != layout.AddrOf(f) || x.Failed() {
		return
	}
	m := x.method(f.Method)
	entry := x.VM.Compiler.Looped(x.Thread.Thread, m, stack.BCI(x.Mem, f))
	if entry == 0 {
		return
	}
	for i := range layout.Addr(m.Block().MaxLocals) {
		x.Block.Spill[i] = *(f.Locals - 8*i).Value()
	}
	x.callCode(m, f.Caller, entry)
}
