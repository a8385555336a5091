package class

import (
	"fmt"
	"slices"
	"strings"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
)

const baseName = "java.base"

// Module is a named module, or the unnamed module of a loader.
type Module struct {
	Name              string // empty if it is unnamed
	Version, Location string
	Open              bool
	Loader            *Loader
	Object            layout.Cell // the java.lang.Module

	reads        []*Module
	readsUnnamed bool
}

// A pack is a package of a named module, with those to whom it is exported.
type pack struct {
	module           *Module
	toAll, toUnnamed bool
	to               []*Module
}

// String names m for messages.
func (m *Module) String() string {
	if m.Name == "" {
		return fmt.Sprintf("unnamed module @0x%08x", m.Loader.ID)
	}
	return "module " + m.Name
}

// ShowsVersion reports whether messages give m's version, which they leave out for the JDK's modules.
func (m *Module) ShowsVersion() bool {
	return m.Version != "" && !(m.Loader.IsBoot() || m.Loader.builtin && strings.HasPrefix(m.Location, "jrt:/"))
}

// packageNamed returns a package of l's named modules, or nil. The caller holds the registry's lock.
func (l *Loader) packageNamed(name string) *pack {
	if p := l.packages[name]; p != nil || l.saved == nil {
		return p
	}
	return l.revivePackage(name)
}

// moduleFor returns the module of l's classes in a package. The caller holds the registry's lock.
func (l *Loader) moduleFor(pkg string) *Module {
	if p := l.packageNamed(pkg); p != nil {
		return p.module
	}
	if len(l.registry.modules) == 0 {
		return l.registry.Base // nothing else can be loaded until it is defined
	}
	return l.Unnamed
}

// addUnnamedPackage keeps a package from named modules. The caller holds the registry's lock.
func (l *Loader) addUnnamedPackage(name string) {
	if l.unnamedPackages == nil {
		l.unnamedPackages = map[string]bool{}
	}
	l.unnamedPackages[name] = true
}

// ModuleOfClass returns the module that a class of that name joins if l defines it.
func (l *Loader) ModuleOfClass(name string) *Module {
	l.registry.mu.Lock()
	defer l.registry.mu.Unlock()
	return l.moduleFor(classfile.PackageOf(name))
}

// ModuleOf returns the module that a java.lang.Module stands for.
func (r *Registry) ModuleOf(object layout.Ref) *Module {
	id := *r.Injected(object)
	if id == 0 {
		return r.LoaderOf(*r.mem.Field(object, r.ClassOf(object).KnownField(binding.ModuleLoader).Offset).Ref()).Unnamed
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.modules[id-1]
}

// DefineModule registers a named module. Of m it takes the exported fields other than Object.
// Packages are named with slashes.
func (r *Registry) DefineModule(object layout.Ref, m Module, packages []string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	l := m.Loader
	if slices.ContainsFunc(r.modules, func(old *Module) bool { return old.Loader == l && old.Name == m.Name }) {
		return Errorf(binding.IllegalStateException, "Module %s is already defined", m.Name)
	}
	for _, name := range packages {
		if !l.IsPrivileged() && strings.HasPrefix(name+"/", "java/") {
			return Errorf(binding.IllegalArgumentException, "Class loader (instance of): %s tried to define prohibited package name: %s",
				r.ClassOf(*r.mem.Cell(l.Object)), classfile.BinaryName(name))
		}
		if l.unnamedPackages[name] {
			return Errorf(binding.IllegalStateException,
				"Package %s for module %s is already in the unnamed module defined to the class loader", name, m.Name)
		}
		if p := l.packageNamed(name); p != nil {
			return Errorf(binding.IllegalStateException, "Package %s for module %s is already in another module, %s, defined to the class loader",
				name, m.Name, p.module.Name)
		}
	}
	module := &m
	if l.IsBoot() && m.Name == baseName {
		module = r.Base
		module.Version, module.Location = m.Version, m.Location
	} else {
		module.Object = r.newCell(l.life, 0)
	}
	packs := make([]pack, len(packages))
	for i, name := range packages {
		packs[i].module, l.packages[name] = module, &packs[i]
	}
	r.modules = append(r.modules, module)
	*r.Injected(object) = layout.Offset(len(r.modules))
	module.Bind(object)
	return nil
}

// Bind gives m its java.lang.Module. Only java.base can have classes before it has that.
func (m *Module) Bind(object layout.Ref) {
	r := m.Loader.registry
	*r.mem.Cell(m.Object) = object
	if m == r.Base {
		for c := range r.Classes {
			r.setInMirror(c, r.mirror.module, object)
		}
	}
}

// AddReads lets m read another module, or if that is nil, every unnamed module.
func (m *Module) AddReads(other *Module) {
	r := m.Loader.registry
	r.mu.Lock()
	defer r.mu.Unlock()
	if other == nil {
		m.readsUnnamed = true
	} else {
		m.reads = append(m.reads, other)
	}
}

// Export exports a package to one module, or if that is nil, to all.
func (m *Module) Export(pkg string, to *Module) error {
	return m.export(pkg, func(p *pack) {
		if to == nil {
			p.toAll = true
		} else {
			p.to = append(p.to, to)
		}
	})
}

// ExportToUnnamed exports a package to every unnamed module.
func (m *Module) ExportToUnnamed(pkg string) error {
	return m.export(pkg, func(p *pack) { p.toUnnamed = true })
}

func (m *Module) export(pkg string, change func(*pack)) error {
	if m.Name == "" || m.Open {
		return nil
	}
	r := m.Loader.registry
	r.mu.Lock()
	defer r.mu.Unlock()
	p := m.Loader.packageNamed(pkg)
	if p == nil || p.module != m {
		return Errorf(binding.IllegalArgumentException, "Package %s not found in from_module %s", pkg, m.Name)
	}
	change(p)
	return nil
}

// moduleBarrier says why the module system keeps c from the public class other; it is empty if nothing does.
func (c *Class) moduleBarrier(other *Class) string {
	r, from, to := c.registry, c.Module, other.Module
	if from == to {
		return ""
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	var why string
	if from.Name != "" && to != r.Base && !(from.readsUnnamed && to.Name == "") && !slices.Contains(from.reads, to) {
		why = fmt.Sprintf("%s does not read %s", from, to)
	} else if p := to.Loader.packageNamed(other.Package()); p != nil && to.Name != "" && !to.Open &&
		!p.toAll && !(p.toUnnamed && from.Name == "") && !slices.Contains(p.to, from) {
		why = fmt.Sprintf("%s does not export %s to %s", to, classfile.BinaryName(other.Package()), from)
	} else {
		return ""
	}
	return fmt.Sprintf("class %s (in %s) cannot access class %s (in %s) because %s", c, from, other, to, why)
}
