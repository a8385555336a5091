package heap

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/moka/moka/internal/runtime/layout"
)

// A search finds a hole that fits whenever there is one with a quarter to spare.
func TestWideHolesAreFound(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	randomSize := func() layout.Addr { return wideHole + layout.Addr(random.IntN(wideHole<<random.IntN(6))) }
	var holes wideHoles
	for range 5000 {
		size := randomSize()
		switch i := holes.fitting(size); {
		case i >= 0 && holes.list[i].Room() < size:
			t.Fatalf("%d bytes get a hole of %d", size, holes.list[i].Room())
		case i >= 0:
			holes.list[i].End -= size
		case slices.ContainsFunc(holes.list, func(hole Buffer) bool { return hole.Room() >= size+size/4 }):
			t.Fatalf("%d bytes get no hole", size)
		}
		holes.list = append(holes.list, Buffer{End: randomSize()})
	}
}
