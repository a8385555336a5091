//go:build linux

package vm

import (
	"errors"
	"sync"
	"sync/atomic"
	"time"
)

// An abandonment is the panic of a caller whose context has ended while its partner runs Java code. That call is then
// a *straggler*: it keeps the worker, and a new goroutine ends its visit.
type abandonment struct {
	partner *partner
	state   callState
}

// stragglers counts a VM's abandoned calls.
type stragglers struct{ ever, running atomic.Int64 }

func (v *visit) abandon(a *abandonment) {
	w, s, ended := v.worker, v.seat, make(chan struct{})
	isNested, isOwn := v.identity == nil, v.identity == s.own.Load()
	switch {
	case isNested: // the callback can neither return nor call again until it ends
		s.straggler = ended
		w.stragglers.Add(1)
	case isOwn:
		s.own.Store(nil)
	}
	s.active = v.outside
	count := &w.vm.stragglers
	count.ever.Add(1)
	count.running.Add(1)

	rest := *v
	rest.seat = nil
	go func() {
		defer close(ended)
		defer count.running.Add(-1)
		rest.outlive(a)
		switch {
		case isNested:
			w.stragglers.Add(-1)
		case isOwn:
			w.vm.retire(rest.identity)
		}
	}()
	if a.state.onAbandon != nil {
		a.state.onAbandon(ended)
	}
	a.state.loan.callIn()
}

// outlive waits for a straggler, and drops its result.
func (v *visit) outlive(a *abandonment) {
	var dropped error
	defer v.end(&dropped)
	w, p := v.worker, a.partner
	interrupted := a.state.ending == interrupting && w.interruptBefore(p.finished)
	<-p.finished
	if !p.returned && p.fault == nil {
		return
	}
	w.takeBack(p)
	w.Catch()
	if interrupted {
		w.ForgetInterrupt()
	}
	v.whole = true
}

// interruptBefore interrupts w's thread from another, and reports whether it could before anything was in finished.
func (w *worker) interruptBefore(finished chan struct{}) (sent bool) {
	for len(finished) == 0 {
		err := w.vm.call(w.vm.lifetime, func(sender *worker) error {
			sent = sender.InterruptCall(w.Thread)
			return nil
		})
		if sent || err != nil {
			break
		}
		time.Sleep(time.Millisecond)
	}
	return sent
}

// A loan is the functions and streams among a call's arguments. They are the caller's memory, which Java may use for
// as long as it likes, unless the call is abandoned. A nil loan is never called in.
type loan struct {
	mu       sync.Mutex
	uses     int
	calledIn chan struct{} // closed when the last use has ended
}

// loanGrace is how long a caller waits for a use that is under way, which may be blocked for good.
const loanGrace = 50 * time.Millisecond

var errCalledIn = errors.New("the Go call that passed this argument has been cancelled")

// lend returns the loan of the call whose arguments are being converted, if it may be abandoned.
func (w *worker) lend() *loan {
	if !w.lending || w.giveUp == nil {
		return nil
	}
	if w.loan == nil {
		w.loan = new(loan)
	}
	return w.loan
}

// use runs f, unless the loan has been called in.
func (l *loan) use(f func() error) error {
	if l == nil {
		return f()
	}
	if !l.begin() {
		return errCalledIn
	}
	defer l.end()
	return f()
}

func (l *loan) begin() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.calledIn != nil {
		return false
	}
	l.uses++
	return true
}

func (l *loan) end() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.uses--
	if l.uses == 0 && l.calledIn != nil {
		close(l.calledIn)
	}
}

func (l *loan) callIn() {
	if l == nil {
		return
	}
	l.mu.Lock()
	l.calledIn = make(chan struct{})
	inUse := l.uses > 0
	l.mu.Unlock()
	if inUse {
		select {
		case <-l.calledIn:
		case <-time.After(loanGrace):
		}
	}
}
