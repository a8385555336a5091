package emit

import (
	x86 "github.com/moka/moka/asm/amd64"
	"github.com/moka/moka/internal/runtime/layout"
)

// amd64 is the Machine for x86-64. It uses v2 (SSSE3, SSE4, POPCNT) and v3 (AVX2, BMI2, LZCNT, FMA) when it may.
// Only the scalar operations do without them; the callers of the vector operations test the target.
//
// Its scratch registers are R11 and X15. Where an instruction has fixed registers, their values
// wait below the stack pointer, which is safe because signals run on a stack of their own.
type amd64 struct {
	asm  x86.Assembler
	v2   bool
	v3   bool
	pool pool
	rare []func() // emit the paths that few values take, after all the rest
}

const (
	amd64Scratch      = Reg(x86.R11)
	amd64FloatScratch = Reg(32 + 15)
)

// amd64Registers leaves out RSP, the scratch registers and those that the transition fixes.
var amd64Registers = Registers{
	SP:           Reg(x86.RSP),
	Base:         Reg(x86.R12),
	G:            Reg(x86.R14),
	Thread:       Reg(x86.R15),
	Cards:        At(Reg(x86.R12), layout.CardsStart),
	Globals:      At(Reg(x86.R12), layout.GlobalsStart),
	TrapStub:     NoReg,
	One:          NoReg,
	Spare:        NoReg,
	Scratch:      amd64Scratch,
	FloatScratch: amd64FloatScratch,
	IntArgs:      [...]Reg{rax, Reg(x86.RBX), rcx, rdx, Reg(x86.RSI), Reg(x86.RDI)},
	Method:       Reg(x86.R10),
	CallTemps:    [...]Reg{Reg(x86.R8), Reg(x86.R9), Reg(x86.RBP), Reg(x86.R13)},
	Ints:         (1<<16 - 1) &^ (1<<x86.RSP | 1<<x86.R11 | 1<<x86.R12 | 1<<x86.R14 | 1<<x86.R15),
	Floats:       (1<<15 - 1) << FloatResult,
}

func gpr(r Reg) x86.Reg  { return x86.Reg(r) }
func xmm(r Reg) x86.XReg { return x86.XReg(r & 15) }

func sizeOf(t Type) x86.Size { return x86.Size(t.Size()) }

func fitsInt32(v int64) bool { return v == int64(int32(v)) }

func memory(a Addr) x86.RM {
	base, index := gpr(a.Base), gpr(a.Index)
	if a.Base == NoReg {
		base = x86.NoReg
	}
	if a.Index == NoReg {
		return x86.At(base, a.Disp)
	}
	return x86.Indexed(base, index, a.Shift, a.Disp)
}

func direct(r Reg) x86.RM { return x86.R(x86.Reg(r & 15)) }

// rm returns o, of type t, as an r/m operand. A constant goes in the pool after the code.
func (m *amd64) rm(t Type, o Operand) x86.RM {
	switch {
	case o.IsReg():
		return direct(o.Reg())
	case o.IsMem():
		return memory(o.Addr())
	}
	return x86.AtLabel(x86.Label(m.pool.constant(m, o.signed(t))))
}

// immediate returns o if it is a constant that an instruction on t can hold.
func immediate(t Type, o Operand) (int32, bool) {
	v := o.signed(t)
	return int32(v), o.IsImm() && fitsInt32(v)
}

func (m *amd64) Reset() {
	m.asm.Reset()
	m.pool.reset()
	m.rare = m.rare[:0]
}

func (m *amd64) Finish() ([]byte, error) {
	for _, emit := range m.rare {
		emit()
	}
	return finish(&m.asm, &m.pool)
}

// rarelyIf runs the code of emit, out of line, if c holds. That goes on at the returned label, which the caller binds.
func (m *amd64) rarelyIf(c x86.Cond, emit func(done x86.Label)) x86.Label {
	start, done := m.asm.NewLabel(), m.asm.NewLabel()
	m.asm.Jcc(c, start)
	m.rare = append(m.rare, func() {
		m.asm.Bind(start)
		emit(done)
		m.asm.Jmp(done)
	})
	return done
}

func (m *amd64) Offset() int     { return m.asm.Len() }
func (m *amd64) Align(n int)     { m.asm.Align(n) }
func (m *amd64) NewLabel() Label { return Label(m.asm.NewLabel()) }
func (m *amd64) Bind(l Label)    { m.asm.Bind(x86.Label(l)) }
func (m *amd64) Jump(l Label)    { m.asm.Jmp(x86.Label(l)) }
func (m *amd64) Call(l Label)    { m.asm.Call(x86.Label(l)) }
func (m *amd64) Return()         { m.asm.Plain(x86.Ret) }
func (m *amd64) Unreachable()    { m.asm.Plain(x86.Int3) }
func (m *amd64) SpinHint()       { m.asm.Plain(x86.Pause) }

func (m *amd64) JumpTo(target Operand) { m.asm.JmpTo(m.rm(I64, target)) }
func (m *amd64) CallTo(target Operand) { m.asm.CallTo(m.rm(I64, target)) }

func (m *amd64) LabelOffset(l Label) int {
	offset, _ := m.asm.Offset(x86.Label(l))
	return offset
}

func (m *amd64) LabelAddress(dst Reg, l Label) {
	m.asm.Lea(x86.Qword, gpr(dst), x86.AtLabel(x86.Label(l)))
}

func (m *amd64) EnterFrame(size int32) { m.adjustStack(x86.Sub, size) }
func (m *amd64) LeaveFrame(size int32) { m.adjustStack(x86.Add, size) }

func (m *amd64) adjustStack(op x86.ALU, size int32) {
	m.asm.OpImm(op, x86.Qword, x86.R(x86.RSP), size-8) // the call has pushed the return address
}

func (m *amd64) LandingPad(l Label) { m.asm.NopWithDistance(x86.Label(l)) }

// ReturnToPad ends in a return, which is mispredicted but leaves the predictor right for the next.
func (m *amd64) ReturnToPad() {
	returnAddress := x86.At(x86.RSP, 0)
	m.asm.Mov(x86.Qword, x86.R11, returnAddress)
	m.asm.MovSX(x86.Qword, x86.R11, x86.Dword, x86.At(x86.R11, x86.NopDistanceOffset))
	m.asm.OpTo(x86.Add, x86.Qword, returnAddress, x86.R11)
	m.Return()
}

func (m *amd64) JumpTable(index Reg, targets []Label) {
	m.asm.Lea(x86.Qword, x86.R11, x86.AtLabel(x86.Label(m.pool.table(m, targets))))
	m.asm.MovSX(x86.Qword, gpr(index), x86.Dword, x86.Indexed(x86.R11, gpr(index), 2, 0))
	m.asm.Op(x86.Add, x86.Qword, x86.R11, direct(index))
	m.asm.JmpTo(x86.R(x86.R11))
}

// skipIf jumps over the few instructions up to the returned label if c holds.
func (m *amd64) skipIf(c x86.Cond) x86.Label {
	l := m.asm.NewLabel()
	m.asm.JccShort(c, l)
	return l
}

// skip is skipIf without a condition.
func (m *amd64) skip() x86.Label {
	l := m.asm.NewLabel()
	m.asm.JmpShort(l)
	return l
}
