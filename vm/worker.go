package vm

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/moka/moka/internal/layout"
	"github.com/moka/moka/internal/rt"
)

// A worker is a Java thread as Go code uses it. Its methods run in the Java state, unless they say otherwise.
type worker struct {
	*rt.Thread
	vm       *VM
	slot     *slot // if it belongs to one
	borrowed bool  // it is the pool's, not a thread that Java started
	attached bool

	ctx   context.Context // of the innermost call
	watch *watch          // a slot's worker keeps it between calls, which mostly share a context

	// The arguments of the calls that are being prepared, and a handle for each reference among them.
	args []layout.Value
	held []rt.Handle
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
	w, ok := t.Caller.(*worker)
	if !ok {
		w = &worker{Thread: t, vm: m, ctx: m.lifetime}
		t.Caller = w
	}
	return w
}

// Cancelled implements rt.Caller.
func (w *worker) Cancelled() bool { return w.ctx.Err() != nil }

// free frees a borrowed worker once the VM has halted.
func (w *worker) free() {
	w.watch.end()
	w.Free()
}

// call runs body in the Java state. A Java exception that body leaves pending becomes the error.
func (m *VM) call(ctx context.Context, body func(*worker) error) (err error) {
	w, nested, err := m.borrow()
	if err != nil {
		return err
	}
	defer func() {
		if fault := recover(); fault != nil {
			err = m.explain(w.Survive(fault))
		} else {
			w.Leave()
		}
		if !nested {
			m.pool.giveBack(w)
		}
	}()
	if w.attached || !w.borrowed {
		w.Enter()
	} else if err := w.attach(); err != nil {
		return err
	}
	return w.guard(ctx, w.slot != nil && !nested, func() error {
		if err := body(w); !w.Failed() {
			return err
		}
		return w.catch()
	})
}

func (w *worker) attach() error {
	w.Begin()
	w.attached = true
	if w.Attach(fmt.Sprint("Go-", w.vm.workers.Add(1)), true); w.Failed() {
		return w.catch()
	}
	return nil
}

// guard runs body so that the end of the context stops the Java code that it runs.
func (w *worker) guard(ctx context.Context, keepWatch bool, body func() error) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	var own *watch
	if done := ctx.Done(); !keepWatch {
		own = w.startWatch(ctx, nil)
	} else if done != w.watch.channel() {
		w.watch.end()
		w.watch = w.startWatch(ctx, w.slot)
	}
	var mark rt.Mark
	w.Mark(&mark)
	outer, staged, finished := w.ctx, len(w.args), false
	w.ctx = ctx
	defer func() {
		own.end()
		w.ctx, w.args, w.held = outer, w.args[:staged], w.held[:staged]
		if !finished {
			if fault := recover(); fault == nil { // a callback has ended its goroutine
				w.Enter()
			} else if fault != rt.ErrAborted {
				panic(fault)
			}
		}
		if w.Restore(&mark) && (err != nil || !finished) {
			err = ctx.Err()
		}
	}()
	err = body()
	finished = true
	return err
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
		v.thread.Poke()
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
