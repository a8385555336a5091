package rt

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/moka/moka/internal/runtime/layout"
)

// threadTable finds threads by id, and counts those that keep the VM alive.
type threadTable struct {
	mu               sync.RWMutex
	byID             map[int64]*Thread
	lastID           int64
	nonDaemon        int
	counts           ThreadCounts
	starting         atomic.Int32  // threads whose goroutines have yet to run
	nonDaemonsGone   chan struct{} // nil while there are none
	alive            sync.WaitGroup
	referenceHandler *Thread
	timesContention  atomic.Bool
	virtual          virtualThreads
}

func (table *threadTable) init() {
	table.byID = map[int64]*Thread{}
}

// awaitAll waits until the threads of a VM that has halted are freed.
func (table *threadTable) awaitAll() {
	table.mu.Lock()
	clear(table.byID)
	table.mu.Unlock()
	table.alive.Wait()
}

// ThreadCounts counts platform threads.
type ThreadCounts struct{ Live, Daemons, Peak, Started int }

// ThreadCounts returns the present counts. Any goroutine may call it.
func (vm *VM) ThreadCounts() ThreadCounts {
	vm.threads.mu.RLock()
	defer vm.threads.mu.RUnlock()
	return vm.threads.counts
}

// ResetPeakThreads makes the peak count the present one.
func (vm *VM) ResetPeakThreads() {
	vm.threads.mu.Lock()
	defer vm.threads.mu.Unlock()
	vm.threads.counts.Peak = vm.threads.counts.Live
}

// count records that t has started, with a change of 1, or ended, with -1. The caller holds the lock.
func (table *threadTable) count(t *Thread, change int) {
	if !t.daemon {
		table.nonDaemon += change
		if table.nonDaemon == 0 {
			close(table.nonDaemonsGone)
			table.nonDaemonsGone = nil
		} else if table.nonDaemonsGone == nil {
			table.nonDaemonsGone = make(chan struct{})
		}
	}
	c := &table.counts
	c.Live += change
	c.Started += max(change, 0)
	c.Daemons = c.Live - table.nonDaemon
	c.Peak = max(c.Peak, c.Live)
}

func (table *threadTable) remove(t *Thread) {
	table.mu.Lock()
	defer table.mu.Unlock()
	if table.byID[t.id] == t { // Disown may follow Detach
		delete(table.byID, t.id)
		table.count(t, -1)
	}
}

// AwaitNonDaemons waits until no thread keeps the VM alive, or it halts. The caller is outside the Java state.
func (vm *VM) AwaitNonDaemons() {
	vm.threads.mu.RLock()
	gone := vm.threads.nonDaemonsGone
	vm.threads.mu.RUnlock()
	if gone != nil {
		select {
		case <-gone:
		case <-vm.halted:
		}
	}
}

// ThreadOf returns the thread that runs a java.lang.Thread, or nil if it is not alive.
func (t *Thread) ThreadOf(object layout.Ref) *Thread {
	table := &t.VM.threads
	table.mu.RLock()
	defer table.mu.RUnlock()
	return table.byID[int64(t.Mem.Field(object, t.VM.Known.Eetop).Atomic64().Load())]
}

// Threads returns the threads that have a live java.lang.Thread, the oldest first.
func (vm *VM) Threads() []*Thread {
	vm.threads.mu.RLock()
	defer vm.threads.mu.RUnlock()
	return slices.SortedFunc(maps.Values(vm.threads.byID), func(a, b *Thread) int { return cmp.Compare(a.id, b.id) })
}

// ThreadsByID returns the thread that has each JavaID, or nil. The world is stopped.
func (vm *VM) ThreadsByID(ids []int64) []*Thread {
	vm.threads.mu.RLock()
	defer vm.threads.mu.RUnlock()
	places := make(map[int64][]int, len(ids))
	for i, id := range ids {
		places[id] = append(places[id], i)
	}
	found := make([]*Thread, len(ids))
	for _, t := range vm.threads.byID {
		for _, i := range places[t.JavaID()] {
			found[i] = t
		}
	}
	return found
}
