package rt

import (
	"sync/atomic"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/stack"
	"github.com/moka/moka/internal/runtime/thread"
)

// newHelper returns the thread's way from generated code into Go. It calls a plain native method itself, since each
// call between would cost a tenth of the whole. Were this function inlined, nothing would be inlined in its closure.
//
//go:noinline
func (t *Thread) newHelper() thread.Helper {
	base, heap := t.Thread, t.VM.Heap
	var natives []boundNative // as last seen; the table only grows
	return func(b *layout.Thread) {
		if b.Helper != layout.HelperNative {
			switch {
			case b.Helper == layout.HelperFromC:
				base.ServeC()
			case b.Helper != layout.HelperEnterC || !base.EnterC():
				t.VM.RunHelper(t)
			}
			return
		}
		i := uint(atomic.LoadUint32(&b.Base.Method(b.Callee).Native)) - 1
		if i >= uint(len(natives)) || !natives[i].plain || heap.Overdue() {
			b.Result = t.nativeFromCompiled()
			natives = t.VM.natives.all()
			return
		}
		bound := &natives[i]
		caller := b.Anchor
		locals := stack.Below(caller) - layout.SlotSize
		mark := base.HandleMark()
		// The frame takes every register, so that no store has to wait for the method's description.
		from := &b.IntArgs
		to := layout.Slice[layout.Value](locals-layout.SlotSize*(layout.IntArgRegs-1), layout.IntArgRegs)
		to[5], to[4], to[3], to[2], to[1], to[0] = from[0], from[1], from[2], from[3], from[4], from[5]
		pushNative(b, b.Callee, locals, layout.IntArgRegs)
		result := bound.body(t, Args(locals))
		base.ReleaseHandles(mark)
		if t.mustFinishNative(b) {
			result = t.finishNative(bound.method, result)
		}
		b.Anchor = caller
		b.Result = result
	}
}

// mustFinishNative reports whether finishNative may have anything to do. It is inlined, and b is t.Block.
func (t *Thread) mustFinishNative(b *layout.Thread) bool {
	return t.Mutator.overdrawnBefore != 0 || atomic.LoadUint32(&b.Poked) != 0
}

// finishNative follows the body of a native method, whose frame is still the newest. It collects if the method has
// overdrawn the heap for its result, and goes on with an abort. It returns the result, which may have moved.
func (t *Thread) finishNative(m *class.Method, result layout.Value) layout.Value {
	returnsObject := m.Result() == layout.Reference
	var kept Handle
	if returnsObject {
		kept = t.Handle(result.Ref())
	}
	if t.Mutator.hasOverdrawn() && !t.Failed() && returnsObject {
		t.Mutator.repay()
	}
	if t.Abort.isDue() {
		// Code that is making an exception, as the JDK's does once it is interrupted, is about to throw anyway.
		t.Abort.advance(t.Failed() || m.Name == binding.ThrowableFillInStackTraceName)
	}
	if returnsObject {
		return layout.RefValue(kept.Release())
	}
	return result
}
