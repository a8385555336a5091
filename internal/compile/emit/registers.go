package emit

import (
	"math/bits"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/layout"
)

// Reg is a machine register.
type Reg = jit.Reg

// NoReg is no register.
const NoReg Reg = 0xff

// The result registers. The float arguments are in the registers from FloatResult on.
const (
	IntResult   = Reg(layout.ResultReg)
	FloatResult = jit.FirstFloatReg + layout.ResultReg
)

// ResultReg returns the register in which a value of type t is returned.
func ResultReg(t Type) Reg {
	if t.IsFloat() {
		return FloatResult
	}
	return IntResult
}

// RegSet is a set of registers: bit r stands for register r.
type RegSet uint64

// Has reports whether r is in the set. NoReg never is.
func (s RegSet) Has(r Reg) bool { return s&(1<<r) != 0 }

// First returns the lowest register of a set that is not empty.
func (s RegSet) First() Reg { return Reg(bits.TrailingZeros64(uint64(s))) }

// Len returns the number of registers in the set.
func (s RegSet) Len() int { return bits.OnesCount64(uint64(s)) }

// All yields the registers in ascending order.
func (s RegSet) All(yield func(Reg) bool) {
	for ; s != 0 && yield(s.First()); s &= s - 1 {
	}
}

// Registers says what an instruction set's registers are for.
type Registers struct {
	SP, Base, Thread, G Reg
	Cards               Addr // the card table
	Globals             Addr // layout.Globals
	// Where there are registers to spare, these hold the address of the trap stub and the number one.
	// Otherwise they are NoReg.
	TrapStub, One Reg
	// Spare is a scratch register that additions and comparisons of registers keep, or NoReg.
	Spare Reg
	// A Machine changes Scratch and FloatScratch only for work that no one instruction does. They
	// survive Lea, a move or a branch with at most one operand in memory and no constant past 32 bits,
	// and addition, subtraction, logic and constant shifts under the same terms, unless y is dst.
	// Every fast path changes them.
	Scratch, FloatScratch Reg

	IntArgs [layout.IntArgRegs]Reg
	Method  Reg // the callee's method block, at a call
	// CallTemps hold nothing at a call, so dispatch and stubs may use them.
	CallTemps [4]Reg

	Ints, Floats RegSet // what a compiler may allocate, which includes IntArgs, Method and CallTemps
}

// Arguments hands out the places of a call's arguments, in order.
type Arguments struct {
	regs                  *Registers
	ints, floats, spilled int
}

// Arguments starts at the first argument.
func (r *Registers) Arguments() Arguments { return Arguments{regs: r} }

// Next returns the register or the memory of the next argument, which has type t.
func (a *Arguments) Next(t Type) Operand {
	switch {
	case t.IsFloat() && a.floats < layout.FloatArgRegs:
		a.floats++
		return R(FloatResult + Reg(a.floats-1))
	case !t.IsFloat() && a.ints < layout.IntArgRegs:
		a.ints++
		return R(a.regs.IntArgs[a.ints-1])
	}
	a.spilled++
	return Mem(a.regs.Spill(a.spilled - 1))
}

// TypeOf returns the machine type that holds a field or an element of kind k.
func TypeOf(k layout.Kind) Type {
	switch k {
	case layout.Boolean:
		return U8
	case layout.Byte:
		return I8
	case layout.Char:
		return U16
	case layout.Short:
		return I16
	case layout.Long:
		return I64
	case layout.Float:
		return F32
	case layout.Double:
		return F64
	}
	return I32
}
