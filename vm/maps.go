//go:build linux

package vm

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
)

func (w *worker) costOfMap(m reflect.Value, target javaType, depth int) cost {
	total := nearness(w.BootClass(binding.LinkedHashMap), target.javaClass)
	keys, values := w.typeArgument(target, 0), w.typeArgument(target, 1)
	for entries := m.MapRange(); total < impossible && entries.Next(); {
		total += onlyImpossible(w.costOf(entries.Key(), keys, depth) + w.costOf(entries.Value(), values, depth))
	}
	return total
}

// fromMap makes a LinkedHashMap, in the order of the keys if those are strings or numbers.
func (w *worker) fromMap(m reflect.Value, target javaType) (layout.Value, error) {
	var entries [][2]reflect.Value
	for key, value := range m.Seq2() {
		entries = append(entries, [2]reflect.Value{key, value})
	}
	slices.SortFunc(entries, func(a, b [2]reflect.Value) int { return compareKeys(a[0], b[0]) })

	firstSlice := len(w.slices)
	made, key := w.Handle(w.New(binding.NewLinkedHashMap)), w.Handle(0)
	put := w.BootMethod(binding.MapPut)
	for _, entry := range entries {
		if w.Failed() {
			break
		}
		value, err := w.convert(entry[0], w.typeArgument(target, 0))
		if err == nil {
			key.Set(value.Ref())
			value, err = w.convert(entry[1], w.typeArgument(target, 1))
		}
		if err != nil {
			return 0, within(err, "key %v", entry[0])
		}
		w.runVirtual(put, layout.RefValue(made.Ref()), layout.RefValue(key.Ref()), value)
	}
	if !w.Failed() && int(*w.Field(made.Ref(), binding.HashMapSize).Int32()) < len(entries) {
		return 0, errors.New("two keys of the map are equal in Java")
	}
	return w.made(w.release(made, firstSlice))
}

func compareKeys(a, b reflect.Value) int {
	switch {
	case a.Kind() == reflect.String:
		return cmp.Compare(a.String(), b.String())
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	}
	return 0
}

func (w *worker) storeMap(m layout.Ref, to reflect.Value, depth int) error {
	set, err := w.ask(m, binding.MapEntrySet)
	if err != nil {
		return err
	}
	iterator, err := w.ask(set, binding.IterableIterator) // some maps use one entry again and again
	if err != nil {
		return err
	}
	to.Set(reflect.MakeMap(to.Type()))
	entries, entry := w.Handle(iterator), w.Handle(0)
	for {
		next, ok := w.advance(entries)
		if !ok {
			entries.Release()
			_, err := w.made(0)
			return err
		}
		entry.Set(next)
		key, value := reflect.New(to.Type().Key()).Elem(), reflect.New(to.Type().Elem()).Elem()
		if err := w.storeAnswer(entry.Ref(), w.BootMethod(binding.MapEntryKey), key, depth); err != nil {
			return within(err, "a key")
		}
		if !key.Comparable() {
			return fmt.Errorf("a key: %#v cannot be the key of a Go map", key)
		}
		if to.MapIndex(key).IsValid() {
			return fmt.Errorf("two keys become %v", key)
		}
		if err := w.storeAnswer(entry.Ref(), w.BootMethod(binding.MapEntryValue), value, depth); err != nil {
			return within(err, "key %v", key)
		}
		to.SetMapIndex(key, value)
	}
}
