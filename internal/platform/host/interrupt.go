package host

import (
	"runtime"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/ossignal"
)

// A few system calls wait and have no form that a poller can wait for. Only a signal ends one. Go's handler
// drops ossignal.Wake, but has the kernel restart the call unless it is told otherwise.

// A callWait is a wait in such a call.
type callWait struct {
	wait

	mu              sync.Mutex
	thread          int // 0 once the wait is over
	stoppedRestarts bool
}

// waitInCall makes a system call that may wait for long. It fails as Poll does, or with ErrNoThread.
func (h *Host) waitInCall(c Caller, call func() error) error {
	if !h.Threads.Pin() {
		return ErrNoThread
	}
	defer h.Threads.Unpin()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	w := &callWait{thread: unix.Gettid()}
	w.cut = w.interrupt
	defer w.finish()
	if err := h.beginWait(c, &w.wait, time.Time{}); err != nil {
		return err
	}
	defer h.endWait(c)
	for {
		if err := call(); err != unix.EINTR || w.ended.Load() {
			return err
		}
	}
}

// interrupt signals w's thread until it has left its call, which it may not have entered yet.
func (w *callWait) interrupt() {
	w.mu.Lock()
	defer w.mu.Unlock()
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
	time.AfterFunc(time.Millisecond, w.interrupt)
}

// finish leaves the signal as interrupt found it. Another wait that is being ended clears the flag again.
func (w *callWait) finish() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.thread = 0
	if w.stoppedRestarts {
		ossignal.ActionOf(ossignal.Wake).WithRestarts(true).Install(ossignal.Wake)
	}
}
