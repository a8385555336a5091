package opt

import (
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

// fastLoop runs in front of a counted loop and does several of its rounds at a time. The counted loop does the rest.
type fastLoop struct {
	countedLoop
	width  int64      // the rounds that it does at a time
	entry  *ssa.Block // runs once, if the fast loop does
	header *ssa.Block
	join   *ssa.Block   // the way on to the counted loop
	phis   []*ssa.Value // one for each of the counted loop's
	end    *ssa.Value   // the counter's value after its rounds
	// If it may do every round, whole tests that it has, and exit is the way past the counted loop.
	whole *ssa.Value
	exit  *ssa.Block
}

// newFastLoop starts a loop that does at most limit rounds, width at a time, if every one of conditions holds.
// With c.repeats as the limit it leaves at least one round, so that nothing after the counted loop changes.
func newFastLoop(c countedLoop, width int64, limit *ssa.Value, conditions ...*ssa.Value) *fastLoop {
	const likely = 0.98
	f, b := c.Header.Func, c.Preheader()
	fast := &fastLoop{countedLoop: c, width: width, join: b.SplitEdge(0), header: f.NewBlock()}
	b.Detach()
	rounds := b.BinaryConst(ssa.OpAnd, limit, -width)
	for _, cond := range append([]*ssa.Value{b.Cmp(ssa.Ne, rounds, f.Const(limit.Type, 0)), c.cannotWrap(b)}, conditions...) {
		if !cond.IsConst(1) {
			next := f.NewBlock()
			b.If(cond, next, fast.join, likely)
			b = next
		}
	}
	fast.entry, fast.whole = b, b.Cmp(ssa.Eq, rounds, limit)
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

// newLastFastLoop is newFastLoop for one that does every round if their number allows.
func newLastFastLoop(c countedLoop, width int64, conditions ...*ssa.Value) *fastLoop {
	b, exit := c.Preheader(), c.openExit()
	limit := c.repeats(b)
	if exit != nil {
		limit = b.BinaryConst(ssa.OpAdd, limit, 1)
	}
	fast := newFastLoop(c, width, limit, conditions...)
	fast.exit = exit
	return fast
}

// close ends the fast loop in b, where next holds the values for the next round. It returns the block that follows the loop.
func (fast *fastLoop) close(b *ssa.Block, next []*ssa.Value) *ssa.Block {
	cond := ssa.Lt
	if fast.step < 0 {
		cond = ssa.Gt
	}
	for i, phi := range fast.phis {
		phi.Args = append(phi.Args, next[i])
	}
	after, counter := b.Func.NewBlock(), next[slices.Index(fast.Header.Phis, fast.counter)]
	b.If(b.Cmp(cond, counter, fast.end), fast.header, after, 1-min(0.5, float32(fast.width)/fast.Trips))
	// A few rounds are left for the counted loop.
	fast.Trips = float32(fast.width+1) / 2
	out := fast.exitEdge()
	fast.block.Odds[out], fast.block.Odds[1-out] = 1/fast.Trips, 1-1/fast.Trips
	return after
}

// leave ends b with a jump to the counted loop, which starts from the given values.
func (fast *fastLoop) leave(b *ssa.Block, values []*ssa.Value) { jumpWith(b, fast.join, values) }

// finish is leave for the block that follows the fast loop.
func (fast *fastLoop) finish(b *ssa.Block, values []*ssa.Value) {
	if fast.exit != nil {
		finished, unfinished := b.Func.NewBlock(), b.Func.NewBlock()
		b.If(fast.whole, finished, unfinished, 0.3)
		jumpWith(finished, fast.exit, values)
		b = unfinished
	}
	fast.leave(b, values)
}

// jumpWith ends b with a jump, and gives each phi of to its value.
func jumpWith(b, to *ssa.Block, values []*ssa.Value) {
	b.Goto(to)
	for i, phi := range to.Phis {
		phi.Args = append(phi.Args, values[i])
	}
}

// openExit lets other code jump past a loop with one exit, if all that is used after it is the next values of its phis.
// It returns the block to jump to, which has a phi for each of them, or nil. The caller renews the proofs that it drops.
func (c countedLoop) openExit() *ssa.Block {
	if c.x == c.counter || c.endsEarly() {
		return nil
	}
	var uses []**ssa.Value
	var protected []*ssa.Value // by a proof within the loop
	note := func(use **ssa.Value) {
		if *use != nil && !isInvariant(c.Loop, *use) {
			uses = append(uses, use)
		}
	}
	for _, b := range c.Header.Func.Blocks {
		if c.Contains(b) || len(b.Preds) == 0 {
			continue
		}
		note(&b.Control)
		for v := range b.All {
			note(&v.State)
			if v.Proof != nil && !isInvariant(c.Loop, v.Proof) {
				protected = append(protected, v)
			}
			for i := range v.Args {
				note(&v.Args[i])
			}
		}
	}
	if slices.ContainsFunc(uses, func(use **ssa.Value) bool { return phiFedBy(c.Loop, *use) == nil || (*use).IsReferenceTest() }) {
		return nil
	}
	for _, v := range protected {
		v.Proof = nil
	}
	exit := c.block.SplitEdge(c.exitEdge())
	for _, phi := range c.Header.Phis {
		exit.NewPhi(phi.Type, phi.Args[ssa.BackEdge])
	}
	for _, use := range uses {
		*use = exit.Phis[slices.Index(c.Header.Phis, phiFedBy(c.Loop, *use))]
	}
	return exit
}
