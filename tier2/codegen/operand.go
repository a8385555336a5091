package codegen

import (
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/tier2/ssa"
)

// bitsOf returns the bits of v, if it is a constant other than an object.
func bitsOf(v *ssa.Value) (n int64, ok bool) {
	switch v.Op {
	case ssa.OpClassConst:
		return int64(v.Class.Offset), true
	case ssa.OpMethodConst:
		return int64(v.Method.Offset), true
	}
	return v.Aux, v.Op == ssa.OpConst
}

func fitsInt32(n int64) bool { return n == int64(int32(n)) }

// reg returns v as an operand that must be in a register.
func (g *Generator) reg(v *ssa.Value) operand { return inReg(g.value(v)) }

// source returns v as an operand of op that may stay where it is: a small constant, a register or a slot.
func (g *Generator) source(op emit.Op, v *ssa.Value) operand {
	n, isConstant := bitsOf(v)
	isConstant = isConstant && !v.Type.IsFloat()
	switch {
	case g.hasMemoryOperands() && isConstant && fitsInt32(n):
		return constant(n)
	case g.hasMemoryOperands():
		return operand{mode: anywhere, value: g.value(v)}
	case isConstant && g.loadStore.FitsImmediate(op, machineType(v.Type), n):
		return constant(n)
	}
	return g.reg(v)
}

// source asks whether a constant fits the instruction for an operation. These stand in where there is no arithmetic:
// a comparison takes the same constants as a subtraction, and a copy the same as a maximum.
const (
	compared = emit.Sub
	copied   = emit.Max
)

// sourceOrLoad is source, but it also absorbs a load that nothing else uses.
func (g *Generator) sourceOrLoad(op emit.Op, v *ssa.Value) operand {
	if g.canFoldLoad(v) && g.nodes[v.ID].loaded == machineType(v.Type) {
		return g.nodes[v.ID].address
	}
	return g.source(op, v)
}

// canFoldLoad reports whether the only user of v may do its load, because memory is still as it was.
func (g *Generator) canFoldLoad(v *ssa.Value) bool {
	return g.hasMemoryOperands() && v.Uses == 1 && g.nodes[v.ID].loadEpoch == g.memoryEpoch
}

// canAbsorb reports whether v is an op that its only user may compute as part of itself.
func (g *Generator) canAbsorb(v *ssa.Value, op ssa.Op) bool {
	return v.Op == op && v.Uses == 1 && v.Block == g.block
}

// asShift splits a shift by a constant that its user may absorb.
func (g *Generator) asShift(v *ssa.Value) (x *ssa.Value, count int64, ok bool) {
	isShift := v.Op == ssa.OpShl || v.Op == ssa.OpShr || v.Op == ssa.OpUshr
	if !isShift || !g.canAbsorb(v, v.Op) || v.Args[1].Op != ssa.OpConst {
		return nil, 0, false
	}
	return v.Args[0], v.Args[1].Aux & int64(v.Type.Bits()-1), true
}

// maxScale is the greatest shift of the index in an address.
const maxScale = 3

// asScaled splits a left shift that an address may absorb.
func (g *Generator) asScaled(v *ssa.Value) (x *ssa.Value, shift uint8, ok bool) {
	x, count, ok := g.asShift(v)
	return x, uint8(count), ok && v.Op == ssa.OpShl && count <= maxScale
}
