package vector

import (
	"math"
	"slices"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// progress is how far the rounds have come, at the end of a block on the way to the counted loop.
type progress struct {
	b      *ssa.Block
	values []*ssa.Value // of the header's phis
	left   *ssa.Value   // how many more rounds vectors may do
	last   *ssa.Value   // not zero if those are the loop's last
}

func (at progress) all() []*ssa.Value { return append(slices.Clip(at.values), at.left, at.last) }

// meeting returns a new block for progress like at's to jump to.
func (at progress) meeting() progress {
	b := at.b.Func.NewBlock()
	for _, v := range at.all() {
		b.NewPhi(v.Type)
	}
	n := len(at.values)
	return progress{b, slices.Clone(b.Phis[:n]), b.Phis[n], b.Phis[n+1]}
}

func (at progress) jumpTo(meeting progress) { at.b.GotoWith(meeting.b, at.all()) }

// goOnIf jumps to a meeting unless cond holds.
func (at *progress) goOnIf(cond *ssa.Value, odds float32, otherwise progress) {
	if cond.IsConst(1) {
		return
	}
	other, next := *at, at.b.Func.NewBlock()
	other.b = at.b.Func.NewBlock()
	at.b.If(cond, next, other.b, odds)
	other.jumpTo(otherwise)
	at.b = next
}

func lesserUnsigned(b *ssa.Block, x, y *ssa.Value) *ssa.Value {
	return b.Select(b.Cmp(ssa.Below, x, y), x, y)
}

// apply puts a main vector loop in front of the counted loop, and perhaps a shorter one for what that leaves.
func (p vectorPlan) apply() {
	const likely = 0.98
	width, rest, trips := p.width(), p, p.Trips
	mayRepeat := p.repeatable() != p.never && (p.count() >= 8 || p.size >= 16) // else the scalar rounds are quicker
	if !mayRepeat && p.narrowest < 4 && p.busy == nil {
		if fewer, ok := p.try(4); ok {
			rest = fewer
		}
	}
	tries, retry := p.never.value, func(*ssa.Value) {}
	if p.hasEdges {
		tries, retry = p.retryAtEdges()
	} else {
		p.align()
	}
	tests, repeatable := p.dependences(p.batch(width)), p.never.value
	if mayRepeat {
		repeatable = p.repeatable().value
	}
	exit := p.OpenExit()
	at := p.start(exit != nil)
	tests = append(tests, p.invariant(p.CannotWrap(at.b)))
	for _, bound := range p.bounds {
		tests = append(tests, p.atStart(bound))
	}

	join := at.b.SplitEdge(0)
	at.b.Detach()
	end, first := at.meeting(), at.values
	for _, test := range tests {
		at.goOnIf(test.value, likely, end)
	}
	if width > rest.count() && p.busy == nil {
		at = p.writeStage(at, stage{width: width, last: rest.count(), trips: trips, repeatable: repeatable})
		width, trips = rest.count(), float32(width+rest.count())/2
	}
	rest.writeStage(at, stage{width: width, last: width, trips: trips, repeatable: repeatable}).jumpTo(end)

	if exit != nil {
		finished, unfinished, odds := p.f.NewBlock(), p.f.NewBlock(), float32(0.3)
		if mayRepeat {
			odds = 0.9
		}
		end.b.If(end.b.Binary(ssa.OpAnd, end.last, end.b.Not(end.left)), finished, unfinished, odds)
		finished.GotoWith(exit, end.values)
		end.b = unfinished
	}
	counter := slices.Index(p.Header.Phis, p.Counter)
	tries = end.b.Select(end.b.Cmp(ssa.Eq, end.values[counter], first[counter]), tries, p.never.value)
	end.b.Goto(join)
	loop.EnterWith(p.Loop, end.values)
	// A few rounds are left for the counted loop.
	p.Trips = float32(width+1) / 2
	out := p.ExitEdge()
	p.Block.Odds[out], p.Block.Odds[1-out] = 1/p.Trips, 1-1/p.Trips
	retry(tries)
}

// start counts the rounds for the vector loops: those whose indices are in range, and the last only if the counted loop can be skipped.
func (g *loopBody) start(skips bool) progress {
	b := g.Preheader()
	all := g.BackEdgeCount(b)
	if skips {
		all = b.BinaryConst(ssa.OpAdd, all, 1)
	}
	at := progress{b: b, values: loop.PhiInputs(g.Loop, ssa.EntryEdge), left: all}
	if all.Type == ssa.Long {
		at.left = b.Unary(ssa.OpConvert, ssa.Int, lesserUnsigned(b, all, g.f.Long(math.MaxUint32)))
	}
	for _, bound := range g.bounds {
		if bound.isInvariant() || bound.motion == steady {
			continue
		}
		index := bound.args[0]
		room := g.atStart(index).value
		if index.stride > 0 {
			room = b.BinaryConst(ssa.OpSub, b.Binary(ssa.OpSub, bound.args[1].value, room), 1)
		}
		at.left = lesserUnsigned(b, at.left, b.BinaryConst(ssa.OpAdd, b.BinaryConst(ssa.OpUDiv, room, max(index.stride, -index.stride)), 1))
	}
	at.last = b.Cmp(ssa.Eq, b.AsUnsigned(at.left, all.Type), all)
	return at
}

// align runs the first few rounds of a long loop apart, so that no vector of one access straddles a cache line. It prefers a store.
func (p vectorPlan) align() {
	const leastVectors = 64
	accesses := slices.Concat(p.stores, p.accesses)
	i := slices.IndexFunc(accesses, func(a *arrayAccess) bool {
		return a.regular && a.index.stride == 1 && int(a.kind.Size()) >= p.narrowest
	})
	if i < 0 || len(p.Blocks) != 2 {
		return
	}
	b, a, trips := p.Preheader(), accesses[i], p.Trips
	shift := int64(a.kind.Shift())
	lanes := int64(p.bytes) >> shift
	if trips < float32(leastVectors*lanes*max(1, lanes/8)) {
		return
	}
	array := b.BinaryConst(ssa.OpShl, b.Unary(ssa.OpBitcast, ssa.Int, a.array.value), layout.RefShift-shift)
	position := b.BinaryConst(ssa.OpAdd, b.Binary(ssa.OpAdd, array, p.atStart(a.index).value), int64(layout.ArrayBase(a.kind))>>shift)
	rounds, repeats := b.BinaryConst(ssa.OpAnd, b.Unary(ssa.OpNeg, ssa.Int, position), lanes-1), p.BackEdgeCount(b)
	p.Trips = float32(lanes) / 2
	p.AddPreLoop(lesserUnsigned(b, b.AsUnsigned(rounds, repeats.Type), repeats))
	p.Trips = trips
}

// stage is one vector loop.
type stage struct {
	width int
	last  int     // the width of the last stage
	trips float32 // the rounds that are likely to be left for it
	// If repeatable is not zero, the last vector may overlap the one before, so that no round is left over.
	repeatable *ssa.Value
}

// writeStage emits a vector loop that does a strip of rounds, within one that polls and goes on to the next strip.
func (p vectorPlan) writeStage(at progress, s stage) progress {
	const usually, seldom = 0.9, 0.001
	f, width, most, out := p.f, int64(s.width), int64(loop.Strip), at.meeting()
	if len(p.nests) > 0 {
		most = max(width, nestStrip)
	}
	at.goOnIf(at.b.Cmp(ssa.AboveEq, at.left, f.Const(ssa.Int, width)), usually, out)
	first := at.meeting()
	at.jumpTo(first)

	entry := first.b
	rounds := entry.BinaryConst(ssa.OpAnd, lesserUnsigned(entry, first.left, f.Const(ssa.Int, most)), -width)
	w := p.newWriter(entry, first.values, s.width)
	w.writeRounds()
	after := w.close(rounds, 1-min(0.5, float32(width)/s.trips))

	if p.mayStop {
		progress{w.stopped, w.results(w.stopped, true), f.Const(ssa.Int, width), f.Int(0)}.jumpTo(out)
	}
	done := progress{after, w.results(after, false), after.Binary(ssa.OpSub, first.left, rounds), first.last}
	again := float32(seldom)
	if !s.repeatable.IsConst(0) { // go back, to leave the last stage a whole vector
		if s.width == s.last {
			again = 0.4
		}
		lacking := after.Binary(ssa.OpSub, f.Int(int32(s.last)), done.left)
		tooFew := after.Cmp(ssa.Below, after.BinaryConst(ssa.OpSub, done.left, 1), f.Int(int32(s.last-1)))
		back := after.Select(after.Binary(ssa.OpAnd, tooFew, s.repeatable), lacking, f.Int(0))
		rounds, done.left = after.Binary(ssa.OpSub, rounds, back), after.Binary(ssa.OpAdd, done.left, back)
	}
	for i, phi := range p.phis {
		if phi.carry == nil {
			done.values[i] = p.advanced(after, phi, first.values[i], rounds)
		}
	}
	for _, store := range p.fields {
		c := after.Append(f.Clone(store))
		c.Proof = nil // the rounds just done would each have made this store
		c.Args[len(c.Args)-1] = done.values[slices.Index(p.Header.Phis, loop.PhiFedBy(p.Loop, store.StoredValue()))]
	}
	done.goOnIf(after.Cmp(ssa.AboveEq, done.left, f.Const(ssa.Int, width)), again, out)
	loop.PollBefore(p.Loop, done.b, done.values)
	done.jumpTo(first)
	if w.failed {
		panic("opt: a loop that passed its trial has no vector form")
	}
	return out
}

// advanced returns what a linear phi of the header is so many rounds after it was from.
func (g *loopBody) advanced(b *ssa.Block, phi *expr, from, rounds *ssa.Value) *ssa.Value {
	return b.Binary(ssa.OpAdd, from, b.Binary(ssa.OpMul, b.AsUnsigned(rounds, phi.t), loop.InvariantStep(g.Loop, phi.value)))
}

// close ends a vector loop that does so many rounds, and returns the block after it.
func (w *vectorWriter) close(rounds *ssa.Value, odds float32) *ssa.Block {
	entry, b, after := w.levels[nil].b, w.levels[w.Loop].b, w.f.NewBlock()
	step := w.f.Int(int32(w.width))
	var again *ssa.Value
	for _, phi := range w.phis {
		if phi.carry != nil {
			continue
		}
		own := w.scalars[slice{e: phi}]
		next := w.advanced(b, phi, own, step)
		own.Args = append(own.Args, next)
		if phi.value == w.Counter {
			again = b.Cmp(ssa.Ne, next, w.advanced(entry, phi, own.Args[ssa.EntryEdge], rounds))
		}
	}
	for _, a := range w.accumulators {
		a.phi.Args = append(a.phi.Args, a.next)
	}
	entry.Goto(w.header)
	b.If(again, w.header, after, odds)
	return after
}

// The inner loops of a nest have no polls, so the vector loop stops if one runs too long, and does few rounds between its own polls.
const (
	nestStrip      = 128
	mostNestedWork = 1 << 18 // rounds of the innermost loop
)

// writeLevel emits the inner loops and the checks of a loop.
func (w *vectorWriter) writeLevel(l *ssa.Loop) {
	for _, n := range w.nests {
		if n.Parent == l {
			w.writeNest(n)
		}
	}
	for _, test := range w.checks {
		if test.loop == l {
			w.ensure(test)
		}
	}
	w.stopIfAny(w.levels[l])
}

func (w *vectorWriter) writeNest(n *nest) {
	outside := w.levels[n.Parent]
	trips := n.Trips
	if n.again.motion != steady { // those of the slowest lane
		trips *= 2.5
	}
	inside := w.newLevel(n.Loop, outside.b.Freq*trips)
	header := inside.b
	var finish []func()
	for _, phi := range n.phis {
		if phi.demand == 0 {
			continue
		}
		if phi.motion != varying {
			own := header.NewPhi(phi.t, w.scalar(phi.args[0], 0))
			w.scalars[slice{e: phi}] = own
			finish = append(finish, func() { own.Args = append(own.Args, w.scalar(phi.next, 0)) })
			continue
		}
		size := phi.fullSize()
		for i := range w.registers(size) {
			own := header.NewPhi(ssa.Vector, w.vector(phi.args[0], size, i))
			own.Shape, w.vectors[slice{phi, size, i}] = w.shape(phi.lane(size)), own
			finish = append(finish, func() { own.Args = append(own.Args, w.vector(phi.next, size, i)) })
		}
	}
	most := int32(mostNestedWork)
	if n.HasInner || n.Parent != w.Loop {
		most = int32(math.Sqrt(mostNestedWork))
	}
	fuel := header.NewPhi(ssa.Int, w.f.Int(most))
	w.writeLevel(n.Loop)
	for _, addNext := range finish {
		addNext()
	}

	defer w.within(n.Loop)()
	var again *ssa.Value
	if n.again.motion == steady {
		again = w.scalar(n.again, 0)
	} else {
		again = w.anyLane(w.union(n.again, false))
	}
	w.stopIfAny(inside)
	fuel.Args = append(fuel.Args, inside.b.BinaryConst(ssa.OpSub, fuel, 1))
	w.goOnIf(inside.b.Cmp(ssa.Ne, fuel.Args[ssa.BackEdge], w.f.Int(0)))
	after := w.newBlock(outside.b.Freq)
	outside.b.Goto(header)
	inside.b.If(again, header, after, 1-1/max(trips, 2))
	outside.b = after
	delete(w.levels, n.Loop)
}
