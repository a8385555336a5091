package rt

import (
	"iter"

	"github.com/moka/moka/internal/runtime/gc"
	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/stack"
	"github.com/moka/moka/internal/runtime/thread"
)

// roots shows the collector what the threads and the runtime hold.
type roots struct{ vm *VM }

// A Library that holds references has the methods of gc.Roots that it needs. The world is stopped when they are
// called, which for VisitRoots and UpdateWeak may be several times in a pause.
type (
	rootHolder interface {
		VisitRoots(visit func(*layout.Ref))
	}
	weakHolder interface {
		UpdateWeak(youngOnly bool, survivor func(layout.Ref) layout.Ref)
	}
	pinner interface {
		Pinned() []layout.Ref
	}
)

// librariesWith yields the libraries that have the methods of T.
func librariesWith[T any](vm *VM) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, library := range vm.Libraries {
			if library, ok := library.(T); ok && !yield(library) {
				return
			}
		}
	}
}

func (r roots) VisitRoots(v gc.RootVisitor) {
	threads := r.vm.World.Threads()
	v.ShareThreads(len(threads), func(worker int, visit gc.Visit) func(int) {
		walker := r.vm.Walker.ForWorker(worker)
		return func(i int) { r.visitThread(walker, threads[i], visit) }
	})
	r.vm.World.Waiters.VisitRoots(v.Visit)
	r.visitLibraries(v.Visit)
}

func (r roots) VisitYoungRoots(v gc.RootVisitor) {
	young := r.vm.Heap.FirstYoung()
	r.vm.World.Waiters.VisitYoungRoots(young, v.Visit)
	r.visitLibraries(v.Visit)
	r.vm.World.VisitAwake(func(threads []*thread.Thread, holdsYoung []bool) {
		v.ShareThreads(len(threads), func(worker int, visit gc.Visit) func(int) {
			walker := r.vm.Walker.ForWorker(worker)
			return func(i int) { holdsYoung[i] = r.visitAwake(walker, threads[i], visit) >= young }
		})
	})
}

func (r roots) visitLibraries(visit gc.Visit) {
	for library := range librariesWith[rootHolder](r.vm) {
		library.VisitRoots(visit)
	}
}

// visitAwake takes away a thread's TLAB, visits its roots, and returns the highest of them.
func (r roots) visitAwake(walker *stack.Walker, t *thread.Thread, visit gc.Visit) (highest layout.Ref) {
	watch := func(root *layout.Ref) {
		visit(root)
		highest = max(highest, *root)
	}
	heap.Retire(t.Block)
	r.visitThread(walker, t, watch)
	return highest
}

func (r roots) visitThread(walker *stack.Walker, t *thread.Thread, visit gc.Visit) {
	t.VisitRoots(visit)
	walker.VisitRoots(t, visit)
	r.vm.visitStubArguments(t.Block, visit)
}

func (r roots) UpdateWeak(youngOnly bool, survivor func(layout.Ref) layout.Ref) {
	r.vm.interned.UpdateWeak(youngOnly, survivor)
	r.vm.Walker.Leases.UpdateWeak(survivor)
	for library := range librariesWith[weakHolder](r.vm) {
		library.UpdateWeak(youngOnly, survivor)
	}
}

func (r roots) Pinned() (arrays []layout.Ref) {
	for library := range librariesWith[pinner](r.vm) {
		arrays = append(arrays, library.Pinned()...)
	}
	return arrays
}
