//go:build linux

package vm

import (
	"slices"
	"strings"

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

// loadType loads a descriptor's class, and what the generic signature adds. The class is nil if it throws.
func (w *worker) loadType(loader *class.Loader, descriptor, signature string) (t javaType) {
	if w.Failed() {
		return t
	}
	var err error
	t.javaClass, err = loader.LoadType(w.Thread, descriptor)
	w.Fail(err)
	_, list, isGeneric := strings.Cut(strings.TrimSuffix(signature, ">;"), "<")
	if err != nil || !isGeneric || !w.takesSlices(t.javaClass) && !w.takesMaps(t.javaClass) {
		return t
	}
	for _, argument := range splitSignatures(list) {
		t.args = append(t.args, w.loadArgument(loader, strings.TrimLeft(argument, "+-")))
	}
	return t
}

// loadArgument returns Object for a type variable, and for a class that is missing, which Java would never load.
func (w *worker) loadArgument(loader *class.Loader, signature string) javaType {
	erased := signature
	if name, _, isGeneric := strings.Cut(signature, "<"); isGeneric {
		erased = name + ";"
	}
	if isClassDescriptor(erased) {
		if t := w.loadType(loader, erased, signature); !w.Failed() {
			return t
		}
		w.Catch()
	}
	return rawType(w.VM.Classes.Object)
}

func isClassDescriptor(s string) bool {
	element := strings.TrimLeft(s, "[")
	isNamed := len(element) > len("L;") && element[0] == 'L' && strings.IndexByte(element, ';') == len(element)-1
	return isNamed || element != s && len(element) == 1 && strings.Contains("ZBCSIJFD", element)
}

// splitSignatures splits a list of type signatures. Nothing has checked that it is well formed.
func splitSignatures(list string) (signatures []string) {
	start, depth, inName := 0, 0, false
	for i, c := range []byte(list) {
		switch {
		case c == '<':
			depth++
		case c == '>':
			depth--
		case !inName && (c == 'L' || c == 'T'):
			inName = true
		case inName && c == ';' && depth == 0, !inName && !strings.ContainsRune("[+-", rune(c)):
			signatures = append(signatures, list[start:i+1])
			start, inName = i+1, false
		}
	}
	return signatures
}

// parameterSignatures returns one for each of n parameters, which is empty if the method does not say.
func parameterSignatures(m *class.Method, n int) []string {
	_, rest, _ := strings.Cut(m.Member().Attributes().Signature(), "(")
	list, _, _ := strings.Cut(rest, ")")
	if signatures := splitSignatures(list); len(signatures) == n {
		return signatures
	}
	return make([]string, n)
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
