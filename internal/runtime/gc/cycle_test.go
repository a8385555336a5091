package gc

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
)

// startCycle collects until the background has marked all that it can, so that the next collection is a remark.
func (w *world) startCycle() {
	w.collect(Young)
	for w.gc.cycle == nil {
		w.collect(Young)
	}
	w.gc.background.workers.Wait()
}

func (w *world) endCycle() {
	for ended := w.gc.Full.Count; w.gc.Full.Count == ended; w.gc.background.workers.Wait() {
		w.collect(Young)
	}
}

func (w *world) field(r layout.Ref) layout.Addr { return w.mem.Field(r, firstField) }

// copyWith stands for a copy into all of an array, which brings it one reference.
func (w *world) copyWith(array layout.Ref, i int, r layout.Ref) {
	w.mem.Refs(array)[i] = r
	w.gc.NoteCopy(w.mem.Refs(array))
}

// The object is reachable only weakly while the background marks. Then the program puts it somewhere.
func TestCycleFindsWhatTheProgramHides(t *testing.T) {
	for name, hide := range map[string]func(w *world, r layout.Ref){
		"nowhere":            nil,
		"in a root":          func(w *world, r layout.Ref) { w.roots[3] = r },
		"in a cell":          func(w *world, r layout.Ref) { w.heap.Cells.New(r) },
		"in a marked object": func(w *world, r layout.Ref) { w.mem.StoreRef(w.field(w.roots[1]), r) },
		"far into a marked object": func(w *world, r layout.Ref) {
			*w.mem.Field(w.roots[1], 1000).Ref() = r
			w.mem.MarkCard(w.mem.Object(w.roots[1]))
		},
		"in a long array": func(w *world, r layout.Ref) {
			w.mem.StoreRef(w.mem.Element(w.roots[2], layout.Reference, 4000), r)
		},
		"at the start of a long copy": func(w *world, r layout.Ref) { w.copyWith(w.roots[2], 0, r) },
		"at the end of a long copy":   func(w *world, r layout.Ref) { w.copyWith(w.roots[2], 2*longCopy-1, r) },
		"in a young object": func(w *world, r layout.Ref) {
			source := w.allocate(w.small, 1)
			*w.field(source).Ref() = r
			w.mem.StoreRef(w.field(w.roots[1]), source)
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, 4)
			w.roots[0] = w.allocate(w.class(layout.Class{Size: 24, Shape: layout.WeakInstance, RefMap: 0b1100}), 1)
			w.roots[1], w.roots[2] = w.allocate(w.large, 2), w.allocate(w.array, 2*longCopy)
			w.roots[3] = w.allocate(w.small, 7)
			*w.field(w.roots[0]).Ref() = w.roots[3]
			w.collect(Full)
			w.weak, w.roots[3] = []layout.Ref{w.roots[3]}, 0
			w.startCycle()
			w.mem.MarkCard(w.mem.Object(w.roots[0]))
			if hide != nil { // so that the reference is found twice
				hide(w, w.weak[0])
			}
			w.endCycle()
			referent, pending := *w.field(w.roots[0]).Ref(), *w.mem.Cell(w.gc.Pending)
			got := fmt.Sprintf("referent %#x, weak root %#x, pending %#x", referent, w.weak[0], pending)
			pendingOnce := pending == w.roots[0] && *w.mem.Field(pending, w.gc.References.Discovered).Ref() == 0
			if hide == nil && (referent != 0 || w.weak[0] != 0 || !pendingOnce) {
				t.Errorf("%s: want the reference cleared, and pending once", got)
			}
			alive := referent != 0 && referent == w.weak[0] && *w.mem.Field(referent, serialOffset).Int32() == 7
			if hide != nil && (!alive || pending != 0) {
				t.Errorf("%s: want the object alive", got)
			}
		})
	}
}

type groups []heap.CellGroup

func (g groups) CellGroups() []heap.CellGroup { return slices.Clone(g) }
func (groups) VisitRunning(RootVisitor)       {}
func (groups) Unload()                        {}

// Each group holds the anchor of the one before it, and the root is in the middle.
// Trying every group for each link would take minutes.
func TestChainOfGroups(t *testing.T) {
	const length, root = 400_000, 300_000
	w := newWorld(t, 1)
	loader := w.class(layout.Class{Size: 16, Flags: layout.ClassAnchor})
	var chain groups
	var previous layout.Ref
	for i := range length {
		object := w.allocate(loader, i)
		anchor := w.heap.Cells.New(object)
		cells := []layout.Cell{anchor, w.heap.Cells.New(previous)}
		chain = append(chain, heap.CellGroup{Needs: cells[:1], Cells: cells})
		previous = object
	}
	w.roots[0], w.gc.Unloader = *w.mem.Cell(chain[root].Needs[0]), chain
	w.collect(Full)
	for i, g := range chain {
		if alive := *w.mem.Cell(g.Needs[0]) != 0; alive != (i <= root) {
			t.Fatalf("group %d is alive: %v", i, alive)
		}
	}
}

func TestCycleKeepsTheYoungMirrorOfAnOldObject(t *testing.T) {
	w := newWorld(t, 1)
	w.roots[0] = w.allocate(w.small, 1)
	w.startCycle()
	mirror := w.class(layout.Class{Size: 16, Flags: layout.ClassAnchor})
	used, unused := w.heap.Cells.New(w.allocate(mirror, 2)), w.heap.Cells.New(w.allocate(mirror, 3))
	w.gc.Unloader = groups{
		{Needs: []layout.Cell{used}, Cells: []layout.Cell{used}},
		{Needs: []layout.Cell{unused}, Cells: []layout.Cell{unused}},
	}
	instance := w.heap.AllocateOld(16)
	unloadable := w.class(layout.Class{Size: 16, Flags: layout.ClassUnloadable, Mirror: used})
	*w.mem.Field(instance, layout.ClassOffset).Offset() = unloadable
	w.mem.StoreRef(w.field(w.roots[0]), instance)
	w.gc.cycle.mark(instance) // as the background would, had it come to the root only now
	w.gc.cycle.scanSome()
	w.endCycle()
	if *w.mem.Cell(used) == 0 || *w.mem.Cell(unused) != 0 {
		t.Errorf("the mirror with an instance is %#x, and the one without is %#x",
			*w.mem.Cell(used), *w.mem.Cell(unused))
	}
}

// Objects of all sizes replace each other and change places while the background marks and sweeps.
// Ten times what is live passes through the old space, and no full collection is needed.
func TestHolesAreUsedAgain(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	w := newWorld(t, 1)
	w.gc.helpers = 2
	const width = 8_000
	w.roots[0] = w.allocate(w.array, width)
	table := &node{width, make([]*node, width)}
	set := func(i int, r layout.Ref, n *node) {
		w.mem.StoreRef(w.mem.Element(w.roots[0], layout.Reference, i), r)
		table.fields[i] = n
	}
	for range 80 {
		for serial := range width / 8 {
			class := w.small
			if serial%4 == 0 {
				class, serial = w.array, 1+random.IntN(1<<random.IntN(10))
			}
			r := w.allocate(class, serial)
			set(random.IntN(width), r, &node{serial, make([]*node, len(w.slots(r)))})
			i, j := random.IntN(width), random.IntN(width)
			moved, model := w.mem.Refs(w.roots[0])[i], table.fields[i]
			set(i, w.mem.Refs(w.roots[0])[j], table.fields[j])
			set(j, moved, model)
		}
		w.gc.sizes.tenuringThreshold = 0
		w.collect(Young)
		if w.gc.Young.Count%8 > 2 { // a busy machine may not have run the background
			w.gc.background.workers.Wait()
		}
	}
	w.compare(w.roots[0], table, map[*node]layout.Ref{})
	if live := w.gc.sizes.live; w.gc.Full.Count < 5 || w.heap.Old.Used() > 4*live {
		t.Errorf("after %d cycles the old space has %d bytes, for %d that are live",
			w.gc.Full.Count, w.heap.Old.Used(), live)
	}
}

func TestLargeObjectGoesToAHole(t *testing.T) {
	w := newWorld(t, 2)
	w.roots[0], w.roots[1] = w.allocate(w.array, 1<<20), w.allocate(w.array, 1<<20)
	for i := range 1 << 20 {
		w.mem.Refs(w.roots[0])[i] = w.roots[1]
	}
	stays := w.roots[1]
	w.roots[0] = 0
	w.startCycle()
	w.endCycle()
	again := w.allocate(w.array, 1<<20-1000)
	if w.roots[1] != stays || again > stays || slices.Max(w.mem.Refs(again)) != 0 {
		t.Errorf("the live array went from %#x to %#x, and the new one is at %#x or is not zero",
			stays, w.roots[1], again)
	}
	w.collect(Young)
}

// The old space gets holes of one size, between live objects. Objects of that size fill them,
// though one narrower hole comes first in their bin.
func TestPromotionFillsHolesExactly(t *testing.T) {
	const count, length = 2000, 121
	w := newWorld(t, 2*count)
	for i := range w.roots {
		w.roots[i] = w.allocate(w.array, length-2*min(i%100/98, 1))
	}
	w.gc.helpers = 0
	w.collect(Full)
	for i := 0; i < len(w.roots); i += 2 {
		w.roots[i] = 0
	}
	w.startCycle()
	w.endCycle()
	before := w.heap.Old.Used()
	for i := 0; i < count; i += 2 {
		w.roots[i] = w.allocate(w.array, length)
	}
	w.gc.sizes.tenuringThreshold = 0
	w.collect(Young)
	if w.heap.Survivors[0].Used() > 0 || w.heap.Old.Used() > before+64<<10 {
		t.Errorf("the old space has grown from %d bytes to %d, and %d were not promoted",
			before, w.heap.Old.Used(), w.heap.Survivors[0].Used())
	}
}

func TestUnloadingStartsACycleInALargeHeap(t *testing.T) {
	w := newWorld(t, 1)
	w.gc.cyclesALot, w.gc.sizes.compacts = false, false
	w.roots[0] = w.allocate(w.small, 1)
	doomed := w.heap.Cells.New(w.allocate(w.small, 2))
	w.gc.Unloader = groups{{Needs: []layout.Cell{doomed}, Cells: []layout.Cell{doomed}}}
	for range 3 {
		if *w.mem.Cell(doomed) != 0 {
			w.collect(Unloading)
			w.gc.background.workers.Wait()
		}
	}
	if *w.mem.Cell(doomed) != 0 || w.heap.Occupied == w.heap.Old.Used() {
		t.Errorf("the cell holds %#x, and %d bytes of the old space's %d are live: want null, and a hole",
			*w.mem.Cell(doomed), w.heap.Occupied, w.heap.Old.Used())
	}
}
