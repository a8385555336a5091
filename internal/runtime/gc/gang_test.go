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
	g := gang{crowded: true}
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

// Every reference is discovered twice, far apart in the list, and one referent in three is alive.
func TestManyWorkersMakeEachReferencePendingOnce(t *testing.T) {
	const count = 30_000
	for _, shape := range []layout.Shape{layout.WeakInstance, layout.FinalInstance} {
		w := newCrowdedWorld(t, 2*count, "32m")
		class := w.class(layout.Class{Size: 24, Shape: shape, RefMap: 0b1100})
		references, referents := w.roots[:count], w.roots[count:]
		for i := range count {
			references[i], referents[i] = w.allocate(class, i), w.allocate(w.small, i)
			w.mem.StoreRef(w.field(references[i]), referents[i])
		}
		w.collect(Full)
		for i := range referents {
			if i%3 != 0 {
				referents[i] = 0
			}
		}
		w.startCycle()
		for _, r := range references {
			w.mem.MarkCard(w.mem.Object(r))
		}
		w.endCycle()

		pending := make([]bool, count)
		for r := *w.mem.Cell(w.gc.Pending); r != 0; r = *w.mem.Field(r, w.gc.References.Discovered).Ref() {
			i := *w.mem.Field(r, serialOffset).Int32()
			if pending[i] {
				t.Fatalf("reference %d is pending twice", i)
			}
			pending[i] = true
		}
		for i, r := range references {
			dead, cleared := referents[i] == 0, *w.field(r).Ref() == 0
			if pending[i] != dead || cleared != (dead && shape == layout.WeakInstance) {
				t.Fatalf("reference %d: dead = %v, pending = %v, cleared = %v", i, dead, pending[i], cleared)
			}
		}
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
	w.collect(Full) // which plans by sections too
	check()
}

// Live and dead arrays take turns. Some are longer than a stride, and the marks are given back on the way.
func TestManyWorkersSweepEveryDeadRun(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	w := newCrowdedWorld(t, 2001, "1g")
	var live, dead uint64
	for i := range w.roots {
		length := 20 + random.IntN(1<<random.IntN(18))
		if i%1000 == 999 {
			length = 2 * sectionCards * cardSize
		}
		size := w.mem.Class(w.bytes).ArraySize(length)
		r := w.heap.AllocateOld(size)
		*w.mem.Field(r, layout.ClassOffset).Offset() = w.bytes
		*w.mem.Field(r, layout.LengthOffset).Int32() = int32(length)
		if i%2 == 0 {
			w.roots[i] = r
			live += size
		} else {
			dead += size
		}
	}
	w.gc.sizes.goal, w.heap.OldLimit = w.heap.OldReach, w.heap.OldReach
	w.gc.sizes.compacts, w.gc.sizes.trigger = false, w.heap.OldReach
	w.startCycle()
	w.endCycle()
	var holes uint64
	for r := range w.gc.walk(w.heap.Old) {
		if w.heap.IsFiller(r) {
			holes += w.mem.SizeOf(r)
		}
	}
	if holes != dead || w.heap.Occupied != live {
		t.Errorf("%d bytes are holes and %d occupied, want %d and %d", holes, w.heap.Occupied, dead, live)
	}
	w.gc.check()
}
