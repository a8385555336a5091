package codegen

import (
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/tier2/ssa"
)

// selectTypeTest returns the operands of an OpInstanceOf or an OpIsSubtype.
func (g *Generator) selectTypeTest(c condition) fused {
	v := c.of
	class := v.Class
	if v.Op == ssa.OpIsSubtype {
		if v.Args[1].Op != ssa.OpClassConst {
			return fuse(c, g.reg(v.Args[0]), g.reg(v.Args[1]))
		}
		class = v.Args[1].Class
	}
	if class.Block.CheckOffset == 0 { // the supertype display cannot answer, and the longer test needs a register
		return fuse(c, g.reg(v.Args[0]), temp())
	}
	return fuse(c, g.reg(v.Args[0]), constant(0))
}

// branchOnType jumps to l if the outcome of an OpInstanceOf or an OpIsSubtype is want.
func (g *Generator) branchOnType(v *ssa.Value, args []emit.Operand, want bool, l emit.Label) {
	x, other, done := args[0].Reg(), args[1].Reg(), g.asm.NewLabel()
	onOutcome := func(outcome bool) emit.Label {
		if outcome == want {
			return l
		}
		return done
	}
	branch := func(t emit.Test) {
		if !want {
			t = t.Not()
		}
		g.asm.Branch(t, l)
	}
	switch {
	case v.Op == ssa.OpInstanceOf:
		if v.Flags&ssa.NotNull == 0 {
			g.asm.Branch(emit.IsZero(args[0]), onOutcome(v.Flags&ssa.NullPasses != 0))
		}
		branch(g.asm.InstanceTest(x, v.Class, other))
	case v.Args[1].Op == ssa.OpClassConst:
		branch(g.asm.SubtypeTest(x, v.Args[1].Class, other))
	default:
		g.asm.CheckSubtype(x, other, onOutcome(false))
		if want {
			g.asm.Jump(l)
		}
	}
	g.asm.Bind(done)
}
