package amd64

// Length is the vector length of a VEX instruction.
type Length uint8

// The vector lengths. Scalar instructions take L128.
const (
	L128 Length = iota
	L256
)

// VecOp is a scalar or packed instruction on vector registers. Most have both an SSE and a VEX form.
type VecOp opcode

// W64 turns an instruction that has a 32-bit general operand into its 64-bit form.
const W64 VecOp = wide

// SSE emits the two-operand form of op. The r/m operand is the source, or for a store the destination.
// Where op takes a general register in the reg field, convert its number to an XReg.
func (a *Assembler) SSE(op VecOp, reg XReg, m RM) { a.encode(opcode(op), Reg(reg), m, 0) }

// SSEImm is SSE for an instruction that ends in an immediate byte.
func (a *Assembler) SSEImm(op VecOp, reg XReg, m RM, imm uint8) {
	a.encodeImm(opcode(op), Reg(reg), m, Byte, int32(imm))
}

// VEX emits the three-operand form of op: reg = source op m. An instruction with two operands takes 0 as source.
func (a *Assembler) VEX(op VecOp, l Length, reg, source XReg, m RM) {
	a.encodeVEX(opcode(op), l, Reg(reg), Reg(source), m, 0)
}

// VEXImm is VEX for an instruction that ends in an immediate byte.
func (a *Assembler) VEXImm(op VecOp, l Length, reg, source XReg, m RM, imm uint8) {
	a.encodeVEX(opcode(op), l, Reg(reg), Reg(source), m, 1)
	a.code = append(a.code, imm)
}

// VecShift shifts every lane by a constant. Its top byte extends the opcode.
type VecShift opcode

// The lane shifts.
const (
	Psrlw VecShift = 2<<24 | p66 | map0F | 0x71
	Psraw VecShift = 4<<24 | p66 | map0F | 0x71
	Psllw VecShift = 6<<24 | p66 | map0F | 0x71
	Psrld VecShift = 2<<24 | p66 | map0F | 0x72
	Psrad VecShift = 4<<24 | p66 | map0F | 0x72
	Pslld VecShift = 6<<24 | p66 | map0F | 0x72
	Psrlq VecShift = 2<<24 | p66 | map0F | 0x73
	Psllq VecShift = 6<<24 | p66 | map0F | 0x73
)

// SSEShift shifts every lane of x by count.
func (a *Assembler) SSEShift(op VecShift, x XReg, count uint8) {
	a.SSEImm(VecOp(op), XReg(op>>24), X(x), count)
}

// VEXShift computes dst = src shifted by count in every lane.
func (a *Assembler) VEXShift(op VecShift, l Length, dst, src XReg, count uint8) {
	a.VEXImm(VecOp(op), l, XReg(op>>24), dst, X(src), count)
}

// Moves. The Store forms, MovdFrom, the extractions and Vextracti128 write their r/m operand.
const (
	Movups      VecOp = map0F | 0x10
	MovupsStore VecOp = map0F | 0x11
	Movaps      VecOp = map0F | 0x28
	Movss       VecOp = pF3 | map0F | 0x10
	MovssStore  VecOp = pF3 | map0F | 0x11
	Movsd       VecOp = pF2 | map0F | 0x10
	MovsdStore  VecOp = pF2 | map0F | 0x11
	Movdqu      VecOp = pF3 | map0F | 0x6f
	MovdquStore VecOp = pF3 | map0F | 0x7f
	MovdTo      VecOp = p66 | map0F | 0x6e
	MovdFrom    VecOp = p66 | map0F | 0x7e
	Movq        VecOp = pF3 | map0F | 0x7e
	MovqStore   VecOp = p66 | map0F | 0xd6
	Pmovmskb    VecOp = p66 | map0F | 0xd7
	Pextrb      VecOp = p66 | map0F3A | 0x14
	Pextrd      VecOp = p66 | map0F3A | 0x16
	Pinsrd      VecOp = p66 | map0F3A | 0x22
	Pshufd      VecOp = p66 | map0F | 0x70
	Pshufb      VecOp = p66 | map0F38
	Shufps      VecOp = map0F | 0xc6
	Punpcklqdq  VecOp = p66 | map0F | 0x6c
	Packuswb    VecOp = p66 | map0F | 0x67
	Packusdw    VecOp = p66 | map0F38 | 0x2b
	Packsswb    VecOp = p66 | map0F | 0x63
	Packssdw    VecOp = p66 | map0F | 0x6b
	Palignr     VecOp = p66 | map0F3A | 0x0f
	Pmovsxbw    VecOp = p66 | map0F38 | 0x20
	Pmovsxbd    VecOp = p66 | map0F38 | 0x21
	Pmovsxwd    VecOp = p66 | map0F38 | 0x23
	Pmovsxdq    VecOp = p66 | map0F38 | 0x25
	Pmovzxbw    VecOp = p66 | map0F38 | 0x30
	Pmovzxbd    VecOp = p66 | map0F38 | 0x31
	Pmovzxwd    VecOp = p66 | map0F38 | 0x33
	Pmovzxdq    VecOp = p66 | map0F38 | 0x35
)

// Floating-point arithmetic.
const (
	Sqrtss  VecOp = pF3 | map0F | 0x51
	Sqrtsd  VecOp = pF2 | map0F | 0x51
	Sqrtps  VecOp = map0F | 0x51
	Sqrtpd  VecOp = p66 | map0F | 0x51
	Addss   VecOp = pF3 | map0F | 0x58
	Addsd   VecOp = pF2 | map0F | 0x58
	Addps   VecOp = map0F | 0x58
	Addpd   VecOp = p66 | map0F | 0x58
	Mulss   VecOp = pF3 | map0F | 0x59
	Mulsd   VecOp = pF2 | map0F | 0x59
	Mulps   VecOp = map0F | 0x59
	Mulpd   VecOp = p66 | map0F | 0x59
	Subss   VecOp = pF3 | map0F | 0x5c
	Subsd   VecOp = pF2 | map0F | 0x5c
	Subps   VecOp = map0F | 0x5c
	Subpd   VecOp = p66 | map0F | 0x5c
	Minss   VecOp = pF3 | map0F | 0x5d
	Minsd   VecOp = pF2 | map0F | 0x5d
	Minps   VecOp = map0F | 0x5d
	Minpd   VecOp = p66 | map0F | 0x5d
	Divss   VecOp = pF3 | map0F | 0x5e
	Divsd   VecOp = pF2 | map0F | 0x5e
	Divps   VecOp = map0F | 0x5e
	Divpd   VecOp = p66 | map0F | 0x5e
	Maxss   VecOp = pF3 | map0F | 0x5f
	Maxsd   VecOp = pF2 | map0F | 0x5f
	Maxps   VecOp = map0F | 0x5f
	Maxpd   VecOp = p66 | map0F | 0x5f
	Cmpss   VecOp = pF3 | map0F | 0xc2
	Cmpsd   VecOp = pF2 | map0F | 0xc2
	Cmpps   VecOp = map0F | 0xc2
	Cmppd   VecOp = p66 | map0F | 0xc2
	Andps   VecOp = map0F | 0x54
	Andnps  VecOp = map0F | 0x55
	Orps    VecOp = map0F | 0x56
	Xorps   VecOp = map0F | 0x57
	Ucomiss VecOp = map0F | 0x2e
	Ucomisd VecOp = p66 | map0F | 0x2e
	Roundps VecOp = p66 | map0F3A | 0x08
	Roundpd VecOp = p66 | map0F3A | 0x09
	Roundss VecOp = p66 | map0F3A | 0x0a
	Roundsd VecOp = p66 | map0F3A | 0x0b
)

// Conversions.
const (
	Cvtsi2ss  VecOp = pF3 | map0F | 0x2a
	Cvtsi2sd  VecOp = pF2 | map0F | 0x2a
	Cvttss2si VecOp = pF3 | map0F | 0x2c
	Cvttsd2si VecOp = pF2 | map0F | 0x2c
	Cvtss2si  VecOp = pF3 | map0F | 0x2d
	Cvtsd2si  VecOp = pF2 | map0F | 0x2d
	Cvtss2sd  VecOp = pF3 | map0F | 0x5a
	Cvtsd2ss  VecOp = pF2 | map0F | 0x5a
	Cvtdq2ps  VecOp = map0F | 0x5b
	Cvttps2dq VecOp = pF3 | map0F | 0x5b
	Cvttpd2dq VecOp = p66 | map0F | 0xe6
	Cvtdq2pd  VecOp = pF3 | map0F | 0xe6
	Cvtps2pd  VecOp = map0F | 0x5a
	Cvtpd2ps  VecOp = p66 | map0F | 0x5a
)

// Packed integer arithmetic.
const (
	Paddb   VecOp = p66 | map0F | 0xfc
	Paddw   VecOp = p66 | map0F | 0xfd
	Paddd   VecOp = p66 | map0F | 0xfe
	Paddq   VecOp = p66 | map0F | 0xd4
	Psubb   VecOp = p66 | map0F | 0xf8
	Psubw   VecOp = p66 | map0F | 0xf9
	Psubd   VecOp = p66 | map0F | 0xfa
	Psubq   VecOp = p66 | map0F | 0xfb
	Pmullw  VecOp = p66 | map0F | 0xd5
	Pmulld  VecOp = p66 | map0F38 | 0x40
	Pmuldq  VecOp = p66 | map0F38 | 0x28
	Pmuludq VecOp = p66 | map0F | 0xf4
	Pand    VecOp = p66 | map0F | 0xdb
	Pandn   VecOp = p66 | map0F | 0xdf
	Por     VecOp = p66 | map0F | 0xeb
	Pxor    VecOp = p66 | map0F | 0xef
	Pminsd  VecOp = p66 | map0F38 | 0x39
	Pmaxsd  VecOp = p66 | map0F38 | 0x3d
	Pabsd   VecOp = p66 | map0F38 | 0x1e
	Pminsb  VecOp = p66 | map0F38 | 0x38
	Pminub  VecOp = p66 | map0F | 0xda
	Pminsw  VecOp = p66 | map0F | 0xea
	Pminuw  VecOp = p66 | map0F38 | 0x3a
	Pmaxsb  VecOp = p66 | map0F38 | 0x3c
	Pmaxub  VecOp = p66 | map0F | 0xde
	Pmaxsw  VecOp = p66 | map0F | 0xee
	Pmaxuw  VecOp = p66 | map0F38 | 0x3e
	Pabsb   VecOp = p66 | map0F38 | 0x1c
	Pabsw   VecOp = p66 | map0F38 | 0x1d
	Pmulhuw VecOp = p66 | map0F | 0xe4
	Pmaddwd VecOp = p66 | map0F | 0xf5
	Psadbw  VecOp = p66 | map0F | 0xf6
	Pcmpeqb VecOp = p66 | map0F | 0x74
	Pcmpeqw VecOp = p66 | map0F | 0x75
	Pcmpeqd VecOp = p66 | map0F | 0x76
	Pcmpeqq VecOp = p66 | map0F38 | 0x29
	Pcmpgtb VecOp = p66 | map0F | 0x64
	Pcmpgtw VecOp = p66 | map0F | 0x65
	Pcmpgtd VecOp = p66 | map0F | 0x66
	Pcmpgtq VecOp = p66 | map0F38 | 0x37
	Ptest   VecOp = p66 | map0F38 | 0x17
)

// Instructions that have only a VEX form.
const (
	Vpbroadcastb    VecOp = p66 | map0F38 | 0x78
	Vpbroadcastw    VecOp = p66 | map0F38 | 0x79
	Vpbroadcastd    VecOp = p66 | map0F38 | 0x58
	Vpbroadcastq    VecOp = p66 | map0F38 | 0x59
	Vinserti128     VecOp = p66 | map0F3A | 0x38
	Vextracti128    VecOp = p66 | map0F3A | 0x39
	Vpermq          VecOp = wide | p66 | map0F3A
	Pext            VecOp = pF3 | map0F38 | 0xf5 // of general registers, as is Pdep
	Pdep            VecOp = pF2 | map0F38 | 0xf5
	Vpblendvb       VecOp = p66 | map0F3A | 0x4c
	Vpblendd        VecOp = p66 | map0F3A | 0x02
	Vpsllvd         VecOp = p66 | map0F38 | 0x47
	Vpsrlvd         VecOp = p66 | map0F38 | 0x45
	Vpsravd         VecOp = p66 | map0F38 | 0x46
	VpmaskmovdStore VecOp = p66 | map0F38 | 0x8e
	Vperm2i128      VecOp = p66 | map0F3A | 0x46
	Vfmadd231ps     VecOp = p66 | map0F38 | 0xb8
	Vblendvps       VecOp = p66 | map0F3A | 0x4a
	Vblendvpd       VecOp = p66 | map0F3A | 0x4b
	Vfmadd213ss     VecOp = p66 | map0F38 | 0xa9
	Vfmadd213sd     VecOp = wide | p66 | map0F38 | 0xa9
	Vfmadd231ss     VecOp = p66 | map0F38 | 0xb9
	Vfmadd231sd     VecOp = wide | p66 | map0F38 | 0xb9
)
