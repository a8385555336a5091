package flags

import (
	"slices"
	"strings"
)

// logTags are the tags that -Xlog accepts. Most select nothing here.
const logTags = `add age alloc annotation aot arguments array attach barrier blocks bot breakpoint bytecode
cause cds census
class classhisto cleanup codecache compaction compilation condy constantpool constraints container
continuations coops cpu cset data datacreation dcmd decoder defaultmethods deoptimization dependencies
director dump dynamic ergo event exceptions exit fastlock finalizer fingerprint free freelist gc handshake
hashtables heap heapdump humongous ihop iklass indy init inlinecache inlining install interpreter itables jfr
jit jmethod jni jvmci jvmti lambda library link liveness load loader logging malloc map mark marking
membername memops metadata metaspace methodcomparator methodhandles methodtrace mirror mmu module
monitorinflation monitormismatch monitortable native nestmates nmethod nmt normalize numa objecttagging
obsolete oldobject oom oopmap oops oopstorage os owner page pagesize parser patch path perf periodic phases
plab placeholders preempt preorder preview promotion ptrqueue purge record redefine ref refine region reloc
remset resolve safepoint sampling scavenge sealed setting smr stackbarrier stackmap stacktrace stackwalk
start startup startuptime state stats streaming stringdedup stringtable stubs subclass survivor suspend sweep
symboltable system table task thread throttle timer tlab tracking training trimnative unload unmap
unshareable update valuebasedclasses verification verify vmmutex vmoperation vmthread vtables vtablestubs`

// A LogLevel is the importance of a line of -Xlog.
type LogLevel uint8

// The levels, from the most verbose.
const (
	LogTrace LogLevel = iota
	LogDebug
	LogInfo
	LogWarning
	LogError
	LogOff
)

var logLevelNames = [...]string{"trace", "debug", "info", "warning", "error", "off"}

func (l LogLevel) String() string { return logLevelNames[l] }

// A Decorator is one bracketed field at the start of a log line.
type Decorator uint8

// The decorators, in the order in which they are printed.
const (
	DecorateTime Decorator = iota
	DecorateUTCTime
	DecorateUptime
	DecorateTimeMillis
	DecorateUptimeMillis
	DecorateTimeNanos
	DecorateUptimeNanos
	DecorateHostname
	DecoratePid
	DecorateTid
	DecorateLevel
	DecorateTags
)

var decoratorNames = [...][2]string{
	{"time", "t"}, {"utctime", "utc"}, {"uptime", "u"}, {"timemillis", "tm"}, {"uptimemillis", "um"}, {"timenanos", "tn"},
	{"uptimenanos", "un"}, {"hostname", "hn"}, {"pid", "p"}, {"tid", "ti"}, {"level", "l"}, {"tags", "tg"},
}

// A LogOutput is one destination of -Xlog, and what goes there.
type LogOutput struct {
	File       string // empty for the two standard streams
	Stderr     bool
	Decorators []Decorator

	selections []logSelection
}

type logSelection struct {
	tags     []string
	wildcard bool // also matches lines that have more tags
	level    LogLevel
}

func defaultDecorators() []Decorator {
	return []Decorator{DecorateUptime, DecorateLevel, DecorateTags}
}

func defaultLogs() []LogOutput {
	return []LogOutput{{Decorators: defaultDecorators(), selections: []logSelection{{wildcard: true, level: LogWarning}}}}
}

// Enabled reports whether the output takes lines of that level and with those tags, as in "class,load".
func (out *LogOutput) Enabled(level LogLevel, tags string) bool {
	have := strings.Split(tags, ",")
	missing := func(tag string) bool { return !slices.Contains(have, tag) }
	for _, s := range slices.Backward(out.selections) {
		if !slices.ContainsFunc(s.tags, missing) && (s.wildcard || len(s.tags) == len(have)) {
			return level >= s.level
		}
	}
	return false
}

// log switches on a selection that is known to be valid.
func (p *parser) log(selection string) { p.configureLog(selection) }

func (p *parser) logGC(file string) *Error { return p.logOption(":gc:file=" + file) }

// logOption reads what follows "-Xlog".
func (p *parser) logOption(text string) *Error {
	spec, ok := strings.CutPrefix(text, ":")
	switch {
	case !ok && text != "":
		return p.unrecognized("-Xlog" + text)
	case spec == "disable":
		p.Logs = []LogOutput{{Decorators: defaultDecorators()}} // a bean may switch standard output on again
	case spec == "async" || strings.HasPrefix(spec, "async:"):
	default:
		if err := p.configureLog(spec); err != nil {
			e := refuse("Invalid -Xlog option '-Xlog%s', see error log for details.", text)
			e.stdout = "[0.000s][error][logging] " + err.Error() + "\n"
			return e
		}
	}
	return nil
}

// configureLog reads "selections:output:decorators:options". The options, which rotate files, are ignored.
func (p *parser) configureLog(spec string) error {
	parts := append(strings.Split(spec, ":"), "", "")
	out := p.logOutput(parts[1])
	for text := range strings.SplitSeq(parts[0], ",") {
		s, err := parseLogSelection(text)
		if err != nil {
			return err
		}
		out.selections = append(out.selections, s)
	}
	var err error
	out.Decorators, err = parseDecorators(parts[2])
	return err
}

func (p *parser) logOutput(name string) *LogOutput {
	want := LogOutput{Stderr: name == "stderr"}
	if name != "stdout" && name != "stderr" {
		want.File = strings.Trim(strings.TrimPrefix(name, "file="), `"`)
	}
	i := slices.IndexFunc(p.Logs, func(out LogOutput) bool { return out.File == want.File && out.Stderr == want.Stderr })
	if i < 0 {
		i, p.Logs = len(p.Logs), append(p.Logs, want)
	}
	return &p.Logs[i]
}

func parseLogSelection(text string) (logSelection, error) {
	s := logSelection{level: LogInfo}
	tags, level, hasLevel := strings.Cut(strings.ToLower(text), "=")
	if hasLevel {
		i := slices.Index(logLevelNames[:], level)
		if i < 0 {
			return s, syntaxError("Invalid level '" + level + "' in log selection.")
		}
		s.level = LogLevel(i)
	}
	tags, s.wildcard = strings.CutSuffix(tags, "*")
	if tags == "" || tags == "all" {
		s.wildcard = true
		return s, nil
	}
	s.tags = strings.Split(tags, "+")
	for _, tag := range s.tags {
		if !slices.Contains(strings.Fields(logTags), tag) {
			return s, syntaxError("Invalid tag '" + tag + "' in log selection.")
		}
	}
	return s, nil
}

func parseDecorators(text string) ([]Decorator, error) {
	switch text {
	case "":
		return defaultDecorators(), nil
	case "none":
		return nil, nil
	}
	var list []Decorator
	for name := range strings.SplitSeq(text, ",") {
		i := slices.IndexFunc(decoratorNames[:], func(names [2]string) bool { return name == names[0] || name == names[1] })
		if i < 0 {
			return nil, syntaxError("Invalid decorator '" + name + "'.")
		}
		list = append(list, Decorator(i))
	}
	slices.Sort(list)
	return slices.Compact(list), nil
}
