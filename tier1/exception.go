package tier1

import (
	"slices"

	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/layout"
)

// A handler is entered with every live local in its home, and the exception in that of the first operand.
// An exception gets there in two steps: a site's landing pad writes the locals, and a dispatch, which the
// sites of a block share, tries the handlers.
//
//	pad:       home(1) = r2; goto dispatch
//	dispatch:  if the exception is an IOException goto handler
//	           goto unwind
//
// Only the outermost scope has handlers: a method with any is never inlined.

type handlers struct {
	dispatches []dispatch
	current    emit.Label // the dispatch of the block being compiled, once it has one
	unwind     emit.Label // where an exception goes that nothing catches; zero for the emitter's own pad
}

// dispatch is the code that chooses among the handlers of one block.
type dispatch struct {
	label  emit.Label
	block  *bytecode.Block
	locals []value // those that any of the handlers needs, and then the exception
}

func (h *handlers) reset() { *h = handlers{dispatches: h.dispatches[:0]} }

// prepareUnwinding has an exception that leaves a synchronized method release its lock.
func (c *Compiler) prepareUnwinding() {
	if !c.root.method.IsSynchronized() {
		return
	}
	c.unwind = c.e.Later(func() {
		c.unlockMethod()
		c.e.Unwind()
	})
}

// isCaught reports whether some handler covers the current instruction.
func (c *Compiler) isCaught() bool { return c.root.block != nil && len(c.root.block.Catches) > 0 }

// enterRange starts a block of the outermost scope.
func (c *Compiler) enterRange() {
	c.current = 0
	// A handler that comes before some of the code it covers must be compiled even if only that code throws.
	for _, h := range c.root.block.Catches {
		if c.irreducible || c.root.targetOf(h.Block).loop != nil {
			c.dispatchLabel()
			return
		}
	}
}

// pad returns the landing pad for an exception that is raised in the current frame state.
func (c *Compiler) pad() emit.Label {
	if !c.isCaught() {
		return c.unwind
	}
	dispatch, locals := c.dispatchLabel(), c.slots[:c.root.method.code.MaxLocals]
	if !slices.ContainsFunc(locals, isOutOfHome) {
		return dispatch
	}
	locals = c.snapshots.Clone(locals)
	return c.e.Later(func() {
		for i, v := range locals {
			if isOutOfHome(v) {
				c.e.Move(v.machineType(), c.home(i), c.place(i, v))
			}
		}
		c.e.Jump(dispatch)
	})
}

func isOutOfHome(v value) bool { return v.isLive() && !v.is(inHome) }

// dispatchLabel returns the dispatch of the current block. Asking for it makes the handlers reachable.
func (c *Compiler) dispatchLabel() emit.Label {
	if c.current != 0 {
		return c.current
	}
	root := c.root
	d := dispatch{label: c.e.NewLabel(), block: root.block, locals: c.snapshots.Take(root.method.code.MaxLocals + 1)}
	for _, h := range root.block.Catches {
		t := root.targetOf(h.Block)
		c.defineHandlerEntry(t, c.slots)
		for i, v := range t.entry.slots {
			if v.isLive() {
				d.locals[i] = v
			}
		}
	}
	c.dispatches = append(c.dispatches, d)
	c.current = d.label
	return d.label
}

// defineHandlerEntry gives a handler its frame state, with the kinds that the locals have in slots.
func (c *Compiler) defineHandlerEntry(t *target, slots []value) {
	if t.reached {
		return
	}
	m := c.root.method
	state := c.snapshots.Take(m.code.MaxLocals + 1)
	for local := range m.liveness.AtEntry(t.block).All {
		state[local] = valueInHome(slots[local].kind)
	}
	state[m.code.MaxLocals] = valueInHome(layout.Reference) // the exception
	c.trustReceiver(state)
	t.reached = true
	t.entry = entryPoint{label: c.e.NewLabel(), slots: state, fixed: true}
}

func (c *Compiler) emitDispatches() {
	for _, d := range c.dispatches {
		c.emitDispatch(d)
	}
}

// dispatchRegisters returns what a dispatch works with. Nothing else is in a register there.
func (c *Compiler) dispatchRegisters() (exception, sub, super emit.Reg) {
	return c.e.IntArgs[0], c.e.IntArgs[1], c.e.IntArgs[2]
}

func (c *Compiler) exceptionHome() emit.Operand { return c.home(c.root.method.code.MaxLocals) }

// takeException moves the thread's pending exception to its register and its home.
func (c *Compiler) takeException() {
	exception, _, _ := c.dispatchRegisters()
	c.e.TakeException(exception)
	c.e.Move(emit.I32, c.exceptionHome(), emit.R(exception))
}

func (c *Compiler) emitDispatch(d dispatch) {
	e := c.e
	exception, temp, _ := c.dispatchRegisters()
	e.Bind(d.label)
	c.takeException()
	for _, h := range d.block.Catches {
		handler := c.root.targetOf(h.Block).entry.label
		if h.CatchType == 0 {
			e.Jump(handler)
			break
		}
		if caught := c.view.ClassAt(c.root.method.Method, h.CatchType); caught != nil {
			e.Branch(e.InstanceTest(exception, caught, temp), handler)
		} else {
			c.emitUnresolvedCatch(d, h.CatchType, handler)
		}
	}
	c.raise(emit.R(exception), c.unwind)
}

// emitUnresolvedCatch resolves a catch type at run time, and goes to the handler if the exception is of it.
// If the class cannot be resolved, that error is what the remaining handlers see.
func (c *Compiler) emitUnresolvedCatch(d dispatch, catchType uint16, handler emit.Label) {
	e := c.e
	exception, sub, super := c.dispatchRegisters()
	next := e.NewLabel()
	failed := e.Later(func() {
		c.takeException()
		e.Jump(next)
	})
	pc := e.CallHelper(layout.HelperResolveClass, failed, emit.Imm(c.root.method.Offset), emit.Imm(int(catchType)))
	c.record(pc, site{
		scope:       c.root,
		bci:         d.block.Start,
		slots:       d.locals,
		resume:      jit.Rethrow,
		deoptimizes: c.needsFrameStates,
	})
	e.Move(emit.I32, emit.R(exception), c.exceptionHome())
	e.Move(emit.I32, emit.R(sub), e.ClassWord(exception))
	e.Move(emit.I32, emit.R(super), e.HelperResult())
	e.CheckSubtype(sub, super, next)
	e.Jump(handler)
	e.Bind(next)
}

// throw compiles athrow.
func (c *Compiler) throw() {
	exception := c.checkNull(c.top - 1)
	c.raise(emit.R(exception), c.pad())
}

// raise makes an exception pending and jumps to a landing pad. The zero pad leaves the method.
func (c *Compiler) raise(exception emit.Operand, pad emit.Label) {
	c.e.Move(emit.I32, c.e.Exception(), exception)
	if pad == 0 {
		pad = c.e.UnwindPad()
	}
	c.e.Jump(pad)
}

// checkNull brings the reference in slot i into a register, and throws if it is null.
func (c *Compiler) checkNull(i int) emit.Reg {
	r := c.reg(i)
	if !c.slots[i].is(nonNull) {
		c.e.Branch(emit.IsZero(emit.R(r)), c.throwPath(layout.HelperThrowNullPointer))
		c.setNonNull(r, true)
	}
	return r
}
