//go:build linux

package vm

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// An overload is a method or a constructor whose types are loaded.
type overload struct {
	method *class.Method
	params []javaType // with the receiver, if the caller passes one
	result javaType
}

func (b *overload) hasReceiver() bool { return !b.method.IsStatic() && !b.method.IsConstructor() }

// explicitParams leaves out the receiver.
func (b *overload) explicitParams() []javaType {
	if b.hasReceiver() {
		return b.params[1:]
	}
	return b.params
}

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
func (w *worker) bind(m *class.Method) *overload { return w.bindWith(m, nil) }

func (w *worker) bindWith(m *class.Method, variables typeVariables) *overload {
	b, loader := &overload{method: m, result: rawType(m.Class)}, m.Class.Loader
	if b.hasReceiver() {
		b.params = append(b.params, rawType(m.Class))
	}
	signatures := signaturesOf(m)
	for i, descriptor := range slices.Collect(classfile.Params(m.Descriptor)) {
		b.params = append(b.params, w.loadType(loader, descriptor, signatures[i], variables))
	}
	if !m.IsConstructor() {
		b.result = w.loadType(loader, classfile.Result(m.Descriptor), classfile.TypeSignature{}, nil)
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
			if !wanted(m) || !holder.File.OffersMethod(m.Member(), holder != c) {
				continue
			}
			if key := withoutResult(m); !seen[key] {
				seen[key], methods = true, append(methods, m)
			}
		}
	}
	return methods
}

// withoutResult returns a method's name and the descriptors of its parameters.
func withoutResult(m *class.Method) string {
	return m.Name + strings.TrimSuffix(m.Descriptor, classfile.Result(m.Descriptor))
}

// isCalled reports whether m has a name such as "remove", or "remove(int)" with its parameters.
func isCalled(m *class.Method, name string) bool {
	name, params, exact := strings.Cut(classfile.FromUTF8(name), "(")
	compact := func(list string) string { return strings.ReplaceAll(strings.Trim(list, "()"), " ", "") }
	return m.Name == name && (!exact || compact(params) == compact(classfile.SourceParams(m.Descriptor)))
}

// preferring returns the methods that are preferred, or all if none is.
func preferring(methods []*class.Method, isPreferred func(*class.Method) bool) []*class.Method {
	if !slices.ContainsFunc(methods, isPreferred) {
		return methods
	}
	return slices.DeleteFunc(methods, func(m *class.Method) bool { return !isPreferred(m) })
}

// isErased reports whether m is a generic interface's method that c has a narrower one for, like compareTo(Object).
func isErased(m *class.Method, c *javaClass) bool {
	bridge := c.FindMethod(m.Name, m.Descriptor)
	if !m.Class.IsInterface() || bridge == nil || !bridge.Access.Has(classfile.Synthetic) {
		return false
	}
	for i := range bridge.Class.Methods {
		other := &bridge.Class.Methods[i]
		hasAsMany := classfile.ParamCount(other.Descriptor) == classfile.ParamCount(m.Descriptor)
		if other.Name == m.Name && hasAsMany && !other.Access.Has(classfile.Synthetic) {
			return true
		}
	}
	return false
}

type overloadKey struct {
	class *javaClass
	name  string
}

// overloads returns the methods of c that a name may mean. It may throw.
func (w *worker) overloads(c *javaClass, name string) []*overload {
	key := overloadKey{c, name}
	if known, ok := w.vm.overloads.Load(key); ok {
		return known.([]*overload)
	}
	w.Fail(c.Link(w.Thread))
	if w.Failed() {
		return nil
	}
	methods := methodsOf(c, func(m *class.Method) bool { return isCalled(m, name) })
	methods = preferring(methods, func(m *class.Method) bool { return m.Access.Has(classfile.Public) })
	methods = preferring(methods, func(m *class.Method) bool { return !isErased(m, c) })
	var bindings []*overload
	for _, m := range methods {
		if b := w.bind(m); b != nil {
			bindings = append(bindings, b)
		} else if len(methods) > 1 && w.IsInstance(w.Block.Exception, binding.LinkageError) {
			w.Catch() // an overload for a library that is not on the class path
		} else {
			return nil
		}
	}
	w.vm.overloads.Store(key, bindings)
	return bindings
}

// choose picks the eligible method of a site that takes the arguments at the least cost. If it takes
// a variable number of them, those are packed into a slice.
func (w *worker) choose(
	s *site, args []reflect.Value, eligible func(*overload) bool,
) (*overload, []reflect.Value, error) {
	var room [4]*overload
	for _, packing := range [...]bool{false, true} {
		best, least := room[:0], impossible
		for _, b := range s.overloads {
			if !eligible(b) {
				continue
			}
			total := w.costOfCall(b, packed(b, args, packing))
			if total < least {
				least, best = total, best[:0]
			}
			if total == least && total != impossible {
				best = append(best, b)
			}
		}
		if len(best) == 0 {
			continue
		}
		b := mostSpecific(best)
		if b == nil {
			return nil, nil, w.mismatch(s, args, "more than one method fits; name one with its parameters", best, eligible)
		}
		if i := s.numberTakenForChar(b, args); i >= 0 {
			args[i] = reflect.ValueOf(int32(args[i].Uint()))
			return w.choose(s, args, eligible)
		}
		return b, packed(b, args, packing), nil
	}
	return nil, nil, w.mismatch(s, args, "no method fits", s.overloads, eligible)
}

// mostSpecific returns nil if none of the candidates is.
func mostSpecific(candidates []*overload) *overload {
	for _, b := range candidates {
		if !slices.ContainsFunc(candidates, func(other *overload) bool { return other != b && !b.isAsSpecificAs(other) }) {
			return b
		}
	}
	return nil
}

// numberTakenForChar returns the index of a uint16 that b takes as a char, although the site takes numbers there,
// or -1. An overload for int does not show that, since an int may be a code point.
func (s *site) numberTakenForChar(b *overload, args []reflect.Value) int {
	for i, param := range b.params[:min(len(b.params), len(args))] {
		takesLong := func(other *overload) bool {
			return len(other.params) == len(b.params) && other.params[i].Kind == layout.Long
		}
		if param.Kind == layout.Char && isPlainUint16(args[i]) && slices.ContainsFunc(s.overloads, takesLong) {
			return i
		}
	}
	return -1
}

// packed returns args, with those from b's last parameter on as one slice if packing is set and b allows it.
func packed(b *overload, args []reflect.Value, packing bool) []reflect.Value {
	fixed := len(b.params) - 1
	if !packing || !b.method.Access.Has(classfile.Varargs) || fixed < 0 || len(args) < fixed {
		return args
	}
	rest := make(packedArguments, len(args)-fixed)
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
	return slices.EqualFunc(mine, theirs, func(a, b javaType) bool { return a.IsSubtypeOf(b.javaClass) })
}

func (w *worker) mismatch(
	s *site, args []reflect.Value, why string, candidates []*overload, eligible func(*overload) bool,
) error {
	c, name := s.class, s.name
	if len(candidates) == 0 {
		return fmt.Errorf("vm: %v has no method %s", c, name)
	}
	if slices.ContainsFunc(args, isReleased) {
		return fmt.Errorf("an argument of %v.%s: %w", c, name, ErrReleased)
	}
	var given, found []string
	for _, arg := range args {
		given = append(given, describe(arg))
	}
	for _, b := range candidates {
		line := b.String()
		if b.method.IsStatic() {
			line = "static " + line
		}
		if eligible(b) {
			if err := w.misfitOfCall(b, args); err != nil {
				line += "\n\t\t" + err.Error()
			}
		}
		found = append(found, line)
	}
	const separator = "\n\tfound: "
	call := fmt.Sprintf("%v.%s with (%s)", c, name, strings.Join(given, ", "))
	return fmt.Errorf("vm: %s: %s%s%s", call, why, separator, strings.Join(found, separator))
}
