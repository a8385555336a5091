package class

import (
	"sync/atomic"

	"github.com/moka/moka/classfile"
)

// maxLinearSearch is the most members of a class that are searched one by one. Few classes have more.
const maxLinearSearch = 256

// A memberIndex finds a member of a large class by name and descriptor. It is built when first used.
type memberIndex struct {
	positions atomic.Pointer[map[[2]string]int]
}

func (x *memberIndex) find(members []classfile.Member, name, descriptor string) (position int, ok bool) {
	if x.positions.Load() == nil {
		positions := make(map[[2]string]int, len(members))
		for i := range members {
			positions[[2]string{members[i].Name(), members[i].Descriptor()}] = i
		}
		x.positions.Store(&positions)
	}
	position, ok = (*x.positions.Load())[[2]string{name, descriptor}]
	return position, ok
}

// Method returns the method that c declares with that name and descriptor, or nil.
func (c *Class) Method(name, descriptor string) *Method {
	if len(c.Methods) > maxLinearSearch {
		if i, ok := c.methodIndex.find(c.File.Methods, name, descriptor); ok {
			return &c.Methods[i]
		}
		return nil
	}
	for i := range c.Methods {
		if m := &c.Methods[i]; m.Name == name && m.Descriptor == descriptor {
			return m
		}
	}
	return nil
}

// declaredField is Method for a field.
func (c *Class) declaredField(name, descriptor string) *Field {
	if len(c.Fields) > maxLinearSearch {
		if i, ok := c.fieldIndex.find(c.File.Fields, name, descriptor); ok {
			return &c.Fields[i]
		}
		return nil
	}
	for i := range c.Fields {
		if f := &c.Fields[i]; f.Name == name && f.Descriptor == descriptor {
			return f
		}
	}
	return nil
}
