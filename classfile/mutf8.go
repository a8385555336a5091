package classfile

import (
	"encoding/binary"
	"unicode/utf16"
	"unicode/utf8"
)

// Modified UTF-8 encodes each UTF-16 unit on its own, in one to three bytes, and NUL in two.

// IsASCII reports whether s is the same in modified UTF-8, UTF-8 and Latin-1, given that it holds no NUL byte.
func IsASCII(s string) bool {
	var seen uint64
	for ; len(s) >= 8; s = s[8:] {
		seen |= binary.LittleEndian.Uint64([]byte(s[:8]))
	}
	for i := range len(s) {
		seen |= uint64(s[i])
	}
	return seen&0x8080808080808080 == 0
}

// isPlain reports whether every byte of s is from 1 to 0x7F, and so stands for itself in every encoding.
func isPlain(s string) bool {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	var seen uint64
	for ; len(s) >= 8; s = s[8:] {
		word := binary.LittleEndian.Uint64([]byte(s[:8]))
		seen |= word | (word - ones)
	}
	for i := range len(s) {
		seen |= uint64(s[i] | (s[i] - 1))
	}
	return seen&highs == 0
}

// DecodeUTF16 appends the UTF-16 units of the modified UTF-8 text s to dst.
// A byte that starts no valid sequence stands for itself.
func DecodeUTF16(dst []uint16, s string) []uint16 {
	for s != "" {
		unit, n := decodeUnit(s)
		dst, s = append(dst, unit), s[n:]
	}
	return dst
}

func decodeUnit(s string) (unit uint16, size int) {
	switch b := uint16(s[0]); {
	case b>>5 == 0b110 && len(s) > 1 && s[1]>>6 == 0b10:
		return b&0x1F<<6 | uint16(s[1]&0x3F), 2
	case b>>4 == 0b1110 && len(s) > 2 && s[1]>>6 == 0b10 && s[2]>>6 == 0b10:
		return b<<12 | uint16(s[1]&0x3F)<<6 | uint16(s[2]&0x3F), 3
	default:
		return b, 1
	}
}

// EncodeUTF16 returns the modified UTF-8 form of a UTF-16 text.
func EncodeUTF16(units []uint16) string {
	b := make([]byte, 0, len(units))
	for _, u := range units {
		switch encodedSize(u) {
		case 1:
			b = append(b, byte(u))
		case 2:
			b = append(b, 0xC0|byte(u>>6), 0x80|byte(u)&0x3F)
		default:
			b = append(b, 0xE0|byte(u>>12), 0x80|byte(u>>6)&0x3F, 0x80|byte(u)&0x3F)
		}
	}
	return view(b)
}

// EncodeLatin1 returns the modified UTF-8 form of a Latin-1 text. It keeps no view of b.
func EncodeLatin1(b []byte) string {
	if isPlain(view(b)) {
		return string(b)
	}
	units := make([]uint16, len(b))
	for i, c := range b {
		units[i] = uint16(c)
	}
	return EncodeUTF16(units)
}

func encodedSize(unit uint16) int {
	switch {
	case unit != 0 && unit < 0x80:
		return 1
	case unit < 0x800:
		return 2
	}
	return 3
}

// ToUTF8 converts modified UTF-8 to a Go string. A lone surrogate becomes U+FFFD.
func ToUTF8(modified string) string {
	if utf8.ValidString(modified) {
		return modified
	}
	return string(utf16.Decode(DecodeUTF16(nil, modified)))
}

// FromUTF8 converts a Go string to modified UTF-8.
func FromUTF8(s string) string {
	if isPlain(s) {
		return s
	}
	return EncodeUTF16(utf16.Encode([]rune(s)))
}
