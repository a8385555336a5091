package opt

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/tier2/ssa"
)

var (
	programs  = flag.Uint64("programs", 250, "how many random programs to try")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first random program")
)

func TestRandomProgramsKeepTheirMeaning(t *testing.T) { tryPrograms(t, (*generator).program) }

func targetFor(seed uint64) jit.Target {
	if seed%4 == 0 {
		return jit.Target{Arch: jit.ARM64}
	}
	return jit.Target{Arch: jit.AMD64, AVX: 2}
}

func tryPrograms(t *testing.T, build func(*generator) *ssa.Func) {
	var o Optimizer
	for seed := *firstSeed; seed < *firstSeed+*programs; seed++ {
		options := Options{Verify: true, Target: targetFor(seed)}
		plain, optimized := newGenerator(t, seed), newGenerator(t, seed)
		build(plain).Clean()
		err := o.Run(protected(build(optimized)), options)
		if err == nil {
			err = compareRuns(plain, optimized, seed)
		}
		if err == nil {
			continue
		}
		// Go again, to find the first pass that is wrong.
		again, before := newGenerator(t, seed), plain.f.String()
		options.After = func(pass string, f *ssa.Func) {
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
		t.Fatalf("seed %d: %v, then %v", seed, err, o.Run(protected(build(again)), options))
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
		want, got := plain.machine(input), optimized.machine(input)
		if !want.run(plain.f) {
			continue
		}
		got.steps = -3 * maxSteps
		if !got.run(optimized.f) {
			return fmt.Errorf("input %d never ends", input)
		}
		if last := len(got.seen) - 1; got.lostBet {
			want = plain.machine(input)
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
