package launcher

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/moka/moka/internal/tools/program"
)

// A setting is an option of a subcommand. Each takes a value.
type setting struct {
	name, needs string
	set         func(value string) (ok bool)
}

// setting applies an option if it is one of the subcommand's. Unlike the launcher's own, its value may start with a
// dash.
func (p *parser) setting(word string) (found bool, err error) {
	name, value, given := strings.Cut(word, "=")
	i := slices.IndexFunc(p.settings, func(s setting) bool { return s.name == name })
	if i < 0 {
		return false, nil
	}
	if !given {
		value, _, err = p.words.next()
		if err != nil {
			return true, err
		}
	}
	if value == "" || !p.settings[i].set(value) {
		return true, refuse("%s requires %s", name, p.settings[i].needs)
	}
	return true, nil
}

// readProgram reads the command line of a subcommand that runs a program. It returns nil if it has only printed the
// help. The option variables are left to the program's own process.
func readProgram(subcommand, help string, args []string, settings []setting) (*program.Program, error) {
	p := parser{settings: settings, classPath: os.Getenv("CLASSPATH")}
	switch err := p.read(args); {
	case err != nil:
		return nil, err
	case isHelp(p.query):
		_, err := os.Stdout.WriteString(help)
		return nil, err
	case p.query != "":
		return nil, refuse("option %s is not allowed with %s", p.query, subcommand)
	case p.target == "":
		return nil, refuse("%s requires something to run; see moka %[1]s --help", subcommand)
	}
	moka, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("find the moka command: %w", err)
	}
	run := &program.Program{
		Moka:      moka,
		JavaHome:  p.javaHome,
		Options:   p.options,
		ClassPath: p.classPath,
		Target:    p.target,
		Args:      p.args,
	}
	if p.sourceVersion != "" {
		run.Launch = []string{"--source", p.sourceVersion}
	}
	if option := p.mode.option(); option != "" {
		run.Launch = append(run.Launch, option)
	}
	return run, nil
}
