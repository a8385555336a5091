package opt

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/tier2/ssa"
	"github.com/moka/moka/tier2/ssa/ssatest"
)

var update = flag.Bool("update", false, "rewrite what the golden tests want")

// An archive's comment names the passes to run. Each case is a graph, followed by a file "want" with the result.
// A case whose name starts with "not" has no such file, and must come out as it went in.
func TestGolden(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var chosen []pass
		for _, name := range strings.Fields(string(archive.Comment)) {
			chosen = append(chosen, pass{name: name, run: passes[slices.IndexFunc(passes[:], func(p pass) bool { return p.name == name })].run})
		}
		for i, file := range archive.Files {
			if file.Name == "want" {
				continue
			}
			t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar")+"/"+file.Name, func(t *testing.T) {
				got := optimized(t, string(file.Data), chosen)
				want := optimized(t, string(file.Data), nil)
				if !strings.HasPrefix(file.Name, "not") {
					if got == want {
						t.Fatal("nothing changed")
					}
					if *update {
						archive.Files[i+1].Data = []byte(got)
					}
					want = string(archive.Files[i+1].Data)
				}
				if diff := cmp.Diff(want, got); diff != "" {
					t.Errorf("-want +got:\n%s", diff)
				}
			})
		}
		if *update {
			if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func optimized(t *testing.T, text string, passes []pass) string {
	f := ssatest.Parse(t, text)
	f.Clean()
	checks := []func(*ssa.Func) error{ssa.Check}
	if ssa.CheckNullTests(f) == nil { // most cases leave out the null tests that they are not about
		checks = append(checks, ssa.CheckNullTests)
	}
	verify := func(pass string, f *ssa.Func) {
		for _, check := range checks {
			if err := check(f); err != nil {
				t.Fatalf("after %s: %v", pass, err)
			}
		}
	}
	verify("parsing", f)
	if err := new(Optimizer).run(f, Options{After: verify, AssertProofs: true, Target: jit.Target{AVX: 2}}, passes); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(text, "Proof") {
		ssatest.DropProofs(f)
	}
	return ssatest.Print(f)
}
