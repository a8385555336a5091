package emit

import x86 "github.com/moka/moka/asm/amd64"

// compare sets the flags for t and returns the condition under which it holds. For a float
// equality, the caller must also look at the parity flag, which NaN sets along with the zero flag.
func (m *amd64) compare(t Test) x86.Cond {
	if t.Type.IsFloat() {
		return m.compareFloats(t)
	}
	if t.X.IsImm() {
		t = t.Swapped()
	}
	if t.X.IsImm() || t.X.IsMem() && t.Y.IsMem() {
		m.Move(t.Type, R(amd64Scratch), t.X)
		t.X = R(amd64Scratch)
	}
	imm, isImm := immediate(t.Type, t.Y)
	if t.Y.IsImm() && !isImm && t.X.IsMem() {
		m.Move(t.Type, R(amd64Scratch), t.X)
		t.X = R(amd64Scratch)
	}
	size, x, masks := sizeOf(t.Type), m.rm(t.Type, t.X), t.Cond >= NoBits
	switch {
	case masks && isImm && uint32(imm) <= 0xff:
		m.asm.TestImm(x86.Byte, x, imm)
	case masks && isImm:
		m.asm.TestImm(size, x, imm)
	case masks && t.X.IsReg():
		m.asm.Test(size, m.rm(t.Type, t.Y), gpr(t.X.Reg()))
	case masks:
		m.asm.Test(size, x, gpr(t.Y.Reg()))
	case isImm && imm == 0 && t.X.IsReg():
		m.asm.Test(size, x, gpr(t.X.Reg()))
	case isImm:
		m.asm.OpImm(x86.Cmp, size, x, imm)
	case t.X.IsReg():
		m.asm.Op(x86.Cmp, size, gpr(t.X.Reg()), m.rm(t.Type, t.Y))
	default:
		m.asm.OpTo(x86.Cmp, size, x, gpr(t.Y.Reg()))
	}
	return [...]x86.Cond{
		x86.Equal, x86.NotEqual, x86.Less, x86.GreaterEqual, x86.Greater, x86.LessEqual,
		x86.Below, x86.AboveEqual, x86.Above, x86.BelowEqual, x86.Equal, x86.NotEqual,
	}[t.Cond]
}

func (m *amd64) compareFloats(t Test) x86.Cond {
	// NaN reads as "below", so only Greater and Below, or equal, are one condition code.
	switch t.Cond {
	case Less, LessEqual, Above, AboveEqual:
		t = t.Swapped()
	}
	if !t.X.IsReg() {
		m.Move(t.Type, R(amd64FloatScratch), t.X)
		t.X = R(amd64FloatScratch)
	}
	m.simd2(pick(t.Type, x86.Ucomiss, x86.Ucomisd), x86.L128, t.X.Reg(), m.rm(t.Type, t.Y))
	return [...]x86.Cond{
		Equal: x86.Equal, NotEqual: x86.NotEqual, Greater: x86.Above, GreaterEqual: x86.AboveEqual,
		Below: x86.Below, BelowEqual: x86.BelowEqual,
	}[t.Cond]
}

func (t Test) isFloatEquality() bool { return t.Type.IsFloat() && t.Cond <= NotEqual }

// condition is compare for callers that need the answer in one condition code.
func (m *amd64) condition(t Test) x86.Cond {
	c := m.compare(t)
	if t.isFloatEquality() {
		ordered := m.skipIf(x86.NoParity)
		m.asm.Test(x86.Qword, x86.R(x86.RSP), x86.RSP) // clears the zero flag
		m.asm.Bind(ordered)
	}
	return c
}

func (m *amd64) Branch(t Test, l Label) {
	c := m.compare(t)
	switch {
	case !t.isFloatEquality():
		m.asm.Jcc(c, x86.Label(l))
	case c == x86.Equal:
		unordered := m.skipIf(x86.Parity)
		m.asm.Jcc(c, x86.Label(l))
		m.asm.Bind(unordered)
	default:
		m.asm.Jcc(c, x86.Label(l))
		m.asm.Jcc(x86.Parity, x86.Label(l))
	}
}

func (m *amd64) BranchOverflow(op Op, t Type, dst, x Reg, y Operand, l Label) {
	m.twoAddress(op, t, dst, x, y)
	m.asm.Jcc(x86.Overflow, x86.Label(l))
}

func (m *amd64) Set(dst Reg, t Test) { m.setFlag(dst, m.condition(t)) }

func (m *amd64) setFlag(dst Reg, c x86.Cond) {
	m.asm.Set(c, direct(dst))
	m.asm.MovZX(gpr(dst), x86.Byte, direct(dst))
}

// mask fills a float of type t in the scratch register with ones if test holds, and otherwise with zeros.
func (m *amd64) mask(t Type, test Test) {
	if test.Type == t && test.X.IsReg() {
		predicate := [...]uint8{
			Equal: 0x00, NotEqual: 0x04, Less: 0x11, GreaterEqual: 0x1d, Greater: 0x1e, LessEqual: 0x12,
			Below: 0x19, AboveEqual: 0x15, Above: 0x16, BelowEqual: 0x1a,
		}[test.Cond]
		op := pick(t, x86.Cmpss, x86.Cmpsd)
		m.asm.VEXImm(op, x86.L128, xmm(amd64FloatScratch), xmm(test.X.Reg()), m.rm(t, test.Y), predicate)
		return
	}
	m.Set(amd64Scratch, test)
	m.Unary(Neg, I64, amd64Scratch, amd64Scratch)
	m.Move(F64, R(amd64FloatScratch), R(amd64Scratch))
}

// fourthOperand returns the immediate byte that names the mask of a blend.
func fourthOperand(r Reg) uint8 { return uint8(xmm(r)) << 4 }

func (m *amd64) Select(t Type, dst Reg, test Test, yes, no Operand) {
	if t.IsFloat() && m.v3 && no.IsReg() && yes.IsReg() {
		m.mask(t, test)
		op := pick(t, x86.Vblendvps, x86.Vblendvpd)
		m.asm.VEXImm(op, x86.L128, xmm(dst), xmm(no.Reg()), m.rm(t, yes), fourthOperand(amd64FloatScratch))
		return
	}
	c := m.condition(test)
	if t.IsFloat() {
		otherwise := m.skipIf(c.Not())
		m.Move(t, R(dst), yes)
		done := m.skip()
		m.asm.Bind(otherwise)
		m.Move(t, R(dst), no)
		m.asm.Bind(done)
		return
	}
	if yes == R(dst) || yes.IsImm() && no != R(dst) {
		yes, no, c = no, yes, c.Not()
	}
	if yes.IsImm() || yes.Uses(dst) {
		m.loadKeepingFlags(t, amd64Scratch, yes)
		yes = R(amd64Scratch)
	}
	m.loadKeepingFlags(t, dst, no)
	m.asm.Cmov(c, sizeOf(t), gpr(dst), m.rm(t, yes))
}

func (m *amd64) Compare(t Type, dst, x Reg, y Operand, unordered int) {
	greater, less := If(t, R(x), Greater, y), x86.Less
	if t.IsFloat() {
		less = x86.Below
		if unordered > 0 {
			greater = If(t, y, Greater, R(x))
		}
	}
	above := m.compare(greater)
	plus, minus := x86.R(gpr(dst)), x86.R(x86.R11)
	if t.IsFloat() && unordered > 0 {
		plus, minus = minus, plus
	}
	m.asm.Set(above, plus)
	m.asm.Set(less, minus)
	m.asm.Op(x86.Sub, x86.Byte, gpr(dst), x86.R(x86.R11))
	m.asm.MovSX(x86.Dword, gpr(dst), x86.Byte, direct(dst))
}
