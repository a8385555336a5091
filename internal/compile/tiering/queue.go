package tiering

import (
	"math/bits"
	"slices"
	"time"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/compile/profile"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/rt"
	"github.com/moka/moka/internal/runtime/thread"
)

// A task is a compilation that is waiting or running.
type task struct {
	record     *record
	osr, level int
	blocking   bool

	// The method's counters at two times: when the task was made, and when they were last seen to move.
	first, last         profile.Counts
	firstTime, lastTime time.Time
}

func (job *task) slot() **task { return &job.record.pending[unitOf(job.osr)][tierOf(job.level)] }

// A queue holds the waiting tasks and the idle compilers of one tier. The engine's lock guards it.
type queue struct {
	tasks []*task
	spare []jit.Compiler
}

// A crew is the goroutines that compile in the background. Each serves both tiers, so that
// together they leave the program a processor. The engine's lock guards it.
type crew struct {
	size, idle, limit int
	ready             chan struct{} // takes a token for each idle worker that is to go on
}

func newCrew(o *flags.Options) crew {
	limit := o.CICompilerCount
	if limit == 0 {
		limit = max(1, min(o.Parallelism()-1, bits.Len(uint(o.Parallelism()))))
	}
	return crew{limit: limit, ready: make(chan struct{}, limit)}
}

// request orders a compilation. It returns the task if the caller is to compile it itself.
func (e *Engine) request(r *record, osr, level int) *task {
	job := &task{record: r, osr: osr, level: level, blocking: !e.policy.background}
	switch {
	case *job.slot() != nil:
		return e.overdue(*job.slot())
	case r.excluded:
		e.bar(r, unitOf(osr), level, "")
		r.barAll(wholeMethod)
		r.barAll(oneLoop)
		return nil
	case e.space.isResting():
		return nil
	}
	*job.slot() = job
	if job.blocking || !e.rouseWorker() {
		return job
	}
	job.first, job.firstTime = r.counts(), time.Now()
	job.last, job.lastTime = job.first, job.firstTime
	q := &e.queues[tierOf(level)]
	q.tasks = append(q.tasks, job)
	return nil
}

// overdue takes a tier 1 task out of its queue once waiting has cost about as much as compiling would.
// The workers may be deep in tier 2, or have no processor.
func (e *Engine) overdue(job *task) *task {
	breakEven := profile.Counts{Calls: 256, Loops: 4096}
	if job.record.level() == levelCounted { // waiting costs it only its profile
		breakEven = profile.Counts{Calls: 4096, Loops: 32768}
	}
	run := job.record.counts().Since(job.first)
	if (run.Calls >= breakEven.Calls || run.Loops >= breakEven.Loops) && e.queues[quickTier].remove(job) {
		return job
	}
	return nil
}

// rouseWorker sees to it that a worker will look at the queues, and reports false if there can be none.
func (e *Engine) rouseWorker() bool {
	switch c := &e.crew; {
	case c.idle > 0:
		c.idle--
		c.ready <- struct{}{}
	case c.size < c.limit && len(e.queues[quickTier].tasks)+len(e.queues[optimizingTier].tasks) >= c.size && e.startThread(e.work):
		c.size++
	}
	return e.crew.size > 0
}

// startThread runs body on a thread of the engine's own, which Java code does not see, if there can be one.
func (e *Engine) startThread(body func(*rt.Thread)) bool {
	const noJavaFrames = 1 // the smallest stack will do
	t, err := e.vm.NewThread(noJavaFrames)
	if err == nil {
		go t.Run(func() { body(t) })
	}
	return err == nil
}

// work compiles tasks until the VM halts.
func (e *Engine) work(t *rt.Thread) {
	for {
		e.mu.Lock()
		job := e.take()
		if job == nil {
			e.crew.idle++
		}
		e.mu.Unlock()
		if job != nil {
			e.compileNow(t.Thread, job)
			continue
		}
		t.Blocking(e.awaitWork)
	}
}

// awaitWork blocks an idle worker. A compiler's buffers are as large as its largest method, so a long wait lets them go.
func (e *Engine) awaitWork() {
	const longWait = 2 * time.Second
	release := time.AfterFunc(longWait, func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		for t := range e.queues {
			e.queues[t].spare = nil
		}
	})
	defer release.Stop()
	select {
	case <-e.crew.ready:
	case <-e.vm.Halted():
	}
}

// take removes the task that should pay back soonest, and drops those whose methods have stopped running.
func (e *Engine) take() (best *task) {
	// Tier 1 is ten times as quick as tier 2, and gains over twenty times as much on each call or trip.
	worth := [tiers]float64{quickTier: 256, optimizingTier: 1}
	now, patience := time.Now(), time.Duration(e.vm.Options.TieredCompileTaskTimeout)*time.Millisecond
	bestGain := 0.0
	for t := range e.queues {
		e.queues[t].tasks = slices.DeleteFunc(e.queues[t].tasks, func(job *task) bool {
			if counts := job.record.counts(); counts != job.last {
				job.last, job.lastTime = counts, now
			} else if now.Sub(job.lastTime) > patience {
				*job.slot() = nil
				return true
			}
			run := job.last.Since(job.first)
			rate := (1 + float64(run.Calls) + float64(run.Loops)) / float64(now.Sub(job.firstTime)+time.Millisecond)
			if gain := rate * worth[t]; gain > bestGain {
				best, bestGain = job, gain
			}
			return false
		})
	}
	if best != nil {
		e.queues[tierOf(best.level)].remove(best)
	}
	return best
}

// remove reports whether the task was waiting.
func (q *queue) remove(job *task) bool {
	i := slices.Index(q.tasks, job)
	if i >= 0 {
		q.tasks = slices.Delete(q.tasks, i, i+1)
	}
	return i >= 0
}

// compileNow runs a task, if there is one. Level 3 code may be only a stopgap, so the policy is then asked again.
func (e *Engine) compileNow(t *thread.Thread, job *task) {
	for job != nil {
		e.compile(owner(t), job)
		if job.level != levelProfiled || !e.policy.background {
			return
		}
		e.mu.Lock()
		switch r := job.record; {
		case r.codeAt(job.osr) == nil:
			job = nil
		case job.osr == jit.NoOSR:
			job = e.considerMethod(r, true)
		default:
			job = e.considerLoop(r, job.osr, levelProfiled)
		}
		e.mu.Unlock()
	}
}

// borrow returns a compiler that nobody else is using.
func (e *Engine) borrow(t tier) jit.Compiler {
	q := &e.queues[t]
	n := len(q.spare) - 1
	if n < 0 {
		return newCompiler(t)
	}
	c := q.spare[n]
	q.spare = q.spare[:n]
	return c
}
