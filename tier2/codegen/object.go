package codegen

import (
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/regalloc"
	"github.com/moka/moka/tier2/ssa"
)

func (g *Generator) selectAllocation(v *ssa.Value) {
	g.unfenced = true
	g.nodes[v.ID].allocatedAt = g.fences
	in, flags := instr{kind: allocate, origin: v}, regalloc.EarlyDef
	if v.State != nil {
		flags = regalloc.Safepoint
	}
	if v.Op == ssa.OpNewArray {
		g.add(in, flags, g.value(v), g.constantOrReg(v.Args[0]), g.constantOrReg(v.Args[1]))
		return
	}
	class := constant(int64(v.Class.Offset))
	if !g.hasMemoryOperands() { // one load of it serves the slow path too
		class = inReg(g.compute(instr{kind: move, t: emit.I32}, 0, class))
	}
	g.add(in, flags, g.value(v), class)
	// As instructions of their own, these decode the reference once for the fields too.
	g.addEffect(instr{kind: prefetch}, g.field(v, emit.AllocationLookAhead))
	g.addEffect(instr{kind: store, t: emit.I32}, g.field(v, layout.ClassOffset), class)
}

// mayPublish reports whether v may let another thread reach an object. One fence before that serves all
// the allocations and constructors since the last.
func (g *Generator) mayPublish(v *ssa.Value) bool {
	switch v.Op {
	case ssa.OpStore, ssa.OpStoreElem:
		intoUnpublished := g.nodes[v.Args[0].ID].allocatedAt == g.fences
		return v.Args[len(v.Args)-1].Type == ssa.Ref && !intoUnpublished
	case ssa.OpReturn, ssa.OpThrow, ssa.OpTrap, ssa.OpUnreachable:
		return true
	}
	return v.Op.Writes()
}

func (g *Generator) fenceStores() {
	g.addEffect(instr{kind: fence, fence: emit.StoreStoreFence})
	g.unfenced = false
	g.fences++
}

func (g *Generator) constantOrReg(v *ssa.Value) operand {
	if n, ok := bitsOf(v); ok {
		return constant(n)
	}
	return g.reg(v)
}

func (g *Generator) writeAllocation(i int32, dst emit.Reg, args []emit.Operand) {
	v, done := g.instrs[i].origin, g.asm.NewLabel()
	newInstance, newArray := layout.HelperNewInstance, layout.HelperNewArray
	if v.State == nil { // a moved allocation, which may neither fail nor collect
		newInstance, newArray = layout.HelperForceInstance, layout.HelperForceArray
	}
	if v.Op == ssa.OpNew {
		g.asm.ReserveObject(dst, v.Class, g.slowPath(i, done, newInstance, args[0]))
	} else {
		length, class := args[0], args[1]
		g.asm.NewArray(dst, v.Kind, class, length, g.slowPath(i, done, newArray, class, length))
	}
	g.asm.Bind(done)
}

// slowPath returns the label of code that has a helper do the work of instruction i, and goes on at done.
func (g *Generator) slowPath(i int32, done emit.Label, h layout.Helper, args ...emit.Operand) emit.Label {
	return g.asm.Later(func() {
		g.callHelper(i, h, args...)
		if in := &g.code.Instrs[i]; in.Def != 0 {
			g.asm.Move(emit.I32, emit.R(in.Reg), g.asm.HelperResult())
		}
		g.asm.Jump(done)
	})
}

func (g *Generator) callHelper(i int32, h layout.Helper, args ...emit.Operand) {
	if h < layout.FirstSafepointHelper {
		g.asm.CallLeaf(h, args...)
	} else {
		g.addSite(i, g.asm.CallHelper(h, g.landingPad(g.instrs[i].origin), args...))
	}
}

func (g *Generator) selectMonitor(v *ssa.Value) {
	if v.Op == ssa.OpLock {
		g.add(instr{kind: lock, origin: v}, regalloc.Safepoint, 0, g.reg(v.Args[0]), temp(), temp())
	} else {
		g.addEffect(instr{kind: unlock}, temp(), temp(), temp())
	}
}

func (g *Generator) writeLock(i int32, args []emit.Operand) {
	object, done := args[0], g.asm.NewLabel()
	g.asm.Lock(object.Reg(), args[1].Reg(), args[2].Reg(), g.slowPath(i, done, layout.HelperLock, object))
	g.asm.Bind(done)
}

func (g *Generator) writePoll(i int32) {
	done := g.asm.NewLabel()
	g.asm.Branch(g.asm.PollDue(), g.slowPath(i, done, layout.HelperPoll))
	g.asm.Bind(done)
}
