//go:build linux

package vm

import (
	"runtime"

	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
	"github.com/moka/moka/interp"
)

// A call returns when its context ends, while its Java code runs on. So that code needs another goroutine, the
// *partner*, and the caller waits for either. Changing goroutines costs ten times what a short call does, so compiled
// code starts on the caller's, where it has no Go frames. It moves to the partner when it first needs Go for anything
// that may take long, or polls.
//
//	the caller                               the partner
//	runs compiled code until it stops
//	hands over, in the Java state     -->    goes on with the call
//	waits for it, or for the context  <--    leaves the Java state, with the result in a handle
//
// If the context ends first, the caller panics with an abandonment, which its visit recovers (straggler.go).
type partner struct {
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
	if w.giveUp == nil {
		return w.Call(m, args...)
	}
	if w.Block.Anchor != 0 || m.Block().Level == 0 {
		p := w.takePartner()
		p.method, p.args, p.kind = m, append(p.args[:0], args...), m.Result()
		return w.handOver(p)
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
	p := w.takePartner()
	p.kind = result
	return w.handOver(p)
}

// away runs a task that may take long. It must leave the caller's memory alone, which includes named results.
func (w *worker) away(task func()) {
	if w.giveUp == nil {
		task()
		return
	}
	p := w.takePartner()
	p.task, p.kind = task, layout.Void
	w.handOver(p)
}

// initialize is Initialize, which may take long.
func (w *worker) initialize(c *javaClass) bool {
	if !c.IsInitialized() {
		w.away(func() { w.Initialize(c) })
		return !w.Failed()
	}
	return w.Initialize(c)
}

func (w *worker) takePartner() *partner {
	p := w.partner
	w.partner = nil
	if p == nil {
		p = &partner{jobs: make(chan struct{}, 1), finished: make(chan struct{}, 1)}
		go p.serve(w)
	}
	return p
}

func (w *worker) handOver(p *partner) layout.Value {
	state := w.callState
	w.giveUp, w.lending = nil, false
	p.jobs <- struct{}{}
	select {
	case <-p.finished:
	case <-state.giveUp:
		if len(p.finished) == 0 {
			panic(&abandonment{p, state})
		}
		<-p.finished
	}
	w.callState = state
	if !p.returned && p.fault == nil {
		runtime.Goexit()
	}
	return w.takeBack(p)
}

// takeBack enters the Java state after the partner has finished, and returns its result.
func (w *worker) takeBack(p *partner) layout.Value {
	if !p.returned {
		panic(p.fault)
	}
	result, object, isObject := p.result, p.object, p.kind == layout.Reference
	p.task, p.method = nil, nil
	// A thread that Java started may end unseen, so only the pool's workers keep a partner.
	if w.owner != nil && w.partner == nil {
		w.partner = p
	} else {
		close(p.jobs)
	}
	w.Enter()
	if isObject {
		return layout.RefValue(object.Release())
	}
	return result
}

func (p *partner) serve(w *worker) {
	w.takeSeat()
	for range p.jobs {
		if !p.work(w) {
			return
		}
	}
}

func (p *partner) work(w *worker) (returned bool) {
	defer func() {
		p.returned, p.fault = returned, nil
		if fault := recover(); fault != nil {
			p.fault = w.Survive(fault) // here, where a report has the stack
		}
		w.UnbindC()
		p.finished <- struct{}{}
	}()
	switch {
	case p.task != nil:
		p.task()
	case p.method != nil:
		p.result = w.Call(p.method, p.args...)
	default:
		w.Upcalls++
		p.result = interp.GoOn(w.Thread, p.kind)
		w.Upcalls--
	}
	if p.kind == layout.Reference {
		p.object = w.Handle(p.result.Ref())
	}
	w.Leave()
	return true
}
