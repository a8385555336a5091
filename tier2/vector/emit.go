package vector

import (
	"math"
	"slices"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
	"github.com/moka/moka/tier2/vector/simd"
)

// This file builds the control flow around the vector loops:
//
//	pre loop
//	remaining = the iterations whose indices are all in bounds
//	if a test of the dependences or the bounds fails, goto end
//	main loop                                   each is skipped if too few iterations remain,
//	post loop                                   and passes on how far it has come
//	end: if no iteration is left, go past the scalar loop
//	scalar loop
//
// Each vector loop is strip-mined: it lies within another, which polls for a safepoint after each loop.Strip
// iterations. The carried values are scalars there, so no vector is live at the poll.
//
// The invariant: wherever these parts meet, a progress holds the values with which the scalar loop could take over.

// progress is how far the iterations have come, at the end of a block on the way to the scalar loop.
type progress struct {
	block  *ssa.Block
	values []*ssa.Value // of the header's phis
	// remaining is how many more iterations vectors may do, an int without sign.
	remaining *ssa.Value
	// finishes is 1 if the loop has no iterations after those.
	finishes *ssa.Value
}

func (at progress) all() []*ssa.Value {
	return append(slices.Clip(at.values), at.remaining, at.finishes)
}

// newMerge returns a new block, with phis, to which progress like at's can jump.
func (at progress) newMerge() progress {
	b := at.block.Func.NewBlock()
	for _, v := range at.all() {
		b.NewPhi(v.Type)
	}
	n := len(at.values)
	return progress{block: b, values: slices.Clone(b.Phis[:n]), remaining: b.Phis[n], finishes: b.Phis[n+1]}
}

func (at progress) jumpTo(merge progress) { at.block.GotoWith(merge.block, at.all()) }

// continueIf jumps to a merge unless cond holds, and returns the other way.
func (at progress) continueIf(cond *ssa.Value, odds float32, otherwise progress) progress {
	if cond.IsConst(1) {
		return at
	}
	passed, failed := at, at
	passed.block = at.block.Func.NewBlock()
	failed.block = at.block.Func.NewBlock()
	at.block.If(cond, passed.block, failed.block, odds)
	failed.jumpTo(otherwise)
	return passed
}

// emit puts the loops of a schedule in front of the scalar loop.
func emit(s schedule) {
	const likely = 0.98
	b := s.main.body
	var retry *edgeRetry
	if b.hasEdges {
		retry = newEdgeRetry(b.Loop)
	}
	if s.aligned != nil {
		emitPreLoop(b, s.aligned)
	}

	// All the tests are computed in the preheader, before it is split.
	tests := independenceTests(b, s.main.batch(s.main.width))
	last := lastVector{width: s.last().width, mayOverlap: b.exprs.never.value}
	if s.overlaps {
		last.mayOverlap = idempotenceTest(b).value
	}
	exit := b.OpenExit()
	start := countIterations(b, exit != nil)
	tests = append(tests, b.exprs.invariant(b.CannotWrap(start.block)))
	for _, bound := range b.exprs.bounds {
		tests = append(tests, b.exprs.inFirstIteration(bound))
	}
	scalarPreheader := start.block.SplitEdge(0)
	start.block.Detach()

	at, end := start, start.newMerge()
	for _, test := range tests {
		at = at.continueIf(test.value, likely, end)
	}
	at = emitStage(s.main, at, last)
	if s.hasPostLoop() {
		at = emitStage(s.post, at, last)
	}
	at.jumpTo(end)

	if exit != nil {
		end.block = skipScalarLoop(end, exit, s.overlaps)
	}
	expectRemainder(b.Counted, last.width)
	if retry != nil {
		counter := slices.Index(b.Header.Phis, b.Counter)
		retry.finish(end.block, end.block.Cmp(ssa.Eq, end.values[counter], start.values[counter]))
	}
	end.block.Goto(scalarPreheader)
	loop.EnterWith(b.Loop, end.values)
}

// emitPreLoop runs the first few iterations apart, until the vectors of an access are aligned.
func emitPreLoop(b *body, a *access) {
	block, shift := b.Preheader(), int64(a.kind.Shift())
	lanes := int64(b.exprs.unit.Lanes(simd.SizeOf(a.kind)))

	// The address is counted in elements. If the array moves later, the loop is only slower.
	reference := block.Unary(ssa.OpBitcast, ssa.Int, a.array.value)
	address := block.BinaryConst(ssa.OpShl, reference, layout.RefShift-shift)
	address = block.Binary(ssa.OpAdd, address, b.exprs.inFirstIteration(a.index).value)
	address = block.BinaryConst(ssa.OpAdd, address, int64(layout.ArrayBase(a.kind))>>shift)
	untilAligned := block.BinaryConst(ssa.OpAnd, block.Unary(ssa.OpNeg, ssa.Int, address), lanes-1)

	most, trips := b.BackEdgeCount(block), b.Trips
	b.Trips = float32(lanes) / 2 // from which the pre loop takes its odds
	b.AddPreLoop(minUnsigned(block, block.AsUnsigned(untilAligned, most.Type), most))
	b.Trips = trips
}

// countIterations returns the progress before the vector loops. They may do those iterations whose indices are in
// bounds, but the last one only if the scalar loop, which always runs once, can be skipped.
func countIterations(b *body, canSkip bool) progress {
	block := b.Preheader()
	all := b.BackEdgeCount(block)
	if canSkip {
		all = block.BinaryConst(ssa.OpAdd, all, 1)
	}
	remaining := all
	if all.Type == ssa.Long {
		remaining = block.Unary(ssa.OpConvert, ssa.Int, minUnsigned(block, all, block.Func.Long(math.MaxUint32)))
	}
	for _, bound := range b.exprs.bounds {
		if bound.isUniform() {
			continue
		}
		// The first index is tested apart. room is the distance from there to the end that the index moves towards.
		index, length := bound.args[0], bound.args[1]
		room := b.exprs.inFirstIteration(index).value
		if index.stride > 0 {
			room = block.BinaryConst(ssa.OpSub, block.Binary(ssa.OpSub, length.value, room), 1)
		}
		inBounds := block.BinaryConst(ssa.OpAdd, block.BinaryConst(ssa.OpUDiv, room, abs(index.stride)), 1)
		remaining = minUnsigned(block, remaining, inBounds)
	}
	return progress{
		block:     block,
		values:    loop.PhiInputs(b.Loop, ssa.EntryEdge),
		remaining: remaining,
		finishes:  block.Cmp(ssa.Eq, block.AsUnsigned(remaining, all.Type), all),
	}
}

func minUnsigned(b *ssa.Block, x, y *ssa.Value) *ssa.Value {
	return b.Select(b.Cmp(ssa.Below, x, y), x, y)
}

// skipScalarLoop jumps to the loop's exit if vectors have done every iteration, and returns the other way.
func skipScalarLoop(end progress, exit *ssa.Block, overlaps bool) *ssa.Block {
	odds := float32(0.3)
	if overlaps {
		odds = 0.9
	}
	b := end.block
	finished, unfinished := b.Func.NewBlock(), b.Func.NewBlock()
	b.If(b.Binary(ssa.OpAnd, end.finishes, b.Not(end.remaining)), finished, unfinished, odds)
	finished.GotoWith(exit, end.values)
	return unfinished
}

// expectRemainder tells later passes that the scalar loop does only what a vector loop of some width leaves.
func expectRemainder(l loop.Counted, width int) {
	l.Trips = float32(width+1) / 2
	out := l.ExitEdge()
	l.Test.Block.Odds[out] = 1 / l.Trips
	l.Test.Block.Odds[1-out] = 1 - 1/l.Trips
}

// edgeRetry is a loop around all the others. While the vector loops find their bounds to fail, the scalar loop goes
// back to them after each of its first few iterations. See analysis_edges.go.
type edgeRetry struct {
	scalar *ssa.Loop
	header *ssa.Block
	tries  *ssa.Value // how many are left
}

// newEdgeRetry puts the header in front of the scalar loop.
func newEdgeRetry(l *ssa.Loop) *edgeRetry {
	header := l.Preheader().SplitEdge(0)
	for _, phi := range l.Header.Phis {
		phi.Args[ssa.EntryEdge] = header.NewPhi(phi.Type, phi.Args[ssa.EntryEdge])
	}
	return &edgeRetry{scalar: l, header: header, tries: header.NewPhi(ssa.Int, header.Func.Int(edgeIterations))}
}

// finish adds the back edge. after follows the vector loops, and didNothing tests there that they have not run.
func (r *edgeRetry) finish(after *ssa.Block, didNothing *ssa.Value) {
	const seldom = 0.1
	f, latch := after.Func, r.scalar.Latch()
	tries := after.Select(didNothing, r.tries, f.Int(0))
	next := loop.PhiInputs(r.scalar, ssa.BackEdge)

	retry := f.NewBlock()
	onward := latch.SplitEdge(0)
	latch.Detach()
	latch.If(tries, retry, onward, seldom)
	retry.GotoWith(r.header, append(next, retry.BinaryConst(ssa.OpSub, tries, 1)))
}
