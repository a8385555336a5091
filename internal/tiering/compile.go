package tiering

import (
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/deopt"
	"github.com/moka/moka/internal/disasm"
	"github.com/moka/moka/internal/event"
	"github.com/moka/moka/internal/jit"
	"github.com/moka/moka/internal/rt"
	"github.com/moka/moka/internal/thread"
)

// A setback is a failure that another attempt may not meet.
type setback string

func (s setback) Error() string { return string(s) }

// A fault is the panic of a compiler.
type fault struct {
	value any
	stack []byte
}

func (f *fault) Error() string { return fmt.Sprint("internal error: ", f.value) }

// compile runs a task and installs its code. The thread is in the Java state, and leaves it meanwhile.
func (e *Engine) compile(t *rt.Thread, job *task) {
	r, q, events := job.record, &e.queues[tierOf(job.level)], e.vm.Events
	e.mu.Lock()
	e.lastID++
	code := &codecache.Code{ID: e.lastID, Method: r.method, Level: job.level, OSR: job.osr}
	compiler := e.borrow(tierOf(job.level))
	e.mu.Unlock()

	var about event.Compilation
	if events.Wants(event.KindCompileStarted | event.KindCompileSkipped | event.KindInlining | event.KindAssembly | event.KindInstalled) {
		about = e.describe(code)
		about.Blocking = job.blocking
	}
	v, start := newView(e, t, job.level), time.Now()
	v.uses(r.method.Class)
	var result *jit.Code
	var err error
	t.Blocking(func() {
		events.Emit(event.CompileStarted{Compilation: about})
		work := &jit.Task{Method: r.method, Level: job.level, OSR: job.osr, Target: e.target,
			Options: e.vm.Options, View: v, TraceInlining: events.Wants(event.KindInlining)}
		if e.vm.Options.PrintIR && v.Directives(r.method).Print {
			work.Graphs = e.vm.Diagnostics
		}
		result, err = runCompiler(compiler, work)
		if err == nil {
			code.FrameSize, code.Maps = result.FrameSize, result.Maps.Clone()
			if len(result.Inlining) > 0 {
				events.Emit(event.Inlining{Compilation: about, Sites: append([]event.CallSite(nil), result.Inlining...)})
			}
		}
	})
	if err == nil {
		err = e.install(t, r, code, result, v)
	}
	if err == nil && events.Wants(event.KindAssembly) && (e.vm.Options.PrintAssembly || v.Directives(r.method).Print) {
		t.Blocking(func() {
			events.Emit(event.Assembly{Compilation: about, Start: uintptr(code.Start), Listing: disasm.Listing(e.target.Arch, result)})
		})
	}
	v.releaseAllBut(code.Constants)

	e.vm.Counters.Compilations.Add(1)
	e.vm.Counters.CompileTime.Add(int64(time.Since(start)))
	if err != nil {
		e.skip(t, job, about, err)
	} else if events.Wants(event.KindInstalled) {
		events.Emit(event.Installed{Compilation: about, CodeBytes: code.Size, Elapsed: time.Since(start)})
	}
	e.mu.Lock()
	*job.slot() = nil
	if _, broken := errors.AsType[*fault](err); !broken {
		q.spare = append(q.spare, compiler)
	}
	e.mu.Unlock()
	e.tidy(t.Thread)
}

func runCompiler(compiler jit.Compiler, task *jit.Task) (code *jit.Code, err error) {
	defer func() {
		if value := recover(); value == thread.ErrHalted {
			panic(value)
		} else if value != nil {
			err = &fault{value, debug.Stack()}
		}
	}()
	if code, err = compiler.Compile(task); err == nil && !deopt.Fits(&code.Maps) {
		err = jit.Refusal("frames too large to deoptimize")
	}
	return code, err
}

// skip reports a compilation that gave no code, and keeps it from being tried again if that would not help.
func (e *Engine) skip(t *rt.Thread, job *task, about event.Compilation, err error) {
	r, u, reason := job.record, unitOf(job.osr), err.Error()
	if _, passing := errors.AsType[setback](err); passing {
		e.vm.Events.Emit(event.CompileSkipped{Compilation: about, Reason: reason})
		return
	}
	e.mu.Lock()
	r.barred[u][tierOf(job.level)] = true
	if e.policy.uses(quickTier, e.standingOf(r, u)) || e.policy.uses(optimizingTier, e.standingOf(r, u)) {
		reason += " (retry at different tier)"
	} else {
		reason += " (not retryable)"
	}
	e.mu.Unlock()
	e.vm.Events.Emit(event.CompileSkipped{Compilation: about, Reason: reason})

	if _, refused := errors.AsType[jit.Refusal](err); !refused && e.vm.Options.AbortVMOnCompilationFailure {
		fmt.Fprintf(e.vm.Diagnostics, "# Not compilable at level %d: %v%s: %v\n", job.level, r.method, r.method.Descriptor, err)
		if f, ok := errors.AsType[*fault](err); ok {
			e.vm.Diagnostics.Write(f.stack)
		}
		const aborted = 134 // as a shell reports SIGABRT
		t.Halt(aborted)
	}
}
