package opt

import "github.com/moka/moka/tier2/ssa"

// The pass "answers" has a comparison of references made only once, if its result, or answer, lasts across a safepoint.
// Comparing again afterwards, as earlier passes and the back end like to, would keep an object reachable that the
// program has dropped: it may remember only that a weak reference was not yet cleared.
//
//	t = (o != null); gc(); if (o != null) ...          t = (o != null); gc(); if (t) ...
//
// It marks the first comparison with ssa.ComparedOnce, which the later passes and the back end respect.
func (o *Optimizer) keepAnswers() (changed bool) {
	o.marks.reset(o.f.NumValues())
	for _, b := range o.f.Blocks {
		for _, v := range b.Values {
			if v.MayReachSafepoint() && v.Op != ssa.OpTrap {
				o.markHeld(v.State)
			}
		}
	}
	answers := o.scratch[:0]
	for _, b := range o.f.Blocks {
		for _, v := range b.Values {
			if v.Op != ssa.OpCmp || v.Args[0].Type != ssa.Ref {
				continue
			}
			if answer := answerTo(v, answers); answer != nil {
				askAgain(v, answer)
				changed = true
			} else if o.marks[v.ID] {
				v.Aux = ssa.ComparedOnce
				answers = append(answers, v)
				changed = true
			}
		}
	}
	o.scratch = answers
	return changed
}

// markHeld marks what a state names, and what that is computed from by arithmetic alone.
func (o *Optimizer) markHeld(v *ssa.Value) {
	if v == nil || o.marks[v.ID] || !v.Op.IsPure() && !v.Op.IsDeoptInfo() {
		return
	}
	o.marks[v.ID] = true
	o.markHeld(v.State)
	for _, a := range v.Args {
		o.markHeld(a)
	}
}

// answerTo returns the earlier comparison that decides test, or nil.
func answerTo(test *ssa.Value, answers []*ssa.Value) *ssa.Value {
	x, y := test.Args[0], test.Args[1]
	for _, a := range answers {
		same := a.Args[0] == x && a.Args[1] == y || a.Args[0] == y && a.Args[1] == x
		if same && a.Block.Dominates(test.Block) {
			return a
		}
	}
	return nil
}

// askAgain makes test look at the answer, and no longer at the references.
func askAgain(test, answer *ssa.Value) {
	if test.Cond&ssa.Equal == answer.Cond&ssa.Equal {
		test.Cond = ssa.Ne
	} else {
		test.Cond = ssa.Eq
	}
	test.Args[0], test.Args[1] = answer, test.Block.Func.Int(0)
}
