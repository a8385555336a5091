package ssa

import (
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// Alias names a part of memory. Accesses to different parts never overlap, except that AnyMemory overlaps all that change.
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
		field = &Field{Field: declared, Trusted: isWrittenOnce(declared), Alias: firstField + Alias(len(f.fields)%(1<<16-int(firstField)))}
		f.fields[declared] = field
	}
	return field
}

// isWrittenOnce is stricter than IsTrustedFinal: the VM and the JDK do write final fields, such as a call site's target.
func isWrittenOnce(f *class.Field) bool {
	return f.IsUnmodifiable() && !f.IsRewritten() || f.IsFinal() && f.Class.IsLeaf() && f.Class.Package() == "java/lang"
}

// Load emits a read of a field. The object of a static field is nil.
func (b *Block) Load(field *Field, object *Value, order Order) *Value {
	var v *Value
	if field.IsStatic() {
		v = b.Func.NewValue(OpLoadStatic, TypeOf(field.Kind))
	} else {
		v = b.Func.NewValue(OpLoad, TypeOf(field.Kind), object)
	}
	v.Facts = field.Facts
	return b.Emit(v.accessField(field, order))
}

// Store emits a write of a field. The object of a static field is nil.
func (b *Block) Store(field *Field, object, value *Value, order Order) *Value {
	if field.IsStatic() {
		return b.Add(OpStoreStatic, Void, value).accessField(field, order)
	}
	return b.Add(OpStore, Void, object, value).accessField(field, order)
}

func (v *Value) accessField(field *Field, order Order) *Value {
	v.Field, v.Aux, v.Kind, v.Alias, v.Order = field, int64(field.Offset), field.Kind, field.Alias, order
	return v
}

// LoadElem emits a read of an array of k.
func (b *Block) LoadElem(k layout.Kind, array, index *Value) *Value {
	v := b.Func.NewValue(OpLoadElem, TypeOf(k), array, index)
	v.Kind, v.Alias = k, Elements(k)
	if k == layout.Reference {
		v.Facts = array.Facts.Element()
	}
	return b.Emit(v)
}

// StoreElem emits a write of an array of k.
func (b *Block) StoreElem(k layout.Kind, array, index, value *Value) *Value {
	v := b.Add(OpStoreElem, Void, array, index, value)
	v.Kind, v.Alias = k, Elements(k)
	return v
}
