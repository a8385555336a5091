package layout

import "math"

// Kind is the type of a field, an array element or a value, spelled as in a descriptor.
type Kind byte

// The kinds. Arrays are references.
const (
	Boolean   Kind = 'Z'
	Byte      Kind = 'B'
	Char      Kind = 'C'
	Short     Kind = 'S'
	Int       Kind = 'I'
	Long      Kind = 'J'
	Float     Kind = 'F'
	Double    Kind = 'D'
	Reference Kind = 'L'
	Void      Kind = 'V'
)

// KindOf returns the kind of the field descriptor that starts descriptor.
func KindOf(descriptor string) Kind {
	if descriptor[0] == '[' {
		return Reference
	}
	return Kind(descriptor[0])
}

// Shift is the logarithm of Size.
func (k Kind) Shift() uint8 {
	switch k {
	case Boolean, Byte:
		return 0
	case Char, Short:
		return 1
	case Long, Double:
		return 3
	}
	return 2
}

// Size is the number of bytes that a field or an element takes.
func (k Kind) Size() uint32 { return 1 << k.Shift() }

// Slots is the number of local variables or operand stack slots that a value takes.
func (k Kind) Slots() int {
	switch k {
	case Void:
		return 0
	case Long, Double:
		return 2
	}
	return 1
}

// IsFloat reports whether values travel in floating-point registers.
func (k Kind) IsFloat() bool { return k == Float || k == Double }

// Widened is the kind that a value has on the operand stack.
func (k Kind) Widened() Kind {
	switch k {
	case Boolean, Byte, Char, Short:
		return Int
	}
	return k
}

// Value is a Java value of any kind. One of 32 bits or fewer is in the low half.
type Value uint64

// SlotSize is the size in bytes of a local variable or an operand stack slot, which holds a Value.
const SlotSize = 8

// The constructors zero the high half, as compiled code expects of its arguments.

func IntValue(v int32) Value      { return Value(uint32(v)) }
func LongValue(v int64) Value     { return Value(v) }
func FloatValue(v float32) Value  { return Value(math.Float32bits(v)) }
func DoubleValue(v float64) Value { return Value(math.Float64bits(v)) }
func RefValue(r Ref) Value        { return Value(r) }

func BoolValue(v bool) Value {
	if v {
		return 1
	}
	return 0
}

func (v Value) Int() int32      { return int32(v) }
func (v Value) Long() int64     { return int64(v) }
func (v Value) Float() float32  { return math.Float32frombits(uint32(v)) }
func (v Value) Double() float64 { return math.Float64frombits(uint64(v)) }
func (v Value) Ref() Ref        { return Ref(v) }
func (v Value) Bool() bool      { return uint32(v) != 0 }

// Load reads the field or element of kind k at a.
func (a Addr) Load(k Kind) Value {
	switch k {
	case Boolean:
		return Value(*a.Uint8())
	case Byte:
		return IntValue(int32(*a.Int8()))
	case Char:
		return Value(*a.Uint16())
	case Short:
		return IntValue(int32(*a.Int16()))
	case Long, Double:
		return *a.Value()
	}
	return Value(*a.Uint32())
}

// Store writes the field or element of kind k at a, with the write barrier for a reference.
func (m Memory) Store(a Addr, k Kind, v Value) {
	switch k {
	case Boolean:
		*a.Uint8() = uint8(v & 1)
	case Byte:
		*a.Uint8() = uint8(v)
	case Char, Short:
		*a.Uint16() = uint16(v)
	case Long, Double:
		*a.Value() = v
	case Reference:
		m.StoreRef(a, v.Ref())
	default:
		*a.Uint32() = uint32(v)
	}
}
