package emit

import (
	"math/bits"

	a64 "github.com/moka/moka/asm/arm64"
)

// sizeOfLanes is the size of as many elements of type t as v has lanes.
func sizeOfLanes(v Vector, t Type) a64.Size {
	return a64.Size(bits.TrailingZeros(uint(v.Lanes() * t.Size())))
}

func (m *arm64) VectorConstant(v Vector, dst Reg, lanes []int64) {
	words := packLanes(v, lanes)
	low, high := words[0], words[len(words)-1]
	m.Broadcast(Vector{I64, 16}, dst, Imm(low))
	if high != low {
		m.Broadcast(Vector{I64, 16}, arm64FloatScratch, Imm(high))
		m.asm.Vec(a64.Vzip1, a64.Dword, vreg(dst), vreg(dst), vreg(arm64FloatScratch))
	}
}

func (m *arm64) VectorStore(v Vector, to Type, dst Addr, x Reg) {
	for lane := accessSize(v.Lane); lane > accessSize(to); lane-- {
		m.asm.Vec(a64.Vxtn, lane-1, vreg(arm64FloatScratch), vreg(x), 0)
		x = arm64FloatScratch
	}
	size := sizeOfLanes(v, to)
	m.asm.StoreV(size, vreg(x), m.address(size, dst))
}

func (m *arm64) VectorShift(op Op, v Vector, dst, x Reg, counts Operand) {
	lane, by, shift := accessSize(v.Lane), m.inVector(counts, arm64FloatScratch), a64.Vushl
	if op != Shl {
		m.asm.Vec(a64.Vneg, lane, vreg(arm64FloatScratch), by, 0)
		by = vreg(arm64FloatScratch)
	}
	if op == Sar {
		shift = a64.Vsshl
	}
	m.asm.Vec(shift, lane, vreg(dst), vreg(x), by)
}

func (m *arm64) VectorCompare(v Vector, dst, x Reg, set Outcomes, y Operand) {
	lane, d, a, b := accessSize(v.Lane), vreg(dst), vreg(x), m.inVector(y, arm64FloatScratch)
	equal, greater := a64.Vcmeq, a64.Vcmgt
	if v.Lane.IsFloat() {
		equal, greater = a64.Vfcmeq, a64.Vfcmgt
	}
	switch set {
	case IsEqual:
		m.asm.Vec(equal, lane, d, a, b)
	case IsGreater:
		m.asm.Vec(greater, lane, d, a, b)
	case IsLess:
		m.asm.Vec(greater, lane, d, b, a)
	case IsGreater | IsEqual:
		m.asm.Vec(a64.Vfcmge, lane, d, a, b)
	case IsLess | IsEqual:
		m.asm.Vec(a64.Vfcmge, lane, d, b, a)
	case IsLess | IsGreater, IsLess | IsEqual | IsGreater:
		m.VectorCompare(v, arm64SecondFloatScratch, x, IsLess, y)
		m.VectorCompare(v, dst, x, set&^IsLess, y)
		m.asm.Vec(a64.Vorr, a64.Byte, d, d, vreg(arm64SecondFloatScratch))
	default:
		m.VectorCompare(v, dst, x, set^(IsLess|IsEqual|IsGreater|IsUnordered), y)
		m.asm.Vec(a64.Vnot, a64.Byte, d, d, 0)
	}
}

// accumulate emits an instruction that also reads its destination, which is to start as first.
func (m *arm64) accumulate(op a64.VecOp, lane a64.Size, dst, first, x, y Reg) {
	into := dst
	if dst != first && (dst == x || dst == y) {
		into = arm64FloatScratch
	}
	m.VectorMove(16, R(into), R(first))
	m.asm.Vec(op, lane, vreg(into), vreg(x), vreg(y))
	m.VectorMove(16, R(dst), R(into))
}

func (m *arm64) VectorBlend(_ Vector, dst, mask, x, y Reg) {
	m.accumulate(a64.Vbsl, a64.Byte, dst, mask, x, y)
}

func (m *arm64) VectorFusedMulAdd(v Vector, dst, x, y, z Reg) {
	m.accumulate(a64.Vfmla, accessSize(v.Lane), dst, z, x, y)
}

func (m *arm64) VectorConvert(to Vector, dst, x Reg) {
	op := a64.Vfcvtzs
	if to.Lane.IsFloat() {
		op = a64.Vscvtf
	}
	m.asm.Vec(op, accessSize(to.Lane), vreg(dst), vreg(x), 0)
}

func (m *arm64) VectorWiden(to Vector, dst Reg, from Type, x Reg, upper bool) {
	var half a64.VecOp
	if upper {
		half = a64.Upper
	}
	if from == F32 {
		m.asm.Vec(a64.Vfcvtl|half, a64.Dword, vreg(dst), vreg(x), 0)
		return
	}
	m.asm.VecWiden(half, from != U8 && from != U16, accessSize(from), vreg(dst), vreg(x))
	if to.Lane == F64 {
		m.VectorConvert(to, dst, dst)
	}
}

func (m *arm64) VectorReverse(v Vector, dst, x Reg) {
	m.asm.Ext(vreg(dst), vreg(x), vreg(x), 8)
	if v.Lane.Size() < 8 {
		m.asm.Vec(a64.Vrev64, accessSize(v.Lane), vreg(dst), vreg(dst), 0)
	}
}

func (m *arm64) VectorShuffle(_ int, dst, x Reg, picks Operand) {
	m.asm.Vec(a64.Vtbl, a64.Byte, vreg(dst), vreg(x), m.inVector(picks, arm64FloatScratch))
}

func (m *arm64) VectorSlide(_ int, dst, x, y Reg, bytes int) {
	m.asm.Ext(vreg(dst), vreg(x), vreg(y), uint8(16-bytes))
}

func (m *arm64) VectorProduct(_ int, dst, x Reg, y Operand, signed bool) {
	a, b, op := vreg(arm64SecondFloatScratch), vreg(arm64FloatScratch), a64.Vumull
	if signed {
		op = a64.Vsmull
	}
	m.asm.Vec(a64.Vxtn, a64.Word, b, m.inVector(y, arm64FloatScratch), 0)
	m.asm.Vec(a64.Vxtn, a64.Word, a, vreg(x), 0)
	m.asm.Vec(op, a64.Word, vreg(dst), a, b)
}

func (m *arm64) VectorDot(_ int, dst, x Reg, y Operand) {
	m.multiplyWide(a64.Vsmull, a64.Vaddp, a64.Word, dst, x, y)
}

func (m *arm64) VectorDistance(_ int, dst, x Reg, y Operand) {
	m.asm.Vec(a64.Vuabd, a64.Byte, vreg(dst), vreg(x), m.inVector(y, arm64FloatScratch))
	for lane := a64.Byte; lane < a64.Dword; lane++ {
		m.asm.Vec(a64.Vuaddlp, lane, vreg(dst), vreg(dst), 0)
	}
}

func (m *arm64) VectorLane(v Vector, dst, x Reg, i int) {
	if v.Lane.IsFloat() {
		m.asm.DupLane(accessSize(v.Lane), vreg(dst), vreg(x), uint8(i))
		return
	}
	m.asm.DupLane(accessSize(v.Lane), vreg(arm64FloatScratch), vreg(x), uint8(i))
	m.Move(v.Lane, R(dst), R(arm64FloatScratch))
}

func (m *arm64) VectorBits(_ int, dst, mask Reg) {
	m.asm.VecShiftNarrow(a64.Byte, vreg(arm64FloatScratch), vreg(mask), 4)
	m.asm.FMovTo(a64.Dword, xreg(dst), vreg(arm64FloatScratch))
}
