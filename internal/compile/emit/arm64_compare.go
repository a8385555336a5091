package emit

import (
	"math/bits"

	a64 "github.com/moka/moka/asm/arm64"
)

// prepared returns an integer test that is at least 32 bits wide, with X in a register.
func (m *arm64) prepared(t Test) Test {
	if t.X.IsImm() {
		t = t.Swapped()
	}
	loaded := t.Type
	if t.Type < I32 {
		// Both sides are widened in the way that keeps their order.
		value := t.Y.signed(t.Type)
		signed, unsigned := I8, U8
		if t.Type.Size() == 2 {
			signed, unsigned = I16, U16
		}
		loaded = signed
		if t.Cond < Less || t.Cond >= Below {
			loaded = unsigned
			value &= 1<<(8*t.Type.Size()) - 1
		}
		t.Type, t.Y = I32, Imm(value)
	}
	if !t.X.IsReg() {
		m.Move(loaded, R(arm64SecondScratch), t.X)
		t.X = R(arm64SecondScratch)
	}
	return t
}

// compare sets the flags for t and returns the condition under which it holds.
func (m *arm64) compare(t Test) a64.Cond {
	if t.Type.IsFloat() {
		x := m.inFloat(t.Type, t.X, arm64SecondFloatScratch)
		m.asm.Fcmp(width(t.Type), x, m.inFloat(t.Type, t.Y, arm64FloatScratch))
		return [...]a64.Cond{
			Equal: a64.EQ, NotEqual: a64.NE,
			Less: a64.MI, GreaterEqual: a64.GE, Greater: a64.GT, LessEqual: a64.LS, // false for NaN
			Below: a64.LT, AboveEqual: a64.PL, Above: a64.HI, BelowEqual: a64.LE, // true for NaN
		}[t.Cond]
	}
	if t.Y.IsReg() && xreg(t.Y.Reg()) == a64.SP {
		t = t.Swapped() // only the first operand can be the stack pointer
	}
	t = m.prepared(t)
	op := a64.Subs
	if t.Cond >= NoBits {
		op = a64.Ands
	}
	m.operate(op, t.Type, a64.ZR, t.X.Reg(), t.Y)
	return [...]a64.Cond{
		Equal: a64.EQ, NotEqual: a64.NE, NoBits: a64.EQ, SomeBits: a64.NE,
		Less: a64.LT, GreaterEqual: a64.GE, Greater: a64.GT, LessEqual: a64.LE,
		Below: a64.LO, AboveEqual: a64.HS, Above: a64.HI, BelowEqual: a64.LS,
	}[t.Cond]
}

// testedBit returns the one bit that decides t, and the value of it for which t holds.
func testedBit(t Test) (bit uint8, set, ok bool) {
	switch n := t.Y.signed(t.Type); {
	case t.Type < I32 || t.Type.IsFloat() || !t.Y.IsImm():
	case n == 0 && (t.Cond == Less || t.Cond == GreaterEqual):
		return width(t.Type).Bits() - 1, t.Cond == Less, true
	case t.Cond >= NoBits && bits.OnesCount64(uint64(n)) == 1:
		return uint8(bits.TrailingZeros64(uint64(n))), t.Cond == SomeBits, true
	}
	return 0, false, false
}

func (m *arm64) Branch(t Test, l Label) {
	if bit, set, ok := testedBit(t); ok && m.near {
		if x := m.inGeneral(t.Type, t.X, arm64Scratch); set {
			m.asm.Tbnz(x, bit, a64.Label(l))
		} else {
			m.asm.Tbz(x, bit, a64.Label(l))
		}
		return
	}
	if t.Type.IsFloat() || t.Cond > NotEqual || !t.Y.IsImm() || t.Y.signed(t.Type) != 0 {
		m.asm.BCond(m.compare(t), a64.Label(l))
		return
	}
	x := m.inGeneral(t.Type, t.X, arm64Scratch)
	if t.Cond == Equal {
		m.asm.Cbz(width(t.Type), x, a64.Label(l))
	} else {
		m.asm.Cbnz(width(t.Type), x, a64.Label(l))
	}
}

func (m *arm64) BranchOverflow(op Op, t Type, dst, x Reg, y Operand, l Label) {
	d := xreg(dst)
	if op != Mul {
		m.operate([...]a64.ALU{Add: a64.Adds, Sub: a64.Subs}[op], t, d, x, y)
		m.asm.BCond(a64.VS, a64.Label(l))
		return
	}
	factor, wide := m.inGeneral(t, y, arm64Scratch), xreg(arm64AddressScratch)
	if t == I32 {
		m.asm.Binary(a64.Smull, a64.Dword, wide, xreg(x), factor)
		m.asm.Mov(a64.Word, d, wide)
		m.asm.OpExtended(a64.Subs, a64.Dword, a64.ZR, wide, wide, a64.SXTW, 0)
	} else {
		m.asm.Binary(a64.Smulh, a64.Dword, wide, xreg(x), factor)
		m.asm.Binary(a64.Mul, a64.Dword, d, xreg(x), factor)
		m.asm.OpShifted(a64.Subs, a64.Dword, a64.ZR, wide, d, a64.ASR, 63)
	}
	m.asm.BCond(a64.NE, a64.Label(l))
}

func (m *arm64) Set(dst Reg, t Test) { m.asm.Cset(xreg(dst), m.compare(t)) }

func (m *arm64) Select(t Type, dst Reg, test Test, yes, no Operand) {
	c := m.compare(test)
	if t.IsFloat() {
		first := m.inFloat(t, yes, arm64SecondFloatScratch)
		m.asm.Fcsel(width(t), vreg(dst), first, m.inFloat(t, no, arm64FloatScratch), c)
		return
	}
	first := m.inGeneral(t, yes, arm64SecondScratch)
	m.asm.Select(a64.Csel, width(t), xreg(dst), first, m.inGeneral(t, no, arm64Scratch), c)
}

func (m *arm64) Compare(t Type, dst, x Reg, y Operand, unordered int) {
	less := m.compare(If(t, R(x), Less, y))
	if t.IsFloat() && unordered < 0 {
		less = a64.LT // holds for NaN too
	}
	m.asm.Cset(xreg(dst), a64.NE)
	m.asm.Select(a64.Csneg, a64.Word, xreg(dst), xreg(dst), xreg(dst), less.Not())
}
