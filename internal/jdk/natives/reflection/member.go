package reflection

import (
	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

const (
	annotations     = "RuntimeVisibleAnnotations"
	typeAnnotations = "RuntimeVisibleTypeAnnotations"
)

// MethodOf returns the method that a java.lang.reflect.Method or Constructor stands for.
func MethodOf(t *rt.Thread, executable layout.Ref) *class.Method {
	c, slot := ownerAndSlot(t, executable)
	return &c.Methods[slot]
}

// FieldOf returns the field that a java.lang.reflect.Field stands for.
func FieldOf(t *rt.Thread, field layout.Ref) *class.Field {
	c, slot := ownerAndSlot(t, field)
	return &c.Fields[slot]
}

func ownerAndSlot(t *rt.Thread, member layout.Ref) (*class.Class, int32) {
	owner := t.VM.Classes.Mirrored(*t.Field(member, binding.ReflectedClazz).Ref())
	return owner, *t.Field(member, binding.ReflectedSlot).Int32()
}

// attributeBytes returns the body of an attribute that came with Java 5, or null.
func attributeBytes(t *rt.Thread, c *class.Class, attributes classfile.Attributes, name string) layout.Ref {
	if body, ok := attributes.Find(name); ok && c.File.Major >= classfile.Java5 {
		return t.NewBytes(body)
	}
	return 0
}

func signature(t *rt.Thread, c *class.Class, attributes classfile.Attributes) layout.Ref {
	if c.File.Major < classfile.Java5 {
		return 0
	}
	return optionalName(t, attributes.Signature())
}

// loadType returns the class of a field descriptor or V, as c sees it, or nil if an exception is pending.
func loadType(t *rt.Thread, c *class.Class, descriptor string) *class.Class {
	if t.Failed() {
		return nil
	}
	loaded, err := c.Loader.LoadType(t, descriptor)
	t.Fail(err)
	return loaded
}

// paramTypes is loadType for each parameter of m.
func paramTypes(t *rt.Thread, m *class.Method) []*class.Class {
	var types []*class.Class
	for p := range classfile.Params(m.Descriptor) {
		types = append(types, loadType(t, m.Class, p))
	}
	return types
}

// newArray returns an array of a boot class whose elements make gives one by one. Objects may move.
func newArray(t *rt.Thread, className string, length int, make func(i int) layout.Ref) layout.Value {
	array := t.Handle(t.NewArray(t.BootClass(className).ArrayClass(), length))
	for i := 0; i < length && !t.Failed(); i++ {
		element := make(i)
		t.SetElement(array.Ref(), i, element)
	}
	return layout.RefValue(array.Release())
}

// newMember returns an instance of a reflective class, with the fields that all members have.
func newMember(t *rt.Thread, kind, owner *class.Class, attributes classfile.Attributes) object {
	o := object{t, t.NewObject(kind)}
	o.set(binding.ReflectedClazz, owner.Mirror())
	o.set(binding.ReflectedSignature, signature(t, owner, attributes))
	o.set(binding.ReflectedAnnotations, attributeBytes(t, owner, attributes, annotations))
	return o
}

func declaredFields(t *rt.Thread, c *class.Class, a rt.Args) layout.Value {
	var fields []*class.Field
	for i := range c.Fields {
		if f := &c.Fields[i]; !a.Bool(1) || f.Access.Has(classfile.Public) {
			fields = append(fields, f)
		}
	}
	if err := c.Link(t); err != nil {
		return t.Fail(err)
	}
	return newArray(t, binding.ReflectField, len(fields), func(i int) layout.Ref { return NewField(t, fields[i]) })
}

// NewField returns a java.lang.reflect.Field, or throws.
func NewField(t *rt.Thread, f *class.Field) layout.Ref {
	fieldType, kind := loadType(t, f.Class, f.Descriptor), initialized(t, binding.ReflectField)
	if t.Failed() {
		return 0
	}
	o := newMember(t, kind, f.Class, f.Member().Attributes())
	o.set(binding.ReflectedName, t.InternName(f.Name))
	o.set(binding.ReflectedType, fieldType.Mirror())
	o.setInt(binding.ReflectedSlot, int(f.Index))
	o.setInt(binding.ReflectedModifiers, int(f.Member().Modifiers()))
	t.Mem.Store(t.Field(o.ref, binding.ReflectedTrustedFinal), layout.Boolean, layout.BoolValue(f.IsUnmodifiable()))
	return o.ref
}

func declaredMethods(t *rt.Thread, c *class.Class, publicOnly, constructors bool) layout.Value {
	var methods []*class.Method
	for i := range c.Methods {
		m := &c.Methods[i]
		isVisible := !publicOnly || m.Access.Has(classfile.Public)
		if isVisible && m.IsConstructor() == constructors && m.Name != "<clinit>" {
			methods = append(methods, m)
		}
	}
	if err := c.Link(t); err != nil {
		return t.Fail(err)
	}
	element := func(i int) layout.Ref { return NewExecutable(t, methods[i]) }
	return newArray(t, executableClass(constructors), len(methods), element)
}

func executableClass(constructor bool) string {
	if constructor {
		return binding.Constructor
	}
	return binding.ReflectMethod
}

// NewExecutable returns a Method or a Constructor, or throws.
func NewExecutable(t *rt.Thread, m *class.Method) layout.Ref {
	c, attributes := m.Class, m.Member().Attributes()
	params, result := paramTypes(t, m), loadType(t, c, classfile.Result(m.Descriptor))
	throws := m.Member().Exceptions()
	exceptions := make([]*class.Class, throws.Len())
	for i := 0; i < len(exceptions) && !t.Failed(); i++ {
		var err error
		exceptions[i], err = c.ResolveClass(t, throws.At(i))
		t.Fail(err)
	}
	kind := initialized(t, executableClass(m.IsConstructor()))
	if t.Failed() {
		return 0
	}
	o := newMember(t, kind, c, attributes)
	o.setInt(binding.ReflectedSlot, int(m.Index))
	o.setInt(binding.ReflectedModifiers, int(m.Member().Modifiers())) // the VM may have made it native
	o.set(binding.ReflectedParameterTypes, mirrors(t, params))
	o.set(binding.ReflectedExceptionTypes, mirrors(t, exceptions))
	o.set(binding.ReflectedParameterAnnotations, attributeBytes(t, c, attributes, "RuntimeVisibleParameterAnnotations"))
	if !m.IsConstructor() {
		o.set(binding.ReflectedName, t.InternName(m.Name))
		o.set(binding.ReflectedReturnType, result.Mirror())
		o.set(binding.ReflectedAnnotationDefault, attributeBytes(t, c, attributes, "AnnotationDefault"))
	}
	return o.ref
}

func getParameters(t *rt.Thread, a rt.Args) layout.Value {
	m := MethodOf(t, a.Ref(0))
	parameters, ok := m.Member().Parameters()
	kind := initialized(t, binding.Parameter)
	if !ok || t.Failed() {
		return 0
	}
	return newArray(t, binding.Parameter, len(parameters), func(i int) layout.Ref {
		p, o := parameters[i], object{t, t.NewObject(kind)}
		if p.Name != 0 {
			if !checkConstant(t, m.Pool(), int32(p.Name), classfile.TagUTF8) {
				return 0
			}
			o.set(binding.ParameterName, t.NewName(m.Pool().UTF8(p.Name)))
		}
		o.setInt(binding.ParameterModifiers, int(p.Access))
		o.setInt(binding.ParameterIndex, i)
		o.set(binding.ParameterExecutable, a.Ref(0))
		return o.ref
	})
}

func recordComponents(t *rt.Thread, c *class.Class) layout.Value {
	components, kind := c.File.RecordComponents(), initialized(t, binding.RecordComponent)
	return newArray(t, binding.RecordComponent, len(components), func(i int) layout.Ref {
		component := components[i]
		name, descriptor := c.File.Pool.UTF8(component.Name), c.File.Pool.UTF8(component.Descriptor)
		componentType := loadType(t, c, descriptor)
		var accessor layout.Ref
		if m := c.Method(name, "()"+descriptor); m != nil {
			accessor = NewExecutable(t, m)
		}
		if t.Failed() {
			return 0
		}
		o := newMember(t, kind, c, component.Attributes)
		o.set(binding.ReflectedName, t.InternName(name))
		if generic := component.Attributes.Signature(); generic != "" {
			o.set(binding.ReflectedSignature, t.InternName(generic)) // a program may compare it by identity
		}
		o.set(binding.ReflectedType, componentType.Mirror())
		o.set(binding.ReflectedAccessor, accessor)
		o.set(binding.ReflectedTypeAnnotations, attributeBytes(t, c, component.Attributes, typeAnnotations))
		return o.ref
	})
}
