package vector

import (
	"github.com/moka/moka/tier2/ssa"
	"github.com/moka/moka/tier2/vector/simd"
)

// Recurrences and scans are the carried values that the loop may use in each iteration. For both, the last lane of the
// vector loop's phi holds the value before the trip.

// recurrenceAccumulator computes the next values first, and slides them up by one lane to get the current ones:
//
//	phi [. . . x0]   next [x1 x2 x3 x4]   current [x0 x1 x2 x3]
type recurrenceAccumulator struct {
	*carryContext
	value *carried
	last  *loopPhi
}

func newRecurrence(x *carryContext, c *carried, start *ssa.Value) accumulator {
	r := startRecurrence(x, c, start)
	x.vectors.running[c] = r
	return r
}

func startRecurrence(x *carryContext, c *carried, start *ssa.Value) *recurrenceAccumulator {
	lane := c.phi.lane(x.laneSize(c.phi))
	return &recurrenceAccumulator{x, c, x.phis.add(lane, x.entry.Splat(lane, start))}
}

func (r *recurrenceAccumulator) register(phi *expr, size, register int) *ssa.Value {
	next, before := r.vectors.register(phi.next, size, register), r.last.phi
	if register > 0 {
		before = r.vectors.register(phi.next, size, register-1)
	}
	return r.main.Slide(before, next, size)
}

func (r *recurrenceAccumulator) advance(iterations span) {
	size := simd.SizeOf(r.last.lane)
	for register := range r.registersOf(iterations, size) {
		r.last.next = r.vectors.register(r.value.phi.next, size, register)
	}
}

func (r *recurrenceAccumulator) emitResult(b *simd.Builder, when moment) *ssa.Value {
	return b.LastLane(r.last.lane, r.last.at(when), r.value.phi.typ)
}

// scanAccumulator is a recurrence whose next values are the prefix sums of the terms, plus the total so far.
// A register takes a logarithmic number of steps, each of which adds it to a shifted copy of itself:
//
//	[a b c d]   [a a+b b+c c+d]   [a a+b a+b+c a+b+c+d]
type scanAccumulator struct {
	*recurrenceAccumulator
	// totals[n] has in every lane the value before register n. Only these wait for each other, not the prefix sums.
	totals []*ssa.Value
}

func newScan(x *carryContext, c *carried, start *ssa.Value) accumulator {
	s := &scanAccumulator{recurrenceAccumulator: startRecurrence(x, c, start)}
	s.totals = []*ssa.Value{s.last.phi}
	x.vectors.running[c] = s
	return s
}

func (s *scanAccumulator) register(e *expr, size, register int) *ssa.Value {
	c := s.value
	switch {
	case e != c.phi:
		return s.nextValues(size, register)
	case c.op == ssa.OpAdd: // taking the term away again is quicker than a slide
		next := s.vectors.register(e.next, size, register)
		return s.main.Lanewise(ssa.OpSub, s.last.lane, next, s.vectors.register(c.term, size, register))
	}
	return s.recurrenceAccumulator.register(e, size, register)
}

func (s *scanAccumulator) nextValues(size, register int) *ssa.Value {
	b, c := s.main, s.value
	if register > 0 {
		s.vectors.register(c.phi.next, size, register-1) // for its total
	}
	combine := func(x, y *ssa.Value) *ssa.Value { return b.Lanewise(c.op, s.last.lane, x, y) }

	// Each block is scanned by itself. What a shift brings in at its start must change nothing. That is zero for a sum
	// or an xor. For the other operations, which are idempotent, it is the lane itself.
	prefixes := s.vectors.register(c.term, size, register)
	isIdempotent := c.op != ssa.OpAdd && c.op != ssa.OpXor
	for distance := size; distance < simd.BlockSize; distance *= 2 {
		shifted := b.Shuffle(prefixes, func(n int) int {
			if n < distance && isIdempotent {
				return n
			}
			return n - distance
		})
		prefixes = combine(prefixes, shifted)
	}
	total := b.Shuffle(prefixes, func(n int) int { return simd.BlockSize - size + n%size })
	if s.unit.HasTwoBlocks() { // the second block also takes in the total of the first
		identity := s.vectors.register(s.exprs.identity(c.op, c.phi.typ), size, 0)
		prefixes = combine(prefixes, b.Slide(identity, total, simd.BlockSize))
		total = combine(total, b.Slide(total, total, simd.BlockSize))
	}
	before := s.totals[register]
	s.totals = append(s.totals, combine(before, total))
	return combine(prefixes, before)
}

func (s *scanAccumulator) advance(iterations span) {
	size := simd.SizeOf(s.last.lane)
	for register := range s.registersOf(iterations, size) {
		s.vectors.register(s.value.phi.next, size, register) // for its total
		s.last.next = s.totals[register+1]
	}
}
