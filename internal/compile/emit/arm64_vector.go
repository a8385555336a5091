package emit

import a64 "github.com/moka/moka/asm/arm64"

func (m *arm64) VectorSize() int { return 16 }
func (m *arm64) LeaveVectors()   {}

// inVector returns a float register that holds the vector o: its own, or scratch.
func (m *arm64) inVector(o Operand, scratch Reg) a64.VReg {
	if o.IsReg() {
		return vreg(o.Reg())
	}
	m.VectorMove(16, R(scratch), o)
	return vreg(scratch)
}

func (m *arm64) VectorMove(_ int, dst, src Operand) {
	switch {
	case dst == src:
	case dst.IsMem():
		m.access(false, a64.Qword, FloatResult+Reg(m.inVector(src, arm64FloatScratch)), dst.Addr())
	case src.IsImm():
		m.asm.VecZero(vreg(dst.Reg()))
	case src.IsMem():
		m.access(true, a64.Qword, dst.Reg(), src.Addr())
	default:
		m.asm.Vec(a64.Vorr, a64.Byte, vreg(dst.Reg()), vreg(src.Reg()), vreg(src.Reg()))
	}
}

func (m *arm64) VectorLoadWidening(v Vector, dst Reg, from Type, src Addr) {
	loaded := sizeOfLanes(v, from)
	m.asm.LoadV(loaded, vreg(dst), m.address(loaded, src))
	for lane := accessSize(from); lane < accessSize(v.Lane); lane++ {
		m.asm.VecWiden(0, from != U8 && from != U16, lane, vreg(dst), vreg(dst))
	}
}

func (m *arm64) Broadcast(v Vector, dst Reg, src Operand) {
	if src.IsReg() && src.Reg().IsFloat() {
		m.asm.DupLane(accessSize(v.Lane), vreg(dst), vreg(src.Reg()), 0)
	} else {
		m.asm.Dup(accessSize(v.Lane), vreg(dst), m.inGeneral(v.Lane, src, arm64Scratch))
	}
}

// arm64VectorOp returns the instruction for an operation other than a shift, or zero.
func arm64VectorOp(op Op, lane Type) a64.VecOp {
	switch {
	case lane.IsFloat():
		return [Rint + 1]a64.VecOp{
			Add: a64.Vfadd, Sub: a64.Vfsub, Mul: a64.Vfmul, Div: a64.Vfdiv, Min: a64.Vfmin, Max: a64.Vfmax,
			Neg: a64.Vfneg, Abs: a64.Vfabs, Sqrt: a64.Vfsqrt, Floor: a64.Vfrintm, Ceil: a64.Vfrintp, Rint: a64.Vfrintn,
		}[op]
	case op == Min && (lane == U8 || lane == U16):
		return a64.Vumin
	case op == Max && (lane == U8 || lane == U16):
		return a64.Vumax
	}
	return [Rint + 1]a64.VecOp{
		Add: a64.Vadd, Sub: a64.Vsub, Mul: a64.Vmul, And: a64.Vand, Or: a64.Vorr, Xor: a64.Veor,
		Min: a64.Vsmin, Max: a64.Vsmax, Neg: a64.Vneg, Abs: a64.Vabs,
	}[op]
}

func (m *arm64) VectorBinary(op Op, v Vector, dst, x Reg, y Operand) {
	lane := accessSize(v.Lane)
	switch count := uint8(y.Imm()) & (width(v.Lane).Bits() - 1); {
	case op >= Shl && op <= Sar && count == 0:
		m.VectorMove(v.Size, R(dst), R(x))
		return
	case op >= Shl && op <= Sar:
		m.asm.VecShift(arm64Shift(op), lane, vreg(dst), vreg(x), count)
		return
	case op == UMulHigh:
		m.multiplyWide(a64.Vumull, a64.Vuzp2, a64.Half, dst, x, y)
		return
	case y.IsImm():
		m.Broadcast(v, arm64FloatScratch, y)
		y = R(arm64FloatScratch)
	}
	if op >= And && op <= Xor {
		lane = a64.Byte
	}
	m.asm.Vec(arm64VectorOp(op, v.Lane), lane, vreg(dst), vreg(x), m.inVector(y, arm64FloatScratch))
}

func (m *arm64) VectorUnary(op Op, v Vector, dst, x Reg) {
	m.asm.Vec(arm64VectorOp(op, v.Lane), accessSize(v.Lane), vreg(dst), vreg(x), 0)
}

func (m *arm64) VectorReduce(op Op, v Vector, dst, x Reg) {
	for skip := v.Size / 2; skip >= v.Lane.Size(); skip /= 2 {
		m.asm.Ext(vreg(arm64FloatScratch), vreg(x), vreg(x), uint8(skip))
		m.VectorBinary(op, v, x, x, R(arm64FloatScratch))
	}
	m.Move(v.Lane, R(dst), R(x))
}

// multiplyWide makes the whole products of 16-bit lanes in two vectors, and joins those into one.
func (m *arm64) multiplyWide(multiply, join a64.VecOp, joined a64.Size, dst, x Reg, y Operand) {
	lower, upper, other := vreg(arm64SecondFloatScratch), vreg(arm64FloatScratch), m.inVector(y, arm64FloatScratch)
	m.asm.Vec(multiply, a64.Half, lower, vreg(x), other)
	m.asm.Vec(multiply|a64.Upper, a64.Half, upper, vreg(x), other)
	m.asm.Vec(join, joined, vreg(dst), lower, upper)
}

func (m *arm64) VectorNarrow(to Vector, dst Reg, from Type, x, y Reg) {
	if from != F64 {
		m.asm.Vec(a64.Vuzp1, accessSize(to.Lane), vreg(dst), vreg(x), vreg(y))
		return
	}
	both, whole := vreg(arm64FloatScratch), vreg(arm64SecondFloatScratch)
	for i, source := range [...]Reg{x, y} {
		if half := a64.VecOp(i) * a64.Upper; to.Lane == F32 {
			m.asm.Vec(a64.Vfcvtn|half, a64.Dword, both, vreg(source), 0)
		} else {
			m.asm.Vec(a64.Vfcvtzs, a64.Dword, whole, vreg(source), 0)
			m.asm.Vec(a64.Vsqxtn|half, a64.Word, both, whole, 0)
		}
	}
	m.VectorMove(16, R(dst), R(arm64FloatScratch))
}

func (m *arm64) VectorFind(v Vector, dst, x Reg, c Cond, y Reg, found Label) {
	mask, op := vreg(arm64FloatScratch), a64.Vcmeq
	if c == Less {
		op = a64.Vcmgt
	}
	m.asm.Vec(op, accessSize(v.Lane), mask, vreg(y), vreg(x))
	m.VectorBits(v.Size, dst, arm64FloatScratch)
	if c == NotEqual {
		m.Unary(Not, I64, dst, dst)
	}
	m.Unary(TrailingZeros, I64, dst, dst)
	m.Binary(Shr, I32, dst, dst, Imm(2))
	m.Branch(If(I32, R(dst), Below, Imm(v.Size)), found)
}
