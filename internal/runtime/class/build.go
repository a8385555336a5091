package class

import (
	"slices"
	"unsafe"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
)

const visibility = classfile.Public | classfile.Protected | classfile.Private

// build lays out a class whose supertypes are loaded.
func (c *Class) build(hidden bool) {
	c.collectInterfaces()
	firstMethod := c.declareMethods()
	c.newBlock(c.Super)
	c.Block.Pool = c.Alloc(4*c.File.Pool.Len(), 4)
	c.Block.Methods = firstMethod
	for i := range c.Methods {
		c.Methods[i].Block().Class = c.Offset
	}
	c.Block.Shape = c.shape()
	c.Block.Flags = c.flags(hidden)
	c.placeFields()
	c.exportOffsets()
	if c.IsInterface() {
		c.declareAliases()
	}
}

func (c *Class) shape() layout.Shape {
	shape := layout.Instance
	if c.Super != nil {
		shape = c.Super.Block.Shape
	}
	if c.Loader.IsBoot() {
		shape = max(shape, referenceShape(c.Name))
	}
	return shape
}

func (c *Class) flags(hidden bool) (flags layout.ClassFlags) {
	if c.Super != nil {
		const inherited = layout.ClassCloneable | layout.ClassFinalizable | layout.ClassAnchor
		flags = c.Super.Block.Flags & inherited
	}
	if c.Loader.IsBoot() && (c.Name == binding.Class || c.Name == binding.ClassLoader) {
		flags |= layout.ClassAnchor
	}
	if hidden {
		flags |= layout.ClassHidden
	}
	if c.IsInterface() {
		flags |= layout.ClassInterface
	}
	if !c.IsAbstract() && c.Name != binding.Class {
		flags |= layout.ClassConcrete
	}
	if slices.ContainsFunc(c.AllInterfaces, func(i *Class) bool { return i.Name == binding.Cloneable }) {
		flags |= layout.ClassCloneable
	}
	finalizer := c.Method(binding.ObjectFinalizeName, binding.ObjectFinalizeDescriptor)
	if finalizer != nil && finalizer.isVirtual() && !c.IsInterface() && c.registry.options.Finalization {
		flags |= layout.ClassFinalizable
		if _, _, code := finalizer.Member().CodeOutline(); len(code) == 1 { // only a return
			flags &^= layout.ClassFinalizable
		}
	}
	return flags
}

// exportOffsets tells generated code where the fields that it reads are.
func (c *Class) exportOffsets() {
	switch known := &c.registry.mem.Globals().Fields; {
	case !c.Loader.IsBoot():
	case c.Name == binding.MethodHandle:
		known.HandleForm = c.KnownField(binding.MethodHandleForm).Offset
	case c.Name == binding.LambdaForm:
		known.FormEntry = c.KnownField(binding.LambdaFormVmentry).Offset
	}
}

func referenceShape(name string) layout.Shape {
	switch name {
	case binding.SoftReference:
		return layout.SoftInstance
	case binding.WeakReference:
		return layout.WeakInstance
	case binding.FinalReference:
		return layout.FinalInstance
	case binding.PhantomReference:
		return layout.PhantomInstance
	}
	return layout.Instance
}

func (c *Class) collectInterfaces() {
	if c.Super != nil {
		c.AllInterfaces = slices.Clip(c.Super.AllInterfaces)
	}
	if len(c.Interfaces) == 0 {
		return
	}
	has := map[*Class]bool{}
	for _, i := range c.AllInterfaces {
		has[i] = true
	}
	add := func(i *Class) {
		if !has[i] {
			has[i] = true
			c.AllInterfaces = append(c.AllInterfaces, i)
		}
	}
	for _, direct := range c.Interfaces {
		for _, i := range direct.AllInterfaces {
			add(i)
		}
		add(direct)
	}
}

// newBlock makes c's class block, with its vtable and its display. The display lists the supertypes by depth, so
// that a subtype check is one comparison. It extends that of parent.
func (c *Class) newBlock(parent *Class) {
	r := c.registry
	c.Offset = c.newBlocks(int(layout.VTableOffset) + 4*len(c.VTable))
	c.Block = r.mem.Class(c.Offset)
	c.parent = parent
	b := c.Block
	b.Loader = c.Loader.ID
	b.Mirror = c.newOwnCell()
	b.LookupTable = layout.GlobalsStart + layout.Offset(unsafe.Offsetof(layout.Globals{}.EmptyLookup))
	if c.Super != nil {
		b.Super = c.Super.Offset
	}
	if parent != nil {
		b.Display = parent.Block.Display
		c.depth = parent.depth + 1
	}
	if c.depth < layout.DisplaySize && !c.IsPrimitive() && !c.Bottom().IsInterface() {
		b.Display[c.depth] = c.Offset
		b.CheckOffset = uint8(unsafe.Offsetof(b.Display)) + 4*uint8(c.depth)
	}
	slots := c.vtableSlots()
	for i, m := range c.VTable {
		slots[i] = m.Offset
	}
}
