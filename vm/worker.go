package vm

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// A worker is a Java thread as Go code uses it. Its methods run in the Java state, unless they say otherwise.
type worker struct {
	*rt.Thread
	vm       *VM
	slot     *slot // if it belongs to one
	borrowed bool  // it is the pool's, not a thread that Java started
	attached bool

	// For a thread that Java started: how many callbacks it is in, and the slot whose guest it is meanwhile.
	callbacks int
	guestOf   *slot

	ctx   context.Context // of the innermost call
	watch *watch          // a slot's worker keeps it between calls, which mostly share a context

	// The arguments of the calls that are being prepared, and a handle for each reference among them.
	args []layout.Value
	held []rt.Handle
	raw  [3]layout.Value // those of visitRaw, which would otherwise escape
}

func (m *VM) newWorker() (*worker, error) {
	t, err := m.rt.NewThread(0)
	if err != nil {
		return nil, m.explain(err)
	}
	w := m.workerOf(t)
	w.borrowed = true
	return w, nil
}

func (m *VM) workerOf(t *rt.Thread) *worker {
	if w, ok := t.Caller.(*worker); ok {
		return w
	}
	w := &worker{Thread: t, vm: m, ctx: m.lifetime}
	t.Caller = w
	return w
}

// Cancelled implements rt.Caller.
func (w *worker) Cancelled() bool { return w.ctx.Err() != nil }

// free frees a borrowed worker once the VM has halted.
func (w *worker) free() {
	w.watch.end()
	w.Free()
}

// call runs body in the Java state, so that the end of the context stops the Java code that it runs.
// A Java exception that body leaves pending becomes the error.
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
	worker         *worker
	nested         bool
	entered, whole bool // it has got as far as its work, and past it
	outer          context.Context
	staged         int
	own            *watch
	mark           rt.Mark
}

func (v *visit) begin(ctx context.Context, m *VM) (err error) {
	if ctx == nil {
		return errors.New("vm: the context is nil")
	}
	v.worker, v.nested, err = m.borrow()
	if err != nil {
		return err
	}
	w := v.worker
	if !v.nested {
		w.BreakRun()
	}
	if w.attached || !w.borrowed {
		w.Enter()
	} else {
		w.attach()
	}
	if w.slot == nil || v.nested {
		v.own = w.startWatch(ctx, nil)
	} else if ctx.Done() != w.watch.channel() {
		w.watch.end()
		w.watch = w.startWatch(ctx, w.slot)
	}
	w.Abort.Mark(&v.mark)
	v.outer, v.staged, v.entered, w.ctx = w.ctx, len(w.args), true, ctx
	if w.Failed() {
		return errThrown
	}
	return ctx.Err()
}

func (w *worker) attach() {
	w.Enter()
	w.attached = true
	w.Attach(fmt.Sprint("Go-", w.vm.workers.Add(1)), true)
}

func (v *visit) outcome(err error) error {
	if v.entered && v.worker.Failed() {
		err = v.worker.catch()
	}
	v.whole = true
	return err
}

func (v *visit) end(err *error) {
	if v.worker == nil {
		return
	}
	var fault any
	if !v.whole {
		fault = recover()
	}
	v.finish(fault, err)
}

// finish ends the work, which has returned or else has been unwound, and lets go of the worker.
func (v *visit) finish(fault any, err *error) {
	if !v.whole {
		v.unwound(fault, err)
	} else {
		aborted := v.worker.Abort.Restore(&v.mark)
		if aborted && *err != nil { // the failure is the context's doing
			*err = v.worker.ctx.Err()
		}
	}
	v.leave()
}

func (v *visit) leave() {
	w := v.worker
	if v.entered {
		w.ctx = v.outer
		if len(w.args) != v.staged {
			w.args, w.held = w.args[:v.staged], w.held[:v.staged]
		}
	}
	if v.own != nil {
		v.own.end()
	}
	w.Leave()
	if !v.nested {
		w.BreakRun()
		w.vm.pool.giveBack(w)
	}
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
	*err = w.ctx.Err()
}

// A watch pokes a thread for as long as it runs a call whose context has ended.
type watch struct {
	done <-chan struct{}
	stop func() bool

	mu     sync.Mutex
	thread *rt.Thread // nil once the watch has ended
}

// startWatch returns nil for a context that never ends. A watch for a slot rests when the slot is free.
func (w *worker) startWatch(ctx context.Context, s *slot) *watch {
	if ctx.Done() == nil {
		return nil
	}
	v := &watch{done: ctx.Done(), thread: w.Thread}
	v.stop = context.AfterFunc(ctx, func() {
		for (s == nil || s.owner.Load() != 0) && v.poke() {
			time.Sleep(250 * time.Microsecond)
		}
	})
	return v
}

func (v *watch) poke() bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.thread != nil {
		v.thread.Abort.Poke()
	}
	return v.thread != nil
}

func (v *watch) channel() <-chan struct{} {
	if v == nil {
		return nil
	}
	return v.done
}

func (v *watch) end() {
	if v != nil && !v.stop() {
		v.mu.Lock()
		defer v.mu.Unlock()
		v.thread = nil
	}
}
