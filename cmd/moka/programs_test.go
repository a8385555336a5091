package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/moka/moka/internal/testing/javatest"
)

var (
	record   = flag.Bool("record", false, "run the selected programs on the JDK's own VM, and rewrite their .out files")
	allModes = flag.Bool("all-modes", false, "run every program in every mode, not only in those of its folder")
	patience = flag.Duration("patience", 2*time.Minute, "how long one run of a program may take")

	stressSeed = flag.Int("stress-seed", 1, "the seed of the mode shuffled")
)

// modes are the ways to run a program. All must give the same output.
var modes = []struct{ name, flags string }{
	{"default", ""},
	{"int", "-Xint -Xshare:off"},
	{"tier1", "-Xbatch -XX:TieredStopAtLevel=1"},
	{"batch", "-Xbatch -XX:+VerifyIR"},
	{"comp", "-Xcomp -Xshare:off"},
	{"scavenge", "-Xbatch -XX:+ScavengeALot"},
	{"fullgc", "-Xbatch -XX:+FullGCALot"},
	{"deopt", "-Xbatch -XX:+DeoptimizeALot"},
	{"shuffled", "-XX:+StressCompilers -XX:+VerifyIR"},
	{"cached", "-Xbatch -XX:CompileThresholdScaling=0.2"}, // twice, with an AOT cache
	{"observed", "-Xbatch -XX:+VerifyIR -XX:EventLog=/dev/null -XX:EventKinds=default,code,profile,samples " +
		"-XX:SamplesPerSecond=1000"},
	{"checked", "-Xcheck:jni"},
}

// folders holds the modes in which the programs of each folder of testdata/programs run.
var folders = []struct{ name, modes string }{
	{"core", "default int tier1 batch comp scavenge fullgc deopt shuffled cached observed"},
	{"reports", "default int batch"},
	{"platform", "default batch"},
	{"stress", "default"},
	{"moving", "default int tier1 scavenge"},
	{"jit", "default"},
	{"native", "default int batch scavenge fullgc deopt checked"},
}

// TestPrograms runs Java programs and compares what they print with their .out files.
// docs/internals/testing.md describes the directives that a program may start with.
func TestPrograms(t *testing.T) {
	for _, folder := range folders {
		t.Run(folder.name, func(t *testing.T) {
			t.Parallel()
			for _, p := range readFolder(t, folder.name, "gcc") {
				t.Run(p.name, func(t *testing.T) {
					t.Parallel()
					p.test(t, "moka", strings.Fields(folder.modes))
				})
			}
		})
	}
}

type program struct {
	name, classes, outFile string
	libraries              string // the folder of those made of C files, if there are any
	directives             map[string][]string
}

// readFolder compiles the programs in a folder of testdata/programs.
func readFolder(t *testing.T, name, cCompiler string) (programs []program) {
	dir := filepath.Join("testdata/programs", name)
	classes, libraries := javatest.Compile(t, dir), javatest.CompileC(t, dir, cCompiler)
	for _, source := range javatest.Sources(t, dir) {
		p := readProgram(t, source, classes)
		p.libraries = libraries
		programs = append(programs, p)
	}
	return programs
}

var directive = regexp.MustCompile(`(?m)^// (flags|args|cases|modes|exit|log|never): *(.*?)\s*$`)

func readProgram(t *testing.T, source, classes string) program {
	text, err := os.ReadFile(source)
	if err != nil {
		t.Fatal(err)
	}
	stem := strings.TrimSuffix(source, ".java")
	p := program{name: filepath.Base(stem), classes: classes, outFile: stem + ".out", directives: map[string][]string{}}
	for _, match := range directive.FindAllStringSubmatch(string(text), -1) {
		p.directives[match[1]] = append(p.directives[match[1]], match[2])
	}
	return p
}

func (p program) words(key string) []string {
	return strings.Fields(strings.Join(p.directives[key], " "))
}

// quietFlags returns the program's flags without those that print the compilation log.
func (p program) quietFlags() []string {
	flags := slices.DeleteFunc(p.words("flags"), func(flag string) bool {
		return flag == "-XX:+PrintCompilation" || flag == "-XX:+PrintInlining"
	})
	return append([]string{"-XX:CompileCommand=quiet"}, flags...)
}

func (p program) test(t *testing.T, vm string, modeNames []string) {
	if *record {
		if err := os.WriteFile(p.outFile, []byte(p.run(t, javatest.Tool(t, "java"), p.quietFlags())), 0o666); err != nil {
			t.Fatal(err)
		}
		return
	}
	want, err := os.ReadFile(p.outFile)
	if err != nil {
		t.Fatalf("%v: run this test once with -record", err)
	}
	if own := p.words("modes"); len(own) > 0 {
		modeNames = slices.DeleteFunc(own, func(name string) bool { return !slices.Contains(modeNames, name) })
	}
	strict := []string{"-XX:+AbortVMOnCompilationFailure"}
	for _, mode := range modes {
		fits := mode.name != "checked" || p.directives["modes"] == nil // others leave out what -Xcheck:jni asks for
		if mode.name == "default" || !testing.Short() && (*allModes && fits || slices.Contains(modeNames, mode.name)) {
			t.Run(mode.name, func(t *testing.T) {
				flags, runs := slices.Concat(strict, strings.Fields(mode.flags), p.quietFlags()), 1
				if mode.name == "shuffled" {
					flags = append(flags, fmt.Sprint("-XX:StressSeed=", *stressSeed))
				}
				if mode.name == "cached" {
					flags, runs = append(flags, "-XX:AOTCache="+filepath.Join(t.TempDir(), "app.aot")), 2
				}
				for run := range runs {
					if diff := cmp.Diff(strings.Split(string(want), "\n"), strings.Split(p.run(t, vm, flags), "\n")); diff != "" {
						t.Errorf("the output of run %d differs (-want +got):\n%s", run+1, diff)
					}
				}
			})
		}
	}
	if p.directives["log"] != nil {
		t.Run("log", func(t *testing.T) {
			p.checkLog(t, p.run(t, vm, slices.Concat(strict, []string{"-XX:+PrintCompilation"}, p.words("flags"))))
		})
	}
}

// run runs the program, or each of its cases, and returns the standard output.
func (p program) run(t *testing.T, vm string, flags []string) (output string) {
	if p.libraries != "" {
		flags = slices.Concat(flags, []string{"--enable-native-access=ALL-UNNAMED", "-Djava.library.path=" + p.libraries})
	}
	args := slices.Concat(flags, []string{"-cp", p.classes, p.name}, p.words("args"))
	if p.directives["cases"] == nil {
		return p.runOnce(t, vm, args)
	}
	for _, name := range p.words("cases") {
		output += "== " + name + "\n" + p.runOnce(t, vm, append(args, name))
	}
	return output
}

// runOnce runs a command in an empty folder, checks its exit status and returns its standard output.
func (p program) runOnce(t *testing.T, vm string, args []string) string {
	ctx, cancel := context.WithTimeout(t.Context(), *patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, vm, args...)
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.Stdout, cmd.Stderr = t.TempDir(), &stdout, &stderr
	// A program that hangs is asked for a thread dump, and killed a little later.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGQUIT) }
	cmd.WaitDelay = 5 * time.Second
	cmd.Env = append(cmd.Environ(), "LC_ALL=C.UTF-8", "TZ=UTC", "XDG_CACHE_HOME="+javatest.Cache())
	cmd.Env = append(cmd.Env, "JAVA_TOOL_OPTIONS=", "JDK_JAVA_OPTIONS=", "_JAVA_OPTIONS=")
	err := cmd.Run()
	want := "0"
	if exit := p.words("exit"); len(exit) > 0 {
		want = exit[0]
	}
	if strconv.Itoa(exitStatus(cmd.ProcessState)) != want {
		t.Fatalf("%v: %v, want exit status %s (deadline: %v)\nstdout:\n%.20000s\nstderr:\n%.4000s",
			cmd, err, want, ctx.Err(), &stdout, &stderr)
	}
	return stdout.String()
}

// exitStatus returns the status as a shell gives it, since HotSpot ends a fatal error with a signal.
func exitStatus(process *os.ProcessState) int {
	if process != nil {
		if status := process.Sys().(syscall.WaitStatus); status.Signaled() {
			return 128 + int(status.Signal())
		}
	}
	return process.ExitCode()
}

// checkLog requires the "log" patterns to match lines in order, and the "never" patterns to match none.
func (p program) checkLog(t *testing.T, log string) {
	lines := strings.Split(log, "\n")
	rest := lines
	for _, pattern := range p.directives["log"] {
		i := slices.IndexFunc(rest, regexp.MustCompile(pattern).MatchString)
		if i < 0 {
			t.Errorf("the log lacks, in order: %s", pattern)
			break
		}
		rest = rest[i+1:]
	}
	for _, pattern := range p.directives["never"] {
		if i := slices.IndexFunc(lines, regexp.MustCompile(pattern).MatchString); i >= 0 {
			t.Errorf("the log has %q, which matches %s", lines[i], pattern)
		}
	}
	if t.Failed() {
		ours := slices.DeleteFunc(lines, regexp.MustCompile(` (java|jdk|sun)\.\S+::`).MatchString)
		t.Logf("the log, without the JDK's methods:\n%s", strings.Join(ours, "\n"))
	}
}
