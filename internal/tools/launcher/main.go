package launcher

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/moka/moka/internal/jdk"
	"github.com/moka/moka/internal/runtime/flags"
)

// Main carries out a command line, without the command's name, and returns the exit status.
func Main(args []string) int {
	status, err := execute(args)
	if err != nil {
		report(err)
		return 1
	}
	return status
}

func execute(args []string) (status int, err error) {
	switch {
	case len(args) == 0:
		io.WriteString(os.Stderr, usage)
		return 1, nil
	case args[0] == "home":
		return 0, homeCommand(args[1:])
	case args[0] == "warmup":
		return warmupCommand(args[1:])
	case args[0] == "explain":
		return explainCommand(args[1:])
	case args[0] == "bind":
		return 0, bindCommand(args[1:])
	case args[0] == "runtime":
		return runtimeCommand(args[1:])
	case args[0] == scriptOption && len(args) > 1:
		options, err := scriptOptions(args[1])
		if err != nil {
			return 0, err
		}
		args = append(options, args[2:]...)
	}
	c, err := parse(args, os.Getenv, os.Stderr)
	switch {
	case err != nil:
		return 0, err
	case c.query == "--help" || c.query == "--help-extra":
		io.WriteString(os.Stdout, usage)
		return 0, nil
	case isHelp(c.query):
		io.WriteString(os.Stderr, usage)
		return 0, nil
	case c.query == dumpOption:
		return 0, c.dumpSnapshot()
	}
	return c.run()
}

func report(err error) {
	if e, ok := errors.AsType[*flags.Error](err); ok {
		e.Report(os.Stdout, os.Stderr)
		return
	}
	if errors.Is(err, jdk.ErrBootLayer) {
		return // the JDK has said why
	}
	fmt.Fprintln(os.Stderr, "Error:", strings.TrimPrefix(err.Error(), "vm: "))
	if e, ok := errors.AsType[*usageError](err); ok && e.withUsage {
		io.WriteString(os.Stderr, usage)
	}
}
