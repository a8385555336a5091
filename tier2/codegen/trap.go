package codegen

import (
	"slices"

	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/tier2/regalloc"
)

// pendingTrap is the way out of a guard, which is emitted after all the blocks.
type pendingTrap struct {
	label emit.Label
	instr int32
}

// trapLabel returns where guard i goes when it fails. It shares the trap of the guard before it if it can.
func (g *Generator) trapLabel(i int32) emit.Label {
	if n := len(g.traps); n > 0 && g.trapAlike(i, g.traps[n-1].instr) {
		return g.traps[n-1].label
	}
	label := g.asm.NewLabel()
	g.traps = append(g.traps, pendingTrap{label, i})
	return label
}

// trapAlike reports whether two guards have the same reason and frame state, with its values in the same places.
func (g *Generator) trapAlike(i, j int32) bool {
	v, w := g.instrs[i].origin, g.instrs[j].origin
	sameReg := func(a, b regalloc.Operand) bool { return a.Reg == b.Reg }
	return v.State == w.State && v.Trap == w.Trap && slices.EqualFunc(g.observed(i), g.observed(j), sameReg)
}

func (g *Generator) writeTraps() {
	for _, t := range g.traps {
		g.asm.Bind(t.label)
		if g.task.TraceOrigins {
			g.result.StartRange(g.asm.Offset(), g.instrs[t.instr].origin.Origin)
		}
		g.addSite(t.instr, g.asm.Trap())
	}
}
