package flags

import (
	"fmt"
	"io"
	"strings"
)

// An Error is a refused option. HotSpot spreads its complaint over both streams, and so does Report.
type Error struct {
	stdout, stderr string
	duringInit     bool // the options are well formed, but no VM can have them
}

func refuse(format string, args ...any) *Error {
	return &Error{stderr: fmt.Sprintf(format, args...) + "\n"}
}

func cannotInitialize(why string) *Error {
	return &Error{stdout: why + "\n", duringInit: true}
}

func (e *Error) Error() string { return strings.TrimSpace(e.stdout + e.stderr) }

// Report prints the error as the java command does.
func (e *Error) Report(stdout, stderr io.Writer) {
	if e.duringInit {
		io.WriteString(stdout, "Error occurred during initialization of VM\n"+e.stdout)
		return
	}
	io.WriteString(stdout, e.stdout)
	io.WriteString(stderr, e.stderr+"Error: Could not create the Java Virtual Machine.\n"+
		"Error: A fatal exception has occurred. Program will exit.\n")
}
