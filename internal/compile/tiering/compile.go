package tiering

import (
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/compile/deopt"
	"github.com/moka/moka/internal/compile/disasm"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/compile/shuffle"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/persist/aotcache"
	"github.com/moka/moka/internal/runtime/rt"
	"github.com/moka/moka/internal/runtime/thread"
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
	code := &codecache.Code{ID: int(e.lastID.Add(1)), Method: r.method, Level: job.level, OSR: job.osr}
	compiler, recompiles := e.borrow(tierOf(job.level)), int(r.recompiles)
	e.mu.Unlock()

	var about event.Compilation
	if events.Wants(event.KindCompileStarted | event.KindCompileSkipped | event.KindInlining | event.KindAssembly | event.KindInstalled | event.KindCode) {
		about = e.describe(code)
		about.Blocking = job.blocking
	}
	v, start := newView(e, t, job.level), time.Now()
	v.uses(r.method.Class)
	var result *jit.Code
	var recorded *aotcache.Code
	var cells []aotcache.Binding
	var err error
	t.Blocking(func() {
		events.Emit(event.CompileStarted{Compilation: about})
		work := &jit.Task{Method: r.method, Level: job.level, OSR: job.osr, Target: e.target,
			Options: e.vm.Options, View: v, TraceInlining: events.Wants(event.KindInlining),
			TraceOrigins: events.Wants(event.KindCode) || isOptimized(code) && events.Wants(event.KindDeoptimization),
			Sampled:      events.Wants(event.KindSamples), Graphs: e.graphListener(code, v)}
		if work.Options.StressCompilers {
			shuffle.Task(work, recompiles)
		}
		if recorder := e.recorderFor(r.method, v); recorder != nil {
			work.View = recorder
			result, err = runCompiler(compiler, work)
			recorded, cells = recorder.Finish(work, result)
		} else {
			result, err = runCompiler(compiler, work)
		}
		if err == nil {
			code.FrameSize, code.Maps, code.Checks = result.FrameSize, result.Maps.Clone(), checkOrigins(result)
			if len(result.Inlining) > 0 {
				events.Emit(event.Inlining{Compilation: about, Sites: append([]event.CallSite(nil), result.Inlining...)})
			}
		}
	})
	v.bind(cells)
	if err == nil {
		err = e.install(t, r, code, result, v)
	}
	if err == nil && events.Wants(event.KindAssembly) && (e.vm.Options.PrintAssembly || v.Directives(r.method).Print) {
		t.Blocking(func() {
			events.Emit(event.Assembly{Compilation: about, Start: uintptr(code.Start), Listing: disasm.Listing(e.target.Arch, result)})
		})
	}
	if err == nil && events.Wants(event.KindCode) {
		e.reportCode(t, about, result, code.Checks, v)
	}
	v.releaseAllBut(code.Constants)

	e.vm.Counters.Compilations.Add(1)
	e.vm.Counters.CompileTime.Add(int64(time.Since(start)))
	if err != nil {
		e.skip(t, job, event.CompileSkipped{Compilation: about, Elapsed: time.Since(start)}, err)
	} else if events.Wants(event.KindInstalled) {
		events.Emit(event.Installed{Compilation: about, Start: uintptr(code.Start), CodeBytes: code.Size, InlinedBytes: result.InlinedBytes, Elapsed: time.Since(start)})
	}
	e.mu.Lock()
	*job.slot() = nil
	if err == nil {
		e.keep(code, recorded, v)
	}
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
	code, err = compiler.Compile(task)
	if err == nil && !deopt.Fits(&code.Maps) {
		err = jit.Refusal("frames too large to deoptimize")
	}
	if err != nil {
		return nil, err
	}
	return code, nil
}

// skip reports a compilation that gave no code, and keeps it from being tried again if that would not help.
func (e *Engine) skip(t *rt.Thread, job *task, report event.CompileSkipped, err error) {
	r, u := job.record, unitOf(job.osr)
	report.Reason = err.Error()
	if _, passing := errors.AsType[setback](err); passing {
		e.vm.Events.Emit(report)
		return
	}
	e.mu.Lock()
	r.barred[u][tierOf(job.level)] = true
	if e.policy.uses(quickTier, e.standingOf(r, u)) || e.policy.uses(optimizingTier, e.standingOf(r, u)) {
		report.Reason += " (retry at different tier)"
	} else {
		report.Reason += " (not retryable)"
	}
	e.mu.Unlock()
	e.vm.Events.Emit(report)

	if _, refused := errors.AsType[jit.Refusal](err); !refused && e.vm.Options.AbortVMOnCompilationFailure {
		fmt.Fprintf(e.vm.Diagnostics, "# Not compilable at level %d: %v%s: %v\n", job.level, r.method, r.method.Descriptor, err)
		if f, ok := errors.AsType[*fault](err); ok {
			e.vm.Diagnostics.Write(f.stack)
		}
		const aborted = 134 // as a shell reports SIGABRT
		t.Halt(aborted)
	}
}
