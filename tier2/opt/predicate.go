package opt

import (
	"math"
	"slices"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// The pass "predicate" is range check elimination by loop predication. It replaces the range checks of a counted loop
// by guards in front of it, where the index is linear and the length invariant. If the first index and the last are in
// range, and the index does not wrap between them, so are all.
//
//	do {                                   guard(2*i <u a.length)
//	    guard(2*i <u a.length)             guard(2L*(n-1) <u a.length)
//	    a[2*i] = 0                         do { a[2*i] = 0 } while (++i < n)
//	} while (++i < n)
//
// It treats any other guard that a linear int is on one side of an invariant alike, and also the bounds and alignment
// checks of long offsets (predicate_long.go). The guards are speculations; see speculate.go.
func (o *Optimizer) predicateRangeChecks() (changed bool) {
	const leastTrips = 2
	for _, l := range slices.Backward(o.f.Loops) {
		if c, ok := loop.AsCounted(l); ok && loop.IsHot(l, leastTrips) {
			changed = predicate(c) || changed
		}
	}
	return changed
}

func predicate(c loop.Counted) (changed bool) {
	s := speculator{loop: c.Loop}
	var backEdges *ssa.Value // computed when it is first needed
	endsEarly := c.EndsEarly()
	for _, b := range c.Blocks {
		for _, guard := range b.Values {
			if guard.Op != ssa.OpGuard || b.Loop != c.Loop {
				continue
			}
			// A loop that may end early need never come to its last index.
			kind := speculationFor(c.Loop, b)
			if kind == safeSpeculation && (endsEarly || guard.Trap.Reason != jit.RangeCheck) {
				kind = riskySpeculation
			}
			emitPredicates := predicatesFor(c, guard.Args[0])
			if emitPredicates == nil || !s.allows(kind) {
				continue
			}
			s.origin = guard.Origin
			if backEdges == nil {
				backEdges = boundedBackEdgeCount(c, &s)
				if backEdges == nil {
					return true
				}
			}
			placed := s.speculate(kind, emitPredicates(backEdges)...)
			if placed {
				guard.Remove()
			}
		}
	}
	return s.started
}

// predicates emits into the preheader the tests that make one in the loop needless,
// given how often the back edge is taken.
type predicates func(backEdges *ssa.Value) []*ssa.Value

// predicatesFor returns the predicates of a test, or nil.
func predicatesFor(c loop.Counted, test *ssa.Value) predicates {
	if test.Op != ssa.OpCmp {
		return nil
	}
	if t, ok := asLinearTest(c.Loop, test); ok {
		return func(backEdges *ssa.Value) []*ssa.Value { return t.holdsThroughout(c.Loop, backEdges) }
	}
	if !loop.IsInvariant(c.Loop, test.Args[1]) {
		return nil
	}
	if p := alignmentPredicates(c, test); p != nil {
		return p
	}
	return offsetPredicates(c, test)
}

// linearTest is the test that a linear int is below, or on one side of, an invariant.
type linearTest struct {
	cond         ssa.Cond
	index, limit *ssa.Value
}

func asLinearTest(l *ssa.Loop, test *ssa.Value) (t linearTest, ok bool) {
	t = linearTest{test.Cond, test.Args[0], test.Args[1]}
	if !loop.IsInvariant(l, t.limit) {
		t = linearTest{t.cond.Swapped(), t.limit, t.index}
	}
	if t.index.Type != ssa.Int || t.cond.Outcomes().IsEquality() || !loop.IsInvariant(l, t.limit) {
		return t, false
	}
	return t, !loop.IsInvariant(l, t.index) && loop.IsLinear(l, t.index, loop.LinearDepth)
}

// holdsThroughout emits into the preheader the tests that t holds in the first iteration and in the last,
// and that its index has not wrapped between them. The last index is computed as a long.
func (t linearTest) holdsThroughout(l *ssa.Loop, backEdges *ssa.Value) []*ssa.Value {
	b := l.Preheader()
	widen := func(v *ssa.Value) *ssa.Value {
		if t.cond.IsUnsigned() {
			return b.AsUnsigned(v, ssa.Long)
		}
		return toLong(b, v)
	}
	first, stride := loop.Progression(l, b, t.index)
	start := widen(first)
	distance := b.Binary(ssa.OpMul, backEdges, toLong(b, stride))
	last := b.Binary(ssa.OpAdd, start, distance)
	tests := []*ssa.Value{b.Cmp(t.cond, first, t.limit), b.Cmp(t.cond, last, widen(t.limit))}
	if t.cond == ssa.Below || stride.Op == ssa.OpConst && loop.RunsInto(t.cond, stride.Aux) {
		return tests // the limit keeps the last index an int
	}
	wrapped := widen(b.Unary(ssa.OpConvert, ssa.Int, last))
	return append(tests, b.Cmp(ssa.Eq, last, wrapped))
}

// boundedBackEdgeCount returns how often the back edge is taken, as a long below 2^32, after placing the guards
// that make it so. It returns nil if it cannot.
func boundedBackEdgeCount(c loop.Counted, s *speculator) *ssa.Value {
	b := c.Preheader()
	ends := s.speculate(safeSpeculation, c.CannotWrap(b))
	if !ends {
		return nil
	}
	count := c.BackEdgeCount(b)
	if count.Type == ssa.Int {
		return b.Unary(ssa.OpZeroExtend, ssa.Long, count)
	}
	bounded := s.speculate(riskySpeculation, b.Cmp(ssa.BelowEq, count, b.Func.Long(math.MaxUint32)))
	if !bounded {
		return nil
	}
	return count
}
