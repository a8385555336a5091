//go:build linux

package vm

import (
	"runtime"
	"time"

	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
	"github.com/moka/moka/interp"
)

// A call returns when its context ends, while its Java code runs on. So that code needs another goroutine, the
// *runner*, and the caller waits for either. Changing goroutines costs ten times what a short call does, so compiled
// code starts on the caller's, where it has no Go frames. It moves to the runner when it first needs Go for anything
// that may take long, or polls.
//
//	the caller                               the runner
//	runs compiled code until it stops
//	hands over, in the Java state     -->    goes on with the call
//	waits for it, or for the context  <--    leaves the Java state, with the result in a handle
//
// If the context ends first, the caller panics with an abandonment, which its scope recovers (abandon.go).
type runner struct {
	jobs     chan struct{}
	finished chan struct{}

	// The job is one of these three, in this order.
	task   func()
	method *class.Method
	args   []layout.Value
	kind   layout.Kind // of the result; with neither of the others, of the call to go on with

	result   layout.Value
	object   rt.Handle
	returned bool
	fault    any // if it has not returned, and nil if a callback has ended the goroutine
}

// run is Call for Java code that may take long.
func (w *worker) run(m *class.Method, args ...layout.Value) layout.Value {
	if w.cancelled == nil {
		return w.Call(m, args...)
	}
	if w.Block.Anchor != 0 || m.Block().Level == 0 {
		r := w.takeRunner()
		r.method, r.args, r.kind = m, append(r.args[:0], args...), m.Result()
		return w.handOver(r)
	}
	w.watchToPoll()
	interp.PlaceArguments(w.Thread, m, args)
	kind := w.VM.Signature(m).Result()
	if result, done := interp.TryCode(w.Thread, w.Block, m.Offset, kind); done {
		return result.Narrow(kind)
	}
	return w.goOn(kind)
}

// runVirtual is CallVirtual for Java code that may take long.
func (w *worker) runVirtual(m *class.Method, args ...layout.Value) layout.Value {
	target, err := w.ClassOf(args[0].Ref()).Select(m)
	if err != nil {
		return w.Fail(err)
	}
	return w.run(target, args...)
}

// goOn does the rest of a call that interp.TryCode has begun.
func (w *worker) goOn(result layout.Kind) layout.Value {
	r := w.takeRunner()
	r.kind = result
	return w.handOver(r)
}

// runTask runs a task that may take long. It must leave the caller's memory alone, which includes named results.
func (w *worker) runTask(task func()) {
	if w.cancelled == nil {
		task()
		return
	}
	r := w.takeRunner()
	r.task, r.kind = task, layout.Void
	w.handOver(r)
}

// initialize is Initialize, which may take long.
func (w *worker) initialize(c *javaClass) bool {
	if !c.IsInitialized() {
		w.runTask(func() { w.Initialize(c) })
		return !w.Failed()
	}
	return w.Initialize(c)
}

func (w *worker) takeRunner() *runner {
	r := w.runner
	w.runner = nil
	if r == nil {
		r = &runner{jobs: make(chan struct{}, 1), finished: make(chan struct{}, 1)}
		go r.serve(w)
	}
	return r
}

func (w *worker) handOver(r *runner) layout.Value {
	state := w.callState
	w.cancelled, w.staging = nil, false
	r.jobs <- struct{}{}
	select {
	case <-r.finished:
	case <-state.cancelled:
		if state.ending == aborting && w.awaitAbort(r) {
			break
		}
		if len(r.finished) == 0 {
			panic(&abandonment{r, state})
		}
		<-r.finished
	}
	w.callState = state
	if !r.returned && r.fault == nil {
		runtime.Goexit()
	}
	return w.takeBack(r)
}

// awaitAbort reports whether the runner has finished. It gives up if an initialiser or a loader holds the abort off.
func (w *worker) awaitAbort(r *runner) bool {
	const interval, mostChecks = 5 * time.Millisecond, 10
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for heldOff := 0; heldOff < mostChecks; {
		select {
		case <-r.finished:
			return true
		case <-ticker.C:
			if w.Abort.IsHeldOff() {
				heldOff++
			}
		}
	}
	return false
}

// takeBack enters the Java state after the runner has finished, and returns its result.
func (w *worker) takeBack(r *runner) layout.Value {
	if !r.returned {
		panic(r.fault)
	}
	result, object, isObject := r.result, r.object, r.kind == layout.Reference
	r.task, r.method = nil, nil
	// A thread that Java started may end unseen, so only the pool's workers keep a runner.
	if w.owner != nil && w.runner == nil {
		w.runner = r
	} else {
		close(r.jobs)
	}
	w.Enter()
	if isObject {
		return layout.RefValue(object.Release())
	}
	return result
}

func (r *runner) serve(w *worker) {
	w.makeActive()
	for range r.jobs {
		if !r.work(w) {
			return
		}
	}
}

func (r *runner) work(w *worker) (returned bool) {
	defer func() {
		r.returned, r.fault = returned, nil
		if fault := recover(); fault == rt.ErrAborted {
			r.fault = fault
		} else if fault != nil {
			r.fault = w.Survive(fault) // here, where a report has the stack
		}
		w.UnbindC()
		r.finished <- struct{}{}
	}()
	switch {
	case r.task != nil:
		r.task()
	case r.method != nil:
		r.result = w.Call(r.method, r.args...)
	default:
		w.Upcalls++
		r.result = interp.GoOn(w.Thread, r.kind)
		w.Upcalls--
	}
	if r.kind == layout.Reference {
		r.object = w.Handle(r.result.Ref())
	}
	w.Leave()
	return true
}
