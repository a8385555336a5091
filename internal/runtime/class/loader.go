package class

import (
	"math"
	"strings"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
)

// Loader is a class loader.
type Loader struct {
	ID      uint32
	Object  layout.Cell // the java.lang.ClassLoader; null for the boot loader
	Name    string      // for messages, such as 'app'
	Unnamed *Module

	registry          *Registry
	parent            *Loader
	platform, builtin bool
	classes           map[string]uint32         // IDs of those defined or initiated; no arrays or hidden classes
	packages          map[string]*modulePackage // of its named modules
	unnamedPackages   map[string]bool           // those in which it has defined a class of its unnamed module
	saved             *savedNames               // nil unless it comes from a snapshot
	life              *lifetime
}

// IsBoot reports whether l is the boot loader.
func (l *Loader) IsBoot() bool { return l.ID == 0 }

// IsPrivileged reports whether l is the boot or the platform loader.
func (l *Loader) IsPrivileged() bool { return l.IsBoot() || l.platform }

func (r *Registry) newLoader(object layout.Ref, name string, unnamed layout.Ref, life *lifetime) *Loader {
	l := &Loader{
		ID:       reuse(&r.freeLoaderIDs, uint32(len(r.loaders))),
		Object:   r.newCell(life, object),
		Name:     name,
		registry: r,
		classes:  map[string]uint32{},
		packages: map[string]*modulePackage{},
		life:     life,
	}
	l.Unnamed = &Module{Loader: l, Object: r.newCell(life, unnamed)}
	if int(l.ID) == len(r.loaders) {
		r.loaders = append(r.loaders, nil)
	}
	r.loaders[l.ID] = l
	if life != nil {
		life.loader = l
		r.begin(life, l.Object)
	}
	return l
}

// LoaderOf returns the loader that a java.lang.ClassLoader stands for. Null stands for the boot loader.
func (r *Registry) LoaderOf(object layout.Ref) *Loader {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.loaderOf(object)
}

func (r *Registry) loaderOf(object layout.Ref) *Loader {
	if object == 0 {
		return r.Boot
	}
	id := r.Injected(object)
	if *id == 0 {
		c := r.ClassOf(object)
		root := c
		for root.Super != r.Object {
			root = root.Super // a subclass may have fields of the same names
		}
		field := func(f binding.Field) layout.Ref { return *r.mem.Field(object, root.KnownField(f).Offset).Ref() }
		name := c.String()
		if text := field(binding.ClassLoaderNameAndId); text != 0 {
			name = r.Text(text)
		}
		platform := c.Loader.IsBoot() && c.Name == binding.PlatformClassLoader
		builtin := platform || c.Loader.IsBoot() && c.Name == binding.AppClassLoader
		var life *lifetime
		if !builtin {
			life = r.newLifetime()
		}
		l := r.newLoader(object, name, field(binding.ClassLoaderUnnamedModule), life)
		l.parent = r.loaderOf(field(binding.ClassLoaderParent))
		l.platform, l.builtin = platform, builtin
		*id = layout.Offset(l.ID)
	}
	return r.loaders[*id]
}

// Find returns the class, not an array, that l has defined or initiated under that name, or nil.
func (l *Loader) Find(name string) *Class {
	l.registry.mu.Lock()
	defer l.registry.mu.Unlock()
	return l.known(name)
}

// known is Find for a caller that holds the registry's lock.
func (l *Loader) known(name string) *Class {
	if id, ok := l.classes[name]; ok {
		return l.registry.byID(id)
	} else if l.saved != nil {
		return l.savedClass(name)
	}
	return nil
}

// Load returns the class that an internal name or an array descriptor means to l.
// A class that does not exist gives a NoClassDefFoundError.
func (l *Loader) Load(ctx Context, name string) (*Class, error) {
	c, err := l.TryLoad(ctx, name)
	if c == nil {
		return nil, orMissing(err, name)
	}
	return c, nil
}

// LoadType is Load for a field descriptor or V.
func (l *Loader) LoadType(ctx Context, descriptor string) (*Class, error) {
	if classfile.IsReference(descriptor) {
		return l.Load(ctx, classfile.ClassOf(descriptor))
	}
	return l.registry.Primitive(layout.KindOf(descriptor)), nil
}

// TryLoad is Load for any text. A class that does not exist gives the loader's own
// ClassNotFoundException, or else neither a class nor an error.
func (l *Loader) TryLoad(ctx Context, name string) (*Class, error) {
	dimensions := classfile.Dimensions(name)
	var c *Class
	var err error
	switch element := name[dimensions:]; {
	case len(name) > math.MaxUint16 || dimensions > classfile.MaxDimensions || element == "":
	case dimensions == 0:
		return l.load(ctx, name, ctx != nil)
	case len(element) == 1 && element != "V":
		c = l.registry.Primitive(layout.Kind(element[0]))
	case element[0] == 'L' && strings.HasSuffix(element, ";"):
		c, err = l.load(ctx, classfile.ClassOf(element), ctx != nil)
	}
	for ; c != nil && dimensions > 0; dimensions-- {
		c = c.ArrayClass()
	}
	return c, err
}

// load finds a class that is no array. The boot loader needs no ctx to do so.
func (l *Loader) load(ctx Context, name string, mayLoad bool) (*Class, error) {
	r := l.registry
	r.mu.Lock()
	c := l.known(name)
	// The built-in loaders hand such a name straight to the boot loader, so their Java code can be skipped.
	delegates := c == nil && l.builtin && r.Boot.packageNamed(classfile.PackageOf(name)) != nil
	r.mu.Unlock()
	var err error
	switch {
	case c != nil:
		return c, nil
	case delegates:
		c, err = r.Boot.load(ctx, name, mayLoad)
	case !mayLoad:
		return nil, ErrUnresolved
	case l.IsBoot():
		return r.loadBootClass(ctx, name)
	}
	if c == nil && err == nil {
		err = l.joinSupertypeWait(ctx, name)
	}
	if c == nil && err == nil {
		c, err = ctx.LoadClass(l, name)
	}
	if c == nil || c.Name != name || c.IsHidden() || c.IsPrimitive() {
		return nil, err
	}
	return l.recordInitiated(c)
}

// recordInitiated makes l an initiating loader of c. If another thread has come first, it returns that one's class.
func (l *Loader) recordInitiated(c *Class) (*Class, error) {
	r := l.registry
	r.mu.Lock()
	defer r.mu.Unlock()
	if known := l.known(c.Name); known != nil {
		return known, nil
	}
	if err := l.admit(c); err != nil {
		return nil, err
	}
	l.classes[c.Name] = c.Block.ID
	r.keep(l.life, c)
	return c, nil
}

// admit checks that the loader constraints allow c in l's table. The caller holds the registry's lock.
func (l *Loader) admit(c *Class) error {
	if k := l.registry.constraintOn(c.Name, l); k != nil {
		if k.class != nil && k.class != c {
			return Errorf(binding.LinkageError, "loader constraint violation: loader %s wants to load %s %s. "+
				"A different %s with the same name was previously loaded by %s. (%s)",
				l.Name, c.noun(), c, k.class.noun(), k.class.Loader.Name, k.class.whereaboutsWithParent())
		}
		k.class = c
	}
	return nil
}
