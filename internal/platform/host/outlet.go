package host

import (
	"errors"
	"io"
	"runtime/debug"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// ErrStalled is the error of a write that an Outlet has given up, and of all later ones.
var ErrStalled = errors.New("the writer does not return")

// An Outlet passes a VM's output to writers that may never return, one write at a time.
//
// Nothing can end a call of a Go writer. So the call is made on a goroutine of its own, with a copy of the bytes.
// A thread that is being stopped can leave it behind, and so can a VM that is ending, which then frees its memory.
type Outlet struct {
	ending  <-chan struct{}
	turn    semaphore // held until the writer returns
	stalled atomic.Bool
	buffer  []byte
}

// patience is how long a VM that is ending waits for one write.
const patience = time.Second

// NewOutlet returns an outlet that waits without limit until ending is closed.
func NewOutlet(ending <-chan struct{}) *Outlet { return &Outlet{ending: ending, turn: newSemaphore()} }

// To returns a writer that writes to w through the outlet.
func (o *Outlet) To(w io.Writer) io.Writer { return outletWriter{o, w} }

// Drain waits for any write that has been left behind, as long as a VM that is ending does.
func (o *Outlet) Drain() {
	if o.await(o.turn, never) == nil {
		o.turn.release()
	}
}

type outletWriter struct {
	outlet *Outlet
	target io.Writer
}

func (w outletWriter) Write(p []byte) (int, error) { return w.writeUnless(never, p) }

// writeUnless fails with ECANCELED if stopping comes true while it waits.
func (w outletWriter) writeUnless(stopping func() bool, p []byte) (int, error) {
	o := w.outlet
	if o.stalled.Load() {
		return 0, ErrStalled
	}
	if err := o.await(o.turn, stopping); err != nil {
		return 0, err
	}
	if err := o.fill(p); err != nil {
		o.turn.release()
		return 0, err
	}
	write := o.start(w.target)
	if err := o.await(write.done, stopping); err != nil {
		return 0, err
	}
	if write.panicked != nil {
		panic(write.panicked)
	}
	return write.n, write.err
}

// fill copies p to the buffer. Like write(2), it fails if p is in a page that a mapped file has lost.
func (o *Outlet) fill(p []byte) (err error) {
	if cap(o.buffer) < len(p) {
		o.buffer = make([]byte, len(p))
	}
	o.buffer = o.buffer[:len(p)]
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil {
			err = unix.EFAULT
		}
	}()
	copy(o.buffer, p)
	return nil
}

type pendingWrite struct {
	done     chan struct{} // closed when the others are set
	n        int
	err      error
	panicked any
}

// start writes the buffer, and then gives up the turn.
func (o *Outlet) start(w io.Writer) *pendingWrite {
	const largestKept = 64 << 10
	write := &pendingWrite{done: make(chan struct{}), err: io.ErrClosedPipe} // in case the writer ends its goroutine
	go func() {
		defer func() {
			write.panicked = recover()
			if cap(o.buffer) > largestKept {
				o.buffer = nil
			}
			o.turn.release()
			close(write.done)
		}()
		write.n, write.err = w.Write(o.buffer)
	}()
	return write
}

// await receives from ready, unless the caller is stopping or the outlet runs out of patience.
func (o *Outlet) await(ready <-chan struct{}, stopping func() bool) error {
	var deadline time.Time
	received := receiveUnless(ready, func() bool {
		select {
		case <-o.ending:
			if deadline.IsZero() {
				deadline = time.Now().Add(patience)
			} else if time.Now().After(deadline) {
				o.stalled.Store(true)
			}
		default:
		}
		return o.stalled.Load() || stopping()
	})
	switch {
	case received:
		return nil
	case o.stalled.Load():
		return ErrStalled
	}
	return unix.ECANCELED
}

// A semaphore is a lock that is taken by receiving from it.
type semaphore chan struct{}

func newSemaphore() semaphore {
	s := make(semaphore, 1)
	s.release()
	return s
}

func (s semaphore) release() { s <- struct{}{} }

func never() bool { return false }

// receiveUnless reports whether it has received from ready. It asks giveUp now and then, but not in a short wait.
func receiveUnless(ready <-chan struct{}, giveUp func() bool) bool {
	const interval = 10 * time.Millisecond
	select {
	case <-ready:
		return true
	default:
	}
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ready:
			return true
		case <-ticker.C:
			if giveUp() {
				return false
			}
		}
	}
}
