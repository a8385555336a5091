package opt

import (
	"math"

	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// The pass "count" is linear function test replacement. It makes a counted loop of one that ends when two linear ints
// meet, as in i+3 < n or i < j. It computes the number of iterations in front of the loop, in longs, and speculates
// that nothing wraps in them. The new test compares one counter with its last value.
//
//	do { ...; i++; j-- } while (i < j)         end = i + the iterations
//	                                           do { ...; i++; j-- } while (i < end)
func (o *Optimizer) countLoops() (changed bool) {
	const leastTrips = 8
	for _, l := range o.f.Loops {
		if _, counted := loop.AsCounted(l); counted || !loop.IsHot(l, leastTrips) {
			continue
		}
		if t, ok := linearExitTest(l); ok {
			changed = makeCounted(l, t) || changed
		}
	}
	return changed
}

// linearExitTest returns the loop's last test, if that is that one linear int is less than another, or no greater.
func linearExitTest(l *ssa.Loop) (loop.Test, bool) {
	for t := range loop.Tests(l) {
		if t.Block != loop.LastTest(l) || t.X.Type != ssa.Int || t.Cond != ssa.Lt && t.Cond != ssa.Le {
			continue
		}
		if loop.IsLinear(l, t.X, loop.LinearDepth) && loop.IsLinear(l, t.Y, loop.LinearDepth) {
			return t, true
		}
	}
	return loop.Test{}, false
}

func makeCounted(l *ssa.Loop, t loop.Test) (changed bool) {
	const maxStep = 1 << 24
	b := l.Preheader()
	x, xStep := loop.Progression(l, b, t.X)
	y, yStep := loop.Progression(l, b, t.Y)
	counter := intCounter(l)
	if counter == nil || xStep.Op != ssa.OpConst || yStep.Op != ssa.OpConst {
		return false
	}
	approach := xStep.Aux - yStep.Aux // by how much an iteration narrows the gap
	if approach <= 0 || xStep.Aux > maxStep || yStep.Aux < -maxStep {
		return false
	}

	// The back edge is taken once for each approach, or part of one, that fits into the gap.
	gap := b.Binary(ssa.OpSub, toLong(b, y), toLong(b, x))
	gap = b.BinaryConst(ssa.OpAdd, gap, 1-t.Cond.Gap())
	gap = b.BinaryConst(ssa.OpMax, gap, 0)
	roundedUp := b.BinaryConst(ssa.OpAdd, gap, approach-1)
	ends := lastValues{b: b, backEdges: b.BinaryConst(ssa.OpUDiv, roundedUp, approach)}

	ends.of(toLong(b, x), xStep.Aux)
	ends.of(toLong(b, y), yStep.Aux)
	step := loop.ConstantStep(counter)
	firstTested := b.BinaryConst(ssa.OpAdd, toLong(b, counter.Args[ssa.EntryEdge]), step)
	end := ends.of(firstTested, step)
	s := speculator{loop: l}
	nothingWraps := s.speculate(riskySpeculation, ends.fit...)
	if !nothingWraps {
		return false
	}
	cond := ssa.Lt
	if step < 0 {
		cond = ssa.Gt
	}
	replaceExitTest(l, t.Block, cond, counter.Args[ssa.BackEdge], b.Unary(ssa.OpConvert, ssa.Int, end))
	return true
}

// intCounter returns the first int phi of the header that has a constant step, or nil.
func intCounter(l *ssa.Loop) *ssa.Value {
	for _, phi := range l.Header.Phis {
		if phi.Type == ssa.Int && loop.ConstantStep(phi) != 0 {
			return phi
		}
	}
	return nil
}

func toLong(b *ssa.Block, v *ssa.Value) *ssa.Value { return b.Unary(ssa.OpConvert, ssa.Long, v) }

// lastValues computes what linear ints are in a loop's last iteration, and collects the tests that they do not wrap.
type lastValues struct {
	b         *ssa.Block
	backEdges *ssa.Value
	fit       []*ssa.Value
}

// of takes a first value and returns the last, both as longs. The last must have room for one more step.
func (e *lastValues) of(first *ssa.Value, step int64) *ssa.Value {
	b := e.b
	last := b.Binary(ssa.OpAdd, first, b.BinaryConst(ssa.OpMul, e.backEdges, step))
	if step > 0 {
		e.fit = append(e.fit, b.Cmp(ssa.Le, last, b.Func.Long(math.MaxInt32-step)))
	} else if step < 0 {
		e.fit = append(e.fit, b.Cmp(ssa.Ge, last, b.Func.Long(math.MinInt32-step)))
	}
	return last
}
