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

const intsPerStrip = rt.StripBytes / 4

// multiplication is implMultiplyToLen(x, xlen, y, ylen, z), or implSquareToLen(x, len, z, zlen).
func (l *library) multiplication(squares bool) rt.Native {
	return func(t *rt.Thread, a rt.Args) layout.Value {
		n, _ := l.numbers.Get().(*numbers)
		if n == nil {
			n = new(numbers)
		}
		z := 4
		if squares {
			z = 2
			load(&n.x, t.Mem.Ints(a.Ref(0))[:a.Int(1)])
			store(t.Mem.Ints(a.Ref(z))[:a.Int(3)], n.product.Mul(&n.x, &n.x).Bits())
		} else {
			n.multiply(t, a)
		}
		l.numbers.Put(n)
		return layout.RefValue(a.Ref(z))
	}
}

// multiply takes the arguments (x, xlen, y, ylen, z), and sets the first xlen+ylen ints of z to the product.
func (n *numbers) multiply(t *rt.Thread, a rt.Args) {
	long, short := 0, 2
	if a.Int(long+1) < a.Int(short+1) {
		long, short = short, long
	}
	length, more := int(a.Int(long+1)), int(a.Int(short+1))
	load(&n.y, t.Mem.Ints(a.Ref(short))[:more])
	n.carry.SetBits(n.carry.Bits()[:0])
	for start, end := range t.StripsEitherWay(length, maxInts, true) {
		n.product.Mul(load(&n.x, t.Mem.Ints(a.Ref(long))[start:end]), &n.y)
		if n.carry.Sign() != 0 {
			n.product.Add(&n.product, &n.carry)
		}
		z, words := t.Mem.Ints(a.Ref(4))[:more+end], n.product.Bits()
		if start == 0 {
			store(z, words)
			return
		}
		store(z[more+start:], words[:min(len(words), maxInts/2)])
		n.carry.Rsh(&n.product, 32*maxInts)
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
			loadInStrips(t, z, t.Handle(*t.Mem.Field(a.Ref(i), magnitudeField).Ref()))
		}
		t.Blocking(func() { power.Exp(&base, &exponent, &modulus) })
		magnitude := newMagnitude(t, (power.BitLen()+31)/32)
		if t.Failed() {
			return 0
		}
		store(t.Mem.Ints(magnitude), power.Bits()) // a modulus for which this takes long would never have come so far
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
		value := func(i int) []int32 { return m.Ints(*m.Field(a.Ref(i), valueField).Ref()) }
		first := *m.Field(a.Ref(0), offsetField).Int32()
		var rest uint32
		for start, end := range t.Strips(length, intsPerStrip) {
			rest = divide(value(2)[start:end], value(0)[first:][start:end], rest, uint32(a.Int(1)))
		}
		quotient := a.Ref(2)
		digits := value(2)[:length]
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

// divide sets the magnitude q, as long as x, to x/divisor, and returns the remainder. It goes on from that of the ints
// before x. It takes two ints at a time, and multiplies by a reciprocal as Möller and Granlund describe.
func divide(q, x []int32, before, divisor uint32) uint32 {
	rest := uint64(before)
	if len(x)%2 == 1 {
		rest = rest<<32 | uint64(uint32(x[0]))
		q[0], rest = int32(rest/uint64(divisor)), rest%uint64(divisor)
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

// loadInStrips is load for a magnitude of any length. Objects may move.
func loadInStrips(t *rt.Thread, z *big.Int, magnitude rt.Handle) {
	length := t.Mem.Length(magnitude.Ref())
	var words []big.Word
	t.BlockingIf(length > intsPerStrip, func() { words = make([]big.Word, (length+1)/2) })
	for start, end := range t.StripsEitherWay(length, intsPerStrip, true) {
		load(z.SetBits(words[(length-end)/2:][:0]), t.Mem.Ints(magnitude.Ref())[start:end])
	}
	z.SetBits(words)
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
