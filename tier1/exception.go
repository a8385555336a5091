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

type handlers struct {
	dispatches []dispatch
	current    emit.Label // the dispatch of the block being compiled, once it has one
	unwind     emit.Label // where an exception goes that nothing catches; zero for the emitter's own pad
}

type dispatch struct {
	label  emit.Label
	block  *bytecode.Block
	locals []value
}

func (h *handlers) reset() { h.dispatches, h.current, h.unwind = h.dispatches[:0], 0, 0 }

func (c *Compiler) prepareUnwinding() {
	if e := c.e; c.root.method.IsSynchronized() {
		c.unwind = e.Later(func() {
			c.unlockMethod()
			e.Unwind()
		})
	}
}

// isCaught reports whether some handler covers the current instruction.
func (c *Compiler) isCaught() bool { return c.root.block != nil && len(c.root.block.Catches) > 0 }

// enterRange starts a block of the outermost scope.
func (c *Compiler) enterRange() {
	c.current = 0
	// A handler that comes before some of the code it covers must be compiled even if only that code throws.
	if slices.ContainsFunc(c.root.block.Catches, func(h bytecode.Catch) bool { return c.root.targets[h.Block.Index].loop != nil || c.irreducible }) {
		c.dispatchLabel()
	}
}

// pad returns where an exception goes that is raised with the frame as it is now.
func (c *Compiler) pad() emit.Label {
	if !c.isCaught() {
		return c.unwind
	}
	dispatch, locals := c.dispatchLabel(), c.slots[:c.root.method.code.MaxLocals]
	if !slices.ContainsFunc(locals, isAway) {
		return dispatch
	}
	locals = c.pictures.clone(locals)
	return c.e.Later(func() {
		for i, v := range locals {
			if isAway(v) {
				c.e.Move(v.machineType(), c.home(i), c.place(i, v))
			}
		}
		c.e.Jump(dispatch)
	})
}

func isAway(v value) bool { return v.isLive() && !v.is(inHome) }

func (c *Compiler) dispatchLabel() emit.Label {
	if c.current != 0 {
		return c.current
	}
	root := c.root
	n := root.method.code.MaxLocals
	d := dispatch{c.e.NewLabel(), root.block, c.pictures.take(n + 1)}
	for _, h := range root.block.Catches {
		t := &root.targets[h.Block.Index]
		c.prepareHandler(t, c.slots)
		for i, v := range t.entry.slots {
			if v.isLive() {
				d.locals[i] = v
			}
		}
	}
	c.current, c.dispatches = d.label, append(c.dispatches, d)
	return d.label
}

// prepareHandler gives a handler its picture, with the kinds that the locals have in slots.
func (c *Compiler) prepareHandler(t *target, slots []value) {
	if t.reached {
		return
	}
	m := c.root.method
	picture, live := c.pictures.take(m.code.MaxLocals+1), m.liveness.AtEntry(t.block)
	for i := range m.code.MaxLocals {
		if live.Has(i) {
			picture[i] = value{kind: slots[i].kind, reg: emit.NoReg, flags: inHome}
		}
	}
	picture[m.code.MaxLocals] = value{kind: layout.Reference, reg: emit.NoReg, flags: inHome}
	c.trustReceiver(picture)
	t.reached, t.entry = true, point{c.e.NewLabel(), picture, true}
}

func (c *Compiler) emitDispatches() {
	e, root := c.e, c.root
	exception, class, super := e.IntArgs[0], e.IntArgs[1], e.IntArgs[2]
	home := c.home(root.method.code.MaxLocals)
	take := func() {
		e.TakeException(exception)
		e.Move(emit.I32, home, emit.R(exception))
	}
	for _, d := range c.dispatches {
		e.Bind(d.label)
		take()
		for _, h := range d.block.Catches {
			handler := root.targets[h.Block.Index].entry.label
			if h.CatchType == 0 {
				e.Jump(handler)
				break
			}
			if caught := c.view.ClassAt(root.method.Method, h.CatchType); caught != nil {
				e.Branch(e.InstanceTest(exception, caught, class), handler)
				continue
			}
			// If the class cannot be resolved, that error is what the remaining handlers see.
			next := e.NewLabel()
			failed := e.Later(func() {
				take()
				e.Jump(next)
			})
			pc := e.CallHelper(layout.HelperResolveClass, failed, emit.Imm(root.method.Offset), emit.Imm(int(h.CatchType)))
			c.record(pc, site{root, d.block.Start, d.locals, jit.Rethrow, c.keepsValues})
			e.Move(emit.I32, emit.R(exception), home)
			e.Move(emit.I32, emit.R(class), e.ClassWord(exception))
			e.Move(emit.I32, emit.R(super), e.HelperResult())
			e.CheckSubtype(class, super, next)
			e.Jump(handler)
			e.Bind(next)
		}
		c.raise(emit.R(exception), c.unwind)
	}
}

// throw compiles athrow.
func (c *Compiler) throw() {
	exception := c.checkNull(c.top - 1)
	c.raise(emit.R(exception), c.pad())
}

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
		c.e.Branch(emit.IsZero(emit.R(r)), c.failure(layout.HelperThrowNullPointer))
		c.setNonNull(r, true)
	}
	return r
}
