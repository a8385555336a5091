package tier1

import (
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/layout"
)

// link resolves the current instruction now, if that takes no Java code.
func (c *Compiler) link() (jit.Link, bool) { return c.view.Link(c.scope.method.Method, c.in.BCI) }

// linkLater emits the code that resolves the current instruction when it first runs, and leaves its link word in dst.
// Objects may move meanwhile, so the instruction's operands must still be on the stack, and no temporary may
// hold a reference.
func (c *Compiler) linkLater(dst emit.Reg) emit.Reg {
	m := c.scope.method
	c.e.Load(emit.I32, dst, c.e.Global(m.Word(c.in.BCI, layout.LinkWord)), emit.Ordered)
	resolve := c.slowPath(layout.HelperLink, jit.Reexecute, dst, emit.Imm(m.Offset), emit.Imm(c.in.BCI))
	c.slowIf(emit.IsZero(emit.R(dst)), resolve)
	return dst
}

func (c *Compiler) loadConstant() {
	_, push := c.in.StackEffect(c.scope.method.Pool())
	k := kindOf(push[0])
	if link, ok := c.link(); ok {
		c.pushConstant(k, int64(link.Value))
		return
	}
	place := c.linkLater(c.intTemp())
	dst := c.result(c.top, k, emit.R(place))
	c.e.Move(emit.TypeOf(k), emit.R(dst), emit.Mem(c.e.Meta(place, 0)))
}
