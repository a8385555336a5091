package vector

import (
	"flag"
	"testing"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/tier2/ssa"
	"github.com/moka/moka/tier2/ssa/ssatest"
)

var update = flag.Bool("update", false, "rewrite what the golden tests want")

func TestGolden(t *testing.T) {
	vectorize := func(f *ssa.Func, _ string, verify func(string, *ssa.Func)) error {
		Run(f, jit.Target{AVX: 2})
		f.Clean()
		verify("vectorize", f)
		return nil
	}
	ssatest.Golden{Update: *update, Passes: vectorize}.Run(t, "testdata/*.txtar")
}
