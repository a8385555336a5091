package tiering

import (
	"math/bits"
	"slices"
	"sync"
	"time"

	"github.com/moka/moka/internal/compile/profile"
	"github.com/moka/moka/internal/runtime/rt"
)

// A task is a compilation that is waiting or running.
type task struct {
	record     *record
	osr, level int
	blocking   bool

	queued reading // when it began to wait
	active reading // when the counters were last seen to move; the queue's lock guards it
}

// A reading is a method's counters at some time.
type reading struct {
	counts profile.Counts
	time   time.Time
}

// A method has at most one task for each unit and tier.
type taskKey struct {
	record *record
	unit   unit
	tier   tier
}

func (job *task) key() taskKey { return taskKey{job.record, unitOf(job.osr), tierOf(job.level)} }

// A compileQueue holds the tasks, and runs the workers that compile them in the background. Each worker serves
// both tiers, so that together they leave the program a processor.
//
// A task is pending from submit to finish. For the first part of that it may be waiting, until a worker takes it,
// a Java thread takes it back, or it is dropped because its method has stopped running. The queue has no order:
// a worker takes the task that should pay back soonest.
//
// A worker that finds no task counts itself idle, in the same step, and then sleeps until it gets a token from
// wakeUp. submit sends one token for each idle worker that it uncounts. So no task is left while a worker sleeps,
// and a send never blocks.
type compileQueue struct {
	vm         *rt.VM
	compilers  *compilerPool
	run        func(*rt.Thread, *task) // what a worker does with a task
	maxWorkers int
	wakeUp     chan struct{}

	mu            sync.Mutex
	pending       map[taskKey]*task
	waiting       [numTiers][]*task
	workers, idle int
}

func newCompileQueue(vm *rt.VM, compilers *compilerPool) *compileQueue {
	maxWorkers := vm.Options.CICompilerCount
	if maxWorkers == 0 {
		processors := vm.Options.Parallelism()
		maxWorkers = max(1, min(processors-1, bits.Len(uint(processors))))
	}
	return &compileQueue{
		vm:         vm,
		compilers:  compilers,
		maxWorkers: maxWorkers,
		wakeUp:     make(chan struct{}, maxWorkers),
		pending:    map[taskKey]*task{},
	}
}

// find returns the pending task with that key, or nil.
func (q *compileQueue) find(key taskKey) *task {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.pending[key]
}

// submit makes a task pending, and reports whether it has been left to the workers. If not, the caller compiles it.
func (q *compileQueue) submit(job *task, now time.Time) (queued bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.pending[job.key()] = job
	if job.blocking || !q.ensureWorker() {
		return false
	}
	job.queued = reading{job.record.counts(), now}
	job.active = job.queued
	t := tierOf(job.level)
	q.waiting[t] = append(q.waiting[t], job)
	return true
}

// takeBack reports whether a task was still waiting. It is then the caller's to compile.
func (q *compileQueue) takeBack(job *task) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.stopWaiting(job)
}

// finish says that a task has been compiled, or has failed.
func (q *compileQueue) finish(job *task) {
	q.mu.Lock()
	defer q.mu.Unlock()
	delete(q.pending, job.key())
}

// tasksPerWorker returns how many tasks of each tier are waiting, for each worker that there may be.
func (q *compileQueue) tasksPerWorker() (lengths [numTiers]float64) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for t, tasks := range q.waiting {
		lengths[t] = float64(len(tasks)) / float64(q.maxWorkers)
	}
	return lengths
}

// dropDead drops the waiting tasks of the classes that are being unloaded. A running task keeps its class alive.
func (q *compileQueue) dropDead() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.dropWaiting(func(job *task) bool { return job.record.method.Class.IsDead() })
}

// work compiles tasks until the VM halts, which unwinds it.
func (q *compileQueue) work(t *rt.Thread) {
	t.WorkInBackground()
	for {
		job := q.takeOrIdle(time.Now())
		if job == nil {
			t.Await(q.sleep)
			continue
		}
		q.run(t, job)
	}
}

// sleep blocks an idle worker. A compiler's buffers are as large as its largest method, so a long sleep lets them go.
func (q *compileQueue) sleep() {
	const longSleep = 2 * time.Second
	release := time.AfterFunc(longSleep, q.compilers.clear)
	defer release.Stop()
	select {
	case <-q.wakeUp:
	case <-q.vm.Halted():
	}
}

// takeOrIdle returns the best task for a worker. If there is none, it counts the worker as idle.
func (q *compileQueue) takeOrIdle(now time.Time) *task {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.dropStale(now)
	job := q.mostUrgent(now)
	if job == nil {
		q.idle++
		return nil
	}
	q.stopWaiting(job)
	return job
}

// The remaining methods need the queue's lock.

// ensureWorker sees to it that a worker will look at the queue, and reports false if there can be none.
func (q *compileQueue) ensureWorker() bool {
	if q.idle > 0 {
		q.idle--
		q.wakeUp <- struct{}{}
		return true
	}
	backlog := len(q.waiting[quickTier]) + len(q.waiting[optimizingTier])
	if q.workers < q.maxWorkers && backlog >= q.workers && startThread(q.vm, q.work) {
		q.workers++
	}
	return q.workers > 0
}

// dropStale takes a new reading for each waiting task, and drops those whose methods have stopped running.
func (q *compileQueue) dropStale(now time.Time) {
	timeout := time.Duration(q.vm.Options.TieredCompileTaskTimeout) * time.Millisecond
	q.dropWaiting(func(job *task) bool {
		if counts := job.record.counts(); counts != job.active.counts {
			job.active = reading{counts, now}
			return false
		}
		return now.Sub(job.active.time) > timeout
	})
}

// mostUrgent returns the waiting task that should pay back soonest, or nil.
func (q *compileQueue) mostUrgent(now time.Time) (best *task) {
	// Tier 1 is ten times as quick as tier 2, and gains over twenty times as much on each call or iteration.
	weight := [numTiers]float64{quickTier: 256, optimizingTier: 1}
	bestGain := 0.0
	for t, tasks := range q.waiting {
		for _, job := range tasks {
			if gain := weight[t] * job.rate(now); gain > bestGain {
				best, bestGain = job, gain
			}
		}
	}
	return best
}

// rate returns how fast the method has run since its task was queued. It is positive.
func (job *task) rate(now time.Time) float64 {
	run := job.active.counts.Since(job.queued.counts)
	events := 1 + float64(run.Calls) + float64(run.Loops)
	waited := max(0, now.Sub(job.queued.time))
	return events / float64(waited+time.Millisecond)
}

func (q *compileQueue) dropWaiting(unwanted func(*task) bool) {
	for t := range q.waiting {
		q.waiting[t] = slices.DeleteFunc(q.waiting[t], func(job *task) bool {
			if !unwanted(job) {
				return false
			}
			delete(q.pending, job.key())
			return true
		})
	}
}

// stopWaiting reports whether the task was waiting.
func (q *compileQueue) stopWaiting(job *task) bool {
	t := tierOf(job.level)
	i := slices.Index(q.waiting[t], job)
	if i < 0 {
		return false
	}
	q.waiting[t] = slices.Delete(q.waiting[t], i, i+1)
	return true
}
