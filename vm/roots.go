//go:build linux

package vm

import (
	"runtime"
	"runtime/metrics"
	"slices"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// Each heap refers to the other through a table whose entries are weak on the side that holds them: roots and peers.
// Neither collector sees a cycle that runs through both heaps.
//
// Nor does either know how much its small garbage holds of the other's heap. So when one heap has grown by about what a
// collection of the other costs, the other is collected.

// roots are the Java objects that Go holds.
type roots struct {
	mu      sync.Mutex
	entries []root
	limit   int    // the length at which to look for dead entries
	cycle   uint64 // Go's count of collections, when that was last done
	// released are those whose cells are to be cleared at the next collection. They are freed as any other.
	released []root

	floor        uint64 // the least that has survived Java's collections, since Go's collector was last run for them
	isCollecting atomic.Bool
}

type root struct {
	holder weak.Pointer[Object]
	cell   layout.Cell
}

// goHeap is the state of Go's collector.
type goHeap struct{ cycles, live, allocated uint64 }

func readGoHeap() goHeap {
	samples := [...]metrics.Sample{
		{Name: "/gc/cycles/total:gc-cycles"}, {Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/allocs:bytes"},
	}
	metrics.Read(samples[:])
	return goHeap{samples[0].Value.Uint64(), samples[1].Value.Uint64(), samples[2].Value.Uint64()}
}

// keep returns an Object for a Java object. Objects do not move.
func (w *worker) keep(object layout.Ref) *Object {
	o := &Object{vm: w.vm, cell: w.VM.Heap.Cells.New(object), class: w.nameOf(w.ClassOf(object))}
	entry := root{weak.Make(o), o.cell}
	r := &w.vm.roots
	r.mu.Lock()
	defer r.mu.Unlock()
	r.entries = append(r.entries, entry)
	if len(r.entries) > r.limit {
		r.prune(w.VM)
	}
	return o
}

func (r *roots) release(o *Object) {
	entry := root{weak.Make(o), o.cell}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.released = append(r.released, entry)
}

// prune frees the cells of the Objects that Go has collected.
func (r *roots) prune(vm *rt.VM) {
	r.entries = slices.DeleteFunc(r.entries, func(entry root) bool {
		dead := entry.holder.Value() == nil
		if dead {
			vm.Heap.Cells.Free(entry.cell)
		}
		return dead
	})
	r.limit = 2*len(r.entries) + 64
	r.released = slices.DeleteFunc(r.released, func(entry root) bool { return entry.holder.Value() == nil })
}

const (
	// leastGrowth is that of a heap which is worth a collection of the other.
	leastGrowth = 8 << 20
	// smallGoHeap is one that can be collected while the Java threads stand still.
	smallGoHeap = 64 << 20
)

// beforeCollection lets go of the Java objects that Go has dropped. The world is stopped.
func (m *VM) beforeCollection(thorough bool) {
	r := &m.roots
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.entries) == 0 {
		return
	}
	for _, entry := range r.released {
		*m.rt.Mem.Cell(entry.cell) = 0
	}
	r.released = r.released[:0]

	usage, heap := m.rt.Heap.Usage(), readGoHeap()
	survived := usage.Old + usage.Survivor
	r.floor = min(r.floor, survived)
	hasGrown := survived-r.floor > max(heap.live, leastGrowth)
	switch {
	case thorough || hasGrown && heap.live < smallGoHeap:
		runtime.GC()
		r.floor = survived
		heap.cycles++
	case hasGrown && !r.isCollecting.Swap(true):
		r.floor = survived
		go func() {
			defer r.isCollecting.Store(false)
			runtime.GC()
		}()
	}
	if heap.cycles != r.cycle {
		r.cycle = heap.cycles
		r.prune(m.rt)
	}
}
