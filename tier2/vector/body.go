package vector

import (
	"slices"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// loopBody is what one round of a counted loop does.
type loopBody struct {
	loop.Counted
	vectorUnit
	f *ssa.Func

	phis      []*expr // one for each of the header's
	carries   []*carry
	nests     []*nest        // outer ones first
	accesses  []*arrayAccess // in the order in which a round makes them
	stores    []*arrayAccess // one for each element that a round may write
	fields    []*ssa.Value   // stores that each round makes to a field, of a phi's next value
	checks    []*expr        // what must hold for a round to reach its end
	bounds    []*expr        // the checks of linear indices, which limit the number of rounds instead
	checkedIn []*ssa.Block   // the blocks that have added to checks
	busy      *expr          // of a sparse loop
	hasEdges  bool           // the first rounds may well be out of bounds
	mayStop   bool

	always, never *expr
	current       *ssa.Loop
	exprs         map[*ssa.Value]*expr
	interned      map[operation]*expr
	paths         map[[2]*ssa.Block]*expr
	uneven        map[*ssa.Value]bool // the phis of inner loops that have proved to be varying
	failed, stale bool
}

// nest is an inner loop, which all lanes run together. A lane that has finished keeps its phis, and so repeats its last round.
type nest struct {
	*ssa.Loop
	phis  []*expr // the first argument of each is its value on entry
	again *expr
}

// analyzeBody returns nil for a loop that cannot run on vectors.
func analyzeBody(c loop.Counted, unit vectorUnit) *loopBody {
	uneven := map[*ssa.Value]bool{}
	for {
		g := &loopBody{
			Counted: c, vectorUnit: unit, f: c.Header.Func, current: c.Loop, uneven: uneven,
			exprs: map[*ssa.Value]*expr{}, interned: map[operation]*expr{}, paths: map[[2]*ssa.Block]*expr{},
		}
		g.always, g.never = g.number(ssa.Int, 1), g.number(ssa.Int, 0)
		for i, phi := range c.Header.Phis {
			g.phis = append(g.phis, g.headerPhi(i, phi))
		}
		g.walk(c.Loop)
		if g.stale && !g.failed {
			continue
		}
		if !g.failed && g.needsScalarStores() {
			if g.asSparse() {
				return g
			}
			return nil
		}
		if g.failed || !g.classifyCarries() || !g.checkAccesses() || !g.findDemands() || g.mayStop && len(g.fields) > 0 {
			return nil
		}
		return g
	}
}

func (g *loopBody) newPhi(t ssa.Type, value *ssa.Value) *expr {
	e := &expr{operation: operation{op: ssa.OpPhi, t: t, loop: g.current}, value: value, motion: varying, span: ssa.IntervalOf(t)}
	g.failed = g.failed || t == ssa.Ref
	if value != nil {
		g.exprs[value] = e
	}
	return e
}

func (g *loopBody) headerPhi(i int, phi *ssa.Value) *expr {
	e := g.newPhi(phi.Type, phi)
	e.stride = loop.ConstantStep(phi)
	switch {
	case e.stride != 0:
		e.motion = linear
	case !loop.IsLinear(g.Loop, phi, 1):
		e.carry, e.hidden = &carry{phi: e, index: i}, true
		e.span = visibleInterval(phi.Args[ssa.EntryEdge], visibleDepth).Union(visibleInterval(phi.Args[ssa.BackEdge], visibleDepth))
		g.carries = append(g.carries, e.carry)
	}
	return e
}

func (g *loopBody) walk(l *ssa.Loop) {
	for _, b := range l.Blocks {
		switch {
		case g.failed:
		case b.Loop == l:
			before := len(g.checks)
			g.walkBlock(b)
			if len(g.checks) > before {
				g.checkedIn = append(g.checkedIn, b)
			}
		case b.IsHeader() && b.Loop.Parent == l:
			g.walkNest(b.Loop)
		}
	}
}

func (g *loopBody) walkBlock(b *ssa.Block) {
	for _, v := range b.Values {
		if v.IsAccess() && v.Field == nil && !g.isArrayInEveryLane(v) {
			g.failed = true
		}
		switch {
		case v.Op == ssa.OpGuard:
			// Vectors load what some rounds would not, so the checks of a load hold for every lane.
			cond := g.condition(v.Args[0])
			if v.Trap.Reason == jit.RangeCheck && cond.cond == ssa.Below {
				cond = g.compare(ssa.Below, g.straightened(cond.args[0]), cond.args[1])
			}
			if v.Trap.Reason != jit.RangeCheck && v.Trap.Reason != jit.NullCheck {
				cond = g.or(g.not(g.path(g.Header, b)), cond)
			}
			g.check(cond)
		case v.Field != nil && v.Op.IsStore():
			g.failed = g.failed || b != g.Block || !loop.IsOnlyPlace(g.Loop, v) || !loop.IsOnlyAccess(g.Loop, v) || loop.PhiFedBy(g.Loop, v.StoredValue()) == nil
			g.fields = append(g.fields, v)
		case v.Op.IsStore():
			g.store(g.accessOf(v), g.expr(v.StoredValue()))
		case v.Op.IsLoad():
			g.exprs[v] = g.load(g.accessOf(v))
		}
	}
	if b.Control == nil || b == g.Block {
		return
	}
	g.condition(b.Control)
	for _, s := range b.Succs {
		if !g.Contains(s) {
			g.check(g.not(g.edge(g.Header, b, s)))
		}
	}
}

// isArrayInEveryLane reports whether the array of an access is what the access needs, whichever way a round goes.
// Indices, and whether a row is null, are checked as the vector loop runs.
func (g *loopBody) isArrayInEveryLane(access *ssa.Value) bool {
	array, depth := access.Args[0], 0
	for ; !loop.IsInvariant(g.Loop, array); array = array.Args[0] {
		if array.Op != ssa.OpLoadElem {
			return false
		}
		depth++
	}
	need, _ := access.Needs()
	need = need.And(ssa.Facts{Elements: ssa.AnyElements})
	holdsArrays := ssa.TypeProver(func(facts ssa.Facts) bool {
		for range depth {
			facts = facts.Element()
		}
		return facts.ImpliesType(need)
	})
	return holdsArrays.HoldsAfter(array, g.Preheader()) && ssa.NonNullProver().HoldsAfter(array, g.Preheader())
}

// condition is expr for what a guard or a branch tests.
func (g *loopBody) condition(v *ssa.Value) *expr { return g.holds(g.expr(v)) }

// check makes the vector loops do only the rounds in which a test holds.
func (g *loopBody) check(test *expr) {
	index, limit := test.args[0], test.args[1]
	switch {
	case test == g.always, slices.Contains(g.bounds, test), slices.Contains(g.checks, test):
	case test.op == ssa.OpAnd:
		g.check(test.args[0])
		g.check(test.args[1])
	case test.isInvariant(), test.cond == ssa.Below && index.t == ssa.Int && index.isStraight() && !index.hidden && limit.isInvariant():
		g.bounds = append(g.bounds, test)
	default:
		g.checks, g.mayStop = append(g.checks, test), true
	}
}

// need makes a test come before e is computed.
func (g *loopBody) need(e, test *expr) {
	if !slices.Contains(e.needs, test) {
		e.needs = append(e.needs, test)
		g.check(test)
	}
}

func (g *loopBody) walkNest(l *ssa.Loop) {
	n := &nest{Loop: l}
	g.nests, g.mayStop = append(g.nests, n), true
	var entries []*expr
	for _, phi := range l.Header.Phis {
		entries = append(entries, g.expr(phi.Args[ssa.EntryEdge]))
	}
	kept := g.storesWithin(l)
	for _, a := range kept {
		entries = append(entries, g.load(a))
	}

	g.current = l
	for i, entry := range entries {
		var phi *expr
		if i < len(l.Header.Phis) {
			phi = g.newPhi(entry.t, l.Header.Phis[i])
			if entry.isStraight() && !g.uneven[phi.value] {
				phi.motion, phi.stride = entry.motion, entry.stride // until the next value says otherwise
			}
		} else {
			phi = g.newPhi(entry.t, nil)
			element := *kept[i-len(l.Header.Phis)]
			g.store(&element, phi)
		}
		phi.args[0], phi.hidden = entry, true
		n.phis = append(n.phis, phi)
	}
	g.walk(l)
	n.again = g.path(g.Header, l.Latch())
	// All lanes wait for the slowest, and a search for a divisor is over at once for most numbers.
	g.failed = g.failed || n.again.motion != steady && slices.ContainsFunc(l.Blocks, func(b *ssa.Block) bool {
		return slices.ContainsFunc(b.Values, func(v *ssa.Value) bool {
			return v.Type.IsInteger() && !v.IsSpeculatable() && v.Op >= ssa.OpDiv && v.Op <= ssa.OpURem
		})
	})
	for i, phi := range n.phis {
		if phi.value != nil {
			phi.next = g.expr(phi.value.Args[ssa.BackEdge])
		} else {
			phi.next = g.load(kept[i-len(l.Header.Phis)])
		}
		if n.again.motion != steady {
			phi.next = g.choice(n.again, phi.next, phi)
		}
		if phi.motion != varying && (!phi.next.isStraight() || phi.next.stride != phi.stride) {
			g.uneven[phi.value], g.stale = true, true
		}
	}
	g.current = l.Parent
}

// storesWithin returns the elements that an inner loop writes, which go round it in phis. Each must be the same one in all its rounds.
func (g *loopBody) storesWithin(l *ssa.Loop) (elements []*arrayAccess) {
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			if !v.Op.IsStore() {
				continue
			}
			if v.Op != ssa.OpStoreElem || !loop.AreInvariant(l, v.Address()) || !g.alwaysReaches(g.Header, b) {
				g.failed = true
				return nil
			}
			elements = append(elements, g.accessOf(v))
		}
	}
	return elements
}

// expr returns the expression of a value whose loads have been walked.
func (g *loopBody) expr(v *ssa.Value) *expr {
	if loop.IsInvariant(g.Loop, v) {
		return g.invariant(v)
	}
	if g.exprs[v] == nil {
		g.exprs[v] = g.translate(v)
	}
	return g.exprs[v]
}

func (g *loopBody) translate(v *ssa.Value) *expr {
	switch {
	case g.failed:
		return g.number(v.Type, 0)
	case v.Op == ssa.OpPhi:
		return g.merge(v)
	case v.Op == ssa.OpLength:
		return g.length(g.expr(v.Args[0]))
	case v.Op == ssa.OpCmp3 && v.Args[0].Type.IsInteger():
		x, y := g.expr(v.Args[0]), g.expr(v.Args[1])
		return g.binary(ssa.OpSub, g.compare(ssa.Gt|v.Cond&ssa.Unsigned, x, y), g.compare(ssa.Lt|v.Cond&ssa.Unsigned, x, y))
	case v.Op < ssa.OpAdd || v.Op > ssa.OpSelect || v.Op == ssa.OpCmp3 || v.Op == ssa.OpOverflows || v.Op == ssa.OpBitcast && v.Args[0].Type == ssa.Ref:
		g.failed = true
		return g.number(v.Type, 0)
	}
	o := operation{op: v.Op, t: v.Type, kind: v.Kind, cond: v.Cond}
	for i, a := range v.Args {
		o.args[i] = g.expr(a)
	}
	if v.Op == ssa.OpNarrow {
		return g.cut(v.Kind, o.args[0])
	}
	e := g.simplified(o)
	e.byLane = e.byLane || o.args[0].t == ssa.Ref
	return e
}

// length takes the rows that the lanes look at to be equally long, which the writer checks.
func (g *loopBody) length(array *expr) *expr {
	if array.isInvariant() && g.failed {
		return g.never
	}
	e := g.intern(operation{op: ssa.OpLength, t: ssa.Int, args: [3]*expr{array}})
	if !e.isInvariant() {
		e.motion = steady
		present := g.compare(ssa.Ne, array, g.invariant(g.f.Null()))
		present.byLane = true
		g.need(e, present)
	}
	return e
}

// merge chooses among a phi's arguments by the ways to its block. The commonest needs no test.
func (g *loopBody) merge(phi *ssa.Value) *expr {
	b, usual, most := phi.Block, phi.Args[0], 0
	for _, a := range phi.Args {
		uses := 0
		for _, other := range phi.Args {
			if other == a {
				uses++
			}
		}
		if uses > most {
			usual, most = a, uses
		}
	}
	e := g.expr(usual)
	for i, a := range phi.Args {
		if a == usual || slices.Index(phi.Args, a) < i {
			continue
		}
		when := g.never
		for j, pred := range b.Preds {
			if phi.Args[j] == a {
				when = g.or(when, g.edge(b.Idom, pred, b))
			}
		}
		e = g.choice(when, g.expr(a), e)
	}
	return e
}

// path returns the test that a round which runs root goes on to b, unless it leaves the loop.
func (g *loopBody) path(root, b *ssa.Block) *expr {
	key := [2]*ssa.Block{root, b}
	switch {
	case b == root:
		return g.always
	case g.paths[key] != nil:
	case g.alwaysReaches(b.Idom, b):
		g.paths[key] = g.path(root, b.Idom)
	default:
		test := g.never
		for _, pred := range b.Preds {
			test = g.or(test, g.edge(root, pred, b))
		}
		g.paths[key] = test
	}
	return g.paths[key]
}

func (g *loopBody) edge(root, from, to *ssa.Block) *expr {
	taken := g.always
	switch side := slices.Index(from.Succs, to); {
	case from.Kind == ssa.BlockSwitch:
		taken = g.never
		for _, c := range from.Cases {
			if side == 0 && c.Succ != 0 || side != 0 && int(c.Succ) == side {
				taken = g.or(taken, g.compare(ssa.Eq, g.expr(from.Control), g.number(ssa.Int, int64(c.Key))))
			}
		}
		if side == 0 {
			taken = g.not(taken)
		}
	case from.Kind != ssa.BlockIf, g.Contains(to) && !g.Contains(from.Succs[1-side]):
	case side == 0:
		taken = g.condition(from.Control)
	default:
		taken = g.not(g.condition(from.Control))
	}
	return g.and(g.path(root, from), taken)
}

// alwaysReaches reports whether a round that runs from also runs one of the targets, unless it leaves the loop.
func (g *loopBody) alwaysReaches(from *ssa.Block, targets ...*ssa.Block) bool {
	var seen []*ssa.Block
	var avoids func(b *ssa.Block) bool
	avoids = func(b *ssa.Block) bool {
		if !g.Contains(b) || slices.Contains(targets, b) || slices.Contains(seen, b) {
			return false
		}
		seen = append(seen, b)
		if b == b.Loop.Latch() && slices.ContainsFunc(targets, b.Loop.Contains) {
			return true
		}
		return b != b.Loop.Latch() && slices.ContainsFunc(b.Succs, avoids)
	}
	return !avoids(from)
}

// isCharOfString matches how the JDK reads and writes the chars in the bytes of a string, and returns the index.
func isCharOfString(v *ssa.Value) (index *ssa.Value, ok bool) {
	if !v.Op.IsRawAccess() || v.Kind != layout.Char || v.Flags != 0 || v.Alias != ssa.Elements(layout.Byte) || v.Aux != int64(layout.ArrayBase(layout.Char)) {
		return nil, false
	}
	if n, ok := v.Args[1].ConstOperand(ssa.OpShl); ok && n == 1 && v.Args[1].Args[0].Op == ssa.OpZeroExtend {
		return v.Args[1].Args[0].Args[0], true
	}
	return nil, false
}
