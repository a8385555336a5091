package vector_test

import (
	"flag"
	"testing"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/tier2/opt"
	"github.com/moka/moka/tier2/ssa"
	"github.com/moka/moka/tier2/ssa/ssatest"
)

var (
	programs  = flag.Uint64("programs", 250, "how many random programs to try")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first random program")
)

func TestRandomArrayLoopsKeepTheirMeaning(t *testing.T) {
	var o opt.Optimizer
	optimize := func(f *ssa.Func, target jit.Target, after func(string, *ssa.Func)) error {
		return o.Run(f, opt.Options{Verify: true, Target: target, After: after})
	}
	ssatest.Random{FirstSeed: *firstSeed, Count: *programs, Optimize: optimize}.ArrayLoops(t)
}
