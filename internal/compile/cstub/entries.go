package cstub

import (
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/layout"
)

// An entry is a C function whose body is in Go. It saves its registers in a layout.CFrame, and calls a helper on the
// goroutine that has called C, as compiled code does. So varargs need nothing more.
//
// A thread that C has started has no such goroutine. It gets one by Go's own callback, made on a second stack. That
// callback then resumes C on the first stack, and returns only when the thread detaches:
//
//	the thread's own stack       the second stack
//	AttachCurrentThread  ---->   Imports.Callback: makes a Java thread
//	returns              <----   ...
//	JNI's functions      <--->   as on any other thread
//	DetachCurrentThread  ---->   ends the Java thread, and returns
//	returns              <----

// Imports are the C functions that the entries call.
type Imports struct {
	GetSpecific, Malloc, Free, Memcpy layout.Addr
	// Goroutine returns zero on a thread that Go does not know.
	Goroutine layout.Addr
	// Callback takes the CFrame of such a thread's first call, and returns that of its last.
	Callback layout.Addr
}

// Entries is the code that all the VMs of a process share. The numbers are offsets into it.
type Entries struct {
	Code []byte

	// Fast, Plain and Checked each have an entry for every function that takes an Env. Only the first does any work
	// without Go, and only the last finds the thread's Env for itself.
	Fast, Plain, Checked [layout.EnvFunctions]int

	DestroyVM, Attach, AttachDaemon, Detach, GetEnv int // of a JavaVM
	ThreadExit                                      int
	Upcall                                          int // for Thunks to jump to
	// Go enters these two, with a CFrame at the stack pointer: to answer its call, or to make it.
	Serve, Call int
}

// The results of JavaVM's functions.
const (
	OK         = 0
	Failed     = -1
	Detached   = -2
	BadVersion = -3
)

type entryGenerator struct {
	generator
	imports Imports
	out     *Entries

	// An entry jumps to these with its function's number in one register, and for the second the JavaVM in another.
	number, javaVM   emit.Reg
	withEnv, findEnv emit.Label
	// With the stack pointer at its CFrame and the thread's register set, it goes to one to have Go run the function,
	// and to the other to return.
	viaGo, resume emit.Label
}

// NewEntries generates the entries. GetEnv accepts the given versions of JNI.
func NewEntries(target jit.Target, imports Imports, versions []int32) (*Entries, error) {
	base, err := newGenerator(target)
	if err != nil {
		return nil, err
	}
	g := &entryGenerator{
		generator: base, imports: imports, out: new(Entries), number: base.c.temps[0], javaVM: base.c.temps[1],
		withEnv: base.NewLabel(), findEnv: base.NewLabel(), viaGo: base.NewLabel(), resume: base.NewLabel(),
	}
	g.bodies()
	g.envFunctions()
	g.invocationFunctions()
	g.getEnv(versions)
	g.callFromGo()
	g.fastFunctions()
	g.methodCalls()
	g.out.Code, err = g.Finish()
	return g.out, err
}

func (g *entryGenerator) start() int {
	g.Align(16)
	return g.Offset()
}

func (g *entryGenerator) enter(f layout.CFunction, body emit.Label) {
	g.Move(emit.I32, emit.R(g.number), emit.Imm(f))
	g.Jump(body)
}

func (g *entryGenerator) envFunctions() {
	env := g.c.IntArgs[0]
	for f := range layout.CFunction(layout.EnvFunctions) {
		g.out.Plain[f] = g.start()
		g.enter(f, g.withEnv)
		g.out.Checked[f] = g.start()
		g.load(g.javaVM, at(env, envJavaVM))
		g.enter(f, g.findEnv)
	}
	g.out.Fast = g.out.Plain

	g.out.ThreadExit = g.start()
	g.Branch(isNull(at(env, envThread)), g.Later(g.Return))
	g.enter(layout.CThreadExit, g.withEnv)
}

func (g *entryGenerator) invocationFunctions() {
	entry := func(f layout.CFunction) int {
		offset := g.start()
		g.load(g.javaVM, emit.R(g.c.IntArgs[0]))
		g.enter(f, g.findEnv)
		return offset
	}
	g.out.DestroyVM, g.out.Detach = entry(layout.CDestroyVM), entry(layout.CDetach)
	g.out.Attach, g.out.AttachDaemon = entry(layout.CAttach), entry(layout.CAttachDaemon)
}

// bodies emits what all entries share.
func (g *entryGenerator) bodies() {
	env, withFrame, unattached := g.c.IntResults[0], g.NewLabel(), g.NewLabel()
	g.start()
	g.Bind(g.withEnv)
	g.saveFrame()
	g.load(env, emit.R(g.c.IntArgs[0]))
	g.Bind(withFrame)
	g.serve(env)
	g.Bind(g.resume)
	g.returnFromFrame()

	g.Bind(g.findEnv)
	g.saveFrame()
	g.store(at(g.SP, cJavaVM), g.javaVM)
	g.lookUpEnv(g.javaVM, unattached)
	g.Jump(withFrame)

	g.out.Upcall = g.start() // with a layout.Upcall in place of the JavaVM
	g.saveFrame()
	g.store(at(g.SP, cTarget), g.javaVM)
	g.load(g.javaVM, at(g.javaVM, upcallJavaVM))
	g.store(at(g.SP, cJavaVM), g.javaVM)
	g.lookUpEnv(g.javaVM, unattached)
	g.newDirectCall().upcall(env)

	g.Bind(unattached)
	g.attach(g.resume)
}

// returnFrame is the frame that holds only the return address.
const returnFrame = 16

// saveFrame makes the CFrame. It never writes below the stack pointer, where a signal's frame may go on C's threads.
func (g *entryGenerator) saveFrame() {
	g.EnterFrame(returnFrame)
	g.Lea(emit.I64, g.SP, emit.At(g.SP, -CFrameSize))
	g.Move(emit.I32, at(g.SP, cFunction), emit.R(g.number))
	g.eachArgument(func(r emit.Reg, slot emit.Operand) { g.store(slot, r) })
	g.eachIn(cPreserved, g.c.preserved, func(r emit.Reg, slot emit.Operand) { g.store(slot, r) })
	g.Lea(emit.I64, g.number, emit.At(g.SP, CFrameSize+returnFrame))
	g.store(at(g.SP, cStack), g.number)
}

func (g *entryGenerator) returnFromFrame() {
	g.eachIn(cPreserved, g.c.preserved, g.load)
	g.eachIn(cIntResults, g.c.IntResults[:], g.load)
	g.eachIn(cFloatResults, floatRegs(len(layout.CFrame{}.FloatResults)), g.load)
	g.Lea(emit.I64, g.SP, emit.At(g.SP, CFrameSize))
	g.LeaveFrame(returnFrame)
	g.Return()
}

func (g *entryGenerator) eachArgument(do func(emit.Reg, emit.Operand)) {
	g.eachIn(cInts, g.c.IntArgs, do)
	if r := g.c.IndirectResult; r != emit.NoReg {
		do(r, at(g.SP, cInts+layout.SlotSize*int32(len(g.c.IntArgs))))
	}
	g.eachIn(cFloats, floatRegs(FloatArgs), do)
}

// eachIn pairs registers with the slots of the CFrame from an offset on.
func (g *entryGenerator) eachIn(offset int32, regs []emit.Reg, do func(emit.Reg, emit.Operand)) {
	for i, r := range regs {
		do(r, at(g.SP, offset+layout.SlotSize*int32(i)))
	}
}

func floatRegs(n int) (regs []emit.Reg) {
	for i := range emit.Reg(n) {
		regs = append(regs, emit.FloatResult+i)
	}
	return regs
}

// serve has Go run the function, and goes on to return from it unless the thread has detached.
func (g *entryGenerator) serve(env emit.Reg) {
	g.load(g.Thread, at(env, envThread))
	g.load(g.G, at(g.Thread, threadG))
	g.Bind(g.viaGo)
	g.leaveJava(g.Thread) // a fast function may have given up
	g.out.Serve = g.Offset()
	g.SetHelperArg(0, emit.I64, emit.R(g.SP))
	g.CallGo(layout.HelperFromC)
	g.Branch(isNull(at(g.Thread, threadEnv)), g.Later(g.leave))
}

func (g *entryGenerator) leave() { g.JumpTo(at(g.Thread, threadLeave)) }

// lookUpEnv leaves the kernel thread's Env in the result register, if a Java thread is bound to that.
func (g *entryGenerator) lookUpEnv(javaVM emit.Reg, unattached emit.Label) {
	env := g.c.IntResults[0]
	g.Branch(emit.IsZero(at(javaVM, javaVMClosed)).Not(), unattached)
	g.Move(emit.I32, emit.R(g.c.IntArgs[0]), at(javaVM, javaVMKey))
	g.callImport(g.imports.GetSpecific)
	g.Branch(isNull(emit.R(env)), unattached)
	g.Branch(isNull(at(env, envThread)), unattached)
}

func (g generator) callImport(function layout.Addr) { g.CallTo(emit.Imm(int64(function))) }

// attach makes Go's callback on a second stack, and goes to resume with the CFrame that it returns.
func (g *entryGenerator) attach(resume emit.Label) {
	const stackSize = 1 << 20 // Go's scheduler runs there, and so does any C that Go code calls
	result, argument, frame, stack := g.c.IntResults[0], g.c.IntArgs[0], g.c.kept[0], g.c.kept[1]
	function := at(g.SP, cFunction)
	answer := func(value int) emit.Label {
		return g.Later(func() {
			g.Move(emit.I64, at(g.SP, cIntResults), emit.Imm(value))
			g.Jump(resume)
		})
	}
	refuse := g.Later(func() {
		g.Branch(emit.If(emit.I32, function, emit.Below, emit.Imm(layout.CFirstUpcall)), answer(Failed))
		g.Unreachable() // an upcall has no way to fail
	})
	g.Branch(emit.If(emit.I32, function, emit.Equal, emit.Imm(layout.CDetach)), answer(OK))
	g.callImport(g.imports.Goroutine)
	g.Branch(isNull(emit.R(result)).Not(), refuse) // its goroutine is in a call that Go's own callback must end
	g.load(argument, emit.Imm(stackSize))
	g.callImport(g.imports.Malloc)
	g.Branch(isNull(emit.R(result)), refuse)

	g.load(stack, emit.R(result))
	g.Lea(emit.I64, frame, emit.At(g.SP, 0))
	g.Lea(emit.I64, result, emit.At(stack, stackSize-1<<10)) // the callback reads past its arguments
	g.Lea(emit.I64, g.SP, emit.At(result, 0))
	g.load(argument, emit.R(frame))
	g.callImport(g.imports.Callback)
	g.Lea(emit.I64, g.SP, emit.At(result, 0))
	g.load(argument, emit.R(stack))
	g.callImport(g.imports.Free)
	g.Jump(resume)
}

// getEnv emits GetEnv(vm, result, version), which libraries call often, and on threads that may not be attached.
func (g *entryGenerator) getEnv(versions []int32) {
	const frame, keptResult, keptVersion = 32, 0, 8
	env, result := g.c.IntResults[0], g.c.temps[1]
	answer := func(value int) {
		g.Move(emit.I32, emit.R(g.c.IntResults[0]), emit.Imm(value))
		g.Lea(emit.I64, g.SP, emit.At(g.SP, frame))
		g.LeaveFrame(returnFrame)
		g.Return()
	}
	found := g.Later(func() {
		g.load(result, at(g.SP, keptResult))
		g.store(at(result, 0), env)
		answer(OK)
	})
	g.out.GetEnv = g.start()
	g.EnterFrame(returnFrame)
	g.Lea(emit.I64, g.SP, emit.At(g.SP, -frame))
	g.store(at(g.SP, keptResult), g.c.IntArgs[1])
	g.store(at(g.SP, keptVersion), g.c.IntArgs[2])
	g.Move(emit.I64, at(g.c.IntArgs[1], 0), emit.Imm(0))
	g.lookUpEnv(g.c.IntArgs[0], g.Later(func() { answer(Detached) }))
	g.Move(emit.I32, emit.R(result), at(g.SP, keptVersion))
	for _, version := range versions {
		g.Branch(emit.If(emit.I32, emit.R(result), emit.Equal, emit.Imm(version)), found)
	}
	answer(BadVersion)
}

// callFromGo emits Entries.Call.
func (g *entryGenerator) callFromGo() {
	g.out.Call = g.start()
	g.CallGo(layout.HelperEnterC)
	g.eachArgument(g.load)
	g.Move(emit.I32, emit.R(g.number), emit.Imm(FloatArgs)) // amd64 tells a variadic function how many there may be
	g.CallTo(at(g.SP, cTarget))
	g.store(at(g.SP, cIntResults), g.c.IntResults[0])
	g.leave()
}

// ThunkSize is the distance between the thunks of Thunks.
const ThunkSize = 32

// Thunks generates C functions for so many of a VM's upcalls, from the function first on. Each has a layout.Upcall in
// an array.
func Thunks(target jit.Target, upcalls, entry layout.Addr, first layout.CFunction, count int) ([]byte, error) {
	g, err := newGenerator(target)
	if err != nil {
		return nil, err
	}
	rest := g.NewLabel()
	for i := range count {
		g.Move(emit.I32, emit.R(g.c.temps[0]), emit.Imm(first+layout.CFunction(i)))
		g.load(g.c.temps[1], emit.Imm(int64(upcalls)+int64(i*UpcallSize)))
		g.Jump(rest)
		g.Align(ThunkSize)
	}
	g.Bind(rest)
	g.JumpTo(emit.Imm(int64(entry)))
	return g.Finish()
}
