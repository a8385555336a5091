//go:build linux

package vm

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/classgen"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// Implement returns a Java object that implements an interface by Go functions, which are as for SetNative.
// The keys of methods are method names, with their parameters if they are overloaded. Every abstract method needs
// one; default methods, and those of Object, may have one. The functions live as long as the Java object.
//
// For an interface with one abstract method, a Go function can simply be passed as an argument.
func (m *VM) Implement(ctx context.Context, iface string, methods map[string]any) (object *Object, err error) {
	err = m.callOnClass(ctx, iface, func(w *worker, c *javaClass) error {
		value, err := w.implement(rawType(c), methods)
		if err == nil {
			object = w.keep(value.Ref())
		}
		return err
	})
	return object, err
}

// abstractMethods returns the methods that an implementation of an interface must have.
func abstractMethods(iface *javaClass) []*class.Method {
	return methodsOf(iface, func(m *class.Method) bool {
		if !m.IsAbstract() || classfile.IsInEveryInterface(iface.Super.File.Method(m.Name, m.Descriptor)) {
			return false
		}
		return lacksBody(iface, m)
	})
}

// lacksBody reports whether no subinterface has given a body to an abstract method that iface has.
func lacksBody(iface *javaClass, m *class.Method) bool {
	return iface.FindMethod(m.Name, m.Descriptor).IsAbstract()
}

// withOtherResults adds the abstract methods that differ from one of methods only in their result. An interface can
// inherit several, and then has no bridges for them.
func withOtherResults(iface *javaClass, methods []*class.Method) []*class.Method {
	for _, super := range iface.AllInterfaces {
		for i := range super.Methods {
			other := &super.Methods[i]
			hasItsParams := func(m *class.Method) bool { return withoutResult(m) == withoutResult(other) }
			isIt := func(m *class.Method) bool { return m.Name == other.Name && m.Descriptor == other.Descriptor }
			if other.IsAbstract() && slices.ContainsFunc(methods, hasItsParams) && !slices.ContainsFunc(methods, isIt) &&
				lacksBody(iface, other) {
				methods = append(methods, other)
			}
		}
	}
	return methods
}

func mayBeFunctional(c *javaClass) bool { return c.IsInterface() && c.File.MayBeFunctional() }

// functionalMethod returns the one abstract method of an interface, if a Go function has as many parameters.
func functionalMethod(c *javaClass, fn reflect.Type) *class.Method {
	if !mayBeFunctional(c) {
		return nil
	}
	methods := abstractMethods(c)
	if len(methods) == 1 && classfile.ParamCount(methods[0].Descriptor) == len(paramsOf(fn)) {
		return methods[0]
	}
	return nil
}

// costOfFunction prefers the interface whose method has a result just if the function has.
func costOfFunction(fn reflect.Type, c *javaClass) cost {
	m := functionalMethod(c, fn)
	if m == nil {
		return impossible
	}
	hasResult := fn.NumOut() > 1 || fn.NumOut() == 1 && fn.Out(0) != reflect.TypeFor[error]()
	if hasResult == (m.Result() == layout.Void) {
		return converting
	}
	return exact
}

// An implementation is a class whose native methods call the functions in the receiver's peer, a []rt.Native.
type implementation struct {
	class   *javaClass
	methods []*class.Method
	keys    []string // for each method, the key of its function
}

func (w *worker) implement(declared javaType, functions map[string]any) (layout.Value, error) {
	iface := declared.javaClass
	if !iface.IsInterface() {
		return 0, fmt.Errorf("vm: %v is not an interface", iface)
	}
	keys := slices.Sorted(maps.Keys(functions))
	impl, err := w.implementationFor(overloadKey{iface, strings.Join(keys, ";")}, func(impl *implementation) error {
		return impl.plan(iface, keys)
	})
	if err != nil {
		return 0, err
	}
	bodies := make([]rt.Native, len(impl.methods))
	for i, m := range impl.methods {
		b, err := w.specialize(m, declared)
		if err != nil {
			return 0, err
		}
		callback, err := callbackOf(functions[impl.keys[i]], w.guardArguments())
		if err != nil {
			return 0, fmt.Errorf("vm: %v: %w", b, err)
		}
		bodies[i], err = callback.bodyFor(w, b)
		if err != nil {
			return 0, err
		}
	}
	return w.instantiate(impl, bodies)
}

// extend returns an instance of a subclass of one of the JDK's classes, which has no fields to initialise.
// The methods, which that class declares, get the bodies.
func (w *worker) extend(methods []binding.Method, bodies ...body) (layout.Value, error) {
	super := w.BootMethod(methods[0]).Class
	impl, err := w.implementationFor(overloadKey{class: super}, func(impl *implementation) error {
		for _, method := range methods {
			impl.methods = append(impl.methods, w.BootMethod(method))
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	natives := make([]rt.Native, len(bodies))
	for i, run := range bodies {
		natives[i] = w.vm.native(run)
	}
	return w.instantiate(impl, natives)
}

func (w *worker) instantiate(impl *implementation, bodies []rt.Native) (layout.Value, error) {
	object := w.Handle(w.Instantiate(impl.class))
	if !w.Failed() {
		w.setPeer(object.Ref(), bodies)
	}
	return w.made(object.Release())
}

// implementationFor returns the implementation of a key, whose methods plan finds the first time.
func (w *worker) implementationFor(key overloadKey, plan func(*implementation) error) (*implementation, error) {
	if known, ok := w.vm.implementations.Load(key); ok {
		return known.(*implementation), nil
	}
	impl := new(implementation)
	var err error
	w.runTask(func() {
		err = plan(impl)
		if err == nil {
			w.define(impl, key.class)
			_, err = w.made(0)
		}
	})
	if err != nil {
		return nil, err
	}
	w.vm.implementations.Store(key, impl)
	return impl, nil
}

// plan finds the methods of an interface that the keys name.
func (impl *implementation) plan(iface *javaClass, keys []string) error {
	missing := abstractMethods(iface)
	for _, key := range keys {
		methods := methodsOf(iface, func(m *class.Method) bool {
			return isCalled(m, key) && m.Access.Has(classfile.Public) && !m.Access.Has(classfile.Static|classfile.Final)
		})
		if len(methods) == 0 {
			return fmt.Errorf("vm: %v has no method %s to implement", iface, key)
		}
		methods = preferring(methods, (*class.Method).IsAbstract) // default overloads are conveniences that call those
		for _, m := range withOtherResults(iface, methods) {
			impl.methods, impl.keys = append(impl.methods, m), append(impl.keys, key)
		}
		missing = slices.DeleteFunc(missing, func(m *class.Method) bool { return isCalled(m, key) })
	}
	if len(missing) > 0 {
		return fmt.Errorf("vm: no function is given for %v", &overload{method: missing[0]})
	}
	return nil
}

// define makes the class of an implementation: beside its supertype, which need not be public, unless that is the
// JDK's.
func (w *worker) define(impl *implementation, super *javaClass) {
	loader, name := super.Loader, super.Name+"$$Go"
	if super.Module.Name != "" {
		loader, name = w.VM.Classes.LoaderOf(w.SystemLoader()), name[strings.LastIndexByte(name, '/')+1:]
	}
	file := classgen.New(name, classfile.Java7)
	if super.IsInterface() {
		file.Interfaces = append(file.Interfaces, classgen.Join(file.Class(super.Name)))
	} else {
		file.Super = file.Class(super.Name)
	}
	for _, m := range impl.methods {
		file.Method(classfile.Public|classfile.Native, m.Name, m.Descriptor)
	}
	impl.class = w.defineClass(loader, name, file)
	if impl.class == nil {
		return
	}
	m := w.vm
	for i := range impl.methods {
		w.VM.Bind(&impl.class.Methods[i], func(t *rt.Thread, args rt.Args) layout.Value {
			w := m.workerOf(t)
			bodies, ok := w.peerOf(args.Ref(0)).([]rt.Native)
			if !ok {
				w.fail(errors.New("the Go functions of this object are gone, as it had become unreachable"))
				return 0
			}
			return bodies[i](t, args)
		})
	}
}
