package host

import (
	"encoding/binary"
	"math"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// A Caller is a thread that may wait.
type Caller interface {
	// WakeID is the name by which Wake finds it: unique in the VM, and positive.
	WakeID() int64
	// Stopping reports whether it must not wait. Whoever makes that true then calls Wake.
	Stopping() bool
	// BeginIdle and EndIdle enclose each of its waits.
	BeginIdle()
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

// Wake ends the present wait of a caller, if there is one, with EINTR.
func (h *Host) Wake(id int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if w, ok := h.waiting[id]; ok {
		h.end(w)
	}
}

// mostInKernel is how many callers may wait in ppoll, which is the quickest to wake but holds a system
// thread and an event. The others park.
const mostInKernel = 16

// A wait is ended by its channel if it is parked, by its event if it is in ppoll, and otherwise by a signal.
type wait struct {
	woken chan struct{}
	event int
	ended atomic.Bool

	// Guarded by Host.mu until the wait is over:
	thread          int
	stoppedRestarts bool
}

// end is called with h.mu held.
func (h *Host) end(w *wait) {
	switch {
	case w.ended.Swap(true):
	case w.woken != nil:
		notify(w.woken)
	case w.thread != 0:
		h.interrupt(w)
	default:
		Signal(w.event)
	}
}

// Poll is poll(2) on raw descriptors. It fails with EINTR after Wake, and with
// ECANCELED if the caller is stopping or the VM is shutting down.
func (h *Host) Poll(c Caller, fds []PollFD, timeout time.Duration) (ready int, err error) {
	if timeout == 0 {
		return poll(fds, 0)
	}
	w := h.beginWaitInKernel(c)
	if w == nil {
		return h.parkOn(c, fds, timeout)
	}
	defer h.endWait(c, w)
	if c.Stopping() {
		return 0, unix.ECANCELED
	}
	all := append(append(make([]unix.PollFd, 0, 4), fds...), unix.PollFd{Fd: int32(w.event), Events: unix.POLLIN})
	h.Threads.Leave()
	c.BeginIdle()
	ready, err = poll(all, timeout)
	c.EndIdle()
	h.Threads.Enter()
	copy(fds, all)
	if err == nil && all[len(fds)].Revents != 0 {
		return 0, unix.EINTR
	}
	return ready, err
}

// parkOn is Poll with no system thread.
func (h *Host) parkOn(c Caller, fds []unix.PollFd, timeout time.Duration) (ready int, err error) {
	w := &wait{woken: make(chan struct{}, 1)}
	if err := h.beginWait(c, w); err != nil {
		return 0, err
	}
	defer h.endWait(c, w)
	if c.Stopping() {
		return 0, unix.ECANCELED
	}
	c.BeginIdle()
	defer c.EndIdle()
	return h.park(w.woken, fds, timeout)
}

// Await waits for events on f, and returns those that came: none after the timeout.
func (f *File) Await(c Caller, events int16, timeout time.Duration) (int16, error) {
	fds := [1]unix.PollFd{{Fd: int32(f.Raw()), Events: events}}
	if fds[0].Fd < 0 {
		return unix.POLLNVAL, nil // the kernel would skip it, and wait for nothing
	}
	if _, err := f.host.Poll(c, fds[:], timeout); err != nil {
		return 0, err
	}
	return fds[0].Revents, nil
}

// Retry repeats an attempt for which the kernel offers no event to wait on, while it fails with EAGAIN.
func (h *Host) Retry(c Caller, attempt func() error) error {
	for pause := 100 * time.Microsecond; ; pause = min(2*pause, 20*time.Millisecond) {
		if err := attempt(); err != unix.EAGAIN {
			return err
		}
		if _, err := h.parkOn(c, nil, pause); err != nil {
			return err
		}
	}
}

// poll hides the signals that the Go runtime sends itself.
func poll(fds []unix.PollFd, timeout time.Duration) (int, error) {
	var limit *unix.Timespec
	if timeout >= 0 {
		left := unix.NsecToTimespec(int64(timeout)) // the kernel counts it down
		limit = &left
	}
	for {
		if ready, err := unix.Ppoll(fds, limit, nil); err != unix.EINTR {
			return ready, err
		}
	}
}

func (h *Host) beginWait(c Caller, w *wait) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.context.Err() != nil {
		return unix.ECANCELED
	}
	h.waiting[c.WakeID()] = w
	return nil
}

// beginWaitInKernel begins a wait that has an event, or returns nil.
func (h *Host) beginWaitInKernel(c Caller) *wait {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.context.Err() != nil {
		return nil
	}
	if len(h.idleEvents) == 0 && !h.addEvent() {
		return nil
	}
	last := len(h.idleEvents) - 1
	w := h.idleEvents[last]
	h.idleEvents = h.idleEvents[:last]
	h.waiting[c.WakeID()] = w
	return w
}

// addEvent makes room for one more wait in ppoll, which keeps its claim to a thread for good.
func (h *Host) addEvent() bool {
	if h.events == mostInKernel || !h.Threads.Pin() {
		return false
	}
	event, err := newEvent()
	if err != nil {
		h.Threads.Unpin()
		return false
	}
	h.idleEvents = append(h.idleEvents, &wait{event: event})
	h.events++
	return true
}

func (h *Host) endWait(c Caller, w *wait) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.waiting, c.WakeID())
	if w.woken != nil || w.thread != 0 {
		w.thread = 0
		return
	}
	if w.ended.Swap(false) { // the wake must not cut short the next wait with this event, which may be another thread's
		var count [8]byte
		unix.Read(w.event, count[:])
	}
	h.idleEvents = append(h.idleEvents, w)
}

// Signal makes an eventfd readable.
func Signal(event int) error {
	var one [8]byte
	binary.NativeEndian.PutUint64(one[:], 1)
	_, err := unix.Write(event, one[:])
	return err
}

// Millis converts a timeout from Java, where a negative one means Forever.
func Millis(timeout int64) time.Duration {
	if timeout < 0 {
		return Forever
	}
	return time.Duration(min(timeout, math.MaxInt32)) * time.Millisecond
}
