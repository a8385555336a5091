package opt

import (
	"iter"

	"github.com/moka/moka/tier2/ssa"
)

// arrival is one edge into a merge. It decides the merge's tests from the phis' inputs, and from the tests on the
// path to that edge.
type arrival struct {
	*knowledge
	merge *ssa.Block
	edge  int
}

func (a arrival) pred() *ssa.Block { return a.merge.Preds[a.edge] }

// arrivals yields each edge into merge, with what the last few tests above it imply.
func (o *Optimizer) arrivals(merge *ssa.Block) iter.Seq[arrival] {
	const reach = 6
	k := &o.propagator.knowledge
	return func(yield func(arrival) bool) {
		for edge, pred := range merge.Preds {
			o.learnAbove(pred, reach)
			k.learnEdge(pred, merge)
			more := yield(arrival{k, merge, edge})
			k.forget(0)
			if !more {
				return
			}
		}
	}
}

// learnAbove learns from the guards and branches of b and of its nearest dominators. It runs while blocks are being
// copied. An old dominator then stands for its copies too, which have other predecessors.
func (o *Optimizer) learnAbove(b *ssa.Block, reach int) {
	const lastValues = 24
	k := &o.propagator.knowledge
	switch {
	case reach == 0:
	case len(b.Preds) == 1 && !o.duplicator.isCopied(b):
		o.learnAbove(b.Preds[0], reach-1)
		k.learnEdge(b.Preds[0], b)
	case b.Idom != nil:
		o.learnAbove(b.Idom, reach-1)
	}
	for _, v := range b.Values[max(0, len(b.Values)-lastValues):] {
		if v.Op == ssa.OpGuard {
			k.learn(v.Args[0], true)
		}
	}
}

// dependsOnEdge reports whether the edge into merge may decide v, because v needs nothing that merge itself
// loads or computes.
func dependsOnEdge(v *ssa.Value, merge *ssa.Block) bool {
	switch {
	case v.Block != merge || v.Op == ssa.OpPhi:
		return true
	case v.Op == ssa.OpCmp:
		return dependsOnEdge(v.Args[0], merge) && dependsOnEdge(v.Args[1], merge)
	}
	return (v.Op == ssa.OpInstanceOf || v.Op == ssa.OpClassOf) && dependsOnEdge(v.Args[0], merge)
}

// input returns what v is on this edge.
func (a arrival) input(v *ssa.Value) *ssa.Value { return inputOn(v, a.merge, a.edge) }

// decide tells, if it can, whether cond is other than zero.
func (a arrival) decide(cond *ssa.Value) (holds, known bool) {
	switch {
	case cond.Block != a.merge || cond.Op == ssa.OpPhi:
		return a.knowledge.decide(a.input(cond))
	case cond.Op == ssa.OpInstanceOf:
		return a.isInstance(a.input(cond.Args[0]), cond)
	case cond.Op != ssa.OpCmp:
		return false, false
	}
	x, y := a.input(cond.Args[0]), a.input(cond.Args[1])
	if x.Op == ssa.OpConst && y.Op == ssa.OpConst {
		return a.merge.Cmp(cond.Cond, x, y).Aux != 0, true // this folds floats too
	}
	if x.Block == a.merge && cond.Cond.IsEquality() {
		switch {
		case x.IsBool() && y.IsConst(0):
			holds, known = a.decide(x)
			return holds == (cond.Cond == ssa.Ne), known
		case x.Op == ssa.OpClassOf && y.Op == ssa.OpClassConst:
			facts := a.facts(a.input(x.Args[0]))
			may := facts.MayHaveClass(y.Class)
			return may == (cond.Cond == ssa.Eq), facts.Exact || !may
		}
	}
	return a.compare(cond.Cond, x, y)
}

const unknownSuccessor = -1

// successor returns the index of the successor that the merge takes, or unknownSuccessor.
func (a arrival) successor() int {
	b := a.merge
	if b.Kind == ssa.BlockSwitch {
		if key := a.interval(a.input(b.Control)); key.IsOneValue() {
			return b.SuccFor(int32(key.Lo))
		}
		return unknownSuccessor
	}
	switch holds, known := a.decide(b.Control); {
	case !known:
		return unknownSuccessor
	case holds:
		return 0
	}
	return 1
}

// bringsTest reports whether the merge only branches on the result of a test that this edge has just made.
func (a arrival) bringsTest() bool {
	v := a.merge.Control
	if v.Op == ssa.OpCmp && v.Args[1].Op == ssa.OpConst {
		v = v.Args[0]
	}
	test := a.input(v)
	return a.merge.Kind == ssa.BlockIf && test != v && test.Uses == 1 && (test.IsBool() || test.Op == ssa.OpCmp3)
}
