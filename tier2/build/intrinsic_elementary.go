package build

import (
	"math"

	"github.com/moka/moka/tier2/ssa"
)

// The intrinsics for exp, log and pow. StrictMath fixes every bit of their results, by naming fdlibm's algorithms.
// These expansions round in the same places, for ordinary arguments and without a branch, so that a loop which calls
// them can be vectorized. Other arguments fail a precondition.
//
// Each reduces its argument to a small range, evaluates a polynomial there, and scales the result back. For extra
// precision a number is kept as the sum of a head, whose low bits are zero, and a tail.

// formula is a double, or a long that holds the bits of one, and where to compute more from it.
type formula struct {
	b *ssa.Block
	*ssa.Value
}

const (
	fractionBits = 52
	exponentBias = 1023
	upperWord    = -1 << 32
)

func (x formula) with(op ssa.Op, y formula) formula {
	return formula{x.b, x.b.Binary(op, x.Value, y.Value)}
}
func (x formula) plus(y formula) formula    { return x.with(ssa.OpAdd, y) }
func (x formula) minus(y formula) formula   { return x.with(ssa.OpSub, y) }
func (x formula) times(y formula) formula   { return x.with(ssa.OpMul, y) }
func (x formula) over(y formula) formula    { return x.with(ssa.OpDiv, y) }
func (x formula) scaled(by float64) formula { return x.times(x.real(by)) }
func (x formula) real(n float64) formula    { return formula{x.b, x.b.Func.Double(n)} }
func (x formula) long(n int64) formula      { return formula{x.b, x.b.Func.Long(n)} }
func (x formula) bitwise(op ssa.Op, n int64) formula {
	return formula{x.b, x.b.BinaryConst(op, x.Value, n)}
}
func (x formula) unary(op ssa.Op, t ssa.Type) formula { return formula{x.b, x.b.Unary(op, t, x.Value)} }
func (x formula) abs() formula                        { return x.unary(ssa.OpAbs, ssa.Double) }
func (x formula) bits() formula                       { return x.unary(ssa.OpBitcast, ssa.Long) }
func (x formula) double() formula                     { return x.unary(ssa.OpBitcast, ssa.Double) }
func (x formula) is(c ssa.Cond, y formula) *ssa.Value { return x.b.Cmp(c, x.Value, y.Value) }

// head keeps the upper bits of a double, so that its products with others of the kind are exact.
func (x formula) head() formula { return x.bits().bitwise(ssa.OpAnd, upperWord).double() }

// unless chooses between bits, since a choice between doubles is a branch.
func (x formula) unless(cond *ssa.Value, y formula) formula {
	return formula{x.b, x.b.Select(cond, y.bits().Value, x.bits().Value)}.double()
}

// series returns x*(c[0] + x*(c[1] + ...)).
func (x formula) series(c ...float64) formula {
	if len(c) == 1 {
		return x.scaled(c[0])
	}
	return x.times(x.real(c[0]).plus(x.series(c[1:]...)))
}

// fromUpperWord returns the double whose lower word is zero.
func fromUpperWord(word uint64) float64 { return math.Float64frombits(word << 32) }

// nearestMultiple returns x*scale rounded to a whole number, with ties away from zero, or zero if |x| < least.
func (x formula) nearestMultiple(scale, least float64) formula {
	rounded := x.abs().scaled(scale).plus(x.real(0.5)).unary(ssa.OpFloor, ssa.Double)
	isTiny := x.abs().is(ssa.Lt, x.real(least))
	magnitude := rounded.unless(isTiny, x.real(0)).bits()
	sign := x.bits().bitwise(ssa.OpAnd, math.MinInt64)
	return magnitude.with(ssa.OpOr, sign).double()
}

// timesPowerOfTwo takes a whole n, and needs the result to be a normal double.
func (x formula) timesPowerOfTwo(n formula) formula {
	const toLowestBits = 3 << (fractionBits - 1)
	bits := x.bits()
	exponent := n.plus(x.real(toLowestBits)).bits().bitwise(ssa.OpShl, fractionBits)
	return bits.plus(exponent).double()
}

// split writes a normal, positive x as mantissa * 2^exponent. The mantissa is under one if the upper word of the
// fraction is at least limit.
func (x formula) split(limit int64) (mantissa, exponent formula) {
	carried := x.bits().bitwise(ssa.OpAdd, 1<<fractionBits-limit<<32)
	n := carried.bitwise(ssa.OpUshr, fractionBits).bitwise(ssa.OpSub, exponentBias)
	mantissa = x.bits().minus(n.bitwise(ssa.OpShl, fractionBits)).double()
	return mantissa, n.unary(ssa.OpConvert, ssa.Double)
}

// expRemainder returns the c for which exp(r) = 1 + r + r*c/(2-c).
func (r formula) expRemainder() formula {
	polynomial := r.times(r).series(
		0x1.555555555553ep-3,
		-0x1.6c16c16bebd93p-9,
		0x1.1566aaf25de2cp-14,
		-0x1.bbd41c5d26bf1p-20,
		0x1.6376972bea4d0p-25,
	)
	return r.minus(polynomial)
}

// The logarithm of two, in two parts.
const ln2Head, ln2Tail = 0x1.62e42feep-1, 0x1.a39ef35793c76p-33

func (x *expansion) formula(arg int) formula { return formula{x.block, x.args[arg]} }

func (x *expansion) requireNormalAndPositive(arg int) {
	const least, count = 1 << fractionBits, 2046 << fractionBits
	v := x.formula(arg)
	x.require(v.bits().bitwise(ssa.OpSub, least).is(ssa.Below, v.long(count)))
}

// exp writes its argument as n*ln(2) + r, and returns exp(r) * 2^n.
func (x *expansion) exp() (*ssa.Value, bool) {
	const normalResults = 708
	v := x.formula(0)
	x.require(v.abs().is(ssa.Lt, v.real(normalResults)))
	v = x.formula(0) // the precondition may have begun a new block
	n := v.nearestMultiple(math.Log2E, fromUpperWord(0x3fd62e43))
	head := v.minus(n.scaled(ln2Head))
	tail := n.scaled(ln2Tail)
	r := head.minus(tail)
	c := r.expRemainder()
	correction := r.times(c).over(v.real(2).minus(c))
	isTiny := v.abs().is(ssa.Lt, v.real(0x1p-28))
	correction = correction.unless(isTiny, v.real(0))
	expR := v.real(1).minus(tail.minus(correction).minus(head))
	return expR.timesPowerOfTwo(n).Value, true
}

// logarithm writes its argument as (1+f) * 2^n, and returns n*ln(2) + log(1+f).
func (x *expansion) logarithm() (*ssa.Value, bool) {
	x.requireNormalAndPositive(0)
	v := x.formula(0)
	mantissa, n := v.split(0x6a09c)
	f := mantissa.minus(v.real(1))
	tail := n.scaled(ln2Tail)
	s := f.over(v.real(2).plus(f))
	z := s.times(s)
	w := z.times(z)
	oddTerms := z.times(v.real(0x1.5555555555593p-1).plus(
		w.series(0x1.2492494229359p-2, 0x1.7466496cb03dep-3, 0x1.2f112df3e5244p-3)))
	evenTerms := w.series(0x1.999999997fa04p-2, 0x1.c71c51d8e78afp-3, 0x1.39a09d078c69fp-3)
	r := oddTerms.plus(evenTerms)

	// The correction, f - log(1+f) - tail, has three forms, by the upper word of the fraction.
	fractionWithin := func(from, count int64) *ssa.Value {
		distance := v.bits().bitwise(ssa.OpSub, from<<32).bitwise(ssa.OpAnd, 1<<fractionBits-1)
		return distance.is(ssa.Lt, v.long(count<<32))
	}
	halfSquare := f.scaled(0.5).times(f)
	correction := s.times(f.minus(r)).minus(tail)
	isLarge := fractionWithin(0x6147a, 0x6b852-0x6147a)
	forLarge := halfSquare.minus(s.times(halfSquare.plus(r)).plus(tail))
	correction = correction.unless(isLarge, forLarge)
	isTiny := fractionWithin(-2, 3)
	forTiny := f.times(f).times(v.real(0.5).minus(f.scaled(1.0 / 3))).minus(tail)
	correction = correction.unless(isTiny, forTiny)
	return n.scaled(ln2Head).minus(correction.minus(f)).Value, true
}

// preciseLog2 returns the binary logarithm of a normal, positive x in two parts.
func (x formula) preciseLog2() (head, tail formula) {
	m, n := x.split(0xbb67a)
	// The series is centred on 1.5 for the greater mantissas, and otherwise on 1.
	greater := m.is(ssa.Ge, x.real(fromUpperWord(0x3ff3988f)))
	either := func(at1, at1AndAHalf float64) formula {
		return x.real(at1).unless(greater, x.real(at1AndAHalf))
	}
	centre := either(1, 1.5)
	centreHead := either(0, 0x1.2b8034p-1) // of its logarithm
	difference := m.minus(centre)
	reciprocal := x.real(1).over(m.plus(centre))
	s := difference.times(reciprocal)
	sHead := s.head()
	halfBits := m.bits().bitwise(ssa.OpUshr, 1).bitwise(ssa.OpAnd, upperWord)
	centreBits := either(fromUpperWord(0x20080000), fromUpperWord(0x200c0000)).bits()
	sumHead := halfBits.plus(centreBits).double() // of m + centre
	remainder := difference.minus(sHead.times(sumHead))
	sumTail := m.minus(sumHead.minus(centre))
	sTail := reciprocal.times(remainder.minus(sHead.times(sumTail)))

	square := s.times(s)
	headSquare := sHead.times(sHead)
	three := x.real(3)
	fourthPower := square.times(square)
	polynomial := x.real(0x1.3333333333303p-1).plus(square.series(
		0x1.b6db6db6fabffp-2,
		0x1.55555518f264dp-2,
		0x1.17460a91d4101p-2,
		0x1.d864a93c9db65p-3,
		0x1.a7e284a454eefp-3,
	))
	rest := fourthPower.times(polynomial)
	rest = rest.plus(sTail.times(sHead.plus(s)))
	factorHead := three.plus(headSquare).plus(rest).head()
	factorTail := rest.minus(factorHead.minus(three).minus(headSquare))
	large := sHead.times(factorHead)
	small := sTail.times(factorHead).plus(factorTail.times(s))
	productHead := large.plus(small).head()
	productTail := small.minus(productHead.minus(large))

	const scale, scaleHead, scaleTail = 0x1.ec709dc3a03fdp-1, 0x1.ec709ep-1, -0x1.e2fe0145b01f5p-28 // 2/(3 ln 2)
	large = productHead.scaled(scaleHead)
	small = productHead.scaled(scaleTail).plus(productTail.scaled(scale)).plus(either(0, 0x1.cfdeb43cfd006p-27))
	head = large.plus(small).plus(centreHead).plus(n).head()
	return head, small.minus(head.minus(n).minus(centreHead).minus(large))
}

// pow returns 2^(y * log2(x)), with the product in two parts.
func (x *expansion) pow() (*ssa.Value, bool) {
	// These powers have shorter ways, which round differently.
	exact := [...]float64{2, 0.5, 1, -1}
	for _, power := range exact {
		if x.args[1] == x.f.Double(power) {
			if power == 2 {
				return x.block.Binary(ssa.OpMul, x.args[0], x.args[0]), true
			}
			return nil, false
		}
	}
	x.requireNormalAndPositive(0)
	y := x.formula(1)
	ordinary := y.abs().is(ssa.Le, y.real(1<<31))
	for _, power := range exact {
		ordinary = x.block.Binary(ssa.OpAnd, ordinary, y.is(ssa.Ne, y.real(power)))
	}
	x.require(ordinary)

	y = x.formula(1)
	logHead, logTail := x.formula(0).preciseLog2()
	head := y.head().times(logHead)
	tail := y.minus(y.head()).times(logHead).plus(y.times(logTail))
	const normalResults = 1020
	x.require(tail.plus(head).abs().is(ssa.Lt, y.real(normalResults)))
	head.b, tail.b = x.block, x.block

	n := tail.plus(head).nearestMultiple(1, fromUpperWord(0x3fe00001))
	head = head.minus(n)
	fraction := tail.plus(head).head()
	large := fraction.scaled(0x1.62e43p-1)
	small := tail.minus(fraction.minus(head)).scaled(math.Ln2).plus(fraction.scaled(-0x1.05c610ca86c39p-29))
	r := large.plus(small)
	lost := small.minus(r.minus(large))
	c := r.expRemainder()
	correction := r.times(c).over(c.minus(r.real(2))).minus(lost.plus(r.times(lost)))
	return r.real(1).minus(correction.minus(r)).timesPowerOfTwo(n).Value, true
}
