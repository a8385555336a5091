package interp

import (
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/linkage"
	"github.com/moka/moka/internal/runtime/stack"
)

// The inner loop makes a call by itself only if the callee is plain, interpreted and not due for a report to the
// tiering policy. Every other call comes here, as does every return that needs more than popping a frame.
// A caller is known by its layout.Anchor, which says whether it is interpreted or compiled.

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
	case m.IsNative() && !block.CallsC:
		signature := x.VM.Signature(m)
		from := first // a native method takes one slot for each argument, so close the gaps after longs and doubles
		for i, k := range signature.Params() {
			set(first-8*layout.Addr(i), get(from))
			from -= 8 * layout.Addr(k.Slots())
		}
		x.PushNative(m, first, len(signature.Params()))
		result := x.RunNative(m)
		if !x.Failed() {
			resume(f, signature.Result(), result)
		}
	case block.Level != 0 || block.CallsC:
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
		entry := block.Entry
		if entry != x.Mem.Stub(layout.StubInterpret) { // it has code by now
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
