package host

import (
	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/errno"
	"github.com/moka/moka/internal/platform/filesys"
)

// Open opens a file, and returns its kind. The VM has a working directory of its own.
// A named pipe waits for its other end, and c may be nil only if the file cannot be one.
func (h *Host) Open(c Caller, path filesys.Path, flags int, permissions uint32) (FD, filesys.Kind, error) {
	if f, err := h.findInMemory(path); err != nil {
		return Closed, 0, err
	} else if f != nil {
		return h.openInMemory(f, flags)
	}
	dir, name := int(path.Dir), path.Name
	if path.Dir == filesys.WorkingDirectory {
		name = h.Path(name)
	}
	var raw int
	open := func() (err error) {
		raw, err = unix.Openat(dir, name, flags|unix.O_CLOEXEC, permissions)
		return err
	}
	// Nothing needs to wake the command from this, so it saves the look at the file while the wait would starve nobody.
	mayWaitInSlot := c == nil || h.isCommand && h.Threads.hasSlotsToSpare()
	var err error
	if !mayWaitInSlot && waitsForPeer(dir, name, flags) {
		err = errno.Restart(func() error { return h.waitInCall(c, open) })
	} else {
		err = errno.Restart(open)
	}
	if err != nil {
		return Closed, 0, err
	}
	var status unix.Stat_t
	err = unix.Fstat(raw, &status)
	kind := status.Mode & unix.S_IFMT
	if kind == unix.S_IFIFO || kind == unix.S_IFCHR {
		err = unix.SetNonblock(raw, true)
	}
	if err != nil {
		unix.Close(raw)
		return Closed, 0, err
	}
	fd, err := h.own(&File{raw: raw, positioned: kind == unix.S_IFREG && flags&unix.O_APPEND == 0}, nil)
	return fd, filesys.Kind(kind), err
}

func waitsForPeer(dir int, name string, flags int) bool {
	if flags&(unix.O_RDWR|unix.O_EXCL|unix.O_DIRECTORY) != 0 {
		return false
	}
	var status unix.Stat_t
	return unix.Fstatat(dir, name, &status, 0) == nil && status.Mode&unix.S_IFMT == unix.S_IFIFO
}
