package tier1

import (
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/runtime/layout"
)

// checkIndex checks the array in slot first and the index after it.
func (c *Compiler) checkIndex(first int) (array emit.Reg, index emit.Operand) {
	index = c.regOrImm(first + 1)
	array = c.checkNull(first)
	if index.IsReg() {
		if c.isBounded(index.Reg(), array) {
			return array, index
		}
		c.setBounded(index.Reg(), array)
	}
	length := c.e.Length(array)
	c.e.Branch(emit.If(emit.I32, index, emit.AboveEqual, length), c.failure(layout.HelperThrowIndex, index, length))
	return array, index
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
	e, slot := c.e, c.top-k.Slots()
	first := slot - 2
	array, index := c.checkIndex(first)
	v := c.regOrImm(slot)
	if k.Shift() == 3 && v.IsImm() && v.Imm() != int64(int32(v.Imm())) { // storing it would need the scratch register too
		v = emit.R(c.reg(slot))
	}
	store := func(v emit.Operand) emit.Addr {
		at := e.Element(k, array, index, e.Scratch)
		e.Store(emit.TypeOf(k), at, v, emit.Plain)
		return at
	}
	switch {
	case k == layout.Reference && v.IsReg():
		sub, super := c.intTemp(), c.intTemp()
		e.CheckArrayStore(array, v.Reg(), sub, super, c.failure(layout.HelperThrowArrayStore, v))
		e.MarkSlot(store(v))
	case k == layout.Byte && v != emit.Imm(0) && v != emit.Imm(1):
		// The same instruction stores into an array of boolean, which takes one bit.
		bit, booleans, done := c.intTemp(), c.view.FindClass(nil, "[Z"), e.NewLabel()
		e.Branch(e.InstanceTest(array, booleans, emit.NoReg), e.Later(func() {
			e.Move(emit.I32, emit.R(bit), v)
			e.Binary(emit.And, emit.I32, bit, bit, emit.Imm(1))
			e.Store(emit.U8, e.Element(k, array, index, e.Scratch), emit.R(bit), emit.Plain)
			e.Jump(done)
		}))
		store(v)
		e.Bind(done)
	default:
		store(v)
	}
	c.popTo(first)
}
