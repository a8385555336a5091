// Package zip holds the native methods of java.util.zip.
//
// None of them leaves the Java state, so they work on Java arrays in place.
package zip

import (
	"hash/crc32"
	"strings"
	"sync"

	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/jdk/zlib"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/runtime/layout"
)

// Natives holds one VM's open streams.
type Natives struct {
	inflaters streams[zlib.Inflater]
	deflaters streams[zlib.Deflater]
}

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
func (n *Natives) Find(class, name string) oscall.Func {
	switch class {
	case "java/util/zip/Inflater":
		return n.inflaterMethod(name)
	case "java/util/zip/Deflater":
		return n.deflaterMethod(name)
	case "java/util/zip/Adler32":
		return checksumMethod(name, zlib.Adler32)
	case "java/util/zip/CRC32":
		return checksumMethod(name, func(sum uint32, p []byte) uint32 { return crc32.Update(sum, crc32.IEEETable, p) })
	}
	return nil
}

// A source reads the arguments, from the i'th, that name a buffer. It also returns the index after them.
type source func(c oscall.Call, i int) (p []byte, next int)

// The library has checked the bounds of both kinds.

func inArray(c oscall.Call, i int) ([]byte, int) {
	return c.Bytes(i)[c.Int(i+1):][:c.Int(i+2)], i + 3
}

func inMemory(c oscall.Call, i int) ([]byte, int) { return c.Buffer(i), i + 2 }

// sources returns the kinds of input and output that end the name of a method such as inflateBytesBuffer.
func sources(kinds string) (input, output source) {
	input, output = inArray, inArray
	if strings.HasPrefix(kinds, "Buffer") {
		input = inMemory
	}
	if strings.HasSuffix(kinds, "Buffer") {
		output = inMemory
	}
	return input, output
}

func framing(nowrap bool) zlib.Framing { return zlib.Framing(!nowrap) }

// progress packs what one call did. The last flag differs between the two classes.
func progress(produced, consumed int, finished, flag bool) layout.Value {
	return layout.Value(consumed) | layout.Value(produced)<<31 | layout.BoolValue(finished)<<62 | layout.BoolValue(flag)<<63
}

// stream is what inflaters and deflaters have in common.
type stream[T any] interface {
	*T
	Adler() uint32
	SetDictionary([]byte) error
}

func streamMethod[T any, S stream[T]](name string, open *streams[T]) oscall.Func {
	switch name {
	case "setDictionary", "setDictionaryBuffer":
		_, from := sources(name)
		return func(c oscall.Call) (layout.Value, error) {
			dictionary, _ := from(c, 1)
			if S(open.Get(c.Long(0))).SetDictionary(dictionary) != nil {
				return 0, oscall.Exception{Class: "java/lang/IllegalArgumentException"}
			}
			return 0, nil
		}
	case "getAdler":
		return func(c oscall.Call) (layout.Value, error) { return oscall.Int(S(open.Get(c.Long(0))).Adler()), nil }
	case "end":
		return func(c oscall.Call) (layout.Value, error) {
			open.ended.Put(open.Remove(c.Long(0)))
			return 0, nil
		}
	}
	return nil
}

func (n *Natives) inflaterMethod(name string) oscall.Func {
	switch name {
	case "initIDs":
		return oscall.Nothing
	case "init":
		return func(c oscall.Call) (layout.Value, error) {
			z := n.inflaters.take()
			z.Reset(framing(c.Bool(0)))
			return oscall.Long(n.inflaters.Add(z)), nil
		}
	case "reset":
		return func(c oscall.Call) (layout.Value, error) {
			z := n.inflaters.Get(c.Long(0))
			z.Reset(z.Framing())
			return 0, nil
		}
	case "inflateBytesBytes", "inflateBytesBuffer", "inflateBufferBytes", "inflateBufferBuffer":
		input, output := sources(strings.TrimPrefix(name, "inflate"))
		return func(c oscall.Call) (layout.Value, error) {
			z := n.inflaters.Get(c.Long(1))
			src, next := input(c, 2)
			dst, _ := output(c, next)
			produced, consumed, err := z.Inflate(dst, src)
			if err != nil {
				this := c.Object(0)
				this.Set("inputConsumed", oscall.Int(consumed))
				this.Set("outputConsumed", oscall.Int(produced))
				return 0, oscall.Exception{Class: "java/util/zip/DataFormatException", Message: err.Error()}
			}
			return progress(produced, consumed, z.Finished(), z.NeedsDictionary()), nil
		}
	}
	return streamMethod(name, &n.inflaters)
}

func (n *Natives) deflaterMethod(name string) oscall.Func {
	switch name {
	case "init":
		return func(c oscall.Call) (layout.Value, error) {
			z := n.deflaters.take()
			if z.Start(framing(c.Bool(2)), zlib.Level(c.Int(0)), zlib.Strategy(c.Int(1))) != nil {
				return 0, oscall.Exception{Class: "java/lang/IllegalArgumentException"}
			}
			return oscall.Long(n.deflaters.Add(z)), nil
		}
	case "reset":
		return func(c oscall.Call) (layout.Value, error) {
			n.deflaters.Get(c.Long(0)).Reset()
			return 0, nil
		}
	case "deflateBytesBytes", "deflateBytesBuffer", "deflateBufferBytes", "deflateBufferBuffer":
		input, output := sources(strings.TrimPrefix(name, "deflate"))
		return func(c oscall.Call) (layout.Value, error) {
			src, next := input(c, 2)
			dst, next := output(c, next)
			result, err := deflate(n.deflaters.Get(c.Long(1)), dst, src, c.Int(next), c.Int(next+1))
			if err != nil {
				return 0, oscall.Exception{Class: "java/lang/InternalError", Message: err.Error()}
			}
			return result, nil
		}
	}
	return streamMethod(name, &n.deflaters)
}

// deflate takes zlib's number for the flush. If the low bit of parameters is set,
// the rest hold a new strategy and level.
func deflate(z *zlib.Deflater, dst, src []byte, flush, parameters int32) (layout.Value, error) {
	if parameters&1 != 0 {
		produced, consumed, changed, err := z.SetParameters(dst, src, zlib.Level(parameters>>3), zlib.Strategy(parameters>>1&3))
		return progress(produced, consumed, false, !changed), err
	}
	flushes := [...]zlib.Flush{0: zlib.NoFlush, 2: zlib.SyncFlush, 3: zlib.FullFlush, 4: zlib.Finish}
	produced, consumed, err := z.Deflate(dst, src, flushes[flush])
	return progress(produced, consumed, z.Finished(), false), err
}

func checksumMethod(name string, update func(sum uint32, p []byte) uint32) oscall.Func {
	switch name {
	case "update":
		var everyByte [256]byte // spares an allocation for each call
		for i := range everyByte {
			everyByte[i] = byte(i)
		}
		return func(c oscall.Call) (layout.Value, error) {
			return oscall.Int(update(uint32(c.Int(0)), everyByte[byte(c.Int(1)):][:1])), nil
		}
	case "updateBytes", "updateBytes0":
		return func(c oscall.Call) (layout.Value, error) {
			p, _ := inArray(c, 1)
			return oscall.Int(update(uint32(c.Int(0)), p)), nil
		}
	case "updateByteBuffer", "updateByteBuffer0":
		return func(c oscall.Call) (layout.Value, error) {
			p := (c.Address(1) + layout.Addr(c.Int(2))).Bytes(int(c.Int(3)))
			return oscall.Int(update(uint32(c.Int(0)), p)), nil
		}
	}
	return nil
}
