package tiering

import (
	"slices"
	"time"

	"github.com/moka/moka/internal/jit"
	"github.com/moka/moka/internal/profile"
	"github.com/moka/moka/internal/rt"
	"github.com/moka/moka/internal/thread"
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

// A queue holds the tasks and the compilers of one tier. The engine's lock guards it.
type queue struct {
	tier  tier
	spare []jit.Compiler
	tasks []*task

	workers, idle, maxWorkers int
	ready                     chan struct{} // takes a token for each idle worker that is to go on
}

// request orders a compilation. It returns the task if the caller is to compile it itself.
func (e *Engine) request(r *record, osr, level int) *task {
	if r.excluded {
		e.bar(r, unitOf(osr), level, "")
		r.barAll(wholeMethod)
		r.barAll(oneLoop)
		return nil
	}
	if e.space.isResting() {
		return nil
	}
	job := &task{record: r, osr: osr, level: level, blocking: !e.vm.Options.BackgroundCompilation || e.policy.eager}
	q := &e.queues[tierOf(level)]
	if !job.blocking && !e.rouseWorker(q) {
		return nil
	}
	if r.pending[unitOf(osr)] = job; job.blocking {
		return job
	}
	job.first, job.firstTime = profile.CountsOf(r.method), time.Now()
	job.last, job.lastTime = job.first, job.firstTime
	q.tasks = append(q.tasks, job)
	return nil
}

// rouseWorker sees to it that a worker will look at the queue, and reports false if there can be none.
func (e *Engine) rouseWorker(q *queue) bool {
	switch {
	case q.idle > 0:
		q.idle--
		q.ready <- struct{}{}
	case q.workers < q.maxWorkers && len(q.tasks) >= 2*q.workers:
		if q.ready == nil {
			q.ready = make(chan struct{}, q.maxWorkers)
		}
		if e.startThread(func(t *rt.Thread) { e.work(t, q) }) {
			q.workers++
		}
	}
	return q.workers > 0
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

// work compiles the tasks of a queue until the VM halts.
func (e *Engine) work(t *rt.Thread, q *queue) {
	for {
		e.mu.Lock()
		job := e.take(q)
		if job == nil {
			q.idle++
		}
		e.mu.Unlock()
		if job != nil {
			e.compile(t, job)
			continue
		}
		t.Blocking(func() {
			select {
			case <-q.ready:
			case <-e.vm.Halted():
			}
		})
	}
}

// take removes the task whose method is running most, and drops those whose methods have stopped running.
func (e *Engine) take(q *queue) *task {
	now, patience := time.Now(), time.Duration(e.vm.Options.TieredCompileTaskTimeout)*time.Millisecond
	var best *task
	bestRate := -1.0
	q.tasks = slices.DeleteFunc(q.tasks, func(job *task) bool {
		if counts := profile.CountsOf(job.record.method); counts != job.last {
			job.last, job.lastTime = counts, now
		} else if now.Sub(job.lastTime) > patience {
			job.record.pending[unitOf(job.osr)] = nil
			return true
		}
		run := job.last.Since(job.first)
		if rate := (1 + float64(run.Calls) + float64(run.Loops)) / float64(now.Sub(job.firstTime)+time.Millisecond); rate > bestRate {
			best, bestRate = job, rate
		}
		return false
	})
	q.tasks = slices.DeleteFunc(q.tasks, func(job *task) bool { return job == best })
	return best
}

// compileNow runs a blocking task, if there is one, on the thread that asked for it.
func (e *Engine) compileNow(t *thread.Thread, job *task) {
	if job != nil {
		e.compile(owner(t), job)
	}
}

func (q *queue) borrow() jit.Compiler {
	n := len(q.spare) - 1
	if n < 0 {
		return newCompiler(q.tier)
	}
	c := q.spare[n]
	q.spare = q.spare[:n]
	return c
}
