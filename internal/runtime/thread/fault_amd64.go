package thread

import "github.com/moka/moka/internal/runtime/layout"

// signalContext is the start of the kernel's ucontext.
type signalContext struct {
	_    [5]uint64
	regs [16]layout.Addr // R8 to R15, RDI, RSI, RBP, RBX, RDX, RAX, RCX, RSP
	pc   layout.Addr
}

// reg returns a register by its hardware number.
//
//go:nosplit
func (c *signalContext) reg(number byte) *layout.Addr {
	const places uint64 = 0x76543210_89afbced
	return &c.regs[places>>(4*number)&15]
}

//go:nosplit
func (c *signalContext) sp() layout.Addr { return *c.reg(4) }

//go:nosplit
func (c *signalContext) setSP(sp layout.Addr) { *c.reg(4) = sp }

//go:nosplit
func (c *signalContext) block() *layout.Thread { return c.reg(15).Thread() }

//go:nosplit
//go:norace
func (c *signalContext) saveRegisters(f *layout.Fault) {
	for i := range byte(16) {
		f.Regs[i] = *c.reg(i)
	}
}

// skipAccess moves past an instruction that reads or writes memory, and reports whether it knows how. A load
// into a general register gives zero, since the code may count on the range of what it loads.
//
//go:nosplit
//go:norace
//go:nocheckptr
func (c *signalContext) skipAccess() bool {
	at, wideImmediate := c.pc, layout.Addr(4)
	for b := *at.Uint8(); b == 0x66 || b == 0xf0 || b == 0xf2 || b == 0xf3; b = *at.Uint8() {
		at++
		if b == 0x66 {
			wideImmediate = 2
		}
	}
	var rex, opMap byte
	if *at.Uint8()&0xf0 == 0x40 {
		rex, at = *at.Uint8(), at+1
	}
	switch first, second := *at.Uint8(), *(at + 1).Uint8(); {
	case first == 0xc5: // the two forms of VEX, and EVEX
		opMap, at = 1, at+2
	case first == 0xc4:
		opMap, rex, at = second&31, ^second>>5, at+3
	case first == 0x62:
		opMap, at = second&7, at+4
	case first == 0x0f && second == 0x38:
		opMap, at = 2, at+2
	case first == 0x0f && second == 0x3a:
		opMap, at = 3, at+2
	case first == 0x0f:
		opMap, at = 1, at+1
	case first == 0xa4 || first == 0xa5 || first == 0xaa || first == 0xab: // movs and stos
		c.pc = at + 1
		return true
	}
	op, modRM := uint(opMap)<<8|uint(*at.Uint8()), *(at + 1).Uint8()
	mod, reg, base := modRM>>6, modRM>>3&7, modRM&7
	at += 2
	if base == 4 {
		base, at = *at.Uint8()&7, at+1
	}
	switch {
	case mod == 3 || op == 0xff && reg >= 2: // no access, or a jump
		return false
	case mod == 1:
		at++
	case mod == 2 || base == 5:
		at += 4
	}
	switch {
	case op == 0x69 || op == 0x81 || op == 0xc7 || op == 0xf7 && reg == 0:
		at += wideImmediate
	case op == 0x6b || op == 0x80 || op == 0x83 || op == 0xc0 || op == 0xc1 || op == 0xc6 || op == 0xf6 && reg == 0,
		opMap == 3, op >= 0x170 && op <= 0x173, op == 0x1ba, op == 0x1c2, op == 0x1c4, op == 0x1c6:
		at++
	}
	switch op {
	case 0x8b, 0x63, 0x1b6, 0x1b7, 0x1be, 0x1bf, 0x2f0, 0x69, 0x6b, 0x1b8, 0x1bc, 0x1bd, 0x2f7, 0x3f0:
		*c.reg(rex&4<<1 | reg) = 0
	}
	c.pc = at
	return true
}
