package bytecode

import "math/bits"

// Bits is a set of small integers, of fixed capacity.
type Bits []uint64

// NewBits returns an empty set that can hold 0 to n-1.
func NewBits(n int) Bits { return make(Bits, wordsFor(n)) }

func wordsFor(n int) int { return (n + 63) / 64 }

// Has reports whether i is in the set.
func (b Bits) Has(i int) bool { return b[i>>6]>>(i&63)&1 != 0 }

// Add puts i in the set.
func (b Bits) Add(i int) { b[i>>6] |= 1 << (i & 63) }

// Remove takes i out of the set.
func (b Bits) Remove(i int) { b[i>>6] &^= 1 << (i & 63) }

// Set adds or removes i.
func (b Bits) Set(i int, in bool) {
	if in {
		b.Add(i)
	} else {
		b.Remove(i)
	}
}

// Next returns the least member that is at least i, or -1.
func (b Bits) Next(i int) int {
	for w, skip := i>>6, i&63; w < len(b); w, skip = w+1, 0 {
		if rest := b[w] >> skip; rest != 0 {
			return w<<6 + skip + bits.TrailingZeros64(rest)
		}
	}
	return -1
}

// All yields the members in ascending order.
func (b Bits) All(yield func(int) bool) {
	for i := b.Next(0); i >= 0; i = b.Next(i + 1) {
		if !yield(i) {
			return
		}
	}
}

// Union adds other's members and reports whether any was new.
func (b Bits) Union(other Bits) (changed bool) {
	for i, w := range other {
		changed = changed || w&^b[i] != 0
		b[i] |= w
	}
	return changed
}

// Intersect keeps only other's members and reports whether any went.
func (b Bits) Intersect(other Bits) (changed bool) {
	for i, w := range other {
		changed = changed || b[i]&^w != 0
		b[i] &= w
	}
	return changed
}
