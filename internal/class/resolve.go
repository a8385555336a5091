package class

import (
	"slices"
	"sync/atomic"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/layout"
)

// PoolSlot returns the word of Block.Pool that belongs to constant i.
func (c *Class) PoolSlot(i uint16) *atomic.Uint32 {
	return c.registry.mem.At(c.Block.Pool + 4*layout.Offset(i)).Atomic32()
}

// ResolveClass resolves a Class constant. The first outcome stands, if it is a class or a LinkageError.
func (c *Class) ResolveClass(ctx Context, i uint16) (*Class, error) {
	r, slot := c.registry, c.PoolSlot(i)
	if o := slot.Load(); o != 0 {
		return r.ClassAt(layout.Offset(o)), nil
	}
	if err := c.Failure(i); err != nil {
		return nil, err
	}
	resolved, err := c.Named(ctx, c.File.Pool.ClassName(i))
	if err == nil {
		err = c.CheckAccess(resolved)
	}
	if err != nil {
		if ctx != nil {
			c.Fail(i, err)
		}
		return nil, err
	}
	slot.Store(uint32(resolved.Offset))
	return resolved, nil
}

// Named returns the class that a name means in c's code, without checking access.
func (c *Class) Named(ctx Context, name string) (*Class, error) {
	if name == c.File.Name() {
		return c, nil // a hidden class is in no table
	}
	return c.Loader.Load(ctx, name)
}

// Fail remembers that resolving constant i failed, if err is a LinkageError.
func (c *Class) Fail(i uint16, err error) {
	e := lasting(err)
	c.registry.mu.Lock()
	defer c.registry.mu.Unlock()
	if e != nil && c.failures[i] == nil {
		if c.failures == nil {
			c.failures = map[uint16]*Error{}
		}
		c.failures[i] = e
	}
}

// Failure returns what Fail has remembered for constant i, or nil.
func (c *Class) Failure(i uint16) error {
	c.registry.mu.Lock()
	defer c.registry.mu.Unlock()
	if e := c.failures[i]; e != nil {
		return e
	}
	return nil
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
		err = c.CheckField(ctx, holder, f)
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
		for _, direct := range owner.Interfaces {
			if f := direct.declaredField(name, descriptor); f != nil {
				return f, nil
			}
			for _, i := range slices.Backward(direct.AllInterfaces) {
				if f := i.declaredField(name, descriptor); f != nil {
					return f, nil
				}
			}
		}
	}
	return nil, Errorf("java/lang/NoSuchFieldError", "Class %s does not have member field '%s %s'", c, classfile.SourceType(descriptor), name)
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
	if err := holder.CheckSort(c.File.Pool.Tag(i) == classfile.TagInterfaceMethodref); err != nil {
		return nil, err
	}
	_, name, descriptor := c.File.Pool.Member(i)
	m, err := holder.LookupMethod(name, descriptor)
	if err == nil {
		err = c.CheckMethod(ctx, holder, m)
	}
	if err != nil {
		return nil, err
	}
	slot.Store(uint32(m.Offset))
	return m, nil
}

// CheckSort checks that c is an interface or is not, as a method reference expects.
func (c *Class) CheckSort(wantInterface bool) error {
	switch {
	case c.IsInterface() == wantInterface:
		return nil
	case wantInterface:
		return Errorf(IncompatibleClassChangeError, "Found class %s, but interface was expected", c)
	}
	return Errorf(IncompatibleClassChangeError, "Found interface %s, but class was expected", c)
}

// LookupMethod finds a method that c declares or inherits (JVMS 5.4.3.3 and 5.4.3.4).
func (c *Class) LookupMethod(name, descriptor string) (*Method, error) {
	if m := c.FindMethod(name, descriptor); m != nil {
		return m, nil
	}
	if name == "<init>" {
		return nil, Errorf("java/lang/NoSuchMethodError", "%s: method '%s %s(%s)' not found", c, "void", name, classfile.SourceParams(descriptor))
	}
	return nil, Errorf("java/lang/NoSuchMethodError", "'%s'", c.signature(name, descriptor))
}

// FindMethod is LookupMethod with nil for a method that does not exist.
func (c *Class) FindMethod(name, descriptor string) *Method {
	if name == "<init>" {
		return c.Method(name, descriptor)
	}
	for owner := c; owner != nil; owner = owner.Super {
		if PolymorphicKind(owner.Name, name) != NotPolymorphic {
			if i := slices.IndexFunc(owner.File.Methods, func(m classfile.Member) bool { return m.Name() == name }); i >= 0 {
				return &owner.Methods[i]
			}
		}
		// An interface has only the public methods of Object.
		if m := owner.Method(name, descriptor); m != nil && (owner == c || !c.IsInterface() || m.Access.Has(classfile.Public)) {
			return m
		}
	}
	candidates := c.mostSpecific(name, descriptor)
	if len(candidates) == 0 {
		return nil
	}
	return candidates[max(0, slices.IndexFunc(candidates, func(m *Method) bool { return !m.IsAbstract() }))]
}

// ResolveSpecial resolves the operand of an invokespecial, and returns the method that it runs.
func (c *Class) ResolveSpecial(ctx Context, i uint16) (*Method, error) {
	m, err := c.ResolveMethod(ctx, i)
	if err != nil || m.IsConstructor() {
		return m, err
	}
	holder, _ := c.ResolveHolder(ctx, i)
	return c.SelectSpecial(holder, m)
}

// SelectSpecial returns the method that a non-virtual call in c runs, given what it resolved to through holder.
func (c *Class) SelectSpecial(holder *Class, m *Method) (*Method, error) {
	if m.IsStatic() {
		return nil, Errorf(IncompatibleClassChangeError, "Expected instance not static method '%s'", m.Signature())
	}
	if !holder.IsInterface() && holder != c && !c.IsInterface() && c.IsSubtypeOf(holder) {
		// A call on super starts at the direct superclass, whichever ancestor it names.
		if found := c.Super.FindMethod(m.Name, m.Descriptor); found != nil && !found.IsStatic() {
			holder, m = c.Super, found
		}
	}
	if m.Class.IsInterface() && m.Class != holder {
		if _, err := holder.defaultMethod(m.Name, m.Descriptor); err != nil {
			return nil, err
		}
	}
	if m.IsAbstract() {
		return nil, Errorf(AbstractMethodError, "'%s'", m.Signature())
	}
	return m, nil
}
