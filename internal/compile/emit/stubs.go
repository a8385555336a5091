package emit

import (
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/layout"
)

// The stubs that only generated code calls. One for each helper follows them, and then those of StubFor.
const (
	stubTrap = layout.FirstEmitterStub + iota
	stubStackOverflow
	stubDispatch // an entry that obeys the Dispatch of the method in the Method register
	stubLookup   // the same, for a method with DispatchLookup
	stubSubtype
	stubCountClass
	stubPoll
	stubCopyReferences
	stubCopyPrimitives // one for each element size
	firstHelperStub    = stubCopyPrimitives + 4

	firstLibraryStub = firstHelperStub + layout.Stub(layout.HelperNative)
)

func helperStub(h layout.Helper) layout.Stub { return firstHelperStub + layout.Stub(h) }

// Stubs is the code that every VM generates once. It is position independent.
type Stubs struct {
	Code    []byte
	Offsets [len(layout.Globals{}.Stubs)]int // by layout.Stub
}

// NewStubs generates the stubs for a target.
func NewStubs(target jit.Target) (*Stubs, error) {
	e, err := New(target)
	if err != nil {
		return nil, err
	}
	g := stubGenerator{Emitter: e, out: new(Stubs)}
	g.fromGo()
	g.toGo()
	g.helpers()
	g.start(stubSubtype)
	g.subtypeStub()
	g.start(stubCountClass)
	g.countClassStub()
	g.start(stubPoll)
	g.pollStub()
	g.library()
	g.out.Code, err = e.Finish()
	return g.out, err
}

// Publish fills in the globals, given the address to which Code was copied.
func (s *Stubs) Publish(globals *layout.Globals, at layout.Addr) {
	for i, offset := range s.Offsets {
		globals.Stubs[i] = at + layout.Addr(offset)
	}
}

type stubGenerator struct {
	*Emitter
	out *Stubs
}

// start begins a stub, which the code before it does not run into.
func (g *stubGenerator) start(s layout.Stub) Label {
	g.Align(16)
	return g.alsoStart(s)
}

// alsoStart begins a stub that the code before it runs into.
func (g *stubGenerator) alsoStart(s layout.Stub) Label {
	g.out.Offsets[s] = g.Offset()
	return g.Here()
}

// fromGo emits the stubs through which the interpreter's loop enters generated code.
func (g *stubGenerator) fromGo() {
	g.start(layout.StubCall)
	g.restoreConstants()
	g.eachArgument(g.load)
	g.CallTo(g.inThread(threadTarget))
	g.alsoStart(layout.StubReturned)
	g.padHere()
	g.store(IntResult, g.HelperResult())
	g.store(FloatResult, g.inThread(threadFloatResult))
	g.Move(I64, g.inThread(threadAnchor), Mem(At(g.SP, 0)))
	g.leave(layout.ExitReturn)

	g.start(layout.StubCallForC)
	g.eachArgument(g.load)
	g.CallTo(g.inThread(threadTarget))
	g.alsoStart(layout.StubReturnedToC)
	g.padHere()
	g.Move(I64, g.inThread(threadAnchor), Mem(At(g.SP, 0)))
	g.JumpTo(Mem(At(g.SP, 8)))

	g.start(layout.StubJump)
	g.restoreConstants()
	g.eachArgument(g.load)
	g.LeaveFrame(0)
	g.JumpTo(g.inThread(threadTarget))

	g.start(layout.StubResume)
	g.restoreConstants()
	g.loadResults()
	g.LeaveFrame(0)
	g.Return()

	g.start(layout.StubThawed)
	g.restoreConstants()
	g.load(IntResult, g.HelperResult())
	g.load(FloatResult, g.inThread(threadFloatResult))
	g.JumpTo(Mem(At(g.SP, -8)))

	g.start(layout.StubResumeThrow)
	g.restoreConstants()
	g.LeaveFrame(0)
	g.ReturnToPad()
}

// callFrame is the frame of a stub that keeps only its return address.
const callFrame = 16

// toGo emits the stubs that stand in for a method's code, and those that abandon a frame.
func (g *stubGenerator) toGo() {
	exit := g.NewLabel()
	g.start(layout.StubInterpret)
	g.Move(I32, g.inThread(threadExit), Imm(layout.ExitCall))
	g.Bind(exit)
	g.publishCall()
	g.jumpToLeave()

	g.dispatch(g.Later(func() {
		g.Move(I32, g.inThread(threadExit), Imm(layout.ExitSelect))
		g.Jump(exit)
	}))

	g.start(layout.StubNative)
	g.publishCall()
	g.CallGo(layout.HelperNative)
	g.loadResults()
	g.returnOrThrow(callFrame)

	g.start(stubStackOverflow)
	g.EnterFrame(callFrame)
	g.publish(callFrame, layout.AnchorCall)
	g.CallGo(layout.HelperThrowStackOverflow)
	g.returnOrThrow(callFrame)

	g.start(stubTrap)
	g.Fence(StoreStoreFence) // the frame may have put off the fence for its new objects
	g.saveRegisters()
	g.leave(layout.ExitTrap)

	g.start(layout.StubDeoptimized)
	g.padHere()
	g.Lea(I64, g.SP, At(g.SP, -savedFrame))
	g.publishRegisters()
	g.leave(layout.ExitDeoptimized)
}

// dispatch emits stubDispatch and stubLookup. A method that is not in the look-up table goes to unselected.
func (g *stubGenerator) dispatch(unselected Label) {
	class, how, direct, lookup := g.CallTemps[0], g.CallTemps[1], g.NewLabel(), g.NewLabel()
	g.start(stubDispatch)
	g.Move(I32, R(how), Mem(g.Meta(g.Method, methodDispatch)))
	g.Branch(If(I32, R(how), Equal, Imm(layout.DispatchDirect)), direct)
	g.Branch(If(I32, R(how), Equal, Imm(layout.DispatchLookup)), lookup)
	g.Binary(Add, I32, how, how, g.ClassWord(g.IntArgs[0]))
	g.Move(I32, R(g.Method), Mem(g.Meta(how, 0)))
	g.Bind(direct)
	g.JumpTo(g.entryOf(g.Method))

	g.start(stubLookup)
	g.Bind(lookup)
	g.Move(I32, R(class), g.ClassWord(g.IntArgs[0]))
	g.probe(class, g.Method, how, unselected)
	g.Move(I32, R(g.Method), R(class))
	g.JumpTo(g.entryOf(g.Method))
}

// helpers emits an entry for each helper, and the three bodies that they share.
func (g *stubGenerator) helpers() {
	leaf, safepoint, poll := g.NewLabel(), g.NewLabel(), g.NewLabel()
	for h := range layout.HelperNative {
		g.start(helperStub(h))
		if h == layout.HelperFloatRem && g.HasFusedMulAdd() {
			g.floatRemainder(F32)
		} else if h == layout.HelperDoubleRem && g.HasFusedMulAdd() {
			g.floatRemainder(F64)
		}
		g.Move(I32, g.inThread(threadHelper), Imm(h))
		switch {
		case h < layout.FirstSafepointHelper:
			g.Jump(leaf)
		case h == layout.HelperPoll:
			g.Jump(poll)
		default:
			g.Jump(safepoint)
		}
	}

	// A leaf may run in a landing pad, where the exception in flight is not its own.
	g.Bind(leaf)
	g.saveRegisters()
	g.callGo()
	g.eachSaved(g.load)
	g.LeaveFrame(savedFrame)
	g.Return()

	g.Bind(safepoint)
	g.saveRegisters()
	g.callGo()
	g.alsoStart(layout.StubRestore)
	g.restoreConstants() // again, since Go may enter here
	g.eachSaved(g.load)
	g.returnOrThrow(savedFrame)

	g.Bind(poll)
	g.saveRegisters()
	// Go may stop the goroutine at its first stack check, and a safepoint must not wait for that.
	g.Store(I32, g.inThread(threadState).Addr(), Imm(layout.StateOutside), Ordered)
	g.callGo()
	g.eachSaved(g.load)
	g.returnOrThrow(savedFrame)
}

// savedFrame is the frame of a stub that saves the registers, which lie at its stack pointer.
const savedFrame = int32(layout.SavedRegsDistance)

// saveRegisters makes a frame, and saves the registers there for Go to find.
func (g *stubGenerator) saveRegisters() {
	g.EnterFrame(savedFrame)
	g.publishRegisters()
}

// publishRegisters is saveRegisters in a frame that has been made.
func (g *stubGenerator) publishRegisters() {
	g.eachSaved(g.store)
	g.publish(savedFrame, layout.AnchorSaved)
}

func (g *stubGenerator) eachSaved(do func(Reg, Operand)) {
	for r := range (g.Ints | g.Floats).All {
		do(r, Mem(At(g.SP, 8*int32(r))))
	}
}

// eachArgument pairs the registers of a call with their places in the thread block.
func (g *stubGenerator) eachArgument(do func(Reg, Operand)) {
	for i, r := range g.IntArgs {
		do(r, g.inThread(threadIntArgs+8*int32(i)))
	}
	for i := range int32(layout.FloatArgRegs) {
		do(FloatResult+Reg(i), g.inThread(threadFloatArgs+8*i))
	}
	do(g.Method, g.inThread(threadCallee))
}

func (g *stubGenerator) load(r Reg, from Operand) { g.Move(g.wholeType(from), R(r), from) }
func (g *stubGenerator) store(r Reg, to Operand)  { g.Move(g.wholeType(to), to, R(r)) }

func (g *stubGenerator) wholeType(place Operand) Type {
	if place == g.inThread(threadCallee) {
		return I32
	}
	return I64
}

func (g *stubGenerator) loadResults() {
	g.load(IntResult, g.HelperResult())
	g.load(FloatResult, g.HelperResult())
}

// padHere makes the code that follows both the return address and the landing pad.
func (g *stubGenerator) padHere() {
	next := g.NewLabel()
	g.LandingPad(next)
	g.Bind(next)
}

// publishCall hands Go the call that has just arrived.
func (g *stubGenerator) publishCall() {
	g.EnterFrame(callFrame)
	g.eachArgument(g.store)
	g.publish(callFrame, layout.AnchorCall)
}

// publish stores the anchor of the frame above the stub's own.
func (g *stubGenerator) publish(frame int32, kind layout.Anchor) {
	g.Lea(I64, g.Scratch, At(g.SP, frame+int32(kind)))
	g.store(g.Scratch, g.inThread(threadAnchor))
}

func (g *stubGenerator) leave(exit layout.Exit) {
	g.Move(I32, g.inThread(threadExit), Imm(exit))
	g.jumpToLeave()
}

func (g *stubGenerator) jumpToLeave() {
	g.LeaveVectors()
	g.JumpTo(g.inThread(threadLeave))
}

func (g *stubGenerator) callGo() {
	g.LeaveVectors()
	g.CallTo(g.inThread(threadToGo))
	g.restoreConstants()
}

// restoreConstants follows Go code, which has used their registers.
func (e *Emitter) restoreConstants() {
	if e.One != NoReg {
		e.Move(I64, R(e.One), Imm(1))
		e.Move(I64, R(e.TrapStub), e.stub(stubTrap))
	}
}

func (g *stubGenerator) returnOrThrow(frame int32) {
	g.LeaveFrame(frame)
	g.Branch(IsZero(g.Exception()).Not(), g.Later(g.ReturnToPad))
	g.Return()
}
