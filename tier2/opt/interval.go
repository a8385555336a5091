package opt

import (
	"math"
	"math/bits"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// interval holds the values that an integer may have. A null reference has the interval of zero.
type interval struct{ lo, hi int64 }

func exactly(n int64) interval { return interval{n, n} }

func everything(t ssa.Type) interval {
	if t == ssa.Int {
		return interval{math.MinInt32, math.MaxInt32}
	}
	return interval{math.MinInt64, math.MaxInt64}
}

func intervalOfKind(k layout.Kind, t ssa.Type) interval {
	switch k {
	case layout.Boolean:
		return interval{0, math.MaxUint8}
	case layout.Byte:
		return interval{math.MinInt8, math.MaxInt8}
	case layout.Char:
		return interval{0, math.MaxUint16}
	case layout.Short:
		return interval{math.MinInt16, math.MaxInt16}
	}
	return everything(t)
}

func (a interval) union(b interval) interval     { return interval{min(a.lo, b.lo), max(a.hi, b.hi)} }
func (a interval) intersect(b interval) interval { return interval{max(a.lo, b.lo), min(a.hi, b.hi)} }
func (a interval) within(b interval) bool        { return b.lo <= a.lo && a.hi <= b.hi }
func (a interval) isOneValue() bool              { return a.lo == a.hi }

// saturatedSum is x+y, or the nearest int64.
func saturatedSum(x, y int64) int64 {
	switch sum := x + y; {
	case (x^sum)&(y^sum) >= 0:
		return sum
	case x < 0:
		return math.MinInt64
	}
	return math.MaxInt64
}

// exactResult returns the interval of x op y, for OpAdd, OpSub and OpMul, if that never overflows t.
func exactResult(op ssa.Op, t ssa.Type, x, y interval) (r interval, ok bool) {
	switch {
	case op == ssa.OpAdd:
		r = interval{saturatedSum(x.lo, y.lo), saturatedSum(x.hi, y.hi)}
	case op == ssa.OpSub && y.lo != math.MinInt64:
		r = interval{saturatedSum(x.lo, -y.hi), saturatedSum(x.hi, -y.lo)}
	case op == ssa.OpMul && x.magnitudeBits()+y.magnitudeBits() < 63:
		a, b, c, d := x.lo*y.lo, x.lo*y.hi, x.hi*y.lo, x.hi*y.hi
		r = interval{min(a, b, c, d), max(a, b, c, d)}
	default:
		return r, false
	}
	return r, r.within(everything(t)) && r.lo != math.MinInt64 && r.hi != math.MaxInt64
}

// magnitudeBits is the least n such that a lies from -2^n to 2^n-1.
func (a interval) magnitudeBits() int {
	return bits.Len64(uint64(a.lo^a.lo>>63) | uint64(a.hi^a.hi>>63))
}

// evaluate returns the interval of the integer v from those of its arguments.
func (k *knowledge) evaluate(v *ssa.Value) interval {
	all := everything(v.Type)
	switch {
	case v.IsBool():
		return interval{0, 1}
	case v.Op.IsLoad(), v.Op == ssa.OpNarrow:
		return intervalOfKind(v.Kind, v.Type)
	}
	switch v.Op {
	case ssa.OpLength:
		return interval{0, layout.MaxArrayLength}
	case ssa.OpCmp3:
		return interval{-1, 1}
	case ssa.OpBitCount, ssa.OpLeadingZeros, ssa.OpTrailingZeros:
		return interval{0, int64(v.Args[0].Type.Bits())}
	case ssa.OpSelect:
		return k.interval(v.Args[1]).union(k.interval(v.Args[2]))
	case ssa.OpZeroExtend:
		if x := k.interval(v.Args[0]); x.lo >= 0 {
			return x
		}
		return interval{0, math.MaxUint32}
	case ssa.OpConvert:
		if x := k.interval(v.Args[0]); v.Args[0].Type.IsInteger() && x.within(all) {
			return x
		}
	case ssa.OpNeg:
		if x := k.interval(v.Args[0]); x.lo > all.lo {
			return interval{-x.hi, -x.lo}
		}
	case ssa.OpAbs:
		if x := k.interval(v.Args[0]); x.lo > all.lo {
			return interval{0, max(x.hi, -x.lo)}
		}
	default:
		if len(v.Args) == 2 && (v.Op.IsPure() || v.Op.IsPinned()) {
			return evaluateBinary(v.Op, v.Type, k.interval(v.Args[0]), k.interval(v.Args[1]))
		}
	}
	return all
}

func evaluateBinary(op ssa.Op, t ssa.Type, x, y interval) interval {
	count, fixedCount := y.lo&int64(t.Bits()-1), y.isOneValue()
	switch op {
	case ssa.OpShl:
		if !fixedCount || count > 61 {
			break
		}
		op, y = ssa.OpMul, exactly(1<<count)
		fallthrough
	case ssa.OpAdd, ssa.OpSub, ssa.OpMul:
		if r, ok := exactResult(op, t, x, y); ok {
			return r
		}
	case ssa.OpMin:
		return interval{min(x.lo, y.lo), min(x.hi, y.hi)}
	case ssa.OpMax:
		return interval{max(x.lo, y.lo), max(x.hi, y.hi)}
	case ssa.OpAnd:
		switch {
		case x.lo >= 0 && y.lo >= 0:
			return interval{0, min(x.hi, y.hi)}
		case x.lo >= 0:
			return interval{0, x.hi}
		case y.lo >= 0:
			return interval{0, y.hi}
		}
	case ssa.OpOr, ssa.OpXor:
		top := int64(uint64(1)<<x.union(y).magnitudeBits() - 1)
		if x.lo >= 0 && y.lo >= 0 {
			return interval{0, top}
		}
		return interval{^top, top}
	case ssa.OpShr, ssa.OpUshr:
		switch signed := op == ssa.OpShr || x.lo >= 0; {
		case signed && fixedCount:
			return interval{x.lo >> count, x.hi >> count}
		case signed:
			return x.union(exactly(0))
		case fixedCount && count > 0:
			return interval{0, int64(t.Unsigned(-1) >> count)}
		}
	case ssa.OpDiv, ssa.OpUDiv:
		if y.lo > 0 && (op == ssa.OpDiv || x.lo >= 0) {
			return interval{min(x.lo/y.lo, x.lo/y.hi), max(x.hi/y.lo, x.hi/y.hi)}
		}
	case ssa.OpRem, ssa.OpURem:
		switch {
		case y.lo < 0 || y.hi == 0:
		case x.lo >= 0 || op == ssa.OpURem:
			return interval{0, y.hi - 1}
		default:
			return interval{1 - y.hi, y.hi - 1}
		}
	}
	return everything(t)
}
