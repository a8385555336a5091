// Package host is one VM's share of the operating system: its standard streams,
// environment, working directory, descriptors and file mappings. It knows nothing
// of Java objects.
//
// The invariants:
//   - A descriptor is the kernel's own number, except that 0, 1 and 2 name the
//     VM's streams. Every other one is owned, close-on-exec, and closed by Close.
//   - A number reaches the kernel only through a held File, and is not given back
//     to the kernel while anyone holds that. So no call can reach another's file.
//   - An owned descriptor never blocks in the kernel. Blocking mode is a flag here,
//     and waiting is done where Wake and Shutdown can end it (wait.go).
//   - System calls are made between Threads.Enter and Leave, so that Go has threads enough.
//     Those that cannot wait need neither, since they keep their P (nowait.go).
//   - Errors from the kernel are bare errno.Number values.
package host

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/errno"
	"github.com/moka/moka/internal/platform/memfs"
	"github.com/moka/moka/internal/platform/rlimit"
)

// Config says what a VM sees of its surroundings.
type Config struct {
	Stdin          io.Reader // nil is empty
	Stdout, Stderr io.Writer // nil discards
	Env            []string  // KEY=value
	Dir            string    // empty follows the process's working directory
	// Files, if not nil, are seen beside those of the kernel.
	Files *memfs.Tree
	// OwnsStreams lets the VM close the files behind its streams, for the whole process.
	OwnsStreams bool
	// IsCommand says that the process exists only to run this VM.
	IsCommand bool
}

// A Host may be used by many goroutines at once.
type Host struct {
	Threads Threads
	Procs   Procs

	ownsStreams, isCommand bool

	epoch    time.Time
	env      []string
	dir      string
	files    *memfs.Tree
	streams  [3]stream
	context  context.Context
	cancel   context.CancelFunc
	pumps    sync.WaitGroup
	poller   poller
	waiting  [waitShards]waitShard
	deadEnd  atomic.Int32
	accounts sync.Map // what the name services have lately said of users and groups
	children sync.Map // the ids of those that have not been reaped

	mu          sync.Mutex
	descriptors descriptorTable
	mappings    map[uintptr]uintptr // address to length
}

// New returns a Host that holds nothing yet.
func New(c Config) (*Host, error) {
	h := &Host{
		epoch:       time.Now(),
		env:         c.Env,
		files:       c.Files,
		ownsStreams: c.OwnsStreams,
		isCommand:   c.IsCommand,
		mappings:    make(map[uintptr]uintptr),
	}
	if c.Dir != "" {
		dir, err := filepath.Abs(c.Dir)
		if err == nil {
			h.dir, err = filepath.EvalSymlinks(dir + "/")
		}
		if err != nil {
			return nil, &os.PathError{Op: "working directory", Path: c.Dir, Err: errno.Of(err)}
		}
	}
	h.Threads.init()
	h.Procs.init(h)
	if c.IsCommand {
		if err := h.prepareProcess(); err != nil {
			return nil, err
		}
	}
	h.context, h.cancel = context.WithCancel(context.Background())
	h.connectStreams(c)
	return h, nil
}

func (h *Host) prepareProcess() error {
	// Go has raised this limit too, but would lower it again for children, which HotSpot does not.
	rlimit.Descriptors.Raise()
	if threadsAreScarce() {
		return h.Threads.fitProcess()
	}
	time.AfterFunc(time.Second, h.Threads.Secure) // a short program does not pay for it
	return nil
}

func (h *Host) uptime() time.Duration { return time.Since(h.epoch) }

// IsCommand reports whether the process exists only to run this VM.
func (h *Host) IsCommand() bool { return h.isCommand }

// Shutdown ends every wait, now and later, with ECANCELED.
func (h *Host) Shutdown() {
	h.cancel()
	for i := range h.waiting {
		h.waiting[i].endAll()
	}
}

// Context is cancelled by Shutdown.
func (h *Host) Context() context.Context { return h.context }

// Close gives back all that the VM holds. No Java thread may still be running.
func (h *Host) Close() {
	h.Shutdown()
	h.pumps.Wait()
	h.poller.close()
	h.Procs.close()
	h.reapOrphans()
	h.mu.Lock()
	defer h.mu.Unlock()
	for fd := range h.descriptors.all() {
		if f := h.descriptors.remove(FD(fd)); f != nil && !f.borrowed {
			f.Release()
		}
	}
	for address, length := range h.mappings {
		munmap(address, length)
	}
	clear(h.mappings)
}

// Environ returns the VM's environment, which the caller must not change.
func (h *Host) Environ() []string { return h.env }

// LookupEnv returns a variable of the VM's environment.
func (h *Host) LookupEnv(name string) (value string, isSet bool) {
	for _, entry := range h.env {
		if key, value, _ := strings.Cut(entry, "="); key == name {
			return value, true
		}
	}
	return "", false
}

// Getenv is LookupEnv, with "" for a variable that is not set.
func (h *Host) Getenv(name string) string {
	value, _ := h.LookupEnv(name)
	return value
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
