package host

import (
	"cmp"
	"io"
	"os"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

// A stream is one of the VM's three standard streams. A file is used through its
// descriptor. A Go writer is called directly. Anything else that needs a descriptor,
// such as a child process, gets a pipe and a goroutine that copies.
type stream struct {
	file   *os.File
	reader io.Reader
	writer io.Writer
	closed atomic.Bool

	connect sync.Once
	raw     int
	piped   FD          // the end that a writer's pump reads, or Closed
	writing *sync.Mutex // guards writer and piped; shared, as both outputs may be one writer
}

func (h *Host) connectStreams(c Config) {
	writing := new(sync.Mutex)
	for i, end := range []any{c.Stdin, c.Stdout, c.Stderr} {
		s := &h.streams[i]
		s.raw, s.piped, s.writing = -1, Closed, writing
		switch file, isFile := end.(*os.File); {
		case isFile:
			s.file = file
		case FD(i) == Stdin:
			s.reader = c.Stdin
		case end == nil:
			s.writer = io.Discard
		default:
			s.writer = end.(io.Writer)
		}
	}
}

// streamDescriptor returns the kernel's descriptor for a stream, or -1.
func (h *Host) streamDescriptor(fd FD) int {
	s := &h.streams[fd]
	if s.closed.Load() {
		return -1
	}
	s.connect.Do(func() {
		switch {
		case s.file != nil:
			if conn, err := s.file.SyscallConn(); err == nil { // Fd may change the file's mode
				conn.Control(func(raw uintptr) { s.raw = int(raw) })
			}
		case s.writer != nil:
			h.pipeOutput(s)
		default:
			h.pipeInput(s)
		}
	})
	return s.raw
}

// File is Raw, but makes no pipe for a stream that is not a file.
func (h *Host) File(fd FD) (raw int, ok bool) {
	if fd.isStream() && h.streams[fd].file == nil {
		return -1, false
	}
	return h.Raw(fd), true
}

// Release closes the file behind a stream for the whole process, so that its other end
// notices. The number stays taken, by /dev/null. Any other descriptor is left alone.
func (h *Host) Release(fd FD) error {
	raw, isFile := h.File(fd)
	if !fd.isStream() || !isFile || raw < 0 {
		return nil
	}
	null, err := h.openNull()
	if err != nil {
		return err
	}
	defer h.CloseFD(null)
	return unix.Dup3(int(null), raw, 0)
}

func (h *Host) openNull() (FD, error) {
	fd, _, err := h.Open(unix.AT_FDCWD, os.DevNull, unix.O_RDWR, 0)
	return fd, err
}

func (h *Host) pipeInput(s *stream) {
	var ends [2]int
	if unix.Pipe2(ends[:], unix.O_CLOEXEC) != nil {
		return
	}
	h.Own(ends[0], nil)
	s.raw = ends[0]
	// Close cannot wait for a Read, so this goroutine owns its end. Its next write fails.
	pipe := os.NewFile(uintptr(ends[1]), "stdin")
	go func() {
		defer pipe.Close()
		if s.reader != nil {
			io.Copy(pipe, s.reader)
		}
	}()
}

// pump waits on behalf of a stream. Its ids are negative, so nothing wakes it.
type pump int64

func (p pump) WakeID() int64  { return -int64(p) }
func (p pump) Stopping() bool { return false }

func (h *Host) pipeOutput(s *stream) {
	r, w, err := h.Pipe()
	if err != nil || unix.SetNonblock(int(w), false) != nil {
		return
	}
	s.writing.Lock()
	s.raw, s.piped = int(w), r
	s.writing.Unlock()
	h.pumps.Go(func() {
		for err := error(nil); err == nil || err == unix.EINTR; h.writeStream(s, nil) {
			_, err = h.Await(pump(r), r, unix.POLLIN, Forever)
		}
	})
}

// writeStream passes on what is in the stream's pipe, and then buffers.
func (h *Host) writeStream(s *stream, buffers [][]byte) (written int, err error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	if s.piped != Closed {
		if n, _ := unix.IoctlGetUint32(int(s.piped), unix.TIOCINQ); n > 0 {
			piped := make([]byte, n)
			read, _ := unix.Read(int(s.piped), piped)
			s.writer.Write(piped[:max(read, 0)]) // whoever wrote it has already been told that it went well
		}
	}
	if s.closed.Load() {
		return 0, unix.EBADF
	}
	for _, p := range buffers {
		n, err := s.writer.Write(p)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}

// Flush passes on what child processes have written to the VM's streams so far.
func (h *Host) Flush() {
	for fd := Stdout; fd <= Stderr; fd++ {
		h.writeStream(&h.streams[fd], nil)
	}
}

// Unsignalled returns a writer for which a broken pipe is only an error. Go ends the process
// with SIGPIPE when an os.File for its standard output or error meets one.
func Unsignalled(w io.Writer) io.Writer {
	if file, ok := w.(*os.File); ok {
		return unsignalled{file}
	}
	return w
}

type unsignalled struct{ file *os.File }

func (u unsignalled) Write(p []byte) (written int, err error) {
	conn, err := u.file.SyscallConn()
	if err != nil {
		return 0, err
	}
	waitErr := conn.Write(func(raw uintptr) (done bool) {
		for written < len(p) && (err == nil || err == unix.EINTR || err == unix.EAGAIN) {
			if err == unix.EAGAIN {
				poll([]unix.PollFd{{Fd: int32(raw), Events: unix.POLLOUT}}, Forever)
			}
			var n int
			n, err = unix.Write(int(raw), p[written:])
			written += max(n, 0)
		}
		return true
	})
	return written, cmp.Or(waitErr, err)
}
