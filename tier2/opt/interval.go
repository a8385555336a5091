package opt

import (
	"math"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// evaluate returns the interval of the integer v from those of its arguments.
func (k *knowledge) evaluate(v *ssa.Value) ssa.Interval {
	all := ssa.IntervalOf(v.Type)
	switch {
	case v.IsBool():
		return ssa.Between(0, 1)
	case v.Op.IsLoad(), v.Op == ssa.OpNarrow:
		return ssa.IntervalOfKind(v.Kind, v.Type)
	}
	switch v.Op {
	case ssa.OpLength:
		return ssa.Between(0, layout.MaxArrayLength)
	case ssa.OpCmp3:
		return ssa.Between(-1, 1)
	case ssa.OpBitCount, ssa.OpLeadingZeros, ssa.OpTrailingZeros:
		return ssa.Between(0, int64(v.Args[0].Type.Bits()))
	case ssa.OpSelect:
		return k.interval(v.Args[1]).Union(k.interval(v.Args[2]))
	case ssa.OpZeroExtend:
		if x := k.interval(v.Args[0]); x.Lo >= 0 {
			return x
		}
		return ssa.Between(0, math.MaxUint32)
	case ssa.OpConvert:
		if x := k.interval(v.Args[0]); v.Args[0].Type.IsInteger() && x.Within(all) {
			return x
		}
	case ssa.OpNeg:
		if x := k.interval(v.Args[0]); x.Lo > all.Lo {
			return ssa.Between(-x.Hi, -x.Lo)
		}
	case ssa.OpAbs:
		if x := k.interval(v.Args[0]); x.Lo > all.Lo {
			return ssa.Between(0, max(x.Hi, -x.Lo))
		}
	default:
		if len(v.Args) == 2 && (v.Op.IsPure() || v.Op.IsPinned()) {
			return ssa.BinaryInterval(v.Op, v.Type, k.interval(v.Args[0]), k.interval(v.Args[1]))
		}
	}
	return all
}
