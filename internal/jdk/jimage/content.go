package jimage

import (
	"cmp"
	"encoding/binary"
	"fmt"

	"github.com/moka/moka/internal/jdk/zlib"
)

// A compressed resource starts with a header, and what it expands to may be compressed again.
const (
	compressedMagic      = 0xCAFEFAFA
	compressedSizeAt     = 12 // of the expanded size
	compressedMethodAt   = 20 // of the method's name, an offset into the string table
	compressedHeaderSize = 29

	maxDeflateRatio = 1032
)

// content returns the bytes of a resource, expanded if need be.
func (m *Image) content(loc *location) ([]byte, error) {
	offset, size := loc[attrOffset], cmp.Or(loc[attrCompressedSize], loc[attrSize])
	if limit := uint64(len(m.data)); offset > limit || size > limit-offset {
		return nil, ErrCorrupt
	}
	b := m.data[offset : offset+size : offset+size]
	for loc[attrCompressedSize] != 0 && len(b) >= compressedHeaderSize && word(b, 0) == compressedMagic {
		var err error
		b, err = m.expand(b)
		if err != nil {
			return nil, err
		}
	}
	return b, nil
}

func (m *Image) expand(b []byte) ([]byte, error) {
	if method := m.text(uint64(binary.LittleEndian.Uint32(b[compressedMethodAt:]))); method != "zip" {
		const advice = "link it again with --compress zip-6, or uncompressed"
		return nil, fmt.Errorf("the run-time image is compressed with %q: %s", method, advice)
	}
	size := binary.LittleEndian.Uint64(b[compressedSizeAt:])
	if size > maxDeflateRatio*uint64(len(b)) {
		return nil, ErrCorrupt
	}
	out := make([]byte, size)
	var z zlib.Inflater
	z.Reset(zlib.Framed)
	if n, _, err := z.Inflate(out, b[compressedHeaderSize:]); err != nil || n < len(out) {
		return nil, ErrCorrupt
	}
	return out, nil
}
