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
	s := &r.saved
	s.layout = in.String()
	s.records = in.Nested()
	s.bulk = in.Nested()
	s.symbols = in.String()
	s.positions = snapshot.ReadSlice[uint32](in)
	for id := 0; id < len(s.positions); id += chunkSize {
		r.classes[id>>chunkShift] = new(chunk)
	}
	r.count.Store(uint32(len(s.positions)))
	r.published.Store(int64(len(s.positions)))
	r.restoreLoaders(in)
	r.restoreFirstClasses(in)
	r.restoreConstraints(in)
}

// restoreLoaders makes all the loaders and modules before it fills in any, since they refer to each other.
func (r *Registry) restoreLoaders(in *snapshot.Reader) {
	r.loaders = newAll[Loader](in.Int())
	r.modules = newAll[Module](in.Int())
	r.saved.loaders = r.loaders
	r.saved.modules = slices.Clone(r.modules)
	for id, l := range r.loaders {
		l.ID = uint32(id)
		l.registry = r
		l.Unnamed = &Module{Loader: l}
	}
	for _, l := range r.loaders {
		l.restore(in)
	}
	for _, m := range r.modules {
		m.restore(r, in)
	}
	r.Boot = r.loaders[0]
}

func (r *Registry) restoreFirstClasses(in *snapshot.Reader) {
	r.arrayInterfaces = make([]*Class, 2)
	for _, c := range r.firstClasses() {
		*c = r.byID(in.Uint32())
	}
	r.Base = r.Object.Module
	r.findFields()
}

func (r *Registry) restoreConstraints(in *snapshot.Reader) {
	for range in.Int() {
		name := in.String()
		k := &constraint{}
		id := in.Int()
		if id >= 0 {
			k.class = r.byID(uint32(id))
		}
		for range in.Int() {
			k.loaders = append(k.loaders, r.loaders[in.Uint32()])
		}
		r.bind(name, k, k.loaders)
	}
}

// record returns the start of a saved class's record, and a reader of the rest.
func (s *savedClasses) record(id uint32) (*classRecord, snapshot.Reader) {
	in := *s.records.At(int(s.positions[id]))
	head := readRecord[classRecord](&in)
	return head, in
}

// SavedMethods yields the block of each method that came from a snapshot.
func (r *Registry) SavedMethods(yield func(*layout.Method) bool) {
	for id := range r.saved.positions {
		saved, _ := r.saved.record(uint32(id))
		first := r.mem.Class(saved.block).Methods
		for i := range int(saved.methods) {
			if !yield(r.mem.Method(methodBlock(first, i))) {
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
	l.Object = layout.Cell(in.Uint32())
	l.Unnamed.Object = layout.Cell(in.Uint32())
	l.Name = in.String()
	l.parent = l.registry.loaders[in.Uint32()]
	l.platform = in.Bool()
	l.builtin = in.Bool()
	l.classes = map[string]uint32{}
	l.packages = map[string]*modulePackage{}
	l.saved = &savedNames{classes: in.Index(), packs: in.Nested(), packages: in.Index()}
}

// savedName returns the name of a saved class, without reviving it.
func (r *Registry) savedName(id uint32) string {
	_, rest := r.saved.record(id)
	return rest.String()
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
func (l *Loader) revivePackage(name string) *modulePackage {
	r := l.registry
	for position := range l.saved.packages.Candidates(name) {
		in := l.saved.packs.At(int(position))
		candidate := in.String()
		if candidate != name {
			continue
		}
		p := &modulePackage{module: r.saved.module(in.Int())}
		p.toAll = in.Bool()
		p.toUnnamed = in.Bool()
		p.to = r.restoreModules(in)
		l.packages[strings.Clone(name)] = p
		return p
	}
	return nil
}

func (m *Module) restore(r *Registry, in *snapshot.Reader) {
	m.Name = in.String()
	m.Version = in.String()
	m.Location = in.String()
	m.Open = in.Bool()
	m.Loader = r.loaders[in.Uint32()]
	m.Object = layout.Cell(in.Uint32())
	m.readsUnnamed = in.Bool()
	m.reads = r.restoreModules(in)
}

// revive returns the Class of a saved class.
func (r *Registry) revive(id uint32) *Class {
	r.saved.mu.Lock()
	defer r.saved.mu.Unlock()
	return r.reviveLocked(int(id))
}

// reviveLocked takes a class's number, which is -1 for nil.
func (r *Registry) reviveLocked(number int) *Class {
	if number < 0 {
		return nil
	}
	slot := r.slot(uint32(number))
	if c := slot.Load(); c != nil {
		return c
	}
	saved, in := r.saved.record(uint32(number))
	block := r.mem.Class(saved.block)
	c := &Class{
		Name:      in.String(),
		source:    in.String(),
		Access:    saved.access,
		Loader:    r.saved.loaders[block.Loader],
		Module:    r.saved.module(int(saved.module)),
		Offset:    saved.block,
		Block:     block,
		Super:     r.reviveAt(block.Super),
		Element:   r.reviveAt(block.Element),
		Kind:      saved.kind,
		Trusted:   saved.trusted,
		registry:  r,
		fieldsEnd: saved.fieldsEnd,
		depth:     int(saved.depth),
		parent:    r.reviveLocked(int(saved.parent)),
		checked:   saved.checked,
		lookups:   int(saved.lookups),
	}
	c.Interfaces = make([]*Class, in.Int())
	for i := range c.Interfaces {
		c.Interfaces[i] = r.reviveLocked(in.Int())
	}
	c.collectInterfaces()
	for range in.Int() {
		c.addSubclass(in.Uint32())
	}
	if c.IsArray() {
		c.VTable = c.Super.VTable
	} else if !c.IsPrimitive() {
		c.reviveFile(&in)
		c.reviveMembers(&in)
		c.reviveVTable(int(saved.vtableSlots))
	}
	slot.Store(c)
	if c.IsHidden() { // any other class can find its host again, which may be its subclass
		c.nestHost.Store(r.reviveLocked(int(saved.nestHost)))
	}
	return c
}

// reviveAt is reviveLocked for a class block, or zero.
func (r *Registry) reviveAt(block layout.Offset) *Class {
	if block == 0 {
		return nil
	}
	return r.reviveLocked(int(r.mem.Class(block).ID))
}

func (c *Class) reviveFile(in *snapshot.Reader) {
	r := c.registry
	saved := readRecord[savedFile](in)
	var data []byte
	if saved.inImage {
		data = r.image.Bytes()[saved.position:][:saved.size]
	} else {
		data = snapshot.SliceAt[byte](r.saved.bulk, int(saved.position), int(saved.size))
	}
	outline := classfile.Outline{
		Pool:        snapshot.SliceAt[uint32](r.saved.bulk, int(saved.poolPosition), int(saved.poolLength)),
		OutlineHead: saved.head,
		Members:     snapshot.ReadSlice[classfile.MemberOutline](in),
	}
	c.File = outline.Open(data)
}

// reviveMembers takes the names from the snapshot's symbol table, and so touches no page of the class file.
func (c *Class) reviveMembers(in *snapshot.Reader) {
	symbols := c.registry.saved.symbols
	members := snapshot.ReadSlice[savedMember](in)
	c.makeMembers()
	for i := range c.Fields {
		saved := &members[i]
		name, descriptor := saved.names(symbols)
		c.nameField(i, name, descriptor, saved.access, saved.kind).Offset = saved.offset
	}
	for i := range c.Methods {
		saved := &members[len(c.Fields)+i]
		name, descriptor := saved.names(symbols)
		c.nameMethod(i, name, descriptor, saved.access, c.Block.Methods)
	}
}

// reviveVTable reads the vtable in the class block. A slot has one of c's own methods, or else what it inherits.
func (c *Class) reviveVTable(slots int) {
	c.VTable = make([]*Method, slots)
	for i, block := range c.vtableSlots() {
		if own := int((block - c.Block.Methods) >> layout.BlockShift); own < len(c.Methods) {
			c.VTable[i] = &c.Methods[own]
		} else {
			c.VTable[i] = c.Super.VTable[i]
		}
	}
}
