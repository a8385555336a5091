package arm64

// How far the conditional branches reach, in bytes, either way.
const (
	BranchReach  = 1 << 20 // BCond, Cbz and Cbnz; also Adr and LoadLiteral
	TestBitReach = 1 << 15 // Tbz and Tbnz
)

// B jumps to l.
func (a *Assembler) B(l Label) { a.relative(0x14000000, field26, l) }

// BL calls l, with the return address in LR.
func (a *Assembler) BL(l Label) { a.relative(0x94000000, field26, l) }

// BCond jumps to l if c holds.
func (a *Assembler) BCond(c Cond, l Label) { a.relative(0x54000000|uint32(c), field19, l) }

// Cbz jumps to l if r is zero.
func (a *Assembler) Cbz(s Size, r Reg, l Label) { a.relative(0x34000000|s.sf()|rd(r), field19, l) }

// Cbnz jumps to l unless r is zero.
func (a *Assembler) Cbnz(s Size, r Reg, l Label) { a.relative(0x35000000|s.sf()|rd(r), field19, l) }

// Tbz jumps to l if a bit of r is clear.
func (a *Assembler) Tbz(r Reg, bit uint8, l Label) { a.testBit(0x36000000, r, bit, l) }

// Tbnz jumps to l if a bit of r is set.
func (a *Assembler) Tbnz(r Reg, bit uint8, l Label) { a.testBit(0x37000000, r, bit, l) }

func (a *Assembler) testBit(op uint32, r Reg, bit uint8, l Label) {
	a.relative(op|uint32(bit>>5)<<31|uint32(bit&31)<<19|rd(r), field14, l)
}

// Br jumps to the address in r.
func (a *Assembler) Br(r Reg) { a.Data32(0xd61f0000 | rn(r)) }

// Blr calls the address in r, with the return address in LR.
func (a *Assembler) Blr(r Reg) { a.Data32(0xd63f0000 | rn(r)) }

// Adr sets d to the address of l.
func (a *Assembler) Adr(d Reg, l Label) { a.relative(0x10000000|rd(d), fieldADR, l) }

// Plain is an instruction with no operands.
type Plain uint32

// The instructions with no operands. The barriers cover the inner shareable domain.
const (
	Nop      Plain = 0xd503201f
	Yield    Plain = 0xd503203f
	Ret      Plain = 0xd65f03c0
	Brk      Plain = 0xd4200000
	Isb      Plain = 0xd5033fdf
	DmbIsh   Plain = 0xd5033bbf // orders every access before with every access after
	DmbIshld Plain = 0xd50339bf // orders loads before with every access after
	DmbIshst Plain = 0xd5033abf // orders stores before with stores after
)

// Plain emits p.
func (a *Assembler) Plain(p Plain) { a.Data32(uint32(p)) }
