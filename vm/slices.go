//go:build linux

package vm

import (
	"reflect"
	"unsafe"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// naturalClass returns the Java type that holds every value of a Go type.
func (w *worker) naturalClass(t reflect.Type, depth int) *javaClass {
	switch s := shapeOfType(t); {
	case s == numberShape && sameKind(t) != layout.Void:
		return w.VM.Classes.Primitive(sameKind(t))
	case s == numberShape:
		return w.VM.Classes.Primitive(layout.Long)
	case s == stringShape:
		return w.VM.Classes.String
	case s == sliceShape && depth < maxNesting:
		return w.naturalClass(t.Elem(), depth+1).ArrayClass()
	}
	return w.VM.Classes.Object
}

// hasBitsOf reports whether the elements of a slice are just those of an array of primitives.
func hasBitsOf(slice reflect.Value, k layout.Kind) bool {
	t := slice.Type().Elem()
	return sameKind(t) == k && shapeOfType(t) == numberShape
}

func (w *worker) costOfSlice(slice reflect.Value, target javaType, depth int) cost {
	isBytes := hasBitsOf(slice, layout.Byte)
	switch c := target.javaClass; {
	case c.IsArray() && isBytes && c.Element == w.VM.Classes.Object: // bytes are one value, also as variable arguments
		return impossible
	case c.IsArray():
		return w.costOfElements(slice, target.elementType(), depth)
	case w.takesSlices(c):
		return converting + min(nearness(w.BootClass(binding.ArrayList), c), 2*widening) +
			onlyImpossible(w.costOfElements(slice, w.typeArgument(target, 0), depth))
	}
	natural := w.naturalClass(slice.Type(), 0)
	total := nearness(natural, target.javaClass) + onlyImpossible(w.costOfElements(slice, rawType(natural.Element), depth))
	if isBytes {
		return total
	}
	return total + wrapping
}

// onlyImpossible takes no account of how near something is.
func onlyImpossible(c cost) cost {
	if c < impossible {
		return exact
	}
	return impossible
}

func (w *worker) costOfElements(slice reflect.Value, element javaType, depth int) (worst cost) {
	if t := slice.Type().Elem(); hasBitsOf(slice, element.Kind) {
		return exact
	} else if slice.Len() == 0 && t.Kind() != reflect.Interface {
		return w.costOf(reflect.Zero(t), element, depth)
	}
	for i := 0; i < slice.Len() && worst != impossible; i++ {
		worst = max(worst, w.costOf(slice.Index(i), element, depth))
	}
	return worst
}

func (w *worker) fromSlice(slice reflect.Value, target javaType) (layout.Value, error) {
	c := target.javaClass
	if !c.IsArray() && w.takesSlices(c) {
		return w.newCollection(slice, target)
	}
	if !c.IsArray() {
		c = w.naturalClass(slice.Type(), 0)
		target = rawType(c)
	}
	if hasBitsOf(slice, c.Element.Kind) {
		return w.newBits(c, bytesOf(slice))
	}
	firstSlice := len(w.slices)
	array, err := w.newArray(slice, c, target.elementType())
	if err != nil {
		return 0, err
	}
	w.trackSlice(sliceArgument{slice: slice, array: array})
	return w.made(w.release(array, firstSlice))
}

// release is Handle.Release, but keeps the handles if any slice from firstSlice on needs them.
func (w *worker) release(h rt.Handle, firstSlice int) layout.Ref {
	if len(w.slices) > firstSlice {
		return h.Ref()
	}
	return h.Release()
}

func (w *worker) newArray(slice reflect.Value, c *javaClass, element javaType) (rt.Handle, error) {
	array, k := w.Handle(w.AllocateArray(c, slice.Len())), c.Element.Kind
	if w.Failed() {
		return array, errThrown
	}
	for i := range slice.Len() {
		value, err := w.convert(slice.Index(i), element)
		if err != nil {
			return array, within(err, "element %d", i)
		}
		w.Mem.Store(w.Mem.Element(array.Ref(), k, i), k, value)
	}
	return array, nil
}

// newCollection makes an ArrayList, or a LinkedHashSet if the target needs a set.
func (w *worker) newCollection(slice reflect.Value, target javaType) (layout.Value, error) {
	firstSlice := len(w.slices)
	list := w.Handle(w.New(binding.NewArrayList))
	if w.Failed() {
		return 0, errThrown
	}
	array, err := w.newArray(slice, w.VM.Classes.Object.ArrayClass(), w.typeArgument(target, 0))
	if err != nil {
		return 0, err
	}
	w.Mem.StoreRef(w.Field(list.Ref(), binding.ArrayListElements), array.Ref())
	*w.Field(list.Ref(), binding.ArrayListSize).Int32() = int32(slice.Len())
	if w.isBelow(target.javaClass)(binding.ArrayList) {
		w.trackSlice(sliceArgument{slice: slice, array: array, list: list})
		return w.made(w.release(list, firstSlice))
	}
	list.Set(w.construct(w.BootMethod(binding.NewLinkedHashSet), list))
	return w.made(w.release(list, firstSlice))
}

func (w *worker) storeElements(object layout.Ref, to reflect.Value, depth int) error {
	length, k := w.Mem.Length(object), w.ClassOf(object).Element.Kind
	to.Set(reflect.MakeSlice(to.Type(), length, length))
	if hasBitsOf(to, k) {
		copy(bytesOf(to), w.elementBytes(object, k))
		return nil
	}
	array := w.Handle(object)
	for i := range length {
		if err := w.store(w.Mem.Element(array.Ref(), k, i).Load(k), k, to.Index(i), depth); err != nil {
			return within(err, "element %d", i)
		}
	}
	array.Release()
	return nil
}

func (w *worker) storeCollection(collection layout.Ref, to reflect.Value, depth int) error {
	array, err := w.ask(collection, binding.CollectionToArray)
	if err != nil {
		return err
	}
	return w.storeElements(array, to, depth)
}

// elementBytes returns a view of the elements of a primitive array.
func (w *worker) elementBytes(array layout.Ref, k layout.Kind) []byte {
	return w.Mem.Element(array, k, 0).Bytes(w.Mem.Length(array) << k.Shift())
}

// bytesOf returns a view of the elements of a slice. If those have pointers, it is only for reading.
func bytesOf(slice reflect.Value) []byte {
	return unsafe.Slice((*byte)(slice.UnsafePointer()), slice.Len()*int(slice.Type().Elem().Size()))
}
