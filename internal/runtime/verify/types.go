package verify

import (
	"fmt"
	"strings"

	"github.com/moka/moka/classfile"
)

// A vtype is the verification type of one slot: a kind in the low byte, and above it an index.
type vtype uint32

// The kinds. Those up to uninitializedThis are whole types, numbered as in a stack map.
const (
	top vtype = iota
	integer
	float
	double
	long
	null
	uninitializedThis
	class         // with an index into verifier.names; arrays too. Equal names may have different indices.
	uninitialized // with the bci of the new instruction
	doubleHigh    // the second slot of a double
	longHigh
	returnAddress // with the number of the call
	anyReference  // never in a frame: what an instruction asks for when any reference will do
)

// wellKnown starts every method's table of names, so that these types are constants.
var wellKnown = [...]string{
	"java/lang/Object", "java/lang/Throwable", "java/lang/String", "java/lang/Class",
	"java/lang/invoke/MethodHandle", "java/lang/invoke/MethodType",
}

const (
	object = class + iota<<8
	throwable
	stringClass
	classClass
	methodHandle
	methodType
)

func (t vtype) kind() vtype         { return t & 0xFF }
func (t vtype) index() int          { return int(t >> 8) }
func (t vtype) indexed(i int) vtype { return t | vtype(i)<<8 }
func (t vtype) isWide() bool        { return t == long || t == double }
func (t vtype) isHigh() bool        { return t == longHigh || t == doubleHigh }
func (t vtype) high() vtype         { return t - double + doubleHigh }
func (t vtype) isReference() bool   { return null <= t.kind() && t.kind() <= uninitialized }

// appendValue appends the one or two slots of a value of type t.
func appendValue(slots []vtype, t vtype) []vtype {
	if t.isWide() {
		return append(slots, t, t.high())
	}
	return append(slots, t)
}

// named returns the type of a class, or of an array given by its descriptor.
func (v *verifier) named(name string) vtype {
	v.names = append(v.names, name)
	return class.indexed(len(v.names) - 1)
}

// nameOf returns the name of a class or array type, and "" for other types.
func (v *verifier) nameOf(t vtype) string {
	if t.kind() != class {
		return ""
	}
	return v.names[t.index()]
}

// typeOf returns the type of a field descriptor's values, and top for V.
func (v *verifier) typeOf(descriptor string) vtype {
	if classfile.IsReference(descriptor) {
		return v.named(classfile.ClassOf(descriptor))
	}
	return letterType(descriptor[0])
}

// letterType returns the type for a primitive descriptor or a letter of an opcode's effect.
func letterType(letter byte) vtype {
	switch letter {
	case 'V':
		return top
	case 'A':
		return anyReference
	case 'J':
		return long
	case 'F':
		return float
	case 'D':
		return double
	}
	return integer
}

func isArray(name string) bool { return strings.HasPrefix(name, "[") }

// elementClass returns the class of an array's components, if they are references.
func elementClass(name string) (string, bool) {
	if !isArray(name) || !classfile.IsReference(name[1:]) {
		return "", false
	}
	return classfile.ClassOf(name[1:]), true
}

func (v *verifier) describe(t vtype) string {
	switch t.kind() {
	case class:
		return "'" + v.nameOf(t) + "'"
	case uninitialized:
		return fmt.Sprintf("uninitialized %d", t.index())
	}
	return [...]string{
		top: "top", integer: "integer", float: "float", double: "double", long: "long", null: "null",
		uninitializedThis: "uninitializedThis", doubleHigh: "double_2nd", longHigh: "long_2nd",
		returnAddress: "return address", anyReference: "reference type",
	}[t.kind()]
}
