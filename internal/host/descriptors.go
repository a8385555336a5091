package host

import "golang.org/x/sys/unix"

// An FD is a file descriptor as Java holds it.
type FD int32

// The VM's own streams, and the value of a closed descriptor.
const (
	Stdin  FD = 0
	Stdout FD = 1
	Stderr FD = 2
	Closed FD = -1
)

func (fd FD) isStream() bool { return fd >= Stdin && fd <= Stderr }

type blockingMode bool

// Own takes over a new descriptor, in blocking mode. It must be close-on-exec and,
// if it can ever wait, non-blocking in the kernel. Own passes a failure through.
func (h *Host) Own(raw int, err error) (FD, error) {
	if err != nil {
		return Closed, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.descriptors[FD(raw)] = true
	return FD(raw), nil
}

// Raw returns the kernel's descriptor for fd. It is invalid if fd is closed.
func (h *Host) Raw(fd FD) int {
	if fd.isStream() {
		return h.streamDescriptor(fd)
	}
	return int(fd)
}

// CloseFD closes a descriptor. Closing a stream leaves the host program's file open.
func (h *Host) CloseFD(fd FD) error {
	if fd.isStream() {
		h.streams[fd].closed.Store(true)
		return nil
	}
	h.mu.Lock()
	_, owned := h.descriptors[fd]
	delete(h.descriptors, fd)
	h.mu.Unlock()
	if !owned {
		return unix.EBADF
	}
	if err := unix.Close(int(fd)); err != unix.EINTR { // Linux closes it all the same
		return err
	}
	return nil
}

// SetBlocking says whether calls on fd wait, or fail with EAGAIN.
func (h *Host) SetBlocking(fd FD, blocking bool) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if _, owned := h.descriptors[fd]; !owned {
		return unix.EBADF
	}
	h.descriptors[fd] = blockingMode(blocking)
	return nil
}

// Blocking reports whether calls on fd wait.
func (h *Host) Blocking(fd FD) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return fd.isStream() || bool(h.descriptors[fd])
}

// Open opens a file, and returns its type as the S_IFMT bits. dir is a descriptor or AT_FDCWD.
func (h *Host) Open(dir FD, name string, flags int, permissions uint32) (fd FD, kind uint32, err error) {
	if dir == unix.AT_FDCWD {
		name = h.Path(name)
	}
	var raw int
	err = Restart(func() (err error) {
		raw, err = unix.Openat(int(dir), name, flags|unix.O_CLOEXEC, permissions)
		return err
	})
	if err != nil {
		return Closed, 0, err
	}
	var status unix.Stat_t
	err = unix.Fstat(raw, &status)
	kind = status.Mode & unix.S_IFMT
	if kind == unix.S_IFIFO || kind == unix.S_IFCHR {
		err = unix.SetNonblock(raw, true)
	}
	if err != nil {
		unix.Close(raw)
	}
	fd, err = h.Own(raw, err)
	return fd, kind, err
}

// Dup returns a second descriptor for fd's open file.
func (h *Host) Dup(fd FD) (FD, error) {
	return h.Own(unix.FcntlInt(uintptr(h.Raw(fd)), unix.F_DUPFD_CLOEXEC, int(Stderr)+1))
}

// Replace makes fd name the open file of with, and closes the one that it named.
func (h *Host) Replace(fd, with FD) error {
	if fd.isStream() {
		return h.CloseFD(fd)
	}
	return unix.Dup3(h.Raw(with), int(fd), unix.O_CLOEXEC)
}

// Pipe returns the two ends of a new pipe.
func (h *Host) Pipe() (r, w FD, err error) {
	var ends [2]int
	err = unix.Pipe2(ends[:], unix.O_CLOEXEC|unix.O_NONBLOCK)
	return h.ownPair(ends, err)
}

// Socket returns a new socket.
func (h *Host) Socket(domain, kind, protocol int) (FD, error) {
	return h.Own(unix.Socket(domain, kind|SocketFlags, protocol))
}

// SocketFlags makes a new socket fit for Own.
const SocketFlags = unix.SOCK_CLOEXEC | unix.SOCK_NONBLOCK

// SocketPair returns two connected stream sockets.
func (h *Host) SocketPair() (a, b FD, err error) {
	return h.ownPair(unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|SocketFlags, 0))
}

// Event returns a new eventfd.
func (h *Host) Event() (FD, error) {
	return h.Own(unix.Eventfd(0, unix.EFD_CLOEXEC|unix.EFD_NONBLOCK))
}

func (h *Host) ownPair(ends [2]int, err error) (a, b FD, _ error) {
	a, _ = h.Own(ends[0], err)
	b, _ = h.Own(ends[1], err)
	return a, b, err
}

// Stat describes fd's file.
func (h *Host) Stat(fd FD) (status unix.Stat_t, err error) {
	err = unix.Fstat(h.Raw(fd), &status)
	return status, err
}

// Size returns the length of fd's file or block device.
func (h *Host) Size(fd FD) (int64, error) {
	status, err := h.Stat(fd)
	if err == nil && status.Mode&unix.S_IFMT == unix.S_IFBLK {
		size, err := unix.IoctlGetInt(h.Raw(fd), unix.BLKGETSIZE64)
		return int64(size), err
	}
	return status.Size, err
}

// Available returns how much can be read from fd without waiting. It is negative
// past the end of a file.
func (h *Host) Available(fd FD) (int64, error) {
	status, err := h.Stat(fd)
	if err != nil {
		return 0, err
	}
	raw := h.Raw(fd)
	if kind := status.Mode & unix.S_IFMT; kind == unix.S_IFCHR || kind == unix.S_IFIFO || kind == unix.S_IFSOCK {
		if n, err := unix.IoctlGetUint32(raw, unix.TIOCINQ); err == nil {
			return int64(n), nil
		}
	}
	position, err := unix.Seek(raw, 0, unix.SEEK_CUR)
	if err != nil {
		return 0, err
	}
	size, err := h.Size(fd)
	return size - position, err
}
