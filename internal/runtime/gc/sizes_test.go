package gc

import (
	"testing"
	"time"

	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
)

// The arrays are never touched, and so take no memory.
func TestEdenTakesAddressesFromTheOldSpace(t *testing.T) {
	const arrays, length = 8, 512 << 20
	w := newWorldWith(t, 1+arrays, "-Xmx6g", "-Xmn1536m")
	eden := func() uint64 { return w.heap.Usage().EdenCapacity >> 20 }
	w.roots[0] = w.allocate(w.small, 0)
	links := 0
	// link makes an old object refer to a young one.
	link := func() {
		links++
		r := w.allocate(w.small, links)
		w.mem.StoreRef(w.field(r), *w.field(w.roots[0]).Ref())
		w.mem.StoreRef(w.field(w.roots[0]), r)
	}
	link()
	if eden() != 1024 {
		t.Errorf("at first eden has %d MB, want 1024", eden())
	}

	w.startCycle()
	for i := range arrays {
		link()
		if !w.gc.Collect(Young, "test", length+elements+4) {
			t.Fatalf("array %d does not fit", i)
		}
		w.roots[1+i] = w.allocate(w.bytes, length)
	}
	if eden() != 512 {
		t.Errorf("beside a nearly full old space eden has %d MB, want 512", eden())
	}

	clear(w.roots[1:])
	w.collect(Full)
	for range 1000 {
		w.heap.Allocate(&w.block, 1<<20)
	}
	if used := w.heap.Eden.Used() >> 20; used != 1000 {
		t.Errorf("beside an empty old space eden took %d MB, want 1000", used)
	}
	link()
	w.collect(Young)
	for r := *w.field(w.roots[0]).Ref(); links > 0; r = *w.field(r).Ref() {
		if r == 0 || int(*w.mem.Field(r, serialOffset).Int32()) != links {
			t.Fatalf("link %d is lost", links)
		}
		links--
	}
}

// Young collections take much of the time, little survives them, and 12 GB are live.
func TestEdenGrowsWithTheProcessorsThatAllocate(t *testing.T) {
	for _, c := range []struct {
		processors, threads int
		want                uint64
	}{{2, 100, 512 << 20}, {64, 1, 512 << 20}, {64, 100, 4 << 30}} {
		h, err := heap.New(32 << 20)
		if err != nil {
			t.Fatal(err)
		}
		defer h.Close()
		for range c.threads {
			h.Allocate(&layout.Thread{}, 16)
		}
		h.Occupied = 12 << 30
		s := sizes{eden: firstEden, processors: c.processors, goal: 19 << 30}
		s.avoidableShare, s.avoidableTotal = 1, time.Hour
		for s.shouldGrowEden(h) {
			s.eden *= 2
		}
		if s.eden != c.want {
			t.Errorf("%+v: eden has grown to %d", c, s.eden)
		}
	}
}
