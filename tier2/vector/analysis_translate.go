package vector

import (
	"slices"

	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// translator makes the exprs of a loop's arithmetic on demand. The loads and the header phis must have theirs already.
type translator struct {
	graph *graph
	paths *paths
}

// expr returns the expr of v.
func (t translator) expr(v *ssa.Value) (*expr, error) {
	if loop.IsInvariant(t.graph.loop, v) {
		return t.graph.invariant(v), nil
	}
	if known := t.graph.ofValue[v]; known != nil {
		return known, nil
	}
	e, err := t.translate(v)
	if err != nil {
		return nil, err
	}
	if e.op == ssa.OpSelect && e.typ == ssa.Ref {
		return nil, errReference
	}
	t.graph.ofValue[v] = e
	return e, nil
}

func (t translator) exprs(values []*ssa.Value) ([]*expr, error) {
	list := make([]*expr, len(values))
	for i, v := range values {
		e, err := t.expr(v)
		if err != nil {
			return nil, err
		}
		list[i] = e
	}
	return list, nil
}

// predicate is expr for what a guard or a branch tests.
func (t translator) predicate(v *ssa.Value) (*expr, error) {
	e, err := t.expr(v)
	if err != nil {
		return nil, err
	}
	return t.graph.isNonZero(e), nil
}

func (t translator) translate(v *ssa.Value) (*expr, error) {
	if v.Op == ssa.OpPhi {
		return t.merge(v)
	}
	if !isTranslatable(v) {
		return nil, errOperation
	}
	args, err := t.exprs(v.Args)
	if err != nil {
		return nil, err
	}
	g := t.graph
	switch v.Op {
	case ssa.OpLength:
		return g.length(args[0]), nil
	case ssa.OpCmp3:
		sign := v.Cond & ssa.Unsigned
		greater := g.compare(ssa.Gt|sign, args[0], args[1])
		return g.binary(ssa.OpSub, greater, g.compare(ssa.Lt|sign, args[0], args[1])), nil
	}
	o := operation{op: v.Op, typ: v.Type, kind: v.Kind, cond: v.Cond}
	copy(o.args[:], args)
	e := g.simplify(o)
	if args[0].typ == ssa.Ref { // references are compared one by one
		e.scalarized = true
	}
	return e, nil
}

// isTranslatable reports whether v can be an expr. It may still have no instruction, which the trial finds.
func isTranslatable(v *ssa.Value) bool {
	switch v.Op {
	case ssa.OpLength:
		return true
	case ssa.OpCmp3:
		return v.Args[0].Type.IsInteger()
	case ssa.OpBitcast:
		return v.Args[0].Type != ssa.Ref
	case ssa.OpOverflows:
		return false
	}
	return ssa.OpAdd <= v.Op && v.Op <= ssa.OpSelect // the arithmetic and the tests
}

// merge turns a phi into a chain of selects, one for each distinct argument but the commonest.
func (t translator) merge(phi *ssa.Value) (*expr, error) {
	g, b := t.graph, phi.Block
	usual := commonest(phi.Args)
	merged, err := t.expr(usual)
	if err != nil {
		return nil, err
	}
	for i, arg := range phi.Args {
		if arg == usual || slices.Index(phi.Args, arg) < i {
			continue
		}
		when := g.never
		for j, pred := range b.Preds {
			if phi.Args[j] == arg {
				when = g.or(when, t.paths.alongEdge(b.Idom, pred, b))
			}
		}
		e, err := t.expr(arg)
		if err != nil {
			return nil, err
		}
		merged = g.choose(when, e, merged)
	}
	return merged, nil
}

// commonest returns the first of the values that occur most often.
func commonest(values []*ssa.Value) *ssa.Value {
	best, most := values[0], 0
	for _, v := range values {
		count := 0
		for _, other := range values {
			if other == v {
				count++
			}
		}
		if count > most {
			best, most = v, count
		}
	}
	return best
}
