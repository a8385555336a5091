package emit

import (
	"slices"

	x86 "github.com/moka/moka/asm/amd64"
)

// moveVector keeps clear of the float scratch register, which may be holding a value for FlushMoves.
func (m *amd64) moveVector(dst, src Operand) {
	if dst.IsReg() || src.IsReg() {
		m.VectorMove(Vec.Size(), dst, src)
		return
	}
	for at := int32(0); at < int32(Vec.Size()); at += 8 {
		m.Move(I64, Mem(dst.Addr().Plus(at)), Mem(src.Addr().Plus(at)))
	}
}

// vectorData returns the lanes as a constant in memory.
func (m *amd64) vectorData(v Vector, lanes []int64) x86.RM {
	return x86.AtLabel(x86.Label(m.pool.words(m, packLanes(v, lanes))))
}

func (m *amd64) VectorConstant(v Vector, dst Reg, lanes []int64) {
	switch {
	case slices.Min(lanes) != slices.Max(lanes):
		m.simd2(x86.Movups, vectorLength(v.Size), dst, m.vectorData(v, lanes))
	case lanes[0] == 0:
		m.clearFloat(dst)
	default:
		m.Broadcast(v, dst, Imm(lanes[0]))
	}
}

func (m *amd64) VectorStore(v Vector, to Type, dst Addr, x Reg) {
	size := to.Size()
	if size == v.Lane.Size() {
		m.VectorMove(v.Size, Mem(dst), R(x))
		return
	}
	// Each half of the register gathers the low bytes of its four lanes, and is stored by itself.
	picks := make([]int64, v.Size)
	for i := range picks {
		picks[i] = int64(i%(4*size)/size*4 + i%size)
	}
	m.asm.VEX(x86.Pshufb, vectorLength(v.Size), xmm(amd64FloatScratch), xmm(x), m.vectorData(Vector{I8, v.Size}, picks))
	half := [...]Type{F32, F64}[to.Shift()]
	m.Move(half, Mem(dst), R(amd64FloatScratch))
	if v.Size == 32 {
		m.simdImm(x86.Vextracti128, x86.L256, amd64FloatScratch, amd64FloatScratch, 1)
		m.Move(half, Mem(dst.Plus(int32(half.Size()))), R(amd64FloatScratch))
	}
}

// VectorStoreMasked skips an empty mask, because the store takes some processors twenty cycles whatever it stores.
func (m *amd64) VectorStoreMasked(v Vector, dst Addr, x, mask Reg) {
	l, done := vectorLength(v.Size), m.NewLabel()
	m.simd2(x86.Ptest, l, mask, direct(mask))
	m.asm.Jcc(x86.Equal, x86.Label(done))
	m.asm.VEX(x86.VpmaskmovdStore, l, xmm(x), xmm(mask), memory(dst))
	m.Bind(done)
}

func (m *amd64) VectorLoadHalves(dst Reg, src Addr, gap int32) {
	m.VectorMove(16, R(dst), Mem(src))
	m.asm.VEXImm(x86.Vinserti128, x86.L256, xmm(dst), xmm(dst), memory(src.Plus(gap)), 1)
}

func (m *amd64) VectorStoreHalves(dst Addr, x Reg, gap int32) {
	m.VectorMove(16, Mem(dst), R(x))
	m.asm.VEXImm(x86.Vextracti128, x86.L256, xmm(x), 0, memory(dst.Plus(gap)), 1)
}

func (m *amd64) VectorMix(dst, x Reg, y Operand, fromY uint8) {
	m.asm.VEXImm(x86.Vpblendd, x86.L256, xmm(dst), xmm(x), m.rm(I32, y), fromY)
}

func (m *amd64) VectorShift(op Op, v Vector, dst, x Reg, counts Operand) {
	o := [...]x86.VecOp{x86.Vpsllvd, x86.Vpsrlvd, x86.Vpsravd}[op-Shl]
	m.simd3(widened(o, v.Lane), vectorLength(v.Size), dst, x, counts, v.Lane)
}

// floatPredicates holds the immediate of VCMPPS for each set of outcomes.
var floatPredicates = [16]uint8{
	0x0b, 0x01, 0x00, 0x02, 0x0e, 0x0c, 0x0d, 0x07, // false, <, ==, <=, >, <>, >=, ordered
	0x03, 0x09, 0x08, 0x0a, 0x06, 0x04, 0x05, 0x0f, // the same, or unordered
}

func (m *amd64) VectorCompare(v Vector, dst, x Reg, set Outcomes, y Operand) {
	if l := vectorLength(v.Size); v.Lane.IsFloat() {
		m.asm.VEXImm(pick(v.Lane, x86.Cmpps, x86.Cmppd), l, xmm(dst), xmm(x), m.rm(v.Lane, y), floatPredicates[set])
	} else {
		m.simd3(integerComparison(v.Lane, set), l, dst, x, y, v.Lane)
	}
}

func integerComparison(lane Type, set Outcomes) x86.VecOp {
	if set == IsEqual {
		return [...]x86.VecOp{x86.Pcmpeqb, x86.Pcmpeqw, x86.Pcmpeqd, x86.Pcmpeqq}[lane.Shift()]
	}
	return [...]x86.VecOp{x86.Pcmpgtb, x86.Pcmpgtw, x86.Pcmpgtd, x86.Pcmpgtq}[lane.Shift()]
}

func (m *amd64) VectorBlend(v Vector, dst, mask, x, y Reg) {
	op := x86.Vpblendvb
	if v.Lane.IsFloat() {
		op = x86.Vblendvps
	}
	m.asm.VEXImm(op, vectorLength(v.Size), xmm(dst), xmm(y), direct(x), fourthOperand(mask))
}

// The immediates that shuffle four lanes.
const (
	evenThenOdd  = 0b11_01_10_00
	evenLanes    = 0b10_00_10_00
	reversedFour = 0b00_01_10_11
	swappedPairs = 0b01_00_11_10
)

func (m *amd64) VectorConvert(to Vector, dst, x Reg) {
	op := x86.Cvttps2dq
	if to.Lane == F32 {
		op = x86.Cvtdq2ps
	}
	m.simd2(op, vectorLength(to.Size), dst, direct(x))
}

func (m *amd64) VectorWiden(to Vector, dst Reg, from Type, x Reg, upper bool) {
	if upper {
		m.simdImm(x86.Vextracti128, x86.L256, x, dst, 1)
		x = dst
	}
	op := x86.Cvtps2pd
	switch {
	case to.Lane != F64:
		op = widening(from, to.Lane)
	case from == I32:
		op = x86.Cvtdq2pd
	}
	m.simd2(op, x86.L256, dst, direct(x))
}

func (m *amd64) VectorReverse(v Vector, dst, x Reg) {
	switch size := v.Lane.Size(); size {
	case 8:
		m.simdImm(x86.Vpermq, x86.L256, dst, x, reversedFour)
		return
	case 4:
		m.simdImm(x86.Pshufd, x86.L256, dst, x, reversedFour)
	default:
		picks := make([]int64, v.Size)
		for i := range picks {
			picks[i] = int64(i%16 ^ (16 - size))
		}
		m.asm.VEX(x86.Pshufb, x86.L256, xmm(dst), xmm(x), m.vectorData(Vector{I8, v.Size}, picks))
	}
	m.simdImm(x86.Vpermq, x86.L256, dst, dst, swappedPairs)
}

func (m *amd64) VectorShuffle(size int, dst, x Reg, picks Operand) {
	m.simd3(x86.Pshufb, vectorLength(size), dst, x, picks, I8)
}

func (m *amd64) VectorSlide(_ int, dst, x, y Reg, bytes int) {
	const upperThenLower = 0x21
	if bytes == 16 {
		m.asm.VEXImm(x86.Vperm2i128, x86.L256, xmm(dst), xmm(x), direct(y), upperThenLower)
		return
	}
	m.VectorSlide(32, amd64FloatScratch, x, y, 16)
	m.asm.VEXImm(x86.Palignr, x86.L256, xmm(dst), xmm(y), direct(amd64FloatScratch), uint8(16-bytes))
}

func (m *amd64) VectorProduct(size int, dst, x Reg, y Operand, signed bool) {
	op := x86.Pmuludq
	if signed {
		op = x86.Pmuldq
	}
	m.simd3(op, vectorLength(size), dst, x, y, I64)
}

func (m *amd64) VectorDot(size int, dst, x Reg, y Operand) {
	m.simd3(x86.Pmaddwd, vectorLength(size), dst, x, y, I16)
}

func (m *amd64) VectorDistance(size int, dst, x Reg, y Operand) {
	m.simd3(x86.Psadbw, vectorLength(size), dst, x, y, U8)
}

// vectorExtreme is Min or Max of floats, with AVX2. The instruction gives its second operand for two zeros, so
// the results of both orders are merged bitwise. That would garble a NaN, which therefore goes out of line.
func (m *amd64) vectorExtreme(op Op, v Vector, dst, x Reg, y Operand) {
	const other = amd64FloatScratch
	if y == R(dst) {
		x, y = dst, R(x)
	}
	length := vectorLength(v.Size)
	do := func(op x86.VecOp, dst, x Reg, y Operand) { m.simd3(op, length, dst, x, y, v.Lane) }
	extreme, merge := pick(v.Lane, x86.Minps, x86.Minpd), x86.Orps
	if op == Max {
		extreme, merge = pick(v.Lane, x86.Maxps, x86.Maxpd), x86.Andps
	}
	reversed := func(dst, x Reg) { // the extreme of y and x, in that order
		if y.IsReg() {
			do(extreme, dst, y.Reg(), R(x))
			return
		}
		m.VectorMove(v.Size, R(other), y)
		do(extreme, dst, other, R(x))
	}

	m.VectorCompare(v, other, x, IsUnordered, y)
	m.simd2(x86.Ptest, length, other, direct(other))
	done := m.rarelyIf(x86.NotEqual, func(x86.Label) {
		// Subtracting y where either is a NaN, and +0 elsewhere, puts each NaN in dst and changes no other lane.
		do(x86.Andps, other, other, y)
		do(pick(v.Lane, x86.Subps, x86.Subpd), dst, x, R(other))
		// Merge y only into the lanes that equal it.
		if op == Min {
			m.VectorCompare(v, other, dst, IsEqual, y)
			do(x86.Andps, other, other, y)
		} else {
			m.VectorCompare(v, other, dst, IsLess|IsGreater|IsUnordered, y)
			do(x86.Orps, other, other, y)
		}
		do(merge, dst, dst, R(other))
		reversed(dst, dst)
	})
	reversed(other, x)
	do(extreme, dst, x, y)
	do(merge, dst, dst, R(other))
	m.asm.Bind(done)
}

func (m *amd64) VectorFusedMulAdd(v Vector, dst, x, y, z Reg) {
	m.VectorMove(v.Size, R(amd64FloatScratch), R(z))
	m.simd3(widened(x86.Vfmadd231ps, v.Lane), vectorLength(v.Size), amd64FloatScratch, x, R(y), v.Lane)
	m.VectorMove(v.Size, R(dst), R(amd64FloatScratch))
}

func (m *amd64) VectorLane(v Vector, dst, x Reg, i int) {
	word := uint8(i * v.Lane.Size() / 4)
	if word >= 4 {
		m.simdImm(x86.Vextracti128, x86.L256, x, amd64FloatScratch, 1)
		x, word = amd64FloatScratch, word-4
	}
	switch {
	case word == 0:
		m.Move(v.Lane, R(dst), R(x))
	case v.Lane.IsFloat():
		m.simdImm(x86.Pshufd, x86.L128, dst, x, word|(word+1)<<2)
	default:
		m.simdImm(widened(x86.Pextrd, v.Lane), x86.L128, x, dst, word/uint8(v.Lane.Size()/4))
	}
}

func (m *amd64) VectorBits(size int, dst, mask Reg) {
	m.simd2(x86.Pmovmskb, vectorLength(size), dst, direct(mask))
}

func (m *amd64) MoveBits(t Type, dst, x, mask Reg, spread bool) {
	op := x86.Pext
	if spread {
		op = x86.Pdep
	}
	m.asm.VEX(widened(op, t), x86.L128, xmm(dst), xmm(x), direct(mask))
}
