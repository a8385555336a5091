package bytecode

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/moka/moka/classfile"
	"pgregory.net/rapid"
)

// body builds code from opcodes and operand bytes.
func body(locals int, bytes ...Op) *classfile.Code {
	code := &classfile.Code{MaxStack: 4, MaxLocals: locals}
	for _, b := range bytes {
		code.Bytes = append(code.Bytes, byte(b))
	}
	return code
}

// members is a constant pool of field and method references.
type members [][3]string

func (members) Tag(uint16) classfile.Tag                   { return classfile.TagString }
func (members) Dynamic(uint16) (uint16, string, string)    { return 0, "run", "()V" }
func (m members) Member(i uint16) (string, string, string) { return m[i][0], m[i][1], m[i][2] }

var pool = members{
	{"p/N", "f", "I"},
	{"p/N", "next", "Lp/N;"},
	{"p/N", "get", "(Ljava/lang/StringBuilder;[J)Lp/N;"},
	{"p/N", "<init>", "()V"},
}

func TestDecodeNormalises(t *testing.T) {
	for _, c := range []struct {
		code *classfile.Code
		want Instruction
	}{
		{body(0, Dload3), Instruction{Op: Dload, Next: 1, Operand: 3}},
		{body(0, IconstM1), Instruction{Op: Sipush, Next: 1, Operand: -1}},
		{body(0, Bipush, 0x80), Instruction{Op: Sipush, Next: 2, Operand: -128}},
		{body(0, Fconst2), Instruction{Op: Fconst2, Next: 1, Operand: 2}},
		{body(0, Wide, Astore, 1, 2), Instruction{Op: Astore, Next: 4, Operand: 258}},
		{body(0, Wide, Iinc, 1, 0, 0xff, 0), Instruction{Op: Iinc, Next: 6, Operand: 256, Extra: -256}},
		{body(0, GotoW, 0, 1, 0, 0), Instruction{Op: Goto, Next: 5, Operand: 65536}},
		{body(0, LdcW, 1, 1), Instruction{Op: Ldc, Next: 3, Operand: 257}},
	} {
		if got := Decode(c.code.Bytes, 0); got != c.want {
			t.Errorf("% x decodes as %+v, want %+v", c.code.Bytes, got, c.want)
		}
	}
}

func TestSwitchCases(t *testing.T) {
	code := body(0, Nop, Tableswitch, 0, 0,
		0, 0, 0, 40, // the default
		0xff, 0xff, 0xff, 0xff, 0, 0, 0, 0, // the keys -1 to 0
		0, 0, 0, 30, 0, 0, 0, 35).Bytes
	in := Decode(code, 1)
	key, target := in.Case(code, 1)
	if in.Next != len(code) || in.Operand != 41 || in.Extra != 2 || key != 0 || target != 36 {
		t.Errorf("got %+v with case %d -> %d", in, key, target)
	}
}

func TestNewGraphRejects(t *testing.T) {
	for reason, code := range map[string]*classfile.Code{
		"Bad instruction":        body(0, Sipush, 1),
		"Bad wide":               body(0, Wide, Iadd, 0, 0),
		"Illegal local variable": body(1, Lload0, Return),
		"Illegal target":         body(0, Goto, 0, 1),
		"falls through":          body(0, Nop),
	} {
		if _, err := NewGraph(code); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("% x: got %v, want %q", code.Bytes, err, reason)
		}
	}
}

func TestArbitraryBytesNeverPanic(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		likely := rapid.SampledFrom([]byte{
			0, 0, 1, 3, byte(Jsr), byte(Ret), byte(Astore1), byte(Return), byte(Ifeq), byte(Lookupswitch),
		})
		bytes := rapid.SliceOf(rapid.OneOf(likely, likely, rapid.Byte())).Draw(t, "code")
		code := &classfile.Code{MaxLocals: 4, Bytes: bytes}
		if out, err := InlineSubroutines(code); err == nil {
			if g, err := NewGraph(out); err != nil || g.HasSubroutines {
				t.Fatalf("inlining gave % x: %v", out.Bytes, err)
			}
		}
	})
}

func TestRefMaps(t *testing.T) {
	code := body(5,
		Lload1, Aload3, DupX2, Pop, Pop2, Astore, 4, // 0
		Aload, 4, Getfield, 0, 0, Ifne, 0xff, 0xfb, // 7: a loop
		Return,         // 15
		Aload0, Athrow, // 16: the handler
	)
	code.Handlers = []classfile.Handler{{Start: 7, End: 12, Target: 16}}
	maps, err := NewRefMaps(Method{Code: code, Pool: pool, Descriptor: "(J[I)V"})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		bci    int
		locals []int
		stack  []bool
	}{
		{0, []int{0, 3}, nil},
		{3, []int{0, 3}, []bool{true, false, false, true}},
		{12, []int{0, 3, 4}, []bool{false}},
		{15, []int{0, 3, 4}, nil},
		{16, []int{0, 3, 4}, []bool{true}},
	} {
		m, _ := maps.At(c.bci)
		locals := slices.Collect(m.Locals.All)
		if !slices.Equal(locals, c.locals) || !slices.Equal(m.Stack, c.stack) {
			t.Errorf("at %d: locals %v and stack %v, want %v and %v", c.bci, locals, m.Stack, c.locals, c.stack)
		}
	}
	if b := maps.Graph.BlockAt(7); !b.LoopHeader || b.NumPreds != 2 {
		t.Errorf("the block at 7 is %+v, want a loop header with two predecessors", b)
	}
}

func TestInlineSubroutines(t *testing.T) {
	code := body(2, Jsr, 0, 7, Jsr, 0, 4, Return, Astore1, Iinc, 0, 1, Ret, 1)
	code.Handlers = []classfile.Handler{{Start: 8, End: 11, Target: 6}}
	code.Lines = []classfile.Line{{Start: 0, Number: 1}, {Start: 7, Number: 2}}
	want := body(2,
		AconstNull, Goto, 0, 8, AconstNull, Goto, 0, 11, Return,
		Astore1, Iinc, 0, 1, Goto, 0xff, 0xf7,
		Astore1, Iinc, 0, 1, Goto, 0xff, 0xf4)
	got, err := InlineSubroutines(code)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want.Bytes, got.Bytes); diff != "" {
		t.Error(diff)
	}
	wantHandlers := []classfile.Handler{{Start: 10, End: 13, Target: 8}, {Start: 17, End: 20, Target: 8}}
	if diff := cmp.Diff(wantHandlers, got.Handlers); diff != "" {
		t.Error(diff)
	}
	if got.LineAt(8) != 1 || got.LineAt(17) != 2 {
		t.Errorf("lines are %v", got.Lines)
	}
}

func TestInlineSubroutinesWidensBranches(t *testing.T) {
	calls := []Op{Jsr, 0, 10, Jsr, 0, 7, Jsr, 0, 4, Return}
	code := body(1, slices.Concat(calls, []Op{Astore0}, make([]Op, 20000), []Op{Ret, 0})...)
	got, err := InlineSubroutines(code)
	if err != nil {
		t.Fatal(err)
	}
	if g, err := NewGraph(got); err != nil || len(g.Order) != 7 {
		t.Errorf("want 7 reachable blocks, got error %v", err)
	}
}

func TestNullMessage(t *testing.T) {
	const read = `Cannot read field "f"`
	next := []Op{Getfield, 0, 1}
	for want, code := range map[string][]Op{
		read + ` because "this" is null`:                       {Aload0},
		read + ` because "<parameter2>" is null`:               {Aload2},
		read + ` because "<local2>" is null`:                   {AconstNull, Astore2, Aload2},
		read + ` because "named.next" is null`:                 {Aload3, Getfield, 0, 1},
		read + ` because "<parameter2>[<parameter1>]" is null`: {Aload2, Iload1, Aaload},
		read + ` because "<array>[...]" is null`:               {Iconst1, Anewarray, 0, 0, Iload1, Ineg, Aaload},
		read + ` because "next.next.next.next.next" is null`:   append([]Op{Aload0}, slices.Repeat(next, 6)...),
		read: {Iload1, Ifeq, 0, 7, Aload0, Goto, 0, 4, Aload2},
		read + ` because the return value of "p.N.get(StringBuilder, long[])" is null`: {AconstNull, Dup, Invokestatic, 0, 2},
	} {
		m := Method{Code: body(4, append(code, Getfield, 0, 0, Ireturn)...), Pool: pool, Descriptor: "(ILp/N;)I"}
		if got := NullMessage(m, len(code), []classfile.Local{{End: 9, Slot: 3, Name: "named"}}); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	constructed := Method{Code: body(1, Aload0, Invokespecial, 0, 3, Return), Pool: pool, Descriptor: "()V"}
	if got := NullMessage(constructed, 1, nil); got != "" {
		t.Errorf("a constructor call gives %q", got)
	}
}
