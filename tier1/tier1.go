// Package tier1 is the quick compiler. Level 1 is plain code, level 2 also counts calls and loops,
// and level 3 also profiles branches and classes.
//
// A short walk first decides what to inline, which fixes the size of the frame. Then one pass over the
// blocks, in reverse postorder, emits the code. It keeps a picture of the frame, in which each local
// and operand is a constant, in a register, in its home in the frame, or several of these at once.
// The first edge into a block fixes the picture there, and later edges move values to match it. A
// loop header gives the registers to the locals that the loop uses most.
//
// The invariants:
//   - Slot i of the picture has its home 8*i bytes above the stack pointer. An inlined method's
//     locals start at its arguments, on its caller's operand stack.
//   - Slots may share a register. A register that a slot has is never written.
//   - An instruction takes all of its registers before its first branch, so that every path through
//     it ends with the same picture.
//   - It compiles every verified method within jit.CheckLimits, and its only bets are on the class hierarchy.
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

	scope *scope
	in    bytecode.Instruction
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
	c.task, c.view = task, task.View
	c.e.Reset()
	c.code.Maps.Reset()
	c.code.Ranges = nil
	c.code.Constants, c.code.Inlining = c.code.Constants[:0], c.code.Inlining[:0]
	c.scope = c.makePlan(m)
	c.frame.reset(c.maxSlots)
	c.flow.reset()
	c.sites.reset()
	c.handlers.reset()

	c.code.FrameSize = emit.FrameSize(slotSize * c.maxSlots)
	c.top, c.in = m.code.MaxLocals, bytecode.Instruction{}
	c.prepareUnwinding()
	if task.OSR == jit.NoOSR {
		c.enterMethod()
		c.compileBlocks(m.graph.Order)
	} else {
		entry := m.graph.BlockAt(task.OSR)
		c.enterLoop(entry)
		c.compileBlocks(m.graph.ReversePostorder(entry))
	}
	if task.TraceOrigins {
		c.code.StartRange(c.e.Offset(), nil)
	}
	c.emitDispatches()
	c.emitSlowPaths()
	c.code.Bytes, err = c.e.Finish()
	c.task, c.view = nil, nil
	return &c.code, err
}

func (c *Compiler) enterMethod() {
	m, e := c.scope.method, c.e
	e.Prologue(m.Offset, c.code.FrameSize, c.makesCalls)
	places, i := e.Arguments(), 0
	for k := range m.Params() {
		v := value{kind: k.Widened(), reg: emit.NoReg}
		if place := places.Next(v.machineType()); place.IsReg() {
			v.reg = place.Reg()
		} else {
			e.Move(v.machineType(), c.home(i), place)
			v.flags = inHome
		}
		c.set(i, v)
		i += k.Slots()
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

// enterLoop emits an OSR entry.
func (c *Compiler) enterLoop(header *bytecode.Block) {
	m := c.scope.method
	c.e.OSRPrologue(c.code.FrameSize)
	live := m.liveness.AtEntry(header)
	for i := 0; i < m.code.MaxLocals; i++ {
		if live.Has(i) {
			v := value{kind: kindOf(m.liveness.TypeAt(header, i)), reg: emit.NoReg, flags: inHome}
			c.e.Move(v.machineType().Bits(), c.home(i), emit.Mem(c.e.Spill(i)))
			c.set(i, v)
			i += v.kind.Slots() - 1
		}
	}
	c.trustReceiver(c.slots)
}

// trustReceiver marks the compiled method's receiver as not null in a picture, if local 0 always holds it.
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
