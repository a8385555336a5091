package reflection

import (
	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

func enclosingMethod(t *rt.Thread, c *class.Class) layout.Value {
	owner, method := c.File.EnclosingMethod()
	if owner == 0 {
		return 0
	}
	enclosing, err := c.ResolveClass(t, owner)
	if err != nil {
		return t.Fail(err)
	}
	name, descriptor := c.File.Pool.NameAndType(method)
	info := t.NewRefs(t.VM.Classes.Object, enclosing.Mirror(), optionalName(t, name), optionalName(t, descriptor))
	return layout.RefValue(info)
}

// declaringClass returns the class of which c is a member. It checks the class around a local class too.
func declaringClass(t *rt.Thread, c *class.Class) layout.Value {
	nesting, nested := c.File.Nesting()
	index, isMember := nesting.Outer, nesting.Outer != 0
	if !isMember {
		index, _ = c.File.EnclosingMethod()
	}
	if !nested || index == 0 {
		return 0
	}
	outer, err := c.ResolveClass(t, index)
	if err == nil {
		err = checkInner(t, outer, c, isMember)
	}
	if err != nil || !isMember {
		return t.Fail(err)
	}
	return outer.MirrorValue()
}

// declares reports whether an entry of outer's InnerClasses attribute is one of outer's own members.
func declares(outer *class.Class, entry classfile.InnerClass) bool {
	return outer.File.Pool.ClassName(entry.Outer) == outer.File.Name()
}

// checkInner checks that outer agrees that inner is one of its members, or else a local or anonymous class.
func checkInner(t *rt.Thread, outer, inner *class.Class, isMember bool) error {
	if outer.IsArray() {
		return disagreement(outer, inner)
	}
	for entry := range outer.File.InnerClasses() {
		sameKind := isMember && declares(outer, entry) || !isMember && entry.Outer == 0
		if sameKind && outer.File.Pool.ClassName(entry.Inner) == inner.Name {
			listed, err := outer.ResolveClass(t, entry.Inner)
			if err != nil || listed == inner {
				return err
			}
		}
	}
	return disagreement(outer, inner)
}

func disagreement(outer, inner *class.Class) error {
	return class.Errorf(binding.IncompatibleClassChangeError, "%s and %s disagree on InnerClasses attribute", outer, inner)
}

func declaredClasses(t *rt.Thread, c *class.Class) layout.Value {
	var members []*class.Class
	if c.File != nil {
		for entry := range c.File.InnerClasses() {
			if !declares(c, entry) {
				continue
			}
			member, err := c.ResolveClass(t, entry.Inner)
			if err != nil {
				return t.Fail(err)
			}
			members = append(members, member)
		}
	}
	return layout.RefValue(mirrors(t, members))
}

// resolvable returns the classes, other than arrays, that a list of c's constants names, leaving out those
// that fail to load. Only an error of the VM itself stays pending.
func resolvable(t *rt.Thread, c *class.Class, constants classfile.Indexes) []*class.Class {
	var classes []*class.Class
	for i := 0; i < constants.Len() && !t.Failed(); i++ {
		named, err := c.ResolveClass(t, constants.At(i))
		if err == nil && !named.IsArray() {
			classes = append(classes, named)
			continue
		}
		t.Fail(err)
		if !t.IsInstance(t.Block.Exception, binding.VirtualMachineError) {
			t.Catch()
		}
	}
	return classes
}

func permittedSubclasses(t *rt.Thread, c *class.Class) layout.Value {
	permitted, sealed := c.File.PermittedSubclasses()
	if !sealed {
		return 0
	}
	return layout.RefValue(mirrors(t, resolvable(t, c, permitted)))
}

func nestMembers(t *rt.Thread, c *class.Class) layout.Value {
	host, err := c.NestHost(t)
	if err != nil {
		return t.Fail(err)
	}
	members := []*class.Class{host}
	if host.File != nil {
		for _, member := range resolvable(t, host, host.File.NestMembers()) {
			if claimed, err := member.NestHost(t); err != nil || t.Failed() {
				return t.Fail(err)
			} else if claimed == host {
				members = append(members, member)
			}
		}
	}
	return layout.RefValue(mirrors(t, members))
}
