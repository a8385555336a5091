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
	if w, ok := h.waiting[id]; ok {
		w.end()
	}
}

// mostInKernel is how many callers may wait in ppoll, which is the quickest to wake but holds a system
// thread and an event. The others park, since running out of system threads is fatal to a Go program.
const mostInKernel = 16

// A wait is ended by its event if it is in the kernel, and by its channel if it is parked.
type wait struct {
	event FD
	woken chan struct{}
}

func (w wait) end() {
	if w.woken != nil {
		notify(w.woken)
	} else {
		Signal(w.event)
	}
}

// Poll is poll(2) on raw descriptors. It fails with EINTR after Wake, and with
// ECANCELED if the caller is stopping or the VM is shutting down.
func (h *Host) Poll(c Caller, fds []unix.PollFd, timeout time.Duration) (ready int, err error) {
	if timeout == 0 {
		return poll(fds, 0)
	}
	w, err := h.beginWait(c.WakeID())
	if err != nil {
		return 0, err
	}
	defer h.endWait(c.WakeID(), w)
	if c.Stopping() {
		return 0, unix.ECANCELED
	}
	if w.woken != nil {
		return h.park(w.woken, fds, timeout)
	}
	all := append(append(make([]unix.PollFd, 0, 4), fds...), unix.PollFd{Fd: int32(w.event), Events: unix.POLLIN})
	ready, err = poll(all, timeout)
	copy(fds, all)
	if err != nil || all[len(fds)].Revents == 0 {
		return ready, err
	}
	// A wake that came too late for an earlier wait ends this one; callers expect that of EINTR.
	var count [8]byte
	unix.Read(int(w.event), count[:])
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

func (h *Host) beginWait(id int64) (w wait, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.context.Err() != nil {
		return w, unix.ECANCELED
	}
	if len(h.idleEvents) == 0 && h.events < mostInKernel {
		if raw, err := unix.Eventfd(0, unix.EFD_CLOEXEC|unix.EFD_NONBLOCK); err == nil {
			h.descriptors[FD(raw)], h.idleEvents = false, append(h.idleEvents, FD(raw))
			h.events++
		}
	}
	if last := len(h.idleEvents) - 1; last >= 0 {
		w.event, h.idleEvents = h.idleEvents[last], h.idleEvents[:last]
	} else {
		w.woken = make(chan struct{}, 1)
	}
	h.waiting[id] = w
	return w, nil
}

func (h *Host) endWait(id int64, w wait) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if delete(h.waiting, id); w.woken == nil {
		h.idleEvents = append(h.idleEvents, w.event)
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
