package vector

import (
	"math"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// The interval of an expr follows from its operands alone, never from the tests above it. A lane computes every expr,
// even if its iteration would have taken another path, and the interval must hold there too.

// intervalOfValue is what a look at v and the few values before it tells of it.
func intervalOfValue(v *ssa.Value) ssa.Interval {
	const depth = 4
	return intervalWithin(v, depth)
}

func intervalWithin(v *ssa.Value, depth int) ssa.Interval {
	ofArgument := func(a *ssa.Value) ssa.Interval { return intervalWithin(a, depth-1) }
	switch {
	case !v.Type.IsInteger():
		return ssa.IntervalOf(ssa.Long)
	case v.Op == ssa.OpConst:
		return ssa.Exactly(v.Aux)
	case depth == 0:
		return ssa.IntervalOf(v.Type)
	case v.Op == ssa.OpPhi && !v.Block.IsHeader():
		r := ofArgument(v.Args[0])
		for _, a := range v.Args[1:] {
			r = r.Union(ofArgument(a))
		}
		return r
	case v.Op.IsLoad():
		return ssa.IntervalOfKind(v.Kind, v.Type)
	case !v.Op.IsPure() && !v.Op.IsPinned():
		return ssa.IntervalOf(v.Type)
	}
	return intervalOfOperation(v.Op, v.Type, v.Kind, v.Args, ofArgument)
}

// intervalOfOperation bounds a result by the intervals of its arguments, which are values or exprs.
func intervalOfOperation[T any](op ssa.Op, t ssa.Type, k layout.Kind, args []T, of func(T) ssa.Interval) ssa.Interval {
	if !t.IsInteger() {
		return ssa.IntervalOf(ssa.Long)
	}
	all := ssa.IntervalOf(t)
	switch op {
	case ssa.OpCmp:
		return ssa.Between(0, 1)
	case ssa.OpLoadElem, ssa.OpNarrow:
		return ssa.IntervalOfKind(k, t)
	case ssa.OpLength:
		return ssa.Between(0, layout.MaxArrayLength)
	case ssa.OpBitCount:
		return ssa.Between(0, 64)
	case ssa.OpSelect:
		return of(args[1]).Union(of(args[2]))
	case ssa.OpZeroExtend:
		if x := of(args[0]); x.Lo >= 0 {
			return x
		}
		return ssa.Between(0, math.MaxUint32)
	case ssa.OpConvert:
		if x := of(args[0]); x.Within(all) {
			return x
		}
	case ssa.OpNeg:
		if x := of(args[0]); x.Lo > all.Lo {
			return ssa.Between(-x.Hi, -x.Lo)
		}
	case ssa.OpAbs:
		if x := of(args[0]); x.Lo > all.Lo {
			return ssa.Between(0, max(x.Hi, -x.Lo))
		}
	default:
		if len(args) == 2 {
			return ssa.BinaryInterval(op, t, of(args[0]), of(args[1]))
		}
	}
	return all
}
