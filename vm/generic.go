//go:build linux

package vm

import (
	"slices"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
)

// A javaType is a class, with the type arguments that its declaration gives to a collection or a map.
// They say what the elements of a slice or a map must become.
type javaType struct {
	*javaClass
	args []javaType
}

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

// loadFieldType is loadType for a field or a record's component.
func (w *worker) loadFieldType(loader *class.Loader, descriptor, signature string) javaType {
	generic, _ := classfile.ParseFieldSignature(signature)
	return w.loadType(loader, descriptor, generic.Args)
}

// loadType loads a descriptor's class, and its type arguments. The class is nil if it throws.
func (w *worker) loadType(loader *class.Loader, descriptor string, args []classfile.TypeSignature) javaType {
	if w.Failed() {
		return javaType{}
	}
	c, err := loader.LoadType(w.Thread, descriptor)
	if err != nil {
		w.Fail(err)
		return javaType{}
	}
	return javaType{c, w.loadTypeArguments(loader, c, args)}
}

// loadTypeArguments loads only those of a collection or a map. It has Object for a type variable, and for a class that
// is missing, which Java would never load.
func (w *worker) loadTypeArguments(
	loader *class.Loader, c *javaClass, args []classfile.TypeSignature,
) (types []javaType) {
	if len(args) == 0 || !w.takesSlices(c) && !w.takesMaps(c) {
		return nil
	}
	for _, arg := range args {
		t := rawType(w.VM.Classes.Object)
		if descriptor := arg.Erasure(); descriptor != "" {
			if loaded := w.loadType(loader, descriptor, arg.Args); w.Catch() == 0 {
				t = loaded
			}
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
