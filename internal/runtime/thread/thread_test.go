package thread

import (
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
)

// run runs body on n threads of one world, in the Java state, and gives them the same few objects.
func run(t *testing.T, n int, body func(self *Thread, i int, objects []layout.Ref)) {
	h, err := heap.New(8 << 20)
	if err != nil {
		t.Fatal(err)
	}
	defer h.Close()
	w, err := NewWorld(h.Mem)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	objects := make([]layout.Ref, 100)
	for i := range objects {
		objects[i] = h.AllocateOld(16)
	}
	var done sync.WaitGroup
	for i := range n {
		self, err := w.NewThread(64 << 10)
		if err != nil {
			t.Fatal(err)
		}
		done.Go(func() {
			self.Enter()
			body(self, i, objects)
			self.Exit()
		})
	}
	done.Wait()
}

func TestLocksExclude(t *testing.T) {
	const threads, iterations = 6, 5000
	total := 0
	run(t, threads, func(self *Thread, _ int, objects []layout.Ref) {
		count := self.Mem.Field(objects[0], 8).Int64()
		for range iterations {
			self.Lock(objects[0])
			self.Lock(objects[0])
			seen := *count
			self.UnlockTop()
			if seen%97 == 0 {
				self.Sleep(time.Now().Add(time.Microsecond))
			}
			*count = seen + 1
			if *count == threads*iterations {
				total = int(*count)
			}
			self.Unlock(objects[0])
		}
	})
	if total != threads*iterations {
		t.Error("an increment was lost")
	}
}

// Waiters of different monitors never share a queue, even if the objects' hashes are equal.
func TestEachMonitorHasItsOwnQueues(t *testing.T) {
	run(t, 1, func(self *Thread, _ int, objects []layout.Ref) {
		var waiters []*Waiter
		for i, object := range objects {
			self.mark(object).Store(uint32(1+i%3*monitorBuckets) << layout.MarkHashShift)
			w := self.World.Waiters.New(object, object)
			self.Lock(object)
			self.BeginWait(w)
			self.PopLock()
			waiters = append(waiters, w)
		}
		b := self.bucket(objects[0])
		for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(len(objects)) {
			if q := self.queuesOf(b, objects[i]); q.waiting != (queue{waiters[i], waiters[i]}) {
				t.Errorf("monitor %d has other waiters than its own", i)
			}
			self.EndWait(waiters[i])
		}
		if len(b.byHash) != 0 {
			t.Errorf("queues are left for %d hashes", len(b.byHash))
		}
	})
}

func TestHiddenLocksAreNotHeld(t *testing.T) {
	run(t, 1, func(self *Thread, _ int, objects []layout.Ref) {
		self.Lock(objects[0])
		before := self.Holds(objects[0])
		self.HideLocks()
		hidden := self.Holds(objects[0])
		self.UnlockTop()
		if after := self.Holds(objects[0]); !before || hidden || !after {
			t.Errorf("the lock is held: before %v, while hidden %v, after %v", before, hidden, after)
		}
	})
}

func TestLockStackGrowsAndReleasesInAnyOrder(t *testing.T) {
	run(t, 1, func(self *Thread, _ int, objects []layout.Ref) {
		for _, object := range objects {
			self.Lock(object)
		}
		for i, object := range objects {
			if !self.Holds(object) || !self.Unlock(object) || self.Holds(object) || self.Unlock(object) {
				t.Fatalf("lock %d was not held exactly once", i)
			}
		}
	})
}

func TestWaitersTakeTurns(t *testing.T) {
	const threads, iterations = 4, 300
	run(t, threads, func(self *Thread, i int, objects []layout.Ref) {
		turn := self.Mem.Field(objects[0], 8).Int64()
		for iteration := range iterations {
			self.Lock(objects[0])
			for *turn%threads != int64(i) {
				if !self.Wait(objects[0], time.Time{}, func() bool { return false }, func() {}) {
					t.Error("a wait with no deadline ended without a notification")
				}
			}
			if *turn != int64(iteration*threads+i) {
				t.Errorf("thread %d has turn %d in iteration %d", i, *turn, iteration)
			}
			*turn++
			self.Notify(objects[0], true, func(*Waiter) {})
			self.UnlockTop()
		}
	})
}

func TestSafepointStopsEveryThread(t *testing.T) {
	run(t, 3, func(self *Thread, i int, objects []layout.Ref) {
		busy, over := self.Mem.Field(objects[0], 8).Atomic32(), self.Mem.Field(objects[0], 12).Atomic32()
		if i == 0 {
			for range 200 {
				self.StopWorld(func() {
					if busy.Load() != 0 {
						t.Error("a thread ran during a safepoint")
					}
					self.World.VisitAwake(func([]*Thread, []bool) {}) // a dormant thread must stop as well
				})
			}
			over.Store(1)
		}
		for over.Load() == 0 {
			busy.Add(1)
			busy.Add(^uint32(0))
			self.Poll()
		}
	})
}
