package loop

import (
	"iter"
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

// Test is a comparison, of X with Y, that holds whenever a loop takes its back edge.
type Test struct {
	Block *ssa.Block // which leaves the loop if the test fails
	Cond  ssa.Cond
	X, Y  *ssa.Value
}

// Tests yields the signed comparisons that l leaves by, the last first. Each comes twice, once with its sides swapped.
func Tests(l *ssa.Loop) iter.Seq[Test] {
	return func(yield func(Test) bool) {
		for b := l.Latch(); l.Contains(b); b = b.Idom {
			if !IsExitBranch(l, b) {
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
			if !yield(Test{b, c, x, y}) || !yield(Test{b, c.Swapped(), y, x}) {
				return
			}
		}
	}
}

// RunsInto reports whether adding step again and again makes "x c limit" fail.
func RunsInto(c ssa.Cond, step int64) bool {
	return step > 0 && (c == ssa.Lt || c == ssa.Le) || step < 0 && (c == ssa.Gt || c == ssa.Ge)
}

// SafeLimits returns the limits for which x+step cannot overflow while "x c limit" holds.
func SafeLimits(t ssa.Type, c ssa.Cond, step int64) ssa.Interval {
	r := ssa.IntervalOf(t)
	if step > 0 {
		r.Hi -= step - c.Gap()
	} else {
		r.Lo -= step + c.Gap()
	}
	return r
}

// Counted is a loop that ends in a test of a counter against an invariant limit.
type Counted struct {
	*ssa.Loop
	Test               // X is the counter or its next value, and Y the limit
	Counter *ssa.Value // a phi of the header
	Step    int64
}

// LastTest returns the block that chooses between the back edge and leaving the loop, if there is one.
func LastTest(l *ssa.Loop) *ssa.Block {
	latch := l.Latch()
	if b := latch.Preds[0]; len(latch.Values) == 0 && len(latch.Preds) == 1 && IsExitBranch(l, b) {
		return b
	}
	return nil
}

// HasExit reports whether an edge from b leaves l.
func HasExit(l *ssa.Loop, b *ssa.Block) bool {
	return slices.ContainsFunc(b.Succs, func(s *ssa.Block) bool { return !l.Contains(s) })
}

// IsExitBranch reports whether b is a branch of l's own with one way out of it.
func IsExitBranch(l *ssa.Loop, b *ssa.Block) bool {
	return b.Kind == ssa.BlockIf && b.Loop == l && l.Contains(b.Succs[0]) != l.Contains(b.Succs[1])
}

// AsCounted returns l as a counted loop. Nothing may happen between its test and the header.
func AsCounted(l *ssa.Loop) (Counted, bool) {
	for t := range Tests(l) {
		counter := t.X
		if !IsHeaderPhi(l, counter) {
			counter = PhiFedBy(l, t.X)
		}
		if counter == nil || !IsInvariant(l, t.Y) || t.Block != LastTest(l) {
			continue
		}
		if step := ConstantStep(counter); RunsInto(t.Cond, step) {
			return Counted{l, t, counter, step}, true
		}
	}
	return Counted{}, false
}

// EndsEarly reports whether the loop has an exit besides its test.
func (c Counted) EndsEarly() bool {
	return slices.ContainsFunc(c.Blocks, func(b *ssa.Block) bool { return b != c.Block && HasExit(c.Loop, b) })
}

// ExitEdge is the index of the successor by which the loop's test leaves it.
func (c Counted) ExitEdge() int { return 1 - slices.Index(c.Block.Succs, c.Latch()) }

// CannotWrap emits into b the test that the counter stops before it overflows.
func (c Counted) CannotWrap(b *ssa.Block) *ssa.Value {
	t := c.Counter.Type
	switch safe := SafeLimits(t, c.Cond, c.Step); {
	case safe == ssa.IntervalOf(t):
		return b.Func.Bool(true)
	case c.Step > 0:
		return b.Cmp(ssa.Le, c.Y, b.Func.Const(t, safe.Hi))
	default:
		return b.Cmp(ssa.Ge, c.Y, b.Func.Const(t, safe.Lo))
	}
}

// BackEdgeCount emits into b how often the back edge is taken, an unsigned number, if the counter cannot wrap and
// the loop leaves no other way.
func (c Counted) BackEdgeCount(b *ssa.Block) *ssa.Value {
	first := c.Counter.Args[ssa.EntryEdge] // the first value that is tested
	if c.X != c.Counter {
		first = b.BinaryConst(ssa.OpAdd, first, c.Step)
	}
	// The distance from there to the nearest value that fails the test, or zero if the first does.
	var distance *ssa.Value
	if beyond := 1 - c.Cond.Gap(); c.Step > 0 {
		end := b.BinaryConst(ssa.OpAdd, c.Y, beyond)
		distance = b.Binary(ssa.OpSub, b.Binary(ssa.OpMax, end, first), first)
	} else {
		end := b.BinaryConst(ssa.OpAdd, c.Y, -beyond)
		distance = b.Binary(ssa.OpSub, first, b.Binary(ssa.OpMin, end, first))
	}
	size := max(c.Step, -c.Step)
	roundedUp := b.BinaryConst(ssa.OpAdd, distance, size-1)
	return b.BinaryConst(ssa.OpUDiv, roundedUp, size)
}

// OpenExit lets other code jump past a loop with one exit, if all that is used after it is the next values of its phis.
// It returns the block to jump to, which has a phi for each of them, or nil. An access after the loop loses its proof
// if that lies within, and the caller makes a new one.
func (c Counted) OpenExit() *ssa.Block {
	if c.X == c.Counter || c.EndsEarly() {
		return nil
	}
	uses, protected := c.usesAfter()
	for _, use := range uses {
		// A phi of the outcomes of a test would hide what that shows of a reference.
		if PhiFedBy(c.Loop, *use) == nil || (*use).IsReferenceTest() {
			return nil
		}
	}
	for _, v := range protected {
		v.Proof = nil
	}
	exit := c.Block.SplitEdge(c.ExitEdge())
	for _, phi := range c.Header.Phis {
		exit.NewPhi(phi.Type, phi.Args[ssa.BackEdge])
	}
	for _, use := range uses {
		*use = exit.Phis[slices.Index(c.Header.Phis, PhiFedBy(c.Loop, *use))]
	}
	return exit
}

// usesAfter returns the places outside the loop that name a value of it, and the accesses there whose proof is one.
func (c Counted) usesAfter() (uses []**ssa.Value, protected []*ssa.Value) {
	isInside := func(v *ssa.Value) bool { return v != nil && !IsInvariant(c.Loop, v) }
	note := func(use **ssa.Value) {
		if isInside(*use) {
			uses = append(uses, use)
		}
	}
	for _, b := range c.Header.Func.Blocks {
		if c.Contains(b) || len(b.Preds) == 0 {
			continue
		}
		note(&b.Control)
		for v := range b.All {
			note(&v.State)
			for i := range v.Args {
				note(&v.Args[i])
			}
			if isInside(v.Proof) {
				protected = append(protected, v)
			}
		}
	}
	return uses, protected
}
