//go:build linux

package vm

import (
	"context"
	"sync/atomic"

	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// A worker is a Java thread as Go code uses it. Its methods run in the Java state, unless they say otherwise.
type worker struct {
	*rt.Thread
	vm         *VM
	owner      *logicalThread // nil for a thread that Java started
	index      int            // in the pool
	registered bool           // whatever goroutine runs it has it as its active worker

	callState
	watch     *watch           // kept between calls, which mostly share a context
	runner    *runner          // an idle one
	given     *callbackContext // the last, which is never nil
	abandoned atomic.Int32     // the nested calls that have been abandoned and run on

	// The arguments of the calls that are being prepared, a handle for each reference among them, and their slices.
	args     []layout.Value
	held     []rt.Handle
	slices   []sliceArgument
	keptBits []byte

	// What it has looked up.
	directTargets *directTargets // only for those of the pool
	recentSites   recentSites
	sites         map[siteKey]*site
	names         map[*javaClass]string
	fields        map[*class.Field]javaType
	records       map[recordKey]recordPlan
	specialized   map[specialization]*overload // the constructors of records, and the methods of callbacks
}

// A callState is what a worker knows of its innermost call.
type callState struct {
	ctx    context.Context
	ending ending
	// cancelled is closed when the running goroutine is to stop waiting for Java. It is nil if it never may.
	cancelled <-chan struct{}

	conversion
	guard *argumentGuard // of its arguments' functions and streams
	// onAbandon, if not nil, hears that the call has been abandoned. The channel is closed when it has ended.
	onAbandon func(ended <-chan struct{})
}

// A conversion is how far a worker has come with the arguments of a call. That may run Java code, and so a callback,
// which must start afresh: see beginCallback.
type conversion struct {
	staging    bool // arguments are being converted
	firstSlice int  // where their slices begin
	nesting    int  // of the records among them
}

func (m *VM) newWorker(t *rt.Thread) *worker {
	w := &worker{Thread: t, vm: m, callState: callState{ctx: m.lifetime}}
	w.renewCallbackContext()
	t.Caller = w
	return w
}

// workerOf returns the worker of the thread that the calling goroutine runs, ready for a callback.
func (m *VM) workerOf(t *rt.Thread) *worker {
	if w, ok := t.Caller.(*worker); ok && w.registered {
		return w
	}
	return m.registerThread(t)
}

// registerThread lets a callback's calls find a thread that Java started, whose goroutine runs nothing else.
func (m *VM) registerThread(t *rt.Thread) *worker {
	w, ok := t.Caller.(*worker)
	if !ok {
		w = m.newWorker(t)
	}
	w.makeActive()
	w.registered = true
	return w
}

// makeActive makes w the worker of every call that the calling goroutine will make.
func (w *worker) makeActive() {
	s, _ := w.vm.goroutines.find() // that has worked for the call which made the callback or the runner
	s.active = w
}

// IsAborting implements rt.Caller.
func (w *worker) IsAborting() bool { return w.ending == aborting && w.ctx.Err() != nil }

// free frees a worker of the pool, which is in the Java state unless the VM has halted.
func (w *worker) free() {
	w.watch.end()
	if w.runner != nil {
		close(w.runner.jobs)
	}
	w.Free()
}
