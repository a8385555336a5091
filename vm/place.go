//go:build linux

package vm

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// A place is a field or an element, or the reason why there is none.
type place struct {
	name     string
	declared javaType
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
	case f == nil && o == nil && isEnum(c):
		p.err = errors.New("the enum has no such constant")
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

func (w *worker) typeOf(f *class.Field) (javaType, error) {
	if t, known := w.fields[f]; known {
		return t, nil
	}
	var t javaType
	w.runTask(func() { t = w.loadFieldType(f.Class.Loader, f.Descriptor, f.Member().Attributes().Signature(), nil) })
	if w.Failed() || !w.initialize(f.Class) {
		return t, errThrown
	}
	if f.Class.IsInitialized() {
		remember(&w.fields, f, t)
	}
	return t, nil
}

func (w *worker) elementOf(o *Object, i int) place {
	element := w.ClassOf(o.ref(w)).Element
	p := place{
		name:     o.class,
		declared: rawType(element),
		address:  func() layout.Addr { return w.Mem.Element(o.ref(w), element.Kind, i) },
	}
	if length := w.Mem.Length(o.ref(w)); i < 0 || i >= length {
		p.err = fmt.Errorf("index %d is out of bounds for length %d", i, length)
	}
	return p
}

func get[T any](w *worker, p place) (value T, err error) {
	if p.err != nil {
		return value, p.wrap(p.err)
	}
	value, err = decode[T](w, p.address().LoadVolatile(p.declared.Kind), p.declared.javaClass)
	return value, p.wrap(err)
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
