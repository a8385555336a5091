package vector

import (
	"math"
	"slices"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
	"github.com/moka/moka/tier2/vector/simd"
)

// operationEmitter emits one register of one operation, in the lanes that the operation is computed in.
// Most become the same operation on lanes. The methods here are for those that do not.
type operationEmitter struct {
	vectors        *widener
	b              *simd.Builder
	size, register int
}

// operand returns the matching register of another expr.
func (o operationEmitter) operand(e *expr) *ssa.Value {
	return o.vectors.register(e, o.size, o.register)
}

func (o operationEmitter) emit(e *expr) *ssa.Value {
	b, lane, x, y := o.b, e.lane(o.size), e.args[0], e.args[1]
	switch e.op {
	case ssa.OpPhi:
		return o.induction(e)
	case ssa.OpLoadElem:
		return o.gather(e)
	case ssa.OpSelect:
		return o.choose(e)
	case ssa.OpBitcast:
		return o.operand(x)
	case ssa.OpConvert:
		return o.convert(e)
	case ssa.OpNarrow:
		return o.truncate(e)
	case ssa.OpZeroExtend:
		return b.Lanewise(ssa.OpAnd, lane, o.operand(x), b.Constant(lane, math.MaxUint32))
	case ssa.OpShl, ssa.OpShr, ssa.OpUshr:
		return o.shift(e)
	case ssa.OpBitCount:
		return b.BitCount(lane, o.operand(x))
	case ssa.OpReverseBytes:
		return b.Shuffle(o.operand(x), func(n int) int { return n ^ (o.size - 1) })
	case ssa.OpDiv:
		if e.typ.IsInteger() {
			return o.divide(e)
		}
	case ssa.OpMul:
		if lane == layout.Long && isProductOfInts(x, y) {
			return b.MultiplyHalves(simd.Signed, o.operand(x), o.operand(y))
		}
	case ssa.OpMin, ssa.OpMax: // here and below it is the operands that say whether the lanes have a sign
		if e.typ.IsInteger() {
			lane = simd.IntegerLane(o.size, x.interval.Union(y.interval))
		}
	case ssa.OpAbs:
		lane = x.lane(o.size)
	}
	if slices.ContainsFunc(e.operands(), func(a *expr) bool { return a.typ != e.typ }) {
		panic(errOperation)
	}
	return b.Lanewise(e.op, lane, e.mapOperands(o.operand)...)
}

func isProductOfInts(x, y *expr) bool {
	return simd.SizeFor(x.interval.Union(y.interval)) <= 4 && x.isExact() && (y.isExact() || y.isInvariant())
}

// firstIteration returns the number of the iteration in the register's first lane.
func (o operationEmitter) firstIteration() int { return o.register * o.b.Lanes(o.size) }

// induction is for a variable whose step is not a constant. The multiples of that are computed before the loop.
func (o operationEmitter) induction(phi *expr) *ssa.Value {
	lane, entry := phi.lane(o.size), o.vectors.scopes.entry
	first := o.b.Splat(lane, o.vectors.scalars.first(phi))
	iterations := entry.Sequence(lane, func(i int) int64 { return int64(o.firstIteration() + i) })
	step := entry.Splat(lane, loop.InvariantStep(phi.loop, phi.value))
	return o.b.Lanewise(ssa.OpAdd, lane, first, entry.Lanewise(ssa.OpMul, lane, iterations, step))
}

// gather loads the lanes one by one.
func (o operationEmitter) gather(load *expr) *ssa.Value {
	if load.access.isCharOfString() {
		panic(errStringIndex)
	}
	scalars := o.vectors.scalars
	scalars.worksLaneByLane = true
	return o.b.Pack(load.lane(o.size), func(i int) *ssa.Value { return scalars.at(load, o.firstIteration()+i) })
}

// choose is OpSelect. For p ? y + term : y, masking the term is cheaper than blending two sums.
func (o operationEmitter) choose(e *expr) *ssa.Value {
	b, lane, x, y := o.b, e.lane(o.size), e.args[1], e.args[2]
	mask := o.vectors.masks.register(e.args[0], o.size, o.register)
	if y.op == ssa.OpAdd && y.args[0] == x {
		mask, x, y = mask.Not(), y, x
	}
	addsTerm := e.typ.IsInteger() && x.op == ssa.OpAdd && x.args[0] == y && x.carried == nil && !x.isAffine()
	if addsTerm && !mask.Negated {
		return b.Lanewise(ssa.OpAdd, lane, o.operand(y), b.Lanewise(ssa.OpAnd, lane, mask.Bits, o.operand(x.args[1])))
	}
	return b.Blend(lane, mask, o.operand(x), o.operand(y))
}

// truncate is OpNarrow, which costs nothing if the bits that it would change do not exist or do not matter.
func (o operationEmitter) truncate(e *expr) *ssa.Value {
	x, keptBits := o.operand(e.args[0]), 8*simd.SizeOf(e.kind)
	dropped := 8*o.size - keptBits
	if dropped <= 0 || e.demandedBits <= keptBits {
		return x
	}
	lane := e.lane(o.size)
	x = o.b.Shift(ssa.OpShl, lane, x, dropped)
	if e.interval.Lo < 0 {
		return o.b.ShiftRightSigned(o.size, x, dropped)
	}
	return o.b.Shift(ssa.OpUshr, lane, x, dropped)
}

func (o operationEmitter) shift(e *expr) *ssa.Value {
	lane, x := e.lane(o.size), o.operand(e.args[0])
	if counts := e.args[1]; counts.op != ssa.OpConst {
		// Java takes a count modulo the width, which the instructions do not.
		all, in, countLane := o.operand(counts), o.vectors.scopes.of(counts.loop), simd.SignedLane(o.size)
		masked := in.Lanewise(ssa.OpAnd, countLane, all, in.Constant(countLane, int64(8*o.size-1)))
		return o.b.Lanewise(e.op, lane, x, masked)
	}
	count := e.shiftCount()
	if e.op == ssa.OpShl {
		return o.b.Shift(ssa.OpShl, lane, x, count)
	}
	if e.op == ssa.OpShr && e.args[0].interval.Lo < 0 && e.demandedBits+count > 8*o.size { // copies of the sign matter
		return o.b.ShiftRightSigned(o.size, x, count)
	}
	return o.b.Shift(ssa.OpUshr, lane, x, count)
}

// divide is OpDiv of integers that fit ints.
func (o operationEmitter) divide(e *expr) *ssa.Value {
	dividend, divisor := e.args[0], e.args[1]
	x := o.operand(dividend)
	if o.size == 2 { // findSize has chosen that because there is a reciprocal
		reciprocal, _ := simd.FindShortReciprocal(dividend.interval, divisor.interval)
		return o.b.DivideShorts(x, reciprocal)
	}
	n, isConstant := divisor.constant()
	if isConstant && simd.HasIntReciprocal(n) && simd.SizeFor(dividend.interval) <= 4 {
		return o.b.DivideIntsByConstant(x, dividend.interval, n)
	}
	if e.typ != ssa.Int {
		panic(simd.ErrNoInstruction)
	}
	return o.b.DivideInts(x, o.operand(divisor), o.vectors.scopes.of(divisor.loop).Builder)
}

// convert is OpConvert from or to a float or a double.
func (o operationEmitter) convert(e *expr) *ssa.Value {
	x := e.args[0]
	to, from := e.typ.Kind(), x.typ.Kind()
	if from == layout.Long && simd.SizeFor(x.interval) <= 4 {
		from = layout.Int
	}
	input := func(register int) *ssa.Value { return o.vectors.register(x, simd.SizeOf(from), register) }
	switch {
	case from == layout.Long && to == layout.Float, x.typ.IsInteger() && e.typ.IsInteger():
		panic(simd.ErrNoInstruction)
	case from.Size() < to.Size():
		return o.b.Widen(to, from, input(o.register/2), o.register%2)
	case from.Size() > to.Size():
		return o.b.NarrowDoubles(to, input(2*o.register), input(2*o.register+1))
	}
	return o.b.Convert(to, from, input(o.register))
}
