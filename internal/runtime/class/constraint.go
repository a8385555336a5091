package class

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
)

// Two loaders may mean different classes by one name. When a class of one uses a member of a class of the other, both
// must mean the same by each name in its descriptor, or an object could pass for one of another class. The classes
// need not be loaded yet, so the agreement is recorded as a constraint, and checked whenever a loader adds the name.
//
// The constraints on a name are disjoint sets of loaders, which merge. For example, if A calls m(Value) in a class of
// B, and so does C, one constraint holds all three. The first Value that any of them loads binds the others.

// A constraint says that a name must mean the same class to several loaders (JVMS 5.3.4).
type constraint struct {
	loaders []*Loader
	class   *Class // nil until one of them has loaded it
}

// A loaderName is a name as one loader sees it. It is under one constraint at most.
type loaderName struct {
	loader *Loader
	name   string
}

func (r *Registry) constraintOn(name string, l *Loader) *constraint {
	return r.constraints[loaderName{l, name}]
}

// bind puts a name under a constraint for these loaders.
func (r *Registry) bind(name string, k *constraint, loaders []*Loader) {
	for _, l := range loaders {
		r.constraints[loaderName{l, name}] = k
	}
}

// allConstraints returns each constraint once, with its name.
func (r *Registry) allConstraints() map[*constraint]string {
	names := map[*constraint]string{}
	for key, k := range r.constraints {
		names[k] = key.name
	}
	return names
}

// constrain makes two loaders agree on every class that a descriptor names. If they already
// disagree on one, it returns that name.
func (r *Registry) constrain(descriptor string, a, b *Loader) (conflict string) {
	if a == b {
		return ""
	}
	for name := range disputableNames(descriptor) {
		if !r.mergeConstraints(name, a, b) {
			return name
		}
	}
	return ""
}

// NeedsConstraints reports whether two loaders could disagree on a class that a descriptor names.
func NeedsConstraints(descriptor string) bool {
	for range disputableNames(descriptor) {
		return true
	}
	return false
}

func disputableNames(descriptor string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for s := descriptor; s != ""; {
			if s[0] != 'L' {
				s = s[1:]
				continue
			}
			var name string
			// Only the boot and platform loaders can define classes under java/, and in different packages.
			name, s, _ = strings.Cut(s[1:], ";")
			if !strings.HasPrefix(name, "java/") && !yield(name) {
				return
			}
		}
	}
}

func (r *Registry) mergeConstraints(name string, a, b *Loader) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	// Only what both have loaded is settled for good. A constraint that implies it may end with one of its loaders.
	if c := a.known(name); c != nil && c == b.known(name) {
		return true
	}
	side := func(l *Loader) *constraint {
		if k := r.constraintOn(name, l); k != nil {
			return k
		}
		return &constraint{[]*Loader{l}, l.known(name)}
	}
	x, y := side(a), side(b)
	switch {
	case x == y:
		return true
	case x.class != nil && y.class != nil && x.class != y.class:
		return false
	}
	if len(x.loaders) < len(y.loaders) { // the smaller one moves, so that many loaders can join one constraint
		x, y = y, x
	}
	x.class = cmp.Or(x.class, y.class)
	x.loaders = append(x.loaders, y.loaders...)
	r.bind(name, x, x.loaders[:1]) // which may have had no constraint either
	r.bind(name, x, y.loaders)
	return true
}

// whereaboutsWithParent adds the loader's parent, which helps to see how two loaders came to disagree.
func (c *Class) whereaboutsWithParent() string {
	if c.Loader.IsBoot() || c.Loader.builtin {
		return c.Whereabouts()
	}
	return c.Whereabouts() + ", parent loader " + c.Loader.parent.Name
}

// violation returns the error of two classes whose loaders disagree. The format describes the circumstances.
func violation(a, b *Class, format string, args ...any) error {
	return Errorf(binding.LinkageError, "loader constraint violation%s (%s; %s)",
		fmt.Sprintf(format, args...), a.whereaboutsWithParent(), b.whereaboutsWithParent())
}

const inSignature = " have different Class objects for the type %s used in the signature"

// constrainField makes c agree with the class of a field that it uses.
func (c *Class) constrainField(f *Field) error {
	owner := f.Class
	name := classfile.BinaryName(c.registry.constrain(f.Descriptor, c.Loader, owner.Loader))
	if name == "" {
		return nil
	}
	return violation(c, owner, `: when resolving field "%s" of type %s, the class loader %s of the current class, %s,`+
		" and the class loader %s for the field's defining %s, %s, have different Class objects for type %s",
		f.Name, name, c.Loader.Name, c, owner.Loader.Name, owner.noun(), owner, name)
}

// constrainCall makes c agree with the class of a method that it calls through holder.
func (c *Class) constrainCall(holder *Class, m *Method) error {
	owner := m.Class
	name := c.registry.constrain(m.Descriptor, c.Loader, owner.Loader)
	if name == "" {
		return nil
	}
	kind := "method"
	if holder.IsInterface() {
		kind = "interface method"
	}
	return violation(c, owner, ": when resolving %s '%s' the class loader %s of the current class, %s,"+
		" and the class loader %s for the method's defining class, %s,"+inSignature,
		kind, holder.signature(m.Name, m.Descriptor), c.Loader.Name, c.Name, owner.Loader.Name, owner.Name, name)
}

// constrainOverrides makes the class of each method that c selects agree with that of the method which it
// overrides or implements (JVMS 5.4.2).
func (c *Class) constrainOverrides() error {
	if c.Loader.IsBoot() || c.IsInterface() {
		return nil
	}
	for i, old := range c.Super.VTable {
		if err := c.constrainOverride(c.VTable[i], old); err != nil {
			return err
		}
	}
	var loader *Loader
	var foreign []*Class
	for _, i := range c.AllInterfaces {
		if i.Loader != loader {
			loader = i.Loader
			foreign = c.supertypesOutside(loader)
		}
		if err := c.constrainImplementations(i, foreign); err != nil {
			return err
		}
	}
	return nil
}

func (c *Class) constrainOverride(selected, overridden *Method) error {
	owner, super := selected.Class, overridden.Class
	name := c.registry.constrain(selected.Descriptor, owner.Loader, super.Loader)
	if name == "" {
		return nil
	}
	return violation(owner, super, " for class %s: when selecting overriding method '%s' the class loader %s"+
		" of the selected method's type %s, and the class loader %s for its super type %s"+inSignature,
		c, selected.Signature(), owner.Loader.Name, owner, super.Loader.Name, super, classfile.BinaryName(name))
}

// supertypesOutside returns those of c and its supertypes that l has not defined, but for Object,
// whose methods name nothing that loaders could disagree on.
func (c *Class) supertypesOutside(l *Loader) (types []*Class) {
	for super := c; super.Super != nil; super = super.Super {
		if super.Loader != l {
			types = append(types, super)
		}
	}
	for _, i := range c.AllInterfaces {
		if i.Loader != l {
			types = append(types, i)
		}
	}
	return types
}

// constrainImplementations is constrainOverrides for one interface. Only a method that one of the
// foreign types declares can have been selected from another loader.
func (c *Class) constrainImplementations(face *Class, foreign []*Class) error {
	for i := 0; i < len(face.Methods) && foreign != nil; i++ {
		m := &face.Methods[i]
		declares := func(owner *Class) bool { return owner.Method(m.Name, m.Descriptor) != nil }
		if !m.isVirtual() || !NeedsConstraints(m.Descriptor) || !slices.ContainsFunc(foreign, declares) {
			continue
		}
		selected, err := c.SelectVirtual(m)
		if err != nil {
			continue // a call will throw it
		}
		if err := c.constrainImplementation(selected, m); err != nil {
			return err
		}
	}
	return nil
}

func (c *Class) constrainImplementation(selected, m *Method) error {
	owner, face := selected.Class, m.Class
	switch {
	case owner == c && c.Super.IsSubtypeOf(face): // an invokevirtual through the superclass can reach it too
		return c.constrainOverride(selected, m)
	case !selected.Access.Has(classfile.Public):
		return nil
	}
	name := c.registry.constrain(m.Descriptor, owner.Loader, face.Loader)
	if name == "" {
		return nil
	}
	return violation(face, owner, " in interface itable initialization for class %s: when selecting method '%s'"+
		" the class loader %s for super interface %s, and the class loader %s of the selected method's %s, %s"+inSignature,
		c, m.Signature(), face.Loader.Name, face, owner.Loader.Name, owner.noun(), owner, classfile.BinaryName(name))
}
