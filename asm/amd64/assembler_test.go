package amd64

import (
	"testing"

	"golang.org/x/arch/x86/x86asm"
)

func TestJumpsReachTheirLabel(t *testing.T) {
	jumps := map[string]func(*Assembler, Label){
		"jmp":  (*Assembler).Jmp,
		"jcc":  func(a *Assembler, l Label) { a.Jcc(Less, l) },
		"call": (*Assembler).Call,
	}
	for name, jump := range jumps {
		for _, gap := range []int{0, 126, 127, 300} {
			var a Assembler
			back, forward := a.NewLabel(), a.NewLabel()
			a.Bind(back)
			a.Nop(gap)
			jump(&a, back)
			second := a.Len()
			jump(&a, forward)
			a.Nop(gap)
			a.Bind(forward)
			code, err := a.Finish()
			if err != nil {
				t.Fatal(err)
			}
			if short := second-gap == 2; short != (name != "call" && gap <= 126) {
				t.Errorf("%s over %d bytes takes %d bytes", name, gap, second-gap)
			}
			for at, want := range map[int]int{gap: 0, second: len(code)} {
				inst, _ := x86asm.Decode(code[at:], 64)
				if got := at + inst.Len + int(inst.Args[0].(x86asm.Rel)); got != want {
					t.Errorf("%s at %d goes to %d, want %d", name, at, got, want)
				}
			}
		}
	}
}

func TestFinishRefusesBadLabels(t *testing.T) {
	var a Assembler
	l := a.NewLabel()
	a.JmpShort(l)
	if _, err := a.Finish(); err == nil {
		t.Error("an unbound label was accepted")
	}
	a.Nop(128)
	a.Bind(l)
	if _, err := a.Finish(); err == nil {
		t.Error("a short jump over 128 bytes was accepted")
	}
}

func TestLabelOperandCountsFromTheEndOfTheImmediate(t *testing.T) {
	inst := decode(t, func(a *Assembler) {
		l := a.NewLabel()
		a.BindAt(l, 100)
		a.StoreImm(Dword, AtLabel(l), 1)
	})
	if m := inst.Args[0].(x86asm.Mem); m.Base != x86asm.RIP || int(m.Disp)+inst.Len != 100 {
		t.Errorf("got %v", inst)
	}
}

func TestNops(t *testing.T) {
	for n := 1; n < len(nops); n++ {
		if inst := decode(t, func(a *Assembler) { a.Nop(n) }); inst.Op != x86asm.NOP || inst.Len != n {
			t.Errorf("Nop(%d) is %v", n, inst)
		}
	}
}

func TestReuseDoesNotAllocate(t *testing.T) {
	var a Assembler
	allocs := testing.AllocsPerRun(10, func() {
		a.Reset()
		l := a.NewLabel()
		a.Jcc(Equal, l)
		a.Mov(Dword, RAX, Indexed(R12, RBX, 3, 12))
		a.Bind(l)
		a.Finish()
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}
