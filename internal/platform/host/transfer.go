package host

import "golang.org/x/sys/unix"

// Do makes a system call on f. In blocking mode it waits for events and tries again
// whenever the call would block; the wait can fail as Poll does.
func (f *File) Do(c Caller, events int16, call func(raw int) (int, error)) (int, error) {
	// The process's input is not ours to make non-blocking.
	for wait := f.borrowed && events == unix.POLLIN; ; {
		if wait {
			if _, err := f.await(c, events, Forever, roughly); err != nil {
				return 0, err
			}
		}
		n, err := call(f.Raw())
		wait = err == unix.EAGAIN && f.Blocking()
		if !wait && err != unix.EINTR {
			return max(n, 0), err
		}
	}
}

// A transfer is read(2) or write(2), with the form that takes several buffers.
type transfer bool

const (
	reading transfer = false
	writing transfer = true
)

// attempt makes one system call.
func (f *File) attempt(t transfer, raw int, buffers [][]byte) (int, error) {
	if f.stream != nil && f.stream.shared != nil {
		return f.stream.transferShared(t, buffers)
	}
	switch single := len(buffers) == 1; {
	case t == reading && single && f.isSocket && len(buffers[0]) > 0: // unlike recv, an empty read takes no datagram
		return f.ReceiveNow(buffers[0])
	case t == writing && single && f.isSocket:
		return f.SendNow(buffers[0])
	case t == reading && single:
		return unix.Read(raw, buffers[0])
	case t == reading:
		return unix.Readv(raw, buffers)
	case single:
		return unix.Write(raw, buffers[0])
	}
	return unix.Writev(raw, buffers)
}

// Read reads once into buffers, and returns 0 at the end of the file.
func (f *File) Read(c Caller, buffers ...[]byte) (int, error) {
	if f.isFolderInMemory() {
		return 0, unix.EISDIR
	}
	return f.Do(c, unix.POLLIN, func(raw int) (int, error) { return f.attempt(reading, raw, buffers) })
}

// ReadAt reads once at a position, and leaves the file's offset alone.
func (f *File) ReadAt(p []byte, position int64) (int, error) {
	if f.isFolderInMemory() {
		return 0, unix.EISDIR
	}
	return f.Descriptor().ReadOnceAt(p, position)
}

// Write writes buffers: all of them in blocking mode, unless it fails or is woken. It changes the slice that lists
// them. As with write(2), an error is reported only if nothing was written.
func (f *File) Write(c Caller, buffers ...[]byte) (written int, err error) {
	if f.stream != nil && f.stream.writer != nil {
		return f.stream.write(c.Stopping, buffers)
	}
	if !f.borrowed {
		return f.writeOn(c, buffers)
	}
	// The process's output is not ours to make non-blocking either.
	err = f.host.waitInCall(c, func() error {
		n, err := f.attempt(writing, f.Raw(), buffers)
		if err != nil {
			return err
		}
		written += n
		buffers = skip(buffers, n)
		if len(buffers) > 0 {
			return unix.EINTR // any signal cuts a write short
		}
		return nil
	})
	if err == ErrNoThread || err == unix.EAGAIN {
		var n int
		n, err = f.writeOn(c, buffers)
		written += n
	}
	if written > 0 {
		return written, nil
	}
	return 0, err
}

// skip returns what is left of buffers after n bytes.
func skip(buffers [][]byte, n int) [][]byte {
	for len(buffers) > 0 && n >= len(buffers[0]) {
		n, buffers = n-len(buffers[0]), buffers[1:]
	}
	if len(buffers) > 0 {
		buffers[0] = buffers[0][n:]
	}
	return buffers
}

func (f *File) writeOn(c Caller, buffers [][]byte) (written int, err error) {
	for {
		n, err := f.Do(c, unix.POLLOUT, func(raw int) (int, error) { return f.attempt(writing, raw, buffers) })
		if err != nil && written == 0 {
			return 0, err
		}
		written += n
		buffers = skip(buffers, n)
		if err != nil || len(buffers) == 0 || !f.Blocking() {
			return written, nil
		}
	}
}

// CouldStallClose reports whether a plain system call on f may wait in the kernel, and the VM's Close with it.
// Write does not. The command is never closed.
func (f *File) CouldStallClose() bool { return f.borrowed && !f.host.isCommand }

// WriteAll writes all of p, and is not cut short by Wake.
func (f *File) WriteAll(c Caller, p []byte) error {
	if f.stream != nil && f.stream.writer != nil {
		_, err := f.stream.write(c.Stopping, [][]byte{p})
		return err
	}
	for len(p) > 0 {
		var n int
		var err error
		if f.CouldStallClose() {
			n, err = f.Write(c, p)
		} else {
			n, err = f.writeOn(c, [][]byte{p})
		}
		if err != nil && err != unix.EINTR {
			return err
		}
		p = p[n:]
	}
	return nil
}

// Print writes text to standard output, unless that is closed. A failure is dropped.
func (h *Host) Print(c Caller, text string) {
	out := h.Hold(Stdout)
	defer out.Release()
	_ = out.WriteAll(c, []byte(text))
}
