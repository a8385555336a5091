package vector

import (
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/tier2/ssa"
	"github.com/moka/moka/tier2/ssa/ssatest"
	"github.com/moka/moka/tier2/vector/simd"
)

var update = flag.Bool("update", false, "rewrite what the golden tests want")

// The comment of each archive names its architecture. Each case opens with the Java that it stands for.
const archives = "testdata/*.txtar"

func targetOf(comment string) jit.Target {
	if strings.TrimSpace(comment) == "arm64" {
		return jit.Target{Arch: jit.ARM64}
	}
	return jit.Target{Arch: jit.AMD64, AVX: 2}
}

func TestGolden(t *testing.T) {
	vectorize := func(f *ssa.Func, comment string, verify func(string, *ssa.Func)) error {
		Run(f, targetOf(comment))
		f.Clean()
		verify("vectorize", f)
		return nil
	}
	ssatest.Golden{Update: *update, Passes: vectorize}.Run(t, archives)
}

// A case that must stay scalar has a line "// refused: reason". It would be worthless if its outermost loop
// stayed scalar for some other reason, such as a slip in the text.
func TestRefusalsHaveTheirReasons(t *testing.T) {
	paths, _ := filepath.Glob(archives)
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		unit, _ := simd.UnitOf(targetOf(string(archive.Comment)))
		for _, file := range archive.Files {
			if !strings.HasPrefix(file.Name, "not") {
				continue
			}
			t.Run(file.Name, func(t *testing.T) {
				_, rest, _ := strings.Cut(string(file.Data), "// refused: ")
				want, _, _ := strings.Cut(rest, "\n")
				f := ssatest.Parse(t, string(file.Data))
				f.Clean()
				if _, err := planLoop(f.Loops[0], unit); err != simd.Refusal(want) {
					t.Errorf("the reason is %q, want %q", err, want)
				}
			})
		}
	}
}

func TestNothingRunsOnVectorsWithoutAVX2(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/arithmetic.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for avx, want := range [...]bool{false, false, true, true} {
		f := ssatest.Parse(t, string(archive.Files[0].Data))
		f.Clean()
		if got := Run(f, jit.Target{Arch: jit.AMD64, AVX: avx}); got != want {
			t.Errorf("with UseAVX=%d, Run reports %v, want %v", avx, got, want)
		}
	}
}

func TestSuitsOnlyRarePathsThatAddToSums(t *testing.T) {
	const text = `
entry:
  a = Param ref facts=[I,nonnull
  goto start
start:
  goto loop
loop: from start latch
  i = Phi int 0 next
  acc = Phi int 1 acc2
  x = LoadElem int a i kind=I
  if x usual rare odds=0.999
usual:
  goto latch
rare:
  updated = %s int acc i
  goto latch
latch: from usual rare
  acc2 = Phi int acc updated
  StoreElem a i acc2 kind=I
  next = Add int i 1
  goto loop
`
	for op, want := range map[string]bool{"Add": true, "Mul": false} {
		f := ssatest.Parse(t, fmt.Sprintf(text, op))
		f.Clean()
		l := f.Loops[0]
		if got := Suits(l, l.Latch().Preds[1:]); got != want {
			t.Errorf("with %s on the rare path, Suits reports %v, want %v", op, got, want)
		}
	}
}
