package vm

import (
	"errors"
	"fmt"
	"reflect"
	"unicode/utf8"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// A cost says how far a Go value is from a Java type, so that the nearest overload is chosen.
type cost int

const (
	exact      cost = 0
	widening   cost = 1
	boxing     cost = 10
	narrowing  cost = 30
	impossible cost = 1 << 30
)

// maxNesting bounds arrays within arrays, which may contain themselves.
const maxNesting = 64

// errThrown stands for the Java exception that is pending.
var errThrown = errors.New("a Java exception is pending")

// concrete returns the value inside an interface. Nil, and a nil *Object, become the zero Value.
func concrete(v reflect.Value) reflect.Value {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if v.IsValid() && v.Type() == reflect.TypeFor[*Object]() && v.IsNil() {
		return reflect.Value{}
	}
	return v
}

func describe(v reflect.Value) string {
	v = concrete(v)
	if !v.IsValid() {
		return "nil"
	}
	if o, ok := reflect.TypeAssert[*Object](v); ok {
		return o.Class()
	}
	if naturalKind(v) != layout.Void && !v.IsZero() {
		return fmt.Sprintf("%v %v", v.Type(), v)
	}
	return v.Type().String()
}

// classFor returns the class of the Java object that v becomes when a target type is wanted, or nil if there is none.
func (w *worker) classFor(v reflect.Value, target *javaClass) *javaClass {
	if o, ok := reflect.TypeAssert[*Object](v); ok {
		if o.vm != w.vm {
			return nil
		}
		return w.ClassOf(o.ref(w))
	}
	switch k := naturalKind(v); {
	case v.Kind() == reflect.String:
		return w.VM.Classes.String
	case v.Kind() == reflect.Func && functionalMethod(target, v.Type()) != nil:
		return target
	case v.Kind() == reflect.Slice && target.IsArray():
		return target
	case v.Kind() == reflect.Slice:
		return w.naturalClass(v.Type(), 0)
	case k == layout.Void:
		return nil
	case boxedKind(target) != layout.Void:
		return target
	default:
		return w.BootClass(rt.BoxName(k))
	}
}

// naturalClass returns the Java type that holds every value of a Go type.
func (w *worker) naturalClass(t reflect.Type, depth int) *javaClass {
	switch zero := reflect.Zero(t); {
	case sameKind(t) != layout.Void:
		return w.VM.Classes.Primitive(sameKind(t))
	case zero.CanInt() || zero.CanUint():
		return w.VM.Classes.Primitive(layout.Long)
	case t.Kind() == reflect.String:
		return w.VM.Classes.String
	case t.Kind() == reflect.Slice && depth < maxNesting:
		return w.naturalClass(t.Elem(), depth+1).ArrayClass()
	}
	return w.VM.Classes.Object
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

// costOf ranks passing v as a Java type. It runs no Java code.
func (w *worker) costOf(v reflect.Value, target *javaClass, depth int) cost {
	v = concrete(v)
	switch {
	case !v.IsValid() && !target.IsPrimitive():
		return exact
	case !v.IsValid() || target.Kind == layout.Void || depth > maxNesting:
		return impossible
	case target.IsPrimitive():
		return costOfPrimitive(v, target.Kind)
	}
	c, total := w.classFor(v, target), exact
	switch {
	case c == nil || !c.IsSubtypeOf(target):
		return impossible
	case v.Kind() == reflect.Slice:
		total = w.costOfElements(v, c.Element, depth+1)
	case naturalKind(v) != layout.Void:
		total = boxing + costOfPrimitive(v, boxedKind(c))
	}
	if c != target {
		total += widening
	}
	return min(total, impossible)
}

func (w *worker) costOfElements(slice reflect.Value, element *javaClass, depth int) (worst cost) {
	if t := slice.Type().Elem(); sameKind(t) == element.Kind {
		return exact
	} else if slice.Len() == 0 && t.Kind() != reflect.Interface {
		return w.costOf(reflect.Zero(t), element, depth)
	}
	for i := 0; i < slice.Len() && worst != impossible; i++ {
		worst = max(worst, w.costOf(slice.Index(i), element, depth))
	}
	return worst
}

// toJava returns v as a Java value of the target type. Objects may move.
func (w *worker) toJava(v reflect.Value, target *javaClass) (layout.Value, error) {
	if w.costOf(v, target, 0) == impossible {
		if o, ok := asObject(v); ok && o.vm != w.vm {
			return 0, errors.New("the object belongs to another VM")
		}
		return 0, fmt.Errorf("%s does not fit %s", describe(v), sourceName(target))
	}
	return w.convert(v, target)
}

func asObject(v reflect.Value) (*Object, bool) {
	v = concrete(v)
	if !v.IsValid() {
		return nil, false
	}
	return reflect.TypeAssert[*Object](v)
}

// convert is toJava for a value that is known to fit.
func (w *worker) convert(v reflect.Value, target *javaClass) (layout.Value, error) {
	v = concrete(v)
	if !v.IsValid() {
		return 0, nil
	}
	if target.IsPrimitive() {
		value, _ := toPrimitive(v, target.Kind)
		return value, nil
	}
	switch c := w.classFor(v, target); v.Kind() {
	case reflect.Pointer:
		return layout.RefValue(v.Interface().(*Object).ref(w)), nil
	case reflect.String:
		return w.newString(v.String())
	case reflect.Slice:
		return w.newArray(v, c)
	case reflect.Func:
		if v.IsNil() {
			return 0, nil
		}
		return w.implement(c, map[string]any{functionalMethod(c, v.Type()).Name: v.Interface()})
	default:
		value, _ := toPrimitive(v, boxedKind(c))
		return w.made(w.Box(boxedKind(c), value))
	}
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

func (w *worker) newArray(slice reflect.Value, c *javaClass) (layout.Value, error) {
	array, k := w.Handle(w.AllocateArray(c, slice.Len())), c.Element.Kind
	if w.Failed() {
		return 0, errThrown
	}
	if sameKind(slice.Type().Elem()) == k {
		copy(w.elementBytes(array.Ref(), k), bytesOf(slice))
		return layout.RefValue(array.Release()), nil
	}
	for i := range slice.Len() {
		value, err := w.convert(slice.Index(i), c.Element)
		if err != nil {
			return 0, fmt.Errorf("element %d: %w", i, err)
		}
		w.Mem.Store(w.Mem.Element(array.Ref(), k, i), k, value)
	}
	return layout.RefValue(array.Release()), nil
}
