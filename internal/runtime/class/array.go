package class

import (
	"sync/atomic"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/runtime/layout"
)

func (r *Registry) newPrimitive(kind layout.Kind) *Class {
	c := &Class{
		Name: classfile.PrimitiveName(byte(kind)), Access: classfile.Public | classfile.Abstract | classfile.Final,
		Loader: r.Boot, Module: r.Base, Kind: kind, registry: r,
	}
	c.newBlock(nil)
	c.Block.Flags, c.Block.State = layout.ClassPrimitive, layout.Initialized
	r.mu.Lock()
	defer r.mu.Unlock()
	r.publish(c)
	return c
}

// ArrayClass returns the class of arrays of c, which is not void and has fewer than 255 dimensions.
// The caller is in the Java state.
func (c *Class) ArrayClass() *Class {
	if a := c.madeArray(); a != nil {
		return a
	}
	r := c.registry
	parent := r.Object
	if c.parent != nil {
		parent = c.parent.ArrayClass()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if a := c.madeArray(); a != nil {
		return a
	}
	a := &Class{
		Name: "[" + c.Descriptor(), Access: c.Access&classfile.Public | classfile.Abstract | classfile.Final,
		Loader: c.Loader, Module: c.Module, Super: r.Object, Interfaces: r.arrayInterfaces, AllInterfaces: r.arrayInterfaces,
		Element: c, Kind: layout.Reference, VTable: r.Object.VTable, registry: r, life: c.life,
	}
	a.takePlacement(Digest{}, false)
	a.newBlock(parent)
	b := a.Block
	b.Size = layout.ArrayBase(c.Kind)
	b.ElemShift = c.Kind.Shift()
	b.Element = c.Offset
	b.Flags = layout.ClassCloneable
	b.State = layout.Initialized
	b.Shape = layout.ReferenceArray
	if c.IsPrimitive() {
		b.Shape = layout.PrimitiveArray
	}
	r.publish(a)
	atomic.StoreUint32((*uint32)(&c.Block.Array), uint32(a.Offset))
	return a
}

func (c *Class) madeArray() *Class {
	if block := atomic.LoadUint32((*uint32)(&c.Block.Array)); block != 0 {
		return c.registry.ClassAt(layout.Offset(block))
	}
	return nil
}
