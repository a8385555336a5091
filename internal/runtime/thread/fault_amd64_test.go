package thread

import (
	"testing"

	"golang.org/x/arch/x86/x86asm"

	"github.com/moka/moka/internal/platform/addrspace"
)

// Every opcode that has a memory operand, under each prefix and form of address, is as long as another decoder says.
func TestSkipAccess(t *testing.T) {
	page, err := addrspace.Map(4096, addrspace.ForVM)
	if err != nil {
		t.Fatal(err)
	}
	defer page.Unmap()
	code, checked := page.Start.Bytes(16), 0
	for _, prefix := range []string{"", "\x66", "\x4c", "\xf0\x48", "\x0f", "\x66\x44\x0f", "\xf2\x0f", "\xf3\x0f", "\x0f\x38", "\x66\x0f\x38", "\x66\x0f\x3a"} {
		for op := range 256 {
			for _, address := range []string{"\x00", "\x3e", "\x04\x08", "\x04\x25", "\x45", "\x4c\x24", "\x83", "\xa4\x08"} {
				clear(code)
				copy(code, prefix+string([]byte{byte(op)})+address)
				in, err := x86asm.Decode(code, 64)
				if err != nil || !namesMemory(in, len(prefix)) {
					continue
				}
				context := signalContext{pc: page.Start}
				for i := range context.regs {
					context.regs[i] = 1
				}
				if skipped := context.skipAccess(); skipped && int(context.pc-page.Start) != in.Len {
					t.Errorf("% x, %v: skipped %d bytes", code[:in.Len], in, context.pc-page.Start)
				} else if checked++; !skipped && op != 0xff {
					t.Errorf("%v is not skipped", in)
				}
				if r, ok := in.Args[0].(x86asm.Reg); ok && in.Op == x86asm.MOVZX && r >= x86asm.EAX && r <= x86asm.R15L && *context.reg(byte(r - x86asm.EAX)) != 0 {
					t.Errorf("%v leaves its register as it was", in)
				}
			}
		}
	}
	if checked < 3000 {
		t.Errorf("only %d instructions were checked", checked)
	}
}

// namesMemory reports whether the byte at a position is the instruction's last of opcode, and is followed by a memory operand.
func namesMemory(in x86asm.Inst, position int) bool {
	prefixes := 0
	for _, p := range in.Prefix {
		if p != 0 {
			prefixes++
		}
	}
	opcode := in.Opcode >> 24
	length := map[bool]int{false: 1, true: 2}[opcode == 0x0f]
	if two := in.Opcode >> 16; two == 0x0f38 || two == 0x0f3a {
		length = 3
	}
	implicit := opcode >= 0xa0 && opcode <= 0xaf || opcode >= 0x6c && opcode <= 0x6f || opcode == 0xd7
	for _, arg := range in.Args {
		if _, ok := arg.(x86asm.Mem); ok {
			return prefixes+length == position+1 && !implicit && !shiftsDouble(in)
		}
	}
	return false
}

// No compiler of ours shifts two words as one.
func shiftsDouble(in x86asm.Inst) bool { return in.Op == x86asm.SHLD || in.Op == x86asm.SHRD }
