package vm

import (
	"math"
	"reflect"
	"strings"

	"github.com/moka/moka/internal/runtime/layout"
)

// goType returns the Go type that holds a Java primitive.
func goType(k layout.Kind) reflect.Type {
	switch k {
	case layout.Boolean:
		return reflect.TypeFor[bool]()
	case layout.Byte:
		return reflect.TypeFor[int8]()
	case layout.Short:
		return reflect.TypeFor[int16]()
	case layout.Char:
		return reflect.TypeFor[uint16]()
	case layout.Int:
		return reflect.TypeFor[int32]()
	case layout.Long:
		return reflect.TypeFor[int64]()
	case layout.Float:
		return reflect.TypeFor[float32]()
	}
	return reflect.TypeFor[float64]()
}

// sameKind returns the Java primitive that has the bits of a Go type, or layout.Void.
func sameKind(t reflect.Type) layout.Kind {
	switch t.Kind() {
	case reflect.Bool:
		return layout.Boolean
	case reflect.Int8, reflect.Uint8:
		return layout.Byte
	case reflect.Int16:
		return layout.Short
	case reflect.Uint16:
		return layout.Char
	case reflect.Int32:
		return layout.Int
	case reflect.Int64:
		return layout.Long
	case reflect.Float32:
		return layout.Float
	case reflect.Float64:
		return layout.Double
	}
	return layout.Void
}

// naturalKind returns the Java primitive that a Go value most nearly is, or layout.Void. For int and the wider
// unsigned types that depends on the value, as it does for a literal.
func naturalKind(v reflect.Value) layout.Kind {
	if k := sameKind(v.Type()); k != layout.Void || !v.CanInt() && !v.CanUint() {
		return k
	}
	if v.CanInt() && v.Int() == int64(int32(v.Int())) || v.CanUint() && v.Uint() <= math.MaxInt32 {
		return layout.Int
	}
	return layout.Long
}

// toPrimitive returns a Go number or bool as a Java primitive, and whether that holds it exactly.
func toPrimitive(v reflect.Value, k layout.Kind) (layout.Value, bool) {
	if v.CanInt() && naturalKind(v) == k {
		return layout.LongValue(v.Int()).Narrow(k), true
	}
	to := reflect.New(goType(k)).Elem()
	if !setNumber(to, v) {
		return 0, false
	}
	switch {
	case k == layout.Boolean:
		return layout.BoolValue(to.Bool()), true
	case k == layout.Char:
		return layout.Value(to.Uint()), true
	case k == layout.Float:
		return layout.FloatValue(float32(to.Float())), true
	case k == layout.Double:
		return layout.DoubleValue(to.Float()), true
	}
	return layout.LongValue(to.Int()).Narrow(k), true
}

// fromPrimitive returns a Java primitive in its Go type.
func fromPrimitive(v layout.Value, k layout.Kind) any {
	switch k {
	case layout.Boolean:
		return v.Bool()
	case layout.Byte:
		return int8(v)
	case layout.Short:
		return int16(v)
	case layout.Char:
		return uint16(v)
	case layout.Int:
		return v.Int()
	case layout.Long:
		return v.Long()
	case layout.Float:
		return v.Float()
	}
	return v.Double()
}

// setNumber stores from in to, and reports whether nothing was lost. A floating-point number never becomes an
// integer. Go's byte and Java's have the same bits, though only Java's is signed.
func setNumber(to, from reflect.Value) bool {
	isInteger := func(v reflect.Value) bool { return v.CanInt() || v.CanUint() }
	isNegative := func(v reflect.Value) bool { return v.CanInt() && v.Int() < 0 }
	switch {
	case from.Kind() == reflect.Bool && to.Kind() == reflect.Bool:
		to.SetBool(from.Bool())
		return true
	case from.CanFloat() && to.CanFloat():
		to.SetFloat(from.Float())
		return to.Float() == from.Float() || math.IsNaN(from.Float())
	case !isInteger(from) || !isInteger(to) && !to.CanFloat():
		return false
	}
	to.Set(from.Convert(to.Type()))
	switch {
	case to.CanFloat(): // converting one that is out of range back is up to the CPU
		limit := float64(1 << 63)
		if from.CanUint() {
			limit *= 2
		}
		return to.Float() < limit && to.Convert(from.Type()).Equal(from)
	case from.Type().Size() == 1 && to.Type().Size() == 1:
		return true
	}
	return isNegative(to) == isNegative(from) && to.Convert(from.Type()).Equal(from)
}

// costOfPrimitive ranks passing a Go value as a Java primitive: widening is cheap, and narrowing the last resort.
func costOfPrimitive(v reflect.Value, k layout.Kind) cost {
	natural := naturalKind(v)
	if _, fits := toPrimitive(v, k); !fits {
		return impossible
	}
	const byWidth = "BSCIJFD"
	steps := cost(strings.IndexByte(byWidth, byte(k)) - strings.IndexByte(byWidth, byte(natural)))
	switch {
	case k == natural:
		return exact
	case k == layout.Char:
		return narrowing + cost(len(byWidth))
	case steps > 0:
		return widening + steps
	}
	return narrowing - steps
}
