package vector

import "github.com/moka/moka/tier2/ssa"

// scalarizer emits what an expr is in a single iteration. That serves for a uniform value, for the address of a vector,
// and for what must be done lane by lane.
type scalarizer struct {
	geometry
	scopes  *scopes
	vectors *widener
	checker *checker
	known   map[laneKey]*ssa.Value

	// worksLaneByLane tells the cost model that the loop does some work for each lane apart.
	worksLaneByLane bool
}

type laneKey struct {
	expr      *expr
	iteration int
}

// define gives a phi its value in iteration 0.
func (s *scalarizer) define(phi *expr, v *ssa.Value) { s.known[laneKey{phi, 0}] = v }

// first returns e in iteration 0, and so a uniform e in all of them.
func (s *scalarizer) first(e *expr) *ssa.Value { return s.at(e, 0) }

// at returns e in one of the iterations.
func (s *scalarizer) at(e *expr, iteration int) *ssa.Value {
	if e.isInvariant() {
		return e.value
	}
	if e.isUniform() {
		iteration = 0
	}
	key := laneKey{e, iteration}
	if s.known[key] == nil {
		s.known[key] = s.compute(s.scopes.of(e.loop), e, iteration)
	}
	return s.known[key]
}

// compute emits the operands before it reads in.Block, since their checks move that on.
func (s *scalarizer) compute(in *scope, e *expr, iteration int) *ssa.Value {
	const recomputeDepth = 3
	switch {
	case e.isAffine() && iteration > 0:
		first := s.first(e)
		return in.Block.BinaryConst(ssa.OpAdd, first, e.stride*int64(iteration))
	case e.isInduction():
		return advanceInduction(in.Block, e, s.first(e), in.Block.Func.Int(int32(iteration)))
	case !isCheapToRecompute(e, recomputeDepth):
		s.worksLaneByLane = true
		lanes := s.unit.Lanes(e.fullSize())
		whole := s.vectors.register(e, e.fullSize(), iteration/lanes)
		return in.Extract(e.typ.Kind(), whole, iteration%lanes)
	}

	s.checker.ensurePreconditions(e)
	args := e.mapOperands(func(a *expr) *ssa.Value { return s.at(a, iteration) })
	v := e.emit(in.Block, args...)
	if e.op == ssa.OpLength && !e.args[0].isUniform() {
		s.checkEqualLengths(in, e, v)
	}
	return v
}

// checkEqualLengths takes the side exit unless the rows of all iterations are as long as the first. See graph.length.
func (s *scalarizer) checkEqualLengths(in *scope, length *expr, first *ssa.Value) {
	for iteration := 1; iteration < s.width; iteration++ {
		row := s.at(length.args[0], iteration)
		s.scopes.exitUnless(in, in.Block.Cmp(ssa.Eq, length.emit(in.Block, row), first))
	}
}

// isCheapToRecompute reports whether computing e for one lane is cheaper than taking it out of a vector.
func isCheapToRecompute(e *expr, depth int) bool {
	switch {
	case e.variation != varying, e.scalarized, e.isInduction():
		return true
	case e.op == ssa.OpLoadElem:
		return !e.access.isCharOfString()
	case depth == 0 || !e.typ.IsInteger() || !e.isModular() || e.carried != nil:
		return false
	}
	for _, a := range e.operands() {
		if !isCheapToRecompute(a, depth-1) {
			return false
		}
	}
	return true
}
