package zlib

import "encoding/binary"

const (
	adlerStart   = 1
	adlerModulus = 65521
)

// Adler32 extends the checksum sum with p. hash/adler32 cannot start from a sum.
func Adler32(sum uint32, p []byte) uint32 {
	const (
		chunk = 1 << 20 // far below what overflows 64 bits
		lanes = 0x00ff00ff00ff00ff
		// Multiplying four 16-bit lanes by these leaves a weighted sum in the top lane.
		ones        = 0x0001000100010001
		evenWeights = 0x0008000600040002
		oddWeights  = 0x0007000500030001
	)
	a, b := uint64(sum&0xffff), uint64(sum>>16)
	for len(p) > 0 {
		q := p[:min(len(p), chunk)]
		p = p[len(q):]
		for ; len(q) >= 8; q = q[8:] {
			word := binary.LittleEndian.Uint64(q)
			even, odd := word&lanes, word>>8&lanes
			b += 8*a + (even*evenWeights+odd*oddWeights)>>48
			a += (even + odd) * ones >> 48
		}
		for _, c := range q {
			a += uint64(c)
			b += a
		}
		a %= adlerModulus
		b %= adlerModulus
	}
	return uint32(b<<16 | a)
}
