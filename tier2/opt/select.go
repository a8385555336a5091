package opt

import (
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

// The pass "select" is if-conversion. It replaces a branch around a little arithmetic by selects, where that costs
// nothing, or where the profile shows that both ways are common, so that the branch may be hard to predict.
//
//	if (a < b) x = y + 1; else x = z           x = select(a < b, y + 1, z)
//
// Both arms then always run, so they must be safe above the test and have no effect. The blocks are visited
// last to first, so that a converted branch can be the arm of an outer one.
func (o *Optimizer) convertBranches() (changed bool) {
	for _, b := range slices.Backward(o.f.Blocks) {
		if b.Kind != ssa.BlockIf || len(b.Succs) != 2 {
			continue
		}
		second := testEqualityFirst(b)
		if second != nil {
			b, changed = second, true
		}
		changed = convertBranch(b) || changed
	}
	return changed
}

const (
	// leastOdds is the share of a branch's runs that each way must have for it to count as hard to predict.
	leastOdds = 0.15
	// workLimit bounds the values in both arms of a branch that becomes selects.
	workLimit = 4
	// selectLimit bounds the selects that one branch becomes, other than free ones.
	selectLimit = 2
)

// arm is one way from a branch to where its ways may meet: a block, or just an edge.
type arm struct {
	last, merge *ssa.Block // the ends of its last edge
	values      []*ssa.Value
}

func armOf(b *ssa.Block, side int) arm {
	if s := b.Succs[side]; len(s.Preds) == 1 && s.Kind == ssa.BlockGoto {
		return arm{last: s, merge: s.Succs[0], values: s.Values}
	}
	return arm{last: b, merge: b.Succs[side]}
}

// input returns what the arm gives a phi of the merge.
func (a arm) input(phi *ssa.Value) *ssa.Value { return phi.Args[a.merge.PredIndex(a.last)].Resolved() }

func convertBranch(b *ssa.Block) bool {
	then, otherwise := armOf(b, 0), armOf(b, 1)
	cond, merge := b.Control.Resolved(), then.merge
	if !canRunBoth(cond, then, otherwise) {
		return false
	}
	selects := 0
	for _, phi := range merge.Phis {
		if x, y := then.input(phi), otherwise.input(phi); x != y && !isFreeSelect(cond, x, y) {
			selects++
		}
	}
	predictable := min(b.Odds[0], b.Odds[1]) < leastOdds
	if selects > selectLimit || selects > 0 && predictable {
		return false
	}

	then.moveValuesTo(b)
	otherwise.moveValuesTo(b)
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
	// So that b can be an arm in turn. The limit keeps a long block from being copied for each branch before it.
	b.AbsorbSuccessors(workLimit)
	return true
}

// moveValuesTo appends the arm's values to the block of its branch, without what they knew from the test.
func (a arm) moveValuesTo(b *ssa.Block) {
	for _, v := range a.values {
		if v.Op == ssa.OpProof { // it may say more than both arms know
			v.Remove()
			continue
		}
		v.DeriveSelectFacts()
		b.AppendSafe(v)
	}
}

// canRunBoth reports whether two arms meet, and do so little that both may run.
func canRunBoth(cond *ssa.Value, x, y arm) bool {
	if x.merge != y.merge {
		return false
	}
	work := 0
	for _, pair := range [...]struct{ own, other arm }{{x, y}, {y, x}} {
		for _, v := range pair.own.values {
			if v.Op == ssa.OpProof {
				continue
			}
			work++
			if work > workLimit || !isCheap(v) && !isTreeStep(cond, v, pair.other) {
				return false
			}
		}
	}
	return true
}

// isCheap reports whether computing v for nothing is safe and takes a few cycles.
func isCheap(v *ssa.Value) bool {
	if v.Type.IsFloat() {
		return v.Op == ssa.OpAdd || v.Op == ssa.OpSub || v.Op == ssa.OpMul || v.Op == ssa.OpNeg
	}
	return v.Op.IsPure() && v.IsSpeculatable() && v.Op != ssa.OpInstanceOf && v.Op != ssa.OpConvert
}

// isTreeStep reports whether v and the other arm each load a field that one class declares, from one object, as in
// n = less ? n.left : n.right. Both are then safe on either path. It does not pay if the condition waits for a call.
func isTreeStep(cond, v *ssa.Value, other arm) bool {
	const depth = 3
	if v.Op != ssa.OpLoad || v.Order != ssa.Plain || comesFromCall(cond, depth) {
		return false
	}
	return slices.ContainsFunc(other.values, func(w *ssa.Value) bool {
		return w.Op == ssa.OpLoad && w.Args[0] == v.Args[0] && w.Field.Class == v.Field.Class
	})
}

// comesFromCall reports whether v is the result of a call, or a number that is computed from one in a few steps.
func comesFromCall(v *ssa.Value, depth int) bool {
	if v.Op == ssa.OpCall {
		return true
	}
	if depth == 0 || v.Type == ssa.Ref {
		return false
	}
	return slices.ContainsFunc(v.Args, func(a *ssa.Value) bool { return comesFromCall(a, depth-1) })
}

// isFreeSelect reports whether choosing between x and y is just cond itself, its opposite, a minimum or a maximum.
func isFreeSelect(cond, x, y *ssa.Value) bool {
	if x.Type == ssa.Int && (x.IsConst(1) && y.IsConst(0) || x.IsConst(0) && y.IsConst(1)) {
		return true
	}
	return cond.Op == ssa.OpCmp && x.Type.IsInteger() && slices.Contains(cond.Args, x) && slices.Contains(cond.Args, y)
}
