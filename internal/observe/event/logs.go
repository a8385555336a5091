package event

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/moka/moka/internal/runtime/flags"
)

const compilationKinds = KindCompileStarted | KindCompileSkipped | KindMadeNotEntrant

// Logs prints events in HotSpot's formats. Each event is one Write.
type Logs struct {
	// Out is where the VM's own output goes: stdout, unless -XX:+DisplayVMOutputToStderr is given.
	Out io.Writer

	stderr  io.Writer
	options *flags.Options
	files   []*logFile

	onStdout map[string]*TopicLog // by tags
}

// StartLogs prints what the options ask for at start-up, and subscribes to the events that they ask to see.
func StartLogs(s *Stream, o *flags.Options, stdout, stderr io.Writer) (*Logs, error) {
	l := &Logs{Out: stdout, stderr: stderr, options: o, onStdout: map[string]*TopicLog{}}
	if o.DisplayVMOutputToStderr {
		l.Out = stderr
	}
	if o.PrintVMOptions {
		o.WriteGiven(l.Out)
	}
	if o.PrintWarnings {
		for _, warning := range o.Warnings {
			l.Warn(warning)
		}
	}
	if o.Commands.Echo != "" {
		io.WriteString(l.Out, o.Commands.Echo)
	}
	if o.PrintFlagsFinal {
		o.WriteFinal(l.Out)
	}
	for i := range o.Logs {
		if err := l.startUnified(s, &o.Logs[i], stdout); err != nil {
			return nil, errors.Join(err, l.Close())
		}
	}
	if o.PrintCompilation || o.Commands.Logs() {
		s.Subscribe(compilationKinds, l.printCompilation)
	}
	if o.PrintCompilation {
		s.Subscribe(KindNotCompilable, l.printNotCompilable)
	}
	if o.PrintInlining || o.Commands.Logs() {
		s.Subscribe(KindInlining, l.printInlining)
	}
	if o.PrintAssembly || o.Commands.Logs() {
		s.Subscribe(KindAssembly, l.printAssembly)
	}
	if o.PrintCodeCache {
		s.Subscribe(KindCodeCacheSummary, func(_ time.Duration, e Event) { fmt.Fprint(l.Out, e) })
	}
	s.Subscribe(KindCodeCacheFull, l.printCodeCacheFull)
	if o.CITime {
		s.Subscribe(KindInstalled|KindCompileSkipped|KindCodeCacheSummary, (&compilerTimes{out: l.Out}).listen)
	}
	err := errors.Join(l.startEventLog(s), l.startCompilationLog(s), l.startPerfMap(s), l.startCPUProfile(s))
	if err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

// Warn prints a warning from the VM on stderr.
func (l *Logs) Warn(message string) { io.WriteString(l.stderr, "moka warning: "+message+"\n") }

// Close closes the logs' files.
func (l *Logs) Close() error {
	var err error
	for _, f := range l.files {
		err = errors.Join(err, f.file.Close())
	}
	return err
}

func (l *Logs) directives(m Method) flags.Directives {
	return l.options.Commands.For(m.Class, m.Name, m.Descriptor)
}

func (l *Logs) printCompilation(uptime time.Duration, e Event) {
	c, note := compilationNote(e)
	if l.options.PrintCompilation || l.directives(c.Method).PrintCompilation {
		fmt.Fprintf(l.Out, "%d %s\n", uptime.Milliseconds(), compilationLine(c, l.options.TieredCompilation, note))
	}
}

func (l *Logs) printNotCompilable(_ time.Duration, e Event) {
	if e := e.(NotCompilable); !e.Excluded || !l.options.Commands.Quiet {
		io.WriteString(l.Out, notCompilableLines(e))
	}
}

func (l *Logs) printInlining(_ time.Duration, e Event) {
	if e := e.(Inlining); l.options.PrintInlining || l.directives(e.Method).PrintInlining {
		io.WriteString(l.Out, inliningLines(e, l.options.TieredCompilation))
	}
}

func (l *Logs) printAssembly(_ time.Duration, e Event) {
	a := e.(Assembly)
	line := compilationLine(a.Compilation, l.options.TieredCompilation, "")
	fmt.Fprintf(l.Out, "Compiled method %s at %#x\n%s\n", line, a.Start, a.Listing)
}

var codeCacheFullLines = [...]string{
	"CodeCache is full. Compiler has been disabled.",
	"Try increasing the code cache size using -XX:ReservedCodeCacheSize=",
}

func (l *Logs) printCodeCacheFull(_ time.Duration, e Event) {
	for _, line := range codeCacheFullLines {
		l.Warn(line)
	}
	fmt.Fprint(l.stderr, e)
}
