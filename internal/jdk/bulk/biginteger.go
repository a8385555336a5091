package bulk

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/moka/moka/internal/layout"
	"github.com/moka/moka/internal/rt"
)

// numbers is the working memory of one multiplication.
type numbers struct{ x, y, modulus, product big.Int }

func (l *library) bigInteger(name string) rt.Native {
	// with lends a body its memory. The method returns its argument number result.
	with := func(result int, body func(n *numbers, m layout.Memory, a rt.Args)) rt.Native {
		return func(t *rt.Thread, a rt.Args) layout.Value {
			n, _ := l.numbers.Get().(*numbers)
			if n == nil {
				n = new(numbers)
			}
			body(n, t.Mem, a)
			l.numbers.Put(n)
			return layout.RefValue(a.Ref(result))
		}
	}
	switch name {
	case "implMultiplyToLen": // x, xlen, y, ylen, z
		return with(4, func(n *numbers, m layout.Memory, a rt.Args) {
			n.product.Mul(load(&n.x, m.Ints(a.Ref(0))[:a.Int(1)]), load(&n.y, m.Ints(a.Ref(2))[:a.Int(3)]))
			store(m.Ints(a.Ref(4))[:a.Int(1)+a.Int(3)], n.product.Bits())
		})
	case "implSquareToLen": // x, len, z, zlen
		return with(2, func(n *numbers, m layout.Memory, a rt.Args) {
			x := load(&n.x, m.Ints(a.Ref(0))[:a.Int(1)])
			store(m.Ints(a.Ref(2))[:a.Int(3)], n.product.Mul(x, x).Bits())
		})
	case "implMontgomeryMultiply": // a, b, n, len, inv, product
		return with(5, func(n *numbers, m layout.Memory, a rt.Args) {
			length := a.Int(3)
			n.product.Mul(load(&n.x, m.Ints(a.Ref(0))[:length]), load(&n.y, m.Ints(a.Ref(1))[:length]))
			n.reduce(m.Ints(a.Ref(5))[:length], m.Ints(a.Ref(2))[:length], uint(a.Long(4)))
		})
	case "implMontgomerySquare": // a, n, len, inv, product
		return with(4, func(n *numbers, m layout.Memory, a rt.Args) {
			length := a.Int(2)
			x := load(&n.x, m.Ints(a.Ref(0))[:length])
			n.product.Mul(x, x)
			n.reduce(m.Ints(a.Ref(4))[:length], m.Ints(a.Ref(1))[:length], uint(a.Long(3)))
		})
	}
	return nil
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
		pair[0], pair[1], magnitude = int32(w>>32), int32(w), magnitude[:len(magnitude)-2]
	}
	clear(magnitude)
}

// padded returns z's words, with zeros after them up to a length.
func padded(z *big.Int, length int) []big.Word {
	words := z.Bits()
	used := len(words)
	words = slices.Grow(words, length-used)[:length]
	clear(words[used:])
	z.SetBits(words) // keeps the memory
	return words
}

// reduce stores product / 2^(32 * len(modulus)) modulo an odd modulus of an even number of ints.
// inverse is -1/modulus modulo 2^64.
func (n *numbers) reduce(result, modulus []int32, inverse uint) {
	size := len(modulus) / 2
	m, t := padded(load(&n.modulus, modulus), size), padded(&n.product, 2*size+1)
	var carry uint
	for i := range size { // adds the multiple of the modulus that clears word i
		var sum uint
		sum, carry = bits.Add(uint(t[i+size]), addMultiple(t[i:i+size], m, uint(t[i])*inverse), carry)
		t[i+size] = big.Word(sum)
	}
	t[2*size] = big.Word(carry)
	reduced := n.x.SetBits(append(n.x.Bits()[:0], t[size:]...))
	for reduced.Cmp(&n.modulus) >= 0 {
		reduced.Sub(reduced, &n.modulus)
	}
	store(result, reduced.Bits())
}

// addMultiple adds x*k to z, which is as long as x, and returns the word that carries out.
func addMultiple(z, x []big.Word, k uint) (carry uint) {
	for ; len(x) >= 4 && len(z) >= 4; x, z = x[4:], z[4:] { // two unbroken chains of carries
		h0, l0 := bits.Mul(uint(x[0]), k)
		h1, l1 := bits.Mul(uint(x[1]), k)
		h2, l2 := bits.Mul(uint(x[2]), k)
		h3, l3 := bits.Mul(uint(x[3]), k)
		var c uint
		l0, c = bits.Add(l0, carry, 0)
		l1, c = bits.Add(l1, h0, c)
		l2, c = bits.Add(l2, h1, c)
		l3, c = bits.Add(l3, h2, c)
		h3, _ = bits.Add(h3, 0, c)
		l0, c = bits.Add(l0, uint(z[0]), 0)
		l1, c = bits.Add(l1, uint(z[1]), c)
		l2, c = bits.Add(l2, uint(z[2]), c)
		l3, c = bits.Add(l3, uint(z[3]), c)
		carry, _ = bits.Add(h3, 0, c)
		z[0], z[1], z[2], z[3] = big.Word(l0), big.Word(l1), big.Word(l2), big.Word(l3)
	}
	for i, w := range x {
		high, low := bits.Mul(uint(w), k)
		low, c := bits.Add(low, carry, 0)
		high += c
		low, c = bits.Add(low, uint(z[i]), 0)
		z[i], carry = big.Word(low), high+c
	}
	return carry
}
