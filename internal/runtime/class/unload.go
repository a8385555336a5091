package class

import (
	"maps"
	"slices"

	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
)

// Unloading is the collector's decision. Each lifetime gives it a heap.CellGroup, and a marking that does not reach the
// lifetime's anchor clears those cells. In the same pause the compilers drop the code that names a dead class, and
// Unload takes the class out of every table and frees its metadata for reuse.

// CellGroups appends the cells of each lifetime, which are roots only while its anchor is reachable.
// The world is stopped.
func (r *Registry) CellGroups(groups []heap.CellGroup) []heap.CellGroup {
	for _, life := range r.lifetimes {
		groups = append(groups, heap.CellGroup{Needs: life.anchor, Cells: life.cells})
	}
	return groups
}

// IsDead reports whether a collection has found c unreachable. The caller is in the Java state, or the world is
// stopped.
func (c *Class) IsDead() bool { return c.life != nil && c.life.isOver(c.registry.mem) }

func (life *lifetime) isOver(mem layout.Memory) bool {
	return life.anchor == nil || *mem.Cell(life.anchor[0]) == 0
}

// AnyDead reports whether Unload has work to do.
func (r *Registry) AnyDead() bool {
	return slices.ContainsFunc(r.lifetimes, func(life *lifetime) bool { return life.isOver(r.mem) })
}

// LiveClassAt returns the class whose block is at o, or nil if it has been unloaded. Since blocks
// are reused, it may be another class than the one that was there. The caller is in the Java state.
func (r *Registry) LiveClassAt(o layout.Offset) *Class {
	if id := r.mem.Class(o).ID; id < r.count.Load() {
		if c := r.byID(id); c != nil && c.Offset == o {
			return c
		}
	}
	return nil
}

// UnloadableSize returns the bytes of metadata and class files that belong to unloadable classes.
func (r *Registry) UnloadableSize() uint64 { return uint64(r.unloadable.Load()) }

// Unloaded returns the number of classes and array classes unloaded so far.
func (r *Registry) Unloaded() int { return int(r.unloaded.Load()) }

// Unload removes the dead classes and frees what they own. The world is stopped, and no code that names them is left.
func (r *Registry) Unload() {
	r.mu.Lock()
	defer r.mu.Unlock()
	var ended []*lifetime
	r.lifetimes = slices.DeleteFunc(r.lifetimes, func(life *lifetime) bool {
		if life.isOver(r.mem) {
			ended = append(ended, life)
		}
		return life.isOver(r.mem)
	})
	r.reportUnloading(ended)
	r.pruneSubclasses(ended)
	r.pruneConstraints()
	r.pruneModules()
	for c := range r.staleLookups {
		c.forgetLookups()
	}
	clear(r.staleLookups)
	for _, life := range ended {
		r.free(life)
	}
}

func (r *Registry) reportUnloading(ended []*lifetime) {
	if !r.events.Wants(event.KindClassUnload) {
		return
	}
	for _, life := range ended {
		for _, c := range life.classes {
			r.events.Emit(event.ClassUnload{Name: c.LogName()})
		}
	}
}

func (l *Loader) isDead() bool { return l.life != nil && l.life.isOver(l.registry.mem) }

func (r *Registry) pruneSubclasses(ended []*lifetime) {
	supers := map[*Class]bool{}
	for _, life := range ended {
		for _, c := range life.classes {
			supers[c.Super] = true
			for _, i := range c.Interfaces {
				supers[i] = true
			}
		}
	}
	for super := range supers {
		var kept *subclass
		for s := super.subclasses.Load(); s != nil; s = s.next {
			if sub := r.slot(s.id).Load(); sub == nil || !sub.IsDead() { // nil is one that is still only in the snapshot
				kept = &subclass{s.id, kept}
			}
		}
		super.subclasses.Store(kept)
	}
}

func (r *Registry) pruneConstraints() {
	for k := range r.allConstraints() {
		if k.class != nil && k.class.IsDead() {
			k.class = nil
		}
		k.loaders = slices.DeleteFunc(k.loaders, (*Loader).isDead)
	}
	maps.DeleteFunc(r.constraints, func(key loaderName, k *constraint) bool {
		return key.loader.isDead() || len(k.loaders) < 2
	})
}

func (r *Registry) pruneModules() {
	dead := func(m *Module) bool { return m.Loader.isDead() }
	r.modules = slices.DeleteFunc(r.modules, dead)
	for i, m := range r.modules {
		*r.Injected(*r.mem.Cell(m.Object)) = layout.Offset(i + 1)
		m.reads = slices.DeleteFunc(m.reads, dead)
	}
	for _, l := range r.loaders {
		if l != nil {
			for _, p := range l.packages {
				p.to = slices.DeleteFunc(p.to, dead)
			}
		}
	}
}

func (r *Registry) free(life *lifetime) {
	for _, c := range life.classes {
		r.slot(c.Block.ID).Store(nil)
		r.freeIDs = append(r.freeIDs, c.Block.ID)
		// A stack trace that is being printed may still name c, so c stays readable.
		c.Block = &layout.Class{Flags: c.Block.Flags, Mirror: r.Object.Block.Mirror}
	}
	if l := life.loader; l != nil {
		r.loaders[l.ID] = nil
		r.freeLoaderIDs = append(r.freeLoaderIDs, l.ID)
	}
	for _, cell := range life.cells {
		r.heap.Cells.Free(cell)
	}
	r.heap.Meta.Give(life.pieces, life.statics)
	r.unloadable.Add(-int64(life.size))
	r.unloaded.Add(int64(len(life.classes)))
	life.anchor, life.classes, life.loader = nil, nil, nil
}

// reuse takes a number from a list of free ones, or else returns fresh.
func reuse(free *[]uint32, fresh uint32) uint32 {
	n := len(*free) - 1
	if n < 0 {
		return fresh
	}
	id := (*free)[n]
	*free = (*free)[:n]
	return id
}
