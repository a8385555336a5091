// Package cstub generates the machine code between Java and C, for both architectures:
//
//	Java to C   a stub for each shape of native method (jni.go) and of downcall (downcall.go), built on call.go
//	C to Go     the entries behind JNI's tables and behind upcalls (entries.go)
//	C alone     the commonest functions of JNI, which need no Go (fast.go); what libjvm.so exports (exports.go)
//
// C runs on a stack of its own, so the Java stack holds only a native method's frame meanwhile.
// Package thread has the protocol with Go's scheduler.
package cstub

import (
	x86 "github.com/moka/moka/asm/amd64"
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/layout"
)

// A Convention is the C calling convention of an architecture. Its registers are in the order of a layout.CFrame.
// It preserves all of the registers that Java's code fixes.
type Convention struct {
	IntArgs    []emit.Reg
	IntResults [2]emit.Reg
	// IndirectResult takes the address of a result in memory, where that is not the first argument.
	IndirectResult emit.Reg

	preserved []emit.Reg
	temps     [3]emit.Reg // are not preserved, and hold none of the first five arguments
	kept      [3]emit.Reg // are preserved, and are not fixed; the first two hold no argument of Java's
}

// FloatArgs is the number of floating-point arguments that have a register. They start at emit.FloatResult.
const FloatArgs = len(layout.CFrame{}.Floats)

// ConventionOf returns the convention of Linux on an architecture.
func ConventionOf(arch jit.Arch) Convention {
	if arch == jit.ARM64 {
		const d = jit.FirstFloatReg
		return Convention{
			IntArgs:        []emit.Reg{0, 1, 2, 3, 4, 5, 6, 7},
			IntResults:     [...]emit.Reg{0, 1},
			IndirectResult: 8,
			preserved: []emit.Reg{
				19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29,
				d + 8, d + 9, d + 10, d + 11, d + 12, d + 13, d + 14, d + 15,
			},
			temps: [...]emit.Reg{9, 10, 11},
			kept:  [...]emit.Reg{19, 20, 21},
		}
	}
	return Convention{
		IntArgs:        amd64Regs(x86.RDI, x86.RSI, x86.RDX, x86.RCX, x86.R8, x86.R9),
		IntResults:     [2]emit.Reg(amd64Regs(x86.RAX, x86.RDX)),
		IndirectResult: emit.NoReg,
		preserved:      amd64Regs(x86.RBX, x86.RBP, x86.R12, x86.R13, x86.R14, x86.R15),
		temps:          [3]emit.Reg(amd64Regs(x86.RAX, x86.R10, x86.R9)),
		kept:           [3]emit.Reg(amd64Regs(x86.RBP, x86.R13, x86.RBX)),
	}
}

func amd64Regs(regs ...x86.Reg) (converted []emit.Reg) {
	for _, r := range regs {
		converted = append(converted, emit.Reg(r))
	}
	return converted
}

// A Place is where C has an argument or a result.
type Place struct {
	Reg    emit.Reg // or NoReg
	Offset int32    // from the stack pointer, if it has no register
}

// places hands out the places of a function's scalar arguments, in order.
type places struct {
	ints   []emit.Reg
	floats int
	stack  int32
}

func (p *places) next(k layout.Kind) Place {
	switch {
	case k.IsFloat() && p.floats < FloatArgs:
		p.floats++
		return Place{Reg: emit.FloatResult + emit.Reg(p.floats-1)}
	case !k.IsFloat() && len(p.ints) > 0:
		r := p.ints[0]
		p.ints = p.ints[1:]
		return Place{Reg: r}
	}
	p.stack += layout.SlotSize
	return Place{Reg: emit.NoReg, Offset: p.stack - layout.SlotSize}
}

// A generator is an emitter that knows the C convention.
type generator struct {
	*emit.Emitter
	c Convention
}

func newGenerator(target jit.Target) (generator, error) {
	e, err := emit.New(target)
	return generator{e, ConventionOf(target.Arch)}, err
}

// at returns the memory at an offset from the address in a register.
func at(base emit.Reg, offset int32) emit.Operand { return emit.Mem(emit.At(base, offset)) }

func (g generator) load(dst emit.Reg, src emit.Operand)  { g.Move(emit.I64, emit.R(dst), src) }
func (g generator) store(dst emit.Operand, src emit.Reg) { g.Move(emit.I64, dst, emit.R(src)) }

func isNull(address emit.Operand) emit.Test {
	return emit.If(emit.I64, address, emit.Equal, emit.Imm(0))
}

// leaveJava is thread.Leave, for the thread whose block is in a register.
func (g generator) leaveJava(thread emit.Reg) {
	g.Store(emit.I32, emit.At(thread, threadState), emit.Imm(layout.StateOutside), emit.Ordered)
}

// enterJava is thread.TryEnter.
func (g generator) enterJava(thread, temp emit.Reg, alerted emit.Label) {
	g.Move(emit.I32, emit.R(temp), emit.Imm(layout.StateJava))
	g.Store(emit.I32, emit.At(thread, threadState), emit.R(temp), emit.Volatile)
	g.Load(emit.I32, temp, emit.At(thread, threadAlerted), emit.Volatile)
	g.Branch(emit.IsZero(emit.R(temp)).Not(), alerted)
}
