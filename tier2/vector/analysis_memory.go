package vector

import (
	"slices"

	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// A vector loop does all the loads of an iteration before its stores. To keep the meaning, the stores to one element
// are merged, and a load takes what an earlier store to its element is going to write:
//
//	if (p) a[i] = x;      store  a[i] = q ? y : x  where p or q
//	z = a[i];             z = p ? x : a[i]
//	if (q) a[i] = y;
//
// Whether different elements may be the same place is the matter of analysis_dependence.go.

// memory records the loads and the stores of an iteration, in the order in which it makes them.
type memory struct {
	exprs    *graph
	paths    *paths
	accesses []*access
	stores   []*access // merged: one for each element that an iteration may write
}

// load records a load, and returns what it gives.
func (m *memory) load(a *access) *expr {
	e := m.exprs.loadOf(a.element)
	if e.access == nil {
		e.access = a
		e.scalarized = !e.isUniform() && a.isGather()
		if !a.affine {
			a.inRange.scalarized = a.inRange.scalarized || e.scalarized
			m.exprs.requireFor(e, a.inRange)
		}
	}
	return m.record(a, e)
}

// loadOf returns what an element holds when the iteration starts.
func (g *graph) loadOf(at element) *expr {
	args := [3]*expr{at.array, at.index}
	return g.intern(operation{op: ssa.OpLoadElem, typ: ssa.TypeOf(at.kind), kind: at.kind, args: args})
}

// forward is load for one that readsLastStore, and for which a phi carries the value.
func (m *memory) forward(a *access, phi *expr) *expr {
	a.forwarded = true
	phi.access = a
	return m.record(a, phi)
}

func (m *memory) record(a *access, loaded *expr) *expr {
	a.loaded = loaded
	m.accesses = append(m.accesses, a)
	if s := m.storeTo(a.element); s != nil {
		return m.exprs.choose(s.when, m.exprs.truncate(a.kind, s.value), loaded)
	}
	return loaded
}

// store records a store.
func (m *memory) store(a *access, value *expr) {
	g := m.exprs
	a.value, a.when = value, g.always
	if !m.isInInnerLoop(a) { // every lane makes those: see elementsStoredIn
		a.when = m.paths.toBlock(a.blocks[0])
	}
	m.accesses = append(m.accesses, a)

	merged := m.storeTo(a.element)
	if merged == nil {
		first := *a
		m.stores = append(m.stores, &first)
		return
	}
	merged.value = g.choose(a.when, value, merged.value)
	merged.when = g.or(merged.when, a.when)
	merged.blocks = slices.Concat(merged.blocks, a.blocks)
	if m.paths.alwaysReaches(g.loop.Header, merged.blocks...) {
		merged.when = g.always
	}
}

func (m *memory) isInInnerLoop(a *access) bool { return a.blocks[0].Loop != m.exprs.loop }

func (m *memory) storeTo(at element) *access {
	for _, s := range m.stores {
		if s.element == at {
			return s
		}
	}
	return nil
}

// readsLastStore reports whether the loop's only store always writes what the next iteration loads with a,
// as in a[i] += a[i-1].
func (m *memory) readsLastStore(a *access) bool {
	l := m.exprs.loop
	if !a.affine || a.index.isUniform() || l.HasInner {
		return false
	}
	s := onlyStore(l)
	if s == nil || s.Op != ssa.OpStoreElem || !loop.RunsEveryIteration(l, s.Block) {
		return false
	}
	base, offset := s.Args[1].SplitOffset()
	isSameSequence := s.Args[0] == a.array.value && s.Kind == a.kind && m.exprs.ofValue[base] == a.base
	return isSameSequence && offset == a.offset+a.index.stride
}

// onlyStore returns nil unless l has exactly one store.
func onlyStore(l *ssa.Loop) (store *ssa.Value) {
	for v := range valuesOf(l) {
		if !v.Op.IsStore() {
			continue
		}
		if store != nil {
			return nil
		}
		store = v
	}
	return store
}

// needsScalarStores reports whether some store has no vector form.
func (m *memory) needsScalarStores() bool {
	return slices.ContainsFunc(m.stores, func(s *access) bool {
		lacksMask := s.when != m.exprs.always && !m.exprs.unit.HasMaskedStore(s.kind)
		return !s.affine || s.index.isUniform() || lacksMask
	})
}

// checkRanges gives the affine accesses a range check, where the scalar loop's own does not cover all the lanes.
// That may have been removed because of a test above it, which does not keep a lane from loading.
func checkRanges(b *body) {
	g := b.exprs
	for _, a := range b.memory.accesses {
		if !a.affine {
			continue
		}
		conditional := !loop.RunsEveryIteration(b.Loop, a.blocks[0])
		if conditional && a.offset*a.index.stride < 0 { // as in: if (i > 0) x = a[i-1]
			b.hasEdges = true
		}
		if conditional || b.hasSideExit() || len(g.bounds) > 0 {
			g.require(a.inRange)
		}
	}
}

// group describes the accesses that lie at constant offsets from one.
type group struct {
	// anchor is the least offset from the same base, in any array. One register holds that index for all of them.
	anchor int64
	// low and high are the offsets between which lie those of the same array within the same stride,
	// as with rgb[3*i], rgb[3*i+1] and rgb[3*i+2].
	low, high int64
}

func (m *memory) groupOf(a *access) group {
	group := group{a.offset, a.offset, a.offset}
	if !a.affine {
		return group
	}
	hasSameBase := func(other *access) bool { return other.affine && other.base == a.base }
	isSibling := func(other *access) bool { return hasSameBase(other) && other.array == a.array && other.kind == a.kind }

	first := a.offset
	for _, other := range m.accesses {
		if hasSameBase(other) {
			group.anchor = min(group.anchor, other.offset)
		}
		if isSibling(other) {
			first = min(first, other.offset)
		}
	}
	stride := max(abs(a.index.stride), 1)
	for _, other := range m.accesses {
		if isSibling(other) && (other.offset-first)/stride == (a.offset-first)/stride {
			group.low = min(group.low, other.offset)
			group.high = max(group.high, other.offset)
		}
	}
	return group
}
