package loop

import (
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

// Unrolling leaves a counted loop as it is, and puts a main loop in front of it that does several iterations at a time.
// The counted loop does those that remain:
//
//	preheader:  k = the iterations to do, rounded down to a multiple of the width
//	            if k == 0, or the counter may wrap, goto join
//	entry:      end = the counter after k iterations
//	header:     body; body; ...; if counter < end goto header
//	            if none remains goto exit                        (only if the loop has an open exit)
//	join:       the counted loop
//	exit:

// Unroll puts a loop of width copies of c's body in front of c, which must be only a header and a latch.
// The width is a power of two. The caller gives proofs to the accesses that are left without.
func (c Counted) Unroll(width int64) {
	b := c.Preheader()
	exit := c.OpenExit()
	// Without a way past c, c must be left its last iteration, so that nothing after it changes.
	iterations := c.BackEdgeCount(b)
	if exit != nil {
		iterations = b.BinaryConst(ssa.OpAdd, iterations, 1)
	}
	m := newMainLoop(c, width, iterations)
	m.exit = exit
	m.fill()
}

// AddPreLoop puts a copy of c in front of it, which runs the given number of its first iterations.
// That must not exceed c.BackEdgeCount, and c must be only a header and a latch.
func (c Counted) AddPreLoop(iterations *ssa.Value) { newMainLoop(c, 1, iterations).fill() }

// mainLoop is the loop in front of a counted loop, while it is built.
type mainLoop struct {
	counted Counted
	width   int64      // the iterations that it does at a time
	entry   *ssa.Block // runs once, if the main loop does
	header  *ssa.Block
	join    *ssa.Block   // the way on to the counted loop
	phis    []*ssa.Value // one for each of the counted loop's
	end     *ssa.Value   // the counter's value after its iterations
	// If it may do every iteration, noneRemains tests that it has, and exit is the way past the counted loop.
	noneRemains *ssa.Value
	exit        *ssa.Block
}

// newMainLoop makes the blocks up to the header of a loop that does at most limit iterations, width at a time.
func newMainLoop(c Counted, width int64, limit *ssa.Value) *mainLoop {
	const likely = 0.98
	f, b := c.Header.Func, c.Preheader()
	m := &mainLoop{counted: c, width: width}
	m.join = b.SplitEdge(0)
	m.header = f.NewBlock()
	b.Detach()

	iterations := b.BinaryConst(ssa.OpAnd, limit, -width)
	hasWork := b.Cmp(ssa.Ne, iterations, f.Const(limit.Type, 0))
	for _, cond := range [...]*ssa.Value{hasWork, c.CannotWrap(b)} {
		if !cond.IsConst(1) {
			next := f.NewBlock()
			b.If(cond, next, m.join, likely)
			b = next
		}
	}
	m.entry = b
	m.noneRemains = b.Cmp(ssa.Eq, iterations, limit)
	m.end = b.Binary(ssa.OpAdd, c.Counter.Args[ssa.EntryEdge], b.BinaryConst(ssa.OpMul, iterations, c.Step))
	b.Goto(m.header)

	for _, phi := range c.Header.Phis {
		first := phi.Args[ssa.EntryEdge]
		joined := m.join.NewPhi(phi.Type, slices.Repeat([]*ssa.Value{first}, len(m.join.Preds))...)
		own := m.header.NewPhi(phi.Type, first)
		joined.Facts, own.Facts = phi.Facts, phi.Facts
		phi.Args[ssa.EntryEdge] = joined
		m.phis = append(m.phis, own)
	}
	return m
}

// fill gives the main loop its copies of the body, and completes it.
func (m *mainLoop) fill() {
	body := newBodyCopier(m.counted.Loop, m.entry)
	values := m.phis
	for i := range m.width {
		values = body.appendTo(m.header, values, i == 0)
	}
	after := m.close(values)
	if m.exit != nil {
		const oddsOfNoRest = 0.3
		finished, unfinished := after.Func.NewBlock(), after.Func.NewBlock()
		after.If(m.noneRemains, finished, unfinished, oddsOfNoRest)
		finished.GotoWith(m.exit, values)
		after = unfinished
	}
	after.GotoWith(m.join, values)
}

// close ends the main loop, whose phis go on with the values in next. It returns the block that follows the loop.
func (m *mainLoop) close(next []*ssa.Value) *ssa.Block {
	c, b := m.counted, m.header
	for i, phi := range m.phis {
		phi.Args = append(phi.Args, next[i])
	}
	cond := ssa.Lt
	if c.Step < 0 {
		cond = ssa.Gt
	}
	after := b.Func.NewBlock()
	counter := next[slices.Index(c.Header.Phis, c.Counter)]
	exitOdds := min(0.5, float32(m.width)/c.Trips)
	b.If(b.Cmp(cond, counter, m.end), m.header, after, 1-exitOdds)

	// A few iterations are left for the counted loop.
	c.Trips = float32(m.width+1) / 2
	out := c.ExitEdge()
	c.Block.Odds[out] = 1 / c.Trips
	c.Block.Odds[1-out] = 1 - 1/c.Trips
	return after
}

// bodyCopier copies the header of a loop, which is all that the loop runs, one iteration after another.
type bodyCopier struct {
	header *ssa.Block
	copies map[ssa.ID]*ssa.Value // the newest of each value
	// strides holds those of the header's linear values. After the first, each copy of such a value is
	// the one before it plus its stride, which often ends up in an address.
	strides []*ssa.Value
}

// newBodyCopier computes the strides in a block in front of the loop.
func newBodyCopier(l *ssa.Loop, before *ssa.Block) bodyCopier {
	header := l.Header
	c := bodyCopier{
		header:  header,
		copies:  make(map[ssa.ID]*ssa.Value, len(header.Phis)+len(header.Values)),
		strides: make([]*ssa.Value, len(header.Values)),
	}
	for i, v := range header.Values {
		if IsLinear(l, v, LinearDepth) {
			c.strides[i] = StrideOf(l, before, v)
		}
	}
	return c
}

func (c bodyCopier) copyOf(v *ssa.Value) *ssa.Value {
	if v != nil && v.Block == c.header {
		return c.copies[v.ID]
	}
	return v
}

// appendTo appends to b an iteration whose phis have the given values, and returns those for the next.
// Only the first copy keeps the poll.
func (c bodyCopier) appendTo(b *ssa.Block, values []*ssa.Value, isFirst bool) (next []*ssa.Value) {
	for i, phi := range c.header.Phis {
		c.copies[phi.ID] = values[i]
	}
	// All copies exist before any gets its arguments, since virtual objects may refer forwards.
	for i, v := range c.header.Values {
		if !isFirst && c.strides[i] != nil {
			c.copies[v.ID] = b.Binary(ssa.OpAdd, c.copies[v.ID], c.strides[i])
		} else {
			c.copies[v.ID] = b.Func.Clone(v)
		}
	}
	for i, v := range c.header.Values {
		if !isFirst && (c.strides[i] != nil || v.Op == ssa.OpPoll) {
			continue
		}
		clone := c.copies[v.ID]
		for j, a := range v.Args {
			clone.Args[j] = c.copyOf(a)
		}
		clone.State, clone.Proof = c.copyOf(v.State), c.copyOf(v.Proof)
		c.copies[v.ID] = b.Emit(clone)
	}
	for _, phi := range c.header.Phis {
		next = append(next, c.copyOf(phi.Args[ssa.BackEdge]))
	}
	return next
}
