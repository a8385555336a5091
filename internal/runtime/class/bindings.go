package class

import (
	"fmt"
	"strings"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
)

// findBindings looks c up in the table of bindings. A program's class may share a name with one of the JDK's.
func (c *Class) findBindings() {
	if c.Loader.IsPrivileged() {
		c.bindings = binding.RowsOf(c.Name)
	}
}

// Binding returns m's symbol if the table of bindings gives m one of the roles, or else binding.None.
func (m *Method) Binding(roles binding.Role) binding.Method {
	return m.Class.bindings.Find(m.Name, m.Descriptor, roles)
}

// Is reports whether m is a method that the symbol stands for.
func (m *Method) Is(symbol binding.Method) bool { return m.Binding(binding.AnyRole) == symbol }

// Is reports whether f is a field that the symbol stands for.
func (f *Field) Is(symbol binding.Field) bool {
	for _, member := range symbol.Members() {
		if member.Name == f.Name && member.Class == f.Class.Name {
			return f.Class.Loader.IsPrivileged()
		}
	}
	return false
}

// MissingError is the panic for a class or a member that the table of bindings names, and this JDK lacks.
type MissingError struct{ What string }

func (e *MissingError) Error() string { return "the JDK is not as moka expects: " + e.What }

// KnownField returns the field with the symbol's name that c, one of the JDK's classes, declares or inherits.
func (c *Class) KnownField(symbol binding.Field) *Field {
	for _, member := range symbol.Members() {
		if f := c.Field(member.Name); f != nil {
			return f
		}
	}
	panic(&MissingError{fmt.Sprintf("%v has no field %s", c, symbol.Members()[0].Name)})
}

// KnownMethod returns the method with the symbol's name and descriptor that c, one of the JDK's classes, declares.
func (c *Class) KnownMethod(symbol binding.Method) *Method {
	for _, member := range symbol.Members() {
		if m := c.Method(member.Name, member.Descriptor); m != nil {
			return m
		}
	}
	wanted := symbol.Members()[0]
	panic(&MissingError{fmt.Sprintf("%v has no method %s%s", c, wanted.Name, wanted.Descriptor)})
}

// AccessedKind returns the kind of value that one of Unsafe's accessors reads or writes. After an object and an
// offset, an accessor either takes such values or takes nothing and returns one.
func (m *Method) AccessedKind() layout.Kind {
	if values, ok := strings.CutPrefix(m.Descriptor, "(L"+binding.Object+";J"); ok && values[0] != ')' {
		return layout.KindOf(values)
	}
	return m.Result()
}
