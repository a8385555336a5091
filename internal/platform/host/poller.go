package host

import (
	"os"
	"slices"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A poller lets any number of callers wait for descriptors of any kind, with no system thread. It is one epoll
// set, which Go's own poller watches. A wake is only a hint: whoever gets one asks the kernel again.
type poller struct {
	mu       sync.Mutex
	file     *os.File // nil until it is needed
	epoll    int
	watchers map[int32][]watcher
}

type watcher struct {
	events int16
	ready  chan<- struct{}
}

func notify(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// park is the wait of Poll.
func (h *Host) park(c Caller, fds []PollFD, deadline time.Time) (int, error) {
	const blindWait = 10 * time.Millisecond
	hint := make(chan struct{}, 1)
	w := &wait{cut: func() { notify(hint) }}
	if err := h.beginWait(c, w, deadline); err != nil {
		return 0, err
	}
	defer h.endWait(c)
	defer h.poller.forget(fds, hint)
	var expired <-chan time.Time
	if !deadline.IsZero() {
		expired = time.After(time.Until(deadline))
	}
	for timedOut := false; !timedOut; {
		var again <-chan time.Time
		if h.poller.watch(fds, hint) != nil { // the process has run out of descriptors, or of watches
			again = time.After(blindWait)
		}
		select {
		case <-hint:
		case <-again:
		case <-expired:
			timedOut = true
		}
		if w.ended.Load() {
			return 0, unix.EINTR
		}
		if ready, err := pollNow(fds); ready > 0 || err != nil {
			return ready, err
		}
	}
	return 0, nil
}

// watch has ready notified once, when one of fds may have its events.
func (p *poller) watch(fds []unix.PollFd, ready chan<- struct{}) error {
	if len(fds) == 0 {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.file == nil {
		if err := p.open(); err != nil {
			return err
		}
	}
	for _, fd := range fds {
		if fd.Fd < 0 {
			continue
		}
		list := p.watchers[fd.Fd]
		if own := (watcher{fd.Events, ready}); !slices.Contains(list, own) {
			list = append(list, own)
			p.watchers[fd.Fd] = list
		}
		event := unix.EpollEvent{Fd: fd.Fd, Events: unix.EPOLLONESHOT}
		for _, w := range list {
			event.Events |= uint32(w.events) // poll and epoll use the same bits
		}
		// A descriptor stays in the set, disarmed, until its file is closed.
		err := unix.EpollCtl(p.epoll, unix.EPOLL_CTL_MOD, int(fd.Fd), &event)
		if err == unix.ENOENT {
			err = unix.EpollCtl(p.epoll, unix.EPOLL_CTL_ADD, int(fd.Fd), &event)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *poller) forget(fds []unix.PollFd, ready chan<- struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, fd := range fds {
		if list := slices.DeleteFunc(p.watchers[fd.Fd], func(w watcher) bool { return w.ready == ready }); len(list) > 0 {
			p.watchers[fd.Fd] = list
		} else {
			delete(p.watchers, fd.Fd)
		}
	}
}

func (p *poller) open() (err error) {
	p.epoll, err = unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return err
	}
	_ = unix.SetNonblock(p.epoll, true) // which has Go watch it; it fails only on a bad descriptor
	p.file, p.watchers = os.NewFile(uintptr(p.epoll), "epoll"), map[int32][]watcher{}
	conn, _ := p.file.SyscallConn() // fails only on a nil file
	go p.serve(conn)
	return nil
}

// serve runs until the set is closed.
func (p *poller) serve(conn syscall.RawConn) {
	var events [128]unix.EpollEvent
	conn.Read(func(epoll uintptr) (done bool) {
		for n := len(events); n == len(events); {
			n, _ = unix.EpollWait(int(epoll), events[:], 0) // with no wait, no signal can cut it short
			p.mu.Lock()
			for _, event := range events[:max(n, 0)] {
				for _, w := range p.watchers[event.Fd] {
					notify(w.ready)
				}
			}
			p.mu.Unlock()
		}
		return false
	})
}

// close follows the last wait.
func (p *poller) close() {
	if p.file != nil {
		p.file.Close()
	}
}
