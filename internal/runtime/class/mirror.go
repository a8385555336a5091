package class

import (
	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
)

// InjectedOffset is the offset of a 32-bit field that the VM adds to a few of the JDK's classes:
//
//	Class               the Offset of the class block
//	ClassLoader, Module the ID of the Loader or the Module
//	MemberName          the Offset of the method block, or the field's Offset
//	ResolvedMethodName  the Offset of the method block
//	StackChunk          a reference to its frames
const InjectedOffset = layout.HeaderSize

func hasInjectedField(name string) bool {
	switch name {
	case binding.Class, binding.ClassLoader, binding.Module,
		binding.MemberName, binding.ResolvedMethodName, binding.StackChunk:
		return true
	}
	return false
}

// HasInjectedField reports whether instances of c have state that no declared field holds.
func (c *Class) HasInjectedField() bool {
	return c != nil && (c.Loader.IsBoot() && hasInjectedField(c.Name) || c.Super.HasInjectedField())
}

// Injected returns the field at InjectedOffset.
func (r *Registry) Injected(object layout.Ref) *layout.Offset {
	return r.mem.Field(object, InjectedOffset).Offset()
}

// Mirrored returns the class that a java.lang.Class stands for.
func (r *Registry) Mirrored(mirror layout.Ref) *Class { return r.ClassAt(*r.Injected(mirror)) }

// mirrorFields are the offsets of the fields of java.lang.Class that the VM fills in.
type mirrorFields struct {
	found                                                         bool
	loader, module, component, modifiers, primitive, domain, data uint32
}

func findMirrorFields(c *Class) mirrorFields {
	at := func(f binding.Field) uint32 { return c.KnownField(f).Offset }
	return mirrorFields{
		found:     true,
		loader:    at(binding.MirrorClassLoader),
		module:    at(binding.MirrorModule),
		component: at(binding.MirrorComponentType),
		modifiers: at(binding.MirrorModifiers),
		primitive: at(binding.MirrorPrimitive),
		domain:    at(binding.MirrorProtectionDomain),
		data:      at(binding.MirrorClassData),
	}
}

func (r *Registry) makeMirror(c *Class) {
	mem, f := r.mem, &r.mirror
	mirror := r.heap.AllocateOld(uint64(r.Class.Block.Size))
	*mem.Field(mirror, layout.ClassOffset).Offset() = r.Class.Offset
	*r.Injected(mirror) = c.Offset
	*mem.Field(mirror, f.modifiers).Uint16() = uint16(c.Modifiers())
	mem.Store(mem.Field(mirror, f.primitive), layout.Boolean, layout.BoolValue(c.IsPrimitive()))
	*mem.Cell(c.Block.Mirror) = mirror
	r.setInMirror(c, f.loader, *mem.Cell(c.Loader.Object))
	r.setInMirror(c, f.module, *mem.Cell(c.Module.Object))
	if c.IsArray() {
		r.setInMirror(c, f.component, c.Element.Mirror())
	}
}

func (r *Registry) setInMirror(c *Class, offset uint32, value layout.Ref) {
	if value != 0 {
		r.mem.StoreRef(r.mem.Field(c.Mirror(), offset), value)
	}
}

// Modifiers returns what Class.getModifiers reports.
func (c *Class) Modifiers() classfile.Flags {
	switch {
	case c.File != nil:
		return c.File.Modifiers()
	case c.IsArray():
		return c.Element.Modifiers()&visibility | classfile.Abstract | classfile.Final
	}
	return c.Access
}
