package fuzz

import (
	"flag"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/moka/moka/internal/testing/javatest"
	"github.com/moka/moka/tier2/opt"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the first seed")
	count     = flag.Int("programs", 128, "how many programs to try")
	batchSize = flag.Int("batch", 1000, "how many programs share a process")
	onlyKind  = flag.String("kind", "", fmt.Sprint("try only the seeds of one kind: ", Kinds()))
	onlyModes = flag.String("modes", "", "a regular expression that selects modes")
	jobs      = flag.Int("jobs", runtime.GOMAXPROCS(0), "how many modes run at a time")
	patience  = flag.Duration("patience", 20*time.Second, "how long one program may run")
	command   = flag.String("moka", "",
		"the command under test, perhaps with an emulator and flags; by default it is built")
	corpus = flag.String("corpus", "", "a folder that keeps the classes and HotSpot's results for later runs")
	keep   = flag.String("keep", "", "shrink the first failures, and keep each in a folder of its own under this one")
)

const (
	maxFailures  = 10 // of a batch in a mode
	maxExplained = 3
)

// A campaign is one run of the fuzzer.
type campaign struct {
	*testing.T
	h                      *Harness
	selected               *regexp.Regexp // the modes
	cpu                    map[string]time.Duration
	optimized, deoptimized int
	explained              []uint64
}

func TestDifferential(t *testing.T) {
	if *onlyKind != "" && !slices.Contains(Kinds(), Kind(*onlyKind)) {
		t.Fatalf("-kind %s is none of %v", *onlyKind, Kinds())
	}
	selected, err := regexp.Compile(*onlyModes)
	if err != nil {
		t.Fatalf("-modes: %v", err)
	}
	if *corpus == "" {
		*corpus = t.TempDir()
	}
	c := &campaign{T: t, h: newHarness(t), selected: selected, cpu: map[string]time.Duration{}}
	for done, seed := 0, *firstSeed; done < *count; {
		variation := int(seed) / *batchSize
		var ordinary, collecting []Program
		for end := min(done+*batchSize, *count); done < end; seed++ {
			switch kind := KindOf(seed); {
			case *onlyKind != "" && kind != Kind(*onlyKind):
				continue
			case kind.Collects():
				collecting = append(collecting, Generate(seed))
			default:
				ordinary = append(ordinary, Generate(seed))
			}
			done++
		}
		c.try(ordinary, Modes(variation))
		c.try(collecting, CollectingModes(variation))
		t.Logf("%d programs", done)
	}
	c.report()
}

// try runs programs as one batch.
func (c *campaign) try(programs []Program, modes []Mode) {
	if len(programs) == 0 {
		return
	}
	b, err := c.h.Oracle.Prepare(*corpus, programs)
	if err != nil {
		c.Fatal(err)
	}
	modes = slices.DeleteFunc(modes, func(m Mode) bool { return !c.selected.MatchString(m.Name) })
	for i, o := range runAll(c.h, b, modes) {
		c.cpu[modes[i].Name] += o.CPU
		c.optimized += len(o.Optimized)
		c.deoptimized += len(o.Deoptimized)
		for _, f := range o.Failures {
			c.Error(f)
			if *keep != "" && len(c.explained) < maxExplained && !slices.Contains(c.explained, f.Seed) {
				c.explained = append(c.explained, f.Seed)
				explain(c.T, c.h, f)
			}
		}
	}
}

func (c *campaign) report() {
	if err := c.h.Oracle.Close(); err != nil {
		c.Error(err)
	}
	c.cpu["HotSpot"] = c.h.Oracle.CPU
	each := func(x float64) float64 { return x / float64(*count) }
	costs, total := "", time.Duration(0)
	for _, name := range slices.Sorted(maps.Keys(c.cpu)) {
		costs += fmt.Sprintf(", %s %.1f", name, each(c.cpu[name].Seconds()*1000))
		total += c.cpu[name]
	}
	c.Logf("CPU time: %v; in ms for each program: all %.1f%s",
		total.Round(time.Second), each(total.Seconds()*1000), costs)
	if !c.selected.MatchString(countedMode) {
		return
	}
	optimized, deoptimized := each(float64(c.optimized)), each(float64(c.deoptimized))
	c.Logf("in mode %s, %.1f%% of the programs reached level 4 and %.1f%% deoptimized",
		countedMode, 100*optimized, 100*deoptimized)
	if *count >= 100 && *onlyKind == "" && (optimized < 0.9 || deoptimized < 0.5) {
		c.Error("too few programs reach level 4 or leave it")
	}
}

func newHarness(t *testing.T) *Harness {
	h := &Harness{Moka: strings.Fields(*command), Oracle: &Oracle{JavaHome: javatest.Home(t)}, Timeout: *patience}
	t.Cleanup(func() { h.Oracle.Close() })
	if *count < 10_000 { // too few to repay C2 for compiling javac
		h.Oracle.Flags = []string{"-XX:TieredStopAtLevel=1"}
	}
	if *command == "" {
		h.Moka = []string{filepath.Join(t.TempDir(), "moka")}
		if out, err := exec.Command("go", "build", "-o", h.Moka[0], "../../../cmd/moka").CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	// Without a snapshot, the first run would leave a process behind to make one.
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	if _, err := h.execute(slices.Concat(h.Moka, []string{"-Xshare:dump"}), func(string) {}); err != nil {
		t.Fatal(err)
	}
	return h
}

func runAll(h *Harness, b Batch, modes []Mode) []Outcome {
	outcomes, slots := make([]Outcome, len(modes)), make(chan struct{}, *jobs)
	var running sync.WaitGroup
	for i, mode := range modes {
		running.Go(func() {
			slots <- struct{}{}
			outcomes[i] = h.Run(b, mode, maxFailures)
			<-slots
		})
	}
	running.Wait()
	return outcomes
}

func explain(t *testing.T, h *Harness, f Failure) {
	f, shrinkErr := h.Shrink(f)
	b, err := h.Oracle.Prepare(*keep, append(slices.Clip(f.Prelude), f.Program))
	if err != nil {
		t.Fatal(err)
	}
	again := "'" + strings.Join(h.Command(b, f.Mode, 0), "' '") + "'"
	if f.Mode.Kept {
		again = "twice, with -XX:AOTCache=FILE: " + again
	}
	if shrinkErr != nil {
		t.Logf("%v\n%s", shrinkErr, again)
		return
	}
	text := f.Text(className(len(f.Prelude)))
	passes := h.Blame(b, f.Mode, opt.OptionalPasses())
	t.Logf("shrunk: %v\n%s\nit goes away without any one of the passes %v\n%s", f, text, passes, again)
}

func TestGenerateIsRepeatable(t *testing.T) {
	for seed := range uint64(32) {
		if first, second := Generate(seed), Generate(seed); first.Text("A") != second.Text("A") {
			t.Errorf("seed %d gives two programs", seed)
		}
	}
}

func TestEdits(t *testing.T) {
	sum := expr(tInt, "(# + #)", expr(tInt, "x"), expr(tInt, "1"))
	inner := block(stmt("f(#);", sum))
	tree := block(stmt("if (yes) {\n#}", inner))
	var got []string
	for _, e := range tree.edits() {
		got = append(got, strings.Join(strings.Fields(Program{tree: tree.apply([]edit{e})}.Text("A")), " "))
	}
	want := []string{
		"", "f((x + 1));", "if (yes) { }", "if (yes) { f(1); }", "if (yes) { f(x); }",
		"if (yes) { f(1); }", "if (yes) { f((1 + 1)); }",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
