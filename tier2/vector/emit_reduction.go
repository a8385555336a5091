package vector

import (
	"iter"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
	"github.com/moka/moka/tier2/vector/simd"
)

// In a reduction each lane combines the terms of its own iterations, and the lanes are combined after the loop.
// With four lanes, sum += a[i] keeps [a0+a4+..., a1+a5+..., a2+a6+..., a3+a7+...].

// fold combines the registers of some iterations by op. The caller combines that with its phi last, so that only
// one step of a trip waits for the trip before.
func (x *carryContext) fold(op ssa.Op, lane layout.Kind, registers iter.Seq[int], at func(int) *ssa.Value) *ssa.Value {
	var total *ssa.Value
	for register := range registers {
		if total == nil {
			total = at(register)
		} else {
			total = x.main.Lanewise(op, lane, total, at(register))
		}
	}
	return total
}

// applyTruncation emits the cast or the mask that the scalar loop applies in each iteration, if it has one.
func (c *carried) applyTruncation(b *ssa.Block, total *ssa.Value) *ssa.Value {
	switch t := c.truncation; {
	case t == nil:
		return total
	case t.op == ssa.OpNarrow:
		return t.emit(b, total)
	default:
		return t.emit(b, total, t.args[1].value)
	}
}

// combineWithStart emits an integer reduction's result, given what its terms have come to.
func (c *carried) combineWithStart(b *ssa.Block, start, terms *ssa.Value) *ssa.Value {
	return c.applyTruncation(b, b.Binary(c.op, start, b.Unary(ssa.OpConvert, c.phi.typ, terms)))
}

// reductionAccumulator is for a minimum, a maximum, a product or a bitwise reduction.
type reductionAccumulator struct {
	*carryContext
	value   *carried
	start   *ssa.Value
	partial *loopPhi
}

func newReduction(x *carryContext, c *carried, start *ssa.Value) accumulator {
	lane := c.phi.typ.Kind()
	if lane.IsFloat() { // a minimum or a maximum, in which the start value may count any number of times
		return &reductionAccumulator{x, c, start, x.phis.add(lane, x.entry.Splat(lane, start))}
	}
	// The identity of narrow lanes is one only for the terms, so there must be some, which a side exit may prevent.
	narrow := c.term.lane(x.laneSize(c.term))
	if narrow.Size() < 4 && !x.hasSideExit && c.op != ssa.OpMul {
		lane = narrow
	}
	identity := x.entry.Constant(lane, identityWithin(c.op, simd.LaneInterval(lane)))
	return &reductionAccumulator{x, c, start, x.phis.add(lane, identity)}
}

func (r *reductionAccumulator) advance(iterations span) {
	op, lane, size := r.value.op, r.partial.lane, simd.SizeOf(r.partial.lane)
	term := func(register int) *ssa.Value { return r.vectors.register(r.value.term, size, register) }
	r.partial.next = r.main.Lanewise(op, lane, r.partial.next, r.fold(op, lane, r.registersOf(iterations, size), term))
}

func (r *reductionAccumulator) emitResult(b *simd.Builder, when moment) *ssa.Value {
	op, lane, partial := r.value.op, r.partial.lane, r.partial.at(when)
	if lane.IsFloat() {
		return b.Extract(lane, b.ReduceToAll(op, lane, partial), 0)
	}
	return r.value.combineWithStart(b.Block, r.start, b.Reduce(op, lane, partial))
}

// sumAccumulator is for a sum of integers.
type sumAccumulator struct {
	*carryContext
	value *carried
	start *ssa.Value
	parts []partialSum // of the term, and perhaps of the highTerm
}

type partialSum struct {
	*loopPhi
	summands
}

// summands says how to add up a term. It does not matter which lane an iteration's term goes to, so narrow terms can
// use the instructions that add neighbouring lanes into a wider one.
type summands struct {
	size int // of the lanes that the term is computed in
	// term is what is added up. With shorts it is multiplied by factor, which may be 1.
	term, factor *expr
}

func newSum(x *carryContext, c *carried, start *ssa.Value) accumulator {
	s := &sumAccumulator{carryContext: x, value: c, start: start}
	for _, term := range [...]*expr{c.term, c.highTerm} {
		if term != nil {
			summands, lane := x.summandsOf(term)
			s.parts = append(s.parts, partialSum{x.phis.add(lane, x.entry.Constant(lane, 0)), summands})
		}
	}
	return s
}

// summandsOf also returns the lanes of the sum.
func (x *carryContext) summandsOf(term *expr) (summands, layout.Kind) {
	for isIntegerCast(term) && term.typ == ssa.Int && simd.SizeFor(term.args[0].interval) <= 4 {
		term = term.args[0]
	}
	isShort := func(e *expr) bool { return x.laneSize(e) <= 2 && e.interval.Within(simd.LaneInterval(layout.Short)) }
	switch {
	case x.laneSize(term) == 1 && term.interval.Lo >= 0:
		return summands{size: 1, term: term}, layout.Long
	case term.op == ssa.OpMul && term.carried == nil && isShort(term.args[0]) && isShort(term.args[1]):
		return summands{size: 2, term: term.args[0], factor: term.args[1]}, layout.Int
	case isShort(term):
		return summands{size: 2, term: term, factor: x.exprs.int(1)}, layout.Int
	}
	size := max(x.laneSize(term), 4)
	return summands{size: size, term: term}, simd.SignedLane(size)
}

func (s *sumAccumulator) advance(iterations span) {
	for _, part := range s.parts {
		term := func(register int) *ssa.Value { return s.emitSummands(part.summands, register) }
		total := s.fold(ssa.OpAdd, part.lane, s.registersOf(iterations, part.size), term)
		part.next = s.main.Lanewise(ssa.OpAdd, part.lane, part.next, total)
	}
}

// emitSummands returns lanes that have the same sum as one register of terms.
func (s *sumAccumulator) emitSummands(of summands, register int) *ssa.Value {
	terms := s.vectors.register(of.term, of.size, register)
	switch of.size {
	case 1:
		return s.main.SumBytes(terms)
	case 2:
		return s.main.DotShorts(terms, s.vectors.register(of.factor, of.size, register))
	}
	return terms
}

func (s *sumAccumulator) emitResult(b *simd.Builder, when moment) *ssa.Value {
	block := b.Block
	sumOf := func(part partialSum) *ssa.Value { return b.Reduce(ssa.OpAdd, part.lane, part.at(when)) }
	if s.value.highTerm == nil {
		return s.value.combineWithStart(block, s.start, sumOf(s.parts[0]))
	}
	// The sum of the terms has wrapped around. But what the high terms leave of it has no sign, and fits an int.
	high := block.Unary(ssa.OpConvert, ssa.Int, sumOf(s.parts[1]))
	wrapped := block.Unary(ssa.OpConvert, ssa.Int, sumOf(s.parts[0]))
	low := block.Binary(ssa.OpSub, wrapped, block.BinaryConst(ssa.OpShl, high, highTermShift))
	total := block.BinaryConst(ssa.OpShl, block.Unary(ssa.OpConvert, ssa.Long, high), highTermShift)
	total = block.Binary(ssa.OpAdd, total, block.AsUnsigned(low, ssa.Long))
	return s.value.combineWithStart(block, s.start, total)
}

// polynomialAccumulator is for h = k*h + term. Each lane evaluates its own terms by Horner's rule, with k^lanes for k.
// After the loop they are weighted by [k^(lanes-1) ... k 1] and added.
type polynomialAccumulator struct {
	*carryContext
	value   *carried
	partial *loopPhi
}

func newPolynomial(x *carryContext, c *carried, start *ssa.Value) accumulator {
	// The start value counts as the term before the first, and so goes to the last lane.
	lane, lanes := c.phi.typ.Kind(), x.unit.Lanes(c.phi.fullSize())
	onlyLast := x.entry.Sequence(lane, func(i int) int64 { return -int64((i + 1) / lanes) })
	first := x.entry.Bitwise(ssa.OpAnd, onlyLast, x.entry.Splat(lane, start))
	return &polynomialAccumulator{x, c, x.phis.add(lane, first)}
}

func (p *polynomialAccumulator) advance(iterations span) {
	lane, size := p.partial.lane, simd.SizeOf(p.partial.lane)
	var total *ssa.Value
	for register := range p.registersOf(iterations, size) {
		if total == nil {
			total = p.vectors.register(p.value.term, size, register)
			continue
		}
		total = p.scale(total, p.unit.Lanes(size))
		total = p.main.Lanewise(ssa.OpAdd, lane, total, p.vectors.register(p.value.term, size, register))
	}
	p.partial.next = p.main.Lanewise(ssa.OpAdd, lane, p.scale(p.partial.next, iterations.to-iterations.from), total)
}

// scale multiplies sums as so many iterations do.
func (p *polynomialAccumulator) scale(sums *ssa.Value, iterations int) *ssa.Value {
	lane := p.partial.lane
	return p.main.Lanewise(ssa.OpMul, lane, sums, p.entry.Splat(lane, p.power(iterations)))
}

// power computes the factor to the power of n before the loop, by squaring.
func (p *polynomialAccumulator) power(n int) *ssa.Value {
	b := p.entry.Block
	result, square := b.Func.Const(p.value.phi.typ, 1), p.value.factor.value
	for ; n > 0; n /= 2 {
		if n%2 == 1 {
			result = b.Binary(ssa.OpMul, result, square)
		}
		square = b.Binary(ssa.OpMul, square, square)
	}
	return result
}

func (p *polynomialAccumulator) emitResult(b *simd.Builder, when moment) *ssa.Value {
	lane := p.partial.lane
	weight := func(i int) *ssa.Value { return p.power(b.Lanes(simd.SizeOf(lane)) - 1 - i) }
	var weights *ssa.Value
	if p.value.factor.op == ssa.OpConst {
		weights = b.Sequence(lane, func(i int) int64 { return weight(i).Aux })
	} else {
		weights = b.Pack(lane, weight)
	}
	total := b.Reduce(ssa.OpAdd, lane, b.Lanewise(ssa.OpMul, lane, p.partial.at(when), weights))
	return p.value.applyTruncation(b.Block, total)
}

// orderedSumAccumulator keeps a sum of floats as a scalar, and adds the lanes of the terms to it one by one.
type orderedSumAccumulator struct {
	*carryContext
	value *carried
	*loopPhi
}

func (s *orderedSumAccumulator) advance(iterations span) {
	size := simd.SizeOf(s.lane)
	for register := range s.registersOf(iterations, size) {
		terms := s.vectors.register(s.value.term, size, register)
		for i := range s.unit.Lanes(size) {
			s.next = s.main.Block.Add(ssa.OpAdd, s.value.phi.typ, s.next, s.main.Extract(s.lane, terms, i))
		}
	}
}
