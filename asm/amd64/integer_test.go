package amd64

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/arch/x86/x86asm"
)

// decode returns the one instruction that emit produces.
func decode(t *testing.T, emit func(*Assembler)) x86asm.Inst {
	t.Helper()
	var a Assembler
	emit(&a)
	code, err := a.Finish()
	if err != nil {
		t.Fatal(err)
	}
	inst, err := x86asm.Decode(code, 64)
	if err != nil || inst.Len != len(code) {
		t.Fatalf("% x decodes as %v, in %d bytes: %v", code, inst, inst.Len, err)
	}
	return inst
}

func expect(t *testing.T, want string, emit func(*Assembler)) {
	t.Helper()
	if got := x86asm.IntelSyntax(decode(t, emit), 0, nil); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func sizedReg(s Size, r Reg) x86asm.Reg {
	if s == Byte && r >= RSP {
		return x86asm.SPB + x86asm.Reg(r-RSP)
	}
	return map[Size]x86asm.Reg{Byte: x86asm.AL, Word: x86asm.AX, Dword: x86asm.EAX, Qword: x86asm.RAX}[s] + x86asm.Reg(r)
}

func TestEveryAddress(t *testing.T) {
	regs := []Reg{NoReg}
	for r := RAX; r <= R15; r++ {
		regs = append(regs, r)
	}
	named := func(r Reg) x86asm.Reg {
		if r == NoReg {
			return 0
		}
		return sizedReg(Qword, r)
	}
	for _, base := range regs {
		for _, index := range regs {
			if index == RSP {
				continue
			}
			for i, disp := range []int32{0, 127, -128, 128, -129, 1 << 30} {
				shift, dst := uint8(i&3), Reg(i*3)
				inst := decode(t, func(a *Assembler) { a.Mov(Qword, dst, Indexed(base, index, shift, disp)) })
				m := inst.Args[1].(x86asm.Mem)
				if inst.Args[0] != named(dst) || m.Base != named(base) || m.Index != named(index) ||
					int32(m.Disp) != disp || index != NoReg && m.Scale != 1<<shift {
					t.Fatalf("[%d + %d<<%d + %d] decodes as %v", base, index, shift, disp, inst)
				}
			}
		}
	}
}

func TestEveryRegisterPair(t *testing.T) {
	forms := map[x86asm.Op]func(a *Assembler, s Size, x, y Reg){
		x86asm.MOV:     func(a *Assembler, s Size, x, y Reg) { a.Store(s, R(x), y) },
		x86asm.ADD:     func(a *Assembler, s Size, x, y Reg) { a.Op(Add, s, x, R(y)) },
		x86asm.SBB:     func(a *Assembler, s Size, x, y Reg) { a.OpTo(Sbb, s, R(x), y) },
		x86asm.TEST:    func(a *Assembler, s Size, x, y Reg) { a.Test(s, R(x), y) },
		x86asm.XADD:    func(a *Assembler, s Size, x, y Reg) { a.Xadd(s, R(x), y) },
		x86asm.CMPXCHG: func(a *Assembler, s Size, x, y Reg) { a.CmpXchg(s, R(x), y) },
	}
	for op, emit := range forms {
		for _, s := range []Size{Byte, Word, Dword, Qword} {
			for x := RAX; x <= R15; x++ {
				for y := RAX; y <= R15; y++ {
					inst := decode(t, func(a *Assembler) { emit(a, s, x, y) })
					if inst.Op != op || inst.Args[0] != sizedReg(s, x) || inst.Args[1] != sizedReg(s, y) {
						t.Fatalf("%v of size %d on %d, %d decodes as %v", op, s, x, y, inst)
					}
				}
			}
		}
	}
}

func TestOperationTables(t *testing.T) {
	expect(t, "bts r9d, 0x3", func(a *Assembler) { a.Bts(Dword, R(R9), 3) })
	for op, name := range strings.Fields("add or adc sbb and sub xor cmp") {
		expect(t, name+" r9d, 0x7", func(a *Assembler) { a.OpImm(ALU(op), Dword, R(R9), 7) })
		expect(t, name+" rbx, 0x80", func(a *Assembler) { a.OpImm(ALU(op), Qword, R(RBX), 128) })
		expect(t, name+" sil, 0x1", func(a *Assembler) { a.OpImm(ALU(op), Byte, R(RSI), 1) })
	}
	for op, name := range strings.Fields("inc dec not neg mul imul div idiv") {
		expect(t, name+" r10", func(a *Assembler) { a.Unary(Unary(op), Qword, R(R10)) })
	}
	for op, name := range map[Shift]string{Rol: "rol", Ror: "ror", Shl: "shl", Shr: "shr", Sar: "sar"} {
		expect(t, name+" edi, 0x1", func(a *Assembler) { a.ShiftImm(op, Dword, R(RDI), 1) })
		expect(t, name+" r8, 0x21", func(a *Assembler) { a.ShiftImm(op, Qword, R(R8), 33) })
		expect(t, name+" edx, cl", func(a *Assembler) { a.ShiftCL(op, Dword, R(RDX)) })
	}
	for op, name := range map[Scan]string{Bsf: "bsf", Bsr: "bsr", Tzcnt: "tzcnt", Lzcnt: "lzcnt", Popcnt: "popcnt"} {
		expect(t, name+" r11, rcx", func(a *Assembler) { a.Scan(op, Qword, R11, R(RCX)) })
	}
	for c, name := range strings.Fields("o no b nb z nz be nbe s ns p np l nl le nle") {
		expect(t, "set"+name+" dil", func(a *Assembler) { a.Set(Cond(c), R(RDI)) })
		expect(t, "cmov"+name+" eax, r15d", func(a *Assembler) { a.Cmov(Cond(c), Dword, RAX, R(R15)) })
	}
	for p, name := range map[Plain]string{
		Ret: "ret", Int3: "int3", UD2: "ud2", Pause: "pause", MFence: "mfence",
		RepMovsb: "rep movsb byte ptr [rdi], byte ptr [rsi]", RepStosb: "rep stosb byte ptr [rdi]", VZeroUpper: "vzeroupper",
	} {
		expect(t, name, func(a *Assembler) { a.Plain(p) })
	}
}

func TestSingleForms(t *testing.T) {
	m := At(R12, 8)
	for want, emit := range map[string]func(*Assembler){
		"mov r8d, 0x7fffffff":                  func(a *Assembler) { a.MovImm(R8, 1<<31-1) },
		"mov rcx, -0x2":                        func(a *Assembler) { a.MovImm(RCX, -2) },
		"mov r15, 0x100000000":                 func(a *Assembler) { a.MovImm(R15, 1<<32) },
		"mov word ptr [r12+0x8], 0x1234":       func(a *Assembler) { a.StoreImm(Word, m, 0x1234) },
		"mov byte ptr [r12+0x8], 0x5":          func(a *Assembler) { a.StoreImm(Byte, m, 5) },
		"movzx eax, sil":                       func(a *Assembler) { a.MovZX(RAX, Byte, R(RSI)) },
		"movzx edi, word ptr [r12+0x8]":        func(a *Assembler) { a.MovZX(RDI, Word, m) },
		"movsx r9d, bpl":                       func(a *Assembler) { a.MovSX(Dword, R9, Byte, R(RBP)) },
		"movsx rax, word ptr [r12+0x8]":        func(a *Assembler) { a.MovSX(Qword, RAX, Word, m) },
		"movsxd rdx, r10d":                     func(a *Assembler) { a.MovSX(Qword, RDX, Dword, R(R10)) },
		"lea esi, ptr [r12+0x8]":               func(a *Assembler) { a.Lea(Dword, RSI, m) },
		"test byte ptr [r12+0x8], 0x3":         func(a *Assembler) { a.TestImm(Byte, m, 3) },
		"imul rbx, r13":                        func(a *Assembler) { a.IMul(Qword, RBX, R(R13)) },
		"imul ebx, ecx, 0x1f":                  func(a *Assembler) { a.IMulImm(Dword, RBX, R(RCX), 31) },
		"imul ebx, ecx, 0x3e8":                 func(a *Assembler) { a.IMulImm(Dword, RBX, R(RCX), 1000) },
		"cdq":                                  func(a *Assembler) { a.SignExtendAX(Dword) },
		"cqo":                                  func(a *Assembler) { a.SignExtendAX(Qword) },
		"bswap r14":                            func(a *Assembler) { a.Bswap(Qword, R14) },
		"xchg dword ptr [r12+0x8], eax":        func(a *Assembler) { a.Xchg(Dword, m, RAX) },
		"lock cmpxchg qword ptr [r12+0x8], r9": func(a *Assembler) { a.Lock(); a.CmpXchg(Qword, m, R9) },
		"prefetchw zmmword ptr [r12+0x8]":      func(a *Assembler) { a.PrefetchW(m) },
		"call qword ptr [r12+0x8]":             func(a *Assembler) { a.CallTo(m) },
		"jmp r10":                              func(a *Assembler) { a.JmpTo(R(R10)) },
	} {
		expect(t, want, emit)
	}
}

// The decoder lacks the BMI instructions; these bytes are from the GNU assembler.
func TestBMI(t *testing.T) {
	var a Assembler
	a.ShiftX(Shl, Dword, RAX, R(R9), RCX)
	a.ShiftX(Sar, Qword, R10, R(RBX), R11)
	a.ShiftX(Shr, Dword, RDI, At(RSI, 4), RDX)
	a.RorX(Qword, R8, R(RAX), 5)
	const want = "c4 c2 71 f7 c1 c4 62 a2 f7 d3 c4 e2 6b f7 7e 04 c4 63 fb f0 c0 05"
	if got := fmt.Sprintf("% x", a.code); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
