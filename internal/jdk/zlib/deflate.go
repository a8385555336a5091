package zlib

import "encoding/binary"

// A Level trades time for size, from 0 (store) to 9 (smallest).
type Level int

// DefaultLevel stands for level 6.
const DefaultLevel Level = -1

// A Strategy says which matches are worth taking. The values are zlib's and Java's.
type Strategy int

const (
	DefaultStrategy Strategy = iota
	Filtered                 // no short matches
	HuffmanOnly              // no matches
)

// A Flush says how much of the input so far must reach the output. Each is
// stronger than those before it.
type Flush int8

const (
	neverCalled Flush = iota - 2
	outputFull        // the last call was cut short, so any flush has work to do
	NoFlush
	blockFlush // end the block, but not on a byte boundary
	SyncFlush  // all of it, up to a byte boundary
	FullFlush  // and later matches do not reach behind this point
	Finish     // and the stream ends
)

// ErrParameters reports a level or strategy that does not exist.
const ErrParameters Error = "invalid compression level or strategy"

// A stage says which part of the stream a Deflater writes next.
type stage uint8

const (
	writingHeader stage = iota
	writingBlocks
	writingTrailer
	written
)

// A Deflater compresses one stream at a time. Call Start before the first.
type Deflater struct {
	framing   Framing
	level     Level
	strategy  Strategy
	stage     stage
	lastFlush Flush
	adler     uint32

	loan
	// Only during a call:
	input    []byte // all of src
	src, dst []byte // what is left of each
	returned bool   // the Lender has them, so only their lengths are of use

	matcher
	block  blockEncoder
	output bitWriter
}

// Start starts a new stream, and keeps the memory of the last.
func (z *Deflater) Start(framing Framing, level Level, strategy Strategy) error {
	level, err := checkParameters(level, strategy)
	if err != nil {
		return err
	}
	z.framing, z.level, z.strategy = framing, level, strategy
	z.Reset()
	return nil
}

func checkParameters(level Level, strategy Strategy) (Level, error) {
	if level == DefaultLevel {
		level = 6
	}
	if level < 0 || int(level) >= len(efforts) || strategy < DefaultStrategy || strategy > HuffmanOnly {
		return 0, ErrParameters
	}
	return level, nil
}

// Reset starts a new stream with the same framing, level and strategy.
func (z *Deflater) Reset() {
	z.stage, z.lastFlush, z.adler = writingHeader, neverCalled, adlerStart
	z.forgetInput()
	z.forgetMatch()
	z.block.reset()
	z.output = bitWriter{bytes: z.output.bytes[:0]}
}

// Finished reports whether all of a finished stream has been handed out.
func (z *Deflater) Finished() bool { return z.stage == written && !z.output.pending() }

// Adler returns the checksum of a framed stream's input, or of its dictionary at first.
func (z *Deflater) Adler() uint32 { return z.adler }

// SetDictionary lets matches reach into dictionary. A framed stream takes it
// before its first output, a raw one whenever its input has been flushed.
func (z *Deflater) SetDictionary(dictionary []byte) error {
	if z.framing == Framed && z.stage != writingHeader || z.lookahead != 0 {
		return ErrState
	}
	if z.framing == Framed {
		z.adler, dictionary = z.sumDictionary(z.adler, dictionary)
	}
	if len(dictionary) >= windowSize {
		if z.framing == Raw {
			z.forgetInput()
		}
		dictionary = dictionary[len(dictionary)-windowSize:]
	}
	z.preload(dictionary)
	return nil
}

// SetParameters changes the level and strategy. Input given so far, src included,
// may first have to be compressed the old way: while dst is too small for that,
// changed is false and the call must be repeated.
func (z *Deflater) SetParameters(
	dst, src []byte, level Level, strategy Strategy,
) (produced, consumed int, changed bool, err error) {
	level, err = checkParameters(level, strategy)
	if err != nil {
		return 0, 0, false, err
	}
	if (strategy != z.strategy || efforts[level].method != efforts[z.level].method) && z.lastFlush != neverCalled {
		produced, consumed, err = z.Deflate(dst, src, blockFlush)
		if err != nil || consumed < len(src) || z.pos+z.lookahead != z.blockStart {
			return produced, consumed, false, err
		}
	}
	z.level, z.strategy = level, strategy
	return produced, consumed, true, nil
}

// Deflate compresses src into dst until it needs more input or more room. When
// dst comes back full, the call must be repeated with the same flush.
func (z *Deflater) Deflate(dst, src []byte, flush Flush) (produced, consumed int, err error) {
	if z.stage >= writingTrailer && flush != Finish {
		return 0, 0, ErrState
	}
	if len(dst) == 0 {
		return 0, 0, nil
	}
	z.input, z.src, z.dst = src, src, dst
	z.advance(flush)
	z.borrow()
	produced, consumed = len(dst)-len(z.dst), len(src)-len(z.src)
	z.input, z.src, z.dst = nil, nil, nil
	return produced, consumed, nil
}

func (z *Deflater) advance(flush Flush) {
	repeated := flush <= z.lastFlush && flush != Finish
	z.lastFlush = flush
	if z.output.pending() {
		if !z.drain() {
			return
		}
	} else if repeated && len(z.src) == 0 {
		return
	}
	if z.stage == writingHeader {
		z.writeHeader()
		z.drain()
		if z.output.pending() {
			return
		}
		z.lastFlush = flush
	}
	if z.stage == writingBlocks && (len(z.src) > 0 || z.lookahead > 0 || flush != NoFlush) {
		if !z.compress(flush) {
			if len(z.dst) == 0 {
				z.lastFlush = outputFull
			}
			return
		}
		z.markFlush(flush)
	}
	if z.stage == writingTrailer && len(z.src) == 0 {
		z.stage = written
		if z.framing == Framed {
			z.output.bytes = binary.BigEndian.AppendUint32(z.output.bytes, z.adler)
			z.drain()
		}
	}
}

func (z *Deflater) writeHeader() {
	z.stage = writingBlocks
	if z.framing == Raw {
		return
	}
	const windowBits = 7 << 4
	header := uint16(windowBits|methodDeflate) << 8
	if z.strategy != HuffmanOnly {
		header |= efforts[z.level].headerHint << 6
	}
	if z.pos != 0 {
		header |= flagDictionary
	}
	z.output.bytes = binary.BigEndian.AppendUint16(z.output.bytes, header+31-header%31)
	if z.pos != 0 {
		z.output.bytes = binary.BigEndian.AppendUint32(z.output.bytes, z.adler)
	}
	z.adler = adlerStart
}

// compress reports whether it has ended a block at the end of the input, as flush asks.
func (z *Deflater) compress(flush Flush) bool {
	method := efforts[z.level].method
	if method == storing {
		return z.store(flush)
	}
	z.handBackForSearch()
	var done bool
	switch {
	case z.strategy == HuffmanOnly:
		done = z.takeLiterals(flush)
	case method == greedy:
		done = z.takeGreedily(flush)
	default:
		done = z.takeLazily(flush)
	}
	if !done {
		return false
	}
	return flush != Finish && z.block.empty() || z.endBlock(flush == Finish)
}

// markFlush writes the empty stored block that lets a reader catch up.
func (z *Deflater) markFlush(flush Flush) {
	if flush == SyncFlush || flush == FullFlush {
		z.output.storedHeader(0, false)
	}
	if flush == FullFlush {
		z.forgetInput()
	}
	z.drain()
}

// endBlock encodes the symbols taken so far, and reports whether dst has room left.
func (z *Deflater) endBlock(last bool) bool {
	var plain []byte // nil once the block's start has slid out of the window
	if z.blockStart >= 0 {
		plain = z.window[z.blockStart:z.pos]
	}
	z.block.write(&z.output, plain, last)
	z.blockStart = z.pos
	if last {
		z.stage = writingTrailer
	}
	room := z.drain()
	z.handBackForSearch()
	return room
}

// drain hands out pending output, and reports whether dst has room left.
func (z *Deflater) drain() bool {
	z.borrow()
	z.dst = z.dst[z.output.read(z.dst):]
	if len(z.dst) == 0 {
		z.lastFlush = outputFull
	}
	return len(z.dst) > 0
}

// consume marks n bytes of the input as read.
func (z *Deflater) consume(n int) {
	if z.framing == Framed {
		z.adler = Adler32(z.adler, z.src[:n])
	}
	z.src = z.src[n:]
}

// handBackForSearch does without the buffers if the search for matches, which reads only the window, may take long.
func (z *Deflater) handBackForSearch() {
	const fewCandidates = 32 << 10
	if z.lookahead*efforts[z.level].chain > fewCandidates {
		z.handBack()
	}
}

func (z *Deflater) handBack() {
	if z.Lender != nil && !z.returned {
		z.returned = true
		z.Lender.TakeBack()
	}
}

// borrow comes before any use of the buffers that may follow handBack.
func (z *Deflater) borrow() {
	if z.returned {
		z.returned = false
		dst, src := z.Lender.Lend()
		z.input, z.src, z.dst = src, src[len(src)-len(z.src):], dst[len(dst)-len(z.dst):]
	}
}
