package class

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/event"
	"github.com/moka/moka/internal/layout"
)

// Definition is what a class is made from.
type Definition struct {
	Name   string // the internal name that the class must have; may be empty
	Bytes  []byte // must never change
	Source string // where the bytes came from, for logs

	Hidden   bool
	Weak     bool   // a hidden class that may be unloaded before its loader; the caller must keep its mirror
	NestHost *Class // of a hidden class that joins a nest
	Trusted  bool   // honour the JDK's internal annotations, whatever the loader

	// Domain and Data return the mirror's protection domain and class data, which may move
	// while supertypes load. Either may be nil.
	Domain, Data func() layout.Ref

	digest Digest // if there is an archive
}

// An attempt is a definition that is waiting for its supertypes.
type attempt struct {
	ctx    Context
	loader *Loader
	name   string
}

// Define makes a class. It loads the supertypes, and so may run Java code.
func (l *Loader) Define(ctx Context, d Definition) (*Class, error) {
	r := l.registry
	c := &Class{
		Loader: l, Kind: layout.Reference, Trusted: d.Trusted || l.IsPrivileged(), registry: r, source: d.Source,
		life: l.life, checked: r.options.BytecodeVerificationRemote,
	}
	if l.IsBoot() || r.image.Holds(d.Bytes) {
		c.checked = r.options.BytecodeVerificationLocal
	}
	if err := c.parse(&d); err != nil {
		return nil, err
	}
	if err := c.loadSupertypes(ctx, d.Hidden); err != nil {
		return nil, err
	}
	if d.Hidden && d.Weak {
		c.life = r.newLifetime()
	}
	c.takePlot(d.digest, d.Hidden)
	c.build(d.Hidden)
	if d.NestHost != nil {
		c.nestHost.Store(d.NestHost)
		c.Keep(d.NestHost)
	}
	if err := c.enter(&d); err != nil {
		return nil, err
	}
	if r.events.Wants(event.KindClassLoad) {
		r.events.Emit(event.ClassLoad{Name: c.LogName(), Source: c.Source()})
	}
	return c, nil
}

// Source says where c's bytes came from.
func (c *Class) Source() string {
	if c.source == "" && c.Loader.IsBoot() {
		return "jrt:/" + c.Module.Name
	}
	return c.source
}

func (c *Class) parse(d *Definition) (err error) {
	r := c.registry
	// Even with verification off, only the JDK's own bytes are taken to be well formed.
	trusted, passed := c.Loader.IsBoot() && (d.Source == "" || d.Hidden) || r.image.Holds(d.Bytes), false
	if r.Archive != nil {
		d.digest, passed = r.Archive.Recognize(d.Bytes, !trusted)
	}
	if trusted || passed {
		c.File, err = classfile.Parse(d.Bytes)
	} else {
		c.File, err = classfile.ParseChecked(d.Bytes, classfile.Options{Name: d.Name, Preview: r.options.EnablePreview})
	}
	if err != nil {
		return fromFile(err)
	}
	c.Name, c.Access = c.File.Name(), c.File.Access
	switch {
	case d.Name == "" || d.Name == c.Name:
	case d.Hidden:
		c.Name = d.Name
	default:
		return Errorf(NoClassDefFoundError, "%s (wrong name: %s)", d.Name, c.Name)
	}
	if strings.HasPrefix(c.Name, "java/") && !c.Loader.IsPrivileged() {
		return Errorf("java/lang/SecurityException", "Prohibited package name: %s", classfile.BinaryName(c.Package()))
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	c.Module = c.Loader.moduleFor(c.Package())
	return nil
}

func (c *Class) loadSupertypes(ctx Context, hidden bool) (err error) {
	r, f := c.registry, c.File
	own := r.image.Holds(f.Bytes)
	if !own && !hidden { // no name means a hidden class, so it cannot be its own supertype
		key := attempt{ctx, c.Loader, c.Name}
		r.mu.Lock()
		circular := r.defining[key]
		r.defining[key] = true
		r.mu.Unlock()
		if circular {
			return Errorf("java/lang/ClassCircularityError", "%s", c.Name)
		}
		defer func() {
			r.mu.Lock()
			defer r.mu.Unlock()
			delete(r.defining, key)
		}()
	}
	load := func(name string) (super *Class) {
		if super, err = c.Loader.load(ctx, name, true); super == nil {
			err = orMissing(err, name)
		}
		return super
	}
	c.Interfaces = make([]*Class, f.Interfaces.Len())
	for i := range c.Interfaces {
		if c.Interfaces[i] = load(f.InterfaceName(i)); err != nil {
			return err
		}
	}
	if f.Super != 0 {
		c.Super = load(f.SuperName())
	}
	if err != nil || own {
		return err
	}
	return c.checkSupertypes(hidden)
}

func (c *Class) checkSupertypes(hidden bool) error {
	for _, i := range c.Interfaces {
		if !i.IsInterface() {
			return Errorf(IncompatibleClassChangeError, "class %s can not implement %s, because it is not an interface (%s)", c, i, i.Whereabouts())
		}
	}
	switch super := c.Super; {
	case super == nil:
		return nil
	case super.IsInterface():
		return Errorf(IncompatibleClassChangeError, "class %s has interface %s as super class", c, super)
	case super.Access.Has(classfile.Final):
		return Errorf(IncompatibleClassChangeError, "class %s cannot inherit from final class %s", c, super)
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
		return Errorf(IllegalAccessError, "class %s cannot access its %s %s (%s)", c, role, super, JointWhereabouts(c, super))
	}
	if why := c.moduleBarrier(super); why != "" {
		return Errorf(IllegalAccessError, "%s check failed: %s", check, why)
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
		return Errorf(IncompatibleClassChangeError, "Failed same module check: subclass %s, and sealed class %s", inModule(sub), inModule(c))
	case !sub.Access.Has(classfile.Public) && !c.SamePackage(sub):
		return Errorf(IncompatibleClassChangeError, "Failed same package check: non-public subclass %s, and sealed class %s", inPackage(sub), inPackage(c))
	case hidden || !c.lists(permitted, sub):
		return Errorf(IncompatibleClassChangeError, "Failed listed permitted subclass check: class %s is not a permitted subclass of %s", sub, c)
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
			if m := super.Method(name, descriptor); m != nil && m.Access.Has(classfile.Final) && m.isVirtual() && c.mayOverride(m) {
				return Errorf(IncompatibleClassChangeError, "class %s overrides final method %s.%s%s", c, super, m.Name, m.Descriptor)
			}
		}
	}
	return nil
}

// hiddenMark stands between a hidden class's name and its number, where Class.getName has a slash.
const hiddenMark = "+0x"

// enter adds a built class to its loader and to the registry.
func (c *Class) enter(d *Definition) error {
	r, l := c.registry, c.Loader
	r.mu.Lock()
	defer r.mu.Unlock()
	if d.Hidden {
		c.Name = fmt.Sprintf("%s%s%016x", c.Name, hiddenMark, c.Offset)
	} else if known := l.known(c.Name); known != nil {
		return Errorf(LinkageError, "loader %s attempted duplicate %s definition for %s. (%s)", l.Name, c.noun(), c, known.lineage())
	} else if err := l.admit(c); err != nil {
		return err
	}
	if r.publish(c); !d.Hidden {
		l.classes[c.Name] = c.Block.ID
	}
	if d.Domain != nil {
		r.setInMirror(c, r.mirror.domain, d.Domain())
	}
	if d.Data != nil {
		r.setInMirror(c, r.mirror.data, d.Data())
	}
	return nil
}
