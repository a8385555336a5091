package tier1

import (
	bc "github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// namedClass returns the class of the current instruction, or nil if it is not resolved yet.
// In either case the operand has the offset of its class block at run time.
func (c *Compiler) namedClass() (*class.Class, emit.Operand) {
	if link, ok := c.link(); ok {
		return link.Class, emit.Imm(link.Class.Offset)
	}
	return nil, emit.R(c.linkLater(c.intTemp()))
}

func (c *Compiler) newObject() {
	known, block := c.namedClass()
	dst := c.intTemp()
	slow := c.slowPath(layout.HelperNewInstance, jit.Reexecute, dst, block)
	if known == nil {
		c.e.NewInstance(dst, block.Reg(), slow.entry)
	} else {
		c.e.NewObject(dst, known, slow.entry)
	}
	c.e.Bind(slow.back)
	c.pushReg(layout.Reference, dst, nonNull)
}

// constructObject stands for the call of Object.<init>.
func (c *Compiler) constructObject(expansion) {
	object := c.reg(c.top - 1)
	temp := c.intTemp()
	c.popTo(c.top - 1)
	isFinalizable := c.e.IsFinalizable(object, temp)
	c.slowIf(isFinalizable, c.slowPath(layout.HelperFinalizable, jit.After, emit.NoReg, emit.R(object)))
}

func (c *Compiler) newArray() {
	known, block := c.namedClass()
	element := layout.Reference
	if c.in.Op == bc.Newarray {
		element = known.Element.Kind
	}
	length := c.regOrImm(c.top - 1)
	dst := c.intTemp()
	slow := c.slowPath(layout.HelperNewArray, jit.Reexecute, dst, block, length)
	c.e.NewArray(dst, element, block, length, slow.entry)
	c.e.Bind(slow.back)
	c.popTo(c.top - 1)
	c.pushReg(layout.Reference, dst, nonNull)
}

func (c *Compiler) newMultiArray() {
	_, block := c.namedClass()
	first := c.top - c.in.Extra
	dst := c.intTemp()
	for i, v := range c.slots[first:c.top] {
		c.e.Move(emit.I32, emit.Mem(c.e.Spill(i)), c.place(first+i, v))
	}
	slow := c.slowPath(layout.HelperNewMultiArray, jit.Reexecute, dst, block, emit.Imm(c.in.Extra))
	c.e.Jump(slow.entry)
	c.e.Bind(slow.back)
	c.popTo(first)
	c.pushReg(layout.Reference, dst, nonNull)
}

// typeTest is checkcast or instanceof, past the test for null.
type typeTest struct {
	object, temp emit.Reg
	class        *class.Class // or nil, and then super has its block
	super        emit.Reg
}

// startTypeTest goes to null if the object is null, and otherwise profiles it. Only then is the class resolved.
func (c *Compiler) startTypeTest(null emit.Label) typeTest {
	link, linked := c.link()
	t := typeTest{class: link.Class}
	t.object = c.reg(c.top - 1)
	t.temp = c.intTemp()
	if !linked {
		t.super = c.intTemp()
	}
	if !c.slots[c.top-1].is(nonNull) {
		c.e.Branch(emit.IsZero(emit.R(t.object)), c.countNullThen(null))
	}
	c.countClass(t.object)
	if !linked {
		c.linkLater(t.super)
		c.e.Move(emit.I32, emit.R(t.temp), c.e.ClassWord(t.object))
	}
	return t
}

func (c *Compiler) checkCast() {
	e := c.e
	done := e.NewLabel()
	t := c.startTypeTest(done)
	if t.class == nil {
		fail := c.throwPath(layout.HelperThrowClassCast, emit.R(t.object), emit.R(t.super))
		e.CheckSubtype(t.temp, t.super, fail)
	} else {
		fail := c.throwPath(layout.HelperThrowClassCast, emit.R(t.object), emit.Imm(t.class.Offset))
		e.Branch(e.InstanceTest(t.object, t.class, t.temp).Not(), fail)
	}
	e.Bind(done)
}

func (c *Compiler) instanceOf() {
	e := c.e
	no, done := e.NewLabel(), e.NewLabel()
	t := c.startTypeTest(no)
	if t.class == nil {
		e.CheckSubtype(t.temp, t.super, no)
		e.Move(emit.I32, emit.R(t.temp), emit.Imm(1))
	} else {
		e.Set(t.temp, e.InstanceTest(t.object, t.class, t.temp))
	}
	e.Bind(done)
	e.Later(func() {
		e.Bind(no)
		e.Move(emit.I32, emit.R(t.temp), emit.Imm(0))
		e.Jump(done)
	})
	c.popTo(c.top - 1)
	c.pushReg(layout.Int, t.temp, 0)
}
