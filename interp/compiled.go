package interp

import (
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/linkage"
	"github.com/moka/moka/internal/runtime/rt"
	"github.com/moka/moka/internal/runtime/stack"
)

// The interpreter never calls compiled code from within a step. It sets the stub to run, and the outer loop runs
// that. Compiled code comes back by leaving with a layout.Exit, which followExit acts on. So a chain of calls
// that alternates between the tiers takes no more of the goroutine's stack than one call does:
//
//	interpreted f calls compiled g     callCode sets StubCall
//	g calls interpreted h              ExitCall: enter makes h's frame
//	h returns                          returnTo sets StubResume
//	g returns                          ExitReturn: f goes on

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
	if caller.Kind() == layout.AnchorInterpreted {
		x.callCodeFor(caller.Addr().Frame(), m, x.VM.Signature(m).Result(), entry)
		return
	}
	b := x.Block
	b.Anchor = caller
	b.Callee, b.Target = m.Offset, entry
	x.stub, x.stubSP = layout.StubJump, caller.Addr()
}

// callCodeFor is callCode for an interpreted caller.
func (x *interpreter) callCodeFor(f *layout.Frame, m *class.Method, result layout.Kind, entry layout.Addr) {
	x.stub, x.stubSP = layout.StubCall, prepareCall(x.Block, f, m.Offset, result, entry)
}

// prepareCall returns the stack pointer with which StubCall calls code for the frame f. The word there
// holds f's anchor, which the stub restores when the code returns.
func prepareCall(b *layout.Thread, f *layout.Frame, m layout.Offset, result layout.Kind,
	entry layout.Addr) layout.Addr {
	const stackAlign = 16
	anchor := layout.Anchor(layout.AddrOf(f)) | layout.AnchorInterpreted
	sp := (f.SP - 8) &^ (stackAlign - 1)
	b.Anchor = anchor
	b.Callee, b.Target = m, entry
	f.Awaits = result
	*sp.Addr() = layout.Addr(anchor)
	return sp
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
		switch f := x.frame(); {
		case b.LostPage:
			x.ThrowLostPage()
		case x.Failed():
		case f.Awaits.IsFloat():
			resume(f, f.Awaits, b.FloatResult)
		default:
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
	default: // an uncommon trap, or a return into code that has been invalidated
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

// looped reports a back edge. If there is OSR code for this loop, that replaces the frame.
func (x *interpreter) looped(f *layout.Frame) {
	x.Safepoint()
	x.Abort.Check()
	hasOperands := f.SP != layout.AddrOf(f)
	if hasOperands || x.Failed() {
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
