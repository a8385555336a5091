//go:build linux

package vm

import (
	"cmp"
	"context"

	"github.com/moka/moka/internal/runtime/rt"
)

// call runs body in the Java state. A Java exception that body leaves pending becomes the error.
//
// Body runs on the calling goroutine, and so may use the caller's memory. Whatever may take long it must leave to
// worker.run or worker.runTask, which do not return if the call is abandoned.
func (m *VM) call(ctx context.Context, body func(*worker) error) (err error) {
	var scope callScope
	defer scope.end(&err)
	err = scope.begin(ctx, m)
	if err == nil {
		err = body(scope.worker)
	}
	return scope.outcome(err)
}

// A callScope is one call from Go into the VM: begin, the work, outcome, and a deferred end.
type callScope struct {
	worker *worker
	ctx    context.Context

	// What it holds. A nested call has no thread of its own.
	caller      *goroutineState
	outerWorker *worker // the caller's active one, before
	thread      *logicalThread
	session     *session
	errand      *errand // whose worker it has borrowed
	abort       *watch

	entered, completed bool // it has got as far as its work, and past it
	outer              callState
	args, slices       int
	mark               rt.Mark
}

func (scope *callScope) begin(ctx context.Context, m *VM) error {
	if ctx == nil {
		return errNilContext
	}
	s, err := m.goroutines.find()
	if err != nil {
		return err
	}
	s.noteContext(ctx, m)
	ctx = m.callContext(ctx)
	if !s.awaitAbandoned(s.done) {
		return ctx.Err()
	}
	if s.errand != nil {
		scope.borrowWorker(s)
	}
	scope.caller, scope.outerWorker = s, s.active
	session := cmp.Or(s.sessionIn(s.options, m), s.session)
	if s.isNested(session) {
		scope.worker = s.active
		scope.worker.Enter()
	} else if err := scope.acquireWorker(m, session); err != nil {
		return err
	}
	return scope.enter(ctx, s.options.ending, s.done)
}

// borrowWorker keeps the errand that s runs from being left behind during the call. If it has been, s has no worker.
func (scope *callScope) borrowWorker(s *goroutineState) {
	if s.errand.borrow() {
		scope.errand = s.errand
	} else {
		s.active = nil
	}
	s.errand = nil
}

// acquireWorker gets the worker of the session, or else that of the goroutine, in the Java state.
func (scope *callScope) acquireWorker(m *VM, session *session) error {
	s := scope.caller
	if session != nil {
		select {
		case session.turn <- struct{}{}:
			scope.session, scope.thread = session, &session.logicalThread
		case <-s.done:
			return s.ctx.Err()
		}
	}
	if session == nil || session.retired.Load() {
		scope.thread = s.ownThread()
	}
	lt := scope.thread
	lt.mu.Lock()
	if lt.worker != nil {
		scope.use(lt.worker)
		scope.worker.Enter()
		return nil
	}
	previous, err := m.assign(lt)
	if err != nil {
		return m.explain(err)
	}
	scope.use(lt.worker)
	scope.worker.mount(previous)
	return nil
}

func (scope *callScope) use(w *worker) {
	scope.worker, scope.caller.active = w, w
	w.BreakRun()
}

// enter begins the work, on a worker that is in the Java state.
func (scope *callScope) enter(ctx context.Context, e ending, done <-chan struct{}) error {
	w := scope.worker
	w.Abort.Mark(&scope.mark)
	scope.ctx, scope.outer, scope.args, scope.slices, scope.entered = ctx, w.callState, len(w.args), len(w.slices), true
	w.callState = callState{ctx: ctx, ending: e}
	w.cancelled = done
	if done != nil && e == aborting {
		scope.abort = w.watchToAbort(ctx)
	}
	if w.Failed() {
		return errThrown
	}
	if done == nil {
		return nil
	}
	return ctx.Err()
}

func (scope *callScope) outcome(err error) error {
	if scope.entered && scope.worker.Failed() {
		err = scope.worker.catch()
	}
	scope.completed = true
	return err
}

func (scope *callScope) end(err *error) {
	var fault any
	if !scope.completed {
		fault = recover()
	}
	scope.finish(fault, err)
}

// finish ends the work, which has returned or else has been unwound, and lets go of all that the scope holds.
func (scope *callScope) finish(fault any, err *error) {
	if a, ok := fault.(*abandonment); ok {
		*err = scope.ctx.Err()
		scope.abandon(a)
		return
	}
	switch {
	case scope.worker == nil:
		scope.release()
		if fault != nil {
			panic(fault)
		}
		return
	case fault == ErrReleased:
		scope.worker.Abort.Restore(&scope.mark)
		*err = ErrReleased
	case !scope.completed:
		scope.unwound(fault, err)
	default:
		aborted := scope.worker.Abort.Restore(&scope.mark)
		if aborted && *err != nil { // the failure is the context's doing
			*err = scope.ctx.Err()
		}
	}
	scope.leave()
	scope.release()
}

// unwound cleans up after a panic, or with no fault after a callback has ended its goroutine.
func (scope *callScope) unwound(fault any, err *error) {
	w := scope.worker
	defer func() {
		if fault := recover(); fault != nil {
			*err = w.vm.explain(w.Survive(fault))
		}
	}()
	if fault != nil && fault != rt.ErrAborted {
		panic(fault)
	}
	w.Enter()
	w.Abort.Restore(&scope.mark)
	*err = scope.ctx.Err()
}

// leave leaves the worker as the scope found it, outside the Java state.
func (scope *callScope) leave() {
	w := scope.worker
	if scope.entered {
		w.callState = scope.outer
		w.args, w.held = w.args[:scope.args], w.held[:scope.args]
		w.dropSlices(scope.slices)
	}
	scope.abort.end()
	w.Leave()
	if scope.thread != nil {
		w.UnbindC()
		w.BreakRun()
	} else if scope.errand != nil {
		w.UnbindC()
	}
}

// restoreCaller leaves the calling goroutine's state as the scope found it.
func (scope *callScope) restoreCaller() {
	scope.caller.active, scope.caller.errand = scope.outerWorker, scope.errand
}

func (scope *callScope) release() {
	if scope.caller != nil {
		scope.restoreCaller()
	}
	if scope.errand != nil {
		scope.errand.mu.Unlock()
	}
	if scope.thread != nil {
		scope.thread.mu.Unlock()
	}
	if scope.session != nil {
		<-scope.session.turn
	}
}
