package gc

import (
	"bytes"
	"testing"

	"github.com/moka/moka/internal/runtime/layout"
)

func TestLongCopyDirtiesOnlyTheCardsOfYoungObjects(t *testing.T) {
	const length = 3 * longCopy
	w := newWorld(t, 2)
	w.roots[0], w.roots[1] = w.allocate(w.array, length), w.allocate(w.small, -1)
	w.collect(Full)
	for from := range 5 {
		slots := w.mem.Refs(w.roots[0])[from : length-from]
		for i := range slots {
			slots[i] = w.roots[1]
		}
		young := []int{0, longCopy + from, len(slots) - 1}
		for _, i := range young {
			slots[i] = w.allocate(w.small, i)
		}
		w.gc.NoteCopy(slots)
		if dirty := bytes.Count(w.gc.cards(), []byte{layout.CardDirty}); dirty != len(young) {
			t.Errorf("%d cards are dirty for %d young objects", dirty, len(young))
		}
		w.collect(Full)
		for _, i := range young {
			r := w.mem.Refs(w.roots[0])[from+i]
			if got := int(*w.mem.Field(r, serialOffset).Int32()); got != i {
				t.Fatalf("found object %d, want %d", got, i)
			}
		}
	}
}
