package vector

import (
	"math"
	"slices"

	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// carryKind is how one round's value of a phi follows from those before.
type carryKind uint8

const (
	// A recurrence takes a value that does not depend on it, so each lane takes that of its neighbour.
	recurrence carryKind = iota
	// A reduction combines itself with a term that does not depend on it, and nothing else looks at it.
	// The rounds may then be combined in any grouping.
	reduction
	// A scan is a reduction that something looks at.
	scan
	// An ordered sum is of floats, which round. Its terms can be computed together, as long as they are added one by one.
	orderedSum
	// A winner keeps a value of the round that wins a contest.
	winner
	// An occasional value changes only in the busy rounds of a sparse loop.
	occasional
)

// carry is a value, not linear, that each round passes to the next.
type carry struct {
	kind  carryKind
	phi   *expr
	index int // among the header's phis; -1 for an element, which phi.access names

	op     ssa.Op
	term   *expr
	factor *expr // what a sum is multiplied by in each round, as in a polynomial hash
	trim   *expr // cuts a reduction down in each round, so once at the end will do
	// high, in a long sum of ints, is the term without its lowest bits. Two sums of ints then stand for the long.
	high    *expr
	contest *contest
}

// contest is won by the last round in which a test holds. The test may compare a candidate with the best so far, the key.
type contest struct {
	wins      *expr
	key       *carry
	candidate *expr
	cond      ssa.Cond // of a winning candidate to the key
	members   []*carry
}

// highShift is how many low bits carry.high leaves out.
const highShift = 16

// dependsOn reports whether e takes the value of phi in this round or, with across, in an earlier one.
func dependsOn(e, phi *expr, across bool) bool {
	seen := map[*expr]bool{}
	var visit func(e *expr) bool
	visit = func(e *expr) bool {
		if e == phi || !e.hidden || seen[e] {
			return e == phi
		}
		seen[e] = true
		return slices.ContainsFunc(e.operands(), visit) || e.next != nil && (across || e.carry == nil) && visit(e.next)
	}
	return visit(e)
}

func (g *loopBody) classifyCarries() bool {
	for _, c := range g.carries {
		if c.index < 0 {
			c.phi.next = g.cut(g.stores[0].kind, g.stores[0].value)
		} else {
			c.phi.next = g.expr(c.phi.value.Args[ssa.BackEdge])
		}
	}
	for _, c := range g.carries {
		if !g.failed && c.contest == nil && dependsOn(c.phi.next, c.phi, true) {
			g.asWinner(c, true)
		}
	}
	for _, c := range g.carries {
		g.failed = g.failed || c.contest == nil && dependsOn(c.phi.next, c.phi, true) && !g.asReduction(c) && !g.asWinner(c, false)
	}
	return !g.failed
}

// identity returns what op leaves a value alone with.
func (g *loopBody) identity(op ssa.Op, t ssa.Type) *expr {
	if t.IsFloat() {
		x := math.Copysign(0, -1)
		if op != ssa.OpAdd {
			x = math.Inf(int(identityIn(op, ssa.Between(-1, 1))))
		}
		return g.conversion(t, g.invariant(g.f.Double(x)))
	}
	return g.number(t, identityIn(op, ssa.IntervalOf(t)))
}

func identityIn(op ssa.Op, r ssa.Interval) int64 {
	switch op {
	case ssa.OpMul:
		return 1
	case ssa.OpAnd:
		return -1
	case ssa.OpMin:
		return r.Hi
	case ssa.OpMax:
		return r.Lo
	}
	return 0
}

func (g *loopBody) asReduction(c *carry) bool {
	next, t := c.phi.next, c.phi.t
	var trim *expr
	if n, ok := next.args[1].constant(); next.op == ssa.OpNarrow || next.op == ssa.OpAnd && ok && n > 0 && n&(n+1) == 0 {
		trim, next = next, next.args[0]
	}
	for _, op := range [...]ssa.Op{ssa.OpAdd, ssa.OpXor, ssa.OpMin, ssa.OpMax, ssa.OpAnd, ssa.OpOr, ssa.OpMul} {
		if t.IsFloat() && op != ssa.OpAdd && op != ssa.OpMin && op != ssa.OpMax || trim != nil && op != ssa.OpAdd && op != ssa.OpXor {
			continue
		}
		s := splitter{g, c.phi, op, 200}
		term, factor, ok := s.split(next)
		if !ok || (op != ssa.OpAdd || t.IsFloat()) && !factor.is(1) || dependsOn(term, c.phi, true) {
			continue
		}
		c.kind, c.op, c.term, c.factor, c.trim = reduction, op, term, factor, trim
		if t.IsFloat() && op == ssa.OpAdd {
			c.kind = orderedSum
			return g.hasSlowTerms()
		}
		return true
	}
	return false
}

// hasSlowTerms reports whether a round takes longer than the addition of floats that it must wait for anyway.
func (g *loopBody) hasSlowTerms() bool {
	return ssa.CodeSize(g.Blocks...) > 16 || len(g.Blocks) > 2 ||
		slices.ContainsFunc(g.Header.Values, func(v *ssa.Value) bool { return v.Op == ssa.OpDiv || v.Op == ssa.OpSqrt })
}

func (g *loopBody) addsInOrder() bool {
	return slices.ContainsFunc(g.carries, func(c *carry) bool { return c.kind == orderedSum })
}

// splitter writes an expression as a term and so many times a phi, where op does the adding.
type splitter struct {
	*loopBody
	phi  *expr
	op   ssa.Op
	fuel int
}

func (s *splitter) split(e *expr) (term, factor *expr, ok bool) {
	factors := maskType(e.t)
	s.fuel--
	switch {
	case e == s.phi:
		return s.identity(s.op, e.t), s.number(factors, 1), true
	case !dependsOn(e, s.phi, false):
		return e, s.number(factors, 0), true
	case s.fuel < 0 || e.t != s.phi.t || len(e.operands()) < 2:
		return nil, nil, false
	}
	args := e.operands()
	left, right := args[len(args)-2], args[len(args)-1]
	x, m, okX := s.split(left)
	y, n, okY := s.split(right)
	switch sums := s.op == ssa.OpAdd; {
	case !okX || !okY:
	case e.op == ssa.OpSelect:
		return s.choice(args[0], x, y), m, m == n && !dependsOn(args[0], s.phi, false)
	case e.t.IsFloat() && sums: // no two additions may change places
		if e.op == ssa.OpSub && left == s.phi {
			return s.unary(ssa.OpNeg, e.t, y), m, n.is(0)
		}
		if right == s.phi {
			left, y, n = right, x, m
		}
		return y, s.number(factors, 1), e.op == ssa.OpAdd && left == s.phi && n.is(0)
	case e.op == s.op:
		if none := s.identity(s.op, e.t); x == none {
			x = y
		} else if y != none {
			x = s.binary(s.op, x, y)
		}
		return x, s.binary(ssa.OpAdd, m, n), sums || m.is(0) || n.is(0)
	case sums && e.op == ssa.OpSub:
		return s.binary(e.op, x, y), s.binary(e.op, m, n), true
	case sums && (e.op == ssa.OpMul || e.op == ssa.OpShl) && right.isInvariant():
		return s.binary(e.op, x, right), s.binary(e.op, m, right), true
	}
	return nil, nil, false
}

// updateOf returns the test by which a phi takes a new value, and that value.
func (g *loopBody) updateOf(phi *expr) (when, value *expr) {
	switch next := phi.next; {
	case next.op != ssa.OpSelect:
	case next.args[2] == phi:
		return next.args[0], next.args[1]
	case next.args[1] == phi:
		return g.not(next.args[0]), next.args[2]
	}
	return nil, nil
}

// asWinner matches a phi that some rounds overwrite, in a contest with or without a key.
func (g *loopBody) asWinner(c *carry, keyed bool) bool {
	when, value := g.updateOf(c.phi)
	if when == nil || dependsOn(value, c.phi, true) {
		return false
	}
	c.term = value
	for _, other := range g.carries {
		if t := other.contest; t != nil && t.wins == when {
			c.kind, c.contest, t.members = winner, t, append(t.members, c)
			return true
		}
	}
	t := &contest{wins: when, members: []*carry{c}}
	if keyed && !g.findKey(t) || !keyed && dependsOn(when, c.phi, true) {
		return false
	}
	for _, member := range t.members {
		member.kind, member.contest = winner, t
	}
	return true
}

// findKey reports whether a contest's test compares a candidate with a phi that becomes the candidate if it wins.
func (g *loopBody) findKey(t *contest) bool {
	if t.wins.op != ssa.OpCmp {
		return false
	}
	cond, candidate, key := t.wins.cond, t.wins.args[0], t.wins.args[1]
	if key.op != ssa.OpPhi || key.carry == nil {
		cond, candidate, key = cond.Swapped(), key, candidate
	}
	if key.op != ssa.OpPhi || key.carry == nil || key.carry.contest != nil || cond&^ssa.Equal != ssa.Less && cond&^ssa.Equal != ssa.Greater {
		return false
	}
	when, value := g.updateOf(key)
	best := ssa.OpMin
	if cond&ssa.Greater != 0 {
		best = ssa.OpMax
	}
	isBest := key.t.IsInteger() && key.next.op == best && slices.Contains(key.next.args[:], key) && slices.Contains(key.next.args[:], candidate)
	if !isBest && (when != t.wins || value != candidate) || dependsOn(candidate, key, true) {
		return false
	}
	t.key, t.candidate, t.cond, key.carry.term = key.carry, candidate, cond, candidate
	if !slices.Contains(t.members, t.key) {
		t.members = append(t.members, t.key)
	}
	return true
}

// narrowSum lets ints stand in for the long sum of terms that are ints.
func (g *loopBody) narrowSum(c *carry) {
	if c.kind != reduction || c.op != ssa.OpAdd || !c.factor.is(1) || c.phi.t != ssa.Long || sizeFor(c.term.span) > 4 {
		return
	}
	r := c.term.span
	c.term = g.conversion(ssa.Int, c.term)
	if r.Lo*loop.Strip < math.MinInt32 || r.Hi*loop.Strip > math.MaxInt32 {
		c.high = g.binary(ssa.OpShr, c.term, g.number(ssa.Int, highShift))
	}
}
