package thread

import "github.com/moka/moka/internal/runtime/layout"

// This file finds the length and the destination of an instruction that has faulted on a memory operand. It runs in
// the signal handler, so it obeys the rules in fault.go, and it knows only what moka's compilers emit.
//
// An instruction is read from left to right. Only the opcode is always there:
//
//	legacy prefixes | REX | escape, VEX or EVEX | opcode | ModRM | SIB | displacement | immediate
//
// For example, 44 0f b6 4c 08 10 is movzx r9d, byte [rax+rcx+16]. The REX prefix 44 extends the register operand, the
// escape 0f selects the opcode map, and b6 is the opcode. The ModRM byte 4c names the register, and says that the SIB
// byte 08 and the one-byte displacement 10 follow.

// A decoder reads one instruction.
type decoder struct {
	next      layout.Addr // the first byte that has not been read
	operand16 bool        // there is an operand-size prefix
	extended  bool        // the register operand is one of R8 to R15
	opcode    opcode
	regField  byte // of the ModRM byte: a register, or the member of an opcode group
}

// The bytes that can come before the opcode.
const (
	prefixOperandSize = 0x66
	prefixLock        = 0xf0
	prefixRepne       = 0xf2
	prefixRep         = 0xf3

	prefixREX = 0x40 // in the high four bits
	rexR      = 1 << 2

	prefixVEX2 = 0xc5 // one more byte follows
	prefixVEX3 = 0xc4 // two more
	prefixEVEX = 0x62 // three more

	// These fields are in the first of the bytes that follow.
	vexNotR     = 1 << 7
	vexMapMask  = 0x1f
	evexMapMask = 0x07

	escape0F = 0x0f
	escape38 = 0x38 // after escape0F
	escape3A = 0x3a // after escape0F
)

// An opcode has the number of its map in the high byte, as VEX numbers them.
type opcode uint16

const (
	mapShift = 8

	map0F   opcode = 1 << mapShift
	map0F38 opcode = 2 << mapShift
	map0F3A opcode = 3 << mapShift
)

// The opcodes that need more than the common treatment. Imm is an immediate of the operand's size, up to four bytes.
const (
	opMovsxd        opcode = 0x63
	opImulImm       opcode = 0x69
	opImulImm8      opcode = 0x6b
	opArithByteImm8 opcode = 0x80
	opArithImm      opcode = 0x81
	opArithImm8     opcode = 0x83
	opLoad          opcode = 0x8b
	opMovsByte      opcode = 0xa4
	opMovs          opcode = 0xa5
	opStosByte      opcode = 0xaa
	opStos          opcode = 0xab
	opShiftByteImm8 opcode = 0xc0
	opShiftImm8     opcode = 0xc1
	opStoreByteImm8 opcode = 0xc6
	opStoreImm      opcode = 0xc7
	opGroup3Byte    opcode = 0xf6 // test, not, neg, mul and div
	opGroup3        opcode = 0xf7
	opGroup5        opcode = 0xff // inc, dec, call, jmp and push

	opPshuf          = map0F | 0x70
	opShiftWordsImm8 = map0F | 0x71
	opShiftIntsImm8  = map0F | 0x72
	opShiftLongsImm8 = map0F | 0x73
	opMovzxByte      = map0F | 0xb6
	opMovzxWord      = map0F | 0xb7
	opPopcnt         = map0F | 0xb8
	opBitTestImm8    = map0F | 0xba
	opTzcnt          = map0F | 0xbc // and bsf
	opLzcnt          = map0F | 0xbd // and bsr
	opMovsxByte      = map0F | 0xbe
	opMovsxWord      = map0F | 0xbf
	opCmpps          = map0F | 0xc2
	opPinsrw         = map0F | 0xc4
	opShufps         = map0F | 0xc6

	opMovbeLoad = map0F38 | 0xf0
	opShiftx    = map0F38 | 0xf7 // shlx, shrx, sarx and bextr
	opRorx      = map0F3A | 0xf0
)

// The members of opcode groups, by the reg field.
const (
	group3Test = 0
	group5Call = 2 // from here on the members jump or push
)

// The values of the ModRM byte's mod field, and the special values of its r/m field and of the SIB byte's base.
const (
	modDisp8    = 1
	modDisp32   = 2
	modRegister = 3

	rmSIB      = 4
	baseDisp32 = 5 // with a mod of zero, a displacement stands in place of the base register
)

// decodeAccess reads one instruction, and reports false unless that accesses memory and then falls through.
//
//go:nosplit
//go:norace
func (d *decoder) decodeAccess() bool {
	d.readPrefixes()
	opcodeMap := d.readOpcodeMap()
	d.opcode = opcodeMap | opcode(d.readByte())
	switch d.opcode {
	case opMovsByte, opMovs, opStosByte, opStos:
		return true // their operands are implicit
	}
	if !d.readMemoryOperand() {
		return false
	}
	if d.opcode == opGroup5 && d.regField >= group5Call {
		return false
	}
	d.next += d.immediateSize()
	return true
}

//go:nosplit
//go:norace
//go:nocheckptr
func (d *decoder) peekByte() byte { return *d.next.Uint8() }

//go:nosplit
//go:norace
func (d *decoder) readByte() byte {
	b := d.peekByte()
	d.next++
	return b
}

// readPrefixes reads the legacy prefixes and REX.
//
//go:nosplit
//go:norace
func (d *decoder) readPrefixes() {
	for isLegacyPrefix(d.peekByte()) {
		prefix := d.readByte()
		d.operand16 = d.operand16 || prefix == prefixOperandSize
	}
	if d.peekByte()&0xf0 == prefixREX {
		rex := d.readByte()
		d.extended = rex&rexR != 0
	}
}

//go:nosplit
//go:norace
func isLegacyPrefix(b byte) bool {
	return b == prefixOperandSize || b == prefixLock || b == prefixRepne || b == prefixRep
}

// readOpcodeMap reads the escape, VEX or EVEX bytes, if there are any. It takes the extension of the register
// operand from VEX3 alone, since no opcode that loads a general register has one of the other two forms.
//
//go:nosplit
//go:norace
func (d *decoder) readOpcodeMap() opcode {
	switch d.peekByte() {
	case prefixVEX2:
		d.next += 2
		return map0F
	case prefixVEX3:
		d.next++
		fields := d.peekByte()
		d.next += 2
		d.extended = fields&vexNotR == 0
		return opcode(fields&vexMapMask) << mapShift
	case prefixEVEX:
		d.next++
		fields := d.peekByte()
		d.next += 3
		return opcode(fields&evexMapMask) << mapShift
	case escape0F:
		d.next++
		switch d.peekByte() {
		case escape38:
			d.next++
			return map0F38
		case escape3A:
			d.next++
			return map0F3A
		}
		return map0F
	}
	return 0
}

// readMemoryOperand reads the ModRM byte, the SIB byte and the displacement. It reports false for a register operand.
//
//go:nosplit
//go:norace
func (d *decoder) readMemoryOperand() bool {
	modRM := d.readByte()
	mod, base := modRM>>6, modRM&7
	d.regField = modRM >> 3 & 7
	if mod == modRegister {
		return false
	}
	if base == rmSIB {
		base = d.readByte() & 7
	}
	switch {
	case mod == modDisp8:
		d.next++
	case mod == modDisp32, base == baseDisp32:
		d.next += 4
	}
	return true
}

// immediateSize returns the length in bytes of the instruction's immediate operand.
//
//go:nosplit
//go:norace
func (d *decoder) immediateSize() layout.Addr {
	full := layout.Addr(4)
	if d.operand16 {
		full = 2
	}
	switch d.opcode {
	case opImulImm, opArithImm, opStoreImm:
		return full
	case opImulImm8, opArithByteImm8, opArithImm8, opShiftByteImm8, opShiftImm8, opStoreByteImm8, opBitTestImm8,
		opPshuf, opShiftWordsImm8, opShiftIntsImm8, opShiftLongsImm8, opCmpps, opPinsrw, opShufps:
		return 1
	}
	switch {
	case d.opcode == opGroup3 && d.regField == group3Test:
		return full
	case d.opcode == opGroup3Byte && d.regField == group3Test:
		return 1
	case d.opcode&^0xff == map0F3A: // every opcode of this map has one
		return 1
	}
	return 0
}

// registerOperand returns the register that the ModRM byte's reg field names.
//
//go:nosplit
//go:norace
func (d *decoder) registerOperand() register {
	if d.extended {
		return register(d.regField) + 8
	}
	return register(d.regField)
}

// loadsRegister reports whether the instruction replaces its register operand by a value that comes from memory.
//
//go:nosplit
//go:norace
func (op opcode) loadsRegister() bool {
	switch op {
	case opLoad, opMovsxd, opMovzxByte, opMovzxWord, opMovsxByte, opMovsxWord, opMovbeLoad,
		opImulImm, opImulImm8, opPopcnt, opTzcnt, opLzcnt, opShiftx, opRorx:
		return true
	}
	return false
}
