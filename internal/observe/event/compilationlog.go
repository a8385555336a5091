package event

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/observe/markup"
)

// A compilationLog writes the XML of -XX:+LogCompilation. JITWatch reads it by lines, so each tag has its own.
// What happens to code is written at once. The tasks come after all of that, so they are held until the end.
type compilationLog struct {
	out   io.Writer
	tasks bytes.Buffer
	open  map[int]*loggedTask
	ended bool
}

type loggedTask struct {
	start time.Duration
	sites []CallSite
}

func (l *Logs) startCompilationLog(s *Stream) error {
	if !l.options.LogCompilation {
		return nil
	}
	f, err := l.create(s, "-XX:LogFile", l.options.LogFile)
	if err != nil {
		return err
	}
	fmt.Fprintf(f, "<?xml version='1.0' encoding='UTF-8'?>\n<hotspot_log version='160 1' process='%d' time_ms='%d'>\n"+
		"<vm_version>\n<name>\nmoka\n</name>\n<release>\n25\n</release>\n"+
		"<info>\nmoka (25) for linux-%s JRE (25)\n</info>\n</vm_version>\n<tty>\n",
		os.Getpid(), s.start.UnixMilli(), strings.Replace(runtime.GOARCH, "arm64", "aarch64", 1))
	log := &compilationLog{out: f, open: map[int]*loggedTask{}}
	s.Subscribe(compilationKinds|KindInlining|KindInstalled|KindDeoptimization|KindCodeCacheSummary, log.listen)
	return nil
}

func (c *compilationLog) listen(uptime time.Duration, e Event) {
	if c.ended { // a compiler may outlast the VM
		return
	}
	switch e := e.(type) {
	case CompileStarted:
		c.open[e.ID] = &loggedTask{start: uptime}
		code := codeAttributes(e.Compilation)
		fmt.Fprintf(c.out, "<task_queued %s %s %s/>\n", code, methodAttributes(e.Method), stamp(uptime))
	case Inlining:
		c.open[e.ID].sites = e.Sites
	case Installed:
		fmt.Fprintf(c.out, "<nmethod %s compiler='%s' entry='%#x' size='%d' address='%#[3]x' insts_offset='0' %[5]s %s/>\n",
			codeAttributes(e.Compilation), compilerOf(e.Level), e.Start, e.CodeBytes, methodAttributes(e.Method), stamp(uptime))
		c.endTask(e.Compilation, fmt.Sprintf("<task_done success='1' nmsize='%d' %s/>", e.CodeBytes, stamp(uptime)))
	case CompileSkipped:
		failure := fmt.Sprintf("<failure reason='%s'/>\n", markup.Escape(e.Reason))
		c.endTask(e.Compilation, failure+fmt.Sprintf("<task_done success='0' nmsize='0' %s/>", stamp(uptime)))
	case MadeNotEntrant:
		fmt.Fprintf(c.out, "<make_not_entrant reason='%s' %s compiler='%s' %s/>\n",
			e.Reason, codeAttributes(e.Compilation), compilerOf(e.Level), stamp(uptime))
	case Deoptimization:
		trap := fmt.Appendf(nil, "<uncommon_trap reason='%s' action='%s' %s compiler='%s' %s>\n",
			e.Reason, e.Action, codeAttributes(e.Compilation), compilerOf(e.Level), stamp(uptime))
		for _, f := range e.Frames {
			trap = fmt.Appendf(trap, "<jvms bci='%d' %s/>\n", f.BCI, methodAttributes(f.Method))
		}
		c.out.Write(append(trap, "</uncommon_trap>\n"...))
	case CodeCacheSummary:
		c.ended = true
		fmt.Fprintf(c.out, "</tty>\n<compilation_log thread='1'>\n"+
			"<start_compile_thread name='C2 CompilerThread0' thread='1' process='%d' %s/>\n"+
			"%s</compilation_log>\n<hotspot_log_done %s/>\n</hotspot_log>\n",
			os.Getpid(), stamp(0), c.tasks.Bytes(), stamp(uptime))
	}
}

func stamp(uptime time.Duration) string { return fmt.Sprintf("stamp='%.3f'", uptime.Seconds()) }

// compilerOf names a level's compiler as readers of the log expect.
func compilerOf(level int) string {
	if level == 4 {
		return "c2"
	}
	return "c1"
}

func codeAttributes(c Compilation) string {
	if c.OSR {
		return fmt.Sprintf("compile_id='%d' compile_kind='osr' osr_bci='%d' level='%d'", c.ID, c.BCI, c.Level)
	}
	return fmt.Sprintf("compile_id='%d' level='%d'", c.ID, c.Level)
}

func methodAttributes(m Method) string {
	return fmt.Sprintf("method='%s' bytes='%d'", markup.Escape(Dotted(m.Class)+" "+m.Name+" "+m.Descriptor), m.Bytes)
}

// endTask writes a compilation's tree of inlining decisions, and then its outcome.
func (c *compilationLog) endTask(about Compilation, outcome string) {
	task, w := c.open[about.ID], &c.tasks
	delete(c.open, about.ID)
	names := dictionary{w, map[string]int{}}
	fmt.Fprintf(w, "<task %s %s %s>\n", codeAttributes(about), methodAttributes(about.Method), stamp(task.start))
	fmt.Fprintf(w, "<parse method='%d' %s>\n", names.method(about.Method), stamp(task.start))
	depth := 0
	for i, site := range task.sites {
		for ; depth > site.Depth; depth-- {
			w.WriteString("</parse>\n")
		}
		fmt.Fprintf(w, "<bc code='%d' bci='%d'/>\n", site.Opcode, site.BCI)
		callee, profile := names.method(site.Callee), ""
		if site.Receiver != "" {
			receiver := names.typeID("L" + site.Receiver + ";")
			profile = fmt.Sprintf(" count='%d' virtual='1' receiver='%d' receiver_count='%d'", site.Total, receiver, site.Count)
		}
		fmt.Fprintf(w, "<call method='%d'%s inline='1'/>\n", callee, profile)
		if !site.Inlined {
			fmt.Fprintf(w, "<inline_fail reason='%s'/>\n", markup.Escape(site.Reason))
			continue
		}
		fmt.Fprintf(w, "<inline_success reason='%s'/>\n", markup.Escape(site.Reason))
		if !strings.Contains(site.Reason, "intrinsic") || i+1 < len(task.sites) && task.sites[i+1].Depth > depth {
			fmt.Fprintf(w, "<parse method='%d' %s>\n", callee, stamp(task.start))
			depth++
		}
	}
	fmt.Fprintf(w, "%s%s\n</task>\n", strings.Repeat("</parse>\n", depth+1), outcome)
}

// A dictionary defines each type and method of a task before its first use.
type dictionary struct {
	w   io.Writer
	ids map[string]int
}

func (d dictionary) define(tag, attributes string) int {
	id, ok := d.ids[tag+attributes]
	if !ok {
		id = len(d.ids) + 1
		d.ids[tag+attributes] = id
		fmt.Fprintf(d.w, "<%s id='%d' %s/>\n", tag, id, attributes)
	}
	return id
}

func (d dictionary) typeID(descriptor string) int {
	if !classfile.IsReference(descriptor) {
		return d.define("type", "name='"+classfile.PrimitiveName(descriptor[0])+"'")
	}
	return d.define("klass", "name='"+markup.Escape(Dotted(classfile.ClassOf(descriptor)))+"'")
}

func (d dictionary) method(m Method) int {
	attributes := fmt.Sprintf("holder='%d' name='%s' return='%d'",
		d.typeID(classfile.DescriptorOf(m.Class)), markup.Escape(m.Name), d.typeID(classfile.Result(m.Descriptor)))
	var arguments []string
	for param := range classfile.Params(m.Descriptor) {
		arguments = append(arguments, fmt.Sprint(d.typeID(param)))
	}
	if arguments != nil {
		attributes += " arguments='" + strings.Join(arguments, " ") + "'"
	}
	return d.define("method", fmt.Sprintf("%s bytes='%d'", attributes, m.Bytes))
}
