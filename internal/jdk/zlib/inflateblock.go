package zlib

func (z *Inflater) readBlockType() outcome {
	if z.count < 3 {
		return needInput
	}
	z.lastBlock = z.take(1) != 0
	switch z.take(2) {
	case storedBlock:
		z.take(z.count % 8)
		z.phase = atStoredLength
	case fixedBlock:
		if !z.hasFixed {
			literals, distances := z.lengths[:fixedLiteralSymbols], z.lengths[fixedLiteralSymbols:]
			fixedLengths(literals, distances)
			z.hasFixed = true
			return z.useCodes(literals, distances)
		}
		z.phase = atSymbols
	case dynamicBlock:
		z.phase = atSymbolCounts
	default:
		return z.fail(errBlockType)
	}
	return proceed
}

func (z *Inflater) endBlock() outcome {
	z.phase = atBlock
	if z.lastBlock {
		z.phase = atTrailer
	}
	return proceed
}

func (z *Inflater) readStoredLength() outcome {
	if z.count < 32 {
		return needInput
	}
	length, complement := z.take(16), z.take(16)
	if length != complement^maxStored {
		return z.fail(errStoredLength)
	}
	z.remaining, z.phase = length, atStoredBytes
	return proceed
}

func (z *Inflater) copyStored() outcome {
	z.unread()
	available := z.src[z.in:]
	n := copy(z.dst[z.out:], available[:min(len(available), z.remaining)])
	z.in, z.out, z.remaining = z.in+n, z.out+n, z.remaining-n
	if z.remaining > 0 {
		return stop
	}
	return z.endBlock()
}

func (z *Inflater) readSymbolCounts() outcome {
	if z.count < 14 {
		return needInput
	}
	literals, distances := firstLength+z.take(5), 1+z.take(5)
	z.literalCount, z.symbolCount, z.headerCount = literals, literals+distances, 4+z.take(4)
	if literals > literalSymbols || distances > distanceSymbols {
		return z.fail(errSymbolCount)
	}
	clear(z.lengths[:headerSymbols])
	z.lengthsRead, z.phase = 0, atHeaderCode
	return proceed
}

func (z *Inflater) readHeaderCode() outcome {
	for ; z.lengthsRead < z.headerCount; z.lengthsRead++ {
		if z.count < 3 {
			z.refill()
			if z.count < 3 {
				return needInput
			}
		}
		z.lengths[headerOrder[z.lengthsRead]] = uint8(z.take(3))
	}
	z.hasFixed = false
	if !buildTable(z.literals[:], headerRootBits, headerAlphabet, z.lengths[:headerSymbols]) {
		return z.fail(errHeaderCode)
	}
	z.lengthsRead, z.phase = 0, atCodeLengths
	return proceed
}

func (z *Inflater) readCodeLengths() outcome {
	const longestUnit = 2 * headerRootBits
	lengths := z.lengths[:z.symbolCount]
	for z.lengthsRead < len(lengths) {
		if z.count < longestUnit {
			z.refill()
		}
		e := z.literals[z.bits&(1<<headerRootBits-1)]
		if e.size() > z.count {
			return needInput
		}
		symbol, extra := e.base(), z.take(e.size())>>e.codeLength()
		if symbol < repeatPrevious {
			lengths[z.lengthsRead] = uint8(symbol)
			z.lengthsRead++
			continue
		}
		end := z.lengthsRead + int(repeatSpans[symbol-repeatPrevious].base) + extra
		if end > len(lengths) || symbol == repeatPrevious && z.lengthsRead == 0 {
			return z.fail(errRepeat)
		}
		var length uint8
		if symbol == repeatPrevious {
			length = lengths[z.lengthsRead-1]
		}
		for i := z.lengthsRead; i < end; i++ {
			lengths[i] = length
		}
		z.lengthsRead = end
	}
	if lengths[endOfBlock] == 0 {
		return z.fail(errNoEnd)
	}
	return z.useCodes(lengths[:z.literalCount], lengths[z.literalCount:])
}

func (z *Inflater) useCodes(literals, distances []uint8) outcome {
	if !buildTable(z.literals[:], literalRootBits, literalAlphabet, literals) {
		return z.fail(errLiteralSet)
	}
	if !buildTable(z.distances[:], distanceRootBits, distanceAlphabet, distances) {
		return z.fail(errDistanceSet)
	}
	z.phase = atSymbols
	return proceed
}

// readSymbols decodes a block's literals and matches. It takes those that
// readSymbolsFast leaves: near the end of a buffer, reaching into the window, or
// wrong. It reads one symbol ahead of a full buffer, so that a stream that fits
// exactly ends in the same call.
func (z *Inflater) readSymbols() outcome {
	for {
		if z.remaining > 0 {
			z.writePending()
			if z.remaining > 0 {
				return stop
			}
		}
		if len(z.src)-z.in >= fastInput && len(z.dst)-z.out >= fastOutput {
			z.readSymbolsFast()
		}
		z.refill()
		e := lookup(z.literals[:], literalRootBits, z.bits)
		switch {
		case e.size() > z.count:
			return needInput
		case e&isLiteral != 0:
			z.take(e.size())
			z.remaining, z.distance, z.literal = 1, 0, byte(e.base())
			continue
		case e&isEnd != 0:
			z.take(e.size())
			return z.endBlock()
		case e&isInvalid != 0:
			z.take(e.size())
			return z.fail(errLiteralCode)
		}
		rest := z.bits >> e.size()
		d := lookup(z.distances[:], distanceRootBits, rest)
		if e.size()+d.size() > z.count {
			return needInput
		}
		z.remaining, z.distance = e.value(z.bits), d.value(rest)
		z.take(e.size() + d.size())
		if d&isInvalid != 0 {
			return z.fail(errDistanceCode)
		}
		if z.distance > z.out+len(z.window) {
			return z.fail(errTooFarBack)
		}
	}
}

// writePending writes as much of the last symbol as fits.
func (z *Inflater) writePending() {
	end := min(z.out+z.remaining, len(z.dst))
	z.remaining -= end - z.out
	if z.distance == 0 {
		if z.out < end {
			z.dst[z.out] = z.literal
			z.out++
		}
		return
	}
	if z.distance > z.out {
		z.out += copy(z.dst[z.out:end], z.window[len(z.window)-(z.distance-z.out):])
	}
	// A match may overlap its own output: each copy doubles what the next can take.
	for from := z.out - z.distance; z.out < end; {
		z.out += copy(z.dst[z.out:end], z.dst[from:z.out])
	}
}
