package vm

import (
	"runtime"
	"slices"
	"sync"
	"weak"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// Each heap refers to the other through a table whose entries are weak on the side that holds them.
// Neither collector sees a cycle that runs through both heaps.

// roots are the Java objects that Go holds.
type roots struct {
	mu      sync.Mutex
	entries []root
	limit   int // the length at which to look for dead entries
}

type root struct {
	holder weak.Pointer[Object]
	cell   layout.Cell
}

// keep returns an Object for a Java object. Objects do not move.
func (w *worker) keep(object layout.Ref) *Object {
	o := &Object{vm: w.vm, cell: w.VM.Heap.Cells.New(object), class: nameOf(w.ClassOf(object))}
	r := &w.vm.roots
	r.mu.Lock()
	defer r.mu.Unlock()
	r.entries = append(r.entries, root{weak.Make(o), o.cell})
	if len(r.entries) > r.limit {
		r.prune(w.VM)
	}
	return o
}

func (r *roots) prune(vm *rt.VM) {
	r.entries = slices.DeleteFunc(r.entries, func(entry root) bool {
		dead := entry.holder.Value() == nil
		if dead {
			vm.Heap.Cells.Free(entry.cell)
		}
		return dead
	})
	r.limit = 2*len(r.entries) + 64
}

// beforeCollection lets go of the Java objects that Go has dropped. Small Objects may hold much of the Java
// heap without making Go collect, so a collection that has to be thorough starts with one of Go's.
func (m *VM) beforeCollection(thorough bool) {
	r := &m.roots
	r.mu.Lock()
	defer r.mu.Unlock()
	if thorough && len(r.entries) > 0 {
		runtime.GC()
	}
	r.prune(m.rt)
}

// peers are the Go values that Java objects stand for: the functions behind an interface, or the error behind an
// exception.
type peers struct {
	mu           sync.RWMutex
	byHash       map[int32][]peer
	count, limit int
}

type peer struct {
	reference layout.Cell // a WeakReference to the Java object
	value     any
}

func (p peer) object(w *worker) layout.Ref {
	return *w.Mem.Field(*w.Mem.Cell(p.reference), w.VM.GC.References.Referent).Ref()
}

// setPeer keeps value for as long as Java keeps object. Objects may move.
func (w *worker) setPeer(object layout.Ref, value any) {
	hash := w.IdentityHash(object)
	reference := w.New(binding.NewWeakReference, layout.RefValue(object))
	if reference == 0 {
		return
	}
	p := &w.vm.peers
	p.mu.Lock()
	defer p.mu.Unlock()
	p.count++
	if p.count > p.limit {
		p.prune(w)
	}
	p.byHash[hash] = append(p.byHash[hash], peer{w.VM.Heap.Cells.New(reference), value})
}

func (p *peers) prune(w *worker) {
	live := map[int32][]peer{}
	for hash, list := range p.byHash {
		for _, entry := range list {
			if entry.object(w) != 0 {
				live[hash] = append(live[hash], entry)
			} else {
				w.VM.Heap.Cells.Free(entry.reference)
				p.count--
			}
		}
	}
	p.byHash, p.limit = live, 2*p.count+64
}

// peerOf returns the Go value of a Java object, or nil.
func (w *worker) peerOf(object layout.Ref) any {
	p, hash := &w.vm.peers, w.IdentityHash(object)
	p.mu.RLock()
	defer p.mu.RUnlock()
	for _, entry := range p.byHash[hash] {
		if entry.object(w) == object {
			return entry.value
		}
	}
	return nil
}
