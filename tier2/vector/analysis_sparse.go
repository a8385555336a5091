package vector

import (
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

// A loop is sparse if only its active iterations do anything, and what they do has no vector form. That is a store to
// the next free place, or a conditional store of a narrow element, which must leave its neighbours alone:
//
//	if (a[i] > 0) b[n++] = a[i];
//
// Vectors then only compute the predicate, a[i] > 0, and the active iterations run one by one (emit_sparse.go). So
// every store, update of a carried value and check must have that very predicate, and it must depend on none of them.

// analyzeSparse makes b a sparse loop, if it is one.
func analyzeSparse(b *body, c *ifConverter) error {
	accesses := b.memory.accesses
	stores := accesses[slices.IndexFunc(accesses, (*access).isStore):]
	active := stores[0].when
	if active.isUniform() || len(b.inner) > 0 || len(b.fieldStores) > 0 {
		return errScatter
	}
	for _, block := range c.checkedIn {
		if c.paths.toBlock(block) != active {
			return errScatter
		}
	}
	// The stores must come after all loads, and each to an element of its own.
	isOther := func(a *access) bool { return a.when != active }
	if len(stores) != len(b.memory.stores) || slices.ContainsFunc(stores, isOther) {
		return errScatter
	}
	if err := findNextValues(b, c.values); err != nil {
		return err
	}
	for _, value := range b.carried {
		when, term := conditionalUpdate(b.exprs, value.phi)
		if value.index == noHeaderPhi || when != active || active.dependsOn(value.phi) {
			return errScatter
		}
		value.kind, value.term = sparseUpdate, term
	}
	for _, a := range accesses {
		if err := checkSparseAccess(b, a, active); err != nil {
			return err
		}
	}
	b.active = active
	active.demand(allBits)
	return nil
}

func checkSparseAccess(b *body, a *access, active *expr) error {
	g := b.exprs
	if a.isCharOfString() {
		return errScatter
	}
	if a.affine {
		g.require(a.inRange)
	}
	if a.isStore() || !active.dependsOn(a.loaded) {
		return nil
	}

	// Vectors load this ahead of the active iterations, so no store may change what they have read for a later one.
	if !a.affine || a.index.isUniform() {
		return errDependence
	}
	behind := ssa.Le
	if a.index.stride < 0 {
		behind = ssa.Ge
	}
	for _, s := range b.memory.stores {
		if s.alias == a.alias && s.index != a.index {
			g.require(g.or(g.compare(ssa.Ne, s.array, a.array), g.compare(behind, s.index, a.index)))
		}
	}
	return nil
}
