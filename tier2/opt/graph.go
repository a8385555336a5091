package opt

import (
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

// The small questions about a graph, and changes to it, that several passes share.

// takeValues empties b and returns what it held, for the caller to append what stays. The next call reuses the list.
func (o *Optimizer) takeValues(b *ssa.Block) []*ssa.Value {
	o.scratch = append(o.scratch[:0], b.Values...)
	b.Values = b.Values[:0]
	return o.scratch
}

// anyValue reports whether some value of the blocks, other than a phi, matches.
func anyValue(blocks []*ssa.Block, match func(*ssa.Value) bool) bool {
	return findValue(blocks, match) != nil
}

// findValue returns the first such value, or nil.
func findValue(blocks []*ssa.Block, match func(*ssa.Value) bool) *ssa.Value {
	for _, b := range blocks {
		if i := slices.IndexFunc(b.Values, match); i >= 0 {
			return b.Values[i]
		}
	}
	return nil
}

// takeOut takes v off the list of its block, and leaves it whole.
func takeOut(v *ssa.Value) {
	v.Block.Values = slices.DeleteFunc(v.Block.Values, func(w *ssa.Value) bool { return w == v })
}

// dropMoved takes off b's list the values that have been given another block.
func dropMoved(b *ssa.Block) {
	b.Values = slices.DeleteFunc(b.Values, func(v *ssa.Value) bool { return v.Block != b })
}

// turnIntoTrap makes a guard fail always. The caller sees to it that it ends a BlockExit.
func turnIntoTrap(guard *ssa.Value) { guard.Op, guard.Args = ssa.OpTrap, nil }

func edgeFrequency(from, to *ssa.Block) float32 {
	return from.Freq * from.Odds[slices.Index(from.Succs, to)]
}

// funnel leads some predecessors of b through a new block, which it returns.
func funnel(b *ssa.Block, preds []*ssa.Block) *ssa.Block {
	return b.FunnelPreds(func(p *ssa.Block) bool { return slices.Contains(preds, p) })
}

// inputOn returns what v is at the end of a predecessor of merge: its argument if it is a phi there, and else v.
func inputOn(v *ssa.Value, merge *ssa.Block, edge int) *ssa.Value {
	if v.Op == ssa.OpPhi && v.Block == merge {
		return v.Args[edge]
	}
	return v
}

// replaceExitTest makes the branch b stay in l for as long as x stands in relation c to y.
func replaceExitTest(l *ssa.Loop, b *ssa.Block, c ssa.Cond, x, y *ssa.Value) {
	if !l.Contains(b.Succs[0]) {
		c = c.Negated(x.Type)
	}
	b.Control = b.Cmp(c, x, y)
}

// exactFacts describes what an allocation or a box gives.
func exactFacts(allocation *ssa.Value) ssa.Facts {
	return ssa.Facts{Class: allocation.Class, Exact: true, NonNull: true}
}

// isSmallAllocation reports whether v makes an instance, or an array of a known class and a small constant length.
func isSmallAllocation(v *ssa.Value) bool {
	return v.Op == ssa.OpNew || v.Op == ssa.OpNewArray && v.Class != nil && v.HasSmallLength()
}
