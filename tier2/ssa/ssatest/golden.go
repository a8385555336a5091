package ssatest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/moka/moka/tier2/ssa"
)

// Golden checks the cases of a txtar archive. Each is a graph, followed by a file "want" with what the passes make
// of it. A case whose name starts with "not" has no such file, and must come out as it went in.
type Golden struct {
	// Update rewrites the "want" files instead of comparing with them.
	Update bool
	// Passes runs the passes that the archive's comment asks for, and calls verify after each has cleaned f.
	Passes func(f *ssa.Func, comment string, verify func(pass string, f *ssa.Func)) error
}

// Run checks the archives whose paths match a pattern, with a subtest for each case.
func (g Golden) Run(t *testing.T, pattern string) {
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatalf("no archive matches %s", pattern)
	}
	for _, path := range paths {
		g.runArchive(t, path)
	}
}

func (g Golden) runArchive(t *testing.T, path string) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if err := checkWants(archive.Files); err != nil {
		t.Errorf("%s: %v", path, err)
		return
	}
	for i, file := range archive.Files {
		if isWant(file) {
			continue
		}
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar")+"/"+file.Name, func(t *testing.T) {
			text := string(file.Data)
			f, verify := parseChecked(t, text)
			if err := g.Passes(f, string(archive.Comment), verify); err != nil {
				t.Fatal(err)
			}
			original, _ := parseChecked(t, text)
			got, want := printLike(text, f), printLike(text, original)
			if needsWant(file) {
				if got == want {
					t.Fatal(`nothing changed: if that is right, start the case's name with "not" and delete its "want"`)
				}
				if g.Update {
					archive.Files[i+1].Data = []byte(got)
				}
				want = string(archive.Files[i+1].Data)
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
	if g.Update {
		if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func isWant(file txtar.File) bool { return file.Name == "want" }

func needsWant(file txtar.File) bool { return !isWant(file) && !strings.HasPrefix(file.Name, "not") }

// checkWants requires a "want" after each case that needs one, and nowhere else. Otherwise an update would overwrite
// the next case, or a "want" would never be compared.
func checkWants(files []txtar.File) error {
	for i, file := range files {
		hasWant := i+1 < len(files) && isWant(files[i+1])
		switch {
		case needsWant(file) && !hasWant:
			return fmt.Errorf(`no "want" follows the case %q: add an empty one, for -update to fill`, file.Name)
		case !needsWant(file) && hasWant:
			return fmt.Errorf(`the "want" after %q would never be compared: delete it`, file.Name)
		}
	}
	return nil
}

// parseChecked returns the clean graph of text, and a function that fails the test if a pass has broken it.
func parseChecked(t *testing.T, text string) (*ssa.Func, func(pass string, f *ssa.Func)) {
	f := Parse(t, text)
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
	return f, verify
}

// printLike prints f, with its proofs only if the text of the case has any.
func printLike(text string, f *ssa.Func) string {
	if !strings.Contains(text, "Proof") {
		DropProofs(f)
	}
	return Print(f)
}
