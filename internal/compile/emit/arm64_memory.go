package emit

import (
	"math"

	a64 "github.com/moka/moka/asm/arm64"
)

// address returns a in a form that an access of size s can take. It may use the address scratch register.
func (m *arm64) address(s a64.Size, a Addr) a64.Mem {
	const scratch = arm64AddressScratch
	switch {
	case a.Base == NoReg:
	case a.Index == NoReg && a64.FitsDisp(s, a.Disp):
		return a64.At(xreg(a.Base), a.Disp)
	case a.Index == NoReg && a64.FitsArith(int64(a.Disp&^0xfff)) && a64.FitsDisp(s, a.Disp&0xfff):
		m.asm.OpImm(a64.Add, a64.Dword, xreg(scratch), xreg(a.Base), int64(a.Disp&^0xfff))
		return a64.At(xreg(scratch), a.Disp&0xfff)
	case a.Disp == 0 && a.Shift == 0:
		return a64.Indexed(xreg(a.Base), xreg(a.Index), a64.UXTX)
	case a.Disp == 0 && a64.Size(a.Shift) == s:
		return a64.Scaled(xreg(a.Base), xreg(a.Index), a64.UXTX)
	case a64.FitsDisp(s, a.Disp):
		if sum := a.Plus(-a.Disp); !m.scratchHolds(sum) {
			m.addIndex(a64.Dword, scratch, a.Base, a.Index, a.Shift)
			m.indexed = knownAddress{sum, m.asm.Len()}
		}
		return a64.At(xreg(scratch), a.Disp)
	default:
		m.Lea(I64, scratch, Addr{NoReg, a.Index, a.Shift, a.Disp})
		return a64.Indexed(xreg(a.Base), xreg(scratch), a64.UXTX)
	}
	return a64.At(m.bareAddress(a), 0)
}

// knownAddress is the sum of a base and an index, and the offset at which it had been computed.
type knownAddress struct {
	sum  Addr
	from int
}

// scratchHolds reports whether the address scratch register still holds a sum, from a few instructions back.
func (m *arm64) scratchHolds(sum Addr) bool {
	const reach = 64
	from := m.indexed.from
	return from > 0 && m.indexed.sum == sum && m.asm.Len()-from <= reach &&
		!m.asm.MayHaveWritten(from, xreg(arm64AddressScratch), xreg(sum.Base), xreg(sum.Index))
}

// bareAddress returns a register that holds a, which may be the address scratch register.
func (m *arm64) bareAddress(a Addr) a64.Reg {
	if a == At(a.Base, 0) {
		return xreg(a.Base)
	}
	m.Lea(I64, arm64AddressScratch, a)
	return xreg(arm64AddressScratch)
}

func (m *arm64) addIndex(s a64.Size, dst, base, index Reg, shift uint8) {
	if xreg(base) == a64.SP {
		m.asm.OpExtended(a64.Add, s, xreg(dst), a64.SP, xreg(index), a64.UXTX, shift)
	} else {
		m.asm.OpShifted(a64.Add, s, xreg(dst), xreg(base), xreg(index), a64.LSL, shift)
	}
}

func (m *arm64) Lea(t Type, dst Reg, a Addr) {
	const scratch = arm64AddressScratch
	s, disp := width(t), int64(a.Disp)
	switch {
	case a.Base == NoReg && a.Index == NoReg:
		m.Move(t, R(dst), Imm(disp))
	case a.Base == NoReg:
		m.Move(t, R(scratch), Imm(disp))
		m.addIndex(s, dst, scratch, a.Index, a.Shift)
	case a.Index == NoReg && disp == 0:
		m.asm.Mov(s, xreg(dst), xreg(a.Base))
	case a.Index == NoReg:
		m.addConstant(a64.Add, t, xreg(dst), a.Base, disp, scratch)
	case a64.FitsArith(max(disp, -disp)):
		m.addIndex(s, dst, a.Base, a.Index, a.Shift)
		if disp != 0 {
			m.addConstant(a64.Add, t, xreg(dst), dst, disp, scratch)
		}
	default:
		m.addConstant(a64.Add, t, xreg(scratch), a.Base, disp, scratch)
		m.addIndex(s, dst, scratch, a.Index, a.Shift)
	}
}

// access is a plain load or store of a whole register, in which 31 is the zero register.
type access struct {
	end  int // the offset after its instruction
	load bool
	size a64.Size
	reg  Reg
	at   Addr
}

// access emits a load or a store.
// It makes a pair of it and the instruction before, if that touched the neighbouring place.
func (m *arm64) access(load bool, s a64.Size, r Reg, at Addr) {
	this := access{load: load, size: s, reg: r, at: at}
	if low, high, ok := m.pairWithLast(this); ok {
		m.asm.Retract()
		m.last = access{}
		switch mem := m.address(s, low.at); {
		case load && r.IsFloat():
			m.asm.LoadPairV(s, vreg(low.reg), vreg(high.reg), mem)
		case load:
			m.asm.LoadPair(s, a64.Reg(low.reg), a64.Reg(high.reg), mem)
		case r.IsFloat():
			m.asm.StorePairV(s, vreg(low.reg), vreg(high.reg), mem)
		default:
			m.asm.StorePair(s, a64.Reg(low.reg), a64.Reg(high.reg), mem)
		}
		return
	}
	switch mem := m.address(s, at); {
	case load && r.IsFloat():
		m.asm.LoadV(s, vreg(r), mem)
	case load:
		m.asm.Load(s, a64.Reg(r), mem)
	case r.IsFloat():
		m.asm.StoreV(s, vreg(r), mem)
	default:
		m.asm.Store(s, a64.Reg(r), mem)
	}
	this.end = m.asm.Len()
	m.last = this
}

// pairWithLast reports whether an access can join the instruction before it, and orders the two by address.
func (m *arm64) pairWithLast(this access) (low, high access, ok bool) {
	last := m.last
	alike := last.size == this.size && last.load == this.load && last.reg.IsFloat() == this.reg.IsFloat()
	if last.end != m.asm.Len() || !alike || this.size < a64.Word {
		return low, high, false
	}
	if last.load && (last.reg == this.reg || last.reg == this.at.Base) { // this one depends on it
		return low, high, false
	}
	low, high = last, this
	if this.at.Disp < last.at.Disp {
		low, high = this, last
	}
	adjacent := high.at.Base != NoReg && high.at.Index == NoReg && low.at == At(high.at.Base, high.at.Disp-1<<this.size)
	return low, high, adjacent && a64.FitsPair(this.size, low.at.Disp) && a64.FitsDisp(this.size, low.at.Disp)
}

// inGeneral returns a general register that holds o: its own, that of zero or one, or scratch.
func (m *arm64) inGeneral(t Type, o Operand, scratch Reg) a64.Reg {
	switch {
	case o.IsReg() && !o.Reg().IsFloat():
		return xreg(o.Reg())
	case o.IsImm() && o.signed(t) == 0:
		return a64.ZR
	case o.IsImm() && o.signed(t) == 1:
		return xreg(arm64One)
	}
	m.Move(t.Bits(), R(scratch), o)
	return xreg(scratch)
}

// inFloat returns a float register that holds o: its own, or scratch.
func (m *arm64) inFloat(t Type, o Operand, scratch Reg) a64.VReg {
	if o.IsReg() {
		return vreg(o.Reg())
	}
	m.Move(t, R(scratch), o)
	return vreg(scratch)
}

func (m *arm64) Move(t Type, dst, src Operand) {
	if t == Vec {
		m.VectorMove(m.VectorSize(), dst, src)
		return
	}
	switch s := width(t); {
	case dst == src:
	case dst.IsMem() && src.IsReg() && src.Reg().IsFloat():
		m.access(false, s, src.Reg(), dst.Addr())
	case dst.IsMem():
		value := m.inGeneral(t, src, arm64Scratch)
		if value == a64.SP {
			value = xreg(arm64Scratch)
			m.asm.Mov(s, value, a64.SP)
		}
		m.access(false, accessSize(t), Reg(value), dst.Addr())
	case dst.Reg().IsFloat():
		m.loadFloat(t, vreg(dst.Reg()), src)
	default:
		m.loadGeneral(t, xreg(dst.Reg()), src)
	}
}

func (m *arm64) loadGeneral(t Type, dst a64.Reg, src Operand) {
	switch s := accessSize(t); {
	case src.IsImm() && s == a64.Dword:
		m.loadConstant(dst, uint64(src.Imm()))
	case src.IsImm():
		m.loadConstant(dst, uint64(uint32(src.Imm())))
	case src.IsReg() && src.Reg().IsFloat():
		m.asm.FMovTo(width(t), dst, vreg(src.Reg()))
	case src.IsReg():
		m.extend(t, dst, xreg(src.Reg()))
	case dst == a64.SP:
		m.asm.Mov(s, dst, m.inGeneral(t, src, arm64Scratch))
	case t == I8 || t == I16:
		m.asm.LoadSigned(a64.Word, dst, s, m.address(s, src.Addr()))
	default:
		m.access(true, s, Reg(dst), src.Addr())
	}
}

// loadConstant takes one instruction where the pool is known to be in reach. Most constants that need
// more are the numbers of classes and methods, which repeat.
func (m *arm64) loadConstant(dst a64.Reg, value uint64) {
	if m.near && !a64.FitsMove(value) {
		m.asm.LoadLiteral(dst, a64.Label(m.pool.constant(m, int64(value))))
		return
	}
	m.asm.MovImm(dst, value)
}

func (m *arm64) extend(t Type, dst, src a64.Reg) {
	switch t {
	case I8, I16:
		m.asm.Sbfx(a64.Word, dst, src, 0, accessSize(t).Bits())
	case U8, U16:
		m.asm.Ubfx(a64.Word, dst, src, 0, accessSize(t).Bits())
	default:
		m.asm.Mov(width(t), dst, src)
	}
}

func (m *arm64) loadFloat(t Type, dst a64.VReg, src Operand) {
	s := width(t)
	value := math.Float64frombits(uint64(src.Imm()))
	if s == a64.Word {
		value = float64(math.Float32frombits(uint32(src.Imm())))
	}
	switch {
	case src.IsMem():
		m.access(true, s, FloatResult+Reg(dst), src.Addr())
	case src.IsReg() && src.Reg().IsFloat():
		m.asm.FUnary(a64.Fmov, a64.Dword, dst, vreg(src.Reg()))
	case src.IsImm() && src.signed(t) == 0:
		m.asm.VecZero(dst)
	case src.IsImm() && a64.FitsFloat(value):
		m.asm.FMovImm(s, dst, value)
	case src.IsImm() && s == a64.Dword:
		m.asm.LoadLiteralV(s, dst, a64.Label(m.pool.constant(m, src.Imm())))
	default:
		m.asm.FMovFrom(s, dst, m.inGeneral(t, src, arm64AddressScratch))
	}
}

// Load and Store use the acquiring and releasing instructions for both orders:
// they are sequentially consistent with each other.
func (m *arm64) Load(t Type, dst Reg, src Addr, order Order) {
	if order == Plain {
		m.Move(t, R(dst), Mem(src))
		return
	}
	loaded := dst
	if dst.IsFloat() {
		loaded = arm64Scratch
	}
	m.asm.Ordered(a64.Ldar, accessSize(t), xreg(loaded), m.bareAddress(src))
	if t == I8 || t == I16 {
		m.extend(t, xreg(dst), xreg(dst))
	}
	m.Move(t, R(dst), R(loaded))
}

func (m *arm64) Store(t Type, dst Addr, src Operand, order Order) {
	if order == Plain {
		m.Move(t, Mem(dst), src)
		return
	}
	value := m.inGeneral(t, src, arm64Scratch)
	m.asm.Ordered(a64.Stlr, accessSize(t), value, m.bareAddress(dst))
	if order == Volatile && m.loadsPassReleases {
		m.Fence(FullFence)
	}
}

func (m *arm64) Update(op Op, t Type, a Addr, y Operand) {
	const value = arm64SecondScratch
	m.Move(t, R(value), Mem(a))
	m.Binary(op, max(t, I32), value, value, y)
	m.Move(t, Mem(a), R(value))
}

func (m *arm64) Fence(f Fence) {
	m.asm.Plain([...]a64.Plain{
		AcquireFence: a64.DmbIshld, ReleaseFence: a64.DmbIsh, StoreStoreFence: a64.DmbIshst, FullFence: a64.DmbIsh,
	}[f])
}

func (m *arm64) Prefetch(a Addr) { m.asm.PrefetchW(m.address(a64.Dword, a)) }

// exclusively retries until a store-exclusive follows its load-exclusive, which fills the scratch register.
// Between them, compute returns the register to store, and may leave by done. Unlike an atomic
// instruction of the large system extensions the pair is no full fence, so one follows.
func (m *arm64) exclusively(t Type, address a64.Reg, compute func(done a64.Label) a64.Reg) {
	const status = a64.LR // the frame holds the return address
	retry, done := m.asm.NewLabel(), m.asm.NewLabel()
	m.asm.Bind(retry)
	m.asm.Ordered(a64.Ldaxr, width(t), xreg(arm64Scratch), address)
	m.asm.Atomic(a64.Stlxr, width(t), status, compute(done), address)
	m.asm.Cbnz(a64.Word, status, retry)
	m.asm.Bind(done)
	m.Fence(FullFence)
}

// compareAndSwap leaves what was at a in the scratch register.
func (m *arm64) compareAndSwap(t Type, a Addr, expected, value Reg) {
	address := m.bareAddress(a)
	if m.lse {
		m.Move(t, R(arm64Scratch), R(expected))
		m.asm.Atomic(a64.Casal, width(t), xreg(arm64Scratch), xreg(value), address)
		return
	}
	m.exclusively(t, address, func(done a64.Label) a64.Reg {
		m.asm.Op(a64.Subs, width(t), a64.ZR, xreg(arm64Scratch), xreg(expected))
		m.asm.BCond(a64.NE, done)
		return xreg(value)
	})
}

func (m *arm64) CompareExchange(t Type, dst Reg, a Addr, expected, value Reg) {
	m.compareAndSwap(t, a, expected, value)
	m.Move(t, R(dst), R(arm64Scratch))
}

func (m *arm64) CompareAndSet(t Type, dst Reg, a Addr, expected, value Reg) {
	m.compareAndSwap(t, a, expected, value)
	m.Set(dst, If(t, R(arm64Scratch), Equal, R(expected)))
}

func (m *arm64) FetchAdd(t Type, dst Reg, a Addr, value Operand) {
	if m.lse {
		addend := m.inGeneral(t, value, arm64Scratch)
		m.asm.Atomic(a64.Ldaddal, width(t), addend, xreg(dst), m.bareAddress(a))
		return
	}
	sum := xreg(arm64Scratch)
	addend := m.inGeneral(t, value, arm64SecondScratch)
	m.exclusively(t, m.bareAddress(a), func(a64.Label) a64.Reg {
		m.asm.Op(a64.Add, width(t), sum, sum, addend)
		return sum
	})
	m.asm.Op(a64.Sub, width(t), xreg(dst), sum, addend)
}

func (m *arm64) Exchange(t Type, dst Reg, a Addr, value Operand) {
	stored := m.inGeneral(t, value, arm64SecondScratch)
	if m.lse {
		m.asm.Atomic(a64.Swpal, width(t), stored, xreg(dst), m.bareAddress(a))
		return
	}
	m.exclusively(t, m.bareAddress(a), func(a64.Label) a64.Reg { return stored })
	m.Move(t, R(dst), R(arm64Scratch))
}
