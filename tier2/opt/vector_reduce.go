package opt

import (
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

// reduction is a phi that each round combines with something that does not depend on it. The rounds may then be
// combined in any grouping, one running value for each lane. Sums of floats cannot, since they round.
type reduction struct {
	phi *ssa.Value
	op  ssa.Op
	// factor is what a sum is multiplied by in each round, as in a polynomial hash.
	factor int64
}

// orderedTerm returns what each round adds to a sum of floats, if that is slow to compute. The terms can be
// computed together, as long as they are added one by one.
func (p *vectorPlan) orderedTerm(phi *ssa.Value) *ssa.Value {
	next := phi.Args[ssa.BackEdge]
	if !phi.Type.IsFloat() || next.Op != ssa.OpAdd || !slices.Contains(next.Args, phi) {
		return nil
	}
	term := next.Args[1-slices.Index(next.Args, phi)]
	slow := codeSize(p.Blocks...) > 16 || slices.ContainsFunc(term.Block.Values, func(v *ssa.Value) bool { return v.Op == ssa.OpDiv || v.Op == ssa.OpSqrt })
	if p.carriers[term] != nil || !slow {
		return nil
	}
	return term
}

// addInOrder returns sum with the terms of the current part added.
func (w *vectorWriter) addInOrder(sum, term *ssa.Value) *ssa.Value {
	terms := w.lanes(term)
	for i := range w.count {
		lane := w.add(ssa.OpLane, sum.Type, terms.Shape, terms)
		lane.Aux = int64(i)
		sum = w.b.Add(ssa.OpAdd, sum.Type, sum, lane)
	}
	return sum
}

// findReductions reports whether every phi of the header is linear, or else a reduction or an ordered sum
// that nothing else in the loop looks at.
func (p *vectorPlan) findReductions() bool {
	p.carriers = map[*ssa.Value]*ssa.Value{}
	for _, phi := range p.Header.Phis {
		if !isLinear(p.Loop, phi, 1) {
			p.carriers[phi] = phi
		}
	}
	for _, b := range p.Blocks {
		for v := range b.All {
			if isHeaderPhi(p.Loop, v) || v.Op.IsDeoptInfo() {
				continue
			}
			for _, a := range v.Args {
				if phi := p.carriers[a]; phi != nil {
					if v.HasEffect() || p.carriers[v] != nil && p.carriers[v] != phi {
						return false
					}
					p.carriers[v] = phi
				}
			}
		}
		if p.carriers[b.Control] != nil {
			return false
		}
	}
	for _, phi := range p.Header.Phis {
		var r *reduction
		term := p.orderedTerm(phi)
		if p.carriers[phi] != nil && term == nil {
			if r = p.asReduction(phi); r == nil {
				return false
			}
		}
		p.reductions, p.terms = append(p.reductions, r), append(p.terms, term)
	}
	return true
}

func (p *vectorPlan) asReduction(phi *ssa.Value) *reduction {
	next := phi.Args[ssa.BackEdge]
	if phi.Type == ssa.Ref || p.carriers[next] != nil && p.carriers[next] != phi {
		return nil
	}
	for _, op := range [...]ssa.Op{ssa.OpAdd, ssa.OpXor, ssa.OpAnd, ssa.OpOr, ssa.OpMin, ssa.OpMax} {
		if phi.Type.IsFloat() && op != ssa.OpMin && op != ssa.OpMax {
			continue
		}
		fuel := 200
		if factor, ok := p.factorOf(next, op, &fuel); ok && (op == ssa.OpAdd || factor == 1) {
			return &reduction{phi, op, factor}
		}
	}
	return nil
}

// factorOf returns how many times v holds its reduction's phi, where op does the adding.
func (p *vectorPlan) factorOf(v *ssa.Value, op ssa.Op, fuel *int) (factor int64, ok bool) {
	switch *fuel--; {
	case p.carriers[v] == nil:
		return 0, true
	case p.carriers[v] == v:
		return 1, true
	case *fuel < 0:
		return 0, false
	}
	factors := make([]int64, len(v.Args))
	for i, a := range v.Args {
		if factors[i], ok = p.factorOf(a, op, fuel); !ok {
			return 0, false
		}
	}
	switch y := v.Args[len(v.Args)-1]; {
	case v.Op == ssa.OpPhi:
		return factors[0], slices.Min(factors) == slices.Max(factors)
	case v.Op == ssa.OpSelect:
		return factors[1], factors[1] == factors[2] && p.carriers[v.Args[0]] == nil
	case v.Op == op:
		return factors[0] + factors[1], true
	case op != ssa.OpAdd:
	case v.Op == ssa.OpSub:
		return factors[0] - factors[1], true
	case v.Op == ssa.OpMul && y.Op == ssa.OpConst:
		return factors[0] * y.Aux, true
	case v.Op == ssa.OpShl && y.Op == ssa.OpConst:
		return factors[0] << (y.Aux & int64(v.Type.Bits()-1)), true
	}
	return 0, false
}

func power(x int64, n int) int64 {
	result := int64(1)
	for range n {
		result *= x
	}
	return result
}

// startValue returns a part's running values on entry. The value so far goes in the very last lane, as the newest term.
func (w *vectorWriter) startValue(r *reduction, first *ssa.Value, lastPart bool) *ssa.Value {
	if w.failed = w.failed || w.isNarrow(); r.op != ssa.OpAdd && r.op != ssa.OpXor {
		return w.splat(first)
	}
	zero := w.constant(first.Type, 0)
	if !lastPart || first.IsConst(0) {
		return zero
	}
	lastLane := w.sequence(first.Type, func(lane int) int64 { return -int64((lane + 1) / w.count) })
	return w.inEntry(func() *ssa.Value { return w.lanewise(ssa.OpAnd, w.splat(first), lastLane) })
}

// advance returns a part's running values after its lanes' rounds.
func (w *vectorWriter) advance(r *reduction, sum *ssa.Value, parts int) *ssa.Value {
	next, t := r.phi.Args[ssa.BackEdge], r.phi.Type
	if r.factor == 1 {
		w.vectors[r.phi] = sum
		return w.lanes(next)
	}
	w.vectors[r.phi] = w.constant(t, 0)
	return w.lanewise(ssa.OpAdd, w.lanewise(ssa.OpMul, sum, w.constant(t, power(r.factor, parts*w.count))), w.lanes(next))
}

// combine returns the scalar that the running values of all parts stand for.
func (w *vectorWriter) combine(r *reduction, sums []*ssa.Value) *ssa.Value {
	var total *ssa.Value
	for part, sum := range sums {
		if r.factor != 1 {
			weights := w.sequenceHere(r.phi.Type, func(lane int) int64 { return power(r.factor, (len(sums)-part)*w.count-1-lane) })
			sum = w.lanewise(ssa.OpMul, sum, weights)
		}
		if part > 0 {
			sum = w.lanewise(r.op, total, sum)
		}
		total = sum
	}
	op, t := r.op, r.phi.Type
	if t.IsFloat() || !hasLanewise(op, total.Shape.Lane) {
		// Combine neighbours until every lane holds the result.
		for n := w.count; n > 1; n /= 2 {
			total = w.lanewise(op, w.unzip(total, total, 0), w.unzip(total, total, 1))
		}
		op = ssa.OpOr
	}
	v := w.add(ssa.OpReduce, maskType(t), w.shapeOf(maskType(t)), total)
	if v.Aux = int64(op); t.IsFloat() {
		return w.b.Unary(ssa.OpBitcast, t, v)
	}
	return v
}

// results returns the values of the header's phis. It takes the linear ones from scalars, and the sums part by part.
func (w *vectorWriter) results(scalars, sums []*ssa.Value) []*ssa.Value {
	results := slices.Clone(scalars)
	reductions := slices.DeleteFunc(slices.Clone(w.reductions), func(r *reduction) bool { return r == nil })
	for n, r := range reductions {
		var own []*ssa.Value
		for i := n; i < len(sums); i += len(reductions) {
			own = append(own, sums[i])
		}
		results[slices.Index(w.reductions, r)] = w.combine(r, own)
	}
	return results
}
