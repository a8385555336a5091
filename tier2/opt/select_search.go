package opt

import "github.com/moka/moka/tier2/ssa"

// testEqualityFirst reorders the two branches of a step in a search, so that the choice between less and greater comes
// last and can become selects. It returns the block that makes that choice, or nil if b starts no such step.
//
//	if (v < key) lo = mid + 1              if (v == key) return mid
//	else if (v > key) hi = mid - 1         else if (v < key) lo = mid + 1
//	else return mid                        else hi = mid - 1
func testEqualityFirst(b *ssa.Block) *ssa.Block {
	for toSecond, second := range b.Succs {
		if !onlyBranches(second) || !isSignedComparison(b.Control.Resolved()) || !isSignedComparison(second.Control) {
			continue
		}
		for toFound := range 2 {
			step := searchStep{b, second, toSecond, toFound}
			if step.isWorthReordering() {
				step.reorder()
				return second
			}
		}
	}
	return nil
}

// onlyBranches reports whether b has one predecessor, and does nothing but make a test and branch on it.
func onlyBranches(b *ssa.Block) bool {
	if b.Kind != ssa.BlockIf || len(b.Preds) != 1 || len(b.Phis) > 0 {
		return false
	}
	return len(b.Values) == 0 || len(b.Values) == 1 && b.Values[0] == b.Control && b.Control.Uses <= 1
}

func isSignedComparison(v *ssa.Value) bool {
	return v.Op == ssa.OpCmp && v.Args[0].Type.IsInteger() && !v.Cond.IsUnsigned()
}

// searchStep is two branches in a row. Successor toSecond of the first is the second, and successor toFound of
// that may be the case of equality.
type searchStep struct {
	first, second     *ssa.Block
	toSecond, toFound int
}

// odds returns the probability of equality, and that of the first branch's own arm if there is none.
func (s searchStep) odds() (equal, firstArm float32) {
	equal = s.first.Odds[s.toSecond] * s.second.Odds[s.toFound]
	return equal, s.first.Odds[1-s.toSecond] / (1 - equal)
}

func (s searchStep) isWorthReordering() bool {
	test := s.first.Control.Resolved()
	whenFound := relationOn(test, s.toSecond, test) & relationOn(s.second.Control, s.toFound, test)
	equal, odds := s.odds()
	if whenFound != ssa.Eq || equal > 0.5 || min(odds, 1-odds) < leastOdds {
		return false
	}
	// At most one edge may join two blocks afterwards.
	x, y := armOf(s.first, 1-s.toSecond), armOf(s.second, 1-s.toFound)
	bothBare := x.last == s.first && y.last == s.second
	return !bothBare && s.second.Succs[s.toFound] != x.merge && canRunBoth(test, x, y)
}

// reorder exchanges the first branch's own arm with the case of equality.
func (s searchStep) reorder() {
	first, second := s.first, s.second
	test, toArm := first.Control.Resolved(), 1-s.toSecond
	equal, odds := s.odds()
	first.SwapSuccessors(toArm, second, s.toFound)
	first.Control = first.Cmp(branchOn(ssa.Eq, toArm), test.Args[0], test.Args[1])
	second.Control = test
	if s.toFound != toArm {
		second.Control = first.Not(test)
	}
	second.Values = second.Values[:0]
	first.Odds[toArm], first.Odds[s.toSecond] = equal, 1-equal
	second.Odds[s.toFound], second.Odds[1-s.toFound] = odds, 1-odds
}

// branchOn returns what holds of two integers on one side of a branch on c.
func branchOn(c ssa.Cond, side int) ssa.Cond {
	if side == 0 {
		return c
	}
	return c.Negated(ssa.Int)
}

// relationOn returns how the operands of like stand on one side of a branch on test, or zero if test compares others.
func relationOn(test *ssa.Value, side int, like *ssa.Value) ssa.Cond {
	switch x, y := test.Args[0], test.Args[1]; {
	case x == like.Args[0] && y == like.Args[1]:
		return branchOn(test.Cond, side)
	case x == like.Args[1] && y == like.Args[0]:
		return branchOn(test.Cond, side).Swapped()
	}
	return 0
}
