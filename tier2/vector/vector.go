// Package vector is the loop vectoriser.
package vector

import (
	"slices"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// The vectoriser puts loops on vectors in front of a counted loop, which does the rounds that are left. Each lane does one round.
//
// It works in three steps:
//   - A loopBody says what a round does as expressions without branches: what it stores, what it passes to the next round,
//     and what must hold for it to get to its end.
//   - A vectorPlan adds how many rounds are done at a time. A value takes as many registers as its lanes need for those.
//   - A vectorWriter emits each register when it is first asked for.
//
// If any lane would leave the loop early or fail a guard, a vector loop stops before it stores anything. So exceptions
// and exits happen in the counted loop alone, at the right round.

// vectorUnit is what a processor can do with vectors.
type vectorUnit struct {
	bytes int // in a register
	// wide marks AVX2, which has masked stores, and lanes enough to pay for building a product or a quotient out of other operations.
	wide bool
}

func vectorUnitOf(t jit.Target) (vectorUnit, bool) {
	if t.Arch == jit.ARM64 {
		return vectorUnit{bytes: 16}, true
	}
	return vectorUnit{bytes: 32, wide: true}, t.AVX >= 2
}

// Run puts vector loops in front of those loops of f that gain from them.
func Run(f *ssa.Func, target jit.Target) (changed bool) {
	unit, ok := vectorUnitOf(target)
	if !ok || f.Irreducible {
		return false
	}
	// Inner loops come first. One that fills its vectors is better off alone than as part of the loop around it.
	const filled = 32
	var plans []vectorPlan
	for _, l := range slices.Backward(f.Loops) {
		if slices.ContainsFunc(plans, func(p vectorPlan) bool { return l.Contains(p.Header) && p.Trips >= filled && !p.addsInOrder() }) {
			continue
		}
		if p, ok := planVectors(l, unit); ok {
			plans = append(slices.DeleteFunc(plans, func(inner vectorPlan) bool { return l.Contains(inner.Header) }), p)
		}
	}
	for _, p := range plans { // the last first, since a plan may name values of earlier loops that those will replace
		p.apply()
	}
	if len(plans) > 0 {
		f.ProtectNew()
	}
	return len(plans) > 0
}

// vectorPlan is one way for a loop to run on vectors.
type vectorPlan struct {
	*loopBody
	narrowest int // the size of the smallest lanes, which fill one register
	size      int // of the code for that many rounds
}

// count is the fewest rounds that the plan does at a time.
func (p vectorPlan) count() int { return p.bytes / p.narrowest }

// maxVectorSize bounds the values of one vector loop.
const maxVectorSize = 400

func planVectors(l *ssa.Loop, unit vectorUnit) (vectorPlan, bool) {
	const sizeLimit = 200
	c, counted := loop.AsCounted(l)
	if !counted || !loop.IsHot(l, 8) || ssa.CodeSize(l.Blocks...) > sizeLimit || !onlyComputes(l) || loop.EntryState(l, l.Header.Func.NewBlock()) == nil {
		return vectorPlan{}, false
	}
	body := analyzeBody(c, unit)
	if body == nil {
		return vectorPlan{}, false
	}
	if body.busy != nil {
		return body.try(1)
	}
	if smallest := body.smallestElement(); smallest != 4 {
		if p, ok := body.try(smallest); ok {
			return p, true
		}
	}
	return body.try(4)
}

// onlyComputes reports whether l, with two levels of inner loops at most, does nothing but compute, test, load and store.
func onlyComputes(l *ssa.Loop) bool {
	for _, b := range l.Blocks {
		if b.Kind == ssa.BlockTry || b.Loop.Depth > l.Depth+2 || slices.ContainsFunc(b.Values, func(v *ssa.Value) bool {
			plain := v.Op == ssa.OpGuard || v.Op == ssa.OpPoll || v.Op.IsStore() && v.StoredValue().Type != ssa.Ref
			return v.Order != ssa.Plain || !plain && (v.HasEffect() || v.Op.NeedsState())
		}) {
			return false
		}
	}
	return true
}

func (g *loopBody) smallestElement() int {
	size := 8
	for _, a := range g.accesses {
		if a.regular && a.index.motion != steady {
			size = min(size, int(a.kind.Size()))
		}
	}
	return size
}

// try writes a vector loop in blocks that nothing leads to, and reports whether everything had a vector form that pays.
func (g *loopBody) try(narrowest int) (vectorPlan, bool) {
	p := vectorPlan{loopBody: g, narrowest: narrowest}
	if g.Trips < float32(p.count()) || !p.allows(p.count()) {
		return p, false
	}
	w := p.newWriter(g.f.NewBlock(), loop.PhiInputs(g.Loop, ssa.EntryEdge), p.count())
	w.writeRounds()
	w.results(w.levels[g.Loop].b, false)
	var cost float32
	for _, b := range w.blocks {
		size := len(b.Values) + len(b.Succs) - 1
		p.size += size
		cost += float32(size) * b.Freq
	}
	const worthwhile = 0.7
	pays := !w.byLane && len(g.nests) == 0 || cost < worthwhile*g.scalarCost()*float32(p.count())
	return p, !w.failed && pays && p.size <= maxVectorSize
}

// allows reports whether the dependences between the accesses may let a loop do so many rounds at a time.
func (p vectorPlan) allows(width int) bool {
	return !slices.Contains(p.dependences(p.batch(width)), p.never)
}

// scalarCost estimates the instructions of one round. A sum of floats takes as long as several, since each addition waits for the last.
func (g *loopBody) scalarCost() (cost float32) {
	const floatChain = 8
	for _, b := range g.Blocks {
		size := ssa.CodeSize(b)
		if b.IsHeader() && slices.ContainsFunc(b.Phis, func(phi *ssa.Value) bool { return phi.Type.IsFloat() }) {
			size += floatChain
		}
		cost += float32(size) * b.Freq / g.Header.Freq
	}
	return cost
}

// width returns how many rounds the main loop does at a time.
func (p vectorPlan) width() int {
	const mostRounds, mostRegisters = 128, 8
	sizeLimit, fill := 64, 6
	if p.busy != nil { // a long has a bit for each
		if p.wide && p.Trips >= float32(fill*allBits) {
			return allBits
		}
		return p.count()
	}
	if len(p.nests) > 0 { // only more registers hide the latency of an inner loop
		sizeLimit, fill = maxVectorSize, 2
	}
	parts := 1
	for ; parts < 4; parts *= 2 {
		width := 2 * parts * p.count()
		if 2*parts*p.size > sizeLimit || width > mostRounds || p.Trips < float32(fill*width) || p.heldBytes()*width > mostRegisters*p.bytes || !p.allows(width) {
			break
		}
	}
	return parts * p.count()
}

// heldBytes returns what each lane keeps in registers until the last test has passed.
func (p vectorPlan) heldBytes() (bytes int) {
	if !p.mayStop {
		return 0
	}
	for _, s := range p.stores {
		bytes += max(p.narrowest, int(s.kind.Size()))
	}
	for _, n := range p.nests {
		inner := 0
		for _, phi := range n.phis {
			if phi.motion == varying && phi.demand > 0 {
				inner += phi.t.Bits() / 8
			}
		}
		bytes = max(bytes, inner)
	}
	return bytes
}
