package amd64

// An instruction is prefixes, an opcode, a ModRM byte and what that calls for, and an immediate:
//
//	add r9, [rbx+rcx*4+8]    4c    03      4c     8b    08
//	                         REX   opcode  ModRM  SIB   displacement
//
//	REX    0100WRXB           W is a 64-bit operand; R, X and B are the fourth bits of reg, index and base
//	ModRM  mod reg r/m        2, 3 and 3 bits; mod says that r/m is a register, or how long the displacement is
//	SIB    scale index base   2, 3 and 3 bits
//
// A VEX prefix replaces REX, the mandatory prefix and the bytes that choose the opcode map.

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

// The bits of a REX prefix.
const (
	rexPrefix = 0x40
	rexW      = 8
	rexR      = 4
	rexX      = 2
	rexB      = 1
)

// widthBit returns rexW for a 64-bit operation, and otherwise zero.
func (o opcode) widthBit() byte { return byte(o&wide/wide) * rexW }

// high returns the fourth bit of a register's number, which goes in a prefix, and low the other three.
func (r Reg) high() byte { return byte(r) >> 3 & 1 }

func (r Reg) low() byte { return byte(r) & 7 }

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
	rex := o.widthBit() | reg.high()*rexR | m.extension()
	// Without a REX prefix, byte registers 4 to 7 are AH to BH.
	if rex != 0 || o&byteReg != 0 && reg >= RSP || o&byteRM != 0 && m.IsReg() && m.base >= RSP {
		code = append(code, rexPrefix|rex)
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
	// The forms are "C5 RvvvvLpp" and "C4 RXBmmmmm WvvvvLpp", in which R, X, B and the source vvvv are inverted.
	const twoBytes, threeBytes = 0xc5, 0xc4
	rxb := reg.high()*rexR | m.extension()
	vvvv := ^byte(source) & 15
	last := vvvv<<3 | byte(length)<<2 | o.prefix()
	code := a.code
	if rxb&(rexX|rexB) == 0 && o&wide == 0 && o.opMap() == map0F>>mapShift {
		code = append(code, twoBytes, (^rxb&rexR)<<5|last, byte(o))
	} else {
		code = append(code, threeBytes, ^rxb<<5|o.opMap(), o.widthBit()<<4|last, byte(o))
	}
	a.modRM(code, reg, m, trailing)
}

// modRM appends the ModRM byte, the SIB byte and the displacement to code, and keeps the result.
func (a *Assembler) modRM(code []byte, reg Reg, m RM, trailing int) {
	const withDisp8, withDisp32, inRegister = 0x40, 0x80, 0xc0 // the values of mod
	// The numbers of RSP and RBP have special meanings in an address.
	const needsSIB, noBase, noIndex = 4, 5, 4
	field, base := reg.low()<<3, m.base.low()
	if m.IsReg() {
		a.code = append(code, inRegister|field|base)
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
		mod, dispBytes = withDisp8, 1
	default:
		mod = withDisp32
	}
	switch {
	case m.index != NoReg:
		code = append(code, mod|field|needsSIB, m.shift<<6|m.index.low()<<3|base)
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
	if rex := o.widthBit() | r.high()*rexB; rex != 0 {
		a.code = append(a.code, rexPrefix|rex)
	}
	if o.opMap() != 0 {
		a.code = append(a.code, 0x0f)
	}
	a.code = append(a.code, byte(o)|r.low())
}
