package codegen

import (
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/tier2/ssa"
)

func vectorOf(v *ssa.Value) emit.Vector {
	return emit.Vector{Lane: emit.TypeOf(v.Shape.Lane), Size: v.Shape.Size()}
}

// selectLanes handles the operations on vectors.
func (g *Generator) selectLanes(v *ssa.Value) {
	operands := g.laneOperands(v)
	g.add(instr{kind: lanes, origin: v}, 0, g.resultOf(v), operands...)
}

func (g *Generator) laneOperands(v *ssa.Value) []operand {
	switch v.Op {
	case ssa.OpVectorLoad:
		a := g.address(v)
		if v.Kind.Size() == v.Shape.Lane.Size() && v.Shape.Gap == 0 {
			g.offerLoad(v, a, emit.Vec)
		}
		return []operand{a}
	case ssa.OpVectorStore:
		return g.appendRegs([]operand{g.address(v)}, v.Args[2:])
	case ssa.OpSplat:
		x := v.Args[0]
		if n := &g.nodes[x.ID]; g.canFoldLoad(x) && n.loaded.Size() == int(v.Shape.Lane.Size()) {
			return []operand{n.address}
		}
	case ssa.OpReduce: // it destroys its operand, so it gets a copy
		scratch := g.newValue(emit.Vec)
		g.add(instr{kind: move, t: emit.Vec}, 0, scratch, g.source(copied, v.Args[0]))
		return []operand{inReg(scratch)}
	}
	if len(v.Args) != 2 || v.Op == ssa.OpLaneNarrow || v.Op == ssa.OpLaneSlide {
		return g.appendRegs(nil, v.Args)
	}
	x, y := v.Args[0], v.Args[1]
	if lanesCommute(v) && g.canFoldLoad(x) {
		x, y = y, x
	}
	return []operand{g.reg(x), g.sourceOrLoad(emit.Shl, y)} // a constant here is the count of a shift
}

func (g *Generator) appendRegs(operands []operand, values []*ssa.Value) []operand {
	for _, v := range values {
		operands = append(operands, g.reg(v))
	}
	return operands
}

// lanesCommute reports whether the two arguments of a vector operation may change places.
func lanesCommute(v *ssa.Value) bool {
	switch v.Op {
	case ssa.OpLanewise:
		return ssa.Op(v.Aux).Commutes()
	case ssa.OpLaneCmp:
		return v.Cond == v.Cond.Swapped()
	}
	return v.Op == ssa.OpLaneDot || v.Op == ssa.OpLaneDistance
}

func (g *Generator) writeLanes(v *ssa.Value, dst emit.Reg, args []emit.Operand) {
	m, shape := g.asm.Machine, vectorOf(v)
	from, gap := emit.TypeOf(v.Kind), int32(v.Shape.Gap)
	switch v.Op {
	case ssa.OpVectorConst:
		m.VectorConstant(shape, dst, v.Shape.Constants)
	case ssa.OpSplat:
		m.Broadcast(shape, dst, args[0])
	case ssa.OpVectorLoad:
		switch {
		case gap != 0:
			m.(emit.WideLanes).VectorLoadHalves(dst, args[0].Addr(), gap<<from.Shift())
		case from.Size() < shape.Lane.Size():
			m.VectorLoadWidening(shape, dst, from, args[0].Addr())
		default:
			m.VectorMove(shape.Size, emit.R(dst), args[0])
		}
	case ssa.OpVectorStore:
		switch {
		case gap != 0:
			m.(emit.WideLanes).VectorStoreHalves(args[0].Addr(), args[1].Reg(), gap<<from.Shift())
		case len(args) > 2:
			m.(emit.WideLanes).VectorStoreMasked(shape, args[0].Addr(), args[1].Reg(), args[2].Reg())
		default:
			m.VectorStore(shape, from, args[0].Addr(), args[1].Reg())
		}
	case ssa.OpLanewise:
		if len(args) == 3 {
			m.VectorFusedMulAdd(shape, dst, args[0].Reg(), args[1].Reg(), args[2].Reg())
			return
		}
		switch op := machineOps[v.Aux]; {
		case len(args) == 1:
			m.VectorUnary(op, shape, dst, args[0].Reg())
		case op >= emit.Shl && op <= emit.Sar && !args[1].IsImm():
			m.VectorShift(op, shape, dst, args[0].Reg(), args[1])
		default:
			m.VectorBinary(op, shape, dst, args[0].Reg(), args[1])
		}
	case ssa.OpLaneCmp: // both packages number the outcomes from less to unordered
		m.VectorCompare(shape, dst, args[0].Reg(), emit.Outcomes(v.Cond), args[1])
	case ssa.OpBlend:
		m.VectorBlend(shape, dst, args[0].Reg(), args[1].Reg(), args[2].Reg())
	case ssa.OpLaneMix:
		m.(emit.WideLanes).VectorMix(dst, args[0].Reg(), args[1], uint8(v.Aux))
	case ssa.OpLaneConvert:
		m.VectorConvert(shape, dst, args[0].Reg())
	case ssa.OpLaneWiden:
		m.VectorWiden(shape, dst, from, args[0].Reg(), v.Aux == 1)
	case ssa.OpLaneNarrow:
		m.VectorNarrow(shape, dst, from, args[0].Reg(), args[1].Reg())
	case ssa.OpLaneReverse:
		m.VectorReverse(shape, dst, args[0].Reg())
	case ssa.OpLaneShuffle:
		m.VectorShuffle(shape.Size, dst, args[0].Reg(), args[1])
	case ssa.OpLaneSlide:
		m.VectorSlide(shape.Size, dst, args[0].Reg(), args[1].Reg(), int(v.Aux))
	case ssa.OpLaneProduct:
		m.VectorProduct(shape.Size, dst, args[0].Reg(), args[1], !v.Cond.IsUnsigned())
	case ssa.OpLaneDot:
		m.VectorDot(shape.Size, dst, args[0].Reg(), args[1])
	case ssa.OpLaneDistance:
		m.VectorDistance(shape.Size, dst, args[0].Reg(), args[1])
	case ssa.OpLane:
		m.VectorLane(shape, dst, args[0].Reg(), int(v.Aux))
	case ssa.OpLaneBits:
		m.VectorBits(shape.Size, dst, args[0].Reg())
	case ssa.OpReduce:
		m.VectorReduce(machineOps[v.Aux], shape, dst, args[0].Reg())
	}
}
