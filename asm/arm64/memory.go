package arm64

// Mem is an address.
type Mem struct {
	disp   int32
	base   Reg
	index  Reg
	extend Extend
	mode   addressMode
}

type addressMode uint8

const (
	displaced addressMode = iota
	indexed
	scaled
	preIndexed
	postIndexed
)

// At is the address base + disp. See FitsDisp.
func At(base Reg, disp int32) Mem { return Mem{base: base, disp: disp} }

// Indexed is the address base + index, which is widened by UXTW, SXTW or UXTX.
func Indexed(base, index Reg, e Extend) Mem {
	return Mem{base: base, index: index, extend: e, mode: indexed}
}

// Scaled is as Indexed, with the index multiplied by the size of the access.
func Scaled(base, index Reg, e Extend) Mem {
	return Mem{base: base, index: index, extend: e, mode: scaled}
}

// PreIndexed is the address base + disp, which is also written to base.
func PreIndexed(base Reg, disp int32) Mem { return Mem{base: base, disp: disp, mode: preIndexed} }

// PostIndexed is the address base, to which disp is added afterwards.
func PostIndexed(base Reg, disp int32) Mem { return Mem{base: base, disp: disp, mode: postIndexed} }

// FitsDisp reports whether an access of size s can add disp to its base.
func FitsDisp(s Size, disp int32) bool { return fitsScaled(s, disp) || fitsSigned(disp, 9) }

func fitsScaled(s Size, disp int32) bool { return disp&^(0xfff<<s) == 0 }

// FitsPair reports whether an access of two registers of size s can add disp to its base.
func FitsPair(s Size, disp int32) bool { return disp&(1<<s-1) == 0 && fitsSigned(disp>>s, 7) }

// The opc and V fields of a single access.
const (
	store        = 0
	load         = 1 << 22
	loadSigned64 = 2 << 22
	loadSigned32 = 3 << 22
	vector       = 1 << 26
)

func (a *Assembler) access(op uint32, s Size, t uint32, m Mem) {
	word := 0x38000000 | op | uint32(s&3)<<30 | uint32(s>>2)<<23 | rn(m.base) | t
	imm9 := uint32(m.disp) & 0x1ff << 12
	switch {
	case m.mode == indexed:
		word |= 0x00200800 | rm(m.index) | uint32(m.extend)<<13
	case m.mode == scaled:
		word |= 0x00201800 | rm(m.index) | uint32(m.extend)<<13
	case m.mode == displaced && fitsScaled(s, m.disp):
		word |= 1<<24 | uint32(m.disp)>>s<<10
	case !fitsSigned(m.disp, 9):
		unencodable("the displacement", m.disp)
	case m.mode == preIndexed:
		word |= imm9 | 3<<10
	case m.mode == postIndexed:
		word |= imm9 | 1<<10
	default:
		word |= imm9
	}
	a.Data32(word)
}

// Load loads s and zero-extends it to all of t.
func (a *Assembler) Load(s Size, t Reg, m Mem) { a.access(load, s, rd(t), m) }

// LoadSigned loads the size from and sign-extends it to the size to.
func (a *Assembler) LoadSigned(to Size, t Reg, from Size, m Mem) {
	if to == Dword {
		a.access(loadSigned64, from, rd(t), m)
	} else {
		a.access(loadSigned32, from, rd(t), m)
	}
}

// Store stores the low s of t.
func (a *Assembler) Store(s Size, t Reg, m Mem) { a.access(store, s, rd(t), m) }

// LoadV loads the low s of a vector register and clears the rest.
func (a *Assembler) LoadV(s Size, t VReg, m Mem) { a.access(vector|load, s, rd(t), m) }

// StoreV stores the low s of a vector register.
func (a *Assembler) StoreV(s Size, t VReg, m Mem) { a.access(vector|store, s, rd(t), m) }

// PrefetchW fetches the cache line of m for writing.
func (a *Assembler) PrefetchW(m Mem) {
	const pstl1keep = 0x10
	a.access(loadSigned64, Dword, pstl1keep, m)
}

// LoadLiteral loads the Dword at l.
func (a *Assembler) LoadLiteral(t Reg, l Label) { a.relative(0x58000000|rd(t), field19, l) }

// LoadLiteralV loads the Word, Dword or Qword at l into a vector register.
func (a *Assembler) LoadLiteralV(s Size, t VReg, l Label) {
	a.relative(0x1c000000|uint32(s-Word)<<30|rd(t), field19, l)
}

func (a *Assembler) pair(op uint32, s Size, m Mem) {
	mode := uint32(2)
	switch m.mode {
	case preIndexed:
		mode = 3
	case postIndexed:
		mode = 1
	}
	if m.mode == indexed || m.mode == scaled || !FitsPair(s, m.disp) {
		unencodable("the address of a pair", m)
	}
	a.Data32(0x28000000 | op | mode<<23 | uint32(m.disp>>s)&0x7f<<15 | rn(m.base))
}

// LoadPair loads two adjacent Words or Dwords.
func (a *Assembler) LoadPair(s Size, t1, t2 Reg, m Mem) { a.pair(load|s.sf()|ra(t2)|rd(t1), s, m) }

// StorePair stores two adjacent Words or Dwords.
func (a *Assembler) StorePair(s Size, t1, t2 Reg, m Mem) { a.pair(store|s.sf()|ra(t2)|rd(t1), s, m) }

// LoadPairV loads two adjacent Words, Dwords or Qwords into vector registers.
func (a *Assembler) LoadPairV(s Size, t1, t2 VReg, m Mem) {
	a.pair(vector|load|uint32(s-Word)<<30|ra(t2)|rd(t1), s, m)
}

// StorePairV stores two adjacent Words, Dwords or Qwords from vector registers.
func (a *Assembler) StorePairV(s Size, t1, t2 VReg, m Mem) {
	a.pair(vector|store|uint32(s-Word)<<30|ra(t2)|rd(t1), s, m)
}

// Ordered is an access of one register that acquires or releases. Its address is a bare register.
type Ordered uint32

// The ordered accesses. Ldaxr also starts an exclusive access.
const (
	Ldar  Ordered = 0x08dffc00
	Stlr  Ordered = 0x089ffc00
	Ldaxr Ordered = 0x085ffc00
)

// Ordered loads or stores t at the address in base.
func (a *Assembler) Ordered(op Ordered, s Size, t, base Reg) {
	a.Data32(uint32(op) | uint32(s)<<30 | rn(base) | rd(t))
}

// Atomic is an instruction that both reads and writes memory. Its address is a bare register.
type Atomic uint32

// The atomic instructions, with what they do to their registers s and t. All but Stlxr need
// the large system extensions, and both acquire and release.
const (
	Stlxr   Atomic = 0x0800fc00 // stores t and sets s to 0, or sets s to 1 if exclusivity was lost
	Casal   Atomic = 0x08e0fc00 // stores t if memory equals s; s gets the old value
	Ldaddal Atomic = 0x38e00000 // adds s; t gets the old value
	Swpal   Atomic = 0x38e08000 // stores s; t gets the old value
)

// Atomic applies op to the address in base.
func (a *Assembler) Atomic(op Atomic, size Size, s, t, base Reg) {
	a.Data32(uint32(op) | uint32(size)<<30 | rm(s) | rn(base) | rd(t))
}
