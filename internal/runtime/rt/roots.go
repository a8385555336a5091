package rt

import (
	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/thread"
)

// roots shows the collector what the threads and the runtime hold.
type roots struct{ vm *VM }

func (r roots) VisitRoots(visit func(*layout.Ref)) {
	for _, t := range r.vm.World.Threads() {
		t.VisitRoots(visit)
		r.vm.Walker.VisitRoots(t, visit)
	}
	r.vm.World.Waiters.VisitRoots(visit)
}

func (r roots) VisitYoungRoots(visit func(*layout.Ref)) {
	young, holdsYoung := r.vm.Heap.FirstYoung(), false
	watch := func(root *layout.Ref) {
		visit(root)
		holdsYoung = holdsYoung || *root >= young
	}
	r.vm.World.Waiters.VisitYoungRoots(young, visit)
	r.vm.World.VisitAwake(func(t *thread.Thread) bool {
		heap.Retire(t.Block)
		holdsYoung = false
		t.VisitRoots(watch)
		r.vm.Walker.VisitRoots(t, watch)
		return holdsYoung
	})
}

func (r roots) UpdateWeak(youngOnly bool, survivor func(layout.Ref) layout.Ref) {
	r.vm.interned.UpdateWeak(youngOnly, survivor)
	r.vm.Walker.Leases.UpdateWeak(survivor)
}
