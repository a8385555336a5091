package host

import (
	"runtime"
	"time"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/ossignal"
)

// A few system calls wait and have no form that ppoll can wait for. Only a signal ends one. Go's handler
// drops ossignal.Wake, but has the kernel restart the call unless it is told otherwise.

// waitInCall makes a system call that may wait for long. It fails as Poll does, or with ErrNoThread.
func (h *Host) waitInCall(c Caller, call func() error) error {
	if !h.Threads.Pin() {
		return ErrNoThread
	}
	defer h.Threads.Unpin()
	h.Threads.Leave()
	defer h.Threads.Enter()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	w := &wait{thread: unix.Gettid()}
	if err := h.beginWait(c, w); err != nil {
		return err
	}
	defer w.resumeRestarts()
	defer h.endWait(c, w)
	if c.Stopping() {
		return unix.ECANCELED
	}
	c.BeginIdle()
	defer c.EndIdle()
	for {
		if err := call(); err != unix.EINTR || w.ended.Load() {
			return err
		}
	}
}

// interrupt signals w's thread until it has left its call, which it may not have entered yet. The caller holds h.mu.
func (h *Host) interrupt(w *wait) {
	action := ossignal.ActionOf(ossignal.Wake)
	if w.thread == 0 || !action.HasHandler() {
		return
	}
	// The kernel looks at the flag when it delivers the signal, so now is soon enough.
	if action.RestartsCalls() {
		w.stoppedRestarts = true
		action.WithRestarts(false).Install(ossignal.Wake)
	}
	_ = unix.Tgkill(unix.Getpid(), w.thread, ossignal.Wake) // if the queue of signals is full, the next try may do
	time.AfterFunc(time.Millisecond, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.interrupt(w)
	})
}

// resumeRestarts leaves the signal as interrupt found it. Another wait that is being ended clears the flag again.
func (w *wait) resumeRestarts() {
	if w.stoppedRestarts {
		ossignal.ActionOf(ossignal.Wake).WithRestarts(true).Install(ossignal.Wake)
	}
}
