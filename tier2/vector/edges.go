package vector

import (
	"math"
	"slices"

	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// An index that is clamped or wrapped round at the edges of an array is linear between them. The vector loops
// keep to that stretch, and the counted loop first does the few rounds before it.

// edgeRounds is how many rounds may lie before the stretch.
const edgeRounds = 4

// straightened returns the linear index that equals one within bounds, which it adds; or else the index as it is.
func (g *loopBody) straightened(index *expr) *expr {
	var bounds []*expr
	straight := g.between(index, &bounds)
	if straight == nil || straight.motion != linear || !straight.isStraight() || len(bounds) == 0 || slices.Contains(bounds, nil) {
		return index
	}
	for _, bound := range bounds {
		g.check(bound)
	}
	g.hasEdges = true
	return straight
}

// between returns what e is between the edges, or nil.
func (g *loopBody) between(e *expr, bounds *[]*expr) *expr {
	if e.isStraight() {
		return e
	}
	args := e.operands()
	if len(args) < 2 || e.t != ssa.Int || e.op == ssa.OpLoadElem {
		return nil
	}
	x, y := g.between(args[len(args)-2], bounds), g.between(args[len(args)-1], bounds)
	if x == nil || y == nil {
		return nil
	}
	switch assume := func(test *expr) { *bounds = append(*bounds, g.asBound(test)) }; e.op {
	case ssa.OpAdd, ssa.OpSub, ssa.OpMul, ssa.OpShl:
		return g.binary(e.op, x, y)
	case ssa.OpMin:
		assume(g.compare(ssa.Le, x, y))
		return x
	case ssa.OpMax:
		assume(g.compare(ssa.Ge, x, y))
		return x
	case ssa.OpSelect:
		if x.motion == steady {
			assume(g.not(args[0]))
			return y
		}
		assume(args[0])
		if y.motion == steady {
			return x
		}
	case ssa.OpDiv: // the quotient of a remainder
		if y.isInvariant() && y.op != ssa.OpConst && x.motion == linear && x.isStraight() && !x.hidden {
			return g.quotientBetween(x, y, bounds)
		}
	}
	return nil
}

// quotientBetween returns what x/n is after the first few rounds.
func (g *loopBody) quotientBetween(x, n *expr, bounds *[]*expr) *expr {
	b, positive := g.Preheader(), g.binary(ssa.OpMax, n, g.always)
	later := g.binary(ssa.OpMax, g.binary(ssa.OpAdd, g.atStart(x), g.number(ssa.Int, edgeRounds*x.stride)), g.never)
	quotient := g.invariant(b.Binary(ssa.OpDiv, later.value, positive.value))
	rest := g.binary(ssa.OpSub, x, g.binary(ssa.OpMul, quotient, n))
	*bounds = append(*bounds, g.compare(ssa.Gt, n, g.never), g.asBound(g.compare(ssa.Ge, x, g.never)), g.compare(ssa.Below, rest, n))
	return quotient
}

// asBound writes a comparison of a linear int with an invariant as a range check, or returns nil.
func (g *loopBody) asBound(test *expr) *expr {
	x, limit := test.args[0], test.args[1]
	if test.op != ssa.OpCmp || x.t != ssa.Int || !x.isStraight() || x.hidden || !limit.isInvariant() {
		return nil
	}
	plus := func(e *expr, n int64) *expr { return g.binary(ssa.OpAdd, e, g.number(ssa.Int, n)) }
	least := g.number(ssa.Int, math.MinInt32)
	from, to := least, least // the range, which may wrap round; one that would be all ints is empty, which is safe
	switch test.cond {
	case ssa.Lt, ssa.Le:
		to = plus(limit, 1-test.cond.Gap())
	case ssa.Gt, ssa.Ge:
		from = plus(limit, test.cond.Gap())
	case ssa.Ne:
		from, to = plus(limit, 1), limit
	default:
		return nil
	}
	return g.compare(ssa.Below, g.binary(ssa.OpSub, x, from), g.binary(ssa.OpSub, to, from))
}

// retryAtEdges puts a new block in front of the loop, for the counted loop to go back to after each of its first few rounds.
// The result leads it there, given the number of further tries.
func (g *loopBody) retryAtEdges() (tries *ssa.Value, finish func(tries *ssa.Value)) {
	outer := g.Preheader().SplitEdge(0)
	for _, phi := range g.Header.Phis {
		phi.Args[ssa.EntryEdge] = outer.NewPhi(phi.Type, phi.Args[ssa.EntryEdge])
	}
	tries = outer.NewPhi(ssa.Int, g.f.Int(edgeRounds))
	return tries, func(left *ssa.Value) {
		const seldom = 0.1
		next, latch, back := loop.PhiInputs(g.Loop, ssa.BackEdge), g.Latch(), g.f.NewBlock()
		onward := latch.SplitEdge(0)
		latch.Detach()
		latch.If(left, back, onward, seldom)
		back.GotoWith(outer, append(next, back.BinaryConst(ssa.OpSub, left, 1)))
	}
}
