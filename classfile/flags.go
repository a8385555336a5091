package classfile

// Flags are the access flags of a class, field, method or parameter.
// Some bits mean different things on different kinds of owner.
type Flags uint16

// The access flags of JVMS 4.1, 4.5 and 4.6.
const (
	Public       Flags = 0x0001
	Private      Flags = 0x0002
	Protected    Flags = 0x0004
	Static       Flags = 0x0008
	Final        Flags = 0x0010
	Super        Flags = 0x0020 // class
	Synchronized Flags = 0x0020 // method
	Volatile     Flags = 0x0040 // field
	Bridge       Flags = 0x0040 // method
	Transient    Flags = 0x0080 // field
	Varargs      Flags = 0x0080 // method
	Native       Flags = 0x0100
	Interface    Flags = 0x0200
	Abstract     Flags = 0x0400
	Strict       Flags = 0x0800
	Synthetic    Flags = 0x1000
	Annotation   Flags = 0x2000
	Enum         Flags = 0x4000
	Module       Flags = 0x8000
)

// The flags that have a meaning on each kind of owner. Parse clears the others.
const (
	classFlags      = Public | Final | Super | Interface | Abstract | Synthetic | Annotation | Enum
	innerClassFlags = classFlags | Private | Protected | Static
	fieldFlags      = Public | Private | Protected | Static | Final | Volatile | Transient | Synthetic | Enum
	methodFlags     = Public | Private | Protected | Static | Final | Synchronized | Bridge | Varargs |
		Native | Abstract | Strict | Synthetic
)

// Has reports whether any flag of mask is set.
func (f Flags) Has(mask Flags) bool { return f&mask != 0 }
