package tier1

import (
	bc "github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/runtime/layout"
)

// arithmetic compiles the instructions from iadd to i2s, iinc apart.
func (c *Compiler) arithmetic() {
	op := c.in.Op
	pop, push := op.Effect()
	first, k := c.top-bc.Slots(pop), layout.Kind(push[0])
	switch {
	case op >= bc.I2b:
		c.narrow(layout.Kind("BCS"[op-bc.I2b]))
	case op >= bc.I2l:
		c.convert(first, k)
	case op >= bc.Ishl:
		c.binary([...]emit.Op{emit.Shl, emit.Sar, emit.Shr, emit.And, emit.Or, emit.Xor}[(op-bc.Ishl)/2], first, k)
	case op >= bc.Ineg:
		c.unary(emit.Neg, first, k)
	case op == bc.Frem || op == bc.Drem:
		c.floatRemainder(first, k)
	case op >= bc.Idiv && !k.IsFloat():
		c.divide([...]emit.Op{emit.Div, emit.Rem}[(op-bc.Idiv)/4], first, k)
	default:
		c.binary([...]emit.Op{emit.Add, emit.Sub, emit.Mul, emit.Div}[(op-bc.Iadd)/4], first, k)
	}
}

// binary replaces the two operands that start at slot first with the result of op.
func (c *Compiler) binary(op emit.Op, first int, k layout.Kind) {
	left, right := first, first+k.Slots()
	if op.Commutes() && !c.slots[left].inReg() {
		left, right = right, left
	}
	y, x := c.operand(right), c.reg(left)
	reusable := []emit.Operand{emit.R(x), y}
	if !op.Commutes() && !k.IsFloat() {
		reusable = reusable[:1]
	}
	c.e.Binary(op, emit.TypeOf(k), c.result(first, k, reusable...), x, y)
}

// unary replaces the operand at slot first with the result of op, which has kind k.
func (c *Compiler) unary(op emit.Op, first int, k layout.Kind) {
	t, x := c.slots[first].machineType(), c.reg(first)
	c.e.Unary(op, t, c.result(first, k, emit.R(x)), x)
}

func (c *Compiler) divide(op emit.Op, first int, k layout.Kind) {
	t, second := emit.TypeOf(k), first+k.Slots()
	if d := c.slots[second]; d.is(constant) && d.bits != 0 {
		x, temp := c.reg(first), c.intTemp()
		emit.DivideByConstant(c.e, op, t, c.result(first, k, emit.R(x)), x, d.bits, temp)
		return
	}
	c.e.Branch(emit.If(t, emit.R(c.reg(second)), emit.Equal, emit.Imm(0)), c.failure(layout.HelperThrowDivideByZero))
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
