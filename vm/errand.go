//go:build linux

package vm

import (
	"errors"
	"runtime/debug"
	"sync"
	"time"
)

// An errand is Go code that Java has called, and that runs on another goroutine than the thread's own. That costs a
// microsecond, but the thread can leave the code behind if it stalls, and survives if the code ends its goroutine.
// The code's calls are nested, and borrow the thread's worker one at a time.
type errand struct {
	work func() error
	done chan struct{} // closed when err is set
	err  error

	mu     sync.Mutex // held through a nested call
	worker *worker    // nil once the errand has been left behind
}

var (
	errGoexit     = errors.New("a Go function that Java called has ended its goroutine, as runtime.Goexit does")
	errLeftBehind = errors.New("the Go reader or writer does not return")
)

const (
	// haltPatience is how long a VM that has halted waits for an errand.
	haltPatience = time.Second
	// maxIdleCouriers bounds the goroutines that wait for an errand.
	maxIdleCouriers = 16
)

// send starts an errand. Like the other methods here, it runs outside the Java state.
func (w *worker) send(work func() error) *errand {
	e := &errand{work: work, done: make(chan struct{}), worker: w}
	select {
	case w.vm.errands <- e:
	default:
		go w.vm.runErrands(e)
	}
	return e
}

func (m *VM) runErrands(e *errand) {
	s, _ := m.goroutines.find() // that has worked for the call which led here
	for e != nil {
		e.run(s)
		e = m.nextErrand()
	}
}

// nextErrand returns nil if the goroutine is no longer needed.
func (m *VM) nextErrand() *errand {
	defer m.idleCouriers.Add(-1)
	if m.idleCouriers.Add(1) > maxIdleCouriers {
		return nil
	}
	select {
	case e := <-m.errands:
		return e
	case <-m.lifetime.Done():
		return nil
	}
}

func (e *errand) run(s *goroutineState) {
	e.mu.Lock()
	s.active, s.errand = e.worker, e
	e.mu.Unlock()
	defer func() {
		if fault := recover(); fault != nil {
			e.err = &PanicError{fault, debug.Stack()}
		}
		s.awaitAbandoned(nil)
		s.active, s.errand = nil, nil
		close(e.done)
	}()
	e.err = errGoexit // unless it returns
	e.err = e.work()
}

// borrow reports whether the worker is still there for a nested call. If so, that call must unlock e.mu.
func (e *errand) borrow() bool {
	e.mu.Lock()
	if e.worker == nil {
		e.mu.Unlock()
		return false
	}
	return true
}

func (e *errand) wait() error {
	<-e.done
	return e.err
}

// waitUnlessStopped is wait, but gives up with errLeftBehind a while after the VM has halted or w's call is aborted.
func (e *errand) waitUnlessStopped(w *worker) error {
	var aborted <-chan struct{}
	if w.ending == aborting {
		aborted = w.ctx.Done()
	}
	patience := haltPatience
	select {
	case <-e.done:
		return e.err
	case <-w.VM.Halted():
	case <-aborted:
		patience = revokeGrace
	}
	select {
	case <-e.done:
		return e.err
	case <-time.After(patience):
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.worker = nil
	return errLeftBehind
}
