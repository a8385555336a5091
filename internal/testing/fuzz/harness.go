package fuzz

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// resultPrefix starts the line that Frame prints for each program.
const resultPrefix = "result "

// A Harness runs batches on moka.
type Harness struct {
	Moka    []string // the command, which may start with an emulator
	Oracle  *Oracle
	Timeout time.Duration // for one program
}

// A Failure is a program whose result in some mode is not the oracle's.
type Failure struct {
	Program
	// Prelude is the programs that ran before it in its process. They left their profiles in the code that all share.
	Prelude   []Program
	Mode      Mode
	Got, Want string
}

func (f Failure) String() string {
	return fmt.Sprintf("seed %d in mode %s: got %s, want %s", f.Seed, f.Mode.Name, f.Got, f.Want)
}

// An Outcome is how a batch did in one mode.
type Outcome struct {
	Failures []Failure
	CPU      time.Duration
	// The programs, by index, that a compilation log shows at level 4, and leaving that code by deoptimization.
	Optimized, Deoptimized map[int]bool
	Refused                map[int]string // why tier 2 gave up, by the same log
}

func (o *Outcome) log(program int, deoptimized bool, refusal string) {
	switch {
	case deoptimized:
		o.Deoptimized[program] = true
	case refusal != "":
		o.Refused[program] = refusal
	default:
		o.Optimized[program] = true
	}
}

// Run runs a batch until it has seen so many failures. A crash or a hang is the result of
// the program that was running, and a new process takes up the next.
func (h *Harness) Run(b Batch, mode Mode, maxFailures int) Outcome {
	if !mode.Kept {
		return h.runOnce(b, mode, maxFailures)
	}
	cache := filepath.Join(b.Dir, fmt.Sprint(os.Getpid(), ".aot"))
	defer os.Remove(cache)
	first := h.runOnce(b, mode.with("-XX:AOTCache="+cache), maxFailures)
	o := h.runOnce(b, mode.with("-XX:AOTCache="+cache), maxFailures)
	o.Failures, o.CPU = append(first.Failures, o.Failures...), first.CPU+o.CPU
	for i := range o.Failures {
		o.Failures[i].Mode = mode
	}
	return o
}

func (h *Harness) runOnce(b Batch, mode Mode, maxFailures int) Outcome {
	o := Outcome{Optimized: map[int]bool{}, Deoptimized: map[int]bool{}, Refused: map[int]string{}}
	level4 := regexp.MustCompile(` 4 +Fuzz(\d+).*?(?:(uncommon trap|marked for deoptimization)|COMPILE SKIPPED: (.*))?$`)
	for next := 0; next < len(b.Programs) && len(o.Failures) < maxFailures; {
		first := next
		note := func(got string) {
			if got != b.Want[next] {
				o.Failures = append(o.Failures, Failure{b.Programs[next], b.Programs[first:next], mode, got, b.Want[next]})
			}
			next++
		}
		cpu, err := h.execute(h.Command(b, mode, first), func(line string) {
			if result, ok := strings.CutPrefix(line, resultPrefix); ok {
				note(result)
			} else if match := level4.FindStringSubmatch(line); match != nil {
				o.log(number(match[1]), match[2] != "", match[3])
			}
		})
		o.CPU += cpu
		if next < len(b.Programs) {
			note(fmt.Sprintf("a crash (%v)", err))
		}
	}
	o.Failures = o.Failures[:min(len(o.Failures), maxFailures)]
	return o
}

// Command returns the words that run a batch from one of its programs on.
func (h *Harness) Command(b Batch, mode Mode, first int) []string {
	return slices.Concat(h.Moka, mode.Flags, b.arguments(first))
}

// execute runs a command, which gets more time whenever it prints a result.
func (h *Harness) execute(words []string, each func(line string)) (cpu time.Duration, err error) {
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir = os.TempDir() // for the reports of crashes
	// The compilers' garbage would take a quarter of the time with Go's default.
	cmd.Env = append(os.Environ(), "JAVA_HOME="+h.Oracle.JavaHome, "GOGC=400")
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.StdoutPipe()
	if err != nil {
		return 0, err
	}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	timer := time.AfterFunc(h.Timeout, func() { _ = cmd.Process.Kill() }) // it may just have ended
	for lines := bufio.NewScanner(out); lines.Scan(); {
		each(lines.Text())
		if strings.HasPrefix(lines.Text(), resultPrefix) {
			timer.Reset(h.Timeout)
		}
	}
	err = cmd.Wait()
	if !timer.Stop() {
		err = fmt.Errorf("no answer in %v", h.Timeout)
	} else if err != nil {
		err = fmt.Errorf("%w: %.600s", err, bytes.TrimSpace(stderr.Bytes()))
	}
	return cpuTime(cmd.ProcessState), err
}
