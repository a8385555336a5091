package arm64

// ALU is an addition, a subtraction or a logical operation.
type ALU uint32

const (
	logical ALU = 0x0a000000
	arith   ALU = 0x0b000000
	inverts ALU = 1 << 21
)

// The operations. Those that end in S set the flags. Bic, Orn and Eon invert their second operand.
const (
	Add  = arith
	Adds = arith | 1<<29
	Sub  = arith | 2<<29
	Subs = arith | 3<<29
	And  = logical
	Orr  = logical | 1<<29
	Eor  = logical | 2<<29
	Ands = logical | 3<<29
	Bic  = And | inverts
	Orn  = Orr | inverts
	Eon  = Eor | inverts
)

// opc is the part of the encoding that all forms of the operation share.
func (op ALU) opc() uint32 { return uint32(op) & (3 << 29) }

// Op computes d = n op m. An addition or a subtraction accepts SP as d and n.
func (a *Assembler) Op(op ALU, s Size, d, n, m Reg) {
	if d == SP || n == SP {
		a.OpExtended(op, s, d, n, m, UXTX, 0)
		return
	}
	a.OpShifted(op, s, d, n, m, LSL, 0)
}

// OpShifted computes d = n op (m shifted by count).
func (a *Assembler) OpShifted(op ALU, s Size, d, n, m Reg, shift Shift, count uint8) {
	a.Data32(uint32(op) | s.sf() | uint32(shift)<<22 | rm(m) | uint32(count)<<10 | rn(n) | rd(d))
}

// OpExtended adds or subtracts m, widened and then shifted left by up to 4.
func (a *Assembler) OpExtended(op ALU, s Size, d, n, m Reg, e Extend, count uint8) {
	a.Data32(uint32(op) | 1<<21 | s.sf() | rm(m) | uint32(e)<<13 | uint32(count)<<10 | rn(n) | rd(d))
}

// OpImm computes d = n op imm. See FitsArith and FitsMask.
func (a *Assembler) OpImm(op ALU, s Size, d, n Reg, imm int64) {
	word := op.opc() | s.sf() | rn(n) | rd(d)
	switch {
	case op&arith != arith:
		fields, ok := encodeMask(s, uint64(imm))
		if !ok || op&inverts != 0 {
			unencodable("the mask", imm)
		}
		a.Data32(0x12000000 | word | fields)
	case !FitsArith(imm):
		unencodable("the addend", imm)
	case imm > 0xfff:
		a.Data32(0x11400000 | word | uint32(imm>>12)<<10)
	default:
		a.Data32(0x11000000 | word | uint32(imm)<<10)
	}
}

// Mov copies a register. Either may be SP.
func (a *Assembler) Mov(s Size, d, n Reg) {
	if d == SP || n == SP {
		a.OpImm(Add, s, d, n, 0)
		return
	}
	a.Op(Orr, s, d, ZR, n)
}

// countHalves returns the narrowest register that holds v, its number of 16-bit parts, and how many are all
// zeros and all ones.
func countHalves(v uint64) (s Size, halves, zeros, ones int) {
	s, halves = Dword, 4
	if v>>32 == 0 {
		s, halves = Word, 2
	}
	for i := range halves {
		switch uint16(v >> (16 * i)) {
		case 0:
			zeros++
		case 0xffff:
			ones++
		}
	}
	return s, halves, zeros, ones
}

// FitsMove reports whether MovImm takes one instruction for v.
func FitsMove(v uint64) bool {
	s, halves, zeros, ones := countHalves(v)
	return max(zeros, ones) >= halves-1 || FitsMask(s, v)
}

// MovImm sets all of d to v in as few instructions as it can. It leaves the flags alone.
// MOVZ or MOVN sets one 16-bit part, on a background of zeros or ones, and MOVK sets each other part that differs.
func (a *Assembler) MovImm(d Reg, v uint64) {
	const movn, movz, movk = 0x12800000, 0x52800000, 0x72800000
	s, halves, zeros, ones := countHalves(v)
	if max(zeros, ones) < halves-1 && FitsMask(s, v) {
		a.OpImm(Orr, s, d, ZR, int64(v))
		return
	}
	op, background := uint32(movz), uint16(0)
	if ones > zeros {
		op, background = movn, 0xffff
	}
	allBackground := max(zeros, ones) == halves
	flip := background // MOVN inverts its operand
	for i := range halves {
		half := uint16(v >> (16 * i))
		if half != background || i == 0 && allBackground {
			a.Data32(op | s.sf() | uint32(i)<<21 | uint32(half^flip)<<5 | rd(d))
			op, flip = movk, 0
		}
	}
}

// Unary is an operation on one register.
type Unary uint32

// The one-operand operations.
const (
	Rbit  Unary = 0x5ac00000
	Rev16 Unary = 0x5ac00400
	Rev   Unary = 0x5ac00800
	Clz   Unary = 0x5ac01000
)

// Unary computes d = op(n).
func (a *Assembler) Unary(op Unary, s Size, d, n Reg) {
	if op == Rev && s == Dword {
		op |= 1 << 10
	}
	a.Data32(uint32(op) | s.sf() | rn(n) | rd(d))
}

// Binary is an operation on two registers that has no immediate form.
type Binary uint32

// The two-operand operations. A shift uses the low 5 or 6 bits of its count, and a division by zero gives zero.
const (
	Udiv  Binary = 0x1ac00800
	Sdiv  Binary = 0x1ac00c00
	Lslv  Binary = 0x1ac02000
	Lsrv  Binary = 0x1ac02400
	Asrv  Binary = 0x1ac02800
	Rorv  Binary = 0x1ac02c00
	Mul   Binary = 0x1b007c00
	Smull Binary = 0x9b207c00 // two Words to a Dword
	Umull Binary = 0x9ba07c00
	Smulh Binary = 0x9b407c00 // the high half of the product of two Dwords
	Umulh Binary = 0x9bc07c00
)

// Binary computes d = n op m.
func (a *Assembler) Binary(op Binary, s Size, d, n, m Reg) {
	a.Data32(uint32(op) | s.sf() | rm(m) | rn(n) | rd(d))
}

// Madd computes d = addend + n*m.
func (a *Assembler) Madd(s Size, d, n, m, addend Reg) {
	a.Data32(0x1b000000 | s.sf() | rm(m) | ra(addend) | rn(n) | rd(d))
}

// Msub computes d = minuend - n*m.
func (a *Assembler) Msub(s Size, d, n, m, minuend Reg) {
	a.Data32(0x1b008000 | s.sf() | rm(m) | ra(minuend) | rn(n) | rd(d))
}

const (
	sbfm = 0x13000000
	ubfm = 0x53000000
	extr = 0x13800000
)

func (a *Assembler) bitfield(op uint32, s Size, d, n Reg, immr, imms uint8) {
	a.Data32(op | s.sf() | s.ftype() | uint32(immr)<<16 | uint32(imms)<<10 | rn(n) | rd(d))
}

// ShiftImm computes d = n shifted by a count that is less than the width.
func (a *Assembler) ShiftImm(op Shift, s Size, d, n Reg, count uint8) {
	top := s.Bits() - 1
	switch op {
	case LSL:
		a.bitfield(ubfm, s, d, n, -count&top, top-count)
	case LSR:
		a.bitfield(ubfm, s, d, n, count, top)
	case ASR:
		a.bitfield(sbfm, s, d, n, count, top)
	case ROR:
		a.bitfield(extr, s, d, n, uint8(n), count)
	}
}

// Ubfx zero-extends the width bits of n that start at bit low.
func (a *Assembler) Ubfx(s Size, d, n Reg, low, width uint8) {
	a.bitfield(ubfm, s, d, n, low, low+width-1)
}

// Sbfx sign-extends the width bits of n that start at bit low.
func (a *Assembler) Sbfx(s Size, d, n Reg, low, width uint8) {
	a.bitfield(sbfm, s, d, n, low, low+width-1)
}

// Select is a choice between two registers.
type Select uint32

// The selections. Csinc, Csinv and Csneg increment, invert or negate the second register.
const (
	Csel  Select = 0x1a800000
	Csinc Select = 0x1a800400
	Csinv Select = 0x5a800000
	Csneg Select = 0x5a800400
)

// Select sets d to n if c holds, and otherwise to what op makes of m.
func (a *Assembler) Select(op Select, s Size, d, n, m Reg, c Cond) {
	a.Data32(uint32(op) | s.sf() | rm(m) | uint32(c)<<12 | rn(n) | rd(d))
}

// Cset sets d to 1 if c holds and to 0 if not.
func (a *Assembler) Cset(d Reg, c Cond) { a.Select(Csinc, Word, d, ZR, ZR, c.Not()) }
