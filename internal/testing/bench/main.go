// Bench runs the benchmarks on moka and on the JDK's own VM, and prints the tables of docs/performance.md.
// It is run from the project's root, by make bench.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/moka/moka/internal/jdk/jdkhome"
)

const (
	coldIterations = 3
	startupRuns    = 20
)

var (
	only       = flag.String("only", "", "a regular expression for the names or kinds of the programs to run")
	rounds     = flag.Int("rounds", 1, "runs of each measurement, of which the best counts")
	iterations = flag.Int("iterations", 120, "iterations of the run that gives the peak")
	churn      = flag.Bool("churn", false, "measure instead the collector's pauses under churn, beside G1 and Serial")
	ourFlags   = flag.String("moka-flags", "", "more options for moka")
	theirFlags = flag.String("hotspot-flags", "", "more options for HotSpot")
	h2Jar      = flag.String("apps", "", "the path of H2's jar; time javac and H2, each repeated in one process, and nothing else")
	arm64      = flag.String("arm64", "", "the command that runs moka for arm64; compare its instruction counts, and time nothing")
)

// A pair holds something of moka, and then of HotSpot.
type pair[T any] = [2]T

type bench struct {
	home               string
	vms                pair[[]string]
	classes, classPath string
	only               *regexp.Regexp
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run() error {
	home, err := jdkhome.Find("")
	if err != nil {
		return err
	}
	b := bench{home: home.Dir, vms: pair[[]string]{
		append([]string{"bin/moka"}, strings.Fields(*ourFlags)...),
		append([]string{filepath.Join(home.Dir, "bin", "java")}, strings.Fields(*theirFlags)...),
	}}
	b.only, err = regexp.Compile(*only)
	if err != nil {
		return err
	}
	b.classes, err = os.MkdirTemp("", "moka-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.classes)
	b.classPath = b.classes
	if *arm64 != "" {
		return b.instructionTable(strings.Fields(*arm64))
	}
	if _, err := execute(append(slices.Clip(b.vms[0]), "-Xshare:dump")); err != nil {
		return err
	}
	if *churn {
		return b.churn()
	}
	if *h2Jar != "" {
		b.classPath += string(filepath.ListSeparator) + *h2Jar
		return b.table("apps", []string{"Warm, ms", "Memory, MB"}, b.warm)
	}
	if err := b.table("startup", []string{"Time, ms", "Memory, MB"}, b.startup); err != nil {
		return err
	}
	return b.table("programs", []string{"Peak, ms", "Cold, ms", "Memory, MB"}, b.benchmark)
}

var kindLine = regexp.MustCompile(`(?m)^// kind: *(\w+)`)

type program struct{ name, kind string }

// compile compiles the programs of a folder, and returns those that were asked for.
func (b *bench) compile(folder string) (programs []program, err error) {
	sources, _ := filepath.Glob(filepath.Join("internal/testing/bench", folder, "*.java"))
	if _, err := execute(append([]string{filepath.Join(b.home, "bin", "javac"), "-nowarn", "-sourcepath", "internal/testing/bench/programs", "-d", b.classes}, sources...)); err != nil {
		return nil, err
	}
	for _, source := range sources {
		text, err := os.ReadFile(source)
		if err != nil {
			return nil, err
		}
		p := program{strings.TrimSuffix(filepath.Base(source), ".java"), folder}
		if match := kindLine.FindSubmatch(text); match != nil {
			p.kind = string(match[1])
		}
		if bytes.Contains(text, []byte("void main(")) && (b.only.MatchString(p.name) || b.only.MatchString(p.kind)) {
			programs = append(programs, p)
		}
	}
	return programs, nil
}

// table measures the programs of a folder, and prints a row for each and one of the ratios' geometric means.
func (b *bench) table(folder string, columns []string, measure func(name string) ([]pair[float64], error)) error {
	programs, err := b.compile(folder)
	if err != nil || len(programs) == 0 {
		return err
	}
	fmt.Printf("| Program | Kind | %s |\n|%s\n", strings.Join(columns, " | "), strings.Repeat("---|", 2+len(columns)))
	logSums := make([]float64, len(columns))
	for _, p := range programs {
		figures, err := measure(p.name)
		if err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
		fmt.Printf("| %s | %s |", p.name, p.kind)
		for i, f := range figures {
			fmt.Printf(" %.2f (%.1f / %.1f) |", f[0]/f[1], f[0], f[1])
			logSums[i] += math.Log(f[0] / f[1])
		}
		fmt.Println()
	}
	fmt.Print("| Geometric mean | |")
	for _, sum := range logSums {
		fmt.Printf(" %.2f |", math.Exp(sum/float64(len(programs))))
	}
	fmt.Print("\n\n")
	return nil
}

func (b *bench) startup(name string) ([]pair[float64], error) {
	runs, err := b.alternate(startupRuns**rounds, name)
	if err != nil {
		return nil, err
	}
	return []pair[float64]{best(runs, result.wall), best(runs, result.memory)}, nil
}

func (b *bench) benchmark(name string) ([]pair[float64], error) {
	cold, err := b.alternate(2**rounds+1, name, strconv.Itoa(coldIterations))
	if err != nil {
		return nil, err
	}
	warm, err := b.warm(name)
	if err != nil {
		return nil, err
	}
	return slices.Insert(warm, 1, best(cold, result.wall)), nil
}

func (b *bench) warm(name string) ([]pair[float64], error) {
	runs, err := b.alternate(*rounds, name, strconv.Itoa(*iterations))
	if err != nil {
		return nil, err
	}
	return []pair[float64]{best(runs, result.peak), best(runs, result.memory)}, nil
}

// alternate runs a program n times on each VM in turn, and requires the same output of both.
func (b *bench) alternate(n int, args ...string) (runs pair[[]result], err error) {
	for i := range n {
		for side, vm := range b.vms {
			r, err := execute(slices.Concat(vm, []string{"-cp", b.classPath}, args))
			if err != nil {
				return runs, err
			}
			runs[side] = append(runs[side], r)
		}
		if ours, theirs := runs[0][i].stdout, runs[1][i].stdout; ours != theirs {
			return runs, fmt.Errorf("moka printed %q, and HotSpot %q", ours, theirs)
		}
	}
	return runs, nil
}

func best(runs pair[[]result], figure func(result) float64) pair[float64] {
	least := pair[float64]{math.Inf(1), math.Inf(1)}
	for side := range runs {
		for _, r := range runs[side] {
			least[side] = min(least[side], figure(r))
		}
	}
	return least
}

type result struct {
	stdout, stderr string
	elapsed        time.Duration
	residentKB     int64
}

func execute(command []string) (result, error) {
	var stdout, stderr strings.Builder
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return result{}, fmt.Errorf("%s: %w\n%s", command[0], err, stderr.String())
	}
	return result{stdout.String(), stderr.String(), time.Since(start), cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss}, nil
}

func (r result) wall() float64   { return r.elapsed.Seconds() * 1e3 }
func (r result) memory() float64 { return float64(r.residentKB) / 1024 }

// peak is the mean time of the last half of the iterations. A median would hide the collections.
func (r result) peak() (ms float64) {
	var times []float64
	for line := range strings.Lines(r.stderr) {
		var iteration, nanos float64
		if _, err := fmt.Sscanf(line, "iter %f %f", &iteration, &nanos); err == nil {
			times = append(times, nanos/1e6)
		}
	}
	times = times[len(times)/2:]
	for _, t := range times {
		ms += t / float64(len(times))
	}
	return ms
}
