package class

import (
	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
)

// The Field and Method values of a class are made here, whether it is being defined or revived from a snapshot.

// makeMembers makes room for the members that c's file declares.
func (c *Class) makeMembers() {
	c.findBindings()
	c.Fields = make([]Field, len(c.File.Fields))
	c.Methods = make([]Method, len(c.File.Methods))
}

// nameField fills in field i, all but its offset.
func (c *Class) nameField(i int, name, descriptor string, access classfile.Flags, kind layout.Kind) *Field {
	f := &c.Fields[i]
	f.Class, f.Index = c, uint16(i)
	f.Name, f.Descriptor = name, descriptor
	f.Access, f.Kind = access, kind
	return f
}

// nameMethod fills in method i. The blocks of c's methods start at first.
func (c *Class) nameMethod(i int, name, descriptor string, access classfile.Flags, first layout.Offset) *Method {
	m := &c.Methods[i]
	m.Class, m.Index = c, uint16(i)
	m.Name, m.Descriptor = name, descriptor
	m.Access, m.Offset = access, methodBlock(first, i)
	return m
}

// methodBlock returns block i of the consecutive ones that start at first.
func methodBlock(first layout.Offset, i int) layout.Offset {
	return first + layout.Offset(i*layout.BlockAlign)
}

// nameMembers makes c's fields and methods from its class file.
func (c *Class) nameMembers(firstMethod layout.Offset) {
	c.makeMembers()
	for i := range c.File.Fields {
		member := &c.File.Fields[i]
		descriptor := member.Descriptor()
		c.nameField(i, member.Name(), descriptor, member.Access, layout.KindOf(descriptor))
	}
	for i := range c.File.Methods {
		member := &c.File.Methods[i]
		m := c.nameMethod(i, member.Name(), member.Descriptor(), member.Access, firstMethod)
		if m.Binding(binding.Replaced) != binding.None {
			m.Access |= classfile.Native
		}
	}
}
