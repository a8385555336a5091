package tier1

import (
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/runtime/layout"
)

// target is a place where edges meet: a block, or the return from an inlined method.
type target struct {
	block *bytecode.Block // nil for a return
	order int             // of the block in its scope
	edges int             // how many lead to it
	depth int             // in loops
	loop  *loop           // if it is a loop header

	reached bool
	entry   point         // where edges go until the block is compiled, and exceptions always
	header  point         // where back edges go
	polled  emit.Label    // past the header's poll, if that is all that the header does
	counter layout.Offset // a branch counter that the block's one edge has left to it
}

// point is a label, and the picture of the frame that edges to it must match.
type point struct {
	label emit.Label
	slots []value
	// fixed says that code relies on the picture. Until then an edge may weaken it, and save a move.
	fixed bool
}

// flow is the state of the walk over the blocks.
type flow struct {
	// falling is the target of a jump that is not yet emitted, since its block may come next.
	falling   *target
	inPlace   bool // falling has no picture of its own: the current one is it
	loopDepth int
	// irreducible says that some loop has several entries. A block may then be reached only from later
	// ones, so no branch may be folded away.
	irreducible bool

	targetPool arena[target]
	pictures   arena[value]
}

func (f *flow) reset() {
	f.falling, f.inPlace, f.loopDepth, f.irreducible = nil, false, 0, false
	f.targetPool.reset()
	f.pictures.reset()
}

// compileBlocks compiles the current scope, which is entered at the first of the blocks.
func (c *Compiler) compileBlocks(order []*bytecode.Block) {
	s := c.scope
	s.targets = c.targetPool.take(len(s.method.graph.Blocks))
	s.targets[order[0].Index].edges = 1
	for i, b := range order {
		s.targets[b.Index].block, s.targets[b.Index].order = b, i
		for e := range b.NumEdges() {
			s.targets[b.Edge(e).Index].edges++
		}
	}
	if s.method.graph.HasLoops {
		c.findLoops(order)
	}
	s.block = nil
	c.jump(&s.targets[order[0].Index])
	for _, b := range order {
		t := &s.targets[b.Index]
		if t.reached && t.loop != nil && c.gainsByPeeling(t) {
			c.peel(t)
		}
		c.compileIfReached(t)
	}
	if s.caller == nil {
		c.finishJump()
	}
}

func (c *Compiler) compileIfReached(t *target) {
	if t.reached {
		c.arrive(t)
		c.compileBlock(t)
	}
}

func (c *Compiler) compileBlock(t *target) {
	s, b := c.scope, t.block
	s.block, c.in, c.pinned = b, bytecode.Instruction{BCI: b.Start, Next: b.Start}, 0
	if s.caller == nil {
		c.loopDepth = t.depth
		c.enterRange()
	}
	if t.counter != 0 {
		c.e.Count(t.counter)
	}
	if t.loop != nil {
		c.startLoop(t)
	}
	for c.in.Next < b.End {
		c.in, c.pinned = bytecode.Decode(s.method.code.Bytes, c.in.Next), 0
		if c.task.TraceOrigins {
			c.code.StartRange(c.e.Offset(), s.position(c.in.BCI))
		}
		if c.task.Sampled && (c.in.Op.IsInvoke() || c.in.Op.IsReturn()) {
			c.poll()
		}
		if !c.instruction() {
			return
		}
	}
	c.pinned = 0
	c.jump(&s.targets[b.Index+1])
}

func (c *Compiler) targetAt(bci int) *target {
	return &c.scope.targets[c.scope.method.graph.BlockAt(bci).Index]
}

// arrive starts the code of a target that has been reached.
func (c *Compiler) arrive(t *target) {
	if c.falling == t {
		c.falling = nil
		if c.inPlace {
			c.inPlace = false
			return
		}
	}
	c.finishJump()
	c.e.Bind(t.entry.label)
	t.entry.fixed = true
	c.load(t.entry.slots)
}

func (c *Compiler) finishJump() {
	if t := c.falling; t != nil {
		if t.polled != 0 { // one branch both polls and loops
			c.e.Branch(c.e.PollDue().Not(), t.polled)
		}
		c.e.Jump(t.point().label)
		c.falling = nil
	}
}

// point returns where an edge to t goes now.
func (t *target) point() *point {
	if t.header.fixed {
		return &t.header
	}
	return &t.entry
}

// jump ends the current block with an edge to t.
func (c *Compiler) jump(t *target) {
	if t.edges == 1 && c.comesNext(t) {
		for i := range c.scope.method.code.MaxLocals {
			if c.scope.base+i < c.top && !c.isLiveAt(t, c.scope.base+i) {
				c.set(c.scope.base+i, value{})
			}
		}
		t.reached, c.inPlace = true, true
	} else {
		c.prepare(t)
		c.match(t)
		c.e.FlushMoves()
	}
	c.falling = t
}

// comesNext reports whether no code can lie between the current block's and that of t.
func (c *Compiler) comesNext(t *target) bool {
	s := c.scope
	switch {
	case s.block == nil:
		return true
	case t.block == nil:
		return s.targets[s.block.Index].order == len(s.method.graph.Order)-1
	}
	return !t.block.IsHandler && t.order == s.targets[s.block.Index].order+1
}

// isLiveAt reports whether the code at t may read slot i.
func (c *Compiler) isLiveAt(t *target, i int) bool {
	s := c.scope
	local := i - s.base
	return t.block == nil || local < 0 || local >= s.method.code.MaxLocals || s.method.liveness.AtEntry(t.block).Has(local)
}

// mayDiffer reports whether slot i can hold different values on different edges to t.
func (c *Compiler) mayDiffer(t *target, i int) bool {
	s := c.scope
	local := i - s.base
	return local >= 0 && (t.block == nil || local >= s.method.code.MaxLocals || s.method.assigned.Has(local))
}

// prepare gives t its picture, if this is the first edge to it. The code that it emits only
// writes free registers and homes, so it may come before a branch.
func (c *Compiler) prepare(t *target) {
	if t.reached {
		return
	}
	if t.block != nil && t.block.IsHandler {
		c.prepareHandler(t, c.slots[:c.top])
		return
	}
	if t.edges > 1 {
		for i := c.top - 1; i >= c.scope.base; i-- {
			if c.slots[i].isLive() && c.isLiveAt(t, i) && c.mayDiffer(t, i) {
				c.separate(i)
			}
		}
	}
	t.reached, t.entry = true, point{label: c.e.NewLabel(), slots: c.pictures.clone(c.slots[:c.top])}
	for i := range t.entry.slots {
		if v := &t.entry.slots[i]; !c.isLiveAt(t, i) {
			*v = value{}
		} else if v.is(constant) {
			v.reg, v.flags = emit.NoReg, v.flags&^inHome
		}
	}
}

// separate gives slot i a place of its own, in which another edge can put another value.
func (c *Compiler) separate(i int) {
	v := c.slots[i]
	switch free := c.free(v.kind); {
	case v.inReg() && c.owners[v.reg] == 1, !v.inReg() && v.is(inHome):
	case free != 0:
		c.e.Move(v.machineType(), emit.R(free.First()), c.place(i, v))
		c.setReg(i, free.First())
		c.usedAt[free.First()] = c.clock
	default:
		c.writeHome(i)
		c.setReg(i, emit.NoReg)
	}
	c.slots[i].flags &^= constant
}

// match adds the moves that take the current picture to that of t, and reports whether there are any.
func (c *Compiler) match(t *target) bool {
	p := t.point()
	var filled emit.RegSet
	for i := range p.slots {
		want, have := &p.slots[i], c.slots[i]
		if !want.isLive() || want.is(constant) {
			continue
		}
		if !p.fixed {
			c.weaken(want, have)
		}
		if want.inReg() && !filled.Has(want.reg) && want.reg != have.reg {
			c.e.AddMove(want.machineType(), emit.R(want.reg), c.place(i, have))
		}
		if want.inReg() {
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
	want.flags &^= nonNull &^ have.flags
	if !want.inReg() || !want.is(inHome) {
		return
	}
	if !have.is(inHome) {
		want.flags &^= inHome
	} else if !have.inReg() && c.loopDepth == 0 { // in a loop, a call on one path should not slow the others
		want.reg = emit.NoReg
	}
}
