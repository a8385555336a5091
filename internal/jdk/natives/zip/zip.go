// Package zip holds the native methods of java.util.zip.
//
// They work on Java arrays in place, and let safepoints happen, and the arrays move, between strips of that work.
package zip

import (
	"hash/crc32"
	"sync"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/jdk/zlib"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// Natives holds one VM's open streams.
type Natives struct {
	inflaters streams[inflater]
	deflaters streams[deflater]
}

type inflater struct {
	zlib.Inflater
	buffers
}

type deflater struct {
	zlib.Deflater
	buffers
}

// restart also mends a stream that a lost page of a mapped file has stopped halfway through a step.
func (z *inflater) restart() { z.Reset(z.Framing()) }
func (z *deflater) restart() { z.Reset() }

// streams keeps ended streams for reuse: servers make one for each message, and a deflater is 260 KiB.
type streams[T any] struct {
	host.Handles[T]
	ended sync.Pool
}

func (s *streams[T]) take() *T {
	if z, ok := s.ended.Get().(*T); ok {
		return z
	}
	return new(T)
}

// Find returns the native method, or nil.
func (n *Natives) Find(method binding.Method) oscall.Func {
	return oscall.First(method, n.inflaterMethod, n.deflaterMethod, checksumMethod)
}

func framing(nowrap bool) zlib.Framing { return zlib.Framing(!nowrap) }

// progress packs what one call did. The last flag differs between the two classes.
func progress(produced, consumed int, finished, flag bool) layout.Value {
	counts := layout.Value(consumed) | layout.Value(produced)<<31
	return counts | layout.BoolValue(finished)<<62 | layout.BoolValue(flag)<<63
}

// stream is what inflaters and deflaters have in common.
type stream[T any] interface {
	*T
	Adler() uint32
	SetDictionary([]byte) error
	lendDictionary(oscall.Call, source) []byte
	restart()
}

func setDictionary[T any, S stream[T]](open *streams[T], from source) oscall.Func {
	return func(c oscall.Call) (layout.Value, error) {
		z := S(open.Get(c.Long(0)))
		var err error
		if !c.Thread.TouchRawMemory(func() { err = z.SetDictionary(z.lendDictionary(c, from)) }) {
			z.restart()
		}
		if err != nil {
			return 0, oscall.Exception{Class: binding.IllegalArgumentException}
		}
		return 0, nil
	}
}

func getAdler[T any, S stream[T]](open *streams[T]) oscall.Func {
	return func(c oscall.Call) (layout.Value, error) { return oscall.Int(S(open.Get(c.Long(0))).Adler()), nil }
}

func (s *streams[T]) end(c oscall.Call) (layout.Value, error) {
	s.ended.Put(s.Remove(c.Long(0)))
	return 0, nil
}

func (n *Natives) inflaterMethod(method binding.Method) oscall.Func {
	switch method {
	case binding.InflaterInit:
		return func(c oscall.Call) (layout.Value, error) {
			z := n.inflaters.take()
			z.Lender = &z.buffers
			z.Reset(framing(c.Bool(0)))
			return oscall.Long(n.inflaters.Add(z)), nil
		}
	case binding.InflaterReset:
		return func(c oscall.Call) (layout.Value, error) {
			n.inflaters.Get(c.Long(0)).restart()
			return 0, nil
		}
	case binding.InflateBytesToBytes:
		return n.inflate(inArray, inArray)
	case binding.InflateBytesToBuffer:
		return n.inflate(inArray, inMemory)
	case binding.InflateBufferToBytes:
		return n.inflate(inMemory, inArray)
	case binding.InflateBufferToBuffer:
		return n.inflate(inMemory, inMemory)
	case binding.InflaterSetDictionary:
		return setDictionary(&n.inflaters, inArray)
	case binding.InflaterSetDictionaryBuffer:
		return setDictionary(&n.inflaters, inMemory)
	case binding.InflaterGetAdler:
		return getAdler(&n.inflaters)
	case binding.InflaterEnd:
		return n.inflaters.end
	}
	return nil
}

func (n *Natives) inflate(input, output source) oscall.Func {
	return func(c oscall.Call) (layout.Value, error) {
		z := n.inflaters.Get(c.Long(1))
		dst, src, _ := z.lendBoth(c, input, output)
		var produced, consumed int
		var err error
		if !c.Thread.TouchRawMemory(func() { produced, consumed, err = z.Inflate(dst, src) }) {
			z.restart()
			return 0, nil
		}
		if err != nil {
			this := c.Object(0)
			this.Set(binding.InflaterInputConsumed, oscall.Int(consumed))
			this.Set(binding.InflaterOutputConsumed, oscall.Int(produced))
			return 0, oscall.Exception{Class: binding.DataFormatException, Message: err.Error()}
		}
		return progress(produced, consumed, z.Finished(), z.NeedsDictionary()), nil
	}
}

func (n *Natives) deflaterMethod(method binding.Method) oscall.Func {
	switch method {
	case binding.DeflaterInit:
		return func(c oscall.Call) (layout.Value, error) {
			z := n.deflaters.take()
			z.Lender = &z.buffers
			if z.Start(framing(c.Bool(2)), zlib.Level(c.Int(0)), zlib.Strategy(c.Int(1))) != nil {
				return 0, oscall.Exception{Class: binding.IllegalArgumentException}
			}
			return oscall.Long(n.deflaters.Add(z)), nil
		}
	case binding.DeflaterReset:
		return func(c oscall.Call) (layout.Value, error) {
			n.deflaters.Get(c.Long(0)).restart()
			return 0, nil
		}
	case binding.DeflateBytesToBytes:
		return n.deflate(inArray, inArray)
	case binding.DeflateBytesToBuffer:
		return n.deflate(inArray, inMemory)
	case binding.DeflateBufferToBytes:
		return n.deflate(inMemory, inArray)
	case binding.DeflateBufferToBuffer:
		return n.deflate(inMemory, inMemory)
	case binding.DeflaterSetDictionary:
		return setDictionary(&n.deflaters, inArray)
	case binding.DeflaterSetDictionaryBuffer:
		return setDictionary(&n.deflaters, inMemory)
	case binding.DeflaterGetAdler:
		return getAdler(&n.deflaters)
	case binding.DeflaterEnd:
		return n.deflaters.end
	}
	return nil
}

func (n *Natives) deflate(input, output source) oscall.Func {
	return func(c oscall.Call) (layout.Value, error) {
		z := n.deflaters.Get(c.Long(1))
		dst, src, next := z.lendBoth(c, input, output)
		var result layout.Value
		var err error
		if !c.Thread.TouchRawMemory(func() { result, err = deflate(&z.Deflater, dst, src, c.Int(next), c.Int(next+1)) }) {
			z.restart()
		}
		if err != nil {
			return 0, oscall.Exception{Class: binding.InternalError, Message: err.Error()}
		}
		return result, nil
	}
}

// deflate takes zlib's number for the flush. If the low bit of parameters is set,
// the rest hold a new strategy and level.
func deflate(z *zlib.Deflater, dst, src []byte, flush, parameters int32) (layout.Value, error) {
	if parameters&1 != 0 {
		level, strategy := zlib.Level(parameters>>3), zlib.Strategy(parameters>>1&3)
		produced, consumed, changed, err := z.SetParameters(dst, src, level, strategy)
		return progress(produced, consumed, false, !changed), err
	}
	flushes := [...]zlib.Flush{0: zlib.NoFlush, 2: zlib.SyncFlush, 3: zlib.FullFlush, 4: zlib.Finish}
	produced, consumed, err := z.Deflate(dst, src, flushes[flush])
	return progress(produced, consumed, z.Finished(), false), err
}

func checksumMethod(method binding.Method) oscall.Func {
	switch method {
	case binding.Adler32UpdateByte:
		return sumByte(zlib.Adler32)
	case binding.Adler32UpdateBytes:
		return sumArray(zlib.Adler32)
	case binding.Adler32UpdateBuffer:
		return sumMemory(zlib.Adler32)
	case binding.CRC32UpdateByte:
		return sumByte(updateCRC32)
	case binding.CRC32UpdateBytes:
		return sumArray(updateCRC32)
	case binding.CRC32UpdateBuffer:
		return sumMemory(updateCRC32)
	}
	return nil
}

// A checksum adds bytes to a sum.
type checksum func(sum uint32, p []byte) uint32

func updateCRC32(sum uint32, p []byte) uint32 { return crc32.Update(sum, crc32.IEEETable, p) }

func sumByte(update checksum) oscall.Func {
	var everyByte [256]byte // spares an allocation for each call
	for i := range everyByte {
		everyByte[i] = byte(i)
	}
	return func(c oscall.Call) (layout.Value, error) {
		return oscall.Int(update(uint32(c.Int(0)), everyByte[byte(c.Int(1)):][:1])), nil
	}
}

func sumArray(update checksum) oscall.Func {
	return func(c oscall.Call) (layout.Value, error) { return sumInStrips(c, update, false), nil }
}

func sumMemory(update checksum) oscall.Func {
	return func(c oscall.Call) (sum layout.Value, err error) {
		c.Thread.TouchRawMemory(func() { sum = sumInStrips(c, update, true) })
		return sum, nil
	}
}

// sumInStrips takes the arguments (sum, array or address, offset, length).
func sumInStrips(c oscall.Call, update checksum, direct bool) layout.Value {
	sum, offset := uint32(c.Int(0)), int(c.Int(2))
	for start, end := range c.Thread.Strips(int(c.Int(3)), rt.StripBytes) {
		if direct {
			sum = update(sum, c.Address(1).Bytes(offset + end)[offset+start:])
		} else {
			sum = update(sum, c.Bytes(1)[offset+start:offset+end])
		}
	}
	return oscall.Int(sum)
}
