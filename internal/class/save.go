package class

import (
	"cmp"
	"maps"
	"slices"

	"github.com/moka/moka/internal/snapshot"
)

// Save writes what the registry holds beside the mapped blocks. The world is stopped.
func (r *Registry) Save(w *snapshot.Writer) {
	var positions []uint32
	w.Nested(func(w *snapshot.Writer) {
		for c := range r.Classes {
			positions = append(positions, uint32(w.Len()))
			c.save(w)
		}
	})
	snapshot.WriteSlice(w, positions)
	w.Int(len(r.loaders))
	w.Int(len(r.modules))
	for _, l := range r.loaders {
		l.save(w)
	}
	for _, m := range r.modules {
		m.save(w)
	}
	known := []*Class{r.Object, r.String, r.Class}
	saveClasses(w, slices.Concat(known, r.arrayInterfaces, r.primitives[:]))
	w.Int(len(r.constraints))
	for name, list := range r.constraints {
		w.String(name)
		w.Int(len(list))
		for _, k := range list {
			w.Int(k.class.number())
			w.Int(len(k.loaders))
			for _, l := range k.loaders {
				w.Uint32(l.ID)
			}
		}
	}
}

// number is c's ID, or -1 for nil.
func (c *Class) number() int {
	if c == nil {
		return -1
	}
	return int(c.Block.ID)
}

// number is the index of a named module, and the complement of its loader's ID otherwise.
func (m *Module) number() int {
	if m.Name == "" {
		return ^int(m.Loader.ID)
	}
	return slices.Index(m.Loader.registry.modules, m)
}

func saveClasses(w *snapshot.Writer, classes []*Class) {
	w.Int(len(classes))
	for _, c := range classes {
		w.Int(c.number())
	}
}

func saveModules(w *snapshot.Writer, modules []*Module) {
	w.Int(len(modules))
	for _, m := range modules {
		w.Int(m.number())
	}
}

func (c *Class) save(w *snapshot.Writer) {
	w.Uint32(uint32(c.Offset))
	w.Int(len(c.Methods))
	w.String(c.Name)
	w.String(c.source)
	for _, v := range [...]int{int(c.Access), int(c.Kind), c.Module.number(), int(c.fieldsEnd), c.depth, c.lookups,
		c.parent.number(), c.nestHost.Load().number()} {
		w.Int(v)
	}
	w.Bool(c.Trusted)
	w.Bool(c.checked)
	saveClasses(w, c.Interfaces)
	saveClasses(w, slices.Collect(c.Subclasses))
	if c.File == nil {
		return
	}
	position := c.registry.image.Position(c.File.Bytes)
	if w.Int(position); position < 0 {
		w.Bytes(c.File.Bytes)
	} else {
		w.Int(len(c.File.Bytes))
	}
	for i := range c.Fields {
		w.Uint32(c.Fields[i].Offset)
	}
	w.Int(len(c.VTable))
}

func (l *Loader) save(w *snapshot.Writer) {
	w.Uint32(uint32(l.Object))
	w.Uint32(uint32(l.Unnamed.Object))
	w.String(l.Name)
	w.Uint32(cmp.Or(l.parent, l).ID)
	w.Bool(l.platform)
	w.Bool(l.builtin)
	names := slices.Sorted(maps.Keys(l.classes))
	w.Int(len(names))
	for _, name := range names {
		w.String(name)
		w.Uint32(l.classes[name])
	}
	w.Int(len(l.packages))
	for name, p := range l.packages {
		w.String(name)
		w.Int(p.module.number())
		w.Bool(p.toAll)
		w.Bool(p.toUnnamed)
		saveModules(w, p.to)
	}
}

func (m *Module) save(w *snapshot.Writer) {
	w.String(m.Name)
	w.String(m.Version)
	w.String(m.Location)
	w.Bool(m.Open)
	w.Uint32(m.Loader.ID)
	w.Uint32(uint32(m.Object))
	w.Bool(m.readsUnnamed)
	saveModules(w, m.reads)
}
