package vector

import (
	"slices"

	"github.com/moka/moka/tier2/ssa"
	"github.com/moka/moka/tier2/vector/simd"
)

// graph makes the exprs of one loop, and collects the tests that must hold for vectors to compute them.
//
// An operation on invariants is emitted into the preheader at once, and so is an invariant with an ssa.Value.
// The tests that guard the vector loops are built in that way too. Those that no plan uses end up dead.
type graph struct {
	f    *ssa.Func
	unit simd.Unit
	loop *ssa.Loop // the one that is vectorised
	// current is the loop in which new exprs are used. It is an inner one while that is being if-converted.
	current *ssa.Loop

	always, never *expr // the ints 1 and 0
	ofValue       map[*ssa.Value]*expr
	ofOperation   map[operation]*expr

	// bounds are invariant tests, and range checks of predictable indices. They are tested before the loop,
	// and limit the number of iterations that vectors do.
	bounds []*expr
	// checks are the other tests. The vector loops make them, and take their side exit if one fails in any lane.
	checks []*expr
}

func newGraph(l *ssa.Loop, unit simd.Unit) *graph {
	g := &graph{
		f:           l.Header.Func,
		unit:        unit,
		loop:        l,
		current:     l,
		ofValue:     map[*ssa.Value]*expr{},
		ofOperation: map[operation]*expr{},
	}
	g.always, g.never = g.int(1), g.int(0)
	return g
}

// invariant returns the expr of a value from outside the loop.
func (g *graph) invariant(v *ssa.Value) *expr {
	if known := g.ofValue[v]; known != nil {
		return known
	}
	e := &expr{operation: operation{typ: v.Type}, value: v, interval: intervalOfValue(v)}
	if v.Op == ssa.OpConst {
		e.op = ssa.OpConst
	}
	e.isPredicate = v.Type == ssa.Int && e.interval.Within(ssa.Between(0, 1))
	g.ofValue[v] = e
	return e
}

func (g *graph) number(t ssa.Type, n int64) *expr { return g.invariant(g.f.Const(t, n)) }

func (g *graph) int(n int64) *expr { return g.number(ssa.Int, n) }

// newPhi returns a phi of the current loop, of which nothing is known yet. value is nil if the scalar loop has none.
func (g *graph) newPhi(t ssa.Type, value *ssa.Value) *expr {
	e := &expr{
		operation: operation{op: ssa.OpPhi, typ: t, loop: g.current},
		value:     value,
		variation: varying,
		interval:  ssa.IntervalOf(t),
	}
	if value != nil {
		g.ofValue[value] = e
	}
	return e
}

// intern returns the expr of an operation as it is, without simplifying it.
func (g *graph) intern(o operation) *expr {
	e := &expr{operation: o}
	divides := o.mayDivideByZero()
	if divides || o.op == ssa.OpLoadElem { // not safe before the loop, even with invariant operands
		e.opaque, e.loop = true, g.loop
	}
	for _, a := range e.operands() {
		e.loop = deeperLoop(e.loop, g.loopSeenFromCurrent(a))
		e.variation = max(e.variation, a.variation)
		e.mayWrap = e.mayWrap || a.mayWrap
		e.opaque = e.opaque || a.opaque
	}
	if known := g.ofOperation[e.operation]; known != nil {
		return known
	}
	if e.isInvariant() {
		hoisted := g.hoist(e)
		g.ofOperation[e.operation] = hoisted
		return hoisted
	}

	g.ofOperation[e.operation] = e
	if e.variation == linear {
		e.findStride()
	}
	e.interval = intervalOfOperation(o.op, o.typ, o.kind, e.operands(), func(a *expr) ssa.Interval { return a.interval })
	e.isPredicate = o.op == ssa.OpCmp || isBitwise(o.op) && o.args[0].isPredicate && o.args[1].isPredicate
	if divides && e.isUniform() { // vectors divide as doubles, which cannot trap, but this division is scalar
		g.requireFor(e, g.compare(ssa.Ne, o.args[1], g.number(o.typ, 0)))
	}
	return e
}

// loopSeenFromCurrent returns the innermost loop around the current one in which e changes.
// After an inner loop, its values have their final ones, and so change only with the loop around it.
func (g *graph) loopSeenFromCurrent(e *expr) *ssa.Loop {
	l := e.loop
	for l != nil && !l.Contains(g.current.Header) {
		l = l.Parent
	}
	return l
}

func deeperLoop(a, b *ssa.Loop) *ssa.Loop {
	if a == nil || b != nil && b.Depth > a.Depth {
		return b
	}
	return a
}

// hoist computes an operation on invariants in the preheader.
func (g *graph) hoist(e *expr) *expr {
	args := e.mapOperands(func(a *expr) *ssa.Value { return a.value })
	return g.invariant(e.emit(g.loop.Preheader(), args...))
}

// findStride sets the stride of an operation on linear and uniform values, or else makes it varying.
func (e *expr) findStride() {
	const limitBits = 20 // so that no product of strides overflows
	const limit = 1 << limitBits
	x, y := e.args[0], e.args[1]
	n, isConstant := y.constant()
	switch {
	case !e.typ.IsInteger():
	case e.op == ssa.OpAdd:
		e.stride = x.stride + y.stride
	case e.op == ssa.OpSub:
		e.stride = x.stride - y.stride
	case e.op == ssa.OpNeg:
		e.stride = -x.stride
	case e.op == ssa.OpMul && isConstant && -limit < n && n < limit:
		e.stride = x.stride * n
	case e.op == ssa.OpShl && isConstant && 0 <= n && n < limitBits:
		e.stride = x.stride << n
	case e.op == ssa.OpConvert, e.op == ssa.OpZeroExtend:
		e.stride = x.stride
		e.mayWrap = e.mayWrap || e.typ == ssa.Long
	}
	if e.stride == 0 || abs(e.stride) > limit {
		e.variation, e.stride = varying, 0
	}
}

// require makes the vector loops do only those iterations in which a test holds.
func (g *graph) require(test *expr) {
	switch {
	case test == g.always, g.isBound(test), slices.Contains(g.checks, test):
	case test.op == ssa.OpAnd:
		g.require(test.args[0])
		g.require(test.args[1])
	case test.isInvariant(), isPredictableRangeCheck(test):
		g.bounds = append(g.bounds, test)
	default:
		g.checks = append(g.checks, test)
	}
}

// requireFor is require for a test that must pass before e is computed.
func (g *graph) requireFor(e, test *expr) {
	if !slices.Contains(e.preconditions, test) {
		e.preconditions = append(e.preconditions, test)
		g.require(test)
	}
}

func (g *graph) isBound(test *expr) bool { return slices.Contains(g.bounds, test) }

func isPredictableRangeCheck(test *expr) bool {
	index, limit := test.args[0], test.args[1]
	return test.cond == ssa.Below && index.typ == ssa.Int && index.isPredictable() && limit.isInvariant()
}

// inFirstIteration returns the invariant that a predictable expr is when the scalar loop is entered.
func (g *graph) inFirstIteration(e *expr) *expr {
	switch {
	case e.isInvariant():
		return e
	case e.op == ssa.OpPhi:
		return g.invariant(e.value.Args[ssa.EntryEdge])
	}
	o := e.operation
	o.loop = nil
	for i, a := range e.operands() {
		o.args[i] = g.inFirstIteration(a)
	}
	return g.intern(o)
}

// length returns the length of an array. If the lanes look at different rows of a matrix, it takes those to be
// equally long, which the emitted code checks.
func (g *graph) length(array *expr) *expr {
	e := g.intern(operation{op: ssa.OpLength, typ: ssa.Int, args: [3]*expr{array}})
	if !e.isInvariant() {
		e.variation = uniform
		present := g.compare(ssa.Ne, array, g.invariant(g.f.Null()))
		present.scalarized = true
		g.requireFor(e, present)
	}
	return e
}
