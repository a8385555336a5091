package vm

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/runtime/layout"
)

// Void is the result type of a typed function whose Java result is void, or is to be ignored.
type Void struct{}

func sourceName(c *javaClass) string { return classfile.SourceType(c.Descriptor()) }

// toGo stores a Java value of a declared type in a Go variable. Objects do not move.
func (w *worker) toGo(value layout.Value, declared *javaClass, to reflect.Value) error {
	if declared.Kind == layout.Void || to.Type() == reflect.TypeFor[Void]() {
		return nil
	}
	return w.store(value, declared.Kind, to, 0)
}

func (w *worker) store(value layout.Value, k layout.Kind, to reflect.Value, depth int) error {
	if k != layout.Reference {
		from := reflect.ValueOf(fromPrimitive(value, k))
		if isAny(to.Type()) {
			to.Set(from)
		} else if !setNumber(to, from) {
			return fmt.Errorf("%s %v does not fit %v", classfile.PrimitiveName(byte(k)), from, to.Type())
		}
		return nil
	}
	object := value.Ref()
	if object == 0 {
		if !isAny(to.Type()) && to.Kind() != reflect.Slice && to.Type() != reflect.TypeFor[*Object]() {
			return fmt.Errorf("null does not fit %v", to.Type())
		}
		to.SetZero()
		return nil
	}
	switch c := w.ClassOf(object); {
	case to.Type() == reflect.TypeFor[*Object]():
		to.Set(reflect.ValueOf(w.keep(object)))
	case boxedKind(c) != layout.Void:
		value, k = w.Unbox(object)
		return w.store(value, k, to, depth)
	case isAny(to.Type()):
		natural := reflect.New(w.naturalType(object)).Elem()
		err := w.store(value, k, natural, depth)
		to.Set(natural)
		return err
	case to.Kind() == reflect.String && c == w.VM.Classes.String:
		text, err := w.text(object)
		to.SetString(text)
		return err
	case to.Kind() == reflect.Slice && c.IsArray():
		return w.storeElements(object, c.Element.Kind, to, depth+1)
	default:
		return fmt.Errorf("%s does not fit %v", sourceName(c), to.Type())
	}
	return nil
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

func (w *worker) storeElements(array layout.Ref, k layout.Kind, to reflect.Value, depth int) error {
	if depth > maxNesting {
		return fmt.Errorf("arrays nest more than %d deep", maxNesting)
	}
	length := w.Mem.Length(array)
	to.Set(reflect.MakeSlice(to.Type(), length, length))
	if sameKind(to.Type().Elem()) == k {
		copy(bytesOf(to), w.elementBytes(array, k))
		return nil
	}
	for i := range length {
		if err := w.store(w.Mem.Element(array, k, i).Load(k), k, to.Index(i), depth); err != nil {
			return fmt.Errorf("element %d: %w", i, err)
		}
	}
	return nil
}

// elementBytes returns a view of the elements of a primitive array.
func (w *worker) elementBytes(array layout.Ref, k layout.Kind) []byte {
	return w.Mem.Element(array, k, 0).Bytes(w.Mem.Length(array) << k.Shift())
}

// bytesOf returns a view of the elements of a slice of numbers or bools.
func bytesOf(slice reflect.Value) []byte {
	return unsafe.Slice((*byte)(slice.UnsafePointer()), slice.Len()*int(slice.Type().Elem().Size()))
}

// mayReceive reports whether a Go type can hold some values of a Java type.
func (w *worker) mayReceive(t reflect.Type, c *javaClass) bool {
	k, zero := c.Kind, reflect.New(t).Elem()
	switch {
	case t == reflect.TypeFor[Void]() || isAny(t):
		return true
	case t == reflect.TypeFor[*Object]():
		return k == layout.Reference
	case t.Kind() == reflect.String:
		return w.VM.Classes.String.IsSubtypeOf(c)
	case t.Kind() == reflect.Slice && c.IsArray():
		return w.mayReceive(t.Elem(), c.Element)
	case t.Kind() == reflect.Slice:
		return c == w.VM.Classes.Object
	case k == layout.Reference && boxedKind(c) == layout.Void:
		return naturalKind(zero) != layout.Void && w.costOf(zero, c, 0) != impossible
	case k == layout.Reference:
		k = boxedKind(c)
	}
	return k != layout.Void && setNumber(zero, reflect.Zero(goType(k)))
}
