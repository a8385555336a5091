//go:build linux

package vm

import (
	"errors"
	"fmt"
	"io"
	"math/big"
	"reflect"
	"time"
	"unicode/utf8"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// A cost says how far a Go value is from a Java type, so that the nearest overload is chosen.
type cost int

const (
	exact      cost = 0
	widening   cost = 1
	boxing     cost = 10
	converting cost = 20 // to something that is not the value's natural class
	// wrapping is that of a slice as one Object. A method that takes its elements is closer.
	wrapping   cost = 25
	narrowing  cost = 30
	impossible cost = 1 << 30
)

// maxNesting bounds values within values, which may contain themselves.
const maxNesting = 64

// errThrown stands for the Java exception that is pending.
var errThrown = errors.New("a Java exception is pending")

// A shape is one of the kinds of Go value that have a form in Java.
type shape int

const (
	noShape shape = iota
	nullShape
	numberShape // with bool
	stringShape
	objectShape
	sliceShape
	mapShape
	funcShape
	structShape
	pointerShape
	timeShape
	durationShape
	bigIntShape
	streamShape
)

func shapeOfType(t reflect.Type) shape {
	switch t.Kind() {
	case reflect.String:
		return stringShape
	case reflect.Slice:
		return sliceShape
	case reflect.Map:
		return mapShape
	case reflect.Func:
		return funcShape
	case reflect.Pointer, reflect.Struct, reflect.Interface:
		return shapeOfComposite(t)
	case reflect.Complex64, reflect.Complex128, reflect.Array, reflect.Chan, reflect.UnsafePointer:
		return noShape
	}
	if t == reflect.TypeFor[time.Duration]() {
		return durationShape
	}
	return numberShape
}

func shapeOfComposite(t reflect.Type) shape {
	switch {
	case t == reflect.TypeFor[*Object]() || isDeclaredAsObject(t):
		return objectShape
	case t == reflect.TypeFor[time.Time]():
		return timeShape
	case t == reflect.TypeFor[big.Int]():
		return bigIntShape
	case t.Implements(reflect.TypeFor[io.Reader]()) || t.Implements(reflect.TypeFor[io.Writer]()):
		return streamShape
	case t.Kind() == reflect.Pointer:
		return pointerShape
	case t.Kind() == reflect.Struct:
		return structShape
	}
	return noShape
}

// isDeclaredAsObject reports whether t points to a type such as "type Document vm.Object".
func isDeclaredAsObject(t reflect.Type) bool {
	return t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Struct && t.ConvertibleTo(reflect.TypeFor[*Object]())
}

// inspect returns the value inside an interface, and its shape. A nil interface for a stream keeps its type.
func inspect(v reflect.Value) (reflect.Value, shape) {
	if v.Kind() == reflect.Interface && (!v.IsNil() || shapeOfType(v.Type()) != streamShape) {
		v = v.Elem()
	}
	if !v.IsValid() {
		return v, nullShape
	}
	s := shapeOfType(v.Type())
	if s == objectShape && v.IsNil() {
		return v, nullShape
	}
	return v, s
}

func objectIn(v reflect.Value) *Object { return (*Object)(v.UnsafePointer()) }

func isReleased(v reflect.Value) bool {
	v, s := inspect(v)
	return s == objectShape && objectIn(v).isReleased.Load()
}

func describe(v reflect.Value) string {
	switch v, s := inspect(v); {
	case s == nullShape:
		return "nil"
	case s == objectShape:
		return objectIn(v).Class()
	case s == numberShape && !v.IsZero():
		return fmt.Sprintf("%v %v", v.Type(), v)
	default:
		return v.Type().String()
	}
}

// nearness ranks passing an instance of c as a target.
func nearness(c, target *javaClass) cost {
	switch {
	case c == target:
		return exact
	case c.IsSubtypeOf(target):
		return widening
	}
	return impossible
}

// costOf ranks passing v as a Java type. It runs none of the program's code.
func (w *worker) costOf(v reflect.Value, target javaType, depth int) cost {
	v, s := inspect(v)
	switch c := target.javaClass; {
	case depth > maxNesting || c.Kind == layout.Void:
		return impossible
	case s == pointerShape && !v.IsNil():
		return w.costOf(v.Elem(), target, depth+1)
	case c.IsPrimitive() && s == numberShape:
		return costOfPrimitive(v, c.Kind)
	case c.IsPrimitive():
		return impossible
	}
	return min(w.costAsObject(v, s, target, depth), impossible)
}

func (w *worker) costAsObject(v reflect.Value, s shape, target javaType, depth int) cost {
	c := target.javaClass
	switch s {
	case nullShape:
		return exact
	case pointerShape: // which is nil, but its type still says which overload is meant
		return min(w.costOf(reflect.Zero(v.Type().Elem()), target, depth+1), narrowing)
	case numberShape:
		k := boxFor(v, c)
		return boxing + costOfPrimitive(v, k) + nearness(w.BootClass(rt.BoxName(k)), c)
	case stringShape:
		if isEnum(c) {
			return converting
		}
		return nearness(w.VM.Classes.String, c)
	case objectShape:
		if value, ok := w.usableValue(objectIn(v)); ok {
			return nearness(w.ClassOf(value.Ref()), c)
		}
	case sliceShape:
		return w.costOfSlice(v, target, depth+1)
	case mapShape:
		return w.costOfMap(v, target, depth+1)
	case funcShape:
		return costOfFunction(v.Type(), c)
	case structShape:
		if _, err := w.matchesOf(v.Type(), c, toJava); err == nil {
			return exact
		}
	case timeShape:
		return w.costOfTime(c)
	case durationShape:
		return nearness(w.BootClass(binding.Duration), c)
	case bigIntShape:
		return nearness(w.BootClass(binding.BigInteger), c)
	case streamShape:
		_, total := w.streamFor(v.Type(), c)
		return total
	}
	return impossible
}

// toJava returns v as a Java value of the target type. Objects may move.
func (w *worker) toJava(v reflect.Value, target javaType) (layout.Value, error) {
	if w.costOf(v, target, 0) != impossible {
		return w.convert(v, target)
	}
	return 0, w.misfit(v, target, 0)
}

// convert is toJava for a value whose cost is not impossible.
func (w *worker) convert(v reflect.Value, target javaType) (layout.Value, error) {
	v, s := inspect(v)
	c := target.javaClass
	switch s {
	case numberShape:
		if c.IsPrimitive() {
			return toPrimitive(v, c.Kind), nil
		}
		k := boxFor(v, c)
		return w.made(w.Box(k, toPrimitive(v, k)))
	case stringShape:
		if isEnum(c) {
			return w.enumConstant(c, v.String())
		}
		return w.newString(v.String())
	case objectShape:
		return objectIn(v).value(w)
	case sliceShape:
		return w.fromSlice(v, target)
	case mapShape:
		return w.fromMap(v, target)
	case structShape:
		return w.newRecord(v, target)
	case timeShape:
		return w.fromTime(v.Interface().(time.Time), c)
	case durationShape:
		return w.made(w.CallStatic(binding.DurationOfNanos, layout.LongValue(v.Int())).Ref())
	case bigIntShape:
		return w.fromBigInt(new(v.Interface().(big.Int)))
	}
	switch {
	case s == nullShape || v.Kind() != reflect.Struct && v.IsNil():
		return 0, nil
	case s == funcShape:
		return w.implement(target, map[string]any{functionalMethod(c, v.Type()).Name: v.Interface()})
	case s == streamShape:
		return w.fromStream(v, c)
	}
	return w.convert(v.Elem(), target)
}

// made returns a new object, or errThrown if making it has thrown.
func (w *worker) made(object layout.Ref) (layout.Value, error) {
	if w.Failed() {
		return 0, errThrown
	}
	return layout.RefValue(object), nil
}

func (w *worker) newString(s string) (layout.Value, error) {
	if !utf8.ValidString(s) {
		return 0, errors.New("the string is not valid UTF-8: pass it as a []byte")
	}
	return w.made(w.AllocateString(s))
}

func isEnum(c *javaClass) bool { return c.Super != nil && c.Super.Name == binding.Enum }

func (w *worker) enumConstant(c *javaClass, name string) (layout.Value, error) {
	if !w.initialize(c) {
		return 0, errThrown
	}
	text, err := w.newString(name)
	if err != nil {
		return 0, err
	}
	return w.made(w.CallStatic(binding.EnumValueOf, c.MirrorValue(), text).Ref())
}

// encode is toJava, with no reflection for the common types.
func encode[T any](w *worker, v T, target javaType) (layout.Value, error) {
	if target.Kind == layout.Void || isRaw[T](target.javaClass) {
		return toRaw(v), nil
	}
	if text, ok := any(&v).(*string); ok && target.javaClass == w.VM.Classes.String {
		return w.newString(*text)
	}
	if bits, ok := any(&v).(*[]byte); ok && target.Name == "[B" {
		return w.newBits(target.javaClass, *bits)
	}
	return encodeSlowly(w, v, target)
}

// encodeSlowly is apart, so that only its own v escapes.
func encodeSlowly[T any](w *worker, v T, target javaType) (layout.Value, error) {
	return w.toJava(reflect.ValueOf(v), target)
}
