package cstub

import (
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/layout"
)

// A stub that calls C is the entry of a native method, and has the compilers' calling convention. Its frame is the one
// that Go makes for a native method, so every walk of the stack already understands it:
//
//	high   return address
//	       the arguments, one slot each; JNI passes the address of a reference's slot
//	       layout.Frame
//	low    what the stub keeps across a helper
const (
	keptResult   = 0
	keptLocalTop = 8
	keptEnv      = 16
	frameAt      = 24
)

// A caller emits the steps of such a stub.
type caller struct {
	generator
	params []layout.Kind
	size   int32 // of the frame

	// C preserves these. A helper does not.
	javaSP, env, temp emit.Reg
}

func newCaller(target jit.Target, params []layout.Kind) (*caller, error) {
	g, err := newGenerator(target)
	size := emit.FrameSize(frameAt + int(layout.FrameSize) + layout.SlotSize*len(params))
	return &caller{g, params, int32(size), g.c.kept[0], g.c.kept[1], g.c.kept[2]}, err
}

// slot returns the distance of an argument from the stack pointer.
func (c *caller) slot(i int) int32 { return c.size - layout.SlotSize*int32(i+2) }

// checkStack leaves a call at the end of the stack to Go, which throws.
func (c *caller) checkStack() {
	isFull := emit.If(emit.I64, emit.R(c.SP), emit.Below, at(c.Thread, threadStackLimit))
	c.Branch(isFull, c.Later(func() { c.JumpToStub(layout.StubNative) }))
}

// storeArguments makes the frame, and moves the arguments there.
func (c *caller) storeArguments() {
	c.EnterFrame(c.size)
	from := c.Arguments()
	for i, k := range c.params {
		c.Move(emit.I64, at(c.SP, c.slot(i)), from.Next(emit.TypeOf(k)))
	}
}

// publishFrame makes the frame the thread's newest.
func (c *caller) publishFrame() {
	storeAddress := func(dst emit.Operand, fromSP int32) {
		c.Lea(emit.I64, c.temp, emit.At(c.SP, fromSP))
		c.store(dst, c.temp)
	}
	const helperRoom = 16 // for the return address of a helper, below which nested frames go
	storeAddress(at(c.SP, frameAt+frameCaller), c.size+int32(layout.AnchorCall))
	storeAddress(at(c.SP, frameAt+frameLocals), c.slot(0))
	c.Move(emit.I64, at(c.SP, frameAt+framePC), emit.Imm(0))
	storeAddress(at(c.SP, frameAt+frameSP), -helperRoom)
	c.store(at(c.SP, frameAt+frameMethod), c.Method)
	storeAddress(at(c.Thread, threadAnchor), frameAt+int32(layout.AnchorInterpreted))
}

// loadEnv leaves the thread's Env in its register. If Go has to make that usable, prepare comes first.
func (c *caller) loadEnv(prepare func(), failed emit.Label) {
	again := c.Here()
	c.load(c.env, at(c.Thread, threadEnv))
	c.Branch(isNull(emit.R(c.env)), c.Later(func() {
		prepare()
		c.CallGo(layout.HelperEnterC)
		c.Branch(emit.IsZero(c.Exception()), again)
		c.Jump(failed)
	}))
}

// switchToC moves to C's stack, with room for so many bytes of arguments.
func (c *caller) switchToC(stackBytes int32) {
	c.Lea(emit.I64, c.javaSP, emit.At(c.SP, 0))
	c.load(c.SP, at(c.env, envStackPointer))
	if stackBytes > 0 {
		c.Lea(emit.I64, c.SP, emit.At(c.SP, -int32(layout.AlignUp(int(stackBytes), 16))))
	}
}

// argument returns an argument's slot, while the stack is C's.
func (c *caller) argument(i int) emit.Operand { return at(c.javaSP, c.slot(i)) }

// pass puts in a place what compute leaves in a general register.
func (c *caller) pass(to Place, compute func(dst emit.Reg)) {
	if to.Reg != emit.NoReg {
		compute(to.Reg)
		return
	}
	compute(c.temp)
	c.store(at(c.SP, to.Offset), c.temp)
}

// passArgument puts an argument in a place as it is.
func (c *caller) passArgument(to Place, i int) {
	c.pass(to, func(dst emit.Reg) { c.load(dst, c.argument(i)) })
}

func (c *caller) switchToJava() { c.Lea(emit.I64, c.SP, emit.At(c.javaSP, 0)) }

// reenterJava enters the Java state, and keeps the result of kind k and the Env.
func (c *caller) reenterJava(k layout.Kind) {
	result, entered := emit.ResultReg(emit.TypeOf(k)), c.NewLabel()
	c.enterJava(c.Thread, c.temp, c.Later(func() {
		c.store(at(c.SP, keptResult), result)
		c.store(at(c.SP, keptEnv), c.env)
		c.leaveJava(c.Thread)
		c.CallGo(layout.HelperEnterJava)
		c.load(result, at(c.SP, keptResult))
		c.load(c.env, at(c.SP, keptEnv))
		c.Jump(entered)
	}))
	c.Bind(entered)
}

// narrowResult cuts an integer result to its kind, since C leaves the rest of the register undefined.
func (c *caller) narrowResult(k layout.Kind) {
	const r = emit.IntResult
	switch k {
	case layout.Boolean:
		c.Set(r, emit.If(emit.I32, emit.R(r), emit.SomeBits, emit.Imm(0xff)))
	case layout.Byte, layout.Char, layout.Short, layout.Int:
		c.Convert(emit.TypeOf(k), r, emit.I64, r)
	}
}

// finish returns, or throws the pending exception.
func (c *caller) finish() ([]byte, error) {
	c.LeaveFrame(c.size)
	c.Branch(emit.IsZero(c.Exception()).Not(), c.Later(c.ReturnToPad))
	c.Return()
	return c.Finish()
}
