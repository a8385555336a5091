package arm64

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"testing"

	"golang.org/x/arch/arm64/arm64asm"
)

func decodeAll(t *testing.T, a *Assembler) (list []arm64asm.Inst) {
	t.Helper()
	code, err := a.Finish()
	if err != nil {
		t.Fatal(err)
	}
	for ; len(code) > 0; code = code[4:] {
		inst, err := arm64asm.Decode(code)
		if err != nil {
			t.Fatalf("%08x: %v", binary.LittleEndian.Uint32(code), err)
		}
		list = append(list, inst)
	}
	return list
}

func TestBranchesReachTheirLabel(t *testing.T) {
	for name, c := range map[string]struct {
		reach int
		emit  func(*Assembler, Label)
	}{
		"b":       {1 << 27, (*Assembler).B},
		"bl":      {1 << 27, (*Assembler).BL},
		"b.cond":  {BranchReach, func(a *Assembler, l Label) { a.BCond(LT, l) }},
		"cbnz":    {BranchReach, func(a *Assembler, l Label) { a.Cbnz(Word, 3, l) }},
		"adr":     {BranchReach, func(a *Assembler, l Label) { a.Adr(3, l) }},
		"literal": {BranchReach, func(a *Assembler, l Label) { a.LoadLiteral(3, l) }},
		"tbz":     {TestBitReach, func(a *Assembler, l Label) { a.Tbz(3, 63, l) }},
	} {
		for _, distance := range []int{-c.reach - 4, -c.reach, -4, 0, 8, c.reach - 4, c.reach} {
			var a Assembler
			l := a.NewLabel()
			c.emit(&a, l)
			a.BindAt(l, distance)
			if distance < -c.reach || distance >= c.reach {
				if _, err := a.Finish(); err == nil {
					t.Errorf("%s reaches %d bytes", name, distance)
				}
				continue
			}
			inst, found := decodeAll(t, &a)[0], false
			for _, arg := range inst.Args {
				found = found || arg == arm64asm.PCRel(distance)
			}
			if !found {
				t.Errorf("%s by %d decodes as %v", name, distance, inst)
			}
		}
	}
}

func TestFinishRefusesAnUnboundLabel(t *testing.T) {
	var a Assembler
	a.B(a.NewLabel())
	if _, err := a.Finish(); err == nil {
		t.Error("no error")
	}
}

func TestEveryMask(t *testing.T) {
	masks := map[uint64]bool{}
	for period := 2; period <= 64; period *= 2 {
		for ones := 1; ones < period; ones++ {
			var v uint64
			for at := 0; at < 64; at += period {
				v |= (1<<ones - 1) << at
			}
			for rotation := range period {
				masks[bits.RotateLeft64(v, rotation)] = true
			}
		}
	}
	for v := range masks {
		var a Assembler
		a.OpImm(And, Dword, 1, 2, int64(v))
		if got := decodeAll(t, &a)[0].Args[2].(arm64asm.Imm64).Imm; got != v {
			t.Fatalf("%#x decodes as %#x", v, got)
		}
		for bit := range 64 {
			if near := v ^ 1<<bit; FitsMask(Dword, near) != masks[near] {
				t.Fatalf("FitsMask(%#x) = %v", near, !masks[near])
			}
		}
	}
}

func TestMovImmBuildsItsValue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var want uint64
		for range 4 {
			want = want<<16 | [...]uint64{0, 0, 0xffff, 0xffff, 0x00ff, random.Uint64N(1 << 16)}[random.IntN(6)]
		}
		var a Assembler
		a.MovImm(0, want)
		if FitsMove(want) != (a.Len() == 4) {
			t.Fatalf("%#x takes %d bytes, but FitsMove is %v", want, a.Len(), FitsMove(want))
		}
		var got uint64
		for _, inst := range decodeAll(t, &a) {
			switch arg := inst.Args[1].(type) {
			case arm64asm.Imm64:
				got = arg.Imm
			case arm64asm.Imm:
				got = uint64(arg.Imm)
			default:
				shift := inst.Enc >> 21 & 3 * 16
				half := uint64(inst.Enc>>5&0xffff) << shift
				switch inst.Op {
				case arm64asm.MOVK:
					got = got&^(0xffff<<shift) | half
				case arm64asm.MOVN:
					got = ^half
				default:
					t.Fatalf("%#x needs %v", want, inst)
				}
			}
			if inst.Args[0] == arm64asm.W0 || inst.Args[0] == arm64asm.RegSP(arm64asm.W0) {
				got = uint64(uint32(got))
			}
		}
		if got != want {
			t.Fatalf("asked for %#x, built %#x", want, got)
		}
	}
}

func TestMayHaveWritten(t *testing.T) {
	const r = Reg(5)
	for name, c := range map[string]struct {
		want bool
		emit func(*Assembler)
	}{
		"read":          {false, func(a *Assembler) { a.Op(Add, Word, 1, r, r) }},
		"store":         {false, func(a *Assembler) { a.Store(Word, r, At(r, 4)) }},
		"indexed load":  {false, func(a *Assembler) { a.Load(Word, 1, Scaled(r, r, UXTX)) }},
		"result":        {true, func(a *Assembler) { a.Op(Add, Word, r, 1, 2) }},
		"load":          {true, func(a *Assembler) { a.Load(Byte, r, At(1, -1)) }},
		"literal":       {true, func(a *Assembler) { a.LoadLiteral(r, a.NewLabel()) }},
		"other literal": {false, func(a *Assembler) { a.LoadLiteral(1, a.NewLabel()) }},
		"signed load":   {true, func(a *Assembler) { a.LoadSigned(Dword, r, Word, At(1, 0)) }},
		"pair":          {true, func(a *Assembler) { a.LoadPair(Word, 1, r, At(2, 0)) }},
		"write-back":    {true, func(a *Assembler) { a.Store(Word, 1, PostIndexed(r, 4)) }},
		"swap":          {true, func(a *Assembler) { a.Atomic(Swpal, Word, 1, r, 2) }},
		"compare":       {true, func(a *Assembler) { a.Atomic(Casal, Word, r, 1, 2) }},
		"call":          {true, func(a *Assembler) { a.Blr(1) }},
	} {
		var a Assembler
		c.emit(&a)
		if a.MayHaveWritten(0, r) != c.want {
			t.Errorf("%s: got %v", name, !c.want)
		}
	}
}
