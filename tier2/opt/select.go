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
			if second := testEqualityFirst(b); second != nil {
				b, changed = second, true
			}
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

// isCheap reports whether computing v for nothing is safe and takes a few cycles.
func isCheap(v *ssa.Value) bool {
	if v.Type.IsFloat() {
		return v.Op == ssa.OpAdd || v.Op == ssa.OpSub || v.Op == ssa.OpMul || v.Op == ssa.OpNeg
	}
	return v.Op.IsPure() && v.IsSpeculatable() && v.Op != ssa.OpInstanceOf && v.Op != ssa.OpConvert
}

// leastOdds is the share of a branch's runs that each way must have for it to count as hard to predict.
const leastOdds = 0.15

// workLimit bounds the values in both arms of a branch that becomes selects.
const workLimit = 4

// canRunBoth reports whether two arms meet, and do so little that both may run. If each reads a field of the same object,
// as a step down a tree does, the object has both. That does not pay if the next step would have to wait for a call.
func canRunBoth(cond *ssa.Value, x, y arm) bool {
	isPaired := func(v *ssa.Value, other arm) bool {
		return v.Op == ssa.OpLoad && v.Order == ssa.Plain && !comesFromCall(cond, 3) && slices.ContainsFunc(other.values, func(w *ssa.Value) bool {
			return w.Op == ssa.OpLoad && w.Args[0] == v.Args[0] && w.Field.Class == v.Field.Class
		})
	}
	if x.merge != y.merge {
		return false
	}
	work := 0
	for _, pair := range [...][2]arm{{x, y}, {y, x}} {
		for _, v := range pair[0].values {
			if v.Op == ssa.OpProof {
				continue
			}
			work++
			if work > workLimit || !isCheap(v) && !isPaired(v, pair[1]) {
				return false
			}
		}
	}
	return true
}

func comesFromCall(v *ssa.Value, depth int) bool {
	return v.Op == ssa.OpCall || depth > 0 && v.Type != ssa.Ref && slices.ContainsFunc(v.Args, func(a *ssa.Value) bool { return comesFromCall(a, depth-1) })
}

// testEqualityFirst reorders the two branches of a search, "less, else greater, else found", so that the choice
// between less and greater comes last and can become selects. It returns the block that makes that choice, or nil.
func testEqualityFirst(b *ssa.Block) *ssa.Block {
	for side, second := range b.Succs {
		c, d := b.Control.Resolved(), second.Control
		if second.Kind != ssa.BlockIf || len(second.Preds) != 1 || len(second.Phis) > 0 || len(second.Values) > 1 ||
			len(second.Values) == 1 && (second.Values[0] != d || d.Uses > 1) ||
			c.Op != ssa.OpCmp || d.Op != ssa.OpCmp || !c.Args[0].Type.IsInteger() || c.Cond.IsUnsigned() || d.Cond.IsUnsigned() {
			continue
		}
		for found := range 2 {
			first, other := armOf(b, 1-side), armOf(second, 1-found)
			equal := b.Odds[side] * second.Odds[found]
			odds := b.Odds[1-side] / (1 - equal)
			if relationOn(c, side, c)&relationOn(d, found, c) != ssa.Eq || min(odds, 1-odds) < leastOdds || equal > 0.5 ||
				first.last == b && other.last == second || second.Succs[found] == first.merge || !canRunBoth(c, first, other) {
				continue
			}
			b.SwapSuccessors(1-side, second, found)
			b.Control, second.Control = b.Cmp(branchOn(ssa.Eq, 1-side), c.Args[0], c.Args[1]), c
			if found == side {
				second.Control = b.Not(c)
			}
			second.Values = second.Values[:0]
			b.Odds[1-side], b.Odds[side], second.Odds[found], second.Odds[1-found] = equal, 1-equal, odds, 1-odds
			return second
		}
	}
	return nil
}

// branchOn returns what holds of two integers on one side of a branch on c.
func branchOn(c ssa.Cond, side int) ssa.Cond {
	if side == 0 {
		return c
	}
	return c.Negated(ssa.Int)
}

// relationOn returns how the operands of like stand on one side of a branch on cmp, or zero if cmp compares others.
func relationOn(cmp *ssa.Value, side int, like *ssa.Value) ssa.Cond {
	switch x, y := cmp.Args[0], cmp.Args[1]; {
	case x == like.Args[0] && y == like.Args[1]:
		return branchOn(cmp.Cond, side)
	case x == like.Args[1] && y == like.Args[0]:
		return branchOn(cmp.Cond, side).Swapped()
	}
	return 0
}

func convertBranch(b *ssa.Block) bool {
	const selectLimit = 2
	then, otherwise, cond := armOf(b, 0), armOf(b, 1), b.Control.Resolved()
	if !canRunBoth(cond, then, otherwise) {
		return false
	}
	merge := then.merge
	selects := 0
	for _, phi := range merge.Phis {
		if x, y := then.input(phi), otherwise.input(phi); x != y && !isFreeSelect(cond, x, y) {
			selects++
		}
	}
	if selects > selectLimit || selects > 0 && min(b.Odds[0], b.Odds[1]) < leastOdds {
		return false
	}
	for _, v := range slices.Concat(then.values, otherwise.values) {
		if v.Op == ssa.OpProof { // it may say more than both arms know
			v.Remove()
		} else {
			v.DeriveSelectFacts()
			b.AppendSafe(v)
		}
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
