package ssa

import (
	"cmp"
	"math"
	"math/bits"

	"github.com/moka/moka/internal/compile/arith"
	"github.com/moka/moka/internal/runtime/layout"
)

// fold returns the constant that v computes from its arguments, which are all OpConst, or nil.
func (f *Func) fold(v *Value) *Value {
	x := v.Args[0]
	y := v.Args[min(1, len(v.Args)-1)]
	switch v.Op {
	case OpCmp:
		return f.Bool(v.Cond.holds(x, y))
	case OpCmp3:
		return f.Int(threeWay(outcome(x, y, v.Cond), int32(v.Aux)))
	case OpOverflows:
		return f.Bool(overflows(Op(v.Aux), x.Type, x.Aux, y.Aux))
	case OpConvert:
		return f.convert(x, v.Type)
	case OpBitcast:
		return f.Const(v.Type, x.Aux)
	case OpNarrow:
		return f.Const(Int, narrow(x.Aux, v.Kind))
	}
	switch x.Type {
	case Int, Long:
		if n, ok := foldInteger(v.Op, x.Type, x.Aux, y.Aux); ok {
			return f.Const(v.Type, n)
		}
	case Float:
		if n, ok := foldFloat(v.Op, x.Float(), y.Float()); ok {
			return f.Float(n)
		}
	case Double:
		if n, ok := foldFloat(v.Op, x.Double(), y.Double()); ok {
			return f.Double(n)
		}
	}
	return nil
}

// outcome compares two constants, in the way that c asks for.
func outcome(x, y *Value, c Cond) Cond {
	var order int
	switch {
	case x.Type.IsFloat():
		if x.IsNaN() || y.IsNaN() {
			return Unordered
		}
		order = cmp.Compare(x.widenedFloat(), y.widenedFloat())
	case c.IsUnsigned():
		order = cmp.Compare(uint64(x.Aux), uint64(y.Aux))
	default:
		order = cmp.Compare(x.Aux, y.Aux)
	}
	return Less << (order + 1) // Less, Equal or Greater
}

// threeWay is the result of OpCmp3 for an outcome.
func threeWay(outcome Cond, ifNaN int32) int32 {
	switch outcome {
	case Less:
		return -1
	case Equal:
		return 0
	case Greater:
		return 1
	}
	return ifNaN
}

func overflows(op Op, t Type, x, y int64) bool {
	r, _ := foldInteger(op, t, x, y)
	switch {
	case t == Int:
		return r != int64(int32(r))
	case op == OpAdd:
		return (x^r)&(y^r) < 0 // the sum has the sign of neither operand
	case op == OpSub:
		return (x^y)&(x^r) < 0 // the signs differ, and the difference lacks that of x
	}
	return mulHigh(x, y) != r>>63
}

// mulHigh corrects the unsigned product, which is too great by one operand times 2^64 if the other is negative.
func mulHigh(x, y int64) int64 {
	high, _ := bits.Mul64(uint64(x), uint64(y))
	return int64(high) - (x >> 63 & y) - (y >> 63 & x)
}

func narrow(x int64, k layout.Kind) int64 {
	switch k {
	case layout.Boolean:
		return int64(uint8(x))
	case layout.Byte:
		return int64(int8(x))
	case layout.Char:
		return int64(uint16(x))
	}
	return int64(int16(x))
}

// foldInteger computes in 64 bits. Func.Const cuts the result of an Int.
func foldInteger(op Op, t Type, x, y int64) (int64, bool) {
	width := t.Bits()
	ux, uy := t.Unsigned(x), t.Unsigned(y)
	count := y & int64(width-1)
	switch op {
	case OpAdd:
		return x + y, true
	case OpSub:
		return x - y, true
	case OpMul:
		return x * y, true
	case OpMulHigh:
		return mulHigh(x, y), true
	case OpUMulHigh:
		high, _ := bits.Mul64(ux, uy)
		return int64(high), true
	case OpNeg:
		return -x, true
	case OpAbs:
		return max(x, -x), true
	case OpMin:
		return min(x, y), true
	case OpMax:
		return max(x, y), true
	case OpAnd:
		return x & y, true
	case OpOr:
		return x | y, true
	case OpXor:
		return x ^ y, true
	case OpShl:
		return x << count, true
	case OpShr:
		return x >> count, true
	case OpUshr:
		return int64(ux >> count), true
	case OpRotateRight:
		return int64(ux>>count | ux<<(int64(width)-count)), true
	case OpBitCount:
		return int64(bits.OnesCount64(ux)), true
	case OpLeadingZeros:
		return int64(width - bits.Len64(ux)), true
	case OpTrailingZeros:
		return int64(min(width, bits.TrailingZeros64(ux))), true
	case OpReverseBytes:
		return int64(bits.ReverseBytes64(ux) >> (64 - width)), true
	case OpZeroExtend:
		return int64(ux), true
	}
	if y == 0 {
		return 0, false // in code that its guard has made unreachable
	}
	switch op {
	case OpDiv:
		return arith.Div(x, y), true
	case OpRem:
		return arith.Rem(x, y), true
	case OpUDiv:
		return int64(ux / uy), true
	case OpURem:
		return int64(ux % uy), true
	}
	return 0, false
}

// foldFloat declines if the result is NaN, whose bits are the processor's to choose.
func foldFloat[T arith.Float](op Op, x, y T) (r T, ok bool) {
	switch op {
	case OpAdd:
		r = x + y
	case OpSub:
		r = x - y
	case OpMul:
		r = arith.Mul(x, y)
	case OpDiv:
		r = x / y
	case OpNeg:
		r = -x
	case OpMin:
		r = arith.Min(x, y)
	case OpMax:
		r = arith.Max(x, y)
	case OpAbs:
		r = T(math.Abs(float64(x)))
	case OpSqrt:
		r = T(math.Sqrt(float64(x)))
	case OpFloor:
		r = T(math.Floor(float64(x)))
	case OpCeil:
		r = T(math.Ceil(float64(x)))
	case OpRint:
		r = T(math.RoundToEven(float64(x)))
	default:
		return 0, false
	}
	return r, !math.IsNaN(float64(r))
}

func (f *Func) convert(x *Value, to Type) *Value {
	if !x.Type.IsFloat() {
		switch to {
		case Float:
			return f.Float(float32(x.Aux))
		case Double:
			return f.Double(float64(x.Aux))
		}
		return f.Const(to, x.Aux)
	}
	switch to {
	case Int:
		return f.Int(arith.ToInt32(x.widenedFloat()))
	case Long:
		return f.Long(arith.ToInt64(x.widenedFloat()))
	case Float:
		return f.Float(float32(x.widenedFloat()))
	}
	return f.Double(x.widenedFloat())
}
