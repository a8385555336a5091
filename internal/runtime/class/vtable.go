package class

import (
	"slices"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/runtime/layout"
)

// isVirtual reports whether m takes part in overriding.
func (m *Method) isVirtual() bool {
	return !m.Access.Has(classfile.Static|classfile.Private) && m.Name[0] != '<'
}

// mayOverride reports whether a method of c can override the virtual method m with no method between them.
func (c *Class) mayOverride(m *Method) bool {
	return m.Access.Has(classfile.Public|classfile.Protected) || c.SamePackage(m.Class)
}

// declareMethods makes c's members, the blocks of its methods, whose start it returns, and the vtable.
func (c *Class) declareMethods() (first layout.Offset) {
	mem := c.registry.mem
	first = c.newBlocks(c.numBlocks() * layout.BlockAlign)
	c.nameMembers(first)
	if c.Super != nil && !c.IsInterface() {
		c.VTable = slices.Clone(c.Super.VTable)
	}
	for i := range c.Methods {
		m := &c.Methods[i]
		b := m.Block()
		b.Entry = mem.Stub(layout.StubInterpret)
		b.ArgSlots = uint8(classfile.ParamSlots(m.Descriptor))
		if m.IsNative() {
			b.Entry = mem.Stub(layout.StubNative)
		}
		if !m.IsStatic() {
			b.ArgSlots++
		}
		switch {
		case !m.isVirtual():
		case c.IsInterface():
			b.Dispatch = layout.DispatchLookup
		default:
			b.Dispatch = c.assignSlots(m)
		}
	}
	return first
}

// assignSlots puts m in the slots of the methods that it overrides, and returns its Dispatch.
func (c *Class) assignSlots(m *Method) uint32 {
	own := -1
	// Each slot was made for a method of some superclass.
	for super := c.Super; super != nil; super = super.Super {
		if old := super.Method(m.Name, m.Descriptor); old != nil && !old.IsDirect() {
			if slot := old.slot(); c.overridesSlot(slot) {
				c.VTable[slot] = m
				own = slot
			}
		}
	}
	if (m.Access | c.Access).Has(classfile.Final) {
		return layout.DispatchDirect
	}
	// A subclass in another package may override the older method and yet not a package-private m.
	if own < 0 || !m.Access.Has(classfile.Public|classfile.Protected) {
		own = len(c.VTable)
		c.VTable = append(c.VTable, m)
	}
	return layout.VTableOffset + 4*uint32(own)
}

// slot returns the index in the vtable through which m is called.
func (m *Method) slot() int { return int(m.Block().Dispatch-layout.VTableOffset) / 4 }

// overridesSlot reports whether c can override any of the methods that have stood in a slot (JVMS 5.4.5).
// Before Java 7, only the last of them counted.
func (c *Class) overridesSlot(slot int) bool {
	if c.File.Major < classfile.Java7 {
		return c.mayOverride(c.Super.VTable[slot])
	}
	for super := c.Super; super != nil && slot < len(super.VTable); super = super.Super {
		if c.mayOverride(super.VTable[slot]) {
			return true
		}
	}
	return false
}

func (c *Class) vtableSlots() []layout.Offset {
	return layout.Slice[layout.Offset](layout.AddrOf(c.Block)+layout.Addr(layout.VTableOffset), len(c.VTable))
}
