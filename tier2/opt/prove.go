package opt

import "github.com/moka/moka/tier2/ssa"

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
	if k.interval(x) == ssa.Exactly(0) {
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

func (k *knowledge) proves(c ssa.Cond, x, y *ssa.Value) bool {
	for r := range k.relationsOf(x) {
		sameOrder := r.cond.IsUnsigned() == c.IsUnsigned() || r.cond == ssa.Eq || c == ssa.Ne
		if r.other == y && sameOrder && r.cond.Outcomes()&^c == 0 {
			return true
		}
	}
	if c.Outcomes() == ssa.Gt || c.Outcomes() == ssa.Ge {
		c, x, y = c.Swapped(), y, x
	}
	rx, ry := k.interval(x), k.interval(y)
	switch {
	case c == ssa.Eq:
		return x == y || rx.IsOneValue() && rx == ry
	case x.Type == ssa.Ref:
		return y.IsNull() && k.facts(x).NonNull || x != y && x.Op == ssa.OpObjectConst && y.Op == ssa.OpObjectConst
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

func (k *knowledge) isNonNegative(v *ssa.Value) bool {
	if k.interval(v).Lo >= 0 {
		return true
	}
	// A difference is not negative if its operands are in order, and it cannot overflow.
	return v.Op == ssa.OpSub && k.interval(v.Args[1]).Lo >= 0 && k.proves(ssa.Le, v.Args[1], v.Args[0])
}

// atMost tries to prove that x <= y+slack, as mathematical integers. It follows upper bounds of x and lower bounds of y.
func (k *knowledge) atMost(x, y *ssa.Value, slack int64) bool {
	if x == y {
		return slack >= 0
	}
	all := ssa.IntervalOf(ssa.Long)
	if bound := ssa.SaturatedSum(k.interval(y).Lo, slack); k.interval(x).Hi <= bound && bound != all.Lo {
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
	if k.boundedByOperands(x, y, slack) {
		return true
	}
	if n, ok := smallOffset(y); ok && (n < 0 || k.interval(y.Args[0]).Hi <= ssa.IntervalOf(y.Type).Hi-n) && k.atMost(x, y.Args[0], slack+n) {
		return true
	}
	for r := range k.relationsOf(x) {
		if isUpperBound(r.cond) && k.fuel > 0 && k.atMost(r.other, y, slack+r.cond.Gap()) {
			return true
		}
	}
	return false
}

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
