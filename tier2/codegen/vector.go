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
	in := instr{kind: lanes, origin: v}
	var operands []operand
	switch v.Op {
	case ssa.OpVectorLoad:
		a := g.address(v)
		if n := &g.nodes[v.ID]; v.Kind.Size() == v.Shape.Lane.Size() && v.Shape.Gap == 0 {
			n.address, n.loaded, n.loadEpoch = a, emit.Vec, g.epoch
		}
		operands = append(operands, a)
	case ssa.OpVectorStore:
		operands = append(operands, g.address(v))
		for _, a := range v.Args[2:] {
			operands = append(operands, g.reg(a))
		}
		g.add(in, 0, 0, operands...)
		return
	case ssa.OpSplat:
		x := v.Args[0]
		if n := &g.nodes[x.ID]; g.canFoldLoad(x) && n.loaded.Size() == int(v.Shape.Lane.Size()) {
			operands = append(operands, n.address)
		} else {
			operands = append(operands, g.reg(x))
		}
	case ssa.OpLaneNarrow, ssa.OpLaneSlide:
		operands = append(operands, g.reg(v.Args[0]), g.reg(v.Args[1]))
	case ssa.OpReduce: // it destroys its operand
		operands = append(operands, inReg(g.add(instr{kind: move, t: emit.Vec}, 0, g.newValue(emit.Vec), g.source(copied, v.Args[0]))))
	default:
		if len(v.Args) != 2 {
			for _, a := range v.Args {
				operands = append(operands, g.reg(a))
			}
			break
		}
		x, y := v.Args[0], v.Args[1]
		commutes := v.Op == ssa.OpLanewise && ssa.Op(v.Aux).Commutes() || v.Op == ssa.OpLaneCmp && v.Cond == v.Cond.Swapped() ||
			v.Op == ssa.OpLaneDot || v.Op == ssa.OpLaneDistance
		if commutes && g.canFoldLoad(x) {
			x, y = y, x
		}
		operands = append(operands, g.reg(x), g.sourceOrLoad(emit.Shl, y))
	}
	g.add(in, 0, g.value(v), operands...)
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
