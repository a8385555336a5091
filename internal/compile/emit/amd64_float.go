package emit

import (
	x86 "github.com/moka/moka/asm/amd64"
)

// pick chooses between the 32-bit and the 64-bit form of an instruction.
func pick(t Type, single, double x86.VecOp) x86.VecOp {
	if t.Size() == 8 {
		return double
	}
	return single
}

// widened adapts an instruction with a general operand to the width of t.
func widened(op x86.VecOp, t Type) x86.VecOp { return pick(t, op, op|x86.W64) }

// simd2 emits an instruction that has two operands in either encoding.
func (m *amd64) simd2(op x86.VecOp, l x86.Length, reg Reg, rm x86.RM) {
	if m.v3 {
		m.asm.VEX(op, l, xmm(reg), 0, rm)
	} else {
		m.asm.SSE(op, xmm(reg), rm)
	}
}

// simd3 emits dst = x op y, where a constant y has type t.
func (m *amd64) simd3(op x86.VecOp, l x86.Length, dst, x Reg, y Operand, t Type) {
	switch {
	case m.v3:
		m.asm.VEX(op, l, xmm(dst), xmm(x), m.rm(t, y))
	case dst == x:
		m.asm.SSE(op, xmm(dst), m.rm(t, y))
	case y != R(dst):
		m.asm.SSE(x86.Movaps, xmm(dst), direct(x))
		m.asm.SSE(op, xmm(dst), m.rm(t, y))
	default:
		m.simd3(op, l, amd64FloatScratch, x, y, t)
		m.asm.SSE(x86.Movaps, xmm(dst), direct(amd64FloatScratch))
	}
}

// fromSource emits a scalar instruction that reads only src. With VEX it takes the rest of the
// register from src too, so that it does not wait for the old dst.
func (m *amd64) fromSource(op x86.VecOp, dst, src Reg) {
	if m.v3 {
		m.asm.VEX(op, x86.L128, xmm(dst), xmm(src), direct(src))
	} else {
		m.asm.SSE(op, xmm(dst), direct(src))
	}
}

func (m *amd64) floatBinary(op Op, t Type, dst, x Reg, y Operand) {
	var o x86.VecOp
	switch op {
	case Add:
		o = pick(t, x86.Addss, x86.Addsd)
	case Sub:
		o = pick(t, x86.Subss, x86.Subsd)
	case Mul:
		o = pick(t, x86.Mulss, x86.Mulsd)
	case Div:
		o = pick(t, x86.Divss, x86.Divsd)
	default:
		m.floatExtreme(op, t, dst, x, y)
		return
	}
	m.simd3(o, x86.L128, dst, x, y, t)
}

// floatExtreme emits Min or Max. The instructions of that name suit only values that are ordered and differ.
func (m *amd64) floatExtreme(op Op, t Type, dst, x Reg, y Operand) {
	if y == R(dst) {
		x, y = dst, R(x)
	}
	if !y.IsReg() {
		m.Move(t, R(amd64FloatScratch), y)
		y = R(amd64FloatScratch)
	}
	extreme, zeros := pick(t, x86.Minss, x86.Minsd), x86.Orps
	if op == Max {
		extreme, zeros = pick(t, x86.Maxss, x86.Maxsd), x86.Andps
	}
	m.compare(If(t, R(x), Equal, y))
	done := m.rarelyIf(x86.Equal, func(done x86.Label) {
		unordered := m.skipIf(x86.Parity)
		m.simd3(zeros, x86.L128, dst, x, y, t)
		m.asm.Jmp(done)
		m.asm.Bind(unordered)
		m.floatBinary(Add, t, dst, x, y)
	})
	m.simd3(extreme, x86.L128, dst, x, y, t)
	m.asm.Bind(done)
}

// signMask returns the instruction and the constant that do Neg or Abs on floats.
func signMask(op Op, t Type) (x86.VecOp, Operand) {
	sign := int64(1) << (8*t.Size() - 1)
	if op == Neg {
		return x86.Xorps, Imm(sign)
	}
	return x86.Andps, Imm(^sign)
}

// roundingMode returns the immediate of a ROUND instruction, with the precision exception off.
func roundingMode(op Op) uint8 {
	const nearest, down, up, noPrecisionException = 0, 1, 2, 8
	return [...]uint8{Floor: down, Ceil: up, Rint: nearest}[op] | noPrecisionException
}

func (m *amd64) floatUnary(op Op, t Type, dst, x Reg) {
	switch round := pick(t, x86.Roundss, x86.Roundsd); {
	case op == Neg || op == Abs:
		o, mask := signMask(op, t)
		m.Move(t, R(amd64FloatScratch), mask)
		m.simd3(o, x86.L128, dst, x, R(amd64FloatScratch), t)
	case op == Sqrt:
		m.fromSource(pick(t, x86.Sqrtss, x86.Sqrtsd), dst, x)
	case m.v3:
		m.asm.VEXImm(round, x86.L128, xmm(dst), xmm(x), direct(x), roundingMode(op))
	case m.v2:
		m.asm.SSEImm(round, xmm(dst), direct(x), roundingMode(op))
	default:
		m.roundThroughLong(op, t, dst, x)
	}
}

func (m *amd64) HasFusedMulAdd() bool { return m.v3 }

func (m *amd64) FusedMulAdd(t Type, dst, x, y, z Reg) {
	if dst == y {
		x, y = y, x
	}
	if dst == x {
		m.asm.VEX(pick(t, x86.Vfmadd213ss, x86.Vfmadd213sd), x86.L128, xmm(dst), xmm(y), direct(z))
		return
	}
	m.Move(t, R(dst), R(z))
	m.asm.VEX(pick(t, x86.Vfmadd231ss, x86.Vfmadd231sd), x86.L128, xmm(dst), xmm(x), direct(y))
}

func (m *amd64) convertFloat(to Type, dst Reg, from Type, src Reg) {
	switch {
	case !from.IsFloat():
		m.clearFloat(dst) // or the conversion waits for the old value
		m.simd3(widened(pick(to, x86.Cvtsi2ss, x86.Cvtsi2sd), from), x86.L128, dst, dst, R(src), from)
	case to.IsFloat():
		m.fromSource(pick(from, x86.Cvtss2sd, x86.Cvtsd2ss), dst, src)
	default:
		m.truncate(to, dst, from, src)
	}
}

// truncate converts a float to an integer. The processor gives the least integer
// for NaN and for every value out of range, which is right only below the range.
func (m *amd64) truncate(to Type, dst Reg, from Type, src Reg) {
	m.simd2(widened(pick(from, x86.Cvttss2si, x86.Cvttsd2si), to), x86.L128, dst, direct(src))
	m.asm.OpImm(x86.Cmp, sizeOf(to), direct(dst), 1) // overflows for the least integer alone
	m.asm.Bind(m.rarelyIf(x86.Overflow, func(done x86.Label) {
		m.compare(If(from, R(src), Greater, Imm(0)))
		notNaN := m.skipIf(x86.NoParity)
		m.asm.MovImm(gpr(dst), 0)
		m.asm.Bind(notNaN)
		m.asm.Jcc(x86.Below, done)
		m.asm.Unary(x86.Not, sizeOf(to), direct(dst))
	}))
}
