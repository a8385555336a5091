// Package host is one VM's share of the operating system: its standard streams,
// environment, working directory, descriptors and file mappings. It knows nothing
// of Java objects.
//
// The invariants:
//   - A descriptor is the kernel's own number, except that 0, 1 and 2 name the
//     VM's streams. Every other one is owned, close-on-exec, and closed by Close.
//   - An owned descriptor never blocks in the kernel. Blocking mode is a flag here,
//     and waiting is done in Poll, which Wake and Shutdown can end.
//   - Errors from the kernel are bare unix.Errno values, as Java wants the number.
package host

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

// Config says what a VM sees of its surroundings.
type Config struct {
	Stdin          io.Reader // nil is empty
	Stdout, Stderr io.Writer // nil discards
	Env            []string  // KEY=value
	Dir            string    // empty follows the process's working directory
}

// A Host may be used by many goroutines at once.
type Host struct {
	env     []string
	dir     string
	streams [3]stream
	context context.Context
	cancel  context.CancelFunc
	pumps   sync.WaitGroup
	poller  poller

	mu          sync.Mutex
	descriptors map[FD]blockingMode
	mappings    map[uintptr]uintptr // address to length
	waiting     map[int64]wait      // by caller
	idleEvents  []FD
	events      int // those idle and those in use
}

// New returns a Host that holds nothing yet.
func New(c Config) (*Host, error) {
	h := &Host{
		env:         c.Env,
		descriptors: make(map[FD]blockingMode),
		mappings:    make(map[uintptr]uintptr),
		waiting:     make(map[int64]wait),
	}
	if c.Dir != "" {
		dir, err := filepath.Abs(c.Dir)
		if err == nil {
			h.dir, err = filepath.EvalSymlinks(dir + "/")
		}
		if err != nil {
			return nil, &os.PathError{Op: "working directory", Path: c.Dir, Err: Errno(err)}
		}
	}
	h.context, h.cancel = context.WithCancel(context.Background())
	h.connectStreams(c)
	return h, nil
}

// Shutdown ends every wait, now and later, with ECANCELED.
func (h *Host) Shutdown() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.cancel()
	for _, w := range h.waiting {
		w.end()
	}
}

// Context is cancelled by Shutdown.
func (h *Host) Context() context.Context { return h.context }

// Close gives back all that the VM holds. No Java thread may still be running.
func (h *Host) Close() {
	h.Shutdown()
	h.pumps.Wait()
	h.poller.close()
	h.mu.Lock()
	defer h.mu.Unlock()
	for fd := range h.descriptors {
		unix.Close(int(fd))
	}
	for address, length := range h.mappings {
		munmap(address, length)
	}
	clear(h.descriptors)
	clear(h.mappings)
}

// Environ returns the VM's environment, which the caller must not change.
func (h *Host) Environ() []string { return h.env }

// Getenv returns a variable of the VM's environment, or "".
func (h *Host) Getenv(name string) string {
	for _, entry := range h.env {
		if key, value, _ := strings.Cut(entry, "="); key == name {
			return value
		}
	}
	return ""
}

// Getwd returns the VM's working directory.
func (h *Host) Getwd() (string, error) {
	if h.dir != "" {
		return h.dir, nil
	}
	return unix.Getwd()
}

// Path returns the name by which the kernel finds a file that the VM names.
func (h *Host) Path(name string) string {
	if h.dir == "" || name == "" || name[0] == '/' {
		return name
	}
	return h.dir + "/" + name
}
