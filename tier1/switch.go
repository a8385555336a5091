package tier1

import (
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/runtime/layout"
)

type switchCase struct {
	key   int32
	label emit.Label
}

// switchOn compiles tableswitch and lookupswitch.
func (c *Compiler) switchOn() {
	code, in, s := c.scope.method.code.Bytes, c.in, c.scope
	key, temp := c.reg(c.top-1), c.intTemp()
	c.popTo(c.top - 1)
	for _, to := range s.block.Succs {
		c.prepare(&s.targets[to.Index])
	}
	// An edge that has work to do, to count or to move values, goes by way of a few instructions of its own.
	counters, detours := c.counters(), map[*target]emit.Label{}
	edge := func(i int) emit.Label {
		t := c.targetAt(in.Target(code, i))
		if _, known := detours[t]; !known {
			detours[t] = t.point().label
			if c.match(t) {
				c.e.DropMoves()
				detours[t] = c.e.NewLabel()
			}
		}
		if counters == 0 {
			return detours[t]
		}
		counter, then := counters+4*layout.Offset((i+1)%in.NumTargets()), detours[t]
		return c.e.Later(func() {
			c.e.Count(counter)
			c.e.Jump(then)
		})
	}
	cases := make([]switchCase, in.Extra)
	for i := range cases {
		cases[i].key, _ = in.Case(code, i)
		cases[i].label = edge(i)
	}
	c.search(key, temp, cases, edge(in.Extra))
	for _, to := range s.block.Succs {
		if t := &s.targets[to.Index]; detours[t] != t.point().label {
			c.e.Bind(detours[t])
			c.match(t)
			c.e.FlushMoves()
			c.e.Jump(t.point().label)
		}
	}
}

// search jumps to the case for key: by a table where the keys are dense, and otherwise by halving.
func (c *Compiler) search(key, temp emit.Reg, cases []switchCase, otherwise emit.Label) {
	const fewCases, sparsest = 4, 3
	e, n := c.e, len(cases)
	if n < fewCases {
		for _, sc := range cases {
			e.Branch(emit.If(emit.I32, emit.R(key), emit.Equal, emit.Imm(sc.key)), sc.label)
		}
		e.Jump(otherwise)
		return
	}
	if low, span := cases[0].key, int(cases[n-1].key)-int(cases[0].key)+1; span <= sparsest*n {
		table := make([]emit.Label, span)
		for i := range table {
			table[i] = otherwise
		}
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
