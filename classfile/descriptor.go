package classfile

import (
	"iter"
	"strings"
)

// The functions of this file expect well-formed descriptors and names, in internal form.

// TypeLen returns the length of the field descriptor, or the V, that s starts with.
func TypeLen(s string) int {
	n := Dimensions(s)
	if n < len(s) && s[n] == 'L' {
		if end := strings.IndexByte(s[n:], ';'); end >= 0 {
			return n + end + 1
		}
	}
	return min(n+1, len(s))
}

// Dimensions returns the number of array dimensions of a field descriptor or class name.
func Dimensions(s string) int {
	n := 0
	for n < len(s) && s[n] == '[' {
		n++
	}
	return n
}

// Params yields the field descriptor of each parameter of a method descriptor.
func Params(method string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for s := method[min(1, len(method)):]; s != "" && s[0] != ')'; {
			n := TypeLen(s)
			if !yield(s[:n]) {
				return
			}
			s = s[n:]
		}
	}
}

// Result returns the descriptor of a method's result, V for none.
func Result(method string) string {
	n := 2 // a class name may hold a parenthesis, so step over the parameters
	for p := range Params(method) {
		n += len(p)
	}
	return method[min(n, len(method)):]
}

// ParamCount returns the number of parameters of a method descriptor.
func ParamCount(method string) int {
	n := 0
	for range Params(method) {
		n++
	}
	return n
}

// ParamSlots returns the number of local variable slots that a method's parameters take,
// without the receiver.
func ParamSlots(method string) int {
	n := 0
	for p := range Params(method) {
		n += Slots(p)
	}
	return n
}

// Slots returns the number of slots that a value takes: 0 for V, 2 for J and D, and otherwise 1.
func Slots(descriptor string) int {
	switch descriptor {
	case "V":
		return 0
	case "J", "D":
		return 2
	}
	return 1
}

// IsReference reports whether a field descriptor names a class or an array.
func IsReference(descriptor string) bool { return len(descriptor) > 1 }

// ClassOf returns the class name for a reference descriptor: Lp/C; gives p/C, and an array is unchanged.
func ClassOf(descriptor string) string {
	if len(descriptor) > 1 && descriptor[0] == 'L' {
		return descriptor[1 : len(descriptor)-1]
	}
	return descriptor
}

// DescriptorOf is the inverse of [ClassOf].
func DescriptorOf(class string) string {
	if strings.HasPrefix(class, "[") {
		return class
	}
	return "L" + class + ";"
}

// PackageOf returns the package of a class name, with slashes; "" for the unnamed package.
func PackageOf(class string) string { return class[:max(strings.LastIndexByte(class, '/'), 0)] }

// BinaryName returns a class name as Class.getName spells it, with dots.
func BinaryName(class string) string { return strings.ReplaceAll(class, "/", ".") }

// InternalName is the inverse of [BinaryName].
func InternalName(binary string) string { return strings.ReplaceAll(binary, ".", "/") }

// PrimitiveName returns the keyword for a one-letter descriptor, or "" if there is none.
func PrimitiveName(letter byte) string {
	if i := strings.IndexByte("ZBCSIJFDV", letter); i >= 0 {
		return [...]string{"boolean", "byte", "char", "short", "int", "long", "float", "double", "void"}[i]
	}
	return ""
}

// SourceType returns a field descriptor as Java source spells it, such as java.lang.String[].
func SourceType(descriptor string) string {
	n := Dimensions(descriptor)
	element := descriptor[n:]
	if len(element) == 1 {
		return PrimitiveName(element[0]) + strings.Repeat("[]", n)
	}
	return BinaryName(ClassOf(element)) + strings.Repeat("[]", n)
}

// SourceParams returns the parameters of a method descriptor as Java source spells them: int, java.lang.String.
func SourceParams(method string) string {
	var types []string
	for p := range Params(method) {
		types = append(types, SourceType(p))
	}
	return strings.Join(types, ", ")
}

// SourceMethod returns a method as linkage errors spell it: void p.C.run(int, java.lang.String).
func SourceMethod(class, name, descriptor string) string {
	return SourceType(Result(descriptor)) + " " + BinaryName(class) + "." + name + "(" + SourceParams(descriptor) + ")"
}
