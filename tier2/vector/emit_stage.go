package vector

import (
	"slices"

	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// A stage is a vector loop within the loop that strip-mines it:
//
//	while remaining >= width {
//		count = min(remaining, strip), rounded down to a multiple of width
//		the vector loop, for count iterations; its side exit leaves the stage
//		remaining -= count
//		if remaining >= width { poll }
//	}

// lastVector describes the last vector loop of a schedule.
type lastVector struct {
	width int
	// mayOverlap is the invariant test that some iterations may be done twice, so that none is left over.
	mayOverlap *ssa.Value
}

// emitStage emits a stage at some progress, and returns the progress after it.
func emitStage(s stage, at progress, last lastVector) progress {
	const usually, forOverlap, seldom = 0.9, 0.4, 0.001
	f := s.exprs.f
	width := f.Int(int32(s.width))
	out := at.newMerge()
	at = at.continueIf(at.block.Cmp(ssa.AboveEq, at.remaining, width), usually, out)
	top := at.newMerge()
	at.jumpTo(top)

	count := minUnsigned(top.block, top.remaining, f.Int(int32(s.stripLength())))
	count = top.block.BinaryConst(ssa.OpAnd, count, -int64(s.width))
	l := emitVectorLoop(s.plan, s.width, top.block, top.values)
	after := l.close(count, 1-min(0.5, float32(s.width)/s.trips))
	if s.hasSideExit() {
		// A post loop may try the failed vector again, in smaller parts, but goes no further.
		progress{block: l.scopes.sideExit, values: l.valuesAtSideExit(), remaining: width, finishes: f.Int(0)}.jumpTo(out)
	}

	done := progress{block: after, values: l.valuesAfter(after), finishes: top.finishes}
	done.remaining = after.Binary(ssa.OpSub, top.remaining, count)
	repeatOdds := float32(seldom)
	if !last.mayOverlap.IsConst(0) {
		back := last.stepBack(after, done.remaining)
		count = after.Binary(ssa.OpSub, count, back)
		done.remaining = after.Binary(ssa.OpAdd, done.remaining, back)
		if s.width == last.width {
			repeatOdds = forOverlap
		}
	}
	for i, phi := range s.phis {
		if phi.isInduction() {
			done.values[i] = advanceInduction(after, phi, top.values[i], count)
		}
	}
	storeFields(s.body, done)

	done = done.continueIf(after.Cmp(ssa.AboveEq, done.remaining, width), repeatOdds, out)
	loop.PollBefore(s.Loop, done.block, done.values)
	done.jumpTo(top)
	return out
}

// stripLength returns the most iterations between two polls.
func (s stage) stripLength() int {
	if len(s.inner) > 0 {
		return max(s.width, outerStrip)
	}
	return loop.Strip
}

// stepBack emits how many iterations to do again, so that what remains is nothing or a whole last vector.
func (last lastVector) stepBack(b *ssa.Block, remaining *ssa.Value) *ssa.Value {
	f := b.Func
	lacking := b.Binary(ssa.OpSub, f.Int(int32(last.width)), remaining)
	isPartial := b.Cmp(ssa.Below, b.BinaryConst(ssa.OpSub, remaining, 1), f.Int(int32(last.width-1)))
	return b.Select(b.Binary(ssa.OpAnd, isPartial, last.mayOverlap), lacking, f.Int(0))
}

// advanceInduction emits what an induction variable is so many iterations after it was from.
func advanceInduction(b *ssa.Block, phi *expr, from, iterations *ssa.Value) *ssa.Value {
	step := loop.InvariantStep(phi.loop, phi.value)
	return b.Binary(ssa.OpAdd, from, b.Binary(ssa.OpMul, b.AsUnsigned(iterations, phi.typ), step))
}

// storeFields makes the stores to fields that the last iteration so far would have made.
func storeFields(b *body, at progress) {
	for _, store := range b.fieldStores {
		phi := loop.PhiFedBy(b.Loop, store.StoredValue())
		clone := at.block.Append(b.exprs.f.Clone(store))
		clone.Proof = nil // Run has it renewed, which is sound since each of those iterations made this store
		clone.Args[len(clone.Args)-1] = at.values[slices.Index(b.Header.Phis, phi)]
	}
}
