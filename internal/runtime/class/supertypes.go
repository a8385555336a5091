package class

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
)

// loadSupertypes loads the direct supertypes of a class that is being defined, and checks them (JVMS 5.3.5).
func (c *Class) loadSupertypes(ctx Context, hidden bool) (err error) {
	f, l := c.File, c.Loader
	own := c.registry.image.Holds(f.Bytes)
	load := func(name string) (*Class, error) {
		if own || hidden { // no name means a hidden class, so it cannot be its own supertype
			return l.mustLoad(ctx, name)
		}
		return l.loadSupertype(ctx, c.Name, name)
	}
	c.Interfaces = make([]*Class, f.Interfaces.Len())
	for i := range c.Interfaces {
		c.Interfaces[i], err = load(f.InterfaceName(i))
		if err != nil {
			return err
		}
	}
	if f.Super != 0 {
		c.Super, err = load(f.SuperName())
	}
	if err != nil || own {
		return err
	}
	return c.checkSupertypes(hidden)
}

func (l *Loader) mustLoad(ctx Context, name string) (*Class, error) {
	c, err := l.load(ctx, name, true)
	if c == nil {
		return nil, orMissing(err, name)
	}
	return c, nil
}

// A supertypeWait says that a thread is loading a supertype for the sake of a class that does not exist yet.
type supertypeWait struct {
	ctx       Context
	supertype string
}

// loadSupertype loads a supertype of the class called name. A thread that is doing so already has found a cycle.
func (l *Loader) loadSupertype(ctx Context, name, supertype string) (*Class, error) {
	if c := l.Find(supertype); c != nil {
		return c, nil
	}
	r, key := l.registry, loaderName{l, name}
	isOwn := func(w supertypeWait) bool { return w.ctx == ctx }
	r.mu.Lock()
	if slices.ContainsFunc(r.supertypeWaits[key], isOwn) {
		r.mu.Unlock()
		return nil, Errorf(binding.ClassCircularityError, "%s", name)
	}
	r.supertypeWaits[key] = append(r.supertypeWaits[key], supertypeWait{ctx, supertype})
	r.mu.Unlock()
	defer func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.supertypeWaits[key] = slices.DeleteFunc(r.supertypeWaits[key], isOwn)
		if len(r.supertypeWaits[key]) == 0 {
			delete(r.supertypeWaits, key)
		}
	}()
	return l.mustLoad(ctx, supertype)
}

// joinSupertypeWait loads the supertype that a definition of name is waiting for, if there is one. Two threads that
// define classes of one cycle thus both find it, where they would otherwise wait for each other's lock in the loader.
func (l *Loader) joinSupertypeWait(ctx Context, name string) error {
	r := l.registry
	var supertype string
	r.mu.Lock()
	if waits := r.supertypeWaits[loaderName{l, name}]; len(waits) > 0 {
		supertype = waits[0].supertype
	}
	r.mu.Unlock()
	if supertype == "" {
		return nil
	}
	_, err := l.loadSupertype(ctx, name, supertype)
	return err
}

func (c *Class) checkSupertypes(hidden bool) error {
	for _, i := range c.Interfaces {
		if !i.IsInterface() {
			return Errorf(binding.IncompatibleClassChangeError,
				"class %s can not implement %s, because it is not an interface (%s)", c, i, i.Whereabouts())
		}
	}
	switch super := c.Super; {
	case super == nil:
		return nil
	case super.IsInterface():
		return Errorf(binding.IncompatibleClassChangeError, "class %s has interface %s as super class", c, super)
	case super.Access.Has(classfile.Final):
		return Errorf(binding.IncompatibleClassChangeError, "class %s cannot inherit from final class %s", c, super)
	}
	for _, super := range slices.Concat([]*Class{c.Super}, c.Interfaces) {
		if err := super.checkPermits(c, hidden); err != nil {
			return err
		}
		if err := c.checkMayExtend(super); err != nil {
			return err
		}
	}
	return c.checkFinalMethods()
}

func (c *Class) checkMayExtend(super *Class) error {
	check, role := "superclass access", "superclass"
	if super.IsInterface() {
		check, role = "superinterface", "superinterface"
	} else if super.IsAbstract() {
		role = "abstract superclass"
	}
	if !super.Access.Has(classfile.Public) && !c.SamePackage(super) {
		return Errorf(binding.IllegalAccessError,
			"class %s cannot access its %s %s (%s)", c, role, super, JointWhereabouts(c, super))
	}
	if why := c.moduleBarrier(super); why != "" {
		return Errorf(binding.IllegalAccessError, "%s check failed: %s", check, why)
	}
	return nil
}

// checkPermits checks that c is not sealed against sub.
func (c *Class) checkPermits(sub *Class, hidden bool) error {
	inModule := func(c *Class) string {
		return fmt.Sprintf("%s is in module '%s' with loader %s", c, cmp.Or(c.Module.Name, "unnamed module"), c.Loader.Name)
	}
	inPackage := func(c *Class) string {
		return fmt.Sprintf("%s is in package '%s' with classloader %s", c, cmp.Or(c.Package(), "unnamed"), c.Loader.Name)
	}
	switch permitted, sealed := c.File.PermittedSubclasses(); {
	case !sealed:
	case c.Module != sub.Module:
		return Errorf(binding.IncompatibleClassChangeError,
			"Failed same module check: subclass %s, and sealed class %s", inModule(sub), inModule(c))
	case !sub.Access.Has(classfile.Public) && !c.SamePackage(sub):
		return Errorf(binding.IncompatibleClassChangeError,
			"Failed same package check: non-public subclass %s, and sealed class %s",
			inPackage(sub), inPackage(c))
	case hidden || !c.lists(permitted, sub):
		return Errorf(binding.IncompatibleClassChangeError,
			"Failed listed permitted subclass check: class %s is not a permitted subclass of %s", sub, c)
	}
	return nil
}

// lists reports whether one of c's Class constants has other's name.
func (c *Class) lists(constants classfile.Indexes, other *Class) bool {
	for i := range constants.Len() {
		if c.File.Pool.ClassName(constants.At(i)) == other.Name {
			return true
		}
	}
	return false
}

func (c *Class) checkFinalMethods() error {
	for i := range c.File.Methods {
		own := &c.File.Methods[i]
		name, descriptor := own.Name(), own.Descriptor()
		for super := c.Super; super != nil && !own.Access.Has(classfile.Private|classfile.Static); super = super.Super {
			m := super.Method(name, descriptor)
			if m != nil && m.Access.Has(classfile.Final) && m.isVirtual() && c.mayOverride(m) {
				return Errorf(binding.IncompatibleClassChangeError,
					"class %s overrides final method %s.%s%s", c, super, m.Name, m.Descriptor)
			}
		}
	}
	return nil
}
