package vector

import (
	"slices"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// element names a place in an array.
type element struct {
	array, index *expr
	kind         layout.Kind
}

// arrayAccess is a load or a store of an element.
type arrayAccess struct {
	element
	alias  ssa.Alias
	blocks []*ssa.Block
	// regular tells that the array is invariant and the index linear, so that the elements of all rounds are known before the loop.
	regular bool
	base    *expr // the index is this plus offset
	offset  int64
	inRange *expr

	loaded      *expr // of a load
	value, when *expr // of a store
	dense       bool  // it stands for the loads of all the elements between its own too
	lags        bool  // it loads what the last round stored, which is kept in a register instead
}

func (a *arrayAccess) isStore() bool { return a.value != nil }

// isDisguised reports whether the elements are not the array's own.
func (a *arrayAccess) isDisguised() bool { return a.alias != ssa.Elements(a.kind) }

func (g *loopBody) accessOf(v *ssa.Value) *arrayAccess {
	a := &arrayAccess{element: element{g.invariant(g.f.Null()), g.never, v.Kind}, alias: v.Alias, blocks: []*ssa.Block{v.Block}}
	index, ok := isCharOfString(v)
	if v.Op == ssa.OpLoadElem || v.Op == ssa.OpStoreElem {
		index, ok = v.Args[1], v.Aux == 0
	}
	g.failed = g.failed || !ok
	if g.failed {
		return a
	}
	a.array, a.index = g.expr(v.Args[0]), g.straightened(g.expr(index))
	a.regular, a.base = a.array.isInvariant() && a.index.isStraight() && !a.index.hidden, a.index
	const nearby = 1 << 16
	if n, ok := a.index.args[1].constant(); ok && a.index.op == ssa.OpAdd && -nearby < n && n < nearby && a.regular {
		a.base, a.offset = a.index.args[0], n
	}
	length := g.length(a.array)
	if a.isDisguised() {
		g.failed = g.failed || !a.regular || a.index.motion == steady
		length = g.binary(ssa.OpShr, length, g.always)
	}
	a.inRange = g.compare(ssa.Below, a.index, length)
	return a
}

// load returns an element's value at this point of the round. All stores come at the round's end, so it may be what one of them is to store.
func (g *loopBody) load(a *arrayAccess) *expr {
	if g.failed {
		return g.number(ssa.TypeOf(a.kind), 0)
	}
	g.accesses = append(g.accesses, a)
	var e *expr
	a.lags = g.readsLastRound(a)
	if a.lags {
		e = g.newPhi(ssa.TypeOf(a.kind), nil)
		e.span, e.hidden, e.access = ssa.IntervalOfKind(a.kind, e.t), true, a
		e.carry = &carry{phi: e, index: -1}
		g.carries = append(g.carries, e.carry)
	} else if e = g.intern(operation{op: ssa.OpLoadElem, t: ssa.TypeOf(a.kind), kind: a.kind, args: [3]*expr{a.array, a.index}}); e.access == nil {
		e.access = a
		e.byLane = e.motion != steady && (a.array.motion != steady || !a.index.isStraight() || max(a.index.stride, -a.index.stride) > longestStride || e.t == ssa.Ref)
		if !a.regular {
			a.inRange.byLane = a.inRange.byLane || e.byLane
			g.need(e, a.inRange)
		}
	}
	a.loaded = e
	if s := g.storeTo(a.element); s != nil {
		return g.choice(s.when, g.cut(a.kind, s.value), e)
	}
	return e
}

func (g *loopBody) storeTo(at element) *arrayAccess {
	if i := slices.IndexFunc(g.stores, func(s *arrayAccess) bool { return s.element == at }); i >= 0 {
		return g.stores[i]
	}
	return nil
}

// readsLastRound reports whether the loop's only store always writes what the next round loads with a.
func (g *loopBody) readsLastRound(a *arrayAccess) bool {
	var stores []*ssa.Value
	for _, b := range g.Blocks {
		for _, v := range b.Values {
			if v.Op.IsStore() {
				stores = append(stores, v)
			}
		}
	}
	if len(stores) != 1 || !a.regular || a.index.motion == steady || g.HasInner {
		return false
	}
	s := stores[0]
	if s.Op != ssa.OpStoreElem || s.Args[0] != a.array.value || s.Kind != a.kind || !loop.RunsEveryIteration(g.Loop, s.Block) {
		return false
	}
	base, offset := s.Args[1].SplitOffset()
	return base != nil && g.exprs[base] == a.base && offset == a.offset+a.index.stride
}

func (g *loopBody) store(a *arrayAccess, value *expr) {
	if g.failed {
		return
	}
	a.value, a.when = value, g.path(g.Header, a.blocks[0])
	if a.blocks[0].Loop != g.Loop {
		a.when = g.always // see storesWithin
	}
	g.accesses = append(g.accesses, a)
	s := g.storeTo(a.element)
	if s == nil {
		merged := *a
		g.stores = append(g.stores, &merged)
		return
	}
	s.value, s.when, s.blocks = g.choice(a.when, value, s.value), g.or(s.when, a.when), append(slices.Clip(s.blocks), a.blocks...)
	if g.alwaysReaches(g.Header, s.blocks...) {
		s.when = g.always
	}
}

// checkAccesses adds the checks that keep the accesses within their arrays, and those of dependences that cannot be made before the loop.
func (g *loopBody) checkAccesses() bool {
	for _, s := range g.accesses { // not g.stores: a load sees a store that the round later overwrites
		for _, a := range g.accesses {
			switch {
			case !s.isStore() || a.alias != s.alias:
			case !a.array.isInvariant():
				g.current = a.blocks[0].Loop // an inner loop may read another array in each of its rounds
				differ := g.compare(ssa.Ne, a.array, s.array)
				g.current, differ.byLane = g.Loop, true
				g.check(differ)
			case a.array == s.array && !a.regular, s.passes(a) && s.blocks[0].Loop != g.Loop:
				return false
			case s.passes(a):
				g.check(g.not(g.changes(s, a)))
			}
		}
	}
	for _, a := range g.accesses {
		conditional := !loop.RunsEveryIteration(g.Loop, a.blocks[0])
		g.hasEdges = g.hasEdges || a.regular && conditional && a.offset*a.index.stride < 0
		if a.regular && (g.mayStop || len(g.bounds) > 0 || conditional) { // a lane may come to what its round never would
			g.check(a.inRange)
		}
	}
	return !slices.Contains(g.bounds, g.never)
}

// passes reports whether the store s goes along an array of which a reads one element in every round.
func (s *arrayAccess) passes(a *arrayAccess) bool {
	return a.array == s.array && a.kind == s.kind && a.index.motion == steady
}

// changes returns the test that the store s writes a new value to the element that a reads.
func (g *loopBody) changes(s, a *arrayAccess) *expr {
	was, becomes := g.intern(operation{op: ssa.OpLoadElem, t: s.value.t, kind: a.kind, args: [3]*expr{a.array, a.index}}), g.cut(a.kind, s.value)
	if was.t.IsFloat() {
		was, becomes = g.unary(ssa.OpBitcast, maskType(was.t), was), g.unary(ssa.OpBitcast, maskType(was.t), becomes)
	}
	return g.and(g.and(s.when, g.compare(ssa.Eq, s.index, a.index)), g.compare(ssa.Ne, becomes, was))
}

// atStart returns what a straight expression is in the first round.
func (g *loopBody) atStart(e *expr) *expr {
	switch {
	case e.isInvariant():
		return e
	case e.op == ssa.OpPhi:
		return g.invariant(e.value.Args[ssa.EntryEdge])
	}
	o := e.operation
	for i, a := range e.operands() {
		o.args[i] = g.atStart(a)
	}
	o.loop = nil
	return g.intern(o)
}

// pairs yields each store with each other access that may meet it, and whether a round is sure to make that one first.
func (g *loopBody) pairs(yield func(store, other *arrayAccess, before bool)) {
	for i, s := range g.accesses {
		for j, a := range g.accesses {
			if s.isStore() && i != j && a.alias == s.alias && a.array.isInvariant() && s.array.isInvariant() && !g.f.Distinct(a.array.value, s.array.value) {
				yield(s, a, j < i && !a.isStore() && s.blocks[0].Loop == g.Loop)
			}
		}
	}
}

// dependences returns the invariant tests that it makes no difference to do the loads of so many rounds before their stores.
func (g *loopBody) dependences(rounds int) (tests []*expr) {
	g.pairs(func(s, a *arrayAccess, before bool) {
		if g.busy != nil || a.element == s.element || a.lags || s.passes(a) {
			return
		}
		test := g.compare(ssa.Ne, a.array, s.array)
		switch {
		case !a.regular || a.kind != s.kind:
		case a.index.stride == s.index.stride:
			test = g.or(test, g.keepsDistance(s, a, before, rounds))
		default:
			test = g.or(test, g.neverMeets(s, a))
		}
		if test != g.always && !slices.Contains(tests, test) {
			tests = append(tests, test)
		}
	})
	return tests
}

// keepsDistance tests that an access does not come to what a store of the same stride has written within so many rounds.
func (g *loopBody) keepsDistance(s, a *arrayAccess, before bool, rounds int) *expr {
	stride, lag := s.index.stride, g.number(ssa.Int, s.offset-a.offset)
	if s.base != a.base {
		lag = g.binary(ssa.OpSub, g.atStart(s.index), g.atStart(a.index))
	}
	if n, ok := lag.constant(); ok && n%stride != 0 {
		return g.always
	}
	if stride < 0 {
		lag, stride = g.unary(ssa.OpNeg, ssa.Int, lag), -stride
	}
	nearest := int64(0)
	if before {
		nearest = 1
	}
	return g.compare(ssa.AboveEq, g.binary(ssa.OpSub, lag, g.number(ssa.Int, nearest)), g.number(ssa.Int, int64(rounds)*stride-nearest))
}

// neverMeets tests that two accesses keep to different parts of an array.
func (g *loopBody) neverMeets(x, y *arrayAccess) *expr {
	repeats := g.invariant(g.Preheader().AsUnsigned(g.BackEdgeCount(g.Preheader()), ssa.Long))
	ends := func(a *arrayAccess) (low, high *expr) {
		first := g.conversion(ssa.Long, g.atStart(a.index))
		last := g.binary(ssa.OpAdd, first, g.binary(ssa.OpMul, g.binary(ssa.OpAnd, repeats, g.number(ssa.Long, 1<<32-1)), g.number(ssa.Long, a.index.stride)))
		if a.index.stride < 0 {
			return last, first
		}
		return first, last
	}
	xLow, xHigh := ends(x)
	yLow, yHigh := ends(y)
	return g.and(g.compare(ssa.Below, repeats, g.number(ssa.Long, 1<<32)), g.or(g.compare(ssa.Lt, xHigh, yLow), g.compare(ssa.Lt, yHigh, xLow)))
}

// repeatable returns the invariant test that doing a round twice is the same as doing it once.
func (g *loopBody) repeatable() *expr {
	test := g.always
	g.pairs(func(s, a *arrayAccess, _ bool) {
		if !a.isStore() {
			test = g.and(test, g.compare(ssa.Ne, a.array, s.array))
		}
	})
	if len(g.carries) > 0 || g.busy != nil {
		return g.never
	}
	return test
}

// neighbours returns the least offset of the accesses that share a's base, and the offsets between which lie those that share its stretch of the array.
func (g *loopBody) neighbours(a *arrayAccess) (anchor, low, high int64) {
	anchor, low, high = a.offset, a.offset, a.offset
	if !a.regular {
		return anchor, low, high
	}
	related := slices.DeleteFunc(slices.Clone(g.accesses), func(b *arrayAccess) bool { return !b.regular || b.base != a.base })
	first := a.offset
	for _, b := range related {
		anchor = min(anchor, b.offset)
		if b.array == a.array && b.kind == a.kind {
			first = min(first, b.offset)
		}
	}
	stride := max(a.index.stride, -a.index.stride, 1)
	for _, b := range related {
		if b.array == a.array && b.kind == a.kind && (b.offset-first)/stride == (a.offset-first)/stride {
			low, high = min(low, b.offset), max(high, b.offset)
		}
	}
	return anchor, low, high
}
