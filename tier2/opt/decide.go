package opt

import (
	"math"

	"github.com/moka/moka/tier2/ssa"
)

// Deciding a test from knowledge. An inequality that the intervals leave open is searched for on demand, along the
// known relations and the definitions of its operands, in the manner of the ABCD algorithm for range checks:
//
//	i < n  and  n = min(a.length, m)   give   i < a.length
//
// All answers are conservative: "unknown" is always allowed.

// decide tells, if it can, whether cond is other than zero here.
func (k *knowledge) decide(cond *ssa.Value) (holds, known bool) {
	switch r := k.interval(cond); {
	case r.Lo > 0 || r.Hi < 0:
		return true, true
	case r.IsOneValue():
		return false, true
	case cond.Op == ssa.OpCmp:
		return k.compare(cond.Cond, cond.Args[0], cond.Args[1])
	case cond.Op == ssa.OpInstanceOf:
		return k.isInstance(cond.Args[0], cond)
	}
	return false, false
}

// isInstance tells, if it can, whether x passes the test of an OpInstanceOf.
func (k *knowledge) isInstance(x, test *ssa.Value) (holds, known bool) {
	nullPasses, facts := test.Flags&ssa.NullPasses != 0, k.facts(x)
	if k.belief(x).isNull() {
		return nullPasses, true
	}
	is, known := facts.IsInstance(test.Class)
	return is, known && (facts.NonNull || is == nullPasses)
}

// compare tells, if it can, whether x stands in relation c to y.
func (k *knowledge) compare(c ssa.Cond, x, y *ssa.Value) (holds, known bool) {
	if x.Type.IsFloat() {
		return false, false
	}
	if k.proves(c, x, y) {
		return true, true
	}
	return false, k.proves(c.Negated(x.Type), x, y)
}

// proofSteps bounds the search for one proof.
const proofSteps = 20

// proves reports whether x is known to stand in relation c to y. Neither is a float.
func (k *knowledge) proves(c ssa.Cond, x, y *ssa.Value) bool {
	for r := range k.relationsOf(x) {
		if r.other == y && implies(r.cond, c) {
			return true
		}
	}
	c, x, y = lesserFirst(c, x, y)
	rx, ry := k.interval(x), k.interval(y)
	switch {
	case c == ssa.Eq:
		return x == y || rx.IsOneValue() && rx == ry
	case x.Type == ssa.Ref: // so c is Ne
		differentConstants := x != y && x.Op == ssa.OpObjectConst && y.Op == ssa.OpObjectConst
		return differentConstants || y.IsNull() && k.facts(x).NonNull
	case c == ssa.Ne && x.Op == ssa.OpClassOf && y.Op == ssa.OpClassConst:
		return !k.facts(x.Args[0]).MayHaveClass(y.Class)
	case c == ssa.Ne:
		return rx.Hi < ry.Lo || ry.Hi < rx.Lo
	case c.IsUnsigned() && !k.isNonNegative(x):
		return false
	}
	k.fuel = proofSteps
	return k.atMost(x, y, -c.Gap())
}

// implies reports whether two values in relation known also stand in relation c.
func implies(known, c ssa.Cond) bool {
	signIsNoMatter := known.IsUnsigned() == c.IsUnsigned() || known == ssa.Eq || c == ssa.Ne
	return signIsNoMatter && known.Outcomes()&^c == 0
}

func (k *knowledge) isNonNegative(v *ssa.Value) bool {
	if k.interval(v).Lo >= 0 {
		return true
	}
	// A difference is not negative if its operands are in order, and it cannot overflow.
	return v.Op == ssa.OpSub && k.interval(v.Args[1]).Lo >= 0 && k.proves(ssa.Le, v.Args[1], v.Args[0])
}

// atMost tries to prove that x <= y+slack, as mathematical integers.
// It follows upper bounds of x and lower bounds of y.
func (k *knowledge) atMost(x, y *ssa.Value, slack int64) bool {
	if x == y {
		return slack >= 0
	}
	least := ssa.SaturatedSum(k.interval(y).Lo, slack)
	if k.interval(x).Hi <= least && least != math.MinInt64 {
		return true
	}
	k.fuel--
	if k.fuel < 0 || x.Op == ssa.OpConst && y.Op == ssa.OpConst {
		return false
	}
	for r := range k.relationsOf(x) {
		if r.other == y && isUpperBound(r.cond) && slack+r.cond.Gap() >= 0 {
			return true
		}
	}
	if k.boundedByOperands(x, y, slack) || k.boundedByBase(x, y, slack) {
		return true
	}
	// By transitivity: x is at most something that is at most y.
	for r := range k.relationsOf(x) {
		if isUpperBound(r.cond) && k.fuel > 0 && k.atMost(r.other, y, slack+r.cond.Gap()) {
			return true
		}
	}
	return false
}

// boundedByBase is atMost for a y that is a base plus a constant. A sum that wraps downwards only gets greater.
func (k *knowledge) boundedByBase(x, y *ssa.Value, slack int64) bool {
	n, ok := smallOffset(y)
	if !ok {
		return false
	}
	base := y.Args[0]
	mayWrapUpwards := n >= 0 && k.interval(base).Hi > ssa.IntervalOf(y.Type).Hi-n
	return !mayWrapUpwards && k.atMost(x, base, slack+n)
}

// isUpperBound reports whether c is the signed Lt, Le or Eq.
func isUpperBound(c ssa.Cond) bool { return c&(ssa.Greater|ssa.Unsigned) == 0 }

// smallOffset returns n if v is something plus the constant n, and sums of a few such cannot overflow.
func smallOffset(v *ssa.Value) (int64, bool) {
	n, ok := v.ConstOperand(ssa.OpAdd)
	return n, ok && n == int64(int32(n))
}

// boundedByOperands is atMost by way of how x is computed.
func (k *knowledge) boundedByOperands(x, y *ssa.Value, slack int64) bool {
	if len(x.Args) != 2 || x.Op == ssa.OpPhi {
		return false
	}
	a, b := x.Args[0], x.Args[1]
	ra, rb := k.interval(a), k.interval(b)
	switch x.Op {
	case ssa.OpAdd:
		// A sum that wraps upwards only gets smaller.
		n, ok := smallOffset(x)
		return ok && (n > 0 || ra.Lo >= ssa.IntervalOf(x.Type).Lo-n) && k.atMost(a, y, slack-n)
	case ssa.OpSub:
		return ra.Lo >= -1 && rb.Lo >= 0 && k.atMost(a, y, slack+min(rb.Lo, 1))
	case ssa.OpMin:
		return k.atMost(a, y, slack) || k.atMost(b, y, slack)
	case ssa.OpMax:
		return k.atMost(a, y, slack) && k.atMost(b, y, slack)
	case ssa.OpAnd:
		return ra.Lo >= 0 && k.atMost(a, y, slack) || rb.Lo >= 0 && k.atMost(b, y, slack)
	case ssa.OpShr, ssa.OpUshr:
		return ra.Lo >= 0 && k.atMost(a, y, slack)
	case ssa.OpDiv:
		return ra.Lo >= 0 && rb.Lo >= 0 && k.atMost(a, y, slack)
	case ssa.OpRem, ssa.OpURem:
		return rb.Lo >= 0 && k.atMost(b, y, slack+1)
	}
	return false
}
