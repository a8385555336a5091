package vector

import (
	"slices"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// accumulator is a phi of a vector loop that stands for a carry, or for a part of one.
type accumulator struct {
	phi, next *ssa.Value
	lane      layout.Kind
	before    []*ssa.Value // of a scan, its value before each register
}

// now returns the value after the rounds that are done.
func (a *accumulator) now(stopped bool) *ssa.Value {
	if stopped {
		return a.phi
	}
	return a.next
}

func (w *vectorWriter) accumulate(c *carry, lane layout.Kind, start *ssa.Value) {
	phi := w.header.NewPhi(start.Type, start)
	if start.Type == ssa.Vector {
		phi.Shape = w.shape(lane)
	}
	a := &accumulator{phi, phi, lane, []*ssa.Value{phi}}
	w.accumulators, w.running[c] = append(w.accumulators, a), append(w.running[c], a)
}

// firstValue returns what a carry is on entry.
func (w *vectorWriter) firstValue(c *carry) *ssa.Value {
	if c.index >= 0 {
		return w.first[c.index]
	}
	a := c.phi.access
	return w.at.b.LoadElem(a.kind, a.array.value, w.firstOf(a.index))
}

// firstOf computes a straight expression on entry.
func (w *vectorWriter) firstOf(e *expr) *ssa.Value {
	if e.isInvariant() {
		return e.value
	}
	if e.op == ssa.OpPhi {
		return w.first[slices.Index(w.phis, e)]
	}
	var args []*ssa.Value
	for _, a := range e.operands() {
		args = append(args, w.firstOf(a))
	}
	return e.emit(w.at.b, args...)
}

func (w *vectorWriter) startCarry(c *carry) {
	defer w.within(nil)()
	first, whole := w.firstValue(c), c.phi.t.Kind()
	switch {
	case c.kind == orderedSum, c.kind == occasional:
		w.accumulate(c, whole, first)
	case c.kind == recurrence, c.kind == scan:
		lane := c.phi.lane(w.sizeOf(c.phi))
		w.accumulate(c, lane, w.splat(lane, first))
	case c.kind == winner:
		size := c.contest.size()
		w.failed = w.failed || c.phi.t.IsFloat() && c.phi.fullSize() != size
		w.accumulate(c, c.phi.lane(size), w.splat(c.phi.lane(size), first))
		if lane := signedLane(size); c == c.contest.members[0] { // the round that each lane's values come from, and the rounds at hand
			w.accumulate(c, lane, w.constant(lane, -1))
			w.accumulate(c, lane, w.sequence(lane, func(n int) int64 { return int64(n) }))
		}
	case !c.factor.is(1): // the value so far is the newest term
		last := w.sequence(whole, func(n int) int64 { return -int64((n + 1) * c.phi.fullSize() / w.bytes) })
		w.accumulate(c, whole, w.bitwise(ssa.OpAnd, last, w.splat(whole, first)))
	case c.op == ssa.OpAdd:
		for _, term := range c.sums() {
			lane, _, _ := w.summands(term)
			w.accumulate(c, lane, w.constant(lane, 0))
		}
	case c.phi.t.IsFloat():
		w.accumulate(c, whole, w.splat(whole, first))
	default:
		// A narrow identity is one only for the terms, so there must be some.
		lane := c.term.lane(w.sizeOf(c.term))
		if w.mayStop || c.op == ssa.OpMul || lane.Size() >= 4 {
			lane = whole
		}
		w.accumulate(c, lane, w.constant(lane, identityIn(c.op, laneInterval(lane))))
	}
}

func (c *carry) sums() []*expr {
	if c.high != nil {
		return []*expr{c.term, c.high}
	}
	return []*expr{c.term}
}

func (t *contest) size() int {
	if slices.ContainsFunc(t.members, func(c *carry) bool { return c.phi.t.Bits() == 64 }) {
		return 8
	}
	return 4
}

// summands says how to add up a term: register i, of those with lanes of a size, gives lanes of some kind with the same sum.
func (w *vectorWriter) summands(term *expr) (lane layout.Kind, size int, at func(i int) *ssa.Value) {
	for term.op == ssa.OpConvert && term.t == ssa.Int && term.wraps() && term.carry == nil && sizeFor(term.args[0].span) <= 4 {
		term = term.args[0]
	}
	isShort := func(e *expr) bool { return w.sizeOf(e) <= 2 && e.span.Within(laneInterval(layout.Short)) }
	dot := func(x, y *expr) func(int) *ssa.Value {
		return func(i int) *ssa.Value {
			return w.emit(instruction{op: ssa.OpLaneDot, lane: layout.Int}, w.vector(x, 2, i), w.vector(y, 2, i))
		}
	}
	size = w.sizeOf(term)
	switch {
	case size == 1 && term.span.Lo >= 0:
		return layout.Long, 1, func(i int) *ssa.Value { return w.sumsOfBytes(w.vector(term, 1, i)) }
	case term.op == ssa.OpMul && term.carry == nil && isShort(term.args[0]) && isShort(term.args[1]):
		return layout.Int, 2, dot(term.args[0], term.args[1])
	case isShort(term):
		return layout.Int, 2, dot(term, w.always)
	}
	size = max(size, 4)
	return signedLane(size), size, func(i int) *ssa.Value { return w.vector(term, size, i) }
}

// advance takes a carry through some rounds.
func (w *vectorWriter) advance(c *carry, r rounds) {
	a := w.running[c][0]
	size := int(a.lane.Size())
	fold := func(a *accumulator, size int, at func(i int) *ssa.Value) {
		var total *ssa.Value // apart from the accumulator, so that only the last step waits for it
		for i := range w.registersOf(r, size) {
			if total == nil {
				total = at(i)
			} else {
				total = w.lanewise(c.op, a.lane, w.scaled(c, total, w.bytes/size), at(i))
			}
		}
		a.next = w.lanewise(c.op, a.lane, w.scaled(c, a.next, r.to-r.from), total)
	}
	switch {
	case c.kind == recurrence, c.kind == scan:
		for i := range w.registersOf(r, size) {
			a.next = w.vector(c.phi.next, size, i)
			if c.kind == scan && !w.failed {
				a.next = a.before[i+1]
			}
		}
	case c.kind == orderedSum:
		for i := range w.registersOf(r, size) {
			terms := w.vector(c.term, size, i)
			for n := range w.bytes / size {
				a.next = w.at.b.Add(ssa.OpAdd, c.phi.t, a.next, w.laneOf(a.lane, terms, n))
			}
		}
	case c.kind == winner:
		if c == c.contest.members[0] {
			w.compete(c.contest, r)
		}
	case c.op == ssa.OpAdd && c.factor.is(1):
		for n, term := range c.sums() {
			_, size, at := w.summands(term)
			fold(w.running[c][n], size, at)
		}
	default:
		fold(a, size, func(i int) *ssa.Value { return w.vector(c.term, size, i) })
	}
}

// power computes, before the loop, what a sum is multiplied by in so many rounds.
func (w *vectorWriter) power(c *carry, rounds int) *ssa.Value {
	b, result := w.levels[nil].b, w.f.Const(c.phi.t, 1)
	for square := c.factor.value; rounds > 0; rounds /= 2 {
		if rounds%2 == 1 {
			result = b.Binary(ssa.OpMul, result, square)
		}
		square = b.Binary(ssa.OpMul, square, square)
	}
	return result
}

func (w *vectorWriter) scaled(c *carry, sums *ssa.Value, rounds int) *ssa.Value {
	if c.factor.is(1) {
		return sums
	}
	lane, leave := c.phi.t.Kind(), w.within(nil)
	factor := w.splat(lane, w.power(c, rounds))
	leave()
	return w.lanewise(ssa.OpMul, lane, sums, factor)
}

// carried returns register i of the phi of a recurrence or a scan, or of a scan's next value.
func (w *vectorWriter) carried(e *expr, size, i int) *ssa.Value {
	c := e.carry
	a := w.running[c][0]
	if e == c.phi {
		next, before := w.vector(e.next, size, i), a.phi
		if c.kind == scan && c.op == ssa.OpAdd {
			return w.lanewise(ssa.OpSub, a.lane, next, w.vector(c.term, size, i))
		}
		if i > 0 {
			before = w.vector(e.next, size, i-1)
		}
		return w.slide(before, next, size)
	}
	if i > 0 {
		w.vector(e, size, i-1)
	}
	if w.failed {
		return a.phi
	}
	// Each block is scanned by itself. What a shuffle brings in at its start must change nothing: zero, or else the lane itself.
	do := func(x, y *ssa.Value) *ssa.Value { return w.lanewise(c.op, a.lane, x, y) }
	x, cancels := w.vector(c.term, size, i), c.op == ssa.OpAdd || c.op == ssa.OpXor
	for distance := size; distance < blockSize; distance *= 2 {
		x = do(x, w.shuffle(x, func(n int) int {
			if n < distance && !cancels {
				return n
			}
			return n - distance
		}))
	}
	total := w.shuffle(x, func(n int) int { return blockSize - size + n%size })
	if w.wide {
		x = do(x, w.slide(w.vector(w.identity(c.op, e.t), size, 0), total, blockSize))
		total = do(total, w.slide(total, total, blockSize))
	}
	a.before = append(a.before, do(a.before[i], total))
	return do(x, a.before[i])
}

// compete lets each lane keep the values of the round that wins among its own.
func (w *vectorWriter) compete(t *contest, r rounds) {
	size, from, at := t.size(), w.running[t.members[0]][1], w.running[t.members[0]][2]
	for i := range w.registersOf(r, size) {
		var wins mask
		if t.key == nil {
			wins = w.mask(t.wins, size, i)
		} else {
			key := w.running[t.key][0]
			wins = w.compare(t.cond, key.lane, w.vector(t.candidate, size, i), key.next)
		}
		for _, c := range t.members {
			a := w.running[c][0]
			a.next = w.blend(a.lane, wins, w.vector(c.term, size, i), a.next)
		}
		from.next = w.blend(from.lane, wins, at.next, from.next)
		at.next = w.lanewise(ssa.OpAdd, at.lane, at.next, w.constant(at.lane, int64(w.bytes/size)))
	}
}

// results emits into b the values of the header's phis after the rounds that are done. The linear ones are right only for a stop.
func (w *vectorWriter) results(b *ssa.Block, stopped bool) []*ssa.Value {
	if stopped && w.stoppedAt != nil {
		return w.stoppedAt
	}
	was := w.at
	w.at = &level{b: b, emitted: map[instruction]*ssa.Value{}}
	values := make([]*ssa.Value, len(w.phis))
	for i, phi := range w.phis {
		values[i] = w.scalars[slice{e: phi}]
		if phi.carry != nil {
			values[i] = w.result(phi.carry, stopped)
		}
	}
	w.at = was
	return values
}

func (w *vectorWriter) result(c *carry, stopped bool) *ssa.Value {
	b, a, t := w.at.b, w.running[c][0], c.phi.t
	x := a.now(stopped)
	switch {
	case c.kind == orderedSum, c.kind == occasional:
		return x
	case c.kind == winner:
		return w.winning(c, stopped)
	case c.kind != reduction:
		return w.lastLane(a.lane, x, t)
	case t.IsFloat():
		return w.laneOf(a.lane, w.spread(c.op, a.lane, x), 0)
	}
	var total *ssa.Value
	switch {
	case !c.factor.is(1):
		lanes := w.bytes / c.phi.fullSize()
		total = w.reduce(c.op, a.lane, w.lanewise(ssa.OpMul, a.lane, x, w.weights(c, lanes)))
	case c.high != nil: // what the high parts leave of the sum has no sign, and fits an int
		high := b.Unary(ssa.OpConvert, ssa.Int, w.reduce(c.op, w.running[c][1].lane, w.running[c][1].now(stopped)))
		low := b.Binary(ssa.OpSub, b.Unary(ssa.OpConvert, ssa.Int, w.reduce(c.op, a.lane, x)), b.BinaryConst(ssa.OpShl, high, highShift))
		total = b.Binary(ssa.OpAdd, b.BinaryConst(ssa.OpShl, b.Unary(ssa.OpConvert, t, high), highShift), b.AsUnsigned(low, t))
		total = b.Binary(c.op, w.first[c.index], total)
	default:
		total = b.Binary(c.op, w.first[c.index], b.Unary(ssa.OpConvert, t, w.reduce(c.op, a.lane, x)))
	}
	switch {
	case c.trim == nil:
		return total
	case c.trim.op == ssa.OpNarrow:
		return c.trim.emit(b, total)
	}
	return c.trim.emit(b, total, c.trim.args[1].value)
}

// weights returns how much each lane of a polynomial counts.
func (w *vectorWriter) weights(c *carry, lanes int) *ssa.Value {
	if c.factor.op == ssa.OpConst {
		return w.sequence(c.phi.t.Kind(), func(n int) int64 { return w.power(c, lanes-1-n).Aux })
	}
	return w.pack(c.phi.t.Kind(), func(n int) *ssa.Value { return w.power(c, lanes-1-n) })
}

// lastLane makes a scalar of type t of the last lane of x.
func (w *vectorWriter) lastLane(lane layout.Kind, x *ssa.Value, t ssa.Type) *ssa.Value {
	for ; lane.Size() < 4; lane = integerLane(2*int(lane.Size()), laneInterval(lane)) {
		x = w.widened(integerLane(2*int(lane.Size()), laneInterval(lane)), lane, x, 1)
	}
	return w.at.b.Unary(ssa.OpConvert, t, w.laneOf(lane, x, w.bytes>>lane.Shift()-1))
}

// spread combines the lanes of x, and leaves the result in all of them.
func (w *vectorWriter) spread(op ssa.Op, lane layout.Kind, x *ssa.Value) *ssa.Value {
	for bytes := w.bytes / 2; bytes >= int(lane.Size()); bytes /= 2 {
		x = w.lanewise(op, lane, x, w.slide(x, x, bytes))
	}
	return x
}

// reduce combines the integer lanes of x into an int or a long.
func (w *vectorWriter) reduce(op ssa.Op, lane layout.Kind, x *ssa.Value) *ssa.Value {
	if t := ssa.TypeOf(lane); lane.Size() < 4 || !hasLanewise(op, lane) {
		return w.lastLane(lane, w.spread(op, lane, x), t)
	}
	return w.add(instruction{op: ssa.OpReduce, lane: lane, aux: int64(op)}, ssa.TypeOf(lane), x)
}

// winning returns a carry's value in the lane that wins among the lanes. Where no round has won, they all hold the first value.
func (w *vectorWriter) winning(c *carry, stopped bool) *ssa.Value {
	t := c.contest
	from := w.running[t.members[0]][1]
	rounds, latest := from.now(stopped), ssa.OpMax
	if t.key != nil {
		key, best := w.running[t.key][0], ssa.OpMin
		if t.cond&ssa.Greater != 0 {
			best = ssa.OpMax
		}
		if t.cond&ssa.Equal == 0 { // the first of equals stays
			latest = ssa.OpMin
		}
		beaten := w.compare(ssa.Ne, key.lane, key.now(stopped), w.spread(best, key.lane, key.now(stopped)))
		rounds = w.blend(from.lane, beaten, w.constant(from.lane, identityIn(latest, laneInterval(from.lane))), rounds)
	}
	won := w.compare(ssa.Eq, from.lane, rounds, w.spread(latest, from.lane, rounds))
	bits := w.reduce(ssa.OpOr, from.lane, w.bitwise(ssa.OpAnd, won.bits, w.running[c][0].now(stopped)))
	if c.phi.t.IsFloat() {
		return w.at.b.Unary(ssa.OpBitcast, c.phi.t, bits)
	}
	return w.at.b.Unary(ssa.OpConvert, c.phi.t, bits)
}
