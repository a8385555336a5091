package host

import (
	"encoding/binary"
	"math"
	"time"

	"golang.org/x/sys/unix"
)

// A Caller is a thread that may wait.
type Caller interface {
	// WakeID is the name by which Wake finds it: unique in the VM, and positive.
	WakeID() int64
	// Stopping reports whether it must not wait. Whoever makes that true then calls Wake.
	Stopping() bool
}

// Forever is the timeout of a wait that has none.
const Forever time.Duration = -1

// Wake ends the present wait of a caller, if there is one, with EINTR.
func (h *Host) Wake(id int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if event, ok := h.waiting[id]; ok {
		Signal(event)
	}
}

// Poll is poll(2) on raw descriptors. It fails with EINTR after Wake, and with
// ECANCELED if the caller is stopping or the VM is shutting down.
func (h *Host) Poll(c Caller, fds []unix.PollFd, timeout time.Duration) (ready int, err error) {
	if timeout == 0 {
		return poll(fds, 0)
	}
	event, err := h.beginWait(c.WakeID())
	if err != nil {
		return 0, err
	}
	defer h.endWait(c.WakeID(), event)
	if c.Stopping() {
		return 0, unix.ECANCELED
	}
	all := append(append(make([]unix.PollFd, 0, 4), fds...), unix.PollFd{Fd: int32(event), Events: unix.POLLIN})
	ready, err = poll(all, timeout)
	copy(fds, all)
	if err != nil || all[len(fds)].Revents == 0 {
		return ready, err
	}
	// A wake that came too late for an earlier wait ends this one; callers expect that of EINTR.
	var count [8]byte
	unix.Read(int(event), count[:])
	return 0, unix.EINTR
}

// Await waits for events on fd, and returns those that came: none after the timeout.
func (h *Host) Await(c Caller, fd FD, events int16, timeout time.Duration) (int16, error) {
	fds := [1]unix.PollFd{{Fd: int32(h.Raw(fd)), Events: events}}
	if fds[0].Fd < 0 {
		return unix.POLLNVAL, nil // the kernel would skip it, and wait for nothing
	}
	if _, err := h.Poll(c, fds[:], timeout); err != nil {
		return 0, err
	}
	return fds[0].Revents, nil
}

// Retry repeats an attempt for which the kernel offers no event to wait on, until
// it reports that it is done.
func (h *Host) Retry(c Caller, attempt func() (done bool)) error {
	for pause := 100 * time.Microsecond; !attempt(); pause = min(2*pause, 20*time.Millisecond) {
		if _, err := h.Poll(c, nil, pause); err != nil {
			return err
		}
	}
	return nil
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

func (h *Host) beginWait(id int64) (FD, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for len(h.idleEvents) == 0 && h.context.Err() == nil {
		h.mu.Unlock()
		event, err := h.Event()
		h.mu.Lock()
		if err != nil {
			return Closed, err
		}
		h.idleEvents = append(h.idleEvents, event)
	}
	if h.context.Err() != nil {
		return Closed, unix.ECANCELED
	}
	last := len(h.idleEvents) - 1
	event := h.idleEvents[last]
	h.idleEvents, h.waiting[id] = h.idleEvents[:last], event
	return event, nil
}

func (h *Host) endWait(id int64, event FD) {
	const mostIdle = 16
	h.mu.Lock()
	delete(h.waiting, id)
	keep := len(h.idleEvents) < mostIdle
	if keep {
		h.idleEvents = append(h.idleEvents, event)
	}
	h.mu.Unlock()
	if !keep {
		h.CloseFD(event)
	}
}

// Signal makes an eventfd readable.
func Signal(event FD) error {
	var one [8]byte
	binary.NativeEndian.PutUint64(one[:], 1)
	_, err := unix.Write(int(event), one[:])
	return err
}

// Millis converts a timeout from Java, where a negative one means Forever.
func Millis(timeout int64) time.Duration {
	if timeout < 0 {
		return Forever
	}
	return time.Duration(min(timeout, math.MaxInt32)) * time.Millisecond
}
