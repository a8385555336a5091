package host

import (
	"math"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// There are three ways to wait, and Wake ends any of them:
//
//	for a socket or a selector    in Go's poller, as a Go program would (netpoll.go)
//	for any descriptors           in the VM's own poller (poller.go), which is slower
//	in a system call              on a system thread, until a signal ends it (interrupt.go)

// A Caller is a thread that may wait.
type Caller interface {
	// WakeID is the name by which Wake finds it: unique in the VM, and positive.
	WakeID() int64
	// Stopping reports whether it must not wait. Whoever makes that true then calls Wake.
	Stopping() bool
	// BeginIdle and EndIdle enclose each of its waits. If the deadline is not zero, a timer of Go's is set for it.
	BeginIdle(deadline time.Time)
	EndIdle()
}

// The events of poll(2). The last three come unasked.
const (
	Readable = unix.POLLIN
	Writable = unix.POLLOUT
	Failed   = unix.POLLERR
	HungUp   = unix.POLLHUP
	NotOpen  = unix.POLLNVAL
)

// A PollFD is struct pollfd: a raw descriptor, the events to wait for, and those that came.
type PollFD = unix.PollFd

// Forever is the timeout of a wait that has none.
const Forever time.Duration = -1

// Millis converts a timeout from Java, where a negative one means Forever.
func Millis(timeout int64) time.Duration {
	if timeout < 0 {
		return Forever
	}
	return time.Duration(min(timeout, math.MaxInt32)) * time.Millisecond
}

// deadlineAfter returns zero for Forever.
func deadlineAfter(timeout time.Duration) time.Time {
	if timeout < 0 {
		return time.Time{}
	}
	return time.Now().Add(timeout)
}

// A wait may be used again once it is over.
type wait struct {
	// cut makes the waiter look at ended. It is called once at most, with the wait's shard locked.
	cut   func()
	ended atomic.Bool
}

// A waitShard lists some of the waits in progress, by caller.
type waitShard struct {
	mu       sync.Mutex
	waits    map[int64]*wait
	shutDown bool
	_        [40]byte // fills the cache line
}

const waitShards = 32

func (h *Host) shardOf(id int64) *waitShard { return &h.waiting[uint64(id)%waitShards] }

// Wake ends the present wait of a caller, if there is one, with EINTR.
func (h *Host) Wake(id int64) {
	shard := h.shardOf(id)
	shard.mu.Lock()
	defer shard.mu.Unlock()
	if w, ok := shard.waits[id]; ok {
		w.end()
	}
}

func (w *wait) end() {
	if !w.ended.Swap(true) {
		w.cut()
	}
}

// endAll ends the shard's waits, and refuses later ones.
func (s *waitShard) endAll() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.shutDown = true
	for _, w := range s.waits {
		w.end()
	}
}

// beginWait fails with ECANCELED if the caller is stopping or the VM is shutting down. Otherwise endWait must follow.
// The deadline is as for BeginIdle.
func (h *Host) beginWait(c Caller, w *wait, deadline time.Time) error {
	id := c.WakeID()
	if !h.shardOf(id).add(id, w) {
		return unix.ECANCELED
	}
	if c.Stopping() {
		h.shardOf(id).remove(id)
		return unix.ECANCELED
	}
	h.Threads.Leave()
	c.BeginIdle(deadline)
	return nil
}

func (h *Host) endWait(c Caller) {
	c.EndIdle()
	h.Threads.Enter()
	id := c.WakeID()
	h.shardOf(id).remove(id)
}

func (s *waitShard) add(id int64, w *wait) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.shutDown {
		return false
	}
	if s.waits == nil {
		s.waits = make(map[int64]*wait)
	}
	w.ended.Store(false)
	s.waits[id] = w
	return true
}

func (s *waitShard) remove(id int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.waits, id)
}

// Poll is poll(2) on raw descriptors. It fails with EINTR after Wake, and with
// ECANCELED if the caller is stopping or the VM is shutting down.
func (h *Host) Poll(c Caller, fds []PollFD, timeout time.Duration) (ready int, err error) {
	if ready, err := pollNow(fds); ready > 0 || err != nil || timeout == 0 {
		return ready, err
	}
	return h.park(c, fds, deadlineAfter(timeout))
}

// Await waits for events on f, and returns those that came: none after the timeout. It fails as Poll does.
func (f *File) Await(c Caller, events int16, timeout time.Duration) (int16, error) {
	return f.await(c, events, timeout, exactly)
}

// A precision says whether a wait in Go's poller may report events that have not come.
type precision bool

const (
	exactly precision = true
	roughly precision = false
)

func (f *File) await(c Caller, events int16, timeout time.Duration, p precision) (int16, error) {
	if (f.isSocket || f.selector != nil) && timeout != 0 {
		if came, err := f.awaitInNetpoll(c, events, deadlineAfter(timeout), p); err != errNotPolled {
			return came, err
		}
	}
	fds := [1]PollFD{{Fd: int32(f.Raw()), Events: events}}
	if fds[0].Fd < 0 {
		return NotOpen, nil // the kernel would skip it, and wait for nothing
	}
	if _, err := f.host.Poll(c, fds[:], timeout); err != nil {
		return 0, err
	}
	return fds[0].Revents, nil
}

// makeWay is a wait of no length, in which all who are ready go first.
func (h *Host) makeWay(c Caller) {
	h.Threads.Leave()
	c.BeginIdle(time.Time{})
	h.Procs.PollNetwork()
	c.EndIdle()
	h.Threads.Enter()
}

// Retry repeats an attempt for which the kernel offers no event to wait on, while it fails with EAGAIN.
func (h *Host) Retry(c Caller, attempt func() error) error {
	for pause := 100 * time.Microsecond; ; pause = min(2*pause, 20*time.Millisecond) {
		if err := attempt(); err != unix.EAGAIN {
			return err
		}
		if _, err := h.park(c, nil, deadlineAfter(pause)); err != nil {
			return err
		}
	}
}
