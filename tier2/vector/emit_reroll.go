package vector

import (
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

// Rerolling undoes unrolling by hand. If the stores of a group do the same to neighbouring elements, as in
//
//	b[2*i] = a[2*i] + k; b[2*i+1] = a[2*i+1] + k
//
// then one expr can stand for them all, and needs no shuffles. Its lanes are elements instead of iterations.

// reroll returns one expr for the values that a group stores, in the order of their elements, or nil.
func reroll(values []*expr) *expr {
	const budget = 100
	r := reroller{budget}
	return r.merge(values)
}

type reroller struct {
	budget int // of visits, since it walks the graph as a tree
}

// merge returns a new expr, which the graph does not know, for several that are isomorphic, or nil.
func (r *reroller) merge(values []*expr) *expr {
	first := values[0]
	r.budget--
	if r.budget < 0 {
		return nil
	}
	if first.isUniform() && !slices.ContainsFunc(values, func(e *expr) bool { return e != first }) {
		return first
	}
	for n, e := range values {
		if !isIsomorphic(e, first) || e.access != nil && !isNeighbour(e.access, first.access, n, len(values)) {
			return nil
		}
	}

	merged := *first
	if first.access != nil {
		load := *first.access
		load.rerolled = true
		merged.access = &load
		return &merged
	}
	for i := range first.operands() {
		operands := make([]*expr, len(values))
		for n, e := range values {
			operands[n] = e.args[i]
		}
		merged.args[i] = r.merge(operands)
		if merged.args[i] == nil {
			return nil
		}
	}
	return &merged
}

// isIsomorphic reports whether e is an operation on vectors that compiles as like does, apart from its operands.
func isIsomorphic(e, like *expr) bool {
	if e.variation != varying || e.op == ssa.OpPhi || e.carried != nil {
		return false
	}
	isSameOperation := e.op == like.op && e.typ == like.typ && e.kind == like.kind && e.cond == like.cond
	return isSameOperation && e.loop == like.loop && e.demandedBits == like.demandedBits && e.interval == like.interval
}

// isNeighbour reports whether a load is of the element n after that of first, at the given stride.
func isNeighbour(a, first *access, n, stride int) bool {
	isSameSequence := a.affine && a.array == first.array && a.base == first.base && a.index.stride == int64(stride)
	return isSameSequence && a.offset == first.offset+int64(n)
}
