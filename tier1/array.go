package tier1

import (
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/runtime/layout"
)

// checkIndex emits the null check of the array in slot first, and the range check of the index after it.
func (c *Compiler) checkIndex(first int) (array emit.Reg, index emit.Operand) {
	index = c.regOrImm(first + 1)
	array = c.checkNull(first)
	if index.IsReg() {
		if c.isRangeChecked(index.Reg(), array) {
			return array, index
		}
		c.setRangeChecked(index.Reg(), array)
	}
	length := c.e.Length(array)
	outOfRange := emit.If(emit.I32, index, emit.AboveEqual, length) // unsigned, so a negative index is too
	c.e.Branch(outOfRange, c.throwPath(layout.HelperThrowIndex, index, length))
	return array, index
}

func (c *Compiler) arrayLength() {
	slot := c.top - 1
	array := c.checkNull(slot)
	dst := c.result(slot, layout.Int, emit.R(array))
	c.e.Move(emit.I32, emit.R(dst), c.e.Length(array))
}

func (c *Compiler) loadElement(k layout.Kind) {
	first := c.top - 2
	array, index := c.checkIndex(first)
	c.readElement(first, k, array, index)
}

// readElement replaces the operands from slot first on with an element that is within bounds.
func (c *Compiler) readElement(first int, k layout.Kind, array emit.Reg, index emit.Operand) {
	dst := c.result(first, k, index, emit.R(array))
	c.e.Load(emit.TypeOf(k), dst, c.e.Element(k, array, index, c.e.Scratch), emit.Plain)
}

func (c *Compiler) storeElement(k layout.Kind) {
	valueSlot := c.top - k.Slots()
	first := valueSlot - 2
	array, index := c.checkIndex(first)
	v := c.regOrImm(valueSlot)
	if k.Size() == 8 && v.IsImm() && v.Imm() != int64(int32(v.Imm())) {
		v = emit.R(c.reg(valueSlot)) // storing it would need the scratch register, which the address may have
	}
	switch {
	case k == layout.Reference && v.IsReg():
		sub, super := c.intTemp(), c.intTemp()
		c.e.CheckArrayStore(array, v.Reg(), sub, super, c.throwPath(layout.HelperThrowArrayStore, v))
		at := c.writeElement(k, array, index, v)
		c.e.MarkSlot(at)
	case k == layout.Byte && v != emit.Imm(0) && v != emit.Imm(1):
		c.writeByteOrBoolean(array, index, v)
	default:
		c.writeElement(k, array, index, v)
	}
	c.popTo(first)
}

// writeElement stores v in an element that is within bounds, and returns its address.
func (c *Compiler) writeElement(k layout.Kind, array emit.Reg, index, v emit.Operand) emit.Addr {
	at := c.e.Element(k, array, index, c.e.Scratch)
	c.e.Store(emit.TypeOf(k), at, v, emit.Plain)
	return at
}

// writeByteOrBoolean is writeElement for bastore, which keeps only the lowest bit in an array of boolean.
func (c *Compiler) writeByteOrBoolean(array emit.Reg, index, v emit.Operand) {
	e := c.e
	bit := c.intTemp()
	done := e.NewLabel()
	isBooleans := e.InstanceTest(array, c.view.FindClass(nil, "[Z"), emit.NoReg)
	e.Branch(isBooleans, e.Later(func() {
		e.Move(emit.I32, emit.R(bit), v)
		e.Binary(emit.And, emit.I32, bit, bit, emit.Imm(1))
		c.writeElement(layout.Boolean, array, index, emit.R(bit))
		e.Jump(done)
	}))
	c.writeElement(layout.Byte, array, index, v)
	e.Bind(done)
}
