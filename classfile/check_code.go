package classfile

import "math"

// body checks a Code attribute. Its instructions and stack maps are left to the verifier.
func (c *checker) body(r *reader, paramSlots int) {
	head := *r
	head.bytes(4)
	length := head.u32()
	code := r.code(c.Pool)
	switch {
	case code.MaxLocals < paramSlots:
		c.fail("Arguments can't fit into locals")
	case length == 0 || length > math.MaxUint16:
		c.fail("Invalid method Code length %d", length)
	case !r.exhausted():
		c.fail("Code segment has wrong length")
	}
	for _, h := range code.Handlers {
		switch {
		case h.Start >= h.End || h.End > len(code.Bytes):
			c.fail("Illegal exception table range")
		case h.Target >= len(code.Bytes):
			c.fail("Illegal exception table handler")
		case h.CatchType != 0 && c.Pool.Tag(h.CatchType) != TagClass:
			c.fail("Catch type in exception table has bad constant type")
		}
	}
	var variables, generics []variable
	for a := range c.each(code.Attributes, "Invalid code attribute name index %d") {
		switch {
		case a.name == "LineNumberTable":
			c.lines(a, code)
		case a.name == "LocalVariableTable":
			variables = c.variables(variables, a, code)
		case a.name == "LocalVariableTypeTable" && c.Major >= Java5:
			generics = c.variables(generics, a, code)
		case a.name == "StackMapTable" && c.Major >= Java6:
			c.once(a, "")
		}
	}
	if len(variables) > 0 && c.Major >= Java5 {
		c.matchVariables(variables, generics)
	}
}

func (c *checker) lines(a *attribute, code *Code) {
	n := a.count(4)
	if len(a.data) != 2+4*n || a.short {
		c.fail("LineNumberTable attribute has wrong length")
	}
	for range n {
		if start := a.u32() >> 16; int(start) >= len(code.Bytes) {
			c.fail("Invalid pc in LineNumberTable")
		}
	}
}

// A variable is what identifies an entry of a local variable table.
type variable struct{ start, length, name, slot uint16 }

func (c *checker) variables(list []variable, a *attribute, code *Code) []variable {
	n := a.count(10)
	if len(a.data) != 2+10*n || a.short {
		c.fail("%s has wrong length", a.name)
	}
	for range n {
		v := variable{start: a.u16(), length: a.u16(), name: a.u16()}
		descriptor := a.u16()
		v.slot = a.u16()
		switch {
		case int(v.start) >= len(code.Bytes):
			c.fail("Invalid start_pc %d in %s", v.start, a.name)
		case int(v.start)+int(v.length) > len(code.Bytes):
			c.fail("Invalid length %d in %s", v.length, a.name)
		case c.Pool.Tag(v.name) != TagUTF8:
			c.fail("Name index %d in %s has bad constant type", v.name, a.name)
		case c.Pool.Tag(descriptor) != TagUTF8:
			c.fail("Signature index %d in %s has bad constant type", descriptor, a.name)
		}
		c.fieldName(c.Pool.UTF8(v.name))
		slots := 1
		if a.name == "LocalVariableTable" {
			c.fieldDescriptor(c.Pool.UTF8(v.name), c.Pool.UTF8(descriptor))
			slots = Slots(c.Pool.UTF8(descriptor))
		}
		if int(v.slot)+slots > code.MaxLocals {
			c.fail("Invalid index %d in %s", v.slot, a.name)
		}
		list = append(list, v)
	}
	return list
}

// matchVariables checks that no variable is listed twice, and that generic types belong to listed variables.
func (c *checker) matchVariables(variables, generics []variable) {
	isGeneric := make(map[variable]bool, len(variables))
	for _, v := range variables {
		if _, listed := isGeneric[v]; listed {
			c.fail("Duplicated LocalVariableTable attribute entry for '%s'", c.Pool.UTF8(v.name))
		}
		isGeneric[v] = false
	}
	for _, v := range generics {
		if repeated, listed := isGeneric[v]; !listed {
			c.failWith("LVTT entry for '%s' in class file %s does not match any LVT entry", c.Pool.UTF8(v.name), c.name)
		} else if repeated {
			c.fail("Duplicated LocalVariableTypeTable attribute entry for '%s'", c.Pool.UTF8(v.name))
		}
		isGeneric[v] = true
	}
}
