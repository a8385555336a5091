package thread

import "github.com/moka/moka/internal/runtime/layout"

// signalContext is the start of the kernel's ucontext.
type signalContext struct {
	_    [23]uint64
	regs [32]layout.Addr // the last is the stack pointer
	pc   layout.Addr
}

//go:nosplit
func (c *signalContext) sp() layout.Addr { return c.regs[31] }

//go:nosplit
func (c *signalContext) setSP(sp layout.Addr) { c.regs[31] = sp }

//go:nosplit
func (c *signalContext) block() *layout.Thread { return c.regs[26].Thread() }

//go:nosplit
//go:norace
func (c *signalContext) saveRegisters(f *layout.Fault) {
	for i := range c.regs {
		f.Regs[i] = c.regs[i]
	}
}

//go:nosplit
func (c *signalContext) zero(number uint32) {
	if number&31 != 31 {
		c.regs[number&31] = 0
	}
}

// skipAccess moves past an instruction that reads or writes memory, and reports whether it knows how. A load
// into a general register gives zero, since the code may count on the range of what it loads.
//
//go:nosplit
//go:norace
//go:nocheckptr
func (c *signalContext) skipAccess() bool {
	in := *c.pc.Uint32()
	general, loads, base := in>>26&1 == 0, in>>22&1 != 0, &c.regs[in>>5&31]
	switch {
	case in&0x3f000000 == 0x08000000: // exclusive, ordered, or compare and swap
		if isSwap := in>>23&1 != 0 && in>>21&1 != 0; loads && !isSwap {
			c.zero(in)
		} else if in>>23&1 == 0 {
			c.zero(in >> 16) // a store that fails would be tried again for ever
		}
	case in&0x3a000000 == 0x28000000: // a pair
		if in>>23&1 != 0 {
			scale := 2 + in>>31
			if !general {
				scale = 2 + in>>30
			}
			*base += layout.Addr(int32(in<<10) >> 25 << scale)
		}
		if general && loads {
			c.zero(in)
			c.zero(in >> 10)
		}
	case in&0x3a000000 == 0x38000000: // one register
		if in&0x01200400 == 0x400 { // with write-back
			*base += layout.Addr(int32(in<<11) >> 23)
		}
		if isAtomic := in&0x01200c00 == 0x200000; general && (in>>22&3 != 0 || isAtomic) {
			c.zero(in)
		}
	case in&0xbe800000 != 0x0c000000: // vector structures, with no write-back
		return false
	}
	c.pc += 4
	return true
}
