package host

import (
	"sync"
	"testing"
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
