package cstub

import (
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/runtime/layout"
)

// C that Java has called can call Java in turn with no Go in between. The callee's frames go below the native method's,
// as if that had called it, and the interpreter's loop that runs the one also serves the other:
//
//	high   the native method's frame
//	       a link
//	       return address: StubReturnedToC
//	low    the callee's frames
//
// That takes arguments that fit Java's registers. In any other case the entry goes on to Go, with its CFrame unchanged.
const (
	linkAnchor       = 0 // these two are StubCallForC's
	linkContinuation = 8
	linkFrame        = 16
	linkEnv          = 24
	linkOuterStack   = 32 // the Env's StackPointer, before
	linkSize         = 48
)

// A directCall emits such a call. It starts with the stack pointer at the CFrame, so it may use any register.
type directCall struct {
	*entryGenerator
	env, x, y, z emit.Reg
}

func (g *entryGenerator) newDirectCall() directCall {
	return directCall{g, g.c.kept[0], g.CallTemps[0], g.CallTemps[1], g.c.kept[1]}
}

// begin enters the Java state with the fixed registers set, or goes on to Go.
func (d directCall) begin(env emit.Reg) {
	d.load(d.env, emit.R(env))
	d.load(d.Thread, at(d.env, envThread))
	d.load(d.G, at(d.Thread, threadG))
	d.LoadFixed()
	d.giveUpIf(emit.IsZero(d.Exception()).Not())
	d.giveUpIf(emit.If(emit.I64, emit.R(d.SP), emit.Below, at(d.env, envStackLimit)))
	d.enterJava(d.Thread, d.x, d.viaGo)

	// Go may have called C, and would take the callee's ways out of generated code for C's return.
	frame := d.z
	d.load(frame, at(d.Thread, threadAnchor))
	d.Binary(emit.Sub, emit.I64, frame, frame, emit.Imm(int32(layout.AnchorInterpreted)))
	d.giveUpIf(emit.If(emit.I64, emit.R(frame), emit.SomeBits, emit.Imm(7)))
	d.Move(emit.I32, emit.R(d.x), at(frame, frameMethod))
	d.giveUpIf(emit.If(emit.U8, emit.Mem(d.Meta(d.x, methodCallsC)), emit.Equal, emit.Imm(0)))
}

func (d directCall) giveUpIf(test emit.Test) { d.Branch(test, d.viaGo) }

// call runs Thread.Target, and goes on with the stack pointer at the CFrame again and the results in their registers.
func (d directCall) call() {
	link, returned := d.z, d.NewLabel()
	d.load(d.x, at(d.Thread, threadAnchor))
	d.load(link, at(d.x, frameSP-int32(layout.AnchorInterpreted)))
	d.Binary(emit.Sub, emit.I64, link, link, emit.Imm(linkSize))
	d.store(at(link, linkAnchor), d.x)
	d.LabelAddress(d.x, returned)
	d.store(at(link, linkContinuation), d.x)
	d.store(at(link, linkFrame), d.SP)
	d.store(at(link, linkEnv), d.env)
	d.Move(emit.I64, at(link, linkOuterStack), at(d.env, envStackPointer))
	d.store(at(d.env, envStackPointer), d.SP)
	d.Update(emit.Add, emit.I32, emit.At(d.Thread, threadCallsFromC), emit.Imm(1))
	d.load(d.SP, emit.R(link))
	d.JumpToStub(layout.StubCallForC)

	d.Bind(returned)
	d.Update(emit.Sub, emit.I32, emit.At(d.Thread, threadCallsFromC), emit.Imm(1))
	d.load(d.env, at(d.SP, linkEnv))
	d.Move(emit.I64, at(d.env, envStackPointer), at(d.SP, linkOuterStack))
	d.load(d.SP, at(d.SP, linkFrame))
}

// end returns the results to C.
func (d directCall) end() {
	d.store(at(d.SP, cIntResults), emit.IntResult)
	d.store(at(d.SP, cFloatResults), emit.FloatResult)
	d.leaveJava(d.Thread)
	d.LeaveVectors()
	d.Branch(isNull(at(d.Thread, threadEnv)).Not(), d.resume)
	d.CallGo(layout.HelperEnterC) // the callee has needed Go
	d.Jump(d.resume)
}

// upcall emits the rest of an upcall, whose layout.Upcall is the CFrame's Target.
func (d directCall) upcall(env emit.Reg) {
	d.begin(env)
	record, move, handle := d.z, d.y, d.IntArgs[0]
	d.load(record, at(d.SP, cTarget))
	d.load(handle, at(record, upcallHandle))
	d.giveUpIf(isNull(emit.R(handle)))

	source, moved := d.IntArgs[1], d.NewLabel()
	d.Lea(emit.I64, move, emit.At(record, upcallMoves))
	next := d.Here()
	d.Move(emit.U16, emit.R(d.x), at(move, moveTo))
	d.Branch(emit.IsZero(emit.R(d.x)), moved)
	d.Move(emit.U16, emit.R(source), at(move, moveFrom))
	d.load(source, emit.Mem(emit.Addr{Base: d.SP, Index: source}))
	d.Binary(emit.And, emit.I64, source, source, at(move, moveMask))
	d.store(emit.Mem(emit.Addr{Base: d.Thread, Index: d.x}), source)
	d.Binary(emit.Add, emit.I64, move, move, emit.Imm(moveSize))
	d.Jump(next)
	d.Bind(moved)

	d.Move(emit.I32, emit.R(handle), at(handle, 0))
	d.store(at(d.Thread, threadIntArgs), handle)
	for _, field := range [...]int32{handleForm, formEntry, memberTarget} { // as invokeBasic goes
		d.Lea(emit.I64, handle, d.Field(handle, 0))
		d.Move(emit.I32, emit.R(d.x), at(d.Base, field))
		d.Move(emit.I32, emit.R(handle), emit.Mem(emit.Addr{Base: handle, Index: d.x}))
	}
	d.Move(emit.I32, at(d.Thread, threadCallee), emit.R(handle))
	d.Move(emit.I64, at(d.Thread, threadTarget), emit.Mem(d.Meta(handle, methodEntry)))
	d.call()
	d.Branch(emit.IsZero(d.Exception()).Not(), d.Later(func() {
		d.Move(emit.I32, at(d.SP, cFunction), emit.Imm(layout.CUpcallThrew))
		d.Jump(d.viaGo)
	}))
	d.end()
}
