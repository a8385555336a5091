//go:build linux

package vm

import (
	"math"
	"math/bits"
	"reflect"
	"strconv"
	"strings"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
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

// naturalKind returns the Java primitive that a Go number most nearly is. For int and the wider unsigned types that
// depends on the value, as it does for a literal.
func naturalKind(v reflect.Value) layout.Kind {
	if k := sameKind(v.Type()); k != layout.Void {
		return k
	}
	if v.CanInt() && v.Int() == int64(int32(v.Int())) || v.CanUint() && v.Uint() <= math.MaxInt32 {
		return layout.Int
	}
	return layout.Long
}

// A Char is a Java char. Where Java would take either a number or a char, a plain uint16 is the number.
type Char uint16

func isPlainUint16(v reflect.Value) bool {
	return v.Kind() == reflect.Uint16 && v.Type() != reflect.TypeFor[Char]()
}

// boxedKind returns the primitive that c is the box of, or layout.Void.
func boxedKind(c *javaClass) layout.Kind {
	for _, k := range []layout.Kind("IJDZCFBS") {
		if c.Name == rt.BoxName(k) {
			return k
		}
	}
	return layout.Void
}

// boxFor returns the primitive whose box a Go number becomes for a target.
func boxFor(v reflect.Value, target *javaClass) layout.Kind {
	if k := boxedKind(target); k != layout.Void {
		return k
	}
	if isPlainUint16(v) || v.Kind() == reflect.Uint8 && v.Uint() > math.MaxInt8 {
		return layout.Int
	}
	return naturalKind(v)
}

// toPrimitive returns a Go number or bool as a Java primitive, and whether that holds it.
func toPrimitive(v reflect.Value, k layout.Kind) (layout.Value, bool) {
	switch {
	case v.Kind() == reflect.Bool:
		return layout.BoolValue(v.Bool()), k == layout.Boolean
	case v.CanFloat() && k == layout.Float:
		return layout.FloatValue(float32(v.Float())), fitsFloat32(v.Float())
	case v.CanFloat():
		return layout.DoubleValue(v.Float()), k == layout.Double
	case k.IsFloat():
		return toFloat(v, k)
	case v.CanInt():
		return toInteger(v.Int(), k)
	case v.Kind() == reflect.Uint8 && k == layout.Byte: // Go's byte and Java's have the same bits
		return toInteger(int64(int8(v.Uint())), k)
	}
	value, fits := toInteger(int64(v.Uint()), k)
	return value, fits && v.Uint() <= math.MaxInt64
}

// toFloat is toPrimitive from an integer, which is held if its bits from the highest to the lowest one are.
func toFloat(v reflect.Value, k layout.Kind) (layout.Value, bool) {
	var magnitude uint64
	var f float64
	if v.CanInt() {
		magnitude, f = uint64(max(v.Int(), -v.Int())), float64(v.Int())
	} else {
		magnitude, f = v.Uint(), float64(v.Uint())
	}
	digits := bits.Len64(magnitude) - bits.TrailingZeros64(magnitude)
	if k == layout.Float {
		return layout.FloatValue(float32(f)), digits <= 24
	}
	return layout.DoubleValue(f), digits <= 53
}

func toInteger(n int64, k layout.Kind) (layout.Value, bool) {
	value := layout.LongValue(n).Narrow(k)
	return value, k == layout.Long || k != layout.Boolean && int64(value.Int()) == n
}

// fitsFloat32 reports whether a float32 holds f, or at least has the same digits, as it does for a constant like 0.1.
func fitsFloat32(f float64) bool {
	rounded := float64(float32(f))
	return rounded == f || strconv.FormatFloat(rounded, 'g', -1, 32) == strconv.FormatFloat(f, 'g', -1, 64)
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
	if k == natural && k != layout.Long {
		return exact
	}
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
