package zlib

// A Lender owns buffers that may move, as Java arrays do. The caller of a stream borrows them first, and has them
// again when the call returns. Meanwhile the stream hands them back at short intervals, which changes no result.
type Lender interface {
	// TakeBack lets the buffers move.
	TakeBack()
	// Lend returns where they are now, each whole. A dictionary is a src.
	Lend() (dst, src []byte)
}

// A loan is the state of a stream's buffers. Without a Lender they stay where they are.
type loan struct {
	Lender Lender
}

// renew lets the buffers move for a moment.
func (l *loan) renew(dst, src []byte) (newDst, newSrc []byte) {
	if l.Lender == nil {
		return dst, src
	}
	l.Lender.TakeBack()
	return l.Lender.Lend()
}

// sumDictionary extends a checksum with a dictionary of any length, and returns where that now is.
func (l *loan) sumDictionary(sum uint32, dictionary []byte) (uint32, []byte) {
	const strip = 256 << 10
	done := 0
	for ; len(dictionary)-done > strip; done += strip {
		sum = Adler32(sum, dictionary[done:done+strip])
		_, dictionary = l.renew(nil, dictionary)
	}
	return Adler32(sum, dictionary[done:]), dictionary
}
