// Package classfile reads Java class files of versions 45 to 69.
//
// Reading is lazy and copies nothing: [Parse] makes one pass that records where each constant and
// member starts, and everything else is decoded when it is asked for. The invariants:
//   - The bytes given to Parse must never change afterwards. Every string and byte slice that this
//     package returns is a view of them, and strings stay in modified UTF-8.
//   - No accessor panics, whatever the bytes. A bad index or a malformed attribute reads as a zero
//     value; [ParseChecked] refuses the files in which that could happen.
//   - A File is immutable, so any goroutine may read it.
package classfile

// The major versions at which the format or its rules changed.
const (
	Java1  = 45
	Java5  = 49
	Java6  = 50
	Java7  = 51
	Java8  = 52
	Java9  = 53
	Java11 = 55
	Java12 = 56
	Java16 = 60
	Java17 = 61
	Java25 = 69
)

// A File is a parsed class file.
type File struct {
	Bytes        []byte // the whole file
	Major, Minor uint16
	Pool         *Pool
	Access       Flags
	This, Super  uint16 // Class constants; Super is 0 in java/lang/Object
	Interfaces   Indexes
	Fields       []Member
	Methods      []Member
	Attributes   Attributes

	// Mended says that the format checks have chosen to ignore a part of the file, so [Parse] would read it wrongly.
	Mended bool

	ignoresInnerClasses bool
	pool                Pool // what Pool points at, to save an allocation
}

// Name returns the class's internal name, such as java/lang/String.
func (f *File) Name() string { return f.Pool.ClassName(f.This) }

// SuperName returns the superclass's internal name, or "" if there is none.
func (f *File) SuperName() string { return f.Pool.ClassName(f.Super) }

// InterfaceName returns the internal name of the i-th direct superinterface.
func (f *File) InterfaceName(i int) string { return f.Pool.ClassName(f.Interfaces.At(i)) }

// Field returns the declared field with the given name and descriptor, or nil.
func (f *File) Field(name, descriptor string) *Member { return find(f.Fields, name, descriptor) }

// Method returns the declared method with the given name and descriptor, or nil.
func (f *File) Method(name, descriptor string) *Member { return find(f.Methods, name, descriptor) }

func find(members []Member, name, descriptor string) *Member {
	for i := range members {
		if m := &members[i]; m.Name() == name && m.Descriptor() == descriptor {
			return m
		}
	}
	return nil
}

// A Member is a field or a method.
type Member struct {
	pool   *Pool
	offset uint32 // of the field_info or method_info
	Access Flags
}

// Name returns the member's name.
func (m *Member) Name() string { return m.pool.UTF8(m.NameIndex()) }

// Descriptor returns the member's descriptor.
func (m *Member) Descriptor() string { return m.pool.UTF8(m.DescriptorIndex()) }

// NameIndex returns the index of the constant that holds the member's name.
func (m *Member) NameIndex() uint16 { return m.pool.u16(m.offset + 2) }

// DescriptorIndex returns the index of the constant that holds the member's descriptor.
func (m *Member) DescriptorIndex() uint16 { return m.pool.u16(m.offset + 4) }

// Attributes returns the member's attributes.
func (m *Member) Attributes() Attributes {
	return Attributes{pool: m.pool, table: m.pool.data[m.offset+6:]}
}

// Modifiers returns the flags that reflection reports.
func (m *Member) Modifiers() Flags { return m.Access | m.Attributes().syntheticFlag() }

// ConstantValue returns the index of the constant that initialises a static field, or 0.
func (m *Member) ConstantValue() uint16 { return m.Attributes().index("ConstantValue") }

// Exceptions returns the Class constants of a method's throws clause.
func (m *Member) Exceptions() Indexes { return m.Attributes().indexes("Exceptions") }

// A Parameter is an entry of the MethodParameters attribute.
type Parameter struct {
	Name   uint16 // a UTF8 constant, or 0. The format checks leave this index to reflection.
	Access Flags
}

// Parameters decodes a method's MethodParameters attribute and reports whether it has one.
func (m *Member) Parameters() ([]Parameter, bool) {
	body, ok := m.Attributes().Find("MethodParameters")
	r := reader{data: body}
	parameters := make([]Parameter, r.u8())
	for i := range parameters {
		parameters[i] = Parameter{Name: r.u16(), Access: Flags(r.u16())}
	}
	return parameters, ok
}

// Indexes is a list of constant pool indices, left in its encoded form.
type Indexes []byte

// Len returns the number of indices.
func (x Indexes) Len() int { return len(x) / 2 }

// At returns the i-th index.
func (x Indexes) At(i int) uint16 { return uint16(x[2*i])<<8 | uint16(x[2*i+1]) }
