package opt

import (
	"math"
	"slices"

	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// countLoops makes a counted loop of one that ends when two linear ints meet, as in i+3 < n or i < j.
// It works the rounds out beforehand, and bets that nothing wraps in them.
func (o *Optimizer) countLoops() (changed bool) {
	for _, l := range o.f.Loops {
		if _, counted := loop.AsCounted(l); counted || !loop.IsHot(l, 8) {
			continue
		}
		for t := range loop.Tests(l) {
			if t.Block == loop.LastTest(l) && t.X.Type == ssa.Int && t.Cond&^ssa.Equal == ssa.Lt && loop.IsLinear(l, t.X, loop.LinearDepth) && loop.IsLinear(l, t.Y, loop.LinearDepth) {
				changed = count(l, t) || changed
				break
			}
		}
	}
	return changed
}

// count takes a test that x is less than y, or no greater.
func count(l *ssa.Loop, t loop.Test) bool {
	b, bet := l.Preheader(), bets{loop: l}
	x, xStep := loop.Progression(l, b, t.X)
	y, yStep := loop.Progression(l, b, t.Y)
	i := slices.IndexFunc(l.Header.Phis, func(phi *ssa.Value) bool { return phi.Type == ssa.Int && loop.ConstantStep(phi) != 0 })
	const limit = 1 << 24
	if i < 0 || xStep.Op != ssa.OpConst || yStep.Op != ssa.OpConst || xStep.Aux <= yStep.Aux || xStep.Aux > limit || yStep.Aux < -limit {
		return false
	}
	wide := func(v *ssa.Value) *ssa.Value { return b.Unary(ssa.OpConvert, ssa.Long, v) }
	closing, counter := xStep.Aux-yStep.Aux, l.Header.Phis[i]
	distance := b.BinaryConst(ssa.OpMax, b.BinaryConst(ssa.OpAdd, b.Binary(ssa.OpSub, wide(y), wide(x)), 1-t.Cond.Gap()), 0)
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
	step, cond := loop.ConstantStep(counter), ssa.Lt
	end := last(b.BinaryConst(ssa.OpAdd, wide(counter.Args[ssa.EntryEdge]), step), step)
	if !bet.place(riskyBet, fit...) {
		return false
	}
	if step < 0 {
		cond = ssa.Gt
	}
	if !l.Contains(t.Block.Succs[0]) {
		cond = cond.Negated(ssa.Int)
	}
	t.Block.Control = t.Block.Cmp(cond, counter.Args[ssa.BackEdge], b.Unary(ssa.OpConvert, ssa.Int, end))
	return true
}
