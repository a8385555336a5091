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
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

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
	ourFlags   = flag.String("moka-flags", "", "more options for moka")
	theirFlags = flag.String("hotspot-flags", "", "more options for HotSpot")

	// Each of these takes the place of start-up and the benchmarks.
	applications = flag.Bool("applications", false, "time short runs of applications, from Debian's packages")
	churn        = flag.Bool("churn", false, "measure the collector's pauses under churn, beside G1 and Serial")
	latency      = flag.Bool("latency", false, "measure how soon threads wake while others compute")
	servers      = flag.Bool("servers", false, "measure warm HTTP servers under load from wrk")
	h2Jar        = flag.String("apps", "", "the path of H2's jar; time javac and H2, each repeated in one process")
	rocksJar     = flag.String("native", "", "the path of RocksDB's jar; time calls of C, and libraries that make them")
	arm64        = flag.String("arm64", "", "the command that runs moka for arm64; compare its instruction counts")
)

// A pair holds something of each VM.
type pair[T any] = [2]T

// The sides of a pair.
const (
	moka = iota
	hotSpot
)

type bench struct {
	root, home string // of the project, and of the JDK
	vms        pair[[]string]
	scratch    string // a temporary folder, which takes the compiled programs
	classPath  string
	only       *regexp.Regexp
}

func main() {
	log.SetFlags(0)
	if config := os.Getenv(stopwatchVariable); config != "" {
		runAsStopwatch(config)
	}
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
	b := bench{home: home.Dir}
	b.root, err = os.Getwd()
	if err != nil {
		return err
	}
	b.vms[moka] = append([]string{filepath.Join(b.root, "bin", "moka")}, strings.Fields(*ourFlags)...)
	b.vms[hotSpot] = append([]string{filepath.Join(b.home, "bin", "java")}, strings.Fields(*theirFlags)...)
	b.only, err = regexp.Compile(*only)
	if err != nil {
		return err
	}
	b.scratch, err = os.MkdirTemp("", "moka-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	b.classPath = b.scratch
	if *arm64 != "" {
		return b.instructionTable(strings.Fields(*arm64))
	}
	if _, err := execute(append(slices.Clip(b.vms[moka]), "-Xshare:dump")...); err != nil {
		return err
	}
	switch {
	case *applications:
		return b.applications()
	case *churn:
		return b.churn()
	case *latency:
		return b.latency()
	case *servers:
		return b.servers()
	case *rocksJar != "":
		return b.native(*rocksJar)
	case *h2Jar != "":
		b.classPath += string(filepath.ListSeparator) + *h2Jar
		return b.tableOf("warm", []string{"Warm, ms", "Memory, MB"}, b.warm)
	}
	if err := b.tableOf("startup", []string{"Time, ms", "Memory, MB"}, b.startup); err != nil {
		return err
	}
	return b.tableOf("programs", []string{"Peak, ms", "Cold, ms", "Memory, MB"}, b.benchmark)
}

// folder returns the path of one of the folders of programs.
func (b *bench) folder(name string) string {
	return filepath.Join(b.root, "internal/testing/bench", name)
}

var kindLine = regexp.MustCompile(`(?m)^// kind: *(\w+)`)

type program struct{ name, kind string }

// compile compiles the programs of a folder, and returns those that were asked for.
func (b *bench) compile(folder string) (programs []program, err error) {
	sources, _ := filepath.Glob(filepath.Join(b.folder(folder), "*.java"))
	javac := []string{b.home + "/bin/javac", "-nowarn", "-sourcepath", b.folder("programs"), "-d", b.scratch}
	javac = append(javac, "-cp", b.classPath, "-proc:none")
	if _, err := execute(append(javac, sources...)...); err != nil {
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

// A measurement returns a program's figures, one pair for each column. It may leave out the last ones.
type measurement func(name string) ([]pair[float64], error)

func (b *bench) tableOf(folder string, columns []string, measure measurement) error {
	programs, err := b.compile(folder)
	if err != nil {
		return err
	}
	return table(programs, columns, measure)
}

// table prints a row for each program, and one of the ratios' geometric means.
func table(programs []program, columns []string, measure measurement) error {
	if len(programs) == 0 {
		return nil
	}
	fmt.Printf("| Program | Kind | %s |\n|%s\n", strings.Join(columns, " | "), strings.Repeat("---|", 2+len(columns)))
	logSums, counts := make([]float64, len(columns)), make([]float64, len(columns))
	for _, p := range programs {
		figures, err := measure(p.name)
		if err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
		fmt.Printf("| %s | %s |", p.name, p.kind)
		for i, f := range figures {
			fmt.Printf(" %.2f (%.1f / %.1f) |", f[moka]/f[hotSpot], f[moka], f[hotSpot])
			logSums[i] += math.Log(f[moka] / f[hotSpot])
			counts[i]++
		}
		fmt.Println(strings.Repeat(" |", len(columns)-len(figures)))
	}
	fmt.Print("| Geometric mean | |")
	for i, sum := range logSums {
		fmt.Printf(" %.2f |", math.Exp(sum/counts[i]))
	}
	fmt.Print("\n\n")
	return nil
}

func (b *bench) startup(name string) ([]pair[float64], error) {
	runs, err := b.runClass(startupRuns**rounds, name)
	if err != nil {
		return nil, err
	}
	return []pair[float64]{best(runs, result.wall), best(runs, result.memory)}, nil
}

func (b *bench) benchmark(name string) ([]pair[float64], error) {
	cold, err := b.runClass(2**rounds+1, name, strconv.Itoa(coldIterations))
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
	runs, err := b.runClass(*rounds, name, strconv.Itoa(*iterations))
	if err != nil {
		return nil, err
	}
	return []pair[float64]{best(runs, result.peak), best(runs, result.memory)}, nil
}

// runClass runs a compiled program n times on each VM.
func (b *bench) runClass(n int, args ...string) (pair[[]result], error) {
	return alternate(n, func(side int) (result, error) {
		return execute(slices.Concat(b.vms[side], []string{"-cp", b.classPath}, args)...)
	})
}
