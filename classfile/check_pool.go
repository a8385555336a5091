package classfile

const badIndex = "Invalid constant pool index %d"

// constants checks each constant on its own, then what it refers to, then the names and descriptors so reached.
func (c *checker) constants() {
	for _, pass := range [...]func(uint16){c.constantForm, c.constantLinks, c.constantNames} {
		for i := range uint16(c.Pool.Len()) {
			pass(i)
			if c.err != nil {
				return
			}
		}
	}
}

func (c *checker) constantForm(i uint16) {
	switch tag := c.Pool.Tag(i); tag {
	case TagUTF8:
		if !validUTF8(c.Pool.UTF8(i), c.Major <= lastWithOverlongUTF8) {
			c.fail("Illegal UTF8 string in constant pool")
		}
	case TagMethodHandle, TagMethodType, TagInvokeDynamic, TagDynamic:
		if c.Major < Java7 || tag == TagDynamic && c.Major < Java11 {
			c.fail("Class file version does not support constant tag %d", tag)
		}
	case TagModule, TagPackage:
		if c.Major < Java9 {
			c.fail("Unknown constant tag %d", tag)
		}
	}
}

const lastWithOverlongUTF8 = 47

// IsModifiedUTF8 reports whether s is valid modified UTF-8, with each unit in its shortest form.
func IsModifiedUTF8(s string) bool { return validUTF8(s, false) }

func validUTF8(s string, allowOverlong bool) bool {
	if isPlain(s) {
		return true
	}
	for s != "" {
		unit, n := decodeUnit(s)
		if n == 1 && unit-1 >= 0x7F || n != encodedSize(unit) && unit != 0 && !allowOverlong {
			return false
		}
		s = s[n:]
	}
	return true
}

func (c *checker) constantLinks(i uint16) {
	switch p := c.Pool; p.Tag(i) {
	case TagClass, TagString, TagMethodType:
		c.constant(p.first(i), TagUTF8, badIndex)
	case TagNameAndType:
		c.constant(p.first(i), TagUTF8, badIndex)
		c.constant(p.second(i), TagUTF8, badIndex)
	case TagFieldref, TagMethodref, TagInterfaceMethodref:
		c.constant(p.first(i), TagClass, badIndex)
		c.constant(p.second(i), TagNameAndType, badIndex)
	case TagDynamic, TagInvokeDynamic:
		c.constant(p.second(i), TagNameAndType, badIndex)
	case TagMethodHandle:
		c.methodHandleTarget(i)
	}
}

func (c *checker) methodHandleTarget(i uint16) {
	kind, member := c.Pool.MethodHandle(i)
	if member == 0 || int(member) >= c.Pool.Len() {
		c.fail(badIndex, member)
	}
	tag, want, noun := c.Pool.Tag(member), TagMethodref, "a method"
	switch {
	case kind < RefGetField || kind > RefInvokeInterface:
		c.fail("Bad method handle kind at constant pool index %d", i)
	case kind.IsField():
		want, noun = TagFieldref, "a field"
	case kind == RefInvokeInterface:
		want, noun = TagInterfaceMethodref, "an interface method"
	case (kind == RefInvokeStatic || kind == RefInvokeSpecial) && c.Major >= Java8 && tag == TagInterfaceMethodref:
		return
	}
	if tag != want {
		c.failWith(badIndex+" in class file %s (not %s)", member, c.name, noun)
	}
}

func (c *checker) constantNames(i uint16) {
	switch p := c.Pool; p.Tag(i) {
	case TagClass:
		c.className(p.ClassName(i))
	case TagNameAndType:
		c.nameAndType(i)
	case TagFieldref, TagDynamic:
		if name, descriptor := p.NameAndType(p.second(i)); isMethodDescriptor(descriptor) {
			kind := "Field"
			if p.Tag(i) == TagDynamic {
				kind = "CONSTANT_Dynamic"
			}
			c.illegalDescriptor(kind, name, descriptor)
		}
	case TagMethodref, TagInterfaceMethodref, TagInvokeDynamic:
		name, descriptor := p.NameAndType(p.second(i))
		if !isMethodDescriptor(descriptor) {
			c.illegalDescriptor("Method", name, descriptor)
		}
		if p.Tag(i) != TagMethodref {
			break
		}
		if name == "<clinit>" {
			c.fail("Bad method name at constant pool index %d", p.first(p.second(i)))
		}
		c.initializerDescriptor(name, descriptor)
	case TagMethodHandle:
		kind, member := p.MethodHandle(i)
		_, name, _ := p.Member(member)
		if nameIndex := p.first(p.second(member)); kind == RefNewInvokeSpecial && name != "<init>" {
			c.fail("Bad constructor name at constant pool index %d", nameIndex)
		} else if !kind.IsField() && kind != RefNewInvokeSpecial && name == "<init>" {
			c.fail("Bad method name at constant pool index %d", nameIndex)
		}
	case TagMethodType:
		c.methodDescriptor("", p.first(i))
	}
}

func (c *checker) nameAndType(i uint16) {
	name, descriptor := c.Pool.NameAndType(i)
	switch {
	case descriptor == "":
		c.failWith("Illegal zero length constant pool entry at %d in class %s", c.Pool.second(i), c.name)
	case name == "":
		c.failWith("Illegal zero length constant pool entry at %d in class %s", c.Pool.first(i), c.name)
	case isMethodDescriptor(descriptor):
		c.methodName(c.Pool.first(i))
		c.methodDescriptor(name, c.Pool.second(i))
	default:
		c.field(c.Pool.first(i), c.Pool.second(i))
	}
}

func isMethodDescriptor(s string) bool { return s != "" && s[0] == '(' }
