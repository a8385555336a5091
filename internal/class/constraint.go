package class

import (
	"cmp"
	"fmt"
	"iter"
	"strings"

	"github.com/moka/moka/classfile"
)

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
		if !r.unite(name, a, b) {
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
			if name, s, _ = strings.Cut(s[1:], ";"); !strings.HasPrefix(name, "java/") && !yield(name) {
				return
			}
		}
	}
}

func (r *Registry) unite(name string, a, b *Loader) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	side := func(l *Loader) *constraint {
		if k := r.constraintOn(name, l); k != nil {
			return k
		}
		return &constraint{[]*Loader{l}, l.known(name)}
	}
	x, y := side(a), side(b)
	switch {
	case x == y || x.class == y.class && x.class != nil: // nothing can change a meaning that is settled
		return true
	case x.class != nil && y.class != nil:
		return false
	}
	if len(x.loaders) < len(y.loaders) { // the smaller one moves, so that many loaders can join one constraint
		x, y = y, x
	}
	x.class, x.loaders = cmp.Or(x.class, y.class), append(x.loaders, y.loaders...)
	r.bind(name, x, x.loaders[:1]) // which may have had no constraint either
	r.bind(name, x, y.loaders)
	return true
}

// lineage is Whereabouts with the loader's parent, which helps to see how two loaders came to disagree.
func (c *Class) lineage() string {
	if c.Loader.IsBoot() || c.Loader.builtin {
		return c.Whereabouts()
	}
	return c.Whereabouts() + ", parent loader " + c.Loader.parent.Name
}

// A party is one of the two classes whose loaders disagree, and the words that a message has for it.
type party struct {
	class *Class
	role  string // takes the class
}

func violation(when string, user, owner party, what string) error {
	return Errorf(LinkageError, "loader constraint violation%s the class loader %s of the "+user.role+
		", and the class loader %s for "+owner.role+" have different Class objects for %s (%s; %s)",
		when, user.class.Loader.Name, user.class, owner.class.Loader.Name, owner.class, what, user.class.lineage(), owner.class.lineage())
}

func inSignature(name string) string {
	return "the type " + classfile.BinaryName(name) + " used in the signature"
}

// constrainField makes c agree with the class of a field that it uses.
func (c *Class) constrainField(f *Field) error {
	name := c.registry.constrain(f.Descriptor, c.Loader, f.Class.Loader)
	if name == "" {
		return nil
	}
	name = classfile.BinaryName(name)
	return violation(fmt.Sprintf(`: when resolving field "%s" of type %s,`, f.Name, name),
		party{c, "current class, %s"}, party{f.Class, "the field's defining " + f.Class.noun() + ", %s,"}, "type "+name)
}

// constrainCall makes c agree with the class of a method that it calls.
func (c *Class) constrainCall(m *Method) error {
	name := c.registry.constrain(m.Descriptor, c.Loader, m.Class.Loader)
	if name == "" {
		return nil
	}
	return violation(fmt.Sprintf(": when resolving method '%s'", m.Signature()),
		party{c, "current class, %s"}, party{m.Class, "the method's defining class, %s,"}, inSignature(name))
}

// constrainOverride makes the class of a method that c selects agree with that of the method it overrides.
func (c *Class) constrainOverride(selected, overridden *Method) error {
	name := c.registry.constrain(selected.Descriptor, selected.Class.Loader, overridden.Class.Loader)
	if name == "" {
		return nil
	}
	return violation(fmt.Sprintf(" for class %s: when selecting overriding method '%s'", c, selected.Signature()),
		party{selected.Class, "selected method's type %s"}, party{overridden.Class, "its super type %s"}, inSignature(name))
}
