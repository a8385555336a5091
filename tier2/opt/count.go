package opt

import (
	"math"
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

// countLoops makes a counted loop of one that ends when two linear ints meet, as in i+3 < n or i < j.
// It works the rounds out beforehand, and bets that nothing wraps in them.
func (o *Optimizer) countLoops() (changed bool) {
	for _, l := range o.f.Loops {
		if _, counted := asCounted(l); counted || !isHot(l, 8) {
			continue
		}
		for t := range testsOf(l) {
			if t.block == lastTest(l) && t.x.Type == ssa.Int && t.cond&^ssa.Equal == ssa.Lt && isLinear(l, t.x, linearDepth) && isLinear(l, t.y, linearDepth) {
				changed = count(l, t) || changed
				break
			}
		}
	}
	return changed
}

// count takes a test that x is less than y, or no greater.
func count(l *ssa.Loop, t loopTest) bool {
	b, bet := l.Preheader(), bets{loop: l}
	x, xStep := progression(l, b, t.x)
	y, yStep := progression(l, b, t.y)
	i := slices.IndexFunc(l.Header.Phis, func(phi *ssa.Value) bool { return phi.Type == ssa.Int && constantStep(phi) != 0 })
	const limit = 1 << 24
	if i < 0 || xStep.Op != ssa.OpConst || yStep.Op != ssa.OpConst || xStep.Aux <= yStep.Aux || xStep.Aux > limit || yStep.Aux < -limit {
		return false
	}
	wide := func(v *ssa.Value) *ssa.Value { return b.Unary(ssa.OpConvert, ssa.Long, v) }
	closing, counter := xStep.Aux-yStep.Aux, l.Header.Phis[i]
	distance := b.BinaryConst(ssa.OpMax, b.BinaryConst(ssa.OpAdd, b.Binary(ssa.OpSub, wide(y), wide(x)), 1-gapOf(t.cond)), 0)
	repeats := b.BinaryConst(ssa.OpUDiv, b.BinaryConst(ssa.OpAdd, distance, closing-1), closing)

	var fit []*ssa.Value
	last := func(first *ssa.Value, step int64) *ssa.Value {
		v := b.Binary(ssa.OpAdd, first, b.BinaryConst(ssa.OpMul, repeats, step))
		if step > 0 {
			fit = append(fit, b.Cmp(ssa.Le, v, b.Func.Long(math.MaxInt32-step)))
		} else if step < 0 {
			fit = append(fit, b.Cmp(ssa.Ge, v, b.Func.Long(math.MinInt32-step)))
		}
		return v
	}
	last(wide(x), xStep.Aux)
	last(wide(y), yStep.Aux)
	step, cond := constantStep(counter), ssa.Lt
	end := last(b.BinaryConst(ssa.OpAdd, wide(counter.Args[ssa.EntryEdge]), step), step)
	if !bet.place(riskyBet, fit...) {
		return false
	}
	if step < 0 {
		cond = ssa.Gt
	}
	if !l.Contains(t.block.Succs[0]) {
		cond = cond.Negated(ssa.Int)
	}
	t.block.Control = t.block.Cmp(cond, counter.Args[ssa.BackEdge], b.Unary(ssa.OpConvert, ssa.Int, end))
	return true
}
