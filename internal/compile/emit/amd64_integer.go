package emit

import (
	"math/bits"

	x86 "github.com/moka/moka/asm/amd64"
)

func alu(op Op) x86.ALU {
	return [...]x86.ALU{Add: x86.Add, Sub: x86.Sub, And: x86.And, Or: x86.Or, Xor: x86.Xor}[op]
}

func (m *amd64) Binary(op Op, t Type, dst, x Reg, y Operand) {
	if t.IsFloat() {
		m.floatBinary(op, t, dst, x, y)
		return
	}
	imm, isImm := immediate(t, y)
	switch {
	case op == Add && dst != x && isImm:
		m.Lea(t, dst, At(x, imm))
	case op == Sub && dst != x && isImm && imm != -imm:
		m.Lea(t, dst, At(x, -imm))
	case op == Add && dst != x && y.IsReg() && y.Reg() != dst:
		m.Lea(t, dst, Addr{Base: x, Index: y.Reg()})
	case op == Mul && isImm && (imm == 2 || imm == 3 || imm == 5 || imm == 9):
		m.Lea(t, dst, Addr{Base: x, Index: x, Shift: uint8(bits.TrailingZeros32(uint32(imm - 1)))})
	case op == Mul && isImm && isPowerOfTwo(int64(imm)):
		m.shift(Shl, t, dst, x, Imm(bits.TrailingZeros32(uint32(imm))))
	case op == And && y.IsImm() && y.signed(t) == 0xff:
		m.extend(U8, dst, direct(x))
	case op == And && y.IsImm() && y.signed(t) == 0xffff:
		m.extend(U16, dst, direct(x))
	case op == And && y.IsImm() && y.signed(t) == 0xffffffff:
		m.extend(I32, dst, direct(x))
	case op >= Div && op <= UMulHigh:
		m.doubleWidth(op, t, dst, x, y)
	case op >= Shl && op <= Ror:
		m.shift(op, t, dst, x, y)
	case op == Min:
		m.Select(t, dst, If(t, R(x), Less, y), R(x), y)
	case op == Max:
		m.Select(t, dst, If(t, R(x), Greater, y), R(x), y)
	default:
		m.twoAddress(op, t, dst, x, y)
	}
}

func (m *amd64) BinaryShifted(op Op, t Type, dst, x, y Reg, shift Op, count uint8) {
	if op == Add && shift == Shl && count <= 3 {
		m.Lea(t, dst, Addr{Base: x, Index: y, Shift: count})
		return
	}
	m.shift(shift, t, amd64Scratch, y, Imm(count))
	m.Binary(op, t, dst, x, R(amd64Scratch))
}

// twoAddress emits Add, Sub, Mul, And, Or or Xor in a way that leaves the flags of the operation.
func (m *amd64) twoAddress(op Op, t Type, dst, x Reg, y Operand) {
	size := sizeOf(t)
	imm, isImm := immediate(t, y)
	if isImm && op == Mul {
		m.asm.IMulImm(size, gpr(dst), direct(x), imm)
		return
	}
	if dst != x && y.Uses(dst) {
		if !op.Commutes() {
			m.Move(t, R(amd64Scratch), y)
			y = R(amd64Scratch)
		} else {
			m.Move(t, R(dst), y)
			x, y = dst, R(x)
		}
	}
	m.Move(t, R(dst), R(x))
	switch {
	case isImm:
		m.asm.OpImm(alu(op), size, direct(dst), imm)
	case op == Mul:
		m.asm.IMul(size, gpr(dst), m.rm(t, y))
	default:
		m.asm.Op(alu(op), size, gpr(dst), m.rm(t, y))
	}
}

func (m *amd64) shift(op Op, t Type, dst, x Reg, count Operand) {
	size := sizeOf(t)
	kind := [...]x86.Shift{x86.Shl, x86.Shr, x86.Sar, x86.Ror}[op-Shl]
	n := uint8(count.Imm()) & uint8(8*size-1)
	switch {
	case count.IsImm() && op == Ror && m.v3:
		m.asm.RorX(size, gpr(dst), direct(x), n)
	case count.IsImm() && op == Shl && n == 1:
		m.Lea(t, dst, Addr{Base: x, Index: x})
	case count.IsImm():
		m.Move(t, R(dst), R(x))
		m.asm.ShiftImm(kind, size, direct(dst), n)
	case m.v3 && op != Ror:
		if count.IsMem() {
			m.Move(I32, R(amd64Scratch), count)
			count = R(amd64Scratch)
		}
		m.asm.ShiftX(kind, size, gpr(dst), direct(x), gpr(count.Reg()))
	default:
		m.stash(rcx, dst)
		m.Move(t, R(amd64Scratch), R(x))
		m.Move(I32, R(rcx), count)
		m.asm.ShiftCL(kind, size, x86.R(x86.R11))
		m.unstash(rcx, dst)
		m.Move(t, R(dst), R(amd64Scratch))
	}
}

// stash saves RAX, RCX or RDX below the stack pointer, unless it is about to be overwritten as dst.
func (m *amd64) stash(r, dst Reg) {
	if r != dst {
		m.asm.Store(x86.Qword, stashSlot(r), gpr(r))
	}
}

func (m *amd64) unstash(r, dst Reg) {
	if r != dst {
		m.asm.Mov(x86.Qword, gpr(r), stashSlot(r))
	}
}

func stashSlot(r Reg) x86.RM { return x86.At(x86.RSP, -8-8*int32(r)) }

// doubleWidth emits the operations that work on RDX:RAX.
func (m *amd64) doubleWidth(op Op, t Type, dst, x Reg, y Operand) {
	size := sizeOf(t)
	mayOverflow := (op == Div || op == Rem) && (!y.IsImm() || y.signed(t) == -1)
	if y.IsImm() || y.Uses(rax) || y.Uses(rdx) {
		m.Move(t, R(amd64Scratch), y)
		y = R(amd64Scratch)
	}
	m.stash(rax, dst)
	m.stash(rdx, dst)
	m.Move(t, R(rax), R(x))
	operand, result := m.rm(t, y), rdx
	if op == Div || op == UDiv {
		result = rax
	}
	switch op {
	case MulHigh:
		m.asm.Unary(x86.IMul, size, operand)
	case UMulHigh:
		m.asm.Unary(x86.Mul, size, operand)
	case UDiv, URem:
		m.Move(I32, R(rdx), Imm(0))
		m.asm.Unary(x86.Div, size, operand)
	default:
		m.signedDivide(size, operand, mayOverflow)
	}
	m.Move(t, R(dst), R(result))
	m.unstash(rax, dst)
	m.unstash(rdx, dst)
}

// signedDivide keeps a divisor of -1 from IDIV, which faults on the least dividend.
func (m *amd64) signedDivide(size x86.Size, divisor x86.RM, mayOverflow bool) {
	if !mayOverflow {
		m.asm.SignExtendAX(size)
		m.asm.Unary(x86.IDiv, size, divisor)
		return
	}
	m.asm.OpImm(x86.Cmp, size, divisor, -1)
	minusOne := m.skipIf(x86.Equal)
	m.signedDivide(size, divisor, false)
	done := m.skip()
	m.asm.Bind(minusOne)
	m.asm.Unary(x86.Neg, size, x86.R(x86.RAX))
	m.Move(I32, R(rdx), Imm(0))
	m.asm.Bind(done)
}

func (m *amd64) Unary(op Op, t Type, dst, x Reg) {
	if t.IsFloat() {
		m.floatUnary(op, t, dst, x)
		return
	}
	size, width := sizeOf(t), int64(8*t.Size())
	switch {
	case op == BitCount && m.v2:
		m.asm.Scan(x86.Popcnt, size, gpr(dst), direct(x))
	case op == BitCount:
		m.countBits(t, dst, x)
	case op == LeadingZeros && m.v3:
		m.asm.Scan(x86.Lzcnt, size, gpr(dst), direct(x))
	case op == TrailingZeros && m.v3:
		m.asm.Scan(x86.Tzcnt, size, gpr(dst), direct(x))
	case op == LeadingZeros:
		m.scanOr(x86.Bsr, size, dst, x, 2*width-1)
		m.asm.OpImm(x86.Xor, x86.Dword, direct(dst), int32(width-1))
	case op == TrailingZeros:
		m.scanOr(x86.Bsf, size, dst, x, width)
	case op == Abs:
		m.Move(t, R(amd64Scratch), R(x))
		m.Move(t, R(dst), R(x))
		m.asm.Unary(x86.Neg, size, x86.R(x86.R11))
		m.asm.Cmov(x86.NoSign, size, gpr(dst), x86.R(x86.R11))
	case op == ReverseBytes:
		m.Move(t, R(dst), R(x))
		m.asm.Bswap(size, gpr(dst))
	case op == Not:
		m.Move(t, R(dst), R(x))
		m.asm.Unary(x86.Not, size, direct(dst))
	default:
		m.Move(t, R(dst), R(x))
		m.asm.Unary(x86.Neg, size, direct(dst))
	}
}

// scanOr emits BSF or BSR, with a result for zero.
func (m *amd64) scanOr(op x86.Scan, size x86.Size, dst, x Reg, ifZero int64) {
	m.asm.Scan(op, size, gpr(dst), direct(x))
	m.asm.MovImm(x86.R11, ifZero)
	m.asm.Cmov(x86.Equal, x86.Dword, gpr(dst), x86.R(x86.R11))
}

func (m *amd64) Convert(to Type, dst Reg, from Type, src Reg) {
	switch {
	case to.IsFloat() || from.IsFloat():
		m.convertFloat(to, dst, from, src)
	case to == I64:
		m.asm.MovSX(x86.Qword, gpr(dst), x86.Dword, direct(src))
	default:
		m.extend(to, dst, direct(src))
	}
}
