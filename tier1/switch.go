package tier1

import (
	"slices"

	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/runtime/layout"
)

type switchCase struct {
	key   int32
	label emit.Label
}

// switchOn compiles tableswitch and lookupswitch. An edge that has values to move goes by way of a detour,
// which the cases with one target share.
func (c *Compiler) switchOn() {
	s, in := c.scope, c.in
	key := c.reg(c.top - 1)
	temp := c.intTemp()
	c.popTo(c.top - 1)
	for _, to := range s.block.Succs {
		c.defineEntry(s.targetOf(to))
	}
	labels := map[*target]emit.Label{} // a target's detour, or else its own label
	cases := make([]switchCase, in.Extra)
	for i := range cases {
		cases[i].key, _ = in.Case(s.method.code.Bytes, i)
		cases[i].label = c.switchEdge(i, labels)
	}
	otherwise := c.switchEdge(len(cases), labels)
	c.search(key, temp, cases, otherwise)
	for _, to := range s.block.Succs {
		t := s.targetOf(to)
		if detour := labels[t]; detour != t.destination().label {
			c.e.Bind(detour)
			c.addEdgeMoves(t)
			c.e.FlushMoves()
			c.e.Jump(t.destination().label)
		}
	}
}

// switchEdge returns where the current switch jumps for its target i, of which the default is the last.
func (c *Compiler) switchEdge(i int, labels map[*target]emit.Label) emit.Label {
	t := c.targetAt(c.in.Target(c.scope.method.code.Bytes, i))
	label, known := labels[t]
	if !known {
		label = t.destination().label
		if c.addEdgeMoves(t) {
			c.e.DropMoves()
			label = c.e.NewLabel()
		}
		labels[t] = label
	}
	profile := c.counters()
	if profile == 0 {
		return label
	}
	const counterSize = 4
	position := (i + 1) % c.in.NumTargets() // in the profile, the default is the first
	return c.countThen(profile+counterSize*layout.Offset(position), label)
}

// search jumps to the case for key: by a table where the keys are dense, and otherwise by binary search.
func (c *Compiler) search(key, temp emit.Reg, cases []switchCase, otherwise emit.Label) {
	const fewCases = 4
	const mostEntriesPerCase = 3
	e, n := c.e, len(cases)
	if n < fewCases {
		for _, sc := range cases {
			e.Branch(emit.If(emit.I32, emit.R(key), emit.Equal, emit.Imm(sc.key)), sc.label)
		}
		e.Jump(otherwise)
		return
	}
	low := cases[0].key
	span := int(cases[n-1].key) - int(low) + 1
	if span <= mostEntriesPerCase*n {
		table := slices.Repeat([]emit.Label{otherwise}, span)
		for _, sc := range cases {
			table[sc.key-low] = sc.label
		}
		e.Binary(emit.Sub, emit.I32, temp, key, emit.Imm(low))
		e.Branch(emit.If(emit.I32, emit.R(temp), emit.AboveEqual, emit.Imm(span)), otherwise)
		e.JumpTable(temp, table)
		return
	}
	upper := e.NewLabel()
	e.Branch(emit.If(emit.I32, emit.R(key), emit.GreaterEqual, emit.Imm(cases[n/2].key)), upper)
	c.search(key, temp, cases[:n/2], otherwise)
	e.Bind(upper)
	c.search(key, temp, cases[n/2:], otherwise)
}
