package gc

import (
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/moka/moka/internal/runtime/layout"
)

// newCrowdedWorld has 32 workers and 8 concurrent markers. Each has a thread, which the kernel may stop anywhere.
func newCrowdedWorld(t *testing.T, roots int, maxHeap string) *world {
	usual := runtime.GOMAXPROCS(32)
	t.Cleanup(func() { runtime.GOMAXPROCS(usual) })
	return newWorldWith(t, roots, "-Xmx"+maxHeap, "-XX:ParallelGCThreads=32")
}

// Work that is offered once all the helpers have parked must wake one, and the end must wake the rest.
func TestParkedHelpersWake(t *testing.T) {
	const helpers = 31
	g := gang{besideProgram: true}
	var done atomic.Int32
	var running sync.WaitGroup
	running.Add(helpers)
	for range helpers {
		g.recruit(func() {
			defer running.Done()
			for work := []layout.Ref(nil); g.take(&work); work = nil {
				done.Add(int32(len(work)))
			}
		})
	}
	for offered := range int32(20) {
		for g.idle.Load() < helpers {
			runtime.Gosched()
		}
		g.share(&[]layout.Ref{1, 2})
		for done.Load() == offered {
			runtime.Gosched()
		}
	}
	if g.take(new([]layout.Ref)) {
		t.Error("there is work left")
	}
	running.Wait()
}

// The roots and a long array share their objects, and the program moves those about while the markers run.
func TestManyWorkersKeepAChangingGraph(t *testing.T) {
	const width = 2 * sharedArray
	random := rand.New(rand.NewPCG(7, 8))
	w := newCrowdedWorld(t, 2000, "128m")
	model := make([]*node, len(w.roots))
	w.roots[0], model[0] = w.allocate(w.array, width), &node{width, make([]*node, width)}
	set := func(i int, r layout.Ref, n *node) {
		w.mem.StoreRef(w.mem.Element(w.roots[0], layout.Reference, i), r)
		model[0].fields[i] = n
	}
	get := func(i int) (layout.Ref, *node) { return w.mem.Refs(w.roots[0])[i], model[0].fields[i] }
	change := func(serial int) {
		r, n := w.allocate(w.small, serial), &node{serial, make([]*node, 3)}
		*w.field(r).Ref(), n.fields[0] = get(random.IntN(width))
		set(random.IntN(width), r, n)

		root, i := 1+random.IntN(len(model)-1), random.IntN(width)
		r, n = get(i)
		set(i, w.roots[root], model[root])
		w.roots[root], model[root] = r, n
	}
	for serial := range width {
		change(serial)
	}
	for w.gc.Full.Count < 2 {
		w.collect(Young)
		for serial := range width / 32 {
			change(serial)
		}
		if w.gc.Young.Count%8 > 1 { // the first pauses of a cycle interrupt the markers
			w.gc.background.workers.Wait()
		}
	}
	w.collect(Full)
	seen := map[*node]layout.Ref{}
	for i, n := range model {
		w.compare(w.roots[i], n, seen)
	}
}

// An instance lies across each boundary between sections, with a young object at either end. The arrays between them
// are never touched, and so take no memory.
func TestManyWorkersShareTheCardTable(t *testing.T) {
	const boundaries = parallelSections + 1
	w := newCrowdedWorld(t, 2*boundaries, "2g")
	w.gc.cyclesALot = false
	instances, paddings := w.roots[:boundaries], w.roots[boundaries:]
	size := uint64(w.mem.Class(w.large).Size)
	for i := range instances {
		gap := w.mem.Object(sectionStart(i+1).start()) - cardSize - w.heap.Old.Top
		paddings[i] = w.allocate(w.bytes, int(gap)-elements)
		instances[i] = w.heap.AllocateOld(size)
		*w.mem.Field(instances[i], layout.ClassOffset).Offset() = w.large
		for k, slot := range w.slots(instances[i]) {
			w.mem.StoreRef(slot, w.allocate(w.small, 2*i+k))
		}
	}
	check := func() {
		t.Helper()
		for i, r := range instances {
			for k, slot := range w.slots(r) {
				if got := int(*w.mem.Field(*slot.Ref(), serialOffset).Int32()); got != 2*i+k {
					t.Fatalf("found object %d, want %d", got, 2*i+k)
				}
			}
		}
	}

	w.gc.scavenge(false)
	sources := 0
	for _, b := range w.gc.remembered.batches {
		sources += len(b.sources)
	}
	if sources != boundaries {
		t.Errorf("%d instances made %d sources", boundaries, sources)
	}
	check()
	paddings[boundaries-1] = 0
	w.collect(Full)
	check()
}
