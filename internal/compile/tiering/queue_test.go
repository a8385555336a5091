package tiering

import (
	"testing"
	"time"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/rt"
	"github.com/moka/moka/internal/testing/javatest"
)

// A queueTest has a queue whose one worker is busy, so that the test can take its place.
type queueTest struct {
	*compileQueue
	start time.Time
}

func newQueueTest(t *testing.T) *queueTest {
	h, err := heap.New(16 << 20)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { h.Close() })
	o := flags.Default()
	o.CICompilerCount = 1
	vm := &rt.VM{Config: rt.Config{Options: o}, Classes: class.NewRegistry(h, javatest.Image(t), o, nil)}
	if err := vm.Classes.Bootstrap(); err != nil {
		t.Fatal(err)
	}
	q := &queueTest{compileQueue: newCompileQueue(vm, new(compilerPool)), start: time.Unix(1, 0)}
	q.workers = 1
	return q
}

// add queues a task at the start, for a method that is then called so many times.
func (q *queueTest) add(method, level int, calls uint32) *task {
	m := &q.vm.Classes.String.Methods[method]
	job := &task{record: &record{method: m}, osr: jit.NoOSR, level: level}
	q.submit(job, q.start)
	m.Block().Invocations += calls
	return job
}

func TestWorkersTakeWhatPaysBackSoonest(t *testing.T) {
	q := newQueueTest(t)
	slowTier2 := q.add(0, LevelOptimized, 1000)
	slowTier1 := q.add(1, LevelProfiled, 10)
	fastTier2 := q.add(2, LevelOptimized, 100_000)
	for i, want := range []*task{fastTier2, slowTier1, slowTier2, nil} {
		if got := q.takeOrIdle(q.start.Add(time.Millisecond)); got != want {
			t.Fatalf("task %d is %+v, want %+v", i, got, want)
		}
	}
	if q.find(slowTier1.key()) != slowTier1 || q.takeBack(slowTier1) {
		t.Error("a running task must be pending, and not waiting")
	}
	q.finish(slowTier1)
	if q.find(slowTier1.key()) != nil {
		t.Error("a finished task is still pending")
	}
}

func TestATaskIsDroppedWhenItsMethodStopsRunning(t *testing.T) {
	q := newQueueTest(t)
	stopped, running := q.add(0, LevelProfiled, 0), q.add(1, LevelOptimized, 1)
	if got := q.takeOrIdle(q.start.Add(time.Hour)); got != running || q.find(stopped.key()) != nil {
		t.Errorf("took %+v, and %v are pending", got, q.pending)
	}
}

func TestAnIdleWorkerIsWokenOnce(t *testing.T) {
	q := newQueueTest(t)
	q.takeOrIdle(q.start)
	first := q.add(0, LevelProfiled, 0)
	q.add(1, LevelProfiled, 0)
	if len(q.wakeUp) != 1 {
		t.Errorf("there are %d tokens", len(q.wakeUp))
	}
	if !q.takeBack(first) || q.tasksPerWorker()[quickTier] != 1 {
		t.Errorf("after one was taken back, %v tasks wait", q.tasksPerWorker())
	}
}
