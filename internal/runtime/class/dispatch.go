package class

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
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

// declareMethods makes c's methods, their blocks, whose start it returns, and the vtable. The vtable holds only methods that
// classes declare: interface methods are found through the look-up table.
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
		b.Entry, b.ArgSlots = mem.Stub(layout.StubInterpret), uint8(classfile.ParamSlots(m.Descriptor))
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
				c.VTable[slot], own = m, slot
			}
		}
	}
	if (m.Access | c.Access).Has(classfile.Final) {
		return layout.DispatchDirect
	}
	// A subclass in another package may override the older method and yet not a package-private m.
	if own < 0 || !m.Access.Has(classfile.Public|classfile.Protected) {
		own, c.VTable = len(c.VTable), append(c.VTable, m)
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

// Select returns the method that a virtual or interface call of m runs on an instance of c (JVMS 5.4.6).
// It takes a call of an interface's method to be an invokeinterface.
func (c *Class) Select(m *Method) (*Method, error) { return c.selectMethod(m, m.Class.IsInterface()) }

// SelectVirtual is Select for an invokevirtual, which may run a method that is not public.
func (c *Class) SelectVirtual(m *Method) (*Method, error) { return c.selectMethod(m, false) }

func (c *Class) selectMethod(m *Method, mustBePublic bool) (*Method, error) {
	named := m.Class
	if holder := m.Block().Class; holder != named.Offset { // m is an alias
		named = c.registry.ClassAt(holder)
	}
	if !c.IsSubtypeOf(named) {
		return nil, c.NotImplementing(named)
	}
	selected := m
	switch dispatch := m.Block().Dispatch; {
	case dispatch == layout.DispatchLookup:
		var err error
		selected, err = c.instanceMethod(m.Name, m.Descriptor, classfile.Static|classfile.Private)
		if err != nil {
			return nil, err
		}
		if mustBePublic && selected != nil && !selected.Access.Has(classfile.Public) {
			return nil, Errorf(binding.IllegalAccessError, "'%s'", c.signature(m.Name, m.Descriptor))
		}
	case dispatch != layout.DispatchDirect && !c.IsInterface():
		selected = c.VTable[m.slot()]
	}
	if selected == nil || selected.IsAbstract() {
		return nil, c.AbstractMethod(m, selected)
	}
	return selected, nil
}

// selectSpecial returns the method that an invokespecial in c runs, given the instance method that it
// resolved to through holder.
func (c *Class) selectSpecial(holder *Class, m *Method) (*Method, error) {
	if m.IsConstructor() {
		return m, nil
	}
	if holder.IsInterface() && holder != c && !slices.Contains(c.Interfaces, holder) {
		return nil, Errorf(binding.IncompatibleClassChangeError,
			"Interface method reference: '%s', is not in a direct superinterface of %s", m.Signature(), c)
	}
	selected := m
	var err error
	switch {
	case holder != c && c.isSubclassOf(holder): // it starts at the direct superclass, whichever ancestor it names
		selected, err = c.Super.instanceMethod(m.Name, m.Descriptor, classfile.Static)
	case m.Class.IsInterface() && m.Class != holder:
		selected, err = holder.defaultMethod(m.Name, m.Descriptor)
	}
	switch {
	case err != nil:
		return nil, err
	case selected == nil || selected.IsAbstract():
		return nil, Errorf(binding.AbstractMethodError, "'%s'", holder.signature(m.Name, m.Descriptor))
	case selected != m:
		return selected, c.constrainCall(holder, selected)
	}
	return m, nil
}

// instanceMethod returns the method of c or its nearest superclass that has none of the skipped flags,
// or else the default method, or nil.
func (c *Class) instanceMethod(name, descriptor string, skipped classfile.Flags) (*Method, error) {
	for owner := c; owner != nil; owner = owner.Super {
		if m := owner.Method(name, descriptor); m != nil && !m.Access.Has(skipped) {
			return m, nil
		}
	}
	return c.defaultMethod(name, descriptor)
}

// NotImplementing returns the error of an invokeinterface whose receiver, of class c, lacks the interface.
func (c *Class) NotImplementing(named *Class) error {
	return Errorf(binding.IncompatibleClassChangeError, "Class %s does not implement the requested interface %s", c, named)
}

// NotImplementingCaller is NotImplementing for an invokespecial in an interface.
func (c *Class) NotImplementingCaller(caller *Class) error {
	return Errorf(binding.IllegalAccessError,
		"Receiver class %s must be the current class or a subtype of interface %s", c, caller)
}

// mostSpecific returns the maximally specific superinterface methods of c (JVMS 5.4.3.3).
func (c *Class) mostSpecific(name, descriptor string) []*Method {
	var found []*Method
	// An interface comes after all that it extends, so a later method can only hide earlier ones.
	for _, i := range c.AllInterfaces {
		if m := i.Method(name, descriptor); m != nil && m.isVirtual() {
			found = append(slices.DeleteFunc(found, func(old *Method) bool { return i.IsSubtypeOf(old.Class) }), m)
		}
	}
	return found
}

// defaultMethod returns the one maximally specific method that has a body, or nil if none has.
func (c *Class) defaultMethod(name, descriptor string) (*Method, error) {
	found := slices.DeleteFunc(c.mostSpecific(name, descriptor), (*Method).IsAbstract)
	switch len(found) {
	case 0:
		return nil, nil
	case 1:
		return found[0], nil
	}
	names := make([]string, len(found))
	for i, m := range found {
		names[i] = m.Class.Name + "." + name
	}
	return nil, Errorf(binding.IncompatibleClassChangeError, "Conflicting default methods: %s", strings.Join(names, " "))
}

// AbstractMethod returns the error of calling a method that has no body in c. Selected may be nil.
func (c *Class) AbstractMethod(resolved, selected *Method) error {
	if selected == nil && resolved.Class.IsInterface() && slices.ContainsFunc(c.AllInterfaces, hasInstanceBody) {
		return Errorf(binding.AbstractMethodError, "Method %s.%s%s is abstract", c.Name, resolved.Name, resolved.Descriptor)
	}
	modifier, detail := "", ""
	if resolved.IsAbstract() {
		modifier = "abstract "
	}
	if selected != nil && selected != resolved {
		detail = fmt.Sprintf(" Selected method is 'abstract %s'.", selected.Signature())
	}
	return Errorf(binding.AbstractMethodError,
		"Receiver class %s does not define or inherit an implementation of the resolved method '%s%s' of %s %s.%s",
		c, modifier, bareSignature(resolved.Name, resolved.Descriptor), resolved.Class.noun(), resolved.Class, detail)
}

// Remember adds an entry to c's look-up table. Readers take no lock: an entry is filled by one store,
// and a table that would be over half full is replaced by a larger copy.
func (c *Class) Remember(key, value layout.Offset) {
	r := c.registry
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.mem.Lookup(c.Offset, key) != 0 {
		return
	}
	if value == layout.NotSubtype && r.ClassAt(key).IsUnloadable() {
		if r.askers == nil {
			r.askers = map[*Class]bool{}
		}
		r.askers[c] = true
	}
	table := c.lookupTable()
	c.lookups++
	if 2*c.lookups <= len(table) {
		insert(table, uint64(value)<<32|uint64(key))
		return
	}
	size := max(8, 2*len(table))
	offset := c.Alloc(8*size, layout.BlockAlign)
	grown := layout.Slice[atomic.Uint64](r.mem.At(offset), size)
	for i := range table {
		if entry := table[i].Load(); entry != 0 {
			insert(grown, entry)
		}
	}
	insert(grown, uint64(value)<<32|uint64(key))
	r.mem.At(c.Offset + layout.Offset(unsafe.Offsetof(c.Block.LookupTable))).Atomic64().Store(uint64(8*size-8)<<32 | uint64(offset))
}

func (c *Class) lookupTable() []atomic.Uint64 {
	return layout.Slice[atomic.Uint64](c.registry.mem.At(c.Block.LookupTable), int(c.Block.LookupMask)/8+1)
}

func insert(table []atomic.Uint64, entry uint64) {
	for i := int(layout.LookupHash(layout.Offset(entry)) / 8); !table[i%len(table)].CompareAndSwap(0, entry); i++ {
	}
}
