package opt

import (
	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// The pass "flatten" unrolls a small loop fully, if it has a few iterations and their number is a constant. Its
// indices become constants, which lets escape analysis remove an array such as that of a call with variable arguments.
//
//	for (i = 0; i < 2; i++) s += a[i]          s += a[0]; s += a[1]
//
// It only peels every iteration off, without its poll. The next propagation folds the tests, and finds
// that the loop behind them ends at once.
func (o *Optimizer) flattenLoops() (changed bool) {
	const sizeLimit = 128
	left := map[*ssa.Block]int{} // the iterations to peel, by header
	for _, l := range o.f.Loops {
		n := constantTripCount(l)
		if n > 0 && !l.HasInner && l.Header.Freq >= 1 && n*ssa.CodeSize(l.Blocks...) <= sizeLimit {
			left[l.Header] = n
		}
	}
	peelOne := func(l *ssa.Loop) bool {
		if left[l.Header] == 0 || !o.duplicator.canCopy(sizeLimit, l.Blocks...) {
			return false
		}
		left[l.Header]--
		poll := loop.HeaderPoll(l)
		o.duplicator.peel(l)
		if poll != nil {
			o.duplicator.copies[poll.ID].Remove()
		}
		return true
	}
	for o.reshapeLoops(peelOne) {
		changed = true
	}
	return changed
}

// constantTripCount returns the iterations of a loop that tests at its top, or zero if they are unknown or many.
func constantTripCount(l *ssa.Loop) int {
	const few = 8
	for t := range loop.Tests(l) {
		if !loop.IsHeaderPhi(l, t.X) || t.Block != l.Header || t.X.Type != ssa.Int {
			continue
		}
		first, step := t.X.Args[ssa.EntryEdge], loop.ConstantStep(t.X)
		if first.Op != ssa.OpConst || t.Y.Op != ssa.OpConst || !loop.RunsInto(t.Cond, step) {
			continue
		}
		// The distance from the first value to the last that passes the test.
		distance := t.Y.Aux - first.Aux
		if step < 0 {
			distance, step = -distance, -step
		}
		distance -= t.Cond.Gap()
		if distance >= 0 && distance/step < few {
			return int(distance/step) + 1
		}
	}
	return 0
}
