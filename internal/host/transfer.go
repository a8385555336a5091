package host

import "golang.org/x/sys/unix"

// Do makes a system call on fd. In blocking mode it waits for events and tries again
// whenever the call would block; the wait can fail as Poll does.
func (h *Host) Do(c Caller, fd FD, events int16, call func(raw int) (int, error)) (int, error) {
	// The host program's input is not ours to make non-blocking.
	for wait := fd == Stdin && events == unix.POLLIN; ; {
		if wait {
			if _, err := h.Await(c, fd, events, Forever); err != nil {
				return 0, err
			}
		}
		n, err := call(h.Raw(fd))
		wait = err == unix.EAGAIN && h.Blocking(fd)
		if !wait && err != unix.EINTR {
			return max(n, 0), err
		}
	}
}

// Read reads once from fd, and returns 0 at its end.
func (h *Host) Read(c Caller, fd FD, p []byte) (int, error) {
	return h.Do(c, fd, unix.POLLIN, func(raw int) (int, error) { return unix.Read(raw, p) })
}

// ReadVector is Read into several buffers.
func (h *Host) ReadVector(c Caller, fd FD, buffers [][]byte) (int, error) {
	return h.Do(c, fd, unix.POLLIN, func(raw int) (int, error) { return unix.Readv(raw, buffers) })
}

// Write writes p to fd: all of it in blocking mode, unless it fails or is woken.
// As with write(2), an error is reported only if nothing was written.
func (h *Host) Write(c Caller, fd FD, p []byte) (int, error) {
	return h.WriteVector(c, fd, [][]byte{p})
}

// WriteVector is Write from several buffers. It changes the slice that lists them.
func (h *Host) WriteVector(c Caller, fd FD, buffers [][]byte) (written int, err error) {
	if fd.isStream() && h.streams[fd].writer != nil {
		return h.writeStream(&h.streams[fd], buffers)
	}
	for {
		n, err := h.Do(c, fd, unix.POLLOUT, func(raw int) (int, error) {
			if len(buffers) == 1 {
				return unix.Write(raw, buffers[0])
			}
			return unix.Writev(raw, buffers)
		})
		if err != nil && written == 0 {
			return 0, err
		}
		written += n
		for len(buffers) > 0 && n >= len(buffers[0]) {
			n, buffers = n-len(buffers[0]), buffers[1:]
		}
		if err != nil || len(buffers) == 0 || !h.Blocking(fd) {
			return written, nil
		}
		buffers[0] = buffers[0][n:]
	}
}

// WriteAll writes all of p, and is not cut short by Wake.
func (h *Host) WriteAll(c Caller, fd FD, p []byte) error {
	for len(p) > 0 {
		n, err := h.Write(c, fd, p)
		if err != nil && err != unix.EINTR {
			return err
		}
		p = p[n:]
	}
	return nil
}

// Lock sets or clears a lock of the kind F_RDLCK, F_WRLCK or F_UNLCK, and fails with
// EAGAIN if another holds it. A length of 0 has no end. The lock belongs to the open
// file and not to the process, so VMs in one process exclude each other.
func (h *Host) Lock(fd FD, kind int16, start, length int64) error {
	return unix.FcntlFlock(uintptr(h.Raw(fd)), unix.F_OFD_SETLK, &unix.Flock_t{Type: kind, Start: start, Len: length})
}
