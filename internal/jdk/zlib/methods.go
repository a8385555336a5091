package zlib

// A method is a way to turn input into literals and matches.
type method uint8

const (
	storing method = iota
	greedy         // take the first position's best match
	lazy           // unless the next position has a longer one
)

// An effort bounds the search at one level. The figures are zlib's.
type effort struct {
	method     method
	good       int // after a match this long, try a quarter as many candidates
	short      int // lazy: only a shorter match is worth bettering; greedy: no longer one joins the chains
	nice       int // stop at a match this long
	chain      int // candidates to try
	headerHint uint16
}

var efforts = [10]effort{
	{method: storing},
	{greedy, 4, 4, 8, 4, 0},
	{greedy, 4, 5, 16, 8, 1},
	{greedy, 4, 6, 32, 32, 1},
	{lazy, 4, 4, 16, 16, 1},
	{lazy, 8, 16, 32, 32, 1},
	{lazy, 8, 16, 128, 128, 2},
	{lazy, 8, 32, 128, 256, 3},
	{lazy, 32, 128, 258, 1024, 3},
	{lazy, 32, 258, 258, 4096, 3},
}

// The take methods encode input until it or dst runs out. They report whether a
// flush has made them take all of it.

// ready tops up the lookahead, and reports whether the next byte can be encoded.
func (z *Deflater) ready(flush Flush) bool {
	if len(z.src) > 0 {
		z.borrow()
		z.consume(z.fill(z.src))
		z.handBackForSearch()
	} else {
		z.fill(nil) // it may still slide the window
	}
	return z.lookahead >= minLookahead || z.lookahead > 0 && flush != NoFlush
}

func (z *Deflater) skip(n int) {
	z.pos += n
	z.lookahead -= n
}

func (z *Deflater) takeLiterals(flush Flush) bool {
	for {
		if z.lookahead == 0 {
			z.ready(flush)
			if z.lookahead == 0 {
				break
			}
		}
		z.matchLength = 0
		z.block.addLiteral(z.window[z.pos])
		z.skip(1)
		if z.block.full() && !z.endBlock(false) {
			return false
		}
	}
	if flush != NoFlush {
		z.unhashed = 0
	}
	return flush != NoFlush
}

func (z *Deflater) takeGreedily(flush Flush) bool {
	e := &efforts[z.level]
	for z.lookahead >= minLookahead || z.ready(flush) {
		if z.lookahead >= minMatch {
			if candidate := z.insert(z.pos); z.reaches(candidate) {
				z.matchLength = z.longestMatch(candidate, e)
			}
		}
		if length := z.matchLength; length >= minMatch {
			z.block.addMatch(length, z.pos-z.matchStart)
			if length <= e.short && z.lookahead-length >= minMatch {
				for pos := z.pos + 1; pos < z.pos+length; pos++ {
					z.insert(pos)
				}
			}
			z.skip(length)
			z.matchLength = 0
		} else {
			z.block.addLiteral(z.window[z.pos])
			z.skip(1)
		}
		if z.block.full() && !z.endBlock(false) {
			return false
		}
	}
	return z.tookAll(flush)
}

func (z *Deflater) takeLazily(flush Flush) bool {
	e := &efforts[z.level]
	for z.lookahead >= minLookahead || z.ready(flush) {
		previousStart := z.matchStart
		z.previousLength, z.matchLength = z.matchLength, minMatch-1
		if z.lookahead >= minMatch {
			if candidate := z.insert(z.pos); z.reaches(candidate) && z.previousLength < e.short {
				if length := z.longestMatch(candidate, e); z.worthwhile(length) {
					z.matchLength = length
				}
			}
		}
		room := true
		if length := z.previousLength; length >= minMatch && z.matchLength <= length {
			z.block.addMatch(length, z.pos-1-previousStart)
			for pos, end := z.pos+1, z.pos+min(length-1, z.lookahead-minMatch+1); pos < end; pos++ {
				z.insert(pos)
			}
			z.skip(length - 1)
			z.matchLength, z.previousLength, z.deferred = minMatch-1, 0, false
			room = !z.block.full() || z.endBlock(false)
		} else {
			if z.deferred {
				z.block.addLiteral(z.window[z.pos-1])
				room = !z.block.full() || z.endBlock(false)
			}
			z.deferred = true
			z.skip(1)
		}
		if !room {
			return false
		}
	}
	if flush != NoFlush && z.deferred {
		z.block.addLiteral(z.window[z.pos-1])
		z.deferred = false
	}
	return z.tookAll(flush)
}

// worthwhile reports whether the match just found is likely to beat its literals.
func (z *Deflater) worthwhile(length int) bool {
	const filteredUpTo, farAway = 5, 4096
	if z.strategy == Filtered {
		return length > filteredUpTo
	}
	return length != minMatch || z.pos-z.matchStart <= farAway
}

func (z *Deflater) tookAll(flush Flush) bool {
	if flush != NoFlush {
		z.unhashed = min(z.pos, minMatch-1)
	}
	return flush != NoFlush
}
