package emit

import (
	"math/bits"

	a64 "github.com/moka/moka/asm/arm64"
)

func arm64ALU(op Op) a64.ALU {
	return [...]a64.ALU{Add: a64.Add, Sub: a64.Sub, And: a64.And, Or: a64.Orr, Xor: a64.Eor}[op]
}

func arm64Shift(op Op) a64.Shift { return [...]a64.Shift{a64.LSL, a64.LSR, a64.ASR, a64.ROR}[op-Shl] }

// addConstant emits Add, Sub, Adds or Subs with a constant, which goes through scratch if it must.
func (m *arm64) addConstant(op a64.ALU, t Type, dst a64.Reg, x Reg, n int64, scratch Reg) {
	setsFlags := op == a64.Adds || op == a64.Subs
	switch s := width(t); {
	case a64.FitsArith(n):
		m.asm.OpImm(op, s, dst, xreg(x), n)
	case a64.FitsArith(-n):
		opposite := op ^ a64.Add ^ a64.Sub
		m.asm.OpImm(opposite, s, dst, xreg(x), -n)
	case !setsFlags && n>>24 == 0:
		m.asm.OpImm(op, s, dst, xreg(x), n&^0xfff)
		m.asm.OpImm(op, s, dst, dst, n&0xfff)
	default:
		m.asm.Op(op, s, dst, xreg(x), m.inGeneral(t, Imm(n), scratch))
	}
}

// operate emits an addition, a subtraction or a logical operation.
func (m *arm64) operate(op a64.ALU, t Type, dst a64.Reg, x Reg, y Operand) {
	isLogical := op == a64.And || op == a64.Ands || op == a64.Orr || op == a64.Eor
	switch {
	case y.IsImm() && !isLogical:
		m.addConstant(op, t, dst, x, y.signed(t), arm64Scratch)
	case y.IsImm() && a64.FitsMask(width(t), uint64(y.Imm())):
		m.asm.OpImm(op, width(t), dst, xreg(x), y.Imm())
	default:
		m.asm.Op(op, width(t), dst, xreg(x), m.inGeneral(t, y, arm64Scratch))
	}
}

func (m *arm64) Binary(op Op, t Type, dst, x Reg, y Operand) {
	s, d, n := width(t), xreg(dst), y.signed(t)
	switch {
	case t.IsFloat():
		o := [...]a64.FBinary{Add: a64.Fadd, Sub: a64.Fsub, Mul: a64.Fmul, Div: a64.Fdiv, Min: a64.Fmin, Max: a64.Fmax}[op]
		m.asm.FBinary(o, s, vreg(dst), vreg(x), m.inFloat(t, y, arm64FloatScratch))
	case op == Add || op == Sub || op >= And && op <= Xor:
		m.operate(arm64ALU(op), t, d, x, y)
	case op >= Shl && op <= Ror && y.IsImm():
		m.asm.ShiftImm(arm64Shift(op), s, d, xreg(x), uint8(n)&(s.Bits()-1))
	case op >= Shl && op <= Ror:
		o := [...]a64.Binary{a64.Lslv, a64.Lsrv, a64.Asrv, a64.Rorv}[op-Shl]
		m.asm.Binary(o, s, d, xreg(x), m.inGeneral(I32, y, arm64Scratch))
	case op == Mul && y.IsImm() && isPowerOfTwo(n):
		m.asm.ShiftImm(a64.LSL, s, d, xreg(x), uint8(bits.TrailingZeros64(uint64(n))))
	case op == Mul && y.IsImm() && n > 1 && isPowerOfTwo(n-1):
		m.BinaryShifted(Add, t, dst, x, x, Shl, uint8(bits.TrailingZeros64(uint64(n-1))))
	default:
		m.registerBinary(op, t, d, xreg(x), m.inGeneral(t, y, arm64Scratch))
	}
}

// registerBinary emits the operations that have no form with a constant.
func (m *arm64) registerBinary(op Op, t Type, d, x, y a64.Reg) {
	s := width(t)
	o := [...]a64.Binary{
		Mul: a64.Mul, MulHigh: a64.Smulh, UMulHigh: a64.Umulh,
		Div: a64.Sdiv, Rem: a64.Sdiv, UDiv: a64.Udiv, URem: a64.Udiv,
		Min: 0, Max: 0, // no one instruction
	}[op]
	switch {
	case op == Min || op == Max:
		m.asm.Op(a64.Subs, s, a64.ZR, x, y)
		m.asm.Select(a64.Csel, s, d, x, y, [...]a64.Cond{a64.LT, a64.GT}[op-Min])
	case op == Rem || op == URem:
		quotient := xreg(arm64AddressScratch)
		m.asm.Binary(o, s, quotient, x, y)
		m.asm.Msub(s, d, quotient, y, x)
	case op >= MulHigh && t == I32:
		m.asm.Binary([...]a64.Binary{a64.Smull, a64.Umull}[op-MulHigh], a64.Dword, d, x, y)
		m.asm.ShiftImm(a64.LSR, a64.Dword, d, d, 32)
	default:
		m.asm.Binary(o, s, d, x, y)
	}
}

func (m *arm64) BinaryShifted(op Op, t Type, dst, x, y Reg, shift Op, count uint8) {
	m.asm.OpShifted(arm64ALU(op), width(t), xreg(dst), xreg(x), xreg(y), arm64Shift(shift), count)
}

func (m *arm64) MulAdd(op Op, t Type, dst, x, y, z Reg) {
	if op == Add {
		m.asm.Madd(width(t), xreg(dst), xreg(y), xreg(z), xreg(x))
	} else {
		m.asm.Msub(width(t), xreg(dst), xreg(y), xreg(z), xreg(x))
	}
}

func (m *arm64) FitsImmediate(op Op, t Type, n int64) bool {
	switch op {
	case Add, Sub:
		return a64.FitsArith(max(n, -n))
	case And, Or, Xor:
		return a64.FitsMask(width(t), uint64(n))
	case Mul:
		return n > 1 && isPowerOfTwo(n-1)
	}
	return n == 0 || n == 1 || op >= Shl && op <= Ror
}

func (m *arm64) Unary(op Op, t Type, dst, x Reg) {
	s, d, n := width(t), xreg(dst), xreg(x)
	if t.IsFloat() {
		o := [...]a64.FUnary{
			Neg: a64.Fneg, Abs: a64.Fabs, Sqrt: a64.Fsqrt, Floor: a64.Frintm, Ceil: a64.Frintp, Rint: a64.Frintn,
		}[op]
		m.asm.FUnary(o, s, vreg(dst), vreg(x))
		return
	}
	switch op {
	case Neg:
		m.asm.Op(a64.Sub, s, d, a64.ZR, n)
	case Not:
		m.asm.Op(a64.Orn, s, d, a64.ZR, n)
	case Abs:
		m.asm.OpImm(a64.Subs, s, a64.ZR, n, 0)
		m.asm.Select(a64.Csneg, s, d, n, n, a64.GE)
	case LeadingZeros:
		m.asm.Unary(a64.Clz, s, d, n)
	case TrailingZeros:
		m.asm.Unary(a64.Rbit, s, d, n)
		m.asm.Unary(a64.Clz, s, d, d)
	case ReverseBytes:
		m.asm.Unary(a64.Rev, s, d, n)
	case BitCount:
		v := vreg(arm64FloatScratch)
		m.asm.FMovFrom(s, v, n)
		m.asm.Vec(a64.Vcnt, a64.Byte, v, v, 0)
		m.asm.Vec(a64.Vaddv, a64.Byte, v, v, 0)
		m.asm.FMovTo(a64.Word, d, v)
	}
}

func (m *arm64) HasFusedMulAdd() bool { return true }

func (m *arm64) FusedMulAdd(t Type, dst, x, y, z Reg) {
	m.asm.Fmadd(width(t), vreg(dst), vreg(x), vreg(y), vreg(z))
}

func (m *arm64) Convert(to Type, dst Reg, from Type, src Reg) {
	switch {
	case to == F64 && from == F32:
		m.asm.FUnary(a64.FcvtToDouble, a64.Word, vreg(dst), vreg(src))
	case to == F32 && from == F64:
		m.asm.FUnary(a64.FcvtToFloat, a64.Dword, vreg(dst), vreg(src))
	case to.IsFloat():
		m.asm.Scvtf(width(to), vreg(dst), width(from), xreg(src))
	case from.IsFloat():
		m.asm.Fcvtzs(width(to), xreg(dst), width(from), vreg(src)) // saturates as Java does
	case to == I64:
		m.asm.Sbfx(a64.Dword, xreg(dst), xreg(src), 0, 32)
	default:
		m.extend(to, xreg(dst), xreg(src))
	}
}
