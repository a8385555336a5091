package fuzz

import (
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/moka/moka/internal/javatest"
	"github.com/moka/moka/tier2/opt"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the first seed")
	count     = flag.Int("programs", 8, "how many programs to try")
	onlyModes = flag.String("modes", "", "a regular expression that selects modes")
	patience  = flag.Duration("patience", 20*time.Second, "how long one program may run")
	command   = flag.String("moka", "", "the command under test, perhaps with an emulator and flags; by default it is built")
	keep      = flag.String("keep", "", "shrink each failure, and keep it in a folder of its own under this one")
)

const batchSize = 100

func TestDifferential(t *testing.T) {
	h := Harness{Moka: strings.Fields(*command), JavaHome: javatest.Home(t), Dir: t.TempDir(), Timeout: *patience}
	if *command == "" {
		h.Moka = []string{filepath.Join(t.TempDir(), "moka")}
		if out, err := exec.Command("go", "build", "-o", h.Moka[0], "../../cmd/moka").CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	// Without a snapshot, the first run would leave a process behind to make one.
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	if out, err := h.command(t.Context(), slices.Concat(h.Moka, []string{"-Xshare:dump"})).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	selected := regexp.MustCompile(*onlyModes)
	modes := slices.DeleteFunc(Modes(), func(m Mode) bool { return !selected.MatchString(m.Name) })
	for done := 0; done < *count; done += batchSize {
		var programs []Program
		for i := done; i < min(done+batchSize, *count); i++ {
			programs = append(programs, Generate(*firstSeed+uint64(i)))
		}
		failures, err := h.Check(programs, modes)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range failures {
			t.Error(f)
			if *keep != "" {
				explain(t, h, f)
			}
		}
		t.Logf("%d programs in %d modes", done+len(programs), len(modes))
	}
}

func explain(t *testing.T, h Harness, f Failure) {
	h.Dir = filepath.Join(*keep, fmt.Sprint(f.Seed))
	f, err := h.Shrink(f)
	if err != nil {
		t.Fatal(err)
	}
	passes, err := h.Blame(f, opt.OptionalPasses())
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("shrunk: %v\nit goes away without any one of the passes %v\n%s", f, passes, h.Command(f))
}

func TestGenerateIsRepeatable(t *testing.T) {
	for seed := range uint64(4) {
		if first, second := Generate(seed), Generate(seed); first.Text("A") != second.Text("A") {
			t.Errorf("seed %d gives two programs", seed)
		}
	}
}

func TestEdits(t *testing.T) {
	sum := expr(tInt, "(# + #)", expr(tInt, "x"), expr(tInt, "1"))
	inner := &node{typ: tBlock, kids: []*node{stmt("f(#);", sum)}}
	tree := &node{typ: tBlock, kids: []*node{stmt("if (yes) {\n#}", inner)}}
	var got []string
	for _, e := range tree.edits() {
		got = append(got, strings.Join(strings.Fields(Program{tree: tree.apply([]edit{e})}.Text("A")), " "))
	}
	want := []string{"", "f((x + 1));", "if (yes) { }", "if (yes) { f(1); }", "if (yes) { f(x); }", "if (yes) { f(1); }", "if (yes) { f((1 + 1)); }"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
