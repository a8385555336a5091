package tier1

import (
	bc "github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/runtime/layout"
)

// binaryOps holds the operation of each instruction that is one plain operation on two operands.
var binaryOps = [...]emit.Op{
	bc.Iadd: emit.Add, bc.Ladd: emit.Add, bc.Fadd: emit.Add, bc.Dadd: emit.Add,
	bc.Isub: emit.Sub, bc.Lsub: emit.Sub, bc.Fsub: emit.Sub, bc.Dsub: emit.Sub,
	bc.Imul: emit.Mul, bc.Lmul: emit.Mul, bc.Fmul: emit.Mul, bc.Dmul: emit.Mul,
	bc.Fdiv: emit.Div, bc.Ddiv: emit.Div,
	bc.Ishl: emit.Shl, bc.Lshl: emit.Shl,
	bc.Ishr: emit.Sar, bc.Lshr: emit.Sar,
	bc.Iushr: emit.Shr, bc.Lushr: emit.Shr,
	bc.Iand: emit.And, bc.Land: emit.And,
	bc.Ior: emit.Or, bc.Lor: emit.Or,
	bc.Ixor: emit.Xor, bc.Lxor: emit.Xor,
}

// arithmetic compiles the instructions from iadd to i2s, iinc apart.
func (c *Compiler) arithmetic() {
	op := c.in.Op
	pop, push := op.Effect()
	first := c.top - bc.Slots(pop)
	k := layout.Kind(push[0])
	switch op {
	case bc.I2b:
		c.narrow(layout.Byte)
	case bc.I2c:
		c.narrow(layout.Char)
	case bc.I2s:
		c.narrow(layout.Short)
	case bc.I2l, bc.I2f, bc.I2d, bc.L2i, bc.L2f, bc.L2d, bc.F2i, bc.F2l, bc.F2d, bc.D2i, bc.D2l, bc.D2f:
		c.convert(first, k)
	case bc.Ineg, bc.Lneg, bc.Fneg, bc.Dneg:
		c.unary(emit.Neg, first, k)
	case bc.Idiv, bc.Ldiv:
		c.divide(emit.Div, first, k)
	case bc.Irem, bc.Lrem:
		c.divide(emit.Rem, first, k)
	case bc.Frem, bc.Drem:
		c.floatRemainder(first, k)
	default:
		c.binary(binaryOps[op], first, k)
	}
}

// binary replaces the two operands that start at slot first with the result of op.
func (c *Compiler) binary(op emit.Op, first int, k layout.Kind) {
	left, right := first, first+k.Slots()
	if op.Commutes() && !c.slots[left].inReg() {
		left, right = right, left
	}
	y := c.operand(right)
	x := c.reg(left)
	reusable := []emit.Operand{emit.R(x), y}
	if !op.Commutes() && !k.IsFloat() { // a result in y's register would cost extra moves
		reusable = reusable[:1]
	}
	dst := c.result(first, k, reusable...)
	c.e.Binary(op, emit.TypeOf(k), dst, x, y)
}

// unary replaces the operand at slot first with the result of op, which has kind k.
func (c *Compiler) unary(op emit.Op, first int, k layout.Kind) {
	t := c.slots[first].machineType()
	x := c.reg(first)
	dst := c.result(first, k, emit.R(x))
	c.e.Unary(op, t, dst, x)
}

// divide compiles an integer quotient or remainder.
func (c *Compiler) divide(op emit.Op, first int, k layout.Kind) {
	t, second := emit.TypeOf(k), first+k.Slots()
	if divisor := c.slots[second]; divisor.is(constant) && divisor.bits != 0 {
		x := c.reg(first)
		temp := c.intTemp()
		dst := c.result(first, k, emit.R(x))
		emit.DivideByConstant(c.e, op, t, dst, x, divisor.bits, temp)
		return
	}
	isZero := emit.If(t, emit.R(c.reg(second)), emit.Equal, emit.Imm(0))
	c.e.Branch(isZero, c.throwPath(layout.HelperThrowDivideByZero))
	c.binary(op, first, k)
}

func (c *Compiler) floatRemainder(first int, k layout.Kind) {
	t, helper := emit.TypeOf(k), layout.HelperFloatRem
	if k == layout.Double {
		helper = layout.HelperDoubleRem
	}
	c.e.SetHelperArg(0, t, c.operand(first))
	c.e.SetHelperArg(1, t, c.operand(first+k.Slots()))
	c.e.CallLeaf(helper)
	c.e.Move(t, emit.R(c.result(first, k)), c.e.HelperResult())
}

func (c *Compiler) convert(first int, to layout.Kind) {
	v := c.slots[first]
	if v.is(constant) && !v.kind.IsFloat() && !to.IsFloat() {
		c.popTo(first)
		c.pushConstant(to, v.bits)
		return
	}
	x := c.reg(first)
	c.e.Convert(emit.TypeOf(to), c.result(first, to, emit.R(x)), v.machineType(), x)
}

// narrow cuts the int on top of the stack to what a variable of kind k can hold.
func (c *Compiler) narrow(k layout.Kind) {
	first := c.top - 1
	switch v := c.slots[first]; {
	case v.is(constant):
		c.popTo(first)
		c.pushConstant(k, int64(layout.Value(v.bits).Narrow(k)))
	case k == layout.Boolean:
		x := c.reg(first)
		c.e.Binary(emit.And, emit.I32, c.result(first, k, emit.R(x)), x, emit.Imm(1))
	default:
		c.convert(first, k)
	}
}
