package classfile

import "iter"

// Attributes is the attribute table of a class, member, method body or record component.
// The zero value is an empty table.
type Attributes struct {
	pool  *Pool
	table []byte // starts at the count, and may run on past the last attribute
}

// All yields the name and the body of each attribute.
func (a Attributes) All() iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		r := reader{data: a.table}
		for range r.count(6) {
			if !yield(a.pool.UTF8(r.u16()), r.bytes(int(r.u32()))) {
				return
			}
		}
	}
}

// Find returns the body of the first attribute with the given name.
func (a Attributes) Find(name string) (body []byte, ok bool) {
	for n, body := range a.All() {
		if n == name {
			return body, true
		}
	}
	return nil, false
}

// Signature returns the generic signature, or "".
func (a Attributes) Signature() string { return a.text("Signature") }

// syntheticFlag returns the flag that the Synthetic attribute stands for, if that is there.
func (a Attributes) syntheticFlag() Flags {
	if _, ok := a.Find("Synthetic"); ok {
		return Synthetic
	}
	return 0
}

func (a Attributes) open(name string) reader {
	body, _ := a.Find(name)
	return reader{data: body}
}

// index decodes an attribute that is one constant pool index; 0 if it is absent.
func (a Attributes) index(name string) uint16 {
	r := a.open(name)
	return r.u16()
}

// indexes decodes an attribute that is a list of constant pool indices; nil if it is absent.
func (a Attributes) indexes(name string) Indexes {
	r := a.open(name)
	return r.indexes()
}

func (a Attributes) text(name string) string {
	if i := a.index(name); i != 0 {
		return a.pool.UTF8(i)
	}
	return ""
}

// since returns the class's attributes if its version knows those that came with major.
// In an older file, an attribute of such a name is foreign and must be ignored.
func (f *File) since(major uint16) Attributes {
	if f.Major < major {
		return Attributes{}
	}
	return f.Attributes
}

// SourceFile returns the name of the source file, or "".
func (f *File) SourceFile() string { return f.Attributes.text("SourceFile") }

// NestHost returns the Class constant of the nest's host, or 0.
func (f *File) NestHost() uint16 { return f.since(Java11).index("NestHost") }

// NestMembers returns the Class constants of the nest that this class hosts.
func (f *File) NestMembers() Indexes { return f.since(Java11).indexes("NestMembers") }

// PermittedSubclasses returns the Class constants that may extend this class, and whether it is sealed.
func (f *File) PermittedSubclasses() (permitted Indexes, sealed bool) {
	permitted = f.since(Java17).indexes("PermittedSubclasses")
	return permitted, permitted != nil
}

// EnclosingMethod returns the Class and NameAndType constants that enclose a local or anonymous class.
// The class is 0 for other classes, and the method is 0 inside an initialiser.
// As on HotSpot, the attribute counts only beside an InnerClasses attribute.
func (f *File) EnclosingMethod() (class, method uint16) {
	if _, ok := f.Attributes.Find("InnerClasses"); !ok {
		return 0, 0
	}
	r := f.since(Java5).open("EnclosingMethod")
	return r.u16(), r.u16()
}

// An InnerClass is an entry of the InnerClasses attribute.
type InnerClass struct {
	Inner  uint16 // a Class constant
	Outer  uint16 // a Class constant; 0 unless Inner is a member class
	Name   uint16 // a UTF8 constant; 0 if Inner is anonymous
	Access Flags
}

// InnerClasses yields the entries of the InnerClasses attribute.
func (f *File) InnerClasses() iter.Seq[InnerClass] {
	return func(yield func(InnerClass) bool) {
		if f.ignoresInnerClasses {
			return
		}
		r := f.Attributes.open("InnerClasses")
		for range r.count(8) {
			if !yield(InnerClass{r.u16(), r.u16(), r.u16(), f.classAccess(Flags(r.u16()), innerClassFlags)}) {
				return
			}
		}
	}
}

// Nesting returns the InnerClasses entry that describes this class itself, if it is nested.
func (f *File) Nesting() (InnerClass, bool) {
	name := f.Name()
	for c := range f.InnerClasses() {
		if f.Pool.ClassName(c.Inner) == name {
			return c, true
		}
	}
	return InnerClass{}, false
}

// Modifiers returns what Class.getModifiers reports: a nested class has the flags of its declaration.
func (f *File) Modifiers() Flags {
	if c, ok := f.Nesting(); ok {
		return c.Access &^ Super
	}
	return f.Access&^Super | f.Attributes.syntheticFlag()
}

// A BootstrapMethod is an entry of the BootstrapMethods attribute.
type BootstrapMethod struct {
	Handle    uint16 // a MethodHandle constant
	Arguments Indexes
}

// BootstrapMethods decodes the BootstrapMethods attribute.
func (f *File) BootstrapMethods() []BootstrapMethod {
	r := f.since(Java7).open("BootstrapMethods")
	methods := make([]BootstrapMethod, r.count(4))
	for i := range methods {
		methods[i] = BootstrapMethod{Handle: r.u16(), Arguments: r.indexes()}
	}
	return methods
}

// A RecordComponent is an entry of the Record attribute.
type RecordComponent struct {
	Name, Descriptor uint16 // UTF8 constants
	Attributes       Attributes
}

// IsRecord reports whether the class is a record: final, below java.lang.Record, and with a Record attribute.
func (f *File) IsRecord() bool {
	if !f.Access.Has(Final) || f.SuperName() != "java/lang/Record" {
		return false
	}
	_, ok := f.since(Java16).Find("Record")
	return ok
}

// RecordComponents decodes the Record attribute.
func (f *File) RecordComponents() []RecordComponent {
	r := f.since(Java16).open("Record")
	components := make([]RecordComponent, r.count(6))
	for i := range components {
		components[i] = RecordComponent{Name: r.u16(), Descriptor: r.u16(), Attributes: r.attributes(f.Pool)}
	}
	return components
}
