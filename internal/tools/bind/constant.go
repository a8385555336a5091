package bind

import (
	"fmt"
	"math"
	"strconv"

	"github.com/moka/moka/classfile"
)

// constantOf returns the Go type and literal of a field that is a constant in both languages.
func (c *boundClass) constantOf(f *member) (goType, literal string, ok bool) {
	if !f.isField || !f.isStatic() || !f.Access.Has(classfile.Final) {
		return "", "", false
	}
	if f.Access.Has(classfile.Enum) && isEnum(c.file) {
		return c.goName, strconv.Quote(f.sourceName()), true
	}
	pool, index := f.holder.Pool, f.ConstantValue()
	if index == 0 {
		return "", "", false
	}
	goType = primitiveType(f.result.primitive)
	switch f.result.primitive {
	case 'Z':
		return goType, fmt.Sprint(pool.Int(index)&1 != 0), true
	case 'B':
		return goType, fmt.Sprint(int8(pool.Int(index))), true
	case 'S':
		return goType, fmt.Sprint(int16(pool.Int(index))), true
	case 'C':
		return goType, fmt.Sprintf("%#04x", uint16(pool.Int(index))), true
	case 'I':
		return goType, fmt.Sprint(pool.Int(index)), true
	case 'J':
		return goType, fmt.Sprint(pool.Long(index)), true
	case 'F':
		return goType, fmt.Sprint(pool.Float(index)), isGoConstant(float64(pool.Float(index)))
	case 'D':
		return goType, fmt.Sprint(pool.Double(index)), isGoConstant(pool.Double(index))
	}
	text := classfile.ToUTF8(pool.String(index))
	return "string", strconv.Quote(text), classfile.FromUTF8(text) == pool.String(index)
}

// isGoConstant is false for NaN, the infinities and negative zero.
func isGoConstant(x float64) bool {
	return !math.IsNaN(x) && !math.IsInf(x, 0) && !(x == 0 && math.Signbit(x))
}
