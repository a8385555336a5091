package disasm

import (
	"bytes"
	"fmt"
	"strings"

	"golang.org/x/arch/x86/x86asm"
)

func decodeAMD64(code []byte, offset int) (text string, size int) {
	if bytes.HasPrefix(code, []byte{0xc5, 0xf8, 0x77}) { // the decoder reads past it
		return "vzeroupper", 3
	}
	text, size = decodeBMI(code)
	if size > 0 {
		return text, size
	}
	in, err := x86asm.Decode(code, 64)
	if err != nil || in.Op == 0 {
		return fmt.Sprintf(".byte %#x", code[0]), 1
	}
	if distance, ok := in.Args[0].(x86asm.Rel); ok {
		return fmt.Sprintf("%s %x", strings.ToLower(in.Op.String()), offset+in.Len+int(distance)), in.Len
	}
	return intel(in), in.Len
}

func intel(in x86asm.Inst) string {
	return strings.ReplaceAll(x86asm.IntelSyntax(in, 0, nil), " ptr ", " ")
}

// decodeBMI decodes the instructions of BMI that the compilers use and the decoder lacks. Two of their
// operands are encoded as those of a MOV are, so the decoder is shown one.
func decodeBMI(code []byte) (text string, size int) {
	if len(code) < 5 || code[0] != 0xc4 {
		return "", 0
	}
	opMap, prefix, op := code[1]&31, code[2]&3, code[3]
	rex := 0x40 | code[2]>>7<<3 | ^code[1]>>5
	mov, err := x86asm.Decode(append([]byte{rex, 0x8b}, code[4:min(len(code), 12)]...), 64)
	if err != nil {
		return "", 0
	}
	third := x86asm.EAX + x86asm.Reg(^code[2]>>3&15)
	if rex&8 != 0 {
		third += x86asm.RAX - x86asm.EAX
	}
	size = mov.Len + 2
	var name string
	switch {
	case opMap == 2 && op == 0xf7 && prefix != 0:
		name, mov.Args[2] = [...]string{1: "shlx", "sarx", "shrx"}[prefix], third
	case opMap == 2 && op == 0xf2 && prefix == 0:
		name, mov.Args[1], mov.Args[2] = "andn", third, mov.Args[1]
	case opMap == 3 && op == 0xf0 && prefix == 3 && size < len(code):
		name, mov.Args[2] = "rorx", x86asm.Imm(code[size])
		size++
	default:
		return "", 0
	}
	return name + strings.TrimPrefix(intel(mov), "mov"), size
}
