//go:build linux

package vm

import (
	"cmp"
	"maps"
	"slices"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
)

// A javaType is a class, with the type arguments that its declaration gives to a collection, a map, a record or a
// functional interface, or to an array of those. They say what the parts of a Go value must become.
type javaType struct {
	*javaClass
	args []javaType
	// erased, if not nil, is the class in the descriptor. Only that is certain for a value that comes from Java.
	erased *javaClass
}

func (t javaType) erasure() *javaClass { return cmp.Or(t.erased, t.javaClass) }

func (t javaType) elementType() javaType { return javaType{javaClass: t.Element, args: t.args} }

func rawType(c *javaClass) javaType { return javaType{javaClass: c} }

// typeArgument returns Object if t does not say.
func (w *worker) typeArgument(t javaType, i int) javaType {
	if i < len(t.args) {
		return t.args[i]
	}
	return rawType(w.VM.Classes.Object)
}

// signatureOf returns the zero signature if a method has none, or one that is malformed.
func signatureOf(m *class.Method) classfile.MethodSignature {
	signature, _ := classfile.ParseMethodSignature(m.Member().Attributes().Signature())
	return signature
}

// signaturesOf returns the signature of each parameter of a method, which is zero if it is not known.
func signaturesOf(m *class.Method) []classfile.TypeSignature {
	if params := signatureOf(m).Params; len(params) == classfile.ParamCount(m.Descriptor) {
		return params
	}
	return make([]classfile.TypeSignature, classfile.ParamCount(m.Descriptor)) // an inner class's constructor omits some
}

// typeVariables says what the type variables of a class stand for. One that it lacks is unknown.
type typeVariables map[string]javaType

// variablesIn returns the type variables of super, as they are for its subtype t. It may load classes.
func (w *worker) variablesIn(t javaType, super *javaClass) typeVariables {
	signature, _ := classfile.ParseClassSignature(t.File.Attributes.Signature())
	variables := typeVariables{}
	for i, param := range signature.TypeParams[:min(len(signature.TypeParams), len(t.args))] {
		variables[param.Name] = t.args[i]
	}
	if t.javaClass == super {
		return variables
	}
	for _, next := range t.AllInterfaces {
		i := slices.IndexFunc(signature.Supertypes, func(s classfile.TypeSignature) bool { return s.Class == next.Name })
		if i >= 0 && next.IsSubtypeOf(super) {
			args := w.loadTypeArguments(t.Loader, signature.Supertypes[i].Args, variables)
			return w.variablesIn(javaType{javaClass: next, args: args}, super)
		}
	}
	for _, next := range t.AllInterfaces { // t has no signature, but one of these may have
		if next != super && next.IsSubtypeOf(super) {
			if variables := w.variablesIn(rawType(next), super); len(variables) > 0 {
				return variables
			}
		}
	}
	return nil
}

// A specialization is a method of a type. Type arguments are loaded once, so their address stands for them.
type specialization struct {
	method *class.Method // nil for a canonical constructor
	holder *javaClass
	args   *javaType
}

func specializationOf(m *class.Method, holder javaType) specialization {
	key := specialization{method: m, holder: holder.javaClass}
	if len(holder.args) > 0 {
		key.args = &holder.args[0]
	}
	return key
}

// specialize is bind for the method of a callback, with all that its holder's type arguments say of its types.
func (w *worker) specialize(m *class.Method, holder javaType) (*overload, error) {
	key := specializationOf(m, holder)
	if known := w.specialized[key]; known != nil {
		return known, nil
	}
	var b *overload
	w.runTask(func() {
		signature, variables := signatureOf(m), w.variablesIn(holder, m.Class)
		maps.DeleteFunc(variables, func(name string, _ javaType) bool { // which the method's own hide
			return slices.ContainsFunc(signature.TypeParams, func(p classfile.TypeParameter) bool { return p.Name == name })
		})
		b = w.bindWith(m, variables)
		if b != nil {
			b.result = w.loadType(m.Class.Loader, classfile.Result(m.Descriptor), signature.Result, variables)
		}
	})
	if w.Failed() {
		return nil, errThrown
	}
	remember(&w.specialized, key, b)
	return b, nil
}

// loadFieldType is loadType for a field or a record's component.
func (w *worker) loadFieldType(loader *class.Loader, descriptor, signature string, variables typeVariables) javaType {
	generic, _ := classfile.ParseFieldSignature(signature)
	return w.loadType(loader, descriptor, generic, variables)
}

// loadType loads a descriptor's class, and adds what its signature says. The class is nil if it throws.
func (w *worker) loadType(
	loader *class.Loader, descriptor string, signature classfile.TypeSignature, variables typeVariables,
) javaType {
	if w.Failed() {
		return javaType{}
	}
	c, err := loader.LoadType(w.Thread, descriptor)
	if err != nil {
		w.Fail(err)
		return javaType{}
	}
	if t, known := variables.resolve(signature); known && t.IsSubtypeOf(c) {
		return javaType{t.javaClass, t.args, c}
	}
	innermost := c
	for signature.Element != nil && innermost.IsArray() {
		signature, innermost = *signature.Element, innermost.Element
	}
	if len(signature.Args) == 0 || !w.usesTypeArguments(innermost) {
		return rawType(c)
	}
	return javaType{javaClass: c, args: w.loadTypeArguments(loader, signature.Args, variables)}
}

// resolve reports false unless a signature is a known variable, or an array of one.
func (variables typeVariables) resolve(signature classfile.TypeSignature) (t javaType, known bool) {
	if signature.Element == nil {
		t, known = variables[signature.Variable]
		return t, known
	}
	t, known = variables.resolve(*signature.Element)
	if !known || classfile.Dimensions(t.Name) == classfile.MaxDimensions {
		return t, false
	}
	return javaType{javaClass: t.ArrayClass(), args: t.args}, true
}

func (w *worker) usesTypeArguments(c *javaClass) bool {
	return c.File != nil && (w.takesSlices(c) || w.takesMaps(c) || isRecord(c) || mayBeFunctional(c))
}

// loadTypeArguments has Object for an unknown variable, and for a class that is missing, which Java would never load.
func (w *worker) loadTypeArguments(
	loader *class.Loader, args []classfile.TypeSignature, variables typeVariables,
) (types []javaType) {
	for _, arg := range args {
		t, known := variables.resolve(arg)
		if descriptor := arg.Erasure(); descriptor != "" {
			t = w.loadType(loader, descriptor, arg, variables)
			known = w.Catch() == 0
		}
		if !known {
			t = rawType(w.VM.Classes.Object)
		}
		types = append(types, t)
	}
	return types
}

// takesSlices reports whether c is one of the collection types that a slice can become.
func (w *worker) takesSlices(c *javaClass) bool {
	return c.Loader.IsBoot() && c.IsSubtypeOf(w.BootClass(binding.Iterable)) &&
		slices.ContainsFunc([]string{binding.ArrayList, binding.LinkedHashSet}, w.isBelow(c))
}

// takesMaps reports whether c is one of the map types that a map can become.
func (w *worker) takesMaps(c *javaClass) bool {
	return c.Loader.IsBoot() && c.IsSubtypeOf(w.BootClass(binding.Map)) && w.isBelow(c)(binding.LinkedHashMap)
}

// isBelow returns a test of whether the boot class of a name is a subtype of c.
func (w *worker) isBelow(c *javaClass) func(name string) bool {
	return func(name string) bool { return w.BootClass(name).IsSubtypeOf(c) }
}
