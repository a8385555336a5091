package vector

import (
	"math"
	"math/bits"
	"slices"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// An integer's lanes may be narrower than its type if they hold all that it can be, or else all the bits that matter to its users.
// In the first case a wider lane is made by extending one, with its sign if the integer can be negative.

const allBits = 64

// findDemands finds what matters of each expression, and which reductions are scans.
func (g *loopBody) findDemands() bool {
	for _, s := range g.stores {
		g.demand(s.value, 8*int(s.kind.Size()))
		g.demand(s.when, allBits)
	}
	for _, test := range g.checks {
		g.demand(test, allBits)
	}
	for _, n := range g.nests {
		g.demand(n.again, allBits)
	}
	for _, c := range g.carries {
		switch t := c.contest; {
		case c.kind == recurrence:
			g.demand(c.phi.next, allBits)
		case t != nil && t.key == nil:
			g.demand(t.wins, allBits)
			fallthrough
		default:
			g.demand(c.term, allBits)
		}
	}
	for _, c := range g.carries {
		if c.kind != recurrence && c.phi.demand > 0 {
			next := c.phi.next
			if c.kind != reduction || !c.factor.is(1) || c.trim != nil || c.op == ssa.OpMul || next.op == ssa.OpPhi || next.carry != nil {
				return false
			}
			c.kind, next.carry = scan, c
			g.demand(next, allBits)
		}
		if (c.kind == recurrence || c.kind == scan) && len(g.nests) > 0 || c.trim != nil && g.mayStop {
			return false
		}
		g.narrowSum(c)
		if c.kind == reduction {
			g.demand(c.term, allBits)
		}
		if c.high != nil {
			g.demand(c.high, allBits)
		}
	}
	return true
}

// demand notes that the lowest n bits of e matter.
func (g *loopBody) demand(e *expr, n int) {
	n = min(n, e.t.Bits())
	if e.isInvariant() || n <= e.demand {
		return
	}
	e.demand = n
	if e.next != nil && e.carry == nil {
		g.demand(e.next, allBits)
	}
	k, isConstant := e.args[1].constant()
	for i, a := range e.operands() {
		switch {
		case !e.t.IsInteger() || !a.t.IsInteger() || e.test || e.motion == steady:
			g.demand(a, allBits)
		case e.op == ssa.OpAnd && isConstant && k > 0:
			g.demand(a, min(n, bits.Len64(uint64(k))))
		case e.op == ssa.OpNarrow:
			g.demand(a, min(n, 8*int(e.kind.Size())))
		case (e.op == ssa.OpShr || e.op == ssa.OpUshr) && isConstant:
			g.demand(a, n+e.shiftCount())
		case e.wraps() && (e.op != ssa.OpSelect || i > 0):
			g.demand(a, n)
		default:
			g.demand(a, allBits)
		}
	}
}

// shiftCount returns the count of a shift by a constant.
func (e *expr) shiftCount() int { return int(e.args[1].value.Aux) & (e.t.Bits() - 1) }

// wraps reports whether the low bits of an integer follow from the low bits of its arguments.
func (e *expr) wraps() bool {
	switch e.op {
	case ssa.OpAdd, ssa.OpSub, ssa.OpMul, ssa.OpNeg, ssa.OpAnd, ssa.OpOr, ssa.OpXor, ssa.OpSelect, ssa.OpNarrow, ssa.OpZeroExtend:
		return true
	case ssa.OpShl:
		return e.args[1].op == ssa.OpConst
	}
	return e.op == ssa.OpConvert && e.args[0].t.IsInteger()
}

// sizeFor returns the size of the smallest lanes that hold all of r.
func sizeFor(r ssa.Interval) int {
	for size := 1; size < 4; size *= 2 {
		if r.Within(laneInterval(integerLane(size, r))) {
			return size
		}
	}
	if r.Within(ssa.IntervalOf(ssa.Int)) {
		return 4
	}
	return 8
}

func sizeOfBits(n int) int { return 1 << bits.Len(uint(max(n, 1)-1)/8) }

// integerLane returns the lanes of a size for the integers in r. Only the narrow ones come without a sign.
func integerLane(size int, r ssa.Interval) layout.Kind {
	if r.Lo >= 0 {
		return [...]layout.Kind{1: layout.Boolean, 2: layout.Char, 4: layout.Int, 8: layout.Long}[size]
	}
	return signedLane(size)
}

func signedLane(size int) layout.Kind {
	return [...]layout.Kind{1: layout.Byte, 2: layout.Short, 4: layout.Int, 8: layout.Long}[size]
}

func laneInterval(k layout.Kind) ssa.Interval { return ssa.IntervalOfKind(k, ssa.TypeOf(k)) }

func (e *expr) lane(size int) layout.Kind {
	if e.t.IsFloat() {
		return e.t.Kind()
	}
	return integerLane(size, e.span)
}

// naturalSize returns the size of the lanes in which e is computed: those of its widest argument, unless it needs more.
// It is zero for what can be made in lanes of any size.
func (e *expr) naturalSize() int {
	if e.size == 0 && !e.isStraight() {
		e.size = e.findSize()
	}
	return e.size
}

func (e *expr) findSize() int {
	x, y := e.args[0], e.args[1]
	switch {
	case e.t.IsFloat(), e.carry != nil && e.carry.kind != recurrence:
		return e.fullSize()
	case e.op == ssa.OpPhi && e.carry != nil:
		return min(max(e.next.naturalSize(), sizeFor(e.span)), e.fullSize())
	case e.op == ssa.OpLoadElem && e.byLane:
		return e.fullSize()
	case e.op == ssa.OpLoadElem:
		return int(e.kind.Size())
	case e.op == ssa.OpBitCount:
		return x.fullSize()
	case e.op == ssa.OpPhi:
		return e.fullSize()
	}
	size := 1
	for _, a := range e.operands() {
		size = max(size, a.naturalSize())
	}
	_, byConstant := y.constant()
	switch {
	case e.op == ssa.OpCmp:
		if x.t.IsFloat() {
			return x.fullSize()
		}
		return min(max(size, sizeFor(e.comparedInterval())), x.fullSize())
	case e.test:
		return size
	case e.wraps():
		size = max(size, min(sizeFor(e.span), sizeOfBits(e.demand)))
		if e.op == ssa.OpMul {
			size = max(size, 2)
		}
	case (e.op == ssa.OpShr || e.op == ssa.OpUshr && x.span.Lo >= 0) && byConstant:
		size = max(size, min(sizeFor(x.span), sizeOfBits(e.demand+e.shiftCount())))
	case e.op == ssa.OpUshr && byConstant:
		size = max(size, sizeOfBits(e.demand+e.shiftCount()))
	case e.op == ssa.OpMin, e.op == ssa.OpMax:
		size = max(size, sizeFor(x.span.Union(y.span)))
	case e.op == ssa.OpAbs:
		size = max(size, sizeFor(x.span), sizeFor(e.span))
	case e.op == ssa.OpDiv:
		if _, _, ok := shortReciprocal(x.span, y.span); ok && size <= 2 {
			return 2
		}
		return 4
	default:
		return e.fullSize()
	}
	return min(size, e.fullSize())
}

// comparedInterval returns the values that the lanes of a comparison of integers must hold. A steady limit need not fit.
func (e *expr) comparedInterval() ssa.Interval {
	x, y := e.args[0], e.args[1]
	r := x.span.Union(y.span)
	switch {
	case e.cond.IsUnsigned() && r.Lo < 0:
		return ssa.IntervalOf(x.t)
	case y.motion == steady && y.op != ssa.OpConst && sizeFor(x.span) < 4:
		return x.span
	}
	return r
}

// shortReciprocal returns how the upper half of a product of 16 bits, shifted right, divides by a constant.
func shortReciprocal(x, divisor ssa.Interval) (factor int64, shift int, ok bool) {
	n := divisor.Lo
	if !divisor.IsOneValue() || n < 2 || n > math.MaxUint16 || !x.Within(laneInterval(layout.Char)) {
		return 0, 0, false
	}
	for shift := range 16 {
		scale := int64(1) << (16 + shift)
		factor = (scale + n - 1) / n
		if factor <= math.MaxUint16 && (factor*n-scale)*x.Hi < scale {
			return factor, shift, true
		}
	}
	return 0, 0, false
}

// isWhole reports whether e's lanes hold its whole value, and not only the bits that matter.
func (e *expr) isWhole() bool {
	return e.demand >= e.t.Bits() || slices.Contains([]ssa.Op{ssa.OpMin, ssa.OpMax, ssa.OpAbs, ssa.OpDiv, ssa.OpLoadElem, ssa.OpBitCount}, e.op)
}
