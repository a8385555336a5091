package gc

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
)

// Every instance of the tests' classes has a serial number here, and references after it.
const (
	serialOffset = 8
	firstField   = 12
)

// world is a heap with a few made-up classes, and a model in Go of what it should hold.
type world struct {
	t     testing.TB
	heap  *heap.Heap
	mem   layout.Memory
	gc    *Collector
	block layout.Thread
	roots []layout.Ref
	weak  []layout.Ref
	pins  []layout.Ref

	small, large, array, bytes layout.Offset
}

// VisitRoots treats each root as a thread.
func (w *world) VisitRoots(v RootVisitor) {
	v.ShareThreads(len(w.roots), func(_ int, visit Visit) func(int) {
		return func(i int) { visit(&w.roots[i]) }
	})
}

func (w *world) VisitYoungRoots(v RootVisitor) {
	heap.Retire(&w.block)
	w.VisitRoots(v)
}

func (w *world) UpdateWeak(_ bool, survivor func(layout.Ref) layout.Ref) {
	for i, r := range w.weak {
		w.weak[i] = survivor(r)
	}
}

func (w *world) Pinned() []layout.Ref { return w.pins }

func newWorld(t *testing.T, roots int) *world { return newWorldWith(t, roots, "-Xmx32m") }

func newWorldWith(t testing.TB, roots int, args ...string) *world {
	options, err := flags.Parse(args)
	if err != nil {
		t.Fatal(err)
	}
	h, err := heap.New(options.MaxHeap)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { h.Close() })
	options.ScavengeALot = true // checks the heap after each collection
	w := &world{t: t, heap: h, mem: h.Mem, roots: make([]layout.Ref, roots)}
	w.gc = New(h, w, options, nil)
	t.Cleanup(w.gc.Close)
	w.gc.References = ReferenceFields{Referent: 12, Next: 16, Discovered: 20}
	more := h.Meta.Alloc(8)
	*w.mem.At(more).Uint32() = 1000
	w.small = w.class(layout.Class{Size: 24, RefMap: 0b1110})
	w.large = w.class(layout.Class{Size: 1008, RefMap: 0b10, MoreRefs: more})
	w.array = w.class(layout.Class{Size: elements, Shape: layout.ReferenceArray, ElemShift: 2})
	w.bytes = w.class(layout.Class{Size: elements, Shape: layout.PrimitiveArray})
	return w
}

func (w *world) class(c layout.Class) layout.Offset {
	at := w.heap.Meta.Alloc(int(layout.VTableOffset))
	*w.mem.Class(at) = c
	return at
}

func (w *world) collect(depth Depth) { w.gc.Collect(depth, "test", 0) }

// allocate makes an instance with a serial number, or an array of that length.
func (w *world) allocate(class layout.Offset, serial int) layout.Ref {
	size := uint64(w.mem.Class(class).Size)
	if w.mem.Class(class).Shape.IsArray() {
		size = w.mem.Class(class).ArraySize(serial)
	}
	r := w.heap.Allocate(&w.block, size)
	if r == 0 {
		r = w.heap.Overflow(size)
	}
	*w.mem.Field(r, layout.ClassOffset).Offset() = class
	*w.mem.Field(r, serialOffset).Int32() = int32(serial)
	return r
}

func (w *world) slots(r layout.Ref) (slots []layout.Addr) {
	eachSlot(w.mem, w.mem.Object(r), func(slot layout.Addr) { slots = append(slots, slot) })
	return slots
}

type node struct {
	serial int
	fields []*node
}

func (w *world) compare(r layout.Ref, n *node, seen map[*node]layout.Ref) {
	if (r == 0) != (n == nil) {
		w.t.Fatalf("the heap has %#x where the model has %v", r, n)
	}
	if before, ok := seen[n]; n == nil || ok {
		if ok && before != r {
			w.t.Fatalf("object %d is at both %#x and %#x", n.serial, before, r)
		}
		return
	}
	seen[n] = r
	if got := int(*w.mem.Field(r, serialOffset).Int32()); got != n.serial {
		w.t.Fatalf("found object %d, want %d", got, n.serial)
	}
	for i, slot := range w.slots(r) {
		w.compare(*slot.Ref(), n.fields[i], seen)
	}
}

func TestRandomGraphSurvives(t *testing.T) {
	for seed := range uint64(2) {
		random := rand.New(rand.NewPCG(seed, 1))
		w := newWorld(t, 200)
		model := make([]*node, len(w.roots))
		for step := range 30_000 {
			i, j := random.IntN(len(model)), random.IntN(len(model))
			switch choice := random.IntN(1000); {
			case choice < 300:
				class, serial := w.small, step
				if choice < 10 {
					class = w.large
				} else if choice < 20 {
					class, serial = w.array, 1+random.IntN(700)
				}
				w.roots[i] = w.allocate(class, serial)
				model[i] = &node{serial, make([]*node, len(w.slots(w.roots[i])))}
			case choice < 995 && model[i] != nil:
				k := random.IntN(len(model[i].fields))
				slot := w.slots(w.roots[i])[k]
				model[i].fields[k], *slot.Ref() = model[j], w.roots[j]
				if w.mem.ClassOf(w.roots[i]) != w.array && choice%2 == 0 {
					slot = w.mem.Object(w.roots[i]) // either card will do for an instance
				}
				w.mem.MarkCard(slot)
			case choice >= 995:
				if choice == 999 && random.IntN(3) == 0 {
					w.collect(Full)
				}
				w.collect(Young)
				seen := map[*node]layout.Ref{}
				for i, n := range model {
					w.compare(w.roots[i], n, seen)
				}
			}
		}
	}
}

func TestReferences(t *testing.T) {
	for _, c := range []struct {
		name             string
		shape            layout.Shape
		depth            Depth
		strong           bool
		cleared, pending bool
	}{
		{"weak, young", layout.WeakInstance, Young, false, true, true},
		{"weak, full", layout.WeakInstance, Full, false, true, true},
		{"weak to a live object", layout.WeakInstance, Full, true, false, false},
		{"phantom", layout.PhantomInstance, Young, false, true, true},
		{"soft with room", layout.SoftInstance, Full, false, false, false},
		{"soft at the last ditch", layout.SoftInstance, LastDitch, false, true, true},
		{"final", layout.FinalInstance, Full, false, false, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld(t, 2)
			referent := w.allocate(w.small, 7)
			w.roots[0] = w.allocate(w.class(layout.Class{Size: 24, Shape: c.shape, RefMap: 0b1100}), 1)
			w.mem.StoreRef(w.mem.Field(w.roots[0], firstField), referent)
			w.weak = []layout.Ref{referent}
			if c.strong {
				w.roots[1] = referent
			}
			w.collect(c.depth)
			referent = *w.mem.Field(w.roots[0], firstField).Ref()
			if cleared := referent == 0; cleared != c.cleared || w.weak[0] != referent {
				t.Fatalf("the referent is %#x and the weak root %#x; want cleared = %v", referent, w.weak[0], c.cleared)
			}
			if referent != 0 && *w.mem.Field(referent, serialOffset).Int32() != 7 {
				t.Error("the referent is another object")
			}
			if pending := *w.mem.Cell(w.gc.Pending) == w.roots[0]; pending != c.pending {
				t.Errorf("pending = %v, want %v", pending, c.pending)
			}
		})
	}
}

func TestReportsWhatDoesNotFit(t *testing.T) {
	w := newWorld(t, 1)
	w.roots[0] = w.allocate(w.array, 5<<20)
	if w.gc.Collect(Full, "test", 16<<20) {
		t.Error("16 MB fit beside 20 MB in a heap of 32 MB")
	}
	w.roots[0] = 0
	if !w.gc.Collect(Full, "test", 16<<20) || w.heap.Allocate(&layout.Thread{}, 16<<20) == 0 {
		t.Error("16 MB do not fit in an empty heap of 32 MB")
	}
}

// The graph is wide and shared, so that helpers join in and race for the same objects.
func TestHelpersShareLargeWork(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	w := newWorld(t, 1)
	w.gc.helpers = 3
	const width = 60_000
	w.roots[0] = w.allocate(w.array, width)
	table := &node{width, make([]*node, width)}
	for iteration := range 6 {
		for serial := range width / 2 {
			class := w.small
			if serial%1000 == 0 {
				class = w.large
			}
			r, i := w.allocate(class, serial), random.IntN(width)
			n := &node{serial, make([]*node, len(w.slots(r)))}
			for k, slot := range w.slots(r) {
				j := random.IntN(width)
				w.mem.StoreRef(slot, w.mem.Refs(w.roots[0])[j])
				n.fields[k] = table.fields[j]
			}
			w.mem.StoreRef(w.mem.Element(w.roots[0], layout.Reference, i), r)
			table.fields[i] = n
		}
		w.collect(Depth(iteration % 3 / 2))
		w.compare(w.roots[0], table, map[*node]layout.Ref{})
	}
}

func TestIdleCollectionGivesMemoryBack(t *testing.T) {
	w := newWorld(t, 2)
	w.roots[0], w.roots[1] = w.allocate(w.small, 7), w.allocate(w.array, 6<<20)
	w.mem.StoreRef(w.mem.Element(w.roots[1], layout.Reference, 5<<20), w.roots[0])
	w.collect(Full)
	if !w.gc.HasGrown() {
		t.Error("24 MB are not worth an idle collection")
	}
	w.roots[1] = 0
	w.collect(Idle)
	if w.gc.HasGrown() || w.heap.Resident() > 4<<20 {
		t.Errorf("%d bytes are still resident", w.heap.Resident())
	}
	again := w.allocate(w.array, 6<<20)
	if slices.Max(w.mem.Refs(again)) != 0 || *w.mem.Field(w.roots[0], serialOffset).Int32() != 7 {
		t.Error("released memory is not zero, or a live object has changed")
	}
}

// Each helper slides its stripes over the ones that others have just left, by a little and by a lot.
func TestHelpersSlideInOrder(t *testing.T) {
	for _, dying := range []int{500, 2} {
		random := rand.New(rand.NewPCG(5, uint64(dying)))
		w := newWorld(t, 4000)
		w.gc.helpers = 3
		lengths := make([]int, len(w.roots))
		for i := range w.roots {
			length := 1 + random.IntN(1500)
			if i%1000 == 999 {
				length = 150_000 // over several stripes
			}
			w.roots[i], lengths[i] = w.allocate(w.array, length), length
			w.mem.StoreRef(w.mem.Element(w.roots[i], layout.Reference, length-1), w.roots[i])
		}
		w.collect(Full)
		for i := 0; i < len(w.roots); i += dying {
			w.roots[i] = 0
		}
		w.collect(Full)
		for i, r := range w.roots {
			if r != 0 && (w.mem.Length(r) != lengths[i] || w.mem.Refs(r)[lengths[i]-1] != r) {
				t.Fatalf("array %d has changed", i)
			}
		}
	}
}
