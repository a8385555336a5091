package ssa

import (
	"math"
	"math/bits"

	"github.com/moka/moka/internal/runtime/layout"
)

// Emit appends v, which is in no block, unless something simpler equals it. It returns the value to use.
func (b *Block) Emit(v *Value) *Value {
	if simpler := b.Simplify(v); simpler != nil {
		return simpler
	}
	return b.Append(v)
}

// Unary emits an operation with one argument and a result of type t.
func (b *Block) Unary(op Op, t Type, x *Value) *Value { return b.Emit(b.Func.NewValue(op, t, x)) }

// Binary emits an operation whose result has the type of x.
func (b *Block) Binary(op Op, x, y *Value) *Value { return b.Emit(b.Func.NewValue(op, x.Type, x, y)) }

// BinaryConst emits x op n, for an integer x.
func (b *Block) BinaryConst(op Op, x *Value, n int64) *Value {
	if op.isShift() {
		return b.Binary(op, x, b.Func.Const(Int, n))
	}
	return b.Binary(op, x, b.Func.Const(x.Type, n))
}

// Narrow emits x cut to k. A kind that fills its type leaves x as it is.
func (b *Block) Narrow(k layout.Kind, x *Value) *Value {
	if k.Widened() == k {
		return x
	}
	if k == layout.Boolean {
		return b.BinaryConst(OpAnd, x, math.MaxUint8)
	}
	v := b.Func.NewValue(OpNarrow, Int, x)
	v.Kind = k
	return b.Emit(v)
}

// Select emits the choice of x if cond is not zero, and else of y.
func (b *Block) Select(cond, x, y *Value) *Value {
	v := b.Func.NewValue(OpSelect, x.Type, cond, x, y)
	v.DeriveSelectFacts()
	return b.Emit(v)
}

// DeriveSelectFacts gives a select of references only the facts of its present arms. One that moves up needs this,
// since its arms may have been replaced by values that have the old facts only below some test.
func (v *Value) DeriveSelectFacts() {
	if v.Op == OpSelect && v.Type == Ref {
		v.ResolveArgs()
		v.Facts = MergedFacts(v.Args[1:])
	}
}

func (op Op) isShift() bool { return OpShl <= op && op <= OpRotateRight }

// Simplify returns a value that equals v and is simpler, or nil. It appends to b what that value needs,
// and may put v's arguments in their usual order: a constant comes second.
func (b *Block) Simplify(v *Value) *Value {
	if !v.Op.has(pure | pinned) {
		if v.Op.IsLoad() && v.Type != Vector {
			return b.Func.foldLoad(v)
		}
		return nil
	}
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	if x.Op == OpConst {
		if y.Op == OpConst && len(v.Args) <= 2 {
			if c := b.Func.fold(v); c != nil {
				return c
			}
		} else if v.Op.Commutes() {
			v.Args[0], v.Args[1] = y, x
		}
	}
	switch v.Op {
	case OpCmp:
		return b.simplifyCmp(v)
	case OpSelect:
		return b.simplifySelect(v.Args[0], v.Args[1], v.Args[2])
	case OpConvert, OpZeroExtend, OpNarrow, OpBitcast:
		return b.simplifyConversion(v, x)
	case OpInstanceOf, OpIsSubtype, OpClassOf, OpLength:
		return b.simplifyObjectQuery(v, x)
	case OpNeg:
		if x.Op == OpNeg {
			return x.Args[0]
		}
	}
	switch {
	case len(v.Args) != 2 || v.Op == OpCmp3 || v.Op == OpOverflows:
		return nil
	case v.Type.IsFloat():
		return b.simplifyFloat(v.Op, v.Args[0], v.Args[1])
	case v.Args[1].Op == OpConst:
		return b.simplifyWithConstant(v.Op, v.Args[0], v.Args[1].Aux)
	}
	return b.simplifyInteger(v.Op, v.Args[0], v.Args[1])
}

// simplifyFloat divides by a power of two with a multiplication, which rounds the same.
func (b *Block) simplifyFloat(op Op, x, y *Value) *Value {
	if op != OpDiv || y.Op != OpConst {
		return nil
	}
	const limit = 100 // keeps the reciprocal normal in either format
	fraction, exponent := math.Frexp(y.widenedFloat())
	if math.Abs(fraction) != 0.5 || exponent < -limit || exponent > limit {
		return nil
	}
	return b.Binary(OpMul, x, b.Func.convert(b.Func.Double(1/y.widenedFloat()), x.Type))
}

// ConstOperand returns n if v is op applied to something and the constant n.
func (v *Value) ConstOperand(op Op) (n int64, ok bool) {
	if v.Op == op && v.Args[1].Op == OpConst {
		return v.Args[1].Aux, true
	}
	return 0, false
}

func (b *Block) simplifyWithConstant(op Op, x *Value, n int64) *Value {
	if op.isShift() {
		return b.simplifyShift(op, x, n)
	}
	f, t := b.Func, x.Type
	power := bits.OnesCount64(t.Unsigned(n)) == 1
	switch {
	case n == 0 && (op == OpAdd || op == OpOr || op == OpXor),
		n == 1 && (op == OpMul || op == OpDiv || op == OpUDiv):
		return x
	case n == 0 && (op == OpMul || op == OpAnd), (n == 1 || n == -1) && op == OpRem:
		return f.Const(t, 0)
	case n == -1 && op == OpOr:
		return f.Const(t, -1)
	case n == -1 && (op == OpMul || op == OpDiv):
		return b.Unary(OpNeg, t, x)
	case op == OpSub:
		return b.BinaryConst(OpAdd, x, -n)
	case op == OpMul && power:
		return b.BinaryConst(OpShl, x, int64(bits.TrailingZeros64(uint64(n))))
	case op == OpUDiv && power:
		return b.BinaryConst(OpUshr, x, int64(bits.TrailingZeros64(uint64(n))))
	case op == OpURem && power:
		return b.BinaryConst(OpAnd, x, n-1)
	case op == OpAnd && x.PossibleBits()&^t.Unsigned(n) == 0:
		return x
	case op == OpAnd && n == math.MaxUint32 && x.Op == OpConvert && x.Args[0].Type == Int:
		return b.Unary(OpZeroExtend, Long, x.Args[0])
	}
	if m, ok := x.ConstOperand(op); ok && op.Commutes() && op != OpMulHigh && op != OpUMulHigh {
		both, _ := foldInteger(op, t, m, n)
		return b.BinaryConst(op, x.Args[0], both)
	}
	if op == OpAnd && x.Op == OpNarrow && uint64(n)>>(8*x.Kind.Size()) == 0 {
		return b.BinaryConst(OpAnd, x.Args[0], n)
	}
	return nil
}

// PossibleBits returns the bits of an integer that may be set, from a look at v alone.
func (v *Value) PossibleBits() uint64 {
	all := v.Type.Unsigned(-1)
	if n, ok := v.ConstOperand(OpAnd); ok {
		return all & uint64(n)
	}
	if n, ok := v.ConstOperand(OpUshr); ok {
		return all >> (n & int64(v.Type.Bits()-1))
	}
	switch {
	case v.IsBool():
		return 1
	case v.Op == OpZeroExtend:
		return math.MaxUint32
	case v.NarrowKind() == layout.Char:
		return math.MaxUint16
	}
	return all
}

// NarrowKind returns the Kind that v was widened from, or zero.
func (v *Value) NarrowKind() layout.Kind {
	if v.Type == Int && (v.Op == OpNarrow || v.Op.IsLoad()) {
		return v.Kind
	}
	return 0
}

func (b *Block) simplifyShift(op Op, x *Value, n int64) *Value {
	width := int64(x.Type.Bits())
	if count := n & (width - 1); count == 0 {
		return x
	} else if count != n {
		return b.BinaryConst(op, x, count)
	}
	if m, ok := x.ConstOperand(op); ok && op != OpRotateRight {
		if total := m&(width-1) + n; total < width || op == OpShr {
			return b.BinaryConst(op, x.Args[0], min(total, width-1))
		}
		return b.Func.Const(x.Type, 0)
	}
	if m, ok := x.ConstOperand(OpShl); ok && m == n && op == OpUshr {
		return b.BinaryConst(OpAnd, x.Args[0], int64(x.Type.Unsigned(-1)>>n))
	}
	return nil
}

// simplifyInteger takes a y that is not a constant.
func (b *Block) simplifyInteger(op Op, x, y *Value) *Value {
	switch op {
	case OpAdd:
		switch {
		case y.Op == OpNeg:
			return b.Binary(OpSub, x, y.Args[0])
		case x.Op == OpSub && x.Args[1] == y:
			return x.Args[0]
		case y.Op == OpSub && y.Args[1] == x:
			return y.Args[0]
		}
		return b.simplifyRotation(x, y)
	case OpSub:
		switch {
		case x == y:
			return b.Func.Const(x.Type, 0)
		case x.IsConst(0):
			return b.Unary(OpNeg, y.Type, y)
		case y.Op == OpNeg:
			return b.Binary(OpAdd, x, y.Args[0])
		case x.Op == OpAdd && x.Args[1] == y:
			return x.Args[0]
		case x.Op == OpAdd && x.Args[0] == y:
			return x.Args[1]
		case y.Op == OpSub && y.Args[0] == x:
			return y.Args[1]
		}
	case OpAnd, OpMin, OpMax:
		if x == y {
			return x
		}
	case OpOr:
		if x == y {
			return x
		}
		return b.simplifyRotation(x, y)
	case OpXor:
		if x == y {
			return b.Func.Const(x.Type, 0)
		}
		return b.simplifyRotation(x, y)
	case OpShl, OpShr, OpUshr, OpRotateRight:
		mask := int64(x.Type.Bits() - 1)
		if n, ok := y.ConstOperand(OpAnd); ok && n&mask == mask {
			return b.Binary(op, x, y.Args[0])
		}
	}
	return nil
}

// simplifyRotation takes two values whose bits are combined, and finds the two halves of a rotation.
func (b *Block) simplifyRotation(x, y *Value) *Value {
	if x.Op == OpUshr {
		x, y = y, x
	}
	left, isLeft := x.ConstOperand(OpShl)
	right, isRight := y.ConstOperand(OpUshr)
	if isLeft && isRight && x.Args[0] == y.Args[0] && left > 0 && right > 0 && left+right == int64(x.Type.Bits()) {
		return b.BinaryConst(OpRotateRight, x.Args[0], right)
	}
	return nil
}

func (b *Block) simplifyConversion(v, x *Value) *Value {
	switch v.Op {
	case OpBitcast:
		if x.Op == OpBitcast {
			return x.Args[0]
		}
	case OpConvert:
		if x.Type == v.Type {
			return x
		}
		// A double has bits enough that rounding a root twice does no harm.
		if x.Op == OpSqrt && v.Type == Float && x.Args[0].Op == OpConvert && x.Args[0].Args[0].Type == Float {
			return b.Unary(OpSqrt, Float, x.Args[0].Args[0])
		}
		// An int comes back unchanged from a long or a double.
		widened := x.Op == OpZeroExtend || x.Op == OpConvert && x.Type != Float
		if widened && v.Type == Int && x.Args[0].Type == Int {
			return x.Args[0]
		}
	case OpNarrow:
		signBit := uint64(1) << (8*v.Kind.Size() - 1)
		if from := x.NarrowKind(); from == v.Kind || from == layout.Byte && v.Kind == layout.Short ||
			x.PossibleBits() < signBit || v.Kind == layout.Char && x.PossibleBits() <= math.MaxUint16 {
			return x
		}
		kept := int64(2*signBit - 1)
		if n, ok := x.ConstOperand(OpAnd); ok && n&kept == kept || x.Op == OpNarrow && x.Kind.Size() >= v.Kind.Size() {
			return b.Narrow(v.Kind, x.Args[0])
		}
	}
	return nil
}
