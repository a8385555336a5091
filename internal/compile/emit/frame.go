package emit

import "github.com/moka/moka/internal/runtime/layout"

// FrameSize returns the size of a frame that has bytes of slots, which start at the stack pointer.
func FrameSize(bytes int) int { return layout.AlignUp(bytes+8, 16) }

// maxLeafFrame is the largest frame that a method which calls no other may make unchecked.
const maxLeafFrame = 1 << 10

// Prologue makes the frame, which must not overflow the stack. For OSR entries and for methods that
// make no Java call, mayRecurse is false, and the red zone takes a small frame. Past the stack's limit
// the interpreter takes the call, and either throws or runs the method in the stack's reserve.
func (e *Emitter) Prologue(method layout.Offset, frameSize int, mayRecurse bool) {
	e.frameSize = int32(frameSize)
	if mayRecurse || frameSize > maxLeafFrame {
		lowest, stub := e.SP, layout.StubInterpret
		if frameSize > layout.MaxUncheckedFrame {
			lowest, stub = e.Scratch, stubStackOverflow
			e.Lea(I64, lowest, At(e.SP, -e.frameSize))
		}
		overflow := e.Later(func() {
			e.Move(I32, R(e.Method), Imm(method))
			e.JumpTo(e.stub(stub))
		})
		e.Branch(If(I64, R(lowest), Below, e.inThread(threadStackLimit)), overflow)
	}
	e.EnterFrame(e.frameSize)
}

// OSRPrologue makes the frame of an OSR entry, whose thread has checked the stack.
func (e *Emitter) OSRPrologue(frameSize int) {
	e.frameSize = int32(frameSize)
	e.EnterFrame(e.frameSize)
}

// Epilogue returns from the method. One that only computes and traps may have had no prologue.
func (e *Emitter) Epilogue() {
	if e.frameSize != 0 {
		e.LeaveFrame(e.frameSize)
	}
	e.Return()
}

// PollDue is the test that holds when the thread must call HelperPoll.
func (e *Emitter) PollDue() Test { return If(I64, Mem(At(e.G, layout.PollOffset)), Less, Imm(0)) }

// UnwindPad returns the landing pad that passes the exception in flight on to the caller.
func (e *Emitter) UnwindPad() Label {
	if e.unwind == 0 {
		e.unwind = e.Later(e.Unwind)
	}
	return e.unwind
}

// Unwind leaves the method with the exception in flight. To throw, move the exception to Exception first.
func (e *Emitter) Unwind() {
	if _, ok := e.Machine.(LoadStoreMachine); ok { // finding the pad takes it twice as many instructions as this jump
		e.Lea(I64, e.SP, At(e.SP, e.frameSize))
		e.JumpTo(e.stub(layout.StubResumeThrow))
		return
	}
	e.LeaveFrame(e.frameSize)
	e.ReturnToPad()
}

// TakeException moves the exception in flight to dst, as a handler does first.
func (e *Emitter) TakeException(dst Reg) {
	e.Move(I32, R(dst), e.Exception())
	e.Move(I32, e.Exception(), Imm(0))
}

// SetHelperArg sets argument i of the next helper.
func (e *Emitter) SetHelperArg(i int, t Type, value Operand) { e.Move(t, e.helperArg(i), value) }

// CallHelper calls a helper that needs a site, with 32-bit arguments, and returns the site's PC.
// An exception goes to pad, with the registers as they were; zero means UnwindPad.
func (e *Emitter) CallHelper(h layout.Helper, pad Label, args ...Operand) (pc int) {
	e.setHelperArgs(args)
	e.callSeldom(helperStub(h))
	return e.endCall(pad)
}

// CallLeaf calls a leaf helper with 32-bit arguments.
func (e *Emitter) CallLeaf(h layout.Helper, args ...Operand) {
	e.setHelperArgs(args)
	e.CallTo(e.stub(helperStub(h)))
}

func (e *Emitter) setHelperArgs(args []Operand) {
	for i, arg := range args {
		e.SetHelperArg(i, I32, arg)
	}
}

// CallGo runs a helper for code that has published a frame of its own. It keeps only the fixed registers.
func (e *Emitter) CallGo(h layout.Helper) {
	e.Move(I32, e.inThread(threadHelper), Imm(h))
	e.LeaveVectors()
	e.CallTo(e.inThread(threadToGo))
	e.restoreConstants()
}

// JumpToStub passes the call that has just arrived on to a stub.
func (e *Emitter) JumpToStub(s layout.Stub) { e.JumpTo(e.stub(s)) }

// DispatchStub holds the address of an entry that obeys the Dispatch of the method in the Method register.
func (e *Emitter) DispatchStub() Operand { return e.stub(stubDispatch) }

// LoadFixed sets the fixed registers, given the thread's and g.
func (e *Emitter) LoadFixed() {
	e.Move(I64, R(e.Base), e.inThread(threadBase))
	if e.Globals.Base != e.Base {
		e.Lea(I64, e.Globals.Base, e.Global(layout.GlobalsStart))
		e.Lea(I64, e.Cards.Base, e.Global(layout.CardsStart))
	}
	e.restoreConstants()
}

// callSeldom calls a stub in the fewest bytes, through a jump that all such calls of it but the first share.
func (e *Emitter) callSeldom(s layout.Stub) {
	if !e.called[s] {
		e.called[s] = true
		e.CallTo(e.stub(s))
		return
	}
	if e.relays[s] == 0 {
		e.relays[s] = e.Later(func() { e.JumpTo(e.stub(s)) })
	}
	e.Call(e.relays[s])
}

// Trap emits an uncommon trap and returns its site's PC.
func (e *Emitter) Trap() (pc int) {
	if e.frameSize == 0 {
		e.EnterFrame(int32(FrameSize(0)))
	}
	if e.TrapStub != NoReg {
		e.CallTo(R(e.TrapStub))
	} else {
		e.callSeldom(stubTrap)
	}
	return e.Offset()
}

// endCall follows a call that can throw, and returns its return address.
func (e *Emitter) endCall(pad Label) (pc int) {
	pc = e.Offset()
	if m, ok := e.Machine.(LoadStoreMachine); ok && pad == 0 && m.NoLandingPad(e.frameSize) {
		return pc
	}
	if pad == 0 {
		pad = e.UnwindPad()
	}
	e.LandingPad(pad)
	return pc
}
