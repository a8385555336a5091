package opt

import "github.com/moka/moka/tier2/ssa"

// The pass "methodpolls" chooses between the polls that the builder has put at the method's entry and at its returns.
// Those at the returns stay only if the method has moved allocations, which could otherwise overdraw the heap all the
// way up a deep recursion. The poll at the entry is then needless.
//
//	poll; ...; poll; return            poll; ...; return           (without a moved allocation)
//	                                   ...; poll; return           (with one)
func (o *Optimizer) chooseMethodPolls() (changed bool) {
	blocks := o.f.Blocks
	needless := int64(ssa.PollAtReturn)
	isNeedless := func(v *ssa.Value) bool { return v.Op == ssa.OpPoll && v.Aux == needless }
	if !anyValue(blocks, isNeedless) {
		return false // there is no choice
	}
	if anyValue(blocks, isMoved) {
		needless = ssa.PollAtEntry
	}
	for _, b := range blocks {
		for _, v := range b.Values {
			if isNeedless(v) {
				v.Remove()
				changed = true
			}
		}
	}
	return changed
}
