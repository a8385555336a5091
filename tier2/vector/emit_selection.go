package vector

import (
	"github.com/moka/moka/tier2/ssa"
	"github.com/moka/moka/tier2/vector/simd"
)

// In a selection each lane runs the scalar algorithm on its own iterations, and also notes in which of them it last
// took new values. After the loop one lane gives the values of all members. It is the one with the latest such
// iteration or, if there is a key, with the best key. For the minimum of 5 2 7 4 | 9 6 2 3 in four lanes:
//
//	least [5 2 2 3]   taken in [0 1 6 7]   lanes 1 and 2 tie: with < the earlier iteration counts, with <= the later
//
// A lane that has never taken values holds those from before the loop, and the iteration -1.

// selector keeps all the members of one selection.
type selector struct {
	*carryContext
	*selection
	held    map[*carried]*loopPhi
	takenIn *loopPhi // the iteration, counted from the loop's entry, that each lane's values come from
	current *loopPhi // the iterations at hand
}

// selectedAccumulator is for one member. The first member's advances them all.
type selectedAccumulator struct {
	*selector
	value *carried
}

func newSelected(x *carryContext, c *carried, start *ssa.Value) accumulator {
	s := x.selectors[c.selection]
	if s == nil {
		s = &selector{carryContext: x, selection: c.selection, held: map[*carried]*loopPhi{}}
		x.selectors[c.selection] = s
	}
	size := c.selection.laneSize()
	if c.phi.typ.IsFloat() && c.phi.fullSize() != size {
		panic(errSelectionSizes)
	}
	lane := c.phi.lane(size)
	s.held[c] = x.phis.add(lane, x.entry.Splat(lane, start))
	if c == s.members[0] {
		lane = simd.SignedLane(size)
		s.takenIn = x.phis.add(lane, x.entry.Constant(lane, -1))
		s.current = x.phis.add(lane, x.entry.Sequence(lane, func(i int) int64 { return int64(i) }))
	}
	return selectedAccumulator{s, c}
}

func (a selectedAccumulator) advance(iterations span) {
	if a.value != a.members[0] {
		return
	}
	size := a.selection.laneSize()
	for register := range a.registersOf(iterations, size) {
		a.advanceRegister(size, register)
	}
}

func (s *selector) advanceRegister(size, register int) {
	b := s.main
	var takes simd.Mask
	if s.key == nil {
		takes = s.masks.register(s.condition, size, register)
	} else {
		best := s.held[s.key]
		takes = b.Compare(s.cond, best.lane, s.vectors.register(s.key.term, size, register), best.next)
	}
	for _, member := range s.members {
		held := s.held[member]
		held.next = b.Blend(held.lane, takes, s.vectors.register(member.term, size, register), held.next)
	}
	lane := s.current.lane
	s.takenIn.next = b.Blend(lane, takes, s.current.next, s.takenIn.next)
	s.current.next = b.Lanewise(ssa.OpAdd, lane, s.current.next, b.Constant(lane, int64(b.Lanes(size))))
}

func (a selectedAccumulator) emitResult(b *simd.Builder, when moment) *ssa.Value {
	// Several lanes are chosen only if none has taken values, and those are all alike.
	chosen := a.chosenLane(b, when)
	bits := b.Reduce(ssa.OpOr, a.takenIn.lane, b.Bitwise(ssa.OpAnd, chosen.Bits, a.held[a.value].at(when)))
	t := a.value.phi.typ
	if t.IsFloat() {
		return b.Block.Unary(ssa.OpBitcast, t, bits)
	}
	return b.Block.Unary(ssa.OpConvert, t, bits)
}

// chosenLane returns the mask, which is not negated, of the lane that has the scalar loop's values.
func (s *selector) chosenLane(b *simd.Builder, when moment) simd.Mask {
	lane, takenIn, prefer := s.takenIn.lane, s.takenIn.at(when), ssa.OpMax
	if s.key != nil {
		if s.cond&ssa.Equal == 0 { // an equal candidate does not replace the key
			prefer = ssa.OpMin
		}
		keys, keyLane := s.held[s.key].at(when), s.held[s.key].lane
		isWorse := b.Compare(ssa.Ne, keyLane, keys, b.ReduceToAll(extremumOf(s.cond), keyLane, keys))
		neverPreferred := b.Constant(lane, identityWithin(prefer, simd.LaneInterval(lane)))
		takenIn = b.Blend(lane, isWorse, neverPreferred, takenIn)
	}
	return b.Compare(ssa.Eq, lane, takenIn, b.ReduceToAll(prefer, lane, takenIn))
}
