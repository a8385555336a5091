package codegen

import (
	"github.com/moka/moka/internal/emit"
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
		if n := &g.nodes[v.ID]; v.Kind.Size() == v.Shape.Lane.Size() {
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
		commutes := v.Op == ssa.OpLanewise && ssa.Op(v.Aux).Commutes() || v.Op == ssa.OpLaneCmp && v.Cond == v.Cond.Swapped()
		if commutes && g.canFoldLoad(x) {
			x, y = y, x
		}
		operands = append(operands, g.reg(x), g.sourceOrLoad(emit.Shl, y))
	}
	g.add(in, 0, g.value(v), operands...)
}

func (g *Generator) writeLanes(v *ssa.Value, dst emit.Reg, args []emit.Operand) {
	m, shape := g.asm.Machine, vectorOf(v)
	switch v.Op {
	case ssa.OpVectorConst:
		m.VectorConstant(shape, dst, v.Shape.Constants)
	case ssa.OpSplat:
		m.Broadcast(shape, dst, args[0])
	case ssa.OpVectorLoad:
		if from := emit.TypeOf(v.Kind); from.Size()*shape.Lanes() < 16 || from.Size() < shape.Lane.Size() {
			m.VectorLoadWidening(shape, dst, from, args[0].Addr())
		} else {
			m.VectorMove(shape.Size, emit.R(dst), args[0])
		}
	case ssa.OpVectorStore:
		if len(args) > 2 {
			m.(emit.WideLanes).VectorStoreMasked(shape, args[0].Addr(), args[1].Reg(), args[2].Reg())
		} else {
			m.VectorStore(shape, emit.TypeOf(v.Kind), args[0].Addr(), args[1].Reg())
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
		m.VectorCompare(vectorOf(v.Args[0]), dst, args[0].Reg(), emit.Outcomes(v.Cond), args[1])
	case ssa.OpBlend:
		m.VectorBlend(shape, dst, args[0].Reg(), args[1].Reg(), args[2].Reg())
	case ssa.OpLaneConvert:
		m.VectorConvert(shape, dst, vectorOf(v.Args[0]).Lane, args[0].Reg())
	case ssa.OpLaneReverse:
		m.VectorReverse(shape, dst, args[0].Reg())
	case ssa.OpUnzip:
		m.VectorUnzip(shape, dst, args[0].Reg(), args[1], v.Aux == 1)
	case ssa.OpZip:
		m.VectorZip(shape, dst, args[0].Reg(), args[1], v.Aux == 1)
	case ssa.OpLaneProduct:
		m.(emit.WideLanes).VectorProduct(shape, dst, args[0].Reg(), args[1], !v.Cond.IsUnsigned())
	case ssa.OpLane:
		m.VectorLane(shape, dst, args[0].Reg(), int(v.Aux))
	case ssa.OpAnyLane:
		m.VectorAny(shape, dst, args[0].Reg())
	case ssa.OpReduce:
		m.VectorReduce(machineOps[v.Aux], shape, dst, args[0].Reg())
	}
}
