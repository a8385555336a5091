package zlib

import "math/bits"

const (
	hashBits = 15
	// minLookahead is what must follow a position for its longest match, and the
	// next position's hash, to be known.
	minLookahead = maxMatch + minMatch + 1
	maxDistance  = windowSize - minLookahead
)

// A matcher holds the recent input and finds repeats in it. Positions with the
// same hash of three bytes form a chain, newest first; position 0 ends a chain.
type matcher struct {
	pos        int // the next byte to encode
	lookahead  int // how many bytes from pos on are in the window
	blockStart int // negative once it has slid out
	unhashed   int // how many bytes before pos lacked the lookahead to join a chain

	matchStart, matchLength int
	previousLength          int  // the match to beat; as in zlib, it carries over a change of method
	deferred                bool // the byte before pos waits for a longer match at pos
	chained                 bool // a chain may be in use

	head   [1 << hashBits]uint16
	older  [windowSize]uint16
	window [2*windowSize + minLookahead + 8]byte // comparisons run past the input
}

func (m *matcher) forgetInput() {
	m.pos, m.lookahead, m.blockStart, m.unhashed = 0, 0, 0, 0
	m.clearChains()
}

func (m *matcher) forgetMatch() {
	m.matchLength, m.previousLength, m.deferred = minMatch-1, minMatch-1, false
}

func (m *matcher) clearChains() {
	if m.chained {
		clear(m.head[:])
		m.chained = false
	}
}

// insert puts pos at the front of its chain, and returns the position after it.
func (m *matcher) insert(pos int) int {
	at := int(uint16(pos))
	hash := (uint(m.window[at])<<10 ^ uint(m.window[at+1])<<5 ^ uint(m.window[at+2])) % (1 << hashBits)
	next := m.head[hash]
	m.older[at%windowSize], m.head[hash] = next, uint16(pos)
	return int(next)
}

// slide drops the older half of the window.
func (m *matcher) slide() {
	copy(m.window[:], m.window[windowSize:m.pos+m.lookahead])
	m.pos -= windowSize
	m.blockStart -= windowSize
	m.matchStart -= windowSize
	m.unhashed = min(m.unhashed, m.pos)
	if m.chained {
		slideChains(&m.head)
		slideChains(&m.older)
	}
}

func slideChains(positions *[windowSize]uint16) {
	for i, pos := range positions {
		positions[i] = (pos - windowSize) & uint16(int16(pos)>>15) // 0 if it slid out
	}
}

// fill tops up the lookahead from src, and returns how much it took.
func (m *matcher) fill(src []byte) (taken int) {
	for {
		if m.pos >= windowSize+maxDistance {
			m.slide()
		}
		if taken == len(src) {
			return taken
		}
		n := copy(m.window[m.pos+m.lookahead:2*windowSize], src[taken:])
		taken += n
		m.lookahead += n
		m.chained = true
		for ; m.unhashed > 0 && m.unhashed+m.lookahead >= minMatch; m.unhashed-- {
			m.insert(m.pos - m.unhashed)
		}
		if m.lookahead >= minLookahead || taken == len(src) {
			return taken
		}
	}
}

// preload adds bytes that matches may reach, but that are not to be encoded.
func (m *matcher) preload(p []byte) {
	for p = p[m.fill(p):]; m.lookahead >= minMatch; p = p[m.fill(p):] {
		for ; m.lookahead >= minMatch; m.pos, m.lookahead = m.pos+1, m.lookahead-1 {
			m.insert(m.pos)
		}
	}
	m.pos += m.lookahead
	m.blockStart, m.unhashed, m.lookahead = m.pos, m.lookahead, 0
	m.forgetMatch()
}

// reaches reports whether a match may start at candidate.
func (m *matcher) reaches(candidate int) bool {
	return candidate != 0 && m.pos-candidate <= maxDistance
}

// longestMatch walks the chain from candidate for a match longer than
// previousLength. It sets matchStart if it finds one, and returns the best length.
func (m *matcher) longestMatch(candidate int, e *effort) int {
	window, pos, best := uncheckedOf(m.window[:]), m.pos, m.previousLength
	tries, limit := e.chain, max(pos-maxDistance, 0)
	if best >= e.good {
		tries /= 4
	}
	tail := window.load16(pos + best - 1)
	for {
		if window.load16(candidate+best-1) == tail && window.load16(candidate) == window.load16(pos) {
			length := 2
			for ; length < maxMatch; length += 8 {
				if diff := window.load64(candidate+length) ^ window.load64(pos+length); diff != 0 {
					length += bits.TrailingZeros64(diff) / 8
					break
				}
			}
			if length > best {
				m.matchStart, best = candidate, length
				if length >= min(e.nice, m.lookahead) {
					break
				}
				tail = window.load16(pos + best - 1)
			}
		}
		candidate = int(m.older[candidate&(windowSize-1)])
		tries--
		if tries == 0 || candidate <= limit {
			break
		}
	}
	return min(best, m.lookahead)
}
