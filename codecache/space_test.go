package codecache

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// The model is one flag per granule: an allocation must take the lowest run that fits.
func TestSpaceAgainstModel(t *testing.T) {
	const size = 300
	random := rand.New(rand.NewPCG(1, 2))
	s := space{size: size}
	var taken [size]bool
	var live []extent
	mark := func(e extent, value bool) {
		for i := e.start; i < e.end(); i++ {
			taken[i] = value
		}
	}
	for step := range 20000 {
		if len(live) > 0 && random.IntN(5) < 2 {
			i := random.IntN(len(live))
			mark(live[i], false)
			if run := s.free(live[i]); slices.Contains(taken[run.start:run.end()], true) {
				t.Fatalf("step %d: the free run %v holds live code", step, run)
			}
			live = slices.Delete(live, i, i+1)
			continue
		}
		length := 1 + random.IntN(12)
		want := -1
		for at := size - length; at >= 0; at-- {
			if !slices.Contains(taken[at:at+length], true) {
				want = at
			}
		}
		e, ok := s.allocate(uint32(length))
		if ok != (want >= 0) || ok && int(e.start) != want {
			t.Fatalf("step %d: %d granules at %d (%v), want at %d", step, length, e.start, ok, want)
		}
		if ok {
			mark(e, true)
			live = append(live, e)
		}
	}
	for _, e := range live {
		s.free(e)
	}
	if s.top != 0 || s.used != 0 || len(s.holes) != 0 {
		t.Errorf("after freeing everything: %+v", s)
	}
}
