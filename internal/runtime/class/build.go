package class

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
)

const visibility = classfile.Public | classfile.Protected | classfile.Private

// build lays out a class whose supertypes are loaded.
func (c *Class) build(hidden bool) {
	c.collectInterfaces()
	methods := c.declareMethods()
	c.newBlock(c.Super)
	b, super := c.Block, c.Super
	b.Pool = c.Alloc(4*c.File.Pool.Len(), 4)
	for i := range c.Methods {
		c.Methods[i].Block().Class = c.Offset
	}
	b.Methods = methods
	if super != nil {
		const inherited = layout.ClassCloneable | layout.ClassFinalizable | layout.ClassAnchor
		b.Shape, b.Flags = super.Block.Shape, super.Block.Flags&inherited
	}
	if c.Loader.IsBoot() && classfile.PackageOf(c.Name) == "java/lang/ref" {
		b.Shape = max(b.Shape, referenceShape(c.Name))
	}
	if c.Loader.IsBoot() && (c.Name == binding.Class || c.Name == binding.ClassLoader) {
		b.Flags |= layout.ClassAnchor
	}
	c.placeFields()
	c.exportOffsets()
	if hidden {
		b.Flags |= layout.ClassHidden
	}
	if c.IsInterface() {
		b.Flags |= layout.ClassInterface
		c.declareAliases()
	}
	if !c.IsAbstract() && c.Name != binding.Class {
		b.Flags |= layout.ClassConcrete
	}
	if slices.ContainsFunc(c.AllInterfaces, func(i *Class) bool { return i.Name == binding.Cloneable }) {
		b.Flags |= layout.ClassCloneable
	}
	if m := c.Method("finalize", "()V"); m != nil && m.isVirtual() && !c.IsInterface() && c.registry.options.Finalization {
		b.Flags |= layout.ClassFinalizable
		if _, _, code := m.Member().CodeOutline(); len(code) == 1 { // only a return
			b.Flags &^= layout.ClassFinalizable
		}
	}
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
			has[i], c.AllInterfaces = true, append(c.AllInterfaces, i)
		}
	}
	for _, direct := range c.Interfaces {
		for _, i := range direct.AllInterfaces {
			add(i)
		}
		add(direct)
	}
}

// newBlock makes c's class block, with its vtable and a display that extends parent's.
func (c *Class) newBlock(parent *Class) {
	r := c.registry
	c.Offset = c.newBlocks(int(layout.VTableOffset) + 4*len(c.VTable))
	c.Block, c.parent = r.mem.Class(c.Offset), parent
	b := c.Block
	b.Loader, b.Mirror = c.Loader.ID, c.newOwnCell()
	b.LookupTable = layout.GlobalsStart + layout.Offset(unsafe.Offsetof(layout.Globals{}.EmptyLookup))
	if c.Super != nil {
		b.Super = c.Super.Offset
	}
	if parent != nil {
		b.Display, c.depth = parent.Block.Display, parent.depth+1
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

func (c *Class) vtableSlots() []layout.Offset {
	return layout.Slice[layout.Offset](layout.AddrOf(c.Block)+layout.Addr(layout.VTableOffset), len(c.VTable))
}

// placeFields gives each field its offset. At every step it places the largest field that is aligned
// there, which leaves almost no gaps.
func (c *Class) placeFields() {
	var left [4]int // the instance fields to place, by the logarithm of their size
	for i := range c.Fields {
		switch f := &c.Fields[i]; {
		case !f.IsStatic():
			left[f.Kind.Shift()]++
		case f.Kind == layout.Reference:
			f.Offset = uint32(c.newOwnCell())
		default:
			f.Offset = uint32(c.newOwnStatic())
		}
	}
	end := uint32(layout.HeaderSize)
	if c.Super != nil {
		end = c.Super.fieldsEnd
	}
	if c.Loader.IsBoot() && hasInjectedField(c.Name) {
		end += 4
	}
	var next [4]int // where the search for a field of each size goes on
	for left != [4]int{} {
		shift := 3
		for shift >= 0 && (left[shift] == 0 || end%(1<<shift) != 0) {
			shift--
		}
		if shift < 0 {
			end++
			continue
		}
		i := next[shift]
		for c.Fields[i].IsStatic() || int(c.Fields[i].Kind.Shift()) != shift {
			i++
		}
		c.Fields[i].Offset, next[shift] = end, i+1
		end += 1 << shift
		left[shift]--
	}
	c.fieldsEnd, c.Block.Size = end, layout.AlignUp(end, layout.ObjectAlign)
	c.mapReferences()
}

// mapReferences tells the collector which of an instance's fields are references.
func (c *Class) mapReferences() {
	if c.Name == binding.StackChunk && c.Loader.IsBoot() {
		c.Block.RefMap |= 1 << ((InjectedOffset - layout.HeaderSize) / 4)
	}
	var more []uint32
	for f := range c.InstanceFields {
		if f.Kind != layout.Reference || f.Is(binding.ReferenceReferent) {
			continue
		}
		if bit := (f.Offset - layout.HeaderSize) / 4; bit < 64 {
			c.Block.RefMap |= 1 << bit
		} else {
			more = append(more, f.Offset)
		}
	}
	if len(more) > 0 {
		c.Block.MoreRefs = c.Alloc(4*len(more)+4, 4)
		copy(layout.Slice[uint32](c.registry.mem.At(c.Block.MoreRefs), len(more)), more)
	}
}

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
	a.takePlot(Digest{}, false)
	a.newBlock(parent)
	b := a.Block
	b.Size, b.ElemShift, b.Element = layout.ArrayBase(c.Kind), c.Kind.Shift(), c.Offset
	b.Shape, b.Flags, b.State = layout.ReferenceArray, layout.ClassCloneable, layout.Initialized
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
