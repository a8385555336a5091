// Package crash reports a fault of the VM's own: a signal in generated code, or a Go panic.
//
// A report is written from a VM that may be broken, so each part may fail alone. It holds nothing of the
// environment, the system properties, the arguments or the heap, which is where secrets are.
package crash

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"runtime"
	"strings"

	"github.com/moka/moka/internal/platform/filesys"
	"github.com/moka/moka/internal/platform/ossignal"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/stack"
	"github.com/moka/moka/internal/runtime/thread"
)

// A Crash is what is known of a thread that cannot go on.
type Crash struct {
	Cause   any    // what it panicked with: a layout.Fault if generated code met a signal
	GoStack []byte // as of the panic
	Thread  *thread.Thread
	Name    func() string // of the thread
	Walker  *stack.Walker
	Symbol  func(pc layout.Addr) string // names an address in a C library
	Frames  iter.Seq[stack.Physical]    // from the thread's anchor on
	VM      string                      // its version and mode, and the seed if its compilers are stressed
}

// Summary returns the lines that start a report.
func (c *Crash) Summary() string {
	var b strings.Builder
	fmt.Fprintf(&b, "#\n# A fatal error has been detected by moka:\n#\n#  %s, pid=%d\n#\n# %s, linux-%s, %s\n",
		c.cause(), os.Getpid(), c.VM, runtime.GOARCH, runtime.Version())
	attempt(&b, func() { fmt.Fprintf(&b, "# Problematic frame:\n# %s\n", c.problem()) })
	b.WriteString("#\n")
	return b.String()
}

func (c *Crash) cause() string {
	switch cause := c.Cause.(type) {
	case layout.Fault:
		name := ossignal.Name(ossignal.Signal(cause.Signal))
		return fmt.Sprintf("%s (%#x) at pc=%#x, code %d, address %#x",
			name, cause.Signal, cause.PC, cause.Code, cause.Address)
	case interface{ Addr() uintptr }:
		return fmt.Sprintf("Invalid memory access in the VM, address %#x", cause.Addr())
	}
	return fmt.Sprint("Internal error: ", c.Cause)
}

func (c *Crash) problem() string {
	if fault, ok := c.Cause.(layout.Fault); ok {
		return c.describe(&fault)
	}
	for f := range c.frames {
		return f
	}
	return "none of Java's"
}

// Details returns the rest of a report.
func (c *Crash) Details() string {
	var b strings.Builder
	attempt(&b, func() { fmt.Fprintf(&b, "\nCurrent thread: %q\n", c.Name()) })
	b.WriteString("\nJava frames (J=compiled, j=interpreted or native):\n")
	attempt(&b, func() {
		const most = 200
		count := 0
		for f := range c.frames {
			count++
			if count > most {
				b.WriteString("...\n")
				break
			}
			fmt.Fprintln(&b, f)
		}
	})
	if fault, ok := c.Cause.(layout.Fault); ok {
		writeRegisters(&b, &fault)
		attempt(&b, func() { c.writeInstructions(&b, fault.PC) })
	}
	fmt.Fprintf(&b, "\nGo frames:\n%s", c.GoStack)
	return b.String()
}

func attempt(w io.Writer, part func()) {
	defer func() {
		if fault := recover(); fault != nil {
			fmt.Fprintf(w, "[error occurred during error reporting: %v]\n", fault)
		}
	}()
	part()
}

// Report writes the summary to w, and the whole report to the file at path. With no path, or if that fails,
// w gets it all.
func (c *Crash) Report(w io.Writer, path string) {
	summary, details := c.Summary(), c.Details()
	if path != "" {
		if err := writePrivate(path, summary+details); err != nil {
			details = fmt.Sprintf("# The report could not be saved: %v\n%s", err, details)
		} else {
			details = fmt.Sprintf("# An error report file with more information is saved as:\n# %s\n#\n", path)
		}
	}
	io.WriteString(w, summary+details)
}

// writePrivate writes a new file that only its owner can read. An old file, or a link to one, is replaced and not
// written through, since others may have it open. A device or a pipe is just written to.
func writePrivate(path, text string) error {
	flags := os.O_WRONLY
	if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() {
		if strings.HasPrefix(path, "/dev/") && err == nil { // such as /dev/stderr, when that is a file
			flags |= os.O_APPEND
		} else {
			_ = filesys.At(path).Remove(0) // if it stays, creating fails
			flags |= os.O_CREATE | os.O_EXCL
		}
	}
	file, err := os.OpenFile(path, flags, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
