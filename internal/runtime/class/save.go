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
	for _, c := range r.firstClasses() {
		w.Uint32((*c).Block.ID)
	}
	r.saveConstraints(w)
}

func (r *Registry) saveConstraints(w *snapshot.Writer) {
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

// Uninitialize has c initialised again at its next use. No linked instruction or compiled code may rely on its state.
func (c *Class) Uninitialize() { c.setState(layout.Linked) }

// A symbolTable holds each name and descriptor once. Comparing those in the class files would touch pages all
// over the image.
type symbolTable struct {
	text      []byte
	positions map[string]uint32
}

func (t *symbolTable) position(s string) uint32 {
	if _, known := t.positions[s]; !known {
		t.positions[s] = uint32(len(t.text))
		t.text = append(t.text, s...)
	}
	return t.positions[s]
}

func (t *symbolTable) member(name, descriptor string, access classfile.Flags) savedMember {
	return savedMember{
		name:             t.position(name),
		descriptor:       t.position(descriptor),
		nameLength:       uint16(len(name)),
		descriptorLength: uint16(len(descriptor)),
		access:           access,
	}
}

// Layout returns a digest of the classes that the registry has started with, and of where they lie. It is
// to them what a placement is to a later class.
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
	writeRecord(w, classRecord{
		block:       c.Offset,
		methods:     uint32(len(c.Methods)),
		vtableSlots: uint32(len(c.VTable)),
		fieldsEnd:   c.fieldsEnd,
		depth:       uint32(c.depth),
		lookups:     uint32(c.lookups),
		module:      int32(c.Module.number()),
		parent:      int32(c.parent.number()),
		nestHost:    int32(c.nestHost.Load().number()),
		access:      c.Access,
		kind:        c.Kind,
		trusted:     c.Trusted,
		checked:     c.checked,
	})
	w.String(c.Name)
	w.String(c.source)
	saveClasses(w, c.Interfaces)
	saveClasses(w, slices.Collect(c.Subclasses))
	if c.File != nil {
		c.saveFile(w, bulk)
		c.saveMembers(w, names)
	}
}

func (c *Class) saveFile(w, bulk *snapshot.Writer) {
	outline := c.File.Outline()
	position := c.registry.image.Position(c.File.Bytes)
	inImage := position >= 0
	if !inImage {
		bulk.Bytes(c.File.Bytes)
		position = bulk.Len() - layout.AlignUp(len(c.File.Bytes), 4)
	}
	snapshot.WriteSlice(bulk, outline.Pool)
	writeRecord(w, savedFile{
		head:         outline.OutlineHead,
		position:     uint32(position),
		size:         uint32(len(c.File.Bytes)),
		poolPosition: uint32(bulk.Len() - 4*len(outline.Pool)),
		poolLength:   uint32(len(outline.Pool)),
		inImage:      inImage,
	})
	snapshot.WriteSlice(w, outline.Members)
}

func (c *Class) saveMembers(w *snapshot.Writer, names *symbolTable) {
	var members []savedMember
	for _, f := range c.Fields {
		member := names.member(f.Name, f.Descriptor, f.Access)
		member.kind, member.offset = f.Kind, f.Offset
		members = append(members, member)
	}
	for i := range c.Methods {
		m := &c.Methods[i]
		members = append(members, names.member(m.Name, m.Descriptor, m.Access))
	}
	snapshot.WriteSlice(w, members)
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
