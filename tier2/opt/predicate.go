package opt

import (
	"math"
	"slices"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// predicateRangeChecks replaces the range checks of a counted loop by guards in front of it, where the index is
// linear and the length invariant. If the first index and the last, computed without wrapping, are in range, so are all.
func (o *Optimizer) predicateRangeChecks() (changed bool) {
	for _, l := range slices.Backward(o.f.Loops) {
		if c, ok := loop.AsCounted(l); ok && loop.IsHot(l, 2) {
			changed = predicate(c) || changed
		}
	}
	return changed
}

func predicate(c loop.Counted) bool {
	bet := bets{loop: c.Loop}
	var repeats *ssa.Value
	// A loop that may end early need never come to its last index.
	endsEarly := c.EndsEarly()
	for _, b := range c.Blocks {
		for _, guard := range b.Values {
			if guard.Op != ssa.OpGuard || b.Loop != c.Loop {
				continue
			}
			tests := coveringTests(c, guard.Args[0])
			kind := betFor(c.Loop, b)
			if kind == safeBet && (endsEarly || guard.Trap.Reason != jit.RangeCheck) {
				kind = riskyBet
			}
			if tests == nil || !bet.allowed(kind) {
				continue
			}
			bet.origin = guard.Origin
			if repeats == nil {
				repeats = boundedRepeats(c, &bet)
				if repeats == nil {
					return true
				}
			}
			if bet.place(kind, tests(repeats)...) {
				guard.Remove()
			}
		}
	}
	return bet.asked
}

// A cover emits into the preheader the tests that make one in the loop needless, given how often the loop repeats.
type cover func(repeats *ssa.Value) []*ssa.Value

// coveringTests returns the cover of a test, or nil.
func coveringTests(c loop.Counted, test *ssa.Value) cover {
	if cond, index, limit, ok := linearTest(c.Loop, test); ok {
		return func(repeats *ssa.Value) []*ssa.Value { return alwaysHolds(c, cond, index, limit, repeats) }
	}
	if test.Op != ssa.OpCmp || !loop.IsInvariant(c.Loop, test.Args[1]) {
		return nil
	}
	b, x, limit := c.Preheader(), test.Args[0], test.Args[1]
	if mask, ok := x.ConstOperand(ssa.OpAnd); ok && mask&(mask+1) == 0 {
		// An address stays aligned if its stride is.
		if stride, ok := offsetStride(c, x.Args[0], loop.LinearDepth); ok && stride != 0 && stride&mask == 0 {
			return func(*ssa.Value) []*ssa.Value {
				return []*ssa.Value{b.Cmp(test.Cond, b.BinaryConst(ssa.OpAnd, firstOffset(c, x.Args[0]), mask), limit)}
			}
		}
	}
	stride, ok := offsetStride(c, x, loop.LinearDepth)
	if !ok || stride == 0 || test.Cond != ssa.Below {
		return nil
	}
	// The distance from the first offset to the last is too small to wrap past all the negative numbers.
	return func(repeats *ssa.Value) []*ssa.Value {
		first := firstOffset(c, x)
		last := b.Binary(ssa.OpAdd, first, b.BinaryConst(ssa.OpMul, repeats, stride))
		return []*ssa.Value{startsSafely(c, b), b.Cmp(ssa.Ge, limit, b.Func.Long(0)), b.Cmp(ssa.Below, first, limit), b.Cmp(ssa.Below, last, limit)}
	}
}

// startsSafely emits into b the test that the counter's first step, which no test may come before, does not wrap.
func startsSafely(c loop.Counted, b *ssa.Block) *ssa.Value {
	first, all := c.Counter.Args[ssa.EntryEdge], ssa.IntervalOf(c.Counter.Type)
	if c.Step > 0 {
		return b.Cmp(ssa.Le, first, b.Func.Const(first.Type, all.Hi-c.Step))
	}
	return b.Cmp(ssa.Ge, first, b.Func.Const(first.Type, all.Lo-c.Step))
}

// offsetStride returns the small constant that each round adds to a long, such as an offset into a memory segment.
// It may be made from the loop's own counter as an int, since that does not wrap.
func offsetStride(c loop.Counted, v *ssa.Value, depth int) (stride int64, ok bool) {
	const limit = 1 << 24
	switch {
	case v.Type != ssa.Long || depth == 0:
		return 0, false
	case loop.IsInvariant(c.Loop, v):
		return 0, true
	case loop.IsHeaderPhi(c.Loop, v):
		return loop.ConstantStep(v), loop.ConstantStep(v) != 0
	case v.Op == ssa.OpConvert:
		return c.Step, v.Args[0] == c.Counter
	case v.Op == ssa.OpZeroExtend:
		first := c.Counter.Args[ssa.EntryEdge]
		return c.Step, v.Args[0] == c.Counter && c.Step > 0 && first.Op == ssa.OpConst && first.Aux >= 0
	case v.Op != ssa.OpAdd && v.Op != ssa.OpMul && v.Op != ssa.OpShl:
		return 0, false
	}
	stride, ok = offsetStride(c, v.Args[0], depth-1)
	n, isConstant := v.ConstOperand(v.Op)
	switch {
	case v.Op == ssa.OpAdd:
		other, isLinear := offsetStride(c, v.Args[1], depth-1)
		stride, ok = stride+other, ok && isLinear
	case v.Op == ssa.OpMul:
		stride, ok = stride*n, ok && isConstant && 0 < n && n < limit
	default:
		stride, ok = stride<<(n&15), ok && isConstant && n == n&15
	}
	return stride, ok && -limit < stride && stride < limit
}

// firstOffset emits into the preheader what a value that has an offsetStride is in the first round.
func firstOffset(c loop.Counted, v *ssa.Value) *ssa.Value {
	switch b := c.Preheader(); {
	case loop.IsInvariant(c.Loop, v):
		return v
	case v.Op == ssa.OpPhi:
		return v.Args[ssa.EntryEdge]
	case len(v.Args) == 1:
		return b.Unary(v.Op, v.Type, firstOffset(c, v.Args[0]))
	default:
		return b.Binary(v.Op, firstOffset(c, v.Args[0]), firstOffset(c, v.Args[1]))
	}
}

// linearTest matches a test that a linear int is below, or on one side of, an invariant.
func linearTest(l *ssa.Loop, test *ssa.Value) (cond ssa.Cond, index, limit *ssa.Value, ok bool) {
	if test.Op != ssa.OpCmp || test.Args[0].Type != ssa.Int {
		return 0, nil, nil, false
	}
	cond, index, limit = test.Cond, test.Args[0], test.Args[1]
	if !loop.IsInvariant(l, limit) {
		cond, index, limit = cond.Swapped(), limit, index
	}
	return cond, index, limit, cond.Outcomes() != ssa.Eq && cond.Outcomes() != ssa.Ne && loop.IsInvariant(l, limit) && !loop.IsInvariant(l, index) && loop.IsLinear(l, index, loop.LinearDepth)
}

// alwaysHolds emits into the preheader the tests that a linear index stands in cond to limit in the first round and in
// the last, and has not wrapped between them.
func alwaysHolds(c loop.Counted, cond ssa.Cond, index, limit, repeats *ssa.Value) []*ssa.Value {
	b := c.Preheader()
	widened := func(v *ssa.Value) *ssa.Value {
		if cond.IsUnsigned() {
			return b.AsUnsigned(v, ssa.Long)
		}
		return b.Unary(ssa.OpConvert, ssa.Long, v)
	}
	first, stride := loop.Progression(c.Loop, b, index)
	last := b.Binary(ssa.OpAdd, widened(first), b.Binary(ssa.OpMul, repeats, b.Unary(ssa.OpConvert, ssa.Long, stride)))
	tests := []*ssa.Value{b.Cmp(cond, first, limit), b.Cmp(cond, last, widened(limit))}
	if cond == ssa.Below || stride.Op == ssa.OpConst && loop.RunsInto(cond, stride.Aux) {
		return tests // the limit keeps the last index an int
	}
	return append(tests, b.Cmp(ssa.Eq, last, widened(b.Unary(ssa.OpConvert, ssa.Int, last))))
}

// boundedRepeats returns how often the back edge is taken, as a long below 2^32, with the bets that make it so; or nil.
func boundedRepeats(c loop.Counted, bet *bets) *ssa.Value {
	b := c.Preheader()
	if !bet.place(safeBet, c.CannotWrap(b)) {
		return nil
	}
	repeats := c.BackEdgeCount(b)
	if repeats.Type == ssa.Int {
		return b.Unary(ssa.OpZeroExtend, ssa.Long, repeats)
	}
	if !bet.place(riskyBet, b.Cmp(ssa.BelowEq, repeats, b.Func.Long(math.MaxUint32))) {
		return nil
	}
	return repeats
}
