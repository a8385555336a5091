package tier1

import (
	"cmp"
	"slices"

	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/runtime/layout"
)

// A loop header is compiled before its back edges are seen, so it must choose a frame state that holds on
// every iteration. A walk over the loop's bytecode tells which locals it writes and which it uses most. The header
// forgets what it knew of the first, and gives the registers to the second. Back edges then move values to match.
//
// Only the outermost scope has loops: a method with one is never inlined.

// loop is what a loop header needs to know of the code that can run before control comes back to it.
type loop struct {
	bytecode.LoopSpan
	assigned bytecode.Bits // the locals that it writes
	uses     []int         // how many instructions on its common paths name each local
	calls    bool          // it makes calls, which empty the registers, on its common paths
}

// findLoops describes the loops among the blocks, which are in the order of compilation.
func (c *Compiler) findLoops(order []*bytecode.Block) {
	m := c.scope.method
	c.markDepths()
	for span := range m.graph.LoopSpans(order) {
		header := c.scope.targetOf(span.Header())
		l := &loop{LoopSpan: span, assigned: m.liveness.NewSet(), uses: make([]int, m.code.MaxLocals)}
		for _, b := range span.Blocks {
			c.summarize(l, b, header.depth)
		}
		if l.SideEntry { // code outside the span may run before control comes back
			c.irreducible = true
			l.assigned = m.assigned
		}
		header.loop = l
	}
}

// summarize adds what a block does to a loop whose header is at that depth.
func (c *Compiler) summarize(l *loop, b *bytecode.Block, depth int) {
	s := c.scope
	common := s.targetOf(b).depth >= depth && !b.IsHandler && !s.method.endsInThrow(b)
	for in := range s.method.graph.Instructions(b) {
		if in.Op.WritesLocal() {
			in.AddWrittenLocals(l.assigned)
		}
		switch {
		case !common:
		case in.Op.ReadsLocal() || in.Op.WritesLocal():
			l.uses[in.Operand]++
		case in.Op.IsInvoke():
			l.calls = l.calls || s.callAt(in.BCI).makesCall()
		}
	}
}

// markDepths sets how deep each block lies in loops, going by the backward jumps of the source. An OSR entry
// makes an inner loop and those around it one, and the depth tells them apart.
func (c *Compiler) markDepths() {
	targets, blocks := c.scope.targets, c.scope.method.graph.Blocks
	ends := make([]int, len(blocks))
	for i := range blocks {
		for _, to := range blocks[i].Succs {
			if to.Index <= i {
				ends[to.Index] = i + 1
			}
		}
	}
	for header, end := range ends {
		for i := header; i < end; i++ {
			targets[i].depth++
		}
	}
}

// makesCall reports whether the call, or what is inlined for it, calls other code on a path that does not throw.
func (site *call) makesCall() bool {
	if site.inlined == nil {
		return site.intrinsic.expand == nil
	}
	for i := range site.inlined.calls {
		if !site.inlined.method.invokes[i].throws && site.inlined.calls[i].makesCall() {
			return true
		}
	}
	return false
}

// gainsByPeeling reports whether t heads a small inner loop that would check some loop-invariant reference for
// null on every iteration. The code of the counting levels does not last long enough to care.
func (c *Compiler) gainsByPeeling(t *target) bool {
	const largest = 120 // bytes of bytecode
	l := t.loop
	if c.task.Level >= levelCounted || l.calls || c.irreducible {
		return false
	}
	size := 0
	for i, b := range l.Blocks {
		size += b.End - b.Start
		headsInnerLoop := i > 0 && c.scope.targetOf(b).loop != nil
		if size > largest || len(b.Catches) > 0 || b.IsHandler || headsInnerLoop {
			return false
		}
	}
	for local, uses := range l.uses {
		v := t.entry.slots[local]
		if uses > 0 && v.kind == layout.Reference && !v.is(nonNull) && !l.assigned.Has(local) {
			return true
		}
	}
	return false
}

// peel compiles the first iteration of a loop by itself, so that the loop starts with what that has checked.
func (c *Compiler) peel(header *target) {
	s, l := c.scope, header.loop
	end := header.order + len(l.Blocks)
	for _, b := range l.Blocks {
		for _, to := range b.Succs {
			if exit := s.targetOf(to); exit.order >= end {
				exit.edges++ // from the copy
			}
		}
	}
	c.bindTarget(header)
	// The copy is no loop: its back edges lead forward, and give the header a new entry state.
	header.loop = nil
	header.reached = false
	c.compileBlock(header)
	for _, b := range l.Blocks[1:] {
		t := s.targetOf(b)
		c.compileIfReached(t)
		t.reached = false
	}
	header.loop = l
}

// startLoop emits a loop's header: the place where back edges go, its counter and its poll.
func (c *Compiler) startLoop(t *target) {
	c.generalizeState(t.loop)
	t.header = entryPoint{label: c.e.Here(), slots: c.snapshot(), fixed: true}
	stackIsEmpty := c.top == c.scope.method.code.MaxLocals // as OSR needs it
	if c.task.Level >= levelCounted && stackIsEmpty {
		c.countBackEdge()
	}
	c.poll()
	if c.task.Level < levelCounted {
		c.e.Align(16)
		t.afterPoll = c.e.Here()
	}
}

// generalizeState turns the frame state at a loop's entry into one that holds on every iteration. Like every
// place where edges meet, the entry has given each slot that can change a place of its own.
func (c *Compiler) generalizeState(l *loop) {
	locals := c.scope.method.code.MaxLocals
	changes := func(i int) bool { return i >= locals || l.assigned.Has(i) }
	hot := c.hottest(l)
	for i := range c.top {
		v := &c.slots[i]
		if !v.isLive() {
			continue
		}
		if changes(i) || l.SideEntry {
			v.flags &^= nonNull
		}
		if v.inReg() && !slices.Contains(hot, i) {
			c.evict(i)
		}
	}
	for _, i := range hot {
		c.reg(i)
	}
	for _, i := range hot {
		if changes(i) {
			c.slots[i].flags &^= inHome
		} else if l.calls {
			c.writeHome(i) // once, and not at a call on every iteration
		}
	}
	c.trustReceiver(c.slots)
	c.pinned = 0
	c.checkedIndexes = 0
}

// hottest returns the live locals that are to stay in registers throughout the loop.
func (c *Compiler) hottest(l *loop) []int {
	var candidates []int
	for local, uses := range l.uses {
		if v := c.slots[local]; uses > 0 && v.isLive() && !v.is(constant) {
			candidates = append(candidates, local)
		}
	}
	slices.SortStableFunc(candidates, func(i, j int) int { return cmp.Compare(l.uses[j], l.uses[i]) })
	ints, floats := l.registerBudget(c.e.Ints), l.registerBudget(c.e.Floats)
	chosen := candidates[:0]
	for _, local := range candidates {
		budget := &ints
		if c.slots[local].kind.IsFloat() {
			budget = &floats
		}
		if *budget > 0 {
			*budget--
			chosen = append(chosen, local)
		}
	}
	return chosen
}

// registerBudget returns how many of a class of registers the loop's locals may keep. Each costs a reload
// after every call, so a loop that makes calls gets few.
func (l *loop) registerBudget(all emit.RegSet) int {
	const forOperands, acrossCalls = 3, 3
	if l.calls {
		return acrossCalls
	}
	return all.Len() - forOperands
}
