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
// worker.run or worker.away, which do not return if the call is abandoned.
func (m *VM) call(ctx context.Context, body func(*worker) error) (err error) {
	var v visit
	defer v.end(&err)
	err = v.begin(ctx, m)
	if err == nil {
		err = body(v.worker)
	}
	return v.outcome(err)
}

// A visit is one stay of a goroutine in the VM: begin, the work, outcome, and a deferred end.
type visit struct {
	worker *worker
	ctx    context.Context

	// What it holds. A nested call has no identity of its own.
	seat     *seat
	outside  *worker // the seat's active one, before
	identity *identity
	session  *session
	abort    *watch

	entered, whole bool // it has got as far as its work, and past it
	outer          callState
	args, slices   int
	mark           rt.Mark
}

func (v *visit) begin(ctx context.Context, m *VM) error {
	if ctx == nil {
		return errNilContext
	}
	s, err := m.seats.find()
	if err != nil {
		return err
	}
	s.look(ctx, m)
	if !s.awaitStraggler(s.done) {
		return ctx.Err()
	}
	v.seat, v.outside = s, s.active
	session := cmp.Or(s.traits.session.liveIn(m), s.scope)
	if s.isNested(session) {
		v.worker = s.active
		v.worker.Enter()
	} else if err := v.borrow(m, session); err != nil {
		return err
	}
	return v.enter(ctx, s.traits.ending, s.done)
}

// borrow gets the worker of the session, or else that of the goroutine, in the Java state.
func (v *visit) borrow(m *VM, session *session) error {
	s := v.seat
	if session != nil {
		select {
		case session.turn <- struct{}{}:
			v.session, v.identity = session, &session.identity
		case <-s.done:
			return s.ctx.Err()
		}
	}
	if session == nil || session.retired.Load() {
		v.identity = s.identity()
	}
	id := v.identity
	id.mu.Lock()
	if id.worker != nil {
		v.use(id.worker)
		v.worker.Enter()
		return nil
	}
	previous, err := m.assign(id)
	if err != nil {
		return m.explain(err)
	}
	v.use(id.worker)
	v.worker.mount(previous)
	return nil
}

func (v *visit) use(w *worker) {
	v.worker, v.seat.active = w, w
	w.BreakRun()
}

// enter begins the work, on a worker that is in the Java state.
func (v *visit) enter(ctx context.Context, e ending, done <-chan struct{}) error {
	w := v.worker
	w.Abort.Mark(&v.mark)
	v.ctx, v.outer, v.args, v.slices, v.entered = ctx, w.callState, len(w.args), len(w.slices), true
	w.callState = callState{ctx: ctx, ending: e}
	switch {
	case done == nil:
	case e == aborting:
		v.abort = w.watchToAbort(ctx)
	default:
		w.giveUp = done
	}
	if w.Failed() {
		return errThrown
	}
	if done == nil {
		return nil
	}
	return ctx.Err()
}

func (v *visit) outcome(err error) error {
	if v.entered && v.worker.Failed() {
		err = v.worker.catch()
	}
	v.whole = true
	return err
}

func (v *visit) end(err *error) {
	var fault any
	if !v.whole {
		fault = recover()
	}
	v.finish(fault, err)
}

// finish ends the work, which has returned or else has been unwound, and lets go of all that the visit holds.
func (v *visit) finish(fault any, err *error) {
	if a, ok := fault.(*abandonment); ok {
		*err = v.ctx.Err()
		v.abandon(a)
		return
	}
	switch {
	case v.worker == nil:
		v.release()
		if fault != nil {
			panic(fault)
		}
		return
	case fault == ErrReleased:
		v.worker.Abort.Restore(&v.mark)
		*err = ErrReleased
	case !v.whole:
		v.unwound(fault, err)
	default:
		aborted := v.worker.Abort.Restore(&v.mark)
		if aborted && *err != nil { // the failure is the context's doing
			*err = v.ctx.Err()
		}
	}
	v.leave()
	v.release()
}

// unwound cleans up after a panic, or with no fault after a callback has ended its goroutine.
func (v *visit) unwound(fault any, err *error) {
	w := v.worker
	defer func() {
		if fault := recover(); fault != nil {
			*err = w.vm.explain(w.Survive(fault))
		}
	}()
	if fault != nil && fault != rt.ErrAborted {
		panic(fault)
	}
	w.Enter()
	w.Abort.Restore(&v.mark)
	*err = v.ctx.Err()
}

// leave leaves the worker as the visit found it, outside the Java state.
func (v *visit) leave() {
	w := v.worker
	if v.entered {
		w.callState = v.outer
		w.args, w.held = w.args[:v.args], w.held[:v.args]
		w.dropSlices(v.slices)
	}
	v.abort.end()
	w.Leave()
	if v.identity != nil {
		w.UnbindC()
		w.BreakRun()
	}
}

func (v *visit) release() {
	if v.seat != nil {
		v.seat.active = v.outside
	}
	if v.identity != nil {
		v.identity.mu.Unlock()
	}
	if v.session != nil {
		<-v.session.turn
	}
}
