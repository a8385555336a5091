package host

import (
	"cmp"
	"runtime"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/ossignal"
	"github.com/moka/moka/internal/platform/rlimit"
)

// A Command describes a child process.
type Command struct {
	Args        []string
	Env         []string // nil is the VM's
	Dir         string   // empty is the VM's
	Streams     [3]FD    // Closed asks for a pipe
	MergeErrors bool     // standard error goes where standard output does
}

// Spawn starts a child, and returns the VM's ends of the pipes that were asked for.
func (h *Host) Spawn(c Command) (pid int, pipes [3]FD, err error) {
	pipes = [3]FD{Closed, Closed, Closed}
	defer func() {
		for i := 0; err != nil && i < len(pipes); i++ {
			h.CloseFD(pipes[i])
		}
	}()
	attributes := &syscall.ProcAttr{Dir: h.Path(cmp.Or(c.Dir, h.dir)), Env: c.Env}
	if c.Env == nil {
		attributes.Env = h.env
	}
	for i, fd := range c.Streams {
		if fd == Closed {
			r, w, err := h.Pipe()
			if err != nil {
				return 0, pipes, err
			}
			fd, pipes[i] = w, r
			if FD(i) == Stdin {
				fd, pipes[i] = r, w
			}
			defer h.CloseFD(fd)
		}
		f := h.Hold(fd)
		defer f.Release()
		raw := f.Raw()
		if raw < 0 {
			null, err := h.Own(openNull())
			if err != nil {
				return 0, pipes, err
			}
			defer h.CloseFD(null)
			raw = int(null)
		} else if !f.borrowed { // programs expect streams that block
			if err := unix.SetNonblock(raw, false); err != nil {
				return 0, pipes, err
			}
		}
		attributes.Files = append(attributes.Files, uintptr(raw))
	}
	if c.MergeErrors {
		attributes.Files[Stderr] = attributes.Files[Stdout]
	}
	attributes.Files = h.closeInherited(attributes.Files)
	pid, err = h.start(c, attributes)
	if err == nil {
		h.children.Store(pid, nil)
	}
	return pid, pipes, err
}

func (h *Host) start(c Command, attributes *syscall.ProcAttr) (int, error) {
	h.Threads.Secure() // children count against the same limits as threads
	h.Threads.starting.RLock()
	defer h.Threads.starting.RUnlock()
	if h.isCommand { // a child starts with the mask of the thread that made it, and must have none
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer ossignal.SetMask(ossignal.SetMask(0))
	}
	return h.search(c.Args, c.Env == nil, attributes)
}

// closeInherited extends a child's files so that it closes those that this process
// inherited itself. They are the host program's, so their flags are left alone.
func (h *Host) closeInherited(files []uintptr) []uintptr {
	names, _ := h.List("/proc/self/fd")
	limit := rlimit.Descriptors.Soft()
	for _, name := range names {
		raw, _ := strconv.Atoi(name)
		if uint64(raw)+8 > limit {
			continue // ForkExec needs a few numbers past the last of files
		}
		if isInherited(raw) {
			for len(files) <= raw {
				files = append(files, ^uintptr(0))
			}
		}
	}
	return files
}

// search is execvp(3), except that the VM's PATH is searched and not the child's.
func (h *Host) search(args []string, inheritsEnvironment bool, attributes *syscall.ProcAttr) (int, error) {
	program := args[0]
	if program == "" || strings.Contains(program, "/") {
		return execute(program, args, attributes)
	}
	failure := unix.ENOENT
	path, isSet := h.LookupEnv("PATH")
	if !isSet && inheritsEnvironment {
		path = "/bin:/usr/bin" // the C library's default
	} else if !isSet {
		path = ":/bin:/usr/bin" // the JDK's
	}
	for dir := range strings.SplitSeq(path, ":") {
		file := cmp.Or(dir, ".") + "/" + program
		if file[0] == '/' && unix.Access(file, unix.F_OK) == unix.ENOENT {
			continue // spares a fork
		}
		switch pid, err := execute(file, args, attributes); err {
		case unix.EACCES:
			failure = unix.EACCES
		case unix.ENOENT, unix.ENOTDIR, unix.ELOOP, unix.ESTALE, unix.ENODEV, unix.ETIMEDOUT:
		default:
			return pid, err
		}
	}
	return 0, failure
}

// execute runs a file, and takes it for a shell script if the kernel does not know its format.
func execute(file string, args []string, attributes *syscall.ProcAttr) (int, error) {
	pid, err := syscall.ForkExec(file, args, attributes)
	if err == unix.ENOEXEC {
		const shell = "/bin/sh"
		return syscall.ForkExec(shell, append([]string{shell, file}, args[1:]...), attributes)
	}
	return pid, err
}
