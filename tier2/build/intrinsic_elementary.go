package build

import (
	"math"

	"github.com/moka/moka/tier2/ssa"
)

// StrictMath fixes every bit of exp, log and pow, by naming the roundings of fdlibm's algorithms. These expansions round
// in the same places, for ordinary arguments and without a branch, so that a loop which calls them can run on vectors.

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

// nearestMultiple returns x*scale rounded to a whole number, with ties away from zero; or zero if the size of x is under least.
func (x formula) nearestMultiple(scale, least float64) formula {
	size := x.abs().scaled(scale).plus(x.real(0.5)).unary(ssa.OpFloor, ssa.Double).unless(x.abs().is(ssa.Lt, x.real(least)), x.real(0))
	return size.bits().with(ssa.OpOr, x.bits().bitwise(ssa.OpAnd, math.MinInt64)).double()
}

// timesPowerOfTwo takes a whole n, and needs the result to be a normal double.
func (x formula) timesPowerOfTwo(n formula) formula {
	const toLowestBits = 3 << (fractionBits - 1)
	return x.bits().plus(n.plus(x.real(toLowestBits)).bits().bitwise(ssa.OpShl, fractionBits)).double()
}

// split writes a normal, positive x as mantissa * 2^exponent. The mantissa is under one if the upper word of the fraction is at least limit.
func (x formula) split(limit int64) (mantissa, exponent formula) {
	n := x.bits().bitwise(ssa.OpAdd, 1<<fractionBits-limit<<32).bitwise(ssa.OpUshr, fractionBits).bitwise(ssa.OpSub, exponentBias)
	return x.bits().minus(n.bitwise(ssa.OpShl, fractionBits)).double(), n.unary(ssa.OpConvert, ssa.Double)
}

// expRemainder returns the c for which exp(r) = 1 + r + r*c/(2-c).
func (r formula) expRemainder() formula {
	return r.minus(r.times(r).series(0x1.555555555553ep-3, -0x1.6c16c16bebd93p-9, 0x1.1566aaf25de2cp-14, -0x1.bbd41c5d26bf1p-20, 0x1.6376972bea4d0p-25))
}

// The logarithm of two, in two parts.
const ln2Head, ln2Tail = 0x1.62e42feep-1, 0x1.a39ef35793c76p-33

func (x *expansion) formula(arg int) formula { return formula{x.block, x.args[arg]} }

func (x *expansion) requireNormalAndPositive(arg int) {
	const least, count = 1 << fractionBits, 2046 << fractionBits
	v := x.formula(arg)
	x.require(v.bits().bitwise(ssa.OpSub, least).is(ssa.Below, v.long(count)))
}

func (x *expansion) exp() (*ssa.Value, bool) {
	const normalResults = 708
	v := x.formula(0)
	x.require(v.abs().is(ssa.Lt, v.real(normalResults)))
	v = x.formula(0)
	n := v.nearestMultiple(math.Log2E, fromUpperWord(0x3fd62e43))
	head, tail := v.minus(n.scaled(ln2Head)), n.scaled(ln2Tail)
	r := head.minus(tail)
	c := r.expRemainder()
	correction := r.times(c).over(v.real(2).minus(c)).unless(v.abs().is(ssa.Lt, v.real(0x1p-28)), v.real(0))
	return v.real(1).minus(tail.minus(correction).minus(head)).timesPowerOfTwo(n).Value, true
}

func (x *expansion) logarithm() (*ssa.Value, bool) {
	x.requireNormalAndPositive(0)
	v := x.formula(0)
	mantissa, n := v.split(0x6a09c)
	f, tail := mantissa.minus(v.real(1)), n.scaled(ln2Tail)
	s := f.over(v.real(2).plus(f))
	z := s.times(s)
	w := z.times(z)
	r := z.times(v.real(0x1.5555555555593p-1).plus(w.series(0x1.2492494229359p-2, 0x1.7466496cb03dep-3, 0x1.2f112df3e5244p-3))).
		plus(w.series(0x1.999999997fa04p-2, 0x1.c71c51d8e78afp-3, 0x1.39a09d078c69fp-3))

	// What the logarithm of the mantissa lacks of f has three forms, by the upper word of the fraction.
	fractionWithin := func(from, count int64) *ssa.Value {
		return v.bits().bitwise(ssa.OpSub, from<<32).bitwise(ssa.OpAnd, 1<<fractionBits-1).is(ssa.Lt, v.long(count<<32))
	}
	halfSquare := f.scaled(0.5).times(f)
	lack := s.times(f.minus(r)).minus(tail).
		unless(fractionWithin(0x6147a, 0x6b852-0x6147a), halfSquare.minus(s.times(halfSquare.plus(r)).plus(tail))).
		unless(fractionWithin(-2, 3), f.times(f).times(v.real(0.5).minus(f.scaled(1.0/3))).minus(tail))
	return n.scaled(ln2Head).minus(lack.minus(f)).Value, true
}

// preciseLog2 returns the binary logarithm of a normal, positive x in two parts.
func (x formula) preciseLog2() (head, tail formula) {
	m, n := x.split(0xbb67a)
	// The series is round 1.5 for the greater mantissas, and otherwise round 1.
	greater := m.is(ssa.Ge, x.real(fromUpperWord(0x3ff3988f)))
	either := func(round1, round1AndAHalf float64) formula {
		return x.real(round1).unless(greater, x.real(round1AndAHalf))
	}
	centre, centreHead := either(1, 1.5), either(0, 0x1.2b8034p-1)
	difference, reciprocal := m.minus(centre), x.real(1).over(m.plus(centre))
	s := difference.times(reciprocal)
	sHead := s.head()
	sumHead := m.bits().bitwise(ssa.OpUshr, 1).bitwise(ssa.OpAnd, upperWord).
		plus(either(fromUpperWord(0x20080000), fromUpperWord(0x200c0000)).bits()).double()
	sTail := reciprocal.times(difference.minus(sHead.times(sumHead)).minus(sHead.times(m.minus(sumHead.minus(centre)))))

	square, headSquare, three := s.times(s), sHead.times(sHead), x.real(3)
	rest := square.times(square).times(x.real(0x1.3333333333303p-1).plus(square.series(
		0x1.b6db6db6fabffp-2, 0x1.55555518f264dp-2, 0x1.17460a91d4101p-2, 0x1.d864a93c9db65p-3, 0x1.a7e284a454eefp-3)))
	rest = rest.plus(sTail.times(sHead.plus(s)))
	factorHead := three.plus(headSquare).plus(rest).head()
	factorTail := rest.minus(factorHead.minus(three).minus(headSquare))
	large, small := sHead.times(factorHead), sTail.times(factorHead).plus(factorTail.times(s))
	productHead := large.plus(small).head()
	productTail := small.minus(productHead.minus(large))

	const scale, scaleHead, scaleTail = 0x1.ec709dc3a03fdp-1, 0x1.ec709ep-1, -0x1.e2fe0145b01f5p-28 // 2/(3 ln 2)
	large = productHead.scaled(scaleHead)
	small = productHead.scaled(scaleTail).plus(productTail.scaled(scale)).plus(either(0, 0x1.cfdeb43cfd006p-27))
	head = large.plus(small).plus(centreHead).plus(n).head()
	return head, small.minus(head.minus(n).minus(centreHead).minus(large))
}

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
	head, tail := y.head().times(logHead), y.minus(y.head()).times(logHead).plus(y.times(logTail))
	const normalResults = 1020
	x.require(tail.plus(head).abs().is(ssa.Lt, y.real(normalResults)))
	head.b, tail.b = x.block, x.block

	n := tail.plus(head).nearestMultiple(1, fromUpperWord(0x3fe00001))
	head = head.minus(n)
	fraction := tail.plus(head).head()
	large := fraction.scaled(0x1.62e43p-1)
	small := tail.minus(fraction.minus(head)).scaled(math.Ln2).plus(fraction.scaled(-0x1.05c610ca86c39p-29))
	r := large.plus(small)
	lost, c := small.minus(r.minus(large)), r.expRemainder()
	correction := r.times(c).over(c.minus(r.real(2))).minus(lost.plus(r.times(lost)))
	return r.real(1).minus(correction.minus(r)).timesPowerOfTwo(n).Value, true
}
