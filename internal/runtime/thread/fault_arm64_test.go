package thread

import (
	"testing"

	"golang.org/x/arch/arm64/arm64asm"

	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/runtime/layout"
)

func TestSkipAccess(t *testing.T) {
	page, err := addrspace.Map(4096, addrspace.ForVM)
	if err != nil {
		t.Fatal(err)
	}
	defer page.Unmap()
	const before = 1000 // in every register
	type changes map[int]layout.Addr
	for _, test := range []struct {
		text    string // as another decoder prints it
		word    uint32
		changes changes // nil if it cannot be skipped
	}{
		{"ldr x1, [x2]", 0xf9400041, changes{1: 0}},
		{"ldrsw x1, [x2]", 0xb9800041, changes{1: 0}},
		{"ldr xzr, [x2]", 0xf940005f, changes{}},
		{"str x1, [x2]", 0xf9000041, changes{}},
		{"ldr d1, [x2]", 0xfd400041, changes{}},
		{"ldr x1, [x2],#8", 0xf8408441, changes{1: 0, 2: before + 8}},
		{"str x1, [x2,#-8]!", 0xf81f8c41, changes{2: before - 8}},
		{"ldp x1, x3, [x2],#16", 0xa8c10c41, changes{1: 0, 3: 0, 2: before + 16}},
		{"stp q1, q3, [x2,#-32]!", 0xadbf0c41, changes{2: before - 32}},
		{"ldar x1, [x2]", 0xc8dffc41, changes{1: 0}},
		{"stlr x1, [x2]", 0xc89ffc41, changes{}},
		{"stlxr w4, x1, [x2]", 0xc804fc41, changes{4: 0}},
		{"add x1, x2, x3", 0x8b030041, nil},
	} {
		*page.Start.Uint32() = test.word
		if in, err := arm64asm.Decode(page.Start.Bytes(4)); err != nil || arm64asm.GNUSyntax(in) != test.text {
			t.Errorf("%#x is %s and not %s: %v", test.word, arm64asm.GNUSyntax(in), test.text, err)
		}
		context := signalContext{pc: page.Start}
		for i := range context.regs {
			context.regs[i] = before
		}
		want := context
		for register, value := range test.changes {
			want.regs[register] = value
		}
		if test.changes != nil {
			want.pc += 4
		}
		skipped := context.skipAccess()
		if skipped != (test.changes != nil) || context != want {
			t.Errorf("%s: skipped is %v, with the registers %v", test.text, skipped, context.regs)
		}
	}
}
