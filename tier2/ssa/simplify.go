package ssa

import (
	"math"
	"math/bits"

	"github.com/moka/moka/internal/runtime/layout"
)

func (op Op) isShift() bool { return OpShl <= op && op <= OpRotateRight }

// Simplify returns a value that equals v and is simpler, or nil. It appends to b what that value needs,
// and may put v's arguments in their canonical order: a constant comes second.
//
// This is constant folding and the algebraic rules that look only at a value and its arguments. The builder
// applies them to each value that it makes, and the optimiser again whenever an argument may have changed.
func (b *Block) Simplify(v *Value) *Value {
	if !v.Op.has(pure | pinned) {
		if v.Op.IsLoad() && v.Type != Vector {
			return b.Func.foldLoad(v)
		}
		return nil
	}
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	if x.Op == OpConst && y.Op == OpConst && len(v.Args) <= 2 {
		if c := b.Func.fold(v); c != nil {
			return c
		}
	} else if x.Op == OpConst && v.Op.Commutes() {
		v.Args[0], v.Args[1] = y, x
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
	reciprocal := b.Func.Double(1 / y.widenedFloat())
	return b.Binary(OpMul, x, b.Func.convert(reciprocal, x.Type))
}

// simplifyWithConstant simplifies x op n, for integers.
func (b *Block) simplifyWithConstant(op Op, x *Value, n int64) *Value {
	if op.isShift() {
		return b.simplifyShift(op, x, n)
	}
	f, t := b.Func, x.Type
	power := bits.OnesCount64(t.Unsigned(n)) == 1 // n is a power of two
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
	associates := op.Commutes() && op != OpMulHigh && op != OpUMulHigh
	if m, ok := x.ConstOperand(op); ok && associates { // (a+1)+2 is a+3
		both, _ := foldInteger(op, t, m, n)
		return b.BinaryConst(op, x.Args[0], both)
	}
	if op == OpAnd && x.Op == OpNarrow && uint64(n)>>(8*x.Kind.Size()) == 0 { // (byte) a & 255 is a & 255
		return b.BinaryConst(OpAnd, x.Args[0], n)
	}
	return nil
}

// simplifyShift simplifies a shift or a rotation of x by the constant n.
func (b *Block) simplifyShift(op Op, x *Value, n int64) *Value {
	width := int64(x.Type.Bits())
	count := n & (width - 1)
	if count == 0 {
		return x
	}
	if count != n {
		return b.BinaryConst(op, x, count)
	}
	if m, ok := x.ConstOperand(op); ok && op != OpRotateRight { // a<<1<<2 is a<<3
		total := m&(width-1) + n
		if total >= width && op != OpShr {
			return b.Func.Const(x.Type, 0)
		}
		return b.BinaryConst(op, x.Args[0], min(total, width-1))
	}
	if m, ok := x.ConstOperand(OpShl); ok && m == n && op == OpUshr { // a<<24>>>24 is a & 255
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
		if n, ok := y.ConstOperand(OpAnd); ok && n&mask == mask { // the shift masks its count anyway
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
	fillsWord := left > 0 && right > 0 && left+right == int64(x.Type.Bits())
	if isLeft && isRight && fillsWord && x.Args[0] == y.Args[0] {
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
		return b.simplifyNarrow(v.Kind, x)
	}
	return nil
}

// simplifyNarrow simplifies x cut to k.
func (b *Block) simplifyNarrow(k layout.Kind, x *Value) *Value {
	kept := int64(1)<<(8*k.Size()) - 1
	greatest := kept >> 1
	if k == layout.Char {
		greatest = kept
	}
	from := x.NarrowKind()
	if from == k || from == layout.Byte && k == layout.Short || x.PossibleBits() <= uint64(greatest) {
		return x // it fits already
	}
	// An operation that changes only bits which are cut off is needless.
	mask, isMasked := x.ConstOperand(OpAnd)
	if isMasked && mask&kept == kept || x.Op == OpNarrow && x.Kind.Size() >= k.Size() {
		return b.Narrow(k, x.Args[0])
	}
	return nil
}
