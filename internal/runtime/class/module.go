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

// A modulePackage is a package of a named module, with those to whom it is exported.
type modulePackage struct {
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
func (l *Loader) packageNamed(name string) *modulePackage {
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
		if err := l.checkNewPackage(name, m.Name); err != nil {
			return err
		}
	}
	module := &m
	if l.IsBoot() && m.Name == baseName {
		module = r.Base
		module.Version, module.Location = m.Version, m.Location
	} else {
		module.Object = r.newCell(l.life, 0)
	}
	records := make([]modulePackage, len(packages))
	for i, name := range packages {
		records[i].module = module
		l.packages[name] = &records[i]
	}
	r.modules = append(r.modules, module)
	*r.Injected(object) = layout.Offset(len(r.modules))
	module.Bind(object)
	return nil
}

// checkNewPackage checks that a new module of l's may have a package. The caller holds the registry's lock.
func (l *Loader) checkNewPackage(name, module string) error {
	r := l.registry
	if !l.IsPrivileged() && strings.HasPrefix(name+"/", "java/") {
		return Errorf(binding.IllegalArgumentException,
			"Class loader (instance of): %s tried to define prohibited package name: %s",
			r.ClassOf(*r.mem.Cell(l.Object)), classfile.BinaryName(name))
	}
	if l.unnamedPackages[name] {
		return Errorf(binding.IllegalStateException,
			"Package %s for module %s is already in the unnamed module defined to the class loader", name, module)
	}
	if p := l.packageNamed(name); p != nil {
		return Errorf(binding.IllegalStateException,
			"Package %s for module %s is already in another module, %s, defined to the class loader",
			name, module, p.module.Name)
	}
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
	return m.export(pkg, func(p *modulePackage) {
		if to == nil {
			p.toAll = true
		} else {
			p.to = append(p.to, to)
		}
	})
}

// ExportToUnnamed exports a package to every unnamed module.
func (m *Module) ExportToUnnamed(pkg string) error {
	return m.export(pkg, func(p *modulePackage) { p.toUnnamed = true })
}

func (m *Module) export(pkg string, change func(*modulePackage)) error {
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
	switch {
	case !from.canRead(to):
		why = fmt.Sprintf("%s does not read %s", from, to)
	case !to.exports(other.Package(), from):
		why = fmt.Sprintf("%s does not export %s to %s", to, classfile.BinaryName(other.Package()), from)
	default:
		return ""
	}
	return fmt.Sprintf("class %s (in %s) cannot access class %s (in %s) because %s", c, from, other, to, why)
}

// canRead reports whether m reads another module. The caller holds the registry's lock.
func (m *Module) canRead(other *Module) bool {
	if m.Name == "" || other == m.Loader.registry.Base {
		return true
	}
	return m.readsUnnamed && other.Name == "" || slices.Contains(m.reads, other)
}

// exports reports whether m exports a package to another module. The caller holds the registry's lock.
func (m *Module) exports(pkg string, to *Module) bool {
	p := m.Loader.packageNamed(pkg)
	if p == nil || m.Name == "" || m.Open {
		return true
	}
	return p.toAll || p.toUnnamed && to.Name == "" || slices.Contains(p.to, to)
}
