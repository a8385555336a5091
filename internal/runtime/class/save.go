package class

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/persist/snapshot"
	"github.com/moka/moka/internal/runtime/layout"
)

// Save writes what the registry holds beside the mapped blocks. The world is stopped.
func (r *Registry) Save(w *snapshot.Writer) {
	w.String(r.Layout())
	var positions []uint32
	var bulk snapshot.Writer
	names := symbolTable{positions: map[string]uint32{}}
	w.Nested(func(w *snapshot.Writer) {
		for c := range r.Classes {
			positions = append(positions, uint32(w.Len()))
			c.save(w, &bulk, &names)
		}
	})
	w.Nested(func(w *snapshot.Writer) { *w = bulk })
	w.Bytes(names.text)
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
	constraints := r.allConstraints()
	w.Int(len(constraints))
	for k, name := range constraints {
		w.String(name)
		w.Int(k.class.number())
		w.Int(len(k.loaders))
		for _, l := range k.loaders {
			w.Uint32(l.ID)
		}
	}
}

// Uninitialize has c initialised again at its next use. No linked instruction and no compiled code may rely on its state.
func (c *Class) Uninitialize() { c.setState(layout.Linked) }

// A symbolTable holds each name and descriptor once. Comparing those in the class files would touch pages all over the image.
type symbolTable struct {
	text      []byte
	positions map[string]uint32
}

// A savedMember is what a field or a method has besides its block and its entry in the class file.
type savedMember struct {
	name, descriptor             uint32 // in the symbol table
	nameLength, descriptorLength uint16
	access                       classfile.Flags
	kind                         layout.Kind // of a field, as is offset
	offset                       uint32
}

func (t *symbolTable) position(s string) uint32 {
	if _, known := t.positions[s]; !known {
		t.positions[s], t.text = uint32(len(t.text)), append(t.text, s...)
	}
	return t.positions[s]
}

func (t *symbolTable) member(name, descriptor string, access classfile.Flags, kind layout.Kind, offset uint32) savedMember {
	return savedMember{t.position(name), t.position(descriptor), uint16(len(name)), uint16(len(descriptor)), access, kind, offset}
}

func (m *savedMember) names(symbols string) (name, descriptor string) {
	return symbols[m.name:][:m.nameLength], symbols[m.descriptor:][:m.descriptorLength]
}

// Layout returns a digest of the classes that the registry has started with, and of where they lie. It is
// to them what a plot is to a later class.
func (r *Registry) Layout() string {
	if r.saved.layout != "" {
		return r.saved.layout
	}
	sum := sha256.New()
	for c := range r.Classes {
		b := c.Block
		fmt.Fprintln(sum, c.Name, c.Offset, c.Trusted, b.Flags, b.Loader, b.Super, b.Element, b.Methods, b.Mirror)
		for _, i := range c.Interfaces {
			fmt.Fprintln(sum, i.Offset)
		}
		for i := range c.Fields {
			fmt.Fprintln(sum, c.Fields[i].Offset)
		}
		if c.File != nil && !r.image.Holds(c.File.Bytes) {
			sum.Write(c.File.Bytes)
		}
	}
	return string(sum.Sum(nil))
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

// save writes to bulk what a run may never touch, even if it uses the class.
func (c *Class) save(w, bulk *snapshot.Writer, names *symbolTable) {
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
	outline, position := c.File.Outline(), c.registry.image.Position(c.File.Bytes)
	w.Bool(position >= 0)
	if position < 0 {
		bulk.Bytes(c.File.Bytes)
		position = bulk.Len() - layout.AlignUp(len(c.File.Bytes), 4)
	}
	snapshot.WriteSlice(bulk, outline.Pool)
	for _, v := range [...]int{position, len(c.File.Bytes), bulk.Len() - 4*len(outline.Pool), len(outline.Pool)} {
		w.Int(v)
	}
	snapshot.WriteSlice(w, []classfile.OutlineHead{outline.OutlineHead})
	snapshot.WriteSlice(w, outline.Members)
	var members []savedMember
	for _, f := range c.Fields {
		members = append(members, names.member(f.Name, f.Descriptor, f.Access, f.Kind, f.Offset))
	}
	for i := range c.Methods {
		m := &c.Methods[i]
		members = append(members, names.member(m.Name, m.Descriptor, m.Access, 0, 0))
	}
	snapshot.WriteSlice(w, members)
	w.Int(len(c.VTable))
}

func (l *Loader) save(w *snapshot.Writer) {
	w.Uint32(uint32(l.Object))
	w.Uint32(uint32(l.Unnamed.Object))
	w.String(l.Name)
	w.Uint32(cmp.Or(l.parent, l).ID)
	w.Bool(l.platform)
	w.Bool(l.builtin)
	w.Index(l.classes)
	positions := map[string]uint32{}
	w.Nested(func(w *snapshot.Writer) {
		for name, p := range l.packages {
			positions[name] = uint32(w.Len())
			w.String(name)
			w.Int(p.module.number())
			w.Bool(p.toAll)
			w.Bool(p.toUnnamed)
			saveModules(w, p.to)
		}
	})
	w.Index(positions)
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
