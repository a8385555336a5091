package vector

import (
	"math"
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

// An index that is clamped or wraps around at the edges of an array is linear between them:
//
//	a[Math.max(i-1, 0)]   is a[i-1]   while i-1 >= 0
//	a[(i+1) % n]          is a[i+1]   while 0 <= i+1 < n
//
// The analysis takes the linear index, and adds the assumptions to the loop's bounds. The vector loops thus keep to
// that stretch. If the bounds fail at first, the scalar loop does an iteration and tries again: see edgeRetry.

// edgeIterations is how many iterations may lie before the stretch.
const edgeIterations = 4

// linearBetweenEdges returns the linear index that equals the given one within some bounds, and requires those.
// It returns nil if there is none, or if the index is linear as it is.
func linearBetweenEdges(g *graph, index *expr) *expr {
	l := linearizer{exprs: g}
	straight := l.linearize(index)
	if straight == nil || straight.variation != linear || straight.mayWrap {
		return nil
	}
	if len(l.assumptions) == 0 || slices.Contains(l.assumptions, nil) {
		return nil
	}
	for _, bound := range l.assumptions {
		g.require(bound)
	}
	return straight
}

// linearizer takes the clamping and the wrapping out of one index.
type linearizer struct {
	exprs *graph
	// assumptions are the bounds within which that is right. nil stands for a test that cannot be a bound.
	assumptions []*expr
}

// linearize returns what e is between the edges, or nil.
func (l *linearizer) linearize(e *expr) *expr {
	if e.isAffine() {
		return e
	}
	g, args := l.exprs, e.operands()
	if len(args) < 2 || e.typ != ssa.Int || e.op == ssa.OpLoadElem {
		return nil
	}
	x := l.linearize(args[len(args)-2])
	y := l.linearize(args[len(args)-1])
	if x == nil || y == nil {
		return nil
	}
	switch e.op {
	case ssa.OpAdd, ssa.OpSub, ssa.OpMul, ssa.OpShl:
		return g.binary(e.op, x, y)
	case ssa.OpMin:
		l.assume(g.compare(ssa.Le, x, y))
		return x
	case ssa.OpMax:
		l.assume(g.compare(ssa.Ge, x, y))
		return x
	case ssa.OpSelect:
		if x.isUniform() {
			l.assume(g.not(args[0]))
			return y
		}
		if y.isUniform() {
			l.assume(args[0])
			return x
		}
	case ssa.OpDiv: // a remainder has become x - x/y*y
		if x.variation == linear && x.isPredictable() && y.isInvariant() && y.op != ssa.OpConst {
			return l.quotient(x, y)
		}
	}
	return nil
}

// quotient returns the invariant that x/n is after the first few iterations, and assumes that it stays so.
func (l *linearizer) quotient(x, n *expr) *expr {
	g := l.exprs
	divisor := g.binary(ssa.OpMax, n, g.int(1))
	later := g.binary(ssa.OpAdd, g.inFirstIteration(x), g.int(edgeIterations*x.stride))
	dividend := g.binary(ssa.OpMax, later, g.int(0))
	quotient := g.invariant(g.loop.Preheader().Binary(ssa.OpDiv, dividend.value, divisor.value))
	remainder := g.binary(ssa.OpSub, x, g.binary(ssa.OpMul, quotient, n))

	l.assumptions = append(l.assumptions, g.compare(ssa.Gt, n, g.int(0)))
	l.assume(g.compare(ssa.Ge, x, g.int(0)))
	l.assumptions = append(l.assumptions, g.compare(ssa.Below, remainder, n))
	return quotient
}

func (l *linearizer) assume(test *expr) {
	l.assumptions = append(l.assumptions, asRangeCheck(l.exprs, test))
}

// asRangeCheck writes a comparison of a predictable int with an invariant as a range check, or returns nil.
func asRangeCheck(g *graph, test *expr) *expr {
	x, limit := test.args[0], test.args[1]
	if test.op != ssa.OpCmp || x.typ != ssa.Int || !x.isPredictable() || !limit.isInvariant() {
		return nil
	}
	limitPlus := func(n int64) *expr { return g.binary(ssa.OpAdd, limit, g.int(n)) }
	// x must lie in [from, to), which may wrap around. A range of all ints comes out empty, which is safe.
	from, to := g.int(math.MinInt32), g.int(math.MinInt32)
	switch test.cond {
	case ssa.Lt, ssa.Le:
		to = limitPlus(1 - test.cond.Gap())
	case ssa.Gt, ssa.Ge:
		from = limitPlus(test.cond.Gap())
	case ssa.Ne:
		from, to = limitPlus(1), limit
	default:
		return nil
	}
	return g.compare(ssa.Below, g.binary(ssa.OpSub, x, from), g.binary(ssa.OpSub, to, from))
}
