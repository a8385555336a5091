package reflection

import (
	"strings"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// invoke is Method.invoke for the calls that the JDK cannot make through a method handle.
func invoke(t *rt.Thread, a rt.Args) layout.Value {
	m := MethodOf(t, a.Ref(0))
	if !t.Initialize(m.Class) {
		return 0
	}
	target := m
	if !m.IsStatic() {
		if a.Ref(1) == 0 {
			return t.ThrowNullPointer()
		}
		receiver := t.ClassOf(a.Ref(1))
		if !receiver.IsSubtypeOf(m.Class) {
			return t.Throw(binding.IllegalArgumentException, "object is not an instance of declaring class")
		}
		var err error
		target, err = receiver.Select(m)
		if err != nil {
			t.Fail(err)
			return wrapThrown(t)
		}
	}
	args := unboxArguments(t, a.Ref(0), a.Ref(2))
	if t.Failed() {
		return 0
	}
	args[0] = a.Value(1)
	if m.IsStatic() {
		args = args[1:]
	}
	result := t.Call(target, args...)
	if t.Failed() || m.Result() == layout.Void {
		return wrapThrown(t)
	}
	return layout.RefValue(t.Box(m.Result(), result))
}

func newInstance(t *rt.Thread, a rt.Args) layout.Value {
	m := MethodOf(t, a.Ref(0))
	if !t.Initialize(m.Class) {
		return 0
	}
	if m.Class.IsAbstract() {
		return t.Throw(binding.InstantiationException, m.Class.String())
	}
	args := unboxArguments(t, a.Ref(0), a.Ref(1))
	if t.Failed() {
		return 0
	}
	if instance := t.Construct(m, args[1:]...); instance != 0 {
		return layout.RefValue(instance)
	}
	return wrapThrown(t)
}

// wrapThrown replaces the pending exception, if there is one, by an InvocationTargetException.
func wrapThrown(t *rt.Thread) layout.Value {
	if !t.Failed() {
		return 0
	}
	return t.ThrowObject(t.New(binding.NewInvocationTargetException, layout.RefValue(t.Catch())))
}

// unboxArguments converts an Object[] for a Method or Constructor. The first value is left for the receiver.
func unboxArguments(t *rt.Thread, executable, array layout.Ref) []layout.Value {
	types := t.Mem.Refs(*t.Field(executable, binding.ReflectedParameterTypes).Ref())
	var given []layout.Ref
	if array != 0 {
		given = t.Mem.Refs(array)
	}
	if len(given) != len(types) {
		t.Throw(binding.IllegalArgumentException, "wrong number of arguments")
		return nil
	}
	args := make([]layout.Value, 1+len(given))
	for i := 0; i < len(given) && !t.Failed(); i++ {
		args[1+i] = convert(t, given[i], t.VM.Classes.Mirrored(types[i]), typeMismatch)
	}
	return args
}

// convert unboxes and widens an object to a type, or throws IllegalArgumentException.
func convert(t *rt.Thread, object layout.Ref, to *class.Class, wrongClass string) layout.Value {
	switch {
	case !to.IsPrimitive():
		if object != 0 && !t.ClassOf(object).IsSubtypeOf(to) {
			return t.Throw(binding.IllegalArgumentException, wrongClass)
		}
		return layout.RefValue(object)
	case object == 0:
		return t.Throw(binding.IllegalArgumentException, "")
	}
	value, kind := t.Unbox(object)
	return widen(t, value, kind, to.Kind)
}

// widen applies a widening primitive conversion (JLS 5.1.2), or throws IllegalArgumentException.
func widen(t *rt.Thread, v layout.Value, from, to layout.Kind) layout.Value {
	const order = "BSIJFD"
	rank := strings.IndexByte(order, byte(from))
	if from == layout.Char {
		rank = strings.IndexByte(order, byte(layout.Short))
	}
	integer := int64(v.Int())
	if from == layout.Long {
		integer = v.Long()
	}
	switch {
	case from == to:
		return v
	case rank < 0 || strings.IndexByte(order, byte(to)) <= rank:
		return t.Throw(binding.IllegalArgumentException, typeMismatch)
	case from == layout.Float:
		return layout.DoubleValue(float64(v.Float()))
	case to == layout.Double:
		return layout.DoubleValue(float64(integer))
	case to == layout.Float:
		return layout.FloatValue(float32(integer))
	case to == layout.Long:
		return layout.LongValue(integer)
	}
	return v
}
