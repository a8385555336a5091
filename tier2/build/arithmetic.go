package build

import (
	"slices"

	bc "github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/arith"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// arithmetic parses an instruction that computes a number from one or two.
func (b *Builder) arithmetic(op bc.Op) {
	pop, _ := op.Effect()
	if len(pop) == 1 {
		x := b.pop(typeOf(pop[0]))
		b.push(b.unary(op, x))
		return
	}
	y := b.pop(typeOf(pop[1]))
	x := b.pop(typeOf(pop[0]))
	b.push(b.binary(op, x, y))
}

func (b *Builder) unary(op bc.Op, x *ssa.Value) *ssa.Value {
	switch op {
	case bc.Ineg, bc.Lneg, bc.Fneg, bc.Dneg:
		return b.block.Unary(ssa.OpNeg, x.Type, x)
	case bc.I2b:
		return b.block.Narrow(layout.Byte, x)
	case bc.I2c:
		return b.block.Narrow(layout.Char, x)
	case bc.I2s:
		return b.block.Narrow(layout.Short, x)
	}
	_, push := op.Effect()
	return b.block.Unary(ssa.OpConvert, typeOf(push[0]), x)
}

var binaryOps = [...]ssa.Op{
	bc.Iadd: ssa.OpAdd, bc.Ladd: ssa.OpAdd, bc.Fadd: ssa.OpAdd, bc.Dadd: ssa.OpAdd,
	bc.Isub: ssa.OpSub, bc.Lsub: ssa.OpSub, bc.Fsub: ssa.OpSub, bc.Dsub: ssa.OpSub,
	bc.Imul: ssa.OpMul, bc.Lmul: ssa.OpMul, bc.Fmul: ssa.OpMul, bc.Dmul: ssa.OpMul,
	bc.Idiv: ssa.OpDiv, bc.Ldiv: ssa.OpDiv, bc.Fdiv: ssa.OpDiv, bc.Ddiv: ssa.OpDiv,
	bc.Irem: ssa.OpRem, bc.Lrem: ssa.OpRem,
	bc.Ishl: ssa.OpShl, bc.Lshl: ssa.OpShl,
	bc.Ishr: ssa.OpShr, bc.Lshr: ssa.OpShr,
	bc.Iushr: ssa.OpUshr, bc.Lushr: ssa.OpUshr,
	bc.Iand: ssa.OpAnd, bc.Land: ssa.OpAnd,
	bc.Ior: ssa.OpOr, bc.Lor: ssa.OpOr,
	bc.Ixor: ssa.OpXor, bc.Lxor: ssa.OpXor,
}

func (b *Builder) binary(op bc.Op, x, y *ssa.Value) *ssa.Value {
	switch op {
	case bc.Lcmp, bc.Fcmpg, bc.Dcmpg:
		return b.compare(ssa.Lt, x, y, 1)
	case bc.Fcmpl, bc.Dcmpl:
		return b.compare(ssa.Lt, x, y, -1)
	case bc.Frem, bc.Drem:
		return b.floatRem(x, y)
	case bc.Idiv, bc.Ldiv, bc.Irem, bc.Lrem:
		b.check(b.isNonZero(y), jit.DivZeroCheck, layout.HelperThrowDivideByZero)
		return b.divide(binaryOps[op], x, y)
	}
	return b.block.Binary(binaryOps[op], x, y)
}

// divide emits an integer quotient or remainder. If the block has just computed the other of the two,
// one division serves both, since x % y is x - x/y*y.
func (b *Builder) divide(op ssa.Op, x, y *ssa.Value) *ssa.Value {
	quotientOp, remainderOp := ssa.OpDiv, ssa.OpRem
	if op == ssa.OpUDiv || op == ssa.OpURem {
		quotientOp, remainderOp = ssa.OpUDiv, ssa.OpURem
	}
	switch {
	case y.Op == ssa.OpConst: // becomes a multiplication anyway
	case op == remainderOp:
		if i := b.findRecent(quotientOp, x, y); i >= 0 {
			product := b.block.Binary(ssa.OpMul, b.block.Values[i], y)
			return b.block.Binary(ssa.OpSub, x, product)
		}
	default:
		if i := b.findRecent(remainderOp, x, y); i >= 0 {
			return b.insertQuotient(quotientOp, i)
		}
	}
	return b.block.Binary(op, x, y)
}

// findRecent returns the position of "x op y" among the last few values of the block, or -1.
func (b *Builder) findRecent(op ssa.Op, x, y *ssa.Value) int {
	const lookBack = 24
	values := b.block.Values
	for i := len(values) - 1; i >= max(0, len(values)-lookBack); i-- {
		if v := values[i]; v.Op == op && v.Args[0] == x && v.Args[1] == y {
			return i
		}
	}
	return -1
}

// insertQuotient rewrites the remainder at a position in the block to come from its quotient, and returns that.
func (b *Builder) insertQuotient(op ssa.Op, position int) *ssa.Value {
	remainder := b.block.Values[position]
	x, y := remainder.Args[0], remainder.Args[1]
	quotient := b.f.NewValue(op, x.Type, x, y)
	product := b.f.NewValue(ssa.OpMul, x.Type, quotient, y)
	quotient.Block, product.Block = b.block, b.block
	b.block.Values = slices.Insert(b.block.Values, position, quotient, product)
	remainder.Op = ssa.OpSub
	remainder.Args[1] = product
	return quotient
}

func (b *Builder) isNonZero(x *ssa.Value) *ssa.Value {
	return b.block.Cmp(ssa.Ne, x, b.f.Const(x.Type, 0))
}

// compare emits a three-way comparison, which gives ifNaN for floats that have no order.
func (b *Builder) compare(less ssa.Cond, x, y *ssa.Value, ifNaN int64) *ssa.Value {
	v := b.f.NewValue(ssa.OpCmp3, ssa.Int, x, y)
	if x.Type.IsFloat() {
		v.Aux = ifNaN
	} else {
		v.Cond = less
	}
	return b.block.Emit(v)
}

func (b *Builder) floatRem(x, y *ssa.Value) *ssa.Value {
	switch constant := x.Op == ssa.OpConst && y.Op == ssa.OpConst; {
	case constant && x.Type == ssa.Float:
		return b.f.Float(arith.FloatRem(x.Float(), y.Float()))
	case constant:
		return b.f.Double(arith.FloatRem(x.Double(), y.Double()))
	case x.Type == ssa.Float:
		return b.leaf(layout.HelperFloatRem, ssa.Float, x, y)
	}
	return b.leaf(layout.HelperDoubleRem, ssa.Double, x, y)
}

// leaf calls a helper that reaches no safepoint and changes no memory that the code can see.
func (b *Builder) leaf(helper layout.Helper, t ssa.Type, args ...*ssa.Value) *ssa.Value {
	v := b.block.Add(ssa.OpLeaf, t, args...)
	v.Aux, v.Alias = int64(helper), ssa.Immutable
	return v
}
