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
	ssa.OpReverseBytes: emit.ReverseBytes,
	ssa.OpSqrt:         emit.Sqrt, ssa.OpFloor: emit.Floor, ssa.OpCeil: emit.Ceil, ssa.OpRint: emit.Rint,
}

func (g *Generator) selectUnary(v *ssa.Value) {
	x := v.Args[0]
	g.add(instr{kind: unary, op: machineOps[v.Op], t: machineType(x.Type)}, regalloc.InPlace, g.value(v), g.reg(x))
}

func (g *Generator) selectBinary(v *ssa.Value) {
	x, y := v.Args[0], v.Args[1]
	if v.Op.Commutes() && g.isBetterSecond(x, y) {
		x, y = y, x
	}
	in := instr{kind: binary, op: machineOps[v.Op], t: machineType(v.Type)}
	def := g.value(v)
	if v.Type.IsInteger() {
		if y.Op == ssa.OpConst && g.selectWithConstant(v, in, x, y) {
			return
		}
		if g.selectShifted(v, in, x, y) || g.selectMulAdd(v, in, x, y) {
			return
		}
	}
	flags := regalloc.InPlace
	if v.Op.Commutes() {
		flags |= regalloc.Commutes
	}
	g.add(in, flags, def, g.reg(x), g.sourceOrLoad(in.op, y))
}

// isBetterSecond reports whether x gains more than y from being the second operand, which may be a constant or a load.
func (g *Generator) isBetterSecond(x, y *ssa.Value) bool {
	return x.Op.IsConstant() || g.canFoldLoad(x) && !y.Op.IsConstant() && !g.canFoldLoad(y)
}

// quotient is the result of the newest division of a value by a constant. It is reused within one gcEpoch.
type quotient struct {
	divisor int64
	value   regalloc.Value
	gcEpoch int32
}

// selectDivision divides x by a constant, once for both the quotient and the remainder.
func (g *Generator) selectDivision(v, x *ssa.Value, d int64) {
	t, def := machineType(v.Type), g.value(v)
	q := &g.nodes[x.ID].quotient
	if q.divisor != d || q.gcEpoch != g.gcEpoch {
		*q = quotient{divisor: d, value: def, gcEpoch: g.gcEpoch}
		if v.Op == ssa.OpRem {
			q.value = g.newValue(t)
		}
		g.add(instr{kind: divide, t: t}, 0, q.value, g.reg(x), constant(d), constant(v.Aux), temp())
	}
	if v.Op == ssa.OpDiv {
		if q.value != def {
			g.add(instr{kind: move, t: t}, regalloc.InPlace, def, inReg(q.value))
		}
		return
	}
	// The remainder is x - q*d.
	if g.hasMemoryOperands() || isPowerOfTwo(d) {
		product := g.multiply(t, g.newValue(t), q.value, v.Args[1])
		g.add(instr{kind: binary, op: emit.Sub, t: t}, regalloc.InPlace, def, g.reg(x), inReg(product))
	} else {
		g.add(instr{kind: mulAdd, op: emit.Sub, t: t}, 0, def, g.reg(x), inReg(q.value), g.reg(v.Args[1]))
	}
}

// multiply defines def as x times a constant, with strength reduction: two quick instructions beat
// a multiplication in a chain of dependent ones, as in a hash function.
func (g *Generator) multiply(t emit.Type, def, x regalloc.Value, factor *ssa.Value) regalloc.Value {
	first := func(op emit.Op, n int64) regalloc.Value {
		return g.compute(instr{kind: binary, op: op, t: t}, 0, inReg(x), constant(n))
	}
	last := func(op emit.Op, a regalloc.Value, b operand) regalloc.Value {
		return g.add(instr{kind: binary, op: op, t: t}, regalloc.InPlace, def, inReg(a), b)
	}
	n := factor.Aux
	zeros := int64(bits.TrailingZeros64(uint64(n)))
	switch {
	case n == 7 && g.hasMemoryOperands(): // 8x - x, where an address scales without a copy
		eightfold := g.compute(instr{kind: lea, t: t}, 0, at(emit.NoReg, 0).indexedBy(x, maxScale))
		return last(emit.Sub, eightfold, inReg(x))
	case n > 3 && isPowerOfTwo(n+1): // 31x is 32x - x
		scaled := first(emit.Shl, int64(bits.Len64(uint64(n))))
		return last(emit.Sub, scaled, inReg(x))
	case n > 0 && zeros > 0 && isScalePlusOne(n>>zeros): // 10x is 5x << 1
		odd := first(emit.Mul, n>>zeros)
		return last(emit.Shl, odd, constant(zeros))
	case isPowerOfTwo(n):
		return last(emit.Shl, x, constant(zeros))
	}
	return last(emit.Mul, x, g.source(emit.Mul, factor))
}

// isScalePlusOne reports whether n is 2, 3, 5 or 9, so that n*x is x plus a scaled x.
func isScalePlusOne(n int64) bool { return n <= 1<<maxScale+1 && isPowerOfTwo(n-1) }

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
		if !ok {
			return false
		}
		sum.n = n
		g.add(instr{kind: lea, t: in.t}, 0, def, sum)
	default:
		return false
	}
	return true
}

func isPowerOfTwo(n int64) bool { return n > 0 && n&(n-1) == 0 }

// asAddress returns a sum of two registers, of which one may be scaled, as an address.
func (g *Generator) asAddress(v *ssa.Value) (operand, bool) {
	if n, ok := v.ConstOperand(ssa.OpMul); ok && g.canAbsorb(v, ssa.OpMul) && isScalePlusOne(n) {
		x := g.value(v.Args[0])
		return from(x, 0).indexedBy(x, uint8(bits.TrailingZeros64(uint64(n-1)))), true
	}
	if !g.canAbsorb(v, ssa.OpAdd) {
		return operand{}, false
	}
	for i := range 2 {
		base, index := v.Args[i], v.Args[1-i]
		if scaled, shift, ok := g.asScaled(index); ok {
			return from(g.value(base), 0).indexedBy(g.value(scaled), shift), true
		}
	}
	x, y := v.Args[0], v.Args[1]
	if y.Op.IsConstant() || g.canFoldLoad(x) || g.canFoldLoad(y) {
		return operand{}, false
	}
	return from(g.value(x), 0).indexedBy(g.value(y), 0), true
}

// selectShifted reports whether it could absorb a shift of one of the operands.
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
	if !ok || x.Op.IsConstant() {
		return false
	}
	isAddress := in.op == emit.Add && y.Op == ssa.OpShl && count <= maxScale
	if g.hasMemoryOperands() && !isAddress { // amd64 shifts an operand only in an address
		return false
	}
	in.kind, in.shift = shifted, machineOps[y.Op]
	g.add(in, 0, g.value(v), g.reg(x), g.reg(z), constant(count))
	return true
}

// selectMulAdd reports whether it could absorb a product that is added or subtracted.
func (g *Generator) selectMulAdd(v *ssa.Value, in instr, x, y *ssa.Value) bool {
	if in.op == emit.Add && !g.canAbsorb(y, ssa.OpMul) {
		x, y = y, x
	}
	if g.hasMemoryOperands() || in.op != emit.Add && in.op != emit.Sub || !g.canAbsorb(y, ssa.OpMul) {
		return false
	}
	in.kind = mulAdd
	g.add(in, 0, g.value(v), g.reg(x), g.reg(y.Args[0]), g.reg(y.Args[1]))
	return true
}

func (g *Generator) selectConversion(v *ssa.Value) {
	x := v.Args[0]
	// The conversion is free if it can share x's virtual register, unless a phi has given it one of its own already.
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

// keepsBits reports whether a conversion between int and long leaves all 64 bits of a register as they are. The shared
// value is then spilled as a long. An int phi cannot be, since its arguments are not.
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
