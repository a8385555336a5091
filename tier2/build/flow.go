package build

import (
	"slices"

	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// A path that reaches the end of its bytecode block is suspended as an edge, with a copy of its slots. When the
// target's turn comes, in reverse postorder, all its forward edges are known, and a slot that differs among
// them gets a phi. A loop header is parsed before its back edges, so it gets a phi at once for each local that
// the loop stores to, and a back edge adds its inputs later:
//
//	s = 0;                b1: goto b2
//	for (; n > 0; n--)    b2: vs = phi 0 vs'; vn = phi n vn'; poll; if vn > 0 b3 b4
//	    s += k;           b3: vs' = vs + k; vn' = vn - 1; goto b2       k has no phi
//
// Code that no edge reaches is never parsed.

// edge is a path that waits to go on: a block with no ending, and the values that it carries.
type edge struct {
	block *ssa.Block
	slots []*ssa.Value
	count float32
}

// target collects the edges into a bytecode block.
type target struct {
	edges []edge
	// A block that is parsed before all its edges are known keeps its header, and its phis by slot.
	header *ssa.Block
	phis   []*ssa.Value
}

// parseBody parses the scope's method from its first instruction.
func (b *Builder) parseBody() {
	b.jump(&b.method.graph.Blocks[0], b.slots)
	b.parsePending(nil)
}

// parsePending parses the blocks that have edges waiting; if within is not nil, only those in that loop but its header.
func (b *Builder) parsePending(within *loop) {
	for next := b.pending.Next(0); next >= 0; {
		if within != nil && (!within.Blocks.Has(next) || next == within.Header.Order) {
			next = b.pending.Next(next + 1)
			continue
		}
		b.pending.Remove(next)
		b.parseBlock(b.method.graph.Order[next])
		next = b.pending.Next(0)
	}
}

func (b *Builder) parseBlock(block *bytecode.Block) {
	m, t := b.method, &b.targets[block.Index]
	entry := b.join(t.edges)
	t.edges = nil
	b.at = block
	b.count = entry.count
	b.slots = append(b.slots[:0], entry.slots...)
	if m.locks != nil {
		b.lockHolders = m.locks.HoldersAt(block)
	}
	b.begin(bytecode.Decode(m.code.Bytes, block.Start))
	l := m.loopAt(block)
	isMerge := block.NumPreds > 1 || block.IsHandler
	if l != nil || m.irreducible && isMerge {
		b.openHeader(t, l)
	}
	previousOperand := 0
	for {
		b.parseInstruction(previousOperand)
		if b.dead() {
			return
		}
		if b.in.Next == block.End {
			b.jump(block.Succs[0], b.slots)
			return
		}
		previousOperand = b.in.Operand
		b.begin(bytecode.Decode(m.code.Bytes, b.in.Next))
	}
}

// begin makes in the current instruction.
func (s *scope) begin(in bytecode.Instruction) {
	s.in = in
	s.operands = len(s.slots)
	s.cachedState = nil
	s.forked = false
}

// openHeader starts a block that will get more edges, with a phi for each slot that they may change.
// In a method with an irreducible loop that is any merge and any slot, and l may be nil.
func (b *Builder) openHeader(t *target, l *loop) {
	t.header = b.f.NewBlock()
	t.phis = b.values.Take(len(b.slots))
	b.block.Goto(t.header)
	b.block = t.header
	for i, v := range b.slots {
		isOperand := i >= b.method.code.MaxLocals
		if v != nil && (b.method.irreducible || isOperand || l.assigned.Has(i)) {
			t.phis[i] = t.header.NewPhi(v.Type, v)
			b.slots[i] = t.phis[i]
		}
	}
	if l == nil {
		return
	}
	b.count = b.headerCount()
	// Guards that are hoisted out of the loop trap to this poll's frame state, so their failures are noted here.
	poll := b.poll()
	if b.trapped(jit.Predicate) {
		poll.Flags = ssa.NoHoisting
	} else if b.trapped(jit.ProfilePredicate) {
		poll.Flags = ssa.NoRiskyHoisting
	}
	if b.trapped(jit.LoopLimitCheck) {
		poll.Aux = ssa.PollInLongLoop
	}
}

// headerCount estimates how often the current block, a loop header, ran: as often as the first branch that it
// leads to. Without a profile it guesses.
func (b *Builder) headerCount() float32 {
	const usualIterations, lookAhead = 8, 8
	const most = 1e15 // guesses multiply from loop to loop, and infinite counts would give odds that are no number
	block := b.at
	for range lookAhead {
		last := bytecode.Decode(b.method.code.Bytes, block.Last)
		if b.method.mature && last.Op.IsIf() {
			return max(b.count, b.method.branchCount(last.BCI))
		}
		if len(block.Succs) != 1 {
			break
		}
		block = block.Succs[0]
	}
	return min(usualIterations*b.count, most)
}

// suspend ends the current path for now, and returns it with a copy of slots.
func (b *Builder) suspend(slots ...*ssa.Value) edge {
	e := edge{block: b.block, slots: b.values.Clone(slots), count: b.count}
	b.block = b.unreachable
	return e
}

// arrive ends the current path, if there is one, by adding it to edges.
func (b *Builder) arrive(edges *[]edge, slots ...*ssa.Value) {
	if !b.dead() {
		*edges = append(*edges, b.suspend(slots...))
	}
}

// jump ends the current path at a bytecode block, with the given frame.
func (b *Builder) jump(to *bytecode.Block, slots []*ssa.Value) {
	if b.dead() {
		return
	}
	// Each arm of "return a < b" returns its own constant, for the caller to branch on.
	if b.caller != nil && bytecode.Op(b.method.code.Bytes[to.Start]) == bytecode.Ireturn {
		b.parseReturn(slots[len(slots)-1])
		return
	}
	t := &b.targets[to.Index]
	if t.header != nil { // a back edge
		b.block.Goto(t.header)
		b.block = b.unreachable
		for i, phi := range t.phis {
			if phi != nil {
				phi.Args = append(phi.Args, slots[i])
			}
		}
		return
	}
	e := b.suspend(slots...)
	live := b.method.liveness.AtEntry(to)
	for i := range b.method.code.MaxLocals {
		if !live.Has(i) {
			e.slots[i] = nil
		}
	}
	t.edges = append(t.edges, e)
	b.pending.Add(to.Order)
}

// join goes on from all the edges at once, and returns what they carry, merged.
func (b *Builder) join(edges []edge) edge {
	if len(edges) == 0 {
		b.block = b.unreachable
		return edge{}
	}
	merged := edges[0]
	b.block = merged.block
	if len(edges) == 1 {
		return merged
	}
	b.block = b.f.NewBlock()
	merged.count = 0
	for _, e := range edges {
		e.block.Goto(b.block)
		merged.count += e.count
	}
	inputs := b.values.Take(len(edges))
	for i := range merged.slots {
		for j, e := range edges {
			inputs[j] = e.slots[i]
		}
		merged.slots[i] = b.merge(inputs)
	}
	return merged
}

// joinValue joins edges that carry one value or none. It returns nil if there is no value or no edge.
func (b *Builder) joinValue(edges []edge) *ssa.Value {
	if merged := b.join(edges); len(merged.slots) > 0 {
		return merged.slots[0]
	}
	return nil
}

// merge returns the value of a slot that has these values on the edges into the current block.
func (b *Builder) merge(inputs []*ssa.Value) *ssa.Value {
	first, identical, sameObject := inputs[0], true, true
	for _, v := range inputs {
		if v == nil || v.Type != first.Type {
			return nil
		}
		identical = identical && v == first
		sameObject = sameObject && v.Unrefined() == first.Unrefined()
	}
	switch {
	case identical:
		return first
	case sameObject:
		return b.block.Refine(first.Unrefined(), ssa.MergedFacts(inputs))
	}
	phi := b.block.NewPhi(first.Type, inputs...)
	if phi.Type == ssa.Ref {
		phi.Facts = ssa.MergedFacts(inputs)
	} else if phi.Type == ssa.Int && allBoolean(inputs) {
		phi.Kind = layout.Boolean
	}
	return phi
}

func allBoolean(values []*ssa.Value) bool {
	return !slices.ContainsFunc(values, func(v *ssa.Value) bool { return !fits(layout.Boolean, v) })
}

// split ends the current block with a branch, and returns its arms. odds is the probability that cond holds.
// An arm that cannot run is b.unreachable.
func (b *Builder) split(cond *ssa.Value, odds float32) (yes, no *ssa.Block) {
	switch {
	case b.dead() || cond.IsConst(0):
		return b.unreachable, b.block
	case cond.Op == ssa.OpConst:
		return b.block, b.unreachable
	}
	yes, no = b.f.NewBlock(), b.f.NewBlock()
	b.block.If(cond, yes, no, odds)
	return yes, no
}

// choose builds "cond ? then() : otherwise()" within one instruction. Both functions may give nil.
func (b *Builder) choose(cond *ssa.Value, odds float32, then, otherwise func() *ssa.Value) *ssa.Value {
	wasForked := b.forked
	b.forked = true
	yes, no := b.split(cond, odds)
	edges := make([]edge, 0, 2)
	b.block = yes
	if !b.dead() {
		b.arrive(&edges, then())
	}
	b.block = no
	if !b.dead() {
		b.arrive(&edges, otherwise())
	}
	b.forked = wasForked
	return b.joinValue(edges)
}

// just is an arm of choose that does nothing but give v.
func just(v *ssa.Value) func() *ssa.Value { return func() *ssa.Value { return v } }
