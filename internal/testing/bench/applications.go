package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// An application is a shell script that prepares files and starts a VM one or more times. Only the VMs are timed, so
// the script's $VM is this program again, as a stopwatch: it runs the real VM, and appends its figures to a ledger.

// stopwatchVariable holds a stopwatch, as JSON.
const stopwatchVariable = "MOKA_BENCH_STOPWATCH"

// A stopwatch says how to run the VMs of one script.
type stopwatch struct {
	VM     []string
	Ledger string // a file with a line for each VM that has ended
	Cache  string // if not empty, the start of an option that names an AOT cache; each VM of the script has its own
}

// runAsStopwatch is the main function of a script's $VM.
func runAsStopwatch(config string) {
	var w stopwatch
	if err := json.Unmarshal([]byte(config), &w); err != nil {
		log.Fatal(err)
	}
	ledger, err := os.ReadFile(w.Ledger)
	if err != nil {
		log.Fatal(err)
	}
	if w.Cache != "" {
		w.VM = append(w.VM, fmt.Sprint(w.Cache, strings.Count(string(ledger), "\n")))
	}
	cmd := exec.Command(w.VM[0], slices.Concat(w.VM[1:], os.Args[1:])...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	r, err := measure(cmd)
	if cmd.ProcessState == nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(w.Ledger, fmt.Appendf(ledger, "%d %d\n", r.elapsed, r.residentKB), 0o600); err != nil {
		log.Fatal(err)
	}
	os.Exit(cmd.ProcessState.ExitCode())
}

// applications prints the table of first runs, and then that of runs with AOT caches.
func (b *bench) applications() error {
	scripts, _ := filepath.Glob(filepath.Join(b.folder("applications"), "*", "run.sh"))
	var programs []program
	for _, script := range scripts {
		if name := filepath.Base(filepath.Dir(script)); b.only.MatchString(name) {
			programs = append(programs, program{name, "application"})
		}
	}
	if err := table(programs, []string{"Time, ms", "Memory, MB"}, b.firstRun); err != nil {
		return err
	}
	return table(programs, []string{"Filling, ms", "Cached, ms", "Both cached, ms"}, b.cachedRun)
}

func (b *bench) firstRun(name string) ([]pair[float64], error) {
	runs, err := alternate(*rounds, func(side int) (result, error) {
		return b.runScript(name, stopwatch{VM: b.vms[side]})
	})
	return []pair[float64]{best(runs, result.wall), best(runs, result.memory)}, err
}

// cachedRun compares moka with plain HotSpot, as it fills its cache and once it has. Then HotSpot gets its own cache,
// if it can make one for each of the script's VMs.
func (b *bench) cachedRun(name string) ([]pair[float64], error) {
	cache := filepath.Join(b.scratch, name)
	ours := stopwatch{VM: b.vms[moka], Cache: "-XX:AOTCache=" + cache + ".moka"}
	plain := stopwatch{VM: b.vms[hotSpot]}
	// HotSpot refuses to make a cache for a class path with a folder, and says so on standard output.
	quiet := append(slices.Clip(plain.VM), "-Xlog:disable")
	training := stopwatch{VM: quiet, Cache: "-XX:AOTCacheOutput=" + cache + ".hotspot"}
	theirs := stopwatch{VM: quiet, Cache: "-XX:AOTCache=" + cache + ".hotspot"}
	compare := func(n int, watches pair[stopwatch]) (pair[float64], error) {
		runs, err := alternate(n, func(side int) (result, error) { return b.runScript(name, watches[side]) })
		return best(runs, result.wall), err
	}

	filling, err := compare(1, pair[stopwatch]{ours, plain})
	if err != nil {
		return nil, err
	}
	if _, err := b.runScript(name, ours); err != nil {
		return nil, err
	}
	cached, err := compare(*rounds, pair[stopwatch]{ours, plain})
	if err != nil {
		return nil, err
	}
	trained, err := b.runScript(name, training)
	made, _ := filepath.Glob(cache + ".hotspot[0-9]")
	if err != nil || len(made) < trained.processes { // the same script has just run on HotSpot without training
		return []pair[float64]{filling, cached}, nil
	}
	both, err := compare(*rounds, pair[stopwatch]{ours, theirs})
	return []pair[float64]{filling, cached, both}, err
}

// runScript returns the sum of the times of an application's VMs, and the most memory that one took.
func (b *bench) runScript(name string, w stopwatch) (result, error) {
	self, err := os.Executable()
	if err != nil {
		return result{}, err
	}
	// The folder has the same path in every run, since caches remember class paths.
	work := filepath.Join(b.scratch, "work")
	w.Ledger = filepath.Join(b.scratch, "ledger")
	config, err := json.Marshal(w)
	if err := errors.Join(err, os.RemoveAll(work), os.Mkdir(work, 0o700), os.WriteFile(w.Ledger, nil, 0o600)); err != nil {
		return result{}, err
	}
	here := filepath.Join(b.folder("applications"), name)
	cmd := exec.Command("sh", filepath.Join(here, "..", "prelude.sh"))
	cmd.Dir = work
	cmd.Env = append(cmd.Environ(), "VM="+self, "here="+here, "JAVA_HOME="+b.home, stopwatchVariable+"="+string(config))
	script, err := capture(cmd)
	if err != nil {
		return result{}, fmt.Errorf("%w\nThe first line of %s/run.sh names the packages that it needs", err, here)
	}
	return readLedger(w.Ledger, script.stdout)
}

func readLedger(path, stdout string) (result, error) {
	ledger, err := os.ReadFile(path)
	total := result{stdout: stdout}
	for line := range strings.Lines(string(ledger)) {
		var elapsed time.Duration
		var residentKB int64
		if _, err := fmt.Sscan(line, &elapsed, &residentKB); err != nil {
			return total, err
		}
		total.processes++
		total.elapsed += elapsed
		total.residentKB = max(total.residentKB, residentKB)
	}
	return total, err
}
