//go:build linux

package vm

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// Void is the type of a result that is void in Java, or is to be ignored.
type Void struct{}

// ErrNull is the error of taking null as a Go type that has no nil, such as string.
var ErrNull = errors.New("null does not fit")

func sourceName(c *javaClass) string { return classfile.SourceType(c.Descriptor()) }

// decode returns a Java value of a declared type as a T, with no reflection for the common types. Objects may move.
func decode[T any](w *worker, value layout.Value, declared *javaClass) (result T, err error) {
	k := declared.Kind
	isObject := k == layout.Reference && value.Ref() != 0
	switch p := any(&result).(type) {
	case *Void:
		return result, nil
	case *any:
		if k != layout.Reference && k != layout.Void {
			*p = fromPrimitive(value, k)
			return result, nil
		}
	case *int:
		if k == layout.Int {
			*p = int(value.Int())
			return result, nil
		}
	case **Object:
		if isObject {
			*p = w.keep(value.Ref())
			return result, nil
		}
	case *string:
		if isObject && declared == w.VM.Classes.String {
			*p, err = w.text(value.Ref())
			return result, err
		}
	case *[]byte:
		if isObject && declared.Name == "[B" {
			*p = bytes.Clone(w.Mem.Bytes(value.Ref()))
			return result, nil
		}
	}
	if isRaw[T](declared) {
		return fromRaw[T](value), nil
	}
	to := new(T)
	if err := w.toGo(value, declared, reflect.ValueOf(to).Elem()); err != nil {
		return result, err
	}
	return *to, nil
}

// toGo stores a Java value of a declared type in a Go variable. Objects may move.
func (w *worker) toGo(value layout.Value, declared *javaClass, to reflect.Value) error {
	switch {
	case to.Type() == reflect.TypeFor[Void]() || declared.Kind == layout.Void && isAny(to.Type()):
		return nil
	case declared.Kind == layout.Void:
		return fmt.Errorf("void does not fit %v: take it as a vm.Void", to.Type())
	}
	mark := w.HandleMark()
	err := w.store(value, declared.Kind, to, 0)
	w.ReleaseHandles(mark)
	return err
}

func (w *worker) store(value layout.Value, k layout.Kind, to reflect.Value, depth int) error {
	if depth > maxNesting {
		return errTooDeep
	}
	s, object := shapeOfType(to.Type()), value.Ref()
	switch {
	case k == layout.Reference && object == 0:
		return storeNull(to)
	case s == pointerShape:
		to.Set(reflect.New(to.Type().Elem()))
		return w.store(value, k, to.Elem(), depth+1)
	case k != layout.Reference:
		return storePrimitive(value, k, to)
	case s == objectShape:
		to.Set(reflect.ValueOf(w.keep(object)).Convert(to.Type()))
		return nil
	}
	if unboxed, k := w.Unbox(object); k != layout.Reference {
		return storePrimitive(unboxed, k, to)
	}
	if isAny(to.Type()) {
		natural := reflect.New(w.naturalType(object)).Elem()
		err := w.store(value, k, natural, depth)
		to.Set(natural)
		return err
	}
	return w.storeObject(object, s, to, depth+1)
}

func storeNull(to reflect.Value) error {
	switch to.Kind() {
	case reflect.Interface, reflect.Pointer, reflect.Slice, reflect.Map:
		to.SetZero()
		return nil
	}
	return fmt.Errorf("%w %v", ErrNull, to.Type())
}

func storePrimitive(value layout.Value, k layout.Kind, to reflect.Value) error {
	from := reflect.ValueOf(fromPrimitive(value, k))
	if isAny(to.Type()) {
		to.Set(from)
	} else if shapeOfType(to.Type()) == numberShape && holds(to.Type(), from) {
		to.Set(from.Convert(to.Type()))
	} else {
		return fmt.Errorf("%s %v does not fit %v", classfile.PrimitiveName(byte(k)), from, to.Type())
	}
	return nil
}

func (w *worker) storeObject(object layout.Ref, s shape, to reflect.Value, depth int) error {
	c := w.ClassOf(object)
	is := func(name string) bool { return c.IsSubtypeOf(w.BootClass(name)) }
	switch {
	case s == stringShape && c == w.VM.Classes.String:
		text, err := w.text(object)
		to.SetString(text)
		return err
	case s == stringShape && is(binding.Enum):
		to.SetString(w.GoString(*w.Mem.Field(object, w.FieldOffset(binding.EnumName)).Ref()))
		return nil
	case s == sliceShape && c.IsArray():
		return w.storeElements(object, to, depth)
	case s == sliceShape && is(binding.Collection):
		return w.storeCollection(object, to, depth)
	case s == mapShape && is(binding.Map):
		return w.storeMap(object, to, depth)
	case s == structShape && isRecord(c):
		return w.storeRecord(object, to, depth)
	case s == timeShape && slices.ContainsFunc(timeClasses(), is):
		return w.storeTime(object, to)
	case s == durationShape && is(binding.Duration):
		return w.storeDuration(object, to)
	case s == bigIntShape && is(binding.BigInteger):
		w.storeBigInt(object, to)
		return nil
	case s == streamShape && w.storeStream(object, to):
		return nil
	}
	return fmt.Errorf("%s does not fit %v", sourceName(c), to.Type())
}

func isAny(t reflect.Type) bool { return t.Kind() == reflect.Interface && t.NumMethod() == 0 }

// naturalType returns the Go type that an object, which is no box, has as an any.
func (w *worker) naturalType(object layout.Ref) reflect.Type {
	switch c := w.ClassOf(object); {
	case c == w.VM.Classes.String:
		return reflect.TypeFor[string]()
	case !c.IsArray():
		return reflect.TypeFor[*Object]()
	case c.Element.Kind == layout.Byte:
		return reflect.TypeFor[[]byte]()
	case c.Element.IsPrimitive():
		return reflect.SliceOf(goType(c.Element.Kind))
	case c.Element == w.VM.Classes.String && !slices.Contains(w.Mem.Refs(object), 0):
		return reflect.TypeFor[[]string]()
	}
	return reflect.TypeFor[[]any]()
}

// text returns a Java string that Go can hold exactly.
func (w *worker) text(s layout.Ref) (string, error) {
	text := w.GoString(s)
	if strings.Contains(text, string(utf8.RuneError)) && !slices.Equal(utf16.Encode([]rune(text)), w.UTF16(s)) {
		return "", errors.New("the string has an unpaired surrogate, which UTF-8 cannot hold: take it as a *vm.Object")
	}
	return text, nil
}

// mayReceive reports whether a Go type can hold some values of a Java type.
func (w *worker) mayReceive(t reflect.Type, c *javaClass) bool {
	for depth := 0; shapeOfType(t) == pointerShape && depth < maxNesting; depth++ {
		t = t.Elem()
	}
	mayBe := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			other := w.BootClass(name)
			return c.IsSubtypeOf(other) || other.IsSubtypeOf(c)
		})
	}
	switch s := shapeOfType(t); {
	case t == reflect.TypeFor[Void]() || isAny(t):
		return true
	case s == numberShape:
		return w.mayBeNumber(reflect.New(t).Elem(), c)
	case c.IsPrimitive():
		return false
	case s == stringShape:
		return mayBe(binding.String, binding.Enum)
	case s == sliceShape && c.IsArray():
		return w.mayReceive(t.Elem(), c.Element)
	case s == sliceShape:
		return mayBe(binding.Collection)
	case s == mapShape:
		return mayBe(binding.Map)
	case s == structShape:
		return isRecord(c) || c.IsAbstract() || c == w.VM.Classes.Object
	case s == timeShape:
		return mayBe(timeClasses()...)
	case s == durationShape:
		return mayBe(binding.Duration)
	case s == bigIntShape:
		return mayBe(binding.BigInteger)
	case s == streamShape:
		return mayBe(binding.InputStream, binding.OutputStream)
	default:
		return s == objectShape
	}
}

func (w *worker) mayBeNumber(zero reflect.Value, c *javaClass) bool {
	k := c.Kind
	if k == layout.Reference {
		k = rt.BoxedKind(c)
		if k == layout.Reference {
			return w.costOf(zero, rawType(c), 0) != impossible
		}
	}
	return k != layout.Void && holds(zero.Type(), reflect.Zero(goType(k)))
}
