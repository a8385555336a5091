package launcher

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/moka/moka/internal/platform/ossignal"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/tools/curve"
	"github.com/moka/moka/internal/tools/warmup"
)

const warmupUsage = `Usage: moka warmup [options] [VM options] <class>::<method>
       moka warmup [options] [VM options] <main class, -jar file or source file> [args...]

Times a static method without parameters in fresh processes, or takes the timings that a
program prints. It plots them, classifies the curves, and says what the VM did at each step.

  --forks <n>             how many processes to run (5)
  --iterations <n>        how often each calls the method (1000)
  --tolerance <size>      the least change of speed that counts, such as 1ms or 2% (5%)
  --timings <pattern>     where a printed line has its time, such as 'took {ms}'
  --vs <VM options>       compare with moka under more options, such as -Xint
  --vs-java <java>        compare with another JVM
  --json, --csv, --bench, --svg, --html <file>
                          write all results, the times, lines for benchstat, the plot or a page
`

// warmupCommand carries out "moka warmup".
func warmupCommand(args []string) (status int, err error) {
	plan := &warmup.Plan{Forks: 5, Tolerance: curve.Tolerance{Share: 0.05}, Stdout: os.Stdout, Stderr: os.Stderr}
	run, err := readProgram("warmup", warmupUsage, args, warmupSettings(plan))
	if run == nil {
		return 0, err
	}
	plan.Program = *run
	if err := settleWarmup(plan); err != nil {
		return 0, err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, ossignal.SIGTERM, ossignal.SIGHUP)
	defer stop()
	err = plan.Run(ctx)
	if errors.Is(err, warmup.ErrInterrupted) {
		report(err)
		return 128 + int(ossignal.SIGINT), nil
	}
	return 0, err
}

// settleWarmup refuses what does not go together, and options that a fork would refuse.
func settleWarmup(plan *warmup.Plan) error {
	run := &plan.Program
	switch isMethod := strings.Contains(run.Target, "::"); {
	case isMethod && len(run.Args) > 0:
		return refuse("a method takes no arguments: put %s before %s", run.Args[0], run.Target)
	case isMethod && len(run.Launch) > 0:
		return refuse("option %s is not allowed with a method: give its class path with -cp", run.Launch[0])
	case isMethod && plan.Timings != warmup.Pattern{}:
		return refuse("--timings is for a program that prints its timings, and not for a method")
	case !isMethod && plan.Iterations != 0:
		return refuse("--iterations is for a method, named as Class::method; a program runs its own")
	case plan.Iterations == 0:
		plan.Iterations = 1000
	}
	for _, rival := range append([]warmup.Rival{{}}, plan.Rivals...) {
		if _, err := flags.Parse(slices.Concat(run.Options, rival.Options)); err != nil {
			return err
		}
	}
	return nil
}

func warmupSettings(plan *warmup.Plan) []setting {
	number := func(name string, n *int, least, most int) setting {
		return setting{name, fmt.Sprintf("a number from %d to %d", least, most), func(value string) bool {
			var err error
			*n, err = strconv.Atoi(value)
			return err == nil && least <= *n && *n <= most
		}}
	}
	file := func(name string, format func(*warmup.Report) []byte) setting {
		return setting{name, "the name of a file", func(path string) bool {
			plan.Files = append(plan.Files, warmup.File{Path: path, Format: format})
			return !strings.HasPrefix(path, "-")
		}}
	}
	return []setting{
		number("--forks", &plan.Forks, 1, 1000),
		number("--iterations", &plan.Iterations, curve.MinIterations, curve.MaxIterations),
		{"--tolerance", "a percentage such as 5%, or a time such as 1ms", func(value string) (ok bool) {
			plan.Tolerance, ok = parseTolerance(value)
			return ok
		}},
		{"--timings", "a pattern with {ns}, {us}, {ms} or {s} in place of the time", func(value string) (ok bool) {
			plan.Timings, ok = warmup.ParsePattern(value)
			return ok
		}},
		{"--vs", "VM options, such as -Xint", func(value string) bool {
			options, ok := flags.SplitWords(value)
			plan.Rivals = append(plan.Rivals, warmup.Rival{Options: options})
			return ok && len(options) > 0
		}},
		{"--vs-java", "the path of a java command", func(path string) bool {
			plan.Rivals = append(plan.Rivals, warmup.Rival{Java: path})
			return true
		}},
		file("--json", warmup.JSON), file("--csv", warmup.CSV), file("--bench", warmup.Benchstat),
		file("--svg", warmup.SVG), file("--html", warmup.HTML),
	}
}

func parseTolerance(text string) (curve.Tolerance, bool) {
	if digits, ok := strings.CutSuffix(text, "%"); ok {
		percent, err := strconv.ParseFloat(digits, 64)
		return curve.Tolerance{Share: percent / 100}, err == nil && 0 <= percent && percent <= 100
	}
	d, err := time.ParseDuration(text)
	return curve.Tolerance{Nanoseconds: float64(d)}, err == nil && d >= 0
}
