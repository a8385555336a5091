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
	canChange := l.slice.Len() > 0 || l.list != (rt.Handle{})
	if !w.staging || !canChange || l.slice.Type() == reflect.TypeFor[packedArguments]() {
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
			return fmt.Errorf("a slice of %d elements cannot become a list of %d: pass a java.util.ArrayList instead",
				l.slice.Len(), size)
		}
	}
	before := l.bitsBefore
	if k == layout.Reference {
		before = w.elementBytes(l.refsBefore.Ref(), k)
	}
	now := w.elementBytes(l.array.Ref(), k)[:len(before)]
	changes := changesBetween(before, now, 1<<k.Shift(), mayLose(l.slice, k))
	// They are made apart, so that a failure leaves the caller's slice whole.
	elements := reflect.MakeSlice(l.slice.Type(), len(changes), len(changes))
	for i, c := range changes {
		if !c.isNew() {
			elements.Index(i).Set(l.slice.Index(c.from))
		} else if err := w.store(w.Mem.Element(l.array.Ref(), k, c.to).Load(k), k, elements.Index(i), 0); err != nil {
			return within(err, "element %d", c.to)
		}
	}
	for i, c := range changes {
		l.slice.Index(c.to).Set(elements.Index(i))
	}
	return nil
}

// A change says from where the element at a place has moved there. It is that very place if the element is new.
type change struct{ to, from int }

func (c change) isNew() bool { return c.to == c.from }

// changesBetween compares the bits of elements of a size. A conversion may lose something, such as a time's zone. Then
// it must find the elements that have only moved, so that they are not converted back.
func changesBetween(before, now []byte, size int, findsMoves bool) (changes []change) {
	if bytes.Equal(before, now) {
		return nil
	}
	at := func(elements []byte, i int) []byte { return elements[i*size:][:size] }
	for i := range len(now) / size {
		if !bytes.Equal(at(before, i), at(now, i)) {
			changes = append(changes, change{i, i})
		}
	}
	if !findsMoves {
		return changes
	}
	sources := map[string][]int{}
	for _, c := range changes {
		sources[string(at(now, c.to))] = nil
	}
	for _, c := range changes { // these come first, so that a permutation stays one
		if places, isWanted := sources[string(at(before, c.to))]; isWanted {
			sources[string(at(before, c.to))] = append(places, c.to)
		}
	}
	for i := range len(now) / size { // one that has stayed may have been copied
		if places, isWanted := sources[string(at(before, i))]; isWanted && places == nil {
			sources[string(at(before, i))] = []int{i}
		}
	}
	for i, c := range changes {
		bits := at(now, c.to)
		if places := sources[string(bits)]; places != nil {
			changes[i].from = places[0]
			sources[string(bits)] = places[min(1, len(places)-1):]
		}
	}
	return changes
}

// mayLose reports whether an element can differ after going between a slice and an array of a kind, and back.
func mayLose(slice reflect.Value, k layout.Kind) bool {
	return k == layout.Reference || k.IsFloat() || shapeOfType(slice.Type().Elem()) != numberShape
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
