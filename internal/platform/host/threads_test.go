package host

import (
	"os"
	"runtime"
	"sync"
	"testing"
	"time"
)

func TestThreadsAreMadeAheadOfNeed(t *testing.T) {
	const callers = 3 * firstSlots
	threads := &newHost(t, Config{}).Threads
	var inside sync.WaitGroup
	for range callers {
		inside.Go(threads.Enter)
	}
	inside.Wait()
	for range callers {
		if !threads.Pin() {
			t.Fatal("no thread is granted")
		}
	}
	if threads.slots < callers || goThreads() < threads.needed() {
		t.Errorf("%d slots, and %d threads of the %d that are needed", threads.slots, goThreads(), threads.needed())
	}
}

func TestRefusedReservationLeavesThreadsForCalls(t *testing.T) {
	h := newHost(t, Config{})
	h.Threads.refusedAt = time.Now().AddDate(1, 0, 0) // the kernel is not asked again
	h.Procs.setAside(firstPinnable + 1)
	for i := range firstPinnable {
		if !h.Threads.Pin() {
			t.Fatalf("only %d of %d threads are left", i, firstPinnable)
		}
	}
}

func TestRestoreKeepsProcsThatFitTheThreads(t *testing.T) {
	t.Setenv("GOMAXPROCS", "")
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	h := newHost(t, Config{})
	h.Threads.limitsProcs = true
	h.Procs.Double()
	h.Procs.Restore()
	if got := runtime.GOMAXPROCS(0); got != 1 {
		t.Errorf("GOMAXPROCS went from 1 to %d", got)
	}
}

func TestManyCallersShareFewDescriptors(t *testing.T) {
	p := &newHost(t, Config{}).Procs
	p.PollNetwork() // which may start Go's poller
	before := len(must(os.ReadDir("/proc/self/fd")))
	var callers sync.WaitGroup
	for range 50 * runtime.NumCPU() {
		callers.Go(p.PollNetwork)
	}
	callers.Wait()
	if opened := len(must(os.ReadDir("/proc/self/fd"))) - before; opened > 2*runtime.NumCPU() {
		t.Errorf("%d descriptors stay open", opened)
	}
}
