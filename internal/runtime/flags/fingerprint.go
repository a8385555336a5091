package flags

import (
	"fmt"
	"strings"
)

// Fingerprint returns a text that differs between options under which a class may be checked or a method
// compiled differently. To be safe it holds every flag but those that only say what to report and where.
func (o *Options) Fingerprint() string {
	var text strings.Builder
	for f := range o.table() {
		if !onlyReports(f.name) {
			text.WriteString(f.text())
			text.WriteByte(' ')
		}
	}
	fmt.Fprintln(&text, o.Mode, o.EnablePreview, o.Finalization)
	for _, c := range o.Commands.list {
		if c.verb < verbPrint || c.verb > verbLogGraphs {
			fmt.Fprintln(&text, c)
		}
	}
	return text.String()
}

func onlyReports(flag string) bool {
	switch flag {
	case "AOTCache", "AOTMode", "CITime", "DisplayVMOutputToStderr", "DumpPerfMapAtExit",
		"ErrorFile", "EventKinds", "EventLog", "LogCompilation", "LogFile":
		return true
	}
	return strings.HasPrefix(flag, "Print")
}
