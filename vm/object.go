package vm

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// An Object is a Java object, which it keeps alive until Go drops it. Any goroutine may use it.
// Two Objects may stand for one Java object.
type Object struct {
	_     [0]sync.Mutex // a copy would not keep the Java object alive, so go vet refuses one
	vm    *VM
	cell  layout.Cell
	class string
}

// Class returns the name of the object's class, such as "java.util.ArrayList" or "int[]".
func (o *Object) Class() string { return o.class }

func (o *Object) ref(w *worker) layout.Ref { return *w.Mem.Cell(o.cell) }

func (o *Object) use(ctx context.Context, body func(*worker) error) error {
	if o == nil || o.vm == nil {
		return errors.New("vm: the object is nil")
	}
	return o.vm.call(ctx, body)
}

// Get returns the value of a field of the object.
func (o *Object) Get(ctx context.Context, field string) (value any, err error) {
	err = o.use(ctx, func(w *worker) error { return w.get(w.fieldOf(w.ClassOf(o.ref(w)), field, o), &value) })
	return value, err
}

// Set changes a field of the object that is not final.
func (o *Object) Set(ctx context.Context, field string, value any) error {
	return o.use(ctx, func(w *worker) error { return w.set(w.fieldOf(w.ClassOf(o.ref(w)), field, o), value) })
}

// GetStatic returns the value of a static field.
func (m *VM) GetStatic(ctx context.Context, class, field string) (value any, err error) {
	err = m.callOnClass(ctx, class, func(w *worker, c *javaClass) error { return w.get(w.fieldOf(c, field, nil), &value) })
	return value, err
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
	err = o.useArray(ctx, func(w *worker) error { return w.get(w.elementOf(o, i), &value) })
	return value, err
}

// SetIndex changes an element of an array.
func (o *Object) SetIndex(ctx context.Context, i int, value any) error {
	return o.useArray(ctx, func(w *worker) error { return w.set(w.elementOf(o, i), value) })
}

// As converts an array, a string or a boxed number to a Go value, as a method's result would be.
func As[T any](ctx context.Context, o *Object) (value T, err error) {
	err = o.use(ctx, func(w *worker) error {
		target := reflect.ValueOf(&value).Elem()
		return place{name: o.class}.wrap(w.store(layout.RefValue(o.ref(w)), layout.Reference, target, 0))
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

// A place is a field or an element, or the reason why there is none.
type place struct {
	name     string
	declared *javaClass
	address  func() layout.Addr // asked at the last moment, as objects move
	final    bool
	err      error
}

func (p place) wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("vm: %s: %w", p.name, err)
}

// fieldOf finds a field of an object, or with no object a static field.
func (w *worker) fieldOf(c *javaClass, name string, o *Object) place {
	p := place{name: c.String() + "." + name}
	f := c.Field(classfile.FromUTF8(name))
	for i := 0; f == nil && i < len(c.AllInterfaces); i++ {
		f = c.AllInterfaces[i].Field(classfile.FromUTF8(name))
	}
	switch {
	case f == nil:
		p.err = errors.New("there is no such field")
	case f.IsStatic() && o != nil:
		p.err = errors.New("the field is static")
	case !f.IsStatic() && o == nil:
		p.err = errors.New("the field is not static")
	default:
		p.declared, p.err = w.typeOf(f)
		p.final, p.address = f.IsFinal(), f.StaticAddr
		if o != nil {
			p.address = func() layout.Addr { return w.Mem.Field(o.ref(w), f.Offset) }
		}
	}
	return p
}

func (w *worker) typeOf(f *class.Field) (*javaClass, error) {
	c, err := f.Class.Loader.LoadType(w.Thread, f.Descriptor)
	w.Fail(err)
	if w.Failed() || !w.Initialize(f.Class) {
		return nil, errThrown
	}
	return c, nil
}

func (w *worker) elementOf(o *Object, i int) place {
	element := w.ClassOf(o.ref(w)).Element
	p := place{
		name:     o.class,
		declared: element,
		address:  func() layout.Addr { return w.Mem.Element(o.ref(w), element.Kind, i) },
	}
	if length := w.Mem.Length(o.ref(w)); i < 0 || i >= length {
		p.err = fmt.Errorf("index %d is out of bounds for length %d", i, length)
	}
	return p
}

func (w *worker) get(p place, value *any) error {
	if p.err != nil {
		return p.wrap(p.err)
	}
	return p.wrap(w.toGo(p.address().LoadVolatile(p.declared.Kind), p.declared, reflect.ValueOf(value).Elem()))
}

func (w *worker) set(p place, v any) error {
	if p.final {
		p.err = errors.New("the field is final")
	}
	if p.err != nil {
		return p.wrap(p.err)
	}
	value, err := w.toJava(reflect.ValueOf(v), p.declared)
	if err == nil {
		w.Mem.StoreVolatile(p.address(), p.declared.Kind, value)
	}
	return p.wrap(err)
}

// nameOf returns the name of a class in memory of Go's own, as the VM's names last only until Close.
func nameOf(c *javaClass) string {
	if c.IsArray() {
		return nameOf(c.Element) + "[]"
	}
	return clone(c.String())
}

// clone returns a name from a class file as Go text of its own.
func clone(name string) string { return string([]byte(classfile.ToUTF8(name))) }
