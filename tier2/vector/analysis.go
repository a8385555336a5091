package vector

import (
	"iter"
	"slices"

	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
	"github.com/moka/moka/tier2/vector/simd"
)

// The analysis decides whether the iterations of a loop can run together, and describes one of them as a body.
// It knows nothing of how many will run together. Its steps, each of which may refuse the loop:
//
//	checkShape        here                       a hot, small counted loop without calls
//	ifConvert         analysis_ifconvert.go      branches become predicates; exits and guards become checks
//	analyzeSparse     analysis_sparse.go         replaces the steps below if some store has no vector form
//	classifyCarried   analysis_carried.go        reductions, recurrences and min/max with index
//	checkAliasing     analysis_dependence.go     the dependences that can only be checked within the loop
//	checkRanges       analysis_memory.go         range checks for what only vectors would load
//	findDemands       analysis_demand.go         which bits matter, and which reductions are scans

// body is what one iteration of a counted loop does. All its loads come before its stores.
type body struct {
	loop.Counted
	exprs  *graph
	memory *memory

	phis    []*expr // one for each of the header's
	carried []*carried
	inner   []*innerLoop // outer ones first
	// fieldStores each write the next value of a phi to a field in every iteration, so the last write is enough.
	fieldStores []*ssa.Value
	// active is nil unless the loop is sparse. It then holds in those iterations that do anything.
	active *expr
	// hasEdges tells that the first few iterations may well fail a bound. See analysis_edges.go.
	hasEdges bool
}

// innerLoop is one that all lanes run together, until the last is done.
// A lane that is done keeps its phis, and so repeats its last iteration.
type innerLoop struct {
	*ssa.Loop
	phis      []*expr
	continues *expr // the predicate of its back edge
}

func (b *body) isSparse() bool { return b.active != nil }

// hasSideExit reports whether a vector loop may have to stop before it has done its count of iterations.
func (b *body) hasSideExit() bool { return len(b.exprs.checks) > 0 || len(b.inner) > 0 || b.isSparse() }

// analyze returns the body of l, or the reason why it cannot run on vectors.
func analyze(l *ssa.Loop, unit simd.Unit) (*body, error) {
	counted, err := checkShape(l)
	if err != nil {
		return nil, err
	}
	c, err := ifConvert(counted, unit)
	if err != nil {
		return nil, err
	}
	b := c.body
	if b.memory.needsScalarStores() {
		err = analyzeSparse(b, c)
	} else {
		err = analyzeDense(b, c.values)
	}
	if err != nil {
		return nil, err
	}
	if b.exprs.isBound(b.exprs.never) {
		return nil, errNeverInBounds
	}
	return b, nil
}

func analyzeDense(b *body, values translator) error {
	if err := findNextValues(b, values); err != nil {
		return err
	}
	if err := classifyCarried(b); err != nil {
		return err
	}
	if err := checkAliasing(b); err != nil {
		return err
	}
	checkRanges(b)
	if b.hasSideExit() && len(b.fieldStores) > 0 {
		return errFieldStore
	}
	return findDemands(b)
}

// checkShape makes the tests that are quick, and that most loops fail.
func checkShape(l *ssa.Loop) (loop.Counted, error) {
	const leastTrips, sizeLimit = 8, 200
	counted, ok := loop.AsCounted(l)
	switch {
	case !ok:
		return counted, errNotCounted
	case !loop.IsHot(l, leastTrips):
		return counted, errFewIterations
	case ssa.CodeSize(l.Blocks...) > sizeLimit:
		return counted, errTooLarge
	}
	if err := checkEffects(l); err != nil {
		return counted, err
	}
	if loop.EntryState(l, l.Header.Func.NewBlock()) == nil {
		return counted, errNoEntryState
	}
	return counted, nil
}

// checkEffects refuses a loop that does anything but compute, test, load and store, or has three levels of inner loops.
func checkEffects(l *ssa.Loop) error {
	for _, b := range l.Blocks {
		if b.Loop.Depth > l.Depth+2 {
			return errTooDeep
		}
		if b.Kind == ssa.BlockTry || slices.ContainsFunc(b.Values, hasForbiddenEffect) {
			return errEffect
		}
	}
	return nil
}

func hasForbiddenEffect(v *ssa.Value) bool {
	switch {
	case v.Order != ssa.Plain:
		return true
	case v.Op == ssa.OpGuard, v.Op == ssa.OpPoll:
		return false
	case v.Op.IsStore():
		return v.StoredValue().Type == ssa.Ref
	}
	return v.HasEffect() || v.Op.NeedsState()
}

// valuesOf yields the values of a loop and of its inner loops, without the phis.
func valuesOf(l *ssa.Loop) iter.Seq[*ssa.Value] {
	return func(yield func(*ssa.Value) bool) {
		for _, b := range l.Blocks {
			for _, v := range b.Values {
				if !yield(v) {
					return
				}
			}
		}
	}
}
