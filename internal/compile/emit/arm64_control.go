package emit

import (
	"math"

	a64 "github.com/moka/moka/asm/arm64"
)

// arm64 is the Machine for AArch64. It uses the large system extensions when it may.
//
// Every operand in memory takes a register here, so the machine has scratch registers of its own
// beside those that it offers. The link register is free from EnterFrame to LeaveFrame.
type arm64 struct {
	asm     a64.Assembler
	lse     bool
	pool    pool
	last    access       // the newest load or store, which the next may join
	indexed knownAddress // what the address scratch register was last set to
	near    bool

	loadsPassReleases bool
}

const (
	arm64SecondScratch      = Reg(15)
	arm64Scratch            = Reg(16)
	arm64AddressScratch     = Reg(17)
	arm64One                = Reg(22) // always holds 1, which is also what marks a card
	arm64SecondFloatScratch = FloatResult + 30
	arm64FloatScratch       = FloatResult + 31
	arm64SP                 = Reg(31)
)

// arm64Registers leaves out the scratch registers, the link register and those that are fixed.
var arm64Registers = Registers{
	SP:           arm64SP,
	Base:         25,
	G:            28,
	Thread:       26,
	Cards:        At(24, 0),
	Globals:      At(Reg(a64.FP), 0),
	TrapStub:     23,
	One:          arm64One,
	Spare:        arm64SecondScratch,
	Scratch:      27,
	FloatScratch: FloatResult + 29,
	IntArgs:      [...]Reg{0, 1, 2, 3, 4, 5},
	Method:       12,
	CallTemps:    [...]Reg{8, 9, 10, 11},
	Ints:         (1<<arm64One - 1) &^ (1<<arm64SecondScratch | 1<<arm64Scratch | 1<<arm64AddressScratch),
	Floats:       (1<<29 - 1) << FloatResult,
}

func xreg(r Reg) a64.Reg {
	if r == arm64SP {
		return a64.SP
	}
	return a64.Reg(r)
}

func vreg(r Reg) a64.VReg { return a64.VReg(r & 31) }

// accessSize is the size of a value in memory or in a lane, and width its size in a register.
func accessSize(t Type) a64.Size { return a64.Size(t.Shift()) }
func width(t Type) a64.Size      { return max(accessSize(t), a64.Word) }

func (m *arm64) Reset() {
	m.asm.Reset()
	m.pool.reset()
	m.last, m.indexed, m.near = access{}, knownAddress{}, false
}

func (m *arm64) Finish() ([]byte, error) { return finish(&m.asm, &m.pool) }

func (m *arm64) AssumeNear() { m.near = true }

// Offset also forgets what the code before has done, since control may arrive here from elsewhere.
func (m *arm64) Offset() int {
	m.last, m.indexed = access{}, knownAddress{}
	return m.asm.Len()
}

func (m *arm64) Bind(l Label) { m.asm.BindAt(a64.Label(l), m.Offset()) }

func (m *arm64) Align(n int)     { m.asm.Align(n) }
func (m *arm64) NewLabel() Label { return Label(m.asm.NewLabel()) }
func (m *arm64) Jump(l Label)    { m.asm.B(a64.Label(l)) }
func (m *arm64) Call(l Label)    { m.asm.BL(a64.Label(l)) }
func (m *arm64) Return()         { m.asm.Plain(a64.Ret) }
func (m *arm64) Unreachable()    { m.asm.Plain(a64.Brk) }
func (m *arm64) SpinHint()       { m.asm.Plain(a64.Yield) }

func (m *arm64) JumpTo(target Operand) { m.asm.Br(m.inGeneral(I64, target, arm64Scratch)) }
func (m *arm64) CallTo(target Operand) { m.asm.Blr(m.inGeneral(I64, target, arm64Scratch)) }

func (m *arm64) LabelOffset(l Label) int {
	offset, _ := m.asm.Offset(a64.Label(l))
	return offset
}

func (m *arm64) LabelAddress(dst Reg, l Label) { m.asm.Adr(xreg(dst), a64.Label(l)) }

func (m *arm64) EnterFrame(size int32) {
	if size == 16 {
		m.asm.StorePair(a64.Dword, a64.ZR, a64.LR, a64.PreIndexed(a64.SP, -size))
		return
	}
	m.asm.Store(a64.Dword, a64.LR, a64.At(a64.SP, -8))
	m.addConstant(a64.Sub, I64, a64.SP, arm64SP, int64(size), arm64Scratch)
}

func (m *arm64) LeaveFrame(size int32) {
	if size == 16 {
		m.asm.LoadPair(a64.Dword, a64.ZR, a64.LR, a64.PostIndexed(a64.SP, size))
		return
	}
	m.asm.Load(a64.Dword, a64.LR, m.address(a64.Dword, At(arm64SP, size-8)))
	if size > 0 {
		m.addConstant(a64.Add, I64, a64.SP, arm64SP, int64(size), arm64Scratch)
	}
}

// LandingPad computes the pad's address into the zero register.
func (m *arm64) LandingPad(l Label) { m.asm.Adr(a64.ZR, a64.Label(l)) }

// NoLandingPad moves the frame's size to the zero register.
func (m *arm64) NoLandingPad(frameSize int32) bool {
	units := uint64(frameSize / 16)
	if units <= math.MaxUint16 {
		m.asm.MovImm(a64.ZR, units)
	}
	return units <= math.MaxUint16
}

// ReturnToPad pops the frames that have no pad. It returns once for each, which keeps the predictor right.
func (m *arm64) ReturnToPad() {
	const low, distanceBits, sizeBits, isMove = 5, 19, 16, 25 // in the words of ADR and MOVZ
	word, again, pop, popped := xreg(arm64Scratch), m.asm.NewLabel(), m.asm.NewLabel(), m.asm.NewLabel()
	m.Bind(Label(again))
	m.asm.Load(a64.Word, word, a64.At(a64.LR, 0))
	m.asm.Tbnz(word, isMove, pop)
	m.asm.Sbfx(a64.Dword, word, word, low, distanceBits)
	m.asm.OpShifted(a64.Add, a64.Dword, a64.LR, a64.LR, word, a64.LSL, 2)
	m.Return()

	m.asm.Bind(pop)
	m.asm.Ubfx(a64.Word, word, word, low, sizeBits)
	m.asm.OpExtended(a64.Add, a64.Dword, a64.SP, a64.SP, word, a64.UXTX, 4)
	m.asm.Adr(a64.LR, popped)
	m.Return()
	m.asm.Bind(popped)
	m.LeaveFrame(0)
	m.asm.B(again)
}

func (m *arm64) JumpTable(index Reg, targets []Label) {
	table, target := xreg(arm64AddressScratch), xreg(arm64Scratch)
	m.asm.Adr(table, a64.Label(m.pool.table(m, targets)))
	m.asm.LoadSigned(a64.Dword, target, a64.Word, a64.Scaled(table, xreg(index), a64.UXTW))
	m.asm.Op(a64.Add, a64.Dword, target, target, table)
	m.asm.Br(target)
}
