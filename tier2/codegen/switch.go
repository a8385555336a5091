package codegen

import (
	"slices"

	"github.com/moka/moka/internal/emit"
	"github.com/moka/moka/tier2/ssa"
)

// dispatcher emits the branches of one switch.
type dispatcher struct {
	*Generator
	block     *ssa.Block
	key, temp emit.Reg
}

// writeSwitch tests a case that is taken more often than not first. It then halves the cases until they are dense or few.
func (g *Generator) writeSwitch(b *ssa.Block, key, temp emit.Reg) {
	d := dispatcher{g, b, key, temp}
	usual := slices.IndexFunc(b.Odds, func(odds float32) bool { return odds > 0.5 })
	if c, ok := onlyCase(b.Cases, int32(usual)); ok && len(b.Cases) >= minTableCases {
		d.branch(emit.Equal, c.Key, d.target(c))
	}
	d.search(b.Cases)
}

const minTableCases = 4

func onlyCase(cases []ssa.Case, succ int32) (only ssa.Case, ok bool) {
	for _, c := range cases {
		if c.Succ == succ {
			if ok {
				return c, false
			}
			only, ok = c, true
		}
	}
	return only, ok
}

func (d dispatcher) target(c ssa.Case) emit.Label { return d.labelOf(d.block.Succs[c.Succ]) }

func (d dispatcher) branch(c emit.Cond, key int32, l emit.Label) {
	d.asm.Branch(emit.If(emit.I32, emit.R(d.key), c, emit.Imm(key)), l)
}

func (d dispatcher) search(cases []ssa.Case) {
	const maxEntriesPerCase = 8
	otherwise := d.labelOf(d.block.Succs[0])
	if len(cases) < minTableCases {
		for _, c := range cases {
			d.branch(emit.Equal, c.Key, d.target(c))
		}
		d.asm.Jump(otherwise)
		return
	}
	low, high := cases[0].Key, cases[len(cases)-1].Key
	if int64(high)-int64(low) >= maxEntriesPerCase*int64(len(cases)) {
		half, upper := len(cases)/2, d.asm.NewLabel()
		d.branch(emit.GreaterEqual, cases[half].Key, upper)
		d.search(cases[:half])
		d.asm.Bind(upper)
		d.search(cases[half:])
		return
	}
	table := make([]emit.Label, high-low+1)
	for i := range table {
		table[i] = otherwise
	}
	for _, c := range cases {
		table[c.Key-low] = d.target(c)
	}
	if low == 0 {
		d.asm.Move(emit.I32, emit.R(d.temp), emit.R(d.key))
	} else {
		d.asm.Binary(emit.Sub, emit.I32, d.temp, d.key, emit.Imm(low))
	}
	d.asm.Branch(emit.If(emit.I32, emit.R(d.temp), emit.Above, emit.Imm(high-low)), otherwise)
	d.asm.JumpTable(d.temp, table)
}
