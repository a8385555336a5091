package vector

import (
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

// A carried value is one that each iteration passes to the next, other than an induction variable. Lanes can run
// together only if it is of one of the kinds below. One whose next value does not depend on it is a recurrence. Any
// other must match a selection (analysis_selection.go) or a reduction (analysis_reduction.go).

// carriedKind is how one iteration's value of a phi follows from those before.
type carriedKind uint8

const (
	// A recurrence takes a value that does not depend on it, so each lane takes its neighbour's: last = a[i].
	recurrence carriedKind = iota
	// A reduction combines itself with a term that does not depend on it, and nothing else in the loop uses it.
	// The terms may then be combined in any order: sum += a[i].
	reduction
	// A scan is a reduction whose partial results the loop uses: b[i] = sum += a[i].
	scan
	// An orderedSum is of floats, which round. Its terms are computed together, but added one by one.
	orderedSum
	// A selected value is overwritten in some iterations: if (a[i] < least) { least = a[i]; where = i; }.
	selected
	// A sparseUpdate changes only in the active iterations of a sparse loop, which run one by one.
	sparseUpdate
)

// carried describes a carried value.
type carried struct {
	kind carriedKind
	phi  *expr
	// index is its place among the header's phis, or noHeaderPhi.
	index int
	// term is what an iteration combines it with or, if it is selected or a sparseUpdate, overwrites it with.
	term *expr

	// A reduction, a scan or an orderedSum is truncation(phi*factor op term) in the next iteration.

	op         ssa.Op
	factor     *expr // an invariant, and 1 except in a polynomial such as a hash
	truncation *expr // nil, or the cast or the mask of a narrow sum, which is applied once, at the end
	highTerm   *expr // see splitLongSum

	selection *selection // of a selected value
}

// noHeaderPhi is the index of a value that the scalar loop carries in memory. Its phi.access names the element.
const noHeaderPhi = -1

func (c *carried) isPolynomial() bool { return !c.factor.isConst(1) }

func (c *carried) dependsOnItself() bool { return c.phi.next.everDependsOn(c.phi) }

// findNextValues sets what each carried phi is in the next iteration.
func findNextValues(b *body, values translator) error {
	for _, c := range b.carried {
		if c.index == noHeaderPhi {
			store := b.memory.stores[0] // the only one
			c.phi.next = b.exprs.truncate(store.kind, store.value)
			continue
		}
		next, err := values.expr(c.phi.value.Args[ssa.BackEdge])
		if err != nil {
			return err
		}
		c.phi.next = next
	}
	return nil
}

// classifyCarried sets the kind of each carried value. findDemands later tells the scans from the reductions.
func classifyCarried(b *body) error {
	// A minimum with its index goes first, since the minimum alone would pass for a reduction.
	for _, c := range b.carried {
		if c.selection == nil && c.dependsOnItself() {
			matchSelection(b, c, findKey)
		}
	}
	for _, c := range b.carried {
		if c.selection != nil || !c.dependsOnItself() {
			continue
		}
		if !matchReduction(b.exprs, c) && !matchSelection(b, c, isFindLast) {
			return errCycle
		}
		if c.kind == orderedSum && !hasSlowTerms(b.Loop) {
			return errFloatSum
		}
	}
	return nil
}

// hasSlowTerms reports whether an iteration takes longer than the addition of floats that it must wait for anyway.
func hasSlowTerms(l *ssa.Loop) bool {
	const quickSize = 16
	isSlow := func(v *ssa.Value) bool { return v.Op == ssa.OpDiv || v.Op == ssa.OpSqrt }
	hasBranches := len(l.Blocks) > 2
	return hasBranches || ssa.CodeSize(l.Blocks...) > quickSize || slices.ContainsFunc(l.Header.Values, isSlow)
}

// conditionalUpdate matches a phi whose next value is "when ? value : phi". It returns nil for any other.
func conditionalUpdate(g *graph, phi *expr) (when, value *expr) {
	switch next := phi.next; {
	case next.op != ssa.OpSelect:
	case next.args[2] == phi:
		return next.args[0], next.args[1]
	case next.args[1] == phi:
		return g.not(next.args[0]), next.args[2]
	}
	return nil, nil
}
