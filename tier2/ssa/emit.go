package ssa

import (
	"math"

	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// The methods in this file are how the builder and the passes add code. Each appends to the end of its block.

// Load emits a read of a field. The object of a static field is nil.
func (b *Block) Load(field *Field, object *Value, order Order) *Value {
	var v *Value
	if field.IsStatic() {
		v = b.Func.NewValue(OpLoadStatic, TypeOf(field.Kind))
	} else {
		v = b.Func.NewValue(OpLoad, TypeOf(field.Kind), object)
	}
	v.Facts = field.Facts
	return b.Emit(v.accessField(field, order))
}

// Store emits a write of a field. The object of a static field is nil.
func (b *Block) Store(field *Field, object, value *Value, order Order) *Value {
	if field.IsStatic() {
		return b.Add(OpStoreStatic, Void, value).accessField(field, order)
	}
	return b.Add(OpStore, Void, object, value).accessField(field, order)
}

func (v *Value) accessField(field *Field, order Order) *Value {
	v.Field, v.Order = field, order
	v.Aux, v.Kind, v.Alias = int64(field.Offset), field.Kind, field.Alias
	return v
}

// LoadElem emits a read of an array of k.
func (b *Block) LoadElem(k layout.Kind, array, index *Value) *Value {
	v := b.Func.NewValue(OpLoadElem, TypeOf(k), array, index)
	v.Kind, v.Alias = k, Elements(k)
	if k == layout.Reference {
		v.Facts = array.Facts.Element()
	}
	return b.Emit(v)
}

// StoreElem emits a write of an array of k.
func (b *Block) StoreElem(k layout.Kind, array, index, value *Value) *Value {
	v := b.Add(OpStoreElem, Void, array, index, value)
	v.Kind, v.Alias = k, Elements(k)
	return v
}

// InstanceOf emits a type test.
func (b *Block) InstanceOf(object *Value, c *class.Class, flags Flags) *Value {
	v := b.Func.NewValue(OpInstanceOf, Int, object)
	v.Class, v.Flags = c, flags
	return b.Emit(v)
}

// Refine returns x with more facts, which hold from here on.
func (b *Block) Refine(x *Value, facts Facts) *Value {
	facts = x.Facts.And(facts)
	if facts == x.Facts || x.Op.IsConstant() {
		return x
	}
	v := b.Add(OpRefine, Ref, x.Unrefined())
	v.Facts = facts
	return v
}

// Cmp emits the test that x and y stand in relation c.
func (b *Block) Cmp(c Cond, x, y *Value) *Value {
	v := b.Func.NewValue(OpCmp, Int, x, y)
	v.Cond = c
	return b.Emit(v)
}

// Not emits the test that cond is zero.
func (b *Block) Not(cond *Value) *Value { return b.Cmp(Eq, cond, b.Func.Int(0)) }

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

// AsUnsigned emits the unsigned v as an integer of type t.
func (b *Block) AsUnsigned(v *Value, t Type) *Value {
	if v.Type == Int && t == Long {
		return b.Unary(OpZeroExtend, t, v)
	}
	return b.Unary(OpConvert, t, v)
}
