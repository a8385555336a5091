package class

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
)

// PoolSlot returns the word of Block.Pool that belongs to constant i.
func (c *Class) PoolSlot(i uint16) *atomic.Uint32 {
	return c.registry.mem.At(c.Block.Pool + 4*layout.Offset(i)).Atomic32()
}

// ResolveClass resolves a Class constant.
func (c *Class) ResolveClass(ctx Context, i uint16) (*Class, error) {
	slot := c.PoolSlot(i)
	block := slot.Load()
	if block == 0 {
		var err error
		block, err = c.resolveClass(ctx, i, slot)
		if err != nil {
			return nil, err
		}
	}
	return c.registry.ClassAt(layout.Offset(block)), nil
}

func (c *Class) resolveClass(ctx Context, i uint16, slot *atomic.Uint32) (uint32, error) {
	block, err := c.Outcome(slot)
	if block != 0 || err != nil {
		return block, err
	}
	resolved := c // a hidden class is in no table, and only this constant means it
	if i != c.File.This {
		resolved, err = c.Loader.Load(ctx, c.File.Pool.ClassName(i))
	}
	if err == nil {
		err = c.CheckAccess(resolved)
	}
	if err == nil {
		return c.Settle(slot, nil, func() uint32 { return uint32(resolved.Offset) })
	}
	failure := Lasting(err)
	if ctx == nil || failure == nil {
		return 0, err
	}
	failure.Message = cmp.Or(failure.Message, c.File.Pool.ClassName(i))
	block, earlier := c.Settle(slot, failure, nil)
	if block != 0 || earlier != nil {
		return block, earlier
	}
	return 0, err
}

// ResolveType returns the class of a field descriptor or V that is part of a constant, and checks access to it.
func (c *Class) ResolveType(ctx Context, descriptor string) (*Class, error) {
	named, err := c.Loader.LoadType(ctx, descriptor)
	if err != nil {
		return nil, err
	}
	return named, c.CheckAccess(named)
}

// fieldRecord is what the pool slot of a resolved Fieldref names.
type fieldRecord struct {
	class layout.Offset
	index uint32
}

func (c *Class) fieldRecordAt(o layout.Offset) *fieldRecord {
	return (*fieldRecord)(c.registry.mem.At(o).Pointer())
}

// ResolveHolder resolves the class through which a field or method reference names its member.
func (c *Class) ResolveHolder(ctx Context, i uint16) (*Class, error) {
	holder, _ := c.File.Pool.MemberIndexes(i)
	return c.ResolveClass(ctx, holder)
}

// ResolveField resolves a Fieldref. The caller checks that the field suits its instruction.
func (c *Class) ResolveField(ctx Context, i uint16) (*Field, error) {
	slot := c.PoolSlot(i)
	if known := slot.Load(); known != 0 {
		record := c.fieldRecordAt(layout.Offset(known))
		return &c.registry.ClassAt(record.class).Fields[record.index], nil
	}
	holder, err := c.ResolveHolder(ctx, i)
	if err != nil {
		return nil, err
	}
	_, name, descriptor := c.File.Pool.Member(i)
	f, err := holder.LookupField(name, descriptor)
	if err == nil {
		err = c.checkFieldAccess(ctx, holder, f)
	}
	if err == nil {
		err = c.constrainField(f)
	}
	if err != nil {
		return nil, err
	}
	record := c.Alloc(8, 4)
	*c.fieldRecordAt(record) = fieldRecord{f.Class.Offset, uint32(f.Index)}
	slot.Store(uint32(record))
	return f, nil
}

// LookupField finds a field that c declares or inherits (JVMS 5.4.3.2).
func (c *Class) LookupField(name, descriptor string) (*Field, error) {
	for owner := c; owner != nil; owner = owner.Super {
		if f := owner.declaredField(name, descriptor); f != nil {
			return f, nil
		}
		if f := owner.interfaceField(name, descriptor); f != nil {
			return f, nil
		}
	}
	return nil, Errorf(binding.NoSuchFieldError,
		"Class %s does not have member field '%s %s'", c, classfile.SourceType(descriptor), name)
}

// interfaceField searches c's superinterfaces depth first, in the order in which each type lists its own.
func (c *Class) interfaceField(name, descriptor string) *Field {
	declares := func(i *Class) bool { return i.declaredField(name, descriptor) != nil }
	for _, direct := range c.Interfaces {
		if f := direct.declaredField(name, descriptor); f != nil {
			return f
		}
		if slices.ContainsFunc(direct.AllInterfaces, declares) {
			return direct.interfaceField(name, descriptor)
		}
	}
	return nil
}

// ResolveMethod resolves a Methodref or an InterfaceMethodref. A signature polymorphic method resolves
// to its declaration. The caller checks that the method is static or not, as its instruction needs.
func (c *Class) ResolveMethod(ctx Context, i uint16) (*Method, error) {
	slot := c.PoolSlot(i)
	if known := slot.Load(); known != 0 {
		return c.registry.MethodAt(layout.Offset(known)), nil
	}
	holder, err := c.ResolveHolder(ctx, i)
	if err != nil {
		return nil, err
	}
	_, name, descriptor := c.File.Pool.Member(i)
	if tag := holder.methodTag(); c.File.Pool.Tag(i) != tag {
		return nil, Errorf(binding.IncompatibleClassChangeError, "Method '%s' must be %s constant",
			holder.signature(name, descriptor), methodTagName(tag))
	}
	m, err := holder.LookupMethod(name, descriptor)
	if err == nil {
		err = c.checkMethodAccess(ctx, holder, m)
	}
	if err == nil {
		err = c.constrainCall(holder, m)
	}
	if err == nil {
		err = holder.checkOwnConstructor(m)
	}
	if err != nil {
		return nil, err
	}
	slot.Store(uint32(m.Offset))
	return m, nil
}

// methodTag returns the kind of constant that names a method through c.
func (c *Class) methodTag() classfile.Tag {
	if c.IsInterface() {
		return classfile.TagInterfaceMethodref
	}
	return classfile.TagMethodref
}

func methodTagName(tag classfile.Tag) string {
	if tag == classfile.TagInterfaceMethodref {
		return "InterfaceMethodref"
	}
	return "Methodref"
}

// checkOwnConstructor checks that m, found through c, is not a constructor of a superclass.
func (c *Class) checkOwnConstructor(m *Method) error {
	if !m.IsConstructor() || m.Class == c {
		return nil
	}
	return Errorf(binding.NoSuchMethodError,
		"%s: method 'void <init>(%s)' not found", c, classfile.SourceParams(m.Descriptor))
}

// checkStatic checks that m, found through c, is static or is not, as a call expects.
func (c *Class) checkStatic(m *Method, wantStatic bool) error {
	switch {
	case m.IsStatic() == wantStatic:
		return nil
	case wantStatic:
		return Errorf(binding.IncompatibleClassChangeError, "Expected static method '%s'", m.Signature())
	case c.IsInterface():
		return Errorf(binding.IncompatibleClassChangeError, "Expected instance not static method '%s'", m.Signature())
	}
	return Errorf(binding.IncompatibleClassChangeError, "Expecting non-static method '%s'", m.Signature())
}

// checkInterface checks that c is an interface or is not, as a dispatched call expects.
func (c *Class) checkInterface(wantInterface bool) error {
	switch {
	case c.IsInterface() == wantInterface:
		return nil
	case wantInterface:
		return Errorf(binding.IncompatibleClassChangeError, "Found class %s, but interface was expected", c)
	}
	return Errorf(binding.IncompatibleClassChangeError, "Found interface %s, but class was expected", c)
}

// LookupMethod finds a method that c declares or inherits (JVMS 5.4.3.3 and 5.4.3.4).
func (c *Class) LookupMethod(name, descriptor string) (*Method, error) {
	if m := c.FindMethod(name, descriptor); m != nil {
		return m, nil
	}
	return nil, Errorf(binding.NoSuchMethodError, "'%s'", c.signature(name, descriptor))
}

// FindMethod is LookupMethod with nil for a method that does not exist.
func (c *Class) FindMethod(name, descriptor string) *Method {
	for owner := c; owner != nil; owner = owner.Super {
		if m := owner.polymorphicMethod(name); m != nil {
			return m
		}
		m := owner.Method(name, descriptor)
		publicOnly := c.IsInterface() && owner != c // an interface has only the public methods of Object
		if m != nil && (!publicOnly || m.Access.Has(classfile.Public)) {
			return m
		}
	}
	candidates := c.mostSpecific(name, descriptor)
	if len(candidates) == 0 {
		return nil
	}
	withBody := slices.IndexFunc(candidates, func(m *Method) bool { return !m.IsAbstract() })
	return candidates[max(0, withBody)]
}

// polymorphicMethod returns c's signature polymorphic method of that name, which suits any descriptor, or nil.
func (c *Class) polymorphicMethod(name string) *Method {
	if PolymorphicKind(c.Name, name) == NotPolymorphic {
		return nil
	}
	for i := range c.Methods {
		if c.Methods[i].Name == name {
			return &c.Methods[i]
		}
	}
	return nil
}
