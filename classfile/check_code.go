package classfile

import (
	"math"
	"slices"
)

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
	variables, generics := c.variables[0][:0], c.variables[1][:0]
	for a := range c.each(code.Attributes, "Invalid code attribute name index %d") {
		switch {
		case a.name == "LineNumberTable":
			c.lines(a, code)
		case a.name == "LocalVariableTable":
			variables = c.appendVariables(variables, a, code)
		case a.name == "LocalVariableTypeTable" && c.Major >= Java5:
			generics = c.appendVariables(generics, a, code)
		case a.name == "StackMapTable" && c.Major >= Java6:
			c.once(a, "")
		}
	}
	c.variables = [2][]variable{variables, generics}
	if len(variables) > 0 && c.Major >= Java5 {
		c.matchVariables(variables, generics)
	}
}

func (c *checker) lines(a *attribute, code *Code) {
	n := a.count(4)
	if a.length != 2+4*n || a.short {
		c.fail("LineNumberTable attribute has wrong length")
	}
	for range n {
		if start := a.u32() >> 16; int(start) >= len(code.Bytes) {
			c.fail("Invalid pc in LineNumberTable")
		}
	}
}

// A variable is what identifies an entry of a local variable table: its start, length, slot and name.
type variable uint64

func (c *checker) nameOf(v variable) string { return c.Pool.UTF8(uint16(v)) }

func (c *checker) appendVariables(list []variable, a *attribute, code *Code) []variable {
	n := a.count(10)
	if a.length != 2+10*n || a.short {
		c.fail("%s has wrong length", a.name)
	}
	for range n {
		start, length, name, descriptor, slot := a.u16(), a.u16(), a.u16(), a.u16(), a.u16()
		switch {
		case int(start) >= len(code.Bytes):
			c.fail("Invalid start_pc %d in %s", start, a.name)
		case int(start)+int(length) > len(code.Bytes):
			c.fail("Invalid length %d in %s", length, a.name)
		case c.Pool.Tag(name) != TagUTF8:
			c.fail("Name index %d in %s has bad constant type", name, a.name)
		case c.Pool.Tag(descriptor) != TagUTF8:
			c.fail("Signature index %d in %s has bad constant type", descriptor, a.name)
		}
		c.fieldName(name)
		slots := 1
		if a.name == "LocalVariableTable" {
			c.field(name, descriptor)
			slots = Slots(c.Pool.UTF8(descriptor))
		}
		if int(slot)+slots > code.MaxLocals {
			c.fail("Invalid index %d in %s", slot, a.name)
		}
		list = append(list, variable(start)<<48|variable(length)<<32|variable(slot)<<16|variable(name))
	}
	return list
}

// matchVariables checks that no variable is listed twice, and that generic types belong to listed variables.
func (c *checker) matchVariables(variables, generics []variable) {
	for _, table := range [...]struct {
		name string
		list []variable
	}{{"LocalVariableTable", variables}, {"LocalVariableTypeTable", generics}} {
		slices.Sort(table.list)
		for i, v := range table.list {
			if i > 0 && v == table.list[i-1] {
				c.fail("Duplicated %s attribute entry for '%s'", table.name, c.nameOf(v))
			}
		}
	}
	for _, v := range generics {
		if _, listed := slices.BinarySearch(variables, v); !listed {
			c.failWith("LVTT entry for '%s' in class file %s does not match any LVT entry", c.nameOf(v), c.name)
		}
	}
}
