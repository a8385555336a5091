package thread

import "github.com/moka/moka/internal/runtime/layout"

// Everything here runs in the signal handler, and obeys the rules in fault.go.

// signalContext is the start of the kernel's ucontext.
type signalContext struct {
	_    [5]uint64
	regs [generalRegisters]layout.Addr // R8 to R15, RDI, RSI, RBP, RBX, RDX, RAX, RCX, RSP
	pc   layout.Addr
}

// A register is the hardware number of a general register.
type register byte

const (
	rsp              register = 4
	threadRegister   register = 15
	generalRegisters          = 16
)

// reg returns the saved value of a register.
//
//go:nosplit
//go:norace
func (c *signalContext) reg(r register) *layout.Addr {
	// Hex digit r, counted from the right, is r's index in regs. For example RAX, number 0, is at index 0xd.
	const indexes uint64 = 0x76543210_89afbced
	return &c.regs[indexes>>(4*r)&0xf]
}

//go:nosplit
//go:norace
func (c *signalContext) sp() layout.Addr { return *c.reg(rsp) }

//go:nosplit
//go:norace
func (c *signalContext) setSP(sp layout.Addr) { *c.reg(rsp) = sp }

//go:nosplit
//go:norace
func (c *signalContext) block() *layout.Thread { return c.reg(threadRegister).Thread() }

// setFixed puts back the register that the way to Go needs, and C may have changed.
//
//go:nosplit
//go:norace
func (c *signalContext) setFixed(b *layout.Thread) { *c.reg(threadRegister) = layout.AddrOf(b) }

//go:nosplit
//go:norace
func (c *signalContext) saveRegisters(f *layout.Fault) {
	for r := range register(generalRegisters) {
		f.Regs[r] = *c.reg(r)
	}
}

// skipAccess moves past an instruction that reads or writes memory, and reports whether it knows how. A load
// into a general register gives zero, since the code may count on the range of what it loads.
//
//go:nosplit
//go:norace
func (c *signalContext) skipAccess() bool {
	d := decoder{next: c.pc}
	if !d.decodeAccess() {
		return false
	}
	if d.opcode.loadsRegister() {
		*c.reg(d.registerOperand()) = 0
	}
	c.pc = d.next
	return true
}
