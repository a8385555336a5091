package codegen

import (
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/regalloc"
	"github.com/moka/moka/tier2/ssa"
)

func (g *Generator) selectAllocation(v *ssa.Value) {
	g.unfenced, g.nodes[v.ID].born = true, g.fences
	in, flags := instr{kind: allocate, origin: v}, regalloc.EarlyDef
	if v.State != nil {
		flags = regalloc.Safepoint
	}
	if v.Op == ssa.OpNew {
		class := constant(int64(v.Class.Offset))
		if !g.hasMemoryOperands() { // one load of it serves the slow path too
			class = inReg(g.add(instr{kind: move, t: emit.I32}, 0, g.newValue(emit.I32), class))
		}
		g.add(in, flags, g.value(v), class)
		// As instructions of their own, these decode the reference once for the fields too.
		g.add(instr{kind: prefetch}, 0, 0, g.field(v, emit.AllocationLookAhead))
		g.add(instr{kind: store, t: emit.I32}, 0, 0, g.field(v, layout.ClassOffset), class)
	} else {
		g.add(in, flags, g.value(v), g.constantOrReg(v.Args[0]), g.constantOrReg(v.Args[1]))
	}
}

// mayPublish reports whether v may let another thread reach an object. One fence before that serves all
// the allocations and constructors since the last.
func (g *Generator) mayPublish(v *ssa.Value) bool {
	switch v.Op {
	case ssa.OpStore, ssa.OpStoreElem:
		return v.Args[len(v.Args)-1].Type == ssa.Ref && g.nodes[v.Args[0].ID].born != g.fences
	case ssa.OpReturn, ssa.OpThrow, ssa.OpTrap, ssa.OpUnreachable:
		return true
	}
	return v.Op.Writes()
}

func (g *Generator) fenceStores() {
	g.add(instr{kind: fence, fence: emit.StoreStoreFence}, 0, 0)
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
	if v.State == nil {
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
		g.add(instr{kind: unlock}, 0, 0, temp(), temp(), temp())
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

// selectTypeTest returns the operands of an OpInstanceOf or an OpIsSubtype.
func (g *Generator) selectTypeTest(c condition) fused {
	v := c.of
	class := v.Class
	if v.Op == ssa.OpIsSubtype {
		if v.Args[1].Op != ssa.OpClassConst {
			return fuse(c, g.reg(v.Args[0]), g.reg(v.Args[1]))
		}
		class = v.Args[1].Class
	}
	if class.Block.CheckOffset == 0 {
		return fuse(c, g.reg(v.Args[0]), temp())
	}
	return fuse(c, g.reg(v.Args[0]), constant(0))
}

// branchOnType jumps to l if the outcome of an OpInstanceOf or an OpIsSubtype is want.
func (g *Generator) branchOnType(v *ssa.Value, args []emit.Operand, want bool, l emit.Label) {
	x, other, done := args[0].Reg(), args[1].Reg(), g.asm.NewLabel()
	onOutcome := func(outcome bool) emit.Label {
		if outcome == want {
			return l
		}
		return done
	}
	branch := func(t emit.Test) {
		if !want {
			t = t.Not()
		}
		g.asm.Branch(t, l)
	}
	switch {
	case v.Op == ssa.OpInstanceOf:
		if v.Flags&ssa.NotNull == 0 {
			g.asm.Branch(emit.IsZero(args[0]), onOutcome(v.Flags&ssa.NullPasses != 0))
		}
		branch(g.asm.InstanceTest(x, v.Class, other))
	case v.Args[1].Op == ssa.OpClassConst:
		branch(g.asm.SubtypeTest(x, v.Args[1].Class, other))
	default:
		g.asm.CheckSubtype(x, other, onOutcome(false))
		if want {
			g.asm.Jump(l)
		}
	}
	g.asm.Bind(done)
}
