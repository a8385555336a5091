package opt

import (
	"iter"
	"math"

	"github.com/moka/moka/tier2/ssa"
)

// knowledge holds what is true at one point of a walk down the dominator tree: for each value an interval, the facts
// of a reference, and relations to other values. Below "if (i < n)" it has the relation of i to n, and that i is not
// the greatest int. Each change is entered in an undo log, so that it is forgotten on the way back up.
type knowledge struct {
	of        table[belief]
	log       []oldBelief
	relations []relation // backs the lists of all values
	fuel      int        // the steps that the running proof has left; see decide.go
}

// belief is what is known of one value.
type belief struct {
	interval ssa.Interval
	facts    ssa.Facts
	newest   int32 // one more than the index of the newest relation
	set      bool  // the others have been filled in
}

// isNull reports whether a reference is known to be null.
func (b belief) isNull() bool { return b.interval == ssa.Exactly(0) }

// oldBelief is an entry of the undo log.
type oldBelief struct {
	id ssa.ID
	belief
}

// relation says that a value stands in cond to other.
type relation struct {
	other *ssa.Value
	cond  ssa.Cond
	older int32 // the next in the value's list, as belief.newest
}

func (k *knowledge) reset(f *ssa.Func) {
	k.of.reset(f.NumValues())
	k.log, k.relations = k.log[:0], k.relations[:0]
}

func (k *knowledge) mark() int { return len(k.log) }

// forget drops what was learned since mark.
func (k *knowledge) forget(mark int) {
	for i := len(k.log) - 1; i >= mark; i-- {
		k.of[k.log[i].id] = k.log[i].belief
	}
	k.log = k.log[:mark]
}

// belief returns what is known of v. At first that is only what v says of itself.
func (k *knowledge) belief(v *ssa.Value) *belief {
	b := k.of.at(v.ID)
	if !b.set {
		*b = belief{interval: ssa.IntervalOf(v.Type), facts: v.Facts, set: true}
		if v.Op == ssa.OpConst {
			b.interval = ssa.Exactly(v.Aux)
		}
	}
	return b
}

func (k *knowledge) interval(v *ssa.Value) ssa.Interval { return k.belief(v).interval }
func (k *knowledge) facts(v *ssa.Value) ssa.Facts       { return k.belief(v).facts }

// revise returns v's belief for a change that holds in the current subtree only.
func (k *knowledge) revise(v *ssa.Value) *belief {
	b := k.belief(v)
	k.log = append(k.log, oldBelief{v.ID, *b})
	return b
}

// narrow records that v lies in an interval. It ignores a contradiction, which only unreachable code can meet.
func (k *knowledge) narrow(v *ssa.Value, to ssa.Interval) {
	old := k.interval(v)
	if r := old.Intersect(to); r != old && r.Lo <= r.Hi {
		k.revise(v).interval = r
	}
}

func (k *knowledge) learnFacts(v *ssa.Value, facts ssa.Facts) {
	if both := k.facts(v).And(facts); both != k.facts(v) && !v.Op.IsConstant() {
		k.revise(v).facts = both
	}
}

// learn records whether cond is other than zero.
func (k *knowledge) learn(cond *ssa.Value, holds bool) {
	if holds {
		k.exclude(cond, 0)
	} else {
		k.narrow(cond, ssa.Exactly(0))
	}
	switch cond.Op {
	case ssa.OpCmp:
		c := cond.Cond
		if !holds {
			c = c.Negated(cond.Args[0].Type)
		}
		k.learnRelation(c, cond.Args[0], cond.Args[1])
	case ssa.OpInstanceOf:
		if holds {
			k.learnFacts(cond.Args[0], ssa.Facts{Class: cond.Class, Exact: cond.Class.IsLeaf()})
		}
		if nullPasses := cond.Flags&ssa.NullPasses != 0; holds != nullPasses {
			k.learnFacts(cond.Args[0], ssa.Facts{NonNull: true})
		}
	case ssa.OpAnd, ssa.OpOr:
		if holds == (cond.Op == ssa.OpAnd) { // a true And, or a false Or, tells of both operands
			k.learn(cond.Args[0], holds)
			k.learn(cond.Args[1], holds)
		}
	}
}

// learnEdge records that control has gone from one block to another.
func (k *knowledge) learnEdge(from, to *ssa.Block) {
	switch from.Kind {
	case ssa.BlockIf:
		k.learn(from.Control, from.Succs[0] == to)
	case ssa.BlockSwitch:
		if from.Succs[0] == to {
			return
		}
		keys := ssa.Between(math.MaxInt64, math.MinInt64) // empty
		for _, c := range from.Cases {
			if from.Succs[c.Succ] == to {
				keys = keys.Union(ssa.Exactly(int64(c.Key)))
			}
		}
		k.narrow(from.Control, keys)
	}
}

// exclude records that v is not n, which an interval can tell only at its ends.
func (k *knowledge) exclude(v *ssa.Value, n int64) {
	switch r := k.interval(v); {
	case r.IsOneValue():
	case r.Lo == n:
		k.narrow(v, ssa.Between(n+1, r.Hi))
	case r.Hi == n:
		k.narrow(v, ssa.Between(r.Lo, n-1))
	}
}

// learnRelation records that x stands in relation c to y.
func (k *knowledge) learnRelation(c ssa.Cond, x, y *ssa.Value) {
	if x.Type.IsFloat() {
		return
	}
	c, x, y = lesserFirst(c, x, y)
	if c.IsUnsigned() && k.interval(y).Lo >= 0 { // as a range check does, it shows that x is not negative
		k.narrow(x, ssa.Between(0, ssa.IntervalOf(x.Type).Hi))
		c = c.Outcomes()
	}
	rx, ry := k.interval(x), k.interval(y)
	switch {
	case x.Type == ssa.Ref:
		k.learnOfReferences(c, x, y)
	case x.Op == ssa.OpClassOf && y.Op == ssa.OpClassConst && c == ssa.Eq:
		k.learnFacts(x.Args[0], ssa.Facts{Class: y.Class, Exact: true, NonNull: true})
	case x.IsBool() && y.IsConst(0) && c.IsEquality():
		k.learn(x, c == ssa.Ne)
	case c == ssa.Eq:
		k.narrow(x, ry)
		k.narrow(y, rx)
	case c == ssa.Ne && ry.IsOneValue():
		k.exclude(x, ry.Lo)
	case c == ssa.Lt || c == ssa.Le:
		gap := c.Gap()
		k.narrow(x, ssa.Between(rx.Lo, ssa.SaturatedSum(ry.Hi, -gap)))
		k.narrow(y, ssa.Between(ssa.SaturatedSum(rx.Lo, gap), ry.Hi))
	}
	if !c.IsUnsigned() && c != ssa.Ne && (x.Op == ssa.OpConst || y.Op == ssa.OpConst) {
		return // the intervals say it all
	}
	k.relate(x, c, y)
	k.relate(y, c.Swapped(), x)
}

// lesserFirst turns a relation round if it is greater, or greater or equal.
func lesserFirst(c ssa.Cond, x, y *ssa.Value) (ssa.Cond, *ssa.Value, *ssa.Value) {
	if c.Outcomes() == ssa.Gt || c.Outcomes() == ssa.Ge {
		return c.Swapped(), y, x
	}
	return c, x, y
}

// relate adds a relation to the list of v.
func (k *knowledge) relate(v *ssa.Value, c ssa.Cond, other *ssa.Value) {
	if !v.Op.IsConstant() {
		b := k.revise(v)
		k.relations = append(k.relations, relation{other, c, b.newest})
		b.newest = int32(len(k.relations))
	}
}

// relationsOf yields the newest few relations of v.
func (k *knowledge) relationsOf(v *ssa.Value) iter.Seq[relation] {
	const limit = 12
	return func(yield func(relation) bool) {
		next := k.belief(v).newest
		for n := 0; next != 0 && n < limit; n++ {
			r := k.relations[next-1]
			if !yield(r) {
				return
			}
			next = r.older
		}
	}
}

func (k *knowledge) learnOfReferences(c ssa.Cond, x, y *ssa.Value) {
	switch {
	case y.IsNull() && c == ssa.Ne:
		k.learnFacts(x, ssa.Facts{NonNull: true})
	case y.IsNull():
		k.narrow(x, ssa.Exactly(0))
	case c == ssa.Eq:
		k.learnFacts(x, k.facts(y))
		k.learnFacts(y, k.facts(x))
	}
}
