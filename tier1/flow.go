package tier1

import (
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/arena"
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/runtime/layout"
)

// Blocks are compiled in reverse postorder, so that all of a block's forward edges are seen before its code.
// The first edge to a block defines the frame state at its entry, and each later edge moves values to match:
//
//	if (c) x = 5;      the first edge: x cannot stay a constant, so it gets r1
//	else   x = y;      a later edge, with y in r2: r1 = r2
//	use(x);            starts with x in r1
//
// A block with one edge, from the block just before it, simply goes on in the current state. A loop header
// has a second state, for its back edges (loop.go). A handler has every local in its home (exception.go).

// target is a place where edges meet: a block, or the return from an inlined method.
type target struct {
	block *bytecode.Block // nil for a return
	order int             // the block's position in the order of compilation
	edges int             // how many lead to it
	depth int             // how many loops it lies in
	loop  *loop           // if it is a loop header

	reached   bool
	entry     entryPoint    // where edges go until the block is compiled, and exceptions always
	header    entryPoint    // where back edges go
	afterPoll emit.Label    // past the header's poll, if that is all that the header does
	counter   layout.Offset // a branch counter that the block's one edge has left for it to increment
}

// entryPoint is a label, and the frame state that edges to it must establish.
type entryPoint struct {
	label emit.Label
	slots []value
	// fixed says that code relies on the state. Until then an edge may weaken it, and save a move.
	fixed bool
}

// destination returns where an edge to t goes now.
func (t *target) destination() *entryPoint {
	if t.header.fixed {
		return &t.header
	}
	return &t.entry
}

// flow is the state of the walk over the blocks.
type flow struct {
	// pendingJump is the target of a jump that is not yet emitted, since its block may come next.
	pendingJump *target
	keepsState  bool // pendingJump has no snapshot, and goes on in the current state
	loopDepth   int
	// irreducible says that some loop has several entries. A block may then be reached only from later
	// ones, so no branch may be folded away.
	irreducible bool

	targetPool arena.Arena[target]
	snapshots  arena.Arena[value]
}

func (f *flow) reset() {
	*f = flow{targetPool: f.targetPool, snapshots: f.snapshots}
	f.targetPool.Reset()
	f.snapshots.Reset()
}

// compileBlocks compiles the current scope, which is entered at the first of the blocks.
func (c *Compiler) compileBlocks(order []*bytecode.Block) {
	s := c.scope
	s.targets = c.makeTargets(order)
	if s.method.graph.HasLoops {
		c.findLoops(order)
	}
	s.block = nil
	c.jump(s.targetOf(order[0]))
	for _, b := range order {
		t := s.targetOf(b)
		if t.reached && t.loop != nil && c.gainsByPeeling(t) {
			c.peel(t)
		}
		c.compileIfReached(t)
	}
	if s.caller == nil {
		c.emitPendingJump()
	}
}

// makeTargets returns a target for each block of the current scope, by index, with its edges counted.
func (c *Compiler) makeTargets(order []*bytecode.Block) []target {
	targets := c.targetPool.Take(len(c.scope.method.graph.Blocks))
	targets[order[0].Index].edges = 1
	for position, b := range order {
		targets[b.Index].block = b
		targets[b.Index].order = position
		for i := range b.NumEdges() {
			targets[b.Edge(i).Index].edges++
		}
	}
	return targets
}

func (c *Compiler) compileIfReached(t *target) {
	if t.reached {
		c.bindTarget(t)
		c.compileBlock(t)
	}
}

func (c *Compiler) compileBlock(t *target) {
	s, b := c.scope, t.block
	s.block = b
	c.in = bytecode.Instruction{BCI: b.Start, Next: b.Start}
	c.pinned = 0
	if s.caller == nil {
		c.loopDepth = t.depth
		c.enterRange()
	}
	c.count(t.counter)
	if t.loop != nil {
		c.startLoop(t)
	}
	for c.in.Next < b.End {
		c.in = bytecode.Decode(s.method.code.Bytes, c.in.Next)
		c.pinned = 0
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
	c.fallThrough()
}

// fallThrough ends the current block with an edge to the one that follows it in the bytecode.
func (c *Compiler) fallThrough() {
	c.pinned = 0
	c.jump(&c.scope.targets[c.scope.block.Index+1])
}

func (s *scope) targetOf(b *bytecode.Block) *target { return &s.targets[b.Index] }

func (c *Compiler) targetAt(bci int) *target {
	return c.scope.targetOf(c.scope.method.graph.BlockAt(bci))
}

// bindTarget starts the code of a target that has been reached, in the state of its entry.
func (c *Compiler) bindTarget(t *target) {
	if c.pendingJump == t {
		c.pendingJump = nil
		if c.keepsState {
			c.keepsState = false
			return
		}
	}
	c.emitPendingJump()
	c.e.Bind(t.entry.label)
	t.entry.fixed = true
	c.load(t.entry.slots)
}

func (c *Compiler) emitPendingJump() {
	t := c.pendingJump
	if t == nil {
		return
	}
	if t.afterPoll != 0 { // one branch both polls and loops
		c.e.Branch(c.e.PollDue().Not(), t.afterPoll)
	}
	c.e.Jump(t.destination().label)
	c.pendingJump = nil
}

// jump ends the current block with an edge to t.
func (c *Compiler) jump(t *target) {
	if t.edges == 1 && c.comesNext(t) {
		c.dropLocalsDeadAt(t)
		t.reached = true
		c.keepsState = true
	} else {
		c.defineEntry(t)
		c.addEdgeMoves(t)
		c.e.FlushMoves()
	}
	c.pendingJump = t
}

func (c *Compiler) dropLocalsDeadAt(t *target) {
	s := c.scope
	end := min(s.base+s.method.code.MaxLocals, c.top)
	for i := s.base; i < end; i++ {
		if !c.isLiveAt(t, i) {
			c.set(i, value{})
		}
	}
}

// comesNext reports whether no code can lie between the current block's and that of t.
func (c *Compiler) comesNext(t *target) bool {
	s := c.scope
	if s.block == nil { // the scope's entry
		return true
	}
	next := s.targetOf(s.block).order + 1
	if t.block == nil { // a return, which follows the last block
		return next == len(s.method.graph.Order)
	}
	return !t.block.IsHandler && t.order == next
}
