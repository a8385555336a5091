package build

import (
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// apply emits an operation on all the arguments, with the method's result type.
func (x *expansion) apply(op ssa.Op) (*ssa.Value, bool) {
	return x.block.Emit(x.f.NewValue(op, ssa.TypeOf(x.callee.Result()), x.args...)), true
}

func (x *expansion) math() (*ssa.Value, bool) {
	switch x.callee.Name {
	case "abs":
		return x.apply(ssa.OpAbs)
	case "min":
		return x.apply(ssa.OpMin)
	case "max":
		return x.apply(ssa.OpMax)
	case "sqrt":
		return x.apply(ssa.OpSqrt)
	case "floor":
		return x.apply(ssa.OpFloor)
	case "ceil":
		return x.apply(ssa.OpCeil)
	case "rint":
		return x.apply(ssa.OpRint)
	case "fma":
		if target := x.task.Target; target.Arch == jit.ARM64 || target.AVX >= 2 {
			return x.apply(ssa.OpFMA)
		}
	case "round":
		return x.round()
	case "exp":
		return x.exp()
	case "log":
		return x.logarithm()
	case "pow":
		return x.pow()
	case "multiplyHigh":
		return x.apply(ssa.OpMulHigh)
	case "unsignedMultiplyHigh":
		return x.apply(ssa.OpUMulHigh)
	case "addExact":
		return x.exact(ssa.OpAdd)
	case "subtractExact":
		return x.exact(ssa.OpSub)
	case "multiplyExact":
		return x.exact(ssa.OpMul)
	}
	return nil, false
}

// round goes up from the floor if that is half away or more. The cast takes care of NaN and of what is out of range.
func (x *expansion) round() (*ssa.Value, bool) {
	b, v, t := x.block, x.args[0], ssa.TypeOf(x.callee.Result())
	floor := b.Unary(ssa.OpFloor, v.Type, v)
	up := b.Cmp(ssa.Ge, b.Binary(ssa.OpSub, v, floor), b.Unary(ssa.OpConvert, v.Type, x.f.Double(0.5)))
	return b.Binary(ssa.OpAdd, b.Unary(ssa.OpConvert, t, floor), b.Unary(ssa.OpConvert, t, up)), true
}

func (x *expansion) exact(op ssa.Op) (*ssa.Value, bool) {
	if x.args[0].Type != x.args[1].Type {
		return nil, false
	}
	overflows := x.f.NewValue(ssa.OpOverflows, ssa.Int, x.args...)
	overflows.Aux = int64(op)
	x.require(x.block.Not(x.block.Emit(overflows)))
	return x.apply(op)
}

func (x *expansion) integer() (*ssa.Value, bool) {
	switch x.callee.Name {
	case "valueOf":
		return x.box()
	case "reverseBytes":
		if kind := x.callee.Result(); kind.Size() == 2 {
			swapped := x.block.Unary(ssa.OpReverseBytes, ssa.Int, x.args[0])
			return x.block.Narrow(kind, x.block.BinaryConst(ssa.OpShr, swapped, 16)), true
		}
		return x.apply(ssa.OpReverseBytes)
	case "bitCount":
		return x.apply(ssa.OpBitCount)
	case "numberOfLeadingZeros":
		return x.apply(ssa.OpLeadingZeros)
	case "numberOfTrailingZeros":
		return x.apply(ssa.OpTrailingZeros)
	case "rotateRight":
		return x.apply(ssa.OpRotateRight)
	case "rotateLeft":
		return x.block.Binary(ssa.OpRotateRight, x.args[0], x.block.Unary(ssa.OpNeg, ssa.Int, x.args[1])), true
	case "divideUnsigned":
		x.require(x.isNonZero(x.args[1]))
		return x.divide(ssa.OpUDiv, x.args[0], x.args[1]), true
	case "remainderUnsigned":
		x.require(x.isNonZero(x.args[1]))
		return x.divide(ssa.OpURem, x.args[0], x.args[1]), true
	case "compare", "compareUnsigned":
		// Short and Character return the difference instead.
		if kind := layout.KindOf(x.callee.Descriptor[1:]); kind.Widened() != kind {
			break
		}
		if x.callee.Name == "compare" {
			return x.compare(ssa.Lt, x.args[0], x.args[1], 0), true
		}
		return x.compare(ssa.Below, x.args[0], x.args[1], 0), true
	}
	return nil, false
}

// box keeps valueOf as one value, which can go whether or not its result would have come from the cache.
func (x *expansion) box() (*ssa.Value, bool) {
	if x.args[0].Type == ssa.Ref {
		return nil, false
	}
	c := x.callee.Class
	cache := x.staticConstant(c.Name+"$"+c.Name[len("java/lang/"):]+"Cache", "cache")
	if cache == nil || !x.view.IsInitialized(c) {
		return nil, false
	}
	state, field := x.stateBefore(), x.field(c.Field("value"))
	v := x.block.Add(ssa.OpBox, ssa.Ref, x.args[0], cache)
	v.Class, v.Field, v.State = c, field, state
	if field.Kind != layout.Char {
		v.Aux = -128
	}
	return x.allocated(v, c), true
}

func (x *expansion) floatBits() (*ssa.Value, bool) {
	switch x.callee.Name {
	case "floatToRawIntBits", "intBitsToFloat", "doubleToRawLongBits", "longBitsToDouble":
		return x.apply(ssa.OpBitcast)
	}
	return nil, false
}
