package ssatest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/tier2/ssa"
)

func targetFor(seed uint64) jit.Target {
	if seed%4 == 0 {
		return jit.Target{Arch: jit.ARM64}
	}
	return jit.Target{Arch: jit.AMD64, AVX: 2}
}

// Optimize transforms f for a target. It calls after, unless that is nil, when a pass has changed and cleaned f.
type Optimize func(f *ssa.Func, target jit.Target, after func(pass string, f *ssa.Func)) error

// Random runs random graphs on an interpreter before and after optimising them, and names the first pass that
// changes a result.
type Random struct {
	FirstSeed, Count uint64
	Optimize         Optimize
}

// Programs tries structured programs with objects, arrays, branches and loops.
func (r Random) Programs(t *testing.T) { r.try(t, (*generator).program) }

// ArrayLoops tries single loops of the kind that the vectoriser looks for.
func (r Random) ArrayLoops(t *testing.T) { r.try(t, (*generator).arrayProgram) }

func (r Random) try(t *testing.T, build func(*generator) *ssa.Func) {
	for seed := r.FirstSeed; seed < r.FirstSeed+r.Count; seed++ {
		target := targetFor(seed)
		plain, optimized := newGenerator(t, seed), newGenerator(t, seed)
		build(plain).Clean()
		err := r.Optimize(protected(build(optimized)), target, nil)
		if err == nil {
			err = compareRuns(plain, optimized, seed)
		}
		if err == nil {
			continue
		}
		// Go again, to find the first pass that is wrong.
		again, before := newGenerator(t, seed), plain.f.String()
		after := func(pass string, f *ssa.Func) {
			err := ssa.Check(f)
			if err == nil {
				err = ssa.CheckNullTests(f)
			}
			if err == nil {
				err = compareRuns(plain, again, seed)
			}
			if err != nil {
				t.Fatalf("seed %d, pass %s: %v\nbefore:\n%s\nafter:\n%v", seed, pass, err, before, f)
			}
			before = f.String()
		}
		t.Fatalf("seed %d: %v, then %v", seed, err, r.Optimize(protected(build(again)), target, after))
	}
}

func protected(f *ssa.Func) *ssa.Func {
	f.ProtectNew()
	return f
}

// compareRuns runs two forms of one program on the same inputs.
func compareRuns(plain, optimized *generator, seed uint64) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("the machine stopped: %v", r)
		}
	}()
	const runs = 6
	for input := seed * runs; input < (seed+1)*runs; input++ {
		want, got := plain.newMachine(input), optimized.newMachine(input)
		if !want.run(plain.f) {
			continue
		}
		got.steps = -3 * maxSteps
		if !got.run(optimized.f) {
			return fmt.Errorf("input %d never ends", input)
		}
		if last := len(got.seen) - 1; got.predicateFailed {
			want = plain.newMachine(input)
			want.sought = got.seen[last]
			want.run(plain.f)
			if !want.found {
				return fmt.Errorf("input %d resumes in a state that never was: %s", input, got.seen[last])
			}
			got.seen = got.seen[:last]
		}
		if !slices.Equal(got.seen, want.seen) {
			return fmt.Errorf("input %d gives\n%s\nwant\n%s", input, strings.Join(got.seen, "\n"), strings.Join(want.seen, "\n"))
		}
	}
	return nil
}
