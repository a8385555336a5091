package class

import (
	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
)

// Field is a declared field.
type Field struct {
	Class            *Class
	Name, Descriptor string
	// Offset is from the start of the object. For a static field it is a layout.Offset: a Cell for a
	// reference, and otherwise a slot of eight bytes of which the field takes the first few.
	Offset uint32
	Access classfile.Flags
	Index  uint16 // in Class.Fields and File.Fields
	Kind   layout.Kind
}

func (f *Field) String() string { return f.Class.String() + "." + f.Name }

// IsStatic reports whether f is static.
func (f *Field) IsStatic() bool { return f.Access.Has(classfile.Static) }

// IsFinal reports whether f is final.
func (f *Field) IsFinal() bool { return f.Access.Has(classfile.Final) }

// IsVolatile reports whether f is volatile.
func (f *Field) IsVolatile() bool { return f.Access.Has(classfile.Volatile) }

// Member returns f's entry in the class file.
func (f *Field) Member() *classfile.Member { return &f.Class.File.Fields[f.Index] }

// StaticAddr returns the address of a static field.
func (f *Field) StaticAddr() layout.Addr { return f.Class.registry.mem.At(layout.Offset(f.Offset)) }

// LinkWord returns what layout.LinkWord holds for an access to f.
func (f *Field) LinkWord() uint32 {
	if f.IsVolatile() {
		return f.Offset | layout.LinkVolatile
	}
	return f.Offset
}

// IsStable reports whether f is @Stable: once it is not zero, it and its array elements are constant.
func (f *Field) IsStable() bool {
	return f.Class.Trusted && hintsOf(f.Member().Attributes()).Has(stable)
}

// IsUnmodifiable reports whether f is final and not even reflection may write it.
func (f *Field) IsUnmodifiable() bool {
	return f.IsFinal() && (f.IsStatic() || f.Class.IsHidden() || f.Class.File.IsRecord())
}

// IsTrustedFinal reports whether a compiler may fold f once its object, or its class, is initialised.
func (f *Field) IsTrustedFinal() bool {
	c := f.Class
	if !f.IsFinal() || f.IsRewritten() {
		return false
	}
	if !c.Loader.IsBoot() {
		return f.IsUnmodifiable()
	}
	if c.Name == binding.System { // setIn and its kin write final fields
		return false
	}
	switch c.Package() {
	case binding.LangPackage, binding.InvokePackage, binding.InternalReflectPackage,
		binding.InternalForeignPackage, binding.InternalLayoutPackage:
		return true
	}
	return f.IsUnmodifiable() || binding.IsFieldUpdater(c.Name)
}
