package class

import (
	"fmt"
	"strings"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/runtime/layout"
)

// Defining a class takes four steps: parse and check its file, load its supertypes, build its blocks, and enter it in
// its loader's table. Only the last takes the registry's lock for long, so threads may race to define one name. The
// first to enter it wins, and the others get a LinkageError.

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
	c.takePlacement(d.digest, d.Hidden)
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
	trusted := c.Loader.IsBoot() && (d.Source == "" || d.Hidden) || r.image.Holds(d.Bytes)
	passed := false // the format checks, in an earlier run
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
		return Errorf(binding.SecurityException,
			"Class loader (instance of): %s tried to load prohibited package name: %s",
			c.Loader.Name, classfile.BinaryName(c.Package()))
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	c.Module = c.Loader.moduleFor(c.Package())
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
	} else if l.known(c.Name) != nil {
		return Errorf(binding.LinkageError, "loader %s attempted duplicate %s definition for %s. (%s)",
			l.Name, c.noun(), c, c.whereaboutsWithParent())
	} else if err := l.admit(c); err != nil {
		return err
	}
	r.publish(c)
	if !d.Hidden {
		l.classes[c.Name] = c.Block.ID
	}
	if c.Module == l.Unnamed {
		l.addUnnamedPackage(c.Package())
	}
	if d.Domain != nil {
		r.setInMirror(c, r.mirror.domain, d.Domain())
	}
	if d.Data != nil {
		r.setInMirror(c, r.mirror.data, d.Data())
	}
	return nil
}
