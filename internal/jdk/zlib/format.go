// Package zlib compresses and decompresses DEFLATE data (RFC 1951), raw or in
// zlib's framing (RFC 1950), the way java.util.zip needs it.
//
// The caller pushes input and lends an output buffer; compress/flate pulls, and
// so cannot give these guarantees:
//   - Running out of either buffer is normal, and the next call goes on from there.
//   - No buffer is kept between calls, so the collector may move them.
//   - An Inflater consumes no byte past the end of its stream, and changes no
//     byte of the output buffer past those it reports.
//   - Errors carry zlib's texts, and a Deflater picks the matches and blocks that
//     zlib picks, so the same calls give the same bytes.
package zlib

import "math/bits"

// Framing says what surrounds the DEFLATE blocks.
type Framing bool

const (
	Raw    Framing = false // nothing, as in zip and gzip files
	Framed Framing = true  // zlib's header and Adler-32 trailer
)

// An Error describes bad data or a call made at the wrong time.
type Error string

func (e Error) Error() string { return string(e) }

// ErrState reports a call that the stream's present state does not allow.
const ErrState Error = "stream error"

const (
	windowSize = 1 << 15
	minMatch   = 3
	maxMatch   = 258
	maxStored  = 1<<16 - 1

	storedBlock  = 0
	fixedBlock   = 1
	dynamicBlock = 2

	endOfBlock      = 256
	firstLength     = 257
	literalSymbols  = 286 // literals, the end of a block and match lengths
	distanceSymbols = 30
	headerSymbols   = 19 // the alphabet that describes the other two codes
	maxCodeLength   = 15

	// The fixed codes also assign symbols that never occur.
	fixedLiteralSymbols  = 288
	fixedDistanceSymbols = 32
	fixedDistanceLength  = 5

	repeatPrevious = 16
	repeatZero     = 17
	repeatZeroLong = 18

	methodDeflate  = 8
	flagDictionary = 0x20
)

// A span is the values that one symbol covers: extra bits after it add to base.
type span struct {
	base  uint16
	extra uint8
}

var lengthSpans = [literalSymbols - firstLength]span{
	{3, 0}, {4, 0}, {5, 0}, {6, 0}, {7, 0}, {8, 0}, {9, 0}, {10, 0},
	{11, 1}, {13, 1}, {15, 1}, {17, 1}, {19, 2}, {23, 2}, {27, 2}, {31, 2},
	{35, 3}, {43, 3}, {51, 3}, {59, 3}, {67, 4}, {83, 4}, {99, 4}, {115, 4},
	{131, 5}, {163, 5}, {195, 5}, {227, 5}, {258, 0},
}

var distanceSpans = [distanceSymbols]span{
	{1, 0}, {2, 0}, {3, 0}, {4, 0}, {5, 1}, {7, 1}, {9, 2}, {13, 2}, {17, 3}, {25, 3},
	{33, 4}, {49, 4}, {65, 5}, {97, 5}, {129, 6}, {193, 6}, {257, 7}, {385, 7},
	{513, 8}, {769, 8}, {1025, 9}, {1537, 9}, {2049, 10}, {3073, 10},
	{4097, 11}, {6145, 11}, {8193, 12}, {12289, 12}, {16385, 13}, {24577, 13},
}

var repeatSpans = [headerSymbols - repeatPrevious]span{{3, 2}, {3, 3}, {11, 7}}

// headerOrder is the order in which a block lists the lengths of its header code.
var headerOrder = [headerSymbols]uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}

// lengthIndex returns the index in lengthSpans that covers a match length.
func lengthIndex(length int) int {
	n := length - minMatch
	switch {
	case n < 8:
		return n
	case length == maxMatch:
		return len(lengthSpans) - 1
	}
	extra := bits.Len(uint(n)) - 3
	return 4*extra + n>>extra
}

// distanceIndex returns the index in distanceSpans that covers a distance.
func distanceIndex(distance int) int {
	n := distance - 1
	if n < 4 {
		return n
	}
	extra := bits.Len(uint(n)) - 2
	return 2*extra + n>>extra
}

// fixedLengths fills in the code lengths of a fixed block.
func fixedLengths(literals, distances []uint8) {
	for symbol := range literals {
		switch {
		case symbol >= 144 && symbol < endOfBlock:
			literals[symbol] = 9
		case symbol >= endOfBlock && symbol < 280:
			literals[symbol] = 7
		default:
			literals[symbol] = 8
		}
	}
	for symbol := range distances {
		distances[symbol] = fixedDistanceLength
	}
}

// reversed returns a code in the order in which the stream holds its bits.
func reversed(code uint16, length uint8) uint16 {
	return bits.Reverse16(code) >> ((16 - length) & 15)
}
