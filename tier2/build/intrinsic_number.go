package build

import (
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// The intrinsics of Math and of the box classes. Most are one operation. Those for exp, log and pow are in
// intrinsic_elementary.go.

// apply emits an operation on all the arguments, with the method's result type.
func (x *expansion) apply(op ssa.Op) (*ssa.Value, bool) {
	return x.block.Emit(x.f.NewValue(op, ssa.TypeOf(x.callee.Result()), x.args...)), true
}

func (x *expansion) math() (*ssa.Value, bool) {
	switch x.symbol {
	case binding.MathAbs:
		return x.apply(ssa.OpAbs)
	case binding.MathMin:
		return x.apply(ssa.OpMin)
	case binding.MathMax:
		return x.apply(ssa.OpMax)
	case binding.MathSqrt:
		return x.apply(ssa.OpSqrt)
	case binding.MathFloor:
		return x.apply(ssa.OpFloor)
	case binding.MathCeil:
		return x.apply(ssa.OpCeil)
	case binding.MathRint:
		return x.apply(ssa.OpRint)
	case binding.MathFMA:
		if target := x.task.Target; target.Arch == jit.ARM64 || target.AVX >= 2 {
			return x.apply(ssa.OpFMA)
		}
	case binding.MathRound:
		return x.round()
	case binding.MathExp:
		return x.exp()
	case binding.MathLog:
		return x.logarithm()
	case binding.MathPow:
		return x.pow()
	case binding.MathMultiplyHigh:
		return x.apply(ssa.OpMulHigh)
	case binding.MathUnsignedMultiplyHigh:
		return x.apply(ssa.OpUMulHigh)
	case binding.MathAddExact:
		return x.exact(ssa.OpAdd)
	case binding.MathSubtractExact:
		return x.exact(ssa.OpSub)
	case binding.MathMultiplyExact:
		return x.exact(ssa.OpMul)
	}
	return nil, false
}

// round goes up from the floor if that is half away or more. The cast takes care of NaN and of what is out of range.
func (x *expansion) round() (*ssa.Value, bool) {
	b, v, t := x.block, x.args[0], ssa.TypeOf(x.callee.Result())
	floor := b.Unary(ssa.OpFloor, v.Type, v)
	fraction := b.Binary(ssa.OpSub, v, floor)
	half := b.Unary(ssa.OpConvert, v.Type, x.f.Double(0.5))
	up := b.Cmp(ssa.Ge, fraction, half)
	return b.Binary(ssa.OpAdd, b.Unary(ssa.OpConvert, t, floor), b.Unary(ssa.OpConvert, t, up)), true
}

// exact expands addExact and its kin, with the precondition that op does not overflow.
func (x *expansion) exact(op ssa.Op) (*ssa.Value, bool) {
	overflows := x.f.NewValue(ssa.OpOverflows, ssa.Int, x.args...)
	overflows.Aux = int64(op)
	x.require(x.block.Not(x.block.Emit(overflows)))
	return x.apply(op)
}

func (x *expansion) primitive() (*ssa.Value, bool) {
	switch x.symbol {
	case binding.IntegerValueOf, binding.LongValueOf, binding.ShortValueOf, binding.CharacterValueOf:
		return x.box()
	case binding.ShortReverseBytes:
		swapped := x.block.Unary(ssa.OpReverseBytes, ssa.Int, x.args[0])
		return x.block.Narrow(x.callee.Result(), x.block.BinaryConst(ssa.OpShr, swapped, 16)), true
	case binding.IntegerReverseBytes:
		return x.apply(ssa.OpReverseBytes)
	case binding.BitCast:
		return x.apply(ssa.OpBitcast)
	case binding.IntegerBitCount:
		return x.apply(ssa.OpBitCount)
	case binding.IntegerLeadingZeros:
		return x.apply(ssa.OpLeadingZeros)
	case binding.IntegerTrailingZeros:
		return x.apply(ssa.OpTrailingZeros)
	case binding.IntegerRotateRight:
		return x.apply(ssa.OpRotateRight)
	case binding.IntegerRotateLeft:
		distance := x.block.Unary(ssa.OpNeg, ssa.Int, x.args[1])
		return x.block.Binary(ssa.OpRotateRight, x.args[0], distance), true
	case binding.IntegerDivideUnsigned:
		x.require(x.isNonZero(x.args[1]))
		return x.divide(ssa.OpUDiv, x.args[0], x.args[1]), true
	case binding.IntegerRemainderUnsigned:
		x.require(x.isNonZero(x.args[1]))
		return x.divide(ssa.OpURem, x.args[0], x.args[1]), true
	case binding.IntegerCompare:
		return x.compare(ssa.Lt, x.args[0], x.args[1], 0), true
	case binding.IntegerCompareUnsigned:
		return x.compare(ssa.Below, x.args[0], x.args[1], 0), true
	}
	return nil, false
}

// box makes valueOf one operation, so that an unused box can be eliminated whether or not it comes from the cache.
func (x *expansion) box() (*ssa.Value, bool) {
	c := x.callee.Class
	cache := x.staticConstant(binding.CacheOf(c.Name), binding.BoxCache)
	if cache == nil || !x.view.IsInitialized(c) {
		return nil, false
	}
	state := x.stateBefore()
	field := x.field(c.KnownField(binding.BoxValue))
	v := x.block.Add(ssa.OpBox, ssa.Ref, x.args[0], cache)
	v.Class, v.Field, v.State = c, field, state
	if field.Kind != layout.Char {
		v.Aux = -128 // the least cached value
	}
	return x.allocated(v, c), true
}
