package zlib

import "encoding/binary"

// A bitWriter holds encoded output until the caller has room for it.
type bitWriter struct {
	bytes []byte
	sent  int
	bits  uint64
	count uint // below 32 between calls
}

// put writes the low n bits of value, at most 32.
func (w *bitWriter) put(value int, n uint8) {
	w.bits |= uint64(value) << (w.count & 63)
	w.count += uint(n)
	if w.count >= 32 {
		w.bytes = binary.LittleEndian.AppendUint32(w.bytes, uint32(w.bits))
		w.bits >>= 32
		w.count -= 32
	}
}

func (w *bitWriter) spill() {
	for ; w.count >= 8; w.count -= 8 {
		w.bytes = append(w.bytes, byte(w.bits))
		w.bits >>= 8
	}
}

func (w *bitWriter) align() {
	w.put(0, uint8(-w.count%8))
	w.spill()
}

func (w *bitWriter) pending() bool { return w.sent < len(w.bytes) }

// read moves whole bytes of output to dst.
func (w *bitWriter) read(dst []byte) int {
	w.spill()
	n := copy(dst, w.bytes[w.sent:])
	w.sent += n
	if !w.pending() {
		w.bytes, w.sent = w.bytes[:0], 0
	}
	return n
}

func (w *bitWriter) blockHeader(kind int, last bool) {
	if last {
		w.put(kind<<1|1, 3)
	} else {
		w.put(kind<<1, 3)
	}
}

func (w *bitWriter) storedHeaderSize() int { return int(w.count+3+7)/8 + 4 }

func (w *bitWriter) storedHeader(length int, last bool) {
	w.blockHeader(storedBlock, last)
	w.align()
	w.put((length^maxStored)<<16|length, 32)
}

func (w *bitWriter) stored(p []byte, last bool) {
	w.storedHeader(len(p), last)
	w.bytes = append(w.bytes, p...)
}
