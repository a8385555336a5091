package emit

import x86 "github.com/moka/moka/asm/amd64"

func vectorLength(size int) x86.Length { return x86.Length(size / 32) }

func (m *amd64) VectorSize() int {
	if m.v3 {
		return 32
	}
	return 16
}

// LeaveVectors spares SSE code the cost of dirty upper halves.
func (m *amd64) LeaveVectors() {
	if m.v3 {
		m.asm.Plain(x86.VZeroUpper)
	}
}

func (m *amd64) VectorMove(size int, dst, src Operand) {
	switch l := vectorLength(size); {
	case dst == src:
	case dst.IsReg() && src.IsImm():
		m.clearFloat(dst.Reg())
	case dst.IsReg():
		m.simd2(x86.Movups, l, dst.Reg(), m.rm(I64, src))
	case src.IsReg():
		m.simd2(x86.MovupsStore, l, src.Reg(), memory(dst.Addr()))
	default:
		m.VectorMove(size, R(amd64FloatScratch), src)
		m.VectorMove(size, dst, R(amd64FloatScratch))
	}
}

// widening returns the instruction that extends integers of one type into lanes of another.
func widening(from, to Type) x86.VecOp {
	if to.Size() == 2 {
		return [...]x86.VecOp{x86.Pmovsxbw, x86.Pmovzxbw}[from]
	}
	return [...]x86.VecOp{x86.Pmovsxbd, x86.Pmovzxbd, x86.Pmovsxwd, x86.Pmovzxwd, x86.Pmovsxdq}[from]
}

func (m *amd64) VectorLoadWidening(v Vector, dst Reg, from Type, src Addr) {
	m.simd2(widening(from, v.Lane), vectorLength(v.Size), dst, memory(src))
}

func (m *amd64) Broadcast(v Vector, dst Reg, src Operand) {
	if m.v3 {
		if src.IsReg() && !src.Reg().IsFloat() {
			m.loadFloat(v.Lane, dst, src)
			src = R(dst)
		}
		op := [...]x86.VecOp{x86.Vpbroadcastb, x86.Vpbroadcastw, x86.Vpbroadcastd, x86.Vpbroadcastq}[v.Lane.Shift()]
		m.simd2(op, vectorLength(v.Size), dst, m.rm(v.Lane, src))
		return
	}
	// Fill a quadword first.
	m.Move(v.Lane.Bits(), R(amd64Scratch), src)
	if size := v.Lane.Size(); size < 8 {
		m.extend([...]Type{U8, U16, I32}[v.Lane.Shift()], amd64Scratch, direct(amd64Scratch))
		ones := ^uint64(0) / (1<<(8*size) - 1)
		m.twoAddress(Mul, I64, amd64Scratch, amd64Scratch, Imm(int64(ones)))
	}
	m.loadFloat(I64, dst, R(amd64Scratch))
	m.asm.SSE(x86.Punpcklqdq, xmm(dst), direct(dst))
}

// amd64VectorOps holds the instruction for each operation and lane, or zero.
var amd64VectorOps = [...][8]x86.VecOp{
	Add:      {x86.Paddb, x86.Paddb, x86.Paddw, x86.Paddw, x86.Paddd, x86.Paddq, x86.Addps, x86.Addpd},
	Sub:      {x86.Psubb, x86.Psubb, x86.Psubw, x86.Psubw, x86.Psubd, x86.Psubq, x86.Subps, x86.Subpd},
	Mul:      {I16: x86.Pmullw, U16: x86.Pmullw, I32: x86.Pmulld, F32: x86.Mulps, F64: x86.Mulpd},
	Div:      {F32: x86.Divps, F64: x86.Divpd},
	And:      {x86.Pand, x86.Pand, x86.Pand, x86.Pand, x86.Pand, x86.Pand},
	Or:       {x86.Por, x86.Por, x86.Por, x86.Por, x86.Por, x86.Por},
	Xor:      {x86.Pxor, x86.Pxor, x86.Pxor, x86.Pxor, x86.Pxor, x86.Pxor},
	Shl:      {I16: x86.VecOp(x86.Psllw), U16: x86.VecOp(x86.Psllw), I32: x86.VecOp(x86.Pslld), I64: x86.VecOp(x86.Psllq)},
	Shr:      {U16: x86.VecOp(x86.Psrlw), I32: x86.VecOp(x86.Psrld), I64: x86.VecOp(x86.Psrlq)},
	Sar:      {I16: x86.VecOp(x86.Psraw), I32: x86.VecOp(x86.Psrad)},
	UMulHigh: {U16: x86.Pmulhuw},
	Min:      {x86.Pminsb, x86.Pminub, x86.Pminsw, x86.Pminuw, x86.Pminsd},
	Max:      {x86.Pmaxsb, x86.Pmaxub, x86.Pmaxsw, x86.Pmaxuw, x86.Pmaxsd},
	Neg:      {F32: x86.Xorps, F64: x86.Xorps},
	Abs:      {I8: x86.Pabsb, I16: x86.Pabsw, I32: x86.Pabsd, F32: x86.Andps, F64: x86.Andps},
	Sqrt:     {F32: x86.Sqrtps, F64: x86.Sqrtpd},
	Floor:    {F32: x86.Roundps, F64: x86.Roundpd},
	Ceil:     {F32: x86.Roundps, F64: x86.Roundpd},
	Rint:     {F32: x86.Roundps, F64: x86.Roundpd},
}

func (m *amd64) VectorBinary(op Op, v Vector, dst, x Reg, y Operand) {
	if (op == Min || op == Max) && v.Lane.IsFloat() {
		m.vectorExtreme(op, v, dst, x, y)
		return
	}
	o, l := amd64VectorOps[op][v.Lane], vectorLength(v.Size)
	if op >= Shl && op <= Sar {
		count := uint8(y.Imm()) & uint8(8*max(v.Lane.Size(), 4)-1)
		if m.v3 {
			m.asm.VEXShift(x86.VecShift(o), l, xmm(dst), xmm(x), count)
			return
		}
		m.VectorMove(v.Size, R(dst), R(x))
		m.asm.SSEShift(x86.VecShift(o), xmm(dst), count)
		return
	}
	switch {
	case y.IsImm():
		m.Broadcast(v, amd64FloatScratch, y)
		y = R(amd64FloatScratch)
	case y.IsMem() && !m.v3: // SSE wants memory aligned
		m.VectorMove(v.Size, R(amd64FloatScratch), y)
		y = R(amd64FloatScratch)
	}
	m.simd3(o, l, dst, x, y, v.Lane)
}

func (m *amd64) VectorUnary(op Op, v Vector, dst, x Reg) {
	switch o, l := amd64VectorOps[op][v.Lane], vectorLength(v.Size); {
	case op >= Floor:
		m.simdImm(o, l, dst, x, roundingMode(op))
	case op == Sqrt || !v.Lane.IsFloat():
		m.simd2(o, l, dst, direct(x))
	default:
		_, mask := signMask(op, v.Lane)
		m.VectorBinary(op, v, dst, x, mask)
	}
}

// simdImm is simd2 with an immediate byte.
func (m *amd64) simdImm(op x86.VecOp, l x86.Length, reg, rm Reg, imm uint8) {
	if m.v3 {
		m.asm.VEXImm(op, l, xmm(reg), 0, direct(rm), imm)
	} else {
		m.asm.SSEImm(op, xmm(reg), direct(rm), imm)
	}
}

func (m *amd64) VectorReduce(op Op, v Vector, dst, x Reg) {
	const swapQuadwords, swapDoublewords = 0b01_00_11_10, 0b10_11_00_01
	fold := func() { m.VectorBinary(op, Vector{v.Lane, 16}, x, x, R(amd64FloatScratch)) }
	if v.Size == 32 {
		m.simdImm(x86.Vextracti128, x86.L256, x, amd64FloatScratch, 1)
		fold()
	}
	m.simdImm(x86.Pshufd, x86.L128, amd64FloatScratch, x, swapQuadwords)
	fold()
	if v.Lane == I32 {
		m.simdImm(x86.Pshufd, x86.L128, amd64FloatScratch, x, swapDoublewords)
		fold()
	}
	m.Move(v.Lane, R(dst), R(x))
}

func (m *amd64) VectorNarrow(to Vector, dst Reg, from Type, x, y Reg) {
	switch l := vectorLength(to.Size); from {
	case F64:
		op := x86.Cvttpd2dq
		if to.Lane == F32 {
			op = x86.Cvtpd2ps
		}
		m.simd2(op, l, amd64FloatScratch, direct(y))
		m.simd2(op, l, dst, direct(x))
		m.asm.VEXImm(x86.Vinserti128, l, xmm(dst), xmm(dst), direct(amd64FloatScratch), 1)
		return
	case I64:
		m.asm.VEXImm(x86.Shufps, l, xmm(dst), xmm(x), direct(y), evenLanes)
	default:
		m.simd3([...]x86.VecOp{x86.Packsswb, x86.Packuswb, x86.Packssdw, x86.Packusdw}[to.Lane], l, dst, x, R(y), from)
	}
	if to.Size == 32 { // each half was packed by itself
		m.simdImm(x86.Vpermq, x86.L256, dst, dst, evenThenOdd)
	}
}

func (m *amd64) VectorFind(v Vector, dst, x Reg, c Cond, y Reg, found Label) {
	op := integerComparison(v.Lane, IsEqual)
	if c == Less {
		op = integerComparison(v.Lane, IsGreater)
	}
	l := vectorLength(v.Size)
	m.simd3(op, l, amd64FloatScratch, y, R(x), v.Lane)
	m.VectorBits(v.Size, dst, amd64FloatScratch)
	if c == NotEqual {
		m.asm.OpImm(x86.Xor, x86.Dword, direct(dst), int32(int64(1)<<v.Size-1))
	}
	if m.v3 {
		m.asm.Scan(x86.Tzcnt, x86.Dword, gpr(dst), direct(dst))
		m.asm.Jcc(x86.AboveEqual, x86.Label(found)) // no carry: the mask was not zero
		return
	}
	m.asm.Scan(x86.Bsf, x86.Dword, gpr(dst), direct(dst))
	m.asm.Jcc(x86.NotEqual, x86.Label(found))
}
