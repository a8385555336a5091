package vector

import (
	"math"
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

// A vector loop does the loads of several iterations before any of their stores. That is wrong if one of them reads or
// overwrites what an earlier one has stored. Java's arrays are either the same or disjoint, so for each store and each
// other access of its alias class it is enough that one of these holds:
//   - The arrays differ.
//   - The strides are equal, and the dependence distance is negative or at least the number of iterations.
//   - The strides differ, and the two keep to different parts of the array.
//
// These tests are invariant, and are made before the loop unless they fold to a constant. For a[i+k] = b[i] with
// 8 iterations at a time, the test is a != b || k < 1 || k >= 8.
//
// Two cases can only be checked within the loop: an array that changes, such as a row of a matrix, and a load of one
// fixed element from the array that a store goes along.

// checkAliasing adds the checks that are made within the loop.
func checkAliasing(b *body) error {
	// These are not the merged stores, since a load may see a store that the iteration later overwrites.
	for _, s := range b.memory.accesses {
		if !s.isStore() {
			continue
		}
		for _, a := range b.memory.accesses {
			switch {
			case a.alias != s.alias:
			case !a.array.isInvariant():
				requireDifferentArrays(b.exprs, s, a)
			case a.array == s.array && !a.affine:
				return errDependence
			case s.passesOver(a) && b.memory.isInInnerLoop(s):
				return errDependence
			case s.passesOver(a):
				b.exprs.require(b.exprs.not(changesElement(b.exprs, s, a)))
			}
		}
	}
	return nil
}

func requireDifferentArrays(g *graph, s, a *access) {
	g.current = a.blocks[0].Loop // an inner loop may read another array in each of its iterations
	differ := g.compare(ssa.Ne, a.array, s.array)
	g.current = g.loop
	differ.scalarized = true
	g.require(differ)
}

// passesOver reports whether the store s goes along an array of which a reads the same element in every iteration.
func (s *access) passesOver(a *access) bool {
	return a.array == s.array && a.kind == s.kind && a.index.isUniform()
}

// changesElement returns the predicate that the store s writes a new value to the element that a reads.
func changesElement(g *graph, s, a *access) *expr {
	old := g.loadOf(a.element)
	stored := g.truncate(a.kind, s.value)
	if old.typ.IsFloat() { // tell 0.0 from -0.0, and let NaN equal itself
		bits := integerType(old.typ)
		old = g.unary(ssa.OpBitcast, bits, old)
		stored = g.unary(ssa.OpBitcast, bits, stored)
	}
	hits := g.and(s.when, g.compare(ssa.Eq, s.index, a.index))
	return g.and(hits, g.compare(ssa.Ne, stored, old))
}

// conflict is a store and another access, in invariant arrays that may be the same.
type conflict struct {
	store, other *access
	// loadsFirst tells that other is a load which an iteration is sure to make before the store.
	loadsFirst bool
}

func (m *memory) conflicts(yield func(conflict) bool) {
	for i, s := range m.accesses {
		if !s.isStore() || !s.array.isInvariant() {
			continue
		}
		for j, a := range m.accesses {
			if i == j || a.alias != s.alias || !a.array.isInvariant() || m.exprs.f.Distinct(a.array.value, s.array.value) {
				continue
			}
			if !yield(conflict{s, a, j < i && !a.isStore() && !m.isInInnerLoop(s)}) {
				return
			}
		}
	}
}

// independenceTests returns the invariant tests under which the loads of so many iterations may precede their stores.
func independenceTests(b *body, iterations int) (tests []*expr) {
	if b.isSparse() { // its stores are made one by one, and analyzeSparse has checked what the vectors load
		return nil
	}
	g := b.exprs
	for c := range b.memory.conflicts {
		s, a := c.store, c.other
		if a.element == s.element || a.forwarded || s.passesOver(a) {
			continue
		}
		test := g.compare(ssa.Ne, a.array, s.array)
		switch {
		case !a.affine || a.kind != s.kind:
		case a.index.stride == s.index.stride:
			test = g.or(test, isFarEnough(g, c, iterations))
		default:
			test = g.or(test, areDisjoint(b, s, a))
		}
		if test != g.always && !slices.Contains(tests, test) {
			tests = append(tests, test)
		}
	}
	return tests
}

// isFarEnough tests that an access does not come, within so many iterations, to what a store of its stride has written.
func isFarEnough(g *graph, c conflict, iterations int) *expr {
	s, a := c.store, c.other
	stride := s.index.stride
	distance := g.int(s.offset - a.offset) // in elements, by which the store is ahead
	if s.base != a.base {
		distance = g.binary(ssa.OpSub, g.inFirstIteration(s.index), g.inFirstIteration(a.index))
	}
	if n, ok := distance.constant(); ok && n%stride != 0 {
		return g.always
	}
	if stride < 0 {
		distance = g.unary(ssa.OpNeg, ssa.Int, distance)
	}
	// The distances from nearest up to, but not including, farthest are harmful. One unsigned test excludes them.
	nearest, farthest := int64(0), int64(iterations)*abs(stride)
	if c.loadsFirst {
		nearest = 1
	}
	return g.compare(ssa.AboveEq, g.binary(ssa.OpSub, distance, g.int(nearest)), g.int(farthest-nearest))
}

// areDisjoint tests that two affine accesses keep to different parts of an array. It uses longs, which cannot overflow.
func areDisjoint(b *body, x, y *access) *expr {
	g, preheader := b.exprs, b.Preheader()
	steps := g.invariant(preheader.AsUnsigned(b.BackEdgeCount(preheader), ssa.Long))
	extent := func(a *access) (low, high *expr) {
		first := g.convert(ssa.Long, g.inFirstIteration(a.index))
		boundedSteps := g.binary(ssa.OpAnd, steps, g.number(ssa.Long, math.MaxUint32))
		last := g.binary(ssa.OpAdd, first, g.binary(ssa.OpMul, boundedSteps, g.number(ssa.Long, a.index.stride)))
		if a.index.stride < 0 {
			return last, first
		}
		return first, last
	}
	xLow, xHigh := extent(x)
	yLow, yHigh := extent(y)
	fewSteps := g.compare(ssa.Below, steps, g.number(ssa.Long, 1<<32))
	return g.and(fewSteps, g.or(g.compare(ssa.Lt, xHigh, yLow), g.compare(ssa.Lt, yHigh, xLow)))
}

// idempotenceTest returns the invariant test that doing an iteration twice is the same as doing it once:
// the loop carries no value, and reads nothing that it writes.
func idempotenceTest(b *body) *expr {
	g := b.exprs
	if len(b.carried) > 0 || b.isSparse() {
		return g.never
	}
	test := g.always
	for c := range b.memory.conflicts {
		if !c.other.isStore() {
			test = g.and(test, g.compare(ssa.Ne, c.other.array, c.store.array))
		}
	}
	return test
}
