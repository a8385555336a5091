package opt

import (
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

func isInvariant(l *ssa.Loop, v *ssa.Value) bool { return !l.Contains(v.Block) }

func areInvariant(l *ssa.Loop, values []*ssa.Value) bool {
	return !slices.ContainsFunc(values, func(v *ssa.Value) bool { return !isInvariant(l, v) })
}

// isHeaderPhi reports whether v is a phi of l's header.
func isHeaderPhi(l *ssa.Loop, v *ssa.Value) bool { return v.Op == ssa.OpPhi && v.Block == l.Header }

// constantStep returns what each round adds to a phi of a header, or zero if that is not one small constant.
func constantStep(phi *ssa.Value) int64 {
	if phi.Op != ssa.OpPhi || !phi.Type.IsInteger() {
		return 0
	}
	const limit = 1 << 24
	next := phi.Args[ssa.BackEdge].Resolved()
	if step, ok := next.ConstOperand(ssa.OpAdd); ok && next.Args[0].Resolved() == phi && -limit < step && step < limit {
		return step
	}
	return 0
}

// loopTest is a comparison that holds whenever a loop goes round again.
type loopTest struct {
	block *ssa.Block // which leaves the loop if the test fails
	cond  ssa.Cond
	x, y  *ssa.Value
}

// testsOf yields the signed comparisons that l leaves by, the last first. Each comes twice, once with its sides swapped.
func testsOf(l *ssa.Loop) func(yield func(loopTest) bool) {
	return func(yield func(loopTest) bool) {
		for b := l.Latch(); l.Contains(b); b = b.Idom {
			if !leaves(l, b) {
				continue
			}
			cmp := b.Control.Resolved()
			if cmp.Op != ssa.OpCmp || !cmp.Args[0].Type.IsInteger() || cmp.Cond.IsUnsigned() {
				continue
			}
			c, x, y := cmp.Cond, cmp.Args[0].Resolved(), cmp.Args[1].Resolved()
			if !l.Contains(b.Succs[0]) {
				c = c.Negated(x.Type)
			}
			if !yield(loopTest{b, c, x, y}) || !yield(loopTest{b, c.Swapped(), y, x}) {
				return
			}
		}
	}
}

// phiFedBy returns the phi of l's header that takes v along the back edge, or nil.
func phiFedBy(l *ssa.Loop, v *ssa.Value) *ssa.Value {
	for _, phi := range l.Header.Phis {
		if phi.Op == ssa.OpPhi && phi.Args[ssa.BackEdge].Resolved() == v {
			return phi
		}
	}
	return nil
}

// runsInto reports whether adding step again and again makes "x c limit" fail.
func runsInto(c ssa.Cond, step int64) bool {
	return step > 0 && (c == ssa.Lt || c == ssa.Le) || step < 0 && (c == ssa.Gt || c == ssa.Ge)
}

// safeLimits returns the limits for which x+step cannot overflow while "x c limit" holds.
func safeLimits(t ssa.Type, c ssa.Cond, step int64) interval {
	r := everything(t)
	if step > 0 {
		r.hi -= step - gapOf(c)
	} else {
		r.lo -= step + gapOf(c)
	}
	return r
}

// learnInductions learns at a header what holds in every round: a test of the next round's values
// that also holds on entry, and that a counter which is tested before it can wrap moves one way.
func (p *propagator) learnInductions(l *ssa.Loop) {
	// inRound returns v as the next round knows it, and as the first does.
	inRound := func(v *ssa.Value) (now, first *ssa.Value) {
		if isInvariant(l, v) {
			return v, v
		}
		if phi := phiFedBy(l, v); phi != nil {
			return phi, phi.Args[ssa.EntryEdge]
		}
		return nil, nil
	}
	for t := range testsOf(l) {
		counter, limit := t.x, t.y
		x, firstX := inRound(t.x)
		y, firstY := inRound(t.y)
		if x != nil && y != nil && x != t.x && p.proves(t.cond, firstX, firstY) {
			p.learnRelation(t.cond, x, y)
			counter, limit = x, y
		}
		if !isHeaderPhi(l, counter) {
			continue
		}
		step, first := constantStep(counter), counter.Args[ssa.EntryEdge]
		if runsInto(t.cond, step) && p.interval(limit).within(safeLimits(counter.Type, t.cond, step)) {
			if step > 0 {
				p.learnRelation(ssa.Ge, counter, first)
			} else {
				p.learnRelation(ssa.Le, counter, first)
			}
		}
	}
}

// learnNonNull learns at a header which references are not null on entry, and are tested before each further round.
func (p *propagator) learnNonNull(l *ssa.Loop) {
	for _, phi := range l.Header.Phis {
		if phi.Op == ssa.OpPhi && phi.Type == ssa.Ref && p.facts(phi.Args[ssa.EntryEdge]).NonNull && passesNullTest(l, phi.Args[ssa.BackEdge]) {
			p.learnFacts(phi, ssa.Facts{NonNull: true})
		}
	}
}

// passesNullTest reports whether a loop leaves in any round in which v is null.
func passesNullTest(l *ssa.Loop, v *ssa.Value) bool {
	for b := l.Latch(); l.Contains(b); b = b.Idom {
		if !leaves(l, b) {
			continue
		}
		if cmp := b.Control.Resolved(); cmp.Op == ssa.OpCmp && cmp.Args[1].IsNull() && cmp.Args[0].Resolved() == v && (cmp.Cond == ssa.Ne) == l.Contains(b.Succs[0]) {
			return true
		}
	}
	return false
}

// countedLoop is a loop that ends in a test of a counter against an invariant limit.
type countedLoop struct {
	*ssa.Loop
	loopTest // x is the counter, or its next value
	counter  *ssa.Value
	step     int64
}

// lastTest returns the block that chooses between the back edge and leaving the loop, if there is one.
func lastTest(l *ssa.Loop) *ssa.Block {
	latch := l.Latch()
	if b := latch.Preds[0]; len(latch.Values) == 0 && len(latch.Preds) == 1 && leaves(l, b) {
		return b
	}
	return nil
}

func hasExit(l *ssa.Loop, b *ssa.Block) bool {
	return slices.ContainsFunc(b.Succs, func(s *ssa.Block) bool { return !l.Contains(s) })
}

// leaves reports whether b is a branch of l's own with one way out of it.
func leaves(l *ssa.Loop, b *ssa.Block) bool {
	return b.Kind == ssa.BlockIf && b.Loop == l && l.Contains(b.Succs[0]) != l.Contains(b.Succs[1])
}

// asCounted returns l if nothing happens between such a test and the header.
func asCounted(l *ssa.Loop) (countedLoop, bool) {
	for t := range testsOf(l) {
		counter := t.x
		if !isHeaderPhi(l, counter) {
			counter = phiFedBy(l, t.x)
		}
		if counter == nil || !isInvariant(l, t.y) || t.block != lastTest(l) {
			continue
		}
		if step := constantStep(counter); runsInto(t.cond, step) {
			return countedLoop{l, t, counter, step}, true
		}
	}
	return countedLoop{}, false
}

// endsEarly reports whether the loop has an exit besides its test.
func (c countedLoop) endsEarly() bool {
	return slices.ContainsFunc(c.Blocks, func(b *ssa.Block) bool { return b != c.block && hasExit(c.Loop, b) })
}

// exitEdge is the index of the successor by which the loop's test leaves it.
func (c countedLoop) exitEdge() int { return 1 - slices.Index(c.block.Succs, c.Latch()) }

// cannotWrap emits into b the test that the counter stops before it overflows.
func (c countedLoop) cannotWrap(b *ssa.Block) *ssa.Value {
	t := c.counter.Type
	switch safe := safeLimits(t, c.cond, c.step); {
	case safe == everything(t):
		return b.Func.Bool(true)
	case c.step > 0:
		return b.Cmp(ssa.Le, c.y, b.Func.Const(t, safe.hi))
	default:
		return b.Cmp(ssa.Ge, c.y, b.Func.Const(t, safe.lo))
	}
}

// repeats emits into b how often the back edge is taken, an unsigned number, if the counter cannot wrap and
// the loop leaves no other way.
func (c countedLoop) repeats(b *ssa.Block) *ssa.Value {
	first, end := c.counter.Args[ssa.EntryEdge], c.y
	if c.x != c.counter {
		first = b.BinaryConst(ssa.OpAdd, first, c.step)
	}
	size, direction := max(c.step, -c.step), max(-1, min(c.step, 1))
	end = b.BinaryConst(ssa.OpAdd, end, direction*(1-gapOf(c.cond)))
	var distance *ssa.Value
	if c.step > 0 {
		distance = b.Binary(ssa.OpSub, b.Binary(ssa.OpMax, end, first), first)
	} else {
		distance = b.Binary(ssa.OpSub, first, b.Binary(ssa.OpMin, end, first))
	}
	return b.BinaryConst(ssa.OpUDiv, b.BinaryConst(ssa.OpAdd, distance, size-1), size)
}

// isLinear reports whether every round adds the same amount to the integer v, with wrapping.
func isLinear(l *ssa.Loop, v *ssa.Value, depth int) bool {
	switch {
	case isInvariant(l, v):
		return true
	case depth == 0 || !v.Type.IsInteger():
		return false
	}
	switch v.Op {
	case ssa.OpPhi:
		return isHeaderPhi(l, v) && invariantStep(l, v) != nil
	case ssa.OpAdd, ssa.OpSub:
		return isLinear(l, v.Args[0], depth-1) && isLinear(l, v.Args[1], depth-1)
	case ssa.OpMul:
		return isInvariant(l, v.Args[0]) && isLinear(l, v.Args[1], depth-1) || isInvariant(l, v.Args[1]) && isLinear(l, v.Args[0], depth-1)
	case ssa.OpShl:
		return isInvariant(l, v.Args[1]) && isLinear(l, v.Args[0], depth-1)
	case ssa.OpNeg:
		return isLinear(l, v.Args[0], depth-1)
	case ssa.OpConvert:
		return v.Args[0].Type == ssa.Long && isLinear(l, v.Args[0], depth-1)
	}
	return false
}

// linearDepth bounds the expressions that isLinear looks into.
const linearDepth = 6

// invariantStep returns the invariant that each round adds to a phi of the header, or nil.
func invariantStep(l *ssa.Loop, phi *ssa.Value) *ssa.Value {
	if next := phi.Args[ssa.BackEdge]; next.Op == ssa.OpAdd {
		for i, a := range next.Args {
			if a == phi && isInvariant(l, next.Args[1-i]) {
				return next.Args[1-i]
			}
		}
	}
	return nil
}

// strideOf is the second result of progression.
func strideOf(l *ssa.Loop, b *ssa.Block, v *ssa.Value) *ssa.Value {
	_, stride := progression(l, b, v)
	return stride
}

// progression emits into b, before the loop, the value that the linear v has in the first round, and what each round adds.
func progression(l *ssa.Loop, b *ssa.Block, v *ssa.Value) (first, stride *ssa.Value) {
	switch {
	case isInvariant(l, v):
		return v, b.Func.Const(v.Type, 0)
	case v.Op == ssa.OpPhi:
		return v.Args[ssa.EntryEdge], invariantStep(l, v)
	}
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	if v.Op == ssa.OpMul && isInvariant(l, x) {
		x, y = y, x
	}
	first, stride = progression(l, b, x)
	switch v.Op {
	case ssa.OpNeg, ssa.OpConvert:
		return b.Unary(v.Op, v.Type, first), b.Unary(v.Op, v.Type, stride)
	case ssa.OpMul, ssa.OpShl:
		return b.Binary(v.Op, first, y), b.Binary(v.Op, stride, y)
	}
	otherFirst, otherStride := progression(l, b, y)
	return b.Binary(v.Op, first, otherFirst), b.Binary(v.Op, stride, otherStride)
}
