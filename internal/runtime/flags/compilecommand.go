package flags

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Directives are what the compile commands say about one method.
type Directives struct {
	Exclude          bool // never compile or inline it
	NotSelected      bool // a compileonly command names other methods: do not compile it
	Inline           bool
	DontInline       bool
	Print            bool // print its machine code
	PrintCompilation bool
	PrintInlining    bool
	LogGraphs        bool    // put its graphs among the events, whatever their size
	ThresholdScaling float64 // 1 unless a command sets it
}

// CompileCommands holds the -XX:CompileCommand options.
type CompileCommands struct {
	// Quiet is set by the quiet command, which also silences the log lines about excluded methods.
	Quiet bool
	// Echo is the text that confirms the commands when the VM starts.
	Echo string

	list []command
}

type verb uint8

const (
	verbExclude verb = iota
	verbCompileOnly
	verbInline
	verbDontInline
	verbPrint
	verbPrintCompilation
	verbPrintInlining
	verbLogGraphs
	verbScaling
)

var verbNames = [...]string{
	"exclude", "compileonly", "inline", "dontinline", "print", "PrintCompilation", "PrintInlining",
	"LogGraphs", "CompileThresholdScaling",
}

// noEffectCommands tune or debug HotSpot's compilers only. Its blackhole command is refused instead: benchmarks rely
// on it, and test for it.
var noEffectCommands = [...]string{
	"BackgroundCompilation", "BlockLayoutByFrequency", "break", "BreakAtCompile", "BreakAtExecute", "CloneMapDebug",
	"ControlIntrinsic", "DisableIntrinsic", "DumpInline", "DumpReplay", "IncrementalInlineForceCleanup", "log",
	"MaxNodeLimit", "MemLimit", "MemStat", "option", "PrintAssembly", "PrintDebugInfo", "PrintDependencies",
	"PrintIntrinsics", "PrintNMethods", "PrintOptoAssembly", "PrintRelocations", "RepeatCompilation", "ReplayInline",
	"TraceOptoOutput", "TraceOptoPipelining", "TraceSpilling", "Vectorize",
}

func hasNoEffect(command string) bool {
	return slices.ContainsFunc(noEffectCommands[:], func(name string) bool { return strings.EqualFold(name, command) })
}

type command struct {
	verb    verb
	pattern pattern
	enabled bool
	scale   float64
}

// Empty reports whether For gives the same answer for every method.
func (c *CompileCommands) Empty() bool { return len(c.list) == 0 }

// For returns the directives for a method. The class name has slashes, as in a class file.
func (c *CompileCommands) For(class, name, descriptor string) Directives {
	d := Directives{ThresholdScaling: 1}
	restricted, selected := false, false
	for _, cmd := range c.list {
		restricted = restricted || cmd.verb == verbCompileOnly
		if !cmd.pattern.matches(class, name, descriptor) {
			continue
		}
		switch cmd.verb {
		case verbExclude:
			d.Exclude = cmd.enabled
		case verbCompileOnly:
			selected = cmd.enabled
		case verbInline: // of this and its opposite, the later wins
			d.Inline, d.DontInline = cmd.enabled, d.DontInline && !cmd.enabled
		case verbDontInline:
			d.Inline, d.DontInline = d.Inline && !cmd.enabled, cmd.enabled
		case verbPrint:
			d.Print = cmd.enabled
		case verbPrintCompilation:
			d.PrintCompilation = cmd.enabled
		case verbPrintInlining:
			d.PrintInlining = cmd.enabled
		case verbLogGraphs:
			d.LogGraphs = cmd.enabled
		case verbScaling:
			d.ThresholdScaling = cmd.scale
		}
	}
	d.NotSelected = restricted && !selected
	return d
}

// Logs reports whether a command asks for the log of some method's compilations.
func (c *CompileCommands) Logs() bool {
	for _, cmd := range c.list {
		if cmd.verb == verbPrintCompilation || cmd.verb == verbPrintInlining || cmd.verb == verbPrint {
			return true
		}
	}
	return false
}

func (c *CompileCommands) addFile(path string) *Error {
	text, err := os.ReadFile(path)
	if err != nil {
		return refuse("Could not open CompileCommandFile '%s'", path)
	}
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			if err := c.add(line); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *CompileCommands) addCompileOnly(patterns string) *Error {
	for text := range strings.SplitSeq(patterns, ",") {
		p, err := parsePattern(text)
		if err != nil {
			return badCommand(patterns, err)
		}
		c.list = append(c.list, command{verb: verbCompileOnly, pattern: p, enabled: true})
	}
	return nil
}

func (c *CompileCommands) add(line string) *Error {
	words := strings.FieldsFunc(line, func(r rune) bool { return r == ',' || r == ' ' || r == '\t' })
	if len(words) == 1 && strings.EqualFold(words[0], "quiet") {
		c.Quiet = true
		return nil
	}
	if len(words) > 1 && hasNoEffect(words[0]) {
		return nil
	}
	cmd, err := parseCommand(words)
	if err != nil {
		return badCommand(line, err)
	}
	c.list = append(c.list, cmd)
	if !c.Quiet {
		c.Echo += "CompileCommand: " + cmd.String() + "\n"
	}
	return nil
}

func badCommand(line string, why error) *Error {
	return &Error{stdout: fmt.Sprintf("CompileCommand: An error occurred during parsing\nError: %v\nLine: '%s'\n\n"+
		"Usage: '-XX:CompileCommand=<option>,<method pattern>' - to set boolean option to true\n"+
		"Usage: '-XX:CompileCommand=<option>,<method pattern>,<value>'\n"+
		"Options: quiet %s\n", why, line, strings.Join(verbNames[:], " "))}
}

// A syntaxError is worded as HotSpot words it, capital letter included.
type syntaxError string

func (e syntaxError) Error() string { return string(e) }

func parseCommand(words []string) (command, error) {
	if len(words) == 0 {
		return command{}, syntaxError("Unrecognized option ''")
	}
	cmd := command{enabled: true}
	for !strings.EqualFold(verbNames[cmd.verb], words[0]) {
		cmd.verb++
		if int(cmd.verb) == len(verbNames) {
			return cmd, syntaxError("Unrecognized option '" + words[0] + "'")
		}
	}
	words = words[1:]
	if len(words) == 0 {
		return cmd, syntaxError("Method pattern missing from command")
	}
	last := words[len(words)-1]
	var err error
	if cmd.verb == verbScaling {
		cmd.scale, err = strconv.ParseFloat(last, 64)
		if err != nil || !(cmd.scale >= 0) {
			return cmd, errors.New("value cannot be read for option 'CompileThresholdScaling' of type 'double'")
		}
		words = words[:len(words)-1]
	} else if len(words) > 1 && (last == "true" || last == "false") {
		cmd.enabled, words = last == "true", words[:len(words)-1]
	}
	cmd.pattern, err = parsePattern(strings.Join(words, " "))
	return cmd, err
}

func (cmd command) String() string {
	name := verbNames[cmd.verb]
	if cmd.verb == verbScaling {
		return fmt.Sprintf("%s %v double %s = %f", name, cmd.pattern, name, cmd.scale)
	}
	return fmt.Sprintf("%s %v bool %s = %t", name, cmd.pattern, name, cmd.enabled)
}

// A pattern selects methods. The class and the name may start or end with a star.
type pattern struct{ class, name, descriptor string }

func parsePattern(text string) (pattern, error) {
	var p pattern
	if i := strings.IndexByte(text, '('); i >= 0 {
		text, p.descriptor = strings.TrimSpace(text[:i]), text[i:]
	}
	var ok bool
	p.class, p.name, ok = strings.Cut(text, "::")
	if ok {
		p.class, p.descriptor = strings.ReplaceAll(p.class, ".", "/"), strings.ReplaceAll(p.descriptor, ".", "/")
	} else if strings.Count(text, ".") > 1 {
		return p, syntaxError("Method pattern uses multiple '.' in pattern")
	} else {
		p.class, p.name, _ = strings.Cut(strings.Replace(text, ".", " ", 1), " ")
	}
	switch {
	case p.class == "" || p.name == "" || strings.Contains(p.name, " "):
		return p, syntaxError("Could not parse method pattern")
	case strings.Contains(strings.Trim(p.class, "*")+strings.Trim(p.name, "*"), "*"):
		return p, syntaxError("Embedded * not allowed")
	}
	return p, nil
}

func (p pattern) String() string { return p.class + "." + p.name + p.descriptor }

func (p pattern) matches(class, name, descriptor string) bool {
	return matchStars(p.class, class) && matchStars(p.name, name) && strings.HasPrefix(descriptor, p.descriptor)
}

func matchStars(pattern, s string) bool {
	text, anyStart := strings.CutPrefix(pattern, "*")
	text, anyEnd := strings.CutSuffix(text, "*")
	switch {
	case anyStart && anyEnd:
		return strings.Contains(s, text)
	case anyStart:
		return strings.HasSuffix(s, text)
	case anyEnd:
		return strings.HasPrefix(s, text)
	}
	return s == text
}
