package vector

import (
	"math"

	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
	"github.com/moka/moka/tier2/vector/simd"
)

// A phi is a reduction by op if its next value can be written as phi*factor op term, where the term does not depend on
// it. Only sums of integers may have a factor other than 1. The form is found bottom-up, by giving each expr between
// the phi and its next value a term and a factor of its own:
//
//	sum                       factor 1    term 0
//	sum + a[i]                factor 1    term a[i]
//	p ? sum + a[i] : sum      factor 1    term p ? a[i] : 0
//	(h << 5) - h + a[i]       factor 31   term a[i]

// matchReduction makes c a reduction or an orderedSum, if it is one.
func matchReduction(g *graph, c *carried) bool {
	next, isFloat := c.phi.next, c.phi.typ.IsFloat()
	var truncation *expr
	if isTruncation(next) {
		truncation, next = next, next.args[0]
	}
	for _, op := range [...]ssa.Op{ssa.OpAdd, ssa.OpXor, ssa.OpMin, ssa.OpMax, ssa.OpAnd, ssa.OpOr, ssa.OpMul} {
		if isFloat && op != ssa.OpAdd && op != ssa.OpMin && op != ssa.OpMax {
			continue
		}
		if truncation != nil && op != ssa.OpAdd && op != ssa.OpXor {
			continue
		}
		const budget = 200
		matcher := reductionMatcher{exprs: g, phi: c.phi, op: op, budget: budget}
		form, ok := matcher.decompose(next)
		mayScale := op == ssa.OpAdd && !isFloat
		if !ok || !mayScale && !form.factor.isConst(1) || form.term.everDependsOn(c.phi) {
			continue
		}
		c.kind = reduction
		if isFloat && op == ssa.OpAdd {
			c.kind = orderedSum
		}
		c.op, c.truncation = op, truncation
		c.term, c.factor = form.term, form.factor
		return true
	}
	return false
}

// isTruncation reports whether e keeps only the lowest bits of its first operand, by a cast or by a mask.
func isTruncation(e *expr) bool {
	n, isConstant := e.args[1].constant()
	return e.op == ssa.OpNarrow || e.op == ssa.OpAnd && isConstant && n > 0 && isPowerOfTwo(n+1)
}

// linearForm stands for phi*factor op term.
type linearForm struct{ term, factor *expr }

// reductionMatcher finds the linear forms of exprs for one phi and one operation.
type reductionMatcher struct {
	exprs  *graph
	phi    *expr
	op     ssa.Op
	budget int // of visits, since it walks the graph as a tree
}

func (m *reductionMatcher) decompose(e *expr) (form linearForm, ok bool) {
	g, args := m.exprs, e.operands()
	m.budget--
	switch {
	case e == m.phi:
		return linearForm{g.identity(m.op, e.typ), g.number(integerType(e.typ), 1)}, true
	case !e.dependsOn(m.phi):
		return linearForm{e, g.number(integerType(e.typ), 0)}, true
	case m.budget < 0 || e.typ != m.phi.typ || len(args) < 2:
		return form, false
	}
	x, okX := m.decompose(args[len(args)-2])
	y, okY := m.decompose(args[len(args)-1])
	if !okX || !okY {
		return form, false
	}
	return m.combine(e, x, y)
}

// combine returns the form of e from those of its last two operands.
func (m *reductionMatcher) combine(e *expr, x, y linearForm) (form linearForm, ok bool) {
	g, isSum := m.exprs, m.op == ssa.OpAdd
	switch {
	case e.op == ssa.OpSelect:
		condition := e.args[0]
		form = linearForm{g.choose(condition, x.term, y.term), x.factor}
		return form, x.factor == y.factor && !condition.dependsOn(m.phi)
	case isSum && e.typ.IsFloat():
		return m.combineFloats(e, x, y)
	case e.op == m.op:
		form = linearForm{m.joinTerms(x.term, y.term), g.binary(ssa.OpAdd, x.factor, y.factor)}
		return form, isSum || x.factor.isConst(0) || y.factor.isConst(0)
	case isSum && e.op == ssa.OpSub:
		return linearForm{g.binary(e.op, x.term, y.term), g.binary(e.op, x.factor, y.factor)}, true
	case isSum && (e.op == ssa.OpMul || e.op == ssa.OpShl) && e.args[1].isInvariant():
		scale := e.args[1]
		return linearForm{g.binary(e.op, x.term, scale), g.binary(e.op, x.factor, scale)}, true
	}
	return form, false
}

// combineFloats accepts only a term that is added to the phi itself, since no two additions may change places.
func (m *reductionMatcher) combineFloats(e *expr, x, y linearForm) (form linearForm, ok bool) {
	switch {
	case e.op == ssa.OpSub && e.args[0] == m.phi:
		return linearForm{m.exprs.unary(ssa.OpNeg, e.typ, y.term), x.factor}, y.factor.isConst(0)
	case e.op == ssa.OpAdd && e.args[1] == m.phi:
		return linearForm{x.term, y.factor}, x.factor.isConst(0)
	case e.op == ssa.OpAdd && e.args[0] == m.phi:
		return linearForm{y.term, x.factor}, y.factor.isConst(0)
	}
	return form, false
}

func (m *reductionMatcher) joinTerms(x, y *expr) *expr {
	switch m.exprs.identity(m.op, m.phi.typ) {
	case x:
		return y
	case y:
		return x
	}
	return m.exprs.binary(m.op, x, y)
}

// identity returns the constant that op leaves every value of type t alone with.
func (g *graph) identity(op ssa.Op, t ssa.Type) *expr {
	if t.IsInteger() {
		return g.number(t, identityWithin(op, ssa.IntervalOf(t)))
	}
	x := math.Copysign(0, -1) // adding 0.0 would turn -0.0 into 0.0
	switch op {
	case ssa.OpMin:
		x = math.Inf(1)
	case ssa.OpMax:
		x = math.Inf(-1)
	}
	return g.convert(t, g.invariant(g.f.Double(x)))
}

// identityWithin returns the integer that op leaves those in r alone with.
func identityWithin(op ssa.Op, r ssa.Interval) int64 {
	switch op {
	case ssa.OpMul:
		return 1
	case ssa.OpAnd:
		return -1
	case ssa.OpMin:
		return r.Hi
	case ssa.OpMax:
		return r.Lo
	}
	return 0
}

// highTermShift is how many low bits carried.highTerm leaves out.
const highTermShift = 16

// splitLongSum lets lanes of ints compute a long sum of terms that fit ints. A vector loop hands its result over after
// at most loop.Strip iterations. If an int could overflow by then, a second sum adds up the terms' upper halves, and
// the two together give the long.
func splitLongSum(g *graph, c *carried) {
	r := c.term.interval
	if c.op != ssa.OpAdd || c.isPolynomial() || c.phi.typ != ssa.Long || simd.SizeFor(r) > 4 {
		return
	}
	c.term = g.convert(ssa.Int, c.term)
	if r.Lo*loop.Strip < math.MinInt32 || r.Hi*loop.Strip > math.MaxInt32 {
		c.highTerm = g.binary(ssa.OpShr, c.term, g.int(highTermShift))
	}
}
