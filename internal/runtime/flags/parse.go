package flags

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Default returns the options of a VM that was given none.
func Default() *Options {
	o := newOptions()
	o.deriveDefaults()
	return o
}

func newOptions() *Options {
	o := &Options{Finalization: true, Logs: defaultLogs(), given: map[string]bool{}}
	for f := range o.table() {
		if err := f.set(f.initial); err != nil {
			panic(fmt.Sprintf("flags: default of %s: %v", f.name, err))
		}
	}
	return o
}

// Parse reads VM options in order; a later one overrides an earlier one. An option and its value
// are one word, as in --add-opens=java.base/java.lang=ALL-UNNAMED. A refusal is an *Error.
func Parse(args []string) (*Options, error) {
	args, err := expandOptionsFiles(args)
	if err != nil {
		return nil, err
	}
	args, err = withSettingsFile(args)
	if err != nil {
		return nil, err
	}
	p := parser{Options: newOptions(), numbered: map[string]int{}}
	p.arguments = args
	for _, arg := range args { // it applies to the options before it too
		if arg == "-XX:+IgnoreUnrecognizedVMOptions" || arg == "-XX:-IgnoreUnrecognizedVMOptions" {
			p.lenient = strings.HasPrefix(arg, "-XX:+")
		}
	}
	for _, arg := range args {
		if err := p.option(arg); err != nil {
			return nil, err
		}
	}
	if err := p.finish(); err != nil {
		return nil, err
	}
	return p.Options, nil
}

type parser struct {
	*Options
	lenient   bool           // ignore unknown options
	numbered  map[string]int // how many properties each repeatable module option has made
	collector string
}

func (p *parser) option(arg string) *Error {
	if p.switchOption(arg) || p.Assertions.parse(arg) || p.moduleOption(arg) {
		return nil
	}
	for _, v := range valueOptions {
		if value, ok := strings.CutPrefix(arg, v.prefix); ok {
			return v.parse(p, value)
		}
	}
	return p.unrecognized(arg)
}

func (p *parser) unrecognized(arg string) *Error {
	switch {
	case p.lenient:
		return nil
	case strings.HasPrefix(arg, "-Xverify"):
		return refuse("Unrecognized verification option: %s", arg)
	case strings.HasPrefix(arg, "-Xcheck"):
		return refuse("Unrecognized check option: %s", arg)
	}
	return refuse("Unrecognized option: %s", arg)
}

// switchOption applies an option that takes no value, and reports whether arg is one.
func (p *parser) switchOption(arg string) bool {
	switch arg {
	case "-Xmixed":
		p.Mode = Mixed
	case "-Xint":
		p.Mode = Interpreted
	case "-Xcomp":
		p.Mode = Compiled
	case "-Xbatch":
		p.BackgroundCompilation, p.given["BackgroundCompilation"] = false, true
	case "-Xrs":
		p.ReduceSignalUsage, p.given["ReduceSignalUsage"] = true, true
	case "-Xnoclassgc":
		p.ClassUnloading = false
	case "--enable-preview":
		p.EnablePreview = true
	case "-Xverify", "-Xverify:all", "-Xverify:remote":
		p.BytecodeVerificationLocal, p.BytecodeVerificationRemote = arg != "-Xverify:remote", true
	case "-Xverify:none", "-noverify":
		p.BytecodeVerificationLocal, p.BytecodeVerificationRemote = false, false
		p.warn("Options -Xverify:none and -noverify were deprecated in JDK 13 " +
			"and will likely be removed in a future release.")
	case "-Xdebug":
		p.warn("Option -Xdebug was deprecated in JDK 22 and will likely be removed in a future release.")
	case "-verbose", "-verbose:class":
		p.log("class+load")
	case "-verbose:gc":
		p.log("gc")
	case "-Xshare:auto", "-Xshare:on", "-Xshare:off":
		p.UseSharedSpaces = arg != "-Xshare:off"
	case "-Xcheck:jni":
		p.CheckJNICalls = true
	case "-server", "-client":
	default:
		return false
	}
	return true
}

var valueOptions = [...]struct {
	prefix string
	parse  func(p *parser, value string) *Error
}{
	{"-XX:Flags=", (*parser).ignore}, // already read
	{"-XX:", (*parser).flagOption},
	{"-D", (*parser).defineProperty},
	{"-Xmx", (*parser).maxHeap},
	{"-Xms", (*parser).initialHeap},
	{"-Xmn", (*parser).newSize},
	{"-Xss", (*parser).stackSize},
	{"-Xmaxjitcodesize", (*parser).codeCacheSize},
	{"-Xmaxf", (*parser).ignore},
	{"-Xminf", (*parser).ignore},
	{"-Xloggc:", (*parser).logGC},
	{"-Xlog", (*parser).logOption},
	{"-Xbootclasspath/a:", (*parser).appendBootClassPath},
	{"-Xbootclasspath:", removedOption("-Xbootclasspath")},
	{"-Xbootclasspath/p:", removedOption("-Xbootclasspath/p")},
	{"-verbose", (*parser).ignore},
	{"--finalization=", (*parser).finalization},
	{"-javaagent:", (*parser).javaAgent},
	{"-agentlib:", (*parser).nativeAgent},
	{"-agentpath:", (*parser).nativeAgent},
	{"-Xrun", (*parser).nativeAgent},
	{"--illegal-access=", (*parser).illegalAccess},
	{"--sun-misc-unsafe-memory-access=", (*parser).unsafeMemoryAccess},
}

func (p *parser) warn(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}

func (p *parser) ignore(string) *Error { return nil }

func removedOption(name string) func(*parser, string) *Error {
	return func(*parser, string) *Error { return refuse("%s is no longer a supported option.", name) }
}

func (p *parser) finalization(value string) *Error {
	if value != "enabled" && value != "disabled" {
		return refuse("Invalid finalization value '%s', must be 'disabled' or 'enabled'.", value)
	}
	p.Finalization = value == "enabled"
	return nil
}

func (p *parser) codeCacheSize(size string) *Error {
	return p.flagOption("ReservedCodeCacheSize=" + size)
}

func (p *parser) appendBootClassPath(path string) *Error {
	p.BootClassPath = append(p.BootClassPath, filepath.SplitList(path)...)
	p.SetProperty("jdk.boot.class.path.append", strings.Join(p.BootClassPath, ":"))
	return nil
}

func (p *parser) javaAgent(value string) *Error {
	jar, options, has := strings.Cut(value, "=")
	p.Agents = append(p.Agents, Agent{jar, options, has})
	p.moduleOption("--add-modules=java.instrument")
	return nil
}

func (p *parser) nativeAgent(value string) *Error {
	name, _, _ := strings.Cut(value, "=")
	return cannotInitialize("Could not load agent library " + name + ": moka does not load native libraries")
}

func (p *parser) illegalAccess(value string) *Error {
	p.warn("Ignoring option --illegal-access=%s; support was removed in 17.0", value)
	return nil
}

func (p *parser) unsafeMemoryAccess(value string) *Error {
	if !slices.Contains([]string{"allow", "warn", "debug", "deny"}, value) {
		return refuse("Value specified to --sun-misc-unsafe-memory-access not recognized: '%s'", value)
	}
	p.SetProperty("sun.misc.unsafe.memory.access", value)
	return nil
}

// flagOption reads what follows "-XX:".
func (p *parser) flagOption(text string) *Error {
	setting, enabled := strings.CutPrefix(text, "+")
	signed := enabled
	if !signed {
		setting, signed = strings.CutPrefix(text, "-")
	}
	name, value, assigned := strings.Cut(setting, "=")
	f, ok := find(p.known(), name)
	switch {
	case !ok:
		return p.unknownFlag(name, setting)
	case f.isBool() && !signed:
		return refuse("Missing +/- setting for VM option '%s'", setting)
	case !f.isBool() && signed:
		return refuse("Unexpected +/- setting in VM option '%s'", setting)
	case signed == assigned:
		return refuse("Improperly specified VM option '%s'", setting)
	case signed:
		value = fmt.Sprint(enabled)
	}
	if err := f.set(value); err == errSyntax {
		return refuse("Improperly specified VM option '%s'", setting)
	} else if err != nil {
		return refuse("%v\nImproperly specified VM option '%s'", err, setting)
	}
	p.given[name] = true
	return p.flagAction(name, value)
}

// flagAction carries out the flags that stand for something other than a field.
func (p *parser) flagAction(name, value string) *Error {
	switch name {
	case "CompileCommand":
		return p.Commands.add(value)
	case "CompileCommandFile":
		return p.Commands.addFile(value)
	case "CompileOnly":
		return p.Commands.addCompileOnly(value)
	case "PrintGC", "PrintGCDetails":
		if value == "true" {
			p.log("gc")
		}
	case "UseSerialGC", "UseParallelGC", "UseG1GC", "UseZGC", "UseShenandoahGC", "UseEpsilonGC":
		return p.chooseCollector(name, value == "true")
	}
	return nil
}

// chooseCollector only refuses what java refuses: there is one collector.
func (p *parser) chooseCollector(name string, on bool) *Error {
	switch {
	case on && p.collector != "" && p.collector != name:
		return cannotInitialize("Multiple garbage collectors selected")
	case on:
		p.collector = name
	case p.collector == name:
		p.collector = ""
	}
	return nil
}

// removedIn returns the release that removed a flag which HotSpot still accepts with a warning, or else "".
func removedIn(flag string) string {
	switch flag {
	case "DumpSharedSpaces", "DynamicDumpSharedSpaces", "RequireSharedSpaces":
		return "19.0"
	case "MetaspaceReclaimPolicy":
		return "21.0"
	case "ZGenerational":
		return "24.0"
	case "PerfDataSamplingInterval", "UseLinuxPosixThreadCPUClocks", "ZMarkStackSpaceLimit":
		return "25.0"
	}
	return ""
}

func (p *parser) unknownFlag(name, setting string) *Error {
	if release := removedIn(name); release != "" {
		p.warn("Ignoring option %s; support was removed in %s", name, release)
		return nil
	}
	if p.lenient {
		return nil
	}
	err := refuse("Unrecognized VM option '%s'", setting)
	if f, ok := p.nearest(name); ok && f.isBool() {
		err.stderr += "Did you mean '(+/-)" + f.name + "'?\n"
	} else if ok {
		err.stderr += "Did you mean '" + f.name + "=<value>'?\n"
	}
	return err
}
