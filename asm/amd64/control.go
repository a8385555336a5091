package amd64

// Jmp jumps to l.
func (a *Assembler) Jmp(l Label) {
	if a.inShortReach(l) {
		a.JmpShort(l)
		return
	}
	a.code = append(a.code, 0xe9)
	a.relative(l, 0)
}

// Jcc jumps to l if c holds.
func (a *Assembler) Jcc(c Cond, l Label) {
	if a.inShortReach(l) {
		a.JccShort(c, l)
		return
	}
	a.code = append(a.code, 0x0f, 0x80|byte(c))
	a.relative(l, 0)
}

// JmpShort is Jmp in two bytes. Finish fails if l is more than 127 bytes away.
func (a *Assembler) JmpShort(l Label) { a.shortJump(0xeb, l) }

// JccShort is Jcc in two bytes. Finish fails if l is more than 127 bytes away.
func (a *Assembler) JccShort(c Cond, l Label) { a.shortJump(0x70|byte(c), l) }

func (a *Assembler) inShortReach(l Label) bool {
	target, bound := a.Offset(l)
	return bound && fitsInt8(int32(target-len(a.code)-2))
}

func (a *Assembler) shortJump(op byte, l Label) {
	a.code = append(a.code, op, 0)
	end := int32(len(a.code))
	a.fixups = append(a.fixups, fixup{at: end - 1, from: end, label: l, short: true})
}

// JmpTo jumps to the address that target holds.
func (a *Assembler) JmpTo(target RM) { a.encode(0xff, 4, target, 0) }

// Call calls l.
func (a *Assembler) Call(l Label) {
	a.code = append(a.code, 0xe8)
	a.relative(l, 0)
}

// CallTo calls the address that target holds.
func (a *Assembler) CallTo(target RM) { a.encode(0xff, 2, target, 0) }

// Plain is an instruction with no explicit operands.
type Plain string

// The instructions with no explicit operands.
const (
	Ret        Plain = "\xc3"
	Int3       Plain = "\xcc"
	UD2        Plain = "\x0f\x0b"
	Pause      Plain = "\xf3\x90"
	MFence     Plain = "\x0f\xae\xf0"
	RepMovsb   Plain = "\xf3\xa4"
	RepStosb   Plain = "\xf3\xaa"
	VZeroUpper Plain = "\xc5\xf8\x77"
)

// Plain emits p.
func (a *Assembler) Plain(p Plain) { a.code = append(a.code, p...) }
