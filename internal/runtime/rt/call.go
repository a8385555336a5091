package rt

import (
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// MaxUpcalls bounds the nesting of calls from Go, because overflowing a goroutine's stack is fatal.
const MaxUpcalls = 20_000

// nesting counts the calls of Java from Go or C that are under way.
func (t *Thread) nesting() int { return t.Upcalls + int(t.Block.CallsFromC) }

// Call runs exactly m, whose class is initialised, with one value for each parameter, the receiver first.
func (t *Thread) Call(m *class.Method, args ...layout.Value) layout.Value {
	if t.Upcalls >= MaxUpcalls {
		return t.ThrowStackOverflow()
	}
	t.Upcalls++
	result := t.VM.Interpret(t, m, args)
	t.Upcalls--
	return result
}

// CallVirtual runs the method that a call of m selects for the receiver, args[0], which is not null.
func (t *Thread) CallVirtual(m *class.Method, args ...layout.Value) layout.Value {
	target, err := t.ClassOf(args[0].Ref()).Select(m)
	if err != nil {
		return t.Fail(err)
	}
	return t.Call(target, args...)
}

// CallMethod is CallVirtual for a method of a boot class or interface.
func (t *Thread) CallMethod(method binding.Method, args ...layout.Value) layout.Value {
	return t.CallVirtual(t.BootMethod(method), args...)
}

// CallStatic initialises a boot class and runs one of its static methods.
func (t *Thread) CallStatic(method binding.Method, args ...layout.Value) layout.Value {
	m := t.BootMethod(method)
	if !m.Class.IsInitialized() && !t.keeping(m, args, func() { t.Initialize(m.Class) }) {
		return 0
	}
	return t.Call(m, args...)
}

// New initialises a boot class and constructs an instance.
func (t *Thread) New(constructor binding.Method, args ...layout.Value) layout.Ref {
	return t.Construct(t.BootMethod(constructor), args...)
}

// NewAs is New for a subclass that has a constructor of the same descriptor, as exceptions do.
func (t *Thread) NewAs(className string, constructor binding.Method, args ...layout.Value) layout.Ref {
	return t.Construct(t.BootClass(className).KnownMethod(constructor), args...)
}

// Construct initialises the constructor's class and constructs an instance. The arguments lack the receiver.
func (t *Thread) Construct(constructor *class.Method, args ...layout.Value) layout.Ref {
	all := make([]layout.Value, 1+len(args)) // the receiver comes first
	copy(all[1:], args)
	c := constructor.Class
	var object layout.Ref
	ok := t.keeping(constructor, all, func() {
		if t.Initialize(c) {
			object = t.NewObject(c)
		}
	})
	if !ok {
		return 0
	}
	h := t.Handle(object)
	all[0] = layout.RefValue(object)
	t.Call(constructor, all...)
	object = h.Release()
	if t.Failed() {
		return 0
	}
	return object
}

// AllocateInstance initialises a class and returns an instance on which no constructor has run, or throws.
func (t *Thread) AllocateInstance(c *class.Class) layout.Ref {
	switch {
	case c == t.VM.Classes.Class:
		t.Throw(binding.IllegalAccessException, c.String())
	case c.IsAbstract():
		t.Throw(binding.InstantiationException, c.String())
	case t.Initialize(c):
		return t.Instantiate(c)
	}
	return 0
}

// keeping runs f, which may move objects, and updates the references among m's arguments. It reports whether
// f succeeded.
func (t *Thread) keeping(m *class.Method, args []layout.Value, f func()) bool {
	mark := t.HandleMark()
	kinds := t.VM.Signature(m).Params()
	handles := make([]Handle, len(args))
	for i, k := range kinds {
		if k == layout.Reference {
			handles[i] = t.Handle(args[i].Ref())
		}
	}
	f()
	for i, k := range kinds {
		if k == layout.Reference {
			args[i] = layout.RefValue(handles[i].Ref())
		}
	}
	t.ReleaseHandles(mark)
	return !t.Failed()
}

// Box returns the object that valueOf gives for a primitive, or the reference itself.
func (t *Thread) Box(k layout.Kind, v layout.Value) layout.Ref {
	if k == layout.Reference {
		return v.Ref()
	}
	_, valueOf := binding.Box(byte(k))
	return t.CallStatic(valueOf, v).Ref()
}

// Unbox returns the primitive in a box, and its kind; for any other object, layout.Reference.
func (t *Thread) Unbox(object layout.Ref) (layout.Value, layout.Kind) {
	if k := BoxedKind(t.ClassOf(object)); k != layout.Reference {
		return t.Field(object, binding.BoxValue).Load(k), k
	}
	return layout.RefValue(object), layout.Reference
}

// BoxedKind returns the primitive that c is the box of, or layout.Reference.
func BoxedKind(c *class.Class) layout.Kind {
	if c.Loader.IsBoot() {
		for _, k := range []layout.Kind("IJDZCFBS") {
			if c.Name == BoxName(k) {
				return k
			}
		}
	}
	return layout.Reference
}

// BoxName returns the name of the class that boxes a primitive kind.
func BoxName(k layout.Kind) string {
	name, _ := binding.Box(byte(k))
	return name
}
