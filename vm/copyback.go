//go:build linux

package vm

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"reflect"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// A sliceArgument is a slice among a call's arguments, and the array that Java has for it. What Java changes there
// comes back when the call ends. No other element is written, so goroutines may share a slice, or each have a part.
type sliceArgument struct {
	slice reflect.Value
	bits  []byte // in the place of the slice, if that has the bits of the array
	array rt.Handle
	list  rt.Handle // the ArrayList whose elements those are, if any

	// The array as Java got it: one of these.
	bitsBefore []byte
	refsBefore rt.Handle
}

// packedArguments are variable arguments, which have no slice of the caller's to come back to.
type packedArguments []any

// newBits returns an array of primitives that is a copy of a slice's bits.
func (w *worker) newBits(c *javaClass, bits []byte) (layout.Value, error) {
	if array, ok := w.trackedArray(bits, c); ok {
		return layout.RefValue(array), nil
	}
	k := c.Element.Kind
	array := w.AllocateArray(c, len(bits)>>k.Shift())
	if w.Failed() {
		return 0, errThrown
	}
	elements := w.elementBytes(array, k)
	copy(elements, bits)
	if w.staging && len(bits) > 0 {
		w.slices = append(w.slices, sliceArgument{bits: bits, array: w.Handle(array), bitsBefore: w.keepBits(elements)})
	}
	return layout.RefValue(array), nil
}

// keepBits returns a copy that lasts until the last slice is dropped.
func (w *worker) keepBits(bits []byte) []byte {
	start := len(w.keptBits)
	if start+len(bits) > maxTransfer {
		return bytes.Clone(bits)
	}
	w.keptBits = append(w.keptBits, bits...)
	return w.keptBits[start:]
}

func (w *worker) trackSlice(l sliceArgument) {
	if !w.staging || l.slice.Len() == 0 || l.slice.Type() == reflect.TypeFor[packedArguments]() {
		return
	}
	if element := w.ClassOf(l.array.Ref()).Element; element.IsPrimitive() {
		l.bitsBefore = w.keepBits(w.elementBytes(l.array.Ref(), element.Kind))
	} else {
		l.refsBefore = w.Handle(w.Clone(l.array.Ref()))
	}
	if !w.Failed() {
		w.slices = append(w.slices, l)
	}
}

// trackedArray returns the array of a slice that the call passes twice, as it does to a cipher that works in place.
func (w *worker) trackedArray(bits []byte, c *javaClass) (layout.Ref, bool) {
	const mostSearched = 8
	if !w.staging {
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
	if first == 0 {
		w.keptBits = w.keptBits[:0]
	}
}

// copyBack updates the slices from first on, after a call that has returned a result of a kind or has thrown.
// It returns that result, which may have moved.
func (w *worker) copyBack(first int, result layout.Value, k layout.Kind) (_ layout.Value, err error) {
	var object rt.Handle
	if k == layout.Reference {
		object = w.Handle(result.Ref())
	}
	thrown := w.Handle(w.Catch())
	for i := first; i < len(w.slices) && err == nil; i++ {
		err = w.copySliceBack(&w.slices[i])
	}
	if thrown.Ref() != 0 {
		w.ThrowObject(thrown.Ref())
	}
	if k == layout.Reference {
		result = layout.RefValue(object.Ref())
	}
	return result, err
}

func (w *worker) copySliceBack(l *sliceArgument) error {
	k := w.ClassOf(l.array.Ref()).Element.Kind
	if l.bits != nil {
		copyChanges(l.bits, w.elementBytes(l.array.Ref(), k), l.bitsBefore)
		return nil
	}
	if l.list != (rt.Handle{}) {
		size := int(*w.Field(l.list.Ref(), binding.ArrayListSize).Int32())
		l.array.Set(*w.Field(l.list.Ref(), binding.ArrayListElements).Ref()) // it may have grown and shrunk
		if size != l.slice.Len() || w.Mem.Length(l.array.Ref()) < size {
			return nil
		}
	}
	for i := range l.slice.Len() {
		if !w.hasChanged(l, k, i) {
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

func (w *worker) hasChanged(l *sliceArgument, k layout.Kind, i int) bool {
	if k == layout.Reference {
		return w.Mem.Refs(l.array.Ref())[i] != w.Mem.Refs(l.refsBefore.Ref())[i]
	}
	start, end := i<<k.Shift(), (i+1)<<k.Shift()
	return !bytes.Equal(w.elementBytes(l.array.Ref(), k)[start:end], l.bitsBefore[start:end])
}

// copyChanges copies those bytes of now that differ from before.
func copyChanges(to, now, before []byte) {
	const word, lowBits, highBits = 8, 0x0101010101010101, 0x8080808080808080
	if bytes.Equal(now, before) {
		return
	}
	for start := 0; start < len(now); start += word {
		end := min(start+word, len(now))
		if end-start == word {
			value := binary.NativeEndian.Uint64(now[start:])
			changes := value ^ binary.NativeEndian.Uint64(before[start:])
			if changes == 0 {
				continue
			}
			if hasZeroByte := (changes-lowBits)&^changes&highBits != 0; !hasZeroByte {
				binary.NativeEndian.PutUint64(to[start:], value)
				continue
			}
		}
		for i := start; i < end; i++ {
			if now[i] != before[i] {
				to[i] = now[i]
			}
		}
	}
}
