package zlib

import (
	"encoding/binary"
	"math/bits"
)

// The texts are zlib's, because Java programs see them.
const (
	errHeaderCheck  Error = "incorrect header check"
	errMethod       Error = "unknown compression method"
	errWindowSize   Error = "invalid window size"
	errBlockType    Error = "invalid block type"
	errStoredLength Error = "invalid stored block lengths"
	errSymbolCount  Error = "too many length or distance symbols"
	errHeaderCode   Error = "invalid code lengths set"
	errRepeat       Error = "invalid bit length repeat"
	errNoEnd        Error = "invalid code -- missing end-of-block"
	errLiteralSet   Error = "invalid literal/lengths set"
	errDistanceSet  Error = "invalid distances set"
	errLiteralCode  Error = "invalid literal/length code"
	errDistanceCode Error = "invalid distance code"
	errTooFarBack   Error = "invalid distance too far back"
	errDataCheck    Error = "incorrect data check"
)

// ErrDictionary reports a dictionary other than the one that a stream names.
const ErrDictionary Error = "incorrect dictionary"

// A phase names what an Inflater reads next.
type phase uint8

const (
	atHeader phase = iota
	atDictionaryID
	atDictionary
	atBlock
	atStoredLength
	atStoredBytes
	atSymbolCounts
	atHeaderCode
	atCodeLengths
	atSymbols
	atTrailer
	atEnd
	atError
)

// An Inflater decompresses one stream at a time. Call Reset before the first.
//
// Every step reads one unit of at most 48 bits, such as a whole match, or else
// nothing. So a call can stop between any two steps, and the bits that it keeps
// for the next call all belong to the stream.
type Inflater struct {
	progress
	loan
	window []byte // the latest output of earlier calls; made when a call ends mid-stream

	lengths   [fixedLiteralSymbols + fixedDistanceSymbols]uint8
	literals  [literalTableSize]entry // holds the header code while lengths are read
	distances [distanceTableSize]entry
	hasFixed  bool // the tables hold the fixed codes
}

// progress is the part of an Inflater that starts afresh with each stream.
type progress struct {
	framing   Framing
	phase     phase
	lastBlock bool
	err       error
	adler     uint32

	src, dst     []byte // each up to the end of its strip; only during a call
	in, out      int
	summed       int // how much of dst the checksum covers
	bits         uint64
	count        uint
	literalCount int
	symbolCount  int
	headerCount  int
	lengthsRead  int

	// What is still to be written of a stored block or match; of a literal when distance is 0.
	remaining, distance int
	literal             byte
}

// Reset starts a new stream, and keeps the memory of the last.
func (z *Inflater) Reset(framing Framing) {
	z.progress = progress{framing: framing, phase: atBlock}
	z.window = z.window[:0]
	if framing == Framed {
		z.phase, z.adler = atHeader, adlerStart
	}
}

// Framing returns the framing given to Reset.
func (z *Inflater) Framing() Framing { return z.framing }

// Finished reports whether the end of the stream has been read.
func (z *Inflater) Finished() bool { return z.phase == atEnd }

// NeedsDictionary reports whether Inflate waits for SetDictionary.
func (z *Inflater) NeedsDictionary() bool { return z.phase == atDictionary }

// Adler returns the checksum of a framed stream's output, or of the dictionary that it needs.
func (z *Inflater) Adler() uint32 { return z.adler }

// SetDictionary lets matches reach into dictionary. A raw stream takes one at any time.
func (z *Inflater) SetDictionary(dictionary []byte) error {
	if z.framing == Framed {
		if z.phase != atDictionary {
			return ErrState
		}
		var sum uint32
		sum, dictionary = z.sumDictionary(adlerStart, dictionary)
		if sum != z.adler {
			return ErrDictionary
		}
		z.phase, z.adler = atBlock, adlerStart
	}
	z.remember(dictionary)
	return nil
}

// Inflate decompresses src into dst until it needs more input, more room or a
// dictionary, or the stream ends. After an error, only Reset revives it.
func (z *Inflater) Inflate(dst, src []byte) (produced, consumed int, err error) {
	z.in, z.out, z.summed = 0, 0, 0
	for !z.inflateStrip(dst, src) {
		dst, src = z.renew(dst, src)
	}
	if z.phase < atTrailer {
		z.remember(dst[:z.out])
	}
	z.src, z.dst = nil, nil
	return z.out, z.in, z.err
}

// inflateStrip goes on through a part of the buffers, and reports whether the call is over.
func (z *Inflater) inflateStrip(dst, src []byte) (over bool) {
	// Input can be far slower than output: a dozen bytes of it may have the tables built anew.
	const inputStrip, outputStrip = 16 << 10, 256 << 10
	z.src = src[:min(len(src), z.in+inputStrip)]
	z.dst = dst[:min(len(dst), z.out+outputStrip)]
	result := proceed
	for result == proceed {
		z.refill()
		result = z.step()
	}
	cutShort := z.in == len(z.src) && z.in < len(src) || z.out == len(z.dst) && z.out < len(dst)
	if result != needInput {
		z.unread()
	}
	z.sumOutput()
	return !cutShort
}

// An outcome says whether a call can take another step.
type outcome uint8

const (
	proceed outcome = iota
	needInput
	stop
)

func (z *Inflater) step() outcome {
	switch z.phase {
	case atHeader:
		return z.readHeader()
	case atDictionaryID:
		if z.count < 32 {
			return needInput
		}
		z.adler, z.phase = bits.ReverseBytes32(uint32(z.take(32))), atDictionary
		return proceed
	case atBlock:
		return z.readBlockType()
	case atStoredLength:
		return z.readStoredLength()
	case atStoredBytes:
		return z.copyStored()
	case atSymbolCounts:
		return z.readSymbolCounts()
	case atHeaderCode:
		return z.readHeaderCode()
	case atCodeLengths:
		return z.readCodeLengths()
	case atSymbols:
		return z.readSymbols()
	case atTrailer:
		return z.readTrailer()
	}
	return stop
}

func (z *Inflater) fail(err Error) outcome {
	z.phase, z.err = atError, err
	return stop
}

// refill leaves at least 56 bits, unless the input runs out. Bits past the count are zero.
func (z *Inflater) refill() {
	if len(z.src)-z.in >= 8 {
		word := binary.LittleEndian.Uint64(z.src[z.in:])
		z.in += int(63-z.count) >> 3
		z.bits = (z.bits | word<<(z.count&63)) & (1<<((z.count|56)&63) - 1)
		z.count |= 56
		return
	}
	for ; z.count < 56 && z.in < len(z.src); z.count += 8 {
		z.bits |= uint64(z.src[z.in]) << z.count
		z.in++
	}
}

// unread returns to the input the whole bytes that this call read ahead.
func (z *Inflater) unread() {
	n := min(int(z.count/8), z.in)
	z.in -= n
	z.count -= 8 * uint(n)
	z.bits &= 1<<z.count - 1
}

func (z *Inflater) take(n uint) int {
	value := z.bits & (1<<(n&63) - 1)
	z.bits >>= n & 63
	z.count -= n
	return int(value)
}

func (z *Inflater) sumOutput() {
	if z.framing == Framed {
		z.adler = Adler32(z.adler, z.dst[z.summed:z.out])
		z.summed = z.out
	}
}

// remember appends p to the window. Its spare room makes sliding rare.
func (z *Inflater) remember(p []byte) {
	p = p[max(0, len(p)-windowSize):]
	if len(z.window)+len(p) > 2*windowSize {
		kept := z.window[len(z.window)-(windowSize-len(p)):]
		z.window = z.window[:copy(z.window, kept)]
	}
	z.window = append(z.window, p...)
}

func (z *Inflater) readHeader() outcome {
	if z.count < 16 {
		return needInput
	}
	method, flags := z.take(8), z.take(8)
	switch {
	case (method<<8|flags)%31 != 0:
		return z.fail(errHeaderCheck)
	case method&15 != methodDeflate:
		return z.fail(errMethod)
	case 256<<(method>>4) > windowSize:
		return z.fail(errWindowSize)
	case flags&flagDictionary != 0:
		z.phase = atDictionaryID
	default:
		z.phase = atBlock
	}
	return proceed
}

func (z *Inflater) readTrailer() outcome {
	z.take(z.count % 8)
	if z.framing == Framed {
		if z.count < 32 {
			return needInput
		}
		z.sumOutput()
		if bits.ReverseBytes32(uint32(z.take(32))) != z.adler {
			return z.fail(errDataCheck)
		}
	}
	z.phase = atEnd
	return stop
}
