package jni

import (
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/reflection"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

func getMethodID(c call) layout.Value       { return c.methodID(false) }
func getStaticMethodID(c call) layout.Value { return c.methodID(true) }

// methodID takes a class, a name and a descriptor.
func (c call) methodID(static bool) layout.Value {
	name := "<init>"
	if c.address(2) != 0 {
		name = c.text(2)
	}
	if m := c.findMethod(c.class(1), name, c.text(3), static); m != nil {
		return layout.Value(m.Offset)
	}
	return 0
}

// findMethod initialises a class and returns a method of its, or throws and returns nil.
func (c call) findMethod(holder *class.Class, name, descriptor string, static bool) (m *class.Method) {
	switch {
	case holder.IsPrimitive():
	case !c.Initialize(holder):
		return nil
	case name == "<init>" || name == "<clinit>":
		m = holder.Method(name, descriptor)
	default:
		m = holder.FindMethod(name, descriptor)
	}
	if m != nil && m.IsStatic() == static {
		return m
	}
	wanted := holder.Descriptor() + "." + name + descriptor
	if static {
		wanted = "static " + wanted
	}
	c.Throw(binding.NoSuchMethodError, wanted)
	return nil
}

func fromReflectedMethod(c call) layout.Value {
	m := reflection.MethodOf(c.Thread, c.object(1))
	if !c.Initialize(m.Class) {
		return 0
	}
	return layout.Value(m.Offset)
}

// toReflectedMethod takes a class, a method and whether that is static.
func toReflectedMethod(c call) layout.Value {
	return c.made(reflection.NewExecutable(c.Thread, c.method(2)))
}

// callVirtual takes a receiver, a method and the arguments.
func callVirtual(c call, form argumentForm) layout.Value {
	receiver := c.object(1)
	if receiver == 0 {
		return c.ThrowNullPointer()
	}
	m, err := c.ClassOf(receiver).SelectVirtual(c.method(2))
	if err != nil {
		return c.Fail(err)
	}
	return c.invoke(m, receiver, c.arguments(3, form))
}

// callNonvirtual takes a receiver, a class, a method and the arguments.
func callNonvirtual(c call, form argumentForm) layout.Value {
	if c.object(1) == 0 {
		return c.ThrowNullPointer()
	}
	if m := c.method(3); m.IsAbstract() {
		return c.Throw(binding.AbstractMethodError, m.Name)
	}
	return c.invoke(c.method(3), c.object(1), c.arguments(4, form))
}

// callStatic takes a class, a method and the arguments.
func callStatic(c call, form argumentForm) layout.Value {
	m := c.method(2)
	if !c.Initialize(m.Class) { // another thread may have got the method while it ran the initialiser
		return 0
	}
	return c.invoke(m, 0, c.arguments(3, form))
}

// newObject takes a class, a constructor and the arguments.
func newObject(c call, form argumentForm) layout.Value {
	return c.construct(c.class(1), c.method(2), c.arguments(3, form))
}

func (c call) construct(instantiated *class.Class, constructor *class.Method, args argumentReader) layout.Value {
	object := c.Handle(c.AllocateInstance(instantiated))
	if !c.Failed() {
		c.invoke(constructor, object.Ref(), args)
	}
	return c.local(object.Ref())
}

// invoke runs exactly m, and returns its result as C takes it.
func (c call) invoke(m *class.Method, receiver layout.Ref, args argumentReader) layout.Value {
	if !c.HasStack() {
		return 0
	}
	signature := c.VM.Signature(m)
	params, values := signature.Params(), c.Arguments[:0]
	if !m.IsStatic() {
		params, values = params[1:], append(values, layout.RefValue(receiver))
	}
	for _, k := range params {
		values = append(values, args.next(k))
	}
	c.Arguments = values
	result := c.Call(m, values...)
	if c.Failed() || signature.Result() == layout.Void {
		return 0
	}
	return c.result(result, signature.Result())
}
