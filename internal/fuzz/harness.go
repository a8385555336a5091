package fuzz

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

//go:embed Driver.java.txt
var driver []byte

// A Mode is one way to run programs.
type Mode struct {
	Name  string
	Flags []string
}

// Modes returns the modes in which moka must agree with the oracle.
func Modes() []Mode {
	// With these thresholds, level 4 is reached within a program's first phase.
	const early = "-XX:+AbortVMOnCompilationFailure -XX:+VerifyIR -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,Fuzz*::upset " +
		"-XX:Tier3InvokeNotifyFreqLog=5 -XX:Tier4InvocationThreshold=200 -XX:Tier4MinInvocationThreshold=100 "
	const loops = " -XX:Tier0BackedgeNotifyFreqLog=5 -XX:Tier3BackedgeNotifyFreqLog=5 -XX:Tier3BackEdgeThreshold=60 -XX:Tier4BackEdgeThreshold=300"
	mode := func(name, flags string) Mode { return Mode{name, strings.Fields(flags)} }
	return []Mode{
		mode("int", "-Xint"),
		mode("level1", early+"-Xbatch -XX:TieredStopAtLevel=1"+loops),
		mode("level3", early+"-Xbatch -XX:TieredStopAtLevel=3"),
		mode("level4", early+"-Xbatch"),
		mode("osr", early+"-Xbatch"+loops),
		mode("background", early+"-XX:Tier3DelayOn=1 -XX:Tier3DelayOff=0"+loops),
		mode("comp", early+"-Xcomp -XX:CompileCommand=compileonly,Fuzz*::*"),
		mode("scavenge", early+"-Xbatch -XX:+ScavengeALot"),
		mode("deopt", early+"-Xbatch -XX:+DeoptimizeALot"),
	}
}

// A Harness runs programs on moka and on HotSpot, its oracle. Many programs share each process.
type Harness struct {
	Moka     []string // the command, which may start with an emulator
	JavaHome string
	Dir      string        // for sources and classes
	Timeout  time.Duration // for one program
}

// A Failure is a program whose result in some mode is not the oracle's.
type Failure struct {
	Program
	Mode      Mode
	Got, Want string
}

func (f Failure) String() string {
	return fmt.Sprintf("seed %d in mode %s: got %s, want %s", f.Seed, f.Mode.Name, f.Got, f.Want)
}

// Check runs the programs in the modes, and returns the first failure of each program that has one.
func (h *Harness) Check(programs []Program, modes []Mode) ([]Failure, error) {
	classes, err := h.build(programs)
	if err != nil {
		return nil, err
	}
	want := h.run([]string{filepath.Join(h.JavaHome, "bin", "java"), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"}, classes)
	for i, result := range want {
		if _, err := strconv.ParseInt(result, 10, 64); err != nil {
			return nil, fmt.Errorf("seed %d makes a bad program: HotSpot gives %s", programs[i].Seed, result)
		}
	}
	var failures []Failure
	failed := make([]bool, len(programs))
	for _, mode := range modes {
		for i, got := range h.run(slices.Concat(h.Moka, mode.Flags), classes) {
			if got != want[i] && !failed[i] {
				failed[i] = true
				failures = append(failures, Failure{programs[i], mode, got, want[i]})
			}
		}
	}
	return failures, nil
}

func className(p Program, index int) string { return fmt.Sprintf("Fuzz%d_%d", p.Seed, index) }

// build replaces the contents of Dir with the programs, and returns their classes.
func (h *Harness) build(programs []Program) (classes []string, err error) {
	if err := os.RemoveAll(h.Dir); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(h.Dir, 0o777); err != nil {
		return nil, err
	}
	sources := []string{filepath.Join(h.Dir, "Driver.java")}
	if err := os.WriteFile(sources[0], driver, 0o666); err != nil {
		return nil, err
	}
	for i, p := range programs {
		class := className(p, i)
		source, err := p.save(h.Dir, class)
		if err != nil {
			return nil, err
		}
		if classes = append(classes, class); source != "" {
			sources = append(sources, source)
		}
	}
	javac := exec.Command(filepath.Join(h.JavaHome, "bin", "javac"),
		append([]string{"-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-nowarn", "-proc:none", "-d", h.Dir}, sources...)...)
	if out, err := javac.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("compile the generated programs: %w\n%s", err, out)
	}
	return classes, nil
}

// run returns one result for each class. A crash or a hang is the result of the program
// that was running, and a new process takes up the next.
func (h *Harness) run(command, classes []string) []string {
	var results []string
	for len(results) < len(classes) {
		ctx, cancel := context.WithCancel(context.Background())
		out := progress{limit: h.Timeout, timer: time.AfterFunc(h.Timeout, cancel)}
		var stderr bytes.Buffer
		cmd := h.command(ctx, slices.Concat(command, []string{"-cp", h.Dir, "Driver"}, classes[len(results):]))
		cmd.Stdout, cmd.Stderr = &out, &stderr
		err := cmd.Run()
		if ctx.Err() != nil {
			err = fmt.Errorf("no answer in %v", h.Timeout)
		}
		out.timer.Stop()
		cancel()
		for line := range strings.Lines(out.text.String()) {
			if result, ok := strings.CutPrefix(line, "result "); ok {
				results = append(results, strings.TrimSpace(result))
			}
		}
		if len(results) < len(classes) {
			results = append(results, fmt.Sprintf("a crash (%v): %.300s", err, strings.TrimSpace(stderr.String())))
		}
	}
	return results
}

func (h *Harness) command(ctx context.Context, words []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Env = append(os.Environ(), "JAVA_HOME="+h.JavaHome)
	return cmd
}

// progress collects output, and gives the process more time whenever there is some.
type progress struct {
	text  strings.Builder
	timer *time.Timer
	limit time.Duration
}

func (p *progress) Write(b []byte) (int, error) {
	p.timer.Reset(p.limit)
	return p.text.Write(b)
}
