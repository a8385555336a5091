package class

import (
	"fmt"
	"slices"
	"strings"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
)

// A virtual call goes through a vtable, and an interface call through a look-up table.
//
// A class's vtable starts as a copy of its superclass's. Each method that it declares replaces those that it
// overrides. It also gets a new slot, unless it is final, or is public or protected and has taken an old one:
//
//	class A { public void f(); public void g(); }            ... A.f A.g
//	class B extends A { public void g(); public void h(); }  ... A.f B.g B.h
//
// A method's Dispatch is the offset of its slot. The methods of interfaces have no slots. The first call of one on
// each class selects the target by name, and adds it to that class's look-up table: see lookup.go.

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
			found = slices.DeleteFunc(found, func(old *Method) bool { return i.IsSubtypeOf(old.Class) })
			found = append(found, m)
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
