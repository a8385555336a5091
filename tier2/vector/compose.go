package vector

import (
	"math"
	"math/bits"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// compose builds, out of others, an operation on integer lanes that has no instruction.
func (w *vectorWriter) compose(op ssa.Op, lane layout.Kind, x, y *ssa.Value) *ssa.Value {
	do := func(op ssa.Op, x, y *ssa.Value) *ssa.Value { return w.lanewise(op, lane, x, y) }
	switch {
	case op == ssa.OpNeg:
		return do(ssa.OpSub, w.constant(lane, 0), x)
	case lane != layout.Long:
	case op == ssa.OpMin:
		return w.blend(lane, w.compare(ssa.Gt, lane, x, y), y, x)
	case op == ssa.OpMax:
		return w.blend(lane, w.compare(ssa.Gt, lane, x, y), x, y)
	case op == ssa.OpAbs:
		return do(ssa.OpMax, x, w.lanewise(ssa.OpNeg, lane, x))
	case op == ssa.OpShr:
		return w.withSignSpread(lane, do(ssa.OpUshr, x, y), do(ssa.OpUshr, w.constant(lane, math.MinInt64), y))
	case op == ssa.OpMul && w.wide:
		cross := do(ssa.OpAdd, w.product(ssa.Unsigned, w.upperWords(x), y), w.product(ssa.Unsigned, x, w.upperWords(y)))
		return do(ssa.OpAdd, w.product(ssa.Unsigned, x, y), w.shifted(ssa.OpShl, lane, cross, 32))
	}
	return w.fail()
}

// upperWords shifts long lanes right by 32; before the loop, if x is made there.
func (w *vectorWriter) upperWords(x *ssa.Value) *ssa.Value {
	if x.Block == w.levels[nil].b {
		defer w.within(nil)()
	}
	return w.shifted(ssa.OpUshr, layout.Long, x, 32)
}

// withSignSpread copies the bit of x that is set in sign to all the bits above it, which are clear.
func (w *vectorWriter) withSignSpread(lane layout.Kind, x, sign *ssa.Value) *ssa.Value {
	return w.lanewise(ssa.OpSub, lane, w.lanewise(ssa.OpXor, lane, x, sign), sign)
}

// shifted is OpShl or OpUshr by a constant, which may pass the width of a lane.
func (w *vectorWriter) shifted(op ssa.Op, lane layout.Kind, x *ssa.Value, count int) *ssa.Value {
	switch size := int(lane.Size()); {
	case count == 0:
		return x
	case count >= 8*size:
		return w.constant(lane, 0)
	case size > 1:
		return w.lanewise(op, integerLane(size, ssa.Exactly(0)), x, w.f.Int(int32(count)))
	}
	kept := int64(math.MaxUint8) >> count
	if op == ssa.OpShl {
		kept <<= count
	}
	return w.lanewise(ssa.OpAnd, lane, w.shifted(op, layout.Char, x, count), w.constant(lane, kept))
}

func (w *vectorWriter) shiftedRight(lane layout.Kind, signed bool, x *ssa.Value, count int) *ssa.Value {
	if !signed || count == 0 {
		return w.shifted(ssa.OpUshr, lane, x, count)
	}
	top := 8*int(lane.Size()) - 1
	lane, count = signedLane(int(lane.Size())), min(count, top)
	if hasLanewise(ssa.OpShr, lane) {
		return w.lanewise(ssa.OpShr, lane, x, w.f.Int(int32(count)))
	}
	return w.withSignSpread(lane, w.shifted(ssa.OpUshr, lane, x, count), w.constant(lane, 1<<(top-count)))
}

func (w *vectorWriter) product(sign ssa.Cond, x, y *ssa.Value) *ssa.Value {
	return w.emit(instruction{op: ssa.OpLaneProduct, lane: layout.Long, cond: sign}, x, y)
}

// sumsOfBytes adds each eight bytes, which have no sign, into a long lane.
func (w *vectorWriter) sumsOfBytes(x *ssa.Value) *ssa.Value {
	return w.emit(instruction{op: ssa.OpLaneDistance, lane: layout.Long}, x, w.constant(layout.Byte, 0))
}

// bitCount looks each half of each byte up in a table.
func (w *vectorWriter) bitCount(lane layout.Kind, x *ssa.Value) *ssa.Value {
	table := w.sequence(layout.Byte, func(n int) int64 { return int64(bits.OnesCount(uint(n % 16))) })
	count := func(halves *ssa.Value) *ssa.Value {
		return w.emit(instruction{op: ssa.OpLaneShuffle, lane: layout.Byte}, table, halves)
	}
	low := w.lanewise(ssa.OpAnd, layout.Byte, x, w.constant(layout.Byte, 15))
	counts := w.lanewise(ssa.OpAdd, layout.Byte, count(low), count(w.shifted(ssa.OpUshr, layout.Byte, x, 4)))
	if lane == layout.Long {
		return w.sumsOfBytes(counts)
	}
	return w.shifted(ssa.OpUshr, lane, w.lanewise(ssa.OpMul, lane, counts, w.constant(layout.Byte, 1)), 24)
}

// divide is OpDiv of integers that fit ints.
func (w *vectorWriter) divide(e *expr, size, i int) *ssa.Value {
	const lane = layout.Int
	dividend, divisor := e.args[0], e.args[1]
	x := w.vector(dividend, size, i)
	if size == 2 {
		factor, shift, _ := shortReciprocal(dividend.span, divisor.span)
		return w.shifted(ssa.OpUshr, layout.Char, w.lanewise(ssa.OpUMulHigh, layout.Char, x, w.constant(layout.Char, factor)), shift)
	}
	n, isConstant := divisor.constant()
	switch magnitude := max(n, -n); {
	case isConstant && magnitude > 1 && magnitude <= math.MaxInt32 && sizeFor(dividend.span) <= 4:
		// The reciprocal has 32 bits and no sign, so a signed product lacks x once.
		shift := bits.Len64(uint64(magnitude-1)) - 1
		factor := w.constant(lane, int64(uint64(1)<<(32+shift)/uint64(magnitude)+1))
		const oddWords = 0b10101010
		high := w.mix(w.upperWords(w.product(0, x, factor)), w.product(0, w.upperWords(x), factor), oddWords)
		quotient := w.shiftedRight(lane, true, w.lanewise(ssa.OpAdd, lane, high, x), shift)
		if dividend.span.Lo < 0 {
			quotient = w.lanewise(ssa.OpSub, lane, quotient, w.shiftedRight(lane, true, x, 31))
		}
		if n < 0 {
			return w.lanewise(ssa.OpNeg, lane, quotient)
		}
		return quotient
	case !w.wide || e.t != ssa.Int:
		return w.fail()
	}
	// A double holds the quotient of two ints closely enough to be cut to the right int.
	y := w.vector(divisor, size, i)
	half := func(n int) *ssa.Value {
		leave := w.within(divisor.loop)
		by := w.widened(layout.Double, lane, y, n)
		leave()
		return w.lanewise(ssa.OpDiv, layout.Double, w.widened(layout.Double, lane, x, n), by)
	}
	return w.narrowed(lane, layout.Double, half(0), half(1))
}

// wholeDoubles is the least double whose lowest bit stands for one.
const wholeDoubles = 1 << 52

// convert is OpConvert from or to a float or a double.
func (w *vectorWriter) convert(e *expr, i int) *ssa.Value {
	x, to := e.args[0], e.t.Kind()
	from := x.t.Kind()
	if x.t == ssa.Long && sizeFor(x.span) <= 4 {
		from = layout.Int
	}
	arg := func(i int) *ssa.Value { return w.vector(x, int(from.Size()), i) }
	switch {
	case from == layout.Long && to == layout.Float, x.t.IsInteger() && e.t.IsInteger():
		return w.fail()
	case from.Size() < to.Size():
		return w.widened(to, from, arg(i/2), i%2)
	case from.Size() > to.Size():
		return w.saturated(w.narrowed(to, from, arg(2*i), arg(2*i+1)), e, func(test func(*ssa.Value) mask) *ssa.Value {
			return w.narrowed(layout.Int, layout.Long, test(arg(2*i)).bits, test(arg(2*i+1)).bits)
		})
	case w.wide && from == layout.Long:
		return w.doublesOfLongs(arg(i))
	case w.wide && to == layout.Long:
		return w.longsOfDoubles(arg(i))
	}
	converted := w.emit(instruction{op: ssa.OpLaneConvert, lane: to, kind: from}, arg(i))
	return w.saturated(converted, e, func(test func(*ssa.Value) mask) *ssa.Value { return test(arg(i)).bits })
}

// saturated corrects the ints that AVX2 has made of floats. There the least int stands for all that does not fit,
// but Java wants the greatest above the range, and zero for NaN.
func (w *vectorWriter) saturated(ints *ssa.Value, e *expr, lanesWhere func(test func(*ssa.Value) mask) *ssa.Value) *ssa.Value {
	if !w.wide || e.t != ssa.Int {
		return ints
	}
	t := e.args[0].t
	limit := w.splat(t.Kind(), w.at.b.Unary(ssa.OpConvert, t, w.f.Long(1<<31)))
	ints = w.bitwise(ssa.OpXor, ints, lanesWhere(func(x *ssa.Value) mask { return w.compare(ssa.Ge, t.Kind(), x, limit) }))
	return w.bitwise(ssa.OpAnd, ints, lanesWhere(func(x *ssa.Value) mask { return w.compare(ssa.Eq, t.Kind(), x, x) }))
}

func (w *vectorWriter) double(x float64) *ssa.Value {
	return w.constant(layout.Double, int64(math.Float64bits(x)))
}

// doublesOfLongs puts each half of a long in the lowest bits of a double, so that only their sum rounds.
func (w *vectorWriter) doublesOfLongs(x *ssa.Value) *ssa.Value {
	const evenWords, highUnit, sign = 0b01010101, wholeDoubles << 32, 1 << 63
	low := w.mix(w.double(wholeDoubles), x, evenWords)
	high := w.bitwise(ssa.OpXor, w.upperWords(x), w.double(highUnit+sign))
	return w.lanewise(ssa.OpAdd, layout.Double, w.lanewise(ssa.OpSub, layout.Double, high, w.double(highUnit+sign+wholeDoubles)), low)
}

// longsOfDoubles takes doubles that are smaller than wholeDoubles.
func (w *vectorWriter) longsOfDoubles(x *ssa.Value) *ssa.Value {
	whole := w.lanewise(ssa.OpFloor, layout.Double, w.lanewise(ssa.OpAbs, layout.Double, x))
	magnitude := w.lanewise(ssa.OpSub, layout.Long, w.lanewise(ssa.OpAdd, layout.Double, whole, w.double(wholeDoubles)), w.double(wholeDoubles))
	return w.withSignSpread(layout.Long, magnitude, w.compare(ssa.Gt, layout.Long, w.constant(layout.Long, 0), x).bits)
}
