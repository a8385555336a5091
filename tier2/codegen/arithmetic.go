package codegen

import (
	"math"
	"math/bits"

	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/tier2/regalloc"
	"github.com/moka/moka/tier2/ssa"
)

var machineOps = [...]emit.Op{
	ssa.OpAdd: emit.Add, ssa.OpSub: emit.Sub, ssa.OpMul: emit.Mul, ssa.OpDiv: emit.Div, ssa.OpRem: emit.Rem,
	ssa.OpUDiv: emit.UDiv, ssa.OpURem: emit.URem, ssa.OpMulHigh: emit.MulHigh, ssa.OpUMulHigh: emit.UMulHigh,
	ssa.OpNeg: emit.Neg, ssa.OpAbs: emit.Abs, ssa.OpMin: emit.Min, ssa.OpMax: emit.Max,
	ssa.OpAnd: emit.And, ssa.OpOr: emit.Or, ssa.OpXor: emit.Xor,
	ssa.OpShl: emit.Shl, ssa.OpShr: emit.Sar, ssa.OpUshr: emit.Shr, ssa.OpRotateRight: emit.Ror,
	ssa.OpBitCount: emit.BitCount, ssa.OpLeadingZeros: emit.LeadingZeros, ssa.OpTrailingZeros: emit.TrailingZeros,
	ssa.OpReverseBytes: emit.ReverseBytes, ssa.OpSqrt: emit.Sqrt, ssa.OpFloor: emit.Floor, ssa.OpCeil: emit.Ceil, ssa.OpRint: emit.Rint,
}

// bitsOf returns a constant that is not an object.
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

// The operations by which source judges the constants of what is no arithmetic.
const (
	compared = emit.Sub
	copied   = emit.Max
)

// sourceOrLoad is source, but it also takes over a load that nothing else uses.
func (g *Generator) sourceOrLoad(op emit.Op, v *ssa.Value) operand {
	if g.canFoldLoad(v) && g.nodes[v.ID].loaded == machineType(v.Type) {
		return g.nodes[v.ID].address
	}
	return g.source(op, v)
}

// canFoldLoad reports whether the only user of v may do its load, because memory is still as it was.
func (g *Generator) canFoldLoad(v *ssa.Value) bool {
	return g.hasMemoryOperands() && v.Uses == 1 && g.nodes[v.ID].loadEpoch == g.epoch
}

// isPart reports whether v is an op that its only user may compute as part of itself.
func (g *Generator) isPart(v *ssa.Value, op ssa.Op) bool {
	return v.Op == op && v.Uses == 1 && v.Block == g.block
}

// asShift splits a shift by a constant that its user may compute.
func (g *Generator) asShift(v *ssa.Value) (x *ssa.Value, count int64, ok bool) {
	if v.Op < ssa.OpShl || v.Op > ssa.OpUshr || !g.isPart(v, v.Op) || v.Args[1].Op != ssa.OpConst {
		return nil, 0, false
	}
	return v.Args[0], v.Args[1].Aux & int64(v.Type.Bits()-1), true
}

func (g *Generator) selectUnary(v *ssa.Value) {
	g.add(instr{kind: unary, op: machineOps[v.Op], t: machineType(v.Args[0].Type)}, regalloc.InPlace, g.value(v), g.reg(v.Args[0]))
}

func (g *Generator) selectBinary(v *ssa.Value) {
	x, y := v.Args[0], v.Args[1]
	if v.Op.Commutes() && (x.Op.IsConstant() || g.canFoldLoad(x) && !y.Op.IsConstant() && !g.canFoldLoad(y)) {
		x, y = y, x
	}
	in, def := instr{kind: binary, op: machineOps[v.Op], t: machineType(v.Type)}, g.value(v)
	if v.Type.IsInteger() && (y.Op == ssa.OpConst && g.selectWithConstant(v, in, x, y) || g.selectShifted(v, in, x, y) || g.selectMulAdd(v, in, x, y)) {
		return
	}
	flags := regalloc.InPlace
	if v.Op.Commutes() {
		flags |= regalloc.Commutes
	}
	g.add(in, flags, def, g.reg(x), g.sourceOrLoad(in.op, y))
}

// quotient is the result of the newest division of a value by a constant.
type quotient struct {
	divisor int64
	value   regalloc.Value
	stretch int32
}

// selectDivision divides by a constant, once for both the quotient and the remainder.
func (g *Generator) selectDivision(v, x *ssa.Value, d int64) {
	t, q := machineType(v.Type), &g.nodes[x.ID].quotient
	if q.divisor != d || q.stretch != g.stretch {
		*q = (quotient{d, g.value(v), g.stretch})
		if v.Op == ssa.OpRem {
			q.value = g.newValue(t)
		}
		g.add(instr{kind: divide, t: t}, 0, q.value, g.reg(x), constant(d), constant(v.Aux), temp())
	}
	switch {
	case q.value == g.value(v):
	case v.Op == ssa.OpDiv:
		g.add(instr{kind: move, t: t}, regalloc.InPlace, g.value(v), inReg(q.value))
	case g.hasMemoryOperands() || isPowerOfTwo(d):
		product := g.multiply(t, g.newValue(t), q.value, v.Args[1])
		g.add(instr{kind: binary, op: emit.Sub, t: t}, regalloc.InPlace, g.value(v), g.reg(x), inReg(product))
	default:
		g.add(instr{kind: mulAdd, op: emit.Sub, t: t}, 0, g.value(v), g.reg(x), inReg(q.value), g.reg(v.Args[1]))
	}
}

// multiply defines def as x times a constant. Two quick instructions beat a multiplication in a chain, as of a hash function.
func (g *Generator) multiply(t emit.Type, def, x regalloc.Value, factor *ssa.Value) regalloc.Value {
	apply := func(op emit.Op, flags regalloc.Flags, def, x regalloc.Value, y operand) regalloc.Value {
		return g.add(instr{kind: binary, op: op, t: t}, flags, def, inReg(x), y)
	}
	n := factor.Aux
	switch zeros := bits.TrailingZeros64(uint64(n)); {
	case n == 7 && g.hasMemoryOperands():
		eightfold := g.add(instr{kind: lea, t: t}, 0, g.newValue(t), at(emit.NoReg, 0).indexedBy(x, 3))
		return apply(emit.Sub, regalloc.InPlace, def, eightfold, inReg(x))
	case n > 3 && isPowerOfTwo(n+1):
		scaled := apply(emit.Shl, 0, g.newValue(t), x, constant(int64(bits.Len64(uint64(n)))))
		return apply(emit.Sub, regalloc.InPlace, def, scaled, inReg(x))
	case n > 0 && zeros > 0 && n>>zeros <= 9 && isPowerOfTwo(n>>zeros-1):
		return apply(emit.Shl, regalloc.InPlace, def, apply(emit.Mul, 0, g.newValue(t), x, constant(n>>zeros)), constant(int64(zeros)))
	case isPowerOfTwo(n):
		return apply(emit.Shl, regalloc.InPlace, def, x, constant(int64(zeros)))
	}
	return apply(emit.Mul, regalloc.InPlace, def, x, g.source(emit.Mul, factor))
}

// selectWithConstant reports whether it found a better way to apply an integer operation to a constant.
func (g *Generator) selectWithConstant(v *ssa.Value, in instr, x, y *ssa.Value) bool {
	switch def, n := g.value(v), y.Aux; {
	case (in.op == emit.Div || in.op == emit.Rem) && n != 0:
		g.selectDivision(v, x, n)
	case in.op == emit.And && n == math.MaxUint8 && g.canFoldLoad(x) && g.nodes[x.ID].loaded == emit.I8:
		g.add(instr{kind: load, t: emit.U8}, 0, def, g.nodes[x.ID].address)
	case in.op == emit.Xor && n == -1:
		g.add(instr{kind: unary, op: emit.Not, t: in.t}, regalloc.InPlace, def, g.reg(x))
	case in.op == emit.Mul:
		g.multiply(in.t, def, g.value(x), y)
	case in.op == emit.Add && g.hasMemoryOperands() && fitsInt32(n):
		sum, ok := g.asAddress(x)
		sum.n = n
		if ok {
			g.add(instr{kind: lea, t: in.t}, 0, def, sum)
		}
		return ok
	default:
		return false
	}
	return true
}

func isPowerOfTwo(n int64) bool { return n > 0 && n&(n-1) == 0 }

// asAddress returns a sum of two registers, of which one may be scaled, as an address.
func (g *Generator) asAddress(v *ssa.Value) (operand, bool) {
	if n, ok := v.ConstOperand(ssa.OpMul); ok && g.isPart(v, ssa.OpMul) && n <= 9 && isPowerOfTwo(n-1) {
		x := g.value(v.Args[0])
		return from(x, 0).indexedBy(x, uint8(bits.TrailingZeros64(uint64(n-1)))), true
	}
	if !g.isPart(v, ssa.OpAdd) {
		return operand{}, false
	}
	for i := range 2 {
		base, index := v.Args[i], v.Args[1-i]
		if scaled, count, ok := g.asShift(index); ok && index.Op == ssa.OpShl && count <= 3 {
			return from(g.value(base), 0).indexedBy(g.value(scaled), uint8(count)), true
		}
	}
	x, y := v.Args[0], v.Args[1]
	if y.Op.IsConstant() || g.canFoldLoad(x) || g.canFoldLoad(y) {
		return operand{}, false
	}
	return from(g.value(x), 0).indexedBy(g.value(y), 0), true
}

// selectShifted reports whether it could take over a shift of one of the operands.
func (g *Generator) selectShifted(v *ssa.Value, in instr, x, y *ssa.Value) bool {
	switch in.op {
	case emit.Add, emit.Sub, emit.And, emit.Or, emit.Xor:
	default:
		return false
	}
	if _, _, ok := g.asShift(y); !ok && v.Op.Commutes() {
		x, y = y, x
	}
	z, count, ok := g.asShift(y)
	if !ok || x.Op.IsConstant() || g.hasMemoryOperands() && (in.op != emit.Add || y.Op != ssa.OpShl || count > 3) {
		return false
	}
	in.kind, in.shift = shifted, machineOps[y.Op]
	g.add(in, 0, g.value(v), g.reg(x), g.reg(z), constant(count))
	return true
}

// selectMulAdd reports whether it could take over a product that is added or subtracted.
func (g *Generator) selectMulAdd(v *ssa.Value, in instr, x, y *ssa.Value) bool {
	if in.op == emit.Add && !g.isPart(y, ssa.OpMul) {
		x, y = y, x
	}
	if g.hasMemoryOperands() || in.op != emit.Add && in.op != emit.Sub || !g.isPart(y, ssa.OpMul) {
		return false
	}
	in.kind = mulAdd
	g.add(in, 0, g.value(v), g.reg(x), g.reg(y.Args[0]), g.reg(y.Args[1]))
	return true
}

func (g *Generator) selectConversion(v *ssa.Value) {
	x := v.Args[0]
	if g.nodes[v.ID].value == 0 && g.keepsBits(v) {
		g.nodes[v.ID].value = g.value(x)
		g.virtuals[g.value(x)].t = emit.I64
		return
	}
	in := instr{kind: convert, t: machineType(v.Type), from: machineType(x.Type)}
	switch v.Op {
	case ssa.OpNarrow:
		in.t = emit.TypeOf(v.Kind)
	case ssa.OpZeroExtend, ssa.OpBitcast:
		in.kind, in.t = move, in.from
	}
	g.add(in, regalloc.InPlace, g.value(v), g.reg(x))
}

// keepsBits reports whether a conversion between int and long can share the value of its operand, if that is
// stored whole. An int phi cannot be, since its arguments are not.
func (g *Generator) keepsBits(v *ssa.Value) bool {
	x := v.Args[0]
	switch {
	case x.Op.IsConstant():
		return false
	case v.Op == ssa.OpZeroExtend:
		return x.Op != ssa.OpPhi
	}
	return v.Op == ssa.OpConvert && v.Type == ssa.Int && x.Type == ssa.Long && x.PossibleBits()>>32 == 0
}

func (g *Generator) selectThreeWay(v *ssa.Value) {
	x, y, t := v.Args[0], v.Args[1], machineType(v.Args[0].Type)
	if !v.Cond.IsUnsigned() {
		g.add(instr{kind: threeWay, t: t, origin: v}, 0, g.value(v), g.reg(x), g.source(compared, y))
		return
	}
	g.combineTests(g.value(v), emit.Sub, emit.Above, emit.Below, x, y)
}

// combineTests defines def as op of two relations between x and y, each 1 or 0.
func (g *Generator) combineTests(def regalloc.Value, op emit.Op, first, second emit.Cond, x, y *ssa.Value) regalloc.Value {
	test := func(c emit.Cond) operand {
		in := instr{kind: set, cond: condition{cond: c, t: machineType(x.Type)}}
		return inReg(g.add(in, 0, g.newValue(emit.I32), g.reg(x), g.source(compared, y)))
	}
	return g.add(instr{kind: binary, op: op, t: emit.I32}, regalloc.InPlace, def, test(first), test(second))
}
