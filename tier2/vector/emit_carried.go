package vector

import (
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
	"github.com/moka/moka/tier2/vector/simd"
)

// Each kind of carried value has an accumulator, which keeps it in phis of the vector loop. It is made from the scalar
// value before the loop, is advanced through the iterations of a trip, and gives a scalar again after the loop.

type accumulator interface {
	result
	// advance emits the update for some iterations. It is called for all those of a trip, in order.
	advance(iterations span)
}

// result gives a carried value back to scalar code.
type result interface {
	emitResult(b *simd.Builder, when moment) *ssa.Value
}

// moment is when a vector loop is left.
type moment bool

const (
	beforeTrip moment = false // by the side exit, which leaves its last trip undone
	afterTrip  moment = true
)

// loopPhi is a phi of a vector loop's header that holds a carried value, or a part of one.
type loopPhi struct {
	phi  *ssa.Value
	next *ssa.Value // its value after the iterations that have been emitted so far
	lane layout.Kind
}

func (p *loopPhi) at(when moment) *ssa.Value {
	if when == beforeTrip {
		return p.phi
	}
	return p.next
}

// emitResult makes a loopPhi that is a scalar its own result.
func (p *loopPhi) emitResult(_ *simd.Builder, when moment) *ssa.Value { return p.at(when) }

// loopPhis makes the loopPhis of one vector loop.
type loopPhis struct {
	unit   simd.Unit
	header *ssa.Block
	all    []*loopPhi
}

// add returns a new phi that starts as a scalar, or as a vector with lanes of a kind.
func (l *loopPhis) add(lane layout.Kind, start *ssa.Value) *loopPhi {
	phi := l.header.NewPhi(start.Type, start)
	if start.Type == ssa.Vector {
		phi.Shape = l.unit.Shape(lane)
	}
	p := &loopPhi{phi: phi, next: phi, lane: lane}
	l.all = append(l.all, p)
	return p
}

// close gives the phis their values along the back edge.
func (l *loopPhis) close() {
	for _, p := range l.all {
		p.phi.Args = append(p.phi.Args, p.next)
	}
}

// carryContext is what the accumulators of one vector loop work with.
type carryContext struct {
	geometry
	exprs       *graph
	hasSideExit bool
	entry, main *simd.Builder // before the loop, and within it
	phis        *loopPhis
	vectors     *widener
	masks       *masker
	selectors   map[*selection]*selector
}

// newAccumulator returns the accumulator of c, whose value on entry is start.
func (x *carryContext) newAccumulator(c *carried, start *ssa.Value) accumulator {
	switch {
	case c.kind == recurrence:
		return newRecurrence(x, c, start)
	case c.kind == scan:
		return newScan(x, c, start)
	case c.kind == orderedSum:
		return &orderedSumAccumulator{x, c, x.phis.add(c.phi.typ.Kind(), start)}
	case c.kind == selected:
		return newSelected(x, c, start)
	case c.isPolynomial():
		return newPolynomial(x, c, start)
	case c.op == ssa.OpAdd:
		return newSum(x, c, start)
	}
	return newReduction(x, c, start)
}
