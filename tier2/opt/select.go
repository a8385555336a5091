package opt

import (
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

// convertBranches replaces a branch around a little arithmetic by selects, where that costs nothing or the
// profile shows that both ways are common, so that the branch may be hard to predict.
func (o *Optimizer) convertBranches() (changed bool) {
	for _, b := range slices.Backward(o.f.Blocks) {
		if b.Kind == ssa.BlockIf && len(b.Succs) == 2 {
			changed = convertBranch(b) || changed
		}
	}
	return changed
}

// arm is one way from a branch to where its ways meet.
type arm struct {
	last, merge *ssa.Block
	values      []*ssa.Value
}

func armOf(b *ssa.Block, side int) arm {
	if s := b.Succs[side]; len(s.Preds) == 1 && s.Kind == ssa.BlockGoto {
		return arm{s, s.Succs[0], s.Values}
	}
	return arm{last: b, merge: b.Succs[side]}
}

func (a arm) input(phi *ssa.Value) *ssa.Value { return phi.Args[a.merge.PredIndex(a.last)].Resolved() }

// isCheap reports whether computing v for nothing is safe and takes about a cycle.
func isCheap(v *ssa.Value) bool {
	return v.Op.IsPure() && v.IsSpeculatable() && !v.Type.IsFloat() && v.Op != ssa.OpInstanceOf && v.Op != ssa.OpConvert
}

func convertBranch(b *ssa.Block) bool {
	const (
		leastOdds   = 0.15
		selectLimit = 2
		workLimit   = 4
	)
	then, otherwise, cond := armOf(b, 0), armOf(b, 1), b.Control.Resolved()
	merge, work := then.merge, slices.Concat(then.values, otherwise.values)
	if merge != otherwise.merge || len(work) > workLimit || slices.ContainsFunc(work, func(v *ssa.Value) bool { return !isCheap(v) }) {
		return false
	}
	selects := 0
	for _, phi := range merge.Phis {
		if x, y := then.input(phi), otherwise.input(phi); x != y && !isFreeSelect(cond, x, y) {
			if selects++; phi.Type.IsFloat() {
				return false
			}
		}
	}
	if selects > selectLimit || selects > 0 && min(b.Odds[0], b.Odds[1]) < leastOdds {
		return false
	}
	for _, v := range work {
		b.Append(v)
	}
	for _, phi := range merge.Phis {
		phi.Args = append(phi.Args, b.Select(cond, then.input(phi), otherwise.input(phi)))
	}
	// The new edge comes from a block of its own until the old ones are gone, since b may have one already.
	via := b.Func.NewBlock()
	via.Goto(merge)
	for _, a := range [...]arm{then, otherwise} {
		if a.last != b {
			a.last.Values = a.last.Values[:0]
			a.last.Detach()
		}
	}
	b.Detach()
	b.Goto(via)
	b.AbsorbSuccessors(workLimit) // so that b can be an arm in turn, and no long block is copied for each branch before it
	return true
}

// isFreeSelect reports whether choosing between x and y is just cond itself, its opposite, a minimum or a maximum.
func isFreeSelect(cond, x, y *ssa.Value) bool {
	if x.Type == ssa.Int && (x.IsConst(1) && y.IsConst(0) || x.IsConst(0) && y.IsConst(1)) {
		return true
	}
	return cond.Op == ssa.OpCmp && x.Type.IsInteger() && slices.Contains(cond.Args, x) && slices.Contains(cond.Args, y)
}
