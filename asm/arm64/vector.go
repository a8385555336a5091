package arm64

// VecOp is an operation on all the lanes of 128-bit registers.
type VecOp uint32

// floatLanes marks the operations that give the size of a lane in one bit. The encoding has no top bit.
const floatLanes VecOp = 1 << 31

// Upper makes an operation that widens lanes read the upper halves, and one that narrows them write the
// upper half and keep the lower.
const Upper VecOp = 1 << 30

// The operations on two registers. The bitwise ones take Byte as their lane size.
const (
	Vand   VecOp = 0x4e201c00
	Vbic   VecOp = 0x4e601c00
	Vorr   VecOp = 0x4ea01c00
	Veor   VecOp = 0x6e201c00
	Vbsl   VecOp = 0x6e601c00 // takes n where d has a one, and m elsewhere
	Vadd   VecOp = 0x4e208400
	Vsub   VecOp = 0x6e208400
	Vmul   VecOp = 0x4e209c00
	Vsmax  VecOp = 0x4e206400
	Vsmin  VecOp = 0x4e206c00
	Vumax  VecOp = 0x6e206400
	Vumin  VecOp = 0x6e206c00
	Vuabd  VecOp = 0x6e207400 // the distance between lanes without sign
	Vaddp  VecOp = 0x4e20bc00 // the sums of neighbours in n, and then in m
	Vsmull VecOp = 0x0e20c000 // the whole products of the lower halves' lanes
	Vumull VecOp = 0x2e20c000
	Vtbl   VecOp = 0x4e000000 // the bytes of n that m names, or zero
	Vcmeq  VecOp = 0x6e208c00
	Vcmgt  VecOp = 0x4e203400
	Vcmge  VecOp = 0x4e203c00
	Vuzp1  VecOp = 0x4e001800 // the even lanes of n, and then of m
	Vuzp2  VecOp = 0x4e005800 // the odd ones
	Vzip1  VecOp = 0x4e003800 // by turns the lanes of the lower halves of n and m
	Vushl  VecOp = 0x6e204400 // a negative count shifts right
	Vsshl  VecOp = 0x4e204400

	Vfadd  = 0x4e20d400 | floatLanes
	Vfsub  = 0x4ea0d400 | floatLanes
	Vfmul  = 0x6e20dc00 | floatLanes
	Vfdiv  = 0x6e20fc00 | floatLanes
	Vfmax  = 0x4e20f400 | floatLanes
	Vfmin  = 0x4ea0f400 | floatLanes
	Vfmla  = 0x4e20cc00 | floatLanes
	Vfcmeq = 0x4e20e400 | floatLanes
	Vfcmge = 0x6e20e400 | floatLanes
	Vfcmgt = 0x6ea0e400 | floatLanes
)

// The operations on one register, which take 0 as their second. The reductions write lane 0 and clear the rest.
const (
	Vnot    VecOp = 0x6e205800
	Vcnt    VecOp = 0x4e205800
	Vabs    VecOp = 0x4e20b800
	Vneg    VecOp = 0x6e20b800
	Vxtn    VecOp = 0x0e212800 // halves every lane, to the size that is given
	Vsqxtn  VecOp = 0x0e214800 // as Vxtn, saturating
	Vrev64  VecOp = 0x4e200800 // reverses the lanes within each half
	Vuaddlp VecOp = 0x6e202800 // the sums of neighbours, in lanes of twice the size
	Vaddv   VecOp = 0x4e31b800
	Vsmaxv  VecOp = 0x4e30a800
	Vsminv  VecOp = 0x4e31a800
	Vumaxv  VecOp = 0x6e30a800

	Vfabs   = 0x4ea0f800 | floatLanes
	Vfneg   = 0x6ea0f800 | floatLanes
	Vfsqrt  = 0x6ea1f800 | floatLanes
	Vscvtf  = 0x4e21d800 | floatLanes
	Vfcvtzs = 0x4ea1b800 | floatLanes
	Vfrintm = 0x4e219800 | floatLanes
	Vfrintp = 0x4ea18800 | floatLanes
	Vfrintn = 0x4e218800 | floatLanes
	Vfcvtl  = 0x0e217800 | floatLanes // from the lower half's singles; the size is Dword
	Vfcvtn  = 0x0e216800 | floatLanes // to them; the size is Dword
)

// Vec computes d = n op m in lanes of the given size.
func (a *Assembler) Vec(op VecOp, lane Size, d, n, m VReg) {
	size := uint32(lane) << 22
	if op&floatLanes != 0 {
		size = lane.ftype()
	}
	a.Data32(uint32(op&^floatLanes) | size | rm(m) | rn(n) | rd(d))
}

// VecShift shifts every lane by LSL, LSR or ASR. A shift to the right is by at least 1.
func (a *Assembler) VecShift(op Shift, lane Size, d, n VReg, count uint8) {
	word, amount := uint32(0x4f000400), 2*lane.Bits()-count
	switch op {
	case LSL:
		word, amount = 0x4f005400, lane.Bits()+count
	case LSR:
		word = 0x6f000400
	}
	a.Data32(word | uint32(amount)<<16 | rn(n) | rd(d))
}

// VecShiftNarrow shifts every lane right and halves it, to the given size, in the low half of d.
func (a *Assembler) VecShiftNarrow(to Size, d, n VReg, count uint8) {
	a.Data32(0x0f008400 | uint32(2*to.Bits()-count)<<16 | rn(n) | rd(d))
}

// VecWiden doubles the size of the lanes in the lower half of n, or with Upper in the upper.
func (a *Assembler) VecWiden(half VecOp, signed bool, from Size, d, n VReg) {
	word := uint32(0x2f00a400)
	if signed {
		word = 0x0f00a400
	}
	a.Data32(word | uint32(half) | uint32(from.Bits())<<16 | rn(n) | rd(d))
}

// VecZero clears d.
func (a *Assembler) VecZero(d VReg) { a.Data32(0x6f00e400 | rd(d)) }

// laneField encodes the size and the number of a lane.
func laneField(lane Size, i uint8) uint32 { return uint32(2*i+1) << lane << 16 }

// Dup copies a general register to every lane.
func (a *Assembler) Dup(lane Size, d VReg, n Reg) {
	a.Data32(0x4e000c00 | laneField(lane, 0) | rn(n) | rd(d))
}

// DupLane copies lane i of n to every lane.
func (a *Assembler) DupLane(lane Size, d, n VReg, i uint8) {
	a.Data32(0x4e000400 | laneField(lane, i) | rn(n) | rd(d))
}

// Ext takes the 16 bytes that start skip bytes into n and go on in m.
func (a *Assembler) Ext(d, n, m VReg, skip uint8) {
	a.Data32(0x6e000000 | rm(m) | uint32(skip)<<11 | rn(n) | rd(d))
}
