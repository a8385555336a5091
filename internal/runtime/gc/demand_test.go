package gc

import (
	"testing"

	"github.com/moka/moka/internal/runtime/layout"
)

// demandCycle does what a thread does for System.gc.
func (w *world) demandCycle() {
	w.collect(Concurrent)
	for marking := w.gc.Demanded(); !w.gc.AwaitMarking(marking); {
		w.collect(Young)
	}
}

// A full collection would slide the live object over the dead one. A cycle that is under way has marked the dead one.
func TestDemandedCycleFindsWhatHasJustDied(t *testing.T) {
	for name, before := range map[string]func(w *world){
		"at rest":        func(*world) {},
		"during a cycle": (*world).startCycle,
		"after a cycle":  (*world).demandCycle,
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, 2)
			w.roots[0], w.roots[1] = w.allocate(w.small, 1), w.allocate(w.small, 2)
			w.collect(Full)
			before(w)
			stays := w.roots[1]
			w.weak, w.roots[0] = []layout.Ref{w.roots[0], stays}, 0
			w.demandCycle()
			if w.weak[0] != 0 || w.weak[1] != stays {
				t.Errorf("the weak roots are %#x, want null and %#x", w.weak, stays)
			}
		})
	}
}

func TestFullCollectionMeetsADemand(t *testing.T) {
	w := newWorld(t, 1)
	w.roots[0] = w.allocate(w.small, 1)
	w.collect(Concurrent)
	w.collect(Full)
	if !w.gc.AwaitMarking(w.gc.Demanded()) {
		t.Error("the demand still waits")
	}
}
