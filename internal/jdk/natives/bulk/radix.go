package bulk

import (
	"math/bits"
	"slices"
)

// A least-significant-digit radix sort for ints. One pass counts every digit, and one more for each digit scatters.

const (
	minForDigits = 128     // fewer ints are quicker to compare than to count
	maxForDigits = 1 << 16 // more would not stay in the cache
	maxDigitBits = 11
	maxDigits    = 4
)

// radixSpace is the working memory of one sort.
type radixSpace struct {
	places [maxDigits][1 << maxDigitBits]int32
	spare  []int32
}

// sortByDigits sorts at most maxForDigits ints.
func (l *library) sortByDigits(part []int32) {
	if len(part) < minForDigits {
		sortShort(part)
		return
	}
	least, most := bounds(part)
	if least == most {
		return
	}
	space, _ := l.sorts.Get().(*radixSpace)
	if space == nil {
		space = new(radixSpace)
	}
	space.sort(part, least, bits.Len32(uint32(most-least)))
	l.sorts.Put(space)
}

// sort orders ints whose distance from the least has so many bits, by the lowest digit first.
func (s *radixSpace) sort(part []int32, least int32, width int) {
	digitBits := min(maxDigitBits, max(32/maxDigits, bits.Len(uint(len(part)))-1))
	digits := max(1, (width+digitBits-1)/digitBits)
	step := uint(width+digits-1) / uint(digits) % 32
	mask := uint32(1)<<step - 1
	for d := range s.places {
		clear(s.places[d][:mask+1])
	}

	// The keys are counted as they are copied, so another thread's stores cannot spoil the counts.
	s.spare = slices.Grow(s.spare[:0], 2*len(part))[:2*len(part)]
	from, to := s.spare[:len(part)], s.spare[len(part):]
	for i, x := range part {
		key := uint32(x - least)
		from[i] = int32(key)
		s.places[0][key&mask]++
		key >>= step
		if digits > 1 {
			s.places[1][key&mask]++
		}
		key >>= step
		if digits > 2 {
			s.places[2][key&mask]++
		}
		if digits > 3 {
			s.places[3][key>>step&mask]++
		}
	}
	for d := range digits {
		places := &s.places[d]
		var before, back int32
		for digit, count := range places[:mask+1] {
			places[digit], before = before, before+count
		}
		if d == digits-1 {
			to, back = part, least
		}
		scatter(to, from, places, step*uint(d), mask, back)
		from, to = to, from
	}
}

// scatter moves each key to the next place of its digit, and adds back to it.
func scatter(to, from []int32, places *[1 << maxDigitBits]int32, shift uint, mask uint32, back int32) {
	take := func(key int32) int32 {
		place := &places[uint32(key)>>(shift%32)&mask%uint32(len(places))]
		*place++
		return *place - 1
	}
	// Several places are taken before any is stored to, since a load may have to wait for the addresses of earlier stores.
	for ; len(from) >= 4; from = from[4:] {
		a, b, c, d := from[0], from[1], from[2], from[3]
		i, j, k, l := take(a), take(b), take(c), take(d)
		to[i], to[j], to[k], to[l] = a+back, b+back, c+back, d+back
	}
	for _, key := range from {
		to[take(key)] = key + back
	}
}
