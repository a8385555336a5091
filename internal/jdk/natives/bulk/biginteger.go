package bulk

import (
	"math/big"
	"math/bits"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// BigInteger's multiplication, modular power and short division. A magnitude is the JDK's form of a number: an int
// array with the most significant int first. It is copied to and from the 64-bit words of math/big.

// numbers is the working memory of one multiplication.
type numbers struct{ x, y, product, carry big.Int }

// maxInts bounds that memory. The JDK passes two long factors only in pieces, but one can have any length.
const maxInts = 4 << 10

// multiplication is implMultiplyToLen(x, xlen, y, ylen, z), or implSquareToLen(x, len, z, zlen).
func (l *library) multiplication(squares bool) rt.Native {
	return func(t *rt.Thread, a rt.Args) layout.Value {
		n, _ := l.numbers.Get().(*numbers)
		if n == nil {
			n = new(numbers)
		}
		x, z := t.Mem.Ints(a.Ref(0))[:a.Int(1)], a.Ref(2)
		if squares {
			load(&n.x, x)
			store(t.Mem.Ints(z)[:a.Int(3)], n.product.Mul(&n.x, &n.x).Bits())
		} else {
			y := t.Mem.Ints(a.Ref(2))[:a.Int(3)]
			z = a.Ref(4)
			n.multiply(t.Mem.Ints(z)[:len(x)+len(y)], x, y)
		}
		l.numbers.Put(n)
		return layout.RefValue(z)
	}
}

// multiply sets the magnitude z, which is as long as x and y together, to their product.
func (n *numbers) multiply(z, x, y []int32) {
	if len(x) < len(y) {
		x, y = y, x
	}
	load(&n.y, y)
	n.carry.SetBits(n.carry.Bits()[:0])
	for {
		rest := max(len(x)-maxInts, 0)
		n.product.Mul(load(&n.x, x[rest:]), &n.y)
		if n.carry.Sign() != 0 {
			n.product.Add(&n.product, &n.carry)
		}
		words := n.product.Bits()
		if rest == 0 {
			store(z, words)
			return
		}
		store(z[len(z)-maxInts:], words[:min(len(words), maxInts/2)])
		n.carry.Rsh(&n.product, 32*maxInts)
		x, z = x[:rest], z[:len(z)-maxInts]
	}
}

// newMagnitude returns an int array of a length that the program chose, or throws OutOfMemoryError. Objects may move.
func newMagnitude(t *rt.Thread, length int) layout.Ref {
	return t.AllocateArray(t.VM.Classes.Primitive(layout.Int).ArrayClass(), length)
}

// modularPower is BigInteger.oddModPow(exponent, modulus), in which no number is negative.
func modularPower(c *class.Class) rt.Native {
	magnitudeField := c.KnownField(binding.BigIntegerMag).Offset
	constructor := c.KnownMethod(binding.NewBigInteger)
	return func(t *rt.Thread, a rt.Args) layout.Value {
		var base, exponent, modulus, power big.Int
		for i, z := range [...]*big.Int{&base, &exponent, &modulus} {
			load(z, t.Mem.Ints(*t.Mem.Field(a.Ref(i), magnitudeField).Ref()))
		}
		t.Blocking(func() { power.Exp(&base, &exponent, &modulus) })
		magnitude := newMagnitude(t, (power.BitLen()+31)/32)
		if t.Failed() {
			return 0
		}
		store(t.Mem.Ints(magnitude), power.Bits())
		return layout.RefValue(t.Construct(constructor, layout.RefValue(magnitude), layout.IntValue(1)))
	}
}

// divideByInt is MutableBigInteger.divideOneWord(divisor, quotient), which returns the remainder.
// The divisor is not zero.
func divideByInt(c *class.Class) rt.Native {
	valueField := c.KnownField(binding.MutableBigIntegerValue).Offset
	offsetField := c.KnownField(binding.MutableBigIntegerOffset).Offset
	lengthField := c.KnownField(binding.MutableBigIntegerIntLen).Offset
	return func(t *rt.Thread, a rt.Args) layout.Value {
		m := t.Mem
		length := int(*m.Field(a.Ref(0), lengthField).Int32())
		if m.Length(*m.Field(a.Ref(2), valueField).Ref()) < length {
			longer := newMagnitude(t, length)
			if t.Failed() {
				return 0
			}
			m.StoreRef(m.Field(a.Ref(2), valueField), longer)
		}
		dividend, quotient := a.Ref(0), a.Ref(2)
		digits := m.Ints(*m.Field(quotient, valueField).Ref())[:length]
		start := *m.Field(dividend, offsetField).Int32()
		magnitude := m.Ints(*m.Field(dividend, valueField).Ref())[start:][:length]
		rest := divide(digits, magnitude, uint32(a.Int(1)))
		for len(digits) > 0 && digits[0] == 0 {
			digits = digits[1:]
		}
		offset := length - len(digits)
		if len(digits) == 0 {
			offset = 0
		}
		*m.Field(quotient, lengthField).Int32() = int32(len(digits))
		*m.Field(quotient, offsetField).Int32() = int32(offset)
		return layout.IntValue(int32(rest))
	}
}

// divide sets the magnitude q, as long as x, to x/divisor, and returns the remainder. It takes two ints at a time,
// and multiplies by a reciprocal as Möller and Granlund describe.
func divide(q, x []int32, divisor uint32) uint32 {
	var rest uint64
	if len(x)%2 == 1 {
		q[0], rest = int32(uint32(x[0])/divisor), uint64(uint32(x[0])%divisor)
		q, x = q[1:], x[1:]
	}
	shift := uint(bits.LeadingZeros64(uint64(divisor))) % 64
	d := uint64(divisor) << shift
	reciprocal, _ := bits.Div64(^d, ^uint64(0), d)
	rest <<= shift
	for ; len(x) >= 2 && len(q) >= 2; q, x = q[2:], x[2:] {
		word := uint64(uint32(x[0]))<<32 | uint64(uint32(x[1]))
		high, low := rest|word>>(-shift%64), word<<shift
		estimate, fraction := bits.Mul64(reciprocal, high)
		fraction, carry := bits.Add64(fraction, low, 0)
		estimate, _ = bits.Add64(estimate, high+1, carry)
		rest = low - estimate*d
		_, over := bits.Sub64(fraction, rest, 0)
		estimate, rest = estimate-over, rest+d&-over
		if rest >= d {
			estimate, rest = estimate+1, rest-d
		}
		q[0], q[1] = int32(estimate>>32), int32(estimate)
	}
	return uint32(rest >> shift)
}

// load sets z to a magnitude, whose most significant int comes first.
func load(z *big.Int, magnitude []int32) *big.Int {
	words := z.Bits()[:0]
	for ; len(magnitude) >= 2; magnitude = magnitude[:len(magnitude)-2] {
		pair := magnitude[len(magnitude)-2:]
		words = append(words, big.Word(uint32(pair[0]))<<32|big.Word(uint32(pair[1])))
	}
	if len(magnitude) == 1 {
		words = append(words, big.Word(uint32(magnitude[0])))
	}
	return z.SetBits(words)
}

// store fills a magnitude that is long enough for words.
func store(magnitude []int32, words []big.Word) {
	for _, w := range words {
		if len(magnitude) == 1 {
			magnitude[0] = int32(w)
			return
		}
		pair := magnitude[len(magnitude)-2:]
		pair[0], pair[1] = int32(w>>32), int32(w)
		magnitude = magnitude[:len(magnitude)-2]
	}
	clear(magnitude)
}
