package fuzz

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

//go:embed java/Oracle.java
var oracleSource []byte

// frameSources are what the programs extend and use.
//
//go:embed java/*Frame.java java/Part.java
var frameSources embed.FS

// smallHeap is the heap of programs that collect or fill it.
const smallHeap = "-Xmx10m"

// A Batch is programs that share a folder of classes, and a process when they run.
type Batch struct {
	Programs []Program
	Dir      string
	Want     []string // HotSpot's results
}

func (b Batch) collects() bool { return KindOf(b.Programs[0].Seed).Collects() }

// arguments returns what follows the flags, for either VM to run the batch from one of its programs on.
func (b Batch) arguments(first int) []string {
	arguments := []string{"-cp", b.Dir, "Frame", strconv.Itoa(first), strconv.Itoa(len(b.Programs))}
	if b.collects() {
		return slices.Insert(arguments, 0, smallHeap)
	}
	return arguments
}

// An Oracle compiles programs and runs them on HotSpot, in one process that starts when it is first needed.
type Oracle struct {
	JavaHome string
	Flags    []string
	CPU      time.Duration // that it has taken, once it is closed

	cmd      *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Scanner
	stderr   bytes.Buffer
}

// Prepare returns the programs as a batch in a folder under corpus. Nothing in it depends on moka, and
// its name depends on all that is in it, so a later call finds the work done.
func (o *Oracle) Prepare(corpus string, programs []Program) (Batch, error) {
	corpus, err := filepath.Abs(corpus)
	if err != nil {
		return Batch{}, err
	}
	files := batchFiles(programs)
	key := sha256.New()
	for _, f := range files {
		key.Write(f.data)
	}
	b := Batch{Programs: programs, Dir: filepath.Join(corpus, fmt.Sprintf("%d-%x", programs[0].Seed, key.Sum(nil)[:6]))}
	results := filepath.Join(b.Dir, "results")
	if known, _ := os.ReadFile(results); bytes.Count(known, []byte("\n")) == len(programs) {
		b.Want = strings.Fields(string(known))
		return b, nil
	}
	err = os.MkdirAll(b.Dir, 0o777)
	for _, f := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(b.Dir, f.name), f.data, 0o666))
	}
	if err != nil {
		return b, err
	}
	b.Want, err = o.ask(b)
	if err != nil {
		return b, err
	}
	return b, os.WriteFile(results, []byte(strings.Join(b.Want, "\n")+"\n"), 0o666)
}

type file struct {
	name string
	data []byte
}

// batchFiles returns the sources of the Java programs, and the listings and classes of the others.
func batchFiles(programs []Program) []file {
	var files []file
	entries, _ := frameSources.ReadDir("java") // embedded files cannot fail
	for _, entry := range entries {
		data, _ := frameSources.ReadFile("java/" + entry.Name())
		files = append(files, file{entry.Name(), data})
	}
	source := []byte("import java.lang.ref.*;\nimport java.util.*;\n")
	for i, p := range programs {
		class := className(i)
		if text := p.Text(class); KindOf(p.Seed) == Assembly {
			files = append(files, file{class + ".txt", []byte(text)}, file{class + ".class", assemble(class, text)})
		} else {
			source = fmt.Appendf(source, "\n// seed %d\n%s", p.Seed, text)
		}
	}
	return append(files, file{"Programs.java", source})
}

func className(index int) string { return "Fuzz" + strconv.Itoa(index) }

// ask compiles a batch, and returns its results.
func (o *Oracle) ask(b Batch) ([]string, error) {
	run := o.runBesideJavac
	if b.collects() {
		run = o.runApart
	}
	lines, err := run(b)
	if err != nil {
		return nil, fmt.Errorf("HotSpot ended on the programs in %s: %w", b.Dir, err)
	}
	var results []string
	for i, line := range lines {
		result := strings.TrimPrefix(line, resultPrefix)
		if _, err := strconv.ParseInt(result, 10, 64); err != nil {
			return nil, fmt.Errorf("seed %d makes a bad program: HotSpot gives %s", b.Programs[i].Seed, result)
		}
		results = append(results, result)
	}
	return results, nil
}

func (o *Oracle) runBesideJavac(b Batch) ([]string, error) { return o.request(b.Dir, len(b.Programs)) }

// runApart runs a batch in a process of its own, since javac's heap is too large to collect or fill cheaply.
func (o *Oracle) runApart(b Batch) ([]string, error) {
	if _, err := o.request(b.Dir, 0); err != nil {
		return nil, err
	}
	cmd := o.command(append([]string{"-XX:TieredStopAtLevel=1"}, b.arguments(0)...)...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%w\n%s", err, &stderr)
	}
	o.CPU += cpuTime(cmd.ProcessState)
	return strings.Split(strings.TrimSpace(string(out)), "\n"), nil
}

// request has the sources in a folder compiled, and returns the lines that its first programs print.
func (o *Oracle) request(dir string, programs int) (lines []string, err error) {
	if o.cmd == nil {
		if err := o.start(dir); err != nil {
			return nil, err
		}
	}
	if _, err := fmt.Fprintf(o.requests, "%s\n%d\n", dir, programs); err != nil {
		return nil, err
	}
	for o.answers.Scan() {
		if o.answers.Text() == "done" {
			return lines, nil
		}
		lines = append(lines, o.answers.Text())
	}
	err = o.Close()
	return nil, fmt.Errorf("%w\n%s", err, &o.stderr)
}

// command has HotSpot interpret the programs, so that no fault of its own compilers gets into the results.
func (o *Oracle) command(arguments ...string) *exec.Cmd {
	flags := []string{"-XX:+UseSerialGC", "-XX:-StackTraceInThrowable",
		"-XX:CompileCommand=quiet", "-XX:CompileCommand=exclude,Fuzz*::*"}
	return exec.Command(filepath.Join(o.JavaHome, "bin", "java"), slices.Concat(flags, o.Flags, arguments)...)
}

func (o *Oracle) start(dir string) error {
	source := filepath.Join(dir, "Oracle.java")
	if err := os.WriteFile(source, oracleSource, 0o666); err != nil {
		return err
	}
	cmd := o.command("-Xmn256m", source)
	cmd.Stderr = &o.stderr
	requests, inErr := cmd.StdinPipe()
	answers, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return err
	}
	o.cmd, o.requests, o.answers = cmd, requests, bufio.NewScanner(answers)
	return nil
}

// Close ends the process, if there is one.
func (o *Oracle) Close() error {
	if o.cmd == nil {
		return nil
	}
	o.requests.Close()
	for o.answers.Scan() { // it must not block on a full pipe
	}
	err := o.cmd.Wait()
	o.CPU += cpuTime(o.cmd.ProcessState)
	o.cmd = nil
	return err
}

func cpuTime(p *os.ProcessState) time.Duration { return p.UserTime() + p.SystemTime() }
