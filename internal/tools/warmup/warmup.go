// Package warmup is the command "moka warmup". It times a benchmark in fresh processes, has package curve
// classify the times, and sets the VM's events against them.
//
// Whatever stops a run, the forks that have finished are reported.
package warmup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/moka/moka/internal/tools/curve"
	"github.com/moka/moka/internal/tools/program"
)

// A Plan says what to measure, and where the results go.
type Plan struct {
	// Program's target is Class::method, or else a program that prints its own timings.
	Program           program.Program
	Forks, Iterations int
	Tolerance         curve.Tolerance
	Timings           Pattern
	Rivals            []Rival
	Files             []File

	Stdout, Stderr *os.File
}

// A Rival is a configuration to compare with: moka with more options, or another JVM.
type Rival struct {
	Options []string
	Java    string
}

func (r Rival) String() string {
	if r.Java != "" {
		// A JDK is best known by its folder.
		if home, ok := strings.CutSuffix(r.Java, "/bin/java"); ok {
			return "java " + filepath.Base(home)
		}
		return "java " + r.Java
	}
	return strings.Join(append([]string{"moka"}, r.Options...), " ")
}

// A File is a place for the results in one format.
type File struct {
	Path   string
	Format func(*Report) []byte
}

// A Report is the result of a Plan. Times are in nanoseconds.
type Report struct {
	Benchmark string `json:"benchmark"`
	Command   string `json:"command"`
	// First is the number that is shown for iteration zero: a program that counts its rounds is taken at its word.
	First   int       `json:"first_iteration"`
	Stopped string    `json:"stopped,omitempty"` // why some forks are missing
	Results []*Result `json:"configurations"`
}

// A Result is the forks of one configuration. It has at least one.
type Result struct {
	Name string `json:"name"`
	curve.Summary
	Forks []*Fork `json:"forks"`
}

// A Fork is one process.
type Fork struct {
	curve.Curve
	Events []Event `json:"events"`
}

// typical returns the index of the first fork of the commonest class.
func (r *Result) typical() (best int) {
	counts := r.classCounts()
	for i, f := range r.Forks {
		if counts[f.Class] > counts[r.Forks[best].Class] {
			best = i
		}
	}
	return best
}

func (r *Result) classCounts() map[curve.Class]int {
	counts := map[curve.Class]int{}
	for _, f := range r.Forks {
		counts[f.Class]++
	}
	return counts
}

// ErrInterrupted says that the context ended before the last fork did.
var ErrInterrupted = errors.New("interrupted")

// Run carries out the plan.
func (p *Plan) Run(ctx context.Context) error {
	for _, f := range p.Files {
		if err := program.CheckOutput(f.Path); err != nil {
			return err
		}
	}
	r, err := newRunner(p)
	if err != nil {
		return err
	}
	defer r.close()
	report := &Report{Benchmark: p.Program.Target, Command: p.Program.String()}
	finished, err := r.runAll(ctx, report)
	if finished == 0 {
		return err
	}
	if err != nil {
		err = fmt.Errorf("%w; the results are of the %s that had finished", err, count(finished, "fork"))
		report.Stopped = err.Error()
	}
	report.Results = slices.DeleteFunc(report.Results, func(r *Result) bool { return len(r.Forks) == 0 })
	for _, result := range report.Results {
		var curves []*curve.Curve
		for _, f := range result.Forks {
			curves = append(curves, &f.Curve)
		}
		result.Summary = curve.Summarize(curves)
	}
	for _, f := range p.Files {
		err = errors.Join(err, os.WriteFile(f.Path, f.Format(report), 0o666))
	}
	_, printing := io.WriteString(p.Stdout, report.text())
	return errors.Join(err, printing)
}
