package zlib

// store is level 0. Like zlib, it sizes blocks by the room in dst where they
// would be large, and otherwise gathers input in the window.
func (z *Deflater) store(flush Flush) bool {
	if z.storeDirectly(flush) {
		return true
	}
	if flush != NoFlush && flush != Finish && len(z.src) == 0 && z.pos == z.blockStart {
		return true
	}

	if len(z.src) > 2*windowSize-z.pos && z.blockStart >= windowSize {
		z.slide()
	}
	z.consume(z.gather(z.src))

	const largestOutput = 1 << 16
	gathered, most := z.pos-z.blockStart, largestOutput-z.output.storedHeaderSize()
	forced := (gathered > 0 || flush == Finish) && flush != NoFlush && len(z.src) == 0
	if gathered >= windowSize || forced {
		n := min(gathered, most)
		last := flush == Finish && len(z.src) == 0 && n == gathered
		z.output.stored(z.window[z.blockStart:][:n], last)
		z.blockStart += n
		if last {
			z.stage = writingTrailer
		}
		z.drain()
	}
	return false
}

// storeDirectly copies whole blocks to dst, and reports whether one ended the stream.
func (z *Deflater) storeDirectly(flush Flush) (last bool) {
	start := len(z.input) - len(z.src)
	for !last {
		gathered := z.window[z.blockStart:z.pos]
		all := len(gathered) + len(z.src)
		n := min(maxStored, all, len(z.dst)-z.output.storedHeaderSize())
		forced := n == all && (flush == Finish || flush != NoFlush && n > 0)
		if n < windowSize && !forced {
			break
		}
		last = flush == Finish && n == all
		z.output.storedHeader(n, last)
		z.dst = z.dst[z.output.read(z.dst):]
		old := copy(z.dst[:n], gathered)
		z.blockStart += old
		z.consume(copy(z.dst[old:n], z.src))
		z.dst = z.dst[n:]
		z.handBack()
		z.borrow()
	}
	if last {
		z.stage = writingTrailer
	}

	// A later level may look for matches in what was copied.
	copied := z.input[start : len(z.input)-len(z.src)]
	if len(copied) == 0 {
		return last
	}
	if len(copied) >= windowSize {
		z.clearChains()
		z.pos, copied = 0, copied[len(copied)-windowSize:]
	} else if z.pos+len(copied) >= 2*windowSize {
		z.slide()
	}
	z.gather(copied)
	z.blockStart = z.pos
	return last
}

// gather appends to the window what fits of p, outside the chains.
func (m *matcher) gather(p []byte) int {
	n := copy(m.window[m.pos:2*windowSize], p)
	m.pos += n
	m.unhashed = min(m.unhashed+n, windowSize)
	return n
}
