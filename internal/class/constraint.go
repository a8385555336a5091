package class

import (
	"slices"
	"strings"

	"github.com/moka/moka/classfile"
)

// A constraint says that a name must mean the same class to several loaders (JVMS 5.3.4).
type constraint struct {
	loaders []*Loader
	class   *Class // nil until one of them has loaded it
}

func (r *Registry) constraintOn(name string, l *Loader) *constraint {
	for _, k := range r.constraints[name] {
		if slices.Contains(k.loaders, l) {
			return k
		}
	}
	return nil
}

// constrain makes two loaders agree on every class that a descriptor names. If they already
// disagree on one, it returns that name.
func (r *Registry) constrain(descriptor string, a, b *Loader) (conflict string) {
	if a == b {
		return ""
	}
	for s := descriptor; s != ""; {
		if s[0] != 'L' {
			s = s[1:]
			continue
		}
		var name string
		// Only the boot and platform loaders can define classes under java/, and in different packages.
		if name, s, _ = strings.Cut(s[1:], ";"); !strings.HasPrefix(name, "java/") && !r.unite(name, a, b) {
			return name
		}
	}
	return ""
}

func (r *Registry) unite(name string, a, b *Loader) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	side := func(l *Loader) *constraint {
		if k := r.constraintOn(name, l); k != nil {
			return k
		}
		return &constraint{[]*Loader{l}, l.classes[name]}
	}
	x, y := side(a), side(b)
	switch {
	case x == y || x.class == y.class && x.class != nil: // nothing can change a meaning that is settled
		return true
	case x.class != nil && y.class != nil:
		return false
	case x.class == nil:
		x.class = y.class
	}
	x.loaders = append(x.loaders, y.loaders...)
	r.constraints[name] = append(slices.DeleteFunc(r.constraints[name], func(k *constraint) bool { return k == x || k == y }), x)
	return true
}

func violation(when, name string, user, owner *Class) error {
	return Errorf(LinkageError, "loader constraint violation: %s the class loader %s of the current class, %s, "+
		"and the class loader %s for the member's defining class, %s, have different Class objects for the type %s "+
		"used in the signature (%s; %s)",
		when, user.Loader.Name, user.Name, owner.Loader.Name, owner.Name, classfile.BinaryName(name), user.Whereabouts(), owner.Whereabouts())
}
