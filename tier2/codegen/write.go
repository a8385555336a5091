package codegen

import (
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/regalloc"
	"github.com/moka/moka/tier2/ssa"
)

// reach says how far the branches of a method may have to go.
type reach bool

const (
	shortBranches reach = false // writing fails if one does not reach its target
	anyBranches   reach = true
)

// writeMethod emits the prologue, the blocks in their order, and then the traps of the guards.
func (g *Generator) writeMethod(branches reach) (err error) {
	g.asm.Reset()
	g.result.Maps.Reset()
	g.result.Ranges = nil
	g.traps = g.traps[:0]
	if branches == shortBranches {
		g.loadStore.AssumeNear()
	}
	for _, b := range g.order {
		g.places[b.Index].label = g.asm.NewLabel()
	}
	g.writePrologue()
	for i, b := range g.order {
		if i > 0 {
			g.asm.Align(g.alignment(g.order[i-1], b))
		}
		var next emit.Label
		if i+1 < len(g.order) {
			next = g.labelOf(g.order[i+1])
		}
		g.asm.Bind(g.labelOf(b))
		g.writeBlock(b, next)
	}
	g.writeTraps()
	if g.task.TraceOrigins {
		g.result.StartRange(g.asm.Offset(), nil)
	}
	g.result.Bytes, err = g.asm.Finish()
	return err
}

func (g *Generator) writePrologue() {
	g.entry = g.asm.Here()
	g.result.FrameSize = emit.FrameSize(int(g.code.SlotBytes))
	switch {
	case g.task.OSR != jit.NoOSR:
		g.asm.OSRPrologue(g.result.FrameSize)
	case !g.keepsReturnAddress():
		g.asm.Prologue(g.task.Method.Offset, g.result.FrameSize, g.makesCall)
	}
}

// keepsReturnAddress reports whether the method can leave its return address in the link register, and make
// a frame only when it traps. That costs each trap an instruction, so it is for small methods.
func (g *Generator) keepsReturnAddress() bool {
	spare := 1 // the instructions saved, less those added
	for _, in := range g.instrs {
		switch {
		case in.cond.of != nil && (in.cond.of.Op != ssa.OpInstanceOf || !in.cond.of.Class.IsLeaf()):
			return false // the test may call a stub
		case in.kind == guard || in.kind == trap:
			spare--
		case in.kind == ret:
			spare++
		case in.kind >= atomic && in.kind != fence && in.kind != jump && in.kind != branch:
			return false // any other kind from atomic on may call
		}
	}
	return g.loadStore != nil && g.code.SlotBytes == 0 && spare >= 0
}

// writeBlock emits b, which is followed by the label next.
func (g *Generator) writeBlock(b *ssa.Block, next emit.Label) {
	block := &g.code.Blocks[b.Index]
	for i := block.Instrs.Start; i < block.Instrs.End; i++ {
		in := &g.instrs[i]
		if g.task.TraceOrigins {
			g.startRange(b, in)
		}
		for _, m := range regalloc.Of(g.code.Moves, g.code.Instrs[i].Moves) {
			g.writeMove(g.virtuals[m.Value].t, g.operandAt(m.Value, m.To), g.operandAt(m.Value, m.From))
		}
		args := g.allocated(i)
		switch in.kind {
		case jump:
			g.writeJump(b, next)
		case branch:
			g.writeBranch(b, in.cond, args, next)
		case switchOn:
			g.writeSwitch(b, args[0].Reg(), args[1].Reg(), next)
		default:
			g.writeInstr(i, args)
		}
	}
}

// writeJump emits the moves on the edge from b to its first successor, and goes there.
func (g *Generator) writeJump(b *ssa.Block, next emit.Label) {
	for _, m := range regalloc.Of(g.code.Moves, g.code.Blocks[b.Index].EdgeMoves) {
		g.asm.AddMove(g.virtuals[m.Value].t, g.operandAt(m.Value, m.To), g.operandAt(m.Value, m.From))
	}
	g.asm.FlushMoves()
	switch to := g.places[b.Succs[0].Index].target; {
	case g.labelOf(to) == next: // it falls through
	case g.isWorthDuplicating(b, to):
		g.writeBlock(to, next)
	default:
		g.asm.Jump(g.labelOf(to))
	}
}

// writeBranch ends a BlockIf. It falls through if it can, and otherwise branches to the likelier successor.
func (g *Generator) writeBranch(b *ssa.Block, c condition, args []emit.Operand, next emit.Label) {
	yes, no := g.labelOf(b.Succs[0]), g.labelOf(b.Succs[1])
	if yes == next || no != next && b.Odds[1] > b.Odds[0] {
		c, yes, no = c.not(), no, yes
	}
	g.branchIf(c, args, yes)
	if no != next {
		g.asm.Jump(no)
	}
}

// startRange notes where an instruction of b comes from. What a pass has made goes with the code before it.
func (g *Generator) startRange(b *ssa.Block, in *instr) {
	v := in.origin
	if in.kind == branch || in.kind == switchOn {
		v = b.Control
	}
	if v != nil && v.Origin != nil {
		g.result.StartRange(g.asm.Offset(), v.Origin)
	}
}

// writeMove emits a move of the allocator's. A spill fills its slot where that lets it pair with the next.
func (g *Generator) writeMove(t emit.Type, dst, src emit.Operand) {
	if g.loadStore != nil && t == emit.I32 && dst.IsMem() && src.IsReg() {
		t = emit.I64
	}
	g.asm.Move(t, dst, src)
}

// operandAt returns a location of v as an operand of the emitter's.
func (g *Generator) operandAt(v regalloc.Value, l regalloc.Location) emit.Operand {
	switch {
	case l.IsReg():
		return emit.R(l.Reg())
	case l != regalloc.Remade:
		return emit.Mem(emit.At(g.asm.SP, l.Offset()))
	}
	c := g.virtuals[v].origin
	if n, ok := bitsOf(c); ok {
		return emit.Imm(n)
	}
	g.useConstant(c)
	return emit.Mem(g.asm.Global(layout.Offset(c.Object())))
}

// allocated returns the operands of instruction i with their registers. They are valid until the next call.
func (g *Generator) allocated(i int32) []emit.Operand {
	// The allocator's operands are in the order in which add has asked for them.
	chosen := regalloc.Of(g.code.Operands, g.code.Instrs[i].Operands)
	take := func() regalloc.Operand {
		o := chosen[0]
		chosen = chosen[1:]
		return o
	}
	g.args = g.args[:0]
	for _, o := range regalloc.Of(g.operands, g.instrs[i].operands) {
		var arg emit.Operand
		switch o.mode {
		case immediate:
			arg = emit.Imm(o.n)
		case memory:
			a := emit.Addr{Base: o.fixed, Index: emit.NoReg, Shift: o.shift, Disp: int32(o.n)}
			if o.value != 0 {
				a.Base = take().Reg
			}
			if o.index != 0 {
				a.Index = take().Reg
			}
			arg = emit.Mem(a)
		default:
			arg = g.operandAt(o.value, g.code.Location(take()))
		}
		g.args = append(g.args, arg)
	}
	return g.args
}

// writeInstr emits instruction i, unless it has successors. The list of kinds says what args holds.
func (g *Generator) writeInstr(i int32, args []emit.Operand) {
	m, in, dst := g.asm, &g.instrs[i], g.code.Instrs[i].Reg
	switch in.kind {
	case move:
		m.Move(in.t, emit.R(dst), args[0])
	case lea:
		m.Lea(in.t, dst, args[0].Addr())
	case unary:
		m.Unary(in.op, in.t, dst, args[0].Reg())
	case binary:
		m.Binary(in.op, in.t, dst, args[0].Reg(), args[1])
	case shifted:
		m.BinaryShifted(in.op, in.t, dst, args[0].Reg(), args[1].Reg(), in.shift, uint8(args[2].Imm()))
	case mulAdd:
		g.loadStore.MulAdd(in.op, in.t, dst, args[0].Reg(), args[1].Reg(), args[2].Reg())
	case divide:
		if size := int(args[2].Imm()); size > 0 {
			emit.DivideNatural(m, dst, args[0].Reg(), size, args[1].Imm())
		} else {
			emit.DivideByConstant(m, emit.Div, in.t, dst, args[0].Reg(), args[1].Imm(), args[3].Reg())
		}
	case fma:
		m.FusedMulAdd(in.t, dst, args[0].Reg(), args[1].Reg(), args[2].Reg())
	case convert:
		m.Convert(in.t, dst, in.from, args[0].Reg())
	case threeWay:
		m.Compare(in.t, dst, args[0].Reg(), args[1], int(in.origin.Aux))
	case set:
		g.writeSet(dst, in.cond, args)
	case choose:
		m.Select(in.t, dst, in.cond.test(args), args[2], args[3])
	case load:
		m.Load(in.t, dst, args[0].Addr(), in.order)
	case store:
		m.Store(in.t, args[0].Addr(), args[1], in.order)
	case update:
		m.Update(in.op, in.t, args[0].Addr(), args[1])
	case markCard:
		if args[0].IsReg() {
			m.MarkObject(args[0].Reg())
		} else {
			m.MarkSlot(args[0].Addr())
		}
	case prefetch:
		m.Prefetch(args[0].Addr())
	case atomic:
		g.writeAtomic(in, dst, args)
	case fence:
		m.Fence(in.fence)
	case allocate:
		g.writeAllocation(i, dst, args)
	case lock:
		g.writeLock(i, args)
	case unlock:
		m.UnlockNewest(args[0].Reg(), args[1].Reg(), args[2].Reg())
	case guard:
		g.branchIf(in.cond.not(), args, g.trapLabel(i))
	case poll:
		g.writePoll(i)
	case call:
		g.writeCall(i, args)
	case helper:
		g.writeHelper(i, dst, args)
	case lanes:
		g.writeLanes(in.origin, dst, args)
	case catch:
		m.TakeException(dst)
	case ret:
		if len(args) > 0 {
			m.Move(in.t, emit.R(emit.ResultReg(in.t)), args[0])
		}
		m.Epilogue()
	case throw:
		m.Move(emit.I32, m.Exception(), args[0])
		m.Unwind()
	case trap:
		g.addSite(i, m.Trap())
	case unreachable:
		m.Unreachable()
	}
}

// branchIf jumps to l if a condition holds.
func (g *Generator) branchIf(c condition, args []emit.Operand, l emit.Label) {
	switch {
	case c.of == nil:
		g.asm.Branch(c.test(args), l)
	case c.of.Op != ssa.OpOverflows:
		g.branchOnType(c.of, args, !c.negated, l)
	case !c.negated:
		g.asm.BranchOverflow(machineOps[c.of.Aux], c.t, args[2].Reg(), args[0].Reg(), args[1], l)
	default:
		overflows := g.asm.NewLabel()
		g.branchIf(c.not(), args, overflows)
		g.asm.Jump(l)
		g.asm.Bind(overflows)
	}
}

func (g *Generator) writeSet(dst emit.Reg, c condition, args []emit.Operand) {
	if c.of == nil {
		g.asm.Set(dst, c.test(args))
		return
	}
	done := g.asm.NewLabel()
	g.asm.Move(emit.I32, emit.R(dst), emit.Imm(1))
	g.branchIf(c, args, done)
	g.asm.Move(emit.I32, emit.R(dst), emit.Imm(0))
	g.asm.Bind(done)
}

func (g *Generator) writeAtomic(in *instr, dst emit.Reg, args []emit.Operand) {
	switch a := args[0].Addr(); in.origin.Op {
	case ssa.OpCompareAndSet:
		g.asm.CompareAndSet(in.t, dst, a, args[1].Reg(), args[2].Reg())
	case ssa.OpCompareAndExchange:
		g.asm.CompareExchange(in.t, dst, a, args[1].Reg(), args[2].Reg())
	case ssa.OpGetAndAdd:
		g.asm.FetchAdd(in.t, dst, a, args[1])
	default:
		g.asm.Exchange(in.t, dst, a, args[1])
	}
}
