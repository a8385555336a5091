package zlib

// An entry of a decoding table says what the next bits of the stream mean:
//
//	bits 0-5    how many bits to drop: the code and its extra bits
//	bits 8-11   the length of the code alone, or a subtable's index bits
//	bits 12-15  flags; none for a length or a distance
//	bits 16-31  a literal, the base of a span, or a subtable's position
type entry uint32

const (
	isLiteral entry = 1 << (12 + iota)
	isSubtable
	isEnd
	isInvalid
)

func (e entry) size() uint       { return uint(e & 63) }
func (e entry) codeLength() uint { return uint(e >> 8 & 15) }
func (e entry) base() int        { return int(e >> 16) }

// value adds the extra bits, which follow the code in bits, to the base.
func (e entry) value(bits uint64) int {
	return e.base() + int(bits&(1<<e.size()-1)>>e.codeLength())
}

// subentry returns the position of the entry that a subtable holds for bits.
func (e entry) subentry(bits uint64, rootBits uint) int {
	return e.base() + int(bits>>rootBits&(1<<e.codeLength()-1))
}

// A table is indexed by the next bits of the stream. Longer codes go on in
// subtables, and the sizes are the most that a complete code can need.
const (
	literalRootBits   = 10
	literalTableSize  = 1334
	distanceRootBits  = 8
	distanceTableSize = 402
	headerRootBits    = 7
)

// lookup decodes the symbol at the low end of bits.
func lookup(table []entry, rootBits uint, bits uint64) entry {
	e := table[bits&(1<<rootBits-1)]
	if e&isSubtable != 0 {
		e = table[e.subentry(bits, rootBits)]
	}
	return e
}

type alphabet uint8

const (
	literalAlphabet alphabet = iota
	distanceAlphabet
	headerAlphabet
)

// entry describes a symbol whose code has the given length.
func (a alphabet) entry(symbol int, length uint) entry {
	e := entry(length<<8 | length)
	var s span
	switch {
	case a == literalAlphabet && symbol < endOfBlock:
		return e | isLiteral | entry(symbol)<<16
	case a == literalAlphabet && symbol == endOfBlock:
		return e | isEnd
	case a == literalAlphabet && symbol < literalSymbols:
		s = lengthSpans[symbol-firstLength]
	case a == distanceAlphabet && symbol < distanceSymbols:
		s = distanceSpans[symbol]
	case a == headerAlphabet:
		s.base = uint16(symbol)
		if symbol >= repeatPrevious {
			s.extra = repeatSpans[symbol-repeatPrevious].extra
		}
	default:
		return e | isInvalid
	}
	return e + entry(s.extra) | entry(s.base)<<16
}

// buildTable fills table for the canonical code with these lengths, and reports
// whether they make a code. As in zlib, only a code with no symbol, or with one
// of one bit, may leave bit patterns unused.
func buildTable(table []entry, rootBits uint, a alphabet, lengths []uint8) bool {
	var count, next [maxCodeLength + 1]uint16
	for _, length := range lengths {
		count[length&maxCodeLength]++
	}
	unused, used := 1, uint16(0)
	for length := 1; length <= maxCodeLength; length++ {
		unused = 2*unused - int(count[length])
		next[length] = used
		used += count[length]
	}
	if unused != 0 {
		lone := used == 1 && count[1] == 1 && a != headerAlphabet
		if used != 0 && !lone {
			return false
		}
		table[0], table[1] = isInvalid|1, isInvalid|1
	}

	var byLength [fixedLiteralSymbols]uint16
	for symbol, length := range lengths {
		if length != 0 {
			byLength[next[length&maxCodeLength]] = uint16(symbol)
			next[length&maxCodeLength]++
		}
	}

	// The table doubles with each length, which repeats the shorter codes.
	symbols, code := byLength[:used], uint16(0)
	for length := uint(1); length <= rootBits; length++ {
		for _, symbol := range symbols[:count[length]] {
			table[reversed(code, uint8(length))] = a.entry(int(symbol), length)
			code++
		}
		symbols, code = symbols[count[length]:], code<<1
		if length < rootBits {
			copy(table[1<<length:], table[:1<<length])
		}
	}

	var subtable []entry
	free, prefix := 1<<rootBits, -1
	for length := rootBits + 1; len(symbols) > 0; length, code = length+1, code<<1 {
		for ; count[length] > 0; count[length]-- {
			bits := int(reversed(code, uint8(length)))
			if root := bits & (1<<rootBits - 1); root != prefix {
				indexBits := subtableBits(count[length:], length-rootBits)
				prefix, subtable = root, table[free:free+1<<indexBits]
				table[root] = isSubtable | entry(free)<<16 | entry(indexBits)<<8
				free += len(subtable)
			}
			e := a.entry(int(symbols[0]), length)
			for i := bits >> rootBits; i < len(subtable); i += 1 << (length - rootBits) {
				subtable[i] = e
			}
			symbols, code = symbols[1:], code+1
		}
	}
	return true
}

// subtableBits returns the index bits of the subtable that the next codes fill.
// count holds how many are left of each length, from shortest bits past the root.
func subtableBits(count []uint16, shortest uint) uint {
	room, indexBits := 1<<shortest, shortest
	for _, n := range count {
		room -= int(n)
		if room <= 0 {
			break
		}
		room, indexBits = 2*room, indexBits+1
	}
	return indexBits
}
