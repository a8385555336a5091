package vector

import (
	"math/bits"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
	"github.com/moka/moka/tier2/vector/simd"
)

// The constructors in this file fold what if-conversion leaves behind, such as "p and true", and rewrite operations
// that vectors lack into those that they have: x % n becomes x - x/n*n, and a rotation two shifts.
//
// The invariants, which the pattern matchers of the analysis rely on:
//   - If just one operand of a comparison or of a commutative operation is uniform, it is the second.
//   - There is no operation for "not". It is pushed down to the comparisons, so that not(not(p)) is p itself.

func (g *graph) unary(op ssa.Op, t ssa.Type, x *expr) *expr {
	return g.simplify(operation{op: op, typ: t, args: [3]*expr{x}})
}

func (g *graph) binary(op ssa.Op, x, y *expr) *expr {
	return g.simplify(operation{op: op, typ: x.typ, args: [3]*expr{x, y}})
}

// simplify returns an expr with the result of any operation.
func (g *graph) simplify(o operation) *expr {
	if o.op.Commutes() && o.args[0].isUniform() && !o.args[1].isUniform() {
		o.args[0], o.args[1] = o.args[1], o.args[0]
	}
	switch x, y := o.args[0], o.args[1]; {
	case o.op == ssa.OpSelect:
		return g.choose(x, y, o.args[2])
	case o.op == ssa.OpCmp:
		return g.compare(o.cond, x, y)
	case o.op == ssa.OpConvert:
		return g.convert(o.typ, x)
	case o.op == ssa.OpNarrow:
		return g.truncate(o.kind, x)
	case o.typ.IsInteger():
		if e := g.simplifyInteger(o); e != nil {
			return e
		}
	}
	return g.intern(o)
}

// simplifyInteger returns nil if no rule applies.
func (g *graph) simplifyInteger(o operation) *expr {
	op, x, y := o.op, o.args[0], o.args[1]
	n, isConstant := y.constant()
	byZero := isConstant && n == 0
	switch {
	case byZero && (op == ssa.OpAdd || op == ssa.OpSub || op == ssa.OpOr || op == ssa.OpXor):
		return x
	case op == ssa.OpAdd && x.isConst(0):
		return y
	case byZero && (op == ssa.OpAnd || op == ssa.OpMul):
		return y
	case isBitwise(op) && x.isPredicate && y.isPredicate:
		return g.logic(op, x, y)
	case op == ssa.OpMul && isConstant && x.variation == varying && simd.SizeFor(x.interval) > 4 && o.typ == ssa.Long:
		return g.multiplyByShifting(x, n)
	case op == ssa.OpRotateRight:
		low := g.binary(ssa.OpUshr, x, y)
		return g.binary(ssa.OpOr, low, g.binary(ssa.OpShl, x, g.unary(ssa.OpNeg, ssa.Int, y)))
	case op == ssa.OpDiv && isConstant && n > 1 && isPowerOfTwo(n):
		return g.divideByShifting(x, n)
	case op == ssa.OpRem && !(x.isUniform() && y.isUniform()):
		rest := g.binary(ssa.OpSub, x, g.binary(ssa.OpMul, g.binary(ssa.OpDiv, x, y), y))
		if isConstant && n != 0 {
			rest.interval = rest.interval.Intersect(ssa.BinaryInterval(ssa.OpRem, o.typ, x.interval, y.interval))
		}
		return rest
	case op == ssa.OpAbs && x.interval.Lo >= 0:
		return x
	case op == ssa.OpAbs && x.op == ssa.OpSub:
		return g.narrowDistance(x.args[0], x.args[1])
	}
	return nil
}

// isPowerOfTwo takes n to have no sign and not to be zero.
func isPowerOfTwo(n int64) bool { return n&(n-1) == 0 }

// multiplyByShifting returns x*n if n is next to a power of two, and else nil. Lanes of longs have no quick product.
func (g *graph) multiplyByShifting(x *expr, n int64) *expr {
	length := int64(bits.Len64(uint64(n)))
	switch {
	case n <= 2:
		return nil
	case isPowerOfTwo(n + 1):
		return g.binary(ssa.OpSub, g.binary(ssa.OpShl, x, g.int(length)), x)
	case isPowerOfTwo(n - 1):
		return g.binary(ssa.OpAdd, g.binary(ssa.OpShl, x, g.int(length-1)), x)
	}
	return nil
}

// divideByShifting returns x/n for a power of two.
func (g *graph) divideByShifting(x *expr, n int64) *expr {
	if x.interval.Lo < 0 { // round towards zero
		sign := g.binary(ssa.OpShr, x, g.int(int64(x.typ.Bits()-1)))
		x = g.binary(ssa.OpAdd, x, g.binary(ssa.OpAnd, sign, g.number(x.typ, n-1)))
	}
	return g.binary(ssa.OpShr, x, g.int(int64(bits.TrailingZeros64(uint64(n)))))
}

// narrowDistance returns |x - y| of bytes or shorts in a form that needs no wider lanes than they do, and else nil.
func (g *graph) narrowDistance(x, y *expr) *expr {
	if simd.SizeFor(x.interval.Union(y.interval)) >= 4 {
		return nil
	}
	distance := g.binary(ssa.OpSub, g.binary(ssa.OpMax, x, y), g.binary(ssa.OpMin, x, y))
	distance.interval.Lo = max(distance.interval.Lo, 0)
	return distance
}

// truncate returns x as an array of kind k gives it back.
func (g *graph) truncate(k layout.Kind, x *expr) *expr {
	if k.Widened() == k || x.interval.Within(ssa.IntervalOfKind(k, ssa.Int)) {
		return x
	}
	return g.intern(operation{op: ssa.OpNarrow, typ: ssa.Int, kind: k, args: [3]*expr{x}})
}

// convert is Java's cast.
func (g *graph) convert(to ssa.Type, x *expr) *expr {
	widens := x.op == ssa.OpConvert && x.typ == ssa.Long || x.op == ssa.OpZeroExtend
	switch {
	case x.typ == to:
		return x
	case to == ssa.Int && widens && x.args[0].typ == ssa.Int:
		return x.args[0]
	case to == ssa.Long && x.typ == ssa.Float:
		x = g.convert(ssa.Double, x)
	}
	e := g.intern(operation{op: ssa.OpConvert, typ: to, args: [3]*expr{x}})
	if to == ssa.Long && x.typ == ssa.Double && !g.unit.ConvertsAnyDouble() && !e.isUniform() {
		magnitude := g.unary(ssa.OpAbs, ssa.Double, x)
		g.requireFor(e, g.compare(ssa.Lt, magnitude, g.invariant(g.f.Double(simd.WholeDoubles))))
	}
	return e
}

func (g *graph) compare(c ssa.Cond, x, y *expr) *expr {
	if x.isUniform() && !y.isUniform() {
		c, x, y = c.Swapped(), y, x
	}
	switch {
	case x.isPredicate && y.isConst(0) && c == ssa.Ne:
		return x
	case x.isPredicate && y.isConst(0) && c == ssa.Eq && !x.isInvariant():
		return g.not(x)
	}
	return g.intern(operation{op: ssa.OpCmp, typ: ssa.Int, cond: c, args: [3]*expr{x, y}})
}

// isNonZero returns the predicate of an int that a branch, a guard or a select tests.
func (g *graph) isNonZero(x *expr) *expr { return g.compare(ssa.Ne, x, g.never) }

func (g *graph) not(p *expr) *expr {
	x, y := p.args[0], p.args[1]
	switch p.op {
	case ssa.OpCmp:
		return g.compare(p.cond.Negated(x.typ), x, y)
	case ssa.OpAnd:
		return g.or(g.not(x), g.not(y))
	case ssa.OpOr:
		return g.and(g.not(x), g.not(y))
	case ssa.OpXor:
		return g.logic(ssa.OpXor, g.not(x), y)
	}
	return g.compare(ssa.Eq, p, g.never)
}

func (g *graph) and(p, q *expr) *expr { return g.logic(ssa.OpAnd, p, q) }
func (g *graph) or(p, q *expr) *expr  { return g.logic(ssa.OpOr, p, q) }

// logic is OpAnd, OpOr or OpXor of predicates.
func (g *graph) logic(op ssa.Op, p, q *expr) *expr {
	if p.op == ssa.OpConst {
		p, q = q, p
	}
	switch {
	case q == g.always && op == ssa.OpXor:
		return g.not(p)
	case q == g.always && op == ssa.OpOr, q == g.never && op == ssa.OpAnd:
		return q
	case q.op == ssa.OpConst, p == q && op != ssa.OpXor:
		return p
	}
	return g.intern(operation{op: op, typ: ssa.Int, args: [3]*expr{p, q}})
}

// choose returns x where cond is not zero, and else y.
func (g *graph) choose(cond, x, y *expr) *expr {
	cond = g.isNonZero(cond)
	switch {
	case x == y, cond == g.always:
		return x
	case cond == g.never:
		return y
	case x.isPredicate && y.isPredicate:
		return g.or(g.and(cond, x), g.and(g.not(cond), y))
	case x.typ == ssa.Long && x.isConst(1) && y.isConst(0):
		return g.convert(ssa.Long, cond)
	}
	if op, ok := asMinOrMax(cond, x, y); ok {
		return g.binary(op, x, y)
	}
	return g.intern(operation{op: ssa.OpSelect, typ: x.typ, args: [3]*expr{cond, x, y}})
}

// asMinOrMax matches x < y ? x : y and its like, for integers.
func asMinOrMax(cond, x, y *expr) (ssa.Op, bool) {
	if cond.op != ssa.OpCmp || !x.typ.IsInteger() || cond.cond.IsUnsigned() || !isOrdering(cond.cond) {
		return 0, false
	}
	switch a, b := cond.args[0], cond.args[1]; {
	case a == x && b == y:
		return extremumOf(cond.cond), true
	case a == y && b == x:
		return extremumOf(cond.cond.Swapped()), true
	}
	return 0, false
}

// isOrdering reports whether a relation of integers is one of <, <=, > and >=.
func isOrdering(c ssa.Cond) bool { return c.Outcomes() != ssa.Eq && c.Outcomes() != ssa.Ne }

// extremumOf returns the operation that gives x if the ordering "x c y" holds, and else y.
func extremumOf(c ssa.Cond) ssa.Op {
	if c&ssa.Less != 0 {
		return ssa.OpMin
	}
	return ssa.OpMax
}
