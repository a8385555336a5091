package oscall

import (
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// An Object is an instance of one of the JDK's classes. It lasts until objects may move.
type Object struct {
	t   *rt.Thread
	ref layout.Ref
}

// Object returns argument i.
func (c Call) Object(i int) Object { return Object{c.Thread, c.Ref(i)} }

// Initialize initializes boot classes, which may run Java code.
func (c Call) Initialize(classes ...string) error {
	for _, name := range classes {
		if !c.Thread.Initialize(c.Thread.BootClass(name)) {
			return c.Thread.Err()
		}
	}
	return nil
}

// Fields holds values for fields.
type Fields map[binding.Field]layout.Value

// New returns an instance of an initialized boot class. No constructor runs, so objects
// do not move and a whole graph can be made without handles.
func (c Call) New(class string, fields Fields) Object {
	o := Object{c.Thread, c.Thread.NewObject(c.Thread.BootClass(class))}
	for name, value := range fields {
		o.Set(name, value)
	}
	return o
}

// NewArray returns an array of a boot class.
func (c Call) NewArray(element string, values []layout.Value) layout.Value {
	t := c.Thread
	array := t.NewArray(t.BootClass(element).ArrayClass(), len(values))
	for i, v := range values {
		t.SetElement(array, i, v.Ref())
	}
	return layout.RefValue(array)
}

// NewBytes returns a byte array.
func (c Call) NewBytes(s string) layout.Value { return layout.RefValue(c.Thread.NewBytes([]byte(s))) }

// NewInts returns an int array.
func (c Call) NewInts(values ...int32) layout.Value {
	array := c.Thread.NewPrimitiveArray(layout.Int, len(values))
	copy(c.Thread.Mem.Ints(array), values)
	return layout.RefValue(array)
}

// Value returns the reference to o.
func (o Object) Value() layout.Value { return layout.RefValue(o.ref) }

// Get reads a field.
func (o Object) Get(name binding.Field) layout.Value {
	f := o.field(name)
	return o.t.Mem.Field(o.ref, f.Offset).Load(f.Kind)
}

// Set writes a field.
func (o Object) Set(name binding.Field, v layout.Value) {
	f := o.field(name)
	o.t.Mem.Store(o.t.Mem.Field(o.ref, f.Offset), f.Kind, v)
}

// Object returns the object in a field.
func (o Object) Object(name binding.Field) Object { return Object{o.t, o.Get(name).Ref()} }

// Bytes views a byte array.
func (o Object) Bytes() []byte { return o.t.Mem.Bytes(o.ref) }

func (o Object) field(name binding.Field) *class.Field { return o.t.FieldOf(o.ref, name) }

func (o Object) address(name binding.Field) layout.Addr {
	return o.t.Mem.Field(o.ref, o.field(name).Offset)
}
