//go:build linux

package vm

import (
	"errors"
	"sync"
	"sync/atomic"
	"time"
)

// An abandonment is the panic of a caller whose context has ended while its runner runs Java code. The abandoned call
// keeps the worker, and a new goroutine ends its scope.
type abandonment struct {
	runner *runner
	state  callState
}

// abandonedCalls counts a VM's abandoned calls.
type abandonedCalls struct{ ever, running atomic.Int64 }

func (scope *callScope) abandon(a *abandonment) {
	w, s, ended := scope.worker, scope.caller, make(chan struct{})
	isNested, isOwn := scope.thread == nil, scope.thread == s.own.Load()
	switch {
	case isNested: // the callback can neither return nor call again until it ends
		s.abandonedDone = ended
		w.abandoned.Add(1)
	case isOwn:
		s.own.Store(nil)
	}
	scope.restoreCaller()
	count := &w.vm.abandoned
	count.ever.Add(1)
	count.running.Add(1)

	rest := *scope
	rest.caller = nil
	go func() {
		defer close(ended)
		defer count.running.Add(-1)
		rest.finishAbandoned(a)
		switch {
		case isNested:
			w.abandoned.Add(-1)
		case isOwn:
			w.vm.retire(rest.thread)
		}
	}()
	if a.state.onAbandon != nil {
		a.state.onAbandon(ended)
	}
	a.state.guard.revoke()
}

// finishAbandoned waits for an abandoned call, and drops its result.
func (scope *callScope) finishAbandoned(a *abandonment) {
	var dropped error
	defer scope.end(&dropped)
	w, r := scope.worker, a.runner
	interrupted := a.state.ending == interrupting && w.interruptBefore(r.finished)
	<-r.finished
	if !r.returned && r.fault == nil {
		return
	}
	w.takeBack(r)
	w.Catch()
	if interrupted {
		w.ForgetInterrupt()
	}
	scope.completed = true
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

// An argumentGuard guards the functions and streams among a call's arguments. They are the caller's memory, which Java
// may use for as long as it likes, unless the call is abandoned. A nil guard is never revoked.
type argumentGuard struct {
	mu      sync.Mutex
	uses    int
	revoked chan struct{} // closed when the last use has ended
}

// revokeGrace is how long a caller waits for a use that is under way, which may be blocked for good.
const revokeGrace = 50 * time.Millisecond

var errRevoked = errors.New("the Go call that passed this argument has been cancelled")

// guardArguments returns the guard of the call whose arguments are being converted, if it may be abandoned.
func (w *worker) guardArguments() *argumentGuard {
	if !w.staging || w.cancelled == nil {
		return nil
	}
	if w.guard == nil {
		w.guard = new(argumentGuard)
	}
	return w.guard
}

// use runs f, unless the guard has been revoked.
func (g *argumentGuard) use(f func() error) error {
	if g == nil {
		return f()
	}
	if !g.begin() {
		return errRevoked
	}
	defer g.end()
	return f()
}

func (g *argumentGuard) begin() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.revoked != nil {
		return false
	}
	g.uses++
	return true
}

func (g *argumentGuard) end() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.uses--
	if g.uses == 0 && g.revoked != nil {
		close(g.revoked)
	}
}

func (g *argumentGuard) revoke() {
	if g == nil {
		return
	}
	g.mu.Lock()
	g.revoked = make(chan struct{})
	inUse := g.uses > 0
	g.mu.Unlock()
	if inUse {
		select {
		case <-g.revoked:
		case <-time.After(revokeGrace):
		}
	}
}
