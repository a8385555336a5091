package thread

import (
	"slices"
	"testing"

	"golang.org/x/arch/x86/x86asm"

	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/runtime/layout"
)

// Every opcode that has a memory operand, under each prefix and form of address, is as long as another decoder says.
func TestSkipAccess(t *testing.T) {
	page, err := addrspace.Map(4096, addrspace.ForVM)
	if err != nil {
		t.Fatal(err)
	}
	defer page.Unmap()
	code, checked := page.Start.Bytes(16), 0
	prefixes := []string{
		"", "\x66", "\x4c", "\xf0\x48", "\x0f", "\x66\x44\x0f", "\xf2\x0f", "\xf3\x0f",
		"\x0f\x38", "\x66\x0f\x38", "\x66\x0f\x3a",
	}
	addresses := []string{"\x00", "\x3e", "\x04\x08", "\x04\x25", "\x45", "\x4c\x24", "\x83", "\xa4\x08"}
	for _, prefix := range prefixes {
		for op := range 256 {
			for _, address := range addresses {
				clear(code)
				copy(code, prefix+string([]byte{byte(op)})+address)
				in, err := x86asm.Decode(code, 64)
				if err != nil || !namesMemory(in, len(prefix)) {
					continue
				}
				checked++
				context := contextAt(page.Start)
				skipped := context.skipAccess()
				if skipped && int(context.pc-page.Start) != in.Len {
					t.Errorf("% x, %v: skipped %d bytes", code[:in.Len], in, context.pc-page.Start)
				} else if !skipped && opcode(op) != opGroup5 {
					t.Errorf("%v is not skipped", in)
				}
				r, _ := in.Args[0].(x86asm.Reg)
				loads := in.Op == x86asm.MOVZX && r >= x86asm.EAX && r <= x86asm.R15L
				if loads && *context.reg(register(r - x86asm.EAX)) != 0 {
					t.Errorf("%v leaves its register as it was", in)
				}
			}
		}
	}
	if checked < 3000 {
		t.Errorf("only %d instructions were checked", checked)
	}
}

// contextAt returns a context at pc, with 1 in every register.
func contextAt(pc layout.Addr) *signalContext {
	context := &signalContext{pc: pc}
	for i := range context.regs {
		context.regs[i] = 1
	}
	return context
}

// The other decoder lacks most of VEX and all of EVEX.
func TestSkipAccessWithVectorPrefixes(t *testing.T) {
	page, err := addrspace.Map(4096, addrspace.ForVM)
	if err != nil {
		t.Fatal(err)
	}
	defer page.Unmap()
	for _, test := range []struct {
		name, code string
		zeroed     []register
	}{
		{"vmovdqu ymm0, [rax+16]", "\xc5\xfe\x6f\x40\x10", nil},
		{"vpshufd xmm0, [rax], 1", "\xc5\xf9\x70\x00\x01", nil},
		{"vmovdqu64 zmm0, [rax+rcx]", "\x62\xf1\xfe\x48\x6f\x04\x08", nil},
		{"shlx eax, [rcx], edx", "\xc4\xe2\x69\xf7\x01", []register{0}},
		{"rorx r9d, [rax], 3", "\xc4\x63\x7b\xf0\x08\x03", []register{9}},
		{"rep movsb", "\xf3\xa4", nil},
	} {
		copy(page.Start.Bytes(16), test.code)
		context := contextAt(page.Start)
		if !context.skipAccess() || int(context.pc-page.Start) != len(test.code) {
			t.Errorf("%s: skipped %d bytes of %d", test.name, context.pc-page.Start, len(test.code))
		}
		for r := range register(generalRegisters) {
			if zeroed := *context.reg(r) == 0; zeroed != slices.Contains(test.zeroed, r) {
				t.Errorf("%s: register %d is zeroed: %v", test.name, r, zeroed)
			}
		}
	}
}

// namesMemory reports whether the opcode ends at a position, and is followed by a memory operand.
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
