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

// naturalKind returns the Java primitive that a Go number most nearly is. For int and uint that depends on the value,
// as it does for a literal.
func naturalKind(v reflect.Value) layout.Kind {
	if k := sameKind(v.Type()); k != layout.Void {
		return k
	}
	if v.CanInt() && v.Int() == int64(int32(v.Int())) || v.Kind() == reflect.Uint && v.Uint() <= math.MaxInt32 {
		return layout.Int
	}
	return layout.Long
}

// A Char is a Java char. Where Java would take either a number or a char, a plain uint16 is the number.
type Char uint16

func isPlainUint16(v reflect.Value) bool {
	return v.Kind() == reflect.Uint16 && v.Type() != reflect.TypeFor[Char]()
}

// boxFor returns the primitive whose box a Go number becomes for a target.
func boxFor(v reflect.Value, target *javaClass) layout.Kind {
	if k := rt.BoxedKind(target); k != layout.Reference {
		return k
	}
	if isPlainUint16(v) || v.Kind() == reflect.Uint8 && v.Uint() > math.MaxInt8 {
		return layout.Int
	}
	return naturalKind(v)
}

// holds reports whether a type of number or bool can take a value with no loss. A floating-point number never becomes
// an integer. Go's byte and Java's have the same bits, though only Java's is signed.
func holds(t reflect.Type, v reflect.Value) bool {
	const float32Digits, float64Digits = 24, 53
	k := t.Kind()
	switch {
	case k == reflect.Bool || v.Kind() == reflect.Bool:
		return k == v.Kind()
	case v.CanFloat():
		f := v.Float()
		return k == reflect.Float64 || k == reflect.Float32 && (float64(float32(f)) == f || math.IsNaN(f))
	case k == reflect.Float32:
		return binaryDigits(v) <= float32Digits
	case k == reflect.Float64:
		return binaryDigits(v) <= float64Digits
	case t.Size() == 1 && v.Type().Size() == 1:
		return true
	}
	isSigned := reflect.Int <= k && k <= reflect.Int64
	switch {
	case v.CanInt() && isSigned:
		return !t.OverflowInt(v.Int())
	case v.CanInt():
		return v.Int() >= 0 && !t.OverflowUint(uint64(v.Int()))
	case isSigned:
		return v.Uint() <= math.MaxInt64 && !t.OverflowInt(int64(v.Uint()))
	}
	return !t.OverflowUint(v.Uint())
}

// binaryDigits counts the bits of an integer's magnitude, from the highest one to the lowest.
func binaryDigits(v reflect.Value) int {
	var magnitude uint64
	if v.CanInt() {
		magnitude = uint64(max(v.Int(), -v.Int()))
	} else {
		magnitude = v.Uint()
	}
	return bits.Len64(magnitude) - bits.TrailingZeros64(magnitude)
}

// fitsPrimitive is holds toward Java, where a float also takes a number whose digits it keeps, such as 0.1.
func fitsPrimitive(v reflect.Value, k layout.Kind) bool {
	return holds(goType(k), v) || k == layout.Float && v.CanFloat() && keepsDigitsAsFloat32(v.Float())
}

func keepsDigitsAsFloat32(f float64) bool {
	return strconv.FormatFloat(float64(float32(f)), 'g', -1, 32) == strconv.FormatFloat(f, 'g', -1, 64)
}

// toPrimitive returns a Go number or bool as a Java primitive that it fits.
func toPrimitive(v reflect.Value, k layout.Kind) layout.Value {
	switch k {
	case layout.Boolean:
		return layout.BoolValue(v.Bool())
	case layout.Float:
		return layout.FloatValue(numberAs[float32](v))
	case layout.Double:
		return layout.DoubleValue(numberAs[float64](v))
	}
	return layout.LongValue(numberAs[int64](v)).Narrow(k)
}

func numberAs[T int64 | float32 | float64](v reflect.Value) T {
	switch {
	case v.CanInt():
		return T(v.Int())
	case v.CanUint():
		return T(v.Uint())
	}
	return T(v.Float())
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

// costOfPrimitive ranks passing a Go value as a Java primitive: widening is cheap, and narrowing the last resort.
func costOfPrimitive(v reflect.Value, k layout.Kind) cost {
	natural := naturalKind(v)
	if k == natural && k != layout.Long {
		return exact
	}
	if !fitsPrimitive(v, k) {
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
