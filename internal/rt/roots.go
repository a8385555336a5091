package rt

import "github.com/moka/moka/internal/layout"

// roots shows the collector what the threads and the runtime hold.
type roots struct{ vm *VM }

func (r roots) VisitRoots(visit func(*layout.Ref)) {
	for _, t := range r.vm.World.Threads() {
		t.VisitRoots(visit)
		r.vm.Walker.VisitRoots(t, visit)
	}
}

func (r roots) UpdateWeak(youngOnly bool, survivor func(layout.Ref) layout.Ref) {
	r.vm.interned.update(r.vm, youngOnly, survivor)
}
