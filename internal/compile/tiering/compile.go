package tiering

import (
	"errors"
	"fmt"
	"time"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/compile/shuffle"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/runtime/rt"
)

// A driver takes one task from bytecode to installed code. It has no state of its own, and any number of
// threads may be in it.
//
// The thread leaves the Java state while the compiler runs, so classes may be linked and objects may move
// meanwhile. The view keeps alive what the compiler has seen, and the installer checks that it still holds.
type driver struct {
	vm        *rt.VM
	target    jit.Target
	methods   *methodTable
	queue     *compileQueue
	compilers *compilerPool
	views     *viewSource
	installer *installer
	sweeper   *sweeper
	reporter  *reporter
	archive   Archive
}

// A compilation is a task that is running.
type compilation struct {
	*task
	compiler jit.Compiler
	view     *View
	code     *codecache.Code
	log      compileLog
	observer Observer
	result   *jit.Code // shares the compiler's buffers
}

// A transientError is a failure that another attempt may not meet.
type transientError string

func (e transientError) Error() string { return string(e) }

// compile runs a task and installs its code. The thread is in the Java state.
func (d *driver) compile(t *rt.Thread, job *task) {
	m := job.record.method
	c := &compilation{task: job, compiler: d.compilers.get(tierOf(job.level))}
	c.code = &codecache.Code{ID: d.installer.newID(), Method: m, Level: job.level, OSR: job.osr}
	c.log = newCompileLog(d.vm.Events, c.code, job.blocking)
	c.view = d.views.open(t, m, job.level)
	start := time.Now()

	var err error
	t.Await(func() { err = d.generate(c) })
	if err == nil {
		err = d.install(t, c)
	}
	if err == nil {
		d.reporter.machineCode(t, c, d.target.Arch)
	}
	// The method's class may be unloaded at the first safepoint after this.
	c.view.close(c.code.Constants)

	elapsed := time.Since(start)
	d.vm.Counters.Compilations.Add(1)
	d.vm.Counters.CompileTime.Add(int64(elapsed))
	if err == nil {
		c.log.installed(c.code, c.result.InlinedBytes, elapsed)
		c.observer.Installed(c.code)
	} else {
		d.fail(t, c, err, elapsed)
	}
	d.queue.finish(job)
	if _, panicked := errors.AsType[*compilerPanic](err); !panicked {
		d.compilers.put(tierOf(job.level), c.compiler)
	}
	d.sweeper.afterCompilation(t.Thread)
}

// generate runs the compiler. The thread is outside the Java state.
func (d *driver) generate(c *compilation) (err error) {
	c.log.started()
	work := d.newTask(c)
	c.observer = d.archive.Observe(work, c.view)
	if work.Options.StressCompilers {
		shuffle.Task(work, d.recompiles(c.record))
	}
	c.result, err = runCompiler(c.compiler, work)
	c.observer.Compiled(c.result)
	if err != nil {
		return err
	}
	c.code.FrameSize = c.result.FrameSize
	c.code.Maps = c.result.Maps.Clone()
	c.code.Checks = checkOrigins(c.result)
	c.log.inlined(c.result.Inlining)
	return nil
}

func (d *driver) newTask(c *compilation) *jit.Task {
	events := d.vm.Events
	explainsTraps := isOptimized(c.code) && events.Wants(event.KindDeoptimization)
	return &jit.Task{
		Method:        c.code.Method,
		Level:         c.level,
		OSR:           c.osr,
		Target:        d.target,
		Options:       d.vm.Options,
		View:          c.view,
		TraceInlining: events.Wants(event.KindInlining),
		TraceOrigins:  events.Wants(event.KindCode) || explainsTraps,
		Sampled:       events.Wants(event.KindSamples),
		Graphs:        d.reporter.graphListener(c),
	}
}

func (d *driver) recompiles(r *record) int {
	d.methods.mu.Lock()
	defer d.methods.mu.Unlock()
	return r.traps.recompiles
}

// install installs the code, and makes room for it if the cache is full.
func (d *driver) install(t *rt.Thread, c *compilation) error {
	err := d.installer.install(c.view, c.code, c.result)
	if errors.Is(err, codecache.ErrFull) {
		d.sweeper.makeRoom(t.Thread)
		err = d.installer.install(c.view, c.code, c.result)
	}
	if errors.Is(err, codecache.ErrFull) {
		d.sweeper.pauseCompilers()
		return transientError(err.Error())
	}
	return err
}

// fail reports a compilation that gave no code, and keeps it from being tried again if that would not help.
func (d *driver) fail(t *rt.Thread, c *compilation, err error, elapsed time.Duration) {
	if _, transient := errors.AsType[transientError](err); transient {
		c.log.skipped(err.Error(), elapsed)
		return
	}
	outlook := " (not retryable)"
	if d.giveUpTier(c.task) {
		outlook = " (retry at different tier)"
	}
	c.log.skipped(err.Error()+outlook, elapsed)

	_, refused := errors.AsType[jit.Refusal](err)
	if !refused && d.vm.Options.AbortVMOnCompilationFailure {
		d.abort(t, c.code, err)
	}
}

// giveUpTier keeps the task's compiler from trying its unit again, and reports whether the other one may.
func (d *driver) giveUpTier(job *task) (otherRemains bool) {
	d.methods.mu.Lock()
	defer d.methods.mu.Unlock()
	u := unitOf(job.osr)
	job.record.notCompilable[u][tierOf(job.level)] = true
	c := d.methods.candidateLocked(job.record, u)
	return d.methods.policy.uses(quickTier, c) || d.methods.policy.uses(optimizingTier, c)
}

func (d *driver) abort(t *rt.Thread, code *codecache.Code, err error) {
	m := code.Method
	fmt.Fprintf(d.vm.Diagnostics, "# Not compilable at level %d: %v%s: %v\n", code.Level, m, m.Descriptor, err)
	if p, panicked := errors.AsType[*compilerPanic](err); panicked {
		d.vm.Diagnostics.Write(p.stack)
	}
	const aborted = 134 // as a shell reports SIGABRT
	t.Halt(aborted)
}
