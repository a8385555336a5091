package host

import (
	"cmp"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A stream is one of the VM's three standard streams. A file is used through its
// descriptor. A Go writer is called, mostly through an Outlet. Anything else that needs a descriptor,
// such as a child process, gets a pipe and a goroutine that copies.
type stream struct {
	fd     FD
	file   *os.File
	shared syscall.RawConn // of a file that the host program may close at any time
	reader io.Reader
	writer io.Writer

	connect sync.Once
	raw     int
	hasPipe atomic.Bool
	piped   FD        // the end that a writer's pump reads, or Closed
	writing semaphore // guards writer and piped; shared, as both outputs may be one writer
}

func (h *Host) connectStreams(c Config) {
	writing := newSemaphore()
	for i, end := range []any{c.Stdin, c.Stdout, c.Stderr} {
		s := &h.streams[i]
		s.fd, s.raw, s.piped, s.writing = FD(i), -1, Closed, writing
		h.descriptors.add(s.fd, &File{host: h, raw: -1, stream: s, borrowed: true})
		switch file, isFile := end.(*os.File); {
		case isFile:
			s.connectFile(file, h.isCommand)
		case FD(i) == Stdin:
			s.reader = c.Stdin
		case end == nil:
			s.writer = io.Discard
		default:
			s.writer = end.(io.Writer)
		}
	}
}

func (s *stream) connectFile(file *os.File, exclusive bool) {
	s.file = file
	conn, err := file.SyscallConn() // Fd may change the file's mode
	if err != nil {
		return
	}
	conn.Control(func(raw uintptr) { s.raw = int(raw) })
	if !exclusive {
		s.shared = conn
	}
}

// streamDescriptor returns the kernel's descriptor for a stream, or -1.
func (h *Host) streamDescriptor(s *stream) int {
	switch {
	case s.shared != nil && s.shared.Control(func(uintptr) {}) != nil:
		return -1
	case s.writer != nil:
		s.connect.Do(func() { h.pipeOutput(s) })
	case s.file == nil:
		s.connect.Do(func() { h.pipeInput(s) })
	}
	return s.raw
}

// transferShared has package os keep the number taken for the length of the call.
func (s *stream) transferShared(t transfer, buffers [][]byte) (int, error) {
	copied := slices.Clone(buffers) // the caller's list stays on its stack
	n, err := 0, error(unix.EBADF)
	var plain File
	s.shared.Control(func(raw uintptr) { n, err = plain.attempt(t, int(raw), copied) })
	return n, err
}

func (h *Host) pipeInput(s *stream) {
	var ends [2]int
	if unix.Pipe2(ends[:], unix.O_CLOEXEC) != nil {
		return
	}
	r, _ := h.Own(ends[0], nil) // Closed if it fails
	s.raw = int(r)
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

func (p pump) WakeID() int64       { return -int64(p) }
func (p pump) Stopping() bool      { return false }
func (p pump) BeginIdle(time.Time) {}
func (p pump) EndIdle()            {}

func (h *Host) pipeOutput(s *stream) {
	r, w, err := h.Pipe()
	if err != nil || unix.SetNonblock(int(w), false) != nil {
		return
	}
	<-s.writing
	s.raw, s.piped = int(w), r
	s.hasPipe.Store(true)
	s.writing.release()
	h.pumps.Go(func() {
		h.Threads.Enter()
		defer h.Threads.Leave()
		pipe := h.Hold(r)
		defer pipe.Release()
		for err := error(nil); err == nil || err == unix.EINTR; s.write(never, nil) {
			_, err = pipe.Await(pump(r), unix.POLLIN, Forever)
		}
	})
}

// write passes on what is in the stream's pipe, and then buffers. It fails with ECANCELED if stopping comes true while
// it waits.
func (s *stream) write(stopping func() bool, buffers [][]byte) (written int, err error) {
	if !receiveUnless(s.writing, stopping) {
		return 0, unix.ECANCELED
	}
	defer s.writing.release()
	if s.piped != Closed {
		if n, _ := unix.IoctlGetUint32(int(s.piped), unix.TIOCINQ); n > 0 {
			piped := make([]byte, n)
			read, _ := unix.Read(int(s.piped), piped)
			s.pass(stopping, piped[:max(read, 0)]) // whoever wrote it has already been told that it went well
		}
	}
	for _, p := range buffers {
		n, err := s.pass(stopping, p)
		written += n
		if err != nil {
			return written, err
		}
	}
	return written, nil
}

func (s *stream) pass(stopping func() bool, p []byte) (int, error) {
	if outlet, ok := s.writer.(outletWriter); ok {
		return outlet.writeUnless(stopping, p)
	}
	return s.writer.Write(p)
}

// Flush passes on what child processes have written to the VM's streams so far, unless stopping comes true first.
func (h *Host) Flush(stopping func() bool) {
	for fd := Stdout; fd <= Stderr; fd++ {
		if s := &h.streams[fd]; s.hasPipe.Load() {
			s.write(stopping, nil)
		}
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
	// The wait for room lets go of the file now and then, or the file's Close would wait for it.
	const waitMillis = 100
	for written < len(p) {
		var n int
		closed := conn.Write(func(raw uintptr) (done bool) {
			n, err = unix.Write(int(raw), p[written:])
			if err == unix.EAGAIN {
				unix.Poll([]unix.PollFd{{Fd: int32(raw), Events: unix.POLLOUT}}, waitMillis)
			}
			return true
		})
		written += max(n, 0)
		if closed != nil || err != nil && err != unix.EINTR && err != unix.EAGAIN {
			return written, cmp.Or(closed, err)
		}
	}
	return written, nil
}
