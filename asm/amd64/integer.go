package amd64

// Mov copies src to the register dst.
func (a *Assembler) Mov(s Size, dst Reg, src RM) { a.encode(opcode(0x8b).sizedPair(s), dst, src, 0) }

// Store copies the register src to dst.
func (a *Assembler) Store(s Size, dst RM, src Reg) { a.encode(opcode(0x89).sizedPair(s), src, dst, 0) }

// StoreImm sets dst to imm, sign-extended for Qword.
func (a *Assembler) StoreImm(s Size, dst RM, imm int32) {
	a.encodeImm(opcode(0xc7).sizedGroup(s), 0, dst, s, imm)
}

// MovImm sets all of dst in the shortest way that leaves the flags alone.
func (a *Assembler) MovImm(dst Reg, imm int64) {
	switch imm {
	case int64(uint32(imm)):
		a.encodeShort(0xb8, dst)
		a.Data32(uint32(imm))
	case int64(int32(imm)):
		a.StoreImm(Qword, R(dst), int32(imm))
	default:
		a.encodeShort(0xb8|wide, dst)
		a.Data64(uint64(imm))
	}
}

// MovZX zero-extends a Byte or Word to all of dst.
func (a *Assembler) MovZX(dst Reg, from Size, src RM) {
	a.encode(opcode(map0F|0xb7).extending(from), dst, src, 0)
}

// MovSX sign-extends a Byte, Word or Dword to size to.
func (a *Assembler) MovSX(to Size, dst Reg, from Size, src RM) {
	o := opcode(0x63)
	if from != Dword {
		o = opcode(map0F | 0xbf).extending(from)
	}
	a.encode(o.sized(to), dst, src, 0)
}

// extending adapts the Word form of an extending move to its source size.
func (o opcode) extending(from Size) opcode {
	if from == Byte {
		return o.sizedGroup(Byte)
	}
	return o
}

// Lea computes the address of src.
func (a *Assembler) Lea(s Size, dst Reg, src RM) { a.encode(opcode(0x8d).sized(s), dst, src, 0) }

// ALU is one of the eight classic two-operand operations.
type ALU uint8

// The two-operand operations.
const (
	Add ALU = iota
	Or
	Adc
	Sbb
	And
	Sub
	Xor
	Cmp
)

// Op computes dst = dst op src.
func (a *Assembler) Op(op ALU, s Size, dst Reg, src RM) {
	a.encode((opcode(op)<<3 | 3).sizedPair(s), dst, src, 0)
}

// OpTo computes dst = dst op src, where dst may be in memory.
func (a *Assembler) OpTo(op ALU, s Size, dst RM, src Reg) {
	a.encode((opcode(op)<<3 | 1).sizedPair(s), src, dst, 0)
}

// OpImm computes dst = dst op imm.
func (a *Assembler) OpImm(op ALU, s Size, dst RM, imm int32) {
	if s != Byte && fitsInt8(imm) {
		a.encodeImm(opcode(0x83).sized(s), Reg(op), dst, Byte, imm)
		return
	}
	a.encodeImm(opcode(0x81).sizedGroup(s), Reg(op), dst, s, imm)
}

// Test sets the flags from x & y.
func (a *Assembler) Test(s Size, x RM, y Reg) { a.encode(opcode(0x85).sizedPair(s), y, x, 0) }

// TestImm sets the flags from x & imm.
func (a *Assembler) TestImm(s Size, x RM, imm int32) {
	a.encodeImm(opcode(0xf7).sizedGroup(s), 0, x, s, imm)
}

// Unary is an operation with one explicit operand.
type Unary uint8

// The one-operand operations. From Mul on they work on RDX:RAX.
const (
	Inc Unary = iota
	Dec
	Not
	Neg
	Mul
	IMul
	Div
	IDiv
)

// Unary applies op to x.
func (a *Assembler) Unary(op Unary, s Size, x RM) {
	o := opcode(0xf7)
	if op <= Dec {
		o = 0xff
	}
	a.encode(o.sizedGroup(s), Reg(op), x, 0)
}

// IMul computes dst *= src.
func (a *Assembler) IMul(s Size, dst Reg, src RM) { a.encode(opcode(map0F|0xaf).sized(s), dst, src, 0) }

// IMulImm computes dst = src * imm.
func (a *Assembler) IMulImm(s Size, dst Reg, src RM, imm int32) {
	if fitsInt8(imm) {
		a.encodeImm(opcode(0x6b).sized(s), dst, src, Byte, imm)
		return
	}
	a.encodeImm(opcode(0x69).sized(s), dst, src, s, imm)
}

// SignExtendAX fills RDX with the sign of RAX, ahead of IDiv.
func (a *Assembler) SignExtendAX(s Size) { a.encodeShort(opcode(0x99).sized(s), 0) }

// Shift is a shift or a rotation.
type Shift uint8

// The shifts and rotations.
const (
	Rol Shift = 0
	Ror Shift = 1
	Shl Shift = 4
	Shr Shift = 5
	Sar Shift = 7
)

// ShiftImm shifts dst by a constant.
func (a *Assembler) ShiftImm(op Shift, s Size, dst RM, count uint8) {
	if count == 1 {
		a.encode(opcode(0xd1).sizedGroup(s), Reg(op), dst, 0)
		return
	}
	a.encodeImm(opcode(0xc1).sizedGroup(s), Reg(op), dst, Byte, int32(count))
}

// ShiftCL shifts dst by CL.
func (a *Assembler) ShiftCL(op Shift, s Size, dst RM) {
	a.encode(opcode(0xd3).sizedGroup(s), Reg(op), dst, 0)
}

// ShiftX computes dst = src shifted by count, with Shl, Shr or Sar, and leaves the flags (BMI2).
func (a *Assembler) ShiftX(op Shift, s Size, dst Reg, src RM, count Reg) {
	o := opcode(map0F38 | 0xf7)
	switch op {
	case Shl:
		o |= p66
	case Sar:
		o |= pF3
	case Shr:
		o |= pF2
	default:
		panic("amd64: no three-operand rotation by a register")
	}
	a.encodeVEX(o.sized(s), L128, dst, count, src, 0)
}

// RorX computes dst = src rotated right by count, and leaves the flags (BMI2).
func (a *Assembler) RorX(s Size, dst Reg, src RM, count uint8) {
	a.encodeVEX(opcode(pF2|map0F3A|0xf0).sized(s), L128, dst, 0, src, 1)
	a.code = append(a.code, count)
}

// Scan is an operation that counts or finds bits.
type Scan opcode

// The bit scans. Bsf and Bsr set the zero flag, and no result, when the source is zero.
const (
	Bsf    Scan = map0F | 0xbc
	Bsr    Scan = map0F | 0xbd
	Tzcnt  Scan = pF3 | map0F | 0xbc
	Lzcnt  Scan = pF3 | map0F | 0xbd
	Popcnt Scan = pF3 | map0F | 0xb8
)

// Scan computes dst = op(src).
func (a *Assembler) Scan(op Scan, s Size, dst Reg, src RM) {
	a.encode(opcode(op).sized(s), dst, src, 0)
}

// Bswap reverses the bytes of a Dword or Qword.
func (a *Assembler) Bswap(s Size, r Reg) { a.encodeShort(opcode(map0F|0xc8).sized(s), r) }

// Cmov copies src to dst if c holds.
func (a *Assembler) Cmov(c Cond, s Size, dst Reg, src RM) {
	a.encode((map0F | 0x40 | opcode(c)).sized(s), dst, src, 0)
}

// Set sets the byte dst to 1 if c holds and to 0 if not.
func (a *Assembler) Set(c Cond, dst RM) { a.encode(map0F|0x90|byteRM|opcode(c), 0, dst, 0) }

// Lock makes the next instruction, which must write memory, atomic.
func (a *Assembler) Lock() { a.code = append(a.code, 0xf0) }

// Xchg swaps x and y, atomically if x is in memory.
func (a *Assembler) Xchg(s Size, x RM, y Reg) { a.encode(opcode(0x87).sizedPair(s), y, x, 0) }

// Bts sets a bit of dst, and leaves its old value in the carry flag.
func (a *Assembler) Bts(s Size, dst RM, bit uint8) {
	a.encodeImm(opcode(map0F|0xba).sized(s), 5, dst, Byte, int32(bit))
}

// Xadd adds src to dst and leaves the old dst in src.
func (a *Assembler) Xadd(s Size, dst RM, src Reg) {
	a.encode(opcode(map0F|0xc1).sizedPair(s), src, dst, 0)
}

// CmpXchg stores src in dst if dst equals RAX, and otherwise loads RAX from dst.
func (a *Assembler) CmpXchg(s Size, dst RM, src Reg) {
	a.encode(opcode(map0F|0xb1).sizedPair(s), src, dst, 0)
}

// PrefetchW fetches the cache line of m for writing.
func (a *Assembler) PrefetchW(m RM) { a.encode(map0F|0x0d, 1, m, 0) }
