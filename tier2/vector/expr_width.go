package vector

import (
	"math/bits"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
	"github.com/moka/moka/tier2/vector/simd"
)

// Java computes with ints, but bytes in narrow lanes go four times as fast. An integer's lanes may be narrower than
// its type for either of two reasons:
//   - They hold all of its interval. A wider lane is then made by extending one, with its sign if it can be negative.
//   - They hold all the bits that its users demand. The higher bits of a wider lane are then arbitrary.
//
// Intervals flow forwards from the loads, and demanded bits backwards from the stores. In
//
//	c[i] = (byte) (((a[i] & 255) + (b[i] & 255)) >> 1)
//
// the store demands 8 bits of the shift, which demands 9 of the sum. So the sum has lanes of 2 bytes, and without the
// shift it would have lanes of 1.

// allBits is the demand for a whole value of any type.
const allBits = 64

// demand notes that the lowest n bits of e matter, and so some bits of what it is computed from.
func (e *expr) demand(n int) {
	n = min(n, e.typ.Bits())
	if e.isInvariant() || n <= e.demandedBits {
		return
	}
	e.demandedBits = n
	if e.next != nil && e.carried == nil { // a phi of an inner loop
		e.next.demand(allBits)
	}
	for i, a := range e.operands() {
		a.demand(e.demandOnOperand(i, n))
	}
}

// demandOnOperand returns how many bits of operand i the lowest n bits of e follow from.
func (e *expr) demandOnOperand(i, n int) int {
	k, isConstant := e.args[1].constant()
	switch {
	case !e.typ.IsInteger() || !e.args[i].typ.IsInteger() || e.isPredicate || e.isUniform():
		return allBits
	case e.op == ssa.OpAnd && isConstant && k > 0:
		return min(n, bits.Len64(uint64(k)))
	case e.op == ssa.OpNarrow:
		return min(n, 8*simd.SizeOf(e.kind))
	case (e.op == ssa.OpShr || e.op == ssa.OpUshr) && isConstant:
		return n + e.shiftCount()
	case e.op == ssa.OpSelect && i == 0:
		return allBits
	case e.isModular():
		return n
	}
	return allBits
}

// isModular reports whether the low bits of an integer follow from the low bits of its operands.
func (e *expr) isModular() bool {
	switch e.op {
	case ssa.OpAdd, ssa.OpSub, ssa.OpMul, ssa.OpNeg, ssa.OpAnd, ssa.OpOr, ssa.OpXor,
		ssa.OpSelect, ssa.OpNarrow, ssa.OpZeroExtend:
		return true
	case ssa.OpShl:
		return e.args[1].op == ssa.OpConst
	case ssa.OpConvert:
		return e.args[0].typ.IsInteger()
	}
	return false
}

// isExact reports whether e's lanes hold its whole value, and not only the demanded bits.
func (e *expr) isExact() bool {
	switch e.op {
	case ssa.OpMin, ssa.OpMax, ssa.OpAbs, ssa.OpDiv, ssa.OpLoadElem, ssa.OpBitCount:
		return true
	}
	return e.demandedBits >= e.typ.Bits()
}

// fullSize returns the size of lanes that hold any value of e's type.
func (e *expr) fullSize() int { return e.typ.Bits() / 8 }

// lane returns the kind of e's lanes of a size.
func (e *expr) lane(size int) layout.Kind {
	if e.typ.IsFloat() {
		return e.typ.Kind()
	}
	return simd.IntegerLane(size, e.interval)
}

// naturalSize returns the size of the lanes in which e is best computed: those of its widest operand, unless it needs
// more. It is zero for what can be made in lanes of any size. All demands must have been noted.
func (e *expr) naturalSize() int {
	if e.size == 0 && !e.isAffine() {
		e.size = e.findSize()
	}
	return e.size
}

func (e *expr) findSize() int {
	switch {
	case e.typ.IsFloat():
		return e.fullSize()
	case e.carried != nil && e.carried.kind == recurrence:
		return min(max(e.next.naturalSize(), simd.SizeFor(e.interval)), e.fullSize())
	case e.carried != nil, e.op == ssa.OpPhi, e.op == ssa.OpLoadElem && e.scalarized:
		return e.fullSize()
	case e.op == ssa.OpLoadElem:
		return simd.SizeOf(e.kind)
	case e.op == ssa.OpBitCount:
		return e.args[0].fullSize()
	}

	widest := 1
	for _, a := range e.operands() {
		widest = max(widest, a.naturalSize())
	}
	switch x := e.args[0]; {
	case e.op == ssa.OpCmp && x.typ.IsFloat():
		return x.fullSize()
	case e.op == ssa.OpCmp:
		return min(max(widest, simd.SizeFor(e.comparedInterval())), x.fullSize())
	case e.isPredicate:
		return widest
	case e.op == ssa.OpDiv:
		if _, ok := simd.FindShortReciprocal(x.interval, e.args[1].interval); ok && widest <= 2 {
			return 2
		}
		return 4
	}
	return min(max(widest, e.leastSize()), e.fullSize())
}

// leastSize returns the size of the smallest lanes in which integer arithmetic gives e's demanded bits.
func (e *expr) leastSize() int {
	x, y := e.args[0], e.args[1]
	_, byConstant := y.constant()
	switch {
	case e.isModular():
		size := min(simd.SizeFor(e.interval), sizeForBits(e.demandedBits))
		if e.op == ssa.OpMul { // no vector unit multiplies bytes
			return max(size, 2)
		}
		return size
	case byConstant && (e.op == ssa.OpShr || e.op == ssa.OpUshr && x.interval.Lo >= 0):
		return min(simd.SizeFor(x.interval), sizeForBits(e.demandedBits+e.shiftCount()))
	case byConstant && e.op == ssa.OpUshr:
		return sizeForBits(e.demandedBits + e.shiftCount())
	case e.op == ssa.OpMin, e.op == ssa.OpMax:
		return simd.SizeFor(x.interval.Union(y.interval))
	case e.op == ssa.OpAbs:
		return max(simd.SizeFor(x.interval), simd.SizeFor(e.interval))
	}
	return e.fullSize()
}

// sizeForBits returns the least power of two of bytes that holds n bits.
func sizeForBits(n int) int { return 1 << bits.Len(uint(max(n, 1)-1)/8) }

// comparedInterval returns the values that the lanes of a comparison of integers must hold.
// A uniform limit need not fit them: see masker.compareIntegers.
func (e *expr) comparedInterval() ssa.Interval {
	x, y := e.args[0], e.args[1]
	both := x.interval.Union(y.interval)
	switch {
	case e.cond.IsUnsigned() && both.Lo < 0:
		return ssa.IntervalOf(x.typ)
	case y.isUniform() && y.op != ssa.OpConst && simd.SizeFor(x.interval) < 4:
		return x.interval
	}
	return both
}
