//go:build linux

package vm

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// A loan is a slice that a callback has for an array or a list, or a struct with such slices. What the callback changes
// in it goes back to Java when it returns. This is the reverse of copyback.go.
type loan struct {
	index  int           // of the argument, element or field that it is
	value  reflect.Value // the slice or the struct
	before reflect.Value // a shallow copy of the slice
	parts  []loan
}

// lend adds a loan for v, if there is any slice in it.
func lend(loans []loan, index int, v reflect.Value) []loan {
	v, s := inspect(v)
	l := loan{index: index, value: v}
	switch {
	case s == pointerShape && !v.IsNil():
		return lend(loans, index, v.Elem())
	case s == structShape:
		for i := range v.NumField() {
			l.parts = lend(l.parts, i, v.Field(i))
		}
		if l.parts == nil {
			return loans
		}
	case s == sliceShape && v.Len() > 0:
		l.value = v.Slice(0, v.Len()) // as v may be an element that the callback replaces
		l.before = reflect.AppendSlice(reflect.Zero(v.Type()), v)
		if mayHoldSlices(v.Type().Elem()) {
			for i := range v.Len() {
				l.parts = lend(l.parts, i, v.Index(i))
			}
		}
	default:
		return loans
	}
	return append(loans, l)
}

func mayHoldSlices(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Slice, reflect.Struct, reflect.Interface:
		return true
	case reflect.Pointer:
		return t != reflect.TypeFor[*Object]()
	}
	return false
}

func (l loan) hasChanged() bool {
	return l.hasNewElements() || slices.ContainsFunc(l.parts, loan.hasChanged)
}

func (l loan) hasNewElements() bool {
	return l.before.IsValid() && !bytes.Equal(bytesOf(l.value), bytesOf(l.before))
}

// giveBackAll updates the arguments of a callback that has ended with an error, or nil. It returns the first error.
func (w *worker) giveBackAll(loans []loan, args rt.Args, params []javaType, failure error) error {
	for _, l := range loans {
		if !l.hasChanged() {
			continue
		}
		if err := w.giveBack(l, args.Ref(l.index), params[l.index]); err != nil {
			return cmp.Or(failure, fmt.Errorf("what the Go function has written to argument %d: %w", l.index+1, err))
		}
	}
	return failure
}

var errChangedMeanwhile = errors.New("other code has changed it meanwhile")

func (w *worker) giveBack(l loan, object layout.Ref, declared javaType) error {
	defer w.ReleaseHandles(w.HandleMark())
	switch {
	case object == 0:
		return errChangedMeanwhile
	case !l.before.IsValid():
		return w.giveBackFields(l, w.Handle(object), declared)
	case w.ClassOf(object).IsArray():
		return w.giveBackArray(l, w.Handle(object), declared)
	case w.IsInstance(object, binding.Collection):
		return w.giveBackCollection(l, w.Handle(object), declared)
	}
	return errChangedMeanwhile
}

func (w *worker) giveBackFields(l loan, record rt.Handle, declared javaType) error {
	c := w.ClassOf(record.Ref())
	matches, err := w.matchesOf(l.value.Type(), c, toGo)
	if err != nil {
		return err
	}
	if declared.javaClass != c {
		declared = rawType(c)
	}
	constructor, err := w.canonicalConstructor(declared, matches)
	if err != nil {
		return err
	}
	for _, part := range l.parts {
		i := slices.IndexFunc(matches, func(m match) bool { return m.field == part.index })
		if i < 0 || !part.hasChanged() {
			continue
		}
		accessor := c.Method(matches[i].name, "()"+matches[i].descriptor) // which storeRecord has called
		component := w.runVirtual(accessor, layout.RefValue(record.Ref())).Ref()
		if w.Failed() {
			return errThrown
		}
		if err := w.giveBack(part, component, constructor.params[i]); err != nil {
			return within(err, "component %s", matches[i].name)
		}
	}
	return nil
}

func (w *worker) giveBackArray(l loan, array rt.Handle, declared javaType) error {
	c := w.ClassOf(array.Ref()).Element
	if w.Mem.Length(array.Ref()) != l.value.Len() {
		return errChangedMeanwhile
	}
	if hasBitsOf(l.value, c.Kind) {
		copyChanges(w.elementBytes(array.Ref(), c.Kind), bytesOf(l.value), bytesOf(l.before))
		return nil
	}
	element := rawType(c)
	if declared.IsArray() && declared.Element.IsSubtypeOf(c) {
		element = declared.elementType()
	}
	before := w.Handle(w.Clone(array.Ref()))
	if w.Failed() {
		return errThrown
	}
	return w.giveBackElements(l, before, element, func(i int, value layout.Value) {
		w.Mem.Store(w.Mem.Element(array.Ref(), c.Kind, i), c.Kind, value)
	})
}

// giveBackCollection sets the elements of a list. Other collections have no places to set.
func (w *worker) giveBackCollection(l loan, collection rt.Handle, declared javaType) error {
	array, err := w.ask(collection.Ref(), binding.CollectionToArray)
	if err != nil {
		return err
	}
	if w.Mem.Length(array) != l.value.Len() {
		return errChangedMeanwhile
	}
	before, element := w.Handle(array), w.typeArgument(declared, 0)
	if !w.IsInstance(collection.Ref(), binding.List) {
		return w.giveBackParts(l, before, element)
	}
	set := w.BootMethod(binding.ListSet)
	return w.giveBackElements(l, before, element, func(i int, value layout.Value) {
		w.runVirtual(set, layout.RefValue(collection.Ref()), layout.IntValue(int32(i)), value)
	})
}

func (w *worker) giveBackParts(l loan, elements rt.Handle, element javaType) error {
	for _, part := range l.parts {
		if !part.hasChanged() {
			continue
		}
		if err := w.giveBack(part, w.Mem.Refs(elements.Ref())[part.index], element); err != nil {
			return within(err, "element %d", part.index)
		}
	}
	return nil
}

// giveBackElements sets each element that has changed. One that has only moved stays the same Java object.
func (w *worker) giveBackElements(l loan, before rt.Handle, element javaType, set func(int, layout.Value)) error {
	if err := w.giveBackParts(l, before, element); err != nil {
		return err
	}
	k, size := w.ClassOf(before.Ref()).Element.Kind, int(l.value.Type().Elem().Size())
	for _, c := range changesBetween(bytesOf(l.before), bytesOf(l.value), size, mayLose(l.value, k)) {
		value := w.Mem.Element(before.Ref(), k, c.from).Load(k)
		if c.isNew() {
			target := element
			if k == layout.Reference {
				target = w.typeToReplace(value.Ref(), l.value.Index(c.to), element)
			}
			var err error
			if value, err = w.toJava(l.value.Index(c.to), target); err != nil {
				return within(err, "element %d", c.to)
			}
		}
		set(c.to, value)
		if w.Failed() {
			return errThrown
		}
	}
	return nil
}

// typeToReplace returns what an element must become. Where the declaration does not say, the old element does, unless
// the slice is one of any type.
func (w *worker) typeToReplace(old layout.Ref, v reflect.Value, declared javaType) javaType {
	if old == 0 || isAny(v.Type()) || shapeOfType(v.Type()) == objectShape {
		return declared
	}
	c := w.ClassOf(old)
	switch {
	case c.Super != nil && isEnum(c.Super):
		c = c.Super
	case w.IsInstance(old, binding.List):
		c = w.BootClass(binding.ArrayList)
	case w.IsInstance(old, binding.Collection):
		c = w.BootClass(binding.LinkedHashSet)
	}
	if declared.args == nil && c.IsSubtypeOf(declared.javaClass) && w.mayConvert(v.Type(), rawType(c)) {
		return rawType(c)
	}
	return declared
}
