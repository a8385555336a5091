// Package classgen writes small class files: the VM's own adapters, and for tests, files that no compiler
// would write. It checks nothing.
package classgen

import (
	"encoding/binary"
	"slices"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
)

// Join concatenates encoded values: an int, bytecode.Op or classfile.Tag takes one byte,
// a uint16 two, a uint32 four, and a []byte is copied.
func Join(parts ...any) []byte {
	var b []byte
	for _, part := range parts {
		switch p := part.(type) {
		case int:
			b = append(b, byte(p))
		case bytecode.Op:
			b = append(b, byte(p))
		case classfile.Tag:
			b = append(b, byte(p))
		case uint16:
			b = binary.BigEndian.AppendUint16(b, p)
		case uint32:
			b = binary.BigEndian.AppendUint32(b, p)
		default:
			b = append(b, part.([]byte)...)
		}
	}
	return b
}

// Table returns entries after their count.
func Table(entries ...[]byte) []byte { return Join(uint16(len(entries)), slices.Concat(entries...)) }

// A Class is a class file being written.
type Class struct {
	Major, Minor uint16
	Access       classfile.Flags
	This, Super  uint16
	Slots        uint16 // the max_stack and max_locals of every method
	Interfaces   [][]byte
	Attributes   [][]byte

	constants, fields, methods [][]byte
}

// New starts a public class.
func New(name string, major uint16) *Class {
	c := &Class{Major: major, Access: classfile.Public, Slots: 4}
	c.This, c.Super = c.Class(name), c.Class("java/lang/Object")
	return c
}

// Constant adds a one-slot constant, given as for Join, and returns its index.
func (c *Class) Constant(parts ...any) uint16 {
	c.constants = append(c.constants, Join(parts...))
	return uint16(len(c.constants))
}

// UTF8 adds a UTF8 constant.
func (c *Class) UTF8(s string) uint16 {
	return c.Constant(classfile.TagUTF8, uint16(len(s)), []byte(s))
}

// Class adds a Class constant.
func (c *Class) Class(name string) uint16 { return c.Constant(classfile.TagClass, c.UTF8(name)) }

// Ref adds a field or method reference.
func (c *Class) Ref(tag classfile.Tag, class, name, descriptor string) uint16 {
	return c.Constant(tag, c.Class(class), c.Constant(classfile.TagNameAndType, c.UTF8(name), c.UTF8(descriptor)))
}

// Attribute encodes an attribute whose body is given as for Join.
func (c *Class) Attribute(name string, parts ...any) []byte {
	body := Join(parts...)
	return Join(c.UTF8(name), uint32(len(body)), body)
}

// Code encodes a Code attribute.
func (c *Class) Code(code []byte, handlers [][]byte, attributes ...[]byte) []byte {
	return c.Attribute("Code", c.Slots, c.Slots, uint32(len(code)), code, Table(handlers...), Table(attributes...))
}

// Field adds a field.
func (c *Class) Field(access classfile.Flags, name, descriptor string, attributes ...[]byte) {
	c.fields = append(c.fields, c.member(access, name, descriptor, attributes))
}

// Method adds a method.
func (c *Class) Method(access classfile.Flags, name, descriptor string, attributes ...[]byte) {
	c.methods = append(c.methods, c.member(access, name, descriptor, attributes))
}

func (c *Class) member(access classfile.Flags, name, descriptor string, attributes [][]byte) []byte {
	return Join(uint16(access), c.UTF8(name), c.UTF8(descriptor), Table(attributes...))
}

// Bytes returns the class file.
func (c *Class) Bytes() []byte {
	return Join(uint32(0xCAFEBABE), c.Minor, c.Major, uint16(len(c.constants)+1), slices.Concat(c.constants...),
		uint16(c.Access), c.This, c.Super, Table(c.Interfaces...),
		Table(c.fields...), Table(c.methods...), Table(c.Attributes...))
}
