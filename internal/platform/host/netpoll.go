package host

import (
	"errors"
	"os"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/errno"
)

// A socket or a selector joins Go's poller when a caller first waits to read it, and stays there until it is closed.
// Go then wakes the waiter as it would a goroutine of package net. That serves one reader and one writer at a time.
//
// A wait to write does not make it join: most are for a connection that then goes to a selector, and each of its
// packets would wake Go's poller for nothing.

// errNotPolled says that a wait has to be done in another way.
var errNotPolled = errors.New("not in Go's poller")

// A netpolled is a file in Go's poller.
type netpolled struct {
	file             *os.File // which has taken over the closing of the descriptor
	reading, writing netpollSide
}

// A netpollSide is one direction of a netpolled, and the state of the wait in it.
type netpollSide struct {
	taken       atomic.Bool
	run         func(check func(raw uintptr) (done bool)) error // which calls check again after each edge
	setDeadline func(time.Time) error
	check       func(raw uintptr) (done bool)

	wait        wait
	hasDeadline bool
	fds         [1]PollFD
	precision   precision
	checked     bool
}

// awaitInNetpoll is await, unless it fails with errNotPolled.
func (f *File) awaitInNetpoll(c Caller, events int16, deadline time.Time, p precision) (int16, error) {
	s := f.netpollSide(events)
	if s == nil || s.taken.Swap(true) {
		return 0, errNotPolled
	}
	defer s.taken.Store(false)
	if s.hasDeadline || s.wait.ended.Load() || !deadline.IsZero() {
		s.hasDeadline = !deadline.IsZero()
		_ = s.setDeadline(deadline) // if the file is not in the poller, run fails too
	}
	s.fds[0] = PollFD{Fd: int32(f.raw), Events: events}
	s.precision, s.checked = p, false
	if err := f.host.beginWait(c, &s.wait, deadline); err != nil {
		return 0, err
	}
	err := s.run(s.check)
	f.host.endWait(c)
	switch {
	case err == nil:
		return s.fds[0].Revents, nil
	case s.wait.ended.Load():
		return 0, unix.EINTR
	case errors.Is(err, os.ErrDeadlineExceeded):
		pollNow(s.fds[:]) // the deadline may have passed before the first check
		return s.fds[0].Revents, nil
	}
	return 0, errNotPolled
}

// hasEvents is a side's check. Go forgets earlier edges before the first call, so that one must ask the kernel.
func (s *netpollSide) hasEvents(uintptr) bool {
	if s.checked && s.precision == roughly {
		s.fds[0].Revents = s.fds[0].Events
		return true
	}
	s.checked = true
	ready, _ := pollNow(s.fds[:]) // which cannot fail on one descriptor
	return ready > 0
}

// netpollSide returns the side for events, or nil.
func (f *File) netpollSide(events int16) *netpollSide {
	if f.replacements.Load() != 0 { // Go may be watching the earlier file
		return nil
	}
	polled := f.netpolled.Load()
	switch {
	case events == Readable && polled == nil:
		return &f.joinNetpoll().reading
	case events == Readable:
		return &polled.reading
	case events == Writable && polled != nil:
		return &polled.writing
	}
	return nil
}

func (f *File) joinNetpoll() *netpolled {
	f.host.mu.Lock()
	defer f.host.mu.Unlock()
	if polled := f.netpolled.Load(); polled != nil {
		return polled
	}
	file := os.NewFile(uintptr(f.raw), "netpolled")
	conn, _ := file.SyscallConn() // fails only on a nil file
	polled := &netpolled{file: file}
	polled.reading.init(conn.Read, file.SetReadDeadline)
	polled.writing.init(conn.Write, file.SetWriteDeadline)
	f.netpolled.Store(polled)
	return polled
}

func (s *netpollSide) init(run func(func(uintptr) bool) error, setDeadline func(time.Time) error) {
	s.run, s.setDeadline, s.check = run, setDeadline, s.hasEvents
	s.wait.cut = func() { _ = setDeadline(time.Unix(1, 0)) }
}

func (p *netpolled) close() error {
	var number syscall.Errno
	if errors.As(p.file.Close(), &number) && number != errno.EINTR {
		return number
	}
	return nil
}
