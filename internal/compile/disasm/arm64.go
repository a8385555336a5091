package disasm

import (
	"encoding/binary"
	"fmt"
	"strings"

	"golang.org/x/arch/arm64/arm64asm"
)

func decodeARM64(code []byte, offset int) (text string, size int) {
	if len(code) < 4 {
		return fmt.Sprintf(".byte %#x", code[0]), 1
	}
	in, err := arm64asm.Decode(code)
	if err != nil {
		return decodeAtomic(binary.LittleEndian.Uint32(code)), 4
	}
	text = strings.TrimSpace(arm64asm.GNUSyntax(in))
	for _, arg := range in.Args {
		if distance, ok := arg.(arm64asm.PCRel); ok {
			text = strings.Replace(text, distance.String(), fmt.Sprintf("%x", offset+int(distance)), 1)
		}
	}
	return text, 4
}

// decodeAtomic decodes the instructions of the large system extensions that the compilers use and the decoder lacks.
func decodeAtomic(word uint32) string {
	var name string
	const withoutOperands = 0xbfe0fc00 // clears the width and the three registers
	switch word & withoutOperands {
	case 0x88e0fc00:
		name = "casal"
	case 0xb8e00000:
		name = "ldaddal"
	case 0xb8e08000:
		name = "swpal"
	default:
		return fmt.Sprintf(".word %#08x", word)
	}
	width := "wx"[word>>30&1]
	rs, rt, rn := word>>16&31, word&31, word>>5&31
	return fmt.Sprintf("%s %c%d, %c%d, [x%d]", name, width, rs, width, rt, rn)
}
