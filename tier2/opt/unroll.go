package opt

import (
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

// thinPolls drops the poll of a small counted loop that cannot run long: it has few rounds, or walks along an array.
func (o *Optimizer) thinPolls() (changed bool) {
	const sizeLimit = 200
	for _, l := range o.f.Loops {
		c, counted := asCounted(l)
		poll := headerPoll(l)
		if counted && poll != nil && !l.HasInner && codeSize(l.Blocks...) <= sizeLimit && (c.hasFewRounds() || c.walksAnArray()) {
			poll.Remove()
			changed = true
		}
	}
	return changed
}

func (c countedLoop) hasFewRounds() bool {
	const few = 1 << 16
	first := c.counter.Args[ssa.EntryEdge]
	isSmall := func(v *ssa.Value) bool { return v.Op == ssa.OpConst && -few <= v.Aux && v.Aux <= few }
	return isSmall(first) && isSmall(c.y)
}

// walksAnArray reports whether each round takes a new element, and calls nothing.
func (c countedLoop) walksAnArray() bool {
	walks := false
	for _, b := range c.Blocks {
		for _, v := range b.Values {
			switch v.Op {
			case ssa.OpCall, ssa.OpHelper, ssa.OpLeaf:
				return false
			case ssa.OpLoadElem, ssa.OpStoreElem:
				index := v.Args[1]
				walks = walks || runsEveryRound(c.Loop, b) && !isInvariant(c.Loop, index) && isLinear(c.Loop, index, linearDepth)
			}
		}
	}
	return walks && c.counter.Type == ssa.Int
}

// fastLoop runs in front of a counted loop and does several of its rounds at a time. It always leaves the last
// round to that loop, so nothing after it changes.
type fastLoop struct {
	countedLoop
	entry  *ssa.Block // runs once, if the fast loop does
	header *ssa.Block
	join   *ssa.Block   // the way on to the counted loop
	phis   []*ssa.Value // one for each of the counted loop's
	end    *ssa.Value   // the counter's value after the last fast round
}

// newFastLoop starts a loop that does width rounds at a time. It runs only if every one of conditions holds.
func newFastLoop(c countedLoop, width int64, conditions ...*ssa.Value) *fastLoop {
	f, b := c.Header.Func, c.Preheader()
	fast := &fastLoop{countedLoop: c, join: b.SplitEdge(0), header: f.NewBlock()}
	b.Detach()
	rounds := b.BinaryConst(ssa.OpAnd, c.repeats(b), -width)
	for _, cond := range append(conditions, c.cannotWrap(b), b.Cmp(ssa.Ne, rounds, f.Const(rounds.Type, 0))) {
		if !cond.IsConst(1) {
			next := f.NewBlock()
			b.If(cond, next, fast.join, 0.95)
			b = next
		}
	}
	fast.entry = b
	fast.end = b.Binary(ssa.OpAdd, c.counter.Args[ssa.EntryEdge], b.BinaryConst(ssa.OpMul, rounds, c.step))
	b.Goto(fast.header)
	for _, phi := range c.Header.Phis {
		first := phi.Args[ssa.EntryEdge]
		joined := fast.join.NewPhi(phi.Type, slices.Repeat([]*ssa.Value{first}, len(fast.join.Preds))...)
		own := fast.header.NewPhi(phi.Type, first)
		joined.Facts, own.Facts, phi.Args[ssa.EntryEdge] = phi.Facts, phi.Facts, joined
		fast.phis = append(fast.phis, own)
	}
	return fast
}

// close ends the fast loop in b, where next holds the values for the next round. It returns the block that follows the loop.
func (fast *fastLoop) close(b *ssa.Block, width int64, next []*ssa.Value) *ssa.Block {
	cond := ssa.Lt
	if fast.step < 0 {
		cond = ssa.Gt
	}
	for i, phi := range fast.phis {
		phi.Args = append(phi.Args, next[i])
	}
	after, counter := b.Func.NewBlock(), next[slices.Index(fast.Header.Phis, fast.counter)]
	b.If(b.Cmp(cond, counter, fast.end), fast.header, after, 1-min(0.5, float32(width)/fast.Trips))
	// What is left for the counted loop is a few rounds.
	back := slices.Index(fast.block.Succs, fast.Latch())
	fast.block.Odds[1-back] = 2 / float32(width+1)
	fast.block.Odds[back] = 1 - fast.block.Odds[1-back]
	return after
}

// leave ends b with a jump to the counted loop, which starts from the given values.
func (fast *fastLoop) leave(b *ssa.Block, values []*ssa.Value) {
	b.Goto(fast.join)
	for i, phi := range fast.join.Phis {
		phi.Args = append(phi.Args, values[i])
	}
}

// unrollLoops puts a fast loop of several copies in front of each short counted loop without branches.
func (o *Optimizer) unrollLoops() (changed bool) {
	for _, l := range o.f.Loops {
		c, counted := asCounted(l)
		if !counted || len(l.Blocks) != 2 {
			continue
		}
		var width int64
		switch size := codeSize(l.Header); {
		case size <= 12:
			width = 4
		case size <= 24:
			width = 2
		}
		if width != 0 && isHot(l, 6*float32(width)) {
			o.unroll(c, width)
			changed = true
		}
	}
	return changed
}

func (o *Optimizer) unroll(c countedLoop, width int64) {
	fast := newFastLoop(c, width)
	b, current := fast.header, slices.Clone(fast.phis)
	o.copies.reset(o.f.NumValues())
	copies := o.copies
	copyOf := func(v *ssa.Value) *ssa.Value {
		if v != nil && v.Block == c.Header {
			return copies[v.ID]
		}
		return v
	}
	for round := range width {
		for i, phi := range c.Header.Phis {
			copies[phi.ID] = current[i]
		}
		for _, v := range c.Header.Values {
			copies[v.ID] = o.f.Clone(v)
		}
		for _, v := range c.Header.Values {
			clone := copies[v.ID]
			for i, a := range v.Args {
				clone.Args[i] = copyOf(a)
			}
			if clone.State = copyOf(v.State); v.Op != ssa.OpPoll || round == 0 {
				copies[v.ID] = b.Emit(clone)
			}
		}
		for i, phi := range c.Header.Phis {
			current[i] = copyOf(phi.Args[ssa.BackEdge])
		}
	}
	fast.leave(fast.close(b, width, current), current)
}
