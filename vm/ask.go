//go:build linux

package vm

import (
	"fmt"
	"reflect"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// These are the calls that conversions make of objects. Each may take long, and objects may move.

// ask returns the result of one of the JDK's methods, which must not be null.
func (w *worker) ask(object layout.Ref, method binding.Method) (layout.Ref, error) {
	m := w.BootMethod(method)
	answer := w.runVirtual(m, layout.RefValue(object)).Ref()
	switch {
	case w.Failed():
		return 0, errThrown
	case answer == 0:
		return 0, fmt.Errorf("%s returned null", m.Name)
	}
	return answer, nil
}

// storeAnswer stores the result of a method with no parameters.
func (w *worker) storeAnswer(object layout.Ref, m *class.Method, to reflect.Value, depth int) error {
	if object == 0 || !w.ClassOf(object).IsSubtypeOf(m.Class) { // generics are not checked
		return fmt.Errorf("it is no %v", m.Class)
	}
	answer := w.runVirtual(m, layout.RefValue(object))
	if w.Failed() {
		return errThrown
	}
	return w.store(answer, m.Result(), to, depth)
}

// advance returns the next element of an Iterator, unless there is none or it throws.
func (w *worker) advance(iterator rt.Handle) (element layout.Ref, ok bool) {
	hasNext := w.runVirtual(w.BootMethod(binding.IteratorHasNext), layout.RefValue(iterator.Ref()))
	if w.Failed() || !hasNext.Bool() {
		return 0, false
	}
	element = w.runVirtual(w.BootMethod(binding.IteratorNext), layout.RefValue(iterator.Ref())).Ref()
	return element, !w.Failed()
}

// construct makes an object from another. It returns null if it throws.
func (w *worker) construct(constructor *class.Method, from rt.Handle) layout.Ref {
	if !w.initialize(constructor.Class) {
		return 0
	}
	made := w.Handle(w.Instantiate(constructor.Class))
	if !w.Failed() {
		w.run(constructor, layout.RefValue(made.Ref()), layout.RefValue(from.Ref()))
	}
	return made.Release()
}
