// Package explain is the command "moka explain". It runs a program with the event log on, and turns the log into
// one page.
//
// The page carries its data as JSON, and its script builds every element from that as text. Each method's
// details are compressed on their own and unpacked when they are opened, so a large page stays quick.
package explain

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/moka/moka/internal/jdk/jdkhome"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/platform/osproc"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/tools/page"
	"github.com/moka/moka/internal/tools/program"
)

var (
	//go:embed explain.css
	style string
	//go:embed explain.js
	script string
)

// A Plan says what to run, and where the page goes. The program gets the process's standard streams.
type Plan struct {
	Program    program.Program
	Page       string
	SourcePath []string
	Focus      []string // method patterns

	// Signals are passed on to the program, so that one that is interrupted still gets its page.
	// Ended is called when the program has.
	Signals <-chan os.Signal
	Ended   func()
}

const logged = event.KindCompileStarted | event.KindCompileSkipped | event.KindInlining | event.KindInstalled |
	event.KindMadeNotEntrant | event.KindNotCompilable | event.KindDeoptimization | event.KindCodeCacheFull |
	event.KindCode | event.KindGraph | event.KindProfile | event.KindSamples | event.KindCodeCacheSummary

// Run carries out the plan, and returns the program's exit status.
func (p *Plan) Run() (status int, err error) {
	command := p.Program.String()
	extra := []string{fmt.Sprint("-XX:EventKinds=", logged)}
	for _, pattern := range p.Focus {
		extra = append(extra, "-XX:CompileCommand=quiet", "-XX:CompileCommand=LogGraphs,"+pattern)
	}
	// Most programs that are explained are short.
	p.Program.Options = slices.Insert(p.Program.Options, 0, "-XX:SamplesPerSecond=500")
	options, err := flags.Parse(slices.Concat(p.Program.Options, extra))
	if err != nil {
		return 0, err
	}
	home, err := jdkhome.Find(p.Program.JavaHome)
	if err != nil {
		return 0, err
	}
	if err := program.CheckOutput(p.Page); err != nil {
		return 0, err
	}
	dir, err := os.MkdirTemp("", "moka-explain-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	log := filepath.Join(dir, "events")
	status, err = p.runProgram(append(extra, "-XX:EventLog="+log))
	if err != nil {
		return 0, err
	}
	r := newRun(options)
	if err := event.ReadFile(log, r.add); err != nil {
		return 0, fmt.Errorf("the program ended with status %d, and there is nothing to explain: %w", status, err)
	}
	sources := findSources(p.SourcePath, &p.Program, home.Dir)
	defer sources.close()
	// Marshal escapes <, so nothing in the data can end the script.
	data, _ := json.Marshal(r.overview(p.Program.Target, command, status, sources))
	body := fmt.Sprintf("<main></main>\n<noscript>This page needs JavaScript.</noscript>\n"+
		"<script id=data type=application/json>%s</script>\n<script type=module>\n%s</script>", data, script)
	if err := os.WriteFile(p.Page, page.Build(p.Program.Target+" on moka", style, body), 0o666); err != nil {
		return 0, err
	}
	fmt.Fprintln(os.Stderr, "moka explain: wrote", p.Page)
	return status, nil
}

func (p *Plan) runProgram(options []string) (status int, err error) {
	defer p.Ended()
	cmd := p.Program.OnMoka(context.Background(), options...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	for {
		select {
		case signal := <-p.Signals:
			_ = cmd.Process.Signal(signal) // it may just have ended
		case err := <-done:
			if cmd.ProcessState == nil {
				return 0, err
			}
			return osproc.ExitStatus(cmd.ProcessState), nil
		}
	}
}
