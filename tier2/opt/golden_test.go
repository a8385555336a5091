package opt

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/tier2/ssa"
	"github.com/moka/moka/tier2/ssa/ssatest"
)

var update = flag.Bool("update", false, "rewrite what the golden tests want")

// An archive's comment names the passes to run.
func TestGolden(t *testing.T) {
	ssatest.Golden{Update: *update, Passes: runNamedPasses}.Run(t, "testdata/*.txtar")
}

func runNamedPasses(f *ssa.Func, names string, verify func(string, *ssa.Func)) error {
	var chosen []pass
	for _, name := range strings.Fields(names) {
		i := slices.IndexFunc(passes[:], func(p pass) bool { return p.name == name })
		if i < 0 {
			return fmt.Errorf("the archive starts with %q, but passes.go has no row of that name", name)
		}
		chosen = append(chosen, pass{name: name, run: passes[i].run})
	}
	return new(Optimizer).run(f, Options{After: verify, AssertProofs: true, Target: jit.Target{AVX: 2}}, chosen)
}
