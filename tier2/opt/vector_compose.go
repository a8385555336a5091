package opt

import (
	"math"
	"math/bits"

	"github.com/moka/moka/tier2/ssa"
)

// compose builds, out of others, an operation on integer lanes that has no instruction.
func (w *vectorWriter) compose(op ssa.Op, x, y *ssa.Value) *ssa.Value {
	t := typeOfLanes(x)
	switch {
	case op == ssa.OpNeg:
		return w.lanewise(ssa.OpSub, w.constant(t, 0), x)
	case t != ssa.Long:
	case op == ssa.OpMin:
		return w.blend(w.compare(ssa.Gt, x, y), y, x)
	case op == ssa.OpMax:
		return w.blend(w.compare(ssa.Gt, x, y), x, y)
	case op == ssa.OpAbs:
		return w.lanewise(ssa.OpMax, x, w.lanewise(ssa.OpNeg, x))
	case op == ssa.OpShr: // shift the sign like any bit, and then spread it
		sign := w.lanewise(ssa.OpUshr, w.constant(t, math.MinInt64), y)
		return w.lanewise(ssa.OpSub, w.lanewise(ssa.OpXor, w.lanewise(ssa.OpUshr, x, y), sign), sign)
	case op == ssa.OpMul && w.wide:
		half := w.f.Int(32)
		cross := w.lanewise(ssa.OpAdd, w.product(ssa.Unsigned, w.lanewise(ssa.OpUshr, x, half), y), w.product(ssa.Unsigned, x, w.lanewise(ssa.OpUshr, y, half)))
		return w.lanewise(ssa.OpAdd, w.product(ssa.Unsigned, x, y), w.lanewise(ssa.OpShl, cross, half))
	}
	return w.fail(t)
}

func (w *vectorWriter) product(sign ssa.Cond, x, y *ssa.Value) *ssa.Value {
	v := w.add(ssa.OpLaneProduct, ssa.Vector, x.Shape, x, y)
	v.Cond = sign
	return v
}

// divide is OpDiv or OpRem of ints. A double holds their quotient closely enough to be cut to the right int.
func (w *vectorWriter) divide(v *ssa.Value) *ssa.Value {
	x, y := w.lanes(v.Args[0]), w.lanes(v.Args[1])
	var quotient *ssa.Value
	if n, ok := v.ConstOperand(v.Op); ok && n > 1 && n&(n-1) == 0 {
		log := int32(bits.TrailingZeros64(uint64(n)))
		rounding := w.lanewise(ssa.OpUshr, w.lanewise(ssa.OpShr, x, w.f.Int(31)), w.f.Int(32-log))
		quotient = w.lanewise(ssa.OpShr, w.lanewise(ssa.OpAdd, x, rounding), w.f.Int(log))
	} else {
		w.failed = w.failed || !w.wide
		quotient = w.add(ssa.OpLaneConvert, ssa.Vector, x.Shape, w.lanewise(ssa.OpDiv, w.convert(x, ssa.Double), w.convert(y, ssa.Double)))
	}
	if v.Op == ssa.OpDiv {
		return quotient
	}
	return w.lanewise(ssa.OpSub, x, w.lanewise(ssa.OpMul, quotient, y))
}
