// Package launcher is the java command: it reads the command line, starts a VM and runs a program.
//
// It takes the options that choose the program and passes all others to the VM, whose package
// flags judges them. Its messages and exit statuses are those of the JDK's launcher.
package launcher

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/flags"
)

// A mode says what a command's target names, in the numbers that the JDK's LauncherHelper takes.
type mode int32

const (
	noTarget mode = iota
	classMode
	jarMode
	moduleMode
)

// option returns the option that selects the mode, if there is one.
func (m mode) option() string { return [...]string{jarMode: "-jar", moduleMode: "--module"}[m] }

var sourceLauncher = mainClass{"jdk.compiler", binding.SourceLauncher}

// A command is a parsed command line.
type command struct {
	javaHome string
	options  []string // for the VM
	mode     mode
	target   string
	args     []string

	// query is an option that asks for something other than a run, such as -version.
	query, queryValue string
	showVersion       string // the option, if any, that asks for the version before the run
	showSettings      string
	dryRun            bool
}

// A usageError is a command line that the launcher refuses.
type usageError struct {
	message   string
	withUsage bool
}

func (e *usageError) Error() string { return e.message }

func refuse(format string, args ...any) error {
	return &usageError{message: fmt.Sprintf(format, args...)}
}

type parser struct {
	command
	words         *words
	classPath     string
	hasClassPath  bool // an option gave one, which may be empty
	sourceVersion string
	settings      []setting // of a subcommand
	deprecated    []string  // the options to warn of
}

// parse reads the command line and the option variables. Notes about the variables go to stderr.
func parse(args []string, getenv func(string) string, stderr io.Writer) (*command, error) {
	p := parser{classPath: getenv("CLASSPATH")}
	if err := p.readLauncherVariable(getenv("JDK_JAVA_OPTIONS"), stderr); err != nil {
		return nil, err
	}
	if err := p.read(args); err != nil {
		return nil, err
	}
	for _, option := range p.deprecated {
		fmt.Fprintf(stderr, "Warning: %s option is deprecated and may be removed in a future release.\n", option)
	}
	if err := p.settleTarget(); err != nil {
		return nil, err
	}
	first, err := vmVariable("JAVA_TOOL_OPTIONS", getenv, stderr)
	if err != nil {
		return nil, err
	}
	last, err := vmVariable("_JAVA_OPTIONS", getenv, stderr)
	p.options = slices.Concat(first, p.options, last)
	return &p.command, err
}

func splitVariable(name, text string) ([]string, error) {
	words, ok := flags.SplitWords(text)
	if !ok {
		return nil, refuse("Unmatched quote in environment variable %s", name)
	}
	return words, nil
}

func vmVariable(name string, getenv func(string) string, stderr io.Writer) ([]string, error) {
	text := getenv(name)
	if text != "" {
		fmt.Fprintf(stderr, "Picked up %s: %s\n", name, text)
	}
	return splitVariable(name, text)
}

// readLauncherVariable reads JDK_JAVA_OPTIONS, which may hold any option that does not end the command line.
func (p *parser) readLauncherVariable(text string, stderr io.Writer) error {
	if text == "" {
		return nil
	}
	fmt.Fprintf(stderr, "NOTE: Picked up JDK_JAVA_OPTIONS: %s\n", text)
	args, err := splitVariable("JDK_JAVA_OPTIONS", text)
	if err == nil {
		err = p.read(args)
	}
	switch {
	case err != nil:
		return err
	case p.mode == classMode:
		return refuse("Cannot specify main class in environment variable JDK_JAVA_OPTIONS")
	case p.mode != noTarget || p.query != "":
		option := cmp.Or(p.query, p.mode.option())
		return refuse("Option %s is not allowed in environment variable JDK_JAVA_OPTIONS", option)
	}
	return nil
}

// read takes options up to the target, and the program's arguments after it.
func (p *parser) read(args []string) error {
	p.words = &words{args: args}
	for p.target == "" && !isFinal(p.query) {
		word, ok, err := p.words.next()
		switch {
		case err != nil || !ok:
			return err
		case strings.HasPrefix(word, "-"):
			if err := p.option(word); err != nil {
				return err
			}
		default:
			p.mode, p.target, p.args = max(p.mode, classMode), word, p.words.rest()
			return nil
		}
	}
	return nil
}

// isFinal reports whether a query makes the launcher ignore the rest of the command line.
func isFinal(query string) bool {
	return isHelp(query) || slices.Contains([]string{"-version", "--version", "-fullversion", "--full-version"}, query)
}

func isHelp(option string) bool {
	return slices.Contains([]string{"-h", "-?", "-help", "--help", "-X", "--help-extra"}, option)
}

func (p *parser) option(word string) error {
	if found, err := p.setting(word); found {
		return err
	}
	if p.switchOption(word) || p.deprecatedOption(word) {
		return nil
	}
	if strings.HasPrefix(word, "--source ") { // the kernel passes the options of a #! line as one word
		p.words.pending = append(strings.Fields(word), p.words.pending...)
		return nil
	}
	name, value, joined := word, "", false
	if strings.HasPrefix(word, "--") {
		name, value, joined = strings.Cut(word, "=")
	}
	needs := valueNeeded(name)
	if needs == "" {
		if path, ok := strings.CutPrefix(word, "-Djava.class.path="); ok {
			p.classPath, p.hasClassPath = path, true
		} else {
			p.options = append(p.options, word)
		}
		return nil
	}
	given := value != ""
	if !joined {
		var err error
		value, given, err = p.words.next()
		if err != nil {
			return err
		}
	}
	if !given || !joined && strings.HasPrefix(value, "-") {
		return refuse("%s requires %s", name, needs)
	}
	return p.valueOption(name, value)
}

// switchOption applies a launcher option that takes no value, and reports whether word is one.
func (p *parser) switchOption(word string) bool {
	switch {
	case isFinal(word), word == "--list-modules", word == dumpOption:
		p.query = word
	case word == "--validate-modules":
		p.query, p.options = word, append(p.options, "-Djdk.module.validation=true")
	case word == "--show-module-resolution":
		p.options = append(p.options, "-Djdk.module.showModuleResolution=true")
	case word == "-Xdiag":
		p.options = append(p.options, "-Dsun.java.launcher.diag=true")
	case word == "-jar": // options may stand between it and the file
		p.mode = jarMode
	case word == "-showversion", word == "--show-version":
		p.showVersion = word
	case word == "-XshowSettings", strings.HasPrefix(word, "-XshowSettings:"):
		p.showSettings = word
	case word == "--dry-run":
		p.dryRun = true
	case word == "--disable-@files":
		p.words.literal = true
	case strings.HasPrefix(word, "-splash:"): // there is no display to show it on
	default:
		return false
	}
	return true
}

// deprecatedOption passes on an old spelling of a VM option in the new one, and reports whether word is one.
func (p *parser) deprecatedOption(word string) bool {
	name, current := word, ""
	switch {
	case word == "-verify":
		current = "-Xverify:all"
	case word == "-verifyremote":
		current = "-Xverify:remote"
	case word == "-verbosegc":
		current = "-verbose:gc"
	case word == "-noclassgc":
		current = "-Xnoclassgc"
	case word == "-debug":
	case strings.HasPrefix(word, "-ms"), strings.HasPrefix(word, "-mx"), strings.HasPrefix(word, "-ss"):
		name, current = word[:len("-ms")], "-X"+word[1:]
	default:
		return false
	}
	p.deprecated = append(p.deprecated, name)
	if current != "" {
		p.options = append(p.options, current)
	}
	return true
}

// valueNeeded names what must follow an option, or returns "" if the launcher takes no value for it.
func valueNeeded(option string) string {
	if isClassPathOption(option) {
		return "class path specification"
	}
	switch option {
	case "-p", "--module-path", "--upgrade-module-path":
		return "module path specification"
	case "-m", "--module", "-d", "--describe-module":
		return "module name"
	case "--source":
		return "source version"
	case "--java-home":
		return "the folder of a JDK"
	case "--tool":
		return "the name of a JDK tool"
	}
	if flags.IsModuleOption(option) {
		return "modules to be specified"
	}
	return ""
}

func (p *parser) valueOption(name, value string) error {
	if isClassPathOption(name) {
		p.classPath, p.hasClassPath = value, true
		return nil
	}
	switch name {
	case "-m", "--module":
		p.mode, p.target, p.args = moduleMode, value, p.words.rest()
	case "-d", "--describe-module":
		p.query, p.queryValue = "--describe-module", value
	case "--source":
		p.sourceVersion = value
	case "--java-home":
		p.javaHome = value
	case "--tool":
		return p.tool(value, p.words.rest())
	case "-p":
		p.options = append(p.options, "--module-path="+value)
	default:
		p.options = append(p.options, name+"="+value)
	}
	return nil
}

// settleTarget decides how the target is run, and gives the VM the properties that describe it.
func (p *parser) settleTarget() error {
	classPath := flags.ExpandWildcards(p.classPath)
	if classPath == "" && !p.hasClassPath && p.mode != moduleMode {
		classPath = "."
	}
	if p.mode == classMode && (p.sourceVersion != "" || isSourceFile(p.target)) {
		p.args = append([]string{p.target}, p.args...)
		p.mode, p.target = moduleMode, sourceLauncher.String()
		p.options = append(p.options, "--add-modules=ALL-DEFAULT", "-Dsun.java.launcher.mode=source")
		if p.sourceVersion != "" {
			p.define("jdk.internal.javac.source", p.sourceVersion)
		}
	} else if p.sourceVersion != "" && p.mode != noTarget {
		return refuse("option %s is not allowed with --source", p.mode.option())
	}
	switch p.mode {
	case jarMode:
		if p.target == "" {
			return &usageError{message: "-jar requires jar file specification", withUsage: true}
		}
		if err := checkJar(p.target); err != nil {
			return err
		}
		classPath = p.target
	case moduleMode:
		module, _, _ := strings.Cut(p.target, "/")
		p.define("jdk.module.main", module)
	}
	p.define("java.class.path", classPath)
	if p.mode != noTarget {
		p.define("sun.java.command", strings.Join(append([]string{p.target}, p.args...), " "))
	}
	p.define("sun.java.launcher", "SUN_STANDARD")
	return nil
}

func (p *parser) define(key, value string) { p.options = append(p.options, "-D"+key+"="+value) }

func isSourceFile(name string) bool {
	if !strings.HasSuffix(name, ".java") {
		return false
	}
	_, err := os.Stat(name)
	return err == nil
}
