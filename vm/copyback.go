package vm

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// A lentSlice is a slice among a call's arguments, and the array that Java has for it. What Java writes there comes
// back when the call ends. A slice whose array is unchanged is not written, so goroutines may share it.
type lentSlice struct {
	slice   reflect.Value
	bits    []byte // in the place of the slice, if that has the bits of the array
	array   rt.Handle
	before  rt.Handle // a copy, if the array holds references
	list    rt.Handle // the ArrayList whose elements those are, if any
	changed bool
}

// packedArguments are variable arguments, which have no slice of the caller's to come back to.
type packedArguments []any

// newBits returns an array of primitives that is a copy of a slice's bits.
func (w *worker) newBits(c *javaClass, bits []byte) (layout.Value, error) {
	if array, ok := w.lentAlready(bits, c); ok {
		return layout.RefValue(array), nil
	}
	k := c.Element.Kind
	array := w.AllocateArray(c, len(bits)>>k.Shift())
	if w.Failed() {
		return 0, errThrown
	}
	copy(w.elementBytes(array, k), bits)
	if w.lending && len(bits) > 0 {
		w.slices = append(w.slices, lentSlice{bits: bits, array: w.Handle(array)})
	}
	return layout.RefValue(array), nil
}

func (w *worker) lendSlice(l lentSlice) {
	if !w.lending || l.slice.Len() == 0 || l.slice.Type() == reflect.TypeFor[packedArguments]() {
		return
	}
	if !w.ClassOf(l.array.Ref()).Element.IsPrimitive() {
		l.before = w.Handle(w.AllocateArray(w.VM.Classes.Object.ArrayClass(), l.slice.Len()))
		if w.Failed() {
			return
		}
		for i, element := range w.Mem.Refs(l.array.Ref()) {
			w.SetElement(l.before.Ref(), i, element)
		}
	}
	w.slices = append(w.slices, l)
}

// lentAlready returns the array of a slice that the call passes twice, as it does to a cipher that works in place.
func (w *worker) lentAlready(bits []byte, c *javaClass) (layout.Ref, bool) {
	const mostSearched = 8
	if !w.lending {
		return 0, false
	}
	for _, l := range w.slices[max(w.firstSlice, len(w.slices)-mostSearched):] {
		if len(bits) > 0 && len(l.bits) == len(bits) && &l.bits[0] == &bits[0] && w.ClassOf(l.array.Ref()) == c {
			return l.array.Ref(), true
		}
	}
	return 0, false
}

func (w *worker) dropSlices(first int) {
	clear(w.slices[first:])
	w.slices = w.slices[:first]
}

// copyBack updates the slices from first on, after a call that has returned a result of a kind or has thrown.
// It returns that result, which may have moved.
func (w *worker) copyBack(first int, result layout.Value, k layout.Kind) (_ layout.Value, err error) {
	lent := w.slices[first:]
	for i := range lent { // all before any is written, since they may overlap
		lent[i].changed = w.hasChanged(lent[i])
	}
	if !slices.ContainsFunc(lent, func(l lentSlice) bool { return l.changed }) {
		return result, nil
	}
	var object rt.Handle
	if k == layout.Reference {
		object = w.Handle(result.Ref())
	}
	thrown := w.Handle(w.Catch())
	for _, l := range lent {
		if l.changed && err == nil {
			err = w.copySliceBack(l)
		}
	}
	w.ThrowObject(thrown.Ref())
	if k == layout.Reference {
		result = layout.RefValue(object.Ref())
	}
	return result, err
}

func (w *worker) hasChanged(l lentSlice) bool {
	array := l.array.Ref()
	k := w.ClassOf(array).Element.Kind
	switch {
	case l.list != (rt.Handle{}) && w.isResized(l):
		return false
	case k == layout.Reference:
		return !slices.Equal(w.Mem.Refs(array), w.Mem.Refs(l.before.Ref()))
	case l.bits != nil:
		return !bytes.Equal(w.elementBytes(array, k), l.bits)
	}
	for i := range l.slice.Len() {
		if w.elementDiffers(l, k, i) {
			return true
		}
	}
	return false
}

func (w *worker) isResized(l lentSlice) bool {
	list := l.list.Ref()
	hasOwnArray := *w.Field(list, binding.ArrayListElements).Ref() != l.array.Ref()
	return hasOwnArray || int(*w.Field(list, binding.ArrayListSize).Int32()) != l.slice.Len()
}

func (w *worker) elementDiffers(l lentSlice, k layout.Kind, i int) bool {
	now := w.Mem.Element(l.array.Ref(), k, i).Load(k)
	if k == layout.Reference {
		return now.Ref() != w.Mem.Refs(l.before.Ref())[i]
	}
	before, err := w.toJava(l.slice.Index(i), rawType(w.VM.Classes.Primitive(k)))
	return err != nil || before.Narrow(k) != now.Narrow(k)
}

func (w *worker) copySliceBack(l lentSlice) error {
	k := w.ClassOf(l.array.Ref()).Element.Kind
	if l.bits != nil {
		copy(l.bits, w.elementBytes(l.array.Ref(), k))
		return nil
	}
	for i := range l.slice.Len() {
		if !w.elementDiffers(l, k, i) {
			continue
		}
		// It is made apart, so that a failure leaves the caller's element whole. Null makes it zero.
		value, element := w.Mem.Element(l.array.Ref(), k, i).Load(k), reflect.New(l.slice.Type().Elem()).Elem()
		if k != layout.Reference || value.Ref() != 0 {
			if err := w.store(value, k, element, 0); err != nil {
				return fmt.Errorf("element %d: %w", i, err)
			}
		}
		l.slice.Index(i).Set(element)
	}
	return nil
}
