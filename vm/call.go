package vm

import (
	"context"
	"fmt"
	"reflect"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// CallStatic calls a static method of a class on the class path or in the JDK, such as "java.lang.Math".
//
// It picks the overload that takes the arguments most closely, much as Java would; a method named with its
// parameters, as in "valueOf(char[])", is the only candidate. Methods that are not public count only if no public
// one has the name. The package comment says how values are converted.
func (m *VM) CallStatic(ctx context.Context, class, method string, args ...any) (result any, err error) {
	err = m.callOnClass(ctx, class, func(w *worker, c *javaClass) error {
		return w.callByName(c, method, nil, args, &result)
	})
	return result, err
}

// NewObject calls a constructor.
func (m *VM) NewObject(ctx context.Context, class string, args ...any) (object *Object, err error) {
	err = m.callOnClass(ctx, class, func(w *worker, c *javaClass) error {
		if c.IsAbstract() || c.File == nil {
			return fmt.Errorf("vm: %v has no instances of its own", c)
		}
		return w.callByName(c, "<init>", nil, args, &object)
	})
	return object, err
}

// Call calls an instance method of the object, as CallStatic does a static one.
func (o *Object) Call(ctx context.Context, method string, args ...any) (result any, err error) {
	err = o.use(ctx, func(w *worker) error {
		return w.callByName(w.ClassOf(o.ref(w)), method, o, args, &result)
	})
	return result, err
}

// javaClass lets parameters be called "class".
type javaClass = class.Class

// callOnClass is call for a body that works on a class, which it initialises first.
func (m *VM) callOnClass(ctx context.Context, name string, body func(*worker, *javaClass) error) error {
	return m.call(ctx, func(w *worker) error {
		if c := w.findClass(name); c != nil && w.Initialize(c) {
			return body(w, c)
		}
		return nil
	})
}

// findClass returns the class of a name as Java source has it, but with $ for nesting. It returns nil if it throws.
func (w *worker) findClass(name string) *javaClass {
	if n := len(name) - len("[]"); n > 0 && name[n:] == "[]" {
		if element := w.findClass(name[:n]); element == nil {
			return nil
		} else if element.Kind != layout.Void && classfile.Dimensions(element.Name) < classfile.MaxDimensions {
			return element.ArrayClass()
		}
	}
	for _, k := range []layout.Kind("ZBCSIJFD") {
		if c := w.VM.Classes.Primitive(k); c.Name == name {
			return c
		}
	}
	encoded := classfile.FromUTF8(name)
	c, err := w.VM.Classes.LoaderOf(w.SystemLoader()).TryLoad(w.Thread, classfile.InternalName(encoded))
	w.Fail(err)
	if c == nil && err == nil {
		w.Throw(binding.ClassNotFoundException, encoded)
	}
	return c
}

// callByName calls a method of c and stores its result through a pointer. A nil receiver asks for a static one.
func (w *worker) callByName(c *javaClass, name string, receiver *Object, args []any, result any) error {
	values := make([]reflect.Value, 0, len(args)+1)
	if receiver != nil {
		values = append(values, reflect.ValueOf(receiver))
	}
	for _, arg := range args {
		values = append(values, reflect.ValueOf(arg))
	}
	eligible := func(b *overload) bool { return b.hasReceiver() == (receiver != nil) }
	target, values, err := w.choose(c, name, values, eligible)
	if err != nil {
		return err
	}
	first := len(w.args)
	for i, v := range values {
		value, err := w.toJava(v, target.params[i])
		err = w.stage(target, i, value, err)
		if err != nil {
			return err
		}
	}
	value, err := w.invoke(target, first)
	if err != nil {
		return err
	}
	return target.badResult(w.toGo(value, target.result, reflect.ValueOf(result).Elem()))
}

// stage adds the i-th argument of a call, unless converting it has failed.
func (w *worker) stage(target *overload, i int, value layout.Value, err error) error {
	if err != nil {
		return target.badArgument(i, err)
	}
	var h rt.Handle
	if !target.params[i].IsPrimitive() {
		h = w.Handle(value.Ref())
	}
	w.args, w.held = append(w.args, value), append(w.held, h)
	return nil
}

// invoke calls a method with the arguments staged from first on. It returns errThrown if that throws.
func (w *worker) invoke(target *overload, first int) (result layout.Value, err error) {
	args, method := w.args[first:], target.method
	for i, h := range w.held[first:] {
		if h != (rt.Handle{}) {
			args[i] = layout.RefValue(h.Ref())
		}
	}
	switch {
	case method.IsStatic():
		result = w.Call(method, args...)
	case !target.hasReceiver():
		result = layout.RefValue(w.Construct(method, args...))
	case args[0].Ref() == 0:
		return 0, fmt.Errorf("vm: %v: the receiver is nil", target)
	default:
		result = w.CallVirtual(method, args...)
	}
	if w.Failed() {
		return 0, errThrown
	}
	return result, nil
}
