package jni

import (
	"fmt"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/reflection"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

func getFieldID(c call) layout.Value       { return c.fieldID(false) }
func getStaticFieldID(c call) layout.Value { return c.fieldID(true) }

// fieldID takes a class, a name and a descriptor.
func (c call) fieldID(static bool) layout.Value {
	if f := c.findField(c.class(1), c.text(2), c.text(3), static); f != nil {
		return layout.Value(f.Offset)
	}
	return 0
}

// findField initialises a class and returns a field of its, or throws and returns nil.
func (c call) findField(holder *class.Class, name, descriptor string, static bool) *class.Field {
	if !holder.IsPrimitive() && !c.Initialize(holder) {
		return nil
	}
	f := fieldWhere(holder, static, func(f *class.Field) bool { return f.Name == name && f.Descriptor == descriptor })
	switch {
	case f == nil && static:
		c.Throw(binding.NoSuchFieldError, name)
	case f == nil:
		c.Throw(binding.NoSuchFieldError, fmt.Sprintf("%v.%s %s", holder, name, descriptor))
	case c.Initialize(f.Class): // an interface's does not come with the class's
		return f
	}
	return nil
}

// fieldWhere returns the first static field, or the first that is not, that a class has and that matches; or nil.
func fieldWhere(holder *class.Class, static bool, matches func(*class.Field) bool) *class.Field {
	for c := holder; c != nil; c = c.Super {
		for i := range c.Fields {
			if f := &c.Fields[i]; f.IsStatic() == static && matches(f) {
				return f
			}
		}
		for _, implemented := range c.Interfaces {
			if f := fieldWhere(implemented, static, matches); f != nil {
				return f
			}
		}
	}
	return nil
}

// fieldWithID returns the field of a class's that a jfieldID names, or nil.
func fieldWithID(holder *class.Class, id layout.Addr, static bool) *class.Field {
	return fieldWhere(holder, static, func(f *class.Field) bool { return layout.Addr(f.Offset) == id })
}

func fromReflectedField(c call) layout.Value {
	f := reflection.FieldOf(c.Thread, c.object(1))
	if !c.Initialize(f.Class) {
		return 0
	}
	return layout.Value(f.Offset)
}

// toReflectedField takes a class, a field and whether that is static.
func toReflectedField(c call) layout.Value {
	f := fieldWithID(c.class(1), c.address(2), uint8(c.int(3)) != 0)
	if f == nil {
		c.fatal("ToReflectedField was given a field that the class lacks")
	}
	return c.made(reflection.NewField(c.Thread, f))
}

// These take an object or a class, a field, and any new value.

func (c call) field() layout.Addr       { return c.Mem.Field(c.object(1), uint32(c.address(2))) }
func (c call) staticField() layout.Addr { return c.Mem.At(layout.Offset(c.address(2))) }

func getField(c call, k layout.Kind) layout.Value       { return c.result(c.field().Load(k), k) }
func getStaticField(c call, k layout.Kind) layout.Value { return c.result(c.staticField().Load(k), k) }

func setField(c call, k layout.Kind) layout.Value {
	c.Mem.Store(c.field(), k, c.value(3, k))
	return 0
}

func setStaticField(c call, k layout.Kind) layout.Value {
	c.Mem.Store(c.staticField(), k, c.value(3, k))
	return 0
}
