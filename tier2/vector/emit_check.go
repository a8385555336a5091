package vector

import (
	"github.com/moka/moka/tier2/ssa"
	"github.com/moka/moka/tier2/vector/simd"
)

// checker emits the checks of a vector loop, each in the cheapest way that covers all its iterations:
//
//	n != 0         uniform                one scalar branch
//	i + 5 < n      linear                 one for the last iteration, and one that the sum has not wrapped around
//	m[i] != null   scalarized             one for each iteration
//	a[i] != key    varying                a mask, which shares one branch with the other masks of its scope
type checker struct {
	geometry
	exprs   *graph
	scopes  *scopes
	scalars *scalarizer
	masks   *masker
	done    map[*expr]bool
}

// ensure takes the side exit unless a test holds in all iterations. One on vectors waits for exitIfAnyFailed.
func (c *checker) ensure(test *expr) {
	if c.done[test] || c.exprs.isBound(test) {
		return
	}
	c.done[test] = true
	in := c.scopes.of(test.loop)
	switch x, y := test.args[0], test.args[1]; {
	case test.isUniform():
		c.scopes.exitUnless(in, c.scalars.first(test))
	case test.op == ssa.OpCmp && x.variation == linear && y.isUniform() && isOrdering(test.cond):
		c.ensureAtNearerEnd(in, test)
	case test.scalarized:
		c.scalars.worksLaneByLane = true
		for iteration := range c.width {
			c.scopes.exitUnless(in, c.scalars.at(test, iteration))
		}
	default:
		in.failed = in.Or(in.failed, c.masks.whereFalse(in.Builder, test))
	}
}

// ensurePreconditions makes the checks that must come before e.
func (c *checker) ensurePreconditions(e *expr) {
	for _, test := range e.preconditions {
		c.ensure(test)
	}
}

// exitIfAnyFailed takes the side exit if a lane has failed one of a scope's checks on vectors.
func (c *checker) exitIfAnyFailed(in *scope) {
	if in.failed.Bits == nil {
		return
	}
	c.scopes.exitUnless(in, in.Block.Not(in.AnyLane(in.failed)))
	in.failed = simd.Mask{}
}

// ensureAtNearerEnd compares a linear value with a limit only in the first or the last iteration.
func (c *checker) ensureAtNearerEnd(in *scope, test *expr) {
	x, limit := test.args[0], test.args[1]
	c.ensureNoWrap(in, x, test.cond&ssa.Unsigned)
	nearer := 0
	if rises, limitIsAbove := x.stride > 0, test.cond&ssa.Less != 0; rises == limitIsAbove {
		nearer = c.width - 1
	}
	end := c.scalars.at(x, nearer)
	bound := c.scalars.first(limit)
	c.scopes.exitUnless(in, in.Block.Cmp(test.cond, end, bound))
}

// ensureNoWrap takes the side exit unless the lanes of a linear value are in order, with or without a sign.
func (c *checker) ensureNoWrap(in *scope, e *expr, sign ssa.Cond) {
	low, high := c.scalars.first(e), c.scalars.at(e, c.width-1)
	if e.stride < 0 {
		low, high = high, low
	}
	c.scopes.exitUnless(in, in.Block.Cmp(ssa.Lt|sign, low, high))
	c.ensureAffine(in, e)
}

// ensureAffine is ensureNoWrap for each int from which a linear long is made.
func (c *checker) ensureAffine(in *scope, e *expr) {
	switch {
	case !e.mayWrap || e.isUniform():
	case e.op == ssa.OpZeroExtend:
		c.ensureNoWrap(in, e.args[0], ssa.Unsigned)
	case e.op == ssa.OpConvert && e.typ == ssa.Long:
		c.ensureNoWrap(in, e.args[0], simd.Signed)
	default:
		for _, a := range e.operands() {
			c.ensureAffine(in, a)
		}
	}
}
