package ssa

import (
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// Alias is an alias class: a part of memory. Accesses to different parts never overlap, except that AnyMemory
// overlaps all that change.
type Alias uint16

// The aliases that are not a field's.
const (
	// AnyMemory is all of it. Calls have it, as do raw accesses to unknown objects.
	AnyMemory Alias = iota
	// Immutable memory never changes once this code can see it.
	Immutable
	// ThreadMemory is the thread block.
	ThreadMemory
	byteElements // and booleans, since one bytecode serves both
	charElements
	shortElements
	intElements
	longElements
	floatElements
	doubleElements
	refElements
	firstField
)

// Elements returns the alias of the elements of all arrays of k.
func Elements(k layout.Kind) Alias {
	switch k {
	case layout.Boolean, layout.Byte:
		return byteElements
	case layout.Char:
		return charElements
	case layout.Short:
		return shortElements
	}
	return intElements + Alias(TypeOf(k)-Int)
}

// Order is what an access or a fence promises to other threads.
type Order uint8

// The orders, as java.lang.invoke.VarHandle defines them.
const (
	Plain Order = iota
	Opaque
	Acquire
	Release
	Volatile
)

// Clobbers returns the memory that may hold something else after v, if there is any. An ordered access counts
// as a write to everything, since it may show what other threads wrote.
func (v *Value) Clobbers() (Alias, bool) {
	if v.Order != Plain {
		return AnyMemory, true
	}
	return v.Alias, v.Op.Writes() && (v.Alias != Immutable || v.Op.IsStore())
}

// Field is a field that the code accesses. There is one for each field and Func.
type Field struct {
	*class.Field
	// Trusted promises that only a constructor writes the field.
	Trusted bool
	Alias   Alias
	Facts   Facts // of every value it holds
}

// Field returns the one Field for a declared field. The caller may set its Facts.
func (f *Func) Field(declared *class.Field) *Field {
	field := f.fields[declared]
	if field == nil {
		// If the aliases run out, fields share them, which only costs precision.
		const fieldAliases = 1<<16 - int(firstField)
		alias := firstField + Alias(len(f.fields)%fieldAliases)
		field = &Field{Field: declared, Trusted: isWrittenOnce(declared), Alias: alias}
		f.fields[declared] = field
	}
	return field
}

// isWrittenOnce is stricter than IsTrustedFinal: the VM and the JDK do write final fields, such as the target
// of a call site.
func isWrittenOnce(f *class.Field) bool {
	if f.IsUnmodifiable() && !f.IsRewritten() {
		return true
	}
	return f.IsFinal() && f.Class.IsLeaf() && f.Class.Package() == "java/lang"
}
