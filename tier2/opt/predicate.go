package opt

import (
	"math"
	"slices"

	"github.com/moka/moka/internal/jit"
	"github.com/moka/moka/tier2/ssa"
)

// predicateRangeChecks replaces the range checks of a counted loop by guards in front of it, where the index is
// linear and the length invariant. If the first index and the last, computed without wrapping, are in range, so are all.
func (o *Optimizer) predicateRangeChecks() (changed bool) {
	for _, l := range slices.Backward(o.f.Loops) {
		if c, ok := asCounted(l); ok && isHot(l, 2) {
			changed = predicate(c) || changed
		}
	}
	return changed
}

func predicate(c countedLoop) bool {
	bet := bets{loop: c.Loop}
	var repeats *ssa.Value
	// A loop that may end early need never come to its last index.
	endsEarly := c.endsEarly()
	for _, b := range c.Blocks {
		for _, guard := range b.Values {
			if guard.Op != ssa.OpGuard || b.Loop != c.Loop {
				continue
			}
			cond, index, limit, ok := linearTest(c.Loop, guard.Args[0])
			kind := betFor(c.Loop, b)
			if kind == safeBet && (endsEarly || guard.Trap.Reason != jit.RangeCheck) {
				kind = riskyBet
			}
			if !ok || !bet.allowed(kind) {
				continue
			}
			bet.origin = guard.Origin
			if repeats == nil {
				if repeats = c.boundedRepeats(&bet); repeats == nil {
					return true
				}
			}
			if bet.place(kind, c.alwaysHolds(cond, index, limit, repeats)...) {
				guard.Remove()
			}
		}
	}
	return bet.asked
}

// linearTest matches a test that a linear int is below, or on one side of, an invariant.
func linearTest(l *ssa.Loop, test *ssa.Value) (cond ssa.Cond, index, limit *ssa.Value, ok bool) {
	if test.Op != ssa.OpCmp || test.Args[0].Type != ssa.Int {
		return 0, nil, nil, false
	}
	cond, index, limit = test.Cond, test.Args[0], test.Args[1]
	if !isInvariant(l, limit) {
		cond, index, limit = cond.Swapped(), limit, index
	}
	return cond, index, limit, cond.Outcomes() != ssa.Eq && cond.Outcomes() != ssa.Ne && isInvariant(l, limit) && !isInvariant(l, index) && isLinear(l, index, linearDepth)
}

// alwaysHolds emits into the preheader the tests that a linear index stands in cond to limit in the first round and in
// the last, and has not wrapped between them.
func (c countedLoop) alwaysHolds(cond ssa.Cond, index, limit, repeats *ssa.Value) []*ssa.Value {
	b := c.Preheader()
	widened := func(v *ssa.Value) *ssa.Value {
		if cond.IsUnsigned() {
			return asUnsigned(b, v, ssa.Long)
		}
		return b.Unary(ssa.OpConvert, ssa.Long, v)
	}
	first, stride := progression(c.Loop, b, index)
	last := b.Binary(ssa.OpAdd, widened(first), b.Binary(ssa.OpMul, repeats, b.Unary(ssa.OpConvert, ssa.Long, stride)))
	tests := []*ssa.Value{b.Cmp(cond, first, limit), b.Cmp(cond, last, widened(limit))}
	if cond == ssa.Below || stride.Op == ssa.OpConst && runsInto(cond, stride.Aux) {
		return tests // the limit keeps the last index an int
	}
	return append(tests, b.Cmp(ssa.Eq, last, widened(b.Unary(ssa.OpConvert, ssa.Int, last))))
}

// boundedRepeats returns how often the back edge is taken, as a long below 2^32, with the bets that make it so; or nil.
func (c countedLoop) boundedRepeats(bet *bets) *ssa.Value {
	b := c.Preheader()
	if !bet.place(safeBet, c.cannotWrap(b)) {
		return nil
	}
	repeats := c.repeats(b)
	if repeats.Type == ssa.Int {
		return b.Unary(ssa.OpZeroExtend, ssa.Long, repeats)
	}
	if !bet.place(riskyBet, b.Cmp(ssa.BelowEq, repeats, b.Func.Long(math.MaxUint32))) {
		return nil
	}
	return repeats
}
