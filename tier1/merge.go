package tier1

import "github.com/moka/moka/internal/compile/emit"

// Where edges meet, they must agree on one frame state. The first edge defines it, with a place of its own for
// each slot that another edge may fill differently. Later edges weaken it while no code relies on it,
// and emit moves for the rest.

// defineEntry gives t its frame state, if this is the first edge to it. The code that it emits only
// writes free registers and homes, so it may come before a branch.
func (c *Compiler) defineEntry(t *target) {
	if t.reached {
		return
	}
	if t.block != nil && t.block.IsHandler {
		c.defineHandlerEntry(t, c.slots[:c.top])
		return
	}
	if t.edges > 1 {
		for i := c.top - 1; i >= c.scope.base; i-- {
			if c.slots[i].isLive() && c.isLiveAt(t, i) && c.mayDiffer(t, i) {
				c.unshare(i)
			}
		}
	}
	t.reached = true
	t.entry = entryPoint{label: c.e.NewLabel(), slots: c.snapshot()}
	for i := range t.entry.slots {
		v := &t.entry.slots[i]
		if !c.isLiveAt(t, i) {
			*v = value{}
		} else if v.is(constant) { // other edges need not put it anywhere
			v.reg = emit.NoReg
			v.flags &^= inHome
		}
	}
}

// snapshot returns a copy of the frame state that lasts for the compilation.
func (c *Compiler) snapshot() []value { return c.snapshots.Clone(c.slots[:c.top]) }

// unshare gives slot i a place of its own, in which another edge can put another value.
func (c *Compiler) unshare(i int) {
	v := c.slots[i]
	ownsRegister := v.inReg() && c.owners[v.reg] == 1
	onlyInHome := !v.inReg() && v.is(inHome)
	switch free := c.free(v.kind); {
	case ownsRegister || onlyInHome:
	case free != 0:
		r := free.First()
		c.e.Move(v.machineType(), emit.R(r), c.place(i, v))
		c.setReg(i, r)
		c.usedAt[r] = c.clock
	default:
		c.writeHome(i)
		c.setReg(i, emit.NoReg)
	}
	c.slots[i].flags &^= constant
}

// addEdgeMoves queues the parallel moves from the current frame state to that of t, and reports whether there are any.
func (c *Compiler) addEdgeMoves(t *target) bool {
	to := t.destination()
	var filled emit.RegSet // a register that slots share needs one move
	for i := range to.slots {
		want, have := &to.slots[i], c.slots[i]
		if !want.isLive() || want.is(constant) {
			continue
		}
		if !to.fixed {
			c.weaken(want, have)
		}
		if want.inReg() {
			if !filled.Has(want.reg) && want.reg != have.reg {
				c.e.AddMove(want.machineType(), emit.R(want.reg), c.place(i, have))
			}
			filled |= 1 << want.reg
		}
		if want.is(inHome) && !have.is(inHome) {
			c.e.AddMove(want.machineType(), c.home(i), c.place(i, have))
		}
	}
	return c.e.HasMoves()
}

// weaken gives up what earlier edges provided and this one does not, where that is free for them.
func (c *Compiler) weaken(want *value, have value) {
	if !have.is(nonNull) {
		want.flags &^= nonNull
	}
	if !want.inReg() || !want.is(inHome) { // it must keep one place
		return
	}
	if !have.is(inHome) {
		want.flags &^= inHome
	} else if !have.inReg() && c.loopDepth == 0 { // in a loop, a call on one path should not slow the others
		want.reg = emit.NoReg
	}
}

// isLiveAt reports whether the code at t may read slot i.
func (c *Compiler) isLiveAt(t *target, i int) bool {
	s := c.scope
	local := i - s.base
	if t.block == nil || local < 0 || local >= s.method.code.MaxLocals {
		return true // a result, a caller's slot or an operand
	}
	return s.method.liveness.AtEntry(t.block).Has(local)
}

// mayDiffer reports whether slot i can hold different values on different edges to t.
func (c *Compiler) mayDiffer(t *target, i int) bool {
	s := c.scope
	local := i - s.base
	if local < 0 {
		return false // an inlined method cannot write its caller's slots
	}
	isOperand := t.block == nil || local >= s.method.code.MaxLocals
	return isOperand || s.method.assigned.Has(local)
}
