// Package loop holds what the loop passes of package opt and the vectoriser share: it finds induction variables and
// counted loops, builds the frame state at a loop's entry, and unrolls.
//
// All of it relies on the shape that ssa.Func.Clean gives a loop: one preheader, one latch and adjacent blocks.
// After rotation, "for (i = 0; i < n; i++) a[2*i] = 0" is this counted loop:
//
//	preheader:  goto header
//	header:     i = Phi 0 next        the counter, a basic induction variable whose step is 1
//	            Poll                  its frame state is that at the start of an iteration
//	            a[i << 1] = 0         a linear value, or derived induction variable, whose stride is 2
//	            next = i + 1
//	            if next < n           the last test, of the counter against an invariant limit
//	latch:      goto header           the back edge
package loop

import (
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

// IsInvariant reports whether v is computed outside l.
func IsInvariant(l *ssa.Loop, v *ssa.Value) bool { return !l.Contains(v.Block) }

// AreInvariant reports whether all the values are computed outside l.
func AreInvariant(l *ssa.Loop, values []*ssa.Value) bool {
	return !slices.ContainsFunc(values, func(v *ssa.Value) bool { return !IsInvariant(l, v) })
}

// IsHeaderPhi reports whether v is a phi of l's header.
func IsHeaderPhi(l *ssa.Loop, v *ssa.Value) bool { return v.Op == ssa.OpPhi && v.Block == l.Header }

// ConstantStep returns what each iteration adds to a phi of a header, or zero if that is not one small constant.
func ConstantStep(phi *ssa.Value) int64 {
	if phi.Op != ssa.OpPhi || !phi.Type.IsInteger() {
		return 0
	}
	const limit = 1 << 24
	next := phi.Args[ssa.BackEdge].Resolved()
	step, ok := next.ConstOperand(ssa.OpAdd)
	if ok && next.Args[0].Resolved() == phi && -limit < step && step < limit {
		return step
	}
	return 0
}

// PhiFedBy returns the phi of l's header that takes v along the back edge, or nil.
func PhiFedBy(l *ssa.Loop, v *ssa.Value) *ssa.Value {
	for _, phi := range l.Header.Phis {
		if phi.Op == ssa.OpPhi && phi.Args[ssa.BackEdge].Resolved() == v {
			return phi
		}
	}
	return nil
}

// IsLinear reports whether every iteration adds the same amount to the integer v, with wrapping.
// It looks at most depth operations deep.
func IsLinear(l *ssa.Loop, v *ssa.Value, depth int) bool {
	switch {
	case IsInvariant(l, v):
		return true
	case depth == 0 || !v.Type.IsInteger():
		return false
	}
	linear := func(arg int) bool { return IsLinear(l, v.Args[arg], depth-1) }
	invariant := func(arg int) bool { return IsInvariant(l, v.Args[arg]) }
	switch v.Op {
	case ssa.OpPhi:
		return IsHeaderPhi(l, v) && InvariantStep(l, v) != nil
	case ssa.OpAdd, ssa.OpSub:
		return linear(0) && linear(1)
	case ssa.OpMul:
		return invariant(0) && linear(1) || invariant(1) && linear(0)
	case ssa.OpShl:
		return invariant(1) && linear(0)
	case ssa.OpNeg:
		return linear(0)
	case ssa.OpConvert: // cutting a long keeps it linear, but widening an int that wraps does not
		return v.Args[0].Type == ssa.Long && linear(0)
	}
	return false
}

// LinearDepth is the usual bound on the expressions that IsLinear looks into.
const LinearDepth = 6

// InvariantStep returns the invariant that each iteration adds to a phi of the header, or nil.
func InvariantStep(l *ssa.Loop, phi *ssa.Value) *ssa.Value {
	if next := phi.Args[ssa.BackEdge]; next.Op == ssa.OpAdd {
		for i, a := range next.Args {
			if a == phi && IsInvariant(l, next.Args[1-i]) {
				return next.Args[1-i]
			}
		}
	}
	return nil
}

// StrideOf is the second result of Progression.
func StrideOf(l *ssa.Loop, b *ssa.Block, v *ssa.Value) *ssa.Value {
	_, stride := Progression(l, b, v)
	return stride
}

// Progression emits into b, before the loop, the value that the linear v has in the first iteration,
// and what each iteration adds.
func Progression(l *ssa.Loop, b *ssa.Block, v *ssa.Value) (first, stride *ssa.Value) {
	switch {
	case IsInvariant(l, v):
		return v, b.Func.Const(v.Type, 0)
	case v.Op == ssa.OpPhi:
		return v.Args[ssa.EntryEdge], InvariantStep(l, v)
	}
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	if v.Op == ssa.OpMul && IsInvariant(l, x) {
		x, y = y, x
	}
	first, stride = Progression(l, b, x)
	switch v.Op {
	case ssa.OpNeg, ssa.OpConvert:
		return b.Unary(v.Op, v.Type, first), b.Unary(v.Op, v.Type, stride)
	case ssa.OpMul, ssa.OpShl:
		return b.Binary(v.Op, first, y), b.Binary(v.Op, stride, y)
	}
	otherFirst, otherStride := Progression(l, b, y)
	return b.Binary(v.Op, first, otherFirst), b.Binary(v.Op, stride, otherStride)
}
