package warmup

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/testing/javatest"
	"github.com/moka/moka/internal/tools/curve"
)

func TestHarnessMatchesItsSource(t *testing.T) {
	dir := t.TempDir()
	javac := exec.Command(javatest.Tool(t, "javac"),
		"--release", "11", "-g:none", "-XDstringConcat=inline", "-d", dir, "Harness.java")
	if out, err := javac.CombinedOutput(); err != nil {
		t.Fatalf("javac: %v\n%s", err, out)
	}
	if fresh, _ := os.ReadFile(filepath.Join(dir, harnessClass+".class")); !bytes.Equal(fresh, harness) {
		t.Error("the class is stale: run go generate")
	}
}

func TestPrintedTimings(t *testing.T) {
	for _, c := range []struct {
		pattern, line string // the line gets a round, from 5, and a number, from 1
		first         int
		unit          float64
	}{
		{"", "%d\t%d\n", 5, 1},
		{"", "Pass %d: %d microseconds (sum 12)\r\n", 5, 1e3},
		{"", "run %d took %d.0ms for 3 steps\n", 5, 1e6},
		{"", "%d: %dE-3 s\n\n", 5, 1e6},
		{"", "size 100, round %d, %d µs\n", 0, 1e3},
		{"time={us}", "n=%d time=%d bytes=7\n", 5, 1e3},
		{"{ms} elapsed", "%d) %d elapsed, 9 ms idle\n", 5, 1e6},
	} {
		pattern, _ := ParsePattern(c.pattern)
		p := printedTimings{pattern: pattern}
		p.add(0, "Java 25 starting\n")
		for i := range 4 {
			for _, piece := range fmt.Sprintf(c.line, 5+i, 1+i) {
				p.add(time.Duration(i), string(piece))
			}
		}
		p.add(9, "In all: 77 ms")
		timings, first, err := p.finish()
		want := []timing{{c.unit, 0}, {2 * c.unit, 1}, {3 * c.unit, 2}, {4 * c.unit, 3}}
		if !slices.Equal(timings, want) || first != c.first {
			t.Errorf("%q: %v from %d (%v), want %v from %d", c.line, timings, first, err, want, c.first)
		}
	}
}

func TestEventsLandOnTheirSteps(t *testing.T) {
	var times []float64
	var timings []timing
	for i := range 400 {
		speed := 1e6
		if i < 20 {
			speed = 40e6
		} else if i < 100 || i == 300 {
			speed = 4e6
		}
		times = append(times, speed*(1+float64(i%5-2)/1e4))
		timings = append(timings, timing{end: time.Duration(10*i + 19)})
	}
	own := event.Method{Class: "p/A", Name: "m", File: "A.java"}
	library := event.Method{Class: "java/util/B", Name: "n", JDK: true}
	compiled := func(m event.Method, level int) event.Installed {
		return event.Installed{Compilation: event.Compilation{Method: m, Level: level}}
	}
	var log eventLog
	during := func(iteration int, e event.Event) { log.add(time.Duration(10*iteration+15), e) }
	during(-1, compiled(own, 1))
	during(19, compiled(library, 3))
	during(50, compiled(library, 4))
	during(99, compiled(library, 4))
	during(99, compiled(own, 4))
	during(300, event.Deoptimization{Reason: "null_check", Check: event.Frame{Method: own, Line: 7}})
	during(400, compiled(own, 4))
	f := &Fork{Curve: curve.Classify(times, curve.Tolerance{Share: 0.05})}
	f.place(log.events, 10, timings)

	var got strings.Builder
	for _, m := range f.story(f.highlights(10)) {
		fmt.Fprintln(&got, m.iteration, m.text)
	}
	const want = `0 40.0 ms at first, and a mean of 40.0 ms
19 level 3: java.util.B::n
20 4.00 ms, 10.0× faster
99 level 4: p.A::m
100 1.00 ms, 4.00× faster
300 deoptimization: null_check in p.A::m (A.java:7); the iteration took 4.00 ms
`
	if diff := cmp.Diff(want, got.String()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
