package tier1

import (
	bc "github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// fieldAccess is an access to a field that may not be resolved yet.
type fieldAccess struct {
	kind   layout.Kind
	field  *class.Field // or nil, and then word has the link word
	word   emit.Reg
	object emit.Reg // NoReg for a static field
}

func (c *Compiler) startAccess() fieldAccess {
	a := fieldAccess{word: emit.NoReg, object: emit.NoReg}
	if link, ok := c.link(); ok {
		a.field = link.Field
		a.kind = link.Field.Kind
		return a
	}
	_, _, descriptor := c.scope.method.Pool().Member(c.in.PoolIndex())
	a.kind = layout.KindOf(descriptor)
	a.word = c.linkLater(c.intTemp())
	return a
}

// address returns where the field is. If it is not resolved, it is found in temp.
func (c *Compiler) address(a fieldAccess, temp emit.Reg) emit.Addr {
	e := c.e
	switch {
	case a.field == nil:
		e.Binary(emit.And, emit.I32, temp, a.word, emit.Imm(layout.LinkVolatile-1))
		if a.object != emit.NoReg {
			e.BinaryShifted(emit.Add, emit.I64, temp, temp, a.object, emit.Shl, layout.RefShift)
		}
		return e.Meta(temp, 0)
	case a.object == emit.NoReg:
		return e.Global(layout.Offset(a.field.Offset))
	}
	return e.Field(a.object, int32(a.field.Offset))
}

func (c *Compiler) getField() {
	a := c.startAccess()
	first := c.top
	if c.in.Op == bc.Getfield {
		first--
		a.object = c.checkNull(first)
	} else if a.field != nil && a.field.IsFinal() {
		if v, known := c.view.FieldValue(0, a.field); known {
			c.pushConstant(a.kind, int64(v))
			return
		}
	}
	order := emit.Plain
	if a.field == nil || a.field.IsVolatile() { // a volatile load is cheaper than a test of the link word
		order = emit.Volatile
	}
	at := c.address(a, a.word)
	dst := c.result(first, a.kind, emit.R(a.object), emit.R(a.word))
	c.e.Load(emit.TypeOf(a.kind), dst, at, order)
}

func (c *Compiler) putField() {
	e := c.e
	a := c.startAccess()
	slot := c.top - a.kind.Slots()
	first := slot
	if c.in.Op == bc.Putfield {
		first--
		a.object = c.checkNull(first)
	}
	if a.kind == layout.Boolean {
		c.narrow(a.kind)
	}
	t := emit.TypeOf(a.kind)
	v := c.regOrImm(slot)
	switch {
	case a.field == nil:
		at := c.address(a, c.intTemp())
		done := e.NewLabel()
		isVolatile := emit.If(emit.I32, emit.R(a.word), emit.Less, emit.Imm(0)) // LinkVolatile is the sign bit
		e.Branch(isVolatile, e.Later(func() {
			e.Store(t, at, v, emit.Volatile)
			e.Jump(done)
		}))
		e.Store(t, at, v, emit.Plain)
		e.Bind(done)
	case a.field.IsVolatile():
		e.Store(t, c.address(a, emit.NoReg), v, emit.Volatile)
	default:
		e.Store(t, c.address(a, emit.NoReg), v, emit.Plain)
	}
	if a.kind == layout.Reference && a.object != emit.NoReg && !v.IsImm() {
		e.MarkObject(a.object)
	}
	c.popTo(first)
}
