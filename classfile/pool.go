package classfile

import (
	"encoding/binary"
	"math"
	"unsafe"
)

// A Tag is the kind of a constant.
type Tag uint8

// The tags of JVMS 4.4.
const (
	TagInvalid            Tag = 0 // index 0, an index out of range, or the slot after a long or double
	TagUTF8               Tag = 1
	TagInteger            Tag = 3
	TagFloat              Tag = 4
	TagLong               Tag = 5
	TagDouble             Tag = 6
	TagClass              Tag = 7
	TagString             Tag = 8
	TagFieldref           Tag = 9
	TagMethodref          Tag = 10
	TagInterfaceMethodref Tag = 11
	TagNameAndType        Tag = 12
	TagMethodHandle       Tag = 15
	TagMethodType         Tag = 16
	TagDynamic            Tag = 17
	TagInvokeDynamic      Tag = 18
	TagModule             Tag = 19
	TagPackage            Tag = 20
)

// IsLoadable reports whether such a constant has a value that can be pushed on the stack.
func (t Tag) IsLoadable() bool {
	return TagInteger <= t && t <= TagString || TagMethodHandle <= t && t <= TagDynamic
}

// constantSizes holds the encoded size of each fixed-size constant, with its tag.
var constantSizes = [256]uint8{
	TagInteger: 5, TagFloat: 5, TagLong: 9, TagDouble: 9, TagClass: 3, TagString: 3,
	TagFieldref: 5, TagMethodref: 5, TagInterfaceMethodref: 5, TagNameAndType: 5,
	TagMethodHandle: 4, TagMethodType: 3, TagDynamic: 5, TagInvokeDynamic: 5, TagModule: 3, TagPackage: 3,
}

// A RefKind is the behaviour of a method handle.
type RefKind uint8

// The reference kinds of JVMS 5.4.3.5.
const (
	RefGetField RefKind = 1 + iota
	RefGetStatic
	RefPutField
	RefPutStatic
	RefInvokeVirtual
	RefInvokeStatic
	RefInvokeSpecial
	RefNewInvokeSpecial
	RefInvokeInterface
)

// IsField reports whether the handle reads or writes a field.
func (k RefKind) IsField() bool { return k <= RefPutStatic }

// A Pool is a constant pool. An accessor given a constant of another kind returns zero values.
type Pool struct {
	data    []byte   // the whole class file
	offsets []uint32 // of each constant's tag in data; 0 for an unusable index
}

// Len returns constant_pool_count: valid indices run from 1 to Len()-1.
func (p *Pool) Len() int { return len(p.offsets) }

// Tag returns the kind of constant i.
func (p *Pool) Tag(i uint16) Tag {
	if int(i) >= len(p.offsets) || p.offsets[i] == 0 {
		return TagInvalid
	}
	return Tag(p.data[p.offsets[i]])
}

func (p *Pool) u16(offset uint32) uint16 { return binary.BigEndian.Uint16(p.data[offset:]) }

// first and second return the two-byte operands of constant i, whose tag is already known.
func (p *Pool) first(i uint16) uint16  { return p.u16(p.offsets[i] + 1) }
func (p *Pool) second(i uint16) uint16 { return p.u16(p.offsets[i] + 3) }

// UTF8 returns the text of a UTF8 constant, in modified UTF-8.
func (p *Pool) UTF8(i uint16) string {
	if p.Tag(i) != TagUTF8 {
		return ""
	}
	return view(p.data[p.offsets[i]+3:][:p.first(i)])
}

// view returns b as a string without copying it.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// text returns the UTF8 constant that constant i points at.
func (p *Pool) text(i uint16, tag Tag) string {
	if p.Tag(i) != tag {
		return ""
	}
	return p.UTF8(p.first(i))
}

// ClassName returns the internal name, or the array descriptor, of a Class constant.
func (p *Pool) ClassName(i uint16) string { return p.text(i, TagClass) }

// String returns the text of a String constant, in modified UTF-8.
func (p *Pool) String(i uint16) string { return p.text(i, TagString) }

// MethodType returns the descriptor of a MethodType constant.
func (p *Pool) MethodType(i uint16) string { return p.text(i, TagMethodType) }

// Bits returns the raw value of an Integer, Float, Long or Double constant, zero-extended.
func (p *Pool) Bits(i uint16) uint64 {
	switch p.Tag(i) {
	case TagInteger, TagFloat:
		return uint64(binary.BigEndian.Uint32(p.data[p.offsets[i]+1:]))
	case TagLong, TagDouble:
		return binary.BigEndian.Uint64(p.data[p.offsets[i]+1:])
	}
	return 0
}

// Int returns the value of an Integer constant.
func (p *Pool) Int(i uint16) int32 { return int32(p.Bits(i)) }

// Float returns the value of a Float constant.
func (p *Pool) Float(i uint16) float32 { return math.Float32frombits(uint32(p.Bits(i))) }

// Long returns the value of a Long constant.
func (p *Pool) Long(i uint16) int64 { return int64(p.Bits(i)) }

// Double returns the value of a Double constant.
func (p *Pool) Double(i uint16) float64 { return math.Float64frombits(p.Bits(i)) }

// NameAndType returns the two parts of a NameAndType constant.
func (p *Pool) NameAndType(i uint16) (name, descriptor string) {
	if p.Tag(i) != TagNameAndType {
		return "", ""
	}
	return p.UTF8(p.first(i)), p.UTF8(p.second(i))
}

// MemberIndexes returns the Class and NameAndType constants of a field or method reference.
func (p *Pool) MemberIndexes(i uint16) (class, nameAndType uint16) {
	if tag := p.Tag(i); tag < TagFieldref || tag > TagInterfaceMethodref {
		return 0, 0
	}
	return p.first(i), p.second(i)
}

// Member returns the three parts of a Fieldref, Methodref or InterfaceMethodref constant.
func (p *Pool) Member(i uint16) (class, name, descriptor string) {
	classIndex, nameAndType := p.MemberIndexes(i)
	name, descriptor = p.NameAndType(nameAndType)
	return p.ClassName(classIndex), name, descriptor
}

// MethodHandle returns the kind of a MethodHandle constant and the member reference that it names.
func (p *Pool) MethodHandle(i uint16) (kind RefKind, member uint16) {
	if p.Tag(i) != TagMethodHandle {
		return 0, 0
	}
	return RefKind(p.data[p.offsets[i]+1]), p.u16(p.offsets[i] + 2)
}

// Dynamic returns the parts of a Dynamic or InvokeDynamic constant.
// The first is an index into [File.BootstrapMethods].
func (p *Pool) Dynamic(i uint16) (bootstrap uint16, name, descriptor string) {
	if tag := p.Tag(i); tag != TagDynamic && tag != TagInvokeDynamic {
		return 0, "", ""
	}
	name, descriptor = p.NameAndType(p.second(i))
	return p.first(i), name, descriptor
}
