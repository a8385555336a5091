package opt

import (
	"slices"

	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// sinkIntoTraps takes out of hot inner loops the arithmetic that only the states of their guards need,
// such as the counter of each copy in an unrolled loop. Those guards become branches to blocks that compute it and trap.
func (o *Optimizer) sinkIntoTraps() (changed bool) {
	var blocks []*ssa.Block
	for _, l := range o.f.Loops {
		if !l.HasInner && loop.IsHot(l, 4) {
			blocks = append(blocks, l.Blocks...)
		}
	}
	if len(blocks) == 0 {
		return false
	}
	o.markRunning()
	o.blocks.reset(o.f.NumValues())
	for _, b := range blocks {
		for _, v := range b.Values {
			if o.marks[v.ID] {
				continue
			}
			// A state is worth copying if it names such arithmetic.
			sinks := func(a *ssa.Value) bool { return a != nil && o.blocks[a.ID] != nil }
			if v.IsSpeculatable() || v.Op == ssa.OpState && (sinks(v.State) || slices.ContainsFunc(v.Args, sinks)) {
				o.blocks[v.ID] = b
			}
		}
	}
	for _, b := range blocks {
		for i := len(b.Values) - 1; i >= 0; i-- {
			if guard := b.Values[i]; guard.Op == ssa.OpGuard && o.blocks[guard.State.ID] != nil {
				rest, trap := b.SplitAt(i+1), o.f.NewBlock()
				b.Values = b.Values[:i]
				b.If(guard.Args[0], rest, trap, 1)
				guard.Op, guard.Args, guard.State = ssa.OpTrap, nil, o.copySunk(guard.State, trap)
				trap.Append(guard)
				trap.Exit()
				changed = true
			}
		}
	}
	return changed
}

// markRunning marks the values that are needed although no guard fails.
func (o *Optimizer) markRunning() {
	o.marks.reset(o.f.NumValues())
	var mark func(v *ssa.Value)
	mark = func(v *ssa.Value) {
		if v == nil || o.marks[v.ID] {
			return
		}
		o.marks[v.ID] = true
		for _, a := range v.Args {
			mark(a)
		}
		if v.Op != ssa.OpGuard {
			mark(v.State)
		}
	}
	for _, b := range o.f.Blocks {
		mark(b.Control)
		for v := range b.All {
			if !v.IsSpeculatable() && v.Op != ssa.OpState {
				mark(v)
			}
		}
	}
}

// copySunk returns v, or its copy in b if it is to be sunk.
func (o *Optimizer) copySunk(v *ssa.Value, b *ssa.Block) *ssa.Value {
	if v == nil || o.blocks[v.ID] == nil {
		return v
	}
	if c := *o.copies.at(v.ID); o.blocks[v.ID] == b {
		return c
	}
	c := o.f.Clone(v)
	for i, a := range v.Args {
		c.Args[i] = o.copySunk(a, b)
	}
	c.State = o.copySunk(v.State, b)
	o.blocks[v.ID], *o.copies.at(v.ID) = b, c
	return b.Append(c)
}
