package tier1

import (
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/layout"
)

func (c *Compiler) enterMonitor() { c.monitor(layout.HelperLock, c.e.Lock) }
func (c *Compiler) exitMonitor()  { c.monitor(layout.HelperUnlock, c.e.Unlock) }

// monitor pops an object and emits a fast path on it, which falls back to a helper.
func (c *Compiler) monitor(helper layout.Helper, fast func(object, temp1, temp2 emit.Reg, slow emit.Label)) {
	object := c.checkNull(c.top - 1)
	temp1, temp2 := c.intTemp(), c.intTemp()
	c.popTo(c.top - 1)
	slow := c.slowPath(helper, jit.After, emit.NoReg, emit.R(object))
	fast(object, temp1, temp2, slow.entry)
	c.e.Bind(slow.back)
}

// lockMethod enters the monitor of a synchronized method.
func (c *Compiler) lockMethod() {
	var object emit.Reg
	if m := c.root.method; m.IsStatic() {
		object = c.intTemp()
		c.e.Move(emit.I32, emit.R(object), emit.Mem(c.e.Global(layout.Offset(m.Class.Block.Mirror))))
	} else {
		object = c.reg(0)
	}
	temp1, temp2 := c.intTemp(), c.intTemp()
	slow := c.slowPath(layout.HelperLock, jit.Reexecute, emit.NoReg, emit.R(object))
	slow.pad = 0 // if it throws, the lock is not held
	c.e.Lock(object, temp1, temp2, slow.entry)
	c.e.Bind(slow.back)
}

// unlockMethod leaves it again, and keeps the result registers.
func (c *Compiler) unlockMethod() {
	temps := c.e.CallTemps
	c.e.UnlockNewest(temps[0], temps[1], temps[2])
}
