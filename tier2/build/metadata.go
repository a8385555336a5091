package build

import (
	"unsafe"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// The fields of the VM's blocks that the graph reads or writes.
const (
	classMirror        = int64(unsafe.Offsetof(layout.Class{}.Mirror))
	classElement       = int64(unsafe.Offsetof(layout.Class{}.Element))
	classArray         = int64(unsafe.Offsetof(layout.Class{}.Array))
	classSuper         = int64(unsafe.Offsetof(layout.Class{}.Super))
	classFlags         = int64(unsafe.Offsetof(layout.Class{}.Flags))
	classState         = int64(unsafe.Offsetof(layout.Class{}.State))
	classShape         = int64(unsafe.Offsetof(layout.Class{}.Shape))
	threadObject       = int64(unsafe.Offsetof(layout.Thread{}.Object))
	threadCurrent      = int64(unsafe.Offsetof(layout.Thread{}.Current))
	threadPins         = int64(unsafe.Offsetof(layout.Thread{}.Pins))
	threadScopedValues = int64(unsafe.Offsetof(layout.Thread{}.ScopedValueCache))
	threadSpill        = int64(unsafe.Offsetof(layout.Thread{}.Spill))
)

// loadMeta reads what never changes at an offset into a block or a cell.
func (b *Builder) loadMeta(kind layout.Kind, block *ssa.Value, offset int64) *ssa.Value {
	v := b.f.NewValue(ssa.OpLoadMeta, ssa.TypeOf(kind), block)
	v.Kind, v.Aux, v.Alias = kind, offset, ssa.Immutable
	return b.block.Emit(v)
}

// loadAt reads an object that is not null at an offset that no declared field need have.
func (b *Builder) loadAt(kind layout.Kind, object *ssa.Value, offset uint32, alias ssa.Alias) *ssa.Value {
	v := b.f.NewValue(ssa.OpLoadRaw, ssa.TypeOf(kind), object, b.f.Long(int64(offset)))
	v.Kind, v.Alias = kind, alias
	return b.block.Emit(v)
}

func (b *Builder) classOf(object *ssa.Value) *ssa.Value {
	return b.block.Unary(ssa.OpClassOf, ssa.Int, object)
}

func (b *Builder) length(array *ssa.Value) *ssa.Value {
	return b.block.Unary(ssa.OpLength, ssa.Int, array)
}

// hasClass tests whether an object that is not null has exactly the class c.
func (b *Builder) hasClass(object *ssa.Value, c *class.Class) *ssa.Value {
	return b.block.Cmp(ssa.Eq, b.classOf(object), b.f.ClassConst(c))
}

func (b *Builder) isSubtype(sub, super *ssa.Value) *ssa.Value {
	return b.block.Binary(ssa.OpIsSubtype, sub, super)
}

// mirror returns the java.lang.Class of c.
func (b *Builder) mirror(c *class.Class) *ssa.Value { return b.world.object(b.f, b.view.Mirror(c)) }

// mirrorOf returns the java.lang.Class for a class word.
func (b *Builder) mirrorOf(word *ssa.Value) *ssa.Value {
	v := b.loadMeta(layout.Reference, b.loadMeta(layout.Int, word, classMirror), 0)
	v.Facts = exactly(b.view.FindClass(nil, binding.Class))
	return v
}

// classBehind returns the class word that mirrorOf made x from, or nil.
func classBehind(x *ssa.Value) *ssa.Value {
	x = x.Unrefined()
	if x.Op == ssa.OpLoadMeta && x.Args[0].Op == ssa.OpLoadMeta && x.Args[0].Aux == classMirror {
		return x.Args[0].Args[0]
	}
	return nil
}

// isMirror reports whether x is a java.lang.Class whose class word is known without a load.
func (b *Builder) isMirror(x *ssa.Value) bool {
	return classBehind(x) != nil || x.Op == ssa.OpObjectConst && b.view.Mirrored(x.Object()) != nil
}

// mirrored returns the class word for a java.lang.Class that is not null.
func (b *Builder) mirrored(mirror *ssa.Value) *ssa.Value {
	if word := classBehind(mirror); word != nil {
		return word
	}
	return b.loadAt(layout.Int, mirror, b.view.KnownFields().MirrorClass, ssa.Immutable)
}
