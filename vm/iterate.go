//go:build linux

package vm

import (
	"context"
	"fmt"
	"iter"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
)

// All yields the elements of an Iterable, an Iterator, an Enumeration, a stream or an array, each as a T.
// An error is the last thing that it yields. It closes a stream when the loop ends.
func All[T any](ctx context.Context, o *Object) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		it := iteration{source: o}
		defer it.end(ctx)
		err := o.use(ctx, it.begin)
		for err == nil {
			var element T
			more := false
			err = o.use(ctx, func(w *worker) (err error) {
				value, declared := it.next(w)
				more = declared != nil
				if more {
					element, err = decode[T](w, value, declared)
				}
				if err != nil {
					return fmt.Errorf("vm: element %d: %w", it.count, err)
				}
				it.count++
				return nil
			})
			if err == nil && !more {
				err = it.close(ctx)
				break
			}
			if err == nil && !yield(element, nil) {
				return
			}
		}
		if err != nil {
			yield(*new(T), err)
		}
	}
}

// An iteration is the state of one loop over All.
type iteration struct {
	source        *Object
	iterator      *Object // nil for an array
	count         int
	mustClose     bool
	abandonedDone <-chan struct{} // closed when a step that was abandoned has ended
}

func (it *iteration) abandoned(ended <-chan struct{}) { it.abandonedDone = ended }

func (it *iteration) begin(w *worker) (err error) {
	w.onAbandon = it.abandoned
	object := it.source.ref(w)
	switch {
	case w.ClassOf(object).IsArray():
		return nil
	case w.IsInstance(object, binding.BaseStream):
		it.mustClose = true
		object, err = w.ask(object, binding.BaseStreamIterator)
	case w.IsInstance(object, binding.Iterable):
		object, err = w.ask(object, binding.IterableIterator)
	case w.IsInstance(object, binding.Iterator):
	case w.IsInstance(object, binding.Enumeration):
		object, err = w.ask(object, binding.EnumerationAsIterator)
	default:
		return fmt.Errorf("vm: %s is no Iterable, Iterator, Enumeration, stream or array", it.source.class)
	}
	if err == nil {
		it.iterator = w.keep(object)
	}
	return err
}

// next returns an element and its declared type, which is nil at the end or if it throws.
func (it *iteration) next(w *worker) (layout.Value, *javaClass) {
	if it.iterator == nil {
		array := it.source.ref(w)
		if it.count == w.Mem.Length(array) {
			return 0, nil
		}
		element := w.ClassOf(array).Element
		return w.Mem.Element(array, element.Kind, it.count).Load(element.Kind), element
	}
	if it.mustClose {
		w.onAbandon = it.abandoned
	}
	if element, ok := w.advance(w.Handle(it.iterator.ref(w))); ok {
		return layout.RefValue(element), w.VM.Classes.Object
	}
	return 0, nil
}

func (it *iteration) close(ctx context.Context) error {
	if !it.mustClose {
		return nil
	}
	it.mustClose = false
	return javaStream{ctx, it.source}.Close()
}

// end has nobody to tell of a failure to close.
func (it *iteration) end(ctx context.Context) {
	it.iterator.Release()
	if it.abandonedDone == nil {
		_ = it.close(ctx)
		return
	}
	go func() {
		<-it.abandonedDone
		_ = it.close(ctx)
	}()
}
