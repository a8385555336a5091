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
	// A three-byte VEX prefix is C4, then RXBmmmmm, then WvvvvLpp. R, X, B and vvvv are inverted.
	const vex3, rex, rexW, movOpcode = 0xc4, 0x40, 8, 0x8b
	const map0F38, map0F3A = 2, 3
	if len(code) < 5 || code[0] != vex3 {
		return "", 0
	}
	rxb, opMap := ^code[1]>>5, code[1]&31
	wide, vvvv, prefix := code[2]>>7 != 0, ^code[2]>>3&15, code[2]&3
	op := code[3]

	asMov := []byte{rex | rxb, movOpcode}
	third := x86asm.EAX + x86asm.Reg(vvvv)
	if wide {
		asMov[0] |= rexW
		third = x86asm.RAX + x86asm.Reg(vvvv)
	}
	mov, err := x86asm.Decode(append(asMov, code[4:min(len(code), 12)]...), 64)
	if err != nil {
		return "", 0
	}
	size = mov.Len + 2 // the VEX prefix is that much longer than REX
	var name string
	switch {
	case opMap == map0F38 && op == 0xf7 && prefix != 0:
		name = [...]string{1: "shlx", "sarx", "shrx"}[prefix]
		mov.Args[2] = third
	case opMap == map0F38 && op == 0xf2 && prefix == 0:
		name = "andn"
		mov.Args[1], mov.Args[2] = third, mov.Args[1]
	case opMap == map0F3A && op == 0xf0 && prefix == 3 && size < len(code):
		name = "rorx"
		mov.Args[2] = x86asm.Imm(code[size])
		size++
	default:
		return "", 0
	}
	return name + strings.TrimPrefix(intel(mov), "mov"), size
}
