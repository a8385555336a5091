// Package tier1 is the quick compiler. Level 1 is plain code, level 2 also counts calls and loops,
// and level 3 also profiles branches and classes.
//
// It builds no graph. A compilation has three steps:
//
//  1. Planning (plan.go) walks the calls and decides what to inline, which fixes the size of the frame.
//  2. One pass over the blocks, in reverse postorder (flow.go), emits the code of each instruction.
//  3. The rare paths follow the method's body: exception dispatches (exception.go) and calls of helpers (site.go).
//
// The pass interprets the bytecode abstractly on a frame state (frame.go), which says where each local and
// operand is: a constant, in a register, in its home, or several of these at once. A slot's home is its own
// place in the machine's stack frame. Loads, stores and constants mostly just change the state:
//
//	bytecode    code           local 0    local 1    operands
//	                           r1
//	iload_0                    r1                    r1
//	iconst_5                   r1                    r1, 5
//	iadd        r2 = r1 + 5    r1                    r2
//	istore_1                   r1         r2
//
// The invariants:
//   - Slot i has its home 8*i bytes above the stack pointer. An inlined method's locals start at its
//     arguments, on its caller's operand stack.
//   - Slots may share a register. A register that a slot has is never written.
//   - An instruction takes all of its registers before its first branch, so that every path through
//     it ends in the same state.
//   - It compiles every verified method within jit.CheckLimits. It has no uncommon traps, and its only
//     speculation is class hierarchy analysis (CHA).
package tier1

import (
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// The levels above the plain one.
const (
	levelCounted  = 2
	levelProfiled = 3
)

// Compiler is a jit.Compiler. The zero value is ready to use.
type Compiler struct {
	e     *emit.Emitter
	code  jit.Code
	small map[*class.Method]*method // the methods that were considered for inlining

	task *jit.Task
	view jit.View
	plan
	frame
	flow
	sites
	handlers

	scope *scope               // the method being compiled, which may be an inlined one
	in    bytecode.Instruction // and its current instruction
}

// Compile compiles a method, or one of its loops.
func (c *Compiler) Compile(task *jit.Task) (*jit.Code, error) {
	if c.e == nil || c.e.Target != task.Target {
		var err error
		c.e, err = emit.New(task.Target)
		if err != nil {
			return nil, err
		}
	}
	m, err := analyze(task.Method)
	if err != nil {
		return nil, err
	}
	c.reset(task)
	c.scope = c.makePlan(m)
	c.frame.reset(c.maxSlots)
	c.code.FrameSize = emit.FrameSize(slotSize * c.maxSlots)
	c.compileBody()
	if task.TraceOrigins {
		c.code.StartRange(c.e.Offset(), nil)
	}
	c.emitDispatches()
	c.emitSlowPaths()
	c.code.Bytes, err = c.e.Finish()
	c.task, c.view = nil, nil
	return &c.code, err
}

// reset forgets the last compilation, and keeps its buffers.
func (c *Compiler) reset(task *jit.Task) {
	c.task, c.view = task, task.View
	c.in = bytecode.Instruction{}
	c.e.Reset()
	c.code.Maps.Reset()
	c.code.Ranges = nil
	c.code.Constants = c.code.Constants[:0]
	c.code.Inlining = c.code.Inlining[:0]
	c.flow.reset()
	c.sites.reset()
	c.handlers.reset()
}

// compileBody emits the entry, and the blocks that it can reach.
func (c *Compiler) compileBody() {
	m := c.root.method
	c.top = m.code.MaxLocals
	c.prepareUnwinding()
	if c.task.OSR == jit.NoOSR {
		c.enterMethod()
		c.compileBlocks(m.graph.Order)
		return
	}
	header := m.graph.BlockAt(c.task.OSR)
	c.enterLoop(header)
	c.compileBlocks(m.graph.ReversePostorder(header))
}

// enterMethod emits the ordinary entry. Arguments that come in registers stay there.
func (c *Compiler) enterMethod() {
	m, e := c.scope.method, c.e
	e.Prologue(m.Offset, c.code.FrameSize, c.makesCalls)
	places := e.Arguments()
	local := 0
	for k := range m.Params() {
		v := value{kind: k.Widened(), reg: emit.NoReg}
		place := places.Next(v.machineType())
		if place.IsReg() {
			v.reg = place.Reg()
		} else {
			e.Move(v.machineType(), c.home(local), place)
			v.flags = inHome
		}
		c.set(local, v)
		local += k.Slots()
	}
	c.trustReceiver(c.slots)
	if m.IsSynchronized() {
		c.lockMethod()
	}
	if c.task.Level >= levelCounted {
		c.countCall()
	}
	if c.makesCalls { // recursion can run as long as a loop
		c.poll()
	}
}

// enterLoop emits an OSR entry, which copies the live locals from Thread.Spill to their homes.
func (c *Compiler) enterLoop(header *bytecode.Block) {
	m := c.scope.method
	c.e.OSRPrologue(c.code.FrameSize)
	for local, letter := range m.liveness.TypesAtEntry(header) {
		v := valueInHome(kindOf(letter))
		c.e.Move(v.machineType().Bits(), c.home(local), emit.Mem(c.e.Spill(local)))
		c.set(local, v)
	}
	c.trustReceiver(c.slots)
}

// trustReceiver marks the compiled method's receiver as not null in a frame state, if local 0 always holds it.
func (c *Compiler) trustReceiver(slots []value) {
	if m := c.root.method; !m.IsStatic() && !m.assigned.Has(0) && slots[0].isLive() {
		slots[0].flags |= nonNull
	}
}

// kindOf returns the kind for a letter of a stack effect.
func kindOf(letter byte) layout.Kind {
	if letter == 'A' {
		return layout.Reference
	}
	return layout.Kind(letter)
}
