package classfile

import (
	"cmp"
	"slices"
	"strings"
)

// checkedLast has the attributes that HotSpot skips at first, so that it meets the end of the file before their faults.
var checkedLast = []string{"InnerClasses", "NestMembers", "Record", "PermittedSubclasses"}

// classAttributes checks the attributes of the class itself.
func (c *checker) classAttributes() {
	for a := range c.each(c.Attributes, classOwner.badName) {
		switch {
		case a.length > len(a.data) && slices.Contains(checkedLast, a.name):
			c.err = truncated()
		case a.name == "SourceFile":
			c.once(a, "")
			if a.length != 2 {
				c.fail("Wrong SourceFile attribute length")
			}
			c.constant(a.u16(), TagUTF8, "Invalid SourceFile attribute at constant pool index %d")
		case a.name == "SourceDebugExtension":
			c.once(a, "")
		case a.name == "InnerClasses":
			c.once(a, "")
			c.innerClasses(a)
		case a.name == "EnclosingMethod" && c.Major >= Java5:
			c.once(a, "")
			c.enclosingMethod(a)
		case a.name == "BootstrapMethods" && c.Major >= Java7:
			c.once(a, "")
			c.bootstrapMethods(a)
		case a.name == "NestHost" && c.Major >= Java11:
			c.nest(a, "NestMembers")
			if a.length != 2 {
				c.fail("Wrong NestHost attribute length")
			}
			c.constant(a.u16(), TagClass, "Nest-host class_info_index %d has bad constant type")
		case a.name == "NestMembers" && c.Major >= Java11:
			c.nest(a, "NestHost")
			c.classList(a, "Nest member class_info_index %d has bad constant type", "Wrong NestMembers attribute length")
		case a.name == "Record" && c.Major >= Java16:
			c.once(a, "")
			c.record(a)
		case a.name == "PermittedSubclasses" && c.Major >= Java17:
			c.once(a, "")
			if c.Access.Has(Final) {
				c.failWith("PermittedSubclasses attribute in final class file %s", c.name)
			}
			const badEntry = "Permitted subclass class_info_index %d has bad constant type"
			c.classList(a, badEntry, "Wrong PermittedSubclasses attribute length")
		default:
			c.common(a, &classOwner)
		}
	}
	c.bootstrapIndexes()
}

func (c *checker) nest(a *attribute, rival string) {
	c.once(a, "")
	if slices.Contains(a.seen, rival) {
		c.fail("Conflicting %s and %s attributes", rival, a.name)
	}
}

func (c *checker) innerClasses(a *attribute) {
	entries, ambiguous := make(map[string]InnerClass), false // the first for each inner class
	for e := range c.InnerClasses() {
		c.constant(e.Inner, TagClass, "inner_class_info_index %d has bad constant type")
		if e.Outer != 0 {
			c.constant(e.Outer, TagClass, "outer_class_info_index %d has bad constant type")
		}
		if strings.HasPrefix(c.Pool.ClassName(e.Outer), "[") {
			c.fail("Outer class is an array class")
		}
		if e.Name != 0 {
			c.constant(e.Name, TagUTF8, "inner_name_index %d has bad constant type")
		}
		if e.Inner == e.Outer {
			c.fail("Class is both outer and inner class")
		}
		c.classModifiers(e.Access)
		switch first, seen := entries[c.Pool.ClassName(e.Inner)]; {
		case !seen:
			entries[c.Pool.ClassName(e.Inner)] = e
		case first == e && c.Major >= Java5:
			c.fail("Duplicate entry in InnerClasses attribute")
		case first.Inner == e.Inner:
			ambiguous = true
		}
	}
	if ambiguous || c.nestInCycle(entries) {
		c.ignoresInnerClasses, c.Mended = true, true
	}
	a.bytes(8 * a.count(8))
	if !a.exhausted() && c.Major >= Java5 {
		c.fail("Wrong InnerClasses attribute length")
	}
}

// nestInCycle reports whether InnerClasses entries make a class its own outer class. It empties the map.
func (c *checker) nestInCycle(entries map[string]InnerClass) bool {
	var path []string
	for name := range entries {
		path = path[:0]
		for e, listed := entries[name]; listed; e, listed = entries[name] {
			delete(entries, name) // a later path that leads here has no cycle either
			path, name = append(path, name), c.Pool.ClassName(e.Outer)
		}
		if slices.Contains(path, name) {
			return true
		}
	}
	return false
}

func (c *checker) enclosingMethod(a *attribute) {
	switch class, method := a.u16(), a.u16(); {
	case !a.exhausted():
		c.fail("Wrong EnclosingMethod attribute length %d", a.length)
	case class == 0:
		c.fail("Invalid class index in EnclosingMethod attribute")
	case c.Pool.Tag(class) != TagClass:
		c.fail("Invalid or out-of-bounds class index in EnclosingMethod attribute")
	case method != 0 && c.Pool.Tag(method) != TagNameAndType:
		c.fail("Invalid or out-of-bounds method index in EnclosingMethod attribute")
	}
}

func (c *checker) bootstrapMethods(a *attribute) {
	if a.length < 2 {
		c.fail("Invalid BootstrapMethods attribute length %d", a.length)
	}
	for n := a.u16(); n > 0 && c.err == nil; n-- {
		c.constant(a.u16(), TagMethodHandle, "bootstrap_method_index %d has bad constant type")
		arguments := a.indexes()
		if a.short {
			c.fail("Invalid BootstrapMethods num_bootstrap_methods or num_bootstrap_arguments value")
		}
		for i := range arguments.Len() {
			if !c.Pool.Tag(arguments.At(i)).IsLoadable() {
				c.fail("argument_index %d has bad constant type", arguments.At(i))
			}
		}
	}
	if !a.exhausted() {
		c.fail("Bad length on BootstrapMethods")
	}
}

// bootstrapIndexes checks that each dynamic constant and call site names a bootstrap method.
func (c *checker) bootstrapIndexes() {
	r := c.Attributes.open("BootstrapMethods")
	count := r.u16()
	for i := range uint16(c.Pool.Len()) {
		switch tag := c.Pool.Tag(i); {
		case tag != TagDynamic && tag != TagInvokeDynamic:
		case r.data == nil:
			c.fail("Missing BootstrapMethods attribute")
		case c.Pool.first(i) >= count:
			c.fail("Short length on BootstrapMethods")
		}
	}
}

func (c *checker) record(a *attribute) {
	for range a.count(6) {
		name, descriptor := a.u16(), a.u16()
		c.constant(name, TagUTF8, "Invalid constant pool index %d for name in Record attribute")
		c.constant(descriptor, TagUTF8, "Invalid constant pool index %d for descriptor in Record attribute")
		c.field(name, descriptor)
		for inner := range c.each(a.attributes(c.Pool), componentOwner.badName) {
			c.common(inner, &componentOwner)
		}
	}
	if a.short {
		c.err = cmp.Or(c.err, truncated())
	} else if !a.exhausted() {
		c.fail("Record attribute has wrong length")
	}
}
