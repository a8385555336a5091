package opt

import (
	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// Loop predication for long offsets, such as those into a memory segment. No wider type can hold the last offset, so
// the stride must be a small constant.

// alignmentPredicates takes a comparison with an invariant. If it tests the low bits of an offset, and the stride
// leaves those as they are, only the first offset needs testing. Otherwise it returns nil.
func alignmentPredicates(c loop.Counted, test *ssa.Value) predicates {
	mask, ok := test.Args[0].ConstOperand(ssa.OpAnd)
	if !ok || mask&(mask+1) != 0 {
		return nil
	}
	offset := test.Args[0].Args[0]
	if stride, ok := offsetStride(c, offset, loop.LinearDepth); !ok || stride == 0 || stride&mask != 0 {
		return nil
	}
	return func(*ssa.Value) []*ssa.Value {
		b := c.Preheader()
		lowBits := b.BinaryConst(ssa.OpAnd, firstOffset(c, offset), mask)
		return []*ssa.Value{b.Cmp(test.Cond, lowBits, test.Args[1])}
	}
}

// offsetPredicates takes a comparison with an invariant, and returns nil unless it is the bounds check of an offset.
// The distance from the first offset to the last is too small to wrap past all the negative numbers.
func offsetPredicates(c loop.Counted, test *ssa.Value) predicates {
	offset, limit := test.Args[0], test.Args[1]
	stride, ok := offsetStride(c, offset, loop.LinearDepth)
	if !ok || stride == 0 || test.Cond != ssa.Below {
		return nil
	}
	return func(backEdges *ssa.Value) []*ssa.Value {
		b := c.Preheader()
		first := firstOffset(c, offset)
		last := b.Binary(ssa.OpAdd, first, b.BinaryConst(ssa.OpMul, backEdges, stride))
		return []*ssa.Value{
			firstStepCannotWrap(c, b),
			b.Cmp(ssa.Ge, limit, b.Func.Long(0)),
			b.Cmp(ssa.Below, first, limit),
			b.Cmp(ssa.Below, last, limit),
		}
	}
}

// firstStepCannotWrap emits into b the test that the counter's first step, which no test may come before, is safe.
func firstStepCannotWrap(c loop.Counted, b *ssa.Block) *ssa.Value {
	first, all := c.Counter.Args[ssa.EntryEdge], ssa.IntervalOf(c.Counter.Type)
	if c.Step > 0 {
		return b.Cmp(ssa.Le, first, b.Func.Const(first.Type, all.Hi-c.Step))
	}
	return b.Cmp(ssa.Ge, first, b.Func.Const(first.Type, all.Lo-c.Step))
}

// maxOffsetStride keeps the product of a stride and a count of back edges far from overflow.
const maxOffsetStride = 1 << 24

// offsetStride returns the small constant that each iteration adds to a long.
// That may be made from the loop's own counter as an int, since the counter does not wrap.
func offsetStride(c loop.Counted, v *ssa.Value, depth int) (stride int64, ok bool) {
	switch {
	case v.Type != ssa.Long || depth == 0:
		return 0, false
	case loop.IsInvariant(c.Loop, v):
		return 0, true
	case loop.IsHeaderPhi(c.Loop, v):
		step := loop.ConstantStep(v)
		return step, step != 0
	}
	switch v.Op {
	case ssa.OpConvert:
		return c.Step, v.Args[0] == c.Counter
	case ssa.OpZeroExtend:
		first := c.Counter.Args[ssa.EntryEdge]
		neverNegative := c.Step > 0 && first.Op == ssa.OpConst && first.Aux >= 0
		return c.Step, v.Args[0] == c.Counter && neverNegative
	case ssa.OpAdd:
		x, xOK := offsetStride(c, v.Args[0], depth-1)
		y, yOK := offsetStride(c, v.Args[1], depth-1)
		stride, ok = x+y, xOK && yOK
	case ssa.OpMul, ssa.OpShl:
		x, xOK := offsetStride(c, v.Args[0], depth-1)
		factor := smallFactor(v)
		stride, ok = x*factor, xOK && factor != 0
	}
	return stride, ok && -maxOffsetStride < stride && stride < maxOffsetStride
}

// smallFactor returns the small positive constant that an OpMul or an OpShl multiplies by, or zero.
func smallFactor(v *ssa.Value) int64 {
	const maxShift = 15
	if n, ok := v.ConstOperand(ssa.OpMul); ok && 0 < n && n < maxOffsetStride {
		return n
	}
	if n, ok := v.ConstOperand(ssa.OpShl); ok && 0 <= n && n <= maxShift {
		return 1 << n
	}
	return 0
}

// firstOffset emits into the preheader what a value that has an offsetStride is in the first iteration.
func firstOffset(c loop.Counted, v *ssa.Value) *ssa.Value {
	switch b := c.Preheader(); {
	case loop.IsInvariant(c.Loop, v):
		return v
	case v.Op == ssa.OpPhi:
		return v.Args[ssa.EntryEdge]
	case len(v.Args) == 1:
		return b.Unary(v.Op, v.Type, firstOffset(c, v.Args[0]))
	default:
		return b.Binary(v.Op, firstOffset(c, v.Args[0]), firstOffset(c, v.Args[1]))
	}
}
