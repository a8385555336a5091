package fuzz

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

//go:embed java/Oracle.java
var oracleSource []byte

//go:embed java/Frame.java
var frameSource []byte

// A Batch is programs that share a folder of classes, and a process when they run.
type Batch struct {
	Programs []Program
	Dir      string
	Want     []string // HotSpot's results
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
	if b.Want, err = o.ask(b); err != nil {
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
	files := []file{{"Frame.java", frameSource}}
	source := []byte("import java.util.*;\n")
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

func (o *Oracle) ask(b Batch) (results []string, err error) {
	if o.cmd == nil {
		if err := o.start(b.Dir); err != nil {
			return nil, err
		}
	}
	if _, err := fmt.Fprintf(o.requests, "%s\n%d\n", b.Dir, len(b.Programs)); err != nil {
		return nil, err
	}
	for _, p := range b.Programs {
		if !o.answers.Scan() {
			err := o.Close()
			return nil, fmt.Errorf("HotSpot ended on the programs in %s: %w\n%s", b.Dir, err, &o.stderr)
		}
		result := strings.TrimPrefix(o.answers.Text(), resultPrefix)
		if _, err := strconv.ParseInt(result, 10, 64); err != nil {
			return nil, errors.Join(fmt.Errorf("seed %d makes a bad program: HotSpot gives %s", p.Seed, result), o.Close())
		}
		results = append(results, result)
	}
	return results, nil
}

func (o *Oracle) start(dir string) error {
	source := filepath.Join(dir, "Oracle.java")
	if err := os.WriteFile(source, oracleSource, 0o666); err != nil {
		return err
	}
	// HotSpot interprets the programs, so no fault of its own compilers gets into the results.
	args := append([]string{"-XX:+UseSerialGC", "-Xmn256m", "-XX:-StackTraceInThrowable", "-XX:CompileCommand=quiet", "-XX:CompileCommand=exclude,Fuzz*::*"}, o.Flags...)
	cmd := exec.Command(filepath.Join(o.JavaHome, "bin", "java"), append(args, source)...)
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
