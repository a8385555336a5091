package class

import (
	"slices"
	"strings"
	"sync"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/persist/snapshot"
	"github.com/moka/moka/internal/runtime/layout"
)

// savedClasses are the classes of a snapshot. Their blocks are in use at once, and a Class is made
// for one only when Go code first asks for it.
type savedClasses struct {
	mu            sync.Mutex // may be taken while the registry's lock is held
	records, bulk snapshot.Reader
	symbols       string
	positions     []uint32 // by ID
	layout        string
	loaders       []*Loader
	modules       []*Module
}

// savedNames are a loader's tables in a snapshot. Its maps hold only what has been added or asked for since.
type savedNames struct {
	classes  snapshot.Index // of IDs
	packs    snapshot.Reader
	packages snapshot.Index // of positions in packs
}

// Restore takes the place of Bootstrap, for a heap that has been restored.
func (r *Registry) Restore(in *snapshot.Reader) {
	r.saved.layout = in.String()
	r.saved.records, r.saved.bulk, r.saved.symbols, r.saved.positions = in.Nested(), in.Nested(), in.String(), snapshot.ReadSlice[uint32](in)
	for id := 0; id < len(r.saved.positions); id += chunkSize {
		r.classes[id>>chunkShift] = new(chunk)
	}
	r.count.Store(uint32(len(r.saved.positions)))
	r.published.Store(int64(len(r.saved.positions)))
	r.loaders, r.modules = newAll[Loader](in.Int()), newAll[Module](in.Int())
	r.saved.loaders, r.saved.modules = r.loaders, slices.Clone(r.modules)
	for id, l := range r.loaders {
		l.ID, l.registry, l.Unnamed = uint32(id), r, &Module{Loader: l}
	}
	for _, l := range r.loaders {
		l.restore(in)
	}
	for _, m := range r.modules {
		m.restore(r, in)
	}
	r.Boot = r.loaders[0]
	known := make([]*Class, in.Int())
	for i := range known {
		known[i] = r.byID(in.Uint32())
	}
	r.Object, r.String, r.Class, r.arrayInterfaces = known[0], known[1], known[2], known[3:5:5]
	copy(r.primitives[:], known[5:])
	r.Base = r.Object.Module
	r.findFields()
	for range in.Int() {
		name, k := in.String(), &constraint{}
		if id := in.Int(); id >= 0 {
			k.class = r.byID(uint32(id))
		}
		for range in.Int() {
			k.loaders = append(k.loaders, r.loaders[in.Uint32()])
		}
		r.bind(name, k, k.loaders)
	}
}

// SavedMethods yields the block of each method that came from a snapshot.
func (r *Registry) SavedMethods(yield func(*layout.Method) bool) {
	for _, position := range r.saved.positions {
		in := r.saved.records.At(int(position))
		first := r.mem.Class(layout.Offset(in.Uint32())).Methods
		for i := range in.Int() {
			if !yield(r.mem.Method(first + layout.Offset(i*layout.BlockAlign))) {
				return
			}
		}
	}
}

func newAll[T any](n int) []*T {
	values, pointers := make([]T, n), make([]*T, n)
	for i := range values {
		pointers[i] = &values[i]
	}
	return pointers
}

func (s *savedClasses) module(number int) *Module {
	if number < 0 {
		return s.loaders[^number].Unnamed
	}
	return s.modules[number]
}

func (r *Registry) restoreModules(in *snapshot.Reader) []*Module {
	modules := make([]*Module, in.Int())
	for i := range modules {
		modules[i] = r.saved.module(in.Int())
	}
	return modules
}

func (l *Loader) restore(in *snapshot.Reader) {
	r := l.registry
	l.Object, l.Unnamed.Object = layout.Cell(in.Uint32()), layout.Cell(in.Uint32())
	l.Name, l.parent, l.platform, l.builtin = in.String(), r.loaders[in.Uint32()], in.Bool(), in.Bool()
	l.classes, l.packages = map[string]uint32{}, map[string]*pack{}
	l.saved = &savedNames{in.Index(), in.Nested(), in.Index()}
}

// savedName returns the name of a saved class, without reviving it.
func (r *Registry) savedName(id uint32) string {
	in := r.saved.records.At(int(r.saved.positions[id]))
	in.Uint32() // its block
	in.Int()    // the number of methods
	return in.String()
}

// savedClass is known for the snapshot's classes.
func (l *Loader) savedClass(name string) *Class {
	for id := range l.saved.classes.Candidates(name) {
		if l.registry.savedName(id) == name {
			return l.registry.byID(id)
		}
	}
	return nil
}

// revivePackage is packageNamed for the snapshot's packages.
func (l *Loader) revivePackage(name string) *pack {
	r := l.registry
	for position := range l.saved.packages.Candidates(name) {
		if in := l.saved.packs.At(int(position)); in.String() == name {
			p := &pack{r.saved.module(in.Int()), in.Bool(), in.Bool(), r.restoreModules(in)}
			l.packages[strings.Clone(name)] = p
			return p
		}
	}
	return nil
}

func (m *Module) restore(r *Registry, in *snapshot.Reader) {
	*m = Module{
		Name: in.String(), Version: in.String(), Location: in.String(), Open: in.Bool(), Loader: r.loaders[in.Uint32()],
		Object: layout.Cell(in.Uint32()), readsUnnamed: in.Bool(), reads: r.restoreModules(in),
	}
}

// revive returns the Class of a saved class.
func (r *Registry) revive(id uint32) *Class {
	r.saved.mu.Lock()
	defer r.saved.mu.Unlock()
	return r.reviveLocked(int(id))
}

func (r *Registry) reviveLocked(id int) *Class {
	if id < 0 {
		return nil
	}
	slot := r.slot(uint32(id))
	if c := slot.Load(); c != nil {
		return c
	}
	at := func(block layout.Offset) *Class {
		if block == 0 {
			return nil
		}
		return r.reviveLocked(int(r.mem.Class(block).ID))
	}
	in := r.saved.records.At(int(r.saved.positions[id]))
	c := &Class{registry: r, Offset: layout.Offset(in.Uint32())}
	c.Block = r.mem.Class(c.Offset)
	c.Loader, c.Super, c.Element = r.saved.loaders[c.Block.Loader], at(c.Block.Super), at(c.Block.Element)
	in.Int() // the number of methods
	c.Name, c.source = in.String(), in.String()
	c.Access, c.Kind, c.Module = classfile.Flags(in.Int()), layout.Kind(in.Int()), r.saved.module(in.Int())
	c.fieldsEnd, c.depth, c.lookups, c.parent = in.Uint32(), in.Int(), in.Int(), r.reviveLocked(in.Int())
	host := in.Int()
	c.Trusted, c.checked = in.Bool(), in.Bool()
	c.Interfaces = make([]*Class, in.Int())
	for i := range c.Interfaces {
		c.Interfaces[i] = r.reviveLocked(in.Int())
	}
	c.collectInterfaces()
	for range in.Int() {
		c.subclasses.Store(&subclass{in.Uint32(), c.subclasses.Load()})
	}
	if c.IsArray() {
		c.VTable = c.Super.VTable
	} else if !c.IsPrimitive() {
		c.reviveMembers(in)
	}
	slot.Store(c)
	if c.IsHidden() { // any other class can find its host again, which may be its subclass
		c.nestHost.Store(r.reviveLocked(host))
	}
	return c
}

func (c *Class) reviveMembers(in *snapshot.Reader) {
	r := c.registry
	var data []byte
	if inImage, position, size := in.Bool(), in.Int(), in.Int(); inImage {
		data = r.image.Bytes()[position:][:size]
	} else {
		data = snapshot.SliceAt[byte](r.saved.bulk, position, size)
	}
	outline := classfile.Outline{
		Pool:        snapshot.SliceAt[uint32](r.saved.bulk, in.Int(), in.Int()),
		OutlineHead: snapshot.ReadSlice[classfile.OutlineHead](in)[0],
		Members:     snapshot.ReadSlice[classfile.MemberOutline](in),
	}
	c.File = outline.Open(data)
	c.findBindings()
	c.Fields, c.Methods = make([]Field, len(c.File.Fields)), make([]Method, len(c.File.Methods))
	members := snapshot.ReadSlice[savedMember](in)
	for i := range c.Fields {
		f, saved := &c.Fields[i], &members[i]
		f.Class, f.Access, f.Index, f.Offset, f.Kind = c, saved.access, uint16(i), saved.offset, saved.kind
		f.Name, f.Descriptor = saved.names(r.saved.symbols)
	}
	for i := range c.Methods {
		m, saved := &c.Methods[i], &members[len(c.Fields)+i]
		m.Class, m.Access, m.Index, m.Offset = c, saved.access, uint16(i), c.Block.Methods+layout.Offset(i*layout.BlockAlign)
		m.Name, m.Descriptor = saved.names(r.saved.symbols)
	}
	c.VTable = make([]*Method, in.Int())
	for i, block := range c.vtableSlots() {
		if own := int((block - c.Block.Methods) >> layout.BlockShift); own < len(c.Methods) {
			c.VTable[i] = &c.Methods[own]
		} else {
			c.VTable[i] = c.Super.VTable[i]
		}
	}
}
