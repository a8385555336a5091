package amd64

// An opcode packs what precedes the ModRM byte: the opcode byte in bits 0 to 7, then
// the opcode map, the mandatory prefix and the operand-size bit as VEX numbers them.
type opcode uint32

const (
	mapShift    = 8
	prefixShift = 10

	map0F   = 1 << mapShift
	map0F38 = 2 << mapShift
	map0F3A = 3 << mapShift

	p66 = 1 << prefixShift
	pF3 = 2 << prefixShift
	pF2 = 3 << prefixShift

	wide    = 1 << 12 // REX.W or VEX.W
	word    = 1 << 13 // the operand-size prefix, before any mandatory one
	byteReg = 1 << 14 // the reg field names a byte register
	byteRM  = 1 << 15 // so does the r/m field, if it is a register
)

func (o opcode) opMap() byte  { return byte(o >> mapShift & 3) }
func (o opcode) prefix() byte { return byte(o >> prefixShift & 3) }

// sized adapts an opcode to an operand size other than Byte.
func (o opcode) sized(s Size) opcode {
	switch s {
	case Qword:
		return o | wide
	case Word:
		return o | word
	}
	return o
}

// sizedPair adapts an opcode whose byte form is the opcode before it. Its reg field is a register.
func (o opcode) sizedPair(s Size) opcode {
	if s == Byte {
		return (o - 1) | byteReg | byteRM
	}
	return o.sized(s)
}

// sizedGroup is sizedPair for an opcode whose reg field extends the opcode.
func (o opcode) sizedGroup(s Size) opcode { return o.sizedPair(s) &^ byteReg }

// encode emits an instruction up to its immediate, which takes trailing bytes.
func (a *Assembler) encode(o opcode, reg Reg, m RM, trailing int) {
	code := a.code
	if o&word != 0 {
		code = append(code, 0x66)
	}
	if p := o.prefix(); p != 0 {
		code = append(code, "\x00\x66\xf3\xf2"[p])
	}
	rex := byte(o>>9)&8 | byte(reg)>>1&4 | m.extension()
	// Without a REX prefix, byte registers 4 to 7 are AH to BH.
	if rex != 0 || o&byteReg != 0 && reg >= RSP || o&byteRM != 0 && m.IsReg() && m.base >= RSP {
		code = append(code, 0x40|rex)
	}
	switch o.opMap() {
	case 0:
		code = append(code, byte(o))
	case 1:
		code = append(code, 0x0f, byte(o))
	case 2:
		code = append(code, 0x0f, 0x38, byte(o))
	default:
		code = append(code, 0x0f, 0x3a, byte(o))
	}
	a.modRM(code, reg, m, trailing)
}

// encodeVEX is encode with a VEX prefix, which names a second source register.
func (a *Assembler) encodeVEX(o opcode, length Length, reg, source Reg, m RM, trailing int) {
	extension := byte(reg)>>1&4 | m.extension()
	last := ^byte(source)&15<<3 | byte(length)<<2 | o.prefix()
	code := a.code
	if extension&3 == 0 && o&wide == 0 && o.opMap() == 1 {
		code = append(code, 0xc5, ^extension&4<<5|last, byte(o))
	} else {
		code = append(code, 0xc4, ^extension<<5|o.opMap(), byte(o>>5)&0x80|last, byte(o))
	}
	a.modRM(code, reg, m, trailing)
}

// modRM appends the ModRM byte, the SIB byte and the displacement to code, and keeps the result.
func (a *Assembler) modRM(code []byte, reg Reg, m RM, trailing int) {
	const needsSIB, noBase, noIndex = 4, 5, 4
	field, base := byte(reg)&7<<3, byte(m.base)&7
	if m.IsReg() {
		a.code = append(code, 0xc0|field|base)
		return
	}
	if m.base == ripBase {
		a.code = append(code, field|noBase)
		a.relative(Label(m.disp), trailing)
		return
	}
	var mod byte
	dispBytes := 4
	switch {
	case m.base == NoReg:
		base = noBase
	case m.disp == 0 && base != noBase:
		dispBytes = 0
	case fitsInt8(m.disp):
		mod, dispBytes = 0x40, 1
	default:
		mod = 0x80
	}
	switch {
	case m.index != NoReg:
		code = append(code, mod|field|needsSIB, m.shift<<6|byte(m.index)&7<<3|base)
	case base == needsSIB || m.base == NoReg:
		code = append(code, mod|field|needsSIB, noIndex<<3|base)
	default:
		code = append(code, mod|field|base)
	}
	switch d := m.disp; dispBytes {
	case 1:
		code = append(code, byte(d))
	case 4:
		code = append(code, byte(d), byte(d>>8), byte(d>>16), byte(d>>24))
	}
	a.code = code
}

// encodeImm emits an instruction that ends in an immediate of size s, or of 32 bits for Qword.
func (a *Assembler) encodeImm(o opcode, reg Reg, m RM, s Size, imm int32) {
	a.encode(o, reg, m, int(min(s, Dword)))
	switch s {
	case Byte:
		a.code = append(a.code, byte(imm))
	case Word:
		a.code = append(a.code, byte(imm), byte(imm>>8))
	default:
		a.Data32(uint32(imm))
	}
}

// encodeShort emits an instruction that has its register in the last opcode byte.
func (a *Assembler) encodeShort(o opcode, r Reg) {
	if rex := byte(o>>9)&8 | byte(r)>>3; rex != 0 {
		a.code = append(a.code, 0x40|rex)
	}
	if o.opMap() != 0 {
		a.code = append(a.code, 0x0f)
	}
	a.code = append(a.code, byte(o)|byte(r)&7)
}
