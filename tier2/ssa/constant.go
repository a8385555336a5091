package ssa

import (
	"math"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
)

// constantKey makes equal constants one value.
type constantKey struct {
	op     Op
	t      Type
	aux    int64
	class  *class.Class
	method *class.Method
}

func (f *Func) constant(key constantKey) *Value {
	v := f.constants[key]
	if v == nil {
		v = f.NewValue(key.op, key.t)
		v.Aux, v.Class, v.Method = key.aux, key.class, key.method
		f.constants[key] = v
	}
	if v.Block == nil { // it is new, or Clean has removed it as dead
		f.Entry.Append(v)
	}
	return v
}

// Const returns the constant of type t with the given bits, cut to fit. Zero bits are every type's default value.
func (f *Func) Const(t Type, bits int64) *Value {
	if t.Bits() == 32 {
		bits = int64(int32(bits))
	}
	return f.constant(constantKey{op: OpConst, t: t, aux: bits})
}

// The constants of each type.

func (f *Func) Int(n int32) *Value      { return f.Const(Int, int64(n)) }
func (f *Func) Bool(b bool) *Value      { return f.Const(Int, int64(boolToInt(b))) }
func (f *Func) Long(n int64) *Value     { return f.Const(Long, n) }
func (f *Func) Float(n float32) *Value  { return f.Const(Float, int64(math.Float32bits(n))) }
func (f *Func) Double(n float64) *Value { return f.Const(Double, int64(math.Float64bits(n))) }
func (f *Func) Null() *Value            { return f.Const(Ref, 0) }
func (f *Func) Dead() *Value            { return f.constant(constantKey{op: OpDead}) }

// ClassConst returns the class word of c.
func (f *Func) ClassConst(c *class.Class) *Value {
	return f.constant(constantKey{op: OpClassConst, t: Int, class: c})
}

// MethodConst returns the Offset of m's block.
func (f *Func) MethodConst(m *class.Method) *Value {
	return f.constant(constantKey{op: OpMethodConst, t: Int, method: m})
}

// ObjectConst returns a constant object, whose class is c.
func (f *Func) ObjectConst(object jit.Constant, c *class.Class) *Value {
	v := f.constant(constantKey{op: OpObjectConst, t: Ref, aux: int64(object)})
	v.Facts = Facts{Class: c, Exact: true, NonNull: true}
	return v
}
