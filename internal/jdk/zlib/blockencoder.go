package zlib

// blockSymbols is the number of literals and matches after which zlib ends a block.
const blockSymbols = 1<<14 - 1

// A token is a match, or a literal when its distance is 0.
type token struct{ value, distance uint16 }

// A blockEncoder gathers one block's symbols and writes them in the shortest of the three forms.
type blockEncoder struct {
	count          int
	literalCounts  [literalSymbols]uint16
	distanceCounts [distanceSymbols]uint16
	tokens         [blockSymbols]token
}

func (b *blockEncoder) reset() {
	b.count = 0
	clear(b.literalCounts[:])
	clear(b.distanceCounts[:])
	b.literalCounts[endOfBlock] = 1
}

func (b *blockEncoder) empty() bool { return b.count == 0 }
func (b *blockEncoder) full() bool  { return b.count == blockSymbols }

func (b *blockEncoder) addLiteral(c byte) {
	b.tokens[b.count] = token{value: uint16(c)}
	b.count++
	b.literalCounts[c]++
}

func (b *blockEncoder) addMatch(length, distance int) {
	b.tokens[b.count] = token{uint16(length), uint16(distance)}
	b.count++
	b.literalCounts[firstLength+lengthIndex(length)]++
	b.distanceCounts[distanceIndex(distance)]++
}

// write encodes the block and starts the next. plain is the input that the block
// stands for, or nil if that is no longer at hand.
func (b *blockEncoder) write(w *bitWriter, plain []byte, last bool) {
	var literals, distances, fixedLiterals, fixedDistances prefixCode
	literals.fit(b.literalCounts[:], maxCodeLength)
	distances.fit(b.distanceCounts[:], maxCodeLength)
	var header blockHeader
	header.describe(&literals, &distances)
	fixedLiterals.size, fixedDistances.size = fixedLiteralSymbols, fixedDistanceSymbols
	fixedLengths(fixedLiterals.used(), fixedDistances.used())

	lengthBits := extraBits(b.literalCounts[firstLength:], lengthSpans[:])
	shared := 3 + lengthBits + extraBits(b.distanceCounts[:], distanceSpans[:])
	size := func(literals, distances *prefixCode, headerBits int) int {
		return (shared + headerBits + literals.cost(b.literalCounts[:]) + distances.cost(b.distanceCounts[:]) + 7) / 8
	}
	dynamicSize, fixedSize := size(&literals, &distances, header.bits), size(&fixedLiterals, &fixedDistances, 0)
	switch {
	case plain != nil && len(plain)+4 <= min(dynamicSize, fixedSize):
		w.stored(plain, last)
	case fixedSize <= dynamicSize:
		w.blockHeader(fixedBlock, last)
		b.writeTokens(w, &fixedLiterals, &fixedDistances)
	default:
		w.blockHeader(dynamicBlock, last)
		header.write(w)
		b.writeTokens(w, &literals, &distances)
	}
	if last {
		w.align()
	}
	b.reset()
}

func extraBits(counts []uint16, spans []span) (bits int) {
	for i, s := range spans {
		bits += int(counts[i]) * int(s.extra)
	}
	return bits
}

func (b *blockEncoder) writeTokens(w *bitWriter, literals, distances *prefixCode) {
	literals.assign()
	distances.assign()
	for _, t := range b.tokens[:b.count] {
		if t.distance == 0 {
			w.put(literals.encode(int(uint8(t.value))))
			continue
		}
		i, j := lengthIndex(int(t.value)), distanceIndex(int(t.distance))
		w.put(literals.encodeSpan(firstLength+i, lengthSpans[i], t.value))
		w.put(distances.encodeSpan(j, distanceSpans[j], t.distance))
	}
	w.put(literals.encode(endOfBlock))
}

// A blockHeader is the run-length encoded description of a dynamic block's codes.
type blockHeader struct {
	literalCount, distanceCount, headerCount int

	bits     int
	code     prefixCode
	counts   [headerSymbols]uint16
	runs     [literalSymbols + distanceSymbols]struct{ symbol, repeat uint8 }
	runCount int
}

func (h *blockHeader) describe(literals, distances *prefixCode) {
	const longestCode, fewestListed = 7, 4
	h.literalCount, h.distanceCount = literals.size, distances.size
	h.addLengths(literals.used())
	h.addLengths(distances.used())
	h.code.fit(h.counts[:], longestCode)
	h.headerCount = headerSymbols
	for h.headerCount > fewestListed && h.code.lengths[headerOrder[h.headerCount-1]] == 0 {
		h.headerCount--
	}
	h.bits = 5 + 5 + 4 + 3*h.headerCount + h.code.cost(h.counts[:]) + extraBits(h.counts[repeatPrevious:], repeatSpans[:])
}

func (h *blockHeader) addLengths(lengths []uint8) {
	const fewestRepeats, mostRepeats, mostShortZeros, mostZeros = 3, 6, 10, 138
	for len(lengths) > 0 {
		length, run := lengths[0], 1
		for run < len(lengths) && lengths[run] == length {
			run++
		}
		lengths = lengths[run:]
		if length != 0 {
			h.add(length, 1)
			run--
		}
		for run >= fewestRepeats {
			switch {
			case length != 0:
				run -= h.add(repeatPrevious, min(run, mostRepeats))
			case run <= mostShortZeros:
				run -= h.add(repeatZero, run)
			default:
				run -= h.add(repeatZeroLong, min(run, mostZeros))
			}
		}
		for range run {
			h.add(length, 1)
		}
	}
}

func (h *blockHeader) add(symbol uint8, repeat int) int {
	h.runs[h.runCount].symbol, h.runs[h.runCount].repeat = symbol, uint8(repeat)
	h.runCount++
	h.counts[symbol]++
	return repeat
}

func (h *blockHeader) write(w *bitWriter) {
	w.put(h.literalCount-firstLength, 5)
	w.put(h.distanceCount-1, 5)
	w.put(h.headerCount-4, 4)
	for _, symbol := range headerOrder[:h.headerCount] {
		w.put(int(h.code.lengths[symbol]), 3)
	}
	h.code.assign()
	for _, run := range h.runs[:h.runCount] {
		if symbol := int(run.symbol); symbol < repeatPrevious {
			w.put(h.code.encode(symbol))
		} else {
			w.put(h.code.encodeSpan(symbol, repeatSpans[symbol-repeatPrevious], uint16(run.repeat)))
		}
	}
}
