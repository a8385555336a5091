package bulk

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/subtle"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// The modes of operation of block ciphers, and GCM's hash. A safepoint or a call into Java may move objects, so slices
// of Java arrays are taken afresh after each.

// maxRun is the most bytes that a cipher does between safepoints.
const maxRun = 4096 * aes.BlockSize

// maxSlowRun is the same for a cipher that is called in Java for each block.
const maxSlowRun = 256 * aes.BlockSize

func isAES(t *rt.Thread, jdkCipher layout.Ref) bool {
	return t.ClassOf(jdkCipher).Name == binding.AESCrypt
}

// newAES returns Go's cipher with the key of the JDK's, or throws and returns nil.
func newAES(t *rt.Thread, jdkCipher layout.Ref) cipher.Block {
	block, err := aes.NewCipher(t.Mem.Bytes(*t.Field(jdkCipher, binding.AESCryptLastKey).Ref()))
	if err != nil {
		t.Throw(binding.InternalError, err.Error())
	}
	return block
}

// blockMode is what CipherBlockChaining and ElectronicCodeBook do with whole blocks:
// (byte[] in, int inOffset, int length, byte[] out, int outOffset).
// AES goes to Go's cipher, and any other to the JDK's. The JDK never lets the output overtake the input.
func blockMode(c *class.Class, chains, encrypts bool) rt.Native {
	cipherField := c.KnownField(binding.CipherEmbeddedCipher).Offset
	sizeField := c.KnownField(binding.CipherBlockSize).Offset
	var chainField uint32
	if chains {
		chainField = c.KnownField(binding.CBCR).Offset
	}
	method := binding.CipherDecryptBlock
	if encrypts {
		method = binding.CipherEncryptBlock
	}
	return func(t *rt.Thread, a rt.Args) layout.Value {
		field := func(offset uint32) layout.Ref { return *t.Mem.Field(a.Ref(0), offset).Ref() }
		size := int(*t.Mem.Field(a.Ref(0), sizeField).Int32())
		length := int(a.Int(3))
		// take copies some input to its place in the output, where it is then changed.
		take := func(done, n int) []byte {
			in := t.Mem.Bytes(a.Ref(1))[int(a.Int(2))+done:]
			out := t.Mem.Bytes(a.Ref(4))[int(a.Int(5))+done:][:n]
			copy(out, in)
			return out
		}
		if isAES(t, field(cipherField)) {
			block := newAES(t, field(cipherField))
			if block == nil {
				return 0
			}
			for start, end := range t.Strips(length, maxRun) {
				var chain []byte
				if chains {
					chain = t.Mem.Bytes(field(chainField))
				}
				cryptRun(block, encrypts, chain, take(start, end-start))
			}
			return layout.IntValue(a.Int(3))
		}
		crypt := t.BootMethod(method)
		last := make([]byte, size)
		for done := 0; done < length && !t.Failed(); done += size {
			// Go uses up most requests for a poll before the JDK's cipher can see them.
			if done%maxSlowRun >= maxSlowRun-size {
				t.Safepoint()
			}
			data := take(done, size)
			at := layout.IntValue(a.Int(5) + int32(done))
			copy(last, data)
			if chains && encrypts {
				subtle.XORBytes(data, data, t.Mem.Bytes(field(chainField)))
			}
			out := layout.RefValue(a.Ref(4))
			t.CallVirtual(crypt, layout.RefValue(field(cipherField)), out, at, out, at)
			if !chains {
				continue
			}
			chain := t.Mem.Bytes(field(chainField))
			data = t.Mem.Bytes(a.Ref(4))[at.Int():][:size]
			if encrypts {
				copy(chain, data)
			} else {
				subtle.XORBytes(data, data, chain)
				copy(chain, last)
			}
		}
		return layout.IntValue(a.Int(3))
	}
}

// cryptRun encrypts or decrypts blocks in place. Unless chain is nil, it is the block of cipher text before them, and
// becomes their last.
func cryptRun(block cipher.Block, encrypts bool, chain, run []byte) {
	last := run[len(run)-aes.BlockSize:]
	switch {
	case chain == nil:
		crypt := block.Decrypt
		if encrypts {
			crypt = block.Encrypt
		}
		for data := range slices.Chunk(run, aes.BlockSize) {
			crypt(data, data)
		}
	case encrypts:
		cipher.NewCBCEncrypter(block, chain).CryptBlocks(run, run)
		copy(chain, last)
	default:
		decrypter := cipher.NewCBCDecrypter(block, chain)
		copy(chain, last)
		decrypter.CryptBlocks(run, run)
	}
}

// counterMode is CounterMode.implCrypt(byte[] in, int inOffset, int length, byte[] out, int outOffset), which GCM uses
// too. Runs of AES blocks go to Go's cipher. Other blocks come from the JDK's, one at a time.
func counterMode(c *class.Class) rt.Native {
	const minRun = 4 * aes.BlockSize
	usedField := c.KnownField(binding.CounterModeUsed).Offset
	cipherField := c.KnownField(binding.CipherEmbeddedCipher).Offset
	counterField := c.KnownField(binding.CounterModeCounter).Offset
	streamField := c.KnownField(binding.CounterModeEncryptedCounter).Offset
	return func(t *rt.Thread, a rt.Args) layout.Value {
		field := func(offset uint32) layout.Ref { return *t.Mem.Field(a.Ref(0), offset).Ref() }
		for done, length := 0, int(a.Int(3)); done < length && !t.Failed(); {
			in := t.Mem.Bytes(a.Ref(1))[int(a.Int(2))+done:]
			out := t.Mem.Bytes(a.Ref(4))[int(a.Int(5))+done:]
			used := t.Mem.Field(a.Ref(0), usedField).Int32()
			stream := t.Mem.Bytes(field(streamField))
			embedded := field(cipherField)
			start := int(*used) // read once, since a program may wrongly share the cipher among threads
			switch {
			case start < len(stream):
				keys := stream[start:min(len(stream), start+length-done)]
				for i, key := range keys {
					out[i] = in[i] ^ key
				}
				*used = int32(start + len(keys))
				done += len(keys)
			case length-done >= minRun && isAES(t, embedded):
				block := newAES(t, embedded)
				if block == nil {
					return 0
				}
				run := out[:min(length-done, maxRun)&^(aes.BlockSize-1)]
				counter := t.Mem.Bytes(field(counterField))
				copy(run, in) // Go's cipher takes no partial overlap
				cipher.NewCTR(block, counter).XORKeyStream(run, run)
				advance(counter, len(run)/aes.BlockSize)
				done += len(run)
				t.Safepoint()
			default:
				*used = 0
				encrypt := t.BootMethod(binding.CipherEncryptBlock)
				from, to := layout.RefValue(field(counterField)), layout.RefValue(field(streamField))
				t.CallVirtual(encrypt, layout.RefValue(field(cipherField)), from, 0, to, 0)
				advance(t.Mem.Bytes(field(counterField)), 1)
				t.Poll()
			}
		}
		return layout.IntValue(a.Int(3))
	}
}

// advance adds n to a big-endian counter.
func advance(counter []byte, n int) {
	for i := len(counter) - 1; i >= 0; i-- {
		n += int(counter[i])
		counter[i] = byte(n)
		n >>= 8
	}
}

// ghash is GHASH.processBlocks(byte[] data, int offset, int blocks, long[] state, long[] key).
func ghash(t *rt.Thread, a rt.Args) layout.Value {
	for start, end := range t.Strips(16*int(a.Int(2)), maxRun) {
		hashBlocks(t.Mem.Longs(a.Ref(3)), t.Mem.Longs(a.Ref(4)), t.Mem.Bytes(a.Ref(0))[a.Int(1):][start:end])
	}
	return 0
}

func hashBlocks(state, key []int64, data []byte) {
	high, low := uint64(state[0]), uint64(state[1])
	for ; len(data) > 0; data = data[16:] {
		high ^= binary.BigEndian.Uint64(data)
		low ^= binary.BigEndian.Uint64(data[8:])
		high, low = fieldProduct(high, low, uint64(key[0]), uint64(key[1]))
	}
	state[0], state[1] = int64(high), int64(low)
}

// fieldProduct multiplies in GCM's field, where the highest bit is the constant term. It runs in constant time.
func fieldProduct(xHigh, xLow, yHigh, yLow uint64) (high, low uint64) {
	p3, p2 := carrylessProduct(xHigh, yHigh)
	p1, p0 := carrylessProduct(xLow, yLow)
	m1, m0 := carrylessProduct(xHigh^xLow, yHigh^yLow)
	p2, p1 = p2^m1^p3^p1, p1^m0^p2^p0
	// The product of two reversed polynomials is one bit short of being reversed.
	p3, p2, p1, p0 = p3<<1|p2>>63, p2<<1|p1>>63, p1<<1|p0>>63, p0<<1
	// x^128 is x^7 + x^2 + x + 1.
	p1 ^= p0<<63 ^ p0<<62 ^ p0<<57
	p2 ^= p0 ^ p0>>1 ^ p0>>2 ^ p0>>7 ^ p1<<63 ^ p1<<62 ^ p1<<57
	return p3 ^ p1 ^ p1>>1 ^ p1>>2 ^ p1>>7, p2
}

// carrylessProduct multiplies polynomials over GF(2) with integer multiplications. Keeping every
// fourth bit of each factor leaves room for the carries, which a mask then drops.
func carrylessProduct(x, y uint64) (high, low uint64) {
	const every4th = 0x1111111111111111
	// Sixteen ones in a column would carry too far, so x's four lowest bits go apart.
	for i := range 4 {
		mask := -(x >> i & 1)
		high, low = high^y>>1>>(63-i)&mask, low^y<<i&mask
	}
	x &^= 15
	x0, x1, x2, x3 := x&every4th, x&(every4th<<1), x&(every4th<<2), x&(every4th<<3)
	y0, y1, y2, y3 := y&every4th, y&(every4th<<1), y&(every4th<<2), y&(every4th<<3)
	column := func(a, b, c, d, mask uint64) {
		h0, l0 := bits.Mul64(x0, a)
		h1, l1 := bits.Mul64(x1, b)
		h2, l2 := bits.Mul64(x2, c)
		h3, l3 := bits.Mul64(x3, d)
		high, low = high^(h0^h1^h2^h3)&mask, low^(l0^l1^l2^l3)&mask
	}
	column(y0, y3, y2, y1, every4th)
	column(y1, y0, y3, y2, every4th<<1)
	column(y2, y1, y0, y3, every4th<<2)
	column(y3, y2, y1, y0, every4th<<3)
	return high, low
}
