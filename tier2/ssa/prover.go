package ssa

import "slices"

// Prover decides whether a property of a reference follows from the graph itself: on every path to a point, the
// reference is defined with the property, or passes a test or a proof that shows it. It walks the paths backwards.
// A path that comes back to a goal is taken to be fine, which is induction over the iterations of a loop.
//
// The graph must be analysed, since a loop's latch is where a search meets its goal again. The answers stay true
// while the graph only gains values.
type Prover struct {
	property func(Facts) bool
	ofNull   bool // null has the property
	answers  map[goal]bool
	assumed  []goal // the goals that are true unless one that is still open fails
}

// goal is that a value has the property at the end of a block.
type goal struct {
	value *Value
	block *Block
}

// NonNullProver proves that references are not null.
func NonNullProver() *Prover {
	return &Prover{property: func(a Facts) bool { return a.NonNull }}
}

// TypeProver proves a property of the classes of references, unless they are null.
func TypeProver(property func(Facts) bool) *Prover {
	return &Prover{property: property, ofNull: true}
}

// HoldsAfter reports whether x has the property at the end of b.
func (p *Prover) HoldsAfter(x *Value, b *Block) bool { return p.Holds(x, b, len(b.Values)) }

// Holds reports whether x has the property once so many of the values of b have run.
func (p *Prover) Holds(x *Value, b *Block, count int) bool {
	x = x.Resolved()
	if p.attempt(func() bool { return p.holdsWithin(x, b, count) }) {
		return true
	}
	return x.Op == OpSelect && p.holdsOfArms(x, nil, func(arm *Value) bool { return p.Holds(arm, b, count) })
}

// attempt withdraws what a search has assumed, if it fails. A failure is final, since assumptions only help.
func (p *Prover) attempt(search func() bool) bool {
	mark := len(p.assumed)
	if search() {
		return true
	}
	for _, g := range p.assumed[mark:] {
		if p.answers[g] {
			delete(p.answers, g)
		}
	}
	p.assumed = p.assumed[:mark]
	return false
}

// holdsWithin searches backwards from the first count values of b, and then through its predecessors.
func (p *Prover) holdsWithin(x *Value, b *Block, count int) bool {
	// An OpRefine only repeats what the builder took a test to show. That is trusted for classes, where the bytecode
	// verifier may vouch for it, but for null the test itself must be found.
	if x.Op == OpRefine && !p.ofNull {
		x = x.Unrefined()
	}
	if p.property(x.Facts) || p.ofNull && x.IsNull() {
		return true
	}
	for i, v := range slices.Backward(b.Values[:count]) {
		switch {
		case v == x && !x.Op.IsConstant():
			return false // its definition, above which nothing can be known of it
		case v.Op == OpProof && v.Args[0].Unrefined() == x && p.property(v.Facts):
			return true
		case v.Op == OpGuard && p.follows(x, outcomeOf{v.Args[0], true}, b, i):
			return true
		}
	}
	for edge, pred := range b.Preds {
		input := x
		if x.Op == OpPhi && x.Block == b {
			input = x.Args[edge]
		}
		if !p.holdsOnEdge(input.Resolved(), pred, b) {
			return false
		}
	}
	return len(b.Preds) > 0
}

// holdsOnEdge is holdsAtEnd, helped by the outcome of the branch that leads along an edge.
func (p *Prover) holdsOnEdge(x *Value, from, to *Block) bool {
	var known []outcomeOf
	if from.Kind == BlockIf {
		known = append(known, outcomeOf{from.Control, from.Succs[0] == to})
		if p.follows(x, known[0], from, len(from.Values)) {
			return true
		}
	}
	if x.Op == OpSelect && p.holdsOfArms(x, known, func(arm *Value) bool { return p.holdsAtEnd(arm, from) }) {
		return true
	}
	return p.holdsAtEnd(x, from)
}

// holdsAtEnd remembers its answers. A goal that is still open counts as true.
func (p *Prover) holdsAtEnd(x *Value, b *Block) bool {
	g := goal{x, b}
	if answer, known := p.answers[g]; known {
		return answer
	}
	if p.answers == nil {
		p.answers = map[goal]bool{}
	}
	p.answers[g] = true
	p.assumed = append(p.assumed, g)
	holds := p.holdsWithin(x, b, len(b.Values))
	p.answers[g] = holds
	return holds
}

// holdsOfArms proves the property of each value that the OpSelect x may give: from the tests that choose it,
// or else by elsewhere.
func (p *Prover) holdsOfArms(x *Value, known []outcomeOf, elsewhere func(arm *Value) bool) bool {
	place := slices.Index(x.Block.Values, x)
	for i, arm := range x.Args[1:] {
		arm = arm.Resolved()
		chosen := append(slices.Clip(known), outcomeOf{x.Args[0], i == 0})
		if slices.ContainsFunc(chosen, func(o outcomeOf) bool { return p.follows(arm, o, x.Block, place) }) {
			continue
		}
		if arm.Op == OpSelect && p.holdsOfArms(arm, chosen, elsewhere) {
			continue
		}
		if !p.attempt(func() bool { return elsewhere(arm) }) {
			return false
		}
	}
	return true
}

// outcomeOf is that a test was other than zero, or was zero.
type outcomeOf struct {
	test  *Value
	truth bool
}

// follows reports whether an outcome, which is known after so many values of b, shows that x has the property.
func (p *Prover) follows(x *Value, o outcomeOf, b *Block, count int) bool {
	x = x.Unrefined()
	test := o.test.Resolved()
	if object, facts := Implied(test, o.truth); object != nil {
		return object.Unrefined() == x && p.property(facts)
	}
	switch {
	case test.Op == OpConst:
		return (test.Aux != 0) != o.truth // that outcome never comes
	case test.ComparesTestWithZero():
		return p.follows(x, outcomeOf{test.Args[0], o.truth == (test.Cond == Ne)}, b, count)
	case test.Op == OpAnd && o.truth, test.Op == OpOr && !o.truth:
		// Both operands had that outcome.
		return slices.ContainsFunc(test.Args, func(a *Value) bool {
			return p.follows(x, outcomeOf{a, o.truth}, b, count)
		})
	case test.Op == OpCmp && test.Args[0].Type == Ref && (test.Cond == Eq) == o.truth:
		// Two references are equal, so x has the property if the other does.
		for i, a := range test.Args {
			if a.Unrefined() == x {
				return p.Holds(test.Args[1-i], b, count)
			}
		}
	}
	return false
}

// Implied returns what the outcome of a null test or a type test tells of its reference, or nil.
func Implied(test *Value, truth bool) (*Value, Facts) {
	switch {
	case test.Op == OpInstanceOf && truth:
		return test.Args[0], InstanceFacts(test.Class, test.Flags&NullPasses == 0)
	case test.Op == OpInstanceOf && test.Flags&NullPasses != 0:
		return test.Args[0], Facts{NonNull: true}
	case test.Op != OpCmp || !test.Cond.IsEquality():
		return nil, Facts{}
	}
	x, y := test.Args[0].Resolved(), test.Args[1].Resolved()
	equal := truth == (test.Cond == Eq)
	switch {
	case y.IsNull() && !equal:
		return x, Facts{NonNull: true}
	case x.IsNull() && !equal:
		return y, Facts{NonNull: true}
	case x.IsBool() && y.IsConst(0):
		return Implied(x, !equal)
	case x.Op == OpClassOf && y.Op == OpClassConst && equal:
		return x.Args[0], Facts{Class: y.Class, Exact: true, NonNull: true}
	}
	return nil, Facts{}
}

// IsReferenceTest reports whether the outcome of v may show that a reference is not null.
func (v *Value) IsReferenceTest() bool {
	switch v.Op {
	case OpInstanceOf:
		return v.Flags&NotNull == 0
	case OpCmp:
		return v.Args[0].Type == Ref || v.Args[1].IsConst(0) && v.Args[0].IsReferenceTest()
	}
	return false
}
