package launcher

import (
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/moka/moka/internal/platform/ossignal"
	"github.com/moka/moka/internal/tools/explain"
)

const explainUsage = `Usage: moka explain [options] [VM options] <main class, -jar file or source file> [args...]

Runs a program, and writes one page about where its time went and what the compilers did.

  --html <file>           the page (explain.html)
  --source-path <path>    folders and archives of sources, separated by ':'
  --focus <Class::method> keep the machine code and the graphs of these methods, however
                          large the program; * may start or end each name
`

// explainCommand carries out "moka explain". Its status is the program's.
func explainCommand(args []string) (status int, err error) {
	plan := explain.Plan{Page: "explain.html"}
	run, err := readProgram("explain", explainUsage, args, []setting{
		{"--html", "the name of a file", func(path string) bool {
			plan.Page = path
			return !strings.HasPrefix(path, "-")
		}},
		{"--source-path", "folders or archives that exist", func(path string) bool {
			for _, entry := range filepath.SplitList(path) {
				if _, err := os.Stat(entry); err != nil {
					return false
				}
				plan.SourcePath = append(plan.SourcePath, entry)
			}
			return true
		}},
		{"--focus", "a pattern such as java.lang.String::index*", func(pattern string) bool {
			plan.Focus = append(plan.Focus, pattern)
			return strings.Contains(pattern, "::")
		}},
	})
	if run == nil {
		return 0, err
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, ossignal.SIGTERM, ossignal.SIGHUP, ossignal.SIGQUIT)
	plan.Program, plan.Signals, plan.Ended = *run, signals, func() { signal.Stop(signals) }
	return plan.Run()
}
