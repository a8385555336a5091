package heap

import (
	"bytes"
	"testing"

	"github.com/moka/moka/internal/runtime/layout"
)

// Two threads fill a dirty eden in step, as they would on two processors.
func TestBusyThreadsPrefetchTheirOwnMemory(t *testing.T) {
	const eden, size = 16 << 20, 1000
	h, err := New(64 << 20)
	if err != nil {
		t.Fatal(err)
	}
	defer h.Close()
	threads := []*layout.Thread{new(layout.Thread), new(layout.Thread)}
	zeros, ones := make([]byte, size), bytes.Repeat([]byte{1}, size)
	objects, ownAhead := 0, 0
	for range 2 {
		h.EmptyEden(eden, 0)
		for ; ; objects++ {
			self := threads[objects%2]
			r := h.Allocate(self, size)
			if r == 0 {
				break
			}
			memory := h.Mem.Object(r).Bytes(size)
			if !bytes.Equal(memory, zeros) {
				t.Fatalf("object %d is not zeroed", objects)
			}
			copy(memory, ones)
			if uint64(r)+layout.AllocBufferSize>>layout.RefShift < self.ClaimEnd {
				ownAhead++
			}
		}
		Retire(threads[0])
		Retire(threads[1])
	}
	if counted := AllocatedBy(threads[0]) + AllocatedBy(threads[1]); counted != uint64(objects*size) {
		t.Errorf("%d objects of %d bytes count as %d bytes", objects, size, counted)
	}
	if objects*size < 2*eden*8/10 {
		t.Errorf("only %d objects fit in two edens", objects)
	}
	if ownAhead < objects*8/10 {
		t.Errorf("only %d objects of %d are a TLAB or more from the end of their thread's claim", ownAhead, objects)
	}
}

// A thread populates a page outside the Java state, so by then it may hold another object, or be uncommitted.
func TestPopulatingChangesNothing(t *testing.T) {
	h, err := New(64 << 20)
	if err != nil {
		t.Fatal(err)
	}
	defer h.Close()
	page, ok := HugePageIn(h.Old.Start+1, hugePage)
	if _, early := HugePageIn(h.Old.Start+1, hugePage-1); !ok || early || page.Start != h.Old.Start+hugePage {
		t.Fatalf("the huge page after %#x is said to be at %#x", h.Old.Start, page.Start)
	}
	*page.Start.Uint8() = 7
	page.Populate()
	uncommitted, _ := HugePageIn(h.Old.End-hugePage, hugePage)
	uncommitted.Populate()
	if *page.Start.Uint8() != 7 || *uncommitted.Start.Uint8() != 0 {
		t.Error("a byte has changed")
	}
}
