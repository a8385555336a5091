package amd64

import (
	"strings"
	"testing"

	"golang.org/x/arch/x86/x86asm"
)

// mnemonic decodes code, which may be followed by an unused immediate byte.
func mnemonic(code []byte) string {
	inst, err := x86asm.Decode(code, 64)
	if err != nil {
		return err.Error()
	}
	return strings.TrimSuffix(strings.ToLower(inst.Op.String()), "_xmm")
}

func TestVectorOpcodes(t *testing.T) {
	for op, name := range map[VecOp]string{
		Movups: "movups", MovupsStore: "movups", Movaps: "movaps", Movss: "movss", MovssStore: "movss",
		Movsd: "movsd", MovsdStore: "movsd", Movdqu: "movdqu", MovdquStore: "movdqu", MovdTo: "movd",
		MovdFrom: "movd", Movq: "movq", MovqStore: "movq", Pmovmskb: "pmovmskb", Pextrb: "pextrb",
		Pextrd: "pextrd", Pinsrd: "pinsrd", Pshufd: "pshufd", Pshufb: "pshufb", Punpcklqdq: "punpcklqdq",
		Packuswb: "packuswb", Pmovsxbw: "pmovsxbw", Pmovsxbd: "pmovsxbd", Pmovsxwd: "pmovsxwd",
		Pmovsxdq: "pmovsxdq", Pmovzxbw: "pmovzxbw", Pmovzxbd: "pmovzxbd", Pmovzxwd: "pmovzxwd",
		Pmovzxdq: "pmovzxdq", Sqrtss: "sqrtss", Sqrtsd: "sqrtsd", Sqrtps: "sqrtps", Sqrtpd: "sqrtpd",
		Addss: "addss", Addsd: "addsd", Addps: "addps", Addpd: "addpd", Mulss: "mulss", Mulsd: "mulsd",
		Mulps: "mulps", Mulpd: "mulpd", Subss: "subss", Subsd: "subsd", Subps: "subps", Subpd: "subpd",
		Minss: "minss", Minsd: "minsd", Minps: "minps", Minpd: "minpd", Divss: "divss", Divsd: "divsd",
		Divps: "divps", Divpd: "divpd", Maxss: "maxss", Maxsd: "maxsd", Maxps: "maxps", Maxpd: "maxpd",
		Cmpss: "cmpss", Cmpsd: "cmpsd", Cmpps: "cmpps", Cmppd: "cmppd", Andps: "andps", Andnps: "andnps",
		Orps: "orps", Xorps: "xorps", Ucomiss: "ucomiss", Ucomisd: "ucomisd", Roundps: "roundps",
		Roundpd: "roundpd", Roundss: "roundss", Roundsd: "roundsd", Cvtsi2ss: "cvtsi2ss", Cvtsi2sd: "cvtsi2sd",
		Cvttss2si: "cvttss2si", Cvttsd2si: "cvttsd2si", Cvtss2si: "cvtss2si", Cvtsd2si: "cvtsd2si",
		Cvtss2sd: "cvtss2sd", Cvtsd2ss: "cvtsd2ss",
		Cvtdq2ps: "cvtdq2ps", Cvtdq2pd: "cvtdq2pd", Cvtps2pd: "cvtps2pd", Cvtpd2ps: "cvtpd2ps", Paddb: "paddb",
		Paddw: "paddw", Paddd: "paddd", Paddq: "paddq", Psubb: "psubb", Psubw: "psubw", Psubd: "psubd",
		Psubq: "psubq", Pmullw: "pmullw", Pmulld: "pmulld", Pmuludq: "pmuludq", Pand: "pand", Pandn: "pandn",
		Por: "por", Pxor: "pxor", Pminsd: "pminsd", Pmaxsd: "pmaxsd", Pabsd: "pabsd", Pcmpeqb: "pcmpeqb",
		Pcmpeqw: "pcmpeqw", Pcmpeqd: "pcmpeqd", Pcmpeqq: "pcmpeqq", Pcmpgtb: "pcmpgtb", Pcmpgtw: "pcmpgtw",
		Pcmpgtd: "pcmpgtd", Pcmpgtq: "pcmpgtq", Ptest: "ptest", Vpbroadcastb: "vpbroadcastb",
		Vpbroadcastw: "vpbroadcastw", Vpbroadcastd: "vpbroadcastd", Vpbroadcastq: "vpbroadcastq",
		Vinserti128: "vinserti128", Vextracti128: "vextracti128", Vpermq: "vpermq", Vblendvps: "vblendvps",
		Vblendvpd: "vblendvpd", Vfmadd213ss: "vfmadd213ss", Vfmadd213sd: "vfmadd213sd",
		Shufps: "shufps", Cvttps2dq: "cvttps2dq", Cvttpd2dq: "cvttpd2dq",
		Vpblendvb: "vpblendvb", Vpsllvd: "vpsllvd", Vpsrlvd: "vpsrlvd", Vpsravd: "vpsravd",
		Pmuldq: "pmuldq", Vperm2i128: "vperm2i128", Vfmadd231ps: "vfmadd231ps",
		Packusdw: "packusdw", Packsswb: "packsswb", Packssdw: "packssdw", Palignr: "palignr", Vpblendd: "vpblendd",
		Pminsb: "pminsb", Pminub: "pminub", Pminsw: "pminsw", Pminuw: "pminuw", Pmaxsb: "pmaxsb", Pmaxub: "pmaxub",
		Pmaxsw: "pmaxsw", Pmaxuw: "pmaxuw", Pabsb: "pabsb", Pabsw: "pabsw", Pmulhuw: "pmulhuw",
		Pmaddwd: "pmaddwd", Psadbw: "psadbw",
		Vfmadd231ss: "vfmadd231ss", Vfmadd231sd: "vfmadd231sd",
	} {
		var sse, vex Assembler
		length := L128
		if op == Vinserti128 || op == Vextracti128 || op == Vpermq || op == Vperm2i128 {
			length = L256
		}
		vex.VEXImm(op, length, 9, 0, X(3), 0)
		if got := mnemonic(vex.code); got != "v"+strings.TrimPrefix(name, "v") {
			t.Errorf("the VEX form of %s decodes as %s", name, got)
		}
		sse.SSEImm(op, 9, X(3), 0)
		if got := mnemonic(sse.code); name[0] != 'v' && got != name {
			t.Errorf("%s decodes as %s", name, got)
		}
	}
}

// The decoder lacks these, so the bytes are the GNU assembler's.
func TestBitFieldMoves(t *testing.T) {
	var a Assembler
	a.VEX(Pext, L128, XReg(RAX), XReg(RCX), R(R9))
	a.VEX(Pdep|W64, L128, XReg(R10), XReg(RCX), R(RDX))
	if want := "\xc4\xc2\x72\xf5\xc1\xc4\x62\xf3\xf5\xd2"; string(a.code) != want {
		t.Errorf("pext and pdep are % x, want % x", a.code, want)
	}
}

func TestVectorOperands(t *testing.T) {
	for x := range XReg(16) {
		for y := range XReg(16) {
			z := x ^ y
			inst := decode(t, func(a *Assembler) { a.VEX(Paddd, L256, x, y, X(z)) })
			for i, r := range []XReg{x, y, z} {
				if inst.Args[i] != x86asm.Y0+x86asm.Reg(r) {
					t.Fatalf("vpaddd on %d, %d, %d decodes as %v", x, y, z, inst)
				}
			}
		}
	}
	expect(t, "cvttsd2si r9, xmm10", func(a *Assembler) { a.SSE(Cvttsd2si|W64, XReg(R9), X(10)) })
	expect(t, "vmovq xmm1, r8", func(a *Assembler) { a.VEX(MovdTo|W64, L128, 1, 0, R(R8)) })
	expect(t, "vmovdqu ymm2, ymmword ptr [rax+4*r9]", func(a *Assembler) {
		a.VEX(Movdqu, L256, 2, 0, Indexed(RAX, R9, 2, 0))
	})
	for op, name := range map[VecShift]string{
		Psrlw: "vpsrlw", Psraw: "vpsraw", Psllw: "vpsllw", Psrld: "vpsrld",
		Psrad: "vpsrad", Pslld: "vpslld", Psrlq: "vpsrlq", Psllq: "vpsllq",
	} {
		expect(t, name[1:]+" xmm8, 0x3", func(a *Assembler) { a.SSEShift(op, 8, 3) })
		expect(t, name+" ymm8, ymm1, 0x3", func(a *Assembler) { a.VEXShift(op, L256, 8, 1, 3) })
	}
}
