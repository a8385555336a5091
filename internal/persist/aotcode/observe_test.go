package aotcode

import (
	"slices"
	"testing"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/persist/aotcache"
)

func TestWhichVersionsOfAMethodStay(t *testing.T) {
	const loop = 7
	// Each piece of code is known by its size.
	code := func(id, level, osr int, provisional bool) *aotcache.Code {
		return &aotcache.Code{Saved: codecache.Saved{Size: id, Level: level, OSR: osr}, Provisional: provisional}
	}
	state := newMethod(new(aotcache.Method))
	for _, step := range []struct {
		why  string
		add  *aotcache.Code
		want []int
	}{
		{"the first", code(1, 2, jit.NoOSR, true), []int{1}},
		{"each tier has its own", code(2, 4, jit.NoOSR, true), []int{1, 2}},
		{"so has each entry", code(3, 2, loop, true), []int{1, 2, 3}},
		{"tier 1 code is replaced", code(4, 1, jit.NoOSR, false), []int{2, 3, 4}},
		{"provisional code is replaced", code(5, 4, jit.NoOSR, false), []int{3, 4, 5}},
		{"other level 4 code stays", code(6, 4, jit.NoOSR, false), []int{3, 4, 5, 6}},
		{"up to three", code(7, 4, jit.NoOSR, false), []int{3, 4, 5, 6, 7}},
		{"and then the oldest goes", code(8, 4, jit.NoOSR, false), []int{3, 4, 6, 7, 8}},
	} {
		state.add(step.add)
		var got []int
		for _, c := range state.entry.Codes {
			got = append(got, c.Size)
		}
		if !slices.Equal(got, step.want) {
			t.Fatalf("%s: the entry holds %v, want %v", step.why, got, step.want)
		}
	}

	var tried []int
	for _, c := range newMethod(state.entry).pending {
		tried = append(tried, c.Size)
	}
	if want := []int{8, 7, 6, 3, 4}; !slices.Equal(tried, want) {
		t.Errorf("the next run tries %v, want %v", tried, want)
	}
}
