package arm64

import (
	"encoding/binary"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "record testdata/gnu.txt with aarch64-linux-gnu-as")

// A listing pairs what the assembler emits with the text that should mean the same.
type listing struct {
	Assembler
	text []string
}

// is names the instruction that was just emitted.
func (l *listing) is(format string, args ...any) {
	l.text = append(l.text, fmt.Sprintf(format, args...))
}

type entry[T any] struct {
	name string
	op   T
}

var (
	general  = []entry[Size]{{"w", Word}, {"x", Dword}}
	floating = []entry[Size]{{"s", Word}, {"d", Dword}}
	shifts   = []entry[Shift]{{"lsl", LSL}, {"lsr", LSR}, {"asr", ASR}, {"ror", ROR}}
)

// TestForms compares every form of instruction with what the GNU assembler made of its text.
func TestForms(t *testing.T) {
	var l listing
	for _, forms := range []func(*listing){integerForms, memoryForms, controlForms, floatForms, vectorForms} {
		forms(&l)
	}
	const recorded = "testdata/gnu.txt"
	if *update {
		if err := os.WriteFile(recorded, []byte(format(assemble(t, l.text), l.text)), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	file, err := os.ReadFile(recorded)
	if err != nil {
		t.Fatal(err)
	}
	code, err := l.Finish()
	if err != nil {
		t.Fatal(err)
	}
	got, want := strings.Split(format(code, l.text), "\n"), strings.Split(string(file), "\n")
	if len(got) != len(want) {
		t.Fatalf("%d instructions, %d recorded; run with -update", len(got), len(want))
	}
	for i := range got {
		if got[i] != want[i] {
			t.Errorf("got %s, want %s", got[i], want[i])
		}
	}
}

func format(code []byte, text []string) string {
	var b strings.Builder
	for i, line := range text {
		fmt.Fprintf(&b, "%08x %s\n", binary.LittleEndian.Uint32(code[4*i:]), line)
	}
	return b.String()
}

func assemble(t *testing.T, text []string) []byte {
	object := filepath.Join(t.TempDir(), "forms")
	as := exec.Command("aarch64-linux-gnu-as", "-march=armv8.1-a", "-o", object)
	as.Stdin = strings.NewReader(strings.Join(text, "\n") + "\n")
	for _, cmd := range []*exec.Cmd{as, exec.Command("aarch64-linux-gnu-objcopy", "-O", "binary", object)} {
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", cmd, err, out)
		}
	}
	code, err := os.ReadFile(object)
	if err != nil {
		t.Fatal(err)
	}
	return code
}

func integerForms(l *listing) {
	for _, s := range general {
		three := fmt.Sprintf("%[1]s1, %[1]s18, %[1]s30", s.name)
		two := fmt.Sprintf("%[1]s17, %[1]s2", s.name)
		for _, c := range []entry[ALU]{{"add", Add}, {"adds", Adds}, {"sub", Sub}, {"subs", Subs}, {"and", And},
			{"orr", Orr}, {"eor", Eor}, {"ands", Ands}, {"bic", Bic}, {"orn", Orn}, {"eon", Eon}} {
			l.OpShifted(c.op, s.op, 1, 18, 30, ASR, 7)
			l.is("%s %s, asr #7", c.name, three)
			if c.op&inverts == 0 {
				l.OpImm(c.op, s.op, 17, 2, 0x7f000)
				l.is("%s %s, #0x7f000", c.name, two)
			}
		}
		for _, c := range shifts {
			l.ShiftImm(c.op, s.op, 17, 2, 5)
			l.is("%s %s, #5", c.name, two)
		}
		for _, c := range []entry[Unary]{{"rbit", Rbit}, {"rev16", Rev16}, {"rev", Rev}, {"clz", Clz}} {
			l.Unary(c.op, s.op, 17, 2)
			l.is("%s %s", c.name, two)
		}
		for _, c := range []entry[Binary]{{"udiv", Udiv}, {"sdiv", Sdiv}, {"lslv", Lslv}, {"lsrv", Lsrv},
			{"asrv", Asrv}, {"rorv", Rorv}, {"mul", Mul}} {
			l.Binary(c.op, s.op, 1, 18, 30)
			l.is("%s %s", c.name, three)
		}
		for _, c := range []entry[Select]{{"csel", Csel}, {"csinc", Csinc}, {"csinv", Csinv}, {"csneg", Csneg}} {
			l.Select(c.op, s.op, 1, 18, 30, GT)
			l.is("%s %s, gt", c.name, three)
		}
		l.Madd(s.op, 1, 18, 30, 9)
		l.is("madd %s, %s9", three, s.name)
		l.Msub(s.op, 1, 18, 30, 9)
		l.is("msub %s, %s9", three, s.name)
		l.Ubfx(s.op, 17, 2, 3, 9)
		l.is("ubfx %s, #3, #9", two)
		l.Sbfx(s.op, 17, 2, 3, 9)
		l.is("sbfx %s, #3, #9", two)
		l.Mov(s.op, 17, 2)
		l.is("mov %s", two)
	}
	for e, name := range []string{"w3, uxtb", "w3, uxth", "w3, uxtw", "x3, uxtx", "w3, sxtb", "w3, sxth", "w3, sxtw"} {
		l.OpExtended(Add, Dword, 1, 2, 3, Extend(e), 3)
		l.is("add x1, x2, %s #3", name)
	}
	for _, c := range []entry[Binary]{{"smull x1, w2, w3", Smull}, {"umull x1, w2, w3", Umull},
		{"smulh x1, x2, x3", Smulh}, {"umulh x1, x2, x3", Umulh}} {
		l.Binary(c.op, Dword, 1, 2, 3)
		l.is("%s", c.name)
	}
	l.Op(Sub, Dword, SP, SP, 16)
	l.is("sub sp, sp, x16")
	l.OpImm(Subs, Word, ZR, 4, 4095)
	l.is("cmp w4, #4095")
	l.Mov(Dword, 4, SP)
	l.is("mov x4, sp")
	for c, name := range strings.Fields("eq ne hs lo mi pl vs vc hi ls ge lt gt le") {
		l.Cset(5, Cond(c))
		l.is("cset w5, %s", name)
	}
}

func memoryForms(l *listing) {
	for s, c := range []struct{ suffix, reg string }{{"b", "w"}, {"h", "w"}, {"", "w"}, {"", "x"}} {
		size := Size(s)
		for _, m := range []entry[Mem]{
			{"[sp, #4088]", At(SP, 4088)},
			{"[x2, #-3]", At(2, -3)},
			{"[x2, x3]", Indexed(2, 3, UXTX)},
			{fmt.Sprintf("[x2, w3, sxtw #%d]", s), Scaled(2, 3, SXTW)},
			{"[x2, #-16]!", PreIndexed(2, -16)},
			{"[x2], #8", PostIndexed(2, 8)},
		} {
			l.Load(size, 17, m.op)
			l.is("ldr%s %s17, %s", c.suffix, c.reg, m.name)
			l.Store(size, 17, m.op)
			l.is("str%s %s17, %s", c.suffix, c.reg, m.name)
		}
		for _, o := range []entry[Ordered]{{"ldar", Ldar}, {"stlr", Stlr}, {"ldaxr", Ldaxr}} {
			l.Ordered(o.op, size, 1, 18)
			l.is("%s%s %s1, [x18]", o.name, c.suffix, c.reg)
		}
		for _, o := range []entry[Atomic]{{"casal", Casal}, {"ldaddal", Ldaddal}, {"swpal", Swpal}} {
			l.Atomic(o.op, size, 17, 1, 18)
			l.is("%s%s %[3]s17, %[3]s1, [x18]", o.name, c.suffix, c.reg)
		}
		l.Atomic(Stlxr, size, 17, 1, 18)
		l.is("stlxr%s w17, %s1, [x18]", c.suffix, c.reg)
	}
	for _, s := range general {
		l.LoadSigned(s.op, 1, Half, At(2, 6))
		l.is("ldrsh %s1, [x2, #6]", s.name)
		l.LoadPair(s.op, 1, 30, PostIndexed(SP, 16))
		l.is("ldp %[1]s1, %[1]s30, [sp], #16", s.name)
		l.StorePair(s.op, 1, 30, PreIndexed(SP, -16))
		l.is("stp %[1]s1, %[1]s30, [sp, #-16]!", s.name)
	}
	for _, s := range []entry[Size]{{"s", Word}, {"d", Dword}, {"q", Qword}} {
		l.LoadV(s.op, 31, At(2, 48))
		l.is("ldr %s31, [x2, #48]", s.name)
		l.StoreV(s.op, 31, At(2, 13))
		l.is("str %s31, [x2, #13]", s.name)
		l.LoadPairV(s.op, 1, 20, At(2, -32))
		l.is("ldp %[1]s1, %[1]s20, [x2, #-32]", s.name)
		l.StorePairV(s.op, 1, 20, At(2, 32))
		l.is("stp %[1]s1, %[1]s20, [x2, #32]", s.name)
		l.LoadLiteralV(s.op, 4, l.here())
		l.is("ldr %s4, .", s.name)
	}
	l.LoadLiteral(21, l.here())
	l.is("ldr x21, .")
	l.PrefetchW(At(3, 256))
	l.is("prfm pstl1keep, [x3, #256]")
}

func (l *listing) here() Label {
	label := l.NewLabel()
	l.Bind(label)
	return label
}

func controlForms(l *listing) {
	for _, c := range []entry[Plain]{{"nop", Nop}, {"yield", Yield}, {"ret", Ret}, {"brk #0", Brk}, {"isb", Isb},
		{"dmb ish", DmbIsh}, {"dmb ishld", DmbIshld}, {"dmb ishst", DmbIshst}} {
		l.Plain(c.op)
		l.is("%s", c.name)
	}
	l.B(l.here())
	l.is("b .")
	l.BL(l.here())
	l.is("bl .")
	l.BCond(LS, l.here())
	l.is("b.ls .")
	l.Cbz(Dword, 19, l.here())
	l.is("cbz x19, .")
	l.Cbnz(Word, 19, l.here())
	l.is("cbnz w19, .")
	l.Tbz(19, 3, l.here())
	l.is("tbz w19, #3, .")
	l.Tbnz(19, 63, l.here())
	l.is("tbnz x19, #63, .")
	l.Adr(19, l.here())
	l.is("adr x19, .")
	l.Br(17)
	l.is("br x17")
	l.Blr(17)
	l.is("blr x17")
}

func floatForms(l *listing) {
	for i, s := range floating {
		three := fmt.Sprintf("%[1]s1, %[1]s18, %[1]s31", s.name)
		for _, c := range []entry[FUnary]{{"fmov", Fmov}, {"fabs", Fabs}, {"fneg", Fneg}, {"fsqrt", Fsqrt},
			{"frintn", Frintn}, {"frintp", Frintp}, {"frintm", Frintm}} {
			l.FUnary(c.op, s.op, 17, 2)
			l.is("%s %[2]s17, %[2]s2", c.name, s.name)
		}
		for _, c := range []entry[FBinary]{
			{"fmul", Fmul}, {"fdiv", Fdiv}, {"fadd", Fadd}, {"fsub", Fsub}, {"fmax", Fmax}, {"fmin", Fmin},
		} {
			l.FBinary(c.op, s.op, 1, 18, 31)
			l.is("%s %s", c.name, three)
		}
		l.Fmadd(s.op, 1, 18, 31, 9)
		l.is("fmadd %s, %s9", three, s.name)
		l.Fcsel(s.op, 1, 18, 31, MI)
		l.is("fcsel %s, mi", three)
		l.Fcmp(s.op, 17, 2)
		l.is("fcmp %[1]s17, %[1]s2", s.name)
		for _, v := range []float64{1, -0.125, 31} {
			l.FMovImm(s.op, 3, v)
			l.is("fmov %s3, #%f", s.name, v)
		}
		l.FMovFrom(s.op, 17, 2)
		l.is("fmov %s17, %s2", s.name, general[i].name)
		l.FMovTo(s.op, 17, 2)
		l.is("fmov %s17, %s2", general[i].name, s.name)
		for _, g := range general {
			l.Scvtf(s.op, 17, g.op, 2)
			l.is("scvtf %s17, %s2", s.name, g.name)
			l.Fcvtzs(g.op, 17, s.op, 2)
			l.is("fcvtzs %s17, %s2", g.name, s.name)
		}
	}
	l.FUnary(FcvtToFloat, Dword, 1, 2)
	l.is("fcvt s1, d2")
	l.FUnary(FcvtToDouble, Word, 1, 2)
	l.is("fcvt d1, s2")
}

func vectorForms(l *listing) {
	shapes := [...]string{"16b", "8h", "4s", "2d"}
	for _, group := range []struct {
		lanes  []Size
		format string
		ops    []entry[VecOp]
	}{
		{[]Size{Byte}, "%s v1.%[2]s, v18.%[2]s, v31.%[2]s", []entry[VecOp]{
			{"and", Vand}, {"bic", Vbic}, {"orr", Vorr}, {"eor", Veor}, {"bsl", Vbsl},
		}},
		{[]Size{Byte, Word}, "%s v1.%[2]s, v18.%[2]s, v31.%[2]s", []entry[VecOp]{
			{"uzp2", Vuzp2}, {"zip1", Vzip1}, {"ushl", Vushl}, {"sshl", Vsshl}, {"add", Vadd}, {"sub", Vsub},
			{"mul", Vmul}, {"smax", Vsmax}, {"umax", Vumax}, {"umin", Vumin}, {"uabd", Vuabd}, {"addp", Vaddp},
			{"smin", Vsmin}, {"cmeq", Vcmeq}, {"cmgt", Vcmgt}, {"cmge", Vcmge}, {"uzp1", Vuzp1},
		}},
		{[]Size{Word, Dword}, "%s v1.%[2]s, v18.%[2]s, v31.%[2]s", []entry[VecOp]{
			{"fadd", Vfadd}, {"fsub", Vfsub}, {"fmul", Vfmul}, {"fdiv", Vfdiv}, {"fmax", Vfmax}, {"fmin", Vfmin},
			{"fmla", Vfmla}, {"fcmeq", Vfcmeq}, {"fcmge", Vfcmge}, {"fcmgt", Vfcmgt},
		}},
		{[]Size{Byte}, "%s v1.%[2]s, v18.%[2]s", []entry[VecOp]{{"rev64", Vrev64}, {"not", Vnot}, {"cnt", Vcnt}}},
		{[]Size{Word, Dword}, "%s v1.%[2]s, v18.%[2]s", []entry[VecOp]{
			{"fcvtzs", Vfcvtzs}, {"frintm", Vfrintm}, {"frintp", Vfrintp}, {"frintn", Vfrintn}, {"abs", Vabs},
			{"neg", Vneg}, {"fabs", Vfabs}, {"fneg", Vfneg}, {"fsqrt", Vfsqrt}, {"scvtf", Vscvtf},
		}},
		{[]Size{Word}, "%s s1, v18.%s", []entry[VecOp]{
			{"addv", Vaddv}, {"smaxv", Vsmaxv}, {"sminv", Vsminv}, {"umaxv", Vumaxv},
		}},
	} {
		second := VReg(0)
		if strings.Contains(group.format, "v31") {
			second = 31
		}
		for _, lane := range group.lanes {
			for _, c := range group.ops {
				l.Vec(c.op, lane, 1, 18, second)
				l.is(group.format, c.name, shapes[lane])
			}
		}
	}
	for lane, shape := range shapes {
		for _, c := range []entry[Shift]{{"shl", LSL}, {"ushr", LSR}, {"sshr", ASR}} {
			l.VecShift(c.op, Size(lane), 1, 18, 3)
			l.is("%s v1.%[2]s, v18.%[2]s, #3", c.name, shape)
		}
		l.Dup(Size(lane), 1, 18)
		l.is("dup v1.%s, %c18", shape, "wwwx"[lane])
		l.DupLane(Size(lane), 1, 18, 1)
		l.is("dup v1.%s, v18.%c[1]", shape, "bhsd"[lane])
	}
	l.Vec(Vsqxtn, Word, 1, 18, 0)
	l.is("sqxtn v1.2s, v18.2d")
	l.Vec(Vfcvtl, Dword, 1, 18, 0)
	l.is("fcvtl v1.2d, v18.2s")
	l.Vec(Vfcvtn, Dword, 1, 18, 0)
	l.is("fcvtn v1.2s, v18.2d")
	l.Vec(Vxtn, Half, 1, 18, 0)
	l.is("xtn v1.4h, v18.4s")
	l.VecWiden(0, true, Word, 1, 18)
	l.is("sxtl v1.2d, v18.2s")
	l.VecWiden(0, false, Byte, 1, 18)
	l.is("uxtl v1.8h, v18.8b")
	l.VecWiden(Upper, true, Half, 1, 18)
	l.is("sxtl2 v1.4s, v18.8h")
	l.Vec(Vsmull, Word, 1, 18, 31)
	l.is("smull v1.2d, v18.2s, v31.2s")
	l.Vec(Vumull|Upper, Half, 1, 18, 31)
	l.is("umull2 v1.4s, v18.8h, v31.8h")
	l.Vec(Vfcvtn|Upper, Dword, 1, 18, 0)
	l.is("fcvtn2 v1.4s, v18.2d")
	l.Vec(Vuaddlp, Half, 1, 18, 0)
	l.is("uaddlp v1.4s, v18.8h")
	l.Vec(Vtbl, Byte, 1, 18, 31)
	l.is("tbl v1.16b, {v18.16b}, v31.16b")
	l.VecShiftNarrow(Byte, 1, 18, 4)
	l.is("shrn v1.8b, v18.8h, #4")
	l.VecZero(19)
	l.is("movi v19.2d, #0")
	l.Ext(1, 18, 31, 8)
	l.is("ext v1.16b, v18.16b, v31.16b, #8")
}
