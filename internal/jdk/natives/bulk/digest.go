package bulk

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding"
	"encoding/binary"
	"hash"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// The compression functions of MD5, SHA-1 and SHA-2. The JDK still buffers and pads the input.

// algorithm is a compression function. The digests that share one differ only in their first state and their length.
type algorithm int

const (
	algorithmMD5 algorithm = iota
	algorithmSHA1
	algorithmSHA256
	algorithmSHA512
	numAlgorithms
)

// algorithmOf returns what a digest's class computes, and the class that declares its state; nil for any other digest.
func algorithmOf(c *class.Class) (algorithm, *class.Class) {
	for ; c != nil && c.Loader.IsBoot(); c = c.Super {
		switch c.Name {
		case binding.MD5:
			return algorithmMD5, c
		case binding.SHA:
			return algorithmSHA1, c
		case binding.SHA2:
			return algorithmSHA256, c
		case binding.SHA5:
			return algorithmSHA512, c
		}
	}
	return 0, nil
}

// A compressor runs whole blocks through one of Go's hashes. The JDK's state goes in and out in the
// hash's marshalled form: a tag, the words of the state in big-endian order, and an empty buffer.
type compressor struct {
	hash  resumable
	saved []byte
}

type resumable interface {
	hash.Hash
	encoding.BinaryAppender
	encoding.BinaryUnmarshaler
}

const tagSize = 4

func newCompressor(a algorithm) (c *compressor, err error) {
	constructors := [...]func() hash.Hash{md5.New, sha1.New, sha256.New, sha512.New}
	c = &compressor{hash: constructors[a]().(resumable)}
	c.saved, err = c.hash.AppendBinary(nil)
	return c, err
}

// compress updates a state, an int[] or for SHA-512 a long[], with whole blocks.
func (l *library) compress(mem layout.Memory, a algorithm, state layout.Ref, blocks []byte) (err error) {
	c, _ := l.digests[a].Get().(*compressor)
	if c == nil {
		c, err = newCompressor(a)
		if err != nil {
			return err
		}
	}
	// The halves of a long change places, to be in big-endian order too.
	words, swap := mem.Ints(state), 0
	if a == algorithmSHA512 {
		words = layout.Slice[int32](mem.Element(state, layout.Long, 0), 2*mem.Length(state))
		swap = 1
	}
	for i := range words {
		binary.BigEndian.PutUint32(c.saved[tagSize+4*i:], uint32(words[i^swap]))
	}
	err = c.hash.UnmarshalBinary(c.saved)
	if err == nil {
		_, err = c.hash.Write(blocks)
	}
	if err == nil {
		c.saved, err = c.hash.AppendBinary(c.saved[:0])
	}
	if err != nil {
		return err
	}
	for i := range words {
		words[i^swap] = int32(binary.BigEndian.Uint32(c.saved[tagSize+4*i:]))
	}
	l.digests[a].Put(c)
	return nil
}

// compressOne is implCompress0(byte[] block, int offset).
func (l *library) compressOne(c *class.Class) rt.Native {
	a, holder := algorithmOf(c)
	state := holder.KnownField(binding.DigestState).Offset
	blockSize := holder.KnownField(binding.DigestBlockSize).Offset
	return func(t *rt.Thread, args rt.Args) layout.Value {
		digest := args.Ref(0)
		block := t.Mem.Bytes(args.Ref(1))[args.Int(2):][:*t.Mem.Field(digest, blockSize).Int32()]
		if err := l.compress(t.Mem, a, *t.Mem.Field(digest, state).Ref(), block); err != nil {
			return t.Throw(binding.InternalError, err.Error())
		}
		return 0
	}
}

// compressMany is implCompressMultiBlock0(byte[] input, int offset, int limit): it takes the blocks
// that start at or before limit, and returns where they end.
func (l *library) compressMany(base *class.Class) rt.Native {
	const blocksPerStrip = 1024
	sizeField := base.KnownField(binding.DigestBlockSize).Offset
	compressBlock := base.KnownMethod(binding.DigestBaseImplCompress)
	return func(t *rt.Thread, args rt.Args) layout.Value {
		a, holder := algorithmOf(t.ClassOf(args.Ref(0)))
		size := int(*t.Mem.Field(args.Ref(0), sizeField).Int32())
		offset, limit := int(args.Int(2)), int(args.Int(3))
		length := max(limit-offset+size, 0) / size * size
		if holder == nil {
			for start := range t.Strips(length, size) {
				digest, input := layout.RefValue(args.Ref(0)), layout.RefValue(args.Ref(1))
				t.CallVirtual(compressBlock, digest, input, layout.IntValue(int32(offset+start)))
				if t.Failed() {
					return 0
				}
			}
			return layout.IntValue(int32(offset + length))
		}
		for start, end := range t.Strips(length, blocksPerStrip*size) {
			blocks := t.Mem.Bytes(args.Ref(1))[offset:][start:end]
			state := *t.Mem.Field(args.Ref(0), holder.KnownField(binding.DigestState).Offset).Ref()
			if err := l.compress(t.Mem, a, state, blocks); err != nil {
				return t.Throw(binding.InternalError, err.Error())
			}
		}
		return layout.IntValue(int32(offset + length))
	}
}
