package emit

import x86 "github.com/moka/moka/asm/amd64"

func (m *amd64) Move(t Type, dst, src Operand) {
	switch {
	case dst == src:
	case t == Vec:
		m.moveVector(dst, src)
	case dst.IsMem():
		m.store(t, memory(dst.Addr()), src)
	case dst.Reg().IsFloat():
		m.loadFloat(t, dst.Reg(), src)
	case src.IsImm() && src.signed(t) == 0:
		m.asm.Op(x86.Xor, x86.Dword, gpr(dst.Reg()), direct(dst.Reg()))
	default:
		m.loadKeepingFlags(t, dst.Reg(), src)
	}
}

// loadKeepingFlags is Move to a general register.
func (m *amd64) loadKeepingFlags(t Type, dst Reg, src Operand) {
	switch {
	case src == R(dst):
	case src.IsImm() && t.Size() == 8:
		m.asm.MovImm(gpr(dst), src.Imm())
	case src.IsImm():
		m.asm.MovImm(gpr(dst), int64(uint32(src.Imm())))
	case src.IsReg() && src.Reg().IsFloat():
		m.simd2(widened(x86.MovdFrom, t), x86.L128, src.Reg(), direct(dst))
	default:
		m.extend(t, dst, m.rm(t, src))
	}
}

func (m *amd64) extend(t Type, dst Reg, src x86.RM) {
	switch t {
	case I8, I16:
		m.asm.MovSX(x86.Dword, gpr(dst), sizeOf(t), src)
	case U8, U16:
		m.asm.MovZX(gpr(dst), sizeOf(t), src)
	default:
		m.asm.Mov(sizeOf(t), gpr(dst), src)
	}
}

func (m *amd64) loadFloat(t Type, dst Reg, src Operand) {
	switch {
	case src.IsImm() && src.signed(t) == 0:
		m.clearFloat(dst)
	case !src.IsReg():
		m.simd2(pick(t, x86.Movss, x86.Movsd), x86.L128, dst, m.rm(t, src))
	case src.Reg().IsFloat():
		m.simd2(x86.Movaps, x86.L128, dst, direct(src.Reg()))
	default:
		m.simd2(widened(x86.MovdTo, t), x86.L128, dst, direct(src.Reg()))
	}
}

func (m *amd64) clearFloat(r Reg) { m.simd3(x86.Xorps, x86.L128, r, r, R(r), F32) }

func (m *amd64) store(t Type, dst x86.RM, src Operand) {
	switch imm, ok := immediate(t, src); {
	case ok:
		m.asm.StoreImm(sizeOf(t), dst, imm)
	case !src.IsReg():
		m.loadKeepingFlags(t, amd64Scratch, src)
		m.asm.Store(sizeOf(t), dst, x86.R11)
	case src.Reg().IsFloat():
		m.simd2(pick(t, x86.MovssStore, x86.MovsdStore), x86.L128, src.Reg(), dst)
	default:
		m.asm.Store(sizeOf(t), dst, gpr(src.Reg()))
	}
}

// Load needs no barrier: the processor reorders only a store with a later load.
func (m *amd64) Load(t Type, dst Reg, src Addr, _ Order) { m.Move(t, R(dst), Mem(src)) }

func (m *amd64) Store(t Type, dst Addr, src Operand, order Order) {
	m.store(t, memory(dst), src)
	if order == Volatile {
		m.Fence(FullFence)
	}
}

func (m *amd64) Fence(f Fence) {
	if f == FullFence {
		// Cheaper than MFENCE. The word is well below the frame, so no reload waits for it.
		m.asm.Lock()
		m.asm.OpImm(x86.Add, x86.Dword, x86.At(x86.RSP, -64), 0)
	}
}

func (m *amd64) Lea(t Type, dst Reg, a Addr) { m.asm.Lea(sizeOf(t), gpr(dst), memory(a)) }

// Prefetch needs no feature of its own: the processors with v2 that lack PREFETCHW take it for a no-op.
func (m *amd64) Prefetch(a Addr) {
	if m.v2 {
		m.asm.PrefetchW(memory(a))
	}
}

func (m *amd64) Update(op Op, t Type, a Addr, y Operand) {
	if imm, ok := immediate(t, y); ok {
		m.asm.OpImm(alu(op), sizeOf(t), memory(a), imm)
		return
	}
	if !y.IsReg() {
		m.Move(t, R(amd64Scratch), y)
		y = R(amd64Scratch)
	}
	m.asm.OpTo(alu(op), sizeOf(t), memory(a), gpr(y.Reg()))
}

const (
	rax = Reg(x86.RAX)
	rcx = Reg(x86.RCX)
	rdx = Reg(x86.RDX)
)

// renamed returns o with the register to in place of from.
func (o Operand) renamed(from, to Reg) Operand {
	if o.base == from {
		o.base = to
	}
	if o.index == from {
		o.index = to
	}
	return o
}

// cmpxchg leaves what was at a in RAX, and the old RAX in the scratch register.
func (m *amd64) cmpxchg(t Type, a Addr, expected, value Reg) {
	m.Move(I64, R(amd64Scratch), R(rax))
	m.Move(t, R(rax), R(expected))
	m.asm.Lock()
	place := Mem(a).renamed(rax, amd64Scratch)
	stored := R(value).renamed(rax, amd64Scratch)
	m.asm.CmpXchg(sizeOf(t), m.rm(t, place), gpr(stored.Reg()))
}

func (m *amd64) CompareExchange(t Type, dst Reg, a Addr, expected, value Reg) {
	m.cmpxchg(t, a, expected, value)
	if dst != rax {
		m.Move(t, R(dst), R(rax))
		m.Move(I64, R(rax), R(amd64Scratch))
	}
}

func (m *amd64) CompareAndSet(t Type, dst Reg, a Addr, expected, value Reg) {
	m.cmpxchg(t, a, expected, value)
	m.Move(I64, R(rax), R(amd64Scratch))
	m.setFlag(dst, x86.Equal)
}

func (m *amd64) FetchAdd(t Type, dst Reg, a Addr, value Operand) {
	m.Move(t, R(amd64Scratch), value)
	m.asm.Lock()
	m.asm.Xadd(sizeOf(t), memory(a), x86.R11)
	m.Move(t, R(dst), R(amd64Scratch))
}

func (m *amd64) Exchange(t Type, dst Reg, a Addr, value Operand) {
	m.Move(t, R(amd64Scratch), value)
	m.asm.Xchg(sizeOf(t), memory(a), x86.R11)
	m.Move(t, R(dst), R(amd64Scratch))
}
