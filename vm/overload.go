package vm

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
)

// An overload is a method or a constructor whose types are loaded.
type overload struct {
	method *class.Method
	params []*javaClass // with the receiver, if the caller passes one
	result *javaClass
}

func (b *overload) hasReceiver() bool { return !b.method.IsStatic() && !b.method.IsConstructor() }

func (b *overload) String() string {
	m := b.method
	return classfile.SourceMethod(m.Class.Name, m.Name, m.Descriptor)
}

func (b *overload) badArgument(i int, err error) error {
	if b.hasReceiver() {
		i--
	}
	return fmt.Errorf("vm: %v: argument %d: %w", b, i+1, err)
}

func (b *overload) badResult(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("vm: %v: result: %w", b, err)
}

// bind loads the types of a method. It returns nil if that throws.
func (w *worker) bind(m *class.Method) *overload {
	b := &overload{method: m, result: m.Class}
	if b.hasReceiver() {
		b.params = append(b.params, m.Class)
	}
	load := func(descriptor string) (c *javaClass) {
		if !w.Failed() {
			var err error
			c, err = m.Class.Loader.LoadType(w.Thread, descriptor)
			w.Fail(err)
		}
		return c
	}
	for descriptor := range classfile.Params(m.Descriptor) {
		b.params = append(b.params, load(descriptor))
	}
	if !m.IsConstructor() {
		b.result = load(classfile.Result(m.Descriptor))
	}
	if w.Failed() {
		return nil
	}
	return b
}

// methodsOf returns the methods that c declares or inherits, without those that others override.
func methodsOf(c *javaClass, wanted func(*class.Method) bool) (methods []*class.Method) {
	var holders []*javaClass
	for super := c; super != nil; super = super.Super {
		holders = append(holders, super)
	}
	seen := map[string]bool{}
	for _, holder := range append(holders, c.AllInterfaces...) {
		for i := range holder.Methods {
			m := &holder.Methods[i]
			inherited := !m.IsConstructor() && !m.Access.Has(classfile.Private) && !(holder.IsInterface() && m.IsStatic())
			if m.Access.Has(classfile.Synthetic) || m.Name == "<clinit>" || holder != c && !inherited || !wanted(m) {
				continue
			}
			if key := m.Name + strings.TrimSuffix(m.Descriptor, classfile.Result(m.Descriptor)); !seen[key] {
				seen[key], methods = true, append(methods, m)
			}
		}
	}
	return methods
}

// isCalled reports whether m has a name such as "remove", or "remove(int)" with its parameters.
func isCalled(m *class.Method, name string) bool {
	name, params, exact := strings.Cut(classfile.FromUTF8(name), "(")
	compact := func(list string) string { return strings.ReplaceAll(strings.Trim(list, "()"), " ", "") }
	return m.Name == name && (!exact || compact(params) == compact(classfile.SourceParams(m.Descriptor)))
}

type overloadKey struct {
	class *javaClass
	name  string
}

// overloads returns the methods of c that a name may mean. It returns errThrown if it throws.
func (w *worker) overloads(c *javaClass, name string) ([]*overload, error) {
	key := overloadKey{c, name}
	if known, ok := w.vm.overloads.Load(key); ok {
		return known.([]*overload), nil
	}
	w.Fail(c.Link(w.Thread))
	if w.Failed() {
		return nil, errThrown
	}
	methods := methodsOf(c, func(m *class.Method) bool { return isCalled(m, name) })
	isHidden := func(m *class.Method) bool { return !m.Access.Has(classfile.Public) }
	if public := slices.DeleteFunc(slices.Clone(methods), isHidden); len(public) > 0 {
		methods = public
	}
	var bindings []*overload
	for _, m := range methods {
		if b := w.bind(m); b != nil {
			bindings = append(bindings, b)
		} else if len(methods) > 1 && w.IsInstance(w.Block.Exception, binding.LinkageError) {
			w.Catch() // an overload for a library that is not on the class path
		} else {
			return nil, errThrown
		}
	}
	w.vm.overloads.Store(key, bindings)
	return bindings, nil
}

// choose picks the eligible method of that name that takes the arguments at the least cost. If it takes
// a variable number of them, those are packed into a slice.
func (w *worker) choose(
	c *javaClass, name string, args []reflect.Value, eligible func(*overload) bool,
) (*overload, []reflect.Value, error) {
	all, err := w.overloads(c, name)
	if err != nil {
		return nil, nil, err
	}
	for _, packing := range []bool{false, true} {
		var best []*overload
		least := impossible
		for _, b := range all {
			if total := w.costOfCall(b, packed(b, args, packing)); !eligible(b) || total > least || total == impossible {
				continue
			} else if total < least {
				least, best = total, nil
			}
			best = append(best, b)
		}
		for _, b := range best {
			if !slices.ContainsFunc(best, func(other *overload) bool { return !b.isAsSpecificAs(other) }) {
				return b, packed(b, args, packing), nil
			}
		}
		if best != nil {
			return nil, nil, mismatch(c, name, args, "more than one method fits; name one with its parameters", best)
		}
	}
	return nil, nil, mismatch(c, name, args, "no method fits", all)
}

// packed returns args, with those from b's last parameter on as one slice if packing is set and b allows it.
func packed(b *overload, args []reflect.Value, packing bool) []reflect.Value {
	fixed := len(b.params) - 1
	if !packing || !b.method.Access.Has(classfile.Varargs) || fixed < 0 || len(args) < fixed {
		return args
	}
	rest := make([]any, len(args)-fixed)
	for i, arg := range args[fixed:] {
		if arg.IsValid() {
			rest[i] = arg.Interface()
		}
	}
	return append(slices.Clip(args[:fixed]), reflect.ValueOf(rest))
}

func (w *worker) costOfCall(b *overload, args []reflect.Value) (total cost) {
	if len(args) != len(b.params) {
		return impossible
	}
	for i, arg := range args {
		if i == 0 && b.hasReceiver() && w.costOf(arg, b.params[0], 0) != impossible {
			continue // which class declares a method does not count
		}
		total = min(total+w.costOf(arg, b.params[i], 0), impossible)
	}
	return total
}

func (b *overload) isAsSpecificAs(other *overload) bool {
	mine, theirs := b.params, other.params
	if b.hasReceiver() && other.hasReceiver() {
		mine, theirs = mine[1:], theirs[1:]
	}
	return slices.EqualFunc(mine, theirs, (*javaClass).IsSubtypeOf)
}

func mismatch(c *javaClass, name string, args []reflect.Value, why string, candidates []*overload) error {
	if len(candidates) == 0 {
		return fmt.Errorf("vm: %v has no method %s", c, name)
	}
	var given, found []string
	for _, arg := range args {
		given = append(given, describe(arg))
	}
	for _, b := range candidates {
		if b.method.IsStatic() {
			found = append(found, "static "+b.String())
		} else {
			found = append(found, b.String())
		}
	}
	const separator = "\n\tfound: "
	call := fmt.Sprintf("%v.%s with (%s)", c, name, strings.Join(given, ", "))
	return fmt.Errorf("vm: %s: %s%s%s", call, why, separator, strings.Join(found, separator))
}
