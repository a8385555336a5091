package loop

import (
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

// Unroll puts a loop of width copies of c's body in front of c, which must be only a header and a latch.
func (c Counted) Unroll(width int64) { newLastFastLoop(c, width).unroll() }

// AddPreLoop puts a copy of c in front of it, which runs the given number of its first iterations.
// That must not exceed c.BackEdgeCount, and c must be only a header and a latch.
func (c Counted) AddPreLoop(iterations *ssa.Value) { newFastLoop(c, 1, iterations).unroll() }

// fastLoop runs in front of a counted loop and does several of its rounds at a time. The counted loop does the rest.
type fastLoop struct {
	Counted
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
func newFastLoop(c Counted, width int64, limit *ssa.Value, conditions ...*ssa.Value) *fastLoop {
	const likely = 0.98
	f, b := c.Header.Func, c.Preheader()
	fast := &fastLoop{Counted: c, width: width, join: b.SplitEdge(0), header: f.NewBlock()}
	b.Detach()
	rounds := b.BinaryConst(ssa.OpAnd, limit, -width)
	for _, cond := range append([]*ssa.Value{b.Cmp(ssa.Ne, rounds, f.Const(limit.Type, 0)), c.CannotWrap(b)}, conditions...) {
		if !cond.IsConst(1) {
			next := f.NewBlock()
			b.If(cond, next, fast.join, likely)
			b = next
		}
	}
	fast.entry, fast.whole = b, b.Cmp(ssa.Eq, rounds, limit)
	fast.end = b.Binary(ssa.OpAdd, c.Counter.Args[ssa.EntryEdge], b.BinaryConst(ssa.OpMul, rounds, c.Step))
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
func newLastFastLoop(c Counted, width int64, conditions ...*ssa.Value) *fastLoop {
	b, exit := c.Preheader(), c.OpenExit()
	limit := c.BackEdgeCount(b)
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
	if fast.Step < 0 {
		cond = ssa.Gt
	}
	for i, phi := range fast.phis {
		phi.Args = append(phi.Args, next[i])
	}
	after, counter := b.Func.NewBlock(), next[slices.Index(fast.Header.Phis, fast.Counter)]
	b.If(b.Cmp(cond, counter, fast.end), fast.header, after, 1-min(0.5, float32(fast.width)/fast.Trips))
	// A few rounds are left for the counted loop.
	fast.Trips = float32(fast.width+1) / 2
	out := fast.ExitEdge()
	fast.Block.Odds[out], fast.Block.Odds[1-out] = 1/fast.Trips, 1-1/fast.Trips
	return after
}

// leave ends b with a jump to the counted loop, which starts from the given values.
func (fast *fastLoop) leave(b *ssa.Block, values []*ssa.Value) { b.GotoWith(fast.join, values) }

// finish is leave for the block that follows the fast loop.
func (fast *fastLoop) finish(b *ssa.Block, values []*ssa.Value) {
	if fast.exit != nil {
		finished, unfinished := b.Func.NewBlock(), b.Func.NewBlock()
		b.If(fast.whole, finished, unfinished, 0.3)
		finished.GotoWith(fast.exit, values)
		b = unfinished
	}
	fast.leave(b, values)
}

// unroll fills a fast loop with copies of the header, which is all that its counted loop runs.
func (fast *fastLoop) unroll() {
	b, header, current := fast.header, fast.Header, slices.Clone(fast.phis)
	copies := make(map[ssa.ID]*ssa.Value, len(header.Phis)+len(header.Values))
	copyOf := func(v *ssa.Value) *ssa.Value {
		if v != nil && v.Block == header {
			return copies[v.ID]
		}
		return v
	}
	// A linear value is its last copy plus a stride, which often ends up in an address.
	strides := make([]*ssa.Value, len(header.Values))
	for i, v := range header.Values {
		if IsLinear(fast.Loop, v, LinearDepth) {
			strides[i] = StrideOf(fast.Loop, fast.entry, v)
		}
	}
	for round := range fast.width {
		for i, phi := range header.Phis {
			copies[phi.ID] = current[i]
		}
		for i, v := range header.Values {
			if round > 0 && strides[i] != nil {
				copies[v.ID] = b.Binary(ssa.OpAdd, copies[v.ID], strides[i])
			} else {
				copies[v.ID] = b.Func.Clone(v)
			}
		}
		for i, v := range header.Values {
			if round > 0 && (strides[i] != nil || v.Op == ssa.OpPoll) {
				continue
			}
			clone := copies[v.ID]
			for j, a := range v.Args {
				clone.Args[j] = copyOf(a)
			}
			clone.State, clone.Proof = copyOf(v.State), copyOf(v.Proof)
			copies[v.ID] = b.Emit(clone)
		}
		for i, phi := range header.Phis {
			current[i] = copyOf(phi.Args[ssa.BackEdge])
		}
	}
	fast.finish(fast.close(b, current), current)
}
