package host

import (
	"os"
	"slices"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A poller lets any number of callers wait with no system thread and no descriptor each. It is one epoll set,
// which Go's own poller watches. A wake is only a hint: whoever gets one asks the kernel again.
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

// park is Poll for a caller that has no event of its own.
func (h *Host) park(woken <-chan struct{}, fds []unix.PollFd, timeout time.Duration) (int, error) {
	const blindWait = 10 * time.Millisecond
	hint, deadline := make(chan struct{}, 1), time.Now().Add(timeout)
	defer h.poller.forget(fds, hint)
	var expired <-chan time.Time
	if timeout >= 0 {
		expired = time.After(timeout)
	}
	for {
		if ready, err := poll(fds, 0); ready > 0 || err != nil || timeout >= 0 && !time.Now().Before(deadline) {
			return ready, err
		}
		var again <-chan time.Time
		if h.poller.watch(fds, hint) != nil { // the process has run out of descriptors, or of watches
			again = time.After(blindWait)
		}
		h.Threads.Leave()
		select {
		case <-woken:
			h.Threads.Enter()
			return 0, unix.EINTR
		case <-hint:
		case <-again:
		case <-expired:
		}
		h.Threads.Enter()
	}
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
