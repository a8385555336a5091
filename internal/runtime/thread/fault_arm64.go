package thread

import "github.com/moka/moka/internal/runtime/layout"

// Everything here runs in the signal handler, and obeys the rules in fault.go.

const (
	threadRegister = 26
	gRegister      = 28
	// Register number 31 is the stack pointer as the base of an address, and otherwise the zero register.
	stackPointer = 31
	zeroRegister = 31
)

// signalContext is the start of the kernel's ucontext.
type signalContext struct {
	_    [23]uint64
	regs [32]layout.Addr // the last is the stack pointer
	pc   layout.Addr
}

//go:nosplit
//go:norace
func (c *signalContext) sp() layout.Addr { return c.regs[stackPointer] }

//go:nosplit
//go:norace
func (c *signalContext) setSP(sp layout.Addr) { c.regs[stackPointer] = sp }

//go:nosplit
//go:norace
func (c *signalContext) block() *layout.Thread { return c.regs[threadRegister].Thread() }

// setFixed puts back the registers that the way to Go needs, and C may have changed.
//
//go:nosplit
//go:norace
func (c *signalContext) setFixed(b *layout.Thread) {
	c.regs[threadRegister], c.regs[gRegister] = layout.AddrOf(b), b.G
}

//go:nosplit
//go:norace
func (c *signalContext) saveRegisters(f *layout.Fault) {
	for i := range c.regs {
		f.Regs[i] = c.regs[i]
	}
}

//go:nosplit
//go:norace
func (c *signalContext) zero(register uint32) {
	if register != zeroRegister {
		c.regs[register] = 0
	}
}

// An instruction is one from the group of loads and stores. Its fields have the architecture manual's names.
type instruction uint32

// The classes of loads and stores. An instruction is in one if the bits of the mask have the value.
const (
	exclusiveMask, exclusiveValue = 0x3f000000, 0x08000000 // also ordered accesses, and compare and swap
	pairMask, pairValue           = 0x3a000000, 0x28000000
	singleMask, singleValue       = 0x3a000000, 0x38000000
	structureMask, structureValue = 0xbe800000, 0x0c000000 // of vectors, with no write-back

	// These are within the class of single registers.
	writeBackMask, writeBackValue = 0x01200400, 0x00000400
	atomicMask, atomicValue       = 0x01200c00, 0x00200000
)

// The one-bit fields.
const (
	bitVector        instruction = 1 << 26 // V: the data is not in general registers
	bitLoad          instruction = 1 << 22 // L
	bitSignedLoad    instruction = 1 << 23 // of a single register
	bitPairWriteBack instruction = 1 << 23
	bitNotExclusive  instruction = 1 << 23 // o2
	bitSwap          instruction = 1 << 21 // o1, with o2
)

//go:nosplit
//go:norace
func (in instruction) has(bits instruction) bool { return in&bits == bits }

//go:nosplit
//go:norace
func (in instruction) register(lowestBit int) uint32 { return uint32(in) >> lowestBit & 31 }

// The lowest bits of the register fields.
const (
	fieldRt  = 0  // the data
	fieldRn  = 5  // the base
	fieldRt2 = 10 // the second of a pair
	fieldRs  = 16 // the status of an exclusive store
)

// signed returns a field as a signed number.
//
//go:nosplit
//go:norace
func (in instruction) signed(lowestBit, width int) int32 {
	return int32(in<<(32-lowestBit-width)) >> (32 - width)
}

// skipAccess moves past an instruction that reads or writes memory, and reports whether it knows how. A load
// into a general register gives zero, since the code may count on the range of what it loads.
//
//go:nosplit
//go:norace
//go:nocheckptr
func (c *signalContext) skipAccess() bool {
	switch in := instruction(*c.pc.Uint32()); {
	case in&exclusiveMask == exclusiveValue:
		c.skipExclusive(in)
	case in&pairMask == pairValue:
		c.skipPair(in)
	case in&singleMask == singleValue:
		c.skipSingle(in)
	case in&structureMask != structureValue:
		return false
	}
	c.pc += 4
	return true
}

//go:nosplit
//go:norace
func (c *signalContext) skipExclusive(in instruction) {
	switch {
	case in.has(bitLoad) && !in.has(bitNotExclusive|bitSwap):
		c.zero(in.register(fieldRt))
	case !in.has(bitNotExclusive):
		c.zero(in.register(fieldRs)) // a store that fails would be tried again for ever
	}
}

//go:nosplit
//go:norace
func (c *signalContext) skipPair(in instruction) {
	if in.has(bitPairWriteBack) {
		opc := in >> 30
		scale := 2 + opc>>1
		if in.has(bitVector) {
			scale = 2 + opc
		}
		imm7 := in.signed(15, 7)
		c.regs[in.register(fieldRn)] += layout.Addr(imm7 << scale)
	}
	if in.has(bitLoad) && !in.has(bitVector) {
		c.zero(in.register(fieldRt))
		c.zero(in.register(fieldRt2))
	}
}

//go:nosplit
//go:norace
func (c *signalContext) skipSingle(in instruction) {
	if in&writeBackMask == writeBackValue {
		imm9 := in.signed(12, 9)
		c.regs[in.register(fieldRn)] += layout.Addr(imm9)
	}
	loads := in.has(bitLoad) || in.has(bitSignedLoad) || in&atomicMask == atomicValue
	if loads && !in.has(bitVector) {
		c.zero(in.register(fieldRt))
	}
}
