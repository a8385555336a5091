package opt

import (
	"math"
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

// predicateRangeChecks replaces the range checks of a counted loop by guards in front of it, where the index is
// linear and the length invariant. If the first index and the last, computed without wrapping, are in range, so are all.
func (o *Optimizer) predicateRangeChecks() (changed bool) {
	for _, l := range slices.Backward(o.f.Loops) {
		if c, ok := asCounted(l); ok && isHot(l, 2) {
			changed = predicate(c) || changed
		}
	}
	return changed
}

func predicate(c countedLoop) bool {
	bet := bets{loop: c.Loop}
	var repeats *ssa.Value
	for _, b := range c.Blocks {
		if b.Loop != c.Loop || !runsEveryRound(c.Loop, b) {
			continue
		}
		for _, guard := range b.Values {
			index, length, ok := rangeCheck(guard)
			if !ok || !isInvariant(c.Loop, length) || !isLinear(c.Loop, index, linearDepth) || !bet.allowed() {
				continue
			}
			if repeats == nil {
				if repeats = c.boundedRepeats(&bet); repeats == nil {
					return true
				}
			}
			if first, last := c.staysBelow(index, length, repeats); bet.place(first) && bet.place(last) {
				guard.Remove()
			}
		}
	}
	return bet.asked
}

// staysBelow emits into the preheader the tests that a linear index is within length in the first round and in the last.
func (c countedLoop) staysBelow(index, length, repeats *ssa.Value) (atFirst, atLast *ssa.Value) {
	b := c.Preheader()
	first, stride := progression(c.Loop, b, index)
	travel := b.Binary(ssa.OpMul, repeats, b.Unary(ssa.OpConvert, ssa.Long, stride))
	last := b.Binary(ssa.OpAdd, asUnsigned(b, first, ssa.Long), travel)
	return b.Cmp(ssa.Below, first, length), b.Cmp(ssa.Below, last, asUnsigned(b, length, ssa.Long))
}

func rangeCheck(guard *ssa.Value) (index, length *ssa.Value, ok bool) {
	if guard.Op != ssa.OpGuard {
		return nil, nil, false
	}
	cmp := guard.Args[0]
	if cmp.Op != ssa.OpCmp || cmp.Args[0].Type != ssa.Int {
		return nil, nil, false
	}
	if cmp.Cond == ssa.Above {
		return cmp.Args[1], cmp.Args[0], true
	}
	return cmp.Args[0], cmp.Args[1], cmp.Cond == ssa.Below
}

// boundedRepeats returns how often the back edge is taken, as a long below 2^32, with the bets that make it so; or nil.
func (c countedLoop) boundedRepeats(bet *bets) *ssa.Value {
	b := c.Preheader()
	if !bet.place(c.cannotWrap(b)) {
		return nil
	}
	repeats := c.repeats(b)
	if repeats.Type == ssa.Int {
		return b.Unary(ssa.OpZeroExtend, ssa.Long, repeats)
	}
	if !bet.place(b.Cmp(ssa.BelowEq, repeats, b.Func.Long(math.MaxUint32))) {
		return nil
	}
	return repeats
}
