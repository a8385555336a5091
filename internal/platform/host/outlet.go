package host

import (
	"errors"
	"io"
	"runtime/debug"
	"time"

	"golang.org/x/sys/unix"
)

// ErrStalled is the error of a write that an Outlet has given up, and of all later ones.
var ErrStalled = errors.New("the writer does not return")

// An Outlet passes a VM's output to writers that may never return, one write at a time.
//
// Nothing can end a call of a Go writer. So the call is made on a goroutine of its own, with a copy of the bytes,
// and a VM that is ending can leave it behind and free its memory.
type Outlet struct {
	ending  <-chan struct{}
	turn    chan struct{} // full during a write
	stalled chan struct{}
	buffer  []byte
}

// patience is how long a VM that is ending waits for one write.
const patience = time.Second

// NewOutlet returns an outlet that waits without limit until ending is closed.
func NewOutlet(ending <-chan struct{}) *Outlet {
	return &Outlet{ending: ending, turn: make(chan struct{}, 1), stalled: make(chan struct{})}
}

// To returns a writer that writes to w through the outlet.
func (o *Outlet) To(w io.Writer) io.Writer { return outletWriter{o, w} }

type outletWriter struct {
	outlet *Outlet
	target io.Writer
}

func (w outletWriter) Write(p []byte) (int, error) {
	const largestKept = 64 << 10
	o := w.outlet
	select {
	case o.turn <- struct{}{}:
	case <-o.stalled:
		return 0, ErrStalled
	}
	result := writeResult{err: o.fill(p)}
	if result.err == nil {
		var returned bool
		result, returned = o.await(startWrite(w.target, o.buffer))
		if !returned {
			close(o.stalled) // the writer keeps the turn and the buffer
			return 0, ErrStalled
		}
	}
	if cap(o.buffer) > largestKept {
		o.buffer = nil
	}
	<-o.turn
	if result.panicked != nil {
		panic(result.panicked)
	}
	return result.n, result.err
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

type writeResult struct {
	n        int
	err      error
	panicked any
}

func startWrite(w io.Writer, p []byte) <-chan writeResult {
	done := make(chan writeResult, 1)
	go func() {
		result := writeResult{err: io.ErrClosedPipe} // in case the writer ends its goroutine
		defer func() {
			result.panicked = recover()
			done <- result
		}()
		result.n, result.err = w.Write(p)
	}()
	return done
}

func (o *Outlet) await(done <-chan writeResult) (result writeResult, returned bool) {
	select {
	case result = <-done:
		return result, true
	case <-o.ending:
	}
	select {
	case result = <-done:
		return result, true
	case <-time.After(patience):
		return result, false
	}
}
