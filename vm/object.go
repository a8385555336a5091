//go:build linux

package vm

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
)

// An Object is a Java object, which it keeps alive until Go drops it or calls Release. Any goroutine may use it.
// Two Objects may stand for one Java object.
//
// A pointer to a type such as "type Document vm.Object" is converted as an *Object is. Its class is not checked
// until a method is called or it is passed. The command "moka bind" writes such types.
type Object struct {
	vm         *VM
	cell       layout.Cell
	isReleased atomic.Bool // a copy would not keep the Java object alive, so go vet refuses one
	class      string
}

// ErrReleased is the error of using an Object after Release.
var ErrReleased = errors.New("vm: the object has been released")

var errNilObject = errors.New("vm: the object is nil")

// Class returns the name of the object's class, such as "java.util.ArrayList" or "int[]".
func (o *Object) Class() string { return o.class }

// Release lets Java collect the object without waiting for Go's collector. It closes nothing.
// Calls in progress go on. It may be repeated, and o may be nil.
func (o *Object) Release() {
	if o != nil && o.vm != nil && !o.isReleased.Swap(true) {
		o.vm.roots.release(o)
	}
}

// String returns the result of toString, or says why there is none.
func (o *Object) String() string {
	if o == nil {
		return "<nil>"
	}
	text := "null"
	err := o.use(context.Background(), func(w *worker) error {
		if s := w.CallMethod(binding.ObjectToString, layout.RefValue(o.ref(w))).Ref(); s != 0 {
			text = w.GoString(s)
		}
		return nil
	})
	if err != nil {
		return fmt.Sprintf("%s (%v)", o.class, err)
	}
	return text
}

// MarshalJSON fails, so that an Object is not silently written as an empty one.
func (o *Object) MarshalJSON() ([]byte, error) {
	return nil, fmt.Errorf("vm: a %s has no JSON form: convert it with vm.As first", o.class)
}

// InstanceOf reports whether the object is an instance of a class or an interface. A nil one is not.
func (o *Object) InstanceOf(ctx context.Context, class string) (is bool, err error) {
	if o == nil {
		return false, nil
	}
	err = o.use(ctx, func(w *worker) error {
		own := w.ClassOf(o.ref(w))
		if hasSupertype(own, classfile.InternalName(classfile.FromUTF8(class))) { // of whichever loader
			is = true
		} else if c := w.loadClass(class); c != nil {
			is = own.IsSubtypeOf(c)
		}
		return nil
	})
	return is, err
}

func hasSupertype(c *javaClass, name string) bool {
	isNamed := func(c *javaClass) bool { return c.Name == name }
	return c != nil && (isNamed(c) || slices.ContainsFunc(c.AllInterfaces, isNamed) || hasSupertype(c.Super, name))
}

// ref returns the Java object. If another goroutine has released o, it panics with ErrReleased, which ends the call.
func (o *Object) ref(w *worker) layout.Ref {
	value, err := o.value(w)
	if err != nil {
		panic(err)
	}
	return value.Ref()
}

// value is ref for a callback too, which has Java frames above its call.
func (o *Object) value(w *worker) (layout.Value, error) {
	if o.isReleased.Load() { // otherwise its cell lasts until the next safepoint
		return 0, ErrReleased
	}
	object := *w.Mem.Cell(o.cell)
	runtime.KeepAlive(o) // or another thread could free the cell before it is read
	return layout.RefValue(object), nil
}

// usableValue reports false for an object that has been released, or is another VM's.
func (w *worker) usableValue(o *Object) (layout.Value, bool) {
	if o.vm != w.vm {
		return 0, false
	}
	value, err := o.value(w)
	return value, err == nil
}

func (o *Object) use(ctx context.Context, body func(*worker) error) error {
	if o == nil || o.vm == nil {
		return errNilObject
	}
	return o.vm.call(ctx, body)
}

// Get returns the value of a field of an object as a T.
func Get[T any](ctx context.Context, o *Object, field string) (value T, err error) {
	err = o.use(ctx, func(w *worker) (err error) {
		value, err = get[T](w, w.fieldOf(w.ClassOf(o.ref(w)), field, o))
		return err
	})
	return value, err
}

// Get is the function Get, for a value of any type.
func (o *Object) Get(ctx context.Context, field string) (any, error) { return Get[any](ctx, o, field) }

// Set changes a field of the object that is not final.
func (o *Object) Set(ctx context.Context, field string, value any) error {
	return o.use(ctx, func(w *worker) error { return w.set(w.fieldOf(w.ClassOf(o.ref(w)), field, o), value) })
}

// GetStatic returns the value of a static field as a T.
func GetStatic[T any](ctx context.Context, m *VM, class, field string) (value T, err error) {
	err = m.callOnClass(ctx, class, func(w *worker, c *javaClass) (err error) {
		value, err = get[T](w, w.fieldOf(c, field, nil))
		return err
	})
	return value, err
}

// GetStatic is the function GetStatic, for a value of any type.
func (m *VM) GetStatic(ctx context.Context, class, field string) (any, error) {
	return GetStatic[any](ctx, m, class, field)
}

// SetStatic changes a static field that is not final.
func (m *VM) SetStatic(ctx context.Context, class, field string, value any) error {
	return m.callOnClass(ctx, class, func(w *worker, c *javaClass) error { return w.set(w.fieldOf(c, field, nil), value) })
}

// NewArray returns a Java array of zeros, such as a buffer for Java code to fill. The element type is
// named as in "byte" or "java.lang.String".
func (m *VM) NewArray(ctx context.Context, element string, length int) (array *Object, err error) {
	err = m.callOnClass(ctx, element+"[]", func(w *worker, c *javaClass) error {
		if made := w.AllocateArray(c, length); made != 0 {
			array = w.keep(made)
		}
		return nil
	})
	return array, err
}

// Len returns the length of an array.
func (o *Object) Len(ctx context.Context) (length int, err error) {
	err = o.useArray(ctx, func(w *worker) error {
		length = w.Mem.Length(o.ref(w))
		return nil
	})
	return length, err
}

// Index returns an element of an array.
func (o *Object) Index(ctx context.Context, i int) (value any, err error) {
	err = o.useArray(ctx, func(w *worker) (err error) {
		value, err = get[any](w, w.elementOf(o, i))
		return err
	})
	return value, err
}

// SetIndex changes an element of an array.
func (o *Object) SetIndex(ctx context.Context, i int, value any) error {
	return o.useArray(ctx, func(w *worker) error { return w.set(w.elementOf(o, i), value) })
}

// As converts an object to a Go value, as a method's result would be.
func As[T any](ctx context.Context, o *Object) (value T, err error) {
	err = o.use(ctx, func(w *worker) (err error) {
		value, err = decode[T](w, layout.RefValue(o.ref(w)), w.ClassOf(o.ref(w)))
		return place{name: o.class}.wrap(err)
	})
	return value, err
}

func (o *Object) useArray(ctx context.Context, body func(*worker) error) error {
	return o.use(ctx, func(w *worker) error {
		if !w.ClassOf(o.ref(w)).IsArray() {
			return fmt.Errorf("vm: %s is not an array", o.class)
		}
		return body(w)
	})
}
