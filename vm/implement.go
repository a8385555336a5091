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
		value, err := w.implement(c, methods)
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
		if !m.IsAbstract() || iface.Super.Method(m.Name, m.Descriptor) != nil {
			return false
		}
		return iface.FindMethod(m.Name, m.Descriptor).IsAbstract() // a subinterface may have given it a body
	})
}

// functionalMethod returns the one abstract method of an interface, if a Go function has as many parameters.
func functionalMethod(c *javaClass, fn reflect.Type) *class.Method {
	if !c.IsInterface() {
		return nil
	}
	methods := abstractMethods(c)
	if len(methods) == 1 && classfile.ParamCount(methods[0].Descriptor) == len(paramsOf(fn)) {
		return methods[0]
	}
	return nil
}

// An implementation is a class whose native methods call the functions in the receiver's peer, a []rt.Native.
type implementation struct {
	class    *javaClass
	bindings []*overload
	keys     []string // for each overload, the key of its function
}

func (w *worker) implement(iface *javaClass, functions map[string]any) (layout.Value, error) {
	impl, err := w.implementationOf(iface, slices.Sorted(maps.Keys(functions)))
	if err != nil {
		return 0, err
	}
	bodies := make([]rt.Native, len(impl.bindings))
	for i, b := range impl.bindings {
		callback, err := callbackOf(functions[impl.keys[i]])
		if err != nil {
			return 0, fmt.Errorf("vm: %v: %w", b, err)
		}
		bodies[i], err = callback.bodyFor(w, b)
		if err != nil {
			return 0, err
		}
	}
	object := w.Handle(w.Instantiate(impl.class))
	if !w.Failed() {
		w.setPeer(object.Ref(), bodies)
	}
	return w.made(object.Release())
}

func (w *worker) implementationOf(iface *javaClass, keys []string) (*implementation, error) {
	cacheKey := overloadKey{iface, strings.Join(keys, ";")}
	if known, ok := w.vm.implementations.Load(cacheKey); ok {
		return known.(*implementation), nil
	}
	if !iface.IsInterface() {
		return nil, fmt.Errorf("vm: %v is not an interface", iface)
	}
	impl, missing := new(implementation), abstractMethods(iface)
	for _, key := range keys {
		methods := methodsOf(iface, func(m *class.Method) bool {
			return isCalled(m, key) && m.Access.Has(classfile.Public) && !m.Access.Has(classfile.Static|classfile.Final)
		})
		if len(methods) == 0 {
			return nil, fmt.Errorf("vm: %v has no method %s to implement", iface, key)
		}
		isConcrete := func(m *class.Method) bool { return !m.IsAbstract() }
		if abstract := slices.DeleteFunc(slices.Clone(methods), isConcrete); len(abstract) > 0 {
			methods = abstract // their default overloads are conveniences that call them
		}
		for _, m := range methods {
			impl.bindings, impl.keys = append(impl.bindings, w.bind(m)), append(impl.keys, key)
			if w.Failed() {
				return nil, errThrown
			}
		}
		missing = slices.DeleteFunc(missing, func(m *class.Method) bool { return isCalled(m, key) })
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("vm: no function is given for %v", &overload{method: missing[0]})
	}
	w.define(impl, iface)
	if w.Failed() {
		return nil, errThrown
	}
	w.vm.implementations.Store(cacheKey, impl)
	return impl, nil
}

// define makes the class of an implementation: beside the interface, which need not be public, unless that is the
// JDK's.
func (w *worker) define(impl *implementation, iface *javaClass) {
	loader, name := iface.Loader, iface.Name+"$$Go"
	if iface.Module.Name != "" {
		loader, name = w.VM.Classes.LoaderOf(w.SystemLoader()), name[strings.LastIndexByte(name, '/')+1:]
	}
	file := classgen.New(name, classfile.Java7)
	file.Interfaces = append(file.Interfaces, classgen.Join(file.Class(iface.Name)))
	for _, b := range impl.bindings {
		file.Method(classfile.Public|classfile.Native, b.method.Name, b.method.Descriptor)
	}
	var err error
	definition := class.Definition{Name: name, Bytes: file.Bytes(), Source: "Go", Hidden: true}
	impl.class, err = loader.Define(w.Thread, definition)
	w.Fail(err)
	if err != nil || !w.Initialize(impl.class) {
		return
	}
	w.VM.Heap.Cells.New(impl.class.Mirror()) // the class is kept for the next object
	m := w.vm
	for i := range impl.bindings {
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
