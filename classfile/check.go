package classfile

import (
	"fmt"
	"strings"
)

const (
	objectName = "java/lang/Object"

	maxParamSlots = 255
)

// A checker applies the format checks of JVMS 4.8 to as much of a file as parse has found. It keeps the first
// fault and runs on, which is safe because accessors never panic. Where the specification and HotSpot
// differ it follows HotSpot, since that decides which class files are in circulation.
type checker struct {
	*File
	name string // the class's name in messages
	err  error

	passed    []uses        // by constant
	variables [2][]variable // room for one method's local variable table and its generic twin
}

// uses are the things that a UTF8 constant has been found fit for. Most are used many times over.
type uses uint8

const (
	asFieldName uses = 1 << iota
	asFieldDescriptor
	asMethodName
	asMethodDescriptor
)

// first reports whether constant i has yet to be checked for a use.
func (c *checker) first(i uint16, use uses) bool {
	if int(i) >= len(c.passed) || c.passed[i]&use != 0 {
		return false // an index out of range has been reported
	}
	c.passed[i] |= use
	return true
}

func check(f *File, expectedName string) error {
	c := checker{File: f, name: expectedName, passed: make([]uses, f.Pool.Len())}
	steps := [...]func(){c.constants, c.header, c.interfaces, c.fields, c.methods, c.classAttributes, c.superclass}
	for _, step := range steps {
		step()
		if c.err != nil {
			return c.err
		}
	}
	return nil
}

// fail records a fault whose message ends in the usual way.
func (c *checker) fail(format string, args ...any) {
	c.failWith(format+" in class file %s", append(args, c.name)...)
}

func (c *checker) failWith(format string, args ...any) {
	if c.err == nil {
		c.err = formatError(format, args...)
	}
}

// constant checks the kind of constant i. The format takes the index.
func (c *checker) constant(i uint16, tag Tag, format string) {
	if c.Pool.Tag(i) != tag {
		c.fail(format, i)
	}
}

// text checks that constant i is a UTF8 one and returns it.
func (c *checker) text(i uint16, format string) string {
	c.constant(i, TagUTF8, format)
	return c.Pool.UTF8(i)
}

func (c *checker) header() {
	c.classModifiers(c.Access)
	for i := range uint16(c.Pool.Len()) {
		if tag := c.Pool.Tag(i); tag == TagModule || tag == TagPackage {
			c.fail("Unknown constant tag %d", tag)
		}
	}
	c.constant(c.This, TagClass, "Invalid this class index %d in constant pool")
	if strings.HasPrefix(c.Name(), "[") {
		c.fail("Bad class name")
	}
	c.name = c.Name()
	if c.Super != 0 || c.name != objectName {
		c.constant(c.Super, TagClass, "Invalid superclass index %d")
	}
	if strings.HasPrefix(c.SuperName(), "[") {
		c.fail("Bad superclass name")
	}
}

func (c *checker) superclass() {
	if c.name == objectName && c.Interfaces.Len() > 0 {
		c.fail("java.lang.Object cannot implement an interface")
	}
	if c.Access.Has(Interface) && c.SuperName() != objectName {
		c.fail("Interfaces must have java.lang.Object as superclass")
	}
}

func (c *checker) interfaces() {
	seen := make(map[string]bool)
	for i := range c.Interfaces.Len() {
		c.constant(c.Interfaces.At(i), TagClass, "Interface name has bad constant pool index %d")
		switch name := c.InterfaceName(i); {
		case strings.HasPrefix(name, "["):
			c.fail("Bad interface name")
		case seen[name]:
			c.fail(`Duplicate interface name "%s"`, name)
		default:
			seen[name] = true
		}
	}
}

func (c *checker) fields() {
	for i := range c.Fields {
		f := &c.Fields[i]
		if !c.legalFieldModifiers(f.Access) {
			c.failWith("Illegal field modifiers in class %s: 0x%X", c.name, f.Access)
		}
		c.constant(f.NameIndex(), TagUTF8, "Invalid constant pool index %d for field name")
		c.constant(f.DescriptorIndex(), TagUTF8, "Invalid constant pool index %d for field signature")
		c.field(f.NameIndex(), f.DescriptorIndex())
		c.fieldAttributes(f)
	}
	c.distinct(c.Fields, "field")
}

func (c *checker) methods() {
	for i := range c.Methods {
		m := &c.Methods[i]
		name := c.text(m.NameIndex(), "Illegal constant pool index %d for method name")
		c.methodName(m.NameIndex())
		descriptor := c.text(m.DescriptorIndex(), "Illegal constant pool index %d for method signature")
		switch {
		case name == "<clinit>" && c.Major >= Java7 && !m.Access.Has(Static):
			c.fail("Method <clinit> is not static")
		case name == "<clinit>":
			c.Mended = c.Mended || m.Access&(Static|Synchronized|Native|Abstract) != Static
			m.Access = Static // JVMS 4.6: its other flags are ignored
		case !c.legalMethodModifiers(m.Access, name == "<init>"):
			c.failWith("Method %s in class %s has illegal modifiers: 0x%X", name, c.name, m.Access)
		case name == "<init>" && c.Access.Has(Interface):
			c.failWith("Interface cannot have a method named <init>, class file %s", c.name)
		}
		c.initializerDescriptor(name, descriptor)
		c.methodDescriptor(name, m.DescriptorIndex())
		slots := ParamSlots(descriptor)
		if !m.Access.Has(Static) {
			slots++
		}
		if slots > maxParamSlots {
			c.fail("Too many arguments in method signature")
		}
		c.methodAttributes(m, slots)
	}
	c.distinct(c.Methods, "method")
}

func (c *checker) distinct(members []Member, kind string) {
	seen := make(map[[2]string]bool, len(members))
	for i := range members {
		key := [2]string{members[i].Name(), members[i].Descriptor()}
		if seen[key] {
			c.fail(`Duplicate %s name "%s" with signature "%s"`, kind, key[0], key[1])
		}
		seen[key] = true
	}
}

func (c *checker) classModifiers(f Flags) {
	if f.Has(Module) && c.err == nil {
		c.err = &Error{NoClassDefFoundError, fmt.Sprintf("%s is not a class because access_flag ACC_MODULE is set", c.name)}
	}
	illegal := f.Has(Abstract) && f.Has(Final)
	if f.Has(Interface) {
		illegal = illegal || !f.Has(Abstract) || c.Major >= Java5 && f.Has(Super|Enum)
	} else {
		illegal = illegal || c.Major >= Java5 && f.Has(Annotation)
	}
	if illegal {
		c.failWith("Illegal class modifiers in class %s: 0x%X", c.name, f)
	}
}

func mixedVisibility(f Flags) bool {
	f &= Public | Private | Protected
	return f&(f-1) != 0
}

func (c *checker) legalFieldModifiers(f Flags) bool {
	if !c.Access.Has(Interface) {
		return !mixedVisibility(f) && !(f.Has(Final) && f.Has(Volatile))
	}
	if c.Major < Java5 {
		f &^= Enum
	}
	return f&^Synthetic == Public|Static|Final
}

func (c *checker) legalMethodModifiers(f Flags, constructor bool) bool {
	// Bits that had no meaning in the file's version are not held against it.
	var unassigned Flags
	if c.Major < Java5 {
		unassigned = Bridge | Synchronized | Strict
	} else if c.Major >= Java17 {
		unassigned = Strict
	}
	notWithAbstract := (Private | Static | Final | Native | Synchronized | Strict) &^ unassigned
	switch {
	case c.Access.Has(Interface) && c.Major >= Java8:
		return f.Has(Public) != f.Has(Private) && !f.Has(Protected|Final|Native|Synchronized) &&
			!(f.Has(Abstract) && f.Has(notWithAbstract))
	case c.Access.Has(Interface):
		return f.Has(Public) && f.Has(Abstract) && !f.Has(notWithAbstract&^Private) &&
			(c.Major < Java5 || !f.Has(Private|Protected))
	case mixedVisibility(f):
		return false
	case constructor:
		return !f.Has(Static | Final | Synchronized | Native | Abstract | Bridge&^unassigned)
	}
	return !(f.Has(Abstract) && f.Has(notWithAbstract))
}
