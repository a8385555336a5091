package emit

import x86 "github.com/moka/moka/asm/amd64"

// This file stands in for POPCNT and ROUND on a processor that has only SSE2, such as a hypervisor's default model.

// countBits adds up the bits in pairs, nibbles and bytes.
func (m *amd64) countBits(t Type, dst, x Reg) {
	const part = amd64Scratch
	inEachByte := func(b uint64) Operand { return Imm(int64(b * 0x0101010101010101)) }
	m.Move(t, R(dst), R(x))
	m.Binary(Shr, t, part, dst, Imm(1))
	m.Binary(And, t, part, part, inEachByte(0x55))
	m.Binary(Sub, t, dst, dst, R(part))

	m.Binary(Shr, t, part, dst, Imm(2))
	m.Binary(And, t, part, part, inEachByte(0x33))
	m.Binary(And, t, dst, dst, inEachByte(0x33))
	m.Binary(Add, t, dst, dst, R(part))

	m.Binary(Shr, t, part, dst, Imm(4))
	m.Binary(Add, t, dst, dst, R(part))
	m.Binary(And, t, dst, dst, inEachByte(0x0f))

	m.Binary(Mul, t, dst, dst, inEachByte(1))
	m.Binary(Shr, t, dst, dst, Imm(8*t.Size()-8))
}

// roundThroughLong emits Floor, Ceil or Rint. A value that no long can hold is whole already, or NaN.
func (m *amd64) roundThroughLong(op Op, t Type, dst, x Reg) {
	const whole, nearest = amd64Scratch, amd64FloatScratch
	m.simd2(pick(t, x86.Cvtss2si, x86.Cvtsd2si)|x86.W64, x86.L128, whole, direct(x))
	m.Move(t, R(dst), R(x))
	m.asm.OpImm(x86.Cmp, x86.Qword, direct(whole), 1) // overflows for the least long alone
	done := m.skipIf(x86.Overflow)
	if op != Rint {
		overshoots, step := If(t, R(nearest), Greater, R(dst)), int32(-1)
		if op == Ceil {
			overshoots, step = If(t, R(dst), Greater, R(nearest)), 1
		}
		m.convertFloat(t, nearest, I64, whole)
		right := m.skipIf(m.compare(overshoots).Not())
		m.asm.OpImm(x86.Add, x86.Qword, direct(whole), step)
		m.asm.Bind(right)
	}
	m.convertFloat(t, nearest, I64, whole)

	// A zero keeps the sign of x.
	bits, signBit := t.Bits(), Imm(8*t.Size()-1)
	m.Move(bits, R(whole), R(dst))
	m.Binary(Shr, bits, whole, whole, signBit)
	m.Binary(Shl, bits, whole, whole, signBit)
	m.Move(t, R(dst), R(whole))
	m.asm.SSE(x86.Orps, xmm(dst), direct(nearest))
	m.asm.Bind(done)
}
