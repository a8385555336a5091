package vector

import (
	"slices"

	"github.com/moka/moka/tier2/ssa"
	"github.com/moka/moka/tier2/vector/simd"
)

// Planning decides how many iterations run together, and whether that pays.
//
// The narrowest lanes fill one register, which gives the vectorisation factor, VF. A value with wider lanes takes
// several registers. With 32-byte registers, b[i] = (byte) (x[i] * 3) for an int[] x has these two plans:
//
//	narrowest 1   VF 32   four registers of ints are packed into one of bytes
//	narrowest 4   VF 8    one register of ints, and a store that truncates
//
// Whether a plan is possible, and what it costs, is found by a trial: a loop of VF iterations is emitted into blocks
// that nothing leads to. So what the emitters can do is written down only once, in the emitters.

// plan is one way for a loop to run on vectors. It has passed its trial.
type plan struct {
	*body
	narrowest int // the size of the smallest lanes
	size      int // of the code for VF iterations
}

// maxLoopSize bounds the values of one vector loop.
const maxLoopSize = 400

// vf returns the fewest iterations that the plan does at a time.
func (p plan) vf() int { return p.exprs.unit.Lanes(p.narrowest) }

// planLoop returns the best plan for l, or the reason why it stays scalar.
func planLoop(l *ssa.Loop, unit simd.Unit) (plan, error) {
	b, err := analyze(l, unit)
	if err != nil {
		return plan{}, err
	}
	if b.isSparse() { // its mask has a byte for each iteration
		return tryPlan(b, 1)
	}
	if smallest := smallestElement(b); smallest != 4 {
		if p, err := tryPlan(b, smallest); err == nil {
			return p, nil
		}
	}
	return tryPlan(b, 4)
}

// smallestElement returns the size of the smallest elements that are loaded or stored as vectors.
func smallestElement(b *body) int {
	size := 8
	for _, a := range b.memory.accesses {
		if a.affine && !a.index.isUniform() {
			size = min(size, simd.SizeOf(a.kind))
		}
	}
	return size
}

// tryPlan returns the plan with lanes of a size, if that is possible and pays.
func tryPlan(b *body, narrowest int) (plan, error) {
	p := plan{body: b, narrowest: narrowest}
	if b.Trips < float32(p.vf()) {
		return plan{}, errFewIterations
	}
	if !p.dependencesAllow(p.vf()) {
		return plan{}, errDependence
	}
	trial, err := emitTrial(p)
	if err != nil {
		return plan{}, err
	}

	var cost float32
	for _, block := range trial.scopes.blocks {
		size := len(block.Values) + len(block.Succs) - 1
		p.size += size
		cost += float32(size) * block.Freq
	}
	if p.size > maxLoopSize {
		return plan{}, errTooLarge
	}
	// Whole vectors always pay. Work that is done lane by lane may not, nor may lanes that wait for each other.
	const worthwhile = 0.7
	isDoubtful := trial.scalars.worksLaneByLane || len(b.inner) > 0
	if isDoubtful && cost >= worthwhile*scalarCost(b.Loop)*float32(p.vf()) {
		return plan{}, errUnprofitable
	}
	return p, nil
}

// scalarCost estimates the instructions of one iteration of l.
// A sum of floats takes as long as several, since each addition waits for the last.
func scalarCost(l *ssa.Loop) (cost float32) {
	const floatLatency = 8
	isFloat := func(phi *ssa.Value) bool { return phi.Type.IsFloat() }
	for _, b := range l.Blocks {
		size := ssa.CodeSize(b)
		if b.IsHeader() && slices.ContainsFunc(b.Phis, isFloat) {
			size += floatLatency
		}
		cost += float32(size) * b.Freq / l.Header.Freq
	}
	return cost
}

// beatsOuterLoop reports whether the loop is better off alone than as an inner loop of a vectorised one.
func (p plan) beatsOuterLoop() bool {
	const fillsVectors = 32
	isOrdered := func(c *carried) bool { return c.kind == orderedSum }
	return p.Trips >= fillsVectors && !slices.ContainsFunc(p.carried, isOrdered)
}

// batch returns how many of the iterations of a loop of some width do their loads before any of them stores.
// An unrolled loop stores after each VF iterations, unless it must first pass all its checks.
func (p plan) batch(width int) int {
	if p.hasSideExit() || len(p.memory.stores) == 0 {
		return width
	}
	return p.vf()
}

// dependencesAllow reports whether a loop may do so many iterations at a time, at least for some arrays.
func (p plan) dependencesAllow(width int) bool {
	return !slices.Contains(independenceTests(p.body, p.batch(width)), p.exprs.never)
}
