package tier1

import (
	"cmp"
	"slices"

	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/runtime/layout"
)

// loop is what a loop header needs to know of the code that can run before control comes back to it.
type loop struct {
	blocks   []*bytecode.Block // the header first
	assigned bytecode.Bits     // the locals that it writes
	uses     []int             // of each local
	calls    bool              // it makes calls, which empty the registers, on its common paths
	// sideEntry says that it can be entered past its header, so what is known on entry does not last.
	sideEntry bool
}

// findLoops describes the loops of the outermost scope. It takes a loop to be the blocks from its header to
// the last one that can lead back, which may be a few too many.
func (c *Compiler) findLoops(order []*bytecode.Block) {
	s := c.scope
	type sources struct{ first, last int }
	from := make([]sources, len(order))
	for i := range from {
		from[i] = sources{i, -1}
	}
	for i, b := range order {
		for e := range b.NumEdges() {
			to := &from[s.targets[b.Edge(e).Index].order]
			to.first, to.last = min(to.first, i), max(to.last, i)
		}
	}
	c.markDepths()
	for h, header := range order {
		if from[h].last < h {
			continue
		}
		t := &s.targets[header.Index]
		t.loop = &loop{assigned: s.method.liveness.NewSet(), uses: make([]int, s.method.code.MaxLocals)}
		for i, end := h, h; i <= end; i++ {
			end = max(end, from[i].last)
			t.loop.sideEntry = t.loop.sideEntry || i > h && from[i].first < h
			t.loop.blocks = order[h : i+1]
			c.include(t.loop, order[i], t.depth)
		}
		if t.loop.sideEntry {
			c.irreducible, t.loop.assigned = true, s.method.assigned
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

// include adds a block to a loop whose header is at that depth.
func (c *Compiler) include(l *loop, b *bytecode.Block, depth int) {
	s := c.scope
	common := s.targets[b.Index].depth >= depth && !b.IsHandler && !s.method.endsInThrow(b)
	for in := range s.method.instructions(b) {
		if in.Op.WritesLocal() {
			addWritten(l.assigned, in)
		}
		switch {
		case !common:
		case in.Op.ReadsLocal() || in.Op.WritesLocal():
			l.uses[in.Operand]++
		case in.Op.IsInvoke():
			l.calls = l.calls || s.callAt(in.BCI).leaves()
		}
	}
}

// leaves reports whether the call, or what is inlined for it, calls other code on a path that does not throw.
func (site *call) leaves() bool {
	if site.inlined == nil {
		return site.intrinsic.expand == nil
	}
	for i := range site.inlined.calls {
		if !site.inlined.method.invokes[i].throws && site.inlined.calls[i].leaves() {
			return true
		}
	}
	return false
}

// gainsByPeeling reports whether t heads a small inner loop that would check some unchanging reference for
// null on every trip. The counting levels do not last long enough to care.
func (c *Compiler) gainsByPeeling(t *target) bool {
	const largest = 120 // bytes of bytecode
	l, size := t.loop, 0
	if c.task.Level >= levelCounted || l.calls || c.irreducible {
		return false
	}
	for i, b := range l.blocks {
		size += b.End - b.Start
		if size > largest || len(b.Catches) > 0 || b.IsHandler || i > 0 && c.scope.targets[b.Index].loop != nil {
			return false
		}
	}
	for i, uses := range l.uses {
		if v := t.entry.slots[i]; uses > 0 && v.kind == layout.Reference && !v.is(nonNull) && !l.assigned.Has(i) {
			return true
		}
	}
	return false
}

// peel compiles the first trip of a loop by itself, so that the loop is entered with what that trip has checked.
func (c *Compiler) peel(header *target) {
	l, targets := header.loop, c.scope.targets
	for _, b := range l.blocks {
		for _, to := range b.Succs {
			if t := &targets[to.Index]; t.order >= header.order+len(l.blocks) {
				t.edges++
			}
		}
	}
	c.arrive(header)
	header.loop, header.reached = nil, false // its back edges lead forward, to the loop
	c.compileBlock(header)
	for _, b := range l.blocks[1:] {
		c.compileIfReached(&targets[b.Index])
		targets[b.Index].reached = false
	}
	header.loop = l
}

// startLoop turns the picture at a loop's entry into one that holds on every trip, and starts the trip.
// Like every place where edges meet, the entry has given each slot that can change a place of its own.
func (c *Compiler) startLoop(t *target) {
	l, locals := t.loop, c.scope.method.code.MaxLocals
	hot := c.hottest(l)
	changes := func(i int) bool { return i >= locals || l.assigned.Has(i) }
	for i := range c.top {
		v := &c.slots[i]
		if !v.isLive() {
			continue
		}
		if changes(i) || l.sideEntry {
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
			c.writeHome(i) // once, and not at a call on every trip
		}
	}
	c.trustReceiver(c.slots)
	c.pinned = 0
	c.indexes = 0
	t.header = point{c.e.Here(), c.pictures.clone(c.slots[:c.top]), true}
	if c.task.Level >= levelCounted && c.top == locals {
		c.countTrip()
	}
	c.poll()
	if c.task.Level < levelCounted {
		c.e.Align(16)
		t.polled = c.e.Here()
	}
}

// hottest returns the live locals that are to stay in registers throughout the loop.
func (c *Compiler) hottest(l *loop) []int {
	var candidates []int
	for i, uses := range l.uses {
		if v := c.slots[i]; uses > 0 && v.isLive() && !v.is(constant) {
			candidates = append(candidates, i)
		}
	}
	slices.SortStableFunc(candidates, func(i, j int) int { return cmp.Compare(l.uses[j], l.uses[i]) })
	room := func(all emit.RegSet) int {
		const forOperands, acrossCalls = 3, 3
		if l.calls {
			return acrossCalls
		}
		return all.Len() - forOperands
	}
	ints, floats := room(c.e.Ints), room(c.e.Floats)
	return slices.DeleteFunc(candidates, func(i int) bool {
		left := &ints
		if c.slots[i].kind.IsFloat() {
			left = &floats
		}
		*left--
		return *left < 0
	})
}
