package warmup

import (
	"context"
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/platform/filesys"
	"github.com/moka/moka/internal/platform/osproc"
	"github.com/moka/moka/internal/tools/curve"
	"github.com/moka/moka/internal/tools/program"
)

// The class is committed so that building moka needs no JDK. A test checks it against the source.
//
//go:generate sh -c "\"$JAVA_HOME/bin/javac\" --release 11 -g:none -XDstringConcat=inline -d classes Harness.java"
//go:embed classes/moka/Harness.class
var harness []byte

const (
	harnessClass = "moka/Harness"
	recordSize   = 16 // of an iteration in the harness's file
)

// A runner runs the forks of a plan, one at a time.
type runner struct {
	*Plan
	program   program.Program // with the harness in place of a method
	harnessed bool
	dir       string
	// The files of the current fork. Times gets the harness's records, or else the program's output.
	times, events string
}

// A timing is one iteration.
type timing struct {
	nanoseconds float64
	end         time.Duration // the VM's uptime
}

func newRunner(p *Plan) (*runner, error) {
	for _, rival := range p.Rivals {
		if _, err := exec.LookPath(rival.Java); rival.Java != "" && err != nil {
			return nil, fmt.Errorf("--vs-java needs the path of a java command: %w", err)
		}
	}
	dir, err := os.MkdirTemp("", "moka-warmup-")
	if err != nil {
		return nil, err
	}
	r := &runner{
		Plan:    p,
		program: p.Program,
		dir:     dir,
		times:   filepath.Join(dir, "times"),
		events:  filepath.Join(dir, "events"),
	}
	class, method, harnessed := strings.Cut(p.Program.Target, "::")
	r.harnessed = harnessed
	if !harnessed {
		return r, nil
	}
	r.program.ClassPath = p.Program.Classes() + ":" + dir
	r.program.Target, r.program.Args = harnessClass, []string{class, method, strconv.Itoa(p.Iterations), r.times}
	path := filepath.Join(dir, harnessClass+".class")
	if err := errors.Join(os.Mkdir(filepath.Dir(path), 0o700), os.WriteFile(path, harness, 0o600)); err != nil {
		r.close()
		return nil, err
	}
	return r, nil
}

func (r *runner) close() { os.RemoveAll(r.dir) }

// runAll takes the configurations in turn, so that a change in the machine's load falls on all alike.
func (r *runner) runAll(ctx context.Context, report *Report) (finished int, err error) {
	rivals := append([]Rival{{}}, r.Rivals...)
	for _, rival := range rivals {
		report.Results = append(report.Results, &Result{Name: rival.String()})
		if rival.Java == "" {
			// Otherwise the first fork would boot cold, and the second share the machine with the snapshot's builder.
			_ = r.program.OnMoka(ctx, append(slices.Clip(rival.Options), "-Xshare:dump")...).Run()
		}
	}
	for number := 1; number <= r.Forks; number++ {
		for i, rival := range rivals {
			name := fmt.Sprintf("fork %d of %d on %v", number, r.Forks, rival)
			err := r.runFork(ctx, name, rival)
			if ctx.Err() != nil {
				return finished, fmt.Errorf("%w in %s", ErrInterrupted, name)
			}
			var fork *Fork
			if err == nil {
				fork, err = r.readFork(rival, report)
			}
			if err != nil {
				return finished, fmt.Errorf("%s failed: %w", name, err)
			}
			fmt.Fprintf(r.Stderr, "%s: %s\n", name, fork.Class)
			report.Results[i].Forks = append(report.Results[i].Forks, fork)
			finished++
		}
	}
	return finished, nil
}

func (r *runner) command(ctx context.Context, rival Rival) *exec.Cmd {
	if rival.Java != "" {
		return r.program.OnJava(ctx, rival.Java)
	}
	kinds := event.KindInstalled | event.KindDeoptimization | event.KindMadeNotEntrant | event.KindCollection
	if !r.harnessed {
		kinds |= event.KindOutput
	}
	options := append(slices.Clip(rival.Options), "-XX:EventLog="+r.events, fmt.Sprint("-XX:EventKinds=", kinds))
	return r.program.OnMoka(ctx, options...)
}

func (r *runner) runFork(ctx context.Context, name string, rival Rival) error {
	times, err := os.Create(r.times)
	if err != nil {
		return err
	}
	defer times.Close()
	cmd := r.command(ctx, rival)
	cmd.Stdout, cmd.Stderr = times, r.Stderr
	if r.harnessed {
		cmd.Stdout = r.Stderr
	}
	// In a group of its own the fork does not see Ctrl-C, which would look like its failure.
	osproc.RunInOwnGroup(cmd)
	if err := cmd.Start(); err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	err = r.showProgress(name, times, done)
	if err != nil && !r.harnessed && ctx.Err() == nil {
		const tail = 2000 // a VM that cannot start says why on its standard output
		output, _ := os.ReadFile(r.times)
		r.Stderr.Write(output[max(0, len(output)-tail):])
	}
	return err
}

// showProgress keeps a line on the terminal up to date until the fork is done.
func (r *runner) showProgress(name string, times *os.File, done <-chan error) error {
	if !filesys.Descriptor(r.Stderr.Fd()).IsTerminal() {
		return <-done
	}
	const clearLine = "\x1b[K"
	defer r.Stderr.WriteString(clearLine)
	for start := time.Now(); ; {
		state := fmt.Sprint(time.Since(start).Truncate(time.Second))
		if info, err := times.Stat(); err == nil && r.harnessed {
			state = fmt.Sprintf("iteration %d of %d, %s", info.Size()/recordSize, r.Iterations, state)
		}
		fmt.Fprintf(r.Stderr, "%s: %s%s\r", name, state, clearLine)
		select {
		case err := <-done:
			return err
		case <-time.After(time.Second / 2):
		}
	}
}

// readFork reads the files that a fork has left.
func (r *runner) readFork(rival Rival, report *Report) (*Fork, error) {
	data, err := os.ReadFile(r.times)
	if err != nil {
		return nil, err
	}
	log := eventLog{printed: printedTimings{pattern: r.Timings}}
	if rival.Java != "" && !r.harnessed {
		log.printed.add(0, string(data))
	} else if rival.Java == "" {
		if err := event.ReadFile(r.events, log.add); err != nil {
			return nil, err
		}
	}
	var timings []timing
	var start time.Duration
	if r.harnessed {
		timings, start, err = r.decodeRecords(data, log.nanoTime)
	} else {
		timings, report.First, err = log.printed.finish()
	}
	if err != nil {
		return nil, err
	}
	times := make([]float64, len(timings))
	for i, t := range timings {
		times[i] = t.nanoseconds
	}
	fork := &Fork{Curve: curve.Classify(times, r.Tolerance)}
	fork.place(log.events, start, timings)
	return fork, nil
}

// decodeRecords returns the harness's timings, and the uptime at which the first began.
func (r *runner) decodeRecords(data []byte, nanoTime int64) (timings []timing, start time.Duration, err error) {
	if len(data) != r.Iterations*recordSize {
		return nil, 0, errors.New("the benchmark ended the VM before its last iteration")
	}
	uptime := func(b []byte) time.Duration { return time.Duration(int64(binary.BigEndian.Uint64(b)) - nanoTime) }
	for record := range slices.Chunk(data, recordSize) {
		end := uptime(record[8:])
		timings = append(timings, timing{float64(end - uptime(record)), end})
	}
	return timings, uptime(data), nil
}
